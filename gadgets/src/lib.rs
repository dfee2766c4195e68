//! Gadgets for the hashes of [`hashloom_native`], with one module and one feature for each proof
//! system. There are no default features.
//!
//! Every gadget takes any [`Instance`](hashloom_native::Instance), named or your own.

mod compile;
#[doc(hidden)]
pub mod internal;

#[cfg(feature = "plonkish")]
pub mod halo2;
#[cfg(feature = "halo2-base")]
pub mod halo2_base;
#[cfg(feature = "halo2-kzg")]
pub mod halo2_kzg;
#[cfg(feature = "halo2-zakura")]
pub mod halo2_zakura;

#[cfg(feature = "evm")]
pub mod evm;

#[cfg(feature = "plonky2")]
pub mod plonky2;
#[cfg(feature = "plonky3")]
pub mod plonky3;

#[cfg(any(feature = "dusk", feature = "r1cs"))]
pub mod arithmetic;
#[cfg(feature = "dusk")]
pub mod dusk;
#[cfg(feature = "r1cs")]
pub mod r1cs;

#[cfg(feature = "soundness")]
pub mod soundness;

pub use hashloom_native as native;
