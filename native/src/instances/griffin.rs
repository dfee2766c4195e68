//! Griffin.

use super::entry::instances;
use crate::primitives::Griffin;
use crate::{Compression, Convention, Error, Field, Instance};

instances! {
    "Griffin, as in the designers' code, with the rounds of the revised paper", Authors, Weakened {
        GRIFFIN_BN254_T3: Bn254 = "griffin-bn254-t3", griffin(3, 14);
        GRIFFIN_BLS12_381_T3: Bls12_381 = "griffin-bls12-381-t3", griffin(3, 14);
        GRIFFIN_BLS12_381_T4: Bls12_381 = "griffin-bls12-381-t4", griffin(4, 11);
        GRIFFIN_BLS12_381_T8: Bls12_381 = "griffin-bls12-381-t8", griffin(8, 9);
        GRIFFIN_PALLAS_T3: Pallas = "griffin-pallas-t3", griffin(3, 14);
        GRIFFIN_GOLDILOCKS_T8: Goldilocks = "griffin-goldilocks-t8", griffin(8, 8);
        GRIFFIN_GOLDILOCKS_T12: Goldilocks = "griffin-goldilocks-t12", griffin(12, 8);
    }
}

fn griffin<F: Field>(name: &str, width: usize, rounds: usize) -> Result<Instance<F>, Error> {
    let compression = if width == 3 {
        Compression::truncation(1, 0)
    } else {
        Compression::feed_forward(width / 2)
    };
    Instance::new(name, Griffin::new(width, rounds)?)?
        .with_convention(Convention::Griffin)?
        .with_compression(compression)
}
