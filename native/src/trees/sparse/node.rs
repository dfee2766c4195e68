//! The stored nodes of a sparse tree. An inner node's record holds its two children.

use alloc::vec;
use alloc::vec::Vec;

use super::kind::{MAX_DEPTH, Sparse};
use crate::field::limbs;
use crate::trees::codec::{Reader, damaged, keys, put_words, required};
use crate::trees::draft::Draft;
use crate::trees::kind::Kind;
use crate::{Error, Field};

/// The turns that a key takes from the root down. Routes sort as their leaves lie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Route([u8; MAX_DEPTH / 8]);

impl Route {
    pub(super) fn of<F: Field>(key: &[F]) -> Self {
        let bits = key.iter().flat_map(|word| {
            let limbs = word.to_limbs();
            (0..F::BITS).map(move |place| limbs::bit(&limbs, place))
        });
        let mut bytes = [0; MAX_DEPTH / 8];
        for (level, bit) in bits.take(MAX_DEPTH).enumerate() {
            bytes[level / 8] |= u8::from(bit) << (7 - level % 8);
        }
        Self(bytes)
    }

    /// 0 for the left child, and 1 for the right one.
    pub(super) fn turn(&self, level: usize) -> usize {
        usize::from(self.0[level / 8] >> (7 - level % 8) & 1)
    }

    pub(super) fn with_other_turn(mut self, level: usize) -> Self {
        self.0[level / 8] ^= 1 << (7 - level % 8);
        self
    }

    /// The key of the record of the route's node at this level.
    pub(super) fn record_key(&self, level: usize) -> Vec<u8> {
        let mut key = [&[keys::NODE, level as u8][..], &self.0[..=level / 8]].concat();
        key[2 + level / 8] &= !(u8::MAX >> (level % 8));
        key
    }
}

/// A subtree. Its digest is a `D`, which is a slot for one while it waits to be computed.
#[derive(Clone)]
pub(super) enum Subtree<F, D = Vec<F>> {
    Empty,
    /// With its key and then its value.
    Leaf(D, Vec<F>),
    Inner(D),
}

impl<F, D> Subtree<F, D> {
    pub(super) fn map<E>(self, convert: impl FnOnce(D) -> E) -> Subtree<F, E> {
        match self {
            Self::Empty => Subtree::Empty,
            Self::Leaf(digest, entry) => Subtree::Leaf(convert(digest), entry),
            Self::Inner(digest) => Subtree::Inner(convert(digest)),
        }
    }

    pub(super) fn digest(&self) -> Option<&D> {
        match self {
            Self::Empty => None,
            Self::Leaf(digest, _) | Self::Inner(digest) => Some(digest),
        }
    }
}

impl<F: Field> Sparse<F> {
    pub(super) fn top(&self, draft: &Draft<'_, F>) -> Result<Subtree<F>, Error> {
        self.read(&mut Reader(&required(&draft.records, &[keys::NODE])?))
    }

    /// The children of the route's inner node at this level.
    pub(super) fn children(
        &self,
        draft: &Draft<'_, F>,
        route: &Route,
        level: usize,
    ) -> Result<[Subtree<F>; 2], Error> {
        if level >= self.depth() {
            return Err(damaged("a node lies below the tree's depth"));
        }
        let bytes = required(&draft.records, &route.record_key(level))?;
        let reader = &mut Reader(&bytes);
        Ok([self.read(reader)?, self.read(reader)?])
    }

    pub(super) fn words(&self, subtree: &Subtree<F>) -> Vec<F> {
        subtree.digest().cloned().unwrap_or_else(|| vec![F::ZERO; self.node_words()])
    }

    fn read(&self, reader: &mut Reader<'_>) -> Result<Subtree<F>, Error> {
        let entry_words = self.key_words() + self.value_words();
        Ok(match reader.bytes(1)? {
            [0] => Subtree::Empty,
            [1] => Subtree::Leaf(reader.words(self.node_words())?, reader.words(entry_words)?),
            [2] => Subtree::Inner(reader.words(self.node_words())?),
            _ => return Err(damaged("a node is of no known kind")),
        })
    }
}

pub(super) fn encode<F: Field>(subtrees: &[Subtree<F, &[F]>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for subtree in subtrees {
        let (mark, parts): (_, [&[F]; 2]) = match subtree {
            Subtree::Empty => (0, [&[], &[]]),
            Subtree::Leaf(digest, entry) => (1, [digest, entry]),
            Subtree::Inner(digest) => (2, [digest, &[]]),
        };
        bytes.push(mark);
        parts.iter().for_each(|words| put_words(&mut bytes, words));
    }
    bytes
}
