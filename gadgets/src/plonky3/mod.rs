//! AIRs for Plonky3 0.8, over Goldilocks, KoalaBear and BabyBear. Each is generated from the
//! description of its instance, takes one row for a call, and has degree 3.
//!
//! [`HashAir`] needs no lookups, so any prover takes it. [`HashBus`] answers the calls of your own
//! AIRs on a bus of `p3-batch-stark`, and also has Monolith and Tip5. For a whole circuit on the
//! [`Builder`](hashloom_native::builder::Builder), use `Backend::Plonky3` in `hashloom-circuits`.

mod air;
#[cfg(feature = "audit")]
pub(crate) mod builder;
mod call;
mod field;
#[cfg(feature = "audit")]
pub(crate) mod forge;
#[cfg(feature = "audit")]
mod gates;
#[cfg(feature = "audit")]
pub(crate) mod layout;
#[cfg(feature = "audit")]
pub(crate) mod reader;
pub(crate) mod shape;
mod table;
mod tape;
#[cfg(feature = "audit")]
mod wiring;

pub use self::air::{HashAir, HashBus};
pub use self::field::Plonky3Field;
pub use self::table::Table;
