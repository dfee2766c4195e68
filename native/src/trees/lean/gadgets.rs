//! The gadgets of a lean tree.

use alloc::vec;
use alloc::vec::Vec;
use core::slice::from_ref;

use super::kind::Lean;
use super::path::{LeanPath, levels_with_a_sibling};
use crate::builder::{Bit, Builder, Length};
use crate::error::require;
use crate::modes::merkle::element;
use crate::trees::head::Head;
use crate::trees::kind::Kind;
use crate::trees::list::{OTHER_ROOT, PAST_THE_END, gadgets_of_a_place};
use crate::trees::words::{self, constant_bit, deny, low_bits, private_padded, select, zeros};
use crate::{Error, Field, Opening};

/// One level of the path of a leaf whose position is known.
struct Level<W> {
    is_right: Bit<W>,
    is_copied: Bit<W>,
    sibling: Vec<W>,
}

/// # Errors
/// A gadget fails on words or a witness of the wrong length, and where the builder does.
impl<F: Field> Lean<F> {
    /// Asserts that `leaf` is a leaf of the tree with this head, and returns its index. It refuses
    /// zero, which marks a member who was removed.
    #[track_caller]
    pub fn assert_member<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        leaf: &[B::Word],
        opening: Option<&Opening<F>>,
    ) -> Result<B::Word, B::Error> {
        b.note_caller();
        let index = b.private(opening.map(|opening| element(opening.index())).transpose()?)?;
        self.assert_leaf(b, head, &index, leaf, opening).map(|()| index)
    }

    /// Asserts that `node` is not zero and lies at any depth below this root, as Semaphore's circuit
    /// does. It needs no size, and so cannot tell a leaf from an inner node or from the root.
    ///
    /// It shows membership only if the circuit computes `node` with a hash that no pair of nodes can
    /// imitate, such as [`sponge_hash`](crate::builder::Gadget::sponge_hash). Even then the children of
    /// a leaf pass, so a person who registers the parent of two identities counts as both of them.
    /// [`assert_member`](Self::assert_member) has neither fault.
    #[track_caller]
    pub fn assert_node<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        node: &[B::Word],
        path: Option<&LeanPath<F>>,
    ) -> Result<(), B::Error> {
        b.note_caller();
        let (depth, words) = (self.depth(), self.node_words());
        Error::check_elements("a node", words, node.len())?;
        let is_removed = words::is_zero(b, node)?;
        deny(b, &is_removed, "a leaf of zero is no member")?;

        let length = b.private(path.map(|path| self.length(path)).transpose()?)?;
        let turns = b.private(path.map(|path| element(path.turns)).transpose()?)?;
        let siblings = private_padded(b, depth * words, path.map(|path| &path.siblings[..]))?;
        let Length { is, at_least } = Length::new(b, &length, depth)?;
        let too_many = "the path has more turns than siblings";
        let turns = low_bits(b, &turns, depth, too_many)?;

        let (mut node, nothing) = (node.to_vec(), zeros(b, words)?);
        let mut found = words::mul_add(b, &is[0], &node, &nothing)?;
        for (step, (turn, sibling)) in turns.iter().zip(siblings.chunks(words)).enumerate() {
            let counted = b.mul(turn.word(), &at_least[step + 1])?;
            b.assert_equal(&[counted], from_ref(turn.word()), too_many)?;
            node = b.gadget(&self.levels.hash).compress_ordered(turn, &node, sibling)?.to_vec();
            found = words::mul_add(b, &is[step + 1], &node, &found)?;
        }
        b.assert_equal(&found, root, OTHER_ROOT)
    }

    gadgets_of_a_place!();

    /// Returns the head of the tree with one or more `leaves` added, and asserts that they fit. The
    /// old root takes one hash for each level, and so does each leaf.
    #[track_caller]
    pub fn append<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        leaves: &[B::Word],
        opening: Option<&Opening<F>>,
    ) -> Result<Head<B::Word>, B::Error> {
        b.note_caller();
        let full = "the leaves do not fit in the tree";
        self.levels.count(leaves.len())?;
        // For each set bit of the size, the tree has one whole subtree of that height: a peak.
        let mut peaks = self.private_siblings(b, opening)?;
        let mut bits = low_bits(b, &head.size, self.depth(), full)?;
        let (mut root, mut has_begun) = (zeros(b, self.node_words())?, constant_bit(b, false)?);
        for (bit, peak) in bits.iter().zip(&peaks) {
            let joined = self.join(b, peak, &root)?;
            let with_peak = select(b, &has_begun, &joined, peak)?;
            root = select(b, bit, &with_peak, &root)?;
            has_begun = has_begun.or(b, bit)?;
        }
        b.assert_equal(&root, &head.root, OTHER_ROOT)?;

        let (mut size, one) = (head.size.clone(), b.constant(F::ONE)?);
        for (added, leaf) in leaves.chunks(self.node_words()).enumerate() {
            if added > 0 {
                bits = low_bits(b, &size, self.depth(), full)?;
            }
            root = leaf.to_vec();
            for (bit, peak) in bits.iter().zip(&mut peaks) {
                let joined = self.join(b, peak, &root)?;
                *peak = select(b, bit, peak, &root)?;
                root = select(b, bit, &joined, &root)?;
            }
            size = b.add(&size, &one)?;
        }
        Ok(Head { root, size })
    }

    /// A path that is asserted to lead from `leaf`, at `index`, to the root.
    fn open_leaf<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        index: &B::Word,
        leaf: &[B::Word],
        opening: Option<&Opening<F>>,
    ) -> Result<Vec<Level<B::Word>>, B::Error> {
        let siblings = self.private_siblings(b, opening)?;
        let one = b.constant(F::ONE)?;
        let last = b.sub(&head.size, &one)?;
        let last = low_bits(b, &last, self.depth(), "the tree cannot have this size")?;
        let turns = low_bits(b, index, self.depth(), PAST_THE_END)?;

        // From the top down. A node is copied if it is a left child, and the last of its level.
        let (mut is_last, mut path) = (constant_bit(b, true)?, Vec::new());
        for ((is_right, last_turn), sibling) in turns.into_iter().zip(last).zip(siblings).rev() {
            let is_copied = last_turn.not(b)?.and(b, &is_last)?;
            let overshoots = is_copied.and(b, &is_right)?;
            deny(b, &overshoots, PAST_THE_END)?;
            is_last = is_right.and(b, &is_last)?.or(b, &is_copied)?;
            path.push(Level { is_right, is_copied, sibling });
        }
        path.reverse();
        let root = self.root_from(b, leaf, &path, &head.size)?;
        b.assert_equal(&root, &head.root, OTHER_ROOT).map(|()| path)
    }

    fn assert_not_empty<B: Builder>(&self, b: &mut B, leaf: &[B::Word]) -> Result<(), B::Error> {
        let is_member = words::is_zero(b, leaf)?.not(b)?;
        b.assert(&is_member, "a leaf of zero marks a member who was removed")
    }

    fn root_from<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        leaf: &[B::Word],
        path: &[Level<B::Word>],
        _size: &B::Word,
    ) -> Result<Vec<B::Word>, B::Error> {
        path.iter().try_fold(leaf.to_vec(), |node, Level { is_right, is_copied, sibling }| {
            let parent = b.gadget(&self.levels.hash).compress_ordered(is_right, &node, sibling)?;
            select(b, is_copied, &node, &parent)
        })
    }

    fn join<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        left: &[B::Word],
        right: &[B::Word],
    ) -> Result<Vec<B::Word>, B::Error> {
        Ok(b.gadget(&self.levels.hash).compress(&[left, right].concat())?.to_vec())
    }

    /// A sibling for each level, which is zero where the opening has none.
    fn private_siblings<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        opening: Option<&Opening<F>>,
    ) -> Result<Vec<Vec<B::Word>>, B::Error> {
        let words = self.node_words();
        let spread = |opening: &Opening<F>| {
            let (levels, siblings) = (|| levels_with_a_sibling(opening), opening.siblings());
            Error::check_elements("this opening", levels().count() * words, siblings.len())?;
            require!(levels().all(|it| it < self.depth()), "the opening is of a deeper tree");
            let mut all = vec![F::ZERO; self.depth() * words];
            for (level, sibling) in levels().zip(siblings.chunks(words)) {
                all[level * words..][..words].copy_from_slice(sibling);
            }
            Ok::<_, Error>(all)
        };
        let values = opening.map(spread).transpose()?;
        let siblings = b.private_words(self.depth() * words, values.as_deref())?;
        Ok(siblings.chunks(words).map(<[_]>::to_vec).collect())
    }

    fn length(&self, path: &LeanPath<F>) -> Result<F, Error> {
        let (found, words, depth) = (path.siblings.len(), self.node_words(), self.depth());
        require!(
            found.is_multiple_of(words) && found / words <= depth,
            "a path has up to {depth} siblings of {words} words, not {found} words"
        );
        element((found / words) as u64)
    }
}
