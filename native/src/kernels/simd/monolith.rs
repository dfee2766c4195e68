//! Monolith, with one state lying along the vectors.

use super::each;
use super::goldilocks::{Split, factors, mul_add};
use super::state::{Shuffle, layer, load, store};
use crate::Goldilocks;
use crate::kernels::Layers;

/// Permutes each state of `T` words by itself.
#[inline(always)]
pub(crate) fn singly<S: Shuffle, const T: usize, const V: usize>(
    layers: &Layers,
    states: &mut [Goldilocks],
) {
    let is_bar = S::from_fn(|lane| if lane < 4 { u64::MAX } else { 0 }).pinned();
    // On Ice Lake, a register that was cleared delays what reads it, and one that was loaded does not.
    let zero = core::hint::black_box(S::ZERO);
    for state in states.as_chunks_mut::<T>().0 {
        let mut x = layer::<S, T, V>(layers, 0, load(state));
        for round in 1..layers.count {
            x[0] =
                if S::LANES == 4 { x[0].chi() } else { x[0].chi() & is_bar | x[0].and_not(is_bar) };
            let before = each!(i => x[i].shifted_after(if i == 0 { zero } else { x[i - 1] }));
            x = mul_add(factors(before), factors(before), each!(i => Split::of(x[i])));
            x = layer::<S, T, V>(layers, round, x);
        }
        store(x, state);
    }
}
