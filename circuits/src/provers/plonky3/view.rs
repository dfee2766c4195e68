//! The constraints of a circuit's tables, and forgeries of its witness.

use hashloom_gadgets::internal::ForgeryKind;
use hashloom_gadgets::internal::plonky3::{Cells, Cheat, TableBuilder, forgeries};
use hashloom_gadgets::plonky3::Plonky3Field;
use hashloom_gadgets::soundness::Constraints;
use hashloom_gadgets::soundness::internal::Trace;
use hashloom_native::builder::Builder;

use super::prover::Circuit;
use crate::Error;
use crate::prover::{Forgery, View};

pub(super) struct Traced<'a, F: Plonky3Field> {
    circuit: &'a Circuit<F>,
    inputs: Vec<F>,
    honest: TableBuilder<F>,
    /// The cell of each wire. The inputs are the first wires.
    wires: Vec<Option<usize>>,
    constraints: Constraints<F>,
}

impl<'a, F: Plonky3Field> Traced<'a, F> {
    pub(super) fn new(circuit: &'a Circuit<F>, inputs: &[F]) -> Result<Self, Error> {
        let honest = circuit.run(Cheat::omitting(circuit.omission), inputs)?;
        let cells = Cells::of(&circuit.layout);
        let (wires, constraints) = (cells.of_wires(&honest), cells.constraints(&honest)?);
        Ok(Self { circuit, inputs: inputs.into(), honest, wires, constraints })
    }

    fn witness_of(&self, cheat: Cheat<F>, inputs: &[F]) -> Result<Vec<F>, Error> {
        let layout = &self.circuit.layout;
        Ok(Cells::of(layout).witness(&layout.traces(&self.circuit.run(cheat, inputs)?)))
    }

    /// An input that is only asserted to equal a result has that result's cell. A false hint may lead
    /// to another value there, which would be no forgery but another statement.
    fn keeping(&self, inputs: &[F], mut witness: Vec<F>) -> Vec<F> {
        for (&cell, &input) in self.wires.iter().zip(inputs) {
            cell.into_iter().for_each(|cell| witness[cell] = input);
        }
        witness
    }
}

impl<F: Plonky3Field> View<F> for Traced<'_, F> {
    fn constraints(&self) -> &Constraints<F> {
        &self.constraints
    }

    fn inputs(&self) -> Vec<Option<usize>> {
        self.wires[..self.inputs.len()].into()
    }

    fn trace(&self) -> Result<Trace<F>, Error> {
        let (b, mut starts) = (&mut TableBuilder::<F>::new(Cheat::default()), vec![0]);
        let inputs = b.private_words(self.inputs.len(), None)?;
        let wires = self.circuit.netlist.run_watching(b, &inputs, &mut |b, _, outcome| {
            starts.push(b.rows());
            outcome
        })?;
        let word = |wire| Vec::from_iter(self.wires[wire as usize].map(|cell| (cell, F::ONE)));
        Ok(Trace { wires: wires.into_iter().map(word).collect(), starts: Some(starts) })
    }

    fn cells(&self) -> Vec<usize> {
        self.constraints.assigned().into()
    }

    fn witness(&self, inputs: &[F]) -> Result<Vec<F>, Error> {
        Ok(self.keeping(inputs, self.witness_of(Cheat::omitting(self.circuit.omission), inputs)?))
    }

    fn forgeries(&self) -> Result<Vec<Forgery<'_, F>>, Error> {
        let all = forgeries(&self.circuit.layout, &self.honest).into_iter().map(|it| {
            let witness = move || {
                let witness = self.witness_of(it.cheat.clone(), &self.inputs)?;
                Ok(if it.kind == ForgeryKind::Hint {
                    self.keeping(&self.inputs, witness)
                } else {
                    witness
                })
            };
            Forgery { is_in_call: it.is_in_call, ..Forgery::new(it.kind, it.target, witness) }
        });
        Ok(all.collect())
    }
}
