//! The harness that Dusk Plonk and Groth16 share. **Their setups are insecure**: whoever runs one
//! could forge proofs. So they serve benchmarks and audits, and make no proof files.

mod audit;
mod bench;
mod job;
mod table;

use std::marker::PhantomData;

use hashloom_gadgets::arithmetic::System;
use hashloom_native::Instance;

pub(crate) use self::job::{Job, Task};
pub(crate) use self::table::{Row, Table};
use crate::Error;
use crate::backend::{Backend, ProofSystem, Settings};
use crate::harness::{Attempt, Measurement, Runs, Scope, Size};
use crate::statement::Statement;

/// The native field of a [`Snark`].
pub(crate) type FieldOf<P> = <<P as Snark>::System as System>::Field;

/// A proof system on a [`System`] of constraints.
pub(crate) trait Snark: 'static {
    /// What gadgets write to.
    type System: System;
    /// The keys of one circuit.
    type Keys;
    /// A proof.
    type Proof;

    /// Which backend this is.
    const BACKEND: Backend;
    /// The wires of a gate, or the matrices of an R1CS.
    const COLUMNS: usize;
    /// The harness refuses more than 2^`MAX_K` rows.
    const MAX_K: u32;

    /// A circuit that no gadget has written to.
    fn empty() -> Self::System;

    /// The number of rows, before padding.
    fn rows(system: &Self::System) -> usize;

    /// Makes `word` a public input.
    fn publish(
        system: &mut Self::System,
        word: &<Self::System as System>::Word,
    ) -> Result<(), Error>;

    /// The constraints and the witness that the proof system holds, of a circuit with nothing public.
    fn table(system: &Self::System) -> Result<Table<FieldOf<Self>>, Error>;

    /// Keys from an insecure setup, and the milliseconds that the circuit's own part of it took.
    fn setup(job: &Job<FieldOf<Self>>) -> Result<(Self::Keys, f64), Error>;

    /// Proves the job's witness, whether or not it is right.
    fn prove(keys: &Self::Keys, job: &Job<FieldOf<Self>>) -> Result<Self::Proof, Error>;

    /// Whether the proof holds for these public words.
    fn verify(keys: &Self::Keys, proof: &Self::Proof, public: &[FieldOf<Self>]) -> bool;

    /// The size of a proof.
    fn proof_bytes(proof: &Self::Proof) -> usize;
}

/// A [`Snark`] as a [`ProofSystem`].
#[derive(Debug)]
pub(crate) struct Harness<P>(Runs, PhantomData<P>);

impl<P> Harness<P> {
    pub(crate) fn new(_layout: &'static str, settings: &Settings) -> Option<Self> {
        Some(Self(settings.runs, PhantomData))
    }
}

impl<P: Snark> ProofSystem<FieldOf<P>> for Harness<P> {
    fn bench(
        &self,
        instance: &Instance<FieldOf<P>>,
        size: Option<Size>,
    ) -> Result<Measurement, Error> {
        bench::measure::<P>(instance, size, self.0)
    }

    fn check(
        &self,
        instance: &Instance<FieldOf<P>>,
        statement: &Statement,
        inputs: &[Vec<FieldOf<P>>],
        public: &[FieldOf<P>],
    ) -> Result<bool, Error> {
        let (mut system, mut results) = (P::empty(), Vec::new());
        for inputs in inputs {
            let job = Job::new(instance, Task::Statement(statement.clone()), inputs.clone());
            let words = job.write(&mut system)?.0;
            results.extend(words.iter().filter_map(|word| system.value(word)));
        }
        Ok(results == public && P::table(&system)?.broken_rows(&[]).is_empty())
    }

    fn audit(&self, instance: &Instance<FieldOf<P>>, scope: Scope) -> Result<Vec<Attempt>, Error> {
        audit::run::<P>(instance, scope)
    }

    fn prove(
        &self,
        _: &Instance<FieldOf<P>>,
        _: &Statement,
        _: &[FieldOf<P>],
        _: &[FieldOf<P>],
    ) -> Result<Vec<u8>, Error> {
        Err(P::BACKEND.refuse_proof_files())
    }

    fn verify(
        &self,
        _: &Instance<FieldOf<P>>,
        _: &Statement,
        _: &[FieldOf<P>],
        _: &[u8],
    ) -> Result<bool, Error> {
        Err(P::BACKEND.refuse_proof_files())
    }
}

impl From<hashloom_gadgets::arithmetic::Error> for Error {
    fn from(error: hashloom_gadgets::arithmetic::Error) -> Self {
        Self::BadInput(error.to_string())
    }
}

pub(crate) fn failed(error: impl std::fmt::Display) -> Error {
    Error::Failed(error.to_string())
}
