//! halo2-base, ceremony files and contracts, against halo2-base itself, snarkjs, solc and revm.

mod base;
mod ceremony;
mod command;
mod contract;
mod groth16;
