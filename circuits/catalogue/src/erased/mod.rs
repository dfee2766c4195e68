//! Hashes, trees and provers without the type of their field, whose words are plain [`Limbs`].
//!
//! The commands are written on these, and so are compiled once. A new field costs only these adapters.

mod field;
mod hash;
mod key;
mod prover;
mod trees;

pub use hashloom_native::internal::limbs::Limbs;

pub use self::field::DynField;
pub(crate) use self::field::{lift, object};
pub use self::hash::{Definition, DynHash, Listed, Opened, erase};
pub use self::key::{DynKey, read_key};
pub use self::prover::{DynProver, MakeKey, Proved, Topic, Verified};
pub use self::trees::{DynKind, DynTree, TreeParameters};
