//! The `hashloom` command: it computes, proves, verifies, benchmarks and audits the hashes of
//! [`hashloom_native`], through the gadgets of [`hashloom_gadgets`].
//!
//! The command line is this crate's interface. Run `hashloom --help`.
#![cfg_attr(not(all(feature = "halo2", feature = "plonky2")), allow(dead_code))]

// These serve the binary and the tests, and may change in any release.
#[cfg(any(feature = "dusk", feature = "groth16"))]
#[doc(hidden)]
pub mod arithmetic;
#[doc(hidden)]
pub mod backend;
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "dusk")]
#[doc(hidden)]
pub mod dusk;
#[doc(hidden)]
pub mod groestl;
#[cfg(feature = "groth16")]
#[doc(hidden)]
pub mod groth16;
#[cfg(feature = "halo2")]
#[doc(hidden)]
pub mod halo2;
#[cfg(feature = "halo2-kzg")]
#[doc(hidden)]
pub mod halo2_kzg;
#[doc(hidden)]
pub mod harness;
#[cfg(feature = "plonky2")]
#[doc(hidden)]
pub mod plonky2;
#[doc(hidden)]
pub mod statement;

mod cache;
mod catalogue;
mod error;
mod files;
mod hydra;
mod leaves;
mod memory;
mod modes;
mod native;
mod proof_file;
mod sample;
mod subject;

#[doc(hidden)]
pub use error::Error;
