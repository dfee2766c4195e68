//! The evidence that a leaf is in a tree.

use alloc::vec::Vec;
use core::fmt;
use core::ops::DerefMut;

use super::path::MerklePath;
use super::shape::{TreeShape, element, index_bits};
use crate::builder::{Builder, Gadget, Native};
use crate::{Error, Field, Instance};

/// The position of a leaf, and the siblings on its way to the root. See
/// [`MerkleTree`](crate::MerkleTree) for an example.
#[derive(Clone, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

    /// Checks that `leaf` is at this opening's index in the tree with that shape and root.
    ///
    /// # Errors
    /// A false opening gives [`Error::Rejected`], and a malformed one another error.
    pub fn verify(
        &self,
        instance: &Instance<F>,
        shape: TreeShape,
        root: &[F],
        leaf: &[F],
    ) -> Result<(), Error> {
        Error::check_elements("a root", shape.node_words(instance)?, root.len())?;
        let b = &mut Native::new();
        let path = b.gadget(instance).private_path(shape, Some(self))?;
        let found = b.gadget(instance).merkle_root(leaf, &path)?;
        b.assert_equal(&found, root, "the opening leads to another root")
    }

    /// The words that a circuit takes for this opening, as a [`MerklePath`] holds them.
    ///
    /// # Errors
    /// It fails if the opening is not one of a tree of this shape.
    pub fn to_words(&self, instance: &Instance<F>, shape: TreeShape) -> Result<Vec<F>, Error> {
        let level_words = (shape.arity() - 1) * shape.node_words(instance)?;
        let siblings = self.siblings();
        Error::check_elements(
            "an opening of this tree",
            shape.depth() * level_words,
            siblings.len(),
        )?;
        if shape.is_past_limit(index_bits::<F>(), self.index()) {
            return Err(Error::Rejected(match F::BITS {
                50.. => {
                    "the index is past the limit of every tree: the highest power of the arity up to 2^48"
                }
                _ => {
                    "the index is past the limit of every tree on this field, which is 2^29 or less at 31 bits"
                }
            }));
        }

        let header = [self.index(), self.leaf_count()].into_iter().take(shape.header_words());
        let mut words: Vec<F> = header.map(element).collect::<Result<_, _>>()?;
        let (arity, mut index) = (shape.arity() as u64, self.index());
        for (level, siblings) in siblings.chunks(level_words).enumerate() {
            if level < shape.branching_levels::<F>() {
                words.extend(
                    (0..arity - 1).map(|sibling| F::from(u32::from(sibling < index % arity))),
                );
            }
            words.extend(siblings);
            index /= arity;
        }
        Ok(words)
    }
}

/// Leaves out the index, the count and the siblings, which a proof hides.
impl<F> fmt::Debug for Opening<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Opening").finish_non_exhaustive()
    }
}

impl<B: Builder, H: DerefMut<Target = B>> Gadget<'_, B, H> {
    /// An opening of a tree of this shape, as private inputs. It is `None` while keys are made.
    pub fn private_path(
        &mut self,
        shape: TreeShape,
        opening: Option<&Opening<B::Field>>,
    ) -> Result<MerklePath<B::Word>, B::Error> {
        let values = opening.map(|opening| opening.to_words(self.instance, shape)).transpose()?;
        let words =
            self.builder.private_words(shape.path_words(self.instance)?, values.as_deref())?;
        Ok(MerklePath::new(self.instance, shape, words)?)
    }
}
