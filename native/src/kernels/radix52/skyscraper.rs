//! Skyscraper on sixteen states at a time, or on eight in an extension.
//!
//! A branch x is held as y = 16x mod p. Then y²/R is 16·x²/σ: again one Montgomery squaring.

use super::digits::{self, Digits, EXTRA_BITS, Radix52, add, carry, splat, split};
use super::vector::{GROUP, Madd};
use crate::Field;
use crate::field::limbs::Limbs;
use crate::kernels::montgomery::Modulus;
use crate::kernels::skyscraper::{Round, Skyscraper, terms_of_square};

/// Permutes the residues of whole groups of states, and returns those left over.
pub(in crate::kernels) fn in_groups<'a, F: Field, V: Madd>(
    kernel: &Skyscraper<F>,
    states: &'a mut [Limbs],
) -> &'a mut [Limbs] {
    let mut groups = states.chunks_exact_mut(GROUP * kernel.degree.max(2));
    for group in &mut groups {
        match kernel.degree {
            1 => at_width_2::<F, V>(&kernel.rounds, group.try_into().expect("it is one group")),
            _ => in_extension::<F, V>(kernel, group),
        }
    }
    groups.into_remainder()
}

fn at_width_2<F: Field, V: Madd>(rounds: &[Round], group: &mut [Limbs; 2 * GROUP]) {
    V::compiled(
        #[inline(always)]
        || {
            let mut branches = [[[V::ZERO; 5]; 2]; 2];
            for (side, half) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                branches[side][half] = enter::<F, V>(&group[16 * half + side..], 2);
            }
            let [mut left, mut right] = branches.each_mut();
            for (index, round) in rounds.iter().enumerate() {
                for half in 0..2 {
                    debug_assert!(Radix52::<F, V>::is_below(&left[half], 16));
                    let rest = add(&right[half], &splat(&round.wide_constant));
                    right[half] = if round.is_bar {
                        let limbs = Radix52::<F, V>::unscale(&left[half]);
                        bar::<F, V>(&limbs, &limbs, rest)
                    } else {
                        // A squaring adds under 2p + y²/R to a branch. Three keep it below 16p.
                        let sum = add(&Radix52::<F, V>::square(&left[half]), &rest);
                        if index % 6 >= 4 { Radix52::<F, V>::shrink(sum) } else { carry(sum) }
                    };
                }
                (left, right) = (right, left);
            }
            for (side, branch) in [left, right].into_iter().enumerate() {
                for (y, states) in branch.iter().zip(group.chunks_mut(16)) {
                    leave::<F, V>(y, &mut states[side..], 2);
                }
            }
        },
    );
}

/// Every value stays below 2p.
fn in_extension<F: Field, V: Madd>(kernel: &Skyscraper<F>, group: &mut [Limbs]) {
    V::compiled(
        #[inline(always)]
        || {
            let (degree, mut state) = (kernel.degree, [[V::ZERO; 5]; 6]);
            let state = &mut state[..2 * degree];
            for (i, y) in state.iter_mut().enumerate() {
                *y = enter::<F, V>(&group[i..], 2 * degree);
            }
            let (mut left, mut right) = state.split_at_mut(degree);
            for rounds in kernel.rounds.chunks_exact(degree) {
                for (y, round) in right.iter_mut().zip(rounds) {
                    *y = add(y, &splat(&round.wide_constant));
                }
                if rounds[0].is_bar {
                    let mut limbs = [[V::ZERO; 4]; 3];
                    for (limbs, y) in limbs.iter_mut().zip(&*left) {
                        *limbs = Radix52::<F, V>::unscale(y);
                    }
                    for (i, y) in right.iter_mut().enumerate() {
                        *y = bar::<F, V>(
                            &limbs[i],
                            &limbs[if i + 1 < degree { i + 1 } else { 0 }],
                            *y,
                        );
                    }
                } else {
                    add_square::<F, V>(kernel.beta, left, right);
                }
                (left, right) = (right, left);
            }
            for (i, y) in state.iter().enumerate() {
                leave::<F, V>(y, &mut group[i..], 2 * degree);
            }
        },
    );
}

/// Adds `y`²/R to `sum`. The factors are at most 20p, since β is at most 5.
#[inline(always)]
fn add_square<F: Field, V: Madd>(beta: u32, y: &[Digits<V>], sum: &mut [Digits<V>]) {
    let last = y[y.len() - 1];
    let negated = carry(Radix52::<F, V>::negate(&last));
    let wrapped = carry(digits::add_multiple([V::ZERO; 5], &negated, V::splat(beta.into())));
    let factors = [y[0], y[1], last, carry(add(&y[0], &y[0])), carry(add(&y[1], &y[1])), wrapped];
    for (word, terms) in sum.iter_mut().zip(terms_of_square(y.len())) {
        let mut columns = [V::ZERO; 10];
        for &[i, j] in *terms {
            digits::add_product(&mut columns, &factors[i], &factors[j]);
        }
        *word = Radix52::<F, V>::shrink(add(word, &Radix52::<F, V>::divide(columns)));
    }
}

/// From the residues x·σ of eight states, the first of which starts `words`. Each is y·R/2⁸.
#[inline(always)]
fn enter<F: Field, V: Madd>(words: &[Limbs], width: usize) -> Digits<V> {
    let mut columns = [V::ZERO; 10];
    let residue = digits::from_limbs::<V>(digits::gather(|lane| &words[lane * width]), 0);
    for i in 0..5 {
        columns[i] = residue[i] << (2 * EXTRA_BITS);
    }
    carry(Radix52::<F, V>::divide(columns))
}

/// To the residue x·σ, which is y·σ²/R.
#[inline(always)]
fn leave<F: Field, V: Madd>(y: &Digits<V>, words: &mut [Limbs], width: usize) {
    let factor = splat(&const { split(&Modulus::<F>::SIGMA_SQUARED, 0) });
    let limbs = Radix52::<F, V>::canonical::<0>(Radix52::<F, V>::mul(y, &factor));
    for lane in 0..8 {
        words[lane * width] = digits::lane(&limbs, lane);
    }
}

/// `rest` plus the Bar's image of a coefficient, which takes half of the next.
#[inline(always)]
fn bar<F: Field, V: Madd>(own: &[V; 4], next: &[V; 4], rest: Digits<V>) -> Digits<V> {
    // 16 times a Bar's image can be close to R, which leaves no room for the sum.
    let image =
        digits::from_limbs([next[2].chi(), next[3].chi(), own[0].chi(), own[1].chi()], EXTRA_BITS);
    Radix52::<F, V>::shrink(add(&Radix52::<F, V>::shrink(image), &rest))
}
