//! What the harness proves, written once for every backend.

use hashloom_native::internal::{self as modes, Machine};
use hashloom_native::{Error, Field, Instance};

/// A function from private words to public ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Each call compresses the last result with one fixed sibling. The end of the chain is public.
    Compressions(usize),
    /// Each call permutes the last result. The end of the chain is public.
    Permutations(usize),
    /// One permutation, whose input and output are both public.
    Permutation,
    /// The published hash of this many words is public.
    PublishedHash(usize),
}

impl Statement {
    /// A chain of two-to-one calls, or of permutations if the instance is too narrow for those.
    pub fn chain<F: Field>(instance: &Instance<F>, count: usize) -> Self {
        match instance.compression(2) {
            Ok(_) => Self::Compressions(count),
            Err(_) => Self::Permutations(count),
        }
    }

    /// Whether a proof must hide what the prover brings.
    pub fn has_secrets(&self) -> bool {
        *self != Self::Permutation
    }

    /// The number of words that the prover brings.
    pub fn inputs<F: Field>(&self, instance: &Instance<F>) -> Result<usize, Error> {
        Ok(match *self {
            Self::Compressions(_) => 2 * instance.compression(2)?.node_words(),
            Self::Permutations(_) | Self::Permutation => instance.width(),
            Self::PublishedHash(length) => length,
        })
    }

    /// The public words that follow from the prover's.
    pub fn run<M: Machine>(
        &self,
        machine: &mut M,
        inputs: &[M::Word],
    ) -> Result<Vec<M::Word>, M::Error> {
        let mut words = inputs.to_vec();
        match *self {
            Self::Compressions(count) => {
                let node_words = words.len() / 2;
                for _ in 0..count {
                    let parent = modes::compress(machine, 2, &words)?;
                    words[..node_words].clone_from_slice(&parent);
                }
                words.truncate(node_words);
            }
            Self::Permutations(count) => {
                for _ in 0..count {
                    modes::permute(machine, &mut words, None)?;
                }
            }
            Self::Permutation => {
                modes::permute(machine, &mut words, None)?;
                words.splice(0..0, inputs.iter().cloned());
            }
            Self::PublishedHash(_) => words = modes::hash(machine, inputs, None)?.to_vec(),
        }
        Ok(words)
    }

    /// The public words, computed natively.
    pub fn evaluate<F: Field>(
        &self,
        instance: &Instance<F>,
        inputs: &[F],
    ) -> Result<Vec<F>, Error> {
        self.run(&mut modes::Native(instance), inputs)
    }
}
