//! The fields of four limbs whose arithmetic is a kernel.

use core::hash::Hash;
use core::marker::PhantomData;
use core::ops::{Add, Mul, Sub};

use super::limbs::{self, Limbs};
use super::portable::Arithmetic;
use crate::field::power;
use crate::kernels::{bars, montgomery, roots};
use crate::{Bar, Error, Field, Root, Word};

/// The facts that define a field with kernels of its own. The modulus is below 2²⁵⁵, so a sum of two residues fits.
pub trait TunedPrime: Copy + Default + Eq + Hash + Send + Sync + 'static {
    /// See [`Field::NAME`].
    const NAME: &'static str;
    /// See [`Field::MODULUS`].
    const MODULUS: Limbs;
    /// See [`Field::ALPHA`].
    const ALPHA: u64;
    /// See [`Field::GENERATOR`].
    const GENERATOR: u32;
}

/// An element x of the field of `P`, held as x·σ mod p.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Fp<P>(Limbs, PhantomData<P>);

impl<P: TunedPrime> Fp<P> {
    #[inline(always)]
    const fn from_residue(residue: Limbs) -> Self {
        Self(residue, PhantomData)
    }

    /// `integer` mod p.
    #[inline]
    fn reduce(integer: Limbs) -> Self {
        Self::from_residue(montgomery::from_integer::<Self>(integer))
    }
}

impl<P: TunedPrime> Add for Fp<P> {
    type Output = Self;

    #[inline(always)]
    fn add(self, right: Self) -> Self {
        Self::from_residue(montgomery::add::<Self>(&self.0, &right.0))
    }
}

impl<P: TunedPrime> Sub for Fp<P> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, right: Self) -> Self {
        Self::from_residue(montgomery::sub::<Self>(&self.0, &right.0))
    }
}

impl<P: TunedPrime> Mul for Fp<P> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, right: Self) -> Self {
        Self::from_residue(montgomery::mul::<Self>(self.0, right.0))
    }
}

impl<P: TunedPrime> From<u128> for Fp<P> {
    fn from(value: u128) -> Self {
        Self::reduce(limbs::from_u128(value))
    }
}

impl<P: TunedPrime> From<u64> for Fp<P> {
    fn from(value: u64) -> Self {
        Self::reduce([value, 0, 0, 0])
    }
}

impl<P: TunedPrime> From<u32> for Fp<P> {
    fn from(value: u32) -> Self {
        u64::from(value).into()
    }
}

impl<P: TunedPrime> Word<Self> for Fp<P> {
    #[inline(always)]
    fn square(self) -> Self {
        Self::from_residue(montgomery::square::<Self>(self.0))
    }

    #[inline]
    fn times(self, factor: u32) -> Self {
        let Some(top) = factor.checked_ilog2() else {
            return Self::ZERO;
        };
        (0..top).rev().fold(self, |result, bit| {
            if factor >> bit & 1 == 1 { result.double() + self } else { result.double() }
        })
    }

    #[inline(always)]
    fn pow(self, exponent: u64) -> Self {
        match exponent {
            5 => Self::from_residue(montgomery::fifth_power::<Self>(self.0)),
            _ => power(self, &[exponent, 0, 0, 0]),
        }
    }

    #[inline(always)]
    fn dot(coefficients: &[Self], words: &[Self]) -> Self {
        Self::from_residue(montgomery::dot(coefficients, words))
    }

    fn roots(words: &mut [Self], root: &Root<Self>) {
        roots::windowed::<_, _, 4>(words, root);
    }

    fn bar(words: &mut [Self], bar: &Bar<Self>) {
        bars::apply(words, bar.shape(), Self::reduce);
    }
}

impl<P: TunedPrime> Field for Fp<P> {
    type Bytes = [u8; 32];

    const NAME: &'static str = P::NAME;
    const MODULUS: Limbs = P::MODULUS;
    const ALPHA: u64 = P::ALPHA;
    const GENERATOR: u32 = P::GENERATOR;
    const ZERO: Self = Self::from_residue([0; 4]);
    const ONE: Self = Self::from_residue(Arithmetic::new(P::MODULUS).sigma);

    #[inline]
    fn from_limbs(limbs: Limbs) -> Result<Self, Error> {
        match limbs::sub(&limbs, &P::MODULUS) {
            (_, true) => Ok(Self::reduce(limbs)),
            _ => Err(Error::NotInField { field: P::NAME }),
        }
    }

    #[inline]
    fn to_limbs(self) -> Limbs {
        montgomery::to_integer::<Self>(self.0)
    }
}

super::standard_traits!([P: TunedPrime] Fp<P>);
