//! Poseidon2 (ePrint 2023/323).

use alloc::vec::Vec;
use core::iter::repeat_with;

use super::linear::{add_sum, blocks_of_m4};
use super::{add_constants, poseidon, powers};
use crate::algebra::Polynomial;
use crate::constants::Grain;
use crate::error::require;
use crate::instance::run_description;
use crate::{Error, Field, Matrix, Permutation, Word, kernels};

/// The Poseidon2 permutation.
#[derive(Clone, Debug)]
pub struct Poseidon2<F> {
    /// One for each word of each external round.
    external_constants: Vec<F>,
    /// One for each internal round.
    internal_constants: Vec<F>,
    /// μᵢ − 1, where the internal matrix has μ on its diagonal and ones elsewhere.
    diagonal: Vec<F>,
    kernel: Option<kernels::Poseidon2>,
}

impl<F: Field> Permutation for Poseidon2<F> {
    type Field = F;

    fn width(&self) -> usize {
        self.diagonal.len()
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        let (first, last) = self.external_constants.split_at(self.external_constants.len() / 2);
        external_matrix(x);
        external_rounds(x, first);
        for &constant in &self.internal_constants {
            x[0] = (x[0] + constant).pow(F::ALPHA);
            self.internal_matrix(x);
        }
        external_rounds(x, last);
    }

    fn permute(&self, states: &mut [F]) {
        if !self.kernel.as_ref().is_some_and(|kernel| kernel.try_permute(states)) {
            run_description(self, states);
        }
    }
}

fn external_rounds<F: Field, W: Word<F>>(x: &mut [W], constants: &[F]) {
    for constants in constants.chunks_exact(x.len()) {
        add_constants(x, constants);
        powers(x);
        external_matrix(x);
    }
}

fn external_matrix<F: Field, W: Word<F>>(x: &mut [W]) {
    if x.len() < 4 { add_sum(x) } else { blocks_of_m4(x) }
}

impl<F: Field> Poseidon2<F> {
    #[cfg(all(test, target_arch = "x86_64"))]
    pub(crate) fn kernel(&self) -> Option<&kernels::Poseidon2> {
        self.kernel.as_ref()
    }

    fn internal_matrix<W: Word<F>>(&self, x: &mut [W]) {
        let sum = W::sum(x);
        match x {
            [a, b] => (*a, *b) = (*a + sum, b.double() + sum),
            [a, b, c] => (*a, *b, *c) = (*a + sum, *b + sum, c.double() + sum),
            _ => x.iter_mut().zip(&self.diagonal).for_each(|(word, &d)| *word = *word * d + sum),
        }
    }

    /// Poseidon2 with the designers' constants and internal matrix for these parameters. The width
    /// is 2, 3 or a multiple of 4 up to 24.
    ///
    /// # Errors
    /// It fails on any other width, and unless the full rounds are an even number from 2 to 1022,
    /// and the partial ones at most 1023.
    pub fn new(width: usize, full_rounds: usize, partial_rounds: usize) -> Result<Self, Error> {
        Self::generate(width, full_rounds, partial_rounds, |_, diagonal| is_secure(diagonal))
    }

    /// What [`new`](Self::new) gives, where it is known how many diagonals fail the slow test.
    pub(crate) fn skipping(
        rejected: usize,
        width: usize,
        partial_rounds: usize,
    ) -> Result<Self, Error> {
        Self::generate(width, 8, partial_rounds, |index, _| index == rejected)
    }

    fn generate(
        width: usize,
        full_rounds: usize,
        partial_rounds: usize,
        accept: impl Fn(usize, &[F]) -> bool,
    ) -> Result<Self, Error> {
        check_width(width)?;
        poseidon::check_rounds(full_rounds, partial_rounds)?;
        let mut grain = Grain::<F>::new(0, width, full_rounds, partial_rounds);
        let mut constants = repeat_with(|| grain.rejecting());
        let half = width * full_rounds / 2;
        let mut external_constants: Vec<F> = constants.by_ref().take(half).collect();
        let internal_constants: Vec<F> = constants.by_ref().take(partial_rounds).collect();
        external_constants.extend(constants.take(half));
        let diagonal = if width < 4 {
            [1, 1, 2][3 - width..].iter().map(|&d| F::from(d)).collect()
        } else {
            let draw = || (0..width).map(|_| grain.reducing() - F::ONE).collect::<Vec<F>>();
            let mut candidates = repeat_with(draw).enumerate();
            candidates.find(|(index, d)| accept(*index, d)).expect("the stream is endless").1
        };
        let kernel = kernels::Poseidon2::new(
            &Matrix::of_map(width, external_matrix)?,
            [&external_constants, &internal_constants, &diagonal],
        );
        Ok(Self { external_constants, internal_constants, diagonal, kernel })
    }
}

pub(super) fn check_width(width: usize) -> Result<(), Error> {
    require!(
        matches!(width, 2 | 3 | 4 | 8 | 12 | 16 | 20 | 24),
        "Poseidon2 has width 2, 3 or a multiple of 4 up to 24, not {width}"
    );
    Ok(())
}

/// The designers' test: M, M², …, M²ᵗ all have irreducible characteristic polynomials.
///
/// Once that holds for M, the states form a field in which M is a multiplication. Then it holds
/// for Mᵏ exactly if the orbit of any non-zero state under Mᵏ spans the space.
fn is_secure<F: Field>(diagonal: &[F]) -> bool {
    characteristic_polynomial(diagonal).is_irreducible()
        && Matrix::ones_plus(diagonal).is_ok_and(|matrix| {
            matrix.powers().take(2 * diagonal.len()).all(|power| power.first_word_spans())
        })
}

/// For the all-ones matrix plus diag(d), it is f − f′ with f = Π (X − dᵢ).
fn characteristic_polynomial<F: Field>(diagonal: &[F]) -> Polynomial<F> {
    let product = Polynomial::with_roots(diagonal);
    product.minus(&product.derivative())
}
