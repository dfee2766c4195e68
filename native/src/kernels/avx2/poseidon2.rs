//! Poseidon2 on Goldilocks: four states in a lane each, and then each of the rest along the vectors.

use super::vector::Vector;
use crate::Goldilocks;
use crate::kernels::Poseidon2;
use crate::kernels::goldilocks::{EPSILON, Factors, reduce_wide};
use crate::kernels::simd::goldilocks::{Split, add, factors, mul_add_epsilon};
use crate::kernels::simd::state::{layer, load, store};
use crate::kernels::simd;

#[target_feature(enable = "avx2")]
pub(super) fn in_lanes<'a>(
    kernel: &Poseidon2,
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    simd::poseidon2::in_lanes::<Vector>(kernel, states)
}

/// Permutes each state of `T` = 4·`V` words by itself.
#[target_feature(enable = "avx2")]
pub(super) fn singly<const T: usize, const V: usize>(
    kernel: &Poseidon2,
    states: &mut [Goldilocks],
) {
    let half = kernel.layers.count / 2;
    for state in states.as_chunks_mut::<T>().0 {
        let mut x = load(state);
        for index in 0..kernel.layers.count {
            x = layer::<Vector, T, V>(
                &kernel.layers,
                index,
                if index == 0 { x } else { x.seventh_power() },
            );
            if index == half {
                x = add(internal_rounds_singly(kernel, x), load(&kernel.resuming[..T]));
            }
        }
        store(x, state);
    }
}

/// The first word stays in a scalar register, where its S-box has the least delay. Meanwhile the
/// vectors update the others, with a zero in its place.
#[inline(always)]
fn internal_rounds_singly<const V: usize>(kernel: &Poseidon2, mut x: [Vector; V]) -> [Vector; V] {
    const OTHERS: Vector = Vector::new([0, !0, !0, !0]);
    let wide = |constant: Goldilocks| u128::from(u64::from(constant));
    let minus_epsilon = wide(-Goldilocks::from_canonical(EPSILON));
    let (diagonal, corner) = (load(&kernel.diagonal[..4 * V]), wide(kernel.diagonal[0] + 1.into()));
    // Below p·2⁶⁴ + 2⁶⁹, which leaves room for a constant.
    let mut first = u128::from(x[0].lanes()[0]);
    for &constant in &kernel.internal_constants {
        x[0] = x[0] & OTHERS;
        let Split { low, high } = Split::sum(&x);
        let [low, high] = low.sums_with(high).map(u128::from);
        let others = low + (high << 32);
        let output = u128::from([reduce_wide(first + wide(constant))].seventh_power()[0]);
        first = output * corner + others;
        let sum = Vector::splat(reduce_wide(output + others + minus_epsilon));
        x = mul_add_epsilon(factors(x), factors(diagonal), [Split::of(sum); V]);
    }
    x[0] = (x[0] & OTHERS) | Vector::new([reduce_wide(first), 0, 0, 0]);
    x
}
