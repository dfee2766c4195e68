//! The parameters of a sparse tree.

use alloc::vec;

use super::node::EMPTY;
use crate::error::require;
use crate::trees::codec::keys;
use crate::trees::description::Description;
use crate::trees::draft::Draft;
use crate::trees::kind::{Kind, Stored, one_way_compression};
use crate::trees::leaf_hash::{LeafHash, check_words};
use crate::{Compression, Error, Field, Instance};

pub(super) const MAX_DEPTH: usize = 256;

/// The sparse tree of circomlib and iden3: a map whose root depends only on its entries.
///
/// Level i sends a key to the right if its bit i is set. A subtree without entries is zero, and one
/// with a single entry is the leaf of that entry, which is a hash of the key, the value and 1.
///
/// With `poseidon-bn254-t3` for nodes and `poseidon-bn254-t4` for leaves, it agrees with both
/// clients. Leaves are hashed by the published hash of those instances and of Noir's, and by
/// hashloom's sponge otherwise. So no leaf can pass for an inner node.
///
/// ```
/// use hashloom_native::builder::Native;
/// use hashloom_native::instances::{POSEIDON_BN254_T3, POSEIDON_BN254_T4};
/// use hashloom_native::trees::{Sparse, Tree};
///
/// let kind = Sparse::new(&POSEIDON_BN254_T3, &POSEIDON_BN254_T4, 64)?;
/// let mut balances = Tree::new(&kind)?;
/// let [alice, bob, amount] = [1u32, 2, 100].map(|it| [it.into()]);
/// balances.insert(&alice, &amount)?;
///
/// let b = &mut Native::new();
/// kind.assert_member(b, balances.root(), &alice, &amount, Some(&balances.open(&alice)?))?;
/// kind.assert_absent(b, balances.root(), &bob, Some(&balances.open(&bob)?))?;
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sparse<F: Field> {
    pub(super) hash: Instance<F>,
    pub(super) leaf_hash: LeafHash<F>,
    depth: usize,
    node_words: usize,
    key_words: usize,
    value_words: usize,
}

impl<F: Field> Sparse<F> {
    /// The tree whose paths have up to `depth` siblings. circom's circuits need one level more for the
    /// same tree. A value is one word, and a key is as long as a digest: one word, 4 on Goldilocks,
    /// or 8 at 31 bits.
    ///
    /// The depth has no part in the root, but a key is refused if it shares its lowest `depth` bits
    /// with another. Random keys start to do that at about 2^(`depth`/2) entries.
    ///
    /// # Errors
    /// It fails unless the depth is from 1 to the bits of a key, and at most 256. It also fails if
    /// `hash` cannot compress two nodes or has a tag, or if `leaf_hash` cannot hash an entry.
    pub fn new(hash: &Instance<F>, leaf_hash: &Instance<F>, depth: usize) -> Result<Self, Error> {
        Self::with_words(hash, leaf_hash, depth, [F::DIGEST_WORDS, 1])
    }

    /// Like [`new`](Self::new), with keys and values of 1 to 8 words. A key's first word has its
    /// lowest bits.
    ///
    /// # Errors
    /// It fails where [`new`](Self::new) does, and on other numbers of words.
    pub fn with_words(
        hash: &Instance<F>,
        leaf_hash: &Instance<F>,
        depth: usize,
        [key_words, value_words]: [usize; 2],
    ) -> Result<Self, Error> {
        check_words("a key", key_words).and(check_words("a value", value_words))?;
        let most = MAX_DEPTH.min(key_words * F::BITS as usize);
        require!((1..=most).contains(&depth), "this tree's depth is 1 to {most}, not {depth}");
        let compression = one_way_compression(hash, 2)?;
        require!(
            compression.tag().is_none(),
            "with a tag, a sparse tree's leaf could pass for a node"
        );
        // If both hashes may be one, then only the length of its message tells a leaf from a node.
        let is_apart = leaf_hash.width() != hash.width()
            || compression == Compression::hash(1) && hash.convention() == leaf_hash.convention();
        let node_words = compression.node_words();
        let leaf_hash =
            LeafHash::new(leaf_hash, (key_words + value_words + 1, node_words), is_apart)?;
        Ok(Self { hash: hash.clone(), leaf_hash, depth, node_words, key_words, value_words })
    }

    /// The most siblings that a path can have.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The number of words in a key.
    pub fn key_words(&self) -> usize {
        self.key_words
    }

    /// The number of words in a value.
    pub fn value_words(&self) -> usize {
        self.value_words
    }
}

impl<F: Field> Kind for Sparse<F> {
    type Field = F;

    fn node_words(&self) -> usize {
        self.node_words
    }

    fn describe(&self) -> Result<Description, Error> {
        let description = Description::of("sparse", &self.hash, (2, self.depth))?;
        let description = description.with("key-words", self.key_words);
        self.leaf_hash.describe(description.with("value-words", self.value_words))
    }
}

impl<F: Field> Stored<F> for Sparse<F> {
    const VERSION: u8 = 2;

    fn start(&self, draft: &mut Draft<'_, F>) -> Result<(), Error> {
        draft.set([keys::NODE].into(), Some(vec![EMPTY]));
        Ok(())
    }
}
