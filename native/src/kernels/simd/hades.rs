//! Poseidon on Goldilocks with a matrix of small entries, and a state in each lane.

use super::goldilocks::{Split, add, canonical};
use super::{Simd, each};
use crate::Goldilocks;
use crate::kernels::goldilocks::Factors;
use crate::kernels::{Hades, SmallMatrix};

/// Permutes as many states at a time as there are lanes, and returns those left over.
#[inline(always)]
pub(crate) fn in_lanes<'a, S: Simd>(
    hades: &Hades<Goldilocks>,
    mds: &SmallMatrix,
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    match mds.size {
        12 => at_width::<S, 12, 3>(hades, mds, states),
        _ => states,
    }
}

/// A state has `T` words, as `V` quads.
#[inline(always)]
fn at_width<'a, S: Simd, const T: usize, const V: usize>(
    hades: &Hades<Goldilocks>,
    mds: &SmallMatrix,
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    let mut groups = states.as_chunks_mut::<T>().0.chunks_exact_mut(S::LANES);
    for group in &mut groups {
        let mut x = [[S::ZERO; 4]; V];
        for (i, word) in x.as_flattened_mut().iter_mut().enumerate() {
            [*word] = add([S::from_fn(|lane| group[lane][i].into())], [S::splat(hades.first[i].into())]);
        }
        let phases = [(&hades.halves[0], true), (&hades.middle, false), (&hades.halves[1], true)];
        for (constants, is_full) in phases {
            for constants in constants.as_chunks::<T>().0 {
                if is_full {
                    for quad in &mut x {
                        *quad = quad.seventh_power();
                    }
                } else {
                    [x[0][0]] = [x[0][0]].seventh_power();
                }
                affine::<S, T, V>(&mut x, mds, constants);
            }
        }
        for (i, &word) in x.as_flattened().iter().enumerate() {
            let words = canonical(word);
            for (lane, state) in group.iter_mut().enumerate() {
                state[i] = Goldilocks::from_canonical(words.lane(lane));
            }
        }
    }
    groups.into_remainder().as_flattened_mut()
}

#[inline(always)]
fn affine<S: Simd, const T: usize, const V: usize>(
    x: &mut [[S; 4]; V],
    mds: &SmallMatrix,
    constants: &[Goldilocks; T],
) {
    let mut sums = [[Split::ZERO; 4]; V];
    for (sum, &constant) in sums.as_flattened_mut().iter_mut().zip(constants) {
        *sum = Split::of(S::splat(constant.into()));
    }
    // The first word comes last, since a partial round takes longest over it.
    for (&word, column) in x.as_flattened().iter().zip(&mds.entries.as_chunks::<V>().0[..T]).rev() {
        let high = word.high_as_factor();
        sums = each!(q => {
            let mut quad = sums[q];
            for (sum, entry) in quad.iter_mut().zip(column[q].0) {
                let entry = S::splat(entry);
                *sum = *sum + Split { low: entry.mul_low(word), high: entry.mul_low(high) };
            }
            quad
        });
    }
    for (word, sum) in x.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        *word = sum.join();
    }
}
