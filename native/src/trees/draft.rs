//! One operation's view of a tree.

use alloc::vec::Vec;

use super::codec::{Reader, damaged, keys, put_words, required};
use super::store::{Overlay, Store};
use crate::modes::merkle::index_bits;
use crate::{Error, Field};

/// A tree's root, and its number of leaves.
#[derive(Clone, Debug)]
pub(super) struct State<F> {
    pub(super) root: Vec<F>,
    pub(super) size: u64,
}

impl<F: Field> State<F> {
    pub(super) fn read(store: &dyn Store, node_words: usize) -> Result<Self, Error> {
        let bytes = required(store, &[keys::STATE])?;
        let mut reader = Reader(&bytes);
        let state = Self { size: reader.number()?, root: reader.words(node_words)? };
        if state.size > 1 << index_bits::<F>() {
            Err(damaged("it has too many leaves"))
        } else {
            Ok(state)
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.size.to_le_bytes().to_vec();
        put_words(&mut bytes, &self.root);
        bytes
    }
}

/// A tree, with the changes of one operation over it. They are kept only if all of it succeeds.
pub struct Draft<'a, F> {
    pub(super) records: Overlay<'a>,
    pub(super) state: State<F>,
}

impl<F> Draft<'_, F> {
    pub(super) fn set(&mut self, key: Vec<u8>, value: Option<Vec<u8>>) {
        self.records.changes.insert(key, value);
    }
}
