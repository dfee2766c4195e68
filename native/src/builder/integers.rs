//! Arithmetic on bounded integers, which never wraps round the modulus.

use super::interface::{Builder, is_below};
use super::values::{Bit, Uint};

/// # Errors
/// These methods fail only where the builder does.
impl<W: Clone, const BITS: u32> Uint<W, BITS> {
    /// The sum. It asserts that the sum fits in `BITS` bits too.
    #[track_caller]
    pub fn checked_add<B: Builder<Word = W>>(
        &self,
        b: &mut B,
        other: &Self,
        fault: &'static str,
    ) -> Result<Self, B::Error> {
        let sum = b.add(&self.0, &other.0)?;
        b.range(&sum, fault)
    }

    /// The difference. It asserts that `other` is not the larger.
    #[track_caller]
    pub fn checked_sub<B: Builder<Word = W>>(
        &self,
        b: &mut B,
        other: &Self,
        fault: &'static str,
    ) -> Result<Self, B::Error> {
        // A negative difference is above p − 2^BITS, which is out of range.
        let difference = b.sub(&self.0, &other.0)?;
        b.range(&difference, fault)
    }

    /// Whether this integer is less than `other`.
    pub fn is_less_than<B: Builder<Word = W>>(
        &self,
        b: &mut B,
        other: &Self,
    ) -> Result<Bit<W>, B::Error> {
        is_below(b, &self.0, &other.0, BITS)
    }
}
