//! Halo2 chips.

#[cfg(feature = "halo2-curves")]
pub mod curves;
