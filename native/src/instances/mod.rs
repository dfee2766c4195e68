//! The named instances. A name fixes the field, width, rounds, constants and conventions.
//!
//! ```
//! use hashloom_native::{Goldilocks, instances::RPO_GOLDILOCKS_T12};
//!
//! let digest = RPO_GOLDILOCKS_T12.hash(&[Goldilocks::from(0u32)])?;
//! assert_eq!(u64::from(digest[0]), 1502364727743950833);
//! # Ok::<(), hashloom_native::Error>(())
//! ```

mod anemoi;
mod arion;
pub(crate) mod entry;
mod griffin;
pub(crate) mod list;
mod lookup;
mod mimc;
mod modes;
mod native_only;
mod neptune;
mod poseidon;
mod poseidon2;
mod rescue;
mod skyscraper;

pub use self::anemoi::*;
pub use self::arion::*;
pub use self::griffin::*;
pub use self::lookup::*;
pub use self::mimc::*;
pub use self::modes::*;
pub use self::native_only::*;
pub use self::neptune::*;
pub use self::poseidon::*;
pub use self::poseidon2::*;
pub use self::rescue::*;
pub use self::skyscraper::*;
pub use crate::hydra::named::*;
