//! Hydra (ePrint 2022/342), a stream cipher on field elements with few multiplications, and the
//! [`Megafono`] construction of which it is an instance.
//!
//! ```
//! use hashloom_native::hydra::Key;
//! use hashloom_native::{Bn254, instances::HYDRA_BN254_T4 as HYDRA};
//!
//! let key = Key::random(&mut rand::rng());
//! let message = [5u32, 6, 7].map(Bn254::from);
//! let ciphertext = HYDRA.encrypt(&key, &message, &mut rand::rng())?;
//! assert_eq!(HYDRA.decrypt(&key, &ciphertext)?, message);
//! # Ok::<(), hashloom_native::Error>(())
//! ```
//!
//! Hydra authenticates nothing: whoever adds to a ciphertext adds to its message. For encryption
//! with a tag, see [`Safe`](crate::Safe). Hydra is no hash, and its keys must be unrelated.

pub(crate) mod circuit;
mod matrices;
mod megafono;
pub(crate) mod named;
mod rounds;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::{array, fmt};

use once_cell::race::OnceBox;
use rand_core::CryptoRng;
use zeroize::{DefaultIsZeroes, Zeroizing};

pub use self::circuit::Stage;
use self::matrices::Mixers;
pub use self::megafono::Megafono;
use self::megafono::{Direct, Halves, next_block, schedule};
use self::rounds::{Rounds, rolling_constants};
use crate::builder::Builder;
use crate::hash::Parameters;
use crate::primitives::rules::{self, Target};
use crate::{Error, Field, Instance, Matrix, Word};

/// A key of four words. It is wiped when dropped, and `Debug` does not show it.
///
/// Copies that you made, and those that the compiler leaves in registers and on the stack, are
/// beyond its reach.
#[derive(Clone)]
pub struct Key<F: Field>(Box<Zeroizing<Wiped<[F; 4]>>>);

impl<F: Field> Key<F> {
    /// A new key, drawn from `rng`. See the [module](self) for an example.
    pub fn random(rng: &mut impl CryptoRng) -> Self {
        Self::new(array::from_fn(|_| F::random(rng)))
    }

    /// The key with these words, which must be uniformly random and secret.
    pub fn new(words: [F; 4]) -> Self {
        // On the heap, so that moving the key leaves no copy behind.
        Self(Box::new(Zeroizing::new(Wiped(words))))
    }

    /// The words, for a circuit's witness or to store them.
    pub fn expose(&self) -> &[F; 4] {
        let Wiped(words) = &**self.0;
        words
    }
}

impl<F: Field> fmt::Debug for Key<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Key").finish_non_exhaustive()
    }
}

/// Elements that `zeroize` may overwrite with their default, whose bytes are all zero.
#[derive(Clone, Copy, Default)]
struct Wiped<T>(T);

impl<T: Copy + Default> DefaultIsZeroes for Wiped<T> {}

/// Hydra over the field `F`. The named ones are in [`instances`](crate::instances), and derive
/// their constants on first use. See the [module](self) for an example.
pub struct Hydra<F: Field> {
    name: &'static str,
    security_bits: u32,
    mixers: fn() -> Mixers<F>,
    built: OnceBox<Built<F>>,
}

struct Built<F: Field> {
    rounds: Arc<Rounds<F>>,
    stages: [Instance<F>; 3],
}

impl<F: Field> Hydra<F> {
    /// Hydra with the designers' round numbers, constants and matrices for this level of security.
    /// The level is from 80 to 256 bits, and 2 to its power is at most p².
    ///
    /// ```
    /// use hashloom_native::{Vesta, hydra::Hydra};
    ///
    /// assert_eq!(Hydra::<Vesta>::new(128)?.rounds(), [6, 41, 39]);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on any other level.
    pub fn new(security_bits: u32) -> Result<Self, Error> {
        round_numbers::<F>(security_bits)?;
        Ok(Self::named("hydra", security_bits, matrices::derive))
    }

    /// Like [`new`](Self::new), with your own M_I of size 4 and M_J of size 8.
    ///
    /// Each is all ones outside its first column and its diagonal, and must pass the designers'
    /// rules. For each vector λ of signs that its rounds use, λᵀM has no zero entry, and the entries
    /// do not sum to zero. M, M², …, M²ⁿ⁻¹ have irreducible characteristic polynomials.
    ///
    /// # Errors
    /// It fails where `new` does, and on a matrix of another form or one that breaks a rule.
    pub fn with_matrices(
        security_bits: u32,
        m_i: &Matrix<F>,
        m_j: &Matrix<F>,
    ) -> Result<Self, Error> {
        let (hydra, mixers) = (Self::new(security_bits)?, matrices::check(m_i, m_j)?);
        hydra.build(|| mixers);
        Ok(hydra)
    }

    const fn named(name: &'static str, security_bits: u32, mixers: fn() -> Mixers<F>) -> Self {
        Self { name, security_bits, mixers, built: OnceBox::new() }
    }

    fn build(&self, mixers: impl FnOnce() -> Mixers<F>) -> &Built<F> {
        self.built.get_or_init(|| {
            let counts = round_numbers::<F>(self.security_bits);
            let rounds = Arc::new(Rounds::new(counts.expect("the level was checked"), mixers()));
            Box::new(Built { stages: circuit::instances(self.name, &rounds), rounds })
        })
    }

    fn design(&self) -> &Rounds<F> {
        &self.build(self.mixers).rounds
    }

    pub(crate) fn parameters(&self) -> Parameters<F> {
        self.design().parameters()
    }

    /// The name of a named instance, and otherwise `hydra`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The level of security κ, in bits.
    pub fn security_bits(&self) -> u32 {
        self.security_bits
    }

    /// The numbers of external rounds, of internal rounds, and of rounds in each head.
    pub fn rounds(&self) -> [usize; 3] {
        self.design().counts()
    }

    /// How many words one key may encrypt: 2^⌊κ/2⌋, or `u64::MAX` if that is less.
    ///
    /// A single call beyond it is refused. Keeping the total of all calls below it is up to you.
    pub fn data_limit(&self) -> u64 {
        1u64.checked_shl(self.security_bits / 2).unwrap_or(u64::MAX)
    }

    /// The first `length` words of the keystream, computed as they are taken. A shorter keystream
    /// is the start of a longer one. The iterator wipes its state when dropped.
    ///
    /// ```
    /// use hashloom_native::hydra::Key;
    /// use hashloom_native::{Field, P127, instances::HYDRA_P127_T4};
    ///
    /// let key = Key::new([P127::ZERO; 4]);
    /// let mut words = HYDRA_P127_T4.keystream(&key, P127::ZERO, [P127::ZERO; 3], 9)?;
    /// assert_eq!(words.next(), "0x1a1f53ef29f214fae2a3a680029d5e5e".parse().ok());
    /// assert_eq!(words.count(), 8);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails with [`Error::TooMuchData`] beyond the [`data_limit`](Self::data_limit).
    pub fn keystream(
        &self,
        key: &Key<F>,
        nonce: F,
        iv: [F; 3],
        length: u64,
    ) -> Result<impl Iterator<Item = F> + Send, Error> {
        if length > self.data_limit() {
            return Err(Error::TooMuchData { limit: self.data_limit(), found: length });
        }
        let (design, mut schedule) = (self.design(), schedule(rolling_constants()));
        let start: Halves<F, 4> = [[nonce, iv[0], iv[1], iv[2]]; 2];
        let mut secrets = Zeroizing::new(Wiped([start; 2]));
        Ok((0..length).map(move |index| {
            let (Wiped([state, block]), place) = (&mut *secrets, (index % 8) as usize);
            if place == 0 {
                let constants = schedule.next().expect("the constants never end");
                let Ok(next) = next_block(&mut Direct(design), key.expose(), state, constants);
                *block = next;
            }
            block.as_flattened()[place]
        }))
    }

    /// Encrypts `message` under a nonce and an IV that it draws from `rng`. The result is those four
    /// words, and then the message plus the keystream. See the [module](self) for an example.
    ///
    /// # Errors
    /// It fails with [`Error::TooMuchData`] beyond the [`data_limit`](Self::data_limit).
    pub fn encrypt(
        &self,
        key: &Key<F>,
        message: &[F],
        rng: &mut impl CryptoRng,
    ) -> Result<Vec<F>, Error> {
        // The IV is drawn too, since one random word of a small field would repeat too soon.
        let start @ [nonce, iv @ ..] = array::from_fn::<F, 4, _>(|_| F::random(rng));
        let mut words = [&start, message].concat();
        self.encrypt_with_nonce(key, nonce, iv, &mut words[start.len()..]).map(|()| words)
    }

    /// Undoes [`encrypt`](Self::encrypt). A wrong key or a changed ciphertext goes unnoticed.
    ///
    /// # Errors
    /// It fails as encryption does, and with [`Error::Rejected`] on fewer than four words.
    pub fn decrypt(&self, key: &Key<F>, ciphertext: &[F]) -> Result<Vec<F>, Error> {
        let (&[nonce, iv @ ..], masked) = ciphertext
            .split_first_chunk::<4>()
            .ok_or(Error::Rejected("the ciphertext is too short for a nonce and an IV"))?;
        let mut words = masked.to_vec();
        self.decrypt_with_nonce(key, nonce, iv, &mut words).map(|()| words)
    }

    /// Adds the keystream to `message`, for a protocol that sets the nonce itself.
    ///
    /// **Never use a nonce twice with one key.** Both messages would get the same keystream:
    ///
    /// ```
    /// # use hashloom_native::hydra::Key;
    /// # use hashloom_native::{Bn254, instances::HYDRA_BN254_T4 as HYDRA};
    /// # let key = Key::new([11u32, 22, 33, 44].map(Bn254::from));
    /// # let (nonce, iv) = (Bn254::from(1u32), [0u32; 3].map(Bn254::from));
    /// let (mut known, mut secret) = ([Bn254::from(0u32)], [Bn254::from(42u32)]);
    /// HYDRA.encrypt_with_nonce(&key, nonce, iv, &mut known)?;
    /// HYDRA.encrypt_with_nonce(&key, nonce, iv, &mut secret)?;
    /// assert_eq!(secret[0] - known[0], Bn254::from(42u32)); // No key was needed for this.
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails with [`Error::TooMuchData`] beyond the [`data_limit`](Self::data_limit).
    pub fn encrypt_with_nonce(
        &self,
        key: &Key<F>,
        nonce: F,
        iv: [F; 3],
        message: &mut [F],
    ) -> Result<(), Error> {
        let keystream = self.keystream(key, nonce, iv, message.len() as u64)?;
        message.iter_mut().zip(keystream).for_each(|(word, mask)| *word += mask);
        Ok(())
    }

    /// Takes the keystream from `ciphertext`. A wrong key or a changed ciphertext goes unnoticed.
    ///
    /// # Errors
    /// It fails with [`Error::TooMuchData`] beyond the [`data_limit`](Self::data_limit).
    pub fn decrypt_with_nonce(
        &self,
        key: &Key<F>,
        nonce: F,
        iv: [F; 3],
        ciphertext: &mut [F],
    ) -> Result<(), Error> {
        let keystream = self.keystream(key, nonce, iv, ciphertext.len() as u64)?;
        ciphertext.iter_mut().zip(keystream).for_each(|(word, mask)| *word -= mask);
        Ok(())
    }

    /// What [`keystream`](Self::keystream) computes, in a circuit.
    ///
    /// **Make the nonce and the IV public or constant, and tie the key to a commitment.** A prover
    /// who may choose them can show that a short ciphertext encrypts almost anything.
    ///
    /// # Errors
    /// It fails unless the key has four words and the IV three, and `length` is at most 2²⁰.
    pub fn keystream_in<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        key: &[B::Word],
        nonce: &B::Word,
        iv: &[B::Word],
        length: usize,
    ) -> Result<Vec<B::Word>, B::Error> {
        circuit::keystream(b, &self.build(self.mixers).stages, (key, nonce, iv), length)
    }

    /// What [`encrypt_with_nonce`](Self::encrypt_with_nonce) computes, in a circuit. To prove a
    /// decryption, encrypt the message and assert that the result is the ciphertext.
    ///
    /// # Errors
    /// It fails where [`keystream_in`](Self::keystream_in) does, whose warning applies too.
    pub fn encrypt_in<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        key: &[B::Word],
        nonce: &B::Word,
        iv: &[B::Word],
        message: &[B::Word],
    ) -> Result<Vec<B::Word>, B::Error> {
        let keystream = self.keystream_in(b, key, nonce, iv, message.len())?;
        message.iter().zip(&keystream).map(|(word, mask)| b.add(word, mask)).collect()
    }

    /// The instance that a circuit calls for one of Hydra's stages.
    pub fn stage(&self, stage: Stage) -> &Instance<F> {
        &self.build(self.mixers).stages[stage as usize]
    }
}

/// The numbers of internal rounds and of head rounds.
fn round_numbers<F: Field>(security_bits: u32) -> Result<(usize, usize), Error> {
    let rounds = rules::hydra(&Target::of::<F>().at_level(security_bits), 4)?.rounds;
    Ok(rounds.partial.zip(rounds.head).expect("Hydra has rounds of both kinds"))
}

/// The input is the nonce and then the IV.
impl<F: Field> Megafono<4> for Hydra<F> {
    type Field = F;

    fn permute<W: Word<F>>(&self, x: &mut [W; 4], between: impl FnMut(&[W; 4])) {
        self.design().permute(x, between);
    }

    fn roll<W: Word<F>>(&self, state: &mut [[W; 4]; 2]) {
        self.design().roll(state);
    }

    fn rolling_constants(&self) -> impl Iterator<Item = [[F; 4]; 2]> {
        rolling_constants()
    }

    fn encipher<W: Word<F>>(&self, key: &[W; 4], state: &mut [[W; 4]; 2]) {
        self.design().encipher(key, state);
    }
}

impl<F: Field> fmt::Debug for Hydra<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Hydra").field(&self.name).field(&self.security_bits).finish()
    }
}

#[cfg(test)]
mod tests {
    use zeroize::{Zeroize, ZeroizeOnDrop};

    use super::*;
    use crate::Bn254;

    #[test]
    fn a_key_is_wiped_on_drop_and_never_printed() {
        fn wipe(words: &mut (impl Zeroize + ZeroizeOnDrop)) {
            words.zeroize();
        }
        let mut key = Key::new([Bn254::ONE; 4]);
        assert_eq!(alloc::format!("{key:?}"), "Key(..)");
        wipe(&mut *key.0);
        assert_eq!(key.expose(), &[Bn254::ZERO; 4]);
    }
}
