//! The state of a sponge.

use core::hint::black_box;
use core::iter::repeat;
use core::ops::DerefMut;

use crate::builder::{Builder, Gadget};
use crate::field::State;
use crate::{Error, Field, Instance};

/// A word that may be a known constant. Circuits add constants, zeros above all, for nothing.
#[derive(Clone)]
pub(super) enum Slot<F, W> {
    Known(F),
    Word(W),
}

pub(super) type SlotOf<B> = Slot<<B as Builder>::Field, <B as Builder>::Word>;

impl<F: Field, W: Clone> Slot<F, W> {
    #[inline]
    pub(super) fn word<B>(&self, b: &mut B) -> Result<W, B::Error>
    where
        B: Builder<Field = F, Word = W>,
    {
        match self {
            Self::Known(value) => b.constant(*value),
            Self::Word(word) => Ok(word.clone()),
        }
    }

    #[inline]
    pub(super) fn add<B>(&mut self, b: &mut B, addend: Self) -> Result<(), B::Error>
    where
        B: Builder<Field = F, Word = W>,
    {
        *self = match (&*self, addend) {
            (_, Self::Known(zero)) if zero == F::ZERO => return Ok(()),
            (Self::Known(zero), addend) if *zero == F::ZERO => addend,
            (Self::Known(left), Self::Known(right)) => Self::Known(*left + right),
            (left, right) => {
                let (left, right) = (left.word(b)?, right.word(b)?);
                Self::Word(b.add(&left, &right)?)
            }
        };
        Ok(())
    }
}

/// Permutes `slots` under `key`, or under the zero key.
#[inline]
pub(super) fn permute_slots<B: Builder>(
    gadget: &mut Gadget<'_, B, impl DerefMut<Target = B>>,
    slots: &mut [SlotOf<B>],
    key: Option<&[B::Word]>,
) -> Result<(), B::Error> {
    let mut state = State::new();
    for slot in &*slots {
        state.push(slot.word(&mut *gadget.builder)?);
    }
    gadget.append_key(&mut state, key)?;
    gadget.call(&mut state)?;
    // Moving the whole state would copy its unused room too.
    slots.iter_mut().zip(state.drain(..)).for_each(|(slot, word)| *slot = Slot::Word(word));
    Ok(())
}

/// The state that our own sponge and SAFE share: [`Field::DIGEST_WORDS`] words of capacity, and
/// then at least as many of rate.
#[derive(Clone)]
pub(super) struct Duplex<F: Field, W> {
    pub(super) instance: Instance<F>,
    words: State<Slot<F, W>>,
}

impl<F: Field, W: Clone> Duplex<F, W> {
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
        Ok(Self { instance: instance.clone(), words: words.take(width).map(Slot::Known).collect() })
    }

    #[inline]
    pub(super) fn rate(&self) -> usize {
        self.words.len() - F::DIGEST_WORDS
    }

    /// A word of the rate.
    #[inline]
    pub(super) fn at(&mut self, position: usize) -> &mut Slot<F, W> {
        &mut self.words[F::DIGEST_WORDS + position]
    }

    /// The first word of the capacity.
    pub(super) fn capacity(&mut self) -> &mut Slot<F, W> {
        &mut self.words[0]
    }

    #[inline]
    pub(super) fn permute<B: Builder<Field = F, Word = W>>(
        &mut self,
        b: &mut B,
    ) -> Result<(), B::Error> {
        permute_slots(&mut b.gadget(&self.instance), &mut self.words, None)
    }

    /// Overwrites the state, in a way that the optimiser does not take for a dead store.
    pub(super) fn wipe(&mut self) {
        self.words.fill(Slot::Known(F::ZERO));
        black_box(&mut self.words);
    }
}
