//! Proves, verifies, benchmarks, audits and certifies circuits.
//!
//! Write a circuit on [`hashloom_native::builder`], and [open](Backend::open) any backend for it:
//!
//! ```
//! use hashloom_circuits::{Backend, Proof, Settings, VerifyingKey};
//! use hashloom_native::builder::{Builder, Circuit};
//! use hashloom_native::{Pallas, Sponge, instances::POSEIDON2_PALLAS_T3 as HASH};
//!
//! /// I know a word with this hash.
//! struct Preimage(Option<Pallas>);
//!
//! impl Circuit for Preimage {
//!     type Field = Pallas;
//!
//!     fn define<B: Builder<Field = Pallas>>(&self, b: &mut B) -> Result<(), B::Error> {
//!         let secret = b.private(self.0)?;
//!         let digest = b.gadget(&HASH).sponge_hash(b"example", &[secret])?;
//!         b.expose_as("digest", &digest)
//!     }
//! }
//!
//! # if Backend::Halo2.is_built() {
//! let halo2 = Backend::Halo2.open(&Settings::default())?;
//! let keys = halo2.setup(&Preimage(None))?;
//! let proof = keys.prove(&Preimage(Some(42u32.into())))?;
//! let (key, proof) = (keys.verifying_key()?.to_bytes(), proof.to_bytes());
//!
//! // The verifier needs those bytes, and the digest that it expects.
//! let digest = Sponge::hash(&HASH, b"example", &[42u32.into()])?;
//! VerifyingKey::from_bytes(&key)?.verify(&digest, &Proof::from_bytes(&proof)?)?;
//! # }
//! # Ok::<(), hashloom_circuits::Error>(())
//! ```
#![cfg_attr(not(feature = "full"), allow(dead_code))]

mod backend;
mod circom;
mod drivers;
mod error;
#[doc(hidden)]
pub mod internal;
mod io;
mod keys;
mod proof;
mod prover;
mod provers;
mod public;
mod question;
mod settings;
pub mod snarkjs;
mod system;
mod verifying_key;

pub use backend::{Backend, ProverField};
pub use drivers::bench::Measurement;
pub use error::Error;
pub use hashloom_gadgets::soundness::{Certificate, Counterexample, NotProved};
pub use keys::Keys;
pub use proof::Proof;
pub use question::{Signal, Verdict};
pub use settings::Settings;
pub use system::ProofSystem;
pub use verifying_key::VerifyingKey;
