//! The circuit whose keys and proofs the benchmarks time.

use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::{Error, Field, Instance, MerkleTree, Opening, TreeShape};

/// A private leaf and its path lead to a public root.
pub struct Membership<F: Field> {
    hash: &'static Instance<F>,
    shape: TreeShape,
    leaf: Vec<F>,
    opening: Opening<F>,
}

impl<F: Field> Membership<F> {
    /// That of the second of two leaves, in a plain binary tree of this depth.
    pub fn new(hash: &'static Instance<F>, depth: usize) -> Result<Self, Error> {
        let shape = TreeShape::new(2, depth)?.plain();
        let tree = MerkleTree::with_shape(hash, shape, crate::counting(2 * F::DIGEST_WORDS))?;
        Ok(Self { hash, shape, leaf: tree.leaf(1)?.into(), opening: tree.open(1)? })
    }
}

impl<F: Field> Circuit for Membership<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let leaf = b.private_words(self.leaf.len(), Some(&self.leaf))?;
        let mut hash = b.gadget(self.hash);
        let path = hash.private_path(self.shape, Some(&self.opening))?;
        let root = hash.merkle_root(&leaf, &path)?;
        b.expose_as("root", &root)
    }
}
