//! Constants from a hash that is applied to its own output.

use core::iter::successors;

use num_bigint::BigUint;
use sha2::Sha512;
use sha3::{Digest, Keccak256};

use crate::Field;
use crate::field::reduce;

/// The constants of circomlib's MiMC and of gnark: Keccak-256 of `seed`, of that digest, and so on,
/// from the second digest on. Each is read big-endian, mod p.
///
/// ```
/// use hashloom_native::{Bn254, constants::keccak_chain};
///
/// let first: Bn254 = keccak_chain(b"mimc").next().unwrap();
/// assert!(first.to_string().starts_with("0x2e2ebbb178296b63"));
/// ```
pub fn keccak_chain<F: Field>(seed: &[u8]) -> impl Iterator<Item = F> + use<F> {
    let chain = successors(Some(Keccak256::digest(seed)), |link| Some(Keccak256::digest(link)));
    chain.skip(1).map(|link| reduce(&BigUint::from_bytes_be(&link)))
}

/// One plus the running sums of a chain of SHA-512 digests, each read little-endian.
pub(crate) fn dusk_constants<F: Field>() -> impl Iterator<Item = F> {
    let first = Sha512::digest("poseidon-for-plonk");
    successors(Some(first), |link| Some(Sha512::digest(link))).scan(F::ONE, |sum, link| {
        *sum += reduce::<F>(&BigUint::from_bytes_le(&link));
        Some(*sum)
    })
}
