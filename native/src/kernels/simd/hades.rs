//! Poseidon on Goldilocks with a matrix of small entries, and one state lying along the vectors.

use core::array::from_fn;
use core::hint::black_box;

use super::each;
use super::goldilocks::{Split, add};
use super::scalar::Scalar;
use super::state::{Shuffle, add_column, halves, layer, load, store};
use crate::Goldilocks;
use crate::kernels::goldilocks::Factors;
use crate::kernels::hades::SmallHades;
use crate::kernels::leaps::{Column, Leaps, STEPS, WIDTH};

/// Permutes each state by itself, and needs BMI2. Eight words fill `U` vectors, a state fills `V`,
/// and the outputs of a leap fill `W`.
#[inline(always)]
pub(crate) fn singly<S: Shuffle, const U: usize, const V: usize, const W: usize>(
    hades: &SmallHades,
    states: &mut [Goldilocks],
) {
    for state in states.as_chunks_mut::<WIDTH>().0 {
        let mut x = add(load::<S, V>(state), load(&hades.first));
        for round in 0..2 * hades.half {
            let last = x[U];
            let last = black_box(&last);
            let inputs = Shared::<S, U>(from_fn(|i| x[i]), from_fn(|i| Scalar(last.lane(i))));
            let Shared(vectors, scalars) = inputs.seventh_power();
            x[..U].copy_from_slice(&vectors);
            x[U] = S::from_fn(|lane| scalars[lane % 4].0);
            if let Some(index) = hades.layer_after(round) {
                x = layer::<S, WIDTH, V>(&hades.layers, index, x);
                continue;
            }
            let ([long, short], mut first) = (&hades.leaps, x[0].lane(0));
            for offsets in &long.offsets {
                x = leap::<S, V, W>(long, STEPS, offsets, x, &mut first);
            }
            x = leap::<S, V, W>(short, short.steps, &short.offsets[0], x, &mut first);
        }
        store(x, state);
    }
}

/// Eight words in vectors and four in scalar registers, which keeps more of the processor busy.
#[derive(Clone, Copy)]
struct Shared<S, const U: usize>([S; U], [Scalar; 4]);

impl<S: Shuffle, const U: usize> Shared<S, U> {
    /// `vectors` beside the products of `a` and `b`. Pinning makes the two kinds of work alternate.
    #[inline(always)]
    fn beside(mut vectors: [S; U], a: [Scalar; 4], b: [Scalar; 4]) -> Self {
        let scalars =
            [a[0].product(b[0]), a[1].product(b[1]), a[2].product(b[2]), a[3].product(b[3])];
        for vector in &mut vectors {
            *vector = vector.pinned();
        }
        Self(vectors, scalars)
    }
}

impl<S: Shuffle, const U: usize> Factors for Shared<S, U> {
    #[inline(always)]
    fn product(self, other: Self) -> Self {
        Self::beside(self.0.product(other.0), self.1, other.1)
    }

    #[inline(always)]
    fn squared(self) -> Self {
        Self::beside(self.0.squared(), self.1, self.1)
    }
}

/// The S-boxes form one long chain, so the `first` word stays in a scalar register, where they have
/// the least delay. The vectors do the rest of the leap between its links.
#[inline(always)]
fn leap<S: Shuffle, const V: usize, const W: usize>(
    leaps: &Leaps,
    steps: usize,
    [low, high]: &[Column; 2],
    x: [S; V],
    first: &mut u64,
) -> [S; V] {
    // Hidden from the compiler, the entries are read where they lie and not copied to the stack.
    let (words, leaps) = (&halves(&x)[1..WIDTH], black_box(leaps));
    let mut sums = [Split::ZERO; W];
    for (i, sum) in sums.iter_mut().enumerate() {
        *sum = Split { low: S::nth(low, i), high: S::nth(high, i) };
    }
    // The chain waits for the last vector, which has the words' share of each S-box's input.
    for (column, word) in leaps.words.iter().zip(words) {
        add_column(&mut sums[W - 1..], column, W - 1, word);
    }
    let shares = sums[W - 1];
    let (shares, mut firsts) = (black_box(&shares), [0; STEPS]);
    macro_rules! unrolled {
        ($($step:literal)+) => {$(
            if $step < steps {
                firsts[$step] = *first;
                let lane = S::LANES - STEPS + $step;
                let mut input = u128::from(shares.low.lane(lane)) + (u128::from(shares.high.lane(lane)) << 32);
                for earlier in 0..$step + 1 {
                    input += u128::from(firsts[earlier]) * u128::from(leaps.echoes[$step - earlier]);
                }
                let word = [*first as u32, (*first >> 32) as u32];
                add_column(&mut sums[..V], &leaps.firsts[$step], 0, &word);
                *first = Scalar::of(input).seventh_power().0;
            }
            for word in 4 * $step..(4 * $step + 4).min(WIDTH - 1) {
                add_column(&mut sums[..W - 1], &leaps.words[word], 0, &words[word]);
            }
        )+};
    }
    unrolled!(0 1 2 3);
    each!(i => sums[i].join_wide())
}
