//! MiMC (ePrint 2016/492), with circomlib's constants.

use alloc::vec::Vec;
use core::iter::once;

use super::check_rounds;
use crate::constants::keccak_chain;
use crate::hash::{Parameter, Parameters};
use crate::{Error, Field, Permutation, Root, Word};

/// MiMC-p/p: a cipher on one word, with a key of one word.
#[derive(Clone, Debug)]
pub struct Mimc<F> {
    exponent: u64,
    constants: Vec<F>,
}

/// MiMC-2p/p: a Feistel network on two words, with a key of one word.
#[derive(Clone, Debug)]
pub struct MimcFeistel<F> {
    exponent: u64,
    constants: Vec<F>,
}

impl<F: Field> Permutation for Mimc<F> {
    type Field = F;

    fn width(&self) -> usize {
        1
    }

    fn key_words(&self) -> usize {
        1
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        let key = x[1];
        for &constant in &self.constants {
            x[0] = (x[0] + (key + constant)).pow(self.exponent);
        }
        x[0] += key;
    }

    fn parameters(&self) -> Parameters<F> {
        let definition = "For each constant c, x becomes (x + key + c)^alpha. Then add the key.";
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("alpha", Parameter::Number(self.exponent)),
            ("round_constants", Parameter::List(self.constants.clone())),
        ]
    }
}

impl<F: Field> Permutation for MimcFeistel<F> {
    type Field = F;

    fn width(&self) -> usize {
        2
    }

    fn key_words(&self) -> usize {
        1
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        let (mut left, mut right, key) = (x[0], x[1], x[2]);
        for &constant in &self.constants {
            (left, right) = (right + (left + (key + constant)).pow(self.exponent), left);
        }
        // The last round does not swap.
        (x[0], x[1]) = (right, left);
    }

    fn parameters(&self) -> Parameters<F> {
        let definition = "For each constant c, (l, r) becomes (r + (l + key + c)^alpha, l). Then swap \
                 l and r.";
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("alpha", Parameter::Number(self.exponent)),
            ("round_constants", Parameter::List(self.constants.clone())),
        ]
    }
}

impl<F: Field> Mimc<F> {
    /// The cipher with constants from the seed `mimc`.
    ///
    /// # Errors
    /// It fails unless the exponent is at least 3 and coprime to p − 1, and there are 1 to 1023
    /// rounds.
    pub fn new(exponent: u64, rounds: usize) -> Result<Self, Error> {
        Root::<F>::new(exponent)?;
        Ok(Self { exponent, constants: constants("mimc", rounds)? })
    }

    /// gnark's cipher, whose first constant is not zero.
    pub(crate) fn gnark(exponent: u64, rounds: usize) -> Self {
        Self { exponent, constants: keccak_chain(b"seed").take(rounds).collect() }
    }
}

impl<F: Field> MimcFeistel<F> {
    /// The network with constants from the seed `mimcsponge`.
    ///
    /// # Errors
    /// It fails unless the exponent is at least 3 and coprime to p − 1, and there are 1 to 1023
    /// rounds.
    pub fn new(exponent: u64, rounds: usize) -> Result<Self, Error> {
        Root::<F>::new(exponent)?;
        let mut constants = constants("mimcsponge", rounds)?;
        constants[rounds - 1] = F::ZERO;
        Ok(Self { exponent, constants })
    }
}

/// Zero, and then a chain of Keccak-256 digests from its second link on.
fn constants<F: Field>(seed: &str, rounds: usize) -> Result<Vec<F>, Error> {
    check_rounds("MiMC", rounds)?;
    Ok(once(F::ZERO).chain(keccak_chain(seed.as_bytes())).take(rounds).collect())
}
