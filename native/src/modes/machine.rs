//! What a mode needs from the place where it runs.

use alloc::vec::Vec;

use super::Fold;
use crate::field::limbs;
use crate::permutation::State;
use crate::{Error, Field, Instance};

/// Native code or a circuit, set up to run one instance.
pub trait Machine {
    /// The instance's field.
    type Field: Field;
    /// An element, or the cell that holds one.
    type Word: Clone;
    /// What can go wrong.
    type Error: From<Error>;

    /// The instance that [`permute`](Self::permute) runs.
    fn instance(&self) -> &Instance<Self::Field>;

    /// A word that is constrained to be `value`.
    fn constant(&mut self, value: Self::Field) -> Result<Self::Word, Self::Error>;

    /// `left + right`.
    fn add(&mut self, left: &Self::Word, right: &Self::Word) -> Result<Self::Word, Self::Error>;

    /// `factor·word + addend`. This doubles and adds, so a machine that can multiply overrides it.
    fn add_multiple(
        &mut self,
        factor: Self::Field,
        word: &Self::Word,
        addend: &Self::Word,
    ) -> Result<Self::Word, Self::Error> {
        let (factor, mut power, mut sum) = (factor.to_limbs(), word.clone(), addend.clone());
        for bit in 0..limbs::bits(&factor) {
            if limbs::bit(&factor, bit) {
                sum = self.add(&sum, &power)?;
            }
            power = self.add(&power, &power)?;
        }
        Ok(sum)
    }

    /// Permutes `state`: the instance's width, then its key words, which stay.
    fn permute(&mut self, state: &mut [Self::Word]) -> Result<(), Self::Error>;

    /// The digest that `fold` takes from the permuted `state`, if the backend has gates that give
    /// it for less than [`permute`](Self::permute) and [`add`](Self::add) cost.
    #[inline]
    fn permute_and_fold(
        &mut self,
        state: &[Self::Word],
        fold: Fold,
    ) -> Result<Option<Vec<Self::Word>>, Self::Error> {
        let _ = (state, fold);
        Ok(None)
    }

    /// Constrains `bit` to be 0 or 1, makes the `swap` if it is 1, and permutes `state`. Returns
    /// the permuted words, or the digest that `fold` takes from the swapped state and from them.
    /// Returns `None` if the backend has nothing better than doing these one by one.
    #[inline]
    fn swap_and_permute(
        &mut self,
        state: &[Self::Word],
        swap: Swap,
        bit: &Self::Word,
        fold: Option<Fold>,
    ) -> Result<Option<Vec<Self::Word>>, Self::Error> {
        let _ = (state, swap, bit, fold);
        Ok(None)
    }
}

/// The exchange of two nodes that lie side by side in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Swap {
    /// Where the first node starts.
    pub start: usize,
    /// The length of a node.
    pub words: usize,
}

/// Runs on field elements.
#[derive(Debug)]
pub struct Native<'a, F: Field>(pub &'a Instance<F>);

impl<F: Field> Machine for Native<'_, F> {
    type Field = F;
    type Word = F;
    type Error = Error;

    #[inline]
    fn instance(&self) -> &Instance<F> {
        self.0
    }

    #[inline]
    fn constant(&mut self, value: F) -> Result<F, Error> {
        Ok(value)
    }

    #[inline]
    fn add(&mut self, left: &F, right: &F) -> Result<F, Error> {
        Ok(*left + *right)
    }

    #[inline]
    fn add_multiple(&mut self, factor: F, word: &F, addend: &F) -> Result<F, Error> {
        Ok(factor * *word + *addend)
    }

    #[inline]
    fn permute(&mut self, state: &mut [F]) -> Result<(), Error> {
        self.0.permute_unchecked(state);
        Ok(())
    }
}

/// Permutes `state` under `key`, or under the zero key.
#[inline]
pub fn permute<M: Machine>(
    machine: &mut M,
    state: &mut [M::Word],
    key: Option<&[M::Word]>,
) -> Result<(), M::Error> {
    Error::check_elements("the permutation", machine.instance().width(), state.len())?;
    if key.is_none() && machine.instance().key_words() == 0 {
        return machine.permute(state);
    }
    let mut keyed: State<_> = state.iter().cloned().collect();
    append_key(machine, &mut keyed, key)?;
    machine.permute(&mut keyed)?;
    state.clone_from_slice(&keyed[..state.len()]);
    Ok(())
}

/// Puts `key`, or the zero key, after a state.
#[inline]
pub(super) fn append_key<M: Machine>(
    machine: &mut M,
    state: &mut State<M::Word>,
    key: Option<&[M::Word]>,
) -> Result<(), M::Error> {
    let key_words = machine.instance().key_words();
    if let Some(key) = key {
        Error::check_elements("the key", key_words, key.len())?;
        state.extend(key.iter().cloned());
    } else {
        for _ in 0..key_words {
            state.push(machine.constant(M::Field::ZERO)?);
        }
    }
    Ok(())
}
