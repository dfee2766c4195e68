//! The harness behind the `hashloom` command.

#[allow(dead_code)]
mod cache;
mod error;
#[allow(dead_code)]
mod files;
pub mod harness;

#[cfg(feature = "halo2")]
pub mod halo2;

#[cfg(feature = "plonky2")]
pub mod plonky2;

pub use error::Error;
