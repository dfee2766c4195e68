//! The chips on halo2_proofs.

#[path = "../chips/mod.rs"]
mod chips;
mod dry_run;
#[cfg(feature = "soundness")]
pub(crate) mod record;
mod shim;

use halo2_proofs::pasta::{Fp, Fq};

pub use self::chips::*;
pub use self::shim::AssignedWord;
pub use crate::halo2::compile::Layout;

impl<F: ChipField> BuilderChip<F> {
    /// The chip for one synthesis.
    pub fn construct(config: BuilderConfig<F>) -> Self {
        Self::placed(config, shim::Placement)
    }
}

impl<F: ChipField> HashChip<F> {
    /// The chip for one synthesis.
    pub fn construct(config: HashConfig<F>) -> Self {
        Self::placed(config, shim::Placement)
    }
}

macro_rules! chip_field {
    ($field:ty, $native:ident) => {
        impl ChipField for $field {
            type Native = hashloom_native::$native;
        }
    };
}

chip_field!(Fp, Pallas);
chip_field!(Fq, Vesta);
#[cfg(feature = "halo2-curves")]
chip_field!(super::curves::Bn254Scalar, Bn254);
#[cfg(feature = "halo2-curves")]
chip_field!(super::curves::Bls12_381Scalar, Bls12_381);
