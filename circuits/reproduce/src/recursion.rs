//! A Plonky2 proof that verifies another, with one of our hashes as the proof system's own.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use hashloom_circuits::Error;
use hashloom_circuits::internal::prover::timed;
use hashloom_gadgets::plonky2::CircuitBuilderExt;
use hashloom_gadgets::plonky2::system::{Config, SystemHash};
use hashloom_native::instances::*;
use hashloom_native::{Goldilocks, Instance};
use plonky2::field::goldilocks_field::GoldilocksField as F;
use plonky2::field::types::Field;
use plonky2::iop::witness::{PartialWitness, WitnessWrite};
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::circuit_data::{CircuitConfig, CircuitData};
use plonky2::plonk::proof::ProofWithPublicInputs;

use crate::plan::Run;
use crate::reading::Reading;

/// Plonky2 names its hash by a type. With one type for all hashes, its prover is compiled once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Chosen;

type C = Config<Chosen>;
type Proof = ProofWithPublicInputs<F, C, 2>;

static CHOICE: AtomicUsize = AtomicUsize::new(0);
/// Held for as long as the choice must stay.
static TURN: Mutex<()> = Mutex::new(());

static HASHES: [&Instance<Goldilocks>; 7] = [
    &POSEIDON_GOLDILOCKS_T12,
    &RPO_GOLDILOCKS_T12,
    &GRIFFIN_GOLDILOCKS_T12,
    &ANEMOI_GOLDILOCKS_T12,
    &ARION_GOLDILOCKS_T12,
    &POSEIDON2_GOLDILOCKS_T12,
    &MONOLITH_GOLDILOCKS_T12,
];

impl SystemHash for Chosen {
    fn instance() -> &'static Instance<Goldilocks> {
        HASHES[CHOICE.load(Relaxed)]
    }
}

fn builder() -> CircuitBuilder<F, 2> {
    CircuitBuilder::new(CircuitConfig::standard_recursion_config())
}

/// A chain that is padded to 2^k rows, and its proof.
fn inner(k: usize) -> Result<(CircuitData<F, C, 2>, Proof), Error> {
    let (mut builder, mut witness) = (builder(), PartialWitness::new());
    let mut state = builder.add_virtual_targets(12);
    witness.set_target_arr(&state, &[F::ONE; 12]).map_err(Error::failed)?;
    while builder.num_gates() <= 1 << (k - 1) {
        builder.gadget(Chosen::instance()).permute(&mut state).map_err(Error::failed)?;
    }
    builder.register_public_inputs(&state[..4]);
    let circuit = builder.build();
    let proof = circuit.prove(witness).map_err(Error::failed)?;
    Ok((circuit, proof))
}

pub(super) fn measure(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let choice = HASHES.iter().position(|it| it.name() == row[0]);
    CHOICE.store(choice.expect("the table names only these hashes"), Relaxed);
    let (inner, proof) = inner(if run.quick { 6 } else { 12 })?;

    let (mut builder, mut witness) = (builder(), PartialWitness::new());
    let target = builder.add_virtual_proof_with_pis(&inner.common);
    let key = builder.constant_verifier_data(&inner.verifier_only);
    builder.verify_proof::<C>(&target, &key, &inner.common);
    builder.register_public_inputs(&target.public_inputs);
    witness.set_proof_with_pis_target(&target, &proof).map_err(Error::failed)?;

    let (rows, outer) = (builder.num_gates(), builder.build::<C>());
    let (outer_proof, prove_ms) = timed(|| outer.prove(witness));
    let outer_proof = outer_proof.map_err(Error::failed)?;
    let pairs = outer_proof.public_inputs.iter().zip(&proof.public_inputs);
    let passed_on = pairs.filter(|(outer, inner)| outer == inner).count();
    let (verdict, verify_ms) = timed(|| outer.verify(outer_proof));
    verdict.map_err(Error::failed)?;
    let counts = [passed_on, rows, outer.common.degree_bits()].map(Reading::of);
    Ok(counts.into_iter().chain([prove_ms, verify_ms].map(Reading::of)).collect())
}
