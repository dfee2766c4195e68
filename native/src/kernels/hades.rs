//! Poseidon's shape: full rounds around a run of partial ones.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::leaps::{Column, Leaps, STEPS, WIDTH};
use super::partial_rounds::PartialRounds;
use super::{Layers, Rounds, downcast};
use crate::{Field, Goldilocks, Matrix, Word};

/// The rounds, regrouped so that each is S-boxes, a matrix, and the constants of the next.
#[derive(Clone, Debug)]
pub(crate) struct Hades<F> {
    /// The constants of the first round.
    pub(super) first: Vec<F>,
    /// What follows each of the full rounds before the partial ones, and after them.
    halves: [Vec<F>; 2],
    partial: PartialRounds<F>,
    matrix: Matrix<F>,
    pub(super) small: Option<Box<SmallHades>>,
}

/// The same rounds on 12 words of Goldilocks with a small matrix, as the vector kernels take them.
#[derive(Clone, Debug)]
pub(crate) struct SmallHades {
    pub(super) first: [Goldilocks; WIDTH],
    /// The full rounds in each half.
    pub(super) half: usize,
    /// What follows the S-boxes of each full round, but for the one that the leaps start with.
    pub(super) layers: Layers,
    /// The same, as the kernel for a state in each lane takes it.
    pub(super) full: Leaps,
    /// The leaps of the greatest length, and one for the steps that are left.
    pub(super) leaps: [Leaps; 2],
}

impl SmallHades {
    /// `constants` has those that follow each round.
    fn new(
        matrix: &Matrix<Goldilocks>,
        half: usize,
        first: &[Goldilocks],
        constants: &[Goldilocks],
    ) -> Option<Self> {
        let first = first.try_into().ok()?;
        let (before, rest) = constants.split_at(WIDTH * (half - 1));
        let (middle, after) = rest.split_at(rest.len() - WIDTH * half);
        let full = [before, after].concat();
        let left = (middle.len() / WIDTH - 1) % STEPS + 1;
        let (long, short) = middle.split_at(middle.len() - WIDTH * left);
        Some(Self {
            first,
            half,
            layers: Layers::new(matrix, &full)?,
            full: Leaps::new(matrix, 1, &full)?,
            leaps: [Leaps::new(matrix, STEPS, long)?, Leaps::new(matrix, left, short)?],
        })
    }

    /// The layer that follows the S-boxes of a full round, unless the leaps do.
    #[inline(always)]
    pub(super) fn layer_after(&self, round: usize) -> Option<usize> {
        (round + 1 != self.half).then(|| round - usize::from(round >= self.half))
    }

    #[inline(always)]
    pub(super) fn each_leap(&self) -> impl Iterator<Item = (&Leaps, &[Column; 2])> {
        self.leaps.iter().flat_map(|leaps| leaps.offsets.iter().map(move |it| (leaps, it)))
    }
}

impl<F: Field> Hades<F> {
    /// `constants` has one for each word of each round. There is no kernel for parameters that
    /// [`PartialRounds`] cannot take.
    pub(crate) fn new(matrix: &Matrix<F>, full_rounds: usize, constants: &[F]) -> Option<Self> {
        let (width, half) = (matrix.size(), matrix.size() * full_rounds / 2);
        let (first, rest) = constants.split_at(width);
        let rest: Vec<F> = rest.iter().copied().chain((0..width).map(|_| F::ZERO)).collect();
        let (partial, after) = rest[half..].split_at(rest.len() - 2 * half);
        let first = first.to_vec();
        let small = || {
            let [first, rest] = [&first, &rest].map(downcast::<Vec<Goldilocks>>);
            SmallHades::new(downcast(matrix)?, full_rounds / 2, first?, rest?)
        };
        Some(Self {
            small: small().map(Box::new),
            first,
            halves: [rest[..half].to_vec(), after.to_vec()],
            partial: PartialRounds::new(matrix, partial)?,
            matrix: matrix.clone(),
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
