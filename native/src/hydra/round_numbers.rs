//! The designers' rules for Hydra's round numbers, with their margins.

use alloc::vec;

use libm::{ceil, log2};

use crate::error::require;
use crate::primitives::round_numbers::{binomial, modulus, two_to_the};
use crate::{Error, Field};

/// The numbers of internal rounds and of head rounds for κ bits of security.
pub(super) fn rounds<F: Field>(kappa: u32) -> Result<(usize, usize), Error> {
    let most = (modulus::<F>().pow(2).bits() as u32 - 1).min(256);
    require!(
        (80..=most).contains(&kappa),
        "Hydra has 80 to {most} bits of security on {}, not {kappa}",
        F::NAME
    );
    let interpolated = ceil(f64::from(kappa) / 4.0 + 6.0 - log2(F::ALPHA as f64)) as usize;
    let resists = |&rounds: &usize| {
        let degree = degree_of_regularity(rounds);
        binomial(2 * rounds - 2 + degree, degree).pow(2) >= two_to_the(kappa)
    };
    let solved = (2..).find(resists).expect("the cost grows with the rounds");
    Ok(((9 * interpolated).div_ceil(8), (5 * (solved + 2).max(24)).div_ceil(4)))
}

/// Of the equations of two heads: where (1 + X)^(2r + 2)·(1 − X)⁴ first has no positive
/// coefficient. At 256 bits the coefficients stay below 2¹²⁰.
fn degree_of_regularity(rounds: usize) -> usize {
    let mut series = vec![0i128; 2 * rounds + 7];
    series[0] = 1;
    for factor in 0..2 * rounds + 6 {
        let sign = if factor < 4 { -1 } else { 1 };
        (1..series.len()).rev().for_each(|i| series[i] += sign * series[i - 1]);
    }
    series.iter().position(|&coefficient| coefficient <= 0).expect("the coefficients sum to zero")
}
