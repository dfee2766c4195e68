//! Rows as plain integers. The S-box is computed on 64 bytes at once, bit by bit and with no table.

use core::array;

use super::rounds::{Lane, ONES, Register, X8, mix_bytes, transpose};

/// 64 elements of the field of AES. Word k holds their coefficients of xᵏ.
type Planes = [u64; 8];

impl Register for u128 {
    const LANES: usize = 1;

    #[inline(always)]
    fn gather(lane: impl Fn(usize) -> Lane) -> Self {
        let [low, high] = lane(0);
        Self::from(low) | Self::from(high) << 64
    }

    #[inline(always)]
    fn lane(self, _: usize) -> Lane {
        [self as u64, (self >> 64) as u64]
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn swap(self) -> Self {
        self.rotate_left(64)
    }

    #[inline(always)]
    fn double(self) -> Self {
        let double = |word: u64| {
            let is_low = !word >> 7 & ONES;
            (word << 1 & !ONES) ^ is_low ^ is_low << 1 ^ is_low << 3 ^ is_low << 4
        };
        Self::gather(|_| self.lane(0).map(double))
    }

    #[inline(always)]
    fn substitute_and_shift(rows: &mut [Self], sources: &[Self], key: Self) {
        let halves = [0, 1].map(|half| substitute(&array::from_fn(|i| rows[i].lane(0)[half])));
        for (i, row) in rows.iter_mut().enumerate() {
            let bytes = Self::gather(|_| [halves[0][i], halves[1][i]]).to_le_bytes();
            let shifted = sources[i].to_le_bytes().map(|source| bytes[usize::from(source) % 16]);
            *row = Self::from_le_bytes(shifted) ^ key;
        }
    }
}

/// The S-box of AES on every byte: the power 254, which is the inverse, and then an affine map.
fn substitute(words: &[u64; 8]) -> [u64; 8] {
    let mut x = *words;
    transpose(&mut x, 1);
    let x2 = square(&x);
    let x3 = multiply(&x2, &x);
    let x12 = square(&square(&x3));
    let x15 = multiply(&x12, &x3);
    let x240 = square(&square(&square(&square(&x15))));
    let inverse = multiply(&x240, &multiply(&x12, &x2));
    let mut image = array::from_fn(|k| (4..9).fold(0, |sum, n| sum ^ inverse[(k + n) % 8]));
    transpose(&mut image, 1);
    image.map(|word| word ^ (0x63 * ONES))
}

#[inline(always)]
fn multiply(left: &Planes, right: &Planes) -> Planes {
    let mut product = [0; 15];
    for i in 0..8 {
        for j in 0..8 {
            product[i + j] ^= left[i] & right[j];
        }
    }
    reduce(&mut product)
}

#[inline(always)]
fn square(element: &Planes) -> Planes {
    reduce(&mut array::from_fn(|k| if k % 2 == 0 { element[k / 2] } else { 0 }))
}

/// Modulo x⁸ + x⁴ + x³ + x + 1.
#[inline(always)]
fn reduce(product: &mut [u64; 15]) -> Planes {
    for k in (0..7).rev() {
        for power in [0, 1, 3, 4] {
            product[k + power] ^= product[k + 8];
        }
    }
    array::from_fn(|k| product[k])
}

/// SubBytes, of one byte.
pub fn sbox(byte: u8) -> u8 {
    substitute(&[byte.into(); 8])[0] as u8
}

/// MixBytes, of one column.
pub fn mix_column(column: u64) -> u64 {
    let mut rows = column.to_le_bytes().map(|byte| u128::from(byte ^ X8));
    mix_bytes(&mut rows);
    u64::from_le_bytes(rows.map(|row| row as u8))
}
