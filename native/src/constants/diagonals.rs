//! The diagonals of Plonky3's internal matrices for Poseidon2, by field and width.

use crate::Field;

/// An entry (n, k) is n/2ᵏ.
pub(crate) type Fraction = (i32, i32);

pub(crate) fn element<F: Field>(&(numerator, halvings): &Fraction) -> F {
    let base = if halvings < 0 { F::from(2) } else { F::from(2).invert_or_zero() };
    let magnitude = base.pow(halvings.unsigned_abs().into()).times(numerator.unsigned_abs());
    if numerator < 0 { -magnitude } else { magnitude }
}

#[rustfmt::skip]
pub(crate) const GOLDILOCKS_8: [Fraction; 8] = [
    (-2, 0), (1, 0), (2, 0), (1, 1), (3, 0), (-1, 1), (-3, 0), (-4, 0),
];

#[rustfmt::skip]
pub(crate) const GOLDILOCKS_12: [Fraction; 12] = [
    (-2, 0), (1, 0), (2, 0), (1, 1), (3, 0), (4, 0), (-1, 1), (-3, 0), (-4, 0),
    (1, 2), (-1, 2), (1, 3),
];

#[rustfmt::skip]
pub(crate) const GOLDILOCKS_16: [Fraction; 16] = [
    (-2, 0), (1, 0), (2, 0), (1, 1), (3, 0), (4, 0), (-1, 1), (-3, 0), (-4, 0),
    (1, 3), (1, 4), (1, 5), (-1, 3), (-1, 4), (-1, 5), (1, 32),
];

#[rustfmt::skip]
pub(crate) const KOALABEAR_16: [Fraction; 16] = [
    (-2, 0), (1, 0), (2, 0), (1, 1), (3, 0), (4, 0), (-1, 1), (-3, 0), (-4, 0),
    (1, 8), (1, 3), (1, 24), (-1, 8), (-1, 3), (-1, 4), (-1, 24),
];

#[rustfmt::skip]
pub(crate) const KOALABEAR_24: [Fraction; 24] = [
    (-2, 0), (1, 0), (2, 0), (1, 1), (3, 0), (4, 0), (-1, 1), (-3, 0), (-4, 0),
    (1, 8), (1, 2), (1, 3), (1, 4), (1, 5), (1, 6), (1, 24), (-1, 8), (-1, 3),
    (-1, 4), (-1, 5), (-1, 6), (-1, 7), (-1, 9), (-1, 24),
];

#[rustfmt::skip]
pub(crate) const BABYBEAR_16: [Fraction; 16] = [
    (-2, 0), (1, 0), (2, 0), (1, 1), (3, 0), (4, 0), (-1, 1), (-3, 0), (-4, 0),
    (1, 8), (1, 2), (1, 3), (1, 27), (-1, 8), (-1, 4), (-1, 27),
];

#[rustfmt::skip]
pub(crate) const BABYBEAR_24: [Fraction; 24] = [
    (-2, 0), (1, 0), (2, 0), (1, 1), (3, 0), (4, 0), (-1, 1), (-3, 0), (-4, 0),
    (1, 8), (1, 2), (1, 3), (1, 4), (1, 7), (1, 9), (1, 27), (-1, 8), (-1, 2),
    (-1, 3), (-1, 4), (-1, 5), (-1, 6), (-1, 7), (-1, 27),
];

#[rustfmt::skip]
pub(crate) const MERSENNE31_16: [Fraction; 16] = [
    (-2, 0), (1, 0), (1, -1), (1, -2), (1, -3), (1, -4), (1, -5), (1, -6), (1, -7),
    (1, -8), (1, -10), (1, -12), (1, -13), (1, -14), (1, -15), (1, -16),
];

#[rustfmt::skip]
pub(crate) const MERSENNE31_24: [Fraction; 24] = [
    (-2, 0), (1, 0), (1, -1), (1, -2), (1, -3), (1, -4), (1, -5), (1, -6), (1, -7),
    (1, -8), (1, -9), (1, -10), (1, -11), (1, -12), (1, -13), (1, -14), (1, -15), (1, -16),
    (1, -17), (1, -18), (1, -19), (1, -20), (1, -21), (1, -22),
];

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::constants::{is_secure_diagonal, resists_subspace_trails};
    use crate::{BabyBear, KoalaBear, Matrix, Mersenne31};

    /// SymPy factors the characteristic polynomial of BabyBear's matrix at width 24 into the degrees 3, 9
    /// and 12, and finds the others irreducible.
    #[test]
    fn one_diagonal_of_31_bits_passes_only_the_weaker_test() {
        fn verdicts<F: Field>(diagonals: [&[Fraction]; 2]) -> [bool; 2] {
            diagonals.map(|diagonal| {
                let diagonal = Vec::from_iter(diagonal.iter().map(element::<F>));
                assert!(resists_subspace_trails(&Matrix::ones_plus(&diagonal).unwrap()));
                is_secure_diagonal(&diagonal)
            })
        }
        assert_eq!(verdicts::<KoalaBear>([&KOALABEAR_16, &KOALABEAR_24]), [true, true]);
        assert_eq!(verdicts::<BabyBear>([&BABYBEAR_16, &BABYBEAR_24]), [true, false]);
        assert_eq!(verdicts::<Mersenne31>([&MERSENNE31_16, &MERSENNE31_24]), [true, true]);
    }
}
