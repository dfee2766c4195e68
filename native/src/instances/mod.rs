//! The named instances. A name fixes the field, width, rounds, constants and conventions.
//!
//! ```
//! use hashloom_native::{Goldilocks, instances::RPO_GOLDILOCKS_T12};
//!
//! let digest = RPO_GOLDILOCKS_T12.hash(&[Goldilocks::from(0u32)])?;
//! assert_eq!(u64::from(digest[0]), 1502364727743950833);
//! # Ok::<(), hashloom_native::Error>(())
//! ```

mod entry;
mod poseidon;
mod rescue;
mod skyscraper;

#[doc(hidden)]
pub use self::entry::{AnyInstance, Entry, Provenance, Security};
pub use self::poseidon::*;
pub use self::rescue::*;
pub use self::skyscraper::*;

/// Every named instance, family by family.
#[doc(hidden)]
pub fn all() -> impl Iterator<Item = &'static Entry> {
    [skyscraper::ENTRIES, poseidon::ENTRIES, rescue::ENTRIES].into_iter().flatten()
}
