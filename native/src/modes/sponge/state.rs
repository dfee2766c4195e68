//! Absorbing, padding and squeezing.

use alloc::vec::Vec;

use sha3::{Digest as _, Sha3_256};

use super::bytes::{pack_word, word_bytes};
use crate::modes::duplex::Slot;
use crate::modes::lanes::Lanes;
use crate::modes::{Digest, Machine};
use crate::{Error, Field, Instance};

/// What a message consists of. Each kind has its own initial values.
#[derive(Clone, Copy)]
pub(super) enum Alphabet {
    Elements = 0,
    Bytes = 1,
}

/// A sponge on any machine's words.
#[derive(Clone)]
pub struct SpongeState<F, W> {
    pub(super) lanes: Lanes<F, W>,
    /// The words added to the rate since the last permutation. A full block waits, since its
    /// padding depends on whether more follows.
    absorbed: usize,
    /// The words at the end of the rate that are output and have not been taken.
    unread: usize,
}

impl<F: Field, W: Clone> SpongeState<F, W> {
    /// An empty sponge for elements.
    pub fn new(instance: &Instance<F>, domain: &[u8]) -> Result<Self, Error> {
        Self::start(instance, Alphabet::Elements, domain)
    }

    pub(super) fn start(
        instance: &Instance<F>,
        alphabet: Alphabet,
        domain: &[u8],
    ) -> Result<Self, Error> {
        let seed = Sha3_256::new_with_prefix(b"hashloom sponge 1").chain_update([alphabet as u8]);
        let seed = seed.chain_update(domain).finalize();
        let lanes = Lanes::new(instance, seed.chunks(word_bytes::<F>()).map(pack_word))?;
        Ok(Self { lanes, absorbed: 0, unread: 0 })
    }

    /// Appends `words` to the message.
    #[inline]
    pub fn absorb<M: Machine<Field = F, Word = W>>(
        &mut self,
        machine: &mut M,
        words: &[W],
    ) -> Result<(), M::Error> {
        words.iter().try_for_each(|word| self.absorb_slot(machine, Slot::Word(word.clone())))
    }

    #[inline]
    pub(super) fn absorb_slot<M: Machine<Field = F, Word = W>>(
        &mut self,
        machine: &mut M,
        word: Slot<F, W>,
    ) -> Result<(), M::Error> {
        if self.absorbed == self.lanes.rate() {
            self.lanes.permute(machine)?;
            self.absorbed = 0;
        }
        self.lanes.at(self.absorbed).add(machine, word)?;
        self.absorbed += 1;
        self.unread = 0;
        Ok(())
    }

    /// Ends a message, and makes a block of output.
    ///
    /// The mark in the capacity keeps a padded block apart from a message that merely looks like
    /// one, so output cannot be extended, and a full last block needs no block of padding.
    pub(super) fn close<M: Machine<Field = F, Word = W>>(
        &mut self,
        machine: &mut M,
    ) -> Result<(), M::Error> {
        let is_full = self.absorbed == self.lanes.rate();
        if !is_full {
            self.lanes.at(self.absorbed).add(machine, Slot::Known(F::ONE))?;
        }
        self.lanes.capacity().add(machine, Slot::Known(F::from(1 + u32::from(is_full))))?;
        self.lanes.permute(machine)?;
        (self.absorbed, self.unread) = (0, self.lanes.rate());
        Ok(())
    }

    pub(super) fn squeeze_word<M: Machine<Field = F, Word = W>>(
        &mut self,
        machine: &mut M,
    ) -> Result<W, M::Error> {
        if self.unread == 0 {
            self.close(machine)?;
        }
        let position = self.lanes.rate() - self.unread;
        self.unread -= 1;
        self.lanes.at(position).word(machine)
    }

    /// The next `count` words of output.
    pub fn squeeze<M: Machine<Field = F, Word = W>>(
        &mut self,
        machine: &mut M,
        count: usize,
    ) -> Result<Vec<W>, M::Error> {
        (0..count).map(|_| self.squeeze_word(machine)).collect()
    }

    pub(super) fn digest<M: Machine<Field = F, Word = W>>(
        &mut self,
        machine: &mut M,
    ) -> Result<Digest<W>, M::Error> {
        let words = (0..F::DIGEST_WORDS).map(|_| self.squeeze_word(machine));
        words.collect::<Result<_, _>>().map(Digest)
    }
}

/// What [`Sponge::hash`](super::Sponge::hash) computes.
pub fn sponge_hash<M: Machine>(
    machine: &mut M,
    domain: &[u8],
    message: &[M::Word],
) -> Result<Digest<M::Word>, M::Error> {
    let mut state = SpongeState::new(machine.instance(), domain)?;
    state.absorb(machine, message)?;
    state.digest(machine)
}
