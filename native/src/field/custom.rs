//! Fields that are defined by their modulus alone.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::ops::{Add, Mul, Sub};

use super::limbs::{self, Limbs};
use super::portable::Arithmetic;
use crate::kernels::{bars, roots};
use crate::{Bar, Error, Field, Root, Word};

/// A prime of 31 to 256 bits, which defines the field [`FieldOf<Self>`].
///
/// ```
/// use hashloom_native::{FieldOf, Instance, Prime, Sponge, primitives::Poseidon2};
///
/// struct Stark;
///
/// impl Prime for Stark {
///     const NAME: &str = "stark";
///     const MODULUS: &str = "0x800000000000011000000000000000000000000000000000000000000000001";
/// }
///
/// let (full, partial) = Poseidon2::<FieldOf<Stark>>::recommended_rounds(3)?;
/// let hash = Instance::new("poseidon2-stark-t3", Poseidon2::new(3, full, partial)?)?;
/// let digest = Sponge::hash(&hash, b"", &[FieldOf::<Stark>::from(7u32)])?;
/// assert_eq!(digest.len(), 1);
/// # Ok::<(), hashloom_native::Error>(())
/// ```
///
/// A program does not build if its modulus has another size or fails Fermat's test, or if its
/// exponent does not permute the field. [`conformance::check`](crate::conformance::check) tests more.
///
/// ```compile_fail,E0080
/// use hashloom_native::{FieldOf, Prime};
///
/// struct Mistyped;
///
/// impl Prime for Mistyped {
///     const NAME: &str = "mistyped";
///     const MODULUS: &str = "0x800000000000011000000000000000000000000000000000000000000000003";
/// }
///
/// println!("{}", FieldOf::<Mistyped>::from(7u32));
/// ```
pub trait Prime: 'static {
    /// The field's name, for messages.
    const NAME: &'static str;
    /// The prime, in decimal or 0x-hex.
    const MODULUS: &'static str;
    /// A generator of the multiplicative group. Only Rescue-Prime and Anemoi need one, and their
    /// designers take the least.
    const GENERATOR: Option<u32> = None;
    /// The exponent of the S-boxes, if it is not to be the least from 3 up that permutes the field.
    const ALPHA: Option<u64> = None;
}

/// An element of the field of the prime `P`, with portable arithmetic.
///
/// A digest has as many words as make at least 248 bits. On a field of 31 or 32 bits, `From<u32>` gives
/// the integer mod p. [`Field::from_u128`] and [`Field::from_limbs`] refuse a larger one on any field.
pub struct FieldOf<P>(Limbs, PhantomData<fn() -> P>);

impl<P: Prime> FieldOf<P> {
    const ARITHMETIC: &'static Arithmetic = &{
        let Some((modulus, false)) = limbs::parse(P::MODULUS) else {
            panic!("a modulus is a decimal or 0x-hexadecimal integer of at most 256 bits")
        };
        assert!(limbs::bits(&modulus) >= 31, "a modulus has at least 31 bits");
        let arithmetic = Arithmetic::new(modulus);
        assert!(modulus[0] % 2 == 1 && arithmetic.passes_fermat(), "the modulus is not prime");
        arithmetic
    };

    #[inline(always)]
    const fn from_residue(residue: Limbs) -> Self {
        Self(residue, PhantomData)
    }

    /// `integer` mod p, if it has no more limbs than p.
    #[inline]
    fn reduce(integer: Limbs) -> Self {
        Self::from_residue(integer) * Self::from_residue(Self::ARITHMETIC.sigma_squared)
    }
}

/// Whether `exponent` is at least 3 and coprime to p − 1.
const fn permutes(exponent: u64, modulus: &Limbs) -> bool {
    if exponent < 3 {
        return false;
    }
    let (mut order, _) = limbs::sub(modulus, &[1, 0, 0, 0]);
    let (mut larger, mut smaller) = (exponent, limbs::div_rem_small(&mut order, exponent));
    while smaller > 0 {
        (larger, smaller) = (smaller, larger % smaller);
    }
    larger == 1
}

impl<P: Prime> Field for FieldOf<P> {
    type Bytes = Bytes<P>;

    const NAME: &'static str = P::NAME;
    const MODULUS: Limbs = Self::ARITHMETIC.modulus;
    const DIGEST_WORDS: usize = 248u32.div_ceil(Self::BITS) as usize;
    const ALPHA: u64 = match P::ALPHA {
        Some(alpha) => {
            assert!(
                permutes(alpha, &Self::MODULUS),
                "an exponent is at least 3, and coprime to p - 1"
            );
            alpha
        }
        None => {
            let mut alpha = 3;
            while !permutes(alpha, &Self::MODULUS) {
                alpha += 2;
            }
            alpha
        }
    };
    const GENERATOR: u32 = match P::GENERATOR {
        Some(generator) => generator,
        None => 0,
    };
    const ZERO: Self = Self::from_residue([0; 4]);
    const ONE: Self = Self::from_residue(Self::ARITHMETIC.sigma);
    const IS_PORTABLE: bool = true;

    #[inline]
    fn from_limbs(limbs: Limbs) -> Result<Self, Error> {
        match limbs::sub(&limbs, &Self::MODULUS) {
            (_, true) => Ok(Self::reduce(limbs)),
            _ => Err(Error::NotInField { field: P::NAME }),
        }
    }

    #[inline]
    fn to_limbs(self) -> Limbs {
        (self * Self::from_residue([1, 0, 0, 0])).0
    }
}

impl<P: Prime> Word<Self> for FieldOf<P> {
    fn roots(words: &mut [Self], root: &Root<Self>) {
        roots::windowed::<_, _, 4>(words, root);
    }

    fn bar(words: &mut [Self], bar: &Bar<Self>) {
        bars::apply(words, bar.shape(), Self::reduce);
    }
}

macro_rules! operators {
    ($($trait:ident::$method:ident),+) => {$(
        impl<P: Prime> $trait for FieldOf<P> {
            type Output = Self;

            #[inline]
            fn $method(self, right: Self) -> Self {
                Self::from_residue(Self::ARITHMETIC.reduce(Self::ARITHMETIC.$method(&self.0, &right.0)))
            }
        }
    )+};
}

operators!(Add::add, Sub::sub, Mul::mul);

impl<P: Prime> From<u32> for FieldOf<P> {
    fn from(value: u32) -> Self {
        Self::reduce([value.into(), 0, 0, 0])
    }
}

impl<P> Hash for FieldOf<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

super::standard_traits!([P: Prime] FieldOf<P>);

/// The [`Field::BYTES`] bytes of an element. An array's length cannot follow from `P`.
pub struct Bytes<P>([u8; 32], PhantomData<fn() -> P>);

impl<P: Prime> AsRef<[u8]> for Bytes<P> {
    fn as_ref(&self) -> &[u8] {
        &self.0[..FieldOf::<P>::BYTES]
    }
}

impl<P: Prime> AsMut<[u8]> for Bytes<P> {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.0[..FieldOf::<P>::BYTES]
    }
}

impl<P: Prime> fmt::Debug for Bytes<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(out)
    }
}

/// What `derive` would give, without asking the same of `P`.
macro_rules! plain_data {
    ($($type:ident),+) => {$(
        impl<P> Clone for $type<P> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<P> Copy for $type<P> {}

        impl<P> Default for $type<P> {
            fn default() -> Self {
                Self(Default::default(), PhantomData)
            }
        }

        impl<P> PartialEq for $type<P> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<P> Eq for $type<P> {}
    )+};
}

plain_data!(FieldOf, Bytes);

/// The scalar field of Grumpkin, which is the base field of BN254. Its exponent is 5.
pub type Grumpkin = FieldOf<GrumpkinPrime>;

/// The modulus of [`Grumpkin`].
#[derive(Debug)]
pub struct GrumpkinPrime;

impl Prime for GrumpkinPrime {
    const NAME: &str = "grumpkin";
    const MODULUS: &str = "0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47";
    const GENERATOR: Option<u32> = Some(3);
}

/// The scalar field of BLS12-377. Its exponent is 11, the least that permutes it.
pub type Bls12_377 = FieldOf<Bls12_377Prime>;

/// The modulus of [`Bls12_377`].
#[derive(Debug)]
pub struct Bls12_377Prime;

impl Prime for Bls12_377Prime {
    const NAME: &str = "bls12-377";
    const MODULUS: &str = "0x12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001";
    const GENERATOR: Option<u32> = Some(22);
}

/// Starknet's field, of p = 2²⁵¹ + 17·2¹⁹² + 1. Cubing permutes it. No proof system here works over it.
pub type Stark252 = FieldOf<Stark252Prime>;

/// The modulus of [`Stark252`].
#[derive(Debug)]
pub struct Stark252Prime;

impl Prime for Stark252Prime {
    const NAME: &str = "stark252";
    const MODULUS: &str = "0x800000000000011000000000000000000000000000000000000000000000001";
    const GENERATOR: Option<u32> = Some(3);
}

/// The field of p = 2¹²⁷ + 45, on which the Hydra paper compares ciphers. Cubing permutes it. No
/// proof system here works over it.
pub type P127 = FieldOf<P127Prime>;

/// The modulus of [`P127`].
#[derive(Debug)]
pub struct P127Prime;

impl Prime for P127Prime {
    const NAME: &str = "p127";
    const MODULUS: &str = "0x8000000000000000000000000000002d";
    const GENERATOR: Option<u32> = Some(2);
}

/// `From` for integers that are all below the modulus. No bound on a `Prime` can say that they are.
macro_rules! from_integers {
    ($field:ty: $($integer:ty),+) => {$(
        impl From<$integer> for $field {
            fn from(value: $integer) -> Self {
                Self::reduce(limbs::from_u128(value.into()))
            }
        }
    )+};
}

from_integers!(Grumpkin: u64, u128);
from_integers!(Bls12_377: u64, u128);
from_integers!(Stark252: u64, u128);
from_integers!(P127: u64);

impl TryFrom<u128> for P127 {
    type Error = Error;

    fn try_from(value: u128) -> Result<Self, Error> {
        Self::from_u128(value)
    }
}
