//! The recent commits of a tree, and how to undo each.

use alloc::vec::Vec;

use super::codec::{Reader, damaged, keys, put_string, put_words, required};
use super::store::{Changes, Store};
use crate::{Error, Field};

/// How many commits a new tree remembers.
const USUAL_LENGTH: usize = 32;
/// Each commit writes the whole list again.
pub(super) const MAX_LENGTH: usize = 4096;

/// A commit of a [`Tree`](super::Tree). Numbers rise, and a rollback does not free any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Checkpoint(pub u64);

#[derive(Clone, Debug)]
pub(super) struct History<F> {
    /// The most commits to remember.
    pub(super) length: usize,
    next: u64,
    /// With their roots, oldest first. Each but the first has a record that undoes it.
    pub(super) commits: Vec<(Checkpoint, Vec<F>)>,
}

impl<F: Field> History<F> {
    pub(super) fn new() -> Self {
        Self { length: USUAL_LENGTH, next: 0, commits: Vec::new() }
    }

    pub(super) fn read(store: &dyn Store, node_words: usize) -> Result<Self, Error> {
        let bytes = required(store, &[keys::HISTORY])?;
        let mut reader = Reader(&bytes);
        let (length, next) = (reader.number()? as usize, reader.number()?);
        let mut commits = Vec::new();
        while !reader.0.is_empty() {
            commits.push((Checkpoint(reader.number()?), reader.words(node_words)?));
        }
        if commits.is_empty() || !(1..=MAX_LENGTH).contains(&length) {
            return Err(damaged("its history is impossible"));
        }
        Ok(Self { length, next, commits })
    }

    pub(super) fn last(&self) -> Checkpoint {
        self.commits.last().expect("making a tree is its first commit").0
    }

    /// Adds a commit of `changes` to `store`, and returns the records that must go with them.
    pub(super) fn advance(
        &mut self,
        store: &dyn Store,
        changes: &Changes,
        root: &[F],
    ) -> Result<Changes, Error> {
        let (checkpoint, mut records) = (Checkpoint(self.next), Changes::new());
        self.next = self.next.saturating_add(1);
        self.commits.push((checkpoint, root.to_vec()));
        let surplus = self.commits.len().saturating_sub(self.length);
        records.extend(self.commits[1..=surplus].iter().map(|it| (undo_key(it.0), None)));
        self.commits.drain(..surplus);
        if self.commits.len() > 1 {
            let mut undo = Vec::new();
            for key in changes.keys() {
                put_string(&mut undo, Some(key));
                put_string(&mut undo, store.get(key)?.as_deref());
            }
            records.insert(undo_key(checkpoint), Some(undo));
        }
        self.write(&mut records);
        Ok(records)
    }

    /// The changes that take `store` back to `checkpoint`, and make it forget the later commits.
    pub(super) fn rewind(
        &self,
        store: &dyn Store,
        checkpoint: Checkpoint,
    ) -> Result<Changes, Error> {
        let kept = self.commits.iter().position(|it| it.0 == checkpoint).ok_or(Error::NotRecent)?;
        let (mut earlier, mut changes) = (self.clone(), Changes::new());
        for (later, _) in earlier.commits.drain(kept + 1..).rev() {
            let undo = required(store, &undo_key(later))?;
            let mut reader = Reader(&undo);
            while !reader.0.is_empty() {
                let key = reader.string()?.ok_or_else(|| damaged("a change has no key"))?;
                changes.insert(key.into(), reader.string()?.map(Vec::from));
            }
            changes.insert(undo_key(later), None);
        }
        earlier.write(&mut changes);
        Ok(changes)
    }

    fn write(&self, changes: &mut Changes) {
        let mut bytes = [self.length as u64, self.next].map(u64::to_le_bytes).concat();
        for (Checkpoint(number), root) in &self.commits {
            bytes.extend(number.to_le_bytes());
            put_words(&mut bytes, root);
        }
        changes.insert([keys::HISTORY].into(), Some(bytes));
    }
}

fn undo_key(Checkpoint(number): Checkpoint) -> Vec<u8> {
    [&[keys::UNDO][..], &number.to_be_bytes()].concat()
}
