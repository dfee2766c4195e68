//! Skyscraper.

use super::entry::instances;
use crate::primitives::Skyscraper;
use crate::{Compression, Error, Field, Instance};

instances! {
    "Skyscraper version 2, as in the designers' code and ProveKit", Authors, NoKnownAttack {
        SKYSCRAPER2_BN254_T2: Bn254 = "skyscraper2-bn254-t2", skyscraper(2, 18);
        SKYSCRAPER2_BN254_T4: Bn254 = "skyscraper2-bn254-t4", skyscraper(4, 18);
        SKYSCRAPER2_BN254_T6: Bn254 = "skyscraper2-bn254-t6", skyscraper(6, 18);
        SKYSCRAPER2_BLS12_381_T2: Bls12_381 = "skyscraper2-bls12-381-t2", skyscraper(2, 18);
        SKYSCRAPER2_BLS12_381_T4: Bls12_381 = "skyscraper2-bls12-381-t4", skyscraper(4, 18);
        SKYSCRAPER2_BLS12_381_T6: Bls12_381 = "skyscraper2-bls12-381-t6", skyscraper(6, 18);
        SKYSCRAPER2_PALLAS_T2: Pallas = "skyscraper2-pallas-t2", skyscraper(2, 18);
        SKYSCRAPER2_PALLAS_T4: Pallas = "skyscraper2-pallas-t4", skyscraper(4, 18);
        SKYSCRAPER2_PALLAS_T6: Pallas = "skyscraper2-pallas-t6", skyscraper(6, 18);
        SKYSCRAPER2_VESTA_T2: Vesta = "skyscraper2-vesta-t2", skyscraper(2, 18);
        SKYSCRAPER2_VESTA_T4: Vesta = "skyscraper2-vesta-t4", skyscraper(4, 18);
        SKYSCRAPER2_VESTA_T6: Vesta = "skyscraper2-vesta-t6", skyscraper(6, 18);
    }
    "Skyscraper version 1, the 10 rounds of the paper", Authors, Weakened {
        SKYSCRAPER1_BN254_T2: Bn254 = "skyscraper1-bn254-t2", skyscraper(2, 10);
        SKYSCRAPER1_BN254_T4: Bn254 = "skyscraper1-bn254-t4", skyscraper(4, 10);
        SKYSCRAPER1_BN254_T6: Bn254 = "skyscraper1-bn254-t6", skyscraper(6, 10);
        SKYSCRAPER1_BLS12_381_T2: Bls12_381 = "skyscraper1-bls12-381-t2", skyscraper(2, 10);
        SKYSCRAPER1_BLS12_381_T4: Bls12_381 = "skyscraper1-bls12-381-t4", skyscraper(4, 10);
        SKYSCRAPER1_BLS12_381_T6: Bls12_381 = "skyscraper1-bls12-381-t6", skyscraper(6, 10);
        SKYSCRAPER1_PALLAS_T2: Pallas = "skyscraper1-pallas-t2", skyscraper(2, 10);
        SKYSCRAPER1_PALLAS_T4: Pallas = "skyscraper1-pallas-t4", skyscraper(4, 10);
        SKYSCRAPER1_PALLAS_T6: Pallas = "skyscraper1-pallas-t6", skyscraper(6, 10);
        SKYSCRAPER1_VESTA_T2: Vesta = "skyscraper1-vesta-t2", skyscraper(2, 10);
        SKYSCRAPER1_VESTA_T4: Vesta = "skyscraper1-vesta-t4", skyscraper(4, 10);
        SKYSCRAPER1_VESTA_T6: Vesta = "skyscraper1-vesta-t6", skyscraper(6, 10);
    }
}

fn skyscraper<F: Field>(name: &str, width: usize, rounds: usize) -> Result<Instance<F>, Error> {
    Instance::new(name, Skyscraper::new(width, rounds)?)?
        .with_compression(Compression::feed_forward(width / 2))
}
