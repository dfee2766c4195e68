//! The partial rounds of Poseidon, as a recurrence on the S-box's own values.
//!
//! A round takes u = x₀ to y = uᵅ, multiplies the state by M, and adds constants. Everything but
//! the S-box is affine, and t consecutive rounds reveal the whole state through it. So each input
//! is a fixed combination of the 2t − 1 values y, u, y, …, u, y before it, plus a constant. A round
//! then costs one dot product. That is as many products as the usual sparse matrices need, with
//! one reduction in place of t.

use alloc::vec;
use alloc::vec::Vec;

use arrayvec::ArrayVec;

use crate::{Field, MAX_WIDTH, Matrix, Word};

/// The most values that are kept. When they run out, the last 2t − 1 move to the front.
const HISTORY: usize = 3 * MAX_WIDTH;

/// A run of partial rounds.
#[derive(Clone, Debug)]
pub(super) struct PartialRounds<F> {
    /// The inputs of rounds 1 to t − 1, from x₁, …, xₜ₋₁ at the start and the outputs so far.
    opening: Vec<Vec<F>>,
    /// The state after a round, from the last 2t − 1 values. Its first row is the recurrence.
    closing: Vec<F>,
    /// One for the input of each round but the first, then one for each word at the end.
    offsets: Vec<F>,
}

impl<F: Field> PartialRounds<F> {
    /// `constants` has t for each round, which are added after its matrix. This fails if there are
    /// fewer than t rounds, or if a subspace hides from the S-box.
    pub(super) fn new(matrix: &Matrix<F>, constants: &[F]) -> Option<Self> {
        let (t, span) = (matrix.size(), 2 * matrix.size() - 1);
        if constants.len() < t * t {
            return None;
        }
        // Run t rounds on each unit vector of (x₁, …, xₜ₋₁, y₀, …, yₜ₋₁), taking the y as free.
        let zeros = vec![F::ZERO; t * t];
        let respond = |index: usize| {
            let unit = |i: usize| F::from(u32::from(i == index));
            let start = (0..t).map(|i| i.checked_sub(1).map_or(F::ZERO, unit)).collect();
            run_freely(matrix, &zeros, start, |round| unit(t - 1 + round))
        };
        let responses: Vec<Vec<F>> = (0..span).map(respond).collect();
        let row = |value: usize| responses.iter().map(move |response| response[value]);
        let opening = (1..t).map(|round| row(2 * round - 1).take(t - 1 + round).collect());
        let solve = Matrix::of_any_size(span, |unit, value| responses[unit][value]).inverse()?;
        let mut closing = Vec::new();
        for word in 0..t {
            let word: Vec<F> = row(span + word).collect();
            closing.extend(solve.rows().map(|row| F::dot(row, &word)));
        }

        // With a zero start and zero outputs, what the linear part misses is the constants' share.
        let values = run_freely(matrix, constants, vec![F::ZERO; t], |_| F::ZERO);
        let end = values.len() - t;
        let offset = |at: usize, word: usize| match at.checked_sub(span) {
            Some(start) => values[at + word] - F::dot(&closing[word * span..], &values[start..at]),
            None => values[at],
        };
        let inputs = (1..end).step_by(2).map(|at| offset(at, 0));
        let offsets = inputs.chain((0..t).map(|word| offset(end, word))).collect();
        Some(Self { opening: opening.collect(), closing, offsets })
    }

    pub(super) fn apply<W: Word<F>>(&self, x: &mut [W]) {
        let (t, span) = (x.len(), 2 * x.len() - 1);
        let (offsets, last_offsets) = self.offsets.split_at(self.offsets.len() - t);
        let mut start = ArrayVec::<W, { 2 * MAX_WIDTH }>::new();
        let mut history = ArrayVec::<W, HISTORY>::new();
        let first = x[0].pow(F::ALPHA);
        start.extend(x[1..].iter().copied().chain([first]));
        history.push(first);
        for (row, &offset) in self.opening.iter().zip(offsets) {
            let input = W::dot(row, &start) + offset;
            let output = input.pow(F::ALPHA);
            start.push(output);
            history.push(input);
            history.push(output);
        }
        let recurrence = &self.closing[..span];
        for &offset in &offsets[t - 1..] {
            if history.remaining_capacity() < 2 {
                history.drain(..history.len() - span);
            }
            let input = W::dot(recurrence, &history[history.len() - span..][..span]) + offset;
            history.push(input);
            history.push(input.pow(F::ALPHA));
        }
        let last = &history[history.len() - span..][..span];
        for ((word, row), &offset) in
            x.iter_mut().zip(self.closing.chunks_exact(span)).zip(last_offsets)
        {
            *word = W::dot(row, last) + offset;
        }
    }
}

/// Runs rounds with `output(round)` in place of the S-box's. Returns y₀, u₁, y₁, …, then the state.
fn run_freely<F: Field>(
    matrix: &Matrix<F>,
    constants: &[F],
    mut x: Vec<F>,
    output: impl Fn(usize) -> F,
) -> Vec<F> {
    let mut values = Vec::new();
    for (round, constants) in constants.chunks_exact(x.len()).enumerate() {
        values.extend((round > 0).then_some(x[0]));
        x[0] = output(round);
        values.push(x[0]);
        matrix.apply(&mut x);
        x.iter_mut().zip(constants).for_each(|(word, &constant)| *word += constant);
    }
    values.extend(x);
    values
}
