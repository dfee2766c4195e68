//! The tree whose leaves form a sorted list of keys.

mod gadgets;
mod kind;
mod list;
mod native;
mod witness;

pub use self::kind::Indexed;
pub use self::witness::{Entry, IndexedInsertion, IndexedOpening};
