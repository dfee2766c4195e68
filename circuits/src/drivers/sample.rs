//! Seeded random choices, so that every run does the same work.

use std::collections::BTreeSet;

use hashloom_native::Field;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

/// A generator that always starts alike.
pub fn seeded() -> StdRng {
    StdRng::seed_from_u64(0)
}

/// Keeps one item for each key, at random.
pub(crate) fn keep_one_of_each<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    items.shuffle(&mut seeded());
    let mut seen = BTreeSet::new();
    items.retain(|item| seen.insert(key(item)));
}

/// Uniform field elements.
pub fn elements<F: Field>(rng: &mut StdRng, count: usize) -> Vec<F> {
    let mask = |limb: u64| u64::MAX.checked_shr(limb.leading_zeros()).unwrap_or(0);
    let top = F::BYTES.div_ceil(8) - 1;
    let draw = || {
        let mut limbs = [0; 4];
        limbs[..=top].fill_with(|| rng.next_u64());
        limbs[top] &= mask(F::MODULUS[top]);
        F::from_limbs(limbs).ok()
    };
    std::iter::repeat_with(draw).flatten().take(count).collect()
}
