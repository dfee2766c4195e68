//! Fields, and the arithmetic that descriptions are written in. The two traits are defined in terms
//! of each other.

use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::marker::PhantomData;
use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use core::str::FromStr;

use num_bigint::BigUint;
use rand_core::CryptoRng;
use subtle::ConstantTimeEq;

use super::digits::{BarShape, DigitMap};
use super::limbs::{self, Limbs};
use super::random;
use crate::Error;

/// Only hashloom interprets descriptions, which leaves [`Word`] free to grow.
pub trait Sealed {}

/// A prime field of at most 256 bits. This trait is sealed: for a field of your own, implement
/// [`Prime`](crate::Prime).
///
/// Elements are parsed from decimal or 0x-hex and printed as 0x-hex. Every conversion refuses an
/// integer that is not below the modulus, unless its name says that it reduces. The
/// [crate's features](crate#features) add `From` in both directions for the elements of other crates.
///
/// `From<u32>` is for constants. It has no error to give, so on [`KoalaBear`](crate::KoalaBear) and
/// the other named fields of 31 bits it panics from p up. Convert data with
/// [`from_u128`](Self::from_u128).
///
/// ```
/// use hashloom_native::{Field, Goldilocks};
///
/// let largest: Goldilocks = "0xffffffff00000000".parse()?;
/// assert_eq!(largest + Goldilocks::ONE, Goldilocks::ZERO);
/// assert!("0xffffffff00000001".parse::<Goldilocks>().is_err());
/// # Ok::<(), hashloom_native::Error>(())
/// ```
pub trait Field:
    Word<Self>
    + From<u32>
    + FromStr<Err = Error>
    + Default
    + Ord
    + Hash
    + Debug
    + Display
    + Send
    + Sync
    + 'static
{
    /// An array of [`BYTES`](Self::BYTES) bytes.
    type Bytes: Copy + Default + Eq + Debug + AsRef<[u8]> + AsMut<[u8]>;

    /// The field's name, as it appears in the names of instances.
    const NAME: &'static str;
    /// The modulus p, least significant limb first.
    const MODULUS: [u64; 4];
    /// The bit length of p.
    const BITS: u32 = limbs::bits(&Self::MODULUS);
    /// The length of an element's byte encoding.
    const BYTES: usize = Self::BITS.div_ceil(8) as usize;
    /// How many elements make about 256 bits: the size of a digest and of a sponge's capacity.
    const DIGEST_WORDS: usize = 32 / Self::BYTES;
    /// The exponent of the S-boxes: the least from 3 up that permutes the field, unless its
    /// [`Prime`](crate::Prime) names another.
    const ALPHA: u64;
    /// The least generator of the multiplicative group. For a [`Prime`](crate::Prime) it is the one
    /// that was given, or else 0.
    const GENERATOR: u32;
    /// Zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;
    /// Whether the tuned kernels, which need spare bits in four full limbs, must leave it alone.
    #[doc(hidden)]
    const IS_PORTABLE: bool = false;
    /// Whether it is one of the named fields of 31 bits.
    #[doc(hidden)]
    const IS_SMALL: bool = false;

    /// The element with this integer value, least significant limb first.
    ///
    /// # Errors
    /// It fails unless the integer is below the modulus.
    fn from_limbs(limbs: [u64; 4]) -> Result<Self, Error>;

    /// The element's integer value in [0, p), least significant limb first.
    fn to_limbs(self) -> [u64; 4];

    /// The element with this integer value, on any field. The named fields above 2¹²⁸ also have
    /// `From<u128>`, and the smaller ones `TryFrom<u128>`.
    ///
    /// ```
    /// use hashloom_native::{Bn254, Field, Goldilocks};
    ///
    /// let wei = 20 * 10u128.pow(18);
    /// assert_eq!(Bn254::from(wei), "20000000000000000000".parse()?);
    /// assert!(Goldilocks::from_u128(wei).is_err());
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails unless the integer is below the modulus.
    fn from_u128(value: u128) -> Result<Self, Error> {
        Self::from_limbs(limbs::from_u128(value))
    }

    /// The element with these [`BYTES`](Self::BYTES) bytes, least significant first.
    ///
    /// ```
    /// use hashloom_native::{Field, Goldilocks};
    ///
    /// let element = Goldilocks::from_le_bytes(&[1, 2, 0, 0, 0, 0, 0, 0])?;
    /// assert_eq!(element.to_be_bytes(), [0, 0, 0, 0, 0, 0, 2, 1]);
    /// assert!(Goldilocks::from_le_bytes(&[1, 2]).is_err());
    /// assert!(Goldilocks::from_le_bytes(&[0xff; 8]).is_err());
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It refuses any other length, and an integer that is not below the modulus.
    fn from_le_bytes(bytes: &[u8]) -> Result<Self, Error> {
        decode(bytes.iter())
    }

    /// Like [`from_le_bytes`](Self::from_le_bytes), with the most significant byte first.
    ///
    /// # Errors
    /// It refuses any other length, and an integer that is not below the modulus.
    fn from_be_bytes(bytes: &[u8]) -> Result<Self, Error> {
        decode(bytes.iter().rev())
    }

    /// The integer with these bytes, most significant first, **mod p**. There may be any number of
    /// them. For a digest, this is Solidity's `uint256(digest) % p`.
    ///
    /// Many inputs give the same element, so it suits the output of a hash and not a value that
    /// must stay unique, such as a nullifier. Uniform bytes give a nearly uniform element only if
    /// they are about 16 more than [`BYTES`](Self::BYTES).
    ///
    /// ```
    /// use hashloom_native::{Bn254, Field};
    /// use sha3::{Digest, Keccak256};
    ///
    /// // The empty leaf of Tornado Cash.
    /// let leaf = "21663839004416932945382355908790599225266501822907911457504978515578255421292";
    /// assert_eq!(Bn254::from_be_bytes_reduced(&Keccak256::digest("tornado")), leaf.parse()?);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    fn from_be_bytes_reduced(bytes: &[u8]) -> Self {
        residue(bytes.iter())
    }

    /// Like [`from_be_bytes_reduced`](Self::from_be_bytes_reduced), with the least significant byte
    /// first.
    ///
    /// ```
    /// use hashloom_native::{Field, Goldilocks};
    ///
    /// let two_to_the_64 = Goldilocks::from_le_bytes_reduced(&[0, 0, 0, 0, 0, 0, 0, 0, 1]);
    /// assert_eq!(two_to_the_64, Goldilocks::from(u32::MAX));
    /// ```
    fn from_le_bytes_reduced(bytes: &[u8]) -> Self {
        residue(bytes.iter().rev())
    }

    /// A uniform element from `rng`, which is a generator of `rand` 0.10.
    ///
    /// ```
    /// use hashloom_native::{Bn254, Field};
    ///
    /// let rng = &mut rand::rng();
    /// assert_ne!(Bn254::random(rng), Bn254::random(rng));
    /// ```
    fn random<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
        let Ok(integer) = random::below(&Self::MODULUS, || rng.try_next_u64());
        Self::from_limbs(integer).expect("it is below the modulus")
    }

    /// A uniform element from the operating system's generator, with the `getrandom` feature.
    ///
    /// One element of a small field can be guessed. There, a secret needs
    /// [`DIGEST_WORDS`](Self::DIGEST_WORDS) of them.
    ///
    /// ```
    /// use hashloom_native::{Bn254, Field};
    ///
    /// let (secret, blinding) = (Bn254::random_secret()?, Bn254::random_secret()?);
    /// assert_ne!(secret, blinding);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails with [`Error::NoRandomness`] if that generator does.
    #[cfg(feature = "getrandom")]
    fn random_secret() -> Result<Self, Error> {
        let integer = random::below(&Self::MODULUS, getrandom::u64);
        Self::from_limbs(integer.map_err(|cause| Error::NoRandomness(alloc::format!("{cause}")))?)
    }

    /// The bytes of the element's integer value, least significant first.
    fn to_le_bytes(self) -> Self::Bytes {
        let mut bytes = Self::Bytes::default();
        bytes.as_mut().copy_from_slice(&limbs::to_le_bytes(&self.to_limbs())[..Self::BYTES]);
        bytes
    }

    /// The bytes of the element's integer value, most significant first.
    fn to_be_bytes(self) -> Self::Bytes {
        let mut bytes = self.to_le_bytes();
        bytes.as_mut().reverse();
        bytes
    }

    /// The multiplicative inverse, which zero lacks.
    ///
    /// It does the same work for every element, but a caller who looks at the `Option` branches on
    /// whether that was zero. For a secret that may be zero, use
    /// [`invert_or_zero`](Self::invert_or_zero).
    fn invert(self) -> Option<Self> {
        let is_zero = self.to_limbs().ct_eq(&[0; 4]);
        bool::from(!is_zero).then_some(self.invert_or_zero())
    }

    /// The multiplicative inverse, or zero for zero. It is x^(p − 2), and has no branch on x.
    fn invert_or_zero(self) -> Self {
        let (exponent, _) = limbs::sub(&Self::MODULUS, &[2, 0, 0, 0]);
        power(self, &exponent)
    }
}

/// The integer mod p, for constants whose specification asks for that.
pub(crate) fn reduce<F: Field>(integer: &BigUint) -> F {
    let residue = integer % limbs::to_biguint(&F::MODULUS);
    F::from_limbs(limbs::from_biguint(&residue)).expect("a residue is below the modulus")
}

/// Horner's rule in the field, which unlike a long division has no branch on the bytes.
fn residue<'a, F: Field>(highest_first: impl Iterator<Item = &'a u8>) -> F {
    let radix = F::from(256);
    highest_first.fold(F::ZERO, |high, &byte| high * radix + F::from(u32::from(byte)))
}

fn decode<'a, F: Field>(lowest_first: impl ExactSizeIterator<Item = &'a u8>) -> Result<F, Error> {
    let (expected, found) = (F::BYTES, lowest_first.len());
    if found != expected {
        return Err(Error::WrongLength { what: "an element", unit: "bytes", expected, found });
    }
    let mut bytes = [0; 32];
    bytes.iter_mut().zip(lowest_first).for_each(|(slot, &byte)| *slot = byte);
    F::from_limbs(limbs::from_le_bytes(&bytes))
}

/// One word of a state over the field `F`: an element, or a stand-in for one such as a wire of a
/// circuit. Code that is generic over `Word` runs natively and in every proof system.
///
/// Words support the ring operators, with each other and with constants of `F` on the right.
///
/// ```
/// use hashloom_native::{Field, Goldilocks, Word};
///
/// fn feistel<F: Field, W: Word<F>>(left: W, right: W, constant: F) -> [W; 2] {
///     [right + (left + constant).pow(7), left]
/// }
///
/// let [one, two] = [1u32, 2].map(Goldilocks::from);
/// assert_eq!(feistel(one, two, one), [Goldilocks::from(130u32), one]);
/// ```
pub trait Word<F: Field>:
    Sealed
    + Copy
    + From<F>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + Add<F, Output = Self>
    + Mul<F, Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + AddAssign<F>
{
    /// `self²`.
    #[inline(always)]
    fn square(self) -> Self {
        self * self
    }

    /// `2·self`.
    #[inline(always)]
    fn double(self) -> Self {
        self + self
    }

    /// `factor·self`, which natively is cheaper than a product with an arbitrary constant.
    #[inline(always)]
    fn times(self, factor: u32) -> Self {
        match F::BITS {
            ..=32 => self * F::from_le_bytes_reduced(&factor.to_le_bytes()),
            _ => self * F::from(factor),
        }
    }

    /// `self` to the power `exponent`. The time taken depends on the exponent.
    #[inline(always)]
    fn pow(self, exponent: u64) -> Self {
        match exponent {
            3 => self.square() * self,
            5 => self.square().square() * self,
            7 => {
                let square = self.square();
                square.square() * (square * self)
            }
            _ => power(self, &[exponent, 0, 0, 0]),
        }
    }

    /// The sum of the words.
    #[inline(always)]
    fn sum(words: &[Self]) -> Self {
        words.iter().copied().reduce(Add::add).unwrap_or(F::ZERO.into())
    }

    /// `Σ coefficients[i]·words[i]`, as far as the shorter slice goes.
    #[inline(always)]
    fn dot(coefficients: &[F], words: &[Self]) -> Self {
        let terms = words.iter().zip(coefficients).map(|(&word, &c)| word * c);
        terms.reduce(Add::add).unwrap_or(F::ZERO.into())
    }

    /// Replaces each word by its root. A circuit witnesses the root y and constrains yᵈ = x.
    fn roots(words: &mut [Self], root: &Root<F>);

    /// Splits the words into digits, sends each digit through an S-box, and joins them again.
    fn bar(words: &mut [Self], bar: &Bar<F>);

    /// Asks circuits to store each word in a cell, unless it is a linear function of cells.
    ///
    /// A long expression makes a gate of high degree. Once its value is in a cell, later rounds
    /// start again from degree 1. This is advice on cost and never changes a value. Backends also
    /// do it by themselves wherever a product would pass their degree limit.
    #[inline(always)]
    fn materialize(words: &mut [Self]) {
        Self::materialize_above(1, words);
    }

    /// Like [`materialize`](Self::materialize), for the words whose degree is above `degree`.
    #[inline(always)]
    fn materialize_above(degree: u32, words: &mut [Self]) {
        let _ = (degree, words);
    }
}

/// Square and multiply, from the top bit of the exponent down.
pub(crate) fn power<F: Field, W: Word<F>>(base: W, exponent: &Limbs) -> W {
    let Some(top) = limbs::bits(exponent).checked_sub(1) else {
        return F::ONE.into();
    };
    (0..top).rev().fold(base, |result, bit| {
        if limbs::bit(exponent, bit) { result.square() * base } else { result.square() }
    })
}

/// The inverse of the map x ↦ xᵈ on `F`, for [`Word::roots`].
///
/// It exists only for a degree coprime to p − 1. That is what leaves a prover one choice of root.
///
/// ```
/// use hashloom_native::{Goldilocks, Root, Word};
///
/// let mut words = [Goldilocks::from(128u32)];
/// Goldilocks::roots(&mut words, &Root::new(7)?);
/// assert_eq!(words, [Goldilocks::from(2u32)]);
/// assert!(Root::<Goldilocks>::new(5).is_err());
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Root<F> {
    degree: u64,
    pub(crate) inverse_exponent: Limbs,
    field: PhantomData<F>,
}

impl<F: Field> Root<F> {
    /// The root of the given degree.
    ///
    /// # Errors
    /// It fails unless the degree is at least 3 and coprime to p − 1.
    pub fn new(degree: u64) -> Result<Self, Error> {
        let order = limbs::to_biguint(&F::MODULUS) - 1u32;
        match BigUint::from(degree).modinv(&order) {
            Some(inverse) if degree >= 3 => Ok(Self {
                degree,
                inverse_exponent: limbs::from_biguint(&inverse),
                field: PhantomData,
            }),
            _ => Err(Error::InvalidParameters(alloc::format!(
                "the exponent {degree} must be at least 3 and coprime to p - 1 on {}",
                F::NAME
            ))),
        }
    }

    /// The degree d.
    pub fn degree(&self) -> u64 {
        self.degree
    }
}

const MAX_DIGITS: usize = 32;

/// An S-box that ring operations cannot express, for [`Word::bar`](crate::Word::bar).
///
/// Each word is split into the digits of its integer value in [0, p), most significant first. The
/// digits of all the words, side by side, may be rotated. Each digit goes through a small map,
/// and the digits are joined into words again, mod p.
///
/// ```
/// use hashloom_native::{Bar, Goldilocks, Word};
///
/// let mut words = [Goldilocks::from(0x0103u32)];
/// Goldilocks::bar(&mut words, &Bar::CHI);
/// assert_eq!(words, [Goldilocks::from(0x0216u32)]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bar<F> {
    shape: BarShape,
    field: PhantomData<F>,
}

impl<F: Field> Bar<F> {
    /// Monolith's Bar: the χ-like map T on every byte.
    pub const CHI: Self = Self::bytes(DigitMap::Chi, 0);
    /// Skyscraper's Bar: all bytes move forward by half a word, then T acts on each.
    pub const ROTATED_CHI: Self = Self::bytes(DigitMap::Chi, F::BYTES / 2);
    /// The split-and-lookup map of Tip5: v ↦ (v + 1)³ − 1 mod 257 on every byte.
    pub const CUBE: Self = Self::bytes(DigitMap::Cube, 0);

    const fn bytes(map: DigitMap, rotation: usize) -> Self {
        const RADICES: &[u16] = &[256; MAX_DIGITS];
        Self::new(BarShape { radices: RADICES.split_at(F::BYTES).0, map, rotation })
    }

    pub(crate) const fn new(shape: BarShape) -> Self {
        Self { shape, field: PhantomData }
    }

    pub(crate) fn shape(&self) -> &BarShape {
        &self.shape
    }
}
