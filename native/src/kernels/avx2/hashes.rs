//! The Goldilocks permutations, with one state lying along `V` vectors.

use super::vector::Vector;
use crate::Goldilocks;
use crate::kernels::goldilocks::Factors;
use crate::kernels::hades::SmallHades;
use crate::kernels::simd::goldilocks::{Split, canonical};
use crate::kernels::simd::state::{add_column, halves, layer, load, store};
use crate::kernels::simd::{self, Simd, each};
use crate::kernels::{Layers, SmallMatrix};

#[target_feature(enable = "avx2")]
pub(super) fn seventh_roots<const V: usize>(words: &mut [Goldilocks]) -> &mut [Goldilocks] {
    let mut groups = words.chunks_exact_mut(4 * V);
    for group in &mut groups {
        let roots = load::<Vector, V>(group).seventh_root();
        store(each!(i => canonical(roots[i])), group);
    }
    groups.into_remainder()
}

#[target_feature(enable = "avx2,bmi2")]
pub(super) fn hades(hades: &SmallHades, states: &mut [Goldilocks]) {
    simd::hades::singly::<Vector, 2, 3, 4>(hades, states);
}

#[target_feature(enable = "avx2")]
pub(super) fn monolith(layers: &Layers, states: &mut [Goldilocks]) {
    match layers.size {
        8 => simd::monolith::singly::<Vector, 8, 2>(layers, states),
        _ => simd::monolith::singly::<Vector, 12, 3>(layers, states),
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn rpo(layers: &Layers, states: &mut [Goldilocks]) {
    for state in states.as_chunks_mut::<12>().0 {
        let mut x = load(state);
        for step in 0..layers.count {
            x = layer::<Vector, 12, 3>(layers, step, x);
            x = if step.is_multiple_of(2) { x.seventh_power() } else { x.seventh_root() };
        }
        store([canonical(x[0]), canonical(x[1]), canonical(x[2])], state);
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn tip5<const V: usize>(
    mds: &SmallMatrix,
    constants: &[Goldilocks],
    states: &mut [Goldilocks],
) {
    let entries = &mds.entries[..2 * V * V];
    for state in states.chunks_exact_mut(4 * V) {
        let mut x = load::<Vector, V>(state);
        for constants in constants.chunks_exact(4 * V) {
            let looked_up = over_rho(canonical(times_rho(x[0])).cube());
            let mut images = x.seventh_power();
            images[0] = looked_up;
            let (words, constants) = (halves(&images), load::<Vector, V>(constants));
            let mut sums = each!(i => Split::of(constants[i]));
            // The last words come first, since the first four take longest.
            for word in (0..4 * V).rev() {
                add_column(&mut sums, entries, V * word, &words[word]);
            }
            x = each!(i => sums[i].join());
        }
        store(x, state);
    }
}

/// ρ·x for ρ = 2⁶⁴. With φ = 2³², ρ·(l + φ·h) ≡ φ·l − (l + h).
#[inline(always)]
fn times_rho(x: Vector) -> Vector {
    let Split { low, high } = Split::of(x);
    (Split::p(1) + Split { low: Vector::ZERO - low - high, high: low }).join()
}

/// x/ρ, which is h − φ·(l + h).
#[inline(always)]
fn over_rho(x: Vector) -> Vector {
    let Split { low, high } = Split::of(x);
    (Split::p(3) + Split { low: high, high: Vector::ZERO - low - high }).join()
}
