//! Field elements from arguments. They may be secrets, so no message quotes one.

use std::path::Path;

use hashloom_catalogue::erased::{DynField, Limbs};
use hashloom_catalogue::text;
use hashloom_circuits::Error;
use hashloom_circuits::internal::files;

use crate::io::number;
use crate::io::table::{self, Dialect, Shape};

/// The largest file that `@PATH` reads.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// The elements in these arguments. Each is a list with commas between, or `@PATH` for a file.
pub(super) fn read(field: DynField, arguments: &[String]) -> Result<Vec<Limbs>, Error> {
    read_as(field, arguments, Shape::List, Dialect::default())
}

/// Like [`read`], for files whose rows have this shape.
pub(super) fn read_as(
    field: DynField,
    arguments: &[String],
    shape: Shape,
    dialect: Dialect,
) -> Result<Vec<Limbs>, Error> {
    let mut elements = Vec::new();
    for argument in arguments {
        let Some(path) = path(argument) else {
            from_argument(field, argument, &mut elements)?;
            continue;
        };
        let words = table::parse(field, &text::read(path, MAX_FILE_BYTES)?, shape, dialect)
            .map_err(|error| error.about(name(path)))?;
        if words.is_empty() {
            return Err(Error::BadInput(format!(
                "{} has no elements; to hash an empty message, give --empty",
                name(path)
            )));
        }
        elements.extend(words);
    }
    Ok(elements)
}

/// One byte to a word.
pub(super) fn of_bytes(bytes: &[u8]) -> Vec<Limbs> {
    bytes.iter().map(|&byte| [byte.into(), 0, 0, 0]).collect()
}

/// What a message calls a file.
pub(super) fn name(path: &Path) -> String {
    if files::is_standard(path) { "standard input".into() } else { path.display().to_string() }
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

fn from_argument(field: DynField, list: &str, elements: &mut Vec<Limbs>) -> Result<(), Error> {
    if number::has_thousands(list) {
        return Err(Error::BadInput(format!("an argument {}", number::THOUSANDS)));
    }
    for value in list.split(',').map(str::trim) {
        let refuse =
            |cause: String| Error::BadInput(format!("element {}{cause}", elements.len() + 1));
        let element = match field.parse(value) {
            _ if value.is_empty() => Err(refuse(format!(": {}", number::MISSING))),
            _ if number::may_be_hex(value) => Err(refuse(format!(" {}", number::MAYBE_HEX))),
            parsed => parsed.map_err(|error| refuse(format!(": {error}{}", advice(value)))),
        };
        elements.push(element?);
    }
    Ok(())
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
