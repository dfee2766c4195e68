//! The layers and the checks of parameters that several designs share.

use crate::error::require;
use crate::field::limbs;
use crate::field::power;
use crate::{Error, Field, MAX_WIDTH, Word};

/// Adds one constant to each word.
#[inline(always)]
pub(crate) fn add_constants<F: Field, W: Word<F>>(state: &mut [W], constants: &[F]) {
    state.iter_mut().zip(constants).for_each(|(word, &constant)| *word += constant);
}

/// Raises each word to the field's exponent α.
#[inline(always)]
pub(crate) fn powers<F: Field, W: Word<F>>(words: &mut [W]) {
    words.iter_mut().for_each(|word| *word = word.pow(F::ALPHA));
}

pub(super) fn check_width(design: &str, least: usize, width: usize) -> Result<(), Error> {
    require!(
        (least..=MAX_WIDTH).contains(&width),
        "{design} has width {least} to {MAX_WIDTH} on this field, not {width}"
    );
    Ok(())
}

pub(super) fn check_rounds(design: &str, rounds: usize) -> Result<(), Error> {
    require!((1..1024).contains(&rounds), "{design} has 1 to 1023 rounds, not {rounds}");
    Ok(())
}

/// Whether X² + a·X + b is never zero: Euler's criterion on its discriminant.
pub(super) fn has_no_root<F: Field>(a: F, b: F) -> bool {
    let mut half_order = F::MODULUS;
    limbs::div_rem_small(&mut half_order, 2);
    power(a.square() - b.times(4), &half_order) == -F::ONE
}

/// The field's generator. It fails if there is none, or if its order lacks a prime factor of p − 1
/// below 1000. The large factors are too hard to find.
pub(crate) fn generator<F: Field>(design: &str) -> Result<F, Error> {
    let generator = F::from(F::GENERATOR);
    require!(generator != F::ZERO, "{design} needs a generator, and {} was given none", F::NAME);
    let generates = |factor| {
        let mut exponent = (-F::ONE).to_limbs();
        limbs::div_rem_small(&mut exponent, factor) != 0 || power(generator, &exponent) != F::ONE
    };
    require!(
        !F::IS_PORTABLE || (2..1000).all(generates),
        "{} is no generator of {}",
        F::GENERATOR,
        F::NAME
    );
    Ok(generator)
}
