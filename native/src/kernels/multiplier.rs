//! Products of integers of four limbs.

use crate::field::limbs::Limbs;

/// The integer products that the rest is built from. A row has five limbs: its lowest, and the rest.
pub(super) trait Multiplier: Copy {
    /// The row `sum + a·x`.
    fn add_row(self, sum: Limbs, a: &Limbs, x: u64) -> (u64, Limbs);

    /// The row `a·x`.
    #[inline(always)]
    fn row(self, a: &Limbs, x: u64) -> (u64, Limbs) {
        self.add_row([0; 4], a, x)
    }

    /// The low and high halves of `a·b`.
    #[inline(always)]
    fn product(self, a: &Limbs, b: &Limbs) -> [Limbs; 2] {
        let (t0, high) = self.row(b, a[0]);
        let (t1, high) = self.add_row(high, b, a[1]);
        let (t2, high) = self.add_row(high, b, a[2]);
        let (t3, high) = self.add_row(high, b, a[3]);
        [[t0, t1, t2, t3], high]
    }

    /// The low and high halves of `a²`.
    fn square(self, a: &Limbs) -> [Limbs; 2];
}

/// Multiplies on any processor.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Multiplier for Portable {
    #[inline(always)]
    fn add_row(self, sum: Limbs, a: &Limbs, x: u64) -> (u64, Limbs) {
        let (t0, carry) = mul_add(a[0], x, sum[0], 0);
        let (t1, carry) = mul_add(a[1], x, sum[1], carry);
        let (t2, carry) = mul_add(a[2], x, sum[2], carry);
        let (t3, t4) = mul_add(a[3], x, sum[3], carry);
        (t0, [t1, t2, t3, t4])
    }

    /// Ten products in place of sixteen: those of two different limbs are made once and doubled.
    #[inline(always)]
    fn square(self, a: &Limbs) -> [Limbs; 2] {
        let mut cross = [0; 8];
        for i in 0..3 {
            for j in i + 1..4 {
                (cross[i + j], cross[i + 4]) = mul_add(a[i], a[j], cross[i + j], cross[i + 4]);
            }
        }
        let doubled = |i: usize| cross[i] << 1 | cross[i.saturating_sub(1)] >> 63;
        let (mut halves, mut carry) = ([[0; 4]; 2], false);
        for (i, pair) in halves.as_flattened_mut().chunks_mut(2).enumerate() {
            let high;
            (pair[0], high) = mul_add(a[i], a[i], doubled(2 * i), carry.into());
            (pair[1], carry) = high.overflowing_add(doubled(2 * i + 1));
        }
        halves
    }
}

/// The low and high words of `a·b + c + d`.
#[inline(always)]
pub(super) fn mul_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    if cfg!(target_pointer_width = "64") {
        a.carrying_mul_add(b, c, d)
    } else {
        in_halves(a, b, c, d)
    }
}

/// [`mul_add`] on limbs of 32 bits. WebAssembly has no product of 128 bits, and the compiler's
/// stand-in is a call. Each sum here fits in 64 bits, so there is no carry to work out either.
#[inline(always)]
fn in_halves(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    let low = |x: u64| x & 0xffff_ffff;
    let first = low(a) * low(b) + low(c) + low(d);
    let second = (a >> 32) * low(b) + (c >> 32) + (first >> 32);
    let third = low(a) * (b >> 32) + (d >> 32) + low(second);
    (third << 32 | low(first), (a >> 32) * (b >> 32) + (second >> 32) + (third >> 32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limbs_of_32_bits_and_squares_give_the_same_products() {
        let words = [0, 1, 0xffff_ffff, 1 << 32, 0x9e37_79b9_7f4a_7c15, !0 << 32, u64::MAX];
        let pairs = || words.into_iter().flat_map(|a| words.map(|b| (a, b)));
        for ((a, b), (c, d)) in pairs().flat_map(|left| pairs().map(move |right| (left, right))) {
            assert_eq!(in_halves(a, b, c, d), a.carrying_mul_add(b, c, d));
            let limbs = [a, b, c, d];
            assert_eq!(Portable.square(&limbs), Portable.product(&limbs, &limbs));
        }
    }
}
