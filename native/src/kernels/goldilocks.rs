//! Goldilocks on single words. A value is *lazy*: any 64-bit integer, which stands for its residue.

use core::hint::select_unpredictable;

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
    reduce_wide(u128::from(a) * u128::from(b))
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
            (*low, product) = a.carrying_mul(b, *low);
            (*high, carry) = high.overflowing_add(product);
            *carries += u64::from(carry);
        }
    }
}
