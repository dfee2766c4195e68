//! Each convention in words, exact enough to port it from.

use alloc::format;
use alloc::string::String;
use core::ops::Range;

use super::Convention;
use crate::Field;

impl Convention {
    /// The hash of a message on a permutation P that this convention fits.
    pub(crate) fn definition<F: Field>(self, width: usize) -> String {
        let (rate, digest) = self.geometry::<F>(width);
        self.in_words(rate.end % width, rate, digest)
    }

    fn in_words(self, capacity: usize, rate: Range<usize>, digest: Range<usize>) -> String {
        let (block, verb) =
            (rate.len(), if self.overwrites() { "written over" } else { "added to" });
        let sponge = |padding: &str, start: &str| {
            let start = match start {
                "0" => String::new(),
                _ => format!(", except that word {capacity} is {start}"),
            };
            format!(
                "The message has n words, and a block has {block}. {padding} The state starts as \
                 zeros{start}. Each block is {verb} {}, and then P is applied, under the key if it \
                 has one. The digest is {}.",
                words(&rate),
                words(&digest),
            )
        };
        let zeros = "Zeros fill the last block, and the empty message has no block.";
        let one_block = "Zeros fill the last block, and the empty message is one block.";
        let not_empty = "Zeros fill the last block, and n may not be 0.";
        let one = "Append a one, and then zeros to fill the last block.";
        let anemoi =
            "If n is 0 or the last block is short, append a one, and then zeros to fill it.";
        let dusk = |domain: &str| {
            let tag = " The tag is BLAKE2b-512 of 16 bytes: 2^31 + n in 4 bytes, 1 in 4, and the \
                 domain in 8, each big-endian. Its 64 bytes are read as a little-endian integer modulo p.";
            format!("{}{tag} The domain is {domain}.", sponge(not_empty, "a tag"))
        };
        match self {
            Self::Circomlib => sponge("The message must be exactly one block.", "0"),
            Self::Filecoin => sponge("The message must be exactly one block.", "2^n - 1"),
            Self::StarknetFixed => sponge("Zeros fill the last block, and n must be 1 or 2.", "n"),
            Self::Mina => sponge(one_block, "0"),
            Self::Sui => {
                "The message has 1 to 32 words. Up to 16 get circomlib's hash for that many \
                 inputs. More get its hash of two digests: of the first 16 words, and of the rest."
                    .into()
            }
            Self::Zcash => sponge(not_empty, "n*2^64"),
            Self::Noir | Self::Noir0_1 => sponge(one_block, "n*2^64"),
            Self::Plonky2 => sponge(
                "Nothing is appended: the last block may be short, and the empty message has no block.",
                "0",
            ),
            Self::RescuePrime | Self::Tip5 | Self::Starknet => sponge(one, "0"),
            Self::Rpo => sponge(
                "If the last block is short, append a one, and then zeros to fill it. n may not be 0.",
                "1 if a one was appended, and otherwise 0",
            ),
            Self::Griffin => sponge(not_empty, "n"),
            Self::Anemoi => {
                sponge(anemoi, "0")
                    + " If nothing was appended, add 1 to the last word of the state just before \
                       the last P."
            }
            Self::AnemoiReference => sponge(anemoi, "0"),
            Self::Arion => sponge(
                "Put the fewest zeros before it that make whole blocks. n may not be 0.",
                "n if any zero was put there, and otherwise 0",
            ),
            Self::Tip4Prime => sponge(zeros, "n"),
            Self::MimcSponge => sponge(zeros, "0"),
            Self::Miden | Self::Miden0_20 => sponge(zeros, "n modulo 8"),
            Self::Halo2Base => sponge(one, "2^64"),
            Self::Dusk => dusk("0"),
            Self::DuskMerkle => dusk("2^n - 1, and n must be 2 or 4"),
            Self::DuskEncryption => dusk("2^32"),
            Self::Iden3 => format!(
                "h starts as the first word of the message, which may not be empty. Cut the rest \
                 into at least one block of {}, and fill the last with zeros. For each block b, h \
                 becomes word 0 of P(0, h, b). The digest is h.",
                block - 1,
            ),
            Self::MultiMimc7 => {
                "h starts as the key. For each word m of the message, h becomes h + m \
                 + P(m) under the key h. The digest is h."
                    .into()
            }
            Self::Gnark => {
                "h starts as 0. For each word m of the message, h becomes m plus word 1 of \
                 P(h, m). The digest is h."
                    .into()
            }
        }
    }
}

/// A range of words, as a reader would say it.
pub(super) fn words(range: &Range<usize>) -> String {
    match range.len() {
        1 => format!("word {}", range.start),
        _ => format!("words {} to {}", range.start, range.end - 1),
    }
}
