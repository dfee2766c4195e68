//! The harness behind the `hashloom` command.

mod error;
pub mod harness;

#[cfg(feature = "halo2")]
pub mod halo2;

#[cfg(feature = "plonky2")]
pub mod plonky2;

pub use error::Error;
