//! Numbers as people and spreadsheets write them.
//!
//! A cause here follows the name of a value in a message, and never holds the value, which may be
//! a secret.

use hashloom_native::Error;

pub(crate) const MISSING: &str = "a value is missing";
pub(crate) const THOUSANDS: &str = "seems to have a thousands separator: write each number \
    without one, and without zeros in front";
pub(super) const MAYBE_THOUSANDS: &str = "each row could be one number with thousands separators: \
    if so, write it without them, and if it is several, name what parts them with --delimiter";
pub(crate) const MAYBE_HEX: &str = "is padded like hexadecimal, and hexadecimal needs 0x before it; \
    if it is decimal, drop the zeros in front";

pub(super) const DECIMAL_COMMA: &str = "seems to have a decimal comma: write it as an integer, or \
    give --delimiter if the comma parts two numbers";
pub(super) const ROUNDED: &str = "every long number has only zeros after its 15th digit, as when a \
    spreadsheet has rounded it: export the column as text, or give --decimal if they are exact";

/// The signs that a spreadsheet, which keeps 15 digits, has been at a file's numbers.
#[derive(Default)]
pub(super) struct Rounding<'a> {
    /// The first long number that is not plainly a round one.
    first: Option<&'a str>,
    /// The zeros past the 15th digit in all such numbers.
    zeros: usize,
    has_exact: bool,
}

impl<'a> Rounding<'a> {
    pub(super) fn note(&mut self, value: &'a str) {
        if self.has_exact || value.len() <= 15 || value.as_bytes()[0] == b'0' || !is_digits(value) {
            return;
        }
        match value.trim_end_matches('0').len() {
            16.. => self.has_exact = true,
            13.. => {
                (self.first, self.zeros) =
                    (self.first.or(Some(value)), self.zeros + value.len() - 15)
            }
            _ => {}
        }
    }

    /// A number that seems to be rounded, unless chance could well have put the zeros there.
    pub(super) fn suspect(&self) -> Option<&'a str> {
        self.first.filter(|_| !self.has_exact && self.zeros >= 5)
    }
}

/// Why a value is no element, given the `error` from parsing it.
pub(super) fn cause(error: &Error, value: &str) -> String {
    match error {
        Error::NotInField { field } => format!("is not below the modulus of {field}"),
        _ => explain(value).into(),
    }
}

/// Whether a value is decimal digits with a zero in front, and as long as a word, an address or a
/// digest in hexadecimal. Below ten, both readings are the same.
pub(crate) fn may_be_hex(value: &str) -> bool {
    matches!(value.len(), 16 | 32 | 40 | 64)
        && value.starts_with('0')
        && is_digits(value)
        && value.trim_start_matches('0').len() > 1
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a value has nothing but hexadecimal digits, and so no 0x.
pub(crate) fn is_hex_digits(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Why a value is no integer, and what to do about it.
pub(super) fn explain(value: &str) -> &'static str {
    let is_made_of = |others: &str| value.chars().all(|c| c.is_ascii_digit() || others.contains(c));
    if is_scientific(value) {
        "has been rounded to scientific notation, as spreadsheets do: export the column as text, \
         with all its digits"
    } else if value.len() > 1 && value.starts_with('-') && is_made_of("-") {
        "is negative"
    } else if is_hex_digits(value) {
        "is not a decimal integer, and hexadecimal needs 0x before it"
    } else if is_made_of(".,_'’ \u{a0}\u{202f}") {
        "is not an integer: write it without a fraction or separators"
    } else {
        "is not a decimal or 0x-hexadecimal integer"
    }
}

/// Whether a value ends as 1.2E+76 does.
pub(super) fn is_scientific(value: &str) -> bool {
    value.split_once(['e', 'E']).is_some_and(|(mantissa, exponent)| {
        let is_marked = mantissa.contains(['.', ',']) || exponent.starts_with('+');
        is_marked
            && mantissa.split(['.', ',']).all(is_digits)
            && is_digits(exponent.trim_matches(['+', '"']))
    })
}

/// Whether a list has digits grouped as no list has them: `1,000`, `1 050`, or by a typographer's
/// space.
pub(crate) fn has_thousands(list: &str) -> bool {
    let is_grouped_by = |separator: char| {
        let is_grouped = |run: &str| {
            let mut in_number = false;
            run.split(separator).any(|group| {
                let continues = in_number && is_group(group);
                in_number = continues || is_first_group(group);
                continues && (group.starts_with('0') || !separator.is_ascii())
            })
        };
        list.contains(separator)
            && list.split(|c: char| c != separator && !c.is_alphanumeric()).any(is_grouped)
    };
    [',', ' ', '\u{a0}', '\u{2009}', '\u{202f}'].into_iter().any(is_grouped_by)
}

/// Whether a line reads both as a list and as one number, like `1,234`.
pub(super) fn may_be_one_number(line: &str) -> bool {
    let mut groups = line.split([',', ' ']).peekable();
    groups.next().is_some_and(is_first_group) && groups.peek().is_some() && groups.all(is_group)
}

fn is_first_group(text: &str) -> bool {
    text.len() <= 3 && is_digits(text) && !text.starts_with('0')
}

fn is_group(text: &str) -> bool {
    text.len() == 3 && is_digits(text)
}
