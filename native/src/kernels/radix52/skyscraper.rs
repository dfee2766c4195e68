//! Skyscraper at width 2, on sixteen states at a time.
//!
//! A branch x is held as y = 16x mod p. Then y²/R is 16·x²/σ: again one Montgomery squaring.

use super::digits::{self, Digits, EXTRA_BITS, Radix52, add, carry, splat, split};
use super::vector::{GROUP, Madd};
use crate::Field;
use crate::field::limbs::Limbs;
use crate::kernels::montgomery::Modulus;
use crate::kernels::skyscraper::Round;

pub(in crate::kernels) fn permute<F: Field, V: Madd>(rounds: &[Round], group: &mut [[Limbs; 2]; GROUP]) {
    V::compiled(
        #[inline(always)]
        || {
            let mut branches = [[[V::ZERO; 5]; 2]; 2];
            for (side, half) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                branches[side][half] = enter::<F, V>(&group[8 * half..][..8], side);
            }
            let [mut left, mut right] = branches.each_mut();
            for (index, round) in rounds.iter().enumerate() {
                for half in 0..2 {
                    debug_assert!(Radix52::<F, V>::is_below(&left[half], 16));
                    let rest = add(&right[half], &splat(&round.wide_constant));
                    right[half] = if round.is_bar {
                        bar::<F, V>(&left[half], rest)
                    } else {
                        // A squaring adds under 2p + y²/R to a branch. Three keep it below 16p.
                        let sum = add(&Radix52::<F, V>::square(&left[half]), &rest);
                        if index % 6 >= 4 { Radix52::<F, V>::shrink(sum) } else { carry(sum) }
                    };
                }
                (left, right) = (right, left);
            }
            for (side, branch) in [left, right].into_iter().enumerate() {
                for (y, states) in branch.iter().zip(group.chunks_mut(8)) {
                    leave::<F, V>(y, states, side);
                }
            }
        },
    );
}

/// From the residue x·σ, which is y·R/2⁸.
#[inline(always)]
fn enter<F: Field, V: Madd>(states: &[[Limbs; 2]], side: usize) -> Digits<V> {
    let mut columns = [V::ZERO; 10];
    let residue = digits::from_limbs::<V>(digits::gather(|lane| &states[lane][side]), 0);
    for i in 0..5 {
        columns[i] = residue[i] << (2 * EXTRA_BITS);
    }
    carry(Radix52::<F, V>::divide(columns))
}

/// To the residue x·σ, which is y·σ²/R.
#[inline(always)]
fn leave<F: Field, V: Madd>(y: &Digits<V>, states: &mut [[Limbs; 2]], side: usize) {
    let factor = splat(&const { split(&Modulus::<F>::SIGMA_SQUARED, 0) });
    let limbs = Radix52::<F, V>::canonical::<0>(Radix52::<F, V>::mul(y, &factor));
    for (lane, state) in states.iter_mut().enumerate() {
        state[side] = digits::lane(&limbs, lane);
    }
}

#[inline(always)]
fn bar<F: Field, V: Madd>(left: &Digits<V>, rest: Digits<V>) -> Digits<V> {
    let [x0, x1, x2, x3] = Radix52::<F, V>::unscale(left);
    // 16 times a Bar's image can be close to R, which leaves no room for the sum.
    let image = digits::from_limbs([x2.chi(), x3.chi(), x0.chi(), x1.chi()], EXTRA_BITS);
    Radix52::<F, V>::shrink(add(&Radix52::<F, V>::shrink(image), &rest))
}
