//! Plonky2, in `standard_recursion_config`.

mod built;
mod commitment;
mod keys;
mod prover;
mod verifier;
mod view;

pub(crate) use self::prover::Plonky2;
