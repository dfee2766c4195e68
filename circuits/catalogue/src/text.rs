//! Text from a file: decoding it, and showing it so that it stays text.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use hashloom_circuits::Error;
use hashloom_circuits::internal::files;
use memchr::memchr;

/// What Windows puts at the start of a text.
pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// The text of a file of at most `limit` bytes, with `\n` at the ends of its lines.
pub fn read(path: &Path, limit: u64) -> Result<String, Error> {
    decode(files::read(path, limit)?).map_err(|error| files::unreadable(path, &error))
}

/// Bytes that cannot be decoded become U+FFFD, which a header may hold and a number may not.
pub fn decode<'a>(encoded: impl Into<Cow<'a, [u8]>>) -> io::Result<String> {
    let mut bytes = encoded.into().into_owned();
    // Only UTF-16 needs a copy, and its byte order mark is no UTF-8.
    if bytes.first().is_some_and(|&byte| byte >= 0xfe) {
        DecodeReaderBytes::new(&std::mem::take(&mut bytes)[..]).read_to_end(&mut bytes)?;
    }
    end_lines_alike(&mut bytes);
    let mut text = String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    text.drain(..text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len());
    Ok(text)
}

/// Turns CRLF and CR into LF, in place.
fn end_lines_alike(bytes: &mut Vec<u8>) {
    let Some(mut read) = memchr(b'\r', bytes) else { return };
    let mut written = read;
    while read < bytes.len() {
        read += if bytes[read..].starts_with(b"\r\n") { 2 } else { 1 };
        let length = memchr(b'\r', &bytes[read..]).unwrap_or(bytes.len() - read);
        bytes[written] = b'\n';
        bytes.copy_within(read..read + length, written + 1);
        (read, written) = (read + length, written + 1 + length);
    }
    bytes.truncate(written);
}

/// Fails for a workbook or another binary file, and for UTF-16 without its byte order mark.
pub fn check_plain(text: &str) -> Result<(), Error> {
    if memchr(0, text.as_bytes()).is_some() {
        return Err(Error::BadInput("the file is not plain text: save it as UTF-8".into()));
    }
    Ok(())
}

/// The number of the line on which `part` starts. It must be a slice of `text`.
pub fn line_of(text: &str, part: &str) -> usize {
    1 + text[..part.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count()
}

/// The start of some text, in quotes.
pub fn excerpt(text: &str) -> String {
    let mut characters = text.chars();
    let start: String = characters.by_ref().take(80).collect();
    format!("`{start}{}`", if characters.next().is_some() { "…" } else { "" })
}

/// Whether a character can move the cursor, start a line or change the direction of writing.
pub fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | BYTE_ORDER_MARK)
}

/// One line for a terminal, with each control character spelled out.
pub fn printable(text: &str) -> String {
    let show = |c: char| if is_control(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(show).collect()
}

/// A cell for CSV, with an apostrophe before whatever a spreadsheet would take for a formula.
pub fn csv_cell(text: &str) -> String {
    if text == "-" || text.parse().is_ok_and(f64::is_finite) {
        return text.into();
    }
    let guard = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        format!("{}{part}", if start.starts_with(['=', '+', '-', '@']) { "'" } else { "" })
    };
    // A spreadsheet that expects another delimiter starts a new cell after each of these.
    text.split_inclusive([';', '\t', '\r', '\n']).map(guard).collect()
}
