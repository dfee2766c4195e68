//! Unsigned 256-bit integers, as four limbs with the least significant first.

use core::fmt;

use num_bigint::BigUint;

use crate::Error;

/// An integer below 2²⁵⁶.
pub type Limbs = [u64; 4];

/// `a + b` mod 2²⁵⁶, and the carry.
#[inline(always)]
pub const fn add(a: &Limbs, b: &Limbs) -> (Limbs, bool) {
    let (low, carry) = low_half(a).overflowing_add(low_half(b));
    let (high, first) = high_half(a).overflowing_add(high_half(b));
    let (high, second) = high.overflowing_add(carry as u128);
    (join(low, high), first | second)
}

/// `a − b` mod 2²⁵⁶, and the borrow.
#[inline(always)]
pub const fn sub(a: &Limbs, b: &Limbs) -> (Limbs, bool) {
    let (low, borrow) = low_half(a).overflowing_sub(low_half(b));
    let (high, first) = high_half(a).overflowing_sub(high_half(b));
    let (high, second) = high.overflowing_sub(borrow as u128);
    (join(low, high), first | second)
}

#[inline(always)]
const fn low_half(a: &Limbs) -> u128 {
    (a[1] as u128) << 64 | a[0] as u128
}

#[inline(always)]
const fn high_half(a: &Limbs) -> u128 {
    (a[3] as u128) << 64 | a[2] as u128
}

#[inline(always)]
const fn join(low: u128, high: u128) -> Limbs {
    [low as u64, (low >> 64) as u64, high as u64, (high >> 64) as u64]
}

/// The position of the highest set bit, counted from 1.
pub const fn bits(a: &Limbs) -> u32 {
    match high_half(a) {
        0 => 128 - low_half(a).leading_zeros(),
        high => 256 - high.leading_zeros(),
    }
}

/// Whether the bit of weight 2^`index` is set.
#[inline(always)]
pub const fn bit(a: &Limbs, index: u32) -> bool {
    a[index as usize / 64] >> (index % 64) & 1 == 1
}

/// The `count` bits from the one of weight 2^`start` up. `start` is below 256, and `count` below 64.
#[inline(always)]
pub(crate) const fn field(a: &Limbs, start: u32, count: u32) -> u64 {
    let limb = start as usize / 64;
    let above = if limb < 3 { a[limb + 1] } else { 0 };
    (((above as u128) << 64 | a[limb] as u128) >> (start % 64)) as u64 & ((1 << count) - 1)
}

/// Sets `a` to `a·factor + addend`, and returns what passes 256 bits.
#[inline]
pub const fn mul_add_small(a: &mut Limbs, factor: u64, addend: u64) -> u64 {
    let mut carry = addend;
    let mut i = 0;
    while i < 4 {
        let wide = a[i] as u128 * factor as u128 + carry as u128;
        (a[i], carry) = (wide as u64, (wide >> 64) as u64);
        i += 1;
    }
    carry
}

/// −1/`odd` mod 2⁶⁴. Each step of Newton's iteration doubles the number of correct bits.
pub(crate) const fn minus_inverse(odd: u64) -> u64 {
    let (mut inverse, mut correct_bits) = (1u64, 1);
    while correct_bits < 64 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
        correct_bits *= 2;
    }
    inverse.wrapping_neg()
}

/// The integer that `text` spells in decimal or 0x-hex, and whether it passes 256 bits.
pub(crate) const fn parse(text: &str) -> Option<(Limbs, bool)> {
    let (mut digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        digits => (digits, 10),
    };
    if digits.is_empty() {
        return None;
    }
    let (mut value, mut overflow) = ([0; 4], 0);
    while let [digit, rest @ ..] = digits {
        let Some(digit) = (*digit as char).to_digit(radix) else { return None };
        overflow |= mul_add_small(&mut value, radix as u64, digit as u64);
        digits = rest;
    }
    Some((value, overflow != 0))
}

/// Like `parse`, for an element of the field with this name. The caller compares it with p.
pub fn parse_element(text: &str, field: &'static str) -> Result<Limbs, Error> {
    let (value, overflows) = parse(text).ok_or(Error::NotANumber)?;
    if overflows { Err(Error::NotInField { field }) } else { Ok(value) }
}

/// Writes the low `bytes` of `a` in 0x-hex.
pub fn print(a: &Limbs, bytes: usize, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let top = (bytes - 1) / 8;
    write!(out, "0x{:01$x}", a[top], 2 * (bytes - 8 * top))?;
    a[..top].iter().rev().try_for_each(|limb| write!(out, "{limb:016x}"))
}

/// `a` mod a non-zero `modulus`.
pub fn rem(a: &Limbs, modulus: &Limbs) -> Limbs {
    from_biguint(&(to_biguint(a) % to_biguint(modulus)))
}

/// Divides `a` by a non-zero `divisor`, and returns the remainder.
pub const fn div_rem_small(a: &mut Limbs, divisor: u64) -> u64 {
    let (mut remainder, mut i) = (0, 4);
    while i > 0 {
        i -= 1;
        let wide = remainder << 64 | a[i] as u128;
        (a[i], remainder) = ((wide / divisor as u128) as u64, wide % divisor as u128);
    }
    remainder as u64
}

/// The 32 bytes of `a`, least significant first.
pub fn to_le_bytes(a: &Limbs) -> [u8; 32] {
    core::array::from_fn(|i| (a[i / 8] >> (8 * (i % 8))) as u8)
}

/// The integer with these bytes, least significant first.
pub fn from_le_bytes(bytes: &[u8; 32]) -> Limbs {
    core::array::from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]))
}

/// The same integer.
pub fn to_biguint(a: &Limbs) -> BigUint {
    BigUint::from_bytes_le(&to_le_bytes(a))
}

/// The low 256 bits of `integer`.
pub(crate) fn from_biguint(integer: &BigUint) -> Limbs {
    let mut digits = integer.iter_u64_digits();
    core::array::from_fn(|_| digits.next().unwrap_or(0))
}

pub(crate) const fn from_u128(value: u128) -> Limbs {
    [value as u64, (value >> 64) as u64, 0, 0]
}
