//! The matrices of Hydra's internal rounds and heads, and the rules that they must pass.

use alloc::vec::Vec;
use core::array;
use core::iter::repeat_with;

use crate::algebra::Polynomial;
use crate::constants::Sampler;
use crate::error::require;
use crate::{Error, Field, Matrix, Word};

/// A matrix that is all ones outside its first column and its diagonal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mixer<F, const N: usize> {
    /// For each row, what its first entry and its diagonal entry have above one. Row 0 has one
    /// such entry, which counts as the first.
    excess: [[F; 2]; N],
}

impl<F: Field, const N: usize> Mixer<F, N> {
    /// Takes `entry(row, column)` for the entries that need not be one, row by row.
    fn from_fn(mut entry: impl FnMut(usize, usize) -> F) -> Self {
        let row = |i| [entry(i, 0) - F::ONE, if i == 0 { F::ZERO } else { entry(i, i) - F::ONE }];
        Self { excess: array::from_fn(row) }
    }

    pub(super) fn small(first_column: [u32; N], diagonal: [u32; N]) -> Self {
        Self::from_fn(|i, j| if j == 0 { first_column[i] } else { diagonal[i] }.into())
    }

    #[inline]
    pub(super) fn apply<W: Word<F>>(&self, x: &mut [W]) {
        let (first, sum) = (x[0], W::sum(x));
        for (word, excess) in x.iter_mut().zip(&self.excess) {
            *word = sum + W::dot(excess, &[first, *word]);
        }
    }

    pub(super) fn matrix(&self) -> Matrix<F> {
        Matrix::of_map(N, |x| self.apply(x)).expect("Hydra's matrices are small")
    }

    /// The first candidate of the stream that has no fault.
    fn draw(sampler: &mut Sampler, signed_sums: &[SignedSum<F>]) -> Self {
        loop {
            let mut draws = repeat_with(|| sampler.unmasked()).filter(|&draw| draw != F::ZERO);
            let candidate = Self::from_fn(|_, _| draws.next().expect("the stream is endless"));
            if fault(&candidate.matrix(), signed_sums).is_none() {
                return candidate;
            }
        }
    }

    fn check(name: &str, matrix: &Matrix<F>, signed_sums: &[SignedSum<F>]) -> Result<Self, Error> {
        require!(matrix.size() == N, "Hydra's {name} has {N} rows, not {}", matrix.size());
        let mixer = Self::from_fn(|i, j| matrix.entry(i, j));
        require!(
            mixer.matrix() == *matrix,
            "Hydra's {name} is all ones outside its first column and its diagonal"
        );
        match fault(matrix, signed_sums) {
            None => Ok(mixer),
            Some(fault) => Err(Error::InvalidParameters(alloc::format!("Hydra's {name} {fault}"))),
        }
    }
}

/// M_I and M_J.
pub(super) type Mixers<F> = (Mixer<F, 4>, Mixer<F, 8>);

/// The inner product with a vector λ of signs.
type SignedSum<F> = fn(&[F]) -> F;

/// The sum with signs + − + −.
pub(super) fn a<F: Field, W: Word<F>>(x: &[W]) -> W {
    (x[0] + x[2]) - (x[1] + x[3])
}

/// The sum with signs + + − −.
pub(super) fn b<F: Field, W: Word<F>>(x: &[W]) -> W {
    (x[0] + x[1]) - (x[2] + x[3])
}

/// The sum with signs + + + + − − − −.
pub(super) fn g<F: Field, W: Word<F>>(x: &[W]) -> W {
    W::sum(&x[..4]) - W::sum(&x[4..])
}

/// The matrices of the designers' script.
pub(super) fn derive<F: Field>() -> Mixers<F> {
    let sampler = &mut Sampler::labelled::<F>("HydraMatrices");
    (Mixer::draw(sampler, &[a, b]), Mixer::draw(sampler, &[g]))
}

pub(super) fn check<F: Field>(m_i: &Matrix<F>, m_j: &Matrix<F>) -> Result<Mixers<F>, Error> {
    Ok((Mixer::check("M_I", m_i, &[a, b])?, Mixer::check("M_J", m_j, &[g])?))
}

/// The first rule that the matrix breaks.
fn fault<F: Field>(matrix: &Matrix<F>, signed_sums: &[SignedSum<F>]) -> Option<&'static str> {
    for signed_sum in signed_sums {
        let sums: Vec<F> = matrix.transpose().rows().map(signed_sum).collect();
        if sums.contains(&F::ZERO) || F::sum(&sums) == F::ZERO {
            return Some("hides a word, or the last round's output, from the next round's square");
        }
    }
    // If M's polynomial is irreducible, M generates a field. A power's polynomial is then
    // irreducible unless the power lies in a subfield, in which case no orbit of it spans.
    let mut powers = matrix.powers().take(2 * matrix.size() - 1);
    let is_sound = characteristic_polynomial(matrix).is_irreducible()
        && powers.all(|power| power.first_word_spans());
    (!is_sound).then_some("has a power with an invariant subspace")
}

/// By the recurrence of Faddeev and LeVerrier.
fn characteristic_polynomial<F: Field>(matrix: &Matrix<F>) -> Polynomial<F> {
    let (size, mut product) = (matrix.size(), matrix.clone());
    let mut coefficients = alloc::vec![F::ONE];
    for step in 1..=size as u32 {
        let trace = (0..size).fold(F::ZERO, |sum, i| sum + product.entry(i, i));
        let coefficient = -trace * F::from(step).invert().expect("p is above the size");
        coefficients.insert(0, coefficient);
        let shifted = |i, j| product.entry(i, j) + if i == j { coefficient } else { F::ZERO };
        product = matrix.times(&Matrix::of_any_size(size, shifted));
    }
    Polynomial::new(coefficients)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Goldilocks;

    /// X⁴ − 7 is irreducible, but the square of its root lies in the quadratic subfield.
    #[test]
    fn an_irreducible_matrix_with_a_reducible_power_is_refused() {
        let companion =
            |i, j| Goldilocks::from(if (i, j) == (0, 3) { 7 } else { u32::from(i == j + 1) });
        let matrix = Matrix::of_any_size(4, companion);
        assert!(characteristic_polynomial(&matrix).is_irreducible());
        assert_eq!(fault(&matrix, &[]), Some("has a power with an invariant subspace"));
    }
}
