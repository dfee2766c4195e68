//! The message of `hash` and of `prove preimage`.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hashloom_native::{Convention, Field, Instance};

use super::output;
use crate::Error;
use crate::harness::conventions::ALIASES;
use crate::io::files;
use crate::registry::deployments;

/// What to hash, and how.
#[derive(Debug, clap::Args)]
pub(super) struct Message {
    /// The message, as elements [default: the empty message]
    #[arg(value_name = "X", allow_negative_numbers = true)]
    pub(super) words: Vec<String>,
    /// The message, as the bytes of a file, or of standard input for -
    #[arg(long, value_name = "PATH", conflicts_with = "words")]
    pub(super) file: Option<PathBuf>,
    /// How to hash [default: published, or sponge for bytes and where nothing is published]
    #[arg(long, ignore_case = true, value_parser = modes())]
    pub(super) mode: Option<Mode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Published,
    Sponge,
    /// Any convention that fits the instance.
    Under(Convention),
}

fn modes() -> impl TypedValueParser<Value = Mode> {
    let conventions = || Convention::ALL.iter().map(|&it| (it.name(), it)).chain(ALIASES);
    let own = [
        PossibleValue::new("published").help("The convention of the instance's origin"),
        PossibleValue::new("sponge").help("hashloom's own padded sponge"),
    ];
    let names = own.into_iter().chain(conventions().map(|it| PossibleValue::new(it.0)));
    PossibleValuesParser::new(names).map(move |name| {
        match conventions().find(|it| it.0.eq_ignore_ascii_case(&name)) {
            Some((_, convention)) => Mode::Under(convention),
            None if name.eq_ignore_ascii_case("sponge") => Mode::Sponge,
            None => Mode::Published,
        }
    })
}

impl Message {
    pub(super) fn warn_if_absent(&self) {
        if self.words.is_empty() && self.file.is_none() {
            output::warn(
                "no message was given, so this is the empty message; to read standard input, give --file -",
            );
        }
    }

    /// The mode that applies, with a line on stderr if it is unsafe or if no one else computes it.
    pub(super) fn mode<F: Field>(&self, instance: &Instance<F>) -> Result<Mode, Error> {
        let name = instance.name();
        match (self.mode, &self.file, instance.convention()) {
            (Some(Mode::Published), Some(_), _) => Err(Error::BadInput(
                "published conventions hash elements, not bytes; use --mode sponge, aztec or iden3 with --file"
                    .into(),
            )),
            (Some(Mode::Published), _, None) => Err(Error::BadInput(format!(
                "{name} has no published hash convention; use --mode sponge"
            ))),
            (Some(Mode::Under(convention)), ..) => self.check(instance, convention),
            (Some(Mode::Sponge), ..) => Ok(Mode::Sponge),
            (_, Some(_), _) | (_, _, None) => {
                output::note_own("sponge");
                Ok(Mode::Sponge)
            }
            (_, None, Some(convention)) => {
                if !convention.separates_lengths() {
                    output::warn(format_args!(
                        "the published hash of {name} is unsafe for messages of varying length; --mode sponge is safe"
                    ));
                }
                if [Convention::Anemoi, Convention::Arion, Convention::Griffin].contains(&convention) {
                    output::note(format_args!(
                        "note: this is hashloom's own reading of the paper behind {name}, so other libraries may give another digest"
                    ));
                }
                Ok(Mode::Published)
            }
        }
    }

    fn check<F: Field>(
        &self,
        instance: &Instance<F>,
        convention: Convention,
    ) -> Result<Mode, Error> {
        let (name, mode) = (instance.name(), convention.name());
        let advice = "`hashloom list --like SYSTEM` shows which instance a system uses";
        let under = instance.with_convention(convention).map_err(|cause| {
            Error::BadInput(format!("--mode {mode} does not fit {name} ({cause}); {advice}"))
        })?;
        if self.file.is_some() && under.hash_bytes(&[0]).is_err() {
            return Err(Error::BadInput(format!(
                "--mode {mode} hashes elements, not bytes; use --mode sponge, aztec or iden3 with --file"
            )));
        }
        let is_deployed = deployments::of(name).any(|it| it.call.convention() == Some(convention));
        if !is_deployed && instance.convention() != Some(convention) {
            output::note(format_args!(
                "note: no system that hashloom knows has {name} in this mode; {advice}"
            ));
        }
        if self.file.is_some() || !convention.separates_lengths() {
            output::warn(
                "this mode is unsafe for messages of varying length; --mode sponge is safe",
            );
        }
        Ok(Mode::Under(convention))
    }
}

/// Passes a file to `consume` piece by piece, in constant memory.
pub(super) fn stream(path: &Path, mut consume: impl FnMut(&[u8])) -> Result<(), Error> {
    let mut reader = BufReader::with_capacity(1 << 16, files::open(path)?);
    loop {
        let piece = reader.fill_buf().map_err(|error| files::unreadable(path, &error))?;
        let length = piece.len();
        if length == 0 {
            return Ok(());
        }
        consume(piece);
        reader.consume(length);
    }
}
