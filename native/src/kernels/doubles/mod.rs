//! Kernels for the fields of 31 bits that hold each word in a double, as an integer of either sign.
//!
//! A lane of 32 bits has no spare bit, so each sum there takes three instructions. A double has 22, so
//! a linear layer needs no reduction at all, and a product takes four. Every value that is kept is
//! exact, and none is subnormal. Only the quotient of a reduction is rounded.
//!
//! All arithmetic is inlined into functions that are compiled for the vectors' instructions. A closure
//! inherits those only if it is inlined too, which is why plain loops are used.

pub(super) mod batch;
mod modulus;
pub(super) mod single;
pub(super) mod vectors;

/// A vector of doubles.
pub(super) trait Doubles: Copy {
    const ZERO: Self;

    fn splat(value: f64) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    /// `self·factor + addend`, rounded once.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// `self` less the nearest integer.
    fn fraction(self) -> Self;
}

macro_rules! on_each {
    ($($method:ident($($argument:ident),*)),+) => {$(
        #[inline(always)]
        fn $method(mut self, $($argument: Self),*) -> Self {
            for i in 0..N {
                self[i] = self[i].$method($($argument[i]),*);
            }
            self
        }
    )+};
}

/// Several vectors in step, so that each one's work fills the others' waits.
impl<V: Doubles, const N: usize> Doubles for [V; N] {
    const ZERO: Self = [V::ZERO; N];

    on_each!(add(other), sub(other), mul(other), mul_add(factor, addend), fraction());

    #[inline(always)]
    fn splat(value: f64) -> Self {
        [V::splat(value); N]
    }
}
