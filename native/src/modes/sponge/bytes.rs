//! The sponge on bytes.

use alloc::vec::Vec;
use core::fmt;
use core::ops::DerefMut;

use arrayvec::ArrayVec;

use super::elements::{INFALLIBLE, Sponge};
use super::packing::{pack_word, packed_words, terminator, word_bytes};
use super::state::{Alphabet, SpongeState};
use crate::builder::{Builder, Gadget, Native, join};
use crate::modes::duplex::Slot;
use crate::{Digest, Error, Field, Instance};

/// A streaming hash of bytes, in constant memory.
///
/// Its output is unrelated to that of any [`Sponge`] on elements, even in the same domain.
///
/// ```
/// use hashloom_native::{ByteSponge, instances::MONOLITH_GOLDILOCKS_T12 as HASH};
///
/// let mut sponge = ByteSponge::new(&HASH, b"example")?;
/// sponge.absorb(b"hello, ");
/// sponge.absorb(b"world");
/// assert_eq!(sponge.finish().digest(), ByteSponge::hash(&HASH, b"example", b"hello, world")?);
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone)]
pub struct ByteSponge<F: Field> {
    sponge: Sponge<F>,
    /// Fewer bytes than make a word.
    pending: ArrayVec<u8, 31>,
}

/// # Errors
/// Making a sponge fails where [`Sponge::new`] does.
impl<F: Field> ByteSponge<F> {
    /// An empty sponge, on the terms of [`Sponge::new`].
    pub fn new(instance: &Instance<F>, domain: &[u8]) -> Result<Self, Error> {
        let state = SpongeState::start(instance, Alphabet::Bytes, domain)?;
        Ok(Self { sponge: Sponge { state }, pending: ArrayVec::new() })
    }

    /// The first [`Field::DIGEST_WORDS`] words that a new sponge gives after `message`.
    pub fn hash(instance: &Instance<F>, domain: &[u8], message: &[u8]) -> Result<Digest<F>, Error> {
        let mut sponge = Self::new(instance, domain)?;
        sponge.absorb(message);
        Ok(sponge.finish().digest())
    }

    /// Appends `bytes` to the message.
    pub fn absorb(&mut self, mut bytes: &[u8]) {
        if !self.pending.is_empty() {
            let missing = word_bytes::<F>() - self.pending.len();
            let Some((head, rest)) = bytes.split_at_checked(missing) else {
                return self.pending.extend(bytes.iter().copied());
            };
            self.pending.extend(head.iter().copied());
            self.sponge.absorb(&[pack_word(&self.pending.take())]);
            bytes = rest;
        }
        let words = bytes.chunks_exact(word_bytes::<F>());
        self.pending.extend(words.remainder().iter().copied());
        words.for_each(|word| self.sponge.absorb(&[pack_word(word)]));
    }

    /// Ends the message. The output comes from the sponge that this returns.
    pub fn finish(self) -> Sponge<F> {
        let Self { mut sponge, pending } = self;
        sponge.absorb(&[pack_word::<F>(&pending) + terminator::<F>(pending.len())]);
        sponge.state.close(&mut Native::new()).expect(INFALLIBLE);
        sponge
    }
}

/// Leaves out the message, which may be secret.
impl<F: Field> fmt::Debug for ByteSponge<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("ByteSponge")
            .field("instance", self.sponge.state.instance())
            .finish_non_exhaustive()
    }
}

impl<B: Builder, H: DerefMut<Target = B>> Gadget<'_, B, H> {
    /// What [`ByteSponge::hash`] computes of the `length` bytes that [`pack_bytes`](crate::builder::pack_bytes)
    /// put in `words`.
    /// It asserts that the words hold that many bytes, and nothing else.
    ///
    /// # Errors
    /// It fails where [`Sponge::new`] or the builder does, and unless `words` are as many as the
    /// bytes take.
    #[track_caller]
    pub fn sponge_hash_packed(
        &mut self,
        domain: &[u8],
        words: &[B::Word],
        length: usize,
    ) -> Result<Digest<B::Word>, B::Error> {
        self.builder.note_caller();
        Error::check_elements(
            "a message of this many bytes",
            packed_words::<B::Field>(length),
            words.len(),
        )?;
        let full = word_bytes::<B::Field>();
        for (index, word) in words.iter().enumerate() {
            let bytes = full.min(length - index * full);
            self.builder.assert_range(
                word,
                8 * bytes as u32,
                "a word holds more than its bytes",
            )?;
        }
        self.hash_checked_words(domain, words, length)
    }

    /// What [`ByteSponge::hash`] computes of `bytes`, one to a word. It asserts that they are bytes.
    #[track_caller]
    pub fn sponge_hash_bytes(
        &mut self,
        domain: &[u8],
        bytes: &[B::Word],
    ) -> Result<Digest<B::Word>, B::Error> {
        self.builder.note_caller();
        bytes
            .iter()
            .try_for_each(|byte| self.builder.assert_bits(byte, 8, "a byte is above 255"))?;
        let pack = |bytes: &[B::Word]| join(&mut *self.builder, 256, bytes.iter().rev());
        let words: Vec<_> =
            bytes.chunks(word_bytes::<B::Field>()).map(pack).collect::<Result<_, _>>()?;
        self.hash_checked_words(domain, &words, bytes.len())
    }

    fn hash_checked_words(
        &mut self,
        domain: &[u8],
        words: &[B::Word],
        length: usize,
    ) -> Result<Digest<B::Word>, B::Error> {
        let mut state = SpongeState::start(self.instance, Alphabet::Bytes, domain)?;
        let (full, partial) = words.split_at(length / word_bytes::<B::Field>());
        state.absorb(&mut *self.builder, full)?;
        let mut last = Slot::Known(terminator(length % word_bytes::<B::Field>()));
        partial
            .iter()
            .try_for_each(|word| last.add(&mut *self.builder, Slot::Word(word.clone())))?;
        state.absorb_slot(&mut *self.builder, last)?;
        state.digest(&mut *self.builder)
    }
}
