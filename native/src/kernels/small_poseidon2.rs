//! Plonky3's form of Poseidon2 on the fields of 31 bits, as the kernels in `doubles` take it.
//!
//! **Scale.** An element comes as x·R. The S-box takes λ·x to λᵅ·xᵅ, so the external rounds run on
//! any multiple of the state, with their constants scaled alike. The internal rounds need λ = 1.
//!
//! **Constants.** A product can add a constant at no cost. So each external round's S-boxes add the next
//! round's constants, taken back through the matrix.
//!
//! **Pairs.** If the words a and b have d and −d on the diagonal, let u = (a + b)/2. With s the sum of
//! all words, u(r + 1) = d²·u(r − 1) + s(r), and (a − b)/2 is d·u(r − 1). So the two words cost one
//! product in a round. Their places hold the last two values of u, and a round replaces the older.

use alloc::vec::Vec;

use crate::Field;

/// The widest state.
pub(super) const MAX_WORDS: usize = 24;
/// Adding this rounds a number below 2⁵¹ to an integer.
pub(super) const ROUNDER: u64 = 3 << 51;
/// The bound on a word during the internal rounds. Its product with a constant is then below 2⁷⁶.
const WORD_BOUND: f64 = (1u64 << 45) as f64;
/// The bound after them, under which the square of a pair's sum is below 2⁷⁶ too.
const LAST_BOUND: f64 = (1u64 << 36) as f64;
/// The bound on a reduced product, and on the sum of all words.
const REDUCED: f64 = (1u64 << 32) as f64;

/// The parameters, as doubles.
#[derive(Clone, Debug)]
pub(crate) struct SmallPoseidon2 {
    pub(super) p: u32,
    pub(super) alpha: u64,
    pub(super) width: usize,
    /// The external rounds before the internal ones, and after.
    pub(super) halves: [Half; 2],
    pub(super) internal: Vec<f64>,
    pub(super) diagonal: Vec<Factor>,
    /// What takes the scale to 1 before the internal rounds, and to R at the end.
    pub(super) rescale: [Factor; 2],
    /// Word 0 is in none of them.
    pub(super) terms: Vec<Term>,
    /// For the even internal rounds, and for the odd ones.
    pub(super) steps: [Steps; 2],
    /// For each internal round, a bit for each word that must be reduced after it.
    pub(super) reductions: Vec<u32>,
}

/// Half of the external rounds.
#[derive(Clone, Debug)]
pub(super) struct Half {
    /// The constants of the first.
    pub(super) constants: Vec<f64>,
    /// For each block of each round, what its S-boxes add.
    pub(super) offsets: Vec<Offset<[f64; 4]>>,
}

/// A constant c as a product adds it: a multiple of 2³¹ that is c mod p, and the integer that is nearest
/// to that over p. The second lies just above [`ROUNDER`], and rounds as that does.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offset<V> {
    pub(super) base: V,
    pub(super) rounder: V,
}

/// A constant from −p/2 to p/2, and the same over p.
#[derive(Clone, Copy, Debug)]
pub(super) struct Factor(pub(super) f64, pub(super) f64);

/// A word of the internal rounds, or a pair.
#[derive(Clone, Copy, Debug)]
pub(super) enum Term {
    Word(usize),
    /// The factors take a + b to u(0), and a − b to u(−1).
    Pair([usize; 2], [Factor; 2]),
}

/// A step for each term, by the way in which it multiplies.
#[derive(Clone, Debug, Default)]
pub(super) struct Steps {
    /// By a small integer, with no reduction.
    pub(super) small: Vec<Step<f64>>,
    /// By ±1/2ᵏ as a real number, where 2ᵏ divides p − 1.
    pub(super) halving: Vec<Step<f64>>,
    pub(super) reduced: Vec<Step<Factor>>,
}

/// Replaces the word `at` by its product with a constant, plus the sum.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step<T> {
    pub(super) at: usize,
    pub(super) factor: T,
    /// How often the word counts in the next sum.
    pub(super) weight: f64,
}

impl SmallPoseidon2 {
    /// The kernel, if the field, the width and the diagonal have one.
    pub(crate) fn new<F: Field>(constants: [&Vec<F>; 3]) -> Option<Self> {
        if !const { F::IS_SMALL } {
            return None;
        }
        let integers =
            |words: &Vec<F>| Vec::from_iter(words.iter().map(|it| it.to_limbs()[0] as i64));
        let r = super::casts::small_residues(&mut [F::ONE])[0];
        Plan { p: F::MODULUS[0] as i64, alpha: F::ALPHA }.kernel(r.into(), constants.map(integers))
    }
}

/// Works the parameters out on plain integers, so that it is compiled once for all fields.
struct Plan {
    p: i64,
    alpha: u64,
}

impl Plan {
    fn kernel(
        &self,
        r: i64,
        [external, internal, diagonal]: [Vec<i64>; 3],
    ) -> Option<SmallPoseidon2> {
        let width = diagonal.len();
        if !matches!(width, 16 | 24) || self.mul(diagonal[0], 1).abs() > 16 {
            return None;
        }
        let (first, last) = external.split_at(external.len() / 2);
        let (first, scale) = self.half(first, width, r);
        let terms = self.terms(&diagonal, scale);
        let steps = [0, 1].map(|parity| self.steps(&terms, &diagonal, parity));
        Some(SmallPoseidon2 {
            p: self.p as u32,
            alpha: self.alpha,
            width,
            halves: [first, self.half(last, width, 1).0],
            internal: internal.iter().map(|&constant| self.mul(constant, 1) as f64).collect(),
            diagonal: diagonal.iter().map(|&entry| self.factor(entry)).collect(),
            rescale: [self.factor(self.div(1, scale)), self.factor(r)],
            terms,
            reductions: reductions(&steps, internal.len()),
            steps,
        })
    }

    /// `a·b` mod p, from −p/2 to p/2.
    #[inline(never)]
    fn mul(&self, a: i64, b: i64) -> i64 {
        (a % self.p * (b % self.p) + self.p / 2).rem_euclid(self.p) - self.p / 2
    }

    #[inline(never)]
    fn pow(&self, base: i64, exponent: u64) -> i64 {
        let factor = |bit: u32| if exponent >> bit & 1 == 1 { base } else { 1 };
        (0..32).rev().fold(1, |high, bit| self.mul(self.mul(high, high), factor(bit)))
    }

    fn div(&self, a: i64, b: i64) -> i64 {
        self.mul(a, self.pow(b, self.p as u64 - 2))
    }

    fn factor(&self, constant: i64) -> Factor {
        let centred = self.mul(constant, 1) as f64;
        Factor(centred, centred / self.p as f64)
    }

    /// External rounds on a state that starts at this scale, and the scale after them.
    #[inline(never)]
    fn half(&self, constants: &[i64], width: usize, mut scale: i64) -> (Half, i64) {
        let (first, later) = constants.split_at(width);
        let constants = first.iter().map(|&constant| self.mul(constant, scale) as f64).collect();
        let (p, mut offsets) = (i128::from(self.p), Vec::new());
        for next in later.chunks(width).chain([&[0; MAX_WORDS][..width]]) {
            scale = self.pow(scale, self.alpha);
            let mut offset = Offset { base: [0.0; 4], rounder: [0.0; 4] };
            for word in 0..width {
                let units = self.div(self.mul(self.before_matrix(next, word), scale), 1 << 31);
                let base = (i128::from((ROUNDER >> 31) + 1) * p + i128::from(units)) << 31;
                offset.base[word % 4] = base as f64;
                offset.rounder[word % 4] = ((base + p / 2) / p) as f64;
                offsets.extend((word % 4 == 3).then_some(offset));
            }
        }
        (Half { constants, offsets }, scale)
    }

    /// One word of the state that the external matrix takes to `words`.
    fn before_matrix(&self, words: &[i64], word: usize) -> i64 {
        // The inverse of a block is circ(−4, 3, −11, 17)/35, and with n blocks, that of adding their sum
        // subtracts the new sum over n + 1.
        let (parts, mut total) = (words.len() as i64 / 4 + 1, 0);
        for (place, value) in words.iter().enumerate() {
            let weight = if place / 4 == word / 4 { parts - 1 } else { -1 };
            total += weight * [-4, 3, -11, 17][(place + 4 - word % 4) % 4] * value;
        }
        self.div(total, 35 * parts)
    }

    fn terms(&self, diagonal: &[i64], scale: i64) -> Vec<Term> {
        let (mut left, mut terms) = (Vec::from_iter((1..diagonal.len()).rev()), Vec::new());
        let of_sum = self.div(1, 2 * scale);
        while let Some(a) = left.pop() {
            let factors = [self.factor(of_sum), self.factor(self.div(of_sum, diagonal[a]))];
            terms.push(match left.iter().position(|&b| diagonal[a] + diagonal[b] == self.p) {
                Some(b) => Term::Pair([a, left.remove(b)], factors),
                None => Term::Word(a),
            });
        }
        terms
    }

    /// The steps of an internal round whose number has this parity.
    #[inline(never)]
    fn steps(&self, terms: &[Term], diagonal: &[i64], parity: usize) -> Steps {
        // A sum of 32 bits leaves a double room for 20 bits of fraction.
        let most_halvings = (self.p - 1).trailing_zeros().min(20);
        let mut steps = Steps::default();
        for &term in terms {
            let (at, constant, weight) = match term {
                Term::Word(at) => (at, diagonal[at], 1.0),
                Term::Pair(places, _) => {
                    (places[1 - parity], self.pow(diagonal[places[0]], 2), 2.0)
                }
            };
            let (factor, mut powers) =
                (self.factor(constant), (1..=most_halvings).map(|it| 1 << it));
            if grown(REDUCED, factor.0) <= WORD_BOUND {
                steps.small.push(Step { at, factor: factor.0, weight });
            } else if let Some(power) = powers.find(|&it| self.mul(constant, it).abs() == 1) {
                let factor = self.mul(constant, power) as f64 / power as f64;
                steps.halving.push(Step { at, factor, weight });
            } else {
                steps.reduced.push(Step { at, factor, weight });
            }
        }
        steps
    }
}

/// The bound on a word after a step with a small factor. The other steps keep a word below 2³⁴.
fn grown(bound: f64, factor: f64) -> f64 {
    bound * factor.abs() + REDUCED
}

/// The reductions that keep each word with a small factor within its bound.
fn reductions(steps: &[Steps; 2], rounds: usize) -> Vec<u32> {
    let (mut bounds, mut all) = ([REDUCED; MAX_WORDS], alloc::vec![0; rounds]);
    for (round, due) in all.iter_mut().enumerate() {
        for &Step { at, factor, weight } in &steps[round % 2].small {
            bounds[at] = grown(bounds[at], factor);
            // A place of a pair changes in every second round.
            let is_too_large = match round + (weight as usize) < rounds {
                true => grown(bounds[at], factor) > WORD_BOUND,
                false => bounds[at] > LAST_BOUND,
            };
            if is_too_large {
                (bounds[at], *due) = (REDUCED, *due | 1 << at);
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constants::Sampler;
    use crate::constants::diagonals::*;
    use crate::primitives::Poseidon2;
    use crate::{BabyBear, KoalaBear, Mersenne31, Permutation};

    /// Many rounds let unreduced words grow, and their parity decides where a pair ends up.
    #[test]
    fn any_number_of_internal_rounds_follows_the_description() {
        fn check<F: Field>(diagonals: [&[Fraction]; 2]) {
            let mut sampler = Sampler::labelled::<F>("kernels");
            for (diagonal, rounds) in
                diagonals.iter().flat_map(|it| [0, 1, 2, 7, 300].map(|n| (it, n)))
            {
                let permutation = Poseidon2::<F>::plonky3(diagonal, rounds).unwrap();
                let mut states =
                    Vec::from_iter((0..13 * diagonal.len()).map(|_| sampler.rejecting()));
                let mut expected = states.clone();
                permutation.permute(&mut states);
                expected.chunks_mut(diagonal.len()).for_each(|state| permutation.rounds(state));
                assert_eq!(states, expected, "{} with {rounds} rounds", F::NAME);
            }
        }
        check::<KoalaBear>([&KOALABEAR_16, &KOALABEAR_24]);
        check::<BabyBear>([&BABYBEAR_16, &BABYBEAR_24]);
        check::<Mersenne31>([&MERSENNE31_16, &MERSENNE31_24]);
    }
}
