//! Poseidon2 on Goldilocks: one state along the vectors, or four states in a lane each.

use core::hint::black_box;

use super::goldilocks::{Split, add, affine, canonical, each, load, mul_add_epsilon, split_product, store};
use super::vector::Vector;
use crate::Goldilocks;
use crate::kernels::Poseidon2;
use crate::kernels::goldilocks::{EPSILON, reduce_wide};
use crate::kernels::roots::Factors;

/// Permutes each state of 4·`V` words by itself.
#[target_feature(enable = "avx2")]
pub(super) fn singly<const V: usize>(kernel: &Poseidon2, states: &mut [Goldilocks]) {
    let mds = &kernel.external_matrix;
    let halves = kernel.external_constants.chunks_exact(kernel.external_constants.len() / 2);
    for state in states.chunks_exact_mut(4 * V) {
        let mut x = load::<V>(state);
        for (half, constants) in halves.clone().enumerate() {
            let first = load(constants);
            x = if half == 0 { affine(mds, x, first) } else { add(internal_rounds_singly(kernel, x), first) };
            for round in 1..=constants.len() / (4 * V) {
                let rest = &constants[4 * V * round..];
                let next = if rest.is_empty() { [Vector::ZERO; V] } else { load(rest) };
                x = affine(mds, x.seventh_power(), next);
            }
        }
        store(x, state);
    }
}

/// The first word stays in a scalar register, where its S-box has the least delay. Meanwhile the
/// vectors update the others, with a zero in its place.
#[inline(always)]
fn internal_rounds_singly<const V: usize>(kernel: &Poseidon2, mut x: [Vector; V]) -> [Vector; V] {
    const OTHERS: Vector = Vector::new([0, !0, !0, !0]);
    let wide = |constant: Goldilocks| u128::from(u64::from(constant));
    let minus_epsilon = wide(-Goldilocks::from_canonical(EPSILON));
    let (diagonal, corner) = (load(&kernel.diagonal), wide(kernel.diagonal[0] + 1.into()));
    // Below p·2⁶⁴ + 2⁶⁹, which leaves room for a constant.
    let mut first = u128::from(x[0].lanes()[0]);
    for &constant in &kernel.internal_constants {
        x[0] = x[0] & OTHERS;
        let others = Split::sum(&x).total();
        let output = u128::from([reduce_wide(first + wide(constant))].seventh_power()[0]);
        first = output * corner + others;
        let sum = Vector::splat(reduce_wide(output + others + minus_epsilon));
        x = mul_add_epsilon(x, diagonal, [Split::of(sum); V]);
    }
    x[0] = (x[0] & OTHERS) | Vector::new([reduce_wide(first), 0, 0, 0]);
    x
}

/// Permutes four states of `T` = 4·`V` words at a time, and returns those left over.
#[target_feature(enable = "avx2")]
pub(super) fn in_lanes<'a, const T: usize, const V: usize>(
    kernel: &Poseidon2,
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    let (groups, rest) = states.as_chunks_mut::<T>().0.as_chunks_mut::<4>();
    let external = kernel.external_constants.as_chunks::<T>().0;
    let (first, last) = external.split_at(external.len() / 2);
    for group in groups {
        let mut x = [Split::ZERO; T];
        for i in 0..T {
            let word = |lane: usize| u64::from(group[lane][i]);
            x[i] = Split::of(Vector::new([word(0), word(1), word(2), word(3)]));
        }
        external_matrix(&mut x);
        external_rounds::<T, V>(&mut x, first);
        internal_rounds::<V>(&mut x, kernel);
        external_rounds::<T, V>(&mut x, last);
        for i in 0..T {
            for (state, lane) in group.iter_mut().zip(canonical(x[i].join()).lanes()) {
                state[i] = Goldilocks::from_canonical(lane);
            }
        }
    }
    rest.as_flattened_mut()
}

#[inline(always)]
fn splat(constant: Goldilocks) -> Vector {
    Vector::splat(constant.into())
}

#[inline(always)]
fn external_rounds<const T: usize, const V: usize>(x: &mut [Split; T], constants: &[[Goldilocks; T]]) {
    for constants in constants {
        // Each pass is a row of short, independent chains, which the processor overlaps.
        let (mut words, mut squares) = ([[Vector::ZERO; V]; 4], [[Vector::ZERO; V]; 4]);
        for q in 0..4 {
            words[q] = each!(i => (x[V * q + i] + Split::of(splat(constants[V * q + i]))).join());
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
        external_matrix(x);
    }
}

/// Its rows sum to at most 80, so parts of 34 bits grow to under 2⁴¹.
#[inline(always)]
fn external_matrix<const T: usize>(x: &mut [Split; T]) {
    let mut sums = [Split::ZERO; 4];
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
fn internal_rounds<const V: usize>(state: &mut [Split], kernel: &Poseidon2) {
    let Some((&first, later)) = kernel.internal_constants.split_first() else { return };
    let diagonal = &kernel.diagonal.as_chunks::<V>().0[..4];
    let mut x = [[Vector::ZERO; V]; 4];
    for (word, split) in x.as_flattened_mut().iter_mut().zip(&*state) {
        *word = split.join();
    }
    [x[0][0]] = add([x[0][0]], [splat(first)]).seventh_power();
    let mut sum = Split::sum(x.as_flattened()) + Split::MINUS_EPSILON;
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
        sum = Split::sum(x.as_flattened()) + Split::MINUS_EPSILON;
    }
    for (quarter, factors) in x.iter_mut().zip(diagonal) {
        scale(quarter, factors, [Split::of(sum.join()); V]);
    }
    for (split, &word) in state.iter_mut().zip(x.as_flattened()) {
        *split = Split::of(word);
    }
}

/// Multiplies each word by its factor, and adds its addend + ε.
#[inline(always)]
fn scale<const V: usize>(words: &mut [Vector; V], factors: &[Goldilocks; V], addends: [Split; V]) {
    *words = mul_add_epsilon(*words, each!(i => splat(factors[i])), addends);
}
