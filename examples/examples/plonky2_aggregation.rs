//! Proves four stretches of a Monolith hash chain apart, and then joins the proofs into one by
//! recursion. Poseidon2 is the proof system's own hash throughout.
//!
//! `cargo run --release -p hashloom-examples --example plonky2_aggregation`

use anyhow::{Result, ensure};
use hashloom_gadgets::plonky2::CircuitBuilderExt;
use hashloom_gadgets::plonky2::system::{Config, Poseidon2};
use hashloom_native::Goldilocks;
use hashloom_native::instances::MONOLITH_GOLDILOCKS_T12 as HASH;
use plonky2::field::goldilocks_field::GoldilocksField as F;
use plonky2::field::types::{Field, PrimeField64};
use plonky2::iop::witness::{PartialWitness, WitnessWrite};
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::circuit_data::{CircuitConfig, CircuitData};
use plonky2::plonk::proof::ProofWithPublicInputs;

type C = Config<Poseidon2>;
type Circuit = CircuitData<F, C, 2>;
/// Its public inputs are the first node of a chain, and then the last.
type Proof = ProofWithPublicInputs<F, C, 2>;

const STRETCHES: usize = 4;
const LINKS: usize = 16;

fn main() -> Result<()> {
    let (stretch, proofs) = prove_stretches()?;
    let (aggregator, proof) = aggregate(&stretch, &proofs)?;

    let mut node = vec![Goldilocks::from(0u32); 4];
    let mut expected = node.clone();
    for _ in 0..STRETCHES * LINKS {
        node = HASH.compress(&node.repeat(2))?.to_vec();
    }
    expected.extend(node);
    let proved = proof.public_inputs.iter().map(F::to_canonical_u64);
    ensure!(proved.eq(expected.into_iter().map(u64::from)), "the proof is of another chain");

    let before: usize = proofs.iter().map(|proof| proof.to_bytes().len()).sum();
    let after = proof.to_bytes().len();
    aggregator.verify(proof)?;
    println!("{STRETCHES} proofs of {before} bytes in all are now one of {after} bytes.");
    Ok(())
}

/// The circuit for one stretch, and a proof for each stretch of the chain that starts at zero.
fn prove_stretches() -> Result<(Circuit, Vec<Proof>)> {
    let mut builder = CircuitBuilder::new(CircuitConfig::standard_recursion_config());
    let first = builder.add_virtual_public_input_arr::<4>();
    let mut node = first.to_vec();
    for _ in 0..LINKS {
        node = builder.gadget(&HASH).compress(&node.repeat(2))?.to_vec();
    }
    builder.register_public_inputs(&node);
    let circuit: Circuit = builder.build();

    let mut proofs: Vec<Proof> = Vec::new();
    for _ in 0..STRETCHES {
        let start = proofs.last().map_or(&[F::ZERO; 4][..], |proof| &proof.public_inputs[4..]);
        let mut witness = PartialWitness::new();
        witness.set_target_arr(&first, start)?;
        proofs.push(circuit.prove(witness)?);
    }
    Ok((circuit, proofs))
}

/// One proof that all of `proofs` hold, and that each starts where the one before it ends.
fn aggregate(stretch: &Circuit, proofs: &[Proof]) -> Result<(Circuit, Proof)> {
    let mut builder = CircuitBuilder::new(CircuitConfig::standard_recursion_config());
    let mut witness = PartialWitness::new();
    // As a constant, the key leaves the prover no choice of inner circuit.
    let key = builder.constant_verifier_data(&stretch.verifier_only);
    let mut node = builder.add_virtual_public_input_arr::<4>();
    for proof in proofs {
        let target = builder.add_virtual_proof_with_pis(&stretch.common);
        witness.set_proof_with_pis_target(&target, proof)?;
        builder.verify_proof::<C>(&target, &key, &stretch.common);
        builder.connect_array(node, target.public_inputs[..4].try_into()?);
        node = target.public_inputs[4..].try_into()?;
    }
    builder.register_public_inputs(&node);
    let circuit: Circuit = builder.build();
    let proof = circuit.prove(witness)?;
    Ok((circuit, proof))
}
