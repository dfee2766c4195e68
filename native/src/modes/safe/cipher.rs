//! Authenticated encryption on SAFE.

use alloc::vec::Vec;
use core::ops::DerefMut;

use super::pattern::Pattern;
use crate::builder::{Builder, Gadget};
use crate::error::require;
use crate::{Error, Field};

impl<B: Builder, H: DerefMut<Target = B>> Gadget<'_, B, H> {
    /// The ciphertext and its tag, as [`Safe::encrypt_with_nonce`](crate::Safe::encrypt_with_nonce)
    /// computes them. A circuit has no randomness of its own, so it takes the nonce as words.
    pub fn encrypt(
        &mut self,
        domain: impl Into<Pattern>,
        key: &[B::Word],
        nonce: &[B::Word],
        message: &[B::Word],
    ) -> Result<Vec<B::Word>, B::Error> {
        let pattern = pattern::<B::Field>(domain.into(), key.len(), nonce.len(), message.len())?;
        let mut sponge = self.safe(&pattern)?;
        sponge.absorb(&mut *self.builder, key)?;
        let mut words = sponge.challenge(&mut *self.builder, nonce)?;
        for (mask, word) in words.iter_mut().zip(message) {
            *mask = self.builder.add(mask, word)?;
        }
        words.extend(sponge.challenge(&mut *self.builder, message)?);
        Ok(words)
    }

    /// The message, as [`Safe::decrypt_with_nonce`](crate::Safe::decrypt_with_nonce) computes it.
    /// It asserts that the tag is right.
    #[track_caller]
    pub fn decrypt(
        &mut self,
        domain: impl Into<Pattern>,
        key: &[B::Word],
        nonce: &[B::Word],
        ciphertext: &[B::Word],
    ) -> Result<Vec<B::Word>, B::Error> {
        self.builder.note_caller();
        let (masked, tag) =
            ciphertext.split_at(ciphertext.len().saturating_sub(B::Field::DIGEST_WORDS));
        let pattern = pattern::<B::Field>(domain.into(), key.len(), nonce.len(), masked.len())?;
        let mut sponge = self.safe(&pattern)?;
        sponge.absorb(&mut *self.builder, key)?;
        let mut words = sponge.challenge(&mut *self.builder, nonce)?;
        for (mask, word) in words.iter_mut().zip(masked) {
            *mask = self.builder.sub(word, mask)?;
        }
        let expected = sponge.challenge(&mut *self.builder, &words)?;
        self.builder.assert_equal(
            &expected,
            tag,
            "the tag does not fit the key, nonce and ciphertext",
        )?;
        Ok(words)
    }
}

/// The fewest words in a nonce. Below 64 bits, a counter could wrap and random nonces would soon repeat.
pub(super) const fn nonce_words<F: Field>() -> usize {
    if F::IS_SMALL { 64u32.div_ceil(F::BITS) as usize } else { 1 }
}

fn pattern<F: Field>(
    start: Pattern,
    key: usize,
    nonce: usize,
    message: usize,
) -> Result<Pattern, Error> {
    let tag = F::DIGEST_WORDS;
    require!(key >= tag, "a key on {} has {tag} or more words, not {key}", F::NAME);
    require!(nonce > 0, "a nonce has at least one word");
    let least = nonce_words::<F>();
    require!(nonce >= least, "a nonce on {} has {least} or more words, not {nonce}", F::NAME);
    require!(message > 0, "a message has at least one word, and its ciphertext {tag} more");
    Ok(start.absorb(key).absorb(nonce).squeeze(message).absorb(message).squeeze(tag))
}
