//! The field of p = 2⁶⁴ − 2³² + 1. The kernels implement `Word` for it.

use core::hint::select_unpredictable;
use core::ops::{Add, Mul, Sub};

use super::limbs::Limbs;
use crate::kernels::goldilocks::{EPSILON, product};
use crate::{Error, Field};

const P: u64 = 0xffff_ffff_0000_0001;

/// The field of p = 2⁶⁴ − 2³² + 1, which Plonky2 uses. The stored value is always below p.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Goldilocks(u64);

impl Goldilocks {
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "the AVX2 kernels use it"))]
    pub(crate) fn from_canonical(value: u64) -> Self {
        debug_assert!(value < P);
        Self(value)
    }

    /// The residue of any 64-bit integer.
    #[inline(always)]
    pub(crate) fn from_lazy(value: u64) -> Self {
        let (reduced, carry) = value.overflowing_add(EPSILON);
        Self(select_unpredictable(carry, reduced, value))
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
        Self(select_unpredictable(borrow, difference.wrapping_sub(EPSILON), difference))
    }
}

impl Mul for Goldilocks {
    type Output = Self;

    #[inline(always)]
    fn mul(self, right: Self) -> Self {
        Self::from_lazy(product(self.0, right.0))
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

impl TryFrom<u128> for Goldilocks {
    type Error = Error;

    fn try_from(value: u128) -> Result<Self, Error> {
        Self::from_u128(value)
    }
}

impl From<Goldilocks> for u64 {
    #[inline(always)]
    fn from(element: Goldilocks) -> Self {
        element.0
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
