//! The native SAFE sponge.

use alloc::vec::Vec;
use core::fmt;

use rand_core::CryptoRng;

use super::pattern::Pattern;
use super::state::SafeState;
use crate::builder::{Builder, Native};
use crate::{Error, Field, Instance};

/// A SAFE sponge: it declares its calls first, as a [`Pattern`], and needs no padding.
///
/// A call that departs from the pattern is an error. It wipes the state, and every later call
/// fails too. The state is also wiped when the sponge is dropped.
///
/// With [`challenge`](Self::challenge) it is the transcript of a Fiat–Shamir protocol:
///
/// ```
/// use hashloom_native::{Bn254, Pattern, Safe, instances::SKYSCRAPER2_BN254_T4 as HASH};
///
/// let protocol = Pattern::new(b"example").absorb(2).squeeze(1).absorb(1).squeeze(2);
/// let mut transcript = Safe::new(&HASH, &protocol)?;
/// let first = transcript.challenge(&[1u32, 2].map(Bn254::from))?;
/// let second = transcript.challenge(&[first[0] * first[0]])?;
/// assert_eq!(second.len(), 2);
/// transcript.finish()?;
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[doc(alias = "Transcript")]
#[derive(Clone)]
pub struct Safe<F: Field> {
    state: SafeState<F, F>,
}

impl<F: Field> Safe<F> {
    /// The fewest words in a nonce that you give: 3 on the named fields of 31 bits, and otherwise 1.
    pub const NONCE_WORDS: usize = super::cipher::nonce_words::<F>();

    /// A sponge that will follow `pattern`.
    ///
    /// # Errors
    /// It fails if the instance's width is below twice [`Field::DIGEST_WORDS`], or if the pattern
    /// has no valid encoding.
    pub fn new(instance: &Instance<F>, pattern: &Pattern) -> Result<Self, Error> {
        Ok(Self { state: Native::new().gadget(instance).safe(pattern)? })
    }

    /// Absorbs `words`. What the pattern declares as one call may be split over several.
    ///
    /// # Errors
    /// It fails with [`Error::BrokenPattern`] if the pattern does not declare this call next.
    pub fn absorb(&mut self, words: &[F]) -> Result<(), Error> {
        self.state.absorb(&mut Native::new(), words)
    }

    /// Squeezes `count` words. What the pattern declares as one call may be split over several.
    ///
    /// # Errors
    /// It fails with [`Error::BrokenPattern`] if the pattern does not declare this call next.
    pub fn squeeze(&mut self, count: usize) -> Result<Vec<F>, Error> {
        self.state.squeeze(&mut Native::new(), count)
    }

    /// One round of a transcript: absorbs `message`, which must be all that is due, and squeezes
    /// all that the pattern declares after it. One word of a small field can be guessed, so declare
    /// [`Field::DIGEST_WORDS`] for a challenge that must not be.
    ///
    /// # Errors
    /// It fails with [`Error::BrokenPattern`] if the pattern does not declare this call next.
    pub fn challenge(&mut self, message: &[F]) -> Result<Vec<F>, Error> {
        self.state.challenge(&mut Native::new(), message)
    }

    /// Ends the protocol.
    ///
    /// # Errors
    /// It fails unless the whole pattern has been followed.
    pub fn finish(mut self) -> Result<(), Error> {
        self.state.finish()
    }

    /// Encrypts a message of at least one word, under a nonce that it draws from `rng`.
    ///
    /// The result is the nonce, the masked message and a tag. The nonce and the tag have
    /// [`Field::DIGEST_WORDS`] words each, and the key has at least so many. `domain` is as for
    /// [`Pattern::new`].
    ///
    /// ```
    /// use hashloom_native::{Bn254, Safe, instances::POSEIDON2_BN254_T3 as HASH};
    ///
    /// // A real key is uniformly random.
    /// let [key, secret] = [[1234u32], [42]].map(|words| words.map(Bn254::from));
    /// let mut ciphertext = Safe::encrypt(&HASH, b"example", &key, &secret, &mut rand::rng())?;
    /// assert_eq!(Safe::decrypt(&HASH, b"example", &key, &ciphertext)?, secret);
    ///
    /// ciphertext[0] += Bn254::from(1u32);
    /// assert!(Safe::decrypt(&HASH, b"example", &key, &ciphertext).is_err());
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails where [`new`](Self::new) does, on a short key, and on an empty message.
    pub fn encrypt(
        instance: &Instance<F>,
        domain: &[u8],
        key: &[F],
        message: &[F],
        rng: &mut impl CryptoRng,
    ) -> Result<Vec<F>, Error> {
        let nonce: Vec<F> = (0..F::DIGEST_WORDS).map(|_| F::random(rng)).collect();
        let ciphertext = Self::encrypt_with_nonce(instance, domain, key, &nonce, message)?;
        Ok([nonce, ciphertext].concat())
    }

    /// Undoes [`encrypt`](Self::encrypt). It compares the tag in constant time.
    ///
    /// # Errors
    /// It fails as encryption does, and with [`Error::Rejected`] if the ciphertext is not
    /// authentic.
    pub fn decrypt(
        instance: &Instance<F>,
        domain: &[u8],
        key: &[F],
        ciphertext: &[F],
    ) -> Result<Vec<F>, Error> {
        let (nonce, rest) = ciphertext
            .split_at_checked(F::DIGEST_WORDS)
            .filter(|(_, rest)| rest.len() > F::DIGEST_WORDS)
            .ok_or(Error::Rejected(
                "the ciphertext is too short for a nonce, a message and a tag",
            ))?;
        Self::decrypt_with_nonce(instance, domain, key, nonce, rest)
    }

    /// Like [`encrypt`](Self::encrypt), for a protocol that sets the nonce itself. The result is the
    /// masked message and the tag.
    ///
    /// **Never use a nonce twice with one key**: that reveals the difference of the messages. Keep
    /// the lengths of the key and the nonce fixed within a domain.
    ///
    /// `domain` is bytes, or a [`Pattern`] with no calls yet, which can ask for the short tag.
    ///
    /// ```
    /// use hashloom_native::{Bn254, Pattern, Safe, instances::POSEIDON2_BN254_T3 as HASH};
    ///
    /// let [key, nonce, secret] = [[1234u32], [1], [42]].map(|words| words.map(Bn254::from));
    /// let short = || Pattern::new(b"example").short_tag();
    /// let ciphertext = Safe::encrypt_with_nonce(&HASH, short(), &key, &nonce, &secret)?;
    /// assert_eq!(Safe::decrypt_with_nonce(&HASH, short(), &key, &nonce, &ciphertext)?, secret);
    /// assert!(Safe::decrypt_with_nonce(&HASH, b"example", &key, &nonce, &ciphertext).is_err());
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails where [`encrypt`](Self::encrypt) does, and on a nonce of fewer than
    /// [`NONCE_WORDS`](Self::NONCE_WORDS) words.
    pub fn encrypt_with_nonce(
        instance: &Instance<F>,
        domain: impl Into<Pattern>,
        key: &[F],
        nonce: &[F],
        message: &[F],
    ) -> Result<Vec<F>, Error> {
        Native::new().gadget(instance).encrypt(domain, key, nonce, message)
    }

    /// Undoes [`encrypt_with_nonce`](Self::encrypt_with_nonce). It compares the tag in constant time.
    ///
    /// # Errors
    /// It fails as encryption does, and with [`Error::Rejected`] if the ciphertext is not
    /// authentic.
    pub fn decrypt_with_nonce(
        instance: &Instance<F>,
        domain: impl Into<Pattern>,
        key: &[F],
        nonce: &[F],
        ciphertext: &[F],
    ) -> Result<Vec<F>, Error> {
        Native::new().gadget(instance).decrypt(domain, key, nonce, ciphertext)
    }
}

/// Leaves out the state, which may be secret.
impl<F: Field> fmt::Debug for Safe<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Safe").field("instance", self.state.instance()).finish_non_exhaustive()
    }
}
