//! The commitment to a circuit's constants and copies, whose hashing is most of the work of a build.
//!
//! It is saved as little-endian elements: the polynomials, the Merkle tree's digests, and its cap.

use hashloom_gadgets::plonky2::system::Hasher;
use plonky2::field::polynomial::PolynomialCoeffs;
use plonky2::field::types::{Field, Field64, PrimeField64};
use plonky2::fri::oracle::PolynomialBatch;
use plonky2::hash::hash_types::HashOut;
use plonky2::hash::merkle_tree::{MerkleCap, MerkleTree};
use plonky2::plonk::circuit_data::{CircuitData, VerifierOnlyCircuitData};
use plonky2::plonk::config::Hasher as _;
use plonky2::util::{reverse_index_bits_in_place, transpose};
use rayon::prelude::*;

use super::built::{C, F, SystemHash};
use crate::Error;
use crate::prover::malformed_key;

pub(super) fn write<H: SystemHash>(data: &CircuitData<F, C<H>, 2>) -> Vec<u8> {
    let PolynomialBatch { polynomials, merkle_tree, .. } =
        &data.prover_only.constants_sigmas_commitment;
    let digests = merkle_tree.digests.iter().chain(&merkle_tree.cap.0).flat_map(|it| &it.elements);
    let elements = polynomials.iter().flat_map(|it| &it.coeffs).chain(digests);
    elements.flat_map(|element| element.to_canonical_u64().to_le_bytes()).collect()
}

/// Completes a circuit that was built without its commitment.
pub(super) fn restore<H: SystemHash>(
    data: &mut CircuitData<F, C<H>, 2>,
    bytes: &[u8],
) -> Result<(), Error> {
    let (degree_log, rate_bits) =
        (data.common.degree_bits(), data.common.config.fri_config.rate_bits);
    let coefficients = data.common.sigmas_range().end << degree_log;
    let (leaves, cap) = (data.common.lde_size(), data.common.config.fri_config.num_cap_elements());
    let elements = read_elements(bytes, coefficients + 4 * (2 * leaves - cap))?;

    let (coefficients, digests) = elements.split_at(coefficients);
    let polynomials = Vec::from_iter(
        coefficients.chunks(1 << degree_log).map(|it| PolynomialCoeffs::new(it.into())),
    );
    let roots = data.prover_only.fft_root_table.as_ref();
    let extend = |it: &PolynomialCoeffs<F>| {
        it.lde(rate_bits).coset_fft_with_options(F::coset_shift(), Some(rate_bits), roots).values
    };
    let mut leaves = transpose(&polynomials.par_iter().map(extend).collect::<Vec<_>>());
    reverse_index_bits_in_place(&mut leaves);
    let mut digests = hashes(digests);
    let cap = MerkleCap(digests.split_off(digests.len() - cap));

    data.verifier_only = verifier_only(cap.clone(), degree_log);
    data.prover_only.circuit_digest = data.verifier_only.circuit_digest;
    let merkle_tree = MerkleTree { leaves, digests, cap };
    data.prover_only.constants_sigmas_commitment =
        PolynomialBatch { polynomials, merkle_tree, degree_log, rate_bits, blinding: false };
    Ok(())
}

/// Exactly `count` elements.
pub(super) fn read_elements(bytes: &[u8], count: usize) -> Result<Vec<F>, Error> {
    let element =
        |bytes: &[u8; 8]| Some(u64::from_le_bytes(*bytes)).filter(|&it| it < F::ORDER).map(F);
    let elements =
        (bytes.len() == 8 * count).then(|| bytes.as_chunks().0.iter().map(element).collect());
    elements.flatten().ok_or_else(malformed_key)
}

pub(super) fn hashes(elements: &[F]) -> Vec<HashOut<F>> {
    elements.as_chunks().0.iter().map(|&elements| HashOut { elements }).collect()
}

/// The cap with the circuit's digest, as Plonky2's builder computes it without a domain separator.
pub(super) fn verifier_only<H: SystemHash>(
    cap: MerkleCap<F, Hasher<H>>,
    degree_bits: usize,
) -> VerifierOnlyCircuitData<C<H>, 2> {
    let separator = Hasher::<H>::hash_pad(&[] as &[F]).elements;
    let parts = [&cap.flatten()[..], &separator, &[F::from_canonical_usize(degree_bits)]].concat();
    VerifierOnlyCircuitData {
        constants_sigmas_cap: cap,
        circuit_digest: Hasher::<H>::hash_no_pad(&parts),
    }
}
