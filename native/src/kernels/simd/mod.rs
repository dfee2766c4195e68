//! What is written once for vectors of any length. All of it is inlined into a function that is
//! compiled for the vector's instructions.

pub(super) mod goldilocks;
pub(super) mod hades;
pub(super) mod hades_lanes;
pub(super) mod monolith;
pub(super) mod poseidon2;
mod scalar;
pub(super) mod state;

use core::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

/// A vector of 64-bit lanes, with wrapping arithmetic.
pub(crate) trait Simd:
    Copy
    + Default
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const LANES: usize;
    const ZERO: Self;
    /// ε = 2⁶⁴ mod p in Goldilocks, and the mask of a low half.
    const EPSILON: Self;
    /// What both operands of [`epsilon_if_greater`](Self::epsilon_if_greater) are xored with.
    const BIAS: Self;

    fn from_fn(lane: impl FnMut(usize) -> u64) -> Self;

    fn lane(self, index: usize) -> u64;

    #[inline(always)]
    fn splat(value: u64) -> Self {
        Self::from_fn(|_| value)
    }

    /// The products of the low halves.
    fn mul_low(self, other: Self) -> Self;

    /// The high halves, in place for [`mul_low`](Self::mul_low). It spares the shifters.
    fn high_as_factor(self) -> Self;

    /// The low halves of `self` under the low halves of `other`.
    fn under(self, other: Self) -> Self;

    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// `set` in the lanes where the top bit of `self` is set, and `clear` in the others.
    fn select(self, set: Self, clear: Self) -> Self;

    /// ε in the lanes where `self` is greater, and 0 in the others.
    fn epsilon_if_greater(self, other: Self) -> Self;

    /// `self` where it has wrapped in growing from `start` by less than 2⁶³, and else `otherwise`.
    #[inline(always)]
    fn if_wrapped(self, start: Self, otherwise: Self) -> Self {
        start.and_not(self).select(self, otherwise)
    }

    /// The χ-like map of Monolith and Skyscraper on each byte, as in `bars::chi`.
    #[inline(always)]
    fn chi(self) -> Self {
        let once = self.rotate_bytes(1);
        once ^ (once.and_not(self) & self.rotate_bytes(2)).rotate_bytes(2)
    }

    #[inline(always)]
    fn rotate_bytes(self, by: u32) -> Self {
        let wrapped = Self::splat(u64::from_ne_bytes([(1 << by) - 1; 8]));
        (self << by).and_not(wrapped) | (self >> (8 - by)) & wrapped
    }
}

/// An array of `V` values. One step on all of them comes before the next step, so that the
/// processor sees independent instructions side by side.
macro_rules! each {
    ($i:ident => $value:expr) => {{
        let mut values = [Default::default(); V];
        #[allow(clippy::needless_range_loop)]
        for $i in 0..V {
            values[$i] = $value;
        }
        values
    }};
}
pub(super) use each;

/// Implements operators with intrinsics, which the macro `$wrap` makes into a `$vector`.
macro_rules! operators {
    ($vector:ty, $wrap:ident; $($trait:ident $method:ident($right:ident: $type:ty) = $intrinsic:ident($operand:expr);)*) => {$(
        impl core::ops::$trait<$type> for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $right: $type) -> Self {
                $wrap!($intrinsic(self.0, $operand.0))
            }
        }
    )*};
}
pub(super) use operators;
