//! The first row of a file.
//!
//! No rule can tell every header from a first row that is broken. So only the usual names of columns
//! are taken for a header unasked.

use super::row::{self, Shape, unquote};

pub(super) const IN_DOUBT: &str = "If this row is a header or a title, give --header";
pub(super) const NUMBERED: &str = "this row may number the columns, as pandas does: give --header \
    if so, or else --no-header, or write its 0 as 0x0";
pub(super) const ROW_LABELS: &str = "the rows below this one start with 1 and 2 in a column that it \
    lacks, as R labels them: export with row.names=FALSE, or delete this row if it is a title";
pub(super) const UNFIT: &str = "the header's names do not fit what a row must hold here";
pub(super) const INDEX_COLUMN: &str = "the row starts with an empty cell. Either a value is \
    missing, or this is a header over an index column: export the rows without it (index=False in \
    pandas, row.names=FALSE in R)";

const KEYS: [&str; 2] = ["key", "keys"];
const VALUES: [&str; 2] = ["value", "values"];
const WORDS: [&str; 12] = [
    "leaf",
    "leaves",
    "word",
    "words",
    "element",
    "elements",
    "commitment",
    "commitments",
    "hash",
    "digest",
    "input",
    "message",
];
const PLACES: [&[&str]; 2] = [&["first", "second", "third", "fourth"], &["left", "right"]];

/// A name, and the number of the word that the column holds, as in `key_2`.
type Name = (&'static str, Option<usize>);

/// A header that has nothing but usual names.
pub(super) struct Names {
    /// The column of each word, with those of the key first.
    order: Vec<usize>,
    key_words: usize,
    first: &'static str,
}

impl Names {
    pub(super) fn of(row: &str) -> Option<Self> {
        let names: Vec<_> = names(row).collect::<Option<_>>()?;
        let mut order = Vec::from_iter(0..names.len());
        order.sort_by_key(|&column| (!is_key(names[column].0), names[column].1));
        let sorted = Vec::from_iter(order.iter().map(|&column| names[column]));
        let (key, rest) = sorted.split_at(sorted.partition_point(|name| is_key(name.0)));
        // Each part has one name, with a number if it has several words.
        let is_whole = |part: &[Name]| match *part {
            [] | [(_, None)] => true,
            [(name, Some(start @ (0 | 1))), _, ..] => {
                (start..).zip(part).all(|(number, &found)| found == (name, Some(number)))
            }
            _ => false,
        };
        let first = sorted.first()?.0;
        (is_whole(key) && is_whole(rest)).then_some(Self { order, key_words: key.len(), first })
    }

    pub(super) fn width(&self) -> usize {
        self.order.len()
    }

    pub(super) fn fit(&self, shape: Shape) -> bool {
        let (found, width) = (self.key_words, self.width());
        match shape {
            Shape::List => true,
            Shape::Leaf(words) => width == words && (found == 0 || found == width),
            Shape::Entry(key, value) => {
                width == key + value
                    && (found == key || found == 0 && !VALUES.contains(&self.first))
            }
        }
    }

    /// Puts the row that starts at `start` and ends the `words` in order.
    pub(super) fn arrange<T: Copy>(&self, words: &mut Vec<T>, start: usize) {
        if !self.order.is_sorted() {
            self.order.iter().for_each(|&column| words.push(words[start + column]));
            words.drain(start..start + self.width());
        }
    }
}

fn is_key(name: &str) -> bool {
    KEYS.contains(&name)
}

/// What each cell of a row says, if it is a usual name.
fn names(row: &str) -> impl Iterator<Item = Option<Name>> {
    let cells = match name(row) {
        Some(_) => vec![row],
        None => row::cells(row),
    };
    cells.into_iter().map(name)
}

fn name(cell: &str) -> Option<Name> {
    let cell = Some(unquote(cell)).filter(|cell| cell.len() < 20)?.to_lowercase();
    let place =
        |places: &&[&'static str]| Some((places[0], places.iter().position(|it| *it == cell)?));
    if let Some((name, number)) = PLACES.iter().find_map(place) {
        return Some((name, Some(number)));
    }
    let (word, rest) =
        cell.split_at(cell.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(cell.len()));
    let name = KEYS.iter().chain(&VALUES).chain(&WORDS).find(|&&name| name == word)?;
    match rest.trim_matches([' ', '_', '[', ']']) {
        "" => Some((name, None)),
        number => Some((name, Some(number.parse().ok()?))),
    }
}

/// Whether a header with other names too has a key among the value's columns, or the reverse.
pub(super) fn has_key_out_of_place(row: &str, shape: Shape) -> bool {
    let Shape::Entry(key_words, _) = shape else { return false };
    let wrong = |column| if column < key_words { VALUES[0] } else { KEYS[0] };
    let cells = row::cells(row);
    let is_wrong = |(column, cell): (_, &&str)| cell.to_lowercase().contains(wrong(column));
    cells.len() > 1 && cells.iter().enumerate().any(is_wrong)
}

/// Whether the first column has values and no name, as pandas and R write their row labels.
pub(super) fn has_index_column(first: &str, second: &str) -> bool {
    let starts_empty = |row| {
        let mut cells = Vec::new();
        row::split(row, row::delimiter(first, [first]), 1, &mut cells);
        cells.first().is_some_and(|cell| unquote(cell).is_empty())
    };
    starts_empty(first) && !starts_empty(second)
}

/// Whether the rows start with 1 and 2 in a column that the header lacks, as R labels them.
pub(super) fn has_row_labels<'a>(header: &'a str, rows: impl Iterator<Item = &'a str>) -> bool {
    let is_labelled = |(row, label)| {
        row::cells(row).split_first().is_some_and(|(first, rest)| {
            unquote(first) == label && rest.len() == row::cells(header).len()
        })
    };
    let mut rows = rows.zip(["1", "2"]).peekable();
    rows.peek().is_some() && rows.all(is_labelled)
}

/// Whether a row is 0, 1, 2 and so on, as pandas heads columns that have no names. A lone 0 above a 1
/// is taken for the start of a count.
pub(super) fn numbers_columns(cells: &[&str], next_row: &str) -> bool {
    (cells.len() > 1 || next_row.trim_matches(|c: char| !c.is_alphanumeric()) != "1")
        && cells.iter().enumerate().all(|(i, cell)| unquote(cell) == i.to_string())
}

/// Whether a row that holds no numbers could be a header.
pub(super) fn has_words(cells: &[&str]) -> bool {
    cells.iter().any(|cell| unquote(cell).starts_with(|c: char| !c.is_ascii_digit()))
}
