//! Poseidon2 on one state, with each block of four words in a vector.

use super::Doubles;
use super::modulus::Modulus;
use super::vectors::{Four, Rows};
use crate::kernels::small_poseidon2::{Offset, SmallPoseidon2};

/// Permutes states one after the other.
pub(in crate::kernels) fn permute(kernel: &SmallPoseidon2, states: &mut [u32]) {
    for state in states.chunks_exact_mut(kernel.width) {
        match kernel.width {
            16 => Four::apart(#[inline(always)] || in_blocks::<4>(kernel, state)),
            _ => Four::apart(#[inline(always)] || in_blocks::<6>(kernel, state)),
        }
    }
}

#[inline(always)]
fn in_blocks<const BLOCKS: usize>(kernel: &SmallPoseidon2, state: &mut [u32]) {
    let (modulus, mut x) = (Modulus::new(kernel.p), [Four::ZERO; BLOCKS]);
    for (index, block) in x.iter_mut().enumerate() {
        *block = Four::read(&state[4 * index..]);
    }
    external_matrix(&mut x);
    for (index, half) in kernel.halves.iter().enumerate() {
        for (block, &constants) in x.iter_mut().zip(half.constants.as_chunks().0) {
            *block = block.add(Four::new(constants));
        }
        for offsets in half.offsets.as_chunks::<BLOCKS>().0 {
            for (block, offset) in x.iter_mut().zip(offsets) {
                let (base, rounder) = (Four::new(offset.base), Four::new(offset.rounder));
                *block = modulus.power_plus(*block, kernel.alpha, Offset { base, rounder });
            }
            external_matrix(&mut x);
        }
        for block in &mut x {
            *block = modulus.times(*block, kernel.rescale[index]);
        }
        if index == 0 {
            internal_rounds(kernel, &modulus, &mut x);
        }
    }
    for (index, block) in x.iter().enumerate() {
        block.write(kernel.p, &mut state[4 * index..]);
    }
}

#[inline(always)]
fn total<const BLOCKS: usize>(x: &[Four; BLOCKS]) -> Four {
    let mut total = x[0].add(x[1]);
    for pair in x[2..].as_chunks::<2>().0 {
        total = total.add(pair[0].add(pair[1]));
    }
    total
}

#[inline(always)]
fn external_matrix<const BLOCKS: usize>(x: &mut [Four; BLOCKS]) {
    let total = total(x);
    for block in x {
        let words = block.add(total);
        *block = words.rotate().mul_add(Four::splat(2.0), words).add(words.sum());
    }
}

/// Word 0 has a vector of its own, so that its S-box waits for as little as it can.
#[inline(always)]
fn internal_rounds<const BLOCKS: usize>(
    kernel: &SmallPoseidon2,
    modulus: &Modulus<Four>,
    x: &mut [Four; BLOCKS],
) {
    let (mut diagonal, zero) = (*x, Four::ZERO);
    for (block, [a, b, c, d]) in diagonal.iter_mut().zip(kernel.diagonal.as_chunks().0) {
        *block = Four::new([a.0, b.0, c.0, d.0]);
    }
    diagonal[0] = diagonal[0].with_first(zero);
    let (own_factor, count) = (kernel.diagonal[0].0 + 1.0, (4 * BLOCKS - 1) as f64);
    let mut first = x[0].first();
    x[0] = x[0].with_first(zero);
    let mut others = total(x).sum();
    for &constant in &kernel.internal {
        let power = modulus.power(first.add(Four::splat(constant)), kernel.alpha);
        let reduced = modulus.reduce(others);
        let sum = reduced.add(power);
        first = power.mul_add(Four::splat(own_factor), reduced);
        for (block, &diagonal) in x.iter_mut().zip(&diagonal) {
            *block = modulus.times_each(*block, diagonal);
        }
        others = sum.mul_add(Four::splat(count), total(x).sum());
        for block in &mut *x {
            *block = block.add(sum);
        }
    }
    x[0] = x[0].with_first(first);
}
