//! Neptune.

use super::entry::instances;
use crate::primitives::Neptune;
use crate::{Compression, Error, Field, Instance};

instances! {
    "Neptune, at a width that has no reference instance", ModelOnly, ComparisonOnly {
        NEPTUNE_BLS12_381_T2: Bls12_381 = "neptune-bls12-381-t2", neptune(2, 66);
    }
    "Neptune, as in zkfriendlyhashzoo", Authors, ComparisonOnly {
        NEPTUNE_BLS12_381_T4: Bls12_381 = "neptune-bls12-381-t4", neptune(4, 68);
        NEPTUNE_GOLDILOCKS_T8: Goldilocks = "neptune-goldilocks-t8", neptune(8, 38);
        NEPTUNE_GOLDILOCKS_T12: Goldilocks = "neptune-goldilocks-t12", neptune(12, 42);
    }
}

fn neptune<F: Field>(
    name: &str,
    width: usize,
    internal_rounds: usize,
) -> Result<Instance<F>, Error> {
    let instance = Instance::new(name, Neptune::new(width, 6, internal_rounds)?)?;
    if width == 4 { instance.with_compression(Compression::truncation(1, 0)) } else { Ok(instance) }
}
