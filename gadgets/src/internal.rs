//! The terms in which `hashloom-circuits` plays a cheating prover, and reads Halo2's keys. **This
//! module may change in any release.**

pub use crate::compile::forgery::{ForgeryKind, Omission};
#[cfg(all(feature = "audit", feature = "plonkish"))]
pub use crate::halo2::compile::forge::{Cheat, RegionForgery};
#[cfg(all(feature = "audit", feature = "plonkish"))]
pub use crate::soundness::{debug::Tree, plonkish::Place};

/// For Dusk Plonk and R1CS.
#[cfg(any(feature = "dusk", feature = "r1cs"))]
pub mod arithmetic {
    pub use crate::arithmetic::cheat::Cheat;
    #[cfg(all(feature = "audit", feature = "r1cs"))]
    pub use crate::r1cs::reader::terms;
}

/// For the chips on zakura-halo2-proofs.
#[cfg(all(feature = "audit", feature = "halo2-zakura"))]
pub mod halo2_zakura {
    pub use crate::halo2::zakura::audit::*;
    pub use crate::halo2::zakura::fixed::{FixedPart, fixed_part};
}

/// For the chips on halo2_proofs.
#[cfg(all(feature = "audit", feature = "halo2"))]
pub mod halo2 {
    pub use crate::halo2::audit::*;
}

/// For the chips on halo2-axiom.
#[cfg(all(feature = "audit", feature = "halo2-kzg"))]
pub mod halo2_kzg {
    pub use crate::halo2::axiom::audit::*;
}

/// For Plonky2.
#[cfg(all(feature = "audit", feature = "plonky2"))]
pub mod plonky2 {
    pub use crate::plonky2::audit::*;
}

/// For Plonky3.
#[cfg(all(feature = "audit", feature = "plonky3"))]
pub mod plonky3 {
    pub use crate::plonky3::builder::{TableBuilder, Wire};
    pub use crate::plonky3::forge::{Cheat, Forgery, forgeries};
    pub use crate::plonky3::layout::{Layout, Traces};
    pub use crate::plonky3::reader::Cells;
    pub use crate::plonky3::shape::{ByteMap, Column, Count, DEGREE, Hint, Message, Op, Shape};
}
