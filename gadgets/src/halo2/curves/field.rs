//! A field of `halo2curves`, with the traits of the `ff` that Halo2 uses.

use std::borrow::Borrow;
use std::iter::{Product, Sum};

use ff::{Field, FromUniformBytes, PrimeField, WithSmallOrderMulGroup};
use halo2curves::serde::Repr;
use halo2curves::{bls12381, bn256, ff as inner};
use rand_core::TryRng;
use subtle::{Choice, CtOption};

use super::forward::{forward_common_traits, operator};

/// A field of `halo2curves` that can be wrapped. Other crates cannot name this trait.
pub trait InnerField: inner::WithSmallOrderMulGroup<3> + inner::FromUniformBytes<64> + Ord {
    /// An element's little-endian bytes.
    type Bytes: Copy
        + Default
        + Send
        + Sync
        + AsRef<[u8]>
        + AsMut<[u8]>
        + From<Self::Repr>
        + Into<Self::Repr>;
}

impl InnerField for bn256::Fr {
    type Bytes = [u8; 32];
}

impl InnerField for bn256::Fq {
    type Bytes = [u8; 32];
}

impl InnerField for bls12381::Fr {
    type Bytes = [u8; 32];
}

impl InnerField for bls12381::Fq {
    // An array this long has no `Default`.
    type Bytes = Repr<48>;
}

/// An element of the field `F`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element<F>(pub(super) F);

forward_common_traits!(Element<F: InnerField>);

operator! {
    <F: InnerField> Add::add, AddAssign::add_assign;
    |a: Element<F>, b: Element<F>| -> Element<F> { Element(a.0 + b.0) }
}
operator! {
    <F: InnerField> Sub::sub, SubAssign::sub_assign;
    |a: Element<F>, b: Element<F>| -> Element<F> { Element(a.0 - b.0) }
}
operator! {
    <F: InnerField> Mul::mul, MulAssign::mul_assign;
    |a: Element<F>, b: Element<F>| -> Element<F> { Element(a.0 * b.0) }
}

impl<F: InnerField, T: Borrow<Self>> Sum<T> for Element<F> {
    #[inline]
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        Self(terms.map(|term| term.borrow().0).sum())
    }
}

impl<F: InnerField, T: Borrow<Self>> Product<T> for Element<F> {
    #[inline]
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        Self(factors.map(|factor| factor.borrow().0).product())
    }
}

impl<F: InnerField> From<u64> for Element<F> {
    #[inline(always)]
    fn from(value: u64) -> Self {
        Self(F::from(value))
    }
}

impl<F: InnerField> From<F> for Element<F> {
    #[inline(always)]
    fn from(element: F) -> Self {
        Self(element)
    }
}

impl From<Element<Self>> for bn256::Fr {
    #[inline(always)]
    fn from(element: Element<Self>) -> Self {
        element.0
    }
}

impl From<Element<Self>> for bls12381::Fr {
    #[inline(always)]
    fn from(element: Element<Self>) -> Self {
        element.0
    }
}

impl<F: InnerField> Field for Element<F> {
    const ZERO: Self = Self(F::ZERO);
    const ONE: Self = Self(F::ONE);

    // Going through bytes spares an adapter between two versions of `rand_core`.
    fn try_random<R: TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut bytes = [0; 64];
        rng.try_fill_bytes(&mut bytes)?;
        Ok(Self::from_uniform_bytes(&bytes))
    }

    #[inline(always)]
    fn is_zero_vartime(&self) -> bool {
        self.0 == F::ZERO
    }

    #[inline(always)]
    fn square(&self) -> Self {
        Self(self.0.square())
    }

    #[inline(always)]
    fn double(&self) -> Self {
        Self(self.0.double())
    }

    #[inline]
    fn invert(&self) -> CtOption<Self> {
        self.0.invert().map(Self)
    }

    #[inline]
    fn sqrt(&self) -> CtOption<Self> {
        self.0.sqrt().map(Self)
    }

    #[inline]
    fn sqrt_ratio(numerator: &Self, denominator: &Self) -> (Choice, Self) {
        let (is_square, root) = F::sqrt_ratio(&numerator.0, &denominator.0);
        (is_square, Self(root))
    }
}

impl<F: InnerField> PrimeField for Element<F> {
    type Repr = F::Bytes;

    const MODULUS: &'static str = F::MODULUS;
    const NUM_BITS: u32 = F::NUM_BITS;
    const CAPACITY: u32 = F::CAPACITY;
    const TWO_INV: Self = Self(F::TWO_INV);
    const MULTIPLICATIVE_GENERATOR: Self = Self(F::MULTIPLICATIVE_GENERATOR);
    const S: u32 = F::S;
    const ROOT_OF_UNITY: Self = Self(F::ROOT_OF_UNITY);
    const ROOT_OF_UNITY_INV: Self = Self(F::ROOT_OF_UNITY_INV);
    const DELTA: Self = Self(F::DELTA);

    #[inline(always)]
    fn from_repr(bytes: F::Bytes) -> CtOption<Self> {
        F::from_repr(bytes.into()).map(Self)
    }

    #[inline(always)]
    fn to_repr(&self) -> F::Bytes {
        self.0.to_repr().into()
    }

    #[inline(always)]
    fn is_odd(&self) -> Choice {
        self.0.is_odd()
    }
}

impl<F: InnerField> FromUniformBytes<64> for Element<F> {
    #[inline(always)]
    fn from_uniform_bytes(bytes: &[u8; 64]) -> Self {
        Self(F::from_uniform_bytes(bytes))
    }
}

impl<F: InnerField> WithSmallOrderMulGroup<3> for Element<F> {
    const ZETA: Self = Self(F::ZETA);
}
