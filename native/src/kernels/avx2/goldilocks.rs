//! Goldilocks in vectors. A lane is *lazy*: any 64-bit integer, which stands for its residue.

use core::hint::black_box;
use core::ops::Add;

use super::vector::Vector;
use crate::Goldilocks;
use crate::kernels::SmallMatrix;
use crate::kernels::roots::Factors;

/// 2⁶⁴ mod p, and the mask of a low half.
pub(super) const EPSILON: Vector = Vector::splat(0xffff_ffff);
/// Flipping the top bit lets the signed comparison order unsigned integers.
const TOP_BIT: Vector = Vector::splat(1 << 63);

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

/// The residues in [0, p). Adding 2⁶⁴ − p carries exactly for the lanes from p up.
#[inline(always)]
pub(super) fn canonical(x: Vector) -> Vector {
    let reduced = x + EPSILON;
    x.and_not(reduced).select(reduced, x)
}

/// `low + 2⁶⁴·high`, with 2⁶⁴ ≡ 2³² − 1 and 2⁹⁶ ≡ −1.
#[inline(always)]
fn reduce(low: Vector, high: Vector) -> Vector {
    let low = low ^ TOP_BIT;
    let difference = low - (high >> 32);
    let difference = difference - (difference.greater(low) >> 32);
    let sum = difference + high.mul_low(EPSILON);
    (sum + (difference.greater(sum) >> 32)) ^ TOP_BIT
}

/// `a·b + addend`, where both parts of the addend are below 2³². No partial sum passes 64 bits.
#[inline(always)]
pub(super) fn mul_add(a: Vector, b: Vector, addend: Split) -> Vector {
    let (a_high, b_high) = (a.high_as_factor(), b.high_as_factor());
    let low = a.mul_low(b) + addend.low;
    let first = a_high.mul_low(b) + addend.high + (low >> 32);
    let second = a.mul_low(b_high) + (first & EPSILON);
    let high = a_high.mul_low(b_high) + (first >> 32) + (second >> 32);
    reduce(low.with_high_of(second << 32), high)
}

impl Factors for Vector {
    #[inline(always)]
    fn product(self, other: Self) -> Self {
        mul_add(self, other, Split::ZERO)
    }

    #[inline(always)]
    fn squared(self) -> Self {
        let high = self.high_as_factor();
        let (low, cross) = (self.mul_low(self), self.mul_low(high));
        reduce(low + (cross << 33), high.mul_low(high) + ((cross + (low >> 33)) >> 31))
    }
}

impl<const V: usize> Factors for [Vector; V] {
    #[inline(always)]
    fn product(mut self, other: Self) -> Self {
        for i in 0..V {
            self[i] = self[i].product(other[i]);
        }
        self
    }

    #[inline(always)]
    fn squared(mut self) -> Self {
        for x in &mut self {
            *x = x.squared();
        }
        self
    }
}

/// `low + 2³²·high`, in which sums and small multiples need no reduction.
#[derive(Clone, Copy)]
pub(super) struct Split {
    low: Vector,
    high: Vector,
}

impl Split {
    pub(super) const ZERO: Self = Self { low: Vector::ZERO, high: Vector::ZERO };

    #[inline(always)]
    pub(super) fn of(x: Vector) -> Self {
        Self { low: x & EPSILON, high: x >> 32 }
    }

    /// One lazy value again. Both parts must be below 2⁶².
    #[inline(always)]
    pub(super) fn join(self) -> Vector {
        debug_assert!((self.low | self.high).lanes().iter().all(|&lane| lane < 1 << 62));
        // The second summand is below 2⁶³, so the sum carries where it loses its top bit.
        let large = self.high << 32;
        let sum = large + (self.low + self.high.high_as_factor().mul_low(EPSILON));
        large.and_not(sum).select(sum + EPSILON, sum)
    }
}

impl Add for Split {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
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
