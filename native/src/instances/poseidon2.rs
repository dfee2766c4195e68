//! Poseidon2.

use super::entry::instances;
use crate::constants::diagonals::*;
use crate::primitives::Poseidon2;
use crate::{Bn254, Compression, Convention, Elc, Error, Field, Instance, LinearMap};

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
    "TACEO's Poseidon2, from the designers' generator", Deployment, NoKnownAttack {
        POSEIDON2_BN254_T8: Bn254 = "poseidon2-bn254-t8", poseidon2(8, 57, 30);
        POSEIDON2_BN254_T12: Bn254 = "poseidon2-bn254-t12", poseidon2(12, 57, 6);
        POSEIDON2_BN254_T16: Bn254 = "poseidon2-bn254-t16", poseidon2(16, 57, 6);
    }
    "Plonky3's default Poseidon2, which Miden has at width 12", Deployment, NoKnownAttack {
        POSEIDON2_PLONKY3_GOLDILOCKS_T8: Goldilocks =
            "poseidon2-plonky3-goldilocks-t8", plonky3(&GOLDILOCKS_8, 22);
        POSEIDON2_PLONKY3_GOLDILOCKS_T12: Goldilocks =
            "poseidon2-plonky3-goldilocks-t12", plonky3(&GOLDILOCKS_12, 22);
        POSEIDON2_PLONKY3_GOLDILOCKS_T16: Goldilocks =
            "poseidon2-plonky3-goldilocks-t16", plonky3(&GOLDILOCKS_16, 22);
    }
    "Plonky3's default Poseidon2", Deployment, NoKnownAttack {
        POSEIDON2_KOALABEAR_T16: KoalaBear =
            "poseidon2-koalabear-t16", plonky3(&KOALABEAR_16, 20);
        POSEIDON2_KOALABEAR_T24: KoalaBear =
            "poseidon2-koalabear-t24", plonky3(&KOALABEAR_24, 23);
        POSEIDON2_BABYBEAR_T16: BabyBear =
            "poseidon2-babybear-t16", plonky3(&BABYBEAR_16, 13);
        POSEIDON2_BABYBEAR_T24: BabyBear =
            "poseidon2-babybear-t24", plonky3(&BABYBEAR_24, 21);
    }
    "gnark's default Poseidon2, which has 6 full rounds", Deployment, NoKnownAttack {
        POSEIDON2_GNARK_BN254_T2: Bn254 = "poseidon2-gnark-bn254-t2", gnark();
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
    match width {
        3 => instance.with_compression(Compression::truncation(1, 0)),
        _ if width == 2 * F::DIGEST_WORDS => {
            instance.with_compression(Compression::feed_forward(F::DIGEST_WORDS))
        }
        _ => Ok(instance),
    }
}

fn noir<F: Field>(name: &str) -> Result<Instance<F>, Error> {
    poseidon2(name, 4, 56, 4)?.with_convention(Convention::Noir)
}

pub(super) fn plonky3<F: Field>(
    name: &str,
    diagonal: &[Fraction],
    partial_rounds: usize,
) -> Result<Instance<F>, Error> {
    let permutation = Poseidon2::plonky3(diagonal, partial_rounds)?;
    let instance = Instance::new(name, permutation)?.with_convention(Convention::Plonky2)?;
    if diagonal.len() > 2 * F::DIGEST_WORDS {
        return Ok(instance);
    }
    instance.with_compression(Compression::invertible_truncation(F::DIGEST_WORDS))
}

/// It compresses to the last word of P(x) + x.
fn gnark(name: &str) -> Result<Instance<Bn254>, Error> {
    let last = LinearMap::from_fn(1, 2, |_, column| Bn254::from(column as u32))?;
    Instance::new(name, Poseidon2::gnark()?)?
        .with_convention(Convention::Gnark)?
        .with_elc(Elc::permutation(&LinearMap::identity(2, 2)?, &last, Some(&last))?)
}
