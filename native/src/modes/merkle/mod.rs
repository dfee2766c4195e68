//! Merkle trees. `docs/modes.md` defines them.

mod mixed;
mod opening;
mod path;
mod shape;
mod swapped;
mod tree;

pub use self::mixed::{FullOpening, MixedTree, merkle_parent};
pub use self::opening::Opening;
pub use self::path::{
    membership, membership_len, membership_words, merkle_root, path_len, path_words,
};
pub use self::shape::TreeShape;
pub use self::tree::MerkleTree;
