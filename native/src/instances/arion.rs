//! Arion.

use super::entry::instances;
use crate::primitives::Arion;
use crate::{Convention, Error, Field, Instance};

instances! {
    "Arion, with this project's constants", RoundFunctionOnly, Weakened {
        ARION_BN254_T3: Bn254 = "arion-bn254-t3", arion(3, 6);
        ARION_BLS12_381_T3: Bls12_381 = "arion-bls12-381-t3", arion(3, 6);
        ARION_BLS12_381_T4: Bls12_381 = "arion-bls12-381-t4", arion(4, 5);
        ARION_BLS12_381_T5: Bls12_381 = "arion-bls12-381-t5", arion(5, 5);
        ARION_BLS12_381_T6: Bls12_381 = "arion-bls12-381-t6", arion(6, 5);
        ARION_BLS12_381_T8: Bls12_381 = "arion-bls12-381-t8", arion(8, 4);
        ARION_PALLAS_T3: Pallas = "arion-pallas-t3", arion(3, 6);
    }
    "Arion, with this project's constants and a round number that the designers do not give", RoundFunctionOnly, Weakened {
        ARION_GOLDILOCKS_T12: Goldilocks = "arion-goldilocks-t12", arion(12, 8);
    }
}

fn arion<F: Field>(name: &str, width: usize, rounds: usize) -> Result<Instance<F>, Error> {
    Instance::new(name, Arion::new(width, rounds)?)?.with_convention(Convention::Arion)
}
