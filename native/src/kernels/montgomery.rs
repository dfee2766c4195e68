//! Montgomery's products for a modulus p below 2²⁵⁵, with σ = 2²⁵⁶. All run in constant time.
//!
//! A *lazy* result is below 2p, and one [`reduce_once`] makes it canonical.

use core::hint::select_unpredictable;
use core::marker::PhantomData;

use super::multiplier::{Multiplier, Portable};
use super::residue;
use crate::Field;
use crate::field::limbs::{self, Limbs};
use crate::field::portable::Arithmetic;

/// Evaluates `$body` with the best multiplier that may run.
macro_rules! with_multiplier {
    ($multiplier:ident => $body:expr) => {
        match $crate::kernels::Adx::get() {
            Some($multiplier) => $body,
            None => $crate::kernels::montgomery::portably(move |$multiplier| $body),
        }
    };
}
pub(super) use with_multiplier;

/// Keeps the portable code out of the way where ADX is the rule.
#[cfg_attr(target_arch = "x86_64", cold, inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline(always))]
pub(super) fn portably<T>(body: impl FnOnce(Portable) -> T) -> T {
    body(Portable)
}

/// The constants that follow from a field's modulus.
pub(super) struct Modulus<F>(PhantomData<F>);

impl<F: Field> Modulus<F> {
    /// 2p.
    pub(super) const TWICE: Limbs = limbs::add(&F::MODULUS, &F::MODULUS).0;
    /// σ² mod p.
    pub(super) const SIGMA_SQUARED: Limbs = Arithmetic::new(F::MODULUS).sigma_squared;
    /// −p⁻¹ mod 2⁶⁴.
    pub(super) const MINUS_INVERSE: u64 = limbs::minus_inverse(F::MODULUS[0]);
    /// 2⁻⁶⁴ mod p.
    const LIMB_INVERSE: Limbs = {
        let mut low = F::MODULUS;
        let top = limbs::mul_add_small(&mut low, Self::MINUS_INVERSE, 1);
        [low[1], low[2], low[3], top]
    };
    /// How many times p fits in σ.
    const HEADROOM: usize = (u64::MAX / F::MODULUS[3].saturating_add(1)) as usize;
}

/// `a + b` mod σ and the carry, as one chain of carries. The compiler splits that of `limbs::add`.
#[inline(always)]
fn carrying_add(a: &Limbs, b: &Limbs, mut carry: bool) -> (Limbs, bool) {
    let mut sum = [0; 4];
    for i in 0..4 {
        cfg_select! {
            target_arch = "x86_64" => {
                carry = core::arch::x86_64::_addcarry_u64(carry.into(), a[i], b[i], &mut sum[i]) != 0;
            }
            _ => { (sum[i], carry) = a[i].carrying_add(b[i], carry); }
        }
    }
    (sum, carry)
}

/// `a − b` mod σ and the borrow.
#[inline(always)]
pub(super) fn borrowing_sub(a: &Limbs, b: &Limbs) -> (Limbs, bool) {
    let (mut rest, mut borrow) = ([0; 4], false);
    for i in 0..4 {
        cfg_select! {
            target_arch = "x86_64" => {
                borrow = core::arch::x86_64::_subborrow_u64(borrow.into(), a[i], b[i], &mut rest[i]) != 0;
            }
            _ => { (rest[i], borrow) = a[i].borrowing_sub(b[i], borrow); }
        }
    }
    (rest, borrow)
}

#[inline(always)]
fn select(condition: bool, a: &Limbs, b: &Limbs) -> Limbs {
    let pick = |i: usize| select_unpredictable(condition, a[i], b[i]);
    [pick(0), pick(1), pick(2), pick(3)]
}

pub(super) fn is_below(a: &Limbs, bound: &Limbs) -> bool {
    borrowing_sub(a, bound).1
}

/// `a + b`, which must be below σ.
#[inline(always)]
pub(super) fn sum(a: &Limbs, b: &Limbs) -> Limbs {
    let (sum, carry) = carrying_add(a, b, false);
    debug_assert!(!carry, "a lazy sum passed 256 bits");
    sum
}

/// `a + b` for the low and high halves of integers, whose sum must be below σ².
#[inline(always)]
pub(super) fn wide_sum(a: &[Limbs; 2], b: &[Limbs; 2]) -> [Limbs; 2] {
    let (low, carry) = carrying_add(&a[0], &b[0], false);
    [low, carrying_add(&a[1], &b[1], carry).0]
}

/// `a − bound`, or `a` if that is negative.
#[inline(always)]
pub(super) fn subtract_if_above(a: &Limbs, bound: &Limbs) -> Limbs {
    let (rest, borrow) = borrowing_sub(a, bound);
    select(borrow, a, &rest)
}

/// Brings a value below 2p into [0, p).
#[inline(always)]
pub(super) fn reduce_once<F: Field>(a: &Limbs) -> Limbs {
    debug_assert!(is_below(a, &Modulus::<F>::TWICE));
    subtract_if_above(a, &F::MODULUS)
}

/// A value congruent to `low`/σ, below p + 2¹⁹².
#[inline(always)]
pub(super) fn divide<F: Field>(multiplier: impl Multiplier, low: Limbs) -> Limbs {
    // Two limbs leave by a product with 2⁻⁶⁴, which waits for no quotient. That gives under 2⁶⁴·p.
    let fold = |rest, limb| multiplier.add_row(rest, &Modulus::<F>::LIMB_INVERSE, limb);
    let (limb, rest) = fold([low[1], low[2], low[3], 0], low[0]);
    let (limb, [t1, t2, t3, top]) = fold(rest, limb);
    // Two of Montgomery's steps take that below 2p, then below p + p/2⁶⁴.
    let step = |value: Limbs| {
        let quotient = value[0].wrapping_mul(Modulus::<F>::MINUS_INVERSE);
        multiplier.add_row(value, &F::MODULUS, quotient).1
    };
    let mut value = step([limb, t1, t2, t3]);
    value[3] += top;
    step(value)
}

/// A value congruent to the 512-bit integer over σ, below its high half + p + 2¹⁹².
#[inline(always)]
pub(super) fn divide_wide<F: Field>(multiplier: impl Multiplier, [low, high]: [Limbs; 2]) -> Limbs {
    sum(&divide::<F>(multiplier, low), &high)
}

/// `a + b` mod p, for canonical values.
#[inline(always)]
pub(crate) fn add<F: Field>(a: &Limbs, b: &Limbs) -> Limbs {
    reduce_once::<F>(&sum(a, b))
}

/// `a − b` mod p, for canonical values.
#[inline(always)]
pub(crate) fn sub<F: Field>(a: &Limbs, b: &Limbs) -> Limbs {
    let (difference, borrow) = borrowing_sub(a, b);
    carrying_add(&difference, &select(borrow, &F::MODULUS, &[0; 4]), false).0
}

/// `a·b`/σ mod p, for a lazy `a` and a canonical `b`.
#[inline(always)]
pub(super) fn mul_with<F: Field>(multiplier: impl Multiplier, a: &Limbs, b: &Limbs) -> Limbs {
    reduce_once::<F>(&divide_wide::<F>(multiplier, multiplier.product(a, b)))
}

/// `a·b`/σ mod p, for canonical values.
#[inline]
pub(crate) fn mul<F: Field>(a: Limbs, b: Limbs) -> Limbs {
    with_multiplier!(multiplier => mul_with::<F>(multiplier, &a, &b))
}

/// `a²`/σ mod p, for a canonical value.
#[inline]
pub(crate) fn square<F: Field>(a: Limbs) -> Limbs {
    with_multiplier!(multiplier => {
        reduce_once::<F>(&divide_wide::<F>(multiplier, multiplier.square(&a)))
    })
}

/// `a⁵`/σ⁴ mod p, for a canonical value. The squares need no subtraction: even for BLS12-381,
/// where p is 0.453·σ, they stay below 1.46p and 1.96p.
#[inline(always)]
pub(super) fn fifth_power_with<F: Field>(multiplier: impl Multiplier, a: &Limbs) -> Limbs {
    let square = divide_wide::<F>(multiplier, multiplier.square(a));
    let fourth = divide_wide::<F>(multiplier, multiplier.square(&square));
    debug_assert!(is_below(&fourth, &Modulus::<F>::TWICE));
    mul_with::<F>(multiplier, &fourth, a)
}

/// `a⁵`/σ⁴ mod p, for a canonical value.
#[inline]
pub(crate) fn fifth_power<F: Field>(a: Limbs) -> Limbs {
    with_multiplier!(multiplier => fifth_power_with::<F>(multiplier, &a))
}

/// `a`/σ mod p: the integer that the residue `a` stands for.
#[inline]
pub(crate) fn to_integer<F: Field>(a: Limbs) -> Limbs {
    with_multiplier!(multiplier => reduce_once::<F>(&divide::<F>(multiplier, a)))
}

/// `integer`·σ mod p, for any integer. The product's high half is below σ² mod p, so it is lazy.
#[inline]
pub(crate) fn from_integer<F: Field>(integer: Limbs) -> Limbs {
    const { assert!(Modulus::<F>::SIGMA_SQUARED[3] + 2 < F::MODULUS[3]) };
    mul::<F>(integer, Modulus::<F>::SIGMA_SQUARED)
}

/// `Σ aᵢ·bᵢ`/σ mod p on the residues of the elements, with one division for the whole sum.
#[inline]
pub(crate) fn dot<F: Field>(a: &[F], b: &[F]) -> Limbs {
    with_multiplier!(multiplier => {
        let (mut low, mut high) = ([0; 4], [0; 4]);
        // A term adds p²/σ to the high half, so it stays lazy for as many terms as p fits in σ.
        let mut room = 2 * Modulus::<F>::HEADROOM;
        for (a, b) in a.iter().zip(b) {
            if room == 0 {
                (high, room) = (reduce_once::<F>(&high), Modulus::<F>::HEADROOM);
            }
            [low, high] = wide_sum(&[low, high], &multiplier.product(residue(b), residue(a)));
            room -= 1;
        }
        if a.len() >= Modulus::<F>::HEADROOM {
            // Both summands may be close to p, and the quotient a little above it.
            let quotient = reduce_once::<F>(&divide::<F>(multiplier, low));
            return add::<F>(&quotient, &reduce_once::<F>(&high));
        }
        reduce_once::<F>(&divide_wide::<F>(multiplier, [low, high]))
    })
}
