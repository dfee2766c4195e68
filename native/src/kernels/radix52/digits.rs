//! Integers side by side, each as five digits of 52 bits, modulo a big field's p.
//!
//! Montgomery's divisor is R = 2²⁶⁰ = 16σ, which is over 35p. Digits are *carried* if each is below
//! 2⁵², as a product needs them. A column has room for 4,096 halves of products.

use core::marker::PhantomData;

use super::vector::Madd;
use crate::Field;
use crate::field::limbs::{self, Limbs};
use crate::kernels::montgomery::Modulus;

const BITS: u32 = 52;
const MASK: u64 = (1 << BITS) - 1;
/// R/σ, as a shift.
pub(super) const EXTRA_BITS: u32 = 4;

pub(super) type Digits<V> = [V; 5];
/// The columns of a product.
pub(super) type Columns<V> = [V; 10];

/// A loop over the digits that is always unrolled, so that arrays become registers.
macro_rules! for_each_digit {
    ($i:ident => $body:expr) => { for_each_digit!($i => $body; 0 1 2 3 4) };
    ($i:ident => $body:expr; $($index:literal)+) => {{ $({ let $i: usize = $index; $body; })+ }};
}

/// The digits of `integer`·2^`shift`.
#[inline(always)]
pub(super) const fn split(integer: &Limbs, shift: u32) -> [u64; 5] {
    let mut digits = [limbs::field(integer, 0, BITS - shift) << shift; 5];
    for_each_digit!(i => digits[i] = limbs::field(integer, i as u32 * BITS - shift, BITS); 1 2 3 4);
    digits
}

#[inline(always)]
pub(super) fn splat<V: Madd>(digits: &[u64; 5]) -> Digits<V> {
    let mut vectors = [V::ZERO; 5];
    for_each_digit!(i => vectors[i] = V::splat(digits[i]));
    vectors
}

/// The digits of `integers`·2^`shift`, given as their limbs.
#[inline(always)]
pub(super) fn from_limbs<V: Madd>(integers: [V; 4], shift: u32) -> Digits<V> {
    let mut digits = [(integers[0] << shift) & V::splat(MASK); 5];
    for_each_digit!(i => {
        let start = i as u32 * BITS - shift;
        let (limb, offset) = (start as usize / 64, start % 64);
        digits[i] = integers[limb] >> offset;
        if offset + BITS > 64 && limb < 3 {
            digits[i] = digits[i] | integers[limb + 1] << (64 - offset);
        }
        digits[i] = digits[i] & V::splat(MASK);
    }; 1 2 3 4);
    digits
}

/// The limbs of carried `digits`/2^`shift`.
#[inline(always)]
fn to_limbs<V: Madd>(digits: &Digits<V>, shift: u32) -> [V; 4] {
    let mut integers = [digits[0] >> shift, V::ZERO, V::ZERO, V::ZERO];
    for_each_digit!(i => {
        let start = i as u32 * BITS - shift;
        let (limb, offset) = (start as usize / 64, start % 64);
        integers[limb] = integers[limb] | digits[i] << offset;
        if offset + BITS > 64 && limb < 3 {
            integers[limb + 1] = digits[i] >> (64 - offset);
        }
    }; 1 2 3 4);
    integers
}

/// The limbs of eight integers, side by side.
#[inline(always)]
pub(super) fn gather<'a, V: Madd>(integer: impl Fn(usize) -> &'a Limbs) -> [V; 4] {
    let mut limbs = [V::ZERO; 4];
    for_each_digit!(i => limbs[i] = V::from_fn(|lane| integer(lane)[i]); 0 1 2 3);
    limbs
}

/// The integer in one lane of [`gather`]'s limbs.
#[inline(always)]
pub(super) fn lane<V: Madd>(limbs: &[V; 4], lane: usize) -> Limbs {
    [limbs[0].lane(lane), limbs[1].lane(lane), limbs[2].lane(lane), limbs[3].lane(lane)]
}

#[inline(always)]
pub(super) fn add<V: Madd>(a: &Digits<V>, b: &Digits<V>) -> Digits<V> {
    let mut sum = *a;
    for_each_digit!(i => sum[i] = a[i] + b[i]);
    sum
}

/// Carries all digits but the last, which then holds the rest.
#[inline(always)]
pub(super) fn carry<V: Madd>(mut x: Digits<V>) -> Digits<V> {
    for_each_digit!(i => (x[i], x[i + 1]) = (x[i] & V::splat(MASK), x[i + 1] + (x[i] >> BITS)); 0 1 2 3);
    x
}

/// `sum + digits·factor` mod R, for carried digits and a factor below 2⁵².
#[inline(always)]
pub(super) fn add_multiple<V: Madd>(mut sum: Digits<V>, digits: &Digits<V>, factor: V) -> Digits<V> {
    for_each_digit!(i => sum[i] = sum[i].add_low(digits[i], factor));
    for_each_digit!(i => sum[i + 1] = sum[i + 1] + V::ZERO.add_high(digits[i], factor); 0 1 2 3);
    sum
}

/// Adds the product of carried values to `columns`.
#[inline(always)]
pub(super) fn add_product<V: Madd>(columns: &mut Columns<V>, a: &Digits<V>, b: &Digits<V>) {
    for_each_digit!(i => for_each_digit!(j => {
        columns[i + j] = columns[i + j].add_low(a[i], b[j]);
        columns[i + j + 1] = columns[i + j + 1].add_high(a[i], b[j]);
    }));
}

/// The arithmetic that depends on the modulus.
pub(super) struct Radix52<F, V>(PhantomData<(F, V)>);

impl<F: Field, V: Madd> Radix52<F, V> {
    const P: [u64; 5] = split(&F::MODULUS, 0);
    /// ⌊2⁵²/(the top digit of p + 1)⌋, which is at least 35.
    const RECIPROCAL: u64 = (1 << BITS) / (Self::P[4] + 1);
    /// 4p, with every digit at least that of any carried value below 2p.
    const FOUR_P: [u64; 5] = {
        let mut digits = split(&F::MODULUS, 2);
        for_each_digit!(i => {
            digits[i] += 1 << BITS;
            // This is also evaluated for the small fields, which never use it.
            digits[i + 1] = digits[i + 1].wrapping_sub(1);
        }; 3 2 1 0);
        digits
    };

    /// R − p·2^`shift`, carried. Adding it subtracts, mod R, with no negative digit.
    const fn minus_p(shift: u32) -> [u64; 5] {
        let mut digits = split(&F::MODULUS, shift);
        for_each_digit!(i => digits[i] = MASK - digits[i] + (i == 0) as u64);
        digits
    }

    /// Whether the carried `x` is below `multiple`·p, to within its top digit.
    pub(super) fn is_below(x: &Digits<V>, multiple: u64) -> bool {
        (0..V::LANES).all(|lane| x[4].lane(lane) <= multiple * (Self::P[4] + 1))
    }

    /// The low 52 bits of what multiple of p clears those of `x`.
    #[inline(always)]
    fn quotient(x: V) -> V {
        V::ZERO.add_low(x, V::splat(Modulus::<F>::MINUS_INVERSE))
    }

    /// Uncarried digits congruent to `columns`/R, and below that + p.
    #[inline(always)]
    pub(super) fn divide(mut columns: Columns<V>) -> Digits<V> {
        for_each_digit!(i => {
            let quotient = Self::quotient(columns[i]);
            // The column is about to become a multiple of 2⁵², so its carry need not wait for that.
            let carried = (columns[i] + V::splat(MASK)) >> BITS;
            let high = carried.add_high(quotient, V::splat(Self::P[0]));
            for_each_digit!(j => if Self::P[j] != 0 {
                columns[i + j] = columns[i + j].add_low(quotient, V::splat(Self::P[j]));
                columns[i + j + 1] = columns[i + j + 1].add_high(quotient, V::splat(Self::P[j]));
            }; 4 3 2 1);
            columns[i + 1] = columns[i + 1] + high;
        });
        *columns.last_chunk().expect("there are twice as many columns")
    }

    /// `a·b`/R for carried values, as [`divide`](Self::divide) gives it.
    #[inline(always)]
    pub(super) fn mul(a: &Digits<V>, b: &Digits<V>) -> Digits<V> {
        let mut columns = [V::ZERO; 10];
        add_product(&mut columns, a, b);
        Self::divide(columns)
    }

    /// `a²`/R for a carried value, as [`divide`](Self::divide) gives it.
    #[inline(always)]
    pub(super) fn square(a: &Digits<V>) -> Digits<V> {
        let mut columns = [V::ZERO; 10];
        for_each_digit!(i => for_each_digit!(j => if j > i {
            columns[i + j] = columns[i + j].add_low(a[i], a[j]);
            columns[i + j + 1] = columns[i + j + 1].add_high(a[i], a[j]);
        }));
        for_each_digit!(i => {
            columns[2 * i] = (columns[2 * i] + columns[2 * i]).add_low(a[i], a[i]);
            columns[2 * i + 1] = (columns[2 * i + 1] + columns[2 * i + 1]).add_high(a[i], a[i]);
        });
        Self::divide(columns)
    }

    /// 4p − `x`, uncarried, for a carried `x` below 2p.
    #[inline(always)]
    pub(super) fn negate(x: &Digits<V>) -> Digits<V> {
        let mut negated = splat::<V>(&Self::FOUR_P);
        for_each_digit!(i => negated[i] = negated[i] - x[i]);
        negated
    }

    /// Carried digits of a congruent value below 2p. `x` is below 32p, or else below R and carried,
    /// and then the result is below 3p. The quotient that is taken off falls short by under 1 + `x`/R.
    #[inline(always)]
    pub(super) fn shrink(x: Digits<V>) -> Digits<V> {
        let quotient = V::ZERO.add_high(x[4], V::splat(Self::RECIPROCAL));
        let mut x = carry(add_multiple(x, &splat(&const { Self::minus_p(0) }), quotient));
        x[4] = x[4] & V::splat(MASK);
        debug_assert!(Self::is_below(&x, 3));
        x
    }

    /// The limbs of `x`/2^`SHIFT` mod p. That quotient must be an integer below 2p.
    #[inline(always)]
    pub(super) fn canonical<const SHIFT: u32>(x: Digits<V>) -> [V; 4] {
        let (mut less, mut x) = (carry(add(&x, &splat(&const { Self::minus_p(SHIFT) }))), carry(x));
        debug_assert!(Self::is_below(&x, 2 << SHIFT));
        let is_large = less[4] << (63 - BITS);
        less[4] = less[4] & V::splat(MASK);
        for_each_digit!(i => x[i] = is_large.select(less[i], x[i]));
        to_limbs(&x, SHIFT)
    }

    /// The limbs of `x`/16 mod p, for a carried `x` below 16p.
    #[inline(always)]
    pub(super) fn unscale(x: &Digits<V>) -> [V; 4] {
        let quotient = Self::quotient(x[0]) & V::splat((1 << EXTRA_BITS) - 1);
        Self::canonical::<EXTRA_BITS>(add_multiple(*x, &splat(&Self::P), quotient))
    }
}
