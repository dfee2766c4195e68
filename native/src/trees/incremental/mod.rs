//! The tree of fixed depth that is filled from the left.

mod gadgets;
mod kind;
mod native;

pub use self::kind::Incremental;
