//! The state of a sponge.

use super::Machine;
use super::machine::append_key;
use crate::Field;
use crate::permutation::State;

/// A word that may be a known constant. Circuits add constants, zeros above all, for nothing.
#[derive(Clone)]
pub(super) enum Slot<F, W> {
    Known(F),
    Word(W),
}

pub(super) type SlotOf<M> = Slot<<M as Machine>::Field, <M as Machine>::Word>;

impl<F: Field, W: Clone> Slot<F, W> {
    #[inline]
    pub(super) fn word<M>(&self, machine: &mut M) -> Result<W, M::Error>
    where
        M: Machine<Field = F, Word = W>,
    {
        match self {
            Self::Known(value) => machine.constant(*value),
            Self::Word(word) => Ok(word.clone()),
        }
    }

    #[inline]
    pub(super) fn add<M>(&mut self, machine: &mut M, addend: Self) -> Result<(), M::Error>
    where
        M: Machine<Field = F, Word = W>,
    {
        *self = match (&*self, addend) {
            (_, Self::Known(zero)) if zero == F::ZERO => return Ok(()),
            (Self::Known(zero), addend) if *zero == F::ZERO => addend,
            (Self::Known(left), Self::Known(right)) => Self::Known(*left + right),
            (left, right) => {
                let (left, right) = (left.word(machine)?, right.word(machine)?);
                Self::Word(machine.add(&left, &right)?)
            }
        };
        Ok(())
    }
}

/// Permutes `slots` under `key`, or under the zero key.
#[inline]
pub(super) fn permute_slots<M: Machine>(
    machine: &mut M,
    slots: &mut [SlotOf<M>],
    key: Option<&[M::Word]>,
) -> Result<(), M::Error> {
    let mut state = State::new();
    for slot in &*slots {
        state.push(slot.word(machine)?);
    }
    append_key(machine, &mut state, key)?;
    machine.permute(&mut state)?;
    slots.iter_mut().zip(state).for_each(|(slot, word)| *slot = Slot::Word(word));
    Ok(())
}
