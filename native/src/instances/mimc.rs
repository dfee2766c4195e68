//! MiMC and GMiMC.

use super::entry::instances;
use crate::primitives::{Gmimc, Mimc, MimcFeistel};
use crate::{Bn254, Compression, Convention, Error, Field, Instance};

instances! {
    "circomlib's MiMC7", Deployment, NoKnownAttack {
        MIMC7_BN254_T1: Bn254 = "mimc7-bn254-t1", mimc7();
    }
    "circomlib's MiMCSponge, with Tornado Cash's tree node", Deployment, NoKnownAttack {
        MIMC_FEISTEL_BN254_T2: Bn254 = "mimc-feistel-bn254-t2", feistel();
    }
    "gnark's MiMC", Deployment, NoKnownAttack {
        MIMC_GNARK_BN254_T1: Bn254 = "mimc-gnark-bn254-t1", gnark(5, 110);
    }
    "GMiMC, after zkfriendlyhashzoo", ModelOnly, ComparisonOnly {
        GMIMC_BLS12_381_T2: Bls12_381 = "gmimc-bls12-381-t2", gmimc(2, 224);
        GMIMC_BLS12_381_T3: Bls12_381 = "gmimc-bls12-381-t3", gmimc(3, 226);
        GMIMC_GOLDILOCKS_T8: Goldilocks = "gmimc-goldilocks-t8", gmimc(8, 146);
        GMIMC_GOLDILOCKS_T12: Goldilocks = "gmimc-goldilocks-t12", gmimc(12, 314);
    }
}

fn mimc7(name: &str) -> Result<Instance<Bn254>, Error> {
    Instance::new(name, Mimc::new(7, 91)?)?.with_convention(Convention::MultiMimc7)
}

pub(super) fn gnark<F: Field>(
    name: &str,
    exponent: u64,
    rounds: usize,
) -> Result<Instance<F>, Error> {
    Instance::new(name, Mimc::gnark(exponent, rounds))?.with_convention(Convention::MultiMimc7)
}

fn feistel(name: &str) -> Result<Instance<Bn254>, Error> {
    Instance::new(name, MimcFeistel::new(5, 220)?)?
        .with_convention(Convention::MimcSponge)?
        .with_compression(Compression::hash(1))
}

fn gmimc<F: Field>(name: &str, width: usize, rounds: usize) -> Result<Instance<F>, Error> {
    let instance = Instance::new(name, Gmimc::new(width, rounds)?)?;
    if width == 3 { instance.with_compression(Compression::truncation(1, 0)) } else { Ok(instance) }
}
