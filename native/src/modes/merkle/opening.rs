//! The evidence that a leaf is in a tree.

use alloc::vec::Vec;

use super::{TreeShape, merkle_root, path_words};
use crate::modes::{Constrain, Native};
use crate::{Error, Field, Instance};

/// The position of a leaf, and the siblings on its way to the root. See
/// [`MerkleTree`](super::MerkleTree) for an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening<F> {
    index: u64,
    leaf_count: u64,
    siblings: Vec<F>,
}

impl<F: Field> Opening<F> {
    /// An opening from its parts, which are not checked until it is used.
    pub fn new(index: u64, leaf_count: u64, siblings: Vec<F>) -> Self {
        Self { index, leaf_count, siblings }
    }

    /// The position of the leaf, from 0.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// The number of leaves in the tree. A [plain](TreeShape::plain) tree does not check it.
    pub fn leaf_count(&self) -> u64 {
        self.leaf_count
    }

    /// The words of the siblings: level by level from the leaves up, and left to right.
    pub fn siblings(&self) -> &[F] {
        &self.siblings
    }

    /// Fails unless `leaf` is at this opening's index in the tree with that shape and root.
    ///
    /// A false opening gives [`Error::Rejected`], and a malformed one another error.
    pub fn verify(
        &self,
        instance: &Instance<F>,
        shape: TreeShape,
        root: &[F],
        leaf: &[F],
    ) -> Result<(), Error> {
        Error::check_elements("a root", shape.node_words(instance)?, root.len())?;
        let machine = &mut Native(instance);
        let found = merkle_root(machine, shape, leaf, &path_words(instance, shape, self)?)?;
        machine.assert_equal(&found, root, "the opening leads to another root")
    }
}
