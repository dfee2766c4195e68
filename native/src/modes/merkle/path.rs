//! Membership, from words that a prover chooses.
//!
//! A path is the index, then the number of leaves unless the tree is plain, and then for each level
//! from the leaves up its bits and its siblings. A level has one bit for each sibling, which is 1
//! if that sibling is left of the path. Levels above the tree's capacity have no bits.

use alloc::vec::Vec;
use core::fmt;
use core::ops::DerefMut;
use core::slice::from_ref;

use super::shape::TreeShape;
use super::swapped::compress_swapped;
use crate::builder::{Bit, Builder, Gadget, join};
use crate::field::State;
use crate::{Digest, Error, Field, Instance};

/// An [`Opening`](crate::Opening) in the words of a circuit, from [`Gadget::private_path`].
/// Nothing constrains them until [`Gadget::merkle_root`] does.
#[derive(Clone)]
pub struct MerklePath<W> {
    shape: TreeShape,
    /// The levels that have bits, which depend on the field.
    branching: usize,
    words: Vec<W>,
}

impl<W> MerklePath<W> {
    /// A path from words that a circuit already has, in the order of
    /// [`Opening::to_words`](crate::Opening::to_words).
    ///
    /// # Errors
    /// It fails unless there are as many as [`TreeShape::path_words`] says.
    pub fn new<F: Field>(
        instance: &Instance<F>,
        shape: TreeShape,
        words: Vec<W>,
    ) -> Result<Self, Error> {
        Error::check_elements("a path in this tree", shape.path_words(instance)?, words.len())?;
        Ok(Self { shape, branching: shape.branching_levels::<F>(), words })
    }

    /// The shape of the tree.
    pub fn shape(&self) -> TreeShape {
        self.shape
    }

    /// All the words.
    pub fn words(&self) -> &[W] {
        &self.words
    }

    /// The position of the leaf. Each leaf has just one, so it can go into a nullifier.
    pub fn index(&self) -> &W {
        &self.words[0]
    }

    /// The number of leaves, which a plain tree lacks.
    pub fn leaf_count(&self) -> Option<&W> {
        (!self.shape.is_plain()).then(|| &self.words[1])
    }

    /// The words of each level's siblings, from the leaves up and from left to right.
    pub fn siblings(&self) -> impl Iterator<Item = &[W]> {
        self.levels().map(|(_, siblings)| siblings)
    }

    /// Each level's bits, and the words of its siblings.
    pub(crate) fn levels(&self) -> impl Iterator<Item = (&[W], &[W])> {
        let (shape, mut rest) = (self.shape, &self.words[self.shape.header_words()..]);
        let (branching, bits) = (self.branching, shape.arity() - 1);
        let sibling_words = (rest.len() - branching * bits) / shape.depth();
        let mut take = move |count| rest.split_off(..count).expect("the length was checked");
        (0..shape.depth())
            .map(move |level| (take(if level < branching { bits } else { 0 }), take(sibling_words)))
    }
}

/// Leaves out the words, which hold their values on some builders.
impl<W> fmt::Debug for MerklePath<W> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("MerklePath").field("shape", &self.shape).finish_non_exhaustive()
    }
}

impl<B: Builder, H: DerefMut<Target = B>> Gadget<'_, B, H> {
    /// The root that `path` leads to from `leaf`. **Expose it, or assert that it is the root that you
    /// trust.**
    ///
    /// This asserts that the index is where the path leads and, unless the tree is plain, that it is
    /// below the number of leaves. One circuit serves a tree as it grows.
    ///
    /// Two leaves on one path give the roots before and after an update. **Two paths do not prove an
    /// append**: use the gadgets of [`trees`](crate::trees) for a tree that changes.
    #[track_caller]
    pub fn merkle_root(
        &mut self,
        leaf: &[B::Word],
        path: &MerklePath<B::Word>,
    ) -> Result<Digest<B::Word>, B::Error> {
        self.builder.note_caller();
        let MerklePath { shape, ref words, .. } = *path;
        Error::check_elements("a leaf", shape.node_words(self.instance)?, leaf.len())?;
        Error::check_elements(
            "a path in this tree",
            shape.path_words(self.instance)?,
            words.len(),
        )?;
        let header = &words[..shape.header_words()];

        let mut node = Digest::of(leaf);
        let mut digits = Vec::new();
        for (bits, siblings) in path.levels() {
            node = parent(self, shape.arity(), &node, bits, siblings)?;
            digits.extend(digit(&mut *self.builder, bits)?);
        }

        let index = join(&mut *self.builder, shape.arity() as u32, digits.iter().rev())?;
        self.builder.assert_equal(
            from_ref(&index),
            &header[..1],
            "the index is not where the path leads",
        )?;

        let Some(count) = header.get(1) else {
            return Ok(node);
        };
        let fault = "the index is not below the number of leaves";
        assert_below(&mut *self.builder, &index, count, shape.capacity_on::<B::Field>(), fault)?;
        shape.seal(self, &node, count)
    }

    /// One level of a binary path: the parent of `node` and its `sibling`, with `node` on the right
    /// if the bit is 1.
    #[track_caller]
    pub fn compress_ordered(
        &mut self,
        is_right: &Bit<B::Word>,
        node: &[B::Word],
        sibling: &[B::Word],
    ) -> Result<Digest<B::Word>, B::Error> {
        self.builder.note_caller();
        let words = self.instance.compression(2)?.node_words();
        Error::check_elements("a node", words, node.len())?;
        Error::check_elements("a node", words, sibling.len())?;
        compress_swapped(self, is_right.word(), &[node, sibling].concat())
    }
}

/// Moves `node` past one sibling for each set bit, and compresses the level.
fn parent<B: Builder>(
    gadget: &mut Gadget<'_, B, impl DerefMut<Target = B>>,
    arity: usize,
    node: &[B::Word],
    bits: &[B::Word],
    siblings: &[B::Word],
) -> Result<Digest<B::Word>, B::Error> {
    let words = node.len();
    let mut children: State<_> = node.iter().chain(siblings).cloned().collect();
    if let [bit] = bits {
        return compress_swapped(gadget, bit, &children);
    }
    for (position, bit) in bits.iter().enumerate() {
        let (left, right) = children[position * words..][..2 * words].split_at_mut(words);
        gadget.builder.swap(bit, left, right)?;
    }
    gadget.compress_n(arity, &children)
}

/// The number of set bits, if there are any bits. They must come first: after a gap, a swap would
/// move a sibling and not the node, and one leaf would have two indices.
fn digit<B: Builder>(b: &mut B, bits: &[B::Word]) -> Result<Option<B::Word>, B::Error> {
    let Some(mut sum) = bits.first().cloned() else {
        return Ok(None);
    };
    for pair in bits.windows(2) {
        let both = b.mul(&pair[0], &pair[1])?;
        b.assert_equal(&[both], &pair[1..], "a level's bits have a gap")?;
        sum = b.add(&sum, &pair[1])?;
    }
    Ok(Some(sum))
}

/// Asserts `index` < `count`, given `index` < `capacity` ≤ 2ᵇ, where b is
/// [`index_bits`](super::index_bits). That leaves `count` below 2ᵇ⁺¹, so no sum wraps round p.
pub(crate) fn assert_below<B: Builder>(
    b: &mut B,
    index: &B::Word,
    count: &B::Word,
    capacity: u64,
    fault: &'static str,
) -> Result<(), B::Error> {
    let minus_one = b.constant(-B::Field::ONE)?;
    let last = b.add(count, &minus_one)?;
    let later_leaves = b.mul_add(&minus_one, index, &last)?;
    b.assert_bits(&later_leaves, (capacity - 1).ilog2() + 1, fault)
}
