//! One state of Goldilocks that lies along `V` vectors. Lanes past its `T` words hold anything.

use core::hint::black_box;

use super::goldilocks::{Split, canonical_sum};
use super::{Simd, each};
use crate::Goldilocks;
use crate::kernels::layers::{Layers, Line};

/// The bytes that [`Shuffle::zip_pieces`] takes from two lanes.
pub(crate) const ZIPPED_PIECES: [u64; 2] = [0x0d0c_0504_0908_0100, 0x0f0e_0706_0b0a_0302];

/// A vector whose lanes can change places, and be multiplied in pieces of 16 bits.
pub(crate) trait Shuffle: Simd {
    /// The last lane of `before`, then all but the last of `self`.
    fn shifted_after(self, before: Self) -> Self;

    /// `half` in both halves of every lane.
    fn spread_half(half: u32) -> Self;

    /// Lanes 2·`index` and 2·`index` + 1, in every two lanes.
    fn spread_pair(self, index: usize) -> Self;

    /// Every two lanes a, b become the pieces a₀, b₀, a₂, b₂ and a₁, b₁, a₃, b₃.
    fn zip_pieces(self) -> Self;

    /// Adds the two products of signed pieces in each half of `a` and `b` to that half of `self`.
    fn add_piece_products(self, a: Self, b: Self) -> Self;

    /// The first and the second lanes of the words of two vectors, which are ordered as in [`Layers`].
    fn unzip(self, next: Self) -> [Self; 2];

    /// The same value, computed here. The compiler cannot move it, or regroup the sum that it ends.
    fn pinned(self) -> Self;

    /// Vector `index` of those that the lines hold.
    #[inline(always)]
    fn nth(lines: &[Line], index: usize) -> Self {
        let (line, first) = (&lines[index * Self::LANES / 8], index * Self::LANES % 8);
        Self::from_fn(|lane| line.0[first + lane])
    }
}

#[inline(always)]
pub(crate) fn load<S: Simd, const V: usize>(words: &[Goldilocks]) -> [S; V] {
    each!(i => S::from_fn(|lane| words.get(i * S::LANES + lane).map_or(0, |&word| word.into())))
}

/// The lanes must be below p.
#[inline(always)]
pub(crate) fn store<S: Simd, const V: usize>(x: [S; V], words: &mut [Goldilocks]) {
    for (i, word) in words.iter_mut().enumerate() {
        *word = Goldilocks::from_canonical(x[i / S::LANES].lane(i % S::LANES));
    }
}

/// Layer `index` of the `layers`, whose size is `T`. Its results are below p.
#[inline(always)]
pub(crate) fn layer<S: Shuffle, const T: usize, const V: usize>(
    layers: &Layers,
    index: usize,
    x: [S; V],
) -> [S; V] {
    let (count, pairs) = (2 * T / S::LANES, S::LANES / 2);
    let (entries, start) = (&layers.entries[..T * T / 8], &layers.starts[index * T / 4..][..T / 4]);
    let pieces = each!(i => x[i].zip_pieces() ^ S::splat(0x8000_8000_8000_8000));
    let mut sums = [[S::ZERO; 2]; V];
    for i in 0..count {
        sums[i / 2][i % 2] = S::nth(start, i);
    }
    // The last words come first: Monolith takes longest over the first four.
    for pair in (0..T / 2).rev() {
        let source = pieces[pair / pairs].spread_pair(pair % pairs);
        for i in 0..count {
            let sum = &mut sums[i / 2][i % 2];
            *sum = sum.add_piece_products(source, S::nth(entries, pair * count + i));
        }
    }
    each!(i => {
        // The word is even + 2¹⁶·odd, and what that shifts out of 64 bits is worth ε.
        let [even, odd] = sums[i][0].unzip(sums[i][usize::from(2 * i + 1 < count)]);
        let top = odd >> 48;
        canonical_sum(odd << 16, (even - top) + (top << 32))
    })
}

/// The halves of the words, in memory. A broadcast from there is only a load, where one from a
/// register is a slow shuffle.
#[inline(always)]
pub(crate) fn halves<S: Simd, const V: usize>(x: &[S; V]) -> &[[u32; 2]] {
    const { assert!(size_of::<S>() == 8 * S::LANES) };
    // SAFETY: a vector is its lanes and nothing else, and any bits are a valid half.
    unsafe { core::slice::from_raw_parts(black_box(x).as_ptr().cast(), V * S::LANES) }
}

/// Adds the product of a column of small entries with a word, which is given as its halves.
#[inline(always)]
pub(crate) fn add_column<S: Shuffle>(
    sums: &mut [Split<S>],
    column: &[Line],
    first: usize,
    word: &[u32; 2],
) {
    let (low, high) = (S::spread_half(word[0]), S::spread_half(word[1]));
    for (i, sum) in sums.iter_mut().enumerate() {
        let entries = S::nth(column, first + i);
        sum.low = (sum.low + entries.mul_low(low)).pinned();
        sum.high = (sum.high + entries.mul_low(high)).pinned();
    }
}
