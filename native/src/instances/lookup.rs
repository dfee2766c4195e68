//! Reinforced Concrete, Monolith, Tip5 and Tip4'.

use super::entry::instances;
use crate::primitives::{Monolith, ReinforcedConcrete, Tip5};
use crate::{Compression, Convention, Error, Field, Goldilocks, Instance};

instances! {
    "Reinforced Concrete, as in the designers' code", Authors, NoKnownAttack {
        REINFORCED_CONCRETE_BN254_T3: Bn254 = "reinforced-concrete-bn254-t3", reinforced_concrete();
        REINFORCED_CONCRETE_BLS12_381_T3: Bls12_381 =
            "reinforced-concrete-bls12-381-t3", reinforced_concrete();
    }
    "Monolith-64, as in the designers' code", Authors, NoKnownAttack {
        MONOLITH_GOLDILOCKS_T8: Goldilocks =
            "monolith-goldilocks-t8", monolith(8, Compression::feed_forward(4));
        MONOLITH_GOLDILOCKS_T12: Goldilocks =
            "monolith-goldilocks-t12", monolith(12, Compression::truncation(4, 0));
    }
    "Tip5 of Triton VM, as in twenty-first", Authors, NoKnownAttack {
        TIP5_GOLDILOCKS_T16: Goldilocks = "tip5-goldilocks-t16", tip5();
    }
    "Tip4', as in its author's Winterfell code", Authors, NoKnownAttack {
        TIP4P_GOLDILOCKS_T12: Goldilocks = "tip4p-goldilocks-t12", tip4_prime();
    }
}

fn reinforced_concrete<F: Field>(name: &str) -> Result<Instance<F>, Error> {
    Instance::new(name, ReinforcedConcrete::new()?)?.with_compression(Compression::truncation(1, 0))
}

fn monolith(
    name: &str,
    width: usize,
    compression: Compression,
) -> Result<Instance<Goldilocks>, Error> {
    Instance::new(name, Monolith::new(width, 6)?)?.with_compression(compression)
}

fn tip5(name: &str) -> Result<Instance<Goldilocks>, Error> {
    Instance::new(name, Tip5::new(16, 5)?)?
        .with_convention(Convention::Tip5)?
        .with_compression(Compression::truncation(5, 1))
}

fn tip4_prime(name: &str) -> Result<Instance<Goldilocks>, Error> {
    Instance::new(name, Tip5::new(12, 5)?)?.with_convention(Convention::Tip4Prime)
}
