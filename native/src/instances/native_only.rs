//! The instances over fields that no backend has.

use super::entry::instances;
use super::mimc::gnark;
use super::poseidon2::plonky3;
use crate::constants::diagonals::*;
use crate::primitives::Poseidon;
use crate::{Compression, Convention, Error, Instance, Stark252};

instances! { NativeInstance:
    "Starknet's Poseidon", Deployment, NoKnownAttack {
        POSEIDON_STARK252_T3: Stark252 = "poseidon-stark252-t3", starknet();
    }
    "gnark's MiMC, as in Linea", Deployment, NoKnownAttack {
        MIMC_GNARK_BLS12_377_T1: Bls12_377 = "mimc-gnark-bls12-377-t1", gnark(17, 62);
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
        POSEIDON2_MERSENNE31_T16: Mersenne31 =
            "poseidon2-mersenne31-t16", plonky3(&MERSENNE31_16, 14);
        POSEIDON2_MERSENNE31_T24: Mersenne31 =
            "poseidon2-mersenne31-t24", plonky3(&MERSENNE31_24, 22);
    }
}

fn starknet(name: &str) -> Result<Instance<Stark252>, Error> {
    Instance::new(name, Poseidon::starknet()?)?
        .with_convention(Convention::Starknet)?
        .with_compression(Compression::truncation(1, 2))
}
