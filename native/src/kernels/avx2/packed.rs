//! Four elements of a big field as one [`Word`], which gives every description a vector batch.

use core::marker::PhantomData;
use core::ops::{Add, Mul, Neg, Sub};

use super::radix29::{self, Digits, EXTRA_BITS, Radix29, transpose};
use super::vector::Vector;
use crate::kernels::simd::Simd;
use crate::kernels::lanes::Group;
use crate::kernels::triples::Mix;
use crate::kernels::{residue, residues_mut, roots};
use crate::assigning_operators;
use crate::field::{Sealed, power};
use crate::{Bar, Field, Root, Word};

/// Each x is held as x·R mod p, carried and below 2p.
#[derive(Clone, Copy)]
pub(super) struct Packed<F>(Digits, PhantomData<F>);

/// Makes a word of `$digits`, in a function of its own that is compiled for AVX2. Descriptions are
/// not, and they stay small by calling it.
macro_rules! packed {
    (($($name:ident: $type:ty = $value:expr),*) => $digits:expr) => {{
        #[inline(never)]
        #[target_feature(enable = "avx2")]
        fn compiled<F: Field>($($name: $type),*) -> Packed<F> {
            Packed($digits, PhantomData)
        }
        // SAFETY: the type is private to a module that is entered only where AVX2 exists.
        unsafe { compiled::<F>($($value),*) }
    }};
}

/// The digits of a constant c·R, which is 32 times its residue and so below 32p.
#[inline(always)]
fn constant<F: Field>(c: &F) -> Digits {
    radix29::splat(residue(c), EXTRA_BITS)
}

impl<F: Field> Group<F, 4> for Packed<F> {
    fn gather(elements: [F; 4]) -> Self {
        packed!((elements: &[F; 4] = &elements) => {
            let residues = transpose(elements.each_ref().map(residue)).map(Vector::new);
            Radix29::<F>::shrink(radix29::from_limbs(residues, EXTRA_BITS))
        })
    }

    fn scatter(&self) -> [F; 4] {
        #[target_feature(enable = "avx2")]
        fn compiled<F: Field>(x: &Digits) -> [F; 4] {
            let (mut elements, limbs) = ([F::ZERO; 4], Radix29::<F>::unscale(x).map(Vector::lanes));
            residues_mut(&mut elements).copy_from_slice(&transpose(limbs.each_ref()));
            elements
        }
        // SAFETY: the type is private to a module that is entered only where AVX2 exists.
        unsafe { compiled(&self.0) }
    }
}

impl<F: Field> Word<F> for Packed<F> {
    #[inline]
    fn square(self) -> Self {
        packed!((x: &Digits = &self.0) => radix29::carry(Radix29::<F>::square(x)))
    }

    #[inline]
    fn pow(self, exponent: u64) -> Self {
        match exponent {
            5 => self.square().square() * self,
            _ => power(self, &[exponent, 0, 0, 0]),
        }
    }

    #[inline]
    fn times(self, factor: u32) -> Self {
        if factor > 64 {
            return self * F::from(factor);
        }
        packed!((x: &Digits = &self.0, factor: u32 = factor) => {
            let multiple = radix29::add_multiple([Vector::ZERO; 9], x, Vector::splat(factor.into()));
            Radix29::<F>::shrink(radix29::carry(multiple))
        })
    }

    fn dot(coefficients: &[F], words: &[Self]) -> Self {
        // A term adds under p to the quotient, and nine products to a column that holds 64.
        const TERMS: usize = 6;
        let part = |(coefficients, words): (&[F], &[Self])| {
            packed!((coefficients: &[F] = coefficients, words: &[Packed<F>] = words) => {
                let mut columns = [Vector::ZERO; 18];
                for (coefficient, word) in coefficients.iter().zip(words) {
                    radix29::add_product(&mut columns, &word.0, &constant(coefficient));
                }
                Radix29::<F>::shrink(radix29::carry(Radix29::<F>::divide(columns)))
            })
        };
        let parts = coefficients.chunks(TERMS).zip(words.chunks(TERMS)).map(part);
        parts.reduce(Add::add).unwrap_or_else(|| F::ZERO.into())
    }

    fn roots(words: &mut [Self], root: &Root<F>) {
        roots::windowed::<F, Self, 2>(words, root);
    }

    fn bar(words: &mut [Self], bar: &Bar<F>) {
        Self::bar_by_lane(words, bar);
    }
}

impl<F: Field> Mix<F> for Packed<F> {
    fn mix(x: &mut [Self; 3], is_internal: bool, constants: &[F]) {
        #[inline(never)]
        #[target_feature(enable = "avx2")]
        fn compiled<F: Field>(x: &mut [Packed<F>; 3], is_internal: bool, constants: &[F]) {
            let sum = radix29::add(&radix29::add(&x[1].0, &x[2].0), &x[0].0);
            if is_internal {
                x[2].0 = radix29::add(&x[2].0, &x[2].0);
            }
            // Six digits of 29 bits leave room for `shrink`.
            for (i, word) in x.iter_mut().enumerate() {
                let mut total = radix29::add(&word.0, &sum);
                if let Some(c) = constants.get(i) {
                    total = radix29::add(&total, &constant(c));
                }
                word.0 = Radix29::<F>::shrink(total);
            }
        }
        // SAFETY: the type is private to a module that is entered only where AVX2 exists.
        unsafe { compiled(x, is_internal, constants) }
    }
}

impl<F: Field> From<F> for Packed<F> {
    fn from(c: F) -> Self {
        packed!((c: &F = &c) => Radix29::<F>::shrink(constant(c)))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident($a:ident, $b:ident: $type:ty) = $digits:expr;)*) => {$(
        impl<F: Field> $trait<$type> for Packed<F> {
            type Output = Self;

            #[inline]
            fn $method(self, right: $type) -> Self {
                packed!(($a: &Digits = &self.0, $b: &$type = &right) => $digits)
            }
        }
    )*};
}

// A product with a constant is below 2p·32p/R + p, which is under 2p.
operators! {
    Add add(a, b: Packed<F>) = Radix29::<F>::shrink(radix29::add(a, &b.0));
    Add add(a, c: F) = Radix29::<F>::shrink(radix29::add(a, &constant(c)));
    Sub sub(a, b: Packed<F>) = Radix29::<F>::shrink(radix29::add(a, &Radix29::<F>::negate(&b.0)));
    Mul mul(a, b: Packed<F>) = radix29::carry(Radix29::<F>::mul(a, &b.0));
    Mul mul(a, c: F) = radix29::carry(Radix29::<F>::mul(a, &constant(c)));
}
assigning_operators!([F: Field] Packed<F>);
assigning_operators!([F: Field] Packed<F>, AddAssign, add_assign, +, F);

impl<F: Field> Neg for Packed<F> {
    type Output = Self;

    fn neg(self) -> Self {
        packed!((x: &Digits = &self.0) => Radix29::<F>::shrink(Radix29::<F>::negate(x)))
    }
}

impl<F> Sealed for Packed<F> {}
