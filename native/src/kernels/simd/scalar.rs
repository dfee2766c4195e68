//! Goldilocks in scalar registers, with little delay. The compiler's own choice of instructions
//! has more, and it would move them away from the vector code that they are meant to overlap.

use core::arch::asm;

use crate::kernels::goldilocks::{EPSILON, Factors};

/// A lazy value whose products are Montgomery's, and so divided by 2⁶⁴. A seventh power is exact all
/// the same, since 2³⁸⁴ ≡ 1. Only code that is compiled for BMI2 may use it.
#[derive(Clone, Copy, Default)]
pub(super) struct Scalar(pub(super) u64);

const P: u64 = EPSILON.wrapping_neg();

impl Scalar {
    /// From a value below 2⁹⁶.
    #[inline(always)]
    pub(super) fn of(wide: u128) -> Self {
        debug_assert!(wide >> 96 == 0);
        let mut low = wide as u64;
        // SAFETY: the callers run only where BMI2 exists, and this touches only these registers.
        unsafe {
            asm!(
                // The high word is worth ε, and so is a carry.
                "shlx {worth}, {high}, {half}",
                "sub {worth}, {high}",
                "add {low}, {worth}",
                "sbb {worth:e}, {worth:e}",
                "add {low}, {worth}",
                low = inout(reg) low, high = inout(reg) (wide >> 64) as u64 => _, worth = out(reg) _,
                half = in(reg) 32u64,
                options(nomem, nostack),
            );
        }
        Self(low)
    }
}

impl Factors for Scalar {
    #[inline(always)]
    fn product(self, other: Self) -> Self {
        let high;
        // SAFETY: as in `of`.
        unsafe {
            asm!(
                "mulx {high}, {low}, {other}",
                // The multiple of p that has the low word l + 2³²·h has the high word 2³²·(l + h) − h.
                "shlx {a}, {low}, {half}",
                "add {low}, {a}",
                "shrx {a}, {low}, {half}",
                "sbb {low}, {a}",
                "sub {high}, {low}",
                "lea {a}, [{high} + {p}]",
                "cmovc {high}, {a}",
                high = out(reg) high, low = out(reg) _, a = out(reg) _,
                in("rdx") self.0, other = in(reg) other.0, half = in(reg) 32u64, p = in(reg) P,
                options(nomem, nostack),
            );
        }
        Self(high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::Avx2;
    use crate::{Goldilocks, Word};

    #[test]
    fn every_carry_is_paid() {
        let Some(_has_bmi2) = Avx2::present() else { return };
        let halves = [0, 1, 2, 1 << 31, 0x9e37_79b9, EPSILON - 1, EPSILON];
        let words = || halves.into_iter().flat_map(|high| halves.map(|low| high << 32 | low));
        let (residue, epsilon) = (Goldilocks::from_lazy, Goldilocks::from_lazy(EPSILON));
        for (a, b) in words().flat_map(|a| words().map(move |b| (a, b))) {
            assert_eq!(residue(Scalar(a).product(Scalar(b)).0) * epsilon, residue(a) * residue(b));
            let word = Scalar::of(u128::from(b >> 32) << 64 | u128::from(a));
            assert_eq!(residue(word.0), residue(a) + residue(b >> 32) * epsilon);
            assert_eq!(residue(word.seventh_power().0), residue(word.0).pow(7));
        }
    }
}
