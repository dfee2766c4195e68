//! Poseidon2 on Goldilocks, with a state in each lane.

use core::hint::black_box;

use super::goldilocks::{Factor, Split, add, factors, mul_add_epsilon, split_product};
use super::{Simd, each};
use crate::Goldilocks;
use crate::kernels::Poseidon2;
use crate::kernels::goldilocks::Factors;

/// Permutes as many states at a time as there are lanes, and returns those left over.
#[inline(always)]
pub(crate) fn in_lanes<'a, S: Simd>(
    kernel: &Poseidon2,
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    match kernel.diagonal.len() {
        _ if !kernel.has_m4 => states,
        8 => at_width::<S, 8, 2>(kernel, states),
        12 => at_width::<S, 12, 3>(kernel, states),
        _ => at_width::<S, 16, 4>(kernel, states),
    }
}

/// A state has `T` = 4·`V` words.
#[inline(always)]
fn at_width<'a, S: Simd, const T: usize, const V: usize>(
    kernel: &Poseidon2,
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    let mut groups = states.as_chunks_mut::<T>().0.chunks_exact_mut(S::LANES);
    let external = kernel.external_halves.as_chunks::<T>().0;
    let (first, last) = external.split_at(external.len() / 2);
    for group in &mut groups {
        let mut x = [Split::ZERO; T];
        for i in 0..T {
            x[i] = Split::of(S::from_fn(|lane| group[lane][i].into()));
        }
        external_matrix(&mut x, Split::p(80));
        external_rounds::<S, T, V>(&mut x, first);
        internal_rounds::<S, V>(&mut x, kernel);
        external_rounds::<S, T, V>(&mut x, last);
        for i in 0..T {
            let words = x[i].join();
            for (lane, state) in group.iter_mut().enumerate() {
                state[i] = Goldilocks::from_canonical(words.lane(lane));
            }
        }
    }
    groups.into_remainder().as_flattened_mut()
}

#[inline(always)]
fn splat<S: Simd>(constant: Goldilocks) -> S {
    S::splat(constant.into())
}

#[inline(always)]
fn external_rounds<S: Simd, const T: usize, const V: usize>(x: &mut [Split<S>; T], constants: &[[[u64; 2]; T]]) {
    for constants in constants {
        // Each pass is a row of short, independent chains, which the processor overlaps.
        let (mut words, mut squares) = ([[S::ZERO; V]; 4], [[S::ZERO; V]; 4]);
        for q in 0..4 {
            words[q] = each!(i => {
                let [low, high] = constants[V * q + i];
                (x[V * q + i] + Split { low: S::splat(low), high: S::splat(high) }).join()
            });
            squares[q] = words[q].squared();
        }
        for q in 0..4 {
            words[q] = words[q].product(squares[q]);
        }
        for square in &mut squares {
            *square = square.squared();
        }
        for q in 0..4 {
            x[V * q..][..V].copy_from_slice(&split_product(words[q], squares[q]));
        }
        // Adding 80·p makes the images of signed products positive. They stay below 2⁴¹.
        external_matrix(x, Split::p(80));
    }
}

/// Multiplies by the matrix, whose rows sum to at most 80, and adds `bias` to each word.
#[inline(always)]
pub(crate) fn external_matrix<S: Simd, const T: usize>(x: &mut [Split<S>; T], bias: Split<S>) {
    let mut sums = [bias; 4];
    for block in x.as_chunks_mut::<4>().0 {
        let [a, b, c, d] = *block;
        let (ab, cd) = (a + b, c + d);
        let (upper, lower) = (ab + (d + d), cd + (b + b));
        let (second, fourth) = ((ab + ab) + (ab + ab) + lower, (cd + cd) + (cd + cd) + upper);
        *block = [upper + second, second, lower + fourth, fourth];
        for i in 0..4 {
            sums[i] = sums[i] + block[i];
        }
    }
    for i in 0..T {
        x[i] = x[i] + sums[i % 4];
    }
}

#[inline(always)]
fn internal_rounds<S: Simd, const V: usize>(state: &mut [Split<S>], kernel: &Poseidon2) {
    let Some((&first, later)) = kernel.internal_constants.split_first() else { return };
    let diagonal = &kernel.diagonal_halves.as_chunks::<V>().0[..4];
    let mut x = [[S::ZERO; V]; 4];
    for (word, split) in x.as_flattened_mut().iter_mut().zip(&*state) {
        *word = split.join();
    }
    [x[0][0]] = add([x[0][0]], [splat(first)]).seventh_power();
    let mut sum = Split::sum(x.as_flattened()) + Split::minus_epsilon();
    for &constant in later {
        // Hidden from the compiler, the words stay in memory and are not spilled halfway through.
        let (x, diagonal) = (black_box(&mut x), &black_box(diagonal)[..4]);
        let addends = [Split::of(sum.join()); V];
        let with_constant = Split::of((sum + Split::of(splat(constant))).join());
        // The next S-box is one long chain. Its steps go between the quarters of the state.
        scale(&mut x[0], &diagonal[0], each!(i => if i == 0 { with_constant } else { addends[i] }));
        let input = [x[0][0]];
        let square = input.squared();
        scale(&mut x[1], &diagonal[1], addends);
        let (cube, fourth) = (square.product(input), square.squared());
        scale(&mut x[2], &diagonal[2], addends);
        let output = cube.product(fourth);
        scale(&mut x[3], &diagonal[3], addends);
        [x[0][0]] = output;
        sum = Split::sum(x.as_flattened()) + Split::minus_epsilon();
    }
    for (quarter, diagonal) in x.iter_mut().zip(diagonal) {
        scale(quarter, diagonal, [Split::of(sum.join()); V]);
    }
    for (split, &word) in state.iter_mut().zip(x.as_flattened()) {
        *split = Split::of(word);
    }
}

/// Multiplies each word by its entry of the diagonal, and adds its addend + ε.
#[inline(always)]
fn scale<S: Simd, const V: usize>(words: &mut [S; V], diagonal: &[[u64; 2]; V], addends: [Split<S>; V]) {
    let diagonal = each!(i => Factor { low: S::splat(diagonal[i][0]), high: S::splat(diagonal[i][1]) });
    *words = mul_add_epsilon(factors(*words), diagonal, addends);
}
