//! Goldilocks on single words. A value is *lazy*: any 64-bit integer, which stands for its residue.

use core::hint::select_unpredictable;

use super::multiplier::mul_add;

/// 2⁶⁴ mod p: what a carry out of 64 bits is worth.
pub(crate) const EPSILON: u64 = 0xffff_ffff;

/// `low + 2⁶⁴·middle + 2⁹⁶·high`, with 2⁶⁴ ≡ 2³² − 1 and 2⁹⁶ ≡ −1. `high` is below p.
#[inline(always)]
fn reduce(low: u64, middle: u32, high: u64) -> u64 {
    let (value, borrow) = low.overflowing_sub(high);
    let value = select_unpredictable(borrow, value.wrapping_sub(EPSILON), value);
    let (value, carry) = value.overflowing_add(u64::from(middle) * EPSILON);
    select_unpredictable(carry, value.wrapping_add(EPSILON), value)
}

#[inline(always)]
pub(super) fn reduce_wide(wide: u128) -> u64 {
    reduce(wide as u64, (wide >> 64) as u32, (wide >> 96) as u64)
}

#[inline(always)]
pub(crate) fn product(a: u64, b: u64) -> u64 {
    let (low, high) = mul_add(a, b, 0, 0);
    reduce(low, high as u32, high >> 32)
}

/// `start + Σ a·b` over fewer than 2³¹ terms, with one reduction.
#[inline(always)]
pub(crate) fn sum_of_products(start: u64, terms: impl Iterator<Item = (u64, u64)>) -> u64 {
    let mut sum = [start, 0, 0];
    for (a, b) in terms {
        add_product(&mut sum, a, b);
    }
    reduce(sum[0], sum[1] as u32, sum[2] << 32 | sum[1] >> 32)
}

#[inline(always)]
fn add_product([low, high, carries]: &mut [u64; 3], a: u64, b: u64) {
    cfg_select! {
        // Left to itself, the compiler makes all the products first and spills them.
        target_arch = "x86_64" => {
            // SAFETY: every x86-64 has these instructions, and they touch only these registers.
            unsafe {
                core::arch::asm!(
                    "mul rdx",
                    "add {}, rax",
                    "adc {}, rdx",
                    "adc {}, 0",
                    inout(reg) *low, inout(reg) *high, inout(reg) *carries,
                    inout("rax") a => _, inout("rdx") b => _,
                    options(pure, nomem, nostack),
                );
            }
        }
        _ => {
            let (product, carry);
            (*low, product) = mul_add(a, b, *low, 0);
            (*high, carry) = high.overflowing_add(product);
            *carries += u64::from(carry);
        }
    }
}

/// Elements of Goldilocks that are multiplied side by side.
pub(crate) trait Factors: Copy {
    fn product(self, other: Self) -> Self;

    #[inline(always)]
    fn squared(self) -> Self {
        self.product(self)
    }

    #[inline(always)]
    fn seventh_power(self) -> Self {
        let square = self.squared();
        square.squared().product(square.product(self))
    }

    /// `self` to the power 2^`squarings`, times `factor`.
    #[inline(always)]
    fn shift_in(mut self, squarings: u32, factor: Self) -> Self {
        for _ in 0..squarings {
            self = self.squared();
        }
        self.product(factor)
    }

    /// The seventh root, in 63 squarings and 9 products. In octal, 1/7 mod p − 1 is
    /// 1111111111 0 6666666666 7, which is a·(2³⁶ + 48) + 7 for a = 1111111111.
    #[inline(always)]
    fn seventh_root(self) -> Self {
        let square = self.squared();
        let fourth = square.squared();
        // Each name counts the octal ones in its exponent.
        let two = fourth.shift_in(1, self);
        let four = two.shift_in(6, two);
        let eight = four.shift_in(12, four);
        let ten = eight.shift_in(6, two);
        ten.shift_in(31, ten).shift_in(1, ten).shift_in(4, fourth.product(square).product(self))
    }
}

/// The values are any 64-bit integers, not only those below p.
impl<const N: usize> Factors for [u64; N] {
    #[inline(always)]
    fn product(mut self, other: Self) -> Self {
        for (a, b) in self.iter_mut().zip(other) {
            *a = product(*a, b);
        }
        self
    }
}
