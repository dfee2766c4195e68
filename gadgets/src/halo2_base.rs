//! Every hash, mode, tree and circuit of hashloom, on the `AssignedValue`s of halo2-base.
//!
//! A [`BaseChip`] gives any halo2-base `Context` a [`Builder`](hashloom_native::builder::Builder).
//! Arithmetic runs on halo2-base's own gate. Permutations run in columns of their own, and copy
//! constraints tie them to the context's cells. [`BaseChip::finish`] joins both parts into one circuit.
//!
//! ```
//! use halo2_base::gates::circuit::builder::BaseCircuitBuilder;
//! use halo2_base::halo2_proofs::{dev::MockProver, halo2curves::bn256::Fr};
//! use hashloom_gadgets::halo2_base::BaseChip;
//! use hashloom_gadgets::halo2_kzg::Layout;
//! use hashloom_gadgets::native::{builder::Builder, instances::POSEIDON2_BN254_T4 as HASH};
//!
//! let mut base = BaseCircuitBuilder::new(false).use_k(8).use_instance_columns(1);
//! let chip = BaseChip::new(Layout::Compact);
//!
//! let ctx = base.main(0);
//! let message = ctx.assign_witnesses([1, 2].map(Fr::from));
//! let digest = chip.builder(ctx).gadget(&HASH).hash(&message)?[0];
//! base.assigned_instances[0].push(digest);
//!
//! base.calculate_params(Some(20));
//! let circuit = chip.finish(base)?;
//! MockProver::run(8, &circuit, circuit.public())?.assert_satisfied();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::halo2::axiom::base::{
    BaseChip, ContextBuilder, JointCircuit, JointConfig, JointParams,
};
