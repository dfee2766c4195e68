//! Reading a `.sym` file. Each line has a label, its wire or −1, a component's number and a name.

use super::r1cs::R1cs;
use crate::Error;
use crate::io::memory;

const LONGEST_NAME: usize = 4096;

/// A signal of the source.
pub(super) struct Symbol<'a> {
    pub(super) label: u64,
    pub(super) wire: Option<usize>,
    /// It has only printable ASCII, so it is safe to show.
    pub(super) name: &'a str,
}

pub(super) fn read<'a>(bytes: &'a [u8], r1cs: &R1cs<'_>) -> Result<Vec<Symbol<'a>>, Error> {
    let text = str::from_utf8(bytes).map_err(|_| Error::BadInput("the .sym is no text".into()))?;
    // A growing list holds up to three times its items.
    memory::check("the .sym", (3 * size_of::<Symbol<'_>>()) as f64 * text.lines().count() as f64)?;
    let mut is_named = vec![false; r1cs.labels.len()];
    let read = |(line, number): (&'a str, usize)| {
        let refuse = |cause| Error::BadInput(format!("line {number} of the .sym {cause}"));
        let symbol =
            parse(line).ok_or_else(|| refuse("is not of the form label,wire,component,name"))?;
        match symbol.wire {
            Some(wire) if r1cs.labels.get(wire) != Some(&symbol.label) => {
                Err(refuse("is about another circuit than the .r1cs"))
            }
            Some(wire) if std::mem::replace(&mut is_named[wire], true) => {
                Err(refuse("names a wire for the second time"))
            }
            _ => Ok(symbol),
        }
    };
    let symbols = text.lines().zip(1..).map(read).collect::<Result<_, _>>()?;
    match is_named.iter().skip(1).position(|it| !it) {
        Some(wire) => Err(Error::BadInput(format!("the .sym has no name for wire {}", wire + 1))),
        None => Ok(symbols),
    }
}

fn parse(line: &str) -> Option<Symbol<'_>> {
    let mut fields = line.splitn(4, ',');
    let (label, wire, name) = (fields.next()?.parse().ok()?, fields.next()?, fields.nth(1)?);
    let wire = if wire == "-1" { None } else { Some(wire.parse().ok()?) };
    let is_plain =
        (1..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(|it| it.is_ascii_graphic());
    is_plain.then_some(Symbol { label, wire, name })
}
