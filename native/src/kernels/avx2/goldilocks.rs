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

/// An array of `V` values. One step on all of them comes before the next step, so that the
/// processor sees independent instructions side by side.
macro_rules! each {
    ($i:ident => $value:expr) => {{
        let mut values = [Default::default(); V];
        #[allow(clippy::needless_range_loop)]
        for $i in 0..V {
            values[$i] = $value;
        }
        values
    }};
}
pub(super) use each;

/// `low + 2⁶⁴·high`, with 2⁶⁴ ≡ 2³² − 1 and 2⁹⁶ ≡ −1.
#[inline(always)]
fn reduce<const V: usize>(low: [Vector; V], high: [Vector; V]) -> [Vector; V] {
    let middle = each!(i => high[i].mul_low(EPSILON));
    let low = each!(i => low[i] ^ TOP_BIT);
    let difference = each!(i => low[i] - (high[i] >> 32));
    let borrow = each!(i => difference[i].greater(low[i]));
    let difference = each!(i => difference[i] - (borrow[i] >> 32));
    let sum = each!(i => difference[i] + middle[i]);
    let carry = each!(i => difference[i].greater(sum[i]));
    each!(i => (sum[i] ^ TOP_BIT) + (carry[i] >> 32))
}

/// `low + 2⁶⁴·high + ε`. The added ε saves the correction for a borrow.
#[inline(always)]
fn reduce_plus_epsilon<const V: usize>(low: [Vector; V], high: [Vector; V]) -> [Vector; V] {
    let middle = each!(i => high[i].mul_low(EPSILON));
    // At most ε² + ε, so the sum's carry can be paid without a second one.
    let rest = each!(i => middle[i] + ((high[i] >> 32) ^ (EPSILON | TOP_BIT)));
    let sum = each!(i => rest[i] + low[i]);
    let carry = each!(i => rest[i].greater(sum[i]));
    each!(i => (sum[i] ^ TOP_BIT) + (carry[i] >> 32))
}

/// The halves of `a·b + addend`. Both parts of the addend are below 2³², so nothing passes 64 bits.
#[inline(always)]
fn wide_mul_add<const V: usize>(a: [Vector; V], b: [Vector; V], addend: [Split; V]) -> [[Vector; V]; 2] {
    let (a_high, b_high) = (each!(i => a[i].high_as_factor()), each!(i => b[i].high_as_factor()));
    let low = each!(i => a[i].mul_low(b[i]) + addend[i].low);
    let first = each!(i => a_high[i].mul_low(b[i]) + addend[i].high + (low[i] >> 32));
    let second = each!(i => a[i].mul_low(b_high[i]) + (first[i] & EPSILON));
    let high = each!(i => a_high[i].mul_low(b_high[i]) + (first[i] >> 32));
    [each!(i => low[i].with_high_of(second[i] << 32)), each!(i => high[i] + (second[i] >> 32))]
}

/// `a·b + addend`, where both parts of the addend are below 2³².
#[inline(always)]
pub(super) fn mul_add<const V: usize>(a: [Vector; V], b: [Vector; V], addend: [Split; V]) -> [Vector; V] {
    let [low, high] = wide_mul_add(a, b, addend);
    reduce(low, high)
}

/// [`mul_add`] plus ε, which is cheaper where the caller can take ε off an addend for free.
#[inline(always)]
pub(super) fn mul_add_epsilon<const V: usize>(a: [Vector; V], b: [Vector; V], addend: [Split; V]) -> [Vector; V] {
    let [low, high] = wide_mul_add(a, b, addend);
    reduce_plus_epsilon(low, high)
}

/// `a·b` with parts below 2³⁴, which takes no comparison. For φ = 2³², φ² ≡ φ − 1 and φ³ ≡ −1.
#[inline(always)]
pub(super) fn split_product<const V: usize>(a: [Vector; V], b: [Vector; V]) -> [Split; V] {
    // This is p, and it keeps the low part positive.
    const P: Split = Split { low: Vector::splat((2 << 32) + 1), high: Vector::splat((1 << 32) - 3) };
    let [low, high] = wide_mul_add(a, b, [Split::ZERO; V]);
    each!(i => {
        let (low, high) = (Split::of(low[i]) + P, Split::of(high[i]));
        Split { low: low.low - high.low - high.high, high: low.high + high.low }
    })
}

impl<const V: usize> Factors for [Vector; V] {
    #[inline(always)]
    fn product(self, other: Self) -> Self {
        mul_add_epsilon(self, other, [Split::MINUS_EPSILON; V])
    }

    #[inline(always)]
    fn squared(self) -> Self {
        let high = each!(i => self[i].high_as_factor());
        let low = each!(i => self[i].mul_low(self[i]));
        let cross = each!(i => self[i].mul_low(high[i]));
        let high = each!(i => high[i].mul_low(high[i]));
        let carried = each!(i => cross[i] + (low[i] >> 33));
        reduce(each!(i => low[i] + (cross[i] << 33)), each!(i => high[i] + (carried[i] >> 31)))
    }
}

/// `low + 2³²·high`, in which sums and small multiples need no reduction.
#[derive(Clone, Copy, Default)]
pub(super) struct Split {
    low: Vector,
    high: Vector,
}

impl Split {
    pub(super) const ZERO: Self = Self { low: Vector::ZERO, high: Vector::ZERO };
    /// p − ε.
    pub(super) const MINUS_EPSILON: Self = Self { low: Vector::splat(2), high: Vector::splat(0xffff_fffe) };

    #[inline(always)]
    pub(super) fn of(x: Vector) -> Self {
        Self { low: x & EPSILON, high: x >> 32 }
    }

    /// The sum of lazy values. Their wrapping sum and that of their high halves determine it.
    #[inline(always)]
    pub(super) fn sum(values: &[Vector]) -> Self {
        let (mut wrapped, mut high) = (Vector::ZERO, Vector::ZERO);
        for &value in values {
            (wrapped, high) = (wrapped + value, high + (value >> 32));
        }
        Self { low: wrapped - (high << 32), high }
    }

    /// The sum of all four lanes. Both parts must be below 2⁶².
    #[inline(always)]
    pub(super) fn total(self) -> u128 {
        let [low, high] = self.low.sums_with(self.high);
        u128::from(low) + (u128::from(high) << 32)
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

#[inline(always)]
pub(super) fn add<const V: usize>(a: [Vector; V], b: [Vector; V]) -> [Vector; V] {
    each!(i => (Split::of(a[i]) + Split::of(b[i])).join())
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
