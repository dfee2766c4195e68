//! Skyscraper at width 2, on plain integers: there a round's x²/σ is one Montgomery squaring.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::bars;
use super::montgomery::{Modulus, divide, is_below, mul_with, reduce_once, subtract_if_above, sum};
use super::multiplier::Multiplier;
use crate::Field;
use crate::field::limbs::{self, Limbs};

/// One round.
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

/// The rounds of a Skyscraper of width 2.
#[derive(Clone, Debug)]
pub(crate) struct Skyscraper<F> {
    pub(super) rounds: Vec<Round>,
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

    pub(crate) fn new(constants: &[F], is_bar: impl Fn(usize) -> bool) -> Self {
        let round = |(index, constant): (usize, &F)| {
            let [scaled, wide] = [32, 16].map(|factor| constant.times(factor).to_limbs());
            Round {
                is_bar: is_bar(index),
                constant: constant.to_limbs(),
                scaled_constant: core::array::from_fn(|i| limbs::field(&scaled, 29 * i as u32, 29)),
                wide_constant: core::array::from_fn(|i| limbs::field(&wide, 52 * i as u32, 52)),
            }
        };
        Self { rounds: constants.iter().enumerate().map(round).collect(), field: PhantomData }
    }

    /// Takes `N` states through each round in turn, so that one's products fill the others' waits.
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
            let [x0, x1, x2, x3] = reduce_once::<F>(&lazy);
            let bar = [bars::chi(x2), bars::chi(x3), bars::chi(x0), bars::chi(x1)];
            // Any 256-bit integer is below four steps.
            let bar = subtract_if_above(&bar, &const { limbs::add(&Self::STEP, &Self::STEP).0 });
            return add(&add(right, &round.constant), &subtract_if_above(&bar, &Self::STEP));
        }
        let [low, high] = multiplier.square(left);
        // The division is the longest chain, and the other sums are done while it runs.
        let quotient = divide::<F>(multiplier, low);
        // With room, high < 1.81p, so the rest is below 2p and the last sum needs no subtraction.
        let rest = add(&add(right, &round.constant), &high);
        if Self::HAS_SPARE_BITS { sum(&rest, &quotient) } else { add(&rest, &quotient) }
    }
}
