//! The backend on Plonky3 beside ours on Plonky2, and our AIRs beside Plonky3's own.
//!
//! The arguments are the parts to run, `chains` or `airs`, and the number of calls. No proof hides
//! its witness, and each time includes the trace.

use std::error::Error;
use std::time::Instant;

use hashloom_circuits::internal::bench::{Air, Runs, Size};
use hashloom_circuits::internal::plonky3::{Batch, Keys, Stark, StarkField};
use hashloom_circuits::{Backend, ProverField, Settings};
use hashloom_gadgets::plonky3::{HashAir, HashBus, Plonky3Field};
use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::instances::*;
use hashloom_native::{Field, Goldilocks, Instance, KoalaBear};
use p3_matrix::dense::RowMajorMatrix;
use p3_monolith_08::{MonolithBarsGoldilocks, MonolithGoldilocks8, MonolithMdsMatrixGoldilocks};
use p3_monolith_air::{GOLDILOCKS_8_LIMB_BITS, MonolithAir};

type Outcome<T> = Result<T, Box<dyn Error>>;

const TURNS: usize = 3;

/// So many calls, each on the result of the one before.
struct Chain<F: Field>(&'static Instance<F>, usize);

impl<F: Field> Circuit for Chain<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let mut state = b.private_words(self.0.width(), Some(&vec![F::ONE; self.0.width()]))?;
        (0..self.1).try_for_each(|_| b.gadget(self.0).permute(&mut state))?;
        b.expose(&state)
    }
}

fn settings() -> Settings {
    Settings::default().with_zero_knowledge(false)
}

/// The microseconds that a call takes.
fn chain<F: ProverField>(
    backend: Backend,
    hash: &'static Instance<F>,
    calls: usize,
) -> Outcome<f64> {
    let cost = backend.open(&settings())?.bench(&Chain(hash, calls))?;
    assert!(cost.verified);
    let each = 1e3 * cost.prove_ms / calls as f64;
    let (name, bytes, ms) = (hash.name(), cost.proof_bytes, cost.verify_ms);
    println!(
        "{name} on {}: {each:.1} µs a call, {bytes} bytes, {ms:.0} ms to verify",
        backend.name()
    );
    Ok(each)
}

/// The seconds that one proof of these AIRs takes.
fn prove<F: StarkField, A>(
    airs: &[A],
    traces: impl Fn() -> Vec<RowMajorMatrix<F::Val>>,
) -> Outcome<f64>
where
    Keys<F::Plain>: Stark<F::Val, A>,
{
    let log_heights =
        Vec::from_iter(traces().iter().map(|it| (it.values.len() / it.width).ilog2() as u8));
    let batch = Batch { airs, log_heights: &log_heights, label: &[], commitment: None };
    let (keys, public) = (Keys::<F::Plain>::setup(batch)?, vec![Vec::new(); airs.len()]);
    let start = Instant::now();
    let proof = keys.prove(airs, &traces(), &public)?;
    let seconds = start.elapsed().as_secs_f64();
    assert!(keys.verify(airs, &public, &proof));
    Ok(seconds)
}

/// Takes turns, and compares the best times.
fn contest(name: &str, calls: usize, sides: [&dyn Fn() -> Outcome<f64>; 2]) -> Outcome<()> {
    let mut least = [f64::INFINITY; 2];
    for _ in 0..TURNS {
        least = [least[0].min(sides[0]()?), least[1].min(sides[1]()?)];
    }
    let [ours, theirs] = least.map(|seconds| 1e6 * seconds / calls as f64);
    println!("{name}: {ours:.1} µs a call against {theirs:.1}, {:.2} times as fast", theirs / ours);
    Ok(())
}

fn states<F: Plonky3Field>(words: usize) -> Vec<F::Val> {
    (0..words as u32).map(|word| F::from(word).to_plonky3()).collect()
}

fn airs(calls: usize) -> Outcome<()> {
    let (air, inputs) =
        ([HashAir::new(&POSEIDON2_KOALABEAR_T16)?], states::<KoalaBear>(16 * calls));
    let ours = || prove::<KoalaBear, _>(&air, || vec![air[0].trace(&inputs).unwrap()]);
    let size = Some(Size::Count(calls));
    let theirs = || Ok(Air::Poseidon2.measure(&settings(), size, Runs::One)?.prove_ms / 1e3);
    contest("Poseidon2 on KoalaBear", calls, [&ours, &theirs])?;

    // Theirs has 3,500 columns, so it gets fewer calls.
    let calls = calls / 8;
    let (bus, inputs) =
        (HashBus::new(&MONOLITH_GOLDILOCKS_T8, "calls")?, states::<Goldilocks>(8 * calls));
    let ours = || {
        prove::<Goldilocks, _>(bus.airs(), || {
            let mut traces = bus.traces(&inputs).unwrap();
            // No other AIR makes these calls.
            traces[0].rows_mut().for_each(|row| row[row.len() - 1] = Default::default());
            traces
        })
    };
    type Theirs = MonolithAir<<Goldilocks as Plonky3Field>::Val, 8, 5, 4, 64, 16, 64>;
    let (bars, matrix) = (MonolithBarsGoldilocks::<8>, MonolithMdsMatrixGoldilocks);
    let constants = MonolithGoldilocks8::<_, 8, 5>::new(bars, matrix).round_constants;
    let air = [Theirs::new(constants, Theirs::extract_mds_matrix(&matrix), GOLDILOCKS_8_LIMB_BITS)];
    let theirs =
        || prove::<Goldilocks, _>(&air, || vec![air[0].generate_trace_rows(calls, &bars, 0)]);
    contest("Monolith at width 8", calls, [&ours, &theirs])
}

fn main() -> Outcome<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let calls = arguments.iter().find_map(|it| it.parse().ok()).unwrap_or(60_000usize).max(1024);
    let is_left_out =
        |part| arguments.iter().any(|it| ["chains", "airs"].contains(&&**it) && it != part);
    if !is_left_out("chains") {
        let times = [
            chain(Backend::Plonky3, &POSEIDON2_GOLDILOCKS_T12, calls)?,
            chain(Backend::Plonky3, &POSEIDON2_KOALABEAR_T16, calls)?,
        ];
        let plonky2 = chain(Backend::Plonky2, &POSEIDON2_GOLDILOCKS_T12, calls)?;
        let [goldilocks, koala_bear] = times.map(|time| plonky2 / time);
        println!(
            "{goldilocks:.1} times as fast as Plonky2 on Goldilocks, and {koala_bear:.1} on KoalaBear"
        );
    }
    if !is_left_out("airs") {
        airs(calls.next_power_of_two())?;
    }
    Ok(())
}
