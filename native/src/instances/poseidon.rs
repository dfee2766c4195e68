//! Poseidon.

use super::entry::instances;
use crate::primitives::Poseidon;
use crate::{Convention, Error, Field, Goldilocks, Instance};

instances! {
    "circomlib's Poseidon", Deployment, NoKnownAttack {
        POSEIDON_BN254_T3: Bn254 = "poseidon-bn254-t3", deployed(3, 57, Convention::Circomlib);
    }
    "Zcash's P128Pow5T3", Deployment, NoKnownAttack {
        POSEIDON_PALLAS_T3: Pallas = "poseidon-pallas-t3", deployed(3, 56, Convention::Zcash);
    }
    "Plonky2's Poseidon", Deployment, NoKnownAttack {
        POSEIDON_GOLDILOCKS_T12: Goldilocks = "poseidon-goldilocks-t12", plonky2();
    }
}

fn deployed<F: Field>(
    name: &str,
    width: usize,
    partial_rounds: usize,
    convention: Convention,
) -> Result<Instance<F>, Error> {
    Instance::new(name, Poseidon::new(width, 8, partial_rounds)?)?.with_convention(convention)
}

fn plonky2(name: &str) -> Result<Instance<Goldilocks>, Error> {
    Instance::new(name, Poseidon::plonky2()?)?.with_convention(Convention::Plonky2)
}
