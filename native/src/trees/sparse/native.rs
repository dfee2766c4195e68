//! Reading and changing a sparse tree.

use alloc::vec::Vec;

use super::edit::Edit;
use super::kind::Sparse;
use super::node::{Route, Subtree};
use super::witness::{SparseDeletion, SparseOpening};
use crate::trees::codec::{OFF_THE_ROOT, Reader, damaged, keys, required};
use crate::trees::draft::Draft;
use crate::trees::kind::Kind;
use crate::trees::store::Store;
use crate::trees::tree::Tree;
use crate::{Error, Field};

/// # Errors
/// Inserting fails with [`Error::KeyPresent`] or [`Error::KeysTooClose`]. Updating and deleting fail
/// with [`Error::KeyAbsent`]. A batch must not have a key twice.
impl<F: Field, S: Store> Tree<Sparse<F>, S> {
    /// The value of `key`, if it has one.
    pub fn get(&self, key: &[F]) -> Result<Option<Vec<F>>, Error> {
        Ok(self.open(key)?.leaf.filter(|leaf| leaf.0 == key).map(|leaf| leaf.1))
    }

    /// The witness for [`Sparse::assert_member`] if `key` is present, and for
    /// [`Sparse::assert_absent`] if it is not.
    pub fn open(&self, key: &[F]) -> Result<SparseOpening<F>, Error> {
        Ok(self.kind().open(&self.draft(), key)?.0)
    }

    /// Adds an entry, and returns the witness for [`Sparse::insert`].
    pub fn insert(&mut self, key: &[F], value: &[F]) -> Result<SparseOpening<F>, Error> {
        self.set(Edit::Insert, key, value)
    }

    /// Replaces a value, and returns the witness for [`Sparse::update`].
    pub fn update(&mut self, key: &[F], value: &[F]) -> Result<SparseOpening<F>, Error> {
        self.set(Edit::Update, key, value)
    }

    /// Removes an entry, and returns the witness for [`Sparse::delete`].
    pub fn delete(&mut self, key: &[F]) -> Result<SparseDeletion<F>, Error> {
        self.change(|kind, draft| {
            Error::check_elements("a key", kind.key_words(), key.len())?;
            kind.edit(draft, Edit::Delete, key)?;
            let (opening, sibling) = kind.open(draft, key)?;
            let (level, mut children) = (opening.siblings.len() / kind.node_words(), None);
            if opening.leaf.is_none() && level > 0 {
                let beside = Route::of(key).with_other_turn(level - 1);
                let bytes = kind.children(draft, kind.parse(&sibling)?, &beside, level)?;
                children = Some(kind.digests(&kind.pair(&bytes)?)?);
            }
            Ok(SparseDeletion { opening, children })
        })
    }

    /// Adds entries, each a key and then its value. It hashes each node that changes only once, and
    /// so has no witnesses to return.
    pub fn insert_all(&mut self, entries: &[F]) -> Result<(), Error> {
        self.change(|kind, draft| kind.edit(draft, Edit::Insert, entries))
    }

    /// Like [`insert_all`](Self::insert_all), for keys that are present.
    pub fn update_all(&mut self, entries: &[F]) -> Result<(), Error> {
        self.change(|kind, draft| kind.edit(draft, Edit::Update, entries))
    }

    /// Removes several keys at once.
    pub fn delete_all(&mut self, keys: &[F]) -> Result<(), Error> {
        self.change(|kind, draft| kind.edit(draft, Edit::Delete, keys))
    }

    fn set(&mut self, edit: Edit, key: &[F], value: &[F]) -> Result<SparseOpening<F>, Error> {
        Error::check_elements("a value", self.kind().value_words(), value.len())?;
        let opening = self.open(key)?;
        self.change(|kind, draft| kind.edit(draft, edit, &[key, value].concat())).map(|()| opening)
    }
}

impl<F: Field> Sparse<F> {
    /// The opening, and the stored form of its last sibling.
    fn open(&self, draft: &Draft<'_, F>, key: &[F]) -> Result<(SparseOpening<F>, Vec<u8>), Error> {
        Error::check_elements("a key", self.key_words(), key.len())?;
        let (route, words) = (Route::of(key), self.node_words());
        let check = |found: &[F], expected: &[F]| match found == expected {
            true => Ok(()),
            false => Err(damaged(OFF_THE_ROOT)),
        };
        let (mut node, mut sibling) = (required(&draft.records, &[keys::NODE])?, Vec::new());
        let (mut digest, mut siblings) = (self.digests(&[&node])?, Vec::new());
        check(&digest, &draft.state.root)?;
        let leaf = loop {
            let level = siblings.len() / words;
            match self.parse(&node)? {
                Subtree::Empty => break None,
                Subtree::Leaf(_, entry) => {
                    let mut entry = Reader(entry);
                    let (key, value) = (entry.words(key.len())?, entry.words(self.value_words())?);
                    let entry = [&key[..], &value, &[F::ONE]].concat();
                    check(&self.leaf_hash.hash_all(&entry)?, &digest)?;
                    break Some((key, value));
                }
                inner => {
                    let bytes = self.children(draft, inner, &route, level)?;
                    let (pair, turn) = (self.pair(&bytes)?, route.turn(level));
                    let digests = self.digests(&pair)?;
                    check(&self.hash.compress(&digests)?, &digest)?;
                    digest.copy_from_slice(&digests[turn * words..][..words]);
                    siblings.extend(&digests[(1 - turn) * words..][..words]);
                    (node, sibling) = (pair[turn].to_vec(), pair[1 - turn].to_vec());
                }
            }
        };
        Ok((SparseOpening { siblings, leaf }, sibling))
    }
}
