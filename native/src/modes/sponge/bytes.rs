//! The sponge on bytes.

use alloc::vec::Vec;
use core::fmt;

use arrayvec::ArrayVec;

use super::state::Alphabet;
use super::{INFALLIBLE, Sponge, SpongeState};
use crate::field::limbs;
use crate::modes::duplex::Slot;
use crate::modes::{Constrain, Digest, Native};
use crate::{Error, Field, Instance};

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

impl<F: Field> ByteSponge<F> {
    /// An empty sponge, on the terms of [`Sponge::new`].
    pub fn new(instance: &Instance<F>, domain: &[u8]) -> Result<Self, Error> {
        let state = SpongeState::start(instance, Alphabet::Bytes, domain)?;
        Ok(Self { sponge: Sponge { instance: instance.clone(), state }, pending: ArrayVec::new() })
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
        sponge.state.close(&mut Native(&sponge.instance)).expect(INFALLIBLE);
        sponge
    }
}

/// Leaves out the message, which may be secret.
impl<F: Field> fmt::Debug for ByteSponge<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("ByteSponge")
            .field("instance", &self.sponge.instance)
            .finish_non_exhaustive()
    }
}

/// The most bytes whose every value is below p.
pub(super) const fn word_bytes<F: Field>() -> usize {
    (F::BITS as usize - 1) / 8
}

/// Up to [`word_bytes`] bytes as a little-endian integer.
#[inline]
pub(super) fn pack_word<F: Field>(bytes: &[u8]) -> F {
    let mut padded = [0; 32];
    padded[..bytes.len()].copy_from_slice(bytes);
    F::from_limbs(limbs::from_le_bytes(&padded)).expect("so few bytes are below p")
}

/// The byte 1, after `length` bytes of the last word.
fn terminator<F: Field>(length: usize) -> F {
    let mut bytes = [0; 32];
    bytes[length] = 1;
    pack_word(&bytes)
}

/// The words that [`sponge_hash_packed`] takes for `message`.
pub fn pack_bytes<F: Field>(message: &[u8]) -> Vec<F> {
    message.chunks(word_bytes::<F>()).map(pack_word).collect()
}

/// How many words [`pack_bytes`] makes of `length` bytes.
pub fn packed_words<F: Field>(length: usize) -> usize {
    length.div_ceil(word_bytes::<F>())
}

/// What [`ByteSponge::hash`] computes of the `length` bytes that [`pack_bytes`] put in `words`.
/// It asserts that the words hold that many bytes, and nothing else.
pub fn sponge_hash_packed<M: Constrain>(
    machine: &mut M,
    domain: &[u8],
    words: &[M::Word],
    length: usize,
) -> Result<Digest<M::Word>, M::Error> {
    Error::check_elements(
        "a message of this many bytes",
        packed_words::<M::Field>(length),
        words.len(),
    )?;
    let full = word_bytes::<M::Field>();
    for (index, word) in words.iter().enumerate() {
        let bytes = full.min(length - index * full);
        machine.assert_bits(word, 8 * bytes as u32, "a word holds more than its bytes")?;
    }
    hash_checked_words(machine, domain, words, length)
}

/// What [`ByteSponge::hash`] computes of `bytes`, one to a word. It asserts that they are bytes.
pub fn sponge_hash_bytes<M: Constrain>(
    machine: &mut M,
    domain: &[u8],
    bytes: &[M::Word],
) -> Result<Digest<M::Word>, M::Error> {
    bytes.iter().try_for_each(|byte| machine.assert_bits(byte, 8, "a byte is above 255"))?;
    let pack = |bytes: &[M::Word]| {
        let (top, rest) = bytes.split_last().expect("no chunk is empty");
        rest.iter()
            .rev()
            .try_fold(top.clone(), |word, byte| machine.add_multiple(256.into(), &word, byte))
    };
    let words: Vec<_> =
        bytes.chunks(word_bytes::<M::Field>()).map(pack).collect::<Result<_, _>>()?;
    hash_checked_words(machine, domain, &words, bytes.len())
}

fn hash_checked_words<M: Constrain>(
    machine: &mut M,
    domain: &[u8],
    words: &[M::Word],
    length: usize,
) -> Result<Digest<M::Word>, M::Error> {
    let mut state = SpongeState::start(machine.instance(), Alphabet::Bytes, domain)?;
    let (full, partial) = words.split_at(length / word_bytes::<M::Field>());
    state.absorb(machine, full)?;
    let mut last = Slot::Known(terminator(length % word_bytes::<M::Field>()));
    partial.iter().try_for_each(|word| last.add(machine, Slot::Word(word.clone())))?;
    state.absorb_slot(machine, last)?;
    state.digest(machine)
}
