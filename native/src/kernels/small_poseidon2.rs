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

use crate::{Field, Matrix};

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
    /// The kernel, if the field, the width and the diagonal have one. `matrix` is the external one, and
    /// has Plonky3's blocks.
    pub(crate) fn new<F: Field>(
        matrix: &Matrix<F>,
        [external, internal, diagonal]: [&Vec<F>; 3],
    ) -> Option<Self> {
        let width = diagonal.len();
        if !const { F::IS_SMALL } {
            return None;
        }
        if !matches!(width, 16 | 24) || centred(diagonal[0]).abs() > 16.0 {
            return None;
        }
        let (r, inverse) = (super::casts::small_factor::<F>(), matrix.inverse()?);
        let (first, last) = external.split_at(external.len() / 2);
        let (first, scale) = half(first, &inverse, r);
        let unscale = scale.invert_or_zero();
        let terms = terms(diagonal, unscale);
        let steps = [0, 1].map(|parity| steps(&terms, diagonal, parity));
        Some(Self {
            p: F::MODULUS[0] as u32,
            alpha: F::ALPHA,
            width,
            halves: [first, half(last, &inverse, F::ONE).0],
            internal: internal.iter().map(|&constant| centred(constant)).collect(),
            diagonal: diagonal.iter().map(|&entry| factor(entry)).collect(),
            rescale: [unscale, r].map(factor),
            terms,
            reductions: reductions(&steps, internal.len()),
            steps,
        })
    }
}

fn centred<F: Field>(element: F) -> f64 {
    let [up, down] = [element, -element].map(|it| it.to_limbs()[0] as f64);
    if up <= down { up } else { -down }
}

fn factor<F: Field>(element: F) -> Factor {
    Factor(centred(element), centred(element) / F::MODULUS[0] as f64)
}

fn offset<F: Field>(constants: [F; 4]) -> Offset<[f64; 4]> {
    let (p, unit) = (u128::from(F::MODULUS[0]), F::from(2).pow(31).invert_or_zero());
    let least = u128::from(ROUNDER >> 31) * p;
    let bases = constants.map(|it| (least + u128::from((it * unit).to_limbs()[0])) << 31);
    Offset { base: bases.map(|it| it as f64), rounder: bases.map(|it| ((it + p / 2) / p) as f64) }
}

/// External rounds on a state that starts at this scale, and the scale after them.
fn half<F: Field>(constants: &[F], inverse: &Matrix<F>, mut scale: F) -> (Half, F) {
    let (first, later) = constants.split_at(inverse.size());
    let constants = first.iter().map(|&constant| centred(constant * scale)).collect();
    let mut offsets = Vec::new();
    for next in [later, &[F::ZERO; MAX_WORDS][..first.len()]].concat().chunks_mut(first.len()) {
        scale = scale.pow(F::ALPHA);
        inverse.apply(next);
        offsets.extend(next.as_chunks().0.iter().map(|block| offset(block.map(|it| it * scale))));
    }
    (Half { constants, offsets }, scale)
}

fn terms<F: Field>(diagonal: &[F], unscale: F) -> Vec<Term> {
    let (mut left, mut terms) = (Vec::from_iter((1..diagonal.len()).rev()), Vec::new());
    let half = unscale * F::from(2).invert_or_zero();
    while let Some(a) = left.pop() {
        let opposite = left.iter().position(|&b| diagonal[b] == -diagonal[a]);
        terms.push(match opposite.zip(diagonal[a].invert()) {
            Some((b, inverse)) => {
                Term::Pair([a, left.remove(b)], [half, half * inverse].map(factor))
            }
            None => Term::Word(a),
        });
    }
    terms
}

/// The steps of an internal round whose number has this parity.
fn steps<F: Field>(terms: &[Term], diagonal: &[F], parity: usize) -> Steps {
    // A sum of 32 bits leaves a double room for 20 bits of fraction.
    let most_halvings = (F::MODULUS[0] - 1).trailing_zeros().min(20);
    let mut steps = Steps::default();
    for &term in terms {
        let (at, constant, weight) = match term {
            Term::Word(at) => (at, diagonal[at], 1.0),
            Term::Pair(places, _) => (places[1 - parity], diagonal[places[0]].square(), 2.0),
        };
        let mut powers = (1..=most_halvings).map(|halvings| 1 << halvings);
        if grown(REDUCED, centred(constant)) <= WORD_BOUND {
            steps.small.push(Step { at, factor: centred(constant), weight });
        } else if let Some(power) = powers.find(|&it| constant.times(it).square() == F::ONE) {
            let factor = centred(constant.times(power)) / f64::from(power);
            steps.halving.push(Step { at, factor, weight });
        } else {
            steps.reduced.push(Step { at, factor: factor(constant), weight });
        }
    }
    steps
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
