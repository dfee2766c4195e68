//! What the benchmarks time: the work of hashloom and of its peers, in one form.

pub mod contests;
#[cfg(feature = "groth16")]
mod path;
#[cfg(feature = "peers")]
pub mod peers;

use std::hint::black_box;

use hashloom_native::groestl::Digest;
use hashloom_native::{Field, Instance};

#[cfg(feature = "groth16")]
pub use path::Membership;

/// The calls in a batch. It is the most that stay on one thread under the `parallel` feature.
pub const BATCH: usize = 256;

/// Work that can be repeated.
pub struct Workload {
    /// How many hashes one step computes.
    pub calls: usize,
    /// Runs this many steps. Each takes the one before's output, so that none overlap.
    pub run: Box<dyn FnMut(u64)>,
}

impl Workload {
    /// Repeats `step` on `state`.
    pub fn chain<S: 'static>(calls: usize, mut state: S, step: impl Fn(&mut S) + 'static) -> Self {
        let run = move |steps| (0..steps).for_each(|_| step(black_box(&mut state)));
        Self { calls, run: Box::new(run) }
    }

    /// Hashes 16 KiB, which start with the digest before.
    pub fn long_message<D: Digest>() -> Self {
        Self::chain(1, (0..=255).cycle().take(16 << 10).collect(), |message: &mut Vec<u8>| {
            let digest = D::digest(&message);
            message[..digest.len()].copy_from_slice(&digest);
        })
    }
}

/// A call of the public API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// [`Instance::permute`].
    Permute,
    /// [`Instance::permute_batch`].
    PermuteBatch,
    /// [`Instance::compress`].
    Compress,
    /// [`Instance::compress_batch`].
    CompressBatch,
}

impl Operation {
    /// All of them.
    pub const ALL: [Self; 4] =
        [Self::Permute, Self::PermuteBatch, Self::Compress, Self::CompressBatch];

    /// The method's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Permute => "permute",
            Self::PermuteBatch => "permute_batch",
            Self::Compress => "compress",
            Self::CompressBatch => "compress_batch",
        }
    }

    /// The operation on `instance`, unless its state is too narrow to compress.
    pub fn workload<F: Field>(self, instance: &'static Instance<F>) -> Option<Workload> {
        const FITS: &str = "the lengths are the instance's own";
        let node_words = || instance.compression(2).ok().map(|rule| rule.node_words());
        let compressor = instance.allowing_invertible_compression();
        Some(match self {
            Self::Permute => Workload::chain(1, counting(instance.width()), move |state| {
                instance.permute(state).expect(FITS);
            }),
            Self::PermuteBatch => {
                Workload::chain(BATCH, counting(BATCH * instance.width()), move |states| {
                    instance.permute_batch(states).expect(FITS);
                })
            }
            Self::Compress => Workload::chain(1, counting(2 * node_words()?), move |nodes| {
                let parent = compressor.compress(nodes).expect(FITS);
                nodes[0] = parent[0];
            }),
            Self::CompressBatch => {
                let words = BATCH * node_words()?;
                let levels = (counting(2 * words), counting(words));
                Workload::chain(BATCH, levels, move |(nodes, parents)| {
                    compressor.compress_batch(2, nodes, parents).expect(FITS);
                })
            }
        })
    }
}

/// The elements 0, 1, 2 and so on.
pub fn counting<F: Field>(length: usize) -> Vec<F> {
    (0..length as u32).map(F::from).collect()
}
