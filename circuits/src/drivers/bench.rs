//! The benchmark: it proves and verifies a circuit, and reads what that cost.

use std::time::Duration;

use hashloom_native::Field;
use hashloom_native::builder::Netlist;
use serde::Serialize;
use web_time::Instant;

use crate::drivers::case::evaluate;
use crate::prover::{Compiled, Cost, Properties, Prover, Setup, timed};
use crate::{Error, Settings};

/// Without a size, a chain fills at least this k.
pub(crate) const DEFAULT_K: u32 = 10;
/// How many further calls show what one costs. Up to 20 operations can share a row.
const PROBE_CALLS: usize = 20;

/// How long a benchmark's chain of calls is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// This many calls, at least one.
    Count(usize),
    /// As many calls as fit in 2^k rows.
    Fill(u32),
}

/// What a proved and verified circuit cost. The figures of one more call are those of the whole
/// circuit, unless it is a chain of calls.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// What the circuit repeats, or else `circuit`.
    pub operation: &'static str,
    /// The layout's name.
    pub layout: &'static str,
    /// How often it repeats that.
    pub count: usize,
    /// The calls of the hash in all those repeats.
    #[doc(hidden)]
    #[serde(skip)]
    pub hashes: usize,
    /// The rows of the whole circuit, before padding.
    pub rows: usize,
    /// The rows that one more call adds.
    pub rows_per_hash: f64,
    /// The advice columns, or wires.
    pub columns: usize,
    /// The constraints that one more call adds.
    pub constraints: usize,
    /// The table lookups that one more call adds.
    pub lookups: usize,
    /// The highest degree of a constraint.
    pub degree: usize,
    /// The circuit is padded to 2^k rows.
    pub k: u32,
    /// Whether the proof hides its witness.
    pub zero_knowledge: bool,
    /// The time to build the circuit and its keys.
    pub setup_ms: f64,
    /// The median time to prove.
    pub prove_ms: f64,
    /// The median time to verify.
    pub verify_ms: f64,
    /// The size of the proof.
    pub proof_bytes: usize,
    /// Whether every timed proof verified.
    pub verified: bool,
    /// The bits of security that a hash-based proof is conjectured to have.
    pub conjectured_bits: Option<u32>,
    /// The shortest and the longest time to prove.
    #[doc(hidden)]
    #[serde(skip)]
    pub prove_spread: [f64; 2],
    /// The shortest and the longest time to verify.
    #[doc(hidden)]
    #[serde(skip)]
    pub verify_spread: [f64; 2],
}

/// What one more call adds to a chain, without proving it.
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    /// Its rows.
    pub rows: usize,
    /// Its advice cells, the copies of its inputs included.
    pub cells: usize,
    /// Its constraints.
    pub constraints: usize,
    /// Its lookups.
    pub lookups: usize,
    /// The highest degree, selector included.
    pub degree: usize,
    /// The advice columns.
    pub columns: usize,
    /// The rows of a chain of one call, without tables.
    pub first_rows: usize,
    /// The least k for one call.
    pub k: u32,
}

/// How often a benchmark proves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Runs {
    /// Five times, or fewer once that has taken ten seconds.
    #[default]
    Several,
    /// Once.
    One,
    /// This many times, or fewer once that has taken this long, but at least twice.
    UpTo(usize, Duration),
}

impl Runs {
    fn are_done(self, runs: usize, elapsed: Duration) -> bool {
        match self {
            Self::Several => runs == 5 || elapsed > Duration::from_secs(10),
            Self::One => true,
            Self::UpTo(most, time) => runs >= 2 && (runs >= most || elapsed > time),
        }
    }
}

/// One of Plonky3's own AIRs. A call is a permutation, or the compression of one block.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Air {
    Poseidon2,
    Blake3,
    Sha256,
    Keccak,
}

impl Air {
    /// Each of them.
    pub const ALL: [Self; 4] = [Self::Poseidon2, Self::Blake3, Self::Sha256, Self::Keccak];

    /// Its hash.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Proves and verifies so many calls, on KoalaBear.
    #[allow(unused_variables, unreachable_code, reason = "a build may lack them")]
    pub fn measure(
        self,
        settings: &Settings,
        size: Option<Size>,
        runs: Runs,
    ) -> Result<Measurement, Error> {
        #[cfg(feature = "plonky3-baseline")]
        return self.measure_on_plonky3(settings, size, runs);
        Err(Error::BadInput("this build has no baseline for plonky3".into()))
    }
}

/// A circuit that makes any number of calls in a row, or proves any number of a workload's items.
pub struct Chain<'a, F: Field> {
    /// What it repeats.
    pub operation: &'static str,
    /// The circuit with so many repeats.
    pub netlist: Box<dyn Fn(usize) -> Result<Netlist<F>, hashloom_native::Error> + 'a>,
    /// The inputs of the chain, or of one item.
    pub inputs: Vec<F>,
    /// The calls in an item. Each item takes the inputs anew, which the calls of a chain do not.
    pub item_calls: Option<usize>,
}

impl<F: Field> Chain<'_, F> {
    fn compile(&self, prover: &dyn Prover<F>, count: usize) -> Result<Box<dyn Compiled<F>>, Error> {
        prover.compile((self.netlist)(count)?, None)
    }

    /// What one more call adds, which takes no proof.
    pub fn counts(&self, prover: &dyn Prover<F>) -> Result<Counts, Error> {
        let (one, two) = (self.compile(prover, 1)?, self.compile(prover, 2)?);
        let rows = two.rows() - one.rows();
        let Cost { constraints, lookups, cells, columns, degree } =
            further(&*one, &*two, rows as f64)?;
        let (first_rows, k) = (one.rows(), least_k(prover, &*one)?);
        Ok(Counts { rows, cells, constraints, lookups, degree, columns, first_rows, k })
    }

    /// Proves and verifies the chain. Without a size, it fills 2¹⁰ rows or the least that it needs.
    pub fn measure(
        &self,
        prover: &dyn Prover<F>,
        size: Option<Size>,
        runs: Runs,
    ) -> Result<Measurement, Error> {
        let one = self.compile(prover, 1)?;
        let probe_rows = self.compile(prover, 1 + PROBE_CALLS)?.rows() - one.rows();
        let noun = if self.item_calls.is_some() { "statement" } else { "call" };
        let mut count = count(prover, (&*one, noun), probe_rows.max(1), size)?;
        let rows = one.rows() + (count - 1) * probe_rows / PROBE_CALLS;
        one.check_room(rows.next_power_of_two().ilog2())?;
        let (inputs, public, longer) = loop {
            let inputs = self.inputs.repeat(if self.item_calls.is_some() { count } else { 1 });
            let netlist = (self.netlist)(count)?;
            let public = evaluate(&netlist, &inputs)?;
            // One call alone does not show what a further one adds.
            let longer =
                if count > 1 { prover.compile(netlist, None) } else { self.compile(prover, 2) }?;
            match (size, self.item_calls) {
                // Items share rows, so the probe can be a little too hopeful.
                (Some(Size::Fill(k)), Some(_)) if count > 1 && longer.spare_rows(k)?.is_none() => {
                    count -= 1 + count / 256;
                }
                _ => break (inputs, public, longer),
            }
        };
        let chain = if count > 1 { &longer } else { &one };
        let whole = measure(prover, &**chain, (&inputs, &public), runs)?;

        let calls = self.item_calls.unwrap_or(1);
        let rows_per_hash = probe_rows as f64 / (PROBE_CALLS * calls) as f64;
        let Cost { constraints, lookups, .. } = further(&*one, &*longer, rows_per_hash)?;
        Ok(Measurement {
            operation: self.operation,
            count,
            hashes: count * calls,
            rows_per_hash,
            constraints,
            lookups,
            ..whole
        })
    }
}

/// What `rows` rows hold, among those that `long` has beyond `short`.
fn further<F: Field>(
    short: &dyn Compiled<F>,
    long: &dyn Compiled<F>,
    rows: f64,
) -> Result<Cost, Error> {
    let (less, more, added) = (short.cost()?, long.cost()?, (long.rows() - short.rows()).max(1));
    let share = |less: usize, more: usize| ((more - less) as f64 * rows / added as f64) as usize;
    Ok(Cost {
        constraints: share(less.constraints, more.constraints),
        lookups: share(less.lookups, more.lookups),
        cells: share(less.cells, more.cells),
        ..more
    })
}

/// The least k at which the circuit fits.
fn least_k<F: Field>(prover: &dyn Prover<F>, circuit: &dyn Compiled<F>) -> Result<u32, Error> {
    let Properties { backend, max_k, .. } = prover.properties();
    let least = circuit.rows().next_power_of_two().ilog2();
    for k in least..=max_k {
        if circuit.spare_rows(k)?.is_some() {
            return Ok(k);
        }
    }
    Err(Error::BadInput(format!(
        "the circuit is too large: on {backend} a benchmark's limit is 2^{max_k} rows"
    )))
}

/// The number of repeats that `size` stands for. Messages call each a `noun`.
fn count<F: Field>(
    prover: &dyn Prover<F>,
    (one, noun): (&dyn Compiled<F>, &str),
    probe_rows: usize,
    size: Option<Size>,
) -> Result<usize, Error> {
    let (least, max_k) = (least_k(prover, one)?, prover.properties().max_k);
    let capacity = |k| {
        let spare = one.spare_rows(k)?;
        Ok::<_, Error>(spare.map_or(0, |spare| 1 + spare * PROBE_CALLS / probe_rows))
    };
    let most = capacity(max_k)?;
    let limit = format!("the limit is 2^{max_k} rows, which hold {most} {noun}s");
    Err(Error::BadInput(match size.unwrap_or(Size::Fill(least.max(DEFAULT_K))) {
        Size::Count(0) => "a chain has at least one call".into(),
        Size::Count(count) if count > most => format!("{count} {noun}s are too many: {limit}"),
        Size::Count(count) => return Ok(count),
        Size::Fill(k) if k > max_k => format!("2^{k} rows are too many: {limit}"),
        Size::Fill(k) if k < least => {
            format!("one {noun} needs k = {least}, and does not fit at k = {k}")
        }
        Size::Fill(k) => return capacity(k),
    }))
}

/// Sets a circuit up, and proves and verifies that `inputs` give `public`.
pub(crate) fn measure<F: Field>(
    prover: &dyn Prover<F>,
    circuit: &dyn Compiled<F>,
    (inputs, public): (&[F], &[F]),
    runs: Runs,
) -> Result<Measurement, Error> {
    let Setup { keys, rows, k, ms: setup_ms } = circuit.setup(None, true)?;
    let times = time(runs, &|| keys.prove(inputs, public), &|proof| keys.verify(public, proof))?;
    let Properties { layout, zero_knowledge, .. } = prover.properties();
    let Cost { constraints, lookups, columns, degree, .. } = circuit.cost()?;
    Ok(Measurement {
        layout,
        rows,
        rows_per_hash: circuit.rows() as f64,
        columns,
        constraints,
        lookups,
        degree,
        k,
        zero_knowledge,
        conjectured_bits: keys.conjectured_bits(),
        setup_ms,
        ..times
    })
}

/// The times and the size of some proofs, each of which is verified. It knows nothing of the circuit.
pub(crate) fn time(
    runs: Runs,
    prove: &dyn Fn() -> Result<Vec<u8>, Error>,
    verify: &dyn Fn(&[u8]) -> bool,
) -> Result<Measurement, Error> {
    let (mut proving, mut verifying, mut verified) = (Vec::new(), Vec::new(), true);
    let start = Instant::now();
    let proof = loop {
        let (proof, prove_ms) = timed(prove);
        let proof = proof?;
        let (accepted, verify_ms) = timed(|| verify(&proof));
        proving.push(prove_ms);
        verifying.push(verify_ms);
        verified &= accepted;
        if runs.are_done(proving.len(), start.elapsed()) {
            break proof;
        }
    };
    Ok(Measurement {
        operation: "circuit",
        layout: "",
        count: 1,
        hashes: 1,
        rows: 0,
        rows_per_hash: 0.0,
        columns: 0,
        constraints: 0,
        lookups: 0,
        degree: 0,
        k: 0,
        zero_knowledge: false,
        conjectured_bits: None,
        setup_ms: 0.0,
        prove_spread: spread(&proving),
        verify_spread: spread(&verifying),
        prove_ms: median(proving),
        verify_ms: median(verifying),
        proof_bytes: proof.len(),
        verified,
    })
}

fn spread(samples: &[f64]) -> [f64; 2] {
    samples.iter().fold([f64::INFINITY, 0.0], |[low, high], &it| [low.min(it), high.max(it)])
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    (samples[(samples.len() - 1) / 2] + samples[samples.len() / 2]) / 2.0
}
