//! The harness on halo2_proofs, with IPA commitments.

mod baseline;
#[path = "../plonkish/mod.rs"]
mod plonkish;
mod shim;

pub(crate) use self::baseline::baseline;
pub(crate) use self::plonkish::Halo2;
