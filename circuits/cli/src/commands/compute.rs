//! `hashloom permute` and `hashloom compress`.

use hashloom_catalogue::catalogue;
use hashloom_catalogue::erased::{DynHash, Limbs};
use hashloom_circuits::Error;

use super::{elements, output};

#[derive(Debug, clap::Args)]
pub(super) struct Permute {
    /// The instance's name
    instance: String,
    /// The state
    #[arg(value_name = "X", allow_negative_numbers = true)]
    state: Vec<String>,
    /// The key, for the instances that take one [default: 0]
    #[arg(long, value_name = "K")]
    key: Option<String>,
}

impl Permute {
    pub(super) fn run(self) -> Result<(), Error> {
        let entry = catalogue::find(&self.instance)?;
        output::warn_if_weak(entry);
        let hash = entry.hash()?;
        let state = elements::read(hash.field(), &self.state)?;
        output::print_lines(&hash.field().hex(&hash.permute(&state, &key(hash, &self.key)?)?))
    }
}

/// The key in `argument`, or the zero key.
pub(super) fn key(hash: &dyn DynHash, argument: &Option<String>) -> Result<Vec<Limbs>, Error> {
    match (argument, hash.key_words()) {
        (None, words) => Ok(vec![[0; 4]; words]),
        (_, 0) => Err(Error::BadInput(format!("{} takes no key", hash.name()))),
        _ => elements::read(hash.field(), argument.as_slice()),
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Compress {
    /// The instance's name
    instance: String,
    /// The words of the nodes, one node after the other
    #[arg(value_name = "X", allow_negative_numbers = true)]
    nodes: Vec<String>,
    /// The number of nodes [default: 2]
    #[arg(long, value_name = "N")]
    arity: Option<usize>,
    /// The compression mode, for hades-modes-* and rescue-modes-*
    #[arg(long, value_name = "MODE", ignore_case = true, value_parser = super::names::mode())]
    mode: Option<hashloom_native::instances::Mode>,
    #[command(flatten)]
    invertible: Invertible,
}

impl Compress {
    pub(super) fn run(self) -> Result<(), Error> {
        let entry = catalogue::find(&self.instance)?;
        output::warn_if_weak(entry);
        let (hash, arity) = (entry.hash_in_mode(self.mode, self.arity)?, self.arity.unwrap_or(2));
        self.invertible.check(hash, arity)?;
        let parent = hash.compress(arity, &elements::read(hash.field(), &self.nodes)?)?;
        output::print_lines(&hash.field().hex(&parent))
    }
}

/// What `compress` and `merkle` do with a compression that can be run backwards.
#[derive(Debug, clap::Args)]
pub(super) struct Invertible {
    /// Accept a compression that can be run backwards, to reproduce another system's values
    #[arg(long)]
    allow_invertible: bool,
}

impl Invertible {
    pub(super) fn check(&self, instance: &dyn DynHash, arity: usize) -> Result<(), Error> {
        if instance.compression(arity)?.is_invertible() && !self.allow_invertible {
            return Err(Error::BadInput(format!(
                "anyone can find children for a node of {}; take another instance, or give \
                 --allow-invertible to reproduce another system's values",
                instance.name()
            )));
        }
        Ok(())
    }
}
