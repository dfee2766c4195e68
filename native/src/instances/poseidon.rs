//! Poseidon.

use alloc::format;

use super::entry::instances;
use crate::error::require;
use crate::primitives::{Kimchi, Poseidon};
use crate::{Bls12_381, Bn254, Convention, Error, Field, Goldilocks, Instance, Pallas};

instances! {
    "circomlib's Poseidon", Deployment, NoKnownAttack {
        POSEIDON_BN254_T2: Bn254 = "poseidon-bn254-t2", circomlib(2, 56);
        POSEIDON_BN254_T3: Bn254 = "poseidon-bn254-t3", circomlib(3, 57);
        POSEIDON_BN254_T4: Bn254 = "poseidon-bn254-t4", circomlib(4, 56);
        POSEIDON_BN254_T5: Bn254 = "poseidon-bn254-t5", circomlib(5, 60);
        POSEIDON_BN254_T6: Bn254 = "poseidon-bn254-t6", circomlib(6, 60);
        POSEIDON_BN254_T7: Bn254 = "poseidon-bn254-t7", circomlib(7, 63);
        POSEIDON_BN254_T8: Bn254 = "poseidon-bn254-t8", circomlib(8, 64);
        POSEIDON_BN254_T9: Bn254 = "poseidon-bn254-t9", circomlib(9, 63);
        POSEIDON_BN254_T10: Bn254 = "poseidon-bn254-t10", circomlib(10, 60);
        POSEIDON_BN254_T11: Bn254 = "poseidon-bn254-t11", circomlib(11, 66);
        POSEIDON_BN254_T12: Bn254 = "poseidon-bn254-t12", circomlib(12, 60);
        POSEIDON_BN254_T13: Bn254 = "poseidon-bn254-t13", circomlib(13, 65);
        POSEIDON_BN254_T14: Bn254 = "poseidon-bn254-t14", circomlib(14, 70);
        POSEIDON_BN254_T15: Bn254 = "poseidon-bn254-t15", circomlib(15, 60);
        POSEIDON_BN254_T16: Bn254 = "poseidon-bn254-t16", circomlib(16, 64);
        POSEIDON_BN254_T17: Bn254 = "poseidon-bn254-t17", circomlib(17, 68);
    }
    "Zcash's P128Pow5T3", Deployment, NoKnownAttack {
        POSEIDON_PALLAS_T3: Pallas = "poseidon-pallas-t3", zcash();
        POSEIDON_VESTA_T3: Vesta = "poseidon-vesta-t3", zcash();
    }
    "Poseidon from the designers' generator", Authors, NoKnownAttack {
        POSEIDON_BLS12_381_T2: Bls12_381 = "poseidon-bls12-381-t2", grain(0, 2, 56);
        POSEIDON_BLS12_381_T3: Bls12_381 = "poseidon-bls12-381-t3", grain(0, 3, 57);
        POSEIDON_BLS12_381_T4: Bls12_381 = "poseidon-bls12-381-t4", grain(0, 4, 56);
        POSEIDON_BLS12_381_T5: Bls12_381 = "poseidon-bls12-381-t5", grain(0, 5, 60);
        POSEIDON_BLS12_381_T6: Bls12_381 = "poseidon-bls12-381-t6", grain(0, 6, 57);
        POSEIDON_BLS12_381_T8: Bls12_381 = "poseidon-bls12-381-t8", grain(0, 8, 57);
    }
    "Poseidon as in zkhash", Authors, NoKnownAttack {
        POSEIDON_GOLDILOCKS_T8: Goldilocks = "poseidon-goldilocks-t8", grain(1, 8, 22);
    }
    "Plonky2's Poseidon", Deployment, NoKnownAttack {
        POSEIDON_GOLDILOCKS_T12: Goldilocks = "poseidon-goldilocks-t12", plonky2();
    }
    "Dusk's Poseidon", Deployment, NoKnownAttack {
        POSEIDON_DUSK_BLS12_381_T5: Bls12_381 = "poseidon-dusk-bls12-381-t5", dusk();
    }
    "Stellar's Poseidon, and circom's on BLS12-381", Deployment, NoKnownAttack {
        POSEIDON_STELLAR_BLS12_381_T3: Bls12_381 = "poseidon-stellar-bls12-381-t3", circomlib(3, 56);
        POSEIDON_STELLAR_BLS12_381_T5: Bls12_381 = "poseidon-stellar-bls12-381-t5", circomlib(5, 56);
    }
    "Midnight's Poseidon", Deployment, NoKnownAttack {
        POSEIDON_MIDNIGHT_BLS12_381_T3: Bls12_381 = "poseidon-midnight-bls12-381-t3", midnight();
    }
    "Filecoin's Poseidon, from the neptune crate", Deployment, NoKnownAttack {
        POSEIDON_FILECOIN_BLS12_381_T3: Bls12_381 = "poseidon-filecoin-bls12-381-t3", filecoin(3, 55);
        POSEIDON_FILECOIN_BLS12_381_T5: Bls12_381 = "poseidon-filecoin-bls12-381-t5", filecoin(5, 56);
        POSEIDON_FILECOIN_BLS12_381_T9: Bls12_381 = "poseidon-filecoin-bls12-381-t9", filecoin(9, 57);
        POSEIDON_FILECOIN_BLS12_381_T12: Bls12_381 = "poseidon-filecoin-bls12-381-t12", filecoin(12, 57);
    }
    "Mina's Poseidon, from Kimchi", Deployment, NoKnownAttack {
        POSEIDON_MINA_PALLAS_T3: Pallas = "poseidon-mina-pallas-t3", mina();
    }
}

/// circomlib's instance for each number of inputs, from one up.
pub(crate) static CIRCOMLIB: [&Instance<Bn254>; 16] = [
    &POSEIDON_BN254_T2,
    &POSEIDON_BN254_T3,
    &POSEIDON_BN254_T4,
    &POSEIDON_BN254_T5,
    &POSEIDON_BN254_T6,
    &POSEIDON_BN254_T7,
    &POSEIDON_BN254_T8,
    &POSEIDON_BN254_T9,
    &POSEIDON_BN254_T10,
    &POSEIDON_BN254_T11,
    &POSEIDON_BN254_T12,
    &POSEIDON_BN254_T13,
    &POSEIDON_BN254_T14,
    &POSEIDON_BN254_T15,
    &POSEIDON_BN254_T16,
    &POSEIDON_BN254_T17,
];

/// circomlib's `Poseidon(inputs)`: its [`hash`](Instance::hash) of that many words is circomlib's.
///
/// Each call derives the constants again, so keep the instance.
///
/// ```
/// use hashloom_native::{Bn254, instances::circomlib_poseidon};
///
/// let digest = circomlib_poseidon(2)?.hash(&[1u32, 2].map(Bn254::from))?;
/// assert!(digest[0].to_string().starts_with("0x115cc0f5"));
/// # Ok::<(), hashloom_native::Error>(())
/// ```
///
/// # Errors
///
/// circomlib defines 1 to 16 inputs, and any other number is refused.
pub fn circomlib_poseidon(inputs: usize) -> Result<Instance<Bn254>, Error> {
    require!((1..=16).contains(&inputs), "circomlib's Poseidon has 1 to 16 inputs, not {inputs}");
    let width = inputs + 1;
    Instance::new(&format!("poseidon-bn254-t{width}"), Poseidon::circomlib(width)?)
}

fn grain<F: Field>(
    name: &str,
    tag: u8,
    width: usize,
    partial_rounds: usize,
) -> Result<Instance<F>, Error> {
    Instance::new(name, Poseidon::with_first_matrix(tag, width, partial_rounds)?)
}

fn circomlib<F: Field>(
    name: &str,
    width: usize,
    partial_rounds: usize,
) -> Result<Instance<F>, Error> {
    grain(name, 0, width, partial_rounds)?.with_convention(Convention::Circomlib)
}

fn zcash<F: Field>(name: &str) -> Result<Instance<F>, Error> {
    grain(name, 0, 3, 56)?.with_convention(Convention::Zcash)
}

fn plonky2(name: &str) -> Result<Instance<Goldilocks>, Error> {
    Instance::new(name, Poseidon::plonky2()?)?.with_convention(Convention::Plonky2)
}

fn dusk(name: &str) -> Result<Instance<Bls12_381>, Error> {
    Instance::new(name, Poseidon::dusk()?)?.with_convention(Convention::Dusk)
}

fn midnight(name: &str) -> Result<Instance<Bls12_381>, Error> {
    let poseidon = Poseidon::with_first_matrix(0, 3, 60)?.raising_last_word()?;
    Instance::new(name, poseidon)?.with_convention(Convention::Tip4Prime)
}

fn filecoin(name: &str, width: usize, partial_rounds: usize) -> Result<Instance<Bls12_381>, Error> {
    Instance::new(name, Poseidon::filecoin(width, partial_rounds)?)?
        .with_convention(Convention::Filecoin)
}

fn mina(name: &str) -> Result<Instance<Pallas>, Error> {
    Instance::new(name, Kimchi::new()?)?.with_convention(Convention::Mina)
}
