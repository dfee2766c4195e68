//! The published ways to hash a message of field elements.

use core::ops::Range;

use blake2::{Blake2b512, Digest as _};

use super::digest::MAX_DIGEST_WORDS;
use crate::error::require;
use crate::{Bn254, Error, Field};

/// A published way to hash a message with a permutation. Most are sponges that differ in their
/// padding and in where the capacity lies.
///
/// Below, ℓ is the length of the message. Unless stated, the rate is the front of the state, the
/// capacity is its last [`Field::DIGEST_WORDS`] words, blocks are added to the rate, and the digest
/// is the first `DIGEST_WORDS` words.
///
/// ```
/// use hashloom_native::{Bn254, Convention, instances::POSEIDON_BN254_T3};
///
/// let zcash_style = POSEIDON_BN254_T3.with_convention(Convention::Zcash)?;
/// assert_eq!(zcash_style.hash(&[Bn254::from(7u32); 5])?.len(), 1);
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Convention {
    /// circomlib's Poseidon: a zero capacity, then a message that fills the rest of the state.
    Circomlib,
    /// Zcash's `ConstantLength`: ℓ·2⁶⁴ in the capacity, and zero padding. ℓ = 0 is refused.
    Zcash,
    /// Noir and Barretenberg: as [`Zcash`](Self::Zcash), with one block for ℓ = 0.
    Noir,
    /// Plonky2's `hash_no_pad` and Plonky3's `PaddingFreeSponge`: blocks overwrite the rate, and nothing is padded.
    Plonky2,
    /// Rescue-Prime: always a one, then zeros. The digest is the whole rate.
    RescuePrime,
    /// The RPO specification: the capacity comes first, and blocks overwrite the rate. A short last
    /// block gets a one and zeros, and a one in the capacity. ℓ = 0 is refused.
    Rpo,
    /// Griffin: ℓ in the capacity, and zero padding. ℓ = 0 is refused.
    Griffin,
    /// Figure 1 of the Anemoi paper: a short last block gets a one and zeros. After a full one, the
    /// last word is raised by one before the last permutation.
    Anemoi,
    /// The Anemoi designers' code, which raises the last word after the last permutation, where
    /// the digest misses it.
    AnemoiReference,
    /// ArionHash: a message that does not fill its blocks gets leading zeros, and ℓ in the
    /// capacity. ℓ = 0 is refused.
    Arion,
    /// Tip5: always a one, then zeros. Blocks overwrite a rate of 10, and the digest has 5 words.
    Tip5,
    /// Tip4', and Midnight's `transientHash`: ℓ in the capacity, and zero padding. The empty message hashes to zeros.
    Tip4Prime,
    /// circomlib's MiMCSponge: a rate of one, no padding, and an optional key.
    MimcSponge,
    /// circomlib's MultiMiMC7: h ← h + m + Eₕ(m) for each word m, starting from the key.
    /// gnark's MiMC hashes in the same way.
    MultiMimc7,
    /// `noir-lang/poseidon` 0.1. It differs from [`Noir`](Self::Noir) only in
    /// [`hash_prefix`](crate::Instance::hash_prefix), where a one follows a message that is shorter
    /// than its buffer.
    Noir0_1,
    /// iden3's framed sponge. Each call is [`Circomlib`](Self::Circomlib)'s hash of a frame: first of
    /// the leading words, then of the last digest and the next words. Zeros fill the last frame.
    /// ℓ = 0 is refused.
    Iden3,
    /// Miden's `hash_elements` from miden-crypto 0.21: ℓ mod 8 in the capacity, and blocks that are
    /// filled with zeros overwrite the rate. The empty message hashes to zeros.
    Miden,
    /// [`Miden`](Self::Miden) from miden-crypto 0.11 to 0.20, where the capacity comes first and the
    /// digest is the start of the rate.
    Miden0_20,
    /// halo2-base's `PoseidonHasher`: word 0 is the capacity and starts as 2⁶⁴. The message always
    /// gets a one, then zeros. The digest is word 1.
    Halo2Base,
    /// dusk-poseidon's `Domain::Other`: word 0 is the capacity, and starts as a BLAKE2b tag of the
    /// domain and the lengths. Zeros pad the message, and the digest is word 1. ℓ = 0 is refused.
    Dusk,
    /// [`Dusk`](Self::Dusk) in `Domain::Merkle2` for ℓ = 2, and in `Domain::Merkle4` for ℓ = 4.
    DuskMerkle,
    /// [`Dusk`](Self::Dusk) in `Domain::Encryption`.
    DuskEncryption,
    /// gnark's Merkle-Damgård hash at width 2: h ← m + the last word of P(h, m) for each word m,
    /// starting from zero.
    Gnark,
    /// Starknet's `poseidon_hash_many`: always a one, then zeros.
    Starknet,
    /// Starknet's `poseidon_hash_single` for ℓ = 1, and its `poseidon_hash` for ℓ = 2: ℓ in the
    /// capacity, and zero padding.
    StarknetFixed,
    /// Mina's `Poseidon.hash`: zero padding, with one block for ℓ = 0.
    Mina,
    /// The Merkle hash of Filecoin's neptune crate: word 0 is the capacity and starts as 2^ℓ − 1, and
    /// the message fills the rest of the state. The digest is word 1.
    Filecoin,
    /// Sui's zkLogin, on `poseidon-bn254-t17` alone. Up to 16 words get circomlib's hash at their own
    /// width. Up to 32 get the hash of two of those: of the first 16 words, and of the rest.
    Sui,
}

/// What a sponge does with a message of one length.
pub(crate) struct Padding<F> {
    pub(crate) rate: Range<usize>,
    pub(crate) digest: Range<usize>,
    pub(crate) overwrite: bool,
    /// The first word of the capacity at the start.
    pub(crate) initial_value: F,
    pub(crate) leading_zeros: usize,
    pub(crate) trailing_one: bool,
    pub(crate) trailing_zeros: usize,
    /// Whether the last word of the state is raised by one before the last permutation.
    pub(crate) mark_last_block: bool,
}

impl<F> Padding<F> {
    /// Where the capacity starts.
    pub(crate) fn capacity(&self, width: usize) -> usize {
        self.rate.end % width
    }

    pub(crate) fn blocks(&self, length: usize) -> usize {
        let added = self.leading_zeros + usize::from(self.trailing_one) + self.trailing_zeros;
        (length + added).div_ceil(self.rate.len())
    }
}

impl Convention {
    /// Every convention.
    pub const ALL: &[Self] = &[
        Self::Circomlib,
        Self::Zcash,
        Self::Noir,
        Self::Plonky2,
        Self::RescuePrime,
        Self::Rpo,
        Self::Griffin,
        Self::Anemoi,
        Self::AnemoiReference,
        Self::Arion,
        Self::Tip5,
        Self::Tip4Prime,
        Self::MimcSponge,
        Self::MultiMimc7,
        Self::Noir0_1,
        Self::Iden3,
        Self::Miden,
        Self::Miden0_20,
        Self::Halo2Base,
        Self::Dusk,
        Self::DuskMerkle,
        Self::DuskEncryption,
        Self::Gnark,
        Self::Starknet,
        Self::StarknetFixed,
        Self::Mina,
        Self::Filecoin,
        Self::Sui,
    ];

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Circomlib => "circomlib",
            Self::Zcash => "zcash",
            Self::Noir => "noir",
            Self::Plonky2 => "plonky2",
            Self::RescuePrime => "rescue-prime",
            Self::Rpo => "rpo",
            Self::Griffin => "griffin",
            Self::Anemoi => "anemoi",
            Self::AnemoiReference => "anemoi-reference",
            Self::Arion => "arion",
            Self::Tip5 => "tip5",
            Self::Tip4Prime => "tip4-prime",
            Self::MimcSponge => "mimc-sponge",
            Self::MultiMimc7 => "multi-mimc7",
            Self::Noir0_1 => "noir-0.1",
            Self::Iden3 => "iden3",
            Self::Miden => "miden",
            Self::Miden0_20 => "miden-0.20",
            Self::Halo2Base => "halo2-base",
            Self::Dusk => "dusk",
            Self::DuskMerkle => "dusk-merkle",
            Self::DuskEncryption => "dusk-encryption",
            Self::Gnark => "gnark",
            Self::Starknet => "starknet",
            Self::StarknetFixed => "starknet-fixed",
            Self::Mina => "mina",
            Self::Filecoin => "filecoin",
            Self::Sui => "sui",
        }
    }

    /// Whether messages of different lengths get unrelated digests. If not, collisions or length
    /// extension are easy, and an instance hashes by this convention only once it is asked for by
    /// name: see [`with_published_convention`](crate::Instance::with_published_convention).
    pub fn separates_lengths(self) -> bool {
        !matches!(
            self,
            Self::Plonky2
                | Self::AnemoiReference
                | Self::MimcSponge
                | Self::MultiMimc7
                | Self::Iden3
                | Self::Gnark
                | Self::Mina
                | Self::Sui
        )
    }

    /// The rate and the digest, as ranges of the state.
    pub(super) fn geometry<F: Field>(self, width: usize) -> (Range<usize>, Range<usize>) {
        let capacity = F::DIGEST_WORDS;
        let rate = width.saturating_sub(capacity);
        match self {
            Self::Circomlib | Self::Iden3 | Self::Sui => (capacity..width, 0..capacity),
            Self::Rpo
            | Self::Miden0_20
            | Self::Halo2Base
            | Self::Filecoin
            | Self::Dusk
            | Self::DuskMerkle
            | Self::DuskEncryption => (capacity..width, capacity..2 * capacity),
            Self::RescuePrime => (0..rate, 0..rate),
            Self::Tip5 => (0..10, 0..5),
            Self::MimcSponge => (0..1, 0..capacity),
            Self::MultiMimc7 => (0..1, 0..1),
            _ => (0..rate, 0..capacity),
        }
    }

    /// Whether a block replaces the rate, and is not added to it.
    pub(super) fn overwrites(self) -> bool {
        matches!(self, Self::Plonky2 | Self::Rpo | Self::Tip5 | Self::Miden | Self::Miden0_20)
    }

    pub(crate) fn padding<F: Field>(
        self,
        width: usize,
        length: usize,
    ) -> Result<Padding<F>, Error> {
        let (rate, digest) = self.geometry::<F>(width);
        let block = rate.len();
        let gap = |length: usize| length.next_multiple_of(block) - length;
        let is_short = gap(length) > 0;
        let zero_padded = Padding {
            rate,
            digest,
            overwrite: self.overwrites(),
            initial_value: F::ZERO,
            leading_zeros: 0,
            trailing_one: false,
            trailing_zeros: gap(length),
            mark_last_block: false,
        };
        let one_padded =
            |padding| Padding { trailing_one: true, trailing_zeros: gap(length + 1), ..padding };
        let count = || F::from_limbs([length as u64, 0, 0, 0]);
        Ok(match self {
            Self::Zcash | Self::Rpo | Self::Griffin | Self::Arion | Self::Iden3 | Self::Sui
                if length == 0 =>
            {
                return Err(Error::EmptyMessage);
            }
            Self::Circomlib => {
                Error::check_elements("circomlib's hash at this width", block, length)?;
                zero_padded
            }
            Self::Filecoin => {
                Error::check_elements("Filecoin's hash at this width", block, length)?;
                Padding { initial_value: F::from(2).pow(length as u64) - F::ONE, ..zero_padded }
            }
            Self::StarknetFixed => {
                require!(
                    matches!(length, 1 | 2),
                    "Starknet's fixed hashes take 1 or 2 words, not {length}"
                );
                Padding { initial_value: count()?, ..zero_padded }
            }
            Self::Noir | Self::Noir0_1 | Self::Mina if length == 0 => {
                Padding { trailing_zeros: block, ..zero_padded }
            }
            Self::Zcash | Self::Noir | Self::Noir0_1 => {
                Padding { initial_value: F::from_limbs([0, length as u64, 0, 0])?, ..zero_padded }
            }
            Self::Griffin | Self::Tip4Prime => Padding { initial_value: count()?, ..zero_padded },
            Self::Plonky2 => Padding { trailing_zeros: 0, ..zero_padded },
            Self::RescuePrime | Self::Tip5 | Self::Starknet => one_padded(zero_padded),
            Self::Rpo if is_short => Padding { initial_value: F::ONE, ..one_padded(zero_padded) },
            Self::Anemoi | Self::AnemoiReference if is_short || length == 0 => {
                one_padded(zero_padded)
            }
            Self::Anemoi => Padding { mark_last_block: true, ..zero_padded },
            Self::Arion if is_short => Padding {
                initial_value: count()?,
                leading_zeros: gap(length),
                trailing_zeros: 0,
                ..zero_padded
            },
            Self::Miden | Self::Miden0_20 => {
                Padding { initial_value: F::from((length % block) as u32), ..zero_padded }
            }
            Self::Halo2Base => {
                Padding { initial_value: F::from_limbs([0, 1, 0, 0])?, ..one_padded(zero_padded) }
            }
            Self::Dusk | Self::DuskMerkle | Self::DuskEncryption => {
                Padding { initial_value: self.dusk_tag(length, 1)?, ..zero_padded }
            }
            Self::Iden3
            | Self::Sui
            | Self::Mina
            | Self::Gnark
            | Self::Rpo
            | Self::AnemoiReference
            | Self::Arion
            | Self::MimcSponge
            | Self::MultiMimc7 => zero_padded,
        })
    }

    /// BLAKE2b of the two calls of a SAFE sponge and of the domain, mod p.
    pub(crate) fn dusk_tag<F: Field>(self, absorbed: usize, squeezed: usize) -> Result<F, Error> {
        const ABSORBS: u32 = 1 << 31;
        let domain: u64 = match (self, absorbed) {
            (_, 0) => return Err(Error::EmptyMessage),
            (Self::DuskMerkle, _) => {
                require!(
                    matches!(absorbed, 2 | 4),
                    "Dusk's Merkle domains hash 2 or 4 words, not {absorbed}"
                );
                (1 << absorbed) - 1
            }
            (Self::DuskEncryption, _) => 1 << 32,
            _ => 0,
        };
        require!(
            [absorbed, squeezed].iter().all(|words| (1..ABSORBS as usize).contains(words)),
            "Dusk's hash takes and gives 1 to 2^31 - 1 words, not {absorbed} and {squeezed}"
        );
        let hash = Blake2b512::new_with_prefix((absorbed as u32 | ABSORBS).to_be_bytes())
            .chain_update((squeezed as u32).to_be_bytes())
            .chain_update(domain.to_be_bytes())
            .finalize();
        let pieces =
            hash.as_chunks().0.iter().rev().map(|&piece| F::from(u32::from_le_bytes(piece)));
        let radix = F::from(u32::MAX) + F::ONE;
        Ok(pieces.fold(F::ZERO, |high, low| high * radix + low))
    }

    pub(crate) fn digest_words<F: Field>(self, width: usize) -> usize {
        self.geometry::<F>(width).1.len()
    }

    pub(crate) fn takes_one_call<F: Field>(self, width: usize, length: usize) -> bool {
        self.padding::<F>(width, length).is_ok_and(|padding| padding.blocks(length) == 1)
    }

    /// Fails unless the convention makes sense for such a permutation.
    pub(crate) fn check<F: Field>(self, width: usize, key_words: usize) -> Result<(), Error> {
        let (rate, digest) = self.geometry::<F>(width);
        let (shape, is_large) = ((width, key_words), F::DIGEST_WORDS == 1);
        let (fits, need) = match self {
            Self::Zcash | Self::Noir | Self::Noir0_1 if F::BITS <= 128 => {
                (false, "a field of more than 128 bits")
            }
            Self::MultiMimc7
            | Self::Gnark
            | Self::Iden3
            | Self::Filecoin
            | Self::Halo2Base
            | Self::Dusk
            | Self::DuskMerkle
            | Self::DuskEncryption
                if !is_large =>
            {
                (false, "a field in which one word makes a digest")
            }
            Self::MultiMimc7 => (shape == (1, 1), "a cipher on one word"),
            Self::Gnark => (shape == (2, 0), "a width of 2 and no key"),
            Self::Sui => (shape == (17, 0) && F::NAME == Bn254::NAME, "poseidon-bn254-t17"),
            Self::Iden3 => (width >= 3, "a width of at least 3"),
            Self::Miden | Self::Miden0_20 => {
                ((width, F::DIGEST_WORDS) == (12, 4), "a width of 12 and a digest of 4 words")
            }
            _ => {
                let has_capacity = !rate.is_empty() && rate.len() + F::DIGEST_WORDS <= width;
                let has_digest = (F::DIGEST_WORDS..=MAX_DIGEST_WORDS).contains(&digest.len());
                (has_capacity && has_digest, "a width that suits its rate, capacity and digest")
            }
        };
        require!(
            fits && digest.end <= width,
            "the {self:?} convention does not fit a state of {width} words of {}: it needs {need}",
            F::NAME
        );
        Ok(())
    }
}
