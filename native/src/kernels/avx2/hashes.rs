//! The Goldilocks permutations, with one state lying along `V` vectors.

use super::goldilocks::{EPSILON, Split, affine, canonical, load, mul_add, store};
use super::vector::Vector;
use crate::Goldilocks;
use crate::kernels::roots::Factors;
use crate::kernels::{Hades, SmallMatrix};

/// 2⁻⁶⁴ mod p.
const RHO_INVERSE: Vector = Vector::splat(0xffff_fffe_0000_0001);

#[target_feature(enable = "avx2")]
pub(super) fn seventh_roots<const V: usize>(words: &mut [Goldilocks]) -> &mut [Goldilocks] {
    let mut groups = words.chunks_exact_mut(4 * V);
    for group in &mut groups {
        store(load::<V>(group).seventh_root(), group);
    }
    groups.into_remainder()
}

#[target_feature(enable = "avx2")]
pub(super) fn hades<const V: usize>(
    hades: &Hades<Goldilocks>,
    mds: &SmallMatrix,
    states: &mut [Goldilocks],
) {
    for state in states.chunks_exact_mut(4 * V) {
        let (mut x, first) = (load::<V>(state), load(&hades.first));
        if hades.starts_with_matrix {
            x = affine(mds, x, first);
        } else {
            for i in 0..V {
                x[i] = (Split::of(x[i]) + Split::of(first[i])).join();
            }
        }
        for (half, constants) in hades.halves.iter().enumerate() {
            for constants in constants.chunks_exact(4 * V) {
                x = affine(mds, x.seventh_power(), load(constants));
            }
            store(x, state);
            if half == 0 {
                hades.partial.apply(state);
                x = load(state);
            }
        }
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn monolith<const V: usize>(
    mds: &SmallMatrix,
    constants: &[Goldilocks],
    states: &mut [Goldilocks],
) {
    for state in states.chunks_exact_mut(4 * V) {
        let mut x = affine(mds, load(state), [Vector::ZERO; V]);
        for constants in constants.chunks_exact(4 * V) {
            x[0] = canonical(x[0]).chi();
            for i in (0..V).rev() {
                let before = x[i].shifted_after(if i == 0 { Vector::ZERO } else { x[i - 1] });
                x[i] = mul_add(before, before, Split::of(x[i]));
            }
            x = affine(mds, x, load(constants));
        }
        store(x, state);
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn rpo<const V: usize>(
    mds: &SmallMatrix,
    constants: &[Goldilocks],
    states: &mut [Goldilocks],
) {
    for state in states.chunks_exact_mut(4 * V) {
        let mut x = load::<V>(state);
        for (step, constants) in constants.chunks_exact(4 * V).enumerate() {
            x = affine(mds, x, load(constants));
            x = if step.is_multiple_of(2) { x.seventh_power() } else { x.seventh_root() };
        }
        store(x, state);
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn tip5<const V: usize>(
    mds: &SmallMatrix,
    constants: &[Goldilocks],
    states: &mut [Goldilocks],
) {
    for state in states.chunks_exact_mut(4 * V) {
        let mut x = load::<V>(state);
        for constants in constants.chunks_exact(4 * V) {
            x[0] = canonical(x[0].product(EPSILON)).cube().product(RHO_INVERSE);
            for words in &mut x[1..] {
                *words = words.seventh_power();
            }
            x = affine(mds, x, load(constants));
        }
        store(x, state);
    }
}
