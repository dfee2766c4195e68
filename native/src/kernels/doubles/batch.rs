//! Poseidon2 with a state in each lane.
//!
//! An external matrix multiplies a bound by at most 49, so the S-boxes see words below 2³⁷.

use super::Doubles;
use super::modulus::Modulus;
use super::vectors::Rows;
use crate::kernels::small_poseidon2::{Half, MAX_WORDS, Offset, SmallPoseidon2, Term};

/// The vectors of states in a group. The external rounds take them in turn, so that none waits for its
/// sums. The internal rounds take them in step.
const VECTORS: usize = 4;

/// Four words of each vector of a group.
type Block<V> = [[V; VECTORS]; 4];

struct Group<V> {
    blocks: [Block<V>; MAX_WORDS / 4],
    /// The sum of the blocks, which the external matrix has yet to add to each.
    owed: Block<V>,
    /// How many vectors are in use.
    vectors: usize,
}

/// Permutes as many states as fill whole vectors, and returns the rest.
pub(in crate::kernels) fn permute<'a, V: Rows>(
    kernel: &SmallPoseidon2,
    states: &'a mut [u32],
) -> &'a mut [u32] {
    macro_rules! apart {
        ($work:expr) => {
            V::apart(
                #[inline(always)]
                || $work,
            )
        };
    }
    let words = V::LANES * kernel.width;
    let (states, rest) = states.split_at_mut(states.len() / words * words);
    if states.is_empty() {
        return rest;
    }
    let zeros = [[V::ZERO; VECTORS]; 4];
    let group = &mut Group { blocks: [zeros; _], owed: zeros, vectors: 0 };
    for states in states.chunks_mut(VECTORS * words) {
        match kernel.width {
            16 => apart!(group.load::<16>(&kernel.halves[0].constants, states)),
            _ => apart!(group.load::<24>(&kernel.halves[0].constants, states)),
        }
        for (index, half) in kernel.halves.iter().enumerate() {
            if index == 1 {
                apart!(group.internal_rounds(kernel));
            }
            match kernel.alpha {
                3 => apart!(group.external_rounds::<3>(kernel, half)),
                5 => apart!(group.external_rounds::<5>(kernel, half)),
                _ => apart!(group.external_rounds::<7>(kernel, half)),
            }
        }
        match kernel.width {
            16 => apart!(group.store::<16>(kernel, states)),
            _ => apart!(group.store::<24>(kernel, states)),
        }
    }
    rest
}

impl<V: Rows> Group<V> {
    /// Takes in states, and applies the first matrix and the first constants.
    #[inline(always)]
    fn load<const WIDTH: usize>(&mut self, constants: &[f64], states: &[u32]) {
        let constants = &constants.as_chunks().0[..WIDTH / 4];
        self.vectors = states.len() / (V::LANES * WIDTH);
        for (i, states) in (0..VECTORS).zip(states.chunks_exact(V::LANES * WIDTH)) {
            let mut total = [V::ZERO; 4];
            for (index, &constants) in constants.iter().enumerate() {
                let words = mix(V::load(&states[4 * index..], WIDTH), &mut total);
                set_words(&mut self.blocks[index], i, words.add(splat_each(constants)));
            }
            set_words(&mut self.owed, i, total);
        }
    }

    #[inline(always)]
    fn store<const WIDTH: usize>(&self, kernel: &SmallPoseidon2, states: &mut [u32]) {
        let modulus = Modulus::new(kernel.p);
        for (i, states) in (0..VECTORS).zip(states.chunks_exact_mut(V::LANES * WIDTH)) {
            for (index, block) in self.blocks[..WIDTH / 4].iter().enumerate() {
                let words = words(block, i).add(words(&self.owed, i));
                let words = modulus.times(words, kernel.rescale[1]);
                V::store(words, kernel.p, &mut states[4 * index..], WIDTH);
            }
        }
    }

    #[inline(always)]
    fn external_rounds<const ALPHA: u64>(&mut self, kernel: &SmallPoseidon2, half: &Half) {
        let modulus = Modulus::new(kernel.p);
        for offsets in half.offsets.chunks(kernel.width / 4) {
            for i in 0..self.vectors.min(VECTORS) {
                let (owed, mut total) = (words(&self.owed, i), [V::ZERO; 4]);
                for (block, &Offset { base, rounder }) in self.blocks.iter_mut().zip(offsets) {
                    let offset = Offset { base: splat_each(base), rounder: splat_each(rounder) };
                    let powers = modulus.power_plus(words(block, i).add(owed), ALPHA, offset);
                    set_words(block, i, mix(powers, &mut total));
                }
                set_words(&mut self.owed, i, total);
            }
        }
    }

    /// Also adds the constants of the next external round.
    #[inline(always)]
    fn internal_rounds(&mut self, kernel: &SmallPoseidon2) {
        let (modulus, x) = (&Modulus::new(kernel.p), self.blocks.as_flattened_mut());
        let others = enter_terms(kernel, modulus, x, &self.owed);
        recur(kernel, modulus, x, others);
        leave_terms(kernel, modulus, x);
        self.owed = [[V::ZERO; VECTORS]; 4];
    }
}

#[inline(always)]
fn words<V: Copy>([a, b, c, d]: &Block<V>, vector: usize) -> [V; 4] {
    [a[vector], b[vector], c[vector], d[vector]]
}

#[inline(always)]
fn set_words<V>([a, b, c, d]: &mut Block<V>, vector: usize, words: [V; 4]) {
    [a[vector], b[vector], c[vector], d[vector]] = words;
}

#[inline(always)]
fn splat_each<V: Doubles>([a, b, c, d]: [f64; 4]) -> [V; 4] {
    [V::splat(a), V::splat(b), V::splat(c), V::splat(d)]
}

/// Multiplies four words by circ(2, 3, 1, 1), and adds them to `total`.
#[inline(always)]
fn mix<V: Doubles>([a, b, c, d]: [V; 4], total: &mut [V; 4]) -> [V; 4] {
    let (front, back, two) = (a.add(b), c.add(d), V::splat(2.0));
    let (left, right) = (front.add(back).add(b), front.add(back).add(d));
    let words = [left.add(front), c.mul_add(two, left), right.add(back), a.mul_add(two, right)];
    *total = total.add(words);
    words
}

/// Puts the terms in the places of their words, and returns the sum of all words but the first.
#[inline(always)]
fn enter_terms<V: Doubles>(kernel: &SmallPoseidon2, modulus: &Modulus<V>, x: &mut [V], owed: &[V; 4]) -> V {
    x[0] = modulus.times(x[0].add(owed[0]), kernel.rescale[0]);
    let mut others = V::ZERO;
    for &term in &kernel.terms {
        match term {
            Term::Word(at) => {
                x[at] = modulus.times(x[at].add(owed[at % 4]), kernel.rescale[0]);
                others = others.add(x[at]);
            }
            Term::Pair([a, b], [of_sum, of_gap]) => {
                let (left, right) = (x[a].add(owed[a % 4]), x[b].add(owed[b % 4]));
                x[a] = modulus.times(left.add(right), of_sum);
                others = x[a].mul_add(V::splat(2.0), others);
                x[b] = modulus.times(left.sub(right), of_gap);
            }
        }
    }
    others
}

#[inline(always)]
fn recur<V: Doubles>(kernel: &SmallPoseidon2, modulus: &Modulus<V>, x: &mut [V], mut others: V) {
    let (own_factor, mut first) = (V::splat(kernel.diagonal[0].0 + 1.0), x[0]);
    for (round, (&constant, &due)) in kernel.internal.iter().zip(&kernel.reductions).enumerate() {
        let power = modulus.power(first.add(V::splat(constant)), kernel.alpha);
        let rest = modulus.reduce(others);
        let (steps, sum) = (&kernel.steps[round % 2], rest.add(power));
        (first, others) = (power.mul_add(own_factor, rest), V::ZERO);

        // These products need no sum, and so fill the wait for the S-box.
        for step in &steps.reduced {
            x[step.at] = modulus.times(x[step.at], step.factor).add(sum);
            others = x[step.at].mul_add(V::splat(step.weight), others);
        }
        for step in &steps.small {
            x[step.at] = x[step.at].mul_add(V::splat(step.factor), sum);
            others = x[step.at].mul_add(V::splat(step.weight), others);
        }
        for step in &steps.halving {
            x[step.at] = modulus.integer(x[step.at].mul_add(V::splat(step.factor), sum));
            others = x[step.at].mul_add(V::splat(step.weight), others);
        }

        let mut due = due;
        while due != 0 {
            let word = &mut x[due.trailing_zeros() as usize];
            (*word, due) = (modulus.reduce(*word), due & (due - 1));
        }
    }
    x[0] = first;
}

#[inline(always)]
fn leave_terms<V: Doubles>(kernel: &SmallPoseidon2, modulus: &Modulus<V>, x: &mut [V]) {
    let (constants, parity) = (&kernel.halves[1].constants, kernel.internal.len() % 2);
    x[0] = x[0].add(V::splat(constants[0]));
    for &term in &kernel.terms {
        match term {
            Term::Word(at) => x[at] = x[at].add(V::splat(constants[at])),
            Term::Pair(places @ [a, b], _) => {
                let mean = x[places[parity]];
                let gap = modulus.times(x[places[1 - parity]], kernel.diagonal[a]);
                x[a] = mean.add(V::splat(constants[a])).add(gap);
                x[b] = mean.add(V::splat(constants[b])).sub(gap);
            }
        }
    }
}
