//! Public values, as a proof file spells them and as `--public` gives them.

use std::slice::from_ref;

use hashloom_catalogue::erased::{DynField, Limbs};
use hashloom_circuits::Error;
use hashloom_circuits::internal::proof::{check_public, order};
use hashloom_native::builder::check_name;

use super::elements;
use crate::io::table::{self, Dialect, Shape};

/// How public values are written.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    Elements(DynField),
    /// They are the bytes of a digest of this length, which is written in plain hex.
    Digest(usize),
}

impl Spelling {
    pub(super) fn show(self, values: &[Limbs]) -> Vec<String> {
        match self {
            Self::Elements(field) => field.hex(values),
            Self::Digest(_) => {
                vec![hex::encode(Vec::from_iter(values.iter().map(|it| it[0] as u8)))]
            }
        }
    }

    /// Lines of the form `NAME=X,...`. A value without a name has a line to itself.
    pub(super) fn show_named(self, names: &[String], mut values: &[Limbs]) -> Vec<String> {
        let line = |run: &[String]| {
            let shown = self.show(values.split_off(..run.len()).unwrap_or_default()).join(",");
            if run[0].is_empty() { shown } else { format!("{}={shown}", run[0]) }
        };
        names.chunk_by(|name, next| name == next && !name.is_empty()).map(line).collect()
    }

    /// The `count` values of a proof file, if they are spelled just as [`show`](Self::show) does.
    pub(super) fn decode(self, texts: &[String], count: usize) -> Result<Vec<Limbs>, Error> {
        let values = match self {
            Self::Elements(field) => texts.iter().map(|it| field.parse(it).ok()).collect(),
            Self::Digest(_) => hex::decode(texts.concat()).ok().map(|it| elements::of_bytes(&it)),
        };
        values.filter(|it: &Vec<_>| it.len() == count && self.show(it) == texts).ok_or_else(|| {
            Error::BadInput(match self {
                Self::Elements(field) => format!(
                    "the proof's public values are not {count} elements of {} in full lower-case hex",
                    field.name
                ),
                Self::Digest(length) => no_digest("the proof's public value", length),
            })
        })
    }

    /// The values in a list with commas, a JSON array, or the file behind `@PATH`.
    fn read(self, argument: &String) -> Result<Vec<Limbs>, Error> {
        match self {
            Self::Elements(field) if argument.trim_start().starts_with('[') => {
                table::parse(field, argument, Shape::List, Dialect::default())
                    .map_err(|error| error.about("--public"))
            }
            Self::Elements(field) => elements::read(field, from_ref(argument)),
            Self::Digest(length) => {
                let file = elements::path(argument).map(elements::read_file).transpose()?;
                let digest = hex::decode(file.as_ref().unwrap_or(argument).trim()).ok();
                let digest = digest.filter(|digest| digest.len() == length);
                Ok(elements::of_bytes(
                    &digest.ok_or(Error::BadInput(no_digest("--public", length)))?,
                ))
            }
        }
    }
}

fn no_digest(what: &str, length: usize) -> String {
    format!("{what} is not one digest of {length} bytes in plain hex")
}

/// What `--public` says of each public value.
pub(super) struct Given<'a> {
    spelling: Spelling,
    names: &'a [String],
    values: Vec<Option<Limbs>>,
    /// The places of the values that nothing else, such as the verifier's tree, has fixed.
    open: Vec<usize>,
}

impl<'a> Given<'a> {
    /// The arguments give values by name, or all of them in order, or the `open` ones in order.
    pub(super) fn new(
        arguments: &[String],
        (spelling, names): (Spelling, &'a [String]),
        open: Vec<usize>,
    ) -> Result<Self, Error> {
        let (mut named, mut in_order) = (Vec::new(), Vec::new());
        for (name, list) in arguments.iter().flat_map(|argument| split_at_names(argument)) {
            match name {
                Some(name) => named.push((name, spelling.read(&list)?)),
                None => in_order.extend(spelling.read(&list)?),
            }
        }
        let named = Vec::from_iter(named.iter().map(|(name, values)| (*name, &values[..])));
        let mut values = order(names, &named)?;
        match in_order.len() {
            0 => {}
            _ if !named.is_empty() => {
                return Err(Error::BadInput(
                    "--public names some values, so it must name all".into(),
                ));
            }
            count if count == names.len() => values = in_order.into_iter().map(Some).collect(),
            count if count == open.len() => {
                open.iter().zip(in_order).for_each(|(&place, value)| values[place] = Some(value));
            }
            count => {
                return Err(Error::BadInput(format!(
                    "the statement has {} public values, and --public gives {count}",
                    names.len()
                )));
            }
        }
        Ok(Self { spelling, names, values, open })
    }

    /// Fails unless the proof's values agree with those that are given.
    pub(super) fn check(&self, found: &[Limbs]) -> Result<(), Error> {
        let meant = self.values.iter().zip(found).map(|(meant, found)| meant.unwrap_or(*found));
        let meant = Vec::from_iter(meant);
        check_public(self.names, &self.spelling.show(found), &self.spelling.show(&meant))
    }

    /// All the values, if all are given.
    pub(super) fn all(&self) -> Option<Vec<Limbs>> {
        self.values.iter().copied().collect()
    }

    /// What the verifier has yet to give, if the prover is not to choose any value.
    pub(super) fn lacks(&self) -> Option<String> {
        let places = self.open.iter().filter(|&&place| self.values[place].is_none());
        let mut names = Vec::from_iter(places.map(|&place| self.names[place].as_str()));
        let values = match (self.spelling, names.len()) {
            (_, 0) => return None,
            (Spelling::Digest(_), _) | (_, 1) => "the value".into(),
            (_, count) => format!("the {count} values"),
        };
        names.dedup();
        let names = match names.contains(&"") {
            true => String::new(),
            false => format!(" ({:.400})", names.join(", ")),
        };
        Some(format!("--public with {values} from your own records{names}"))
    }
}

/// The parts of `X,...` or `NAME=X,...,NAME=X,...`.
fn split_at_names(argument: &str) -> Vec<(Option<&str>, String)> {
    let mut parts: Vec<(_, String)> = Vec::new();
    for piece in argument.split(',') {
        let named = piece.split_once('=').filter(|(name, _)| check_name(name.trim()).is_ok());
        match (named, parts.last_mut()) {
            (Some((name, value)), _) => parts.push((Some(name.trim()), value.trim().into())),
            (None, Some((_, list))) => list.extend([",", piece]),
            (None, None) => parts.push((None, piece.into())),
        }
    }
    parts
}
