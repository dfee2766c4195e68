//! Poseidon2 on Goldilocks in two digits, with a state in each lane.

use core::hint::black_box;

use super::goldilocks::{Short, carry, join, scale, shorten, split};
use super::vector::Madd;
use crate::Goldilocks;
use crate::kernels::Poseidon2;
use crate::kernels::goldilocks::Factors;
use crate::kernels::simd::goldilocks::Split;
use crate::kernels::simd::poseidon2::external_matrix;

/// Permutes as many states at a time as there are lanes, and returns those left over.
pub(in crate::kernels) fn in_lanes<'a, S: Madd>(
    kernel: &Poseidon2,
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    S::compiled(
        #[inline(always)]
        move || match kernel.diagonal.len() {
            _ if !kernel.has_m4 => states,
            8 => at_width::<S, 8, 2>(kernel, states),
            12 => at_width::<S, 12, 3>(kernel, states),
            _ => at_width::<S, 16, 4>(kernel, states),
        },
    )
}

/// A state has `T` = 4·`V` words.
#[inline(always)]
fn at_width<'a, S: Madd, const T: usize, const V: usize>(
    kernel: &Poseidon2,
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    let mut groups = states.as_chunks_mut::<T>().0.chunks_exact_mut(S::LANES);
    let external = kernel.external_digits.as_chunks::<T>().0;
    for group in &mut groups {
        let mut x = [Split::ZERO; T];
        for i in 0..T {
            x[i] = split(S::from_fn(|lane| group[lane][i].into()));
        }
        // The matrix adds under seven bits to each digit.
        external_matrix(&mut x, Split::ZERO);
        for (round, constants) in external.iter().enumerate() {
            if 2 * round == external.len() {
                internal_rounds::<S, T, V>(&mut x, kernel);
            }
            for (words, constants) in
                x.as_chunks_mut::<4>().0.iter_mut().zip(constants.as_chunks::<4>().0)
            {
                for (word, constant) in words.iter_mut().zip(constants) {
                    *word = shorten(*word + splat(constant));
                }
                *words = Short(*words).seventh_power().0;
            }
            external_matrix(&mut x, Split::ZERO);
        }
        for i in 0..T {
            let words = join(x[i]);
            for (lane, state) in group.iter_mut().enumerate() {
                state[i] = Goldilocks::from_canonical(words.lane(lane));
            }
        }
    }
    groups.into_remainder().as_flattened_mut()
}

#[inline(always)]
fn splat<S: Madd>(&[low, high]: &[u64; 2]) -> Split<S> {
    Split { low: S::splat(low), high: S::splat(high) }
}

#[inline(always)]
fn internal_rounds<S: Madd, const T: usize, const V: usize>(
    x: &mut [Split<S>; T],
    kernel: &Poseidon2,
) {
    let Some((first, later)) = kernel.internal_digits.split_first() else { return };
    x[0] = x[0] + splat(first);
    let mut others = Split::ZERO;
    for (i, word) in x.iter_mut().enumerate() {
        *word = carry(shorten(*word));
        if i > 0 {
            others = others + *word;
        }
    }
    let mut output = Short([x[0]]).seventh_power().0[0];
    for constant in later.iter().chain([&[0; 2]]) {
        // Hidden from the compiler, the words stay in memory and are not spilled halfway through.
        let (x, diagonal) = (black_box(&mut *x), &black_box(&kernel.diagonal_digits)[..T]);
        let sum = carry(others + output);
        // The next S-box is one long chain. Its steps go between the quarters of the state.
        let input = Short([scale(output, &diagonal[0], sum + splat(constant))]);
        others = scale_all(&mut x[1..V], &diagonal[1..V], sum);
        let square = input.squared();
        others = others + scale_all(&mut x[V..2 * V], &diagonal[V..2 * V], sum);
        let (cube, fourth) = (square.product(input), square.squared());
        others = others + scale_all(&mut x[2 * V..3 * V], &diagonal[2 * V..3 * V], sum);
        [output] = cube.product(fourth).0;
        others = others + scale_all(&mut x[3 * V..], &diagonal[3 * V..], sum);
        [x[0]] = input.0;
    }
}

/// Multiplies each word by its entry of the diagonal and adds `sum`. Returns their new sum.
#[inline(always)]
fn scale_all<S: Madd>(
    words: &mut [Split<S>],
    diagonal: &[[[u64; 2]; 2]],
    sum: Split<S>,
) -> Split<S> {
    let mut total = Split::ZERO;
    for (word, entry) in words.iter_mut().zip(diagonal) {
        *word = scale(*word, entry, sum);
        total = total + *word;
    }
    total
}
