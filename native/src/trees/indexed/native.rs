//! Reading and changing an indexed tree.

use alloc::vec::Vec;

use super::kind::Indexed;
use super::list::{Leaves, low_entry};
use super::witness::{IndexedInsertion, IndexedOpening};
use crate::builder::Native;
use crate::trees::codec::undamaged;
use crate::trees::draft::Draft;
use crate::trees::kind::Kind;
use crate::trees::leaf_hash::split_keys;
use crate::trees::store::Store;
use crate::trees::tree::Tree;
use crate::{Error, Field};

/// # Errors
/// Inserting fails with [`Error::KeyPresent`] on a key that the tree or the batch has already, and
/// with [`Error::TooManyLeaves`] if the keys do not fit.
impl<F: Field, S: Store> Tree<Indexed<F>, S> {
    /// Whether `key` is in the tree, and so cannot be inserted. The prefilled keys always are.
    pub fn contains(&self, key: &[F]) -> Result<bool, Error> {
        Ok(self.open(key)?.entry.key == key)
    }

    /// Whether `key` was inserted, which is what [`Indexed::assert_member`] asserts.
    pub fn is_member(&self, key: &[F]) -> Result<bool, Error> {
        let IndexedOpening { entry, opening } = self.open(key)?;
        Ok(entry.key == key && opening.index() >= self.kind().prefill.into())
    }

    /// The witness for [`Indexed::assert_member`] if `key` is present, and for
    /// [`Indexed::assert_absent`] if it is not.
    pub fn open(&self, key: &[F]) -> Result<IndexedOpening<F>, Error> {
        let (kind, b) = (self.kind(), &mut Native::new());
        let low = kind.open(&self.draft(), key)?;
        undamaged(kind.assert_member_or_prefilled(b, self.root(), &low.entry.key, Some(&low)))?;
        Ok(low)
    }

    /// Adds a key, and returns the witness for [`Indexed::insert`].
    pub fn insert(&mut self, key: &[F]) -> Result<IndexedInsertion<F>, Error> {
        if self.contains(key)? {
            return Err(Error::KeyPresent);
        }
        self.change(|kind, draft| kind.insert_one(draft, key))
    }

    /// Adds keys, and returns the witness for [`Indexed::insert_batch`].
    pub fn insert_batch(&mut self, keys: &[F]) -> Result<Vec<IndexedInsertion<F>>, Error> {
        self.refuse_padding(keys)?;
        self.insert_batch_padded(keys)
    }

    /// Adds keys, and returns the witness for [`Indexed::insert_batch_padded`]. A key of zero is
    /// padding, which uses up its place and leaves it empty.
    pub fn insert_batch_padded(&mut self, keys: &[F]) -> Result<Vec<IndexedInsertion<F>>, Error> {
        self.change(|kind, draft| {
            split_keys(keys, kind.key_words())?.map(|key| kind.insert_one(draft, key)).collect()
        })
    }

    /// Like [`insert_batch`](Self::insert_batch). It hashes each node that changes only once, and so
    /// has no witnesses to return.
    pub fn insert_all(&mut self, keys: &[F]) -> Result<(), Error> {
        self.refuse_padding(keys)?;
        self.insert_all_padded(keys)
    }

    /// Like [`insert_all`](Self::insert_all), but a key of zero is padding.
    pub fn insert_all_padded(&mut self, keys: &[F]) -> Result<(), Error> {
        if keys.is_empty() {
            return Ok(());
        }
        self.change(|kind, draft| {
            let leaves = kind.link(draft, keys)?;
            kind.write(draft, leaves)
        })
    }

    /// Every tree starts with the key zero.
    fn refuse_padding(&self, keys: &[F]) -> Result<(), Error> {
        let has_zero = split_keys(keys, self.kind().key_words())?.any(is_zero);
        if has_zero { Err(Error::KeyPresent) } else { Ok(()) }
    }
}

impl<F: Field> Indexed<F> {
    fn open(&self, draft: &Draft<'_, F>, key: &[F]) -> Result<IndexedOpening<F>, Error> {
        Error::check_elements("a key", self.key_words(), key.len())?;
        let (place, entry) = low_entry(draft, key)?;
        Ok(IndexedOpening { entry, opening: self.leaves.levels.open(draft, place)? })
    }

    fn insert_one(
        &self,
        draft: &mut Draft<'_, F>,
        key: &[F],
    ) -> Result<IndexedInsertion<F>, Error> {
        let (low, index) = (self.open(draft, key)?, draft.state.size);
        let mut old = self.link(draft, key)?;
        // The key's own leaf follows its low leaf, unless it is padding and has none.
        let last = old.places.len() - 1;
        let digests = old.digests.split_off(last * self.node_words());
        let new = Leaves { places: old.places.split_off(last), digests };
        if last > 0 {
            self.write(draft, old)?;
        }
        let place = self.leaves.levels.open(draft, index)?;
        self.write(draft, new).map(|()| IndexedInsertion { low, place })
    }
}

fn is_zero<F: Field>(key: &[F]) -> bool {
    key.iter().all(|&word| word == F::ZERO)
}
