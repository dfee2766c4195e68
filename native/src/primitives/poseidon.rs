//! Poseidon (ePrint 2019/458).

use alloc::vec::Vec;
use core::iter::repeat_with;

use super::{add_constants, check_width, powers};
use crate::constants::{Grain, plonky2_constants};
use crate::error::require;
use crate::instance::run_description;
use crate::kernels::Hades;
use crate::{Bn254, Convention, Error, Field, Goldilocks, Matrix, Permutation, Word};

/// The Poseidon permutation.
#[derive(Clone, Debug)]
pub struct Poseidon<F> {
    full_rounds: usize,
    partial_rounds: usize,
    /// One for each word of each round.
    constants: Vec<F>,
    mds: Matrix<F>,
    kernel: Option<Hades<F>>,
    convention: Option<Convention>,
}

impl<F: Field> Permutation for Poseidon<F> {
    type Field = F;

    fn width(&self) -> usize {
        self.mds.size()
    }

    fn convention(&self) -> Option<Convention> {
        self.convention
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        let partial = self.full_rounds / 2..self.full_rounds / 2 + self.partial_rounds;
        for (round, constants) in self.constants.chunks_exact(x.len()).enumerate() {
            add_constants(x, constants);
            powers(if partial.contains(&round) { &mut x[..1] } else { x });
            self.mds.apply(x);
        }
    }

    fn permute(&self, states: &mut [F]) {
        match &self.kernel {
            Some(kernel) => kernel.permute(states),
            None => run_description(self, states),
        }
    }
}

impl<F: Field> Poseidon<F> {
    /// Poseidon with the designers' constants and matrix for these parameters.
    ///
    /// # Errors
    /// It fails unless the width is 2 to 40, the full rounds are an even number from 2 to 1022, and
    /// the partial ones at most 1023.
    pub fn new(width: usize, full_rounds: usize, partial_rounds: usize) -> Result<Self, Error> {
        Self::generate(0, width, full_rounds, partial_rounds, resists_subspace_trails)
    }

    /// What [`new`](Self::new) gives, where the first matrix is known to pass the slow test. The
    /// designers seed Grain with the S-box tag 0, and `zkhash` with 1.
    pub(crate) fn with_first_matrix(
        tag: u8,
        width: usize,
        partial_rounds: usize,
    ) -> Result<Self, Error> {
        Self::generate(tag, width, 8, partial_rounds, |_| true)
    }

    fn generate(
        tag: u8,
        width: usize,
        full_rounds: usize,
        partial_rounds: usize,
        accept: fn(&Matrix<F>) -> bool,
    ) -> Result<Self, Error> {
        check_width("Poseidon", 2, width)?;
        check_rounds(full_rounds, partial_rounds)?;
        let mut grain = Grain::new(tag, width, full_rounds, partial_rounds);
        let count = width * (full_rounds + partial_rounds);
        let constants = repeat_with(|| grain.rejecting()).take(count).collect();
        let mds = loop {
            match cauchy_matrix(&mut grain, width) {
                Some(matrix) if accept(&matrix) => break matrix,
                _ => {}
            }
        };
        Ok(Self::of(full_rounds, partial_rounds, constants, mds))
    }

    fn of(full_rounds: usize, partial_rounds: usize, constants: Vec<F>, mds: Matrix<F>) -> Self {
        let kernel = Hades::new(&mds, full_rounds, &constants);
        Self { full_rounds, partial_rounds, constants, mds, kernel, convention: None }
    }
}

impl Poseidon<Bn254> {
    /// circomlib's permutation for `width − 1` inputs. An instance of it has circomlib's convention.
    ///
    /// To hash as circomlib does, call [`circomlib_poseidon`](crate::instances::circomlib_poseidon),
    /// which takes the number of inputs and gives a whole instance.
    ///
    /// # Errors
    ///
    /// The width is not 2 to 17.
    pub fn circomlib(width: usize) -> Result<Self, Error> {
        require!((2..=17).contains(&width), "circomlib's Poseidon has width 2 to 17, not {width}");
        let (_, partial_rounds) = Self::recommended_rounds(width)?;
        let poseidon = Self::with_first_matrix(0, width, partial_rounds.next_multiple_of(width))?;
        Ok(Self { convention: Some(Convention::Circomlib), ..poseidon })
    }
}

impl Poseidon<Goldilocks> {
    /// Plonky2's instance, whose matrix came from a search for a fast one.
    pub(crate) fn plonky2() -> Result<Self, Error> {
        let circulant = Matrix::circulant(&[17, 15, 41, 16, 2, 28, 13, 13, 39, 18, 34, 20])?;
        let corner = |i, j| Goldilocks::from(if (i, j) == (0, 0) { 8 } else { 0 });
        let mds = Matrix::from_fn(12, |i, j| corner(i, j) + circulant.entry(i, j))?;
        Ok(Self::of(8, 22, plonky2_constants(12 * 30), mds))
    }
}

/// The matrix 1/(aᵢ + bⱼ) of the next 2t draws, unless they make it singular or undefined.
fn cauchy_matrix<F: Field>(grain: &mut Grain<F>, width: usize) -> Option<Matrix<F>> {
    let draws: Vec<F> = repeat_with(|| grain.reducing()).take(2 * width).collect();
    if (1..draws.len()).any(|i| draws[..i].contains(&draws[i])) {
        return None;
    }
    let (a, b) = draws.split_at(width);
    let sums = a.iter().flat_map(|&a| b.iter().map(move |&b| a + b));
    let entries: Vec<F> = sums.map(F::invert).collect::<Option<_>>()?;
    Matrix::from_fn(width, |i, j| entries[i * width + j]).ok()
}

/// The designers' test that no subspace avoids the partial rounds' S-box for ever.
fn resists_subspace_trails<F: Field>(mds: &Matrix<F>) -> bool {
    let powers = mds.powers().take(4 * mds.size());
    powers.chain([mds.transpose()]).all(|matrix| matrix.first_word_spans())
}

/// The full rounds are split evenly around the partial ones. Grain's seed has ten bits for each.
pub(super) fn check_rounds(full: usize, partial: usize) -> Result<(), Error> {
    require!(
        full.is_multiple_of(2) && (2..1024).contains(&full) && partial < 1024,
        "the full rounds are an even number from 2 to 1022, and the partial ones at most 1023, \
         not {full} and {partial}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The public constructor has another tag, so the other tests cannot make this comparison.
    #[test]
    fn the_first_matrix_of_zkhash_passes_the_test() {
        let poseidon = Poseidon::<Goldilocks>::with_first_matrix(1, 8, 22).unwrap();
        assert!(resists_subspace_trails(&poseidon.mds));
    }

    #[test]
    fn a_matrix_with_an_invariant_subspace_fails_the_test() {
        // (0, 1, −1) is a fixed point, and never reaches the S-box.
        assert!(!resists_subspace_trails(&Matrix::<Bn254>::circulant(&[2, 1, 1]).unwrap()));
    }
}
