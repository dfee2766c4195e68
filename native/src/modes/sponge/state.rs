//! Absorbing, padding and squeezing.

use alloc::vec::Vec;
use core::fmt;
use core::ops::DerefMut;

use sha3::{Digest as _, Sha3_256};

use super::packing::{pack_word, word_bytes};
use crate::builder::{Builder, Gadget};
use crate::modes::duplex::{Duplex, Slot};
use crate::{Digest, Error, Field, Instance};

/// What a message consists of. Each kind has its own initial values.
#[derive(Clone, Copy)]
pub(super) enum Alphabet {
    Elements = 0,
    Bytes = 1,
}

/// The native [`Sponge`](crate::Sponge) on the words of a builder, from [`Gadget::sponge`].
///
/// # Errors
/// [`new`](Self::new) fails on an instance that is too narrow, and the rest where the builder does.
#[derive(Clone)]
pub struct SpongeState<F: Field, W> {
    pub(super) duplex: Duplex<F, W>,
    /// The words added to the rate since the last permutation. A full block waits, since its
    /// padding depends on whether more follows.
    absorbed: usize,
    /// The words at the end of the rate that are output and have not been taken.
    unread: usize,
}

impl<F: Field, W: Clone> SpongeState<F, W> {
    /// The instance that the sponge calls.
    pub fn instance(&self) -> &Instance<F> {
        &self.duplex.instance
    }

    /// An empty sponge, as [`Sponge::new`](crate::Sponge::new) makes it.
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
        let duplex = match F::IS_SMALL {
            // Words of 3 bytes would keep 192 bits, and two domains would collide after 2⁹⁶ tries.
            true => Duplex::new(instance, seed.chunks(F::BYTES).map(F::from_le_bytes_reduced)),
            false => Duplex::new(instance, seed.chunks(word_bytes::<F>()).map(pack_word)),
        }?;
        Ok(Self { duplex, absorbed: 0, unread: 0 })
    }

    /// Appends `words` to the message.
    #[inline]
    pub fn absorb<B: Builder<Field = F, Word = W>>(
        &mut self,
        b: &mut B,
        words: &[W],
    ) -> Result<(), B::Error> {
        words.iter().try_for_each(|word| self.absorb_slot(b, Slot::Word(word.clone())))
    }

    #[inline]
    pub(super) fn absorb_slot<B: Builder<Field = F, Word = W>>(
        &mut self,
        b: &mut B,
        word: Slot<F, W>,
    ) -> Result<(), B::Error> {
        if self.absorbed == self.duplex.rate() {
            self.duplex.permute(b)?;
            self.absorbed = 0;
        }
        self.duplex.at(self.absorbed).add(b, word)?;
        self.absorbed += 1;
        self.unread = 0;
        Ok(())
    }

    /// Ends a message, and makes a block of output.
    ///
    /// The mark in the capacity keeps a padded block apart from a message that merely looks like
    /// one, so output cannot be extended, and a full last block needs no block of padding.
    pub(super) fn close<B: Builder<Field = F, Word = W>>(
        &mut self,
        b: &mut B,
    ) -> Result<(), B::Error> {
        let is_full = self.absorbed == self.duplex.rate();
        if !is_full {
            self.duplex.at(self.absorbed).add(b, Slot::Known(F::ONE))?;
        }
        self.duplex.capacity().add(b, Slot::Known(F::from(1 + u32::from(is_full))))?;
        self.duplex.permute(b)?;
        (self.absorbed, self.unread) = (0, self.duplex.rate());
        Ok(())
    }

    pub(super) fn squeeze_word<B: Builder<Field = F, Word = W>>(
        &mut self,
        b: &mut B,
    ) -> Result<W, B::Error> {
        if self.unread == 0 {
            self.close(b)?;
        }
        let position = self.duplex.rate() - self.unread;
        self.unread -= 1;
        self.duplex.at(position).word(b)
    }

    /// The next `count` words of output.
    pub fn squeeze<B: Builder<Field = F, Word = W>>(
        &mut self,
        b: &mut B,
        count: usize,
    ) -> Result<Vec<W>, B::Error> {
        (0..count).map(|_| self.squeeze_word(b)).collect()
    }

    pub(super) fn digest<B: Builder<Field = F, Word = W>>(
        &mut self,
        b: &mut B,
    ) -> Result<Digest<W>, B::Error> {
        let words = (0..F::DIGEST_WORDS).map(|_| self.squeeze_word(b));
        words.collect::<Result<_, _>>().map(Digest)
    }
}

impl<B: Builder, H: DerefMut<Target = B>> Gadget<'_, B, H> {
    /// An empty streaming sponge, as [`Sponge::new`](crate::Sponge::new) makes it.
    pub fn sponge(&self, domain: &[u8]) -> Result<SpongeState<B::Field, B::Word>, B::Error> {
        Ok(SpongeState::new(self.instance, domain)?)
    }

    /// The digest of `message`, as [`Sponge::hash`](crate::Sponge::hash) computes it.
    pub fn sponge_hash(
        &mut self,
        domain: &[u8],
        message: &[B::Word],
    ) -> Result<Digest<B::Word>, B::Error> {
        let mut state = self.sponge(domain)?;
        state.absorb(&mut *self.builder, message)?;
        state.digest(&mut *self.builder)
    }
}

/// Leaves out the state, which may be secret.
impl<F: Field, W: Clone> fmt::Debug for SpongeState<F, W> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("SpongeState").field("instance", self.instance()).finish_non_exhaustive()
    }
}
