//! Write a circuit once, and run it natively and in every proof system.
//!
//! A [`Circuit`] describes itself to a [`Builder`]. The builder has inputs, arithmetic and
//! assertions, and [`Builder::gadget`] gives it every mode of every hash.
//!
//! ```
//! use hashloom_native::builder::{Builder, Circuit, check};
//! use hashloom_native::{Bn254, Error, instances::POSEIDON2_BN254_T3 as HASH};
//!
//! /// I know an age of at least 18 behind this commitment.
//! struct Adult {
//!     age: Option<Bn254>,
//!     blinding: Option<Bn254>,
//! }
//!
//! impl Circuit for Adult {
//!     type Field = Bn254;
//!
//!     fn define<B: Builder<Field = Bn254>>(&self, b: &mut B) -> Result<(), B::Error> {
//!         let (age, blinding) = (b.private(self.age)?, b.private(self.blinding)?);
//!         let commitment = b.gadget(&HASH).sponge_hash(b"age", &[age.clone(), blinding])?;
//!         b.expose(&commitment)?;
//!
//!         let age = b.range::<8>(&age, "the age is above 255")?;
//!         let limit = b.constant_uint(17)?;
//!         let is_adult = limit.is_less_than(b, &age)?;
//!         b.assert(&is_adult, "the age is below 18")
//!     }
//! }
//!
//! let aged = |age: u32| Adult { age: Some(age.into()), blinding: Some(1234u32.into()) };
//! assert_eq!(check(&aged(18))?.len(), 1);
//! assert_eq!(check(&aged(17)), Err(Error::Rejected("the age is below 18")));
//! # Ok::<(), Error>(())
//! ```
//!
//! The `hashloom-circuits` crate proves, benchmarks and audits such a circuit. The
//! `hashloom-gadgets` crate runs the same code inside a Halo2 or Plonky2 circuit of your own.

mod define;
mod diagnose;
mod forge;
mod integers;
mod interface;
mod length;
mod logic;
mod native;
pub(crate) mod netlist;
mod recorder;
mod values;

pub use self::define::Circuit;
pub use self::diagnose::diagnose;
#[doc(hidden)]
pub use self::interface::check_name;
pub(crate) use self::interface::join;
pub use self::interface::{Builder, Gadget, check_bits};
pub(crate) use self::length::Length;
pub use self::native::{Native, check};
pub use self::netlist::{Netlist, Operation};
pub use self::recorder::{Recorder, Wire};
pub use self::values::{Advice, Bit, Hint, Swap, Uint};
pub use crate::hash::Fold;
pub use crate::modes::merkle::MerklePath;
pub use crate::modes::safe::SafeState;
pub use crate::modes::sponge::{SpongeState, pack_bytes, packed_words};
