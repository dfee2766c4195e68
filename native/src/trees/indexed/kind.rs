//! The parameters of an indexed tree.

use super::list::Leaves;
use crate::error::require;
use crate::trees::description::Description;
use crate::trees::draft::Draft;
use crate::trees::incremental::Incremental;
use crate::trees::kind::{Kind, Stored};
use crate::trees::leaf_hash::{LeafHash, check_words};
use crate::{Error, Field, Instance};

const MAX_PREFILL: u32 = 1 << 16;

/// The indexed tree in which Aztec keeps its nullifiers: a set of keys that only grows.
///
/// It is a binary [`Incremental`] tree. Each leaf is the hash of an [`Entry`](super::Entry),
/// which names the next greater key. So one path shows that a key is absent, and the depth need not
/// grow with the keys' length. Leaves are hashed as those of a [`Sparse`](crate::trees::Sparse) tree are.
///
/// Aztec 4 uses `poseidon2-bn254-t4` for both hashes, a depth of 42 and a prefill of 128. Aztec 5
/// also has the [tag](crate::Compression::tagged_hash) 1157584160 in the nodes.
///
/// ```
/// use hashloom_native::builder::Native;
/// use hashloom_native::trees::{Indexed, Tree};
/// use hashloom_native::{Bn254, Error, instances::POSEIDON2_BN254_T4 as HASH};
///
/// let kind = Indexed::new(&HASH, &HASH, 42, 128)?;
/// let mut spent = Tree::new(&kind)?;
/// let (before, nullifier) = (spent.head(), [Bn254::from(123_456u32)]);
/// let witness = spent.insert(&nullifier)?;
///
/// let after = kind.insert(&mut Native::new(), &before, &nullifier, Some(&witness))?;
/// assert_eq!(after, spent.head());
/// assert_eq!(spent.insert(&nullifier), Err(Error::KeyPresent));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Indexed<F: Field> {
    pub(in crate::trees) leaves: Incremental<F>,
    pub(super) leaf_hash: LeafHash<F>,
    pub(super) prefill: u32,
    key_words: usize,
}

impl<F: Field> Indexed<F> {
    /// The tree with 2^`depth` places, whose keys are as long as a digest: one word, 4 on
    /// Goldilocks, or 8 at 31 bits. It starts with the keys from 0 to `prefill` − 1.
    ///
    /// # Errors
    /// It fails unless the depth is 1 to 64, and the prefill is 1 to 65,536 and fits. It also fails if
    /// `hash` cannot compress two nodes, or if `leaf_hash` cannot hash an entry.
    pub fn new(
        hash: &Instance<F>,
        leaf_hash: &Instance<F>,
        depth: usize,
        prefill: u32,
    ) -> Result<Self, Error> {
        Self::with_words(hash, leaf_hash, depth, prefill, F::DIGEST_WORDS)
    }

    /// Like [`new`](Self::new), with keys of 1 to 8 words, of which the last is the most significant.
    ///
    /// # Errors
    /// It fails where [`new`](Self::new) does, and on other numbers of words.
    pub fn with_words(
        hash: &Instance<F>,
        leaf_hash: &Instance<F>,
        depth: usize,
        prefill: u32,
        key_words: usize,
    ) -> Result<Self, Error> {
        check_words("a key", key_words)?;
        require!(
            (1..=MAX_PREFILL).contains(&prefill),
            "an indexed tree starts with 1 to {MAX_PREFILL} keys, not {prefill}"
        );
        let leaves = Incremental::new(hash, 2, depth)?;
        leaves.shape().check_count::<F>(prefill.into())?;
        let leaf_hash = LeafHash::new(leaf_hash, (2 * key_words + 1, leaves.node_words()), true)?;
        Ok(Self { leaves, leaf_hash, prefill, key_words })
    }

    /// The number of words in a key.
    pub fn key_words(&self) -> usize {
        self.key_words
    }

    /// Sets these leaves, of which there is at least one, and the root.
    pub(super) fn write(&self, draft: &mut Draft<'_, F>, leaves: Leaves<F>) -> Result<(), Error> {
        let (places, digests) = self.leaves.levels.sorted(&leaves.places, &leaves.digests)?;
        drop(leaves);
        draft.state.root = self.leaves.levels.write(draft, places, digests)?;
        Ok(())
    }
}

impl<F: Field> Kind for Indexed<F> {
    type Field = F;

    fn node_words(&self) -> usize {
        self.leaves.node_words()
    }

    fn describe(&self) -> Result<Description, Error> {
        let shape = (2, self.leaves.shape().depth());
        let description = Description::of("indexed", &self.leaves.levels.hash, shape)?;
        self.leaf_hash
            .describe(description.with("key-words", self.key_words).with("prefill", self.prefill))
    }
}

impl<F: Field> Stored<F> for Indexed<F> {
    const VERSION: u8 = 2;

    fn start(&self, draft: &mut Draft<'_, F>) -> Result<(), Error> {
        let leaves = self.link_prefilled(draft)?;
        self.write(draft, leaves)
    }
}
