//! Poseidon's shape: full rounds around a run of partial ones.

use alloc::vec::Vec;

use super::partial_rounds::PartialRounds;
use super::{Rounds, SmallMatrix, downcast};
use crate::{Field, Matrix, Word};

/// The rounds, regrouped so that each is S-boxes, a matrix, and the constants of the next.
#[derive(Clone, Debug)]
pub(crate) struct Hades<F> {
    /// The constants of the first round.
    pub(super) first: Vec<F>,
    /// What follows each of the full rounds before the partial ones, and after them.
    pub(super) halves: [Vec<F>; 2],
    /// What follows each of the partial rounds.
    pub(super) middle: Vec<F>,
    pub(super) partial: PartialRounds<F>,
    matrix: Matrix<F>,
    pub(super) small_matrix: Option<SmallMatrix>,
}

impl<F: Field> Hades<F> {
    /// `constants` has one for each word of each round. There is no kernel for parameters that
    /// [`PartialRounds`] cannot take.
    pub(crate) fn new(matrix: &Matrix<F>, full_rounds: usize, constants: &[F]) -> Option<Self> {
        let (width, half) = (matrix.size(), matrix.size() * full_rounds / 2);
        let (first, rest) = constants.split_at(width);
        let rest: Vec<F> = rest.iter().copied().chain((0..width).map(|_| F::ZERO)).collect();
        let (partial, after) = rest[half..].split_at(rest.len() - 2 * half);
        Some(Self {
            first: first.to_vec(),
            halves: [rest[..half].to_vec(), after.to_vec()],
            middle: partial.to_vec(),
            partial: PartialRounds::new(matrix, partial)?,
            matrix: matrix.clone(),
            small_matrix: downcast(matrix).and_then(SmallMatrix::new),
        })
    }

    fn full_rounds<W: Word<F>>(&self, x: &mut [W], constants: &[F]) {
        for constants in constants.chunks_exact(x.len()) {
            x.iter_mut().for_each(|word| *word = word.pow(F::ALPHA));
            self.matrix.apply(x);
            x.iter_mut().zip(constants).for_each(|(word, &constant)| *word += constant);
        }
    }
}

impl<F: Field> Rounds<F> for Hades<F> {
    fn run<W: Word<F>>(&self, x: &mut [W]) {
        x.iter_mut().zip(&self.first).for_each(|(word, &constant)| *word += constant);
        self.full_rounds(x, &self.halves[0]);
        self.partial.apply(x);
        self.full_rounds(x, &self.halves[1]);
    }
}
