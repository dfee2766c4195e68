//! The harness on halo2-axiom, with KZG commitments on BN254.

#[allow(clippy::duplicate_mod, reason = "one source serves both Halo2 crates")]
#[path = "../plonkish/mod.rs"]
mod plonkish;
mod shim;
mod srs;

pub(crate) use self::plonkish::Halo2;
