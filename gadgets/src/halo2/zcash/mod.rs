//! The chips on halo2_proofs. The other files here also serve its fork by Zakura.

#[path = "../chips/mod.rs"]
mod chips;
mod dry_run;
#[cfg(feature = "soundness")]
mod record;
mod shim;

use ::halo2_proofs;
use halo2_proofs::arithmetic::VartimeField as ProverField;

pub use self::chips::*;
pub use self::shim::AssignedWord;
pub use crate::halo2::compile::Layout;
