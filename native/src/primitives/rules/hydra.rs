//! Hydra's rule (ePrint 2022/342, Section 5.5).

use alloc::vec;
use alloc::vec::Vec;

use libm::ceil;

use super::derivation::{Bound, Derivation, Rounds, largest};
use super::integers::{groebner_cost, two_to_the};
use super::target::Target;
use crate::Error;
use crate::error::require;

/// Hydra's external, internal and head rounds. They are the same for every `length` of output.
///
/// # Errors
/// It fails unless p is above 2⁶³, the level is from 80 to 256 bits, 2 to its power is at most p²,
/// and the length is at least 4.
pub fn hydra(target: &Target, length: usize) -> Result<Derivation, Error> {
    let (kappa, name) = (target.kappa, target.name());
    require!(target.bits() >= 64, "Hydra needs a prime above 2^63, which {name} is not");
    require!(length >= 4, "Hydra has a width of at least 4 words, not {length}");
    let most = (target.p.pow(2).bits() as u32 - 1).min(256);
    require!(
        (80..=most).contains(&kappa),
        "Hydra has 80 to {most} bits of security on {name}, not {kappa}"
    );
    let (bits, log_d) = (f64::from(kappa), target.log_d());
    let linearised = (bits / 16.0).max((bits - target.log_p()) / 12.0);
    let body = [
        ("interpolation, equation 14", ceil(bits / 4.0 + 6.0 - log_d) as usize),
        ("linearisation, equation 15", ceil(4.0 - log_d + linearised) as usize),
    ];
    let resists = |&rounds: &usize| {
        groebner_cost(2 * rounds - 2, degree_of_regularity(rounds)) >= two_to_the(kappa)
    };
    let solved = (2..).find(resists).expect("the cost grows with the rounds");
    let heads =
        [("Gröbner basis, equation 12, plus 2", solved + 2), ("the designers' minimum", 24)];
    let bounds: Vec<_> = Bound::all("partial", &body).chain(Bound::all("head", &heads)).collect();
    let rounds = Rounds {
        full: 6,
        partial: Some((9 * largest(&bounds, "partial")).div_ceil(8)),
        head: Some((5 * largest(&bounds, "head")).div_ceil(4)),
    };
    let margin =
        "12.5 % more partial rounds and 25 % more in a head; the design fixes the 6 full ones";
    Ok(Derivation { bounds, margin, rounds })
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
