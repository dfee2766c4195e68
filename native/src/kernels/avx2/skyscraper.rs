//! Skyscraper at width 2, on four states at a time.
//!
//! A branch x is held as y = 32x mod p. Then y²/R is 32·x²/σ: again one Montgomery squaring.

use super::radix29::{self, Digits, EXTRA_BITS, Radix29, transpose};
use super::vector::Vector;
use crate::kernels::simd::Simd;
use crate::Field;
use crate::field::limbs::Limbs;
use crate::kernels::montgomery::Modulus;
use crate::kernels::skyscraper::Round;

#[target_feature(enable = "avx2")]
pub(super) fn permute<F: Field>(rounds: &[Round], groups: &mut [[[Limbs; 2]; 4]]) {
    for group in groups {
        let (mut left, mut right) = (&mut enter::<F>(group, 0), &mut enter::<F>(group, 1));
        for (index, round) in rounds.iter().enumerate() {
            debug_assert!(Radix29::<F>::is_below(left, 16));
            if round.is_bar {
                bar::<F>(left, right, &round.scaled_constant);
            } else {
                square::<F>(left, right, &round.scaled_constant);
                // A squaring adds under 2p + y²/R to a branch. Four keep it below 16p.
                if index % 8 >= 6 {
                    *right = Radix29::<F>::shrink(*right);
                }
            }
            (left, right) = (right, left);
        }
        leave::<F>(right, group, 1);
        leave::<F>(left, group, 0);
    }
}

/// From the residue x·σ, which is y·R/2¹⁰.
#[target_feature(enable = "avx2")]
fn enter<F: Field>(group: &[[Limbs; 2]; 4], branch: usize) -> Digits {
    let residues = transpose(group.each_ref().map(|state| &state[branch])).map(Vector::new);
    let mut columns = [Vector::ZERO; 18];
    for (column, digit) in columns.iter_mut().zip(radix29::from_limbs(residues, 0)) {
        *column = digit << (2 * EXTRA_BITS);
    }
    radix29::carry(Radix29::<F>::divide(columns))
}

/// To the residue x·σ, which is y·σ²/R.
#[target_feature(enable = "avx2")]
fn leave<F: Field>(y: &Digits, group: &mut [[Limbs; 2]; 4], branch: usize) {
    let product = Radix29::<F>::mul(y, &const { radix29::splat(&Modulus::<F>::SIGMA_SQUARED, 0) });
    let residues = transpose(Radix29::<F>::canonical::<0>(product).map(Vector::lanes).each_ref());
    for (state, residue) in group.iter_mut().zip(residues) {
        state[branch] = residue;
    }
}

#[target_feature(enable = "avx2")]
fn square<F: Field>(left: &Digits, right: &mut Digits, constant: &[u64; 9]) {
    let square = Radix29::<F>::square(left);
    *right = radix29::carry(radix29::add(&square, &with_constant(right, constant)));
}

#[target_feature(enable = "avx2")]
fn bar<F: Field>(left: &Digits, right: &mut Digits, constant: &[u64; 9]) {
    let [x0, x1, x2, x3] = Radix29::<F>::unscale(left);
    let bar = radix29::from_limbs([x2.chi(), x3.chi(), x0.chi(), x1.chi()], EXTRA_BITS);
    *right = Radix29::<F>::shrink(radix29::add(&bar, &with_constant(right, constant)));
}

#[inline(always)]
fn with_constant(y: &Digits, constant: &[u64; 9]) -> Digits {
    radix29::add(y, &constant.map(Vector::splat))
}
