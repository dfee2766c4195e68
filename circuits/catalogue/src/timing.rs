//! Timing native permutations, on one thread.

use std::hint::black_box;
use std::time::{Duration, Instant};

use hashloom_circuits::Error;
use hashloom_circuits::internal::sample;
use hashloom_native::{Field, Instance, Kernel};
use serde::Serialize;

/// Few enough states that the batch stays on one thread and in the cache.
pub const BATCH: usize = 64;

/// What calls cost outside any circuit.
#[derive(Debug, Serialize)]
pub struct NativeTiming {
    /// What was timed.
    pub operation: &'static str,
    /// The latency of chained calls.
    pub ns_per_call: f64,
    /// The time for each of many independent calls.
    pub ns_per_call_batch: f64,
    /// The two times above are the least of many runs, and these are their medians.
    ns_per_call_median: f64,
    ns_per_call_batch_median: f64,
    kernel: &'static str,
    batch_kernel: &'static str,
}

/// Times permutations, or compressions if the instance is made for one mode.
pub fn bench<F: Field>(instance: &Instance<F>) -> Result<NativeTiming, Error> {
    if let Some(elc) = instance.elc() {
        return bench_compression(instance, elc.arity());
    }
    let mut states = sample::elements::<F>(&mut sample::seeded(), BATCH * instance.width());
    let mut state = states[..instance.width()].to_vec();
    let one = || Ok(instance.permute(black_box(&mut state))?);
    time("permute", one, || Ok(instance.permute_batch(black_box(&mut states))?))
}

fn bench_compression<F: Field>(
    instance: &Instance<F>,
    arity: usize,
) -> Result<NativeTiming, Error> {
    let words = instance.compression(arity)?.node_words();
    let children = sample::elements::<F>(&mut sample::seeded(), BATCH * arity * words);
    let (mut nodes, mut parents) =
        (children[..arity * words].to_vec(), vec![F::ZERO; BATCH * words]);
    let one = || {
        let parent = instance.compress_n(arity, black_box(&nodes))?;
        nodes[..words].copy_from_slice(&parent);
        Ok(())
    };
    time("compress", one, || {
        Ok(instance.compress_batch(arity, &children, black_box(&mut parents))?)
    })
}

/// Times `one` call, and a `batch` of [`BATCH`].
pub fn time(
    operation: &'static str,
    one: impl FnMut() -> Result<(), Error>,
    batch: impl FnMut() -> Result<(), Error>,
) -> Result<NativeTiming, Error> {
    time_with(operation, one, (batch, BATCH))
}

/// Times `one` call, and a `batch` that makes so many `calls`.
pub fn time_with(
    operation: &'static str,
    one: impl FnMut() -> Result<(), Error>,
    (batch, calls): (impl FnMut() -> Result<(), Error>, usize),
) -> Result<NativeTiming, Error> {
    let (one, kernel) = Kernel::observe(|| runs(one));
    let (batch, batch_kernel) = Kernel::observe(|| runs(batch));
    let (one, batch) = (one?, batch?);
    Ok(NativeTiming {
        operation,
        ns_per_call: one[0],
        ns_per_call_batch: batch[0] / calls as f64,
        ns_per_call_median: one[one.len() / 2],
        ns_per_call_batch_median: batch[batch.len() / 2] / calls as f64,
        kernel: kernel.name(),
        batch_kernel: batch_kernel.name(),
    })
}

/// The least time for a call in many short runs, which other work on the machine cannot lower.
pub fn nanoseconds<E>(call: impl FnMut() -> Result<(), E>) -> Result<f64, E> {
    Ok(runs(call)?[0])
}

/// The nanoseconds for a call in each of at least three short runs, from the least up.
fn runs<E>(mut call: impl FnMut() -> Result<(), E>) -> Result<Vec<f64>, E> {
    let (start, mut calls, mut times) = (Instant::now(), 1u32, Vec::new());
    while times.len() < 3 || start.elapsed() < Duration::from_millis(100) {
        let run = Instant::now();
        (0..calls).try_for_each(|_| call())?;
        let elapsed = run.elapsed();
        if elapsed < Duration::from_micros(200) {
            calls *= 2;
        } else {
            times.push(elapsed.as_secs_f64() * 1e9 / f64::from(calls));
        }
    }
    times.sort_by(f64::total_cmp);
    Ok(times)
}
