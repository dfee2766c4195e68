//! The prover on either Halo2 crate.

mod job;
mod keys;
mod prover;
pub(super) mod replay;
pub(super) mod verifier;
mod view;

pub(crate) use self::prover::Halo2;
use super::shim;
use crate::provers::halo2::gates;
