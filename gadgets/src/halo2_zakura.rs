//! The chips on zakura-halo2-proofs, a fork of halo2_proofs that makes the same proofs faster.
//!
//! They are the chips of the `halo2` module, on the fork's own types. A circuit has the same keys on
//! both crates, and each crate's verifier accepts the other's proofs.
//!
//! ```
//! use halo2_zakura::circuit::{Layouter, SimpleFloorPlanner, Value};
//! use halo2_zakura::dev::MockProver;
//! use halo2_zakura::pasta::Fp;
//! use halo2_zakura::plonk::{Circuit, Column, ConstraintSystem, Error, Instance};
//! use hashloom_gadgets::halo2_zakura::{ChipField, HashChip, HashConfig, Layout, smallest_k};
//! use hashloom_gadgets::native::instances::POSEIDON_PALLAS_T3;
//!
//! /// I know two words with this hash.
//! struct Preimage([Value<Fp>; 2]);
//!
//! impl Circuit<Fp> for Preimage {
//!     type Config = (HashConfig<Fp>, Column<Instance>);
//!     type FloorPlanner = SimpleFloorPlanner;
//!
//!     fn without_witnesses(&self) -> Self {
//!         Self([Value::unknown(); 2])
//!     }
//!
//!     fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
//!         let public = meta.instance_column();
//!         meta.enable_equality(public);
//!         (HashChip::configure(meta, &POSEIDON_PALLAS_T3, Layout::Narrow), public)
//!     }
//!
//!     fn synthesize(&self, config: Self::Config, mut layouter: impl Layouter<Fp>) -> Result<(), Error> {
//!         let chip = HashChip::construct(config.0);
//!         let message = chip.witness(layouter.namespace(|| "message"), &self.0)?;
//!         let digest = chip.gadget(layouter.namespace(|| "hash")).hash(&message)?;
//!         layouter.constrain_instance(digest[0].cell(), config.1, 0)
//!     }
//! }
//!
//! let message = [Fp::from(1), Fp::from(2)];
//! let digest = Fp::from_native(POSEIDON_PALLAS_T3.hash(&message.map(Fp::to_native))?[0]);
//! let circuit = Preimage(message.map(Value::known));
//! MockProver::run(smallest_k(&circuit)?, &circuit, vec![vec![digest]])?.assert_satisfied();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::halo2::zakura::*;
