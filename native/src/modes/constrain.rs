//! What a mode needs in order to take a prover's word for nothing.

use alloc::vec::Vec;

use subtle::{Choice, ConstantTimeEq};

use super::{Machine, Native};
use crate::field::limbs;
use crate::{Error, Field};

/// A [`Machine`] that can also multiply and assert. A circuit turns an assertion into constraints.
/// Native code checks it, and fails with [`Error::Rejected`] and the `fault` that it was given.
pub trait Constrain: Machine {
    /// `a·b + c`.
    fn mul_add(
        &mut self,
        a: &Self::Word,
        b: &Self::Word,
        c: &Self::Word,
    ) -> Result<Self::Word, Self::Error>;

    /// Exchanges two nodes of one length if `bit` is 1, and asserts that it is 0 or 1.
    fn swap(
        &mut self,
        bit: &Self::Word,
        left: &mut [Self::Word],
        right: &mut [Self::Word],
    ) -> Result<(), Self::Error>;

    /// For each i below `count`, whether `word` is i. These are hints: the caller constrains them.
    fn hint_one_hot(
        &mut self,
        word: &Self::Word,
        count: u32,
    ) -> Result<Vec<Self::Word>, Self::Error>;

    /// Asserts that two slices of one length are equal.
    fn assert_equal(
        &mut self,
        left: &[Self::Word],
        right: &[Self::Word],
        fault: &'static str,
    ) -> Result<(), Self::Error>;

    /// Asserts that `word` is below 2^`bits`, where 0 < `bits` < [`Field::BITS`].
    fn assert_bits(
        &mut self,
        word: &Self::Word,
        bits: u32,
        fault: &'static str,
    ) -> Result<(), Self::Error>;
}

impl<F: Field> Constrain for Native<'_, F> {
    fn mul_add(&mut self, a: &F, b: &F, c: &F) -> Result<F, Error> {
        Ok(*a * *b + *c)
    }

    fn swap(&mut self, bit: &F, left: &mut [F], right: &mut [F]) -> Result<(), Error> {
        self.assert_bits(bit, 1, "a path bit is neither 0 nor 1")?;
        if *bit == F::ONE {
            left.swap_with_slice(right);
        }
        Ok(())
    }

    fn hint_one_hot(&mut self, word: &F, count: u32) -> Result<Vec<F>, Error> {
        Ok((0..count).map(|i| u32::from(*word == i.into()).into()).collect())
    }

    /// Takes the same time wherever the slices differ, since they may be authentication tags.
    fn assert_equal(&mut self, left: &[F], right: &[F], fault: &'static str) -> Result<(), Error> {
        let words = left.iter().zip(right).map(|(a, b)| a.to_limbs().ct_eq(&b.to_limbs()));
        let equal =
            words.fold(Choice::from(u8::from(left.len() == right.len())), |all, one| all & one);
        bool::from(equal).then_some(()).ok_or(Error::Rejected(fault))
    }

    fn assert_bits(&mut self, word: &F, bits: u32, fault: &'static str) -> Result<(), Error> {
        (limbs::bits(&word.to_limbs()) <= bits).then_some(()).ok_or(Error::Rejected(fault))
    }
}

/// The integer as an element, if it is below p.
pub(super) fn element<F: Field>(integer: u64) -> Result<F, Error> {
    F::from_limbs([integer, 0, 0, 0])
}
