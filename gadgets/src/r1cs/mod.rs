//! Gadgets for arkworks' R1CS, on `FpVar`. They take every instance over BN254 or BLS12-381 that
//! needs no lookups, and through [`Over`] those over any other field.
//!
//! ```
//! use ark_bn254::Fr;
//! use ark_r1cs_std::{GR1CSVar, alloc::AllocVar, fields::fp::FpVar};
//! use ark_relations::gr1cs::ConstraintSystem;
//! use hashloom_gadgets::native::{Bn254, instances::POSEIDON_BN254_T3 as HASH};
//! use hashloom_gadgets::r1cs::System;
//!
//! let message = [1u32, 2].map(Bn254::from);
//! let mut cs = ConstraintSystem::<Fr>::new_ref();
//! let words = Vec::<FpVar<Fr>>::new_witness(cs.clone(), || Ok(message.map(Fr::from)))?;
//! let digest = cs.gadget(&HASH).hash(&words)?;
//! assert_eq!(digest[0].value()?, Fr::from(HASH.hash(&message)?[0]));
//! assert_eq!((cs.num_constraints(), cs.is_satisfied()?), (240, true));
//! # Ok::<(), hashloom_gadgets::r1cs::Error>(())
//! ```

#[cfg(feature = "soundness")]
pub(crate) mod reader;
mod scalar;
mod system;

use ark_relations::gr1cs::SynthesisError;

#[cfg(feature = "soundness")]
pub use self::reader::{certify, constraints, witness};
pub use self::scalar::Scalar;
pub use self::system::Over;
pub use crate::arithmetic::{Error, System, SystemBuilder};

/// For `?` in `generate_constraints`. A `SynthesisError` has no room for a cause, so every error
/// that is not arkworks' own becomes `Unsatisfiable`.
impl From<Error> for SynthesisError {
    fn from(error: Error) -> Self {
        match error {
            Error::Synthesis(error) => error,
            _ => Self::Unsatisfiable,
        }
    }
}
