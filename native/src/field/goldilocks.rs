//! The field of p = 2⁶⁴ − 2³² + 1.

use core::ops::{Add, Mul, Sub};

use super::limbs::Limbs;
use crate::{Bar, Error, Field, Word};

const P: u64 = 0xffff_ffff_0000_0001;
/// 2⁶⁴ mod p: what a carry out of 64 bits is worth.
const EPSILON: u64 = 0xffff_ffff;

/// The field of p = 2⁶⁴ − 2³² + 1, which Plonky2 uses. The stored value is always below p.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Goldilocks(u64);

impl Goldilocks {
    /// Reduces with 2⁶⁴ ≡ 2³² − 1 and 2⁹⁶ ≡ −1.
    #[inline(always)]
    fn reduce(wide: u128) -> Self {
        let (low, high) = (wide as u64, (wide >> 64) as u64);
        let (value, borrow) = low.overflowing_sub(high >> 32);
        let value = value.wrapping_sub(EPSILON * u64::from(borrow));
        let (value, carry) = value.overflowing_add((high & EPSILON) * EPSILON);
        let value = value.wrapping_add(EPSILON * u64::from(carry));
        Self(value.min(value.wrapping_sub(P)))
    }
}

impl Add for Goldilocks {
    type Output = Self;

    #[inline(always)]
    fn add(self, right: Self) -> Self {
        self - Self(P - right.0)
    }
}

impl Sub for Goldilocks {
    type Output = Self;

    /// Also right for `right` = p, which addition passes in place of zero.
    #[inline(always)]
    fn sub(self, right: Self) -> Self {
        let (difference, borrow) = self.0.overflowing_sub(right.0);
        Self(difference.wrapping_sub(EPSILON * u64::from(borrow)))
    }
}

impl Mul for Goldilocks {
    type Output = Self;

    #[inline(always)]
    fn mul(self, right: Self) -> Self {
        Self::reduce(u128::from(self.0) * u128::from(right.0))
    }
}

impl From<u32> for Goldilocks {
    #[inline(always)]
    fn from(value: u32) -> Self {
        Self(value.into())
    }
}

impl TryFrom<u64> for Goldilocks {
    type Error = Error;

    #[inline]
    fn try_from(value: u64) -> Result<Self, Error> {
        Self::from_limbs([value, 0, 0, 0])
    }
}

impl From<Goldilocks> for u64 {
    #[inline(always)]
    fn from(element: Goldilocks) -> Self {
        element.0
    }
}

impl Word<Self> for Goldilocks {
    fn bar(words: &mut [Self], bar: &Bar<Self>) {
        bar.apply(words);
    }
}

impl Field for Goldilocks {
    type Bytes = [u8; 8];

    const NAME: &'static str = "goldilocks";
    const MODULUS: Limbs = [P, 0, 0, 0];
    const ALPHA: u64 = 7;
    const GENERATOR: u32 = 7;
    const ZERO: Self = Self(0);
    const ONE: Self = Self(1);

    #[inline]
    fn from_limbs(limbs: Limbs) -> Result<Self, Error> {
        match limbs {
            [value @ ..P, 0, 0, 0] => Ok(Self(value)),
            _ => Err(Error::NotInField { field: Self::NAME }),
        }
    }

    #[inline]
    fn to_limbs(self) -> Limbs {
        [self.0, 0, 0, 0]
    }
}

super::standard_traits!([] Goldilocks);
