//! The instances over fields that no backend has.

use super::entry::instances;
use super::mimc::gnark;
use super::poseidon2::plonky3;
use crate::constants::diagonals::{MERSENNE31_16, MERSENNE31_24};
use crate::primitives::{Monolith, Poseidon};
use crate::{Compression, Convention, Error, Instance, Mersenne31, Stark252};

instances! { NativeInstance:
    "Starknet's Poseidon", Deployment, NoKnownAttack {
        POSEIDON_STARK252_T3: Stark252 = "poseidon-stark252-t3", starknet();
    }
    "gnark's MiMC, as in Linea", Deployment, NoKnownAttack {
        MIMC_GNARK_BLS12_377_T1: Bls12_377 = "mimc-gnark-bls12-377-t1", gnark(17, 62);
    }
    "Plonky3's default Poseidon2", Deployment, NoKnownAttack {
        POSEIDON2_MERSENNE31_T16: Mersenne31 =
            "poseidon2-mersenne31-t16", plonky3(&MERSENNE31_16, 14);
        POSEIDON2_MERSENNE31_T24: Mersenne31 =
            "poseidon2-mersenne31-t24", plonky3(&MERSENNE31_24, 22);
    }
    "Monolith-31, as in Plonky3", Deployment, NoKnownAttack {
        MONOLITH_MERSENNE31_T16: Mersenne31 =
            "monolith-mersenne31-t16", monolith(16, Compression::feed_forward(8));
        MONOLITH_MERSENNE31_T24: Mersenne31 =
            "monolith-mersenne31-t24", monolith(24, Compression::truncation(8, 0));
    }
}

fn starknet(name: &str) -> Result<Instance<Stark252>, Error> {
    Instance::new(name, Poseidon::starknet()?)?
        .with_convention(Convention::Starknet)?
        .with_compression(Compression::truncation(1, 2))
}

fn monolith(
    name: &str,
    width: usize,
    compression: Compression,
) -> Result<Instance<Mersenne31>, Error> {
    Instance::new(name, Monolith::on_mersenne31(width, 6)?)?.with_compression(compression)
}
