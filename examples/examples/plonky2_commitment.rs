//! Proves that a commitment hides a bid of at most 1000, and reveals nothing else.
//!
//! `cargo run --release -p hashloom-examples --example plonky2_commitment`

use hashloom_gadgets::plonky2::CircuitBuilderExt;
use hashloom_native::Goldilocks;
use hashloom_native::instances::RPO_GOLDILOCKS_T12 as HASH;
use plonky2::field::goldilocks_field::GoldilocksField as F;
use plonky2::field::types::{Field, PrimeField64, Sample};
use plonky2::iop::witness::{PartialWitness, WitnessWrite};
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::circuit_data::CircuitConfig;
use plonky2::plonk::config::PoseidonGoldilocksConfig;

fn main() -> anyhow::Result<()> {
    // The bid is a secret, so zero knowledge must be on. The standard configuration has it off.
    let mut builder = CircuitBuilder::new(CircuitConfig::standard_recursion_zk_config());
    // A bid, then four random words that hide it.
    let opening = builder.add_virtual_targets(5);
    let commitment = builder.gadget(&HASH).hash(&opening)?;
    builder.register_public_inputs(&commitment);

    let limit = builder.constant(F::from_canonical_u64(1000));
    let slack = builder.sub(limit, opening[0]);
    builder.range_check(opening[0], 10);
    builder.range_check(slack, 10);
    let circuit = builder.build::<PoseidonGoldilocksConfig>();

    // The bidder commits natively.
    let secret = [vec![F::from_canonical_u64(640)], F::rand_vec(4)].concat();
    let published = HASH.hash(&to_native(&secret)?)?;

    let mut witness = PartialWitness::new();
    witness.set_target_arr(&opening, &secret)?;
    let proof = circuit.prove(witness)?;

    anyhow::ensure!(to_native(&proof.public_inputs)? == *published, "another commitment");
    circuit.verify(proof)?;
    println!("The bid in {:?} is at most 1000.", &*published);
    Ok(())
}

fn to_native(words: &[F]) -> Result<Vec<Goldilocks>, hashloom_native::Error> {
    words.iter().map(|word| word.to_canonical_u64().try_into()).collect()
}
