//! Chips for halo2_proofs.
//!
//! [`HashChip`] runs any instance over the Pasta fields and, with the `halo2-curves` feature, over
//! BN254 and BLS12-381. [`BuilderChip`] has the whole builder, with any number of instances.
//!
//! ```
//! use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
//! use halo2_proofs::dev::MockProver;
//! use halo2_proofs::pasta::Fp;
//! use halo2_proofs::plonk::{Circuit, Column, ConstraintSystem, Error, Instance};
//! use hashloom_gadgets::halo2::*;
//! use hashloom_gadgets::native::builder::Builder;
//! use hashloom_gadgets::native::instances::SKYSCRAPER2_PALLAS_T2;
//!
//! /// I know two nodes whose parent has this lowest byte.
//! struct LowestByte([Value<Fp>; 2]);
//!
//! impl Circuit<Fp> for LowestByte {
//!     type Config = (HashConfig<Fp>, BuilderConfig<Fp>, Column<Instance>);
//!     type FloorPlanner = SimpleFloorPlanner;
//!
//!     fn without_witnesses(&self) -> Self {
//!         Self([Value::unknown(); 2])
//!     }
//!
//!     fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
//!         let public = meta.instance_column();
//!         meta.enable_equality(public);
//!         let (columns, layout) = (&mut Columns::new(), Layout::Narrow);
//!         let hash = HashChip::configure_in(meta, columns, &SKYSCRAPER2_PALLAS_T2, layout);
//!         (hash, BuilderConfig::empty(layout).with_byte_table(meta, columns), public)
//!     }
//!
//!     fn synthesize(&self, config: Self::Config, mut layouter: impl Layouter<Fp>) -> Result<(), Error> {
//!         let (hash, bytes) = (HashChip::construct(config.0), BuilderChip::construct(config.1));
//!         hash.load_tables(layouter.namespace(|| "tables"))?;
//!         bytes.load_tables(layouter.namespace(|| "tables"))?;
//!         let nodes = hash.witness(layouter.namespace(|| "nodes"), &self.0)?;
//!         let parent = hash.gadget(layouter.namespace(|| "parent")).compress(&nodes)?;
//!         let bytes = bytes.builder(layouter.namespace(|| "bytes")).to_bytes(&parent[0])?;
//!         layouter.constrain_instance(bytes[0].word().cell(), config.2, 0)
//!     }
//! }
//!
//! # use hashloom_gadgets::native::Field;
//! let nodes = [Fp::from(1), Fp::from(2)];
//! let parent = SKYSCRAPER2_PALLAS_T2.compress(&nodes.map(Fp::to_native))?[0];
//! let public = vec![vec![Fp::from(parent.to_limbs()[0] % 256)]];
//!
//! let circuit = LowestByte(nodes.map(Value::known));
//! assert_eq!(smallest_k(&circuit)?, 9);
//! assert!(check_k(8, &circuit).is_err());
//! MockProver::run(9, &circuit, public)?.assert_satisfied();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "halo2-kzg")]
pub(crate) mod axiom;
pub(crate) mod compile;
#[cfg(feature = "halo2-curves")]
pub mod curves;
#[cfg(feature = "halo2-zakura")]
pub(crate) mod zakura;
#[cfg(feature = "halo2")]
mod zcash;

#[cfg(feature = "halo2")]
pub use self::zcash::*;
