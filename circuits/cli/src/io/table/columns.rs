//! Taking the leaves from some columns of a file, in the order that another column gives.

use hashloom_catalogue::erased::DynField;
use hashloom_catalogue::text;
use hashloom_circuits::Error;
use hashloom_native::Goldilocks;

use super::header::Names;
use super::row::{self, Shape, unquote};
use super::{Reader, json};
use crate::io::number;

pub(super) const OPEN_QUOTE: &str = "a quote is not closed on its line";

/// Without its case and its punctuation, such a name is plainly that of the leaves' index.
const INDICES: [&str; 4] = ["index", "idx", "leafindex", "leafidx"];
/// The rows in which a header is sought, since titles may come first.
const MAX_HEADS: usize = 10;
const MAX_LISTED: usize = 30;

/// The flags that say which values of a row make its leaf.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Columns {
    /// Take only these columns of CSV or fields of JSON objects, by name or by number from 1
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub(super) column: Vec<String>,
    /// Sort the rows by the index in this column, which must have no gap and no repeat
    #[arg(long, value_name = "NAME")]
    pub(super) order_by: Option<String>,
    /// Make each leaf the hash of its row, with this instance
    #[arg(long, value_name = "INSTANCE")]
    pub(crate) hash_rows: Option<String>,
}

/// The columns that count, and the indices that have been read.
pub(super) struct Choice<'a> {
    /// The cells in each row.
    pub(super) count: usize,
    columns: Vec<usize>,
    index: Option<usize>,
    /// Each row's index, and its cell.
    indices: Vec<(u64, &'a str)>,
    /// The chosen cells of one row.
    cells: Vec<&'a str>,
}

impl Columns {
    /// The names by which clap knows these flags.
    pub(crate) const FLAGS: [&str; 3] = ["column", "order_by", "hash_rows"];

    fn wanted(&self) -> impl Iterator<Item = &String> {
        self.column.iter().chain(&self.order_by)
    }

    /// The choice among columns with these `names`, or the cause for refusing it.
    pub(super) fn choose<'a>(&self, names: &[&str], shape: Shape) -> Result<Choice<'a>, String> {
        let find = |wanted: &String| position(names, wanted.trim());
        let order_by = self.order_by.as_ref().map(find).transpose()?;
        let mut columns = self.column.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        if columns.is_empty() {
            columns.extend((0..names.len()).filter(|&it| Some(it) != order_by));
            if columns.is_empty() || order_by.is_some() && columns.len() > 1 {
                return Err(format!("{}: choose with --column", listed(names)));
            }
        }
        let is_index = |name: &&str| {
            INDICES.contains(&&*name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""))
        };
        // The order of a sparse tree's entries changes nothing.
        let is_ordered = !matches!(shape, Shape::Entry(..));
        let index = order_by.or(names.iter().position(is_index).filter(|_| is_ordered));
        Ok(Choice { count: names.len(), columns, index, indices: Vec::new(), cells: Vec::new() })
    }
}

impl Choice<'_> {
    pub(super) fn needed(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().copied().chain(self.index)
    }
}

fn position(names: &[&str], wanted: &str) -> Result<usize, String> {
    let columns = |is_same: fn(&str, &str) -> bool| {
        Vec::from_iter(
            (0..names.len()).filter(|&it| !wanted.is_empty() && is_same(names[it], wanted)),
        )
    };
    let found = match wanted.parse::<usize>() {
        Ok(number) => Vec::from_iter(number.checked_sub(1).filter(|&it| it < names.len())),
        Err(_) if names.contains(&wanted) => columns(|name, wanted| name == wanted),
        Err(_) => columns(str::eq_ignore_ascii_case),
    };
    match found[..] {
        [column] => Ok(column),
        [] => Err(format!("there is no column {}, and {}", text::excerpt(wanted), listed(names))),
        _ => Err(format!("several columns are {}: give a number", text::excerpt(wanted))),
    }
}

/// The columns for a message. They have only numbers there if the row could hold a secret.
fn listed(names: &[&str]) -> String {
    let is_name = |name: &str| {
        (1..=40).contains(&name.len())
            && name.bytes().filter(u8::is_ascii_digit).count() <= 2
            && !(name.len() > 5 && number::is_hex_digits(name))
    };
    let is_header = !names.iter().any(|name| name.starts_with(|c: char| c.is_ascii_digit()));
    let show = |(number, name): (usize, &&str)| match is_header && is_name(name) {
        true => format!("`{name}`"),
        false => number.to_string(),
    };
    let shown = Vec::from_iter((1..).zip(names).take(MAX_LISTED).map(show));
    let more = if names.len() > MAX_LISTED { " and more" } else { "" };
    format!("the file's columns are {}{more}", shown.join(", "))
}

impl<'a> Reader<'a> {
    /// Whether a flag names a column.
    pub(super) fn is_choosing(&self) -> bool {
        self.tree.is_some_and(|tree| tree.columns.wanted().next().is_some())
    }

    /// Chooses the columns of CSV if the flags ask for that, and returns the text after any header.
    pub(super) fn choose_by_header(&mut self, text: &'a str) -> Result<Option<&'a str>, Error> {
        let (mut rows, dialect) = (self.heads(text), self.dialect);
        let (Some(tree), Some(first)) = (self.tree, rows.clone().next()) else { return Ok(None) };
        let (flags, is_usual) = (tree.columns, Names::of(first).is_some());
        let hashes_all = flags.hash_rows.is_some() && dialect.header && !is_usual;
        if !self.is_choosing() && !hashes_all {
            return Ok(None);
        }
        let has_names = flags.wanted().any(|it| !number::is_digits(it.trim()));
        if has_names && dialect.no_header {
            return Err(Error::BadInput("with --no-header, give each column by its number".into()));
        }
        let has_header = has_names || dialect.header || is_usual && !dialect.no_header;
        let choose = |row| {
            let (delimiter, mut names) = row::quoted_cells(row, dialect.delimiter);
            if !has_header {
                names.fill("");
            }
            flags.choose(&names, self.shape).map(|choice| (row, delimiter, choice))
        };
        let heads = rows.clone().take(if has_names { MAX_HEADS } else { 1 });
        let chosen = heads.map(choose).find(Result::is_ok).unwrap_or_else(|| choose(first));
        let (head, delimiter, choice) = chosen.map_err(|cause| self.error(first, cause))?;

        let is_data = |row: &&str| {
            let (_, cells) = row::quoted_cells(row, Some(delimiter));
            cells.get(choice.columns[0]).is_some_and(|cell| self.field.parse(cell).is_ok())
        };
        if let Some(row) =
            rows.by_ref().take_while(|row| row.as_ptr() < head.as_ptr()).find(is_data)
        {
            return Err(self.error(row, "the row has numbers, but is above the header"));
        }
        (self.dialect.delimiter, self.choice) = (Some(delimiter), Some(choice));
        Ok(Some(if has_header { self.after(head) } else { text }))
    }

    /// Takes the chosen cells of a row, or all of them if there is no choice.
    pub(super) fn push_chosen(&mut self, row: &'a str, cells: &[&'a str]) -> Result<(), Error> {
        let Some(choice) = &mut self.choice else { return self.push(row, cells) };
        // An unquoted `1,000` would move the later cells into the wrong columns.
        if cells.len() != choice.count {
            let (count, how) =
                (choice.count, if cells.len() < choice.count { "fewer" } else { "more" });
            let cause = format_args!("the row has {how} cells than the {count} of the first one");
            return Err(self.error(row, cause));
        }
        if let Some(cell) = choice.index.map(|column| cells[column]) {
            match DynField::of::<Goldilocks>().parse(unquote(cell)) {
                Ok(index) => choice.indices.push((index[0], cell)),
                Err(_) => return Err(self.error(row, "the row's index is no whole number")),
            }
        }
        let mut chosen = std::mem::take(&mut choice.cells);
        chosen.clear();
        for &column in &choice.columns {
            json::extend(&mut chosen, cells[column], row::MAX_CELLS);
        }
        // What the other cells hold must not count against these.
        let pushed = self.push(chosen[0], &chosen);
        self.choice.iter_mut().for_each(|choice| choice.cells = std::mem::take(&mut chosen));
        pushed
    }

    /// Sorts the rows by their indices if that was asked for, and otherwise checks their order.
    pub(super) fn put_in_order(&mut self) -> Result<(), Error> {
        let (Some(tree), Some(choice)) = (self.tree, self.choice.take()) else { return Ok(()) };
        let (indices, width) = (&choice.indices, self.width.unwrap_or(0));
        if tree.columns.order_by.is_none() {
            let Some(pair) = indices.windows(2).find(|pair| pair[1].0 != pair[0].0 + 1) else {
                return Ok(());
            };
            let column = choice.index.unwrap_or(0) + 1;
            let cause = format_args!(
                "the index in column {column} does not follow that of the row above: to sort the \
                 rows, give --order-by {column}"
            );
            return Err(self.error(pair[1].1, cause));
        }

        let mut order = Vec::from_iter(indices.iter().map(|it| it.0).zip(0..));
        order.sort_unstable();
        let cell = |row: usize| indices[row].1;
        if let Some(&[low, high]) = order.windows(2).find(|pair| pair[1].0 != pair[0].0 + 1) {
            let line = text::line_of(self.text, cell(low.1));
            return Err(self.error(
                cell(high.1),
                match low.0 == high.0 {
                    true => format!("the row repeats the index of line {line}"),
                    false => {
                        format!("there is a gap between this row's index and that of line {line}")
                    }
                },
            ));
        }
        // Some contracts count their leaves from 1.
        if let (Some(start), Some(&(least, row))) = (tree.start, order.first())
            && !(start..=start + 1).contains(&least)
        {
            let cause = format_args!(
                "this row has the least index, which must be {start} or {} since the tree has \
                 {start} leaves so far",
                start + 1
            );
            return Err(self.error(cell(row), cause));
        }
        let mut sorted = Vec::with_capacity(self.words.len());
        order.iter().for_each(|it| sorted.extend_from_slice(&self.words[it.1 * width..][..width]));
        self.words = sorted;
        Ok(())
    }

    /// Adds the columns of CSV to a refusal, if the lack of a choice among them may be its cause.
    pub(super) fn offer_first_row(&self, error: Error) -> Error {
        let is_hint = |row: &&str| unquote(row).starts_with("sep=");
        let first = self.heads(self.text).find(|row| !is_hint(row)).unwrap_or_default();
        let (delimiter, mut names) = row::quoted_cells(first, self.dialect.delimiter);
        while names.pop_if(|name| name.is_empty()).is_some() {}
        let fits = self.width.is_some_and(|width| names.len() <= width);
        if delimiter == ' ' || names.len() < 2 || fits { error } else { self.offer(error, &names) }
    }

    /// The same for columns with these `names`.
    pub(super) fn offer(&self, error: Error, names: &[&str]) -> Error {
        if self.tree.is_none() || self.is_choosing() || self.rows > 0 {
            return error;
        }
        Error::BadInput(format!("{error}. To take only some, give --column: {}", listed(names)))
    }
}
