//! The stored nodes of a sparse tree.
//!
//! An inner node's children are nested in its own bytes while they are small, and have a record of
//! their own otherwise. So a record holds several levels, whatever the keys are.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::iter::repeat_n;

use super::kind::{MAX_DEPTH, Sparse};
use crate::trees::codec::{Reader, damaged, keys, required, take_words};
use crate::trees::draft::Draft;
use crate::trees::kind::Kind;
use crate::{Error, Field};

// The first byte of each form of subtree.
pub(super) const EMPTY: u8 = 0;
pub(super) const LEAF: u8 = 1;
pub(super) const INNER: u8 = 2;
pub(super) const NESTED: u8 = 3;

/// This keeps a record to about a quarter of a page, so that little of a page stays empty.
pub(super) const MOST_NESTED_BYTES: usize = 512;

/// The turns that a key takes from the root down, from the highest bit of the first number on.
/// Routes sort as their leaves lie.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Route([u64; MAX_DEPTH / 64]);

impl Route {
    pub(super) fn of<F: Field>(key: &[F]) -> Self {
        // The last number takes the bits that no level needs.
        let mut bits = [0; MAX_DEPTH / 64 + 1];
        for (word, start) in key.iter().zip((0..MAX_DEPTH).step_by(F::BITS as usize)) {
            for (limb, at) in word.to_limbs().into_iter().zip(start / 64..MAX_DEPTH / 64) {
                let shifted = u128::from(limb) << (start % 64);
                bits[at] |= shifted as u64;
                bits[at + 1] |= (shifted >> 64) as u64;
            }
        }
        Self(core::array::from_fn(|at| bits[at].reverse_bits()))
    }

    /// 0 for the left child, and 1 for the right one.
    #[inline]
    pub(super) fn turn(&self, level: usize) -> usize {
        (self.0[level / 64] >> (63 - level % 64) & 1) as usize
    }

    #[inline]
    pub(super) fn with_other_turn(mut self, level: usize) -> Self {
        self.0[level / 64] ^= 1 << (63 - level % 64);
        self
    }

    /// The key of the record of the route's node at this level.
    pub(super) fn record_key(&self, level: usize) -> Vec<u8> {
        let turns = self.0.map(u64::to_be_bytes);
        let mut key = [&[keys::NODE, level as u8], &turns.as_flattened()[..=level / 8]].concat();
        key[2 + level / 8] &= !(u8::MAX >> (level % 8));
        key
    }
}

/// The parts of a stored subtree, of which the first is its digest.
#[derive(Clone, Copy)]
pub(super) enum Subtree<'a> {
    Empty,
    /// With its key and then its value.
    Leaf(&'a [u8], &'a [u8]),
    /// With its children, if they are nested.
    Inner(&'a [u8], Option<&'a [u8]>),
}

impl<F: Field> Sparse<F> {
    pub(super) fn parse<'a>(&self, subtree: &'a [u8]) -> Result<Subtree<'a>, Error> {
        self.read(&mut Reader(subtree))
    }

    /// The bytes of the children of `inner`, which is the route's node at this level.
    pub(super) fn children<'a>(
        &self,
        draft: &Draft<'_, F>,
        inner: Subtree<'a>,
        route: &Route,
        level: usize,
    ) -> Result<Cow<'a, [u8]>, Error> {
        match inner {
            _ if level >= self.depth() => Err(damaged("a node lies below the tree's depth")),
            Subtree::Inner(_, Some(nested)) => Ok(nested.into()),
            _ => Ok(required(&draft.records, &route.record_key(level))?.into()),
        }
    }

    /// The bytes of each of two children.
    pub(super) fn pair<'a>(&self, children: &'a [u8]) -> Result<[&'a [u8]; 2], Error> {
        let mut reader = Reader(children);
        self.read(&mut reader)?;
        let (left, right) = children.split_at(children.len() - reader.0.len());
        self.read(&mut reader)?;
        Ok([left, &right[..right.len() - reader.0.len()]])
    }

    /// The digests of stored subtrees, one after the other.
    pub(super) fn digests(&self, subtrees: &[&[u8]]) -> Result<Vec<F>, Error> {
        let mut words = Vec::new();
        subtrees.iter().try_for_each(|it| self.take_digest(it, &mut words)).map(|()| words)
    }

    /// Adds the digest of a stored subtree to `words`.
    pub(super) fn take_digest(&self, subtree: &[u8], words: &mut Vec<F>) -> Result<(), Error> {
        match self.parse(subtree)? {
            Subtree::Empty => words.extend(repeat_n(F::ZERO, self.node_words())),
            Subtree::Leaf(digest, _) | Subtree::Inner(digest, _) => take_words(digest, words)?,
        }
        Ok(())
    }

    #[inline]
    fn read<'a>(&self, reader: &mut Reader<'a>) -> Result<Subtree<'a>, Error> {
        let digest = self.node_words() * F::BYTES;
        let entry = (self.key_words() + self.value_words()) * F::BYTES;
        Ok(match *reader.bytes(1)? {
            [EMPTY] => Subtree::Empty,
            [LEAF] => Subtree::Leaf(reader.bytes(digest)?, reader.bytes(entry)?),
            [INNER] => Subtree::Inner(reader.bytes(digest)?, None),
            [NESTED] => Subtree::Inner(reader.bytes(digest)?, reader.string()?),
            _ => return Err(damaged("a node is of no known kind")),
        })
    }
}
