//! The gadgets of an incremental tree.

use alloc::vec::Vec;
use core::slice::from_ref;

use super::kind::Incremental;
use crate::builder::{Builder, MerklePath};
use crate::modes::merkle::{assert_below, element};
use crate::trees::head::Head;
use crate::trees::kind::Kind;
use crate::trees::list::{OTHER_ROOT, PAST_THE_END, gadgets_of_a_place};
use crate::trees::words::{self, deny};
use crate::{Digest, Field, Opening};

/// # Errors
/// A gadget fails on words or a witness of the wrong length, and where the builder does.
impl<F: Field> Incremental<F> {
    /// Asserts that `leaf` is in the tree with this root, and returns its index. It refuses the empty
    /// leaf, which every unused or deleted place holds.
    #[track_caller]
    pub fn assert_member<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        leaf: &[B::Word],
        opening: Option<&Opening<F>>,
    ) -> Result<B::Word, B::Error> {
        b.note_caller();
        let path = b.gadget(&self.levels.hash).private_path(self.shape(), opening)?;
        let found = b.gadget(&self.levels.hash).merkle_root(leaf, &path)?;
        b.assert_equal(&found, root, OTHER_ROOT)?;
        self.assert_not_empty(b, leaf).map(|()| path.index().clone())
    }

    gadgets_of_a_place!();

    /// Returns the head of the tree with one or more `leaves` added. It asserts that they fit, and
    /// that every place from the size on is empty.
    ///
    /// A batch can start at any place. In a binary tree it takes about one hash for each leaf and
    /// three for each level, where one leaf takes two for each level.
    #[track_caller]
    pub fn append<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        leaves: &[B::Word],
        opening: Option<&Opening<F>>,
    ) -> Result<Head<B::Word>, B::Error> {
        b.note_caller();
        let (count, capacity) = (self.levels.count(leaves.len())?, self.shape().capacity_on::<F>());
        self.shape().check_count::<F>(count)?;
        let empty = b.constants(self.empty_leaf())?;
        let path = self.open_place(b, head, &head.size, &empty, opening)?;
        if count > 1 {
            // The path has shown that the size is below the capacity.
            let room = b.constant(element(capacity - count + 1)?)?;
            assert_below(b, &head.size, &room, capacity, "the leaves do not fit in the tree")?;
        }

        let (mut nodes, mut places) = (leaves.to_vec(), capacity);
        for ((bits, siblings), empty) in path.levels().zip(&self.levels.empty) {
            places = places.div_ceil(self.shape().arity() as u64);
            let empty = b.constants(empty)?;
            assert_empty_to_the_right(b, bits, siblings, &empty)?;
            nodes = self.parents(b, (bits, siblings), &nodes, &empty, places)?;
        }
        let added = b.constant(element(count)?)?;
        let size = b.add(&head.size, &added)?;
        Ok(Head { root: self.root(b, &nodes, &size)?, size })
    }

    /// The parents of a run of new `nodes`, which has the path's left siblings before it and empty
    /// nodes after it. There are as many as the run needs wherever it starts, and at most `places`.
    fn parents<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        (bits, siblings): (&[B::Word], &[B::Word]),
        nodes: &[B::Word],
        empty: &[B::Word],
        places: u64,
    ) -> Result<Vec<B::Word>, B::Error> {
        let (arity, words) = (self.shape().arity(), self.node_words());
        let child = |place: usize, shift: usize| match place.checked_sub(shift) {
            Some(index) => nodes.chunks(words).nth(index).unwrap_or(empty),
            None => &siblings[place * words..][..words],
        };
        let count = (nodes.len() / words + bits.len()).div_ceil(arity);
        let mut parents = Vec::new();
        for parent in 0..places.min(count as u64) as usize {
            let mut children = Vec::new();
            for place in (parent * arity..).take(arity) {
                // The set bits come first, and each moves the run by one place.
                let mut chosen = child(place, 0).to_vec();
                for (shift, bit) in bits.iter().enumerate() {
                    let (from, to) = (child(place, shift), child(place, shift + 1));
                    if !core::ptr::eq(from, to) {
                        for ((word, from), to) in chosen.iter_mut().zip(from).zip(to) {
                            let step = b.sub(to, from)?;
                            *word = b.mul_add(bit, &step, word)?;
                        }
                    }
                }
                children.extend(chosen);
            }
            parents.extend_from_slice(&b.gadget(&self.levels.hash).compress_n(arity, &children)?);
        }
        Ok(parents)
    }

    fn assert_not_empty<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        leaf: &[B::Word],
    ) -> Result<(), B::Error> {
        let empty = b.constants(self.empty_leaf())?;
        let is_empty = words::is_equal(b, leaf, &empty)?;
        deny(b, &is_empty, "the empty leaf is no member")
    }

    fn open_leaf<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        index: &B::Word,
        leaf: &[B::Word],
        opening: Option<&Opening<F>>,
    ) -> Result<MerklePath<B::Word>, B::Error> {
        assert_below(b, index, &head.size, self.shape().capacity_on::<F>(), PAST_THE_END)?;
        self.open_place(b, head, index, leaf, opening)
    }

    /// A path that is asserted to lead from `leaf`, at `index`, to the root.
    fn open_place<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        index: &B::Word,
        leaf: &[B::Word],
        opening: Option<&Opening<F>>,
    ) -> Result<MerklePath<B::Word>, B::Error> {
        let path = self.private_path(b, opening)?;
        let top = self.climb(b, leaf, &path)?;
        b.assert_equal(from_ref(path.index()), from_ref(index), "the path is of another place")?;
        let root = self.root(b, &top, &head.size)?;
        b.assert_equal(&root, &head.root, OTHER_ROOT).map(|()| path)
    }

    fn root_from<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        leaf: &[B::Word],
        path: &MerklePath<B::Word>,
        size: &B::Word,
    ) -> Result<Vec<B::Word>, B::Error> {
        let top = self.climb(b, leaf, path)?;
        self.root(b, &top, size)
    }

    /// A path to the top node, which nothing constrains until it is climbed.
    pub(in crate::trees) fn private_path<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        opening: Option<&Opening<F>>,
    ) -> Result<MerklePath<B::Word>, B::Error> {
        b.gadget(&self.levels.hash).private_path(self.shape().plain(), opening)
    }

    pub(in crate::trees) fn climb<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        leaf: &[B::Word],
        path: &MerklePath<B::Word>,
    ) -> Result<Digest<B::Word>, B::Error> {
        b.gadget(&self.levels.hash).merkle_root(leaf, path)
    }
}

/// Without this, a size that is too small would let an append wipe out the leaves after it.
fn assert_empty_to_the_right<B: Builder>(
    b: &mut B,
    bits: &[B::Word],
    siblings: &[B::Word],
    empty: &[B::Word],
) -> Result<(), B::Error> {
    for (position, sibling) in siblings.chunks(empty.len()).enumerate() {
        let mut expected = empty.to_vec();
        if let Some(is_left) = bits.get(position) {
            for (word, given) in expected.iter_mut().zip(sibling) {
                let gap = b.sub(given, word)?;
                *word = b.mul_add(is_left, &gap, word)?;
            }
        }
        b.assert_equal(sibling, &expected, "the tree has a leaf past its size")?;
    }
    Ok(())
}
