//! The native crate's tests, in one binary so that they build quickly.

mod allocation;
mod assertions;
mod callers;
mod conformance;
mod constructors;
mod conversions;
mod deployed;
mod elc;
mod fields;
mod groestl;
mod hydra;
mod kernels;
mod merkle;
mod misuse;
mod own_constants;
mod peers;
mod safe;
mod samples;
mod secrets;
mod skyscraper;
mod small_fields;
mod sponge;
mod swaps;
#[cfg(all(feature = "json", feature = "redb"))]
mod trees;
