//! Proving a chain of calls, and reading its cost from the circuit.

use std::path::Path;

use hashloom_native::Instance;

use super::Halo2;
use super::job::{Job, Run};
use super::proof::{Shape, check_size};
use super::shim::chips::{Error as ChipError, Usage};
use super::shim::plonk::Circuit;
use super::shim::{Parameters, Scalar};
use crate::harness::{Counts, Measurement, Runs, Size, time_proofs, timed};
use crate::statement::Statement;
use crate::{Error, sample};

/// Without a size, a chain fills at least this k.
const DEFAULT_K: u32 = 10;

/// A circuit that makes any number of calls in a row.
pub(crate) trait Chain<F: Scalar> {
    type Circuit: Circuit<F>;

    fn circuit(&self, count: usize) -> Self::Circuit;

    /// The public values, computed without the circuit.
    fn public(&self, count: usize) -> Result<Vec<F>, Error>;

    /// The constraints, the lookups and the cells of a circuit that has just been laid out.
    fn tally(&self, circuit: &Self::Circuit, usage: &Usage) -> [usize; 3];
}

struct Calls<'a, F: Scalar> {
    instance: &'a Instance<F::Native>,
    inputs: Vec<F::Native>,
}

impl<F: Scalar> Chain<F> for Calls<'_, F> {
    type Circuit = Job<F>;

    fn circuit(&self, count: usize) -> Job<F> {
        Job::public(Statement::chain(self.instance, count), Run::honest(&self.inputs))
    }

    fn public(&self, count: usize) -> Result<Vec<F>, Error> {
        let end = Statement::chain(self.instance, count).evaluate(self.instance, &self.inputs)?;
        Ok(end.into_iter().map(F::from_native).collect())
    }

    fn tally(&self, job: &Job<F>, _: &Usage) -> [usize; 3] {
        job.tally()
    }
}

impl<'a, F: Scalar> Calls<'a, F> {
    fn new(instance: &'a Instance<F::Native>) -> Result<Self, Error> {
        let inputs = Statement::chain(instance, 1).inputs(instance)?;
        Ok(Self { instance, inputs: sample::elements(&mut sample::seeded(), inputs) })
    }
}

impl<F: Scalar> Halo2<F> {
    pub(super) fn bench_chain(
        &self,
        instance: &Instance<F::Native>,
        size: Option<Size>,
    ) -> Result<Measurement, Error> {
        let operation = Statement::chain(instance, 1).operation();
        let chain = Calls::<F>::new(instance)?;
        self.chip(instance)
            .scope(|| measure(&chain, operation, self.name, size, self.runs, self.srs.as_deref()))
    }

    pub(super) fn count_chain(&self, instance: &Instance<F::Native>) -> Result<Counts, Error> {
        self.chip(instance).scope(|| Ok(Cost::of(&Calls::<F>::new(instance)?)?.counts))
    }
}

/// What it takes to size a chain.
pub(super) struct Cost {
    pub(super) counts: Counts,
    shape: Shape,
    /// The rows at the bottom that Halo2 keeps for itself.
    reserved_rows: usize,
}

impl Cost {
    pub(super) fn of<F: Scalar, C: Chain<F>>(chain: &C) -> Result<Self, Error> {
        let lay_out = |count| {
            let circuit = chain.circuit(count);
            Usage::of(&circuit).map(|usage| (chain.tally(&circuit, &usage), usage))
        };
        let ((one, first), (two, second)) = (lay_out(1)?, lay_out(2)?);
        let [constraints, lookups, cells] = [0, 1, 2].map(|i| two[i] - one[i]);
        let shape = Shape::of::<F, C::Circuit>();
        let counts = Counts {
            rows: second.advice_rows - first.advice_rows,
            cells,
            constraints,
            lookups,
            degree: shape.degree,
            columns: shape.advice,
            first_rows: first.advice_rows,
            k: first.k(),
        };
        Ok(Self { counts, shape, reserved_rows: first.reserved_rows })
    }

    /// The number of calls of that size, unless they do not fit in their rows or in memory.
    fn count(&self, size: Option<Size>) -> Result<usize, Error> {
        let Counts { rows: further, first_rows, k: least, .. } = self.counts;
        let overhead = first_rows + self.reserved_rows;
        match size.unwrap_or(Size::Fill(least.max(DEFAULT_K))) {
            Size::Count(count) => {
                let rows = (count as f64 - 1.0) * further as f64 + overhead as f64;
                check_size(&self.shape, least.max(rows.log2().ceil() as u32))?;
                Ok(count)
            }
            Size::Fill(k) if k < least => Err(ChipError::TooFewRows { k, needed: least }.into()),
            Size::Fill(k) => {
                check_size(&self.shape, k)?;
                Ok(1 + ((1 << k) - overhead) / further)
            }
        }
    }
}

pub(crate) fn measure<F: Scalar>(
    chain: &impl Chain<F>,
    operation: &'static str,
    layout: &'static str,
    size: Option<Size>,
    runs: Runs,
    srs: Option<&Path>,
) -> Result<Measurement, Error> {
    let cost = Cost::of(chain)?;
    let count = cost.count(size)?;
    let (circuit, public) = (chain.circuit(count), chain.public(count)?);
    let usage = Usage::of(&circuit)?;
    let parameters = Parameters::<F>::get(usage.k(), srs)?;
    let (key, setup_ms) = timed(|| parameters.proving_key(&circuit));
    let key = key?;
    let (timing, proof) = time_proofs(
        runs,
        || parameters.prove(&key, &circuit, &public),
        |proof| parameters.verify(key.get_vk(), proof, &public),
    )?;
    Ok(Measurement {
        operation,
        layout,
        count,
        rows: usage.rows,
        rows_per_hash: cost.counts.rows as f64,
        columns: cost.counts.columns,
        constraints: cost.counts.constraints,
        lookups: cost.counts.lookups,
        degree: cost.counts.degree,
        k: usage.k(),
        zero_knowledge: true,
        setup_ms,
        prove_ms: timing.prove_ms,
        verify_ms: timing.verify_ms,
        proof_bytes: proof.len(),
        verified: timing.verified,
    })
}
