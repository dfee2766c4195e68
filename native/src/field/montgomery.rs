//! Fields of up to 255 bits, in Montgomery form with σ = 2²⁵⁶.

use core::hash::Hash;
use core::marker::PhantomData;
use core::ops::{Add, Mul, Sub};

use super::limbs::{self, Limbs};
use crate::{Bar, Error, Field, Word};

/// The facts that define a field. The modulus is below 2²⁵⁵, so a sum of two residues fits.
pub trait Prime: Copy + Default + Eq + Hash + Send + Sync + 'static {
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

impl<P: Prime> Fp<P> {
    /// −p⁻¹ mod 2⁶⁴. Each step of Newton's iteration doubles the number of correct bits.
    const MINUS_INVERSE: u64 = {
        let (mut inverse, mut correct_bits) = (1u64, 1);
        while correct_bits < 64 {
            inverse = inverse.wrapping_mul(2u64.wrapping_sub(P::MODULUS[0].wrapping_mul(inverse)));
            correct_bits *= 2;
        }
        inverse.wrapping_neg()
    };
    const SIGMA_SQUARED: Self = Self::power_of_two(512);

    const fn from_residue(residue: Limbs) -> Self {
        Self(residue, PhantomData)
    }

    /// The element whose stored limbs are 2^`exponent` mod p.
    const fn power_of_two(mut exponent: u32) -> Self {
        let mut value = [1, 0, 0, 0];
        while exponent > 0 {
            value = limbs::add(&value, &value).0;
            if let (reduced, false) = limbs::sub(&value, &P::MODULUS) {
                value = reduced;
            }
            exponent -= 1;
        }
        Self::from_residue(value)
    }

    /// Brings a value below 2p into [0, p).
    #[inline(always)]
    fn reduce_once(value: Limbs) -> Self {
        let (reduced, borrow) = limbs::sub(&value, &P::MODULUS);
        let pick = |i: usize| core::hint::select_unpredictable(borrow, value[i], reduced[i]);
        Self::from_residue(core::array::from_fn(pick))
    }
}

impl<P: Prime> Add for Fp<P> {
    type Output = Self;

    #[inline(always)]
    fn add(self, right: Self) -> Self {
        Self::reduce_once(limbs::add(&self.0, &right.0).0)
    }
}

impl<P: Prime> Sub for Fp<P> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, right: Self) -> Self {
        let (difference, borrow) = limbs::sub(&self.0, &right.0);
        let mask = u64::from(borrow).wrapping_neg();
        Self::from_residue(limbs::add(&difference, &P::MODULUS.map(|limb| limb & mask)).0)
    }
}

impl<P: Prime> Mul for Fp<P> {
    type Output = Self;

    /// Montgomery's product, one limb of `right` at a time. The running value stays below 2p.
    #[inline]
    fn mul(self, right: Self) -> Self {
        let mut value = [0u64; 4];
        for limb in right.0 {
            let (low, mut product_carry) = self.0[0].carrying_mul(limb, value[0]);
            let quotient = low.wrapping_mul(Self::MINUS_INVERSE);
            let (_, mut reduction_carry) = P::MODULUS[0].carrying_mul(quotient, low);
            for i in 1..4 {
                let sum;
                (sum, product_carry) = self.0[i].carrying_mul_add(limb, value[i], product_carry);
                (value[i - 1], reduction_carry) =
                    P::MODULUS[i].carrying_mul_add(quotient, sum, reduction_carry);
            }
            value[3] = product_carry + reduction_carry;
        }
        Self::reduce_once(value)
    }
}

impl<P: Prime> From<u64> for Fp<P> {
    fn from(value: u64) -> Self {
        Self::from_residue([value, 0, 0, 0]) * Self::SIGMA_SQUARED
    }
}

impl<P: Prime> From<u32> for Fp<P> {
    fn from(value: u32) -> Self {
        u64::from(value).into()
    }
}

impl<P: Prime> Word<Self> for Fp<P> {
    #[inline]
    fn times(self, factor: u32) -> Self {
        let Some(top) = factor.checked_ilog2() else {
            return Self::ZERO;
        };
        (0..top).rev().fold(self, |result, bit| {
            if factor >> bit & 1 == 1 { result.double() + self } else { result.double() }
        })
    }

    fn bar(words: &mut [Self], bar: &Bar<Self>) {
        bar.apply(words);
    }
}

impl<P: Prime> Field for Fp<P> {
    type Bytes = [u8; 32];

    const NAME: &'static str = P::NAME;
    const MODULUS: Limbs = P::MODULUS;
    const ALPHA: u64 = P::ALPHA;
    const GENERATOR: u32 = P::GENERATOR;
    const ZERO: Self = Self::from_residue([0; 4]);
    const ONE: Self = Self::power_of_two(256);

    #[inline]
    fn from_limbs(limbs: Limbs) -> Result<Self, Error> {
        match limbs::sub(&limbs, &P::MODULUS) {
            (_, true) => Ok(Self::from_residue(limbs) * Self::SIGMA_SQUARED),
            _ => Err(Error::NotInField { field: P::NAME }),
        }
    }

    #[inline]
    fn to_limbs(self) -> Limbs {
        (self * Self::from_residue([1, 0, 0, 0])).0
    }
}

super::standard_traits!([P: Prime] Fp<P>);
