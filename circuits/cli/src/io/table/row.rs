//! Splitting a row into its cells. A CSV reader will not do, since it takes `"1"2` for 12.

use hashloom_catalogue::text::BYTE_ORDER_MARK;
use memchr::memchr;

/// In order of precedence. Without any of them, spaces separate the words of a leaf.
const DELIMITERS: [char; 4] = [';', '|', ',', '\t'];

/// No leaf has this many words.
pub(super) const MAX_CELLS: usize = 1024;

pub(super) const ENDS_EMPTY: &str = "the row ends with a delimiter, so a value is missing there \
    unless you delete that delimiter";

/// What each row must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// As many words as the other rows.
    List,
    /// A leaf or a key of so many words.
    Leaf(usize),
    /// A key of so many words, and then a value of so many.
    Entry(usize, usize),
}

impl Shape {
    pub(super) fn width(self) -> Option<usize> {
        match self {
            Self::List => None,
            Self::Leaf(words) => Some(words),
            Self::Entry(key, value) => Some(key + value),
        }
    }
}

pub(super) fn parse_delimiter(text: &str) -> Result<char, &'static str> {
    let delimiter = if text == "tab" { Some('\t') } else { text.parse().ok() };
    let is_known = |delimiter: &char| *delimiter == ' ' || DELIMITERS.contains(delimiter);
    delimiter.filter(is_known).ok_or("it must be one of , ; | and a space, or the word tab")
}

/// The delimiter of some `rows` of `text`.
pub(super) fn delimiter<'a>(
    text: &str,
    rows: impl IntoIterator<Item = &'a str> + Clone,
) -> Option<char> {
    // Searching the rows is slow, so first see what the text has. A block is fetched only once.
    let mut candidates = [None; DELIMITERS.len()];
    for block in text.as_bytes().chunks(1 << 14) {
        for (candidate, it) in candidates.iter_mut().zip(DELIMITERS) {
            *candidate = candidate.or_else(|| memchr(it as u8, block).map(|_| it));
        }
    }
    let occurs = |&it: &char| rows.clone().into_iter().any(|row| trim(row).contains(it));
    candidates.into_iter().flatten().find(occurs)
}

/// The cells of a row that is read alone, as a header is.
pub(super) fn cells(row: &str) -> Vec<&str> {
    let mut cells = Vec::new();
    split(row, delimiter(row, [row]), MAX_CELLS, &mut cells);
    cells
}

/// Sets `cells` to those of a row, without the empty ones that spreadsheets leave at its end. Of the
/// cells past the `most` that may be there, it keeps one.
pub(super) fn split<'a>(
    row: &'a str,
    delimiter: Option<char>,
    most: usize,
    cells: &mut Vec<&'a str>,
) {
    cells.clear();
    let mut push = |cell| {
        if cells.len() < most || cells.len() == most && !unquote(cell).is_empty() {
            cells.push(cell);
        }
    };
    match delimiter {
        // Among cells that tabs part, one at the start follows an empty cell.
        Some('\t') => parts(row, '\t').for_each(push),
        Some(delimiter) if delimiter != ' ' => parts(trim(row), delimiter).for_each(push),
        _ if memchr(b' ', unquote(row).as_bytes()).is_none() => push(row),
        _ => trim(row).split_ascii_whitespace().for_each(push),
    }
    while cells.pop_if(|cell| unquote(cell).is_empty()).is_some() {}
}

/// Like [`split`] for a row that has text too, so a delimiter in double quotes parts nothing. Empty
/// cells count. It returns `None` if a quote stays open.
pub(super) fn split_quoted<'a>(
    row: &'a str,
    delimiter: char,
    most: usize,
    cells: &mut Vec<&'a str>,
) -> Option<()> {
    if delimiter == ' ' {
        split(row, None, most, cells);
        return Some(());
    }
    cells.clear();
    let mut rest = Some(row);
    while let Some(text) = rest.filter(|_| cells.len() <= most) {
        let bytes = text.as_bytes();
        let mut end = bytes.iter().take_while(|&&byte| byte == b' ').count();
        // A doubled quote closes the text and opens it again.
        while bytes.get(end) == Some(&b'"') {
            end += 2 + memchr(b'"', &bytes[end + 1..])?;
        }
        end += memchr(delimiter as u8, &bytes[end..]).unwrap_or(bytes.len() - end);
        cells.push(&text[..end]);
        rest = text.get(end + 1..);
    }
    Some(())
}

/// The delimiter and the cells of such a row, if it is read alone.
pub(super) fn quoted_cells(row: &str, given: Option<char>) -> (char, Vec<&str>) {
    let occurs = |&it: &char| row.split('"').step_by(2).any(|outside| outside.contains(it));
    let delimiter = given.or_else(|| DELIMITERS.into_iter().find(occurs)).unwrap_or(' ');
    let mut cells = Vec::new();
    split_quoted(row, delimiter, MAX_CELLS, &mut cells);
    (delimiter, cells.into_iter().map(unquote).collect())
}

/// `str::split` for an ASCII separator, with vector instructions.
pub(super) fn parts(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = memchr(separator as u8, text.as_bytes()).unwrap_or(text.len());
        rest = text.get(end + 1..);
        text.get(..end)
    })
}

/// Whether the last cell of a row is empty.
pub(super) fn ends_empty(row: &str, delimiter: Option<char>) -> bool {
    let last = row.rsplit(delimiter.filter(|&it| it != ' ').unwrap_or('\t')).next();
    last.is_some_and(|cell| unquote(cell).is_empty())
}

#[inline]
pub(super) fn trim(row: &str) -> &str {
    match row.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => row,
        _ => row.trim_matches(is_blank),
    }
}

/// Whether no cell of a row has a value.
pub(super) fn is_empty(row: &str) -> bool {
    !row.bytes().any(|byte| byte.is_ascii_digit())
        && row.split(DELIMITERS).all(|cell| unquote(cell).is_empty())
}

/// Whether a row has nothing but delimiters: not even the quotes of an empty cell.
pub(super) fn is_spacer(row: &str) -> bool {
    row.chars().all(|c| is_blank(c) || DELIMITERS.contains(&c))
}

pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, BYTE_ORDER_MARK | '\u{200b}' | '\u{1a}')
}

/// A cell without its padding, its quotes, and the marks that keep a spreadsheet from rounding it.
#[inline]
pub(super) fn unquote(mut cell: &str) -> &str {
    loop {
        cell = trim(cell);
        cell = match cell.as_bytes() {
            [b'"', .., b'"'] | [b'\'', .., b'\''] => &cell[1..cell.len() - 1],
            [b'=', b'"', .., b'"'] => &cell[2..cell.len() - 1],
            [b'\'', ..] => &cell[1..],
            [0x80..=0xff, ..] if let Some(inner) = within_curly_quotes(cell) => inner,
            _ => return cell,
        };
    }
}

fn within_curly_quotes(cell: &str) -> Option<&str> {
    let within = |(open, close)| cell.strip_prefix::<char>(open)?.strip_suffix::<char>(close);
    [('“', '”'), ('‘', '’')].into_iter().find_map(within)
}
