//! What the kinds of tree have in common.

use super::description::Description;
use super::draft::Draft;
use crate::{Error, Field};

/// A kind of tree, with all the parameters that a verifier must fix. This trait is sealed.
pub trait Kind: Clone + Stored<<Self as Kind>::Field> {
    /// The field of its words.
    type Field: Field;

    /// The number of words in a node, and so in the root.
    fn node_words(&self) -> usize;

    /// The parameters, which a store must agree with.
    ///
    /// # Errors
    /// It fails only if one of the hashes does.
    fn describe(&self) -> Result<Description, Error>;
}

/// What a [`Tree`](super::Tree) needs of its kind.
pub trait Stored<F> {
    /// Turns a draft with no records, no leaves and a root of zeros into a new tree.
    fn start(&self, draft: &mut Draft<'_, F>) -> Result<(), Error>;
}
