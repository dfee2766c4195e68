//! Skyscraper on plain integers: there a round's x²/σ is one Montgomery squaring.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::bars;
use super::montgomery::{
    Modulus, add, borrowing_sub, divide, divide_wide, is_below, mul_with, reduce_once,
    subtract_if_above, sum, wide_sum,
};
use super::multiplier::Multiplier;
use crate::Field;
use crate::field::limbs::{self, Limbs};

/// One round, for one coefficient of a branch.
#[derive(Clone, Debug)]
pub(super) struct Round {
    pub(super) is_bar: bool,
    /// The integer value of its constant.
    constant: Limbs,
    /// 32 times that mod p, in digits of 29 bits, for the vector kernel.
    pub(super) scaled_constant: [u64; 9],
    /// 16 times that mod p, in digits of 52 bits.
    pub(super) wide_constant: [u64; 5],
}

/// For each coefficient of a square in the extension of this degree, the two factors of each term.
/// Factors 0 to 2 are the coefficients, 3 and 4 are twice the first two, and 5 is −β times the last.
pub(super) const fn terms_of_square(degree: usize) -> &'static [&'static [[usize; 2]]] {
    match degree {
        2 => &[&[[0, 0], [1, 5]], &[[3, 1]]],
        _ => &[&[[0, 0], [4, 5]], &[[3, 1], [2, 5]], &[[1, 1], [3, 2]]],
    }
}

/// The rounds of a Skyscraper, whose branches are polynomials modulo X^`degree` + `beta`.
#[derive(Clone, Debug)]
pub(crate) struct Skyscraper<F> {
    pub(super) rounds: Vec<Round>,
    pub(super) degree: usize,
    pub(super) beta: u32,
    field: PhantomData<F>,
}

impl<F: Field> Skyscraper<F> {
    /// Whether 5p fits in 256 bits, as for BN254 alone.
    const HAS_SPARE_BITS: bool = F::MODULUS[3] < u64::MAX / 5;
    /// The multiple of p that a round subtracts.
    const STEP: Limbs = if Self::HAS_SPARE_BITS { Modulus::<F>::TWICE } else { F::MODULUS };
    /// Both branches stay below this: 3p + 2¹⁹² where there is room, and otherwise p + 2¹⁹².
    const BOUND: Limbs = {
        let least = limbs::add(&F::MODULUS, &[0, 0, 0, 1]).0;
        if Self::HAS_SPARE_BITS { limbs::add(&least, &Self::STEP).0 } else { least }
    };

    pub(crate) fn new(
        degree: usize,
        beta: u32,
        constants: &[F],
        is_bar: impl Fn(usize) -> bool,
    ) -> Self {
        assert!(matches!(beta, 2 | 3 | 5));
        let round = |(index, constant): (usize, &F)| {
            let [scaled, wide] = [32, 16].map(|factor| constant.times(factor).to_limbs());
            Round {
                is_bar: is_bar(index / degree),
                constant: constant.to_limbs(),
                scaled_constant: core::array::from_fn(|i| limbs::field(&scaled, 29 * i as u32, 29)),
                wide_constant: core::array::from_fn(|i| limbs::field(&wide, 52 * i as u32, 52)),
            }
        };
        Self {
            rounds: constants.iter().enumerate().map(round).collect(),
            degree,
            beta,
            field: PhantomData,
        }
    }

    /// Takes `N` states of width 2 through each round in turn, so that one's products fill the others' waits.
    #[inline(always)]
    pub(super) fn interleave<const N: usize>(
        &self,
        multiplier: impl Multiplier,
        states: &mut [[Limbs; 2]; N],
    ) {
        let mut x = *states;
        for [left, right] in &mut x {
            *left = divide::<F>(multiplier, *left);
            *right = divide::<F>(multiplier, *right);
        }
        for round in &self.rounds {
            for [left, right] in &mut x {
                (*left, *right) = (Self::round(multiplier, round, left, right), *left);
            }
        }
        for (state, [left, right]) in states.iter_mut().zip(&x) {
            state[1] = mul_with::<F>(multiplier, right, &Modulus::<F>::SIGMA_SQUARED);
            state[0] = mul_with::<F>(multiplier, left, &Modulus::<F>::SIGMA_SQUARED);
        }
    }

    /// The new left branch.
    #[inline(always)]
    fn round(multiplier: impl Multiplier, round: &Round, left: &Limbs, right: &Limbs) -> Limbs {
        debug_assert!(is_below(left, &Self::BOUND) && is_below(right, &Self::BOUND));
        let add = |a: &Limbs, b: &Limbs| subtract_if_above(&sum(a, b), &Self::STEP);
        if round.is_bar {
            let lazy =
                if Self::HAS_SPARE_BITS { subtract_if_above(left, &Self::STEP) } else { *left };
            let left = reduce_once::<F>(&lazy);
            return add(&add(right, &round.constant), &Self::bar(&left, &left));
        }
        let [low, high] = multiplier.square(left);
        // The division is the longest chain, and the other sums are done while it runs.
        let quotient = divide::<F>(multiplier, low);
        // With room, high < 1.81p, so the rest is below 2p and the last sum needs no subtraction.
        let rest = add(&add(right, &round.constant), &high);
        if Self::HAS_SPARE_BITS { sum(&rest, &quotient) } else { add(&rest, &quotient) }
    }

    /// The Bar's image of a canonical coefficient, which takes half of the next. It is below a step.
    #[inline(always)]
    fn bar(own: &Limbs, next: &Limbs) -> Limbs {
        let bar = [bars::chi(next[2]), bars::chi(next[3]), bars::chi(own[0]), bars::chi(own[1])];
        // Any 256-bit integer is below four steps.
        let bar = subtract_if_above(&bar, &const { limbs::add(&Self::STEP, &Self::STEP).0 });
        subtract_if_above(&bar, &Self::STEP)
    }

    /// Permutes one state of width 4 or 6. All its values stay canonical.
    #[inline(always)]
    pub(super) fn in_extension(&self, multiplier: impl Multiplier, state: &mut [Limbs]) {
        for word in &mut *state {
            *word = reduce_once::<F>(&divide::<F>(multiplier, *word));
        }
        // The number of rounds is even, so the branches end where they began.
        let (mut left, mut right) = state.split_at_mut(self.degree);
        for rounds in self.rounds.chunks_exact(self.degree) {
            for (word, round) in right.iter_mut().zip(rounds) {
                *word = add::<F>(word, &round.constant);
            }
            if rounds[0].is_bar {
                for (i, word) in right.iter_mut().enumerate() {
                    let bar = Self::bar(&left[i], left.get(i + 1).unwrap_or(&left[0]));
                    *word = add::<F>(word, &reduce_once::<F>(&bar));
                }
            } else {
                self.add_square(multiplier, left, right);
            }
            (left, right) = (right, left);
        }
        for word in state {
            *word = mul_with::<F>(multiplier, word, &Modulus::<F>::SIGMA_SQUARED);
        }
    }

    /// Adds `x`²/σ to `total`, with one division for each coefficient.
    #[inline(always)]
    fn add_square(&self, multiplier: impl Multiplier, x: &[Limbs], total: &mut [Limbs]) {
        let last = x[x.len() - 1];
        // β is 2, 3 or 5.
        let mut multiple = add::<F>(&last, &last);
        if self.beta == 5 {
            multiple = add::<F>(&multiple, &multiple);
        }
        if self.beta != 2 {
            multiple = add::<F>(&multiple, &last);
        }
        let wrapped = borrowing_sub(&F::MODULUS, &multiple).0;
        let twice = if x.len() == 3 { add::<F>(&x[1], &x[1]) } else { last };
        let factors = [&x[0], &x[1], &x[x.len() - 1], &add::<F>(&x[0], &x[0]), &twice, &wrapped];
        for (word, terms) in total.iter_mut().zip(terms_of_square(self.degree)) {
            let (a, b) = (factors[terms[0][0]], factors[terms[0][1]]);
            let is_square = terms[0][0] == terms[0][1];
            let mut wide = if is_square { multiplier.square(a) } else { multiplier.product(a, b) };
            if let Some(&[i, j]) = terms.get(1) {
                wide = wide_sum(&wide, &multiplier.product(factors[i], factors[j]));
            }
            // Two terms are below 2p², so the quotient is lazy.
            *word = add::<F>(word, &reduce_once::<F>(&divide_wide::<F>(multiplier, wide)));
        }
    }
}
