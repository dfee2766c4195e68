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
#[inline]
pub(crate) const fn parse(text: &str) -> Option<(Limbs, bool)> {
    match text.as_bytes() {
        [] | [b'0', b'x' | b'X'] => None,
        [b'0', b'x' | b'X', digits @ ..] => parse_digits::<16>(digits),
        digits => parse_digits::<10>(digits),
    }
}

#[inline(always)]
const fn parse_digits<const RADIX: u64>(digits: &[u8]) -> Option<(Limbs, bool)> {
    let (mut head, mut rest) = digits.split_at(digits.len() % 8);
    // Zeros in front fill the first group.
    let mut group = u64::from_be_bytes([b'0'; 8]);
    while let [digit, others @ ..] = head {
        (group, head) = (group << 8 | *digit as u64, others);
    }
    let Some(first) = eight_digits::<RADIX>(group) else { return None };
    let (mut value, mut overflow) = ([first, 0, 0, 0], 0);
    while let Some((group, others)) = rest.split_first_chunk() {
        let Some(group) = eight_digits::<RADIX>(u64::from_be_bytes(*group)) else { return None };
        overflow |= mul_add_small(&mut value, RADIX.pow(8), group);
        rest = others;
    }
    Some((value, overflow != 0))
}

/// The value of the digits in a word's bytes, which are all checked and converted at once.
#[inline(always)]
const fn eight_digits<const RADIX: u64>(text: u64) -> Option<u64> {
    const ONES: u64 = u64::MAX / 0xff;
    /// 1 in each byte that is in the range. Only a byte above 127 can carry, and that one gets 0.
    const fn within(bytes: u64, low: u8, high: u8) -> u64 {
        let from_low = bytes.wrapping_add((0x80 - low as u64) * ONES);
        let past_high = bytes.wrapping_add((0x7f - high as u64) * ONES);
        (from_low & !past_high & !bytes) >> 7 & ONES
    }

    let letters = if RADIX == 16 { within(text | (0x20 * ONES), b'a', b'f') } else { 0 };
    if within(text, b'0', b'9') | letters != ONES {
        return None;
    }
    let (bytes, halves) = (0x00ff_00ff_00ff_00ff, 0x0000_ffff_0000_ffff);
    let digits = (text & (0x0f * ONES)) + 9 * letters;
    let pairs = (digits >> 8 & bytes) * RADIX + (digits & bytes);
    let fours = (pairs >> 16 & halves) * RADIX.pow(2) + (pairs & halves);
    Some((fours >> 32) * RADIX.pow(4) + (fours & 0xffff_ffff))
}

/// Like `parse`, for an element of the field with this name. The caller compares it with p.
pub fn parse_element(text: &str, field: &'static str) -> Result<Limbs, Error> {
    let (value, overflows) = parse(text).ok_or(Error::NotANumber)?;
    if overflows { Err(Error::NotInField { field }) } else { Ok(value) }
}

/// Writes the low `bytes` of `a` in 0x-hex.
pub fn print(a: &Limbs, bytes: usize, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut text = [0; 66];
    text[..2].copy_from_slice(b"0x");
    let (digits, _) = text[2..].as_chunks_mut();
    for (pair, byte) in digits.iter_mut().zip(to_le_bytes(a)[..bytes].iter().rev()) {
        *pair = [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]);
    }
    out.write_str(str::from_utf8(&text[..2 + 2 * bytes]).map_err(|_| fmt::Error)?)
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
#[inline]
pub fn to_le_bytes(a: &Limbs) -> [u8; 32] {
    let mut bytes = [0; 32];
    bytes.copy_from_slice(a.map(u64::to_le_bytes).as_flattened());
    bytes
}

/// The integer with these bytes, least significant first.
#[inline]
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
