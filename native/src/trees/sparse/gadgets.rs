//! The gadgets of a sparse tree.
//!
//! A path has a sibling for every level, and ends after the last one that is not zero. So its length
//! is no witness, and a path cannot end where the tree would have lifted a leaf.

use alloc::vec::Vec;
use core::slice::from_ref;

use super::kind::Sparse;
use super::witness::{SparseDeletion, SparseOpening};
use crate::builder::{Bit, Builder};
use crate::error::require;
use crate::trees::kind::Kind;
use crate::trees::words::{self, BitOf, constant_bit, deny, private_padded, select, zeros};
use crate::{Error, Field};

const OTHER_ROOT: &str = "the path leads to another root";

/// One level of a path.
#[derive(Clone)]
struct Level<W> {
    turn: Bit<W>,
    sibling: Vec<W>,
    /// Whether the path is this long.
    is_used: Bit<W>,
}

/// The path of a key that is absent, from the root down, and what it ends at.
struct Vacancy<W> {
    path: Vec<Level<W>>,
    has_leaf: Bit<W>,
    other_key: Vec<W>,
    /// The other key's leaf, or zeros.
    end: Vec<W>,
}

/// # Errors
/// A gadget fails on words or a witness of the wrong length, and where the builder does.
impl<F: Field> Sparse<F> {
    /// Asserts that `key` has this value in the tree with this root.
    #[track_caller]
    pub fn assert_member<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        key: &[B::Word],
        value: &[B::Word],
        opening: Option<&SparseOpening<F>>,
    ) -> Result<(), B::Error> {
        b.note_caller();
        let path = self.private_path(b, key, opening)?;
        let found = self.root_with(b, key, value, &path)?;
        b.assert_equal(&found, root, OTHER_ROOT)
    }

    /// Asserts that `key` has no value in the tree with this root.
    #[track_caller]
    pub fn assert_absent<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        key: &[B::Word],
        opening: Option<&SparseOpening<F>>,
    ) -> Result<(), B::Error> {
        b.note_caller();
        self.open_vacancy(b, root, key, opening).map(drop)
    }

    /// Asserts that `key` has the `old` value, and returns the root of the tree in which it has the
    /// `new` one.
    #[track_caller]
    pub fn update<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        key: &[B::Word],
        [old, new]: [&[B::Word]; 2],
        opening: Option<&SparseOpening<F>>,
    ) -> Result<Vec<B::Word>, B::Error> {
        b.note_caller();
        let path = self.private_path(b, key, opening)?;
        let found = self.root_with(b, key, old, &path)?;
        b.assert_equal(&found, root, OTHER_ROOT)?;
        self.root_with(b, key, new, &path)
    }

    /// Asserts that `key` is absent and has room, and returns the root of the tree in which it has
    /// this value.
    #[track_caller]
    pub fn insert<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        key: &[B::Word],
        value: &[B::Word],
        opening: Option<&SparseOpening<F>>,
    ) -> Result<Vec<B::Word>, B::Error> {
        b.note_caller();
        let vacancy = self.open_vacancy(b, root, key, opening)?;
        let path = self.extend(b, &vacancy)?;
        self.root_with(b, key, value, &path)
    }

    /// Asserts that `key` has this value, and returns the root of the tree without it.
    #[track_caller]
    pub fn delete<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        key: &[B::Word],
        value: &[B::Word],
        deletion: Option<&SparseDeletion<F>>,
    ) -> Result<Vec<B::Word>, B::Error> {
        b.note_caller();
        // It is the insert that would undo it.
        let vacancy = self.private_vacancy(b, key, deletion.map(|it| &it.opening))?;
        let path = self.extend(b, &vacancy)?;
        let found = self.root_with(b, key, value, &path)?;
        b.assert_equal(&found, root, OTHER_ROOT)?;

        // A leaf that is left beside nothing must rise, so only an inner node may stay there.
        let children = deletion.map(|it| it.children.as_deref().unwrap_or_default());
        let children = private_padded(b, 2 * self.node_words(), children)?;
        let inner = b.gadget(&self.hash).compress(&children)?;
        let last_sibling = (vacancy.path.iter())
            .try_fold(inner.to_vec(), |last, it| select(b, &it.is_used, &it.sibling, &last))?;
        let left_alone = select(b, &vacancy.has_leaf, &inner, &last_sibling)?;
        b.assert_equal(&left_alone, &inner, "a leaf that is left alone does not rise")?;
        self.climb(b, &vacancy.end, &vacancy.path)
    }

    fn open_vacancy<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        key: &[B::Word],
        opening: Option<&SparseOpening<F>>,
    ) -> Result<Vacancy<B::Word>, B::Error> {
        let vacancy = self.private_vacancy(b, key, opening)?;
        let found = self.climb(b, &vacancy.end, &vacancy.path)?;
        b.assert_equal(&found, root, OTHER_ROOT).map(|()| vacancy)
    }

    fn private_vacancy<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        key: &[B::Word],
        opening: Option<&SparseOpening<F>>,
    ) -> Result<Vacancy<B::Word>, B::Error> {
        let path = self.private_path(b, key, opening)?;
        let leaf = opening.map(|opening| opening.leaf.as_ref());
        let has_leaf = b.private(leaf.map(|leaf| u32::from(leaf.is_some()).into()))?;
        let has_leaf = b.bit(&has_leaf, "the flag of the other leaf is neither 0 nor 1")?;
        let other_key = leaf.map(|leaf| leaf.map_or(&[][..], |leaf| &leaf.0));
        let other_key = private_padded(b, self.key_words(), other_key)?;
        let other_value = leaf.map(|leaf| leaf.map_or(&[][..], |leaf| &leaf.1));
        let other_value = private_padded(b, self.value_words(), other_value)?;

        let is_present = words::is_equal(b, key, &other_key)?.and(b, &has_leaf)?;
        deny(b, &is_present, "the key is present")?;
        let (leaf, nothing) =
            (self.leaf(b, &other_key, &other_value)?, zeros(b, self.node_words())?);
        let end = words::mul_add(b, has_leaf.word(), &leaf, &nothing)?;
        Ok(Vacancy { path, has_leaf, other_key, end })
    }

    /// The path of a key once it is inserted. If another leaf is in its way, the path goes on with
    /// siblings of zero to the level where the two keys part, and has that leaf as its last sibling.
    fn extend<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        vacancy: &Vacancy<B::Word>,
    ) -> Result<Vec<Level<B::Word>>, B::Error> {
        let other_turns = self.turns(b, &vacancy.other_key)?;
        // Whether there is another leaf, and it has taken the same turns so far.
        let (mut is_along, mut path) = (vacancy.has_leaf.clone(), vacancy.path.clone());
        for (Level { turn, sibling, is_used }, other_turn) in path.iter_mut().zip(other_turns) {
            let parts = turn.xor(b, &other_turn)?.and(b, &is_along)?;
            let is_astray = parts.and(b, is_used)?;
            deny(b, &is_astray, "the other leaf is not on the key's path")?;
            *sibling = words::mul_add(b, parts.word(), &vacancy.end, sibling)?;
            *is_used = is_used.or(b, &is_along)?;
            is_along = is_along.xor(b, &parts)?;
        }
        deny(b, &is_along, "two keys share too many bits for the tree's depth").map(|()| path)
    }

    fn private_path<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        key: &[B::Word],
        opening: Option<&SparseOpening<F>>,
    ) -> Result<Vec<Level<B::Word>>, B::Error> {
        let words = self.node_words();
        opening.map(|opening| self.check(opening)).transpose()?;
        let siblings = private_padded(b, self.depth() * words, opening.map(|it| &it.siblings[..]))?;
        let (mut has_ended, mut path) = (constant_bit(b, true)?, Vec::new());
        for (turn, sibling) in self.turns(b, key)?.into_iter().zip(siblings.chunks(words)).rev() {
            has_ended = words::is_zero(b, sibling)?.and(b, &has_ended)?;
            path.push(Level { turn, sibling: sibling.to_vec(), is_used: has_ended.not(b)? });
        }
        path.reverse();
        Ok(path)
    }

    /// A key's bit for each level. They are canonical, so the key plus p is no second path.
    fn turns<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        key: &[B::Word],
    ) -> Result<Vec<BitOf<B>>, B::Error> {
        Error::check_elements("a key", self.key_words(), key.len())?;
        let mut bits = Vec::new();
        for word in &key[..self.depth().div_ceil(F::BITS as usize)] {
            bits.extend(b.to_bits(word)?);
        }
        bits.truncate(self.depth());
        Ok(bits)
    }

    fn root_with<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        key: &[B::Word],
        value: &[B::Word],
        path: &[Level<B::Word>],
    ) -> Result<Vec<B::Word>, B::Error> {
        let leaf = self.leaf(b, key, value)?;
        self.climb(b, &leaf, path)
    }

    fn leaf<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        key: &[B::Word],
        value: &[B::Word],
    ) -> Result<Vec<B::Word>, B::Error> {
        Error::check_elements("a value", self.value_words(), value.len())?;
        let one = b.constant(F::ONE)?;
        Ok(self.leaf_hash.hash(b, &[key, value, from_ref(&one)].concat())?.to_vec())
    }

    fn climb<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        end: &[B::Word],
        path: &[Level<B::Word>],
    ) -> Result<Vec<B::Word>, B::Error> {
        path.iter().rev().try_fold(end.to_vec(), |node, Level { turn, sibling, is_used }| {
            let parent = b.gadget(&self.hash).compress_ordered(turn, &node, sibling)?;
            select(b, is_used, &parent, &node)
        })
    }

    fn check(&self, SparseOpening { siblings, leaf }: &SparseOpening<F>) -> Result<(), Error> {
        let (found, words, depth) = (siblings.len(), self.node_words(), self.depth());
        require!(
            found.is_multiple_of(words) && found / words <= depth,
            "a path has up to {depth} siblings of {words} words, not {found} words"
        );
        leaf.iter().try_for_each(|(key, value)| {
            Error::check_elements("a key", self.key_words(), key.len())?;
            Error::check_elements("a value", self.value_words(), value.len())
        })
    }
}
