//! The gadgets on Plonky2, with real proofs.

#[path = "../common/mod.rs"]
mod common;
mod modes;
