//! Constants from SHA-256 of a label and a counter.

use alloc::format;

use num_bigint::BigUint;
use sha2::{Digest, Sha256};

use crate::Field;
use crate::field::{limbs, reduce};

/// Starknet's constant of this number: the digest, big-endian and mod p.
pub(crate) fn starknet_constant<F: Field>(index: usize) -> F {
    reduce(&BigUint::from_bytes_be(&Sha256::digest(format!("Hades{index}"))))
}

/// Mina's constant of this number in the list `name`: the first digest that is below p, big-endian.
pub(crate) fn kimchi_constant<F: Field>(name: &str, index: usize) -> F {
    let attempt = |attempt: u32| {
        let label = format!("CodaRescuePasta_p_kimchi{name}{index}_{attempt}");
        let mut digest: [u8; 32] = Sha256::digest(label).into();
        digest.reverse();
        F::from_limbs(limbs::from_le_bytes(&digest)).ok()
    };
    (0..).find_map(attempt).expect("a quarter of the digests are below p")
}
