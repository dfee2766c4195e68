//! The harness on halo2-axiom, with KZG commitments on BN254.

#[allow(clippy::duplicate_mod, reason = "one source serves both Halo2 crates")]
#[path = "../plonkish/mod.rs"]
mod plonkish;
mod shim;
mod srs;

pub use self::plonkish::{Cost, Halo2, Shape};
pub use self::shim::Scalar;
