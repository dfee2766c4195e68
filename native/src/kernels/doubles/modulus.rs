//! Arithmetic mod p on integers that are held in doubles.

use super::Doubles;
use crate::kernels::small_poseidon2::{Factor, Offset, ROUNDER};

/// The constants of a prime p = n + e, where e is ±1 and n is below 2⁷ times a power of two.
#[derive(Clone, Copy)]
pub(super) struct Modulus<V> {
    minus_p: V,
    inverse: V,
    minus_n: V,
    minus_e: V,
    zero: Offset<V>,
}

impl<V: Doubles> Modulus<V> {
    #[inline(always)]
    pub(super) fn new(p: u32) -> Self {
        let (e, p) = (if p % 4 == 1 { 1.0 } else { -1.0 }, f64::from(p));
        Self {
            minus_p: V::splat(-p),
            inverse: V::splat(1.0 / p),
            minus_n: V::splat(e - p),
            minus_e: V::splat(-e),
            zero: Offset { base: V::splat(ROUNDER as f64 * p), rounder: V::splat(ROUNDER as f64) },
        }
    }

    /// `a·b + offset` mod p, for a product below 2⁷⁶. The result is below 0.6·p in size, or 1.1·p if the
    /// offset is not zero. `b_over_p` need not be exact.
    #[inline(always)]
    fn product(&self, a: V, (b, b_over_p): (V, V), offset: Offset<V>) -> V {
        // With q the quotient plus the rounder, the result is a·b + base − q·n − q·e. The second line is
        // exact as a multiple of 2²⁴ below 2⁷⁷, and its sum with a·b as an integer below 2⁵³.
        let quotient = a.mul_add(b_over_p, offset.rounder);
        let multiple = quotient.mul_add(self.minus_n, offset.base);
        quotient.mul_add(self.minus_e, a.mul_add(b, multiple))
    }

    /// `x·factor` mod p, for x below 2⁴⁶.
    #[inline(always)]
    pub(super) fn times(&self, x: V, Factor(factor, over_p): Factor) -> V {
        self.product(x, (V::splat(factor), V::splat(over_p)), self.zero)
    }

    /// The same, with a factor for each lane.
    #[inline(always)]
    pub(super) fn times_each(&self, x: V, factors: V) -> V {
        self.product(x, (factors, factors.mul(self.inverse)), self.zero)
    }

    /// x³, x⁵ or x⁷ mod p, for x below 2³⁸.
    #[inline(always)]
    pub(super) fn power(&self, x: V, alpha: u64) -> V {
        self.power_plus(x, alpha, self.zero)
    }

    #[inline(always)]
    pub(super) fn power_plus(&self, x: V, alpha: u64, offset: Offset<V>) -> V {
        let factor = (x, x.mul(self.inverse));
        let mut even = self.product(x, factor, self.zero);
        if alpha > 3 {
            let half = if alpha == 7 { self.product(even, factor, self.zero) } else { even };
            even = self.times_each(half, half);
        }
        self.product(even, factor, offset)
    }

    /// x mod p, for any integer that a double holds.
    #[inline(always)]
    pub(super) fn reduce(&self, x: V) -> V {
        let rounder = self.zero.rounder;
        x.mul_add(self.inverse, rounder).sub(rounder).mul_add(self.minus_p, x)
    }

    /// An integer that is x mod p, for a fraction x whose denominator divides p − 1.
    #[inline(always)]
    pub(super) fn integer(&self, x: V) -> V {
        x.fraction().mul_add(self.minus_p, x)
    }
}
