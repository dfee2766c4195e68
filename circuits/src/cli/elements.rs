//! Field elements from arguments.

use std::path::Path;

use hashloom_native::Field;

use super::output;
use crate::Error;
use crate::io::{number, text};

/// The largest file that `@PATH` reads.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// The elements in these arguments. Each is a list with commas between, or `@PATH` for a file that
/// holds one with commas or white space between.
pub(super) fn read<F: Field>(arguments: &[String]) -> Result<Vec<F>, Error> {
    let mut elements = Vec::new();
    for argument in arguments {
        elements.extend(match path(argument) {
            Some(path) => from_file::<F>(path)?,
            None => from_argument(argument)?,
        });
    }
    Ok(elements)
}

/// The file that an argument of the form `@PATH` names.
pub(super) fn path(argument: &str) -> Option<&Path> {
    argument.strip_prefix('@').map(Path::new)
}

/// The text of a file behind `@PATH`.
pub(super) fn read_file(path: &Path) -> Result<String, Error> {
    let text = text::read(path, MAX_FILE_BYTES)?;
    text::check_plain(&text).map_err(|error| error.about(path.display()))?;
    Ok(text)
}

fn from_argument<F: Field>(list: &str) -> Result<Vec<F>, Error> {
    let refuse = |part, cause: &str| Error::BadInput(format!("{}{cause}", text::excerpt(part)));
    if number::has_thousands(list) {
        return Err(refuse(list, &format!(" {}", number::THOUSANDS)));
    }
    let parse = |value| match (value, str::parse::<F>(value)) {
        ("", _) => Err(refuse(list, &format!(": {}", number::MISSING))),
        (_, Err(error)) => Err(refuse(value, &format!(": {error}{}", advice(value)))),
        _ => number::parse(value).map_err(|cause| refuse(value, &format!(" {cause}"))),
    };
    list.split(',').map(str::trim).map(parse).collect()
}

/// The remedy for a value that was pasted from another program. No spreadsheet wrote an argument,
/// so the advice for files would mislead.
fn advice(value: &str) -> &'static str {
    if number::is_hex_digits(value) && !number::is_digits(value) {
        "; hexadecimal needs 0x before it"
    } else if value.contains(['[', ']', '"', '\'', ' ']) || value.ends_with('n') {
        "; write bare numbers with commas between, and no brackets, quotes or suffixes"
    } else {
        ""
    }
}

/// Messages name the line and not the value, which may be a secret.
fn from_file<F: Field>(path: &Path) -> Result<Vec<F>, Error> {
    let (text, name) = (read_file(path)?, path.display());
    let place = |line: &str| format!("{name}, line {}", text::line_of(&text, line));
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut elements = Vec::new();
    for line in lines.clone() {
        read_line(line, &mut elements)
            .map_err(|cause| Error::BadInput(cause).about(place(line)))?;
    }
    if let Some(line) = lines.clone().find(|line| line.ends_with(',')) {
        let remark = "it ends with a comma, and no value is taken to be missing there";
        output::warn(format_args!("{}: {remark}", place(line)));
    }
    if elements.is_empty() {
        output::warn(format_args!("{name} has no elements"));
    } else if lines.clone().all(number::may_be_one_number) {
        output::warn(format_args!("each line of {name} {}", number::MAYBE_THOUSANDS));
    }
    Ok(elements)
}

fn read_line<F: Field>(line: &str, elements: &mut Vec<F>) -> Result<(), String> {
    if line.contains([';', '"', '[']) {
        return Err("write bare numbers with commas or white space between, \
            and no semicolons, quotes or brackets"
            .into());
    }
    if number::has_thousands(line) {
        return Err(format!("a value {}", number::THOUSANDS));
    }
    // A spreadsheet writes an empty row as commas.
    if line.bytes().all(|byte| byte == b',') {
        return Ok(());
    }
    for between_commas in line.split_terminator(',') {
        if between_commas.trim().is_empty() {
            return Err(number::MISSING.into());
        }
        for value in between_commas.split_whitespace() {
            elements.push(number::parse(value).map_err(|cause| format!("a value {cause}"))?);
        }
    }
    Ok(())
}
