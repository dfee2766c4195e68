//! Plonky3, through its prover for a batch of tables. `docs/internals/plonky3.md` has the design.

#[cfg(feature = "plonky3-baseline")]
mod baseline;
mod config;
mod hiding;
mod keys;
mod prover;
mod security;
pub(crate) mod stark;
mod view;

pub(crate) use self::prover::Plonky3;
