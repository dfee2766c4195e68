//! `hashloom permute` and `hashloom compress`.

use hashloom_native::{Field, Instance, internal, with_instance};

use super::{elements, output};
use crate::Error;
use crate::registry::catalogue;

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
        with_instance!(entry.instance()?, instance => self.run_on(instance))
    }

    fn run_on<F: Field>(&self, instance: &Instance<F>) -> Result<(), Error> {
        let mut state = elements::read(&self.state)?;
        let key = key(instance, self.key.as_ref())?;
        instance.permute_keyed(&mut state, &key)?;
        output::print_lines(&state)
    }
}

/// The key in `argument`, or the zero key.
pub(super) fn key<F: Field>(
    instance: &Instance<F>,
    argument: Option<&String>,
) -> Result<Vec<F>, Error> {
    match argument {
        None => Ok(vec![F::ZERO; instance.key_words()]),
        Some(_) if instance.key_words() == 0 => {
            Err(Error::BadInput(format!("{} takes no key", instance.name())))
        }
        Some(argument) => elements::read(std::slice::from_ref(argument)),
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
    #[arg(long, value_name = "MODE", ignore_case = true, value_parser = crate::registry::modes::parser())]
    mode: Option<hashloom_native::instances::Mode>,
}

impl Compress {
    pub(super) fn run(self) -> Result<(), Error> {
        let entry = catalogue::find(&self.instance)?;
        output::warn_if_weak(entry);
        with_instance!(entry.in_mode(self.mode, self.arity)?, instance => {
            let arity = self.arity.unwrap_or(2);
            let parent = instance.compress_n(arity, &elements::read(&self.nodes)?)?;
            remark_on_compression(instance, arity, false);
            output::print_lines(&parent)
        })
    }
}

/// Says on stderr if the function or a tree's root is hashloom's own.
pub(super) fn remark_on_compression<F: Field>(
    instance: &Instance<F>,
    arity: usize,
    is_sealed: bool,
) {
    match (internal::has_own_compression(instance, arity), is_sealed) {
        (true, true) => output::note_own("compression function and sealed root"),
        (true, false) => output::note_own("compression function"),
        (false, true) => output::note_own("sealed root, which --plain leaves out"),
        (false, false) => {}
    }
    if instance.compression(arity).is_ok_and(|it| it.is_invertible()) {
        output::warn(format_args!(
            "anyone can find children for a node of {}, so a path proves nothing unless its leaf is shown to be a hash",
            instance.name()
        ));
    }
}
