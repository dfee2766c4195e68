//! The forms of a report. A table may have been read from a file, so each form escapes all its text.

mod chart;
mod figures;
mod page;
mod sheet;
mod text;

pub(super) use self::figures::figures;
pub(super) use self::page::page;
pub(super) use self::text::files;
pub(crate) use self::text::terminal;

/// `text` on one line, with each character that `replacement` knows replaced.
fn escape(text: &str, replacement: impl Fn(char) -> Option<String>) -> String {
    let printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    printable.map(|c| replacement(c).unwrap_or_else(|| c.into())).collect()
}

/// Text for HTML or SVG, inside an element or an attribute.
fn xml(text: &str) -> String {
    escape(text, |c| "<>&\"'".contains(c).then(|| format!("&#{};", u32::from(c))))
}
