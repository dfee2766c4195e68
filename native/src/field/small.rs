//! The fields of 31 bits.

use core::hash::Hash;
use core::hint::select_unpredictable;
use core::marker::PhantomData;
use core::ops::{Add, Mul, Sub};

use super::limbs::Limbs;
use crate::kernels::{bars, roots};
use crate::{Bar, Error, Field, Root, Word};

/// The facts that define a field of 31 bits.
pub trait SmallPrime: Copy + Default + Eq + Hash + Send + Sync + 'static {
    /// See [`Field::NAME`].
    const NAME: &'static str;
    /// The modulus.
    const P: u32;
    /// See [`Field::ALPHA`].
    const ALPHA: u64;
    /// See [`Field::GENERATOR`].
    const GENERATOR: u32;

    /// Whether p is 2³¹ − 1, where a shift reduces a product.
    const IS_MERSENNE: bool = Self::P == (1 << 31) - 1;
    /// The factor R with which elements are held: 2³² mod p, or 1 for the Mersenne prime.
    const R: u32 = if Self::IS_MERSENNE { 1 } else { ((1 << 32) % Self::P as u64) as u32 };
    /// 1/p mod 2³². This needs a p of the form 1 + k·2¹⁶, and the Mersenne prime does not use it.
    const INVERSE: u32 = 2u32.wrapping_sub(Self::P);
}

/// An element x of the field of `P`, held as x·R mod p and always below p.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Fp31<P>(u32, PhantomData<P>);

macro_rules! field {
    ($(#[$doc:meta])* $field:ident, $prime:ident, $name:literal, $p:expr, $alpha:literal, $generator:literal) => {
        $(#[$doc])*
        ///
        /// A digest has 8 words. Not every `u32` is an element, so `From<u32>` is for constants, and
        /// panics from p up. Convert data with `TryFrom<u64>`, which gives an error.
        pub type $field = Fp31<$prime>;

        #[doc = concat!("The modulus of [`", stringify!($field), "`].")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $prime;

        impl SmallPrime for $prime {
            const NAME: &'static str = $name;
            const P: u32 = $p;
            const ALPHA: u64 = $alpha;
            const GENERATOR: u32 = $generator;
        }
    };
}

field! {
    /// The field of p = 2³¹ − 2²⁴ + 1. An element x is held as x·2³² mod p, as in Plonky3.
    KoalaBear, KoalaBearPrime, "koalabear", 0x7f00_0001, 3, 3
}

field! {
    /// The field of p = 2³¹ − 2²⁷ + 1. An element x is held as x·2³² mod p, as in Plonky3.
    BabyBear, BabyBearPrime, "babybear", 0x7800_0001, 7, 31
}

field! {
    /// The field of p = 2³¹ − 1.
    Mersenne31, Mersenne31Prime, "mersenne31", 0x7fff_ffff, 5, 7
}

impl<P: SmallPrime> Fp31<P> {
    const R_SQUARED: u64 = (P::R as u64).pow(2) % P::P as u64;
    /// A multiple of p that is above the product of two residues, and at most 2⁶³.
    const PRODUCT_BOUND: u64 = (P::P as u64) << if P::IS_MERSENNE { 31 } else { 32 };

    #[inline(always)]
    const fn from_residue(residue: u32) -> Self {
        Self(residue, PhantomData)
    }

    /// The residue `left − right`, for a difference from −p to p − 1.
    #[inline(always)]
    fn difference(left: u32, right: u32) -> Self {
        let (difference, borrow) = left.overflowing_sub(right);
        Self::from_residue(select_unpredictable(borrow, difference.wrapping_add(P::P), difference))
    }

    /// The residue `product`/R, for a product below [`PRODUCT_BOUND`](Self::PRODUCT_BOUND).
    #[inline(always)]
    fn reduce_product(product: u64) -> Self {
        if P::IS_MERSENNE {
            return Self::difference((product as u32 & P::P) + (product >> 31) as u32, P::P);
        }
        let multiple = u64::from((product as u32).wrapping_mul(P::INVERSE)) * u64::from(P::P);
        Self::difference((product >> 32) as u32, (multiple >> 32) as u32)
    }

    /// `integer` mod p.
    #[inline(always)]
    fn reduce(integer: u32) -> Self {
        Self::reduce_product(u64::from(integer) * Self::R_SQUARED)
    }
}

impl<P: SmallPrime> Add for Fp31<P> {
    type Output = Self;

    #[inline(always)]
    fn add(self, right: Self) -> Self {
        Self::difference(self.0 + right.0, P::P)
    }
}

impl<P: SmallPrime> Sub for Fp31<P> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, right: Self) -> Self {
        Self::difference(self.0, right.0)
    }
}

impl<P: SmallPrime> Mul for Fp31<P> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, right: Self) -> Self {
        Self::reduce_product(u64::from(self.0) * u64::from(right.0))
    }
}

/// # Panics
/// Unless the integer is below the modulus. `TryFrom<u64>` gives an error instead.
impl<P: SmallPrime> From<u32> for Fp31<P> {
    #[inline]
    #[track_caller]
    fn from(value: u32) -> Self {
        assert!(value < P::P, "this integer is not in {}: convert it with `from_u128`", P::NAME);
        Self::reduce(value)
    }
}

impl<P: SmallPrime> TryFrom<u64> for Fp31<P> {
    type Error = Error;

    #[inline]
    fn try_from(value: u64) -> Result<Self, Error> {
        Self::from_limbs([value, 0, 0, 0])
    }
}

impl<P: SmallPrime> TryFrom<u128> for Fp31<P> {
    type Error = Error;

    fn try_from(value: u128) -> Result<Self, Error> {
        Self::from_u128(value)
    }
}

impl<P: SmallPrime> From<Fp31<P>> for u32 {
    #[inline(always)]
    fn from(element: Fp31<P>) -> Self {
        if P::IS_MERSENNE { element.0 } else { Fp31::<P>::reduce_product(element.0.into()).0 }
    }
}

impl<P: SmallPrime> Word<Self> for Fp31<P> {
    #[inline(always)]
    fn times(self, factor: u32) -> Self {
        self * Self::reduce(factor)
    }

    #[inline]
    fn dot(coefficients: &[Self], words: &[Self]) -> Self {
        Self::reduce_product(coefficients.iter().zip(words).fold(0, |sum, (c, word)| {
            let sum = sum + u64::from(c.0) * u64::from(word.0);
            let (less, borrow) = sum.overflowing_sub(Self::PRODUCT_BOUND);
            select_unpredictable(borrow, sum, less)
        }))
    }

    fn roots(words: &mut [Self], root: &Root<Self>) {
        roots::windowed::<_, _, 4>(words, root);
    }

    fn bar(words: &mut [Self], bar: &Bar<Self>) {
        bars::apply(words, bar.shape(), |integer| Self::reduce(integer[0] as u32));
    }
}

impl<P: SmallPrime> Field for Fp31<P> {
    type Bytes = [u8; 4];

    const NAME: &'static str = P::NAME;
    const MODULUS: Limbs = [P::P as u64, 0, 0, 0];
    const ALPHA: u64 = P::ALPHA;
    const GENERATOR: u32 = P::GENERATOR;
    const ZERO: Self = Self::from_residue(0);
    const ONE: Self = Self::from_residue(P::R);
    const IS_SMALL: bool = true;

    #[inline]
    fn from_limbs(limbs: Limbs) -> Result<Self, Error> {
        match limbs {
            [value, 0, 0, 0] if value < P::P.into() => Ok(Self::reduce(value as u32)),
            _ => Err(Error::NotInField { field: P::NAME }),
        }
    }

    #[inline]
    fn to_limbs(self) -> Limbs {
        [u32::from(self).into(), 0, 0, 0]
    }
}

super::standard_traits!([P: SmallPrime] Fp31<P>);
