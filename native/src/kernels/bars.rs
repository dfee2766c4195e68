//! Bars on whole limbs. The two maps on bytes use no table, and run in constant time.

use arrayvec::ArrayVec;

use crate::Field;
use crate::field::digits::{BarShape, DigitMap};
use crate::field::limbs::{self, Limbs};

/// Rotates each byte left.
#[inline(always)]
const fn rotate_bytes(v: u64, by: u32) -> u64 {
    let wrapped = u64::from_ne_bytes([(1 << by) - 1; 8]);
    (v << by & !wrapped) | (v >> (8 - by) & wrapped)
}

/// [`DigitMap::Chi`] on each byte, with its five rotations regrouped as three.
#[inline(always)]
pub(super) const fn chi(v: u64) -> u64 {
    let once = rotate_bytes(v, 1);
    once ^ rotate_bytes(!v & once & rotate_bytes(v, 2), 2)
}

/// [`DigitMap::Cube`] on each byte.
#[inline(always)]
fn cube(v: u64) -> u64 {
    let cube = |byte: u8| {
        let cube = (u32::from(byte) + 1).pow(3) - 1;
        // 2¹⁶ ≡ 1 and 2⁸ ≡ −1 mod 257, so this is the residue, or the residue − 257 or + 257.
        let [b0, b1, b2, _] = cube.to_le_bytes().map(i32::from);
        let folded = b0 - b1 + b2;
        let folded = folded + (folded >> 31 & 257) - 257;
        (folded + (folded >> 31 & 257)) as u8
    };
    u64::from_le_bytes(v.to_le_bytes().map(cube))
}

/// Applies a Bar. `reduce` gives the element for any integer that the digits can make.
#[inline]
pub(crate) fn apply<F: Field>(words: &mut [F], shape: &BarShape, reduce: impl Fn(Limbs) -> F) {
    match shape.map {
        DigitMap::Chi if F::IS_SMALL && shape.radices[0] == 128 => on_bytes(words, 0, |[v, ..]| {
            reduce([
                u64::from(shape.image(0, (v >> 24) as u16)) << 24 | chi(v & 0xff_ffff),
                0,
                0,
                0,
            ])
        }),
        DigitMap::Chi => on_bytes(words, shape.rotation, |limbs| reduce(limbs.map(chi))),
        DigitMap::Cube => on_bytes(words, shape.rotation, |limbs| reduce(limbs.map(cube))),
        DigitMap::Table(_) => {
            words.iter_mut().for_each(|word| *word = reduce(mixed_radix(word.to_limbs(), shape)));
        }
    }
}

#[inline(always)]
fn on_bytes<F: Field>(words: &mut [F], rotation: usize, finish: impl Fn(Limbs) -> F) {
    debug_assert!(rotation == 0 || rotation == F::BYTES / 2);
    let Some(first) = words.first().map(|word| word.to_limbs()) else { return };
    let mut own = first;
    for i in 0..words.len() {
        let next = words.get(i + 1).map_or(first, |word| word.to_limbs());
        words[i] = finish(match (rotation, F::BYTES) {
            (0, _) => own,
            (_, 8) => [own[0] << 32 | next[0] >> 32, 0, 0, 0],
            (_, 16) => [next[1], own[0], 0, 0],
            (_, 32) => [next[2], next[3], own[0], own[1]],
            (_, length) => {
                let (own, next, mut bytes) =
                    (limbs::to_le_bytes(&own), limbs::to_le_bytes(&next), [0; 32]);
                bytes[..rotation].copy_from_slice(&next[length - rotation..length]);
                bytes[rotation..length].copy_from_slice(&own[..length - rotation]);
                limbs::from_le_bytes(&bytes)
            }
        });
        own = next;
    }
}

const RADIX_BITS: u32 = 10;
/// A remainder and a piece make a dividend. Its product with the radix must stay below 2⁶⁴.
const PIECE_BITS: u32 = 64 - 2 * RADIX_BITS;

/// ⌈2⁶⁴/r⌉ for each radix r. The high limb of its product with a dividend is the exact quotient.
static RECIPROCALS: [u64; 1 << RADIX_BITS] = {
    let (mut table, mut radix) = ([0; 1 << RADIX_BITS], 2);
    while radix < table.len() {
        table[radix] = u64::MAX / radix as u64 + 1;
        radix += 1;
    }
    table
};

/// Maps the digits of `integer`, which are found by long division with no division instruction.
fn mixed_radix(integer: Limbs, shape: &BarShape) -> Limbs {
    let piece = |i: usize| limbs::field(&integer, i as u32 * PIECE_BITS, PIECE_BITS);
    let mut pieces: [u64; 6] = core::array::from_fn(piece);
    let (mut digits, mut bits) = (ArrayVec::<u16, 32>::new(), 256u32);
    for &radix in shape.radices.iter().rev() {
        let (reciprocal, mut remainder) = (RECIPROCALS[usize::from(radix)], 0);
        for piece in pieces[..bits.div_ceil(PIECE_BITS) as usize].iter_mut().rev() {
            let dividend = remainder << PIECE_BITS | *piece;
            *piece = dividend.carrying_mul(reciprocal, 0).1;
            remainder = dividend - *piece * u64::from(radix);
        }
        digits.push(shape.map.apply(remainder as u16));
        bits = bits.saturating_sub(radix.ilog2());
    }
    // Six digits fit in a limb, and join the long integer together.
    let mut joined = [0; 4];
    for (radices, digits) in shape.radices.chunks(6).zip(digits.rchunks(6)) {
        let (mut factor, mut addend) = (1, 0);
        for (&radix, &digit) in radices.iter().zip(digits.iter().rev()) {
            factor *= u64::from(radix);
            addend = addend * u64::from(radix) + u64::from(digit);
        }
        limbs::mul_add_small(&mut joined, factor, addend);
    }
    joined
}
