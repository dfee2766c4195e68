//! Compression functions: a fixed number of nodes in, one node out.

use super::digest::MAX_DIGEST_WORDS;
use super::machine::append_key;
use super::{Convention, Digest, Machine, hash};
use crate::error::require;
use crate::permutation::State;
use crate::{Error, Field};

/// A way to compress nodes of a Merkle tree with a permutation P.
///
/// ```
/// use hashloom_native::{Bn254, Compression, instances::POSEIDON_BN254_T3};
///
/// let fed_forward = POSEIDON_BN254_T3.with_compression(Compression::feed_forward(1))?;
/// let nodes = [1u32, 2].map(Bn254::from);
/// assert_ne!(fed_forward.compress(&nodes)?, POSEIDON_BN254_T3.compress(&nodes)?);
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compression {
    node_words: usize,
    rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rule {
    /// The start of the published hash.
    Hash,
    /// One call on the nodes, with `fill` in the rest of the state.
    Call { fill: u32, feed_forward: bool, blocks: usize },
}

/// How a digest is summed from a state before and after its permutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fold {
    /// The length of the digest.
    pub words: usize,
    /// How many leading blocks of that length are added up.
    blocks: usize,
    /// Whether the state before the permutation is added too.
    feed_forward: bool,
}

impl Fold {
    /// The summands of word `index` of the digest. The first is `after[index]`.
    #[inline]
    pub(crate) fn summands<'a, W>(
        self,
        index: usize,
        before: &'a [W],
        after: &'a [W],
    ) -> impl Iterator<Item = &'a W> {
        let column =
            |state: &'a [W], blocks| (0..blocks).map(move |i| &state[index + i * self.words]);
        let fed_forward = if self.feed_forward { self.blocks } else { 0 };
        column(after, self.blocks).chain(column(before, fed_forward))
    }
}

impl Compression {
    /// The first `node_words` words of P(x) + x, where x is the nodes and then zeros.
    pub const fn feed_forward(node_words: usize) -> Self {
        Self { node_words, rule: Rule::Call { fill: 0, feed_forward: true, blocks: 1 } }
    }

    /// The first `node_words` words of P(x), where x is the nodes and then `fill` in every word.
    /// The filled words are the capacity, without which P could be run backwards.
    pub const fn truncation(node_words: usize, fill: u32) -> Self {
        Self { node_words, rule: Rule::Call { fill, feed_forward: false, blocks: 1 } }
    }

    /// Jive: the sum of the two halves of P(x) + x. The two nodes fill the state.
    pub const fn jive(node_words: usize) -> Self {
        Self { node_words, rule: Rule::Call { fill: 0, feed_forward: true, blocks: 2 } }
    }

    /// The first `node_words` words of the instance's published hash of the nodes.
    pub const fn hash(node_words: usize) -> Self {
        Self { node_words, rule: Rule::Hash }
    }

    /// The number of words in a node.
    pub const fn node_words(&self) -> usize {
        self.node_words
    }

    /// The sums that follow the permutation, if there are any.
    #[doc(hidden)]
    pub fn fold(&self) -> Option<Fold> {
        match self.rule {
            Rule::Call { feed_forward, blocks, .. } if feed_forward || blocks > 1 => {
                Some(Fold { words: self.node_words, blocks, feed_forward })
            }
            _ => None,
        }
    }

    /// The function of an instance that publishes none for this arity.
    pub(crate) fn standard<F: Field>(
        width: usize,
        convention: Option<Convention>,
        arity: usize,
    ) -> Option<Self> {
        let input_words = arity.checked_mul(F::DIGEST_WORDS).filter(|&words| words <= width)?;
        Some(match convention {
            Some(convention) if convention.takes_one_call::<F>(width, input_words) => {
                Self::hash(F::DIGEST_WORDS)
            }
            _ => Self::feed_forward(F::DIGEST_WORDS),
        })
    }

    /// Fails unless this is a sound two-to-one function for such an instance.
    pub(crate) fn check<F: Field>(
        &self,
        width: usize,
        convention: Option<Convention>,
    ) -> Result<(), Error> {
        let (words, least) = (self.node_words, F::DIGEST_WORDS);
        require!(
            (least..=MAX_DIGEST_WORDS).contains(&words),
            "a node on {} has {least} to {MAX_DIGEST_WORDS} words, not {words}",
            F::NAME
        );
        match self.rule {
            Rule::Hash => require!(
                convention.is_some_and(|hash| hash.digest_words::<F>(width) >= words),
                "the instance has no published hash with a digest of {words} words"
            ),
            Rule::Call { blocks: 2.., .. } => {
                require!(
                    width == 2 * words,
                    "Jive on nodes of {words} words needs width {}",
                    2 * words
                )
            }
            Rule::Call { feed_forward, .. } => {
                let needed = 2 * words + if feed_forward { 0 } else { least };
                require!(width >= needed, "this compression needs width {needed}, not {width}");
            }
        }
        Ok(())
    }
}

/// Compresses `arity` nodes to one.
#[inline]
pub fn compress<M: Machine>(
    machine: &mut M,
    arity: usize,
    nodes: &[M::Word],
) -> Result<Digest<M::Word>, M::Error> {
    let compression = machine.instance().compression(arity)?;
    let words = compression.node_words;
    Error::check_elements("the compression function", arity * words, nodes.len())?;
    let Rule::Call { fill, .. } = compression.rule else {
        return Ok(Digest::of(&hash(machine, nodes, None)?[..words]));
    };

    let mut state = State::new();
    state.extend(nodes.iter().cloned());
    while state.len() < machine.instance().width() {
        state.push(machine.constant(fill.into())?);
    }
    append_key(machine, &mut state, None)?;
    let Some(fold) = compression.fold() else {
        machine.permute(&mut state)?;
        return Ok(Digest::of(&state[..words]));
    };
    if let Some(digest) = machine.permute_and_fold(&state, fold)? {
        return Ok(Digest::of(&digest));
    }

    // A fold feeds forward nothing but nodes, so they serve as the state before the call.
    machine.permute(&mut state)?;
    let mut digest = Digest::of(&[]);
    for (index, word) in state[..words].iter().enumerate() {
        let mut sum = word.clone();
        for summand in fold.summands(index, nodes, &state).skip(1) {
            sum = machine.add(&sum, summand)?;
        }
        digest.0.push(sum);
    }
    Ok(digest)
}
