//! The state that our own sponge and SAFE share: a capacity, and then a rate.

use core::hint::black_box;
use core::iter::repeat;

use super::Machine;
use super::duplex::{Slot, permute_slots};
use crate::permutation::State;
use crate::{Error, Field, Instance};

/// [`Field::DIGEST_WORDS`] words of capacity, and at least as many of rate.
#[derive(Clone)]
pub(super) struct Lanes<F, W>(State<Slot<F, W>>);

impl<F: Field, W: Clone> Lanes<F, W> {
    /// A state with the first words of `capacity` in its capacity, and zeros in its rate.
    pub(super) fn new(
        instance: &Instance<F>,
        capacity: impl Iterator<Item = F>,
    ) -> Result<Self, Error> {
        let (width, least) = (instance.width(), 2 * F::DIGEST_WORDS);
        if width < least {
            let reason = alloc::format!(
                "has width {width}, and a sponge needs {least} for its capacity and rate"
            );
            return Err(instance.lacks(reason));
        }
        let words = capacity.take(F::DIGEST_WORDS).chain(repeat(F::ZERO));
        Ok(Self(words.take(width).map(Slot::Known).collect()))
    }

    #[inline]
    pub(super) fn rate(&self) -> usize {
        self.0.len() - F::DIGEST_WORDS
    }

    /// A word of the rate.
    #[inline]
    pub(super) fn at(&mut self, position: usize) -> &mut Slot<F, W> {
        &mut self.0[F::DIGEST_WORDS + position]
    }

    /// The first word of the capacity.
    pub(super) fn capacity(&mut self) -> &mut Slot<F, W> {
        &mut self.0[0]
    }

    #[inline]
    pub(super) fn permute<M: Machine<Field = F, Word = W>>(
        &mut self,
        machine: &mut M,
    ) -> Result<(), M::Error> {
        // A circuit's sponge is handed its machine anew at every call.
        Error::check_elements("the permutation", machine.instance().width(), self.0.len())?;
        permute_slots(machine, &mut self.0, None)
    }

    /// Overwrites the state, in a way that the optimiser does not take for a dead store.
    pub(super) fn wipe(&mut self) {
        self.0.fill(Slot::Known(F::ZERO));
        black_box(&mut self.0);
    }
}
