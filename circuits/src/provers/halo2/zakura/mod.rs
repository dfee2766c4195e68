//! zakura-halo2-proofs, with IPA commitments.

#[cfg(feature = "halo2-baseline")]
mod baseline;
#[path = "../common/mod.rs"]
mod common;
mod parameters;
mod shim;
mod stand_in;

pub(crate) use self::common::Halo2;
