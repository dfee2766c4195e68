//! The AIRs and the backend on Plonky3.

mod airs;
mod audit;
mod command;
mod proofs;
