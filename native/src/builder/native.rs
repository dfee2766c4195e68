//! Running a circuit on field elements.

use alloc::vec::Vec;

use subtle::{Choice, ConstantTimeEq};

use super::define::Circuit;
use super::interface::{Builder, check_bits};
use super::values::{Advice, Hint};
use crate::field::limbs;
use crate::groestl::{self, Hasher, Size};
use crate::hash::Instance;
use crate::{Error, Field};

/// Runs `circuit` natively, and returns its public values. To learn which line of the circuit fails,
/// call [`diagnose`](super::diagnose) instead.
///
/// # Errors
/// An assertion that fails gives [`Error::Rejected`] with its fault, and an input without a value
/// gives [`Error::MissingValue`].
pub fn check<C: Circuit>(circuit: &C) -> Result<Vec<C::Field>, Error> {
    let mut native = Native::new();
    circuit.define(&mut native).map(|()| native.public)
}

/// The builder whose words are field elements. It checks each assertion at once.
///
/// ```
/// use hashloom_native::Goldilocks;
/// use hashloom_native::builder::{Builder, Native};
///
/// let is_less = Native::new().is_less_than(&Goldilocks::from(3u32), &-Goldilocks::from(3u32))?;
/// assert_eq!(*is_less.word(), Goldilocks::from(1u32));
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Native<F> {
    public: Vec<F>,
}

impl<F: Field> Native<F> {
    /// A builder with no public values yet.
    #[inline]
    pub const fn new() -> Self {
        Self { public: Vec::new() }
    }

    fn bytes(&mut self, words: &[F]) -> Result<Vec<u8>, Error> {
        words.iter().try_for_each(|word| self.assert_bits(word, 8, "a byte is above 255"))?;
        Ok(words.iter().map(|word| word.to_limbs()[0] as u8).collect())
    }
}

fn words<F: Field>(bytes: &[u8]) -> Vec<F> {
    bytes.iter().map(|&byte| u32::from(byte).into()).collect()
}

impl<F: Field> Builder for Native<F> {
    type Field = F;
    type Word = F;
    type Error = Error;

    fn witness(&mut self, values: &[Option<F>]) -> Result<Vec<F>, Error> {
        values.iter().map(|value| value.ok_or(Error::MissingValue)).collect()
    }

    fn expose(&mut self, words: &[F]) -> Result<(), Error> {
        self.public.extend(words);
        Ok(())
    }

    #[inline]
    fn constant(&mut self, value: F) -> Result<F, Error> {
        Ok(value)
    }

    #[inline]
    fn mul_add(&mut self, a: &F, b: &F, c: &F) -> Result<F, Error> {
        Ok(*a * *b + *c)
    }

    /// It takes the same time wherever the slices differ, since they may be authentication tags.
    fn assert_equal(&mut self, left: &[F], right: &[F], fault: &'static str) -> Result<(), Error> {
        Error::check_elements("a comparison", left.len(), right.len())?;
        let words = left.iter().zip(right).map(|(a, b)| a.to_limbs().ct_eq(&b.to_limbs()));
        let equal = words.fold(Choice::from(1), |all, one| all & one);
        bool::from(equal).then_some(()).ok_or(Error::Rejected(fault))
    }

    fn hint(&mut self, hint: Hint, word: &F) -> Result<Vec<F>, Error> {
        self.witness(&hint.values(Some(*word)))
    }

    fn advise(&mut self, advice: &Advice<F>, words: &[F]) -> Result<Vec<F>, Error> {
        self.witness(&advice.values(words.iter().copied().map(Some)))
    }

    #[inline]
    fn call(&mut self, instance: &Instance<F>, state: &mut [F]) -> Result<(), Error> {
        instance.check_call(state.len())?;
        instance.permute_unchecked(state);
        Ok(())
    }

    #[inline]
    fn add(&mut self, left: &F, right: &F) -> Result<F, Error> {
        Ok(*left + *right)
    }

    fn assert_bits(&mut self, word: &F, bits: u32, fault: &'static str) -> Result<(), Error> {
        check_bits::<F>(bits)?;
        (limbs::bits(&word.to_limbs()) <= bits).then_some(()).ok_or(Error::Rejected(fault))
    }

    fn groestl(&mut self, size: Size, message: &[F]) -> Result<Vec<F>, Error> {
        Ok(words(&Hasher::digest(size, &self.bytes(message)?)))
    }

    fn groestl_compress(&mut self, chaining: &[F], block: &[F]) -> Result<Vec<F>, Error> {
        let mut chaining = self.bytes(chaining)?;
        groestl::compress(&mut chaining, &self.bytes(block)?)?;
        Ok(words(&chaining))
    }
}
