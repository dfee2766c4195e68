//! One implementation of [`Prover`](crate::prover::Prover) for each backend.

#[cfg(any(feature = "dusk", feature = "groth16"))]
pub(crate) mod arithmetic;
#[cfg(feature = "dusk")]
pub(crate) mod dusk;
#[cfg(feature = "groth16")]
pub(crate) mod groth16;
pub(crate) mod halo2;
#[cfg(feature = "plonky2")]
pub(crate) mod plonky2;
#[cfg(feature = "plonky3")]
pub(crate) mod plonky3;
