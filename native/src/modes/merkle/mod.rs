//! The shapes and paths of Merkle trees. `docs/internals/modes.md` defines them.

mod mixed;
mod opening;
mod path;
mod shape;
mod swapped;

pub use self::mixed::{FullOpening, MixedTree};
pub use self::opening::Opening;
pub use self::path::MerklePath;
pub(crate) use self::path::assert_below;
pub use self::shape::TreeShape;
pub(crate) use self::shape::{element, index_bits};
