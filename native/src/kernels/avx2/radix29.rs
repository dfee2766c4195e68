//! Four integers side by side, each as nine digits of 29 bits, modulo a big field's p.
//!
//! A column of 18 products of digits stays below 2⁶³, so products need no carries until the end.
//! Montgomery's divisor is R = 2²⁶¹ = 32σ, which is over 70p: values may grow to several p.
//! Digits are *carried* if all but the last are below 2²⁹.

use core::marker::PhantomData;

use super::vector::Vector;
use crate::kernels::simd::Simd;
use crate::Field;
use crate::field::limbs::{self, Limbs};
use crate::kernels::montgomery::Modulus;

const BITS: u32 = 29;
const MASK: Vector = Vector::splat((1 << BITS) - 1);
/// R/σ, as a shift.
pub(super) const EXTRA_BITS: u32 = 5;

pub(super) type Digits = [Vector; 9];
/// The columns of a product.
pub(super) type Columns = [Vector; 18];

/// A loop over the digits that is always unrolled, so that arrays become registers.
macro_rules! for_each_digit {
    ($i:ident => $body:expr) => { for_each_digit!($i => $body; 0 1 2 3 4 5 6 7 8) };
    ($i:ident => $body:expr; $($index:literal)+) => {{ $({ let $i: usize = $index; $body; })+ }};
}

/// The digits of `integer`·2^`shift`, the same in all lanes.
#[inline(always)]
pub(super) const fn splat(integer: &Limbs, shift: u32) -> Digits {
    let mut digits = [Vector::splat(limbs::field(integer, 0, BITS - shift) << shift); 9];
    for_each_digit!(i => {
        digits[i] = Vector::splat(limbs::field(integer, i as u32 * BITS - shift, BITS));
    }; 1 2 3 4 5 6 7 8);
    digits
}

/// The digits of `integers`·2^`shift`, given as their limbs.
#[inline(always)]
pub(super) fn from_limbs(integers: [Vector; 4], shift: u32) -> Digits {
    let mut digits = [(integers[0] << shift) & MASK; 9];
    for_each_digit!(i => {
        let start = i as u32 * BITS - shift;
        let (limb, offset) = (start as usize / 64, start % 64);
        digits[i] = integers[limb] >> offset;
        if offset + BITS > 64 && limb < 3 {
            digits[i] = digits[i] | integers[limb + 1] << (64 - offset);
        }
        digits[i] = digits[i] & MASK;
    }; 1 2 3 4 5 6 7 8);
    digits
}

/// The limbs of carried `digits`/2^`shift`.
#[inline(always)]
fn to_limbs(digits: &Digits, shift: u32) -> [Vector; 4] {
    let mut integers = [digits[0] >> shift, Vector::ZERO, Vector::ZERO, Vector::ZERO];
    for_each_digit!(i => {
        let start = i as u32 * BITS - shift;
        let (limb, offset) = (start as usize / 64, start % 64);
        integers[limb] = integers[limb] | digits[i] << offset;
        if offset + BITS > 64 && limb < 3 {
            integers[limb + 1] = digits[i] >> (64 - offset);
        }
    }; 1 2 3 4 5 6 7 8);
    integers
}

/// Turns four integers into their limbs side by side, or back.
#[inline(always)]
pub(super) fn transpose(rows: [&Limbs; 4]) -> [Limbs; 4] {
    core::array::from_fn(|i| rows.map(|row| row[i]))
}

#[inline(always)]
pub(super) fn add(a: &Digits, b: &Digits) -> Digits {
    let mut sum = *a;
    for_each_digit!(i => sum[i] = a[i] + b[i]);
    sum
}

#[inline(always)]
pub(super) fn carry(mut x: Digits) -> Digits {
    for_each_digit!(i => (x[i], x[i + 1]) = (x[i] & MASK, x[i + 1] + (x[i] >> BITS)); 0 1 2 3 4 5 6 7);
    x
}

/// `sum + digits·factor`, for a factor below 2³².
#[inline(always)]
pub(super) fn add_multiple(mut sum: Digits, digits: &Digits, factor: Vector) -> Digits {
    for_each_digit!(i => sum[i] = sum[i] + digits[i].mul_low(factor));
    sum
}

/// Adds the product of carried values to `columns`.
#[inline(always)]
pub(super) fn add_product(columns: &mut Columns, a: &Digits, b: &Digits) {
    for_each_digit!(i => for_each_digit!(j => columns[i + j] = columns[i + j] + a[i].mul_low(b[j])));
}

/// The arithmetic that depends on the modulus.
pub(super) struct Radix29<F>(PhantomData<F>);

impl<F: Field> Radix29<F> {
    const P: Digits = splat(&F::MODULUS, 0);
    /// ⌊2⁴⁰/(the top digit of p + 1)⌋.
    const RECIPROCAL: Vector = Vector::splat((1 << 40) / ((F::MODULUS[3] >> 40) + 1));
    /// 4p, with every digit at least that of any carried value below 2p.
    const FOUR_P: Digits = {
        let mut digits = splat(&F::MODULUS, 2);
        for_each_digit!(i => {
            digits[i] = Vector::splat(digits[i].lanes()[0] + (1 << BITS));
            digits[i + 1] = Vector::splat(digits[i + 1].lanes()[0].wrapping_sub(1));
        }; 7 6 5 4 3 2 1 0);
        digits
    };

    /// R − p·2^`shift`. Adding it subtracts, mod R, with no negative digit.
    const fn minus_p(shift: u32) -> Digits {
        let mut digits = splat(&F::MODULUS, shift);
        for_each_digit!(i => {
            digits[i] = Vector::splat((1 << BITS) - 1 - digits[i].lanes()[0] + (i == 0) as u64);
        });
        digits
    }

    /// Whether the carried `x` is below `multiple`·p, to within its top digit.
    pub(super) fn is_below(x: &Digits, multiple: u64) -> bool {
        x[8].lanes().iter().all(|&top| top <= multiple * ((F::MODULUS[3] >> 40) + 1))
    }

    /// The multiple of p that clears the low `bits` of `x`.
    #[inline(always)]
    fn quotient(x: Vector, bits: u32) -> Vector {
        let mask = (1 << bits) - 1;
        let product = match Modulus::<F>::MINUS_INVERSE & mask {
            minus_one if minus_one == mask => Vector::ZERO - x,
            factor => x.mul_low(Vector::splat(factor)),
        };
        product & Vector::splat(mask)
    }

    /// One of Montgomery's steps: clears column `i` with a multiple of p.
    #[inline(always)]
    fn clear(columns: &mut Columns, i: usize) {
        let quotient = Self::quotient(columns[i], BITS);
        for_each_digit!(j => columns[i + j] = columns[i + j] + match Self::P[j].lanes()[0] {
            0 => Vector::ZERO,
            1 => quotient,
            _ => quotient.mul_low(Self::P[j]),
        });
        columns[i + 1] = columns[i + 1] + (columns[i] >> BITS);
    }

    #[inline(always)]
    fn high_half(columns: &Columns) -> Digits {
        *columns.last_chunk().expect("there are twice as many columns")
    }

    /// Uncarried digits congruent to `columns`/R, and below that + p.
    #[inline(always)]
    pub(super) fn divide(mut columns: Columns) -> Digits {
        for_each_digit!(i => Self::clear(&mut columns, i));
        Self::high_half(&columns)
    }

    /// `a·b`/R for carried values, as [`divide`](Self::divide) gives it.
    #[inline(always)]
    pub(super) fn mul(a: &Digits, b: &Digits) -> Digits {
        let mut columns = [Vector::ZERO; 18];
        for_each_digit!(i => {
            for_each_digit!(j => columns[i + j] = columns[i + j] + a[i].mul_low(b[j]));
            Self::clear(&mut columns, i);
        });
        Self::high_half(&columns)
    }

    /// `a²`/R for a carried value, as [`divide`](Self::divide) gives it.
    #[inline(always)]
    pub(super) fn square(a: &Digits) -> Digits {
        let mut columns = [Vector::ZERO; 18];
        for_each_digit!(i => {
            let twice = a[i] + a[i];
            for_each_digit!(j => if j >= i {
                columns[i + j] = columns[i + j] + a[j].mul_low(if i == j { a[i] } else { twice });
            });
            Self::clear(&mut columns, i);
        });
        Self::high_half(&columns)
    }

    /// 4p − `x`, uncarried, for a carried `x` below 2p.
    #[inline(always)]
    pub(super) fn negate(x: &Digits) -> Digits {
        let mut negated = Self::FOUR_P;
        for_each_digit!(i => negated[i] = negated[i] - x[i]);
        negated
    }

    /// Carried digits of a congruent value below 1.01p. The digits of `x` are below 2³².
    #[inline(always)]
    pub(super) fn shrink(x: Digits) -> Digits {
        let quotient = x[8].mul_low(Self::RECIPROCAL) >> 40;
        let mut x = carry(add_multiple(x, &const { Self::minus_p(0) }, quotient));
        x[8] = x[8] & MASK;
        debug_assert!(Self::is_below(&x, 2));
        x
    }

    /// The limbs of `x`/2^`SHIFT` mod p. That quotient must be an integer below 2p.
    #[inline(always)]
    pub(super) fn canonical<const SHIFT: u32>(x: Digits) -> [Vector; 4] {
        let (mut less, mut x) = (carry(add(&x, &const { Self::minus_p(SHIFT) })), carry(x));
        debug_assert!(Self::is_below(&x, 2 << SHIFT));
        let is_large = less[8] << (63 - BITS);
        less[8] = less[8] & MASK;
        for_each_digit!(i => x[i] = is_large.select(less[i], x[i]));
        to_limbs(&x, SHIFT)
    }

    /// The limbs of `x`/32 mod p, for a carried `x` below 32p.
    #[inline(always)]
    pub(super) fn unscale(x: &Digits) -> [Vector; 4] {
        Self::canonical::<EXTRA_BITS>(add_multiple(*x, &Self::P, Self::quotient(x[0], EXTRA_BITS)))
    }
}
