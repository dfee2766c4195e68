//! A circuit, and a witness for it that may be forged.

use hashloom_gadgets::arithmetic::{Cheat, System};
use hashloom_native::internal::{self as modes, Constrain};
use hashloom_native::{Field, Instance};

use super::{FieldOf, Snark};
use crate::Error;
use crate::statement::Statement;

/// A function from the prover's words to public ones.
#[derive(Clone, Debug)]
pub(crate) enum Task {
    /// One that the other backends have too.
    Statement(Statement),
    /// One level of a full opening with this arity: a node, the selectors and the children.
    Level(usize),
}

impl Task {
    /// The number of words that the prover brings.
    pub(crate) fn inputs<F: Field>(&self, instance: &Instance<F>) -> Result<usize, Error> {
        let words = |arity| instance.compression(arity).map(|it| it.node_words());
        Ok(match *self {
            Self::Statement(ref statement) => statement.inputs(instance)?,
            Self::Level(arity) => (arity + 1) * words(arity)? + arity - 1,
        })
    }

    /// The public words that follow from the prover's.
    pub(crate) fn run<M: Constrain>(
        &self,
        machine: &mut M,
        inputs: &[M::Word],
    ) -> Result<Vec<M::Word>, M::Error> {
        match *self {
            Self::Statement(ref statement) => statement.run(machine, inputs),
            Self::Level(arity) => {
                let (node, rest) =
                    inputs.split_at(machine.instance().compression(arity)?.node_words());
                let (selectors, children) = rest.split_at(arity - 1);
                Ok(modes::merkle_parent(machine, node, selectors, children)?.to_vec())
            }
        }
    }
}

/// A [`Task`] with all that a prover chooses.
#[derive(Clone, Debug)]
pub(crate) struct Job<F: Field> {
    /// The hash.
    pub(crate) instance: Instance<F>,
    /// What is proved of it.
    pub(crate) task: Task,
    /// The prover's words.
    pub(crate) inputs: Vec<F>,
    /// The prover's departures from the witness that follows from them.
    pub(crate) cheat: Cheat<F>,
}

impl<F: Field> Job<F> {
    /// An honest prover's job.
    pub(crate) fn new(instance: &Instance<F>, task: Task, inputs: Vec<F>) -> Self {
        Self { instance: instance.clone(), task, inputs, cheat: Cheat::default() }
    }

    /// Writes the inputs and then the gadgets. Returns the results, and the record of the gadgets.
    pub(crate) fn write<S: System<Field = F>>(
        &self,
        system: &mut S,
    ) -> Result<(Vec<S::Word>, Cheat<F>), Error> {
        let inputs = self.inputs.iter().map(|&value| system.witness(Some(value)));
        let (inputs, mut record) = (inputs.collect::<Result<Vec<_>, _>>()?, self.cheat.clone());
        let mut gadget = system.gadget(&self.instance).with_cheat(&mut record);
        let outputs = self.task.run(gadget.machine(), &inputs)?;
        Ok((outputs, record))
    }

    /// Writes the whole circuit, with its results public. Returns their values.
    pub(crate) fn write_public<P: Snark<System: System<Field = F>>>(
        &self,
        system: &mut P::System,
    ) -> Result<Vec<FieldOf<P>>, Error> {
        let (outputs, _) = self.write(system)?;
        outputs.iter().try_for_each(|word| P::publish(system, word))?;
        Ok(outputs.iter().filter_map(|word| system.value(word)).collect())
    }

    /// The results, computed natively.
    pub(crate) fn evaluate(&self) -> Result<Vec<F>, Error> {
        Ok(self.task.run(&mut modes::Native(&self.instance), &self.inputs)?)
    }
}
