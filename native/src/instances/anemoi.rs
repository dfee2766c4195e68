//! Anemoi, with Jive.

use super::entry::instances;
use crate::primitives::Anemoi;
use crate::{Compression, Convention, Error, Field, Instance};

instances! {
    "Anemoi and Jive, as in the designers' code, with the hash of the paper's Figure 1", Authors, Weakened {
        ANEMOI_BN254_T2: Bn254 = "anemoi-bn254-t2", anemoi(2, 21);
        ANEMOI_BN254_T4: Bn254 = "anemoi-bn254-t4", anemoi(4, 14);
        ANEMOI_BLS12_381_T2: Bls12_381 = "anemoi-bls12-381-t2", anemoi(2, 21);
        ANEMOI_BLS12_381_T4: Bls12_381 = "anemoi-bls12-381-t4", anemoi(4, 14);
        ANEMOI_BLS12_381_T6: Bls12_381 = "anemoi-bls12-381-t6", anemoi(6, 12);
        ANEMOI_BLS12_381_T8: Bls12_381 = "anemoi-bls12-381-t8", anemoi(8, 12);
        ANEMOI_PALLAS_T2: Pallas = "anemoi-pallas-t2", anemoi(2, 21);
        ANEMOI_GOLDILOCKS_T8: Goldilocks = "anemoi-goldilocks-t8", anemoi(8, 11);
        ANEMOI_GOLDILOCKS_T12: Goldilocks = "anemoi-goldilocks-t12", anemoi(12, 10);
    }
}

fn anemoi<F: Field>(name: &str, width: usize, rounds: usize) -> Result<Instance<F>, Error> {
    Instance::new(name, Anemoi::new(width, rounds)?)?
        .with_convention(Convention::Anemoi)?
        .with_compression(Compression::jive(width / 2))
}
