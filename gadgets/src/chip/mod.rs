//! The chips. This source is compiled once for each Halo2 crate, against that crate's `shim`.

mod bytes;
mod columns;
mod error;
mod field;
mod gates;
mod hash;
mod machine;
mod regions;
mod size;

pub use self::bytes::{BytesChip, BytesConfig};
pub use self::columns::Columns;
pub use self::error::Error;
pub use self::field::ChipField;
pub(super) use self::field::Sealed;
pub use self::hash::{HashChip, HashConfig};
pub use self::size::{Usage, check_k, smallest_k};
use super::shim;
