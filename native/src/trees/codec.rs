//! The bytes of a tree's records. `docs/internals/formats.md` defines them.

use alloc::vec::Vec;

use super::store::Store;
use crate::error::StoreError;
use crate::{Error, Field};

/// The first byte of each kind of record's key.
pub(super) mod keys {
    pub(in crate::trees) const DESCRIPTION: u8 = b'D';
    pub(in crate::trees) const FORMAT: u8 = b'F';
    pub(in crate::trees) const HISTORY: u8 = b'H';
    pub(in crate::trees) const ENTRY: u8 = b'K';
    pub(in crate::trees) const NODE: u8 = b'N';
    pub(in crate::trees) const STATE: u8 = b'S';
    pub(in crate::trees) const TILE: u8 = b'T';
    pub(in crate::trees) const UNDO: u8 = b'U';
}

pub(super) fn damaged(cause: &str) -> Error {
    StoreError::Damaged(cause.into()).into()
}

pub(super) const OFF_THE_ROOT: &str = "a path does not lead to the root";

/// The outcome of a gadget on what was read from the store.
pub(super) fn undamaged(outcome: Result<(), Error>) -> Result<(), Error> {
    match outcome {
        Err(Error::Rejected(_)) => Err(damaged(OFF_THE_ROOT)),
        outcome => outcome,
    }
}

/// A record that the tree must have.
pub(super) fn required(store: &dyn Store, key: &[u8]) -> Result<Vec<u8>, Error> {
    store.get(key)?.ok_or_else(|| damaged("a record is missing"))
}

pub(super) fn put_words<F: Field>(bytes: &mut Vec<u8>, words: &[F]) {
    bytes.reserve(words.len() * F::BYTES);
    words.iter().for_each(|word| bytes.extend_from_slice(word.to_le_bytes().as_ref()));
}

/// Writes `words` over the start of `bytes`.
#[inline]
pub(super) fn set_words<F: Field>(bytes: &mut [u8], words: &[F]) {
    for (bytes, word) in bytes.chunks_exact_mut(F::BYTES).zip(words) {
        bytes.copy_from_slice(word.to_le_bytes().as_ref());
    }
}

/// Adds the words in `bytes` to `words`.
#[inline]
pub(super) fn take_words<F: Field>(bytes: &[u8], words: &mut Vec<F>) -> Result<(), Error> {
    for bytes in bytes.chunks_exact(F::BYTES) {
        words.push(F::from_le_bytes(bytes).map_err(|_| damaged("a word is too large"))?);
    }
    Ok(())
}

/// A string of bytes after its length. No string is a length of all ones.
pub(super) fn put_string(bytes: &mut Vec<u8>, string: Option<&[u8]>) {
    bytes.extend(string.map_or(u32::MAX, |string| string.len() as u32).to_le_bytes());
    bytes.extend_from_slice(string.unwrap_or_default());
}

/// The part of a record that has not been read.
pub(super) struct Reader<'a>(pub(super) &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..count).ok_or_else(|| damaged("a record is too short"))
    }

    pub(super) fn number(&mut self) -> Result<u64, Error> {
        Ok(u64::from_le_bytes(self.bytes(8)?.as_chunks().0[0]))
    }

    pub(super) fn string(&mut self) -> Result<Option<&'a [u8]>, Error> {
        let length = u32::from_le_bytes(self.bytes(4)?.as_chunks().0[0]);
        (length != u32::MAX).then(|| self.bytes(length as usize)).transpose()
    }

    pub(super) fn words<F: Field>(&mut self, count: usize) -> Result<Vec<F>, Error> {
        let mut words = Vec::with_capacity(count);
        take_words(self.bytes(count * F::BYTES)?, &mut words).map(|()| words)
    }
}
