//! The harness on halo2_proofs, with IPA commitments.

mod baseline;
#[path = "../plonkish/mod.rs"]
mod plonkish;
mod shim;

pub(crate) use self::baseline::baseline;
pub use self::plonkish::{Cost, Halo2, Shape};
pub use self::shim::Scalar;
