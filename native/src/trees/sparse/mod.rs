//! The tree that maps keys to values.

mod edit;
mod gadgets;
mod kind;
mod native;
mod node;
mod witness;

pub use self::kind::Sparse;
pub use self::witness::{SparseDeletion, SparseOpening};
