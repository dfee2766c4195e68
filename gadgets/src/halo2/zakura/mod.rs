//! The chips on zakura-halo2-proofs, which has the interface of halo2_proofs.

#![allow(clippy::duplicate_mod, reason = "one source serves each Halo2 crate")]

#[path = "../chips/mod.rs"]
mod chips;
#[path = "../zcash/dry_run.rs"]
mod dry_run;
#[cfg(feature = "audit")]
pub(crate) mod fixed;
#[cfg(feature = "soundness")]
#[path = "../zcash/record.rs"]
mod record;
#[path = "../zcash/shim.rs"]
mod shim;

use ff::Field as ProverField;
use halo2_zakura as halo2_proofs;

pub use self::chips::*;
pub use self::shim::AssignedWord;
pub use crate::halo2::compile::Layout;
#[cfg(feature = "halo2-curves")]
pub use crate::halo2::curves;
