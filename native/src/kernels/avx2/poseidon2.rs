//! Poseidon2 on Goldilocks, with each of four states in a lane of its own.

use super::goldilocks::{Split, canonical, mul_add};
use super::vector::Vector;
use crate::Goldilocks;
use crate::kernels::roots::Factors;

/// Permutes four states at a time, and returns those left over.
#[target_feature(enable = "avx2")]
pub(super) fn permute<'a, const T: usize>(
    [external, internal, diagonal]: [&[Goldilocks]; 3],
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    let (groups, rest) = states.as_chunks_mut::<T>().0.as_chunks_mut::<4>();
    let (external, diagonal) = (external.as_chunks::<T>().0, &diagonal[..T]);
    let (first, last) = external.split_at(external.len() / 2);
    for group in groups {
        let mut x = [Split::ZERO; T];
        for i in 0..T {
            let word = |lane: usize| u64::from(group[lane][i]);
            x[i] = Split::of(Vector::new([word(0), word(1), word(2), word(3)]));
        }
        external_matrix(&mut x);
        external_rounds(&mut x, first);
        internal_rounds(&mut x, internal, diagonal);
        external_rounds(&mut x, last);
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
fn external_rounds<const T: usize>(x: &mut [Split; T], constants: &[[Goldilocks; T]]) {
    for constants in constants {
        // Four S-boxes in step hide each other's waits.
        for (block, constants) in x.chunks_exact_mut(4).zip(constants.chunks_exact(4)) {
            let mut words = [Vector::ZERO; 4];
            for i in 0..4 {
                words[i] = (block[i] + Split::of(splat(constants[i]))).join();
            }
            words = words.seventh_power();
            for i in 0..4 {
                block[i] = Split::of(words[i]);
            }
        }
        external_matrix(x);
    }
}

/// Its rows sum to at most 80, so parts of 32 bits grow to under 2³⁹.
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
fn internal_rounds<const T: usize>(
    state: &mut [Split; T],
    constants: &[Goldilocks],
    diagonal: &[Goldilocks],
) {
    let mut x = [Vector::ZERO; T];
    for i in 0..T {
        x[i] = state[i].join();
    }
    for &constant in constants {
        x[0] = (Split::of(x[0]) + Split::of(splat(constant))).join().seventh_power();
        let mut sum = Split::ZERO;
        for i in (0..T).rev() {
            sum = sum + Split::of(x[i]);
        }
        let sum = Split::of(sum.join());
        for i in 0..T {
            x[i] = mul_add(x[i], splat(diagonal[i]), sum);
        }
    }
    for i in 0..T {
        state[i] = Split::of(x[i]);
    }
}
