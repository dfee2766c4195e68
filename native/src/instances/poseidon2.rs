//! Poseidon2.

use super::entry::instances;
use crate::primitives::Poseidon2;
use crate::{Compression, Convention, Error, Field, Instance};

instances! {
    "Poseidon2, as in the designers' zkhash", Authors, NoKnownAttack {
        POSEIDON2_BN254_T2: Bn254 = "poseidon2-bn254-t2", poseidon2(2, 56, 0);
        POSEIDON2_BN254_T3: Bn254 = "poseidon2-bn254-t3", poseidon2(3, 56, 0);
        POSEIDON2_BLS12_381_T2: Bls12_381 = "poseidon2-bls12-381-t2", poseidon2(2, 56, 0);
        POSEIDON2_BLS12_381_T3: Bls12_381 = "poseidon2-bls12-381-t3", poseidon2(3, 56, 0);
        POSEIDON2_BLS12_381_T4: Bls12_381 = "poseidon2-bls12-381-t4", poseidon2(4, 56, 0);
        POSEIDON2_BLS12_381_T8: Bls12_381 = "poseidon2-bls12-381-t8", poseidon2(8, 57, 8);
        POSEIDON2_PALLAS_T3: Pallas = "poseidon2-pallas-t3", poseidon2(3, 56, 0);
        POSEIDON2_VESTA_T3: Vesta = "poseidon2-vesta-t3", poseidon2(3, 56, 0);
        POSEIDON2_GOLDILOCKS_T8: Goldilocks = "poseidon2-goldilocks-t8", poseidon2(8, 22, 3);
        POSEIDON2_GOLDILOCKS_T12: Goldilocks = "poseidon2-goldilocks-t12", poseidon2(12, 22, 8);
        POSEIDON2_GOLDILOCKS_T16: Goldilocks = "poseidon2-goldilocks-t16", poseidon2(16, 22, 46);
    }
    "Poseidon2 of Noir and Barretenberg", Deployment, NoKnownAttack {
        POSEIDON2_BN254_T4: Bn254 = "poseidon2-bn254-t4", noir();
    }
}

fn poseidon2<F: Field>(
    name: &str,
    width: usize,
    partial_rounds: usize,
    rejected_diagonals: usize,
) -> Result<Instance<F>, Error> {
    let instance =
        Instance::new(name, Poseidon2::skipping(rejected_diagonals, width, partial_rounds)?)?;
    if width == 3 { instance.with_compression(Compression::truncation(1, 0)) } else { Ok(instance) }
}

fn noir<F: Field>(name: &str) -> Result<Instance<F>, Error> {
    poseidon2(name, 4, 56, 4)?.with_convention(Convention::Noir)
}
