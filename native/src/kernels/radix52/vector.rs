//! What these kernels need of a vector.

use crate::kernels::simd::Simd;

/// The states that a kernel takes at a time. They fill two vectors, so that one's products fill the
/// other's waits.
pub(crate) const GROUP: usize = 16;

/// A vector of eight lanes, with products of their low 52 bits.
pub(crate) trait Madd: Simd {
    /// `self` plus the low 52 bits of `a·b`.
    fn add_low(self, a: Self, b: Self) -> Self;

    /// `self` plus the high 52 bits of `a·b`.
    fn add_high(self, a: Self, b: Self) -> Self;

    /// Runs `body`, which must always be inlined, in a function that has the vector's instructions.
    fn compiled<T>(body: impl FnOnce() -> T) -> T;
}
