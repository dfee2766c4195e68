//! An incremental tree with each level in one slice, which hashes faster than a store's tiles.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::kind::Incremental;
use crate::field::State;
use crate::trees::levels::whole_leaves;
use crate::trees::list::Levelled;
use crate::{Error, Field, Instance, Opening, TreeShape};

/// A Merkle tree that can be opened, updated and appended to.
///
/// A leaf is a node: [`Compression::node_words`](crate::Compression::node_words) words, which are
/// not hashed first. Leaves are passed one after the other in one slice. Only nodes above some
/// leaf are stored, so time and memory follow the number of leaves and not the capacity. With the
/// `parallel` feature, rayon's threads share the hashing.
///
/// ```
/// use hashloom_native::{Bn254, MerkleTree, TreeShape, instances::SKYSCRAPER2_BN254_T2 as HASH};
///
/// let shape = TreeShape::new(2, 32)?;
/// let mut tree = MerkleTree::with_shape(&HASH, shape, [10u32, 11, 12].map(Bn254::from))?;
/// let leaf = [Bn254::from(13u32)];
/// tree.append(&leaf)?;
///
/// let opening = tree.open(3)?;
/// opening.verify(&HASH, shape, tree.root(), &leaf)?;
/// assert!(opening.verify(&HASH, shape, tree.root(), tree.leaf(0)?).is_err());
/// # Ok::<(), hashloom_native::Error>(())
/// ```
///
/// # Errors
/// A constructor fails if the instance lacks the tree's arity, and with
/// [`Error::InvertibleCompression`] if its compression can be run backwards. A method that takes
/// leaves fails if their length is wrong or they do not fit in the tree, and one that takes an index
/// fails with [`Error::NoSuchLeaf`] beyond the last leaf.
#[derive(Clone)]
pub struct MerkleTree<F: Field> {
    kind: Incremental<F>,
    /// For each level from the leaves to the top, the words of the nodes that have a leaf below them.
    levels: Vec<Vec<F>>,
    root: Vec<F>,
}

impl<F: Field> MerkleTree<F> {
    /// The shallowest binary tree over `leaves`.
    pub fn new(instance: &Instance<F>, leaves: impl Into<Vec<F>>) -> Result<Self, Error> {
        let leaves = leaves.into();
        let count = whole_leaves(leaves.len(), instance.compression(2)?.node_words())?;
        Self::with_shape(instance, TreeShape::fitting(2, count as u64)?, leaves)
    }

    /// A tree of this shape, with zeros in the positions after `leaves`.
    pub fn with_shape(
        instance: &Instance<F>,
        shape: TreeShape,
        leaves: impl Into<Vec<F>>,
    ) -> Result<Self, Error> {
        Self::with_empty_leaf(instance, shape, &vec![F::ZERO; shape.node_words(instance)?], leaves)
    }

    /// A tree of this shape, with `empty_leaf` in the positions after `leaves`.
    pub fn with_empty_leaf(
        instance: &Instance<F>,
        shape: TreeShape,
        empty_leaf: &[F],
        leaves: impl Into<Vec<F>>,
    ) -> Result<Self, Error> {
        let (leaves, kind) =
            (leaves.into(), Incremental::on_any_hash(instance, shape, empty_leaf)?);
        let count = whole_leaves(leaves.len(), empty_leaf.len())?;
        shape.check_count::<F>(count as u64)?;
        let mut levels = vec![leaves];
        levels.resize(shape.depth() + 1, Vec::new());
        let mut tree = Self { kind, levels, root: empty_leaf.into() };
        tree.rehash(0..count)?;
        Ok(tree)
    }

    /// The root, which is as long as a leaf.
    pub fn root(&self) -> &[F] {
        &self.root
    }

    /// The shape, which a verifier needs beside the root.
    pub fn shape(&self) -> TreeShape {
        self.kind.shape()
    }

    /// The number of leaves.
    pub fn leaf_count(&self) -> u64 {
        self.count(0) as u64
    }

    /// The leaf at `index`.
    pub fn leaf(&self, index: u64) -> Result<&[F], Error> {
        Ok(self.node(0, self.position(index)?))
    }

    /// The lowest index that holds `leaf`, if any does. The empty leaf is no member and has none.
    /// This compares the leaves in turn.
    ///
    /// ```
    /// use hashloom_native::{Bn254, MerkleTree, instances::POSEIDON_BN254_T3};
    ///
    /// let tree = MerkleTree::new(&POSEIDON_BN254_T3, [0u32, 12, 12].map(Bn254::from))?;
    /// assert_eq!(tree.index_of(&[12u32.into()])?, Some(1));
    /// assert_eq!(tree.index_of(&[0u32.into()])?, None);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    pub fn index_of(&self, leaf: &[F]) -> Result<Option<u64>, Error> {
        self.kind.levels.find_among(&self.levels[0], leaf)
    }

    /// The opening of the leaf at `index`. It holds until the tree changes.
    pub fn open(&self, index: u64) -> Result<Opening<F>, Error> {
        let (arity, mut position) = (self.shape().arity(), self.position(index)?);
        let mut siblings = Vec::new();
        for level in 0..self.shape().depth() {
            let others = (position - position % arity..).take(arity).filter(|&i| i != position);
            siblings.extend(others.flat_map(|sibling| self.node(level, sibling)));
            position /= arity;
        }
        Ok(Opening::new(index, self.leaf_count(), siblings))
    }

    /// Replaces the leaf at `index`, for one compression a level.
    pub fn update(&mut self, index: u64, leaf: &[F]) -> Result<(), Error> {
        let (position, words) = (self.position(index)?, self.root.len());
        Error::check_elements("a leaf", words, leaf.len())?;
        self.levels[0][position * words..][..words].copy_from_slice(leaf);
        self.rehash(position..position + 1)
    }

    /// Adds `leaves` after the last one. If that fails, the tree is as it was.
    pub fn append(&mut self, leaves: &[F]) -> Result<(), Error> {
        let start = self.count(0);
        let end = start + whole_leaves(leaves.len(), self.root.len())?;
        self.kind.check_count(end as u64)?;
        self.levels[0].extend_from_slice(leaves);
        self.rehash(start..end)
    }

    fn position(&self, index: u64) -> Result<usize, Error> {
        let leaves = self.leaf_count();
        if index < leaves { Ok(index as usize) } else { Err(Error::NoSuchLeaf) }
    }

    fn count(&self, level: usize) -> usize {
        self.levels[level].len() / self.root.len()
    }

    fn node(&self, level: usize, position: usize) -> &[F] {
        let stored = self.levels[level].chunks(self.root.len()).nth(position);
        stored.unwrap_or(&self.kind.levels.empty[level])
    }

    /// Recomputes everything above the leaves that have `changed`.
    fn rehash(&mut self, mut changed: Range<usize>) -> Result<(), Error> {
        let (arity, depth, words) = (self.shape().arity(), self.shape().depth(), self.root.len());
        for level in 0..depth {
            let (hash, count) = (&self.kind.levels.hash, self.count(level));
            let (lower, upper) = self.levels.split_at_mut(level + 1);
            grow(&mut upper[0], count.div_ceil(arity) * words);
            changed = changed.start / arity..changed.end.div_ceil(arity);

            // Only the last parent can lack children.
            let complete = changed.end.min(count / arity);
            let span = changed.start * words..complete * words;
            let children = &lower[level][span.start * arity..span.end * arity];
            hash.compress_batch(arity, children, &mut upper[0][span])?;
            if complete < changed.end {
                let children = (complete * arity..).take(arity).flat_map(|i| self.node(level, i));
                let parent = hash.compress_n(arity, &children.copied().collect::<State<F>>())?;
                self.levels[level + 1][complete * words..].copy_from_slice(&parent);
            }
        }
        self.root = self.kind.root_above(self.node(depth, 0).into(), self.leaf_count())?;
        Ok(())
    }
}

/// Leaves out the nodes and their number, which a proof hides.
impl<F: Field> fmt::Debug for MerkleTree<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("MerkleTree")
            .field("instance", &self.kind.levels.hash)
            .field("shape", &self.shape())
            .field("root", &self.root())
            .finish_non_exhaustive()
    }
}

/// Appends zeros up to `length` words.
fn grow<F: Field>(words: &mut Vec<F>, length: usize) {
    // First touching this much memory takes long enough to hold the other threads up.
    #[cfg(feature = "parallel")]
    if length - words.len() >= 1 << 14 {
        use rayon::prelude::*;
        return words.par_extend(rayon::iter::repeat_n(F::ZERO, length - words.len()));
    }
    words.resize(length, F::ZERO);
}
