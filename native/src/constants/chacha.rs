//! Plonky2's round constants.

use alloc::vec::Vec;

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

use crate::{Field, Goldilocks};

/// What `ChaCha8Rng::seed_from_u64(0)` and `gen_range(0..p)` gave in `rand` 0.8. Both steps are
/// written out, since `rand` may change them.
pub(crate) fn plonky2_constants(count: usize) -> Vec<Goldilocks> {
    let mut key = [0; 32];
    let mut pcg = 0u64;
    for word in key.as_chunks_mut().0 {
        pcg = pcg.wrapping_mul(6364136223846793005).wrapping_add(11634580027462260723);
        *word = (((pcg >> 18 ^ pcg) >> 27) as u32).rotate_right((pcg >> 59) as u32).to_le_bytes();
    }
    let mut stream = ChaCha8Rng::from_seed(key);
    let p = Goldilocks::MODULUS[0];
    core::iter::repeat_with(|| stream.next_u64().carrying_mul(p, 0))
        .filter(|&(low, _)| low < p)
        .filter_map(|(_, high)| Goldilocks::try_from(high).ok())
        .take(count)
        .collect()
}
