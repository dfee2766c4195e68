//! What a verifier knows of a tree that grows.

use alloc::vec::Vec;
use core::slice::from_ref;

use super::kind::Kind;
use crate::builder::Builder;

/// The root of a tree and its number of leaves, as elements or as the words of a circuit.
///
/// Most roots do not bind the number of leaves. So a verifier must keep both, and **make both
/// public**. Only the size of a [sealed](super::Incremental::sealed) tree can stay private.
/// [The module](super) has an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Head<W> {
    /// The root.
    pub root: Vec<W>,
    /// The number of places in use, which is also the index of the next leaf.
    pub size: W,
}

/// # Errors
/// These methods fail on a root of the wrong length, and where the builder does.
impl<W: Clone> Head<W> {
    /// A head that is the next public values of the proof: the root, and then the size.
    pub fn public<B: Builder<Word = W>>(
        b: &mut B,
        kind: &impl Kind<Field = B::Field>,
        value: Option<&Head<B::Field>>,
    ) -> Result<Self, B::Error> {
        let head = Self::private(b, kind, value)?;
        head.expose(b).map(|()| head)
    }

    /// A head as private inputs, for a circuit that ties it to public values in its own way.
    pub fn private<B: Builder<Word = W>>(
        b: &mut B,
        kind: &impl Kind<Field = B::Field>,
        value: Option<&Head<B::Field>>,
    ) -> Result<Self, B::Error> {
        let root = b.private_words(kind.node_words(), value.map(|head| &head.root[..]))?;
        Ok(Self { root, size: b.private(value.map(|head| head.size))? })
    }

    /// Makes the root, and then the size, the next public values of the proof.
    pub fn expose<B: Builder<Word = W>>(&self, b: &mut B) -> Result<(), B::Error> {
        b.expose(&self.root)?;
        b.expose(from_ref(&self.size))
    }
}
