//! Goldilocks in two digits, where a product needs no comparison.
//!
//! A [`Split`] here stands for `low + 2⁵²·high`.

use super::vector::Madd;
use crate::kernels::goldilocks::Factors;
use crate::kernels::simd::each;
use crate::kernels::simd::goldilocks::{Split, canonical_sum};

const MASK: u64 = (1 << 52) - 1;

/// The digits of a word.
#[inline(always)]
pub(super) fn split<S: Madd>(word: S) -> Split<S> {
    Split { low: word & S::splat(MASK), high: word >> 52 }
}

/// Moves the bits of `high` from 2⁶⁴ up to where they are worth ε. This adds under 2⁵² to `low`,
/// and leaves 2¹² + `high`/2³² at most.
#[inline(always)]
fn fold<S: Madd>(x: Split<S>) -> Split<S> {
    let short = shorten(x);
    Split { high: short.high.add_high(x.high >> 12, S::EPSILON), ..short }
}

/// [`fold`] for a `high` below 2³², which leaves less than 2¹².
#[inline(always)]
pub(super) fn shorten<S: Madd>(x: Split<S>) -> Split<S> {
    Split { low: x.low.add_low(x.high >> 12, S::EPSILON), high: x.high & S::splat(0xfff) }
}

/// The same value with `low` below 2⁵².
#[inline(always)]
pub(super) fn carry<S: Madd>(x: Split<S>) -> Split<S> {
    Split { high: x.high + (x.low >> 52), ..split(x.low) }
}

/// The residue in [0, p), for `low` below 2⁶² and `high` below 2³².
#[inline(always)]
pub(crate) fn join<S: Madd>(x: Split<S>) -> S {
    let short = shorten(x);
    canonical_sum(short.high << 52, short.low)
}

/// Values whose `high` is below 2²² − 2¹². Those of their products are too, and their `low` is below 2⁵⁵.
#[derive(Clone, Copy)]
pub(crate) struct Short<S, const V: usize>(pub(crate) [Split<S>; V]);

impl<S: Madd, const V: usize> Short<S, V> {
    /// The high digits with their carries. A product ignores those bits of the low digits.
    #[inline(always)]
    fn highs(&self) -> [S; V] {
        let highs = each!(i => self.0[i].high + (self.0[i].low >> 52));
        debug_assert!(highs.iter().all(|it| (0..S::LANES).all(|lane| it.lane(lane) < 1 << 22)));
        highs
    }

    /// `a·b`, from the digits of it that are worth 2⁵² and 2¹⁰⁴ ≡ −2⁸.
    #[inline(always)]
    fn finish(a: &Self, b: &Self, middle: [S; V], top: [S; V]) -> Self {
        Self(each!(i => {
            let low = S::splat(SPREAD_P[0]).add_low(a.0[i].low, b.0[i].low);
            fold(Split { low: low - (top[i] << 8), high: middle[i] })
        }))
    }
}

/// p, with a low digit that is larger than what a product takes from it.
const SPREAD_P: [u64; 2] = [(1 << 54) - (1 << 32) + 1, (1 << 12) - 4];

impl<S: Madd, const V: usize> Factors for Short<S, V> {
    #[inline(always)]
    fn product(self, other: Self) -> Self {
        let (a, b, a_high, b_high) = (self.0, other.0, self.highs(), other.highs());
        let middle = each!(i => S::splat(SPREAD_P[1]).add_high(a[i].low, b[i].low));
        let middle = each!(i => middle[i].add_low(a[i].low, b_high[i]));
        let top = each!(i => S::ZERO.add_high(a[i].low, b_high[i]));
        let middle = each!(i => middle[i].add_low(a_high[i], b[i].low));
        let top = each!(i => top[i].add_high(a_high[i], b[i].low));
        Self::finish(&self, &other, middle, each!(i => top[i].add_low(a_high[i], b_high[i])))
    }

    #[inline(always)]
    fn squared(self) -> Self {
        let (a, high) = (self.0, self.highs());
        let middle = each!(i => S::splat(SPREAD_P[1]).add_high(a[i].low, a[i].low));
        let top = each!(i => S::ZERO.add_low(high[i], high[i]));
        let twice = each!(i => high[i] + high[i]);
        let middle = each!(i => middle[i].add_low(a[i].low, twice[i]));
        Self::finish(&self, &self, middle, each!(i => top[i].add_high(a[i].low, twice[i])))
    }
}

/// `x·c + addend`, from the digits of c and of 2⁴⁰·c. Cut at 40 bits, `x` times a high digit fits in
/// one digit. Its `high` is below 2²⁷, and so is that of the addend. The result is [`Short`] if the
/// addend's `low` is below 2⁵⁴.
#[inline(always)]
pub(crate) fn scale<S: Madd>(x: Split<S>, c: &[[u64; 2]; 2], addend: Split<S>) -> Split<S> {
    let lower = x.low & S::splat((1 << 40) - 1);
    let upper = (x.low >> 40).add_low(x.high, S::splat(1 << 12));
    let mut sum = addend;
    for (part, [low, high]) in [(lower, c[0]), (upper, c[1])] {
        sum.low = sum.low.add_low(part, S::splat(low));
        sum.high = sum.high.add_high(part, S::splat(low)).add_low(part, S::splat(high));
    }
    fold(sum)
}
