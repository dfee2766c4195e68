//! The rules of the designs whose S-boxes take roots.

use libm::{ceil, log2};
use num_bigint::BigUint;

use super::derivation::Derivation;
use super::integers::{groebner_cost, least, two_to_the};
use super::target::Target;
use crate::error::require;
use crate::primitives::common::check_width;
use crate::{Error, primitives};

/// Rescue-Prime's rule, for a capacity of twice as many bits as the level, counted in whole bytes.
///
/// # Errors
/// It fails unless the width is above that capacity, and at most 40.
pub fn rescue_prime(target: &Target, width: usize) -> Result<Derivation, Error> {
    let capacity = (2 * target.kappa).div_ceil(target.bits().next_multiple_of(8)) as usize;
    check_width("Rescue-Prime", capacity + 1, width)?;
    let attacked = least(|n| {
        let variables = width * (n - 1) + width - capacity;
        let degree = (target.d as usize - 1) * width * (n - 1) / 2 + 2;
        groebner_cost(variables, degree) > two_to_the(target.kappa)
    });
    let bounds = [("Gröbner basis", attacked), ("the designers' minimum", 5)];
    Ok(Derivation::uniform(&bounds, "50 % more rounds", |rounds| (3 * rounds).div_ceil(2)))
}

/// Griffin's rule.
///
/// # Errors
/// It fails on a width that Griffin does not have.
pub fn griffin(target: &Target, width: usize) -> Result<Derivation, Error> {
    primitives::griffin::check_width(width)?;
    let (d, level) = (target.d as usize, two_to_the(target.kappa));
    let all_variables = least(|n| groebner_cost(1 + width * n, n * d) >= level);
    let few_variables = least(|n| groebner_cost(1 + n, BigUint::from(d).pow(n as u32)) >= level);
    let differential = 2.5 * f64::from(target.kappa) / (target.log_p() - log2(d as f64 - 1.0));
    let bounds = [
        ("differential", ceil(differential) as usize),
        ("Gröbner basis, a variable for each word", 1 + all_variables),
        ("Gröbner basis, a variable for each round", 1 + few_variables),
        ("the designers' minimum", 6),
    ];
    Ok(if (width, d, target.kappa) == (3, 5, 128) {
        let margin = "20 % more rounds give 12, which the paper raised to 14 in December 2023";
        Derivation::uniform(&bounds, margin, |rounds| (12 * rounds).div_ceil(10).max(14))
    } else {
        Derivation::uniform(&bounds, "20 % more rounds", |rounds| (12 * rounds).div_ceil(10))
    })
}

/// Anemoi's rule.
///
/// # Errors
/// It fails on a width that Anemoi does not have, and on an exponent above 11.
pub fn anemoi(target: &Target, width: usize) -> Result<Derivation, Error> {
    let columns = primitives::anemoi::columns(width)?;
    require!(target.d <= 11, "Anemoi's rule is for exponents up to 11, not {}", target.d);
    // The designers measured this for α = 3, 5, 7, 9 and 11.
    let excess = [1, 2, 4, 7, 9][(target.d as usize - 3) / 2];
    let attacked = least(|n| {
        groebner_cost(2 * columns * n, 2 * columns * n + excess) >= two_to_the(target.kappa)
    });
    let margin = "3 more rounds and one for each column up to 4, and at least 8 rounds in all";
    let add_margin = |rounds| usize::max(rounds + 2 + (columns + 1).min(5), 8);
    Ok(Derivation::uniform(&[("Gröbner basis", attacked)], margin, add_margin))
}
