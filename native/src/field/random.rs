//! Random integers, for secrets, keys and nonces.

use super::limbs::{self, Limbs};

/// A uniform integer below `bound`: it draws integers of that bit length until one is.
pub(super) fn below<E>(
    bound: &Limbs,
    mut draw: impl FnMut() -> Result<u64, E>,
) -> Result<Limbs, E> {
    let bits = limbs::bits(bound);
    loop {
        let mut integer = [0; 4];
        for (limb, start) in integer.iter_mut().zip((0..bits).step_by(64)) {
            *limb = draw()? >> 64u32.saturating_sub(bits - start);
        }
        if let (_, true) = limbs::sub(&integer, bound) {
            return Ok(integer);
        }
    }
}
