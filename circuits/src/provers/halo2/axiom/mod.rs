//! halo2-axiom, with KZG commitments on BN254.

#[cfg(feature = "halo2-kzg-baseline")]
mod baseline;
mod committer;
#[allow(clippy::duplicate_mod, reason = "one source serves both Halo2 crates")]
#[path = "../common/mod.rs"]
mod common;
mod fixed_bases;
mod parameters;
mod shim;

pub(crate) use self::common::Halo2;
