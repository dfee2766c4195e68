//! What the kinds of tree have in common.

use super::description::Description;
use super::draft::Draft;
use crate::error::require;
use crate::{Compression, Error, Field, Instance};

/// A kind of tree, with all the parameters that a verifier must fix. This trait is sealed.
pub trait Kind: Clone + Stored<<Self as Kind>::Field> {
    /// The field of its words.
    type Field: Field;

    /// The number of words in a node, and so in the root.
    fn node_words(&self) -> usize;

    /// Whether a root fixes the tree's size, as a [sealed](super::Incremental::sealed) one does.
    fn binds_size(&self) -> bool {
        false
    }

    /// The parameters, which a store must agree with.
    ///
    /// # Errors
    /// It fails only if one of the hashes does.
    fn describe(&self) -> Result<Description, Error>;
}

/// What a [`Tree`](super::Tree) needs of its kind.
pub trait Stored<F> {
    /// The first version of the format that has all the records which this kind writes.
    const VERSION: u8 = 1;

    /// Turns a draft with no records, no leaves and a root of zeros into a new tree.
    fn start(&self, draft: &mut Draft<'_, F>) -> Result<(), Error>;
}

/// The compression of a tree's nodes. A change is proved from siblings that only the old root binds,
/// so whoever can invert the compression could replace every other leaf.
pub(super) fn one_way_compression<F: Field>(
    hash: &Instance<F>,
    arity: usize,
) -> Result<Compression, Error> {
    let compression = hash.compression(arity)?;
    require!(
        !compression.is_invertible(),
        "anyone can find children for a node of {}, so it cannot hash a tree that changes",
        hash.name()
    );
    Ok(compression)
}
