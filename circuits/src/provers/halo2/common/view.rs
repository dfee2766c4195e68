//! The constraints of a job, and forgeries of its witness.

use std::collections::BTreeSet;

use hashloom_gadgets::internal::ForgeryKind;
use hashloom_gadgets::soundness::internal::Trace;
use hashloom_gadgets::soundness::{Constraints, ReadError};

use super::job::Job;
use super::shim::{Scalar, audit, chips};
use crate::Error;
use crate::prover::{Forgery, View};

pub(super) struct Cells<F: Scalar> {
    job: Job<F>,
    constraints: Constraints<F::Native>,
}

impl<F: Scalar> Cells<F> {
    pub(super) fn new(job: Job<F>) -> Result<Self, Error> {
        Ok(Self { constraints: job.scope(chips::constraints)?, job })
    }

    fn witness_of(&self, job: &Job<F>) -> Result<Vec<F::Native>, Error> {
        Ok(job.scope(|job| chips::witness(job, &self.constraints))?)
    }
}

impl<F: Scalar> View<F::Native> for Cells<F> {
    fn constraints(&self) -> &Constraints<F::Native> {
        &self.constraints
    }

    fn inputs(&self) -> Vec<Option<usize>> {
        self.constraints.cells_in_regions("witness").into_iter().map(Some).collect()
    }

    fn trace(&self) -> Result<Trace<F::Native>, Error> {
        let mut job = Job::<F>::blind(self.job.design.clone());
        job.marks_wires = true;
        let cells = job.scope(|job| audit::marked_cells(job, &self.constraints))?;
        // The netlist itself may assert that a word equals itself.
        let first =
            cells.len().checked_sub(job.design.netlist.wires()).ok_or(ReadError::OtherShape)?;
        let wires = cells[first..].iter().map(|&cell| vec![(cell, 1u32.into())]).collect();
        Ok(Trace { wires, starts: None })
    }

    /// A row of hints is padded with cells that nothing uses.
    fn cells(&self) -> Vec<usize> {
        let mut padding = BTreeSet::from_iter(self.constraints.cells_in_regions("hint"));
        padding.retain(|&cell| self.constraints.copies_of(cell).len() == 1);
        self.constraints.assigned().iter().copied().filter(|cell| !padding.contains(cell)).collect()
    }

    fn witness(&self, inputs: &[F::Native]) -> Result<Vec<F::Native>, Error> {
        self.witness_of(&self.job.with_inputs(inputs))
    }

    fn forgeries(&self) -> Result<Vec<Forgery<'_, F::Native>>, Error> {
        let mut job = self.job.clone();
        job.cheat.survey = Some(Vec::new());
        self.witness_of(&job)?;
        let found = job.take_seen().survey.into_iter().flatten();
        let hints = found.filter(|it| it.kind != ForgeryKind::Cell).map(|forgery| {
            let kind =
                if forgery.function == "constant" { ForgeryKind::Constant } else { forgery.kind };
            let place = format!("{}, {}", forgery.function, forgery.place);
            let (is_in_call, target) = (forgery.function == "permutation", forgery.target.clone());
            let forge = move || {
                let mut job = self.job.clone();
                job.cheat.forgery = Some(forgery.clone());
                self.witness_of(&job)
            };
            Forgery { place, is_in_call, ..Forgery::new(kind, target, forge) }
        });
        Ok(hints.collect())
    }
}
