//! The instances over fields that no backend has.

use super::entry::instances;
use super::mimc::gnark;
use crate::primitives::Poseidon;
use crate::{Compression, Convention, Error, Instance, Stark252};

instances! { NativeInstance:
    "Starknet's Poseidon", Deployment, NoKnownAttack {
        POSEIDON_STARK252_T3: Stark252 = "poseidon-stark252-t3", starknet();
    }
    "gnark's MiMC, as in Linea", Deployment, NoKnownAttack {
        MIMC_GNARK_BLS12_377_T1: Bls12_377 = "mimc-gnark-bls12-377-t1", gnark(17, 62);
    }
}

fn starknet(name: &str) -> Result<Instance<Stark252>, Error> {
    Instance::new(name, Poseidon::starknet()?)?
        .with_convention(Convention::Starknet)?
        .with_compression(Compression::truncation(1, 2))
}
