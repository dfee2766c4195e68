//! Fields of 128 bits, in Montgomery form with σ = 2¹²⁸. The kernels of the big fields need spare
//! bits and a modulus that fills four limbs, so they do not serve here.

use core::hash::Hash;
use core::hint::select_unpredictable;
use core::marker::PhantomData;
use core::ops::{Add, Mul, Sub};

use super::limbs::Limbs;
use crate::kernels::{bars, roots};
use crate::{Bar, Error, Field, Root, Word};

/// The field of p = 2¹²⁷ + 45, on which the Hydra paper compares ciphers. Cubing permutes it. No
/// proof system here works over it.
pub type P127 = Fp128<P127Prime>;

/// The modulus of [`P127`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct P127Prime;

impl Prime128 for P127Prime {
    const NAME: &'static str = "p127";
    const MODULUS: u128 = (1 << 127) + 45;
    const ALPHA: u64 = 3;
    const GENERATOR: u32 = 2;
}

/// The facts that define a field. The modulus is above 2¹²⁷.
pub trait Prime128: Copy + Default + Eq + Hash + Send + Sync + 'static {
    /// See [`Field::NAME`].
    const NAME: &'static str;
    /// See [`Field::MODULUS`].
    const MODULUS: u128;
    /// See [`Field::ALPHA`].
    const ALPHA: u64;
    /// See [`Field::GENERATOR`].
    const GENERATOR: u32;
}

/// An element x of the field of `P`, held as x·σ mod p.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fp128<P>(u128, PhantomData<P>);

impl<P: Prime128> Fp128<P> {
    /// p⁻¹ mod σ. Each step of Newton's iteration doubles the number of correct bits.
    const INVERSE: u128 = {
        let (mut inverse, mut correct_bits) = (1u128, 1);
        while correct_bits < 128 {
            inverse = inverse.wrapping_mul(2u128.wrapping_sub(P::MODULUS.wrapping_mul(inverse)));
            correct_bits *= 2;
        }
        inverse
    };
    /// σ² mod p, by doubling σ mod p.
    const SIGMA_SQUARED: Self = {
        let (mut value, mut doublings) = (Self::ONE.0, 0);
        while doublings < 128 {
            let gap = P::MODULUS - value;
            value = if value >= gap { value - gap } else { 2 * value };
            doublings += 1;
        }
        Self(value, PhantomData)
    };

    /// The element held as `a − b` mod p, which must lie in [−p, p).
    #[inline(always)]
    fn difference(a: u128, b: u128) -> Self {
        let (rest, borrow) = a.overflowing_sub(b);
        Self(rest.wrapping_add(select_unpredictable(borrow, P::MODULUS, 0)), PhantomData)
    }

    /// `integer` mod p. A product needs only one of its factors to be below p.
    #[inline]
    pub(crate) fn reduce(integer: u128) -> Self {
        Self(integer, PhantomData) * Self::SIGMA_SQUARED
    }
}

fn low_half(limbs: Limbs) -> u128 {
    u128::from(limbs[1]) << 64 | u128::from(limbs[0])
}

impl<P: Prime128> Add for Fp128<P> {
    type Output = Self;

    /// As a − (p − b), since a + b may pass 128 bits.
    #[inline(always)]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "it subtracts the negative")]
    fn add(self, right: Self) -> Self {
        Self::difference(self.0, P::MODULUS - right.0)
    }
}

impl<P: Prime128> Sub for Fp128<P> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, right: Self) -> Self {
        Self::difference(self.0, right.0)
    }
}

impl<P: Prime128> Mul for Fp128<P> {
    type Output = Self;

    /// Takes off the multiple of p that has the product's low half.
    #[inline]
    fn mul(self, right: Self) -> Self {
        let (low, high) = self.0.carrying_mul(right.0, 0);
        Self::difference(high, low.wrapping_mul(Self::INVERSE).carrying_mul(P::MODULUS, 0).1)
    }
}

impl<P: Prime128> From<u64> for Fp128<P> {
    fn from(value: u64) -> Self {
        Self::reduce(value.into())
    }
}

impl<P: Prime128> From<u32> for Fp128<P> {
    fn from(value: u32) -> Self {
        Self::reduce(value.into())
    }
}

impl<P: Prime128> Word<Self> for Fp128<P> {
    fn roots(words: &mut [Self], root: &Root<Self>) {
        roots::windowed::<_, _, 4>(words, root);
    }

    fn bar(words: &mut [Self], bar: &Bar<Self>) {
        bars::apply(words, bar.shape(), |integer| Self::reduce(low_half(integer)));
    }
}

impl<P: Prime128> Field for Fp128<P> {
    type Bytes = [u8; 16];

    const NAME: &'static str = P::NAME;
    const MODULUS: Limbs = [P::MODULUS as u64, (P::MODULUS >> 64) as u64, 0, 0];
    const ALPHA: u64 = P::ALPHA;
    const GENERATOR: u32 = P::GENERATOR;
    const ZERO: Self = Self(0, PhantomData);
    const ONE: Self = Self(P::MODULUS.wrapping_neg(), PhantomData);

    fn from_limbs(limbs: Limbs) -> Result<Self, Error> {
        match limbs {
            [_, _, 0, 0] if low_half(limbs) < P::MODULUS => Ok(Self::reduce(low_half(limbs))),
            _ => Err(Error::NotInField { field: P::NAME }),
        }
    }

    fn to_limbs(self) -> Limbs {
        let integer = (self * Self(1, PhantomData)).0;
        [integer as u64, (integer >> 64) as u64, 0, 0]
    }
}

super::standard_traits!([P: Prime128] Fp128<P>);
