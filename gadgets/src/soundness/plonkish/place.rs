//! The names of columns.

use crate::soundness::ReadError;
use crate::soundness::debug::{Tree, unreadable};

/// A column, by its kind and its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "each is a kind of column")]
pub enum Place {
    Advice(usize),
    Instance(usize),
    Fixed(usize),
    Selector(usize),
}

impl Place {
    /// Reads a `Column` or a `Selector`.
    pub fn parse(tree: &Tree) -> Result<Self, ReadError> {
        let kind = if tree.word == "Column" { tree.field("column_type")? } else { tree };
        Self::new(kind.word, tree.child(0)?.number()?)
    }

    /// The column of the kind that `Debug` calls so.
    pub fn new(kind: &str, index: usize) -> Result<Self, ReadError> {
        match kind {
            "Advice" => Ok(Self::Advice(index)),
            "Instance" => Ok(Self::Instance(index)),
            "Fixed" => Ok(Self::Fixed(index)),
            "Selector" => Ok(Self::Selector(index)),
            _ => Err(unreadable()),
        }
    }

    pub(super) fn is_fixed(self) -> bool {
        matches!(self, Self::Fixed(_) | Self::Selector(_))
    }
}
