//! The prover that Dusk Plonk and Groth16 share. Both make their own setup, unless they are given one.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use hashloom_gadgets::arithmetic::System;
use hashloom_gadgets::internal::arithmetic::Cheat;
use hashloom_gadgets::internal::{ForgeryKind, Omission};
use hashloom_gadgets::soundness::internal::Trace;
use hashloom_gadgets::soundness::{Constraints, ReadError, Violation};
use hashloom_native::Field;
use hashloom_native::builder::{Builder, Netlist};

use crate::Error;
use crate::prover::{
    Compiled, Cost, Forgery, KeyPair, Properties, Prover, Setup, Snarkjs, Verifier, View,
    check_size,
};
use crate::settings::Settings;

/// A proof system on a [`System`] of constraints.
pub(crate) trait Snark: Send + Sync + 'static {
    type Field: Field;
    /// What gadgets write to.
    type System: System<Field = Self::Field>;

    const NAME: &'static str;
    /// The wires of a gate, or the matrices of an R1CS.
    const COLUMNS: usize;
    /// The size of the longest chain in a benchmark.
    const BENCH_K: u32;
    /// The size of the largest domain.
    const MAX_K: u32;
    /// About how much memory the keys and a proof take.
    const BYTES_PER_ROW: usize;
    /// Whether its proofs hide the witness only if the circuit is [blinded](System::blind).
    const NEEDS_BLINDING: bool;

    /// A circuit that no gadget has written to.
    fn empty() -> Self::System;

    fn constraints(system: &Self::System) -> usize;

    /// The number of rows, before padding.
    fn rows(system: &Self::System) -> usize {
        Self::constraints(system)
    }

    /// It fails unless the job `for_keys` has the same constraints.
    fn read(
        system: &Self::System,
        for_keys: &Job<Self::Field>,
    ) -> Result<Constraints<Self::Field>, ReadError>;

    fn witness(
        system: &Self::System,
        first: &Constraints<Self::Field>,
    ) -> Result<Vec<Self::Field>, ReadError>;

    /// Each word as a sum of multiples of cells, once the circuit is whole.
    fn cells(system: &Self::System, words: &[Word<Self>]) -> Vec<Vec<(usize, Self::Field)>>;

    /// The cell of the first input, in a circuit with so many public values.
    fn first_input(outputs: usize) -> usize;

    /// The keys, and the milliseconds that the circuit's own part of the setup took.
    fn setup(job: Job<Self::Field>, saved: Option<&[u8]>) -> Result<Timed<Self::Field>, Error>;

    fn proof_bytes() -> usize;

    /// See [`Prover::verifier`].
    fn verifier(key: &[u8], outputs: usize) -> Result<Box<dyn Verifier<Self::Field>>, Error>;

    fn snarkjs() -> Option<&'static dyn Snarkjs<Self::Field>> {
        None
    }
}

pub(crate) type Word<P> = <<P as Snark>::System as System>::Word;
pub(crate) type Timed<F> = (Box<dyn KeyPair<F>>, f64);

pub(super) fn unsafe_keys() -> Error {
    Error::BadInput("no honest setup makes these keys, and they could reveal the witness".into())
}

/// A netlist with all that a prover chooses.
#[derive(Clone)]
pub(crate) struct Job<F: Field> {
    pub(super) netlist: Arc<Netlist<F>>,
    pub(super) inputs: Vec<F>,
    /// The prover's departures from the witness that follows from the inputs.
    pub(super) cheat: Cheat<F>,
    pub(super) is_blinded: bool,
}

impl<F: Field> Job<F> {
    /// An honest job on zeros, without idle gates.
    pub(super) fn new(netlist: Netlist<F>) -> Self {
        let inputs = vec![F::ZERO; netlist.inputs()];
        Self { netlist: Arc::new(netlist), inputs, cheat: Cheat::default(), is_blinded: false }
    }

    pub(super) fn with_inputs(&self, inputs: &[F]) -> Self {
        Self { inputs: inputs.into(), ..self.clone() }
    }

    /// Writes the circuit, and returns the record of what its operations made.
    pub(super) fn write(&self, system: &mut impl System<Field = F>) -> Result<Cheat<F>, Error> {
        let mut record = self.cheat.clone();
        let b = &mut record.builder(system);
        let inputs = b.private_words(self.inputs.len(), Some(&self.inputs))?;
        let outputs = self.netlist.run(b, &inputs)?;
        b.expose(&outputs)?;
        if self.is_blinded {
            system.blind();
        }
        Ok(record)
    }
}

/// A [`Snark`] as a [`Prover`].
pub(crate) struct Arithmetic<P> {
    layout: &'static str,
    is_blinded: bool,
    snark: PhantomData<P>,
}

impl<P> Arithmetic<P> {
    pub(crate) fn new(layout: &'static str, settings: &Settings) -> Self {
        Self { layout, is_blinded: settings.zero_knowledge, snark: PhantomData }
    }
}

impl<P: Snark> Prover<P::Field> for Arithmetic<P> {
    fn properties(&self) -> Properties {
        Properties {
            backend: P::NAME,
            layout: self.layout,
            zero_knowledge: self.is_blinded || !P::NEEDS_BLINDING,
            insecure_setup: true,
            max_k: P::BENCH_K,
            chains_compressions: false,
            fuses_swaps: false,
        }
    }

    fn compile(
        &self,
        netlist: Netlist<P::Field>,
        omission: Option<Omission>,
    ) -> Result<Box<dyn Compiled<P::Field>>, Error> {
        let cheat = Cheat { omission, ..Cheat::default() };
        let job = Job { cheat, is_blinded: self.is_blinded, ..Job::new(netlist) };
        let mut system = P::empty();
        let constraints = job.write(&mut system)?.constraints.len();
        Ok(Box::new(LaidOut::<P> { job, rows: P::rows(&system), constraints }))
    }

    fn verifier(&self, key: &[u8], outputs: usize) -> Result<Box<dyn Verifier<P::Field>>, Error> {
        P::verifier(key, outputs)
    }

    fn snarkjs(&self) -> Option<&'static dyn Snarkjs<P::Field>> {
        P::snarkjs()
    }
}

struct LaidOut<P: Snark> {
    job: Job<P::Field>,
    rows: usize,
    constraints: usize,
}

impl<P: Snark> Compiled<P::Field> for LaidOut<P> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn cost(&self) -> Result<Cost, Error> {
        Ok(Cost {
            constraints: self.constraints,
            columns: P::COLUMNS,
            degree: 2,
            ..Cost::default()
        })
    }

    fn spare_rows(&self, k: u32) -> Result<Option<usize>, Error> {
        Ok((1usize << k).checked_sub(self.rows))
    }

    fn check_room(&self, k: u32) -> Result<(), Error> {
        check_size(k, P::MAX_K, P::BYTES_PER_ROW)
    }

    fn proof_bytes(&self, _: u32) -> RangeInclusive<usize> {
        P::proof_bytes()..=P::proof_bytes()
    }

    fn setup(&self, saved: Option<&[u8]>, _: bool) -> Result<Setup<P::Field>, Error> {
        let k = self.rows.next_power_of_two().ilog2();
        self.check_room(k)?;
        let (keys, ms) = P::setup(self.job.clone(), saved)?;
        Ok(Setup { keys, rows: self.rows, k, ms })
    }

    fn view(&self, inputs: &[P::Field]) -> Result<Box<dyn View<P::Field> + '_>, Error> {
        // The idle gates constrain nothing, and would make two runs differ.
        let for_keys = Job { is_blinded: false, ..self.job.clone() };
        let (job, mut system) = (for_keys.with_inputs(inputs), P::empty());
        let first_row = P::constraints(&system);
        let record = job.write(&mut system)?;
        let constraints = P::read(&system, &for_keys)?;
        Ok(Box::new(Variables::<P> { job, record, first_row, constraints }))
    }
}

struct Variables<P: Snark> {
    job: Job<P::Field>,
    record: Cheat<P::Field>,
    /// The circuit's constraints follow those that the proof system starts with.
    first_row: usize,
    constraints: Constraints<P::Field>,
}

impl<P: Snark> Variables<P> {
    fn witness_of(&self, job: &Job<P::Field>) -> Result<Vec<P::Field>, Error> {
        let mut system = P::empty();
        job.write(&mut system)?;
        Ok(P::witness(&system, &self.constraints)?)
    }
}

impl<P: Snark> View<P::Field> for Variables<P> {
    fn constraints(&self) -> &Constraints<P::Field> {
        &self.constraints
    }

    fn inputs(&self) -> Vec<Option<usize>> {
        (P::first_input(self.job.netlist.outputs())..)
            .take(self.job.inputs.len())
            .map(Some)
            .collect()
    }

    fn trace(&self) -> Result<Trace<P::Field>, Error> {
        let (Job { netlist, inputs, .. }, mut system) = (&self.job, P::empty());
        let (b, mut starts) = (&mut system.unblinded_builder(), vec![self.first_row]);
        let inputs = b.private_words(inputs.len(), Some(inputs))?;
        let words = netlist.run_watching(b, &inputs, &mut |b, _, outcome| {
            starts.push(P::constraints(b.system()));
            outcome
        })?;
        b.expose(&netlist.public(&words))?;
        Ok(Trace { wires: P::cells(&system, &words), starts: Some(starts) })
    }

    /// Hints have forgeries of their own.
    fn cells(&self) -> Vec<usize> {
        let first = P::first_input(self.job.netlist.outputs()) + self.job.inputs.len();
        let cells = (first..).zip(&self.record.witnesses);
        cells.filter(|(_, word)| word.0 != ForgeryKind::Hint).map(|(cell, _)| cell).collect()
    }

    fn witness(&self, inputs: &[P::Field]) -> Result<Vec<P::Field>, Error> {
        self.witness_of(&self.job.with_inputs(inputs))
    }

    fn forgeries(&self) -> Result<Vec<Forgery<'_, P::Field>>, Error> {
        let mut forgeries = Vec::new();
        for (position, &(kind, value)) in self.record.witnesses.iter().enumerate() {
            let can_vanish = kind == ForgeryKind::Hint && value != P::Field::ZERO;
            let values = [Some(value + P::Field::ONE), can_vanish.then_some(P::Field::ZERO)];
            forgeries.extend(values.into_iter().flatten().map(|value| {
                Forgery::new(kind, format!("word {position}"), move || {
                    let mut job = self.job.clone();
                    job.cheat.values.insert(position, value);
                    self.witness_of(&job)
                })
            }));
        }
        Ok(forgeries)
    }

    fn purpose(&self, violation: &Violation) -> Option<&'static str> {
        self.record.constraints.get(violation.row.checked_sub(self.first_row)?).copied()
    }
}

impl From<hashloom_gadgets::arithmetic::Error> for Error {
    fn from(error: hashloom_gadgets::arithmetic::Error) -> Self {
        Self::BadInput(error.to_string())
    }
}
