//! What the harness proves, written once for every backend.

use hashloom_native::internal::{self as modes, Constrain};
use hashloom_native::{Error, Field, Instance, TreeShape};

/// The domain in which the command line runs the sponge.
pub(crate) const DOMAIN: &[u8] = b"";

/// Two, unless the instance is made for one other arity.
pub(crate) fn usual_arity<F: Field>(instance: &Instance<F>) -> usize {
    instance.elc().map_or(2, |elc| elc.arity())
}

/// A function from the prover's words to public ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Each call compresses the last result with the same siblings. The end of the chain is public.
    Compressions(usize),
    /// Each call permutes the last result. The end of the chain is public.
    Permutations(usize),
    /// One permutation, whose input and output are both public.
    Permutation,
    /// One permutation of a state and then a key. Its output is public.
    KeyedPermutation,
    /// The published hash of this many words is public.
    PublishedHash(usize),
    /// The same, with a key after those words.
    KeyedHash(usize),
    /// The sponge hash of this many words is public.
    SpongeHash(usize),
    /// The sponge hash of this many bytes, packed into words, is public.
    BytesHash(usize),
    /// A leaf and its path lead to a public root.
    Membership(TreeShape),
}

impl Statement {
    /// A chain of compressions, or of permutations if the instance is too narrow for those.
    pub fn chain<F: Field>(instance: &Instance<F>, count: usize) -> Self {
        match instance.compression(usual_arity(instance)) {
            Ok(_) => Self::Compressions(count),
            Err(_) => Self::Permutations(count),
        }
    }

    /// A chain of permutations, or of compressions if the instance is made for one mode.
    pub(crate) fn chain_of_calls<F: Field>(instance: &Instance<F>, count: usize) -> Self {
        match instance.elc() {
            Some(_) => Self::Compressions(count),
            None => Self::Permutations(count),
        }
    }

    /// What a chain repeats.
    pub(crate) fn operation(&self) -> &'static str {
        if matches!(self, Self::Compressions(_)) { "compress" } else { "permute" }
    }

    /// Whether a proof must hide what the prover brings.
    pub fn has_secrets(&self) -> bool {
        *self != Self::Permutation
    }

    /// The number of words that the prover brings.
    pub fn inputs<F: Field>(&self, instance: &Instance<F>) -> Result<usize, Error> {
        Ok(match *self {
            Self::Compressions(_) => {
                let arity = usual_arity(instance);
                arity * instance.compression(arity)?.node_words()
            }
            Self::Permutations(_) | Self::Permutation => instance.width(),
            Self::KeyedPermutation => instance.width() + instance.key_words(),
            Self::PublishedHash(length) | Self::SpongeHash(length) => length,
            Self::KeyedHash(length) => length + instance.key_words(),
            Self::BytesHash(length) => modes::packed_words::<F>(length),
            Self::Membership(shape) => modes::membership_len(instance, shape)?,
        })
    }

    /// The number of public words.
    pub fn public_words<F: Field>(&self, instance: &Instance<F>) -> Result<usize, Error> {
        match self {
            Self::Membership(shape) => Ok(instance.compression(shape.arity())?.node_words()),
            _ => Ok(self.evaluate(instance, &vec![F::ZERO; self.inputs(instance)?])?.len()),
        }
    }

    /// The public words that follow from the prover's, which are as many as [`inputs`](Self::inputs).
    pub fn run<M: Constrain>(
        &self,
        machine: &mut M,
        inputs: &[M::Word],
    ) -> Result<Vec<M::Word>, M::Error> {
        let mut words = inputs.to_vec();
        match *self {
            Self::Compressions(count) => {
                let arity = usual_arity(machine.instance());
                let node_words = words.len() / arity;
                for _ in 0..count {
                    let parent = modes::compress(machine, arity, &words)?;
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
            Self::KeyedPermutation => {
                let key = words.split_off(machine.instance().width());
                modes::permute(machine, &mut words, Some(&key))?;
            }
            Self::PublishedHash(_) => words = modes::hash(machine, inputs, None)?.to_vec(),
            Self::KeyedHash(length) => {
                words = modes::hash(machine, &inputs[..length], Some(&inputs[length..]))?.to_vec()
            }
            Self::SpongeHash(_) => words = modes::sponge_hash(machine, DOMAIN, inputs)?.to_vec(),
            Self::BytesHash(length) => {
                words = modes::sponge_hash_packed(machine, DOMAIN, inputs, length)?.to_vec()
            }
            Self::Membership(shape) => words = modes::membership(machine, shape, inputs)?.to_vec(),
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
