//! The gadgets of an indexed tree.
//!
//! A leaf is always hashed from its entry here, so an unused place, which holds zero, never opens.

use alloc::vec::Vec;
use core::slice::from_ref;

use super::kind::Indexed;
use super::witness::{IndexedInsertion, IndexedOpening};
use crate::builder::{Builder, MerklePath};
use crate::modes::merkle::{assert_below, element};
use crate::trees::head::Head;
use crate::trees::kind::Kind;
use crate::trees::leaf_hash::split_keys;
use crate::trees::words::{self, BitOf, constant_bit, select, zeros};
use crate::{Error, Field};

const NO_GAP: &str = "the key does not lie between the low leaf and its next";

/// An entry that is asserted to be in the tree.
struct Low<W> {
    key: Vec<W>,
    /// The next key, and then its index.
    next: Vec<W>,
    path: MerklePath<W>,
}

/// # Errors
/// A gadget fails on words or a witness of the wrong length, and where the builder does.
impl<F: Field> Indexed<F> {
    /// Asserts that `key` was inserted into the tree with this root. It refuses the keys that every
    /// tree of this kind starts with.
    #[track_caller]
    pub fn assert_member<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        key: &[B::Word],
        opening: Option<&IndexedOpening<F>>,
    ) -> Result<(), B::Error> {
        b.note_caller();
        let low = self.open_key(b, root, key, opening)?;
        // Those keys fill the first places.
        let (last, capacity) =
            (b.constant((self.prefill - 1).into())?, self.leaves.shape().capacity_on::<F>());
        assert_below(b, &last, low.path.index(), capacity, "a prefilled key is no member")
    }

    /// Like [`assert_member`](Self::assert_member), but the keys that the tree starts with pass too.
    #[track_caller]
    pub fn assert_member_or_prefilled<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        key: &[B::Word],
        opening: Option<&IndexedOpening<F>>,
    ) -> Result<(), B::Error> {
        b.note_caller();
        self.open_key(b, root, key, opening).map(drop)
    }

    /// Asserts that `key` is not in the tree with this root.
    #[track_caller]
    pub fn assert_absent<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        key: &[B::Word],
        opening: Option<&IndexedOpening<F>>,
    ) -> Result<(), B::Error> {
        b.note_caller();
        let low = self.open_low(b, root, opening)?;
        let is_absent = self.is_in_gap(b, &low, key)?;
        b.assert(&is_absent, NO_GAP)
    }

    /// Asserts that `key` is absent and that the tree has room, and returns the head of the tree with
    /// that key.
    #[track_caller]
    pub fn insert<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        key: &[B::Word],
        insertion: Option<&IndexedInsertion<F>>,
    ) -> Result<Head<B::Word>, B::Error> {
        b.note_caller();
        let is_padding = constant_bit(b, false)?;
        self.insert_or_pad(b, head, key, &is_padding, insertion)
    }

    /// An [`insert`](Self::insert) of each key in turn, so no key can come twice.
    #[track_caller]
    pub fn insert_batch<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        keys: &[B::Word],
        insertions: Option<&[IndexedInsertion<F>]>,
    ) -> Result<Head<B::Word>, B::Error> {
        b.note_caller();
        self.insert_each(b, head, keys, insertions, |b, _| constant_bit(b, false))
    }

    /// Like [`insert_batch`](Self::insert_batch), but a key of zero is padding, as in Aztec's batches.
    /// It uses up its place and leaves it empty, any number of times.
    #[track_caller]
    pub fn insert_batch_padded<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        keys: &[B::Word],
        insertions: Option<&[IndexedInsertion<F>]>,
    ) -> Result<Head<B::Word>, B::Error> {
        b.note_caller();
        self.insert_each(b, head, keys, insertions, words::is_zero)
    }

    fn insert_each<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        keys: &[B::Word],
        insertions: Option<&[IndexedInsertion<F>]>,
        is_padding: impl Fn(&mut B, &[B::Word]) -> Result<BitOf<B>, B::Error>,
    ) -> Result<Head<B::Word>, B::Error> {
        let keys = split_keys(keys, self.key_words())?;
        let (expected, found) = (keys.len(), insertions.map_or(keys.len(), <[_]>::len));
        if expected != found {
            let (what, unit) = ("this batch", "witnesses");
            return Err(Error::WrongLength { what, unit, expected, found }.into());
        }
        keys.enumerate().try_fold(head.clone(), |head, (index, key)| {
            let is_padding = is_padding(b, key)?;
            self.insert_or_pad(b, &head, key, &is_padding, insertions.map(|all| &all[index]))
        })
    }

    /// Padding opens any entry, and writes it back as it was.
    fn insert_or_pad<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        head: &Head<B::Word>,
        key: &[B::Word],
        is_padding: &BitOf<B>,
        insertion: Option<&IndexedInsertion<F>>,
    ) -> Result<Head<B::Word>, B::Error> {
        let low = self.open_low(b, &head.root, insertion.map(|it| &it.low))?;
        let is_allowed = self.is_in_gap(b, &low, key)?.or(b, is_padding)?;
        b.assert(&is_allowed, NO_GAP)?;

        let next = select(b, is_padding, &low.next, &[key, from_ref(&head.size)].concat())?;
        let low_leaf = self.leaf_hash.hash(b, &[&low.key[..], &next].concat())?;
        let root = self.leaves.climb(b, &low_leaf, &low.path)?.to_vec();

        let leaf = self.leaf_hash.hash(b, &[key, &low.next].concat())?;
        let nothing = zeros(b, self.node_words())?;
        let leaf = select(b, is_padding, &nothing, &leaf)?;
        let middle = Head { root, size: head.size.clone() };
        self.leaves.append(b, &middle, &leaf, insertion.map(|it| &it.place))
    }

    /// Whether `key` is above the low leaf's, and below the next unless the list ends there.
    fn is_in_gap<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        low: &Low<B::Word>,
        key: &[B::Word],
    ) -> Result<BitOf<B>, B::Error> {
        Error::check_elements("a key", self.key_words(), key.len())?;
        let is_last = words::is_zero(b, &low.next)?;
        let is_before_next =
            words::is_less_than(b, key, &low.next[..key.len()])?.or(b, &is_last)?;
        words::is_less_than(b, &low.key, key)?.and(b, &is_before_next)
    }

    fn open_key<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        key: &[B::Word],
        opening: Option<&IndexedOpening<F>>,
    ) -> Result<Low<B::Word>, B::Error> {
        let low = self.open_low(b, root, opening)?;
        b.assert_equal(&low.key, key, "the leaf has another key").map(|()| low)
    }

    fn open_low<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        root: &[B::Word],
        opening: Option<&IndexedOpening<F>>,
    ) -> Result<Low<B::Word>, B::Error> {
        let entry = opening.map(|opening| &opening.entry);
        let key = b.private_words(self.key_words(), entry.map(|entry| &entry.key[..]))?;
        let mut next = b.private_words(self.key_words(), entry.map(|entry| &entry.next_key[..]))?;
        next.push(b.private(entry.map(|entry| element(entry.next_index)).transpose()?)?);
        let path = self.leaves.private_path(b, opening.map(|opening| &opening.opening))?;

        let leaf = self.leaf_hash.hash(b, &[&key[..], &next].concat())?;
        let found = self.leaves.climb(b, &leaf, &path)?;
        b.assert_equal(&found, root, "the low leaf's path leads to another root")?;
        Ok(Low { key, next, path })
    }
}
