//! Circuit-friendly hashes, computed natively. This crate is `no_std` and knows no proof system.
//!
//! Pick one of the named [`instances`] and call it:
//!
//! ```
//! use hashloom_native::{Bn254, instances::POSEIDON_BN254_T3};
//!
//! let digest = POSEIDON_BN254_T3.hash(&[Bn254::from(1u32), Bn254::from(2u32)])?;
//! assert_eq!(
//!     digest[0].to_string(),
//!     "0x115cc0f5e7d690413df64c6b9662e9cf2a3617f2743245519e19607a4417189a",
//! );
//! # Ok::<(), hashloom_native::Error>(())
//! ```
//!
//! Other widths and round numbers come from [`primitives`]. To add a hash, implement
//! [`Permutation`] and wrap it in an [`Instance`]: the gadgets of `hashloom-gadgets` accept it as
//! they accept the named ones.
//!
//! For a field of your own, implement [`Prime`]. The generators of round constants are in
//! [`constants`].
//!
//! To write a circuit that runs in every proof system, start from [`builder`]. For trees that change,
//! start from [`trees`].
//!
//! # Features
//!
//! | Feature | What it adds |
//! |---|---|
//! | `getrandom` | `Field::random_secret`. It needs a target that the `getrandom` crate supports |
//! | `parallel` | Large batches and trees use rayon's threads. It needs `std` |
//! | `serde` | `Serialize` and `Deserialize` for elements, digests, shapes, paths and witnesses |
//! | `json` | The same, and the proofs of [`trees`] as the JSON of their clients |
//! | `redb` | Trees in a file. It needs `std` |
//!
//! Each of the others adds `From`, in both directions, between our elements and another crate's.
//!
//! | Feature | Crate | Fields |
//! |---|---|---|
//! | `halo2curves` | `halo2curves` 0.10 | [`Bn254`], [`Bls12_381`], [`Pallas`], [`Vesta`] |
//! | `halo2curves-axiom` | `halo2curves-axiom` 0.7 | [`Bn254`], [`Bls12_381`] |
//! | `pasta` | `pasta_curves` 0.6 | [`Pallas`], [`Vesta`] |
//! | `plonky2` | `plonky2_field` 1.0, which uses nightly features | [`Goldilocks`] |
//! | `arkworks` | `ark-bn254` and `ark-bls12-381` 0.6 | [`Bn254`], [`Bls12_381`], and every [`FieldOf`] with the `ark-ff` type of its modulus |
#![no_std]

extern crate alloc;
#[cfg(feature = "redb")]
extern crate std;

mod algebra;
pub mod builder;
pub mod conformance;
pub mod constants;
mod error;
mod field;
pub mod groestl;
mod hash;
pub mod hydra;
pub mod instances;
mod ir;
mod kernels;
mod modes;
pub mod primitives;
pub mod trees;

pub use algebra::{LinearMap, Matrix};
pub use error::Error;
pub use field::{
    BabyBear, Bar, Bls12_377, Bls12_381, Bn254, Field, FieldOf, Goldilocks, Grumpkin, KoalaBear,
    MAX_WIDTH, Mersenne31, P127, Pallas, Prime, Root, Stark252, Vesta, Word,
};
pub use hash::{Compression, Convention, Digest, Elc, Instance, Permutation};
pub use kernels::Kernel;
pub use modes::merkle::{FullOpening, MixedTree, Opening, TreeShape};
pub use modes::safe::{Pattern, Safe};
pub use modes::sponge::{ByteSponge, Sponge};
pub use trees::incremental::MerkleTree;

#[doc(hidden)]
pub mod internal;
