//! Files of numbers, behind `--leaves` and `@PATH`: one on each line, CSV, or a JSON array.
//!
//! A misread number gives a wrong digest and no other sign, so what has two readings is refused. The
//! numbers may be secrets, so a message names a line and never quotes it.

mod columns;
mod header;
mod json;
mod row;
#[cfg(test)]
mod tests;

use std::fmt;

use hashloom_catalogue::erased::{DynField, Limbs};
use hashloom_catalogue::text;
use hashloom_circuits::Error;
use hashloom_circuits::internal::memory;

use self::columns::Choice;
pub(crate) use self::columns::Columns;
use self::header::Names;
pub(crate) use self::row::Shape;
use self::row::unquote;
use super::number::{self, Rounding};

/// The flags that settle how a file is read.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct Dialect {
    /// Skip the first row of the file, whatever it holds
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// Take the first row of the file for numbers
    #[arg(long)]
    no_header: bool,
    /// The character between the numbers of a row, which then groups no thousands
    #[arg(long, value_name = "C", value_parser = row::parse_delimiter)]
    delimiter: Option<char>,
    /// Take the file's decimal numbers as they stand, even if they look padded or rounded
    #[arg(long)]
    decimal: bool,
}

/// The numbers of a file.
#[derive(Debug, Default)]
pub(crate) struct Table {
    /// The words of all rows, one row after the other. There may be none.
    pub(crate) words: Vec<Limbs>,
    /// The words in a row.
    pub(crate) width: usize,
    /// The levels above those leaves, if the file is an exported lean tree.
    pub(crate) levels: Vec<Vec<Limbs>>,
}

/// What `--leaves` adds to the reading of a file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ForTree<'a> {
    pub(crate) columns: &'a Columns,
    /// The index that the first row will have, if the tree is a list.
    pub(crate) start: Option<u64>,
}

/// The words of all rows, one row after the other. There may be none.
pub(crate) fn parse(
    field: DynField,
    text: &str,
    shape: Shape,
    dialect: Dialect,
) -> Result<Vec<Limbs>, Error> {
    Ok(read(field, text, shape, dialect, None)?.words)
}

pub(crate) fn read(
    field: DynField,
    text: &str,
    shape: Shape,
    dialect: Dialect,
    tree: Option<ForTree<'_>>,
) -> Result<Table, Error> {
    text::check_plain(text)?;
    let mut reader = Reader {
        field,
        text,
        shape,
        dialect,
        tree,
        width: shape.width(),
        names: None,
        choice: None,
        rounding: Rounding::default(),
        rows: 0,
        words: Vec::new(),
        levels: Vec::new(),
    };
    match text.trim_start_matches(row::is_blank).starts_with(['[', '{']) {
        true if dialect.header => {
            return Err(Error::BadInput("JSON has no header: leave out --header".into()));
        }
        true => reader.read_json()?,
        false => reader.read_rows().map_err(|error| reader.offer_first_row(error))?,
    }
    if let Some(value) = reader.rounding.suspect().filter(|_| !dialect.decimal) {
        return Err(reader.error(value, number::ROUNDED));
    }
    reader.put_in_order()?;
    Ok(Table { words: reader.words, width: reader.width.unwrap_or(0), levels: reader.levels })
}

struct Reader<'a> {
    field: DynField,
    /// The whole file. Every row and cell is a slice of it, and so knows its line.
    text: &'a str,
    shape: Shape,
    dialect: Dialect,
    tree: Option<ForTree<'a>>,
    /// The words in a row, once that is known.
    width: Option<usize>,
    names: Option<Names>,
    choice: Option<Choice<'a>>,
    rounding: Rounding<'a>,
    /// How many rows have been taken.
    rows: usize,
    words: Vec<Limbs>,
    levels: Vec<Vec<Limbs>>,
}

impl<'a> Reader<'a> {
    fn read_rows(&mut self) -> Result<(), Error> {
        let text = self.skip_delimiter_hint();
        let (body, has_header) = match self.choose_by_header(text)? {
            Some(body) => (body, body.len() < text.len()),
            None => (self.skip_header(text)?, self.names.is_some()),
        };
        let rows = body.lines().filter(|line| !row::is_empty(line));
        // One delimiter for all rows, so that a comma in a number cannot pass for one.
        let delimiter = self.dialect.delimiter.or_else(|| row::delimiter(body, rows.clone()));
        let [first, second, last] =
            [rows.clone().next(), rows.clone().nth(1), rows.clone().next_back()];
        let may_be_header = !(self.dialect.header || self.dialect.no_header || has_header);

        let mut cells = Vec::new();
        for line in row::parts(body, '\n') {
            if row::is_empty(line) {
                // `""` is how a missing value is exported, and the later rows would move up.
                if !row::is_spacer(line) && last.is_some_and(|last| line.as_ptr() < last.as_ptr()) {
                    return Err(self.error(line, number::MISSING));
                }
                continue;
            }
            match (&self.choice, delimiter) {
                (Some(choice), Some(it)) => row::split_quoted(line, it, choice.count, &mut cells)
                    .ok_or_else(|| self.error(line, columns::OPEN_QUOTE))?,
                _ => row::split(line, delimiter, self.most_cells(), &mut cells),
            }
            let is_in_doubt = may_be_header && first.is_some_and(|it| it.as_ptr() == line.as_ptr());
            if is_in_doubt && second.is_some_and(|second| header::numbers_columns(&cells, second)) {
                return Err(self.error(line, header::NUMBERED));
            }
            // Only a known width tells an empty column from a missing value.
            let is_open =
                self.shape == Shape::List && self.names.is_none() && self.choice.is_none();
            let pushed = self.push_chosen(line, &cells).and_then(|()| {
                match is_open && row::ends_empty(line, delimiter) {
                    true => Err(self.error(line, row::ENDS_EMPTY)),
                    false => Ok(()),
                }
            });
            pushed.map_err(|error| match is_in_doubt && header::has_words(&cells) {
                true => Error::BadInput(format!("{error}. {}", header::IN_DOUBT)),
                false => error,
            })?;
        }
        let is_settled = self.dialect.delimiter.is_some() || self.names.is_some();
        match first.filter(|_| !is_settled && rows.map(row::trim).all(number::may_be_one_number)) {
            Some(first) => Err(self.error(first, number::MAYBE_THOUSANDS)),
            None => Ok(()),
        }
    }

    /// The rows of `text` that may be above the numbers.
    fn heads(&self, text: &'a str) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        // Where a header is promised, `""` is one: a column without a name.
        let is_empty = if self.dialect.header { row::is_spacer } else { row::is_empty };
        text.lines().filter(move |line| !is_empty(line))
    }

    fn after(&self, row: &str) -> &'a str {
        &self.text[row.as_ptr().addr() - self.text.as_ptr().addr() + row.len()..]
    }

    /// Excel may name its delimiter first. This returns the text after that.
    fn skip_delimiter_hint(&mut self) -> &'a str {
        let hint =
            |row| Some((row, row::parse_delimiter(unquote(row).strip_prefix("sep=")?).ok()?));
        let Some((row, delimiter)) = self.heads(self.text).next().and_then(hint) else {
            return self.text;
        };
        self.dialect.delimiter.get_or_insert(delimiter);
        self.after(row)
    }

    /// Obeys the rows above the numbers, and returns the text after them.
    fn skip_header(&mut self, body: &'a str) -> Result<&'a str, Error> {
        let (mut rows, has_header) = (self.heads(body), self.dialect.header);
        let (Some(first), false) = (rows.next(), self.dialect.no_header) else { return Ok(body) };
        let second = rows.next();
        if second.is_some_and(|second| header::has_index_column(first, second)) {
            return Err(self.error(first, header::INDEX_COLUMN));
        }
        if has_header && header::has_row_labels(first, second.into_iter().chain(rows)) {
            return Err(self.error(first, header::ROW_LABELS));
        }
        // With `--header`, the first row may be a title above the names.
        let mut heads = [first].into_iter().chain(second.filter(|_| has_header));
        match heads.find_map(|row| Some((row, Names::of(row)?))) {
            Some((row, names)) if !names.fit(self.shape) => Err(self.error(row, header::UNFIT)),
            Some((row, names)) => {
                (self.width, self.names) = (Some(names.width()), Some(names));
                Ok(self.after(row))
            }
            None if has_header && header::has_key_out_of_place(first, self.shape) => {
                Err(self.error(first, header::UNFIT))
            }
            None => Ok(if has_header { self.after(first) } else { body }),
        }
    }

    /// A longer row need not be held in memory to be refused.
    fn most_cells(&self) -> usize {
        self.width.map_or(usize::MAX - 1, |width| width.max(row::MAX_CELLS))
    }

    fn push(&mut self, row: &'a str, cells: &[&'a str]) -> Result<(), Error> {
        let pushed = self.push_cells(row, cells);
        // Among valid numbers, only short ones can be the groups or the fraction of another.
        let may_be_one = |pair: &[&str]| match [unquote(pair[0]).len(), unquote(pair[1]).len()] {
            [..=3, 3] => true,
            [_, length] => length == 2 && unquote(pair[1]) == "00",
        };
        if pushed.is_err() || cells.windows(2).any(may_be_one) {
            self.check_spelling(row, cells)?;
        }
        pushed
    }

    /// Refuses a number that a spreadsheet has formatted. That cause comes before any other.
    fn check_spelling(&self, row: &str, cells: &[&str]) -> Result<(), Error> {
        // A comma in "1,2E+76" is no delimiter, and the rounding is what to report.
        if let Some(value) = cells.iter().map(|it| unquote(it)).find(|it| number::is_scientific(it))
        {
            return Err(self.refuse(value, number::explain(value)));
        }
        let mut quoted = row.split('"').skip(1).step_by(2);
        if (self.dialect.delimiter.is_none() && number::has_thousands(row))
            || quoted.any(number::may_be_one_number)
        {
            return Err(self.refuse(row, number::THOUSANDS));
        }
        if self.dialect.delimiter.is_none() && cells.len() == 2 && row::trim(row).ends_with(",00") {
            return Err(self.refuse(row, number::DECIMAL_COMMA));
        }
        Ok(())
    }

    fn push_cells(&mut self, row: &'a str, cells: &[&'a str]) -> Result<(), Error> {
        let (width, start) = (self.width.unwrap_or(cells.len()), self.words.len());
        if start >= 1 << 20 && start + cells.len() > self.words.capacity() {
            memory::check("the numbers of this file", size_of_val(&self.words[..]) as f64)?;
        }
        for cell in cells.iter().take(width) {
            let word = self.number(cell)?;
            self.words.push(word);
        }
        if cells.len() != width {
            let found = match cells.len() {
                1 => "1 value".into(),
                found if found <= self.most_cells() => format!("{found} values"),
                _ => format!("more than {} values", self.most_cells()),
            };
            let rule = match (self.shape, width) {
                (Shape::List, _) => format!("the rows above have {width}"),
                _ if self.choice.is_some() => {
                    format!("the tree takes {width}: see --column and --hash-rows")
                }
                (Shape::Entry(..), _) => {
                    format!("a key with its value is {width} numbers in one row")
                }
                (_, 1) => "a leaf is one number, with no separators, on a line of its own".into(),
                _ => format!("a leaf is {width} numbers, in one row or one inner array"),
            };
            return Err(self.error(row, format_args!("the row has {found}, but {rule}")));
        }
        if let Some(names) = &self.names {
            names.arrange(&mut self.words, start);
        }
        (self.width, self.rows) = (Some(width), self.rows + 1);
        Ok(())
    }

    #[inline]
    fn number(&mut self, cell: &'a str) -> Result<Limbs, Error> {
        let value = unquote(cell);
        if value.is_empty() {
            return Err(self.error(cell, number::MISSING));
        }
        if !self.dialect.decimal && number::may_be_hex(value) {
            return Err(self.refuse(value, &format!("{}, or give --decimal", number::MAYBE_HEX)));
        }
        self.rounding.note(value);
        self.field.parse(value).map_err(|error| self.refuse(value, &number::cause(&error, value)))
    }

    fn refuse(&self, part: &str, cause: &str) -> Error {
        self.error(part, format_args!("a value {cause}"))
    }

    fn error(&self, part: &str, cause: impl fmt::Display) -> Error {
        Error::BadInput(format!("line {}: {cause}", text::line_of(self.text, part)))
    }
}
