//! The points of a reference string, and the checks that they must pass.

use std::iter::successors;

use halo2_axiom::arithmetic::best_multiexp;
use halo2_axiom::halo2curves::bn256::{Bn256, Fr, G1, G1Affine, G2Affine};
use halo2_axiom::halo2curves::ff::{BatchInvert, Field, PrimeField};
use halo2_axiom::halo2curves::group::Curve;
use halo2_axiom::halo2curves::pairing::Engine;
use rand_core_06::OsRng;

use super::error::SrsError;

/// The part of a string that serves one k. Its secret is s.
pub(super) struct Points {
    pub(super) powers: Vec<G1Affine>,
    /// Those of another domain are of no use, so they are then computed from the powers.
    pub(super) lagrange: Option<Vec<G1Affine>>,
    pub(super) g2: G2Affine,
    pub(super) s_g2: G2Affine,
}

impl Points {
    /// Each relation is checked on one sum with the weights 1, r, r², … for a random r. A false
    /// one passes only if r is a root of a nonzero polynomial of degree at most 2^k.
    pub(super) fn check(&self, k: u32) -> Result<(), SrsError> {
        let Self { powers, lagrange, g2, s_g2 } = self;
        let g1 = G1Affine::generator();
        if powers[0] != g1 || *g2 != G2Affine::generator() {
            return Err(SrsError::Inconsistent("it does not start at the standard generators"));
        }

        let r = Fr::random(OsRng);
        let weights = geometric(Fr::ONE, r, powers.len());
        let r_to_n = r.pow_vartime([1 << k]);
        let sum = best_multiexp(&weights, powers);
        // With each power s times the last, the first of these is s times the second.
        let without_first = sum - g1;
        let without_last = sum * r - powers[powers.len() - 1] * r_to_n;
        let pairing = |left: G1, right| Bn256::pairing(&left.to_affine(), right);
        if pairing(without_first, g2) != pairing(without_last, s_g2) {
            return Err(SrsError::Inconsistent("its points are not the powers of one secret"));
        }

        // A point shares its x only with its negative, so this finds s^i = ±1. It covers every s
        // in the domain, at which the vanishing polynomial is zero.
        if s_g2.x == g2.x || powers[1..].iter().any(|power| power.x == g1.x) {
            return Err(SrsError::DegenerateSecret);
        }

        let Some(lagrange) = lagrange else {
            return Ok(());
        };
        // `sum` commits to the polynomial Σ (rX)^i, whose value at ω^j is (r^n - 1) / (rω^j - 1).
        let omega = Fr::ROOT_OF_UNITY.pow_vartime([1 << (Fr::S - k)]);
        let mut values = geometric(r, omega, powers.len());
        values.iter_mut().for_each(|value| *value -= Fr::ONE);
        values.iter_mut().batch_invert();
        if best_multiexp(&values, lagrange) * (r_to_n - Fr::ONE) != sum {
            return Err(SrsError::Inconsistent("its Lagrange points do not match its powers"));
        }
        Ok(())
    }
}

fn geometric(first: Fr, ratio: Fr, count: usize) -> Vec<Fr> {
    successors(Some(first), |term| Some(term * ratio)).take(count).collect()
}
