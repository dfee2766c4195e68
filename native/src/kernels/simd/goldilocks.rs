//! Goldilocks in vectors. A lane is *lazy*: any 64-bit integer, which stands for its residue.

use core::ops::Add;

use super::{Simd, each};
use crate::kernels::goldilocks::Factors;

/// The residues in [0, p).
#[inline(always)]
pub(crate) fn canonical<S: Simd>(x: S) -> S {
    canonical_sum(x, S::ZERO)
}

/// `large + small` in [0, p), for `small` below 2⁶³ − ε. Adding 2⁶⁴ − p carries exactly from p up.
#[inline(always)]
pub(crate) fn canonical_sum<S: Simd>(large: S, small: S) -> S {
    (large + S::EPSILON + small).if_wrapped(large, large + small)
}

/// `low + 2⁶⁴·high`, with 2⁶⁴ ≡ 2³² − 1 and 2⁹⁶ ≡ −1.
#[inline(always)]
fn reduce<S: Simd, const V: usize>(low: [S; V], high: [S; V]) -> [S; V] {
    let middle = each!(i => high[i].mul_low(S::EPSILON));
    let low = each!(i => low[i] ^ S::BIAS);
    let difference = each!(i => low[i] - (high[i] >> 32));
    let borrow = each!(i => difference[i].epsilon_if_greater(low[i]));
    let difference = each!(i => difference[i] - borrow[i]);
    let sum = each!(i => difference[i] + middle[i]);
    let carry = each!(i => difference[i].epsilon_if_greater(sum[i]));
    each!(i => (sum[i] ^ S::BIAS) + carry[i])
}

/// `low + 2⁶⁴·high + ε`. The added ε saves the correction for a borrow.
#[inline(always)]
fn reduce_plus_epsilon<S: Simd, const V: usize>(low: [S; V], high: [S; V]) -> [S; V] {
    let middle = each!(i => high[i].mul_low(S::EPSILON));
    // At most ε² + ε, so the sum's carry can be paid without a second one.
    let rest = each!(i => middle[i] + ((high[i] >> 32) ^ (S::EPSILON | S::BIAS)));
    let sum = each!(i => rest[i] + low[i]);
    let carry = each!(i => rest[i].epsilon_if_greater(sum[i]));
    each!(i => (sum[i] ^ S::BIAS) + carry[i])
}

/// A lazy value as a product reads it: each of its halves, in the low half of a lane.
#[derive(Clone, Copy, Default)]
pub(crate) struct Factor<S> {
    pub(crate) low: S,
    pub(crate) high: S,
}

#[inline(always)]
pub(crate) fn factors<S: Simd, const V: usize>(x: [S; V]) -> [Factor<S>; V] {
    each!(i => Factor { low: x[i], high: x[i].high_as_factor() })
}

/// `a·b + addend`: two lanes whose low halves are its lowest digits, and its upper 64 bits. Both
/// parts of the addend are below 2³², so no step passes 64 bits.
#[inline(always)]
fn wide_mul_add<S: Simd, const V: usize>(
    a: [Factor<S>; V],
    b: [Factor<S>; V],
    addend: [Split<S>; V],
) -> [[S; V]; 3] {
    let low = each!(i => a[i].low.mul_low(b[i].low) + addend[i].low);
    let first = each!(i => a[i].high.mul_low(b[i].low) + addend[i].high + (low[i] >> 32));
    let second = each!(i => a[i].low.mul_low(b[i].high) + (first[i] & S::EPSILON));
    let high = each!(i => a[i].high.mul_low(b[i].high) + (first[i] >> 32));
    [low, second, each!(i => high[i] + (second[i] >> 32))]
}

/// `a·b + addend`, where both parts of the addend are below 2³².
#[inline(always)]
pub(crate) fn mul_add<S: Simd, const V: usize>(
    a: [Factor<S>; V],
    b: [Factor<S>; V],
    addend: [Split<S>; V],
) -> [S; V] {
    let [low, middle, high] = wide_mul_add(a, b, addend);
    reduce(each!(i => low[i].under(middle[i])), high)
}

/// [`mul_add`] plus ε, which is cheaper where the caller can take ε off an addend for free.
#[inline(always)]
pub(crate) fn mul_add_epsilon<S: Simd, const V: usize>(
    a: [Factor<S>; V],
    b: [Factor<S>; V],
    addend: [Split<S>; V],
) -> [S; V] {
    let [low, middle, high] = wide_mul_add(a, b, addend);
    reduce_plus_epsilon(each!(i => low[i].under(middle[i])), high)
}

/// `a·b` with no comparison, from φ² ≡ φ − 1 and φ³ ≡ −1 for φ = 2³². The parts are signed and
/// below 2³³ in size: adding [`Split::p`] makes them positive.
#[inline(always)]
pub(crate) fn split_product<S: Simd, const V: usize>(a: [S; V], b: [S; V]) -> [Split<S>; V] {
    let [low, middle, high] = wide_mul_add(factors(a), factors(b), [Split::ZERO; V]);
    each!(i => {
        let high = Split::of(high[i]);
        Split {
            low: (low[i] & S::EPSILON) - high.low - high.high,
            high: (middle[i] & S::EPSILON) + high.low,
        }
    })
}

impl<S: Simd, const V: usize> Factors for [S; V] {
    #[inline(always)]
    fn product(self, other: Self) -> Self {
        mul_add_epsilon(factors(self), factors(other), [Split::minus_epsilon(); V])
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

/// `low + 2³²·high`, in which sums and small multiples need no reduction. Sums work in any radix.
#[derive(Clone, Copy, Default)]
pub(crate) struct Split<S> {
    pub(crate) low: S,
    pub(crate) high: S,
}

impl<S: Simd> Split<S> {
    pub(crate) const ZERO: Self = Self { low: S::ZERO, high: S::ZERO };

    /// A multiple of p. Two halves can be taken `times` times from its low part.
    #[inline(always)]
    pub(crate) fn p(times: u64) -> Self {
        Self { low: S::splat(times * ((2 << 32) + 1)), high: S::splat(times * ((1 << 32) - 3)) }
    }

    /// p − ε.
    #[inline(always)]
    pub(crate) fn minus_epsilon() -> Self {
        Self { low: S::splat(2), high: S::splat(0xffff_fffe) }
    }

    #[inline(always)]
    pub(crate) fn of(x: S) -> Self {
        Self { low: x & S::EPSILON, high: x >> 32 }
    }

    /// The sum of lazy values. Their wrapping sum and that of their high halves determine it.
    #[inline(always)]
    pub(crate) fn sum(values: &[S]) -> Self {
        let (mut wrapped, mut high) = (S::ZERO, S::ZERO);
        for &value in values {
            (wrapped, high) = (wrapped + value, high + (value >> 32));
        }
        Self { low: wrapped - (high << 32), high }
    }

    /// The residue in [0, p). Both parts must be below 2⁶².
    #[inline(always)]
    pub(crate) fn join(self) -> S {
        debug_assert!((0..S::LANES).all(|lane| (self.low | self.high).lane(lane) < 1 << 62));
        canonical_sum(self.high << 32, self.low + self.high.high_as_factor().mul_low(S::EPSILON))
    }

    /// [`join`](Self::join) for any parts whose value is below 2⁹⁶.
    #[inline(always)]
    pub(crate) fn join_wide(self) -> S {
        let high = self.high + (self.low >> 32);
        let low = self.low.under(high) ^ S::BIAS;
        let sum = low + high.high_as_factor().mul_low(S::EPSILON);
        (sum ^ S::BIAS) + low.epsilon_if_greater(sum)
    }
}

impl<S: Simd> Add for Split<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }
}

/// `a + b`, for `b` below p.
#[inline(always)]
pub(crate) fn add<S: Simd, const V: usize>(a: [S; V], b: [S; V]) -> [S; V] {
    each!(i => {
        let biased = a[i] ^ S::BIAS;
        let sum = biased + b[i];
        (sum ^ S::BIAS) + biased.epsilon_if_greater(sum)
    })
}
