//! Compression functions: a fixed number of nodes in, one node out.

use alloc::format;
use alloc::string::String;

use super::Convention;
use super::convention_text::words;
use super::digest::MAX_DIGEST_WORDS;
use crate::error::require;
use crate::{Error, Field};

/// A way to compress nodes of a Merkle tree with a permutation P. All but [`hash`](Self::hash) are
/// ELC-P with matrices of zeros and ones; [`Elc`](crate::Elc) takes any matrices.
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
    pub(crate) node_words: usize,
    pub(crate) rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// The start of the published hash, with a tag before the nodes if there is one.
    Hash(Option<u32>),
    /// One call on the nodes, with `fill` in the rest of the state.
    Call { fill: u32, feed_forward: bool, blocks: usize },
    /// The start of one call on nodes that may fill the state, with nothing fed forward.
    Invertible,
    /// The hash in Dusk's domain for this many nodes.
    DuskMerkle,
    /// The instance's [`Elc`](crate::Elc).
    Elc(Option<Fold>),
}

/// How a digest is summed from a state before and after its permutation. Some backends build these
/// sums into the gates of the permutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fold {
    /// The length of the digest.
    pub(crate) words: usize,
    /// How many leading blocks of that length are added up.
    pub(crate) blocks: usize,
    /// Whether the state before the permutation is added too.
    pub(crate) feed_forward: bool,
}

impl Fold {
    /// The length of the digest.
    pub fn words(self) -> usize {
        self.words
    }

    /// How many words of the state the sums read.
    pub(crate) fn reach(self) -> usize {
        self.words * self.blocks
    }

    pub(crate) fn parts(self) -> (usize, usize, bool) {
        (self.words, self.blocks, self.feed_forward)
    }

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

    /// Plonky3's `TruncatedPermutation` of two nodes that fill the state: the first half of P(x).
    ///
    /// Anyone can find two children for any parent, by running P backwards. So every call, tree and
    /// path refuses it until it is [allowed](crate::Instance::allowing_invertible_compression).
    /// Unless you must agree with Plonky3, take [`feed_forward`](Self::feed_forward).
    pub const fn invertible_truncation(node_words: usize) -> Self {
        Self { node_words, rule: Rule::Invertible }
    }

    /// Jive: the sum of the two halves of P(x) + x. The two nodes fill the state.
    pub const fn jive(node_words: usize) -> Self {
        Self { node_words, rule: Rule::Call { fill: 0, feed_forward: true, blocks: 2 } }
    }

    /// The first `node_words` words of the instance's published hash of the nodes.
    pub const fn hash(node_words: usize) -> Self {
        Self { node_words, rule: Rule::Hash(None) }
    }

    /// Like [`hash`](Self::hash), with `tag` as a word before the nodes. Aztec 5 keeps its trees apart
    /// in this way.
    pub const fn tagged_hash(node_words: usize, tag: u32) -> Self {
        Self { node_words, rule: Rule::Hash(Some(tag)) }
    }

    /// The tag of a [`tagged_hash`](Self::tagged_hash).
    pub(crate) fn tag(&self) -> Option<u32> {
        if let Rule::Hash(tag) = self.rule { tag } else { None }
    }

    /// The number of words in a node.
    pub const fn node_words(&self) -> usize {
        self.node_words
    }

    /// The sums that follow the permutation, if there are any.
    pub fn fold(&self) -> Option<Fold> {
        match self.rule {
            Rule::Call { feed_forward, blocks, .. } if feed_forward || blocks > 1 => {
                Some(Fold { words: self.node_words, blocks, feed_forward })
            }
            Rule::Elc(fold) => fold,
            _ => None,
        }
    }

    /// Whether anyone can find children for a parent, as with
    /// [`invertible_truncation`](Self::invertible_truncation).
    pub fn is_invertible(&self) -> bool {
        self.rule == Rule::Invertible
    }

    /// The function in words, where x is the nodes and P the permutation.
    pub(crate) fn definition(&self) -> String {
        let start = words(&(0..self.node_words)) + " of";
        match self.rule {
            Rule::Call { blocks: 2.., .. } => "the sum of the two halves of P(x) + x".into(),
            Rule::Call { feed_forward: true, .. } => {
                format!("{start} P(s) + s, where s is x and then 0 in any words that are left")
            }
            Rule::Call { fill, .. } => {
                format!("{start} P(s), where s is x and then {fill} in the words that are left")
            }
            Rule::Invertible => "the first half of P(x)".into(),
            Rule::DuskMerkle => "the hash of x, but with the domain 2^n - 1".into(),
            Rule::Elc(_) => "reduction*P(expansion*x) + feed_forward*x, where any words of \
                 expansion*x beyond the width are the key of P"
                .into(),
            Rule::Hash(None) => format!("{start} the hash of x"),
            Rule::Hash(Some(tag)) => format!("{start} the hash of ({tag}, x)"),
        }
    }

    /// Whether it only stands for the matrices that some instance holds.
    pub(crate) fn is_elc(&self) -> bool {
        matches!(self.rule, Rule::Elc(_))
    }

    /// The function of an instance that publishes none for this arity.
    pub(crate) fn standard<F: Field>(
        width: usize,
        convention: Option<Convention>,
        arity: usize,
    ) -> Option<Self> {
        let input_words = arity.checked_mul(F::DIGEST_WORDS).filter(|&words| words <= width)?;
        Some(match convention {
            Some(Convention::Dusk) if matches!(arity, 2 | 4) && arity < width => {
                Self { node_words: 1, rule: Rule::DuskMerkle }
            }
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
        check_node_words::<F>(words)?;
        if let Rule::Hash(Some(word)) | Rule::Call { fill: word, .. } = self.rule {
            F::from_u128(word.into())?;
        }
        match self.rule {
            Rule::Hash(tag) => {
                require!(
                    convention.is_some_and(|hash| hash.digest_words::<F>(width) >= words),
                    "the instance has no published hash with a digest of {words} words"
                );
                let takes_tag = |hash: Convention| hash.padding::<F>(width, 2 * words + 1).is_ok();
                require!(
                    tag.is_none() || convention.is_some_and(takes_tag),
                    "the instance's published hash cannot take a tag and two nodes"
                );
            }
            Rule::Elc(_) => {}
            Rule::DuskMerkle => Convention::DuskMerkle.check::<F>(width, 0)?,
            Rule::Invertible => {
                require!(
                    width == 2 * words,
                    "this compression needs width {}, not {width}",
                    2 * words
                )
            }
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

pub(super) fn check_node_words<F: Field>(words: usize) -> Result<(), Error> {
    let least = F::DIGEST_WORDS;
    require!(
        (least..=MAX_DIGEST_WORDS).contains(&words),
        "a node on {} has {least} to {MAX_DIGEST_WORDS} words, not {words}",
        F::NAME
    );
    Ok(())
}
