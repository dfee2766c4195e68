//! The parameters of an incremental tree.

use alloc::vec;
use alloc::vec::Vec;

use crate::builder::{Builder, Native};
use crate::modes::merkle::element;
use crate::trees::description::Description;
use crate::trees::draft::Draft;
use crate::trees::head::Head;
use crate::trees::kind::{Kind, Stored, one_way_compression};
use crate::trees::levels::Levels;
use crate::trees::list::{Levelled, List};
use crate::{Error, Field, Instance, Opening, TreeShape};

/// A tree of fixed depth, whose leaves fill places 0, 1, 2 and so on. An empty leaf fills the rest.
///
/// Leaves are not hashed first. [The module](crate::trees) has an example.
///
/// | To agree with | Take | Arity | Empty leaf |
/// |---|---|---|---|
/// | zk-kit's IMT | `poseidon-bn254-t3` or `-t6` | 2 or 5 | The application's |
/// | MACI | `poseidon-bn254-t6` | 5 | The application's |
/// | Tornado Cash | `mimc-feistel-bn254-t2` | 2 | Keccak-256 of `tornado`, mod p |
///
/// # Errors
/// A constructor fails where [`TreeShape::new`] does, and if the hash lacks the arity or its
/// compression can be inverted.
#[derive(Clone, Debug)]
pub struct Incremental<F: Field> {
    shape: TreeShape,
    pub(in crate::trees) levels: Levels<F>,
}

impl<F: Field> Incremental<F> {
    /// The tree whose root is its top node, `depth` levels above the leaves. Its empty leaf is zero.
    pub fn new(hash: &Instance<F>, arity: usize, depth: usize) -> Result<Self, Error> {
        Self::of(hash, TreeShape::new(arity, depth)?.plain())
    }

    /// The same tree with the root of a [`MerkleTree`](crate::MerkleTree), which also binds the
    /// shape and the number of leaves.
    pub fn sealed(hash: &Instance<F>, arity: usize, depth: usize) -> Result<Self, Error> {
        Self::of(hash, TreeShape::new(arity, depth)?)
    }

    /// The same tree with `leaf` in its unused places. It fails unless that is as long as a node.
    pub fn with_empty_leaf(self, leaf: &[F]) -> Result<Self, Error> {
        Self::on_any_hash(&self.levels.hash, self.shape, leaf)
    }

    fn of(hash: &Instance<F>, shape: TreeShape) -> Result<Self, Error> {
        let zeros = vec![F::ZERO; one_way_compression(hash, shape.arity())?.node_words()];
        Self::on_any_hash(hash, shape, &zeros)
    }

    /// With a compression that need not be one-way, it is fit only for a tree that proves no change.
    pub(super) fn on_any_hash(
        hash: &Instance<F>,
        shape: TreeShape,
        empty: &[F],
    ) -> Result<Self, Error> {
        Ok(Self { shape, levels: Levels::fixed(hash, (shape.arity(), shape.depth()), empty)? })
    }

    /// The arity and the depth, and whether the root is sealed.
    pub fn shape(&self) -> TreeShape {
        self.shape
    }

    /// The leaf in unused places, which deleting also writes.
    pub fn empty_leaf(&self) -> &[F] {
        &self.levels.empty[0]
    }

    /// The root of the tree with this top node and this size, which must be below 2⁵⁰.
    pub(super) fn root<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        top: &[B::Word],
        size: &B::Word,
    ) -> Result<Vec<B::Word>, B::Error> {
        if self.shape.is_plain() {
            return Ok(top.to_vec());
        }
        Ok(self.shape.seal(&mut b.gadget(&self.levels.hash), top, size)?.to_vec())
    }
}

impl<F: Field> Kind for Incremental<F> {
    type Field = F;

    fn node_words(&self) -> usize {
        self.levels.node_words()
    }

    fn binds_size(&self) -> bool {
        !self.shape.is_plain()
    }

    fn describe(&self) -> Result<Description, Error> {
        let kind = if self.shape.is_plain() { "incremental" } else { "sealed" };
        let shape = (self.shape.arity(), self.shape.depth());
        let description = Description::of(kind, &self.levels.hash, shape)?;
        Ok(description.with_words("empty-leaf", self.empty_leaf()))
    }
}

impl<F: Field> Stored<F> for Incremental<F> {
    fn start(&self, draft: &mut Draft<'_, F>) -> Result<(), Error> {
        draft.state.root = self.root_above(self.levels.empty[self.shape.depth()].to_vec(), 0)?;
        Ok(())
    }
}

impl<F: Field> List for Incremental<F> {}

impl<F: Field> Levelled<F> for Incremental<F> {
    fn levels(&self) -> &Levels<F> {
        &self.levels
    }

    fn check_count(&self, leaves: u64) -> Result<(), Error> {
        self.shape.check_count::<F>(leaves)
    }

    fn root_above(&self, top: Vec<F>, size: u64) -> Result<Vec<F>, Error> {
        self.root(&mut Native::new(), &top, &element(size)?)
    }

    fn check(&self, head: &Head<F>, index: F, leaf: &[F], path: &Opening<F>) -> Result<(), Error> {
        self.assert_leaf_or_empty(&mut Native::new(), head, &index, leaf, Some(path))
    }
}
