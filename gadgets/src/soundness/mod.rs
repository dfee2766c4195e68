//! Proves that no value that a prover chooses, other than a circuit's inputs, can change an output or
//! get past an assertion.
//!
//! Each backend's module has a function `certify` that does this in one call, and a function
//! `constraints` that reads the prover's own objects into [`Constraints`]. The circuit need not use
//! any of our gadgets. `docs/internals/certifier.md` has the rules, their proofs, and what is not proved.
//!
//! ```
//! # #[cfg(feature = "r1cs")] {
//! use ark_bn254::Fr;
//! use ark_r1cs_std::{alloc::AllocVar, fields::FieldVar, fields::fp::FpVar};
//! use ark_relations::gr1cs::{ConstraintSystem, SynthesisError};
//! use hashloom_gadgets::r1cs::certify;
//!
//! let write = |cs, root: Option<Fr>| {
//!     let root = FpVar::new_witness(cs, || root.ok_or(SynthesisError::AssignmentMissing))?;
//!     Ok([[root.square()?], [root.pow_by_constant([5])?], [root]])
//! };
//! let (cs, for_keys) = (ConstraintSystem::new_ref(), |cs| write(cs, None).map(drop));
//! let [square, fifth_power, root] = write(cs.clone(), Some(Fr::from(3)))?;
//!
//! // A fifth root is unique in this field, but a square root is not.
//! assert_eq!(certify(&cs, for_keys, &fifth_power, &root)?.inputs().len(), 1);
//! assert!(certify(&cs, for_keys, &square, &root).is_err());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(
    not(all(feature = "halo2", feature = "plonky2", feature = "dusk", feature = "r1cs")),
    allow(dead_code, reason = "each reader uses its own part")
)]
#![cfg_attr(
    not(all(feature = "audit", feature = "plonkish")),
    allow(unreachable_pub, reason = "only the readers of Halo2's keys take these types")
)]

mod certificate;
mod check;
mod constraints;
mod counterexample;
pub(crate) mod debug;
mod element;
#[cfg(feature = "audit")]
mod equivalence;
mod error;
pub(crate) mod gate;
#[cfg(feature = "plonkish")]
pub(crate) mod plonkish;
mod question;
mod search;

pub use self::certificate::{Cells, Certificate, NotProved, certify, determines};
#[cfg(all(feature = "audit", feature = "plonky3"))]
pub(crate) use self::check::flatten::classes_of;
pub use self::constraints::{Constraints, Violation};
pub use self::counterexample::Counterexample;
pub use self::error::ReadError;

/// What the readers and the tests build constraints from. It is not a stable interface.
#[doc(hidden)]
pub mod internal {
    pub use super::check::canonical::Premises;
    pub use super::check::comparison::{Bit, Comparison};
    pub use super::check::contradiction::{Contradiction, Fact, Sum};
    pub use super::check::digits::Digit;
    pub use super::check::form::Form;
    pub use super::check::multivariate::{Multivariate, Unknown};
    pub use super::check::rules::{Checker, Step};
    pub use super::check::system::Column;
    pub use super::constraints::{Parts, Row};
    pub use super::element::Element;
    #[cfg(feature = "audit")]
    pub use super::equivalence::{NotEquivalent, Trace, prove_equivalent};
    pub use super::gate::{Check, Gate, Graph, Node};
    pub use super::question::Question;
    pub use super::search::search;
}
