//! Trees that change: natively, on disk and in circuits.
//!
//! A *kind* of tree holds what a verifier must fix, such as the hash and the depth. Its methods are
//! the gadgets, which run on any [`Builder`](crate::builder::Builder). A [`Tree`] holds the data,
//! and each of its changes returns the witness that the gadget of the same name takes.
//!
//! | Kind | It holds | It agrees with |
//! |---|---|---|
//! | [`Incremental`] | A list of leaves, at a fixed depth | zk-kit's IMT, MACI, Tornado Cash and [`MerkleTree`](crate::MerkleTree) |
//! | [`Lean`] | A list of leaves, at the least depth | Semaphore 4 |
//! | [`Sparse`] | A map from keys to values | circomlib and iden3 |
//! | [`Indexed`] | A set of keys | Aztec |
//!
//! ```
//! use hashloom_native::builder::Native;
//! use hashloom_native::trees::{Incremental, Tree};
//! use hashloom_native::{Bn254, instances::POSEIDON_BN254_T3};
//!
//! let kind = Incremental::new(&POSEIDON_BN254_T3, 2, 20)?;
//! let mut tree = Tree::new(&kind)?;
//! let (before, leaf) = (tree.head(), [Bn254::from(7u32)]);
//! let witness = tree.append(&leaf)?;
//!
//! // With another builder, this call makes the constraints of an append.
//! let after = kind.append(&mut Native::new(), &before, &leaf, Some(&witness))?;
//! assert_eq!(after, tree.head());
//! # Ok::<(), hashloom_native::Error>(())
//! ```
//!
//! A gadget takes the root, and the leaf or key, from its caller. It takes the rest of its witness
//! as private inputs, which are `None` while keys are made. It asserts that the old root is right,
//! and returns the new one.
//!
//! Leaves, keys and values are slices of words. Where a method takes several, they lie one after
//! the other.

mod codec;
mod description;
mod draft;
mod head;
mod history;
pub(crate) mod incremental;
mod indexed;
#[cfg(feature = "json")]
mod json;
mod kind;
pub(crate) mod leaf_hash;
mod lean;
mod levels;
mod list;
mod opaque;
mod sparse;
mod store;
mod tree;
mod words;

pub use self::description::Description;
pub use self::head::Head;
pub use self::history::Checkpoint;
pub use self::incremental::Incremental;
pub use self::indexed::{Entry, Indexed, IndexedInsertion, IndexedOpening};
pub use self::kind::Kind;
pub use self::lean::{Lean, LeanPath};
pub use self::list::List;
pub use self::sparse::{Sparse, SparseDeletion, SparseOpening};
#[cfg(feature = "redb")]
pub use self::store::FileStore;
pub use self::store::{MemoryStore, Overlay, Record, Store};
pub use self::tree::Tree;
pub use crate::error::StoreError;
