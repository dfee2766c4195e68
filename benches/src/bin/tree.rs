//! The time to build a Skyscraper tree, beside the batch kernel's time for as many hashes:
//!
//! ```text
//! cargo run --release -p hashloom-benches --features parallel --bin tree
//! ```

use std::hint::black_box;
use std::time::Instant;

use hashloom_benches::{BATCH, Operation, counting};
use hashloom_native::MerkleTree;
use hashloom_native::instances::SKYSCRAPER2_BN254_T2 as HASH;
use rayon::ThreadPoolBuilder;

const LEAVES: usize = 1 << 20;
/// The contenders take turns, and each keeps its best time, so that other load counts for little.
const ROUNDS: usize = 15;

fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _dropped_after_the_clock_stops = black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
    let pools = [pool(1)?, pool(2)?];
    let leaves = counting(LEAVES);
    let mut kernel =
        Operation::CompressBatch.workload(&HASH).ok_or("the instance cannot compress")?;
    let build = |threads: usize, count: usize| {
        let leaves = leaves[..count].to_vec();
        pools[threads - 1]
            .install(|| milliseconds(|| MerkleTree::new(&HASH, leaves).expect("whole leaves")))
    };

    let mut best = [f64::INFINITY; 4];
    for _ in 0..ROUNDS {
        let kernel = milliseconds(|| (kernel.run)((LEAVES / BATCH) as u64));
        let times = [kernel, build(1, LEAVES), build(2, LEAVES), build(1, LEAVES / 10)];
        best.iter_mut().zip(times).for_each(|(best, time)| *best = best.min(time));
    }
    let [kernel, one, two, tenth] = best;
    println!("{}, {LEAVES} leaves, best of {ROUNDS}", HASH.name());
    println!("batch kernel           {kernel:7.1} ms");
    println!("tree on one thread     {one:7.1} ms  {:.2} times the kernel", one / kernel);
    println!("tree on two threads    {two:7.1} ms  {:.2} times as fast", one / two);
    println!("a tenth of the leaves  {tenth:7.1} ms  {:.1} times as fast", one / tenth);
    Ok(())
}
