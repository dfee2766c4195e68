//! Poseidon on Goldilocks with a matrix of small entries, and a state in each lane.

use super::goldilocks::{Factor, Split, add, canonical, factors};
use super::{Simd, each};
use crate::Goldilocks;
use crate::kernels::goldilocks::Factors;
use crate::kernels::hades::SmallHades;
use crate::kernels::leaps::{Column, Leaps, STEPS, WIDTH};

/// Permutes as many states at a time as there are lanes, and returns those left over.
#[inline(always)]
pub(crate) fn in_lanes<'a, S: Simd>(
    hades: &SmallHades,
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    let mut groups = states.as_chunks_mut::<WIDTH>().0.chunks_exact_mut(S::LANES);
    for group in &mut groups {
        let mut x = [S::ZERO; WIDTH];
        for (i, word) in x.iter_mut().enumerate() {
            [*word] =
                add([S::from_fn(|lane| group[lane][i].into())], [S::splat(hades.first[i].into())]);
        }
        for round in 0..2 * hades.half {
            for quad in x.as_chunks_mut::<4>().0 {
                *quad = quad.seventh_power();
            }
            let Some(index) = hades.layer_after(round) else {
                for (index, (leaps, offsets)) in hades.each_leap().enumerate() {
                    if index > 0 {
                        [x[0]] = [x[0]].seventh_power();
                    }
                    leap(&mut x, leaps, offsets);
                }
                continue;
            };
            leap(&mut x, &hades.full, &hades.full.offsets[index]);
        }
        for (i, &word) in x.iter().enumerate() {
            let words = canonical(word);
            for (lane, state) in group.iter_mut().enumerate() {
                state[i] = Goldilocks::from_canonical(words.lane(lane));
            }
        }
    }
    groups.into_remainder().as_flattened_mut()
}

#[inline(always)]
fn leap<S: Simd>(x: &mut [S; WIDTH], leaps: &Leaps, offsets: &[Column; 2]) {
    let (words, mut firsts) = (factors(*x), factors([x[0]; STEPS]));
    for step in 1..leaps.steps {
        let input = outputs::<S, 1>(leaps, offsets, WIDTH + step - 1, &words, &firsts[..step]);
        [firsts[step]] = factors(input.seventh_power());
    }
    for (i, quad) in x.as_chunks_mut().0.iter_mut().enumerate() {
        *quad = outputs::<S, 4>(leaps, offsets, 4 * i, &words, &firsts[..leaps.steps]);
    }
}

/// `V` outputs of a leap, from number `start` on.
#[inline(always)]
fn outputs<S: Simd, const V: usize>(
    leaps: &Leaps,
    [low, high]: &[Column; 2],
    start: usize,
    words: &[Factor<S>; WIDTH],
    firsts: &[Factor<S>],
) -> [S; V] {
    let entry = |column: &Column, i: usize| S::splat(column[start / 8].0[start % 8 + i]);
    let mut sums = each!(i => Split { low: entry(low, i), high: entry(high, i) });
    for (columns, inputs) in [(&leaps.words[..], &words[1..]), (&leaps.firsts[..], firsts)] {
        for (column, input) in columns.iter().zip(inputs) {
            sums = each!(i => {
                let entry = entry(column, i);
                sums[i] + Split { low: entry.mul_low(input.low), high: entry.mul_low(input.high) }
            });
        }
    }
    each!(i => sums[i].join_wide())
}
