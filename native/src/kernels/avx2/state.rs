//! One state of Goldilocks that lies along `V` vectors.

use core::hint::black_box;

use super::vector::Vector;
use crate::Goldilocks;
use crate::kernels::SmallMatrix;
use crate::kernels::simd::Simd;
use crate::kernels::simd::goldilocks::{Split, canonical};

#[inline(always)]
pub(super) fn load<const V: usize>(words: &[Goldilocks]) -> [Vector; V] {
    let (mut vectors, words) = ([Vector::ZERO; V], &words.as_chunks::<4>().0[..V]);
    for i in 0..V {
        vectors[i] = Vector::new(words[i].map(u64::from));
    }
    vectors
}

#[inline(always)]
pub(super) fn store<const V: usize>(vectors: [Vector; V], words: &mut [Goldilocks]) {
    let words = &mut words.as_chunks_mut::<4>().0[..V];
    for i in 0..V {
        words[i] = canonical(vectors[i]).lanes().map(Goldilocks::from_canonical);
    }
}

/// `matrix·x + addend`, for a state that lies along `V` vectors.
#[inline(always)]
pub(super) fn affine<const V: usize>(
    matrix: &SmallMatrix,
    x: [Vector; V],
    addend: [Vector; V],
) -> [Vector; V] {
    let columns = &matrix.entries.as_chunks::<V>().0[..4 * V];
    let mut sums = [Split::ZERO; V];
    for i in 0..V {
        sums[i] = Split::of(addend[i]);
    }
    // A broadcast from memory is only a load, where one from a register is a slow shuffle.
    let x = black_box(&x);
    // The last words come first: Monolith and Tip5 take longest over the first four.
    for source in (0..V).rev() {
        for lane in 0..4 {
            let (low, high) = (x[source].spread_half(2 * lane), x[source].spread_half(2 * lane + 1));
            for i in 0..V {
                let entries = Vector::new(columns[4 * source + lane][i].0);
                sums[i] = sums[i] + Split { low: entries.mul_low(low), high: entries.mul_low(high) };
            }
        }
    }
    let mut result = addend;
    for i in 0..V {
        result[i] = sums[i].join();
    }
    result
}
