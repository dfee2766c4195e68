//! Sixteen elements of a big field as one [`Word`], which gives every description a vector batch.

use core::marker::PhantomData;
use core::ops::{Add, Mul, Neg, Sub};

use super::digits::{self, Digits, EXTRA_BITS, Radix52, add, carry};
use super::vector::{GROUP, Madd};
use crate::assigning_operators;
use crate::field::{Sealed, power};
use crate::kernels::lanes::Group;
use crate::kernels::triples::Mix;
use crate::kernels::{residue, residues_mut, roots};
use crate::{Bar, Field, Root, Word};

/// Each x is held as x·R mod p, carried and below 2p.
#[derive(Clone, Copy)]
pub(crate) struct Wide<F, V>([Digits<V>; 2], PhantomData<F>);

/// The word whose two halves are `$digits`. Descriptions are not compiled for the vector's
/// instructions, and they stay small by calling a function that is.
macro_rules! wide {
    ($half:pat => $digits:expr) => {
        V::compiled(
            #[inline(always)]
            || {
                let first = {
                    let $half = 0;
                    $digits
                };
                let $half = 1;
                Wide([first, $digits], PhantomData)
            },
        )
    };
}

/// The digits of a constant c·R, which is 16 times its residue and so below 16p.
#[inline(always)]
fn constant<F: Field, V: Madd>(c: &F) -> Digits<V> {
    digits::splat(&digits::split(residue(c), EXTRA_BITS))
}

impl<F: Field, V: Madd> Group<F, GROUP> for Wide<F, V> {
    fn gather(elements: [F; GROUP]) -> Self {
        wide!(half => {
            let limbs = digits::gather(|lane| residue(&elements[8 * half + lane]));
            Radix52::<F, V>::shrink(digits::from_limbs(limbs, EXTRA_BITS))
        })
    }

    fn scatter(&self) -> [F; GROUP] {
        let mut elements = [F::ZERO; GROUP];
        V::compiled(
            #[inline(always)]
            || {
                for (half, residues) in self.0.iter().zip(residues_mut(&mut elements).chunks_mut(8)) {
                    let limbs = Radix52::<F, V>::unscale(half);
                    for (lane, residue) in residues.iter_mut().enumerate() {
                        *residue = digits::lane(&limbs, lane);
                    }
                }
            },
        );
        elements
    }
}

impl<F: Field, V: Madd> Word<F> for Wide<F, V> {
    #[inline]
    fn square(self) -> Self {
        wide!(half => carry(Radix52::<F, V>::square(&self.0[half])))
    }

    #[inline]
    fn times(self, factor: u32) -> Self {
        if factor > 16 {
            return self * F::from(factor);
        }
        wide!(half => {
            let factor = V::splat(factor.into());
            Radix52::<F, V>::shrink(digits::add_multiple([V::ZERO; 5], &self.0[half], factor))
        })
    }

    #[inline]
    fn pow(self, exponent: u64) -> Self {
        match exponent {
            5 => self.square().square() * self,
            _ => power(self, &[exponent, 0, 0, 0]),
        }
    }

    fn sum(words: &[Self]) -> Self {
        let part = |words: &[Self]| {
            wide!(half => {
                let mut sum = [V::ZERO; 5];
                for word in words {
                    sum = add(&sum, &word.0[half]);
                }
                Radix52::<F, V>::shrink(sum)
            })
        };
        match words.split_at_checked(16) {
            Some((first, rest @ [_, ..])) => part(first) + Self::sum(rest),
            _ => part(words),
        }
    }

    fn dot(coefficients: &[F], words: &[Self]) -> Self {
        // A term adds under 32p²/R to the quotient, which is under p.
        const TERMS: usize = 30;
        if coefficients.len().min(words.len()) > TERMS {
            let rest = Self::dot(&coefficients[TERMS..], &words[TERMS..]);
            return Self::dot(&coefficients[..TERMS], words) + rest;
        }
        wide!(half => {
            let mut columns = [V::ZERO; 10];
            for (coefficient, word) in coefficients.iter().zip(words) {
                digits::add_product(&mut columns, &word.0[half], &constant(coefficient));
            }
            Radix52::<F, V>::shrink(Radix52::<F, V>::divide(columns))
        })
    }

    fn roots(words: &mut [Self], root: &Root<F>) {
        roots::windowed::<F, Self, 1>(words, root);
    }

    fn bar(words: &mut [Self], bar: &Bar<F>) {
        Self::bar_by_lane(words, bar);
    }
}

impl<F: Field, V: Madd> Mix<F> for Wide<F, V> {
    fn mix(x: &mut [Self; 3], is_internal: bool, constants: &[F]) {
        V::compiled(
            #[inline(always)]
            || {
                for half in 0..2 {
                    let sum = add(&add(&x[1].0[half], &x[2].0[half]), &x[0].0[half]);
                    if is_internal {
                        x[2].0[half] = add(&x[2].0[half], &x[2].0[half]);
                    }
                    // Five words and a constant are below 26p.
                    for (i, word) in x.iter_mut().enumerate() {
                        let mut total = add(&word.0[half], &sum);
                        if let Some(c) = constants.get(i) {
                            total = add(&total, &constant(c));
                        }
                        word.0[half] = Radix52::<F, V>::shrink(total);
                    }
                }
            },
        );
    }
}

impl<F: Field, V: Madd> From<F> for Wide<F, V> {
    fn from(c: F) -> Self {
        wide!(_ => Radix52::<F, V>::shrink(constant(&c)))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident($a:ident, $b:ident: $type:ty, $half:ident) = $digits:expr;)*) => {$(
        impl<F: Field, V: Madd> $trait<$type> for Wide<F, V> {
            type Output = Self;

            #[inline]
            fn $method(self, $b: $type) -> Self {
                wide!($half => {
                    let $a = &self.0[$half];
                    $digits
                })
            }
        }
    )*};
}

// A product with a constant is below 2p·16p/R + p, which is under 2p.
operators! {
    Add add(a, b: Self, half) = Radix52::<F, V>::shrink(add(a, &b.0[half]));
    Add add(a, c: F, half) = Radix52::<F, V>::shrink(add(a, &constant(&c)));
    Sub sub(a, b: Self, half) = Radix52::<F, V>::shrink(add(a, &Radix52::<F, V>::negate(&b.0[half])));
    Mul mul(a, b: Self, half) = carry(Radix52::<F, V>::mul(a, &b.0[half]));
    Mul mul(a, c: F, half) = carry(Radix52::<F, V>::mul(a, &constant(&c)));
}
assigning_operators!([F: Field, V: Madd] Wide<F, V>);
assigning_operators!([F: Field, V: Madd] Wide<F, V>, AddAssign, add_assign, +, F);

impl<F: Field, V: Madd> Neg for Wide<F, V> {
    type Output = Self;

    fn neg(self) -> Self {
        wide!(half => Radix52::<F, V>::shrink(Radix52::<F, V>::negate(&self.0[half])))
    }
}

impl<F, V> Sealed for Wide<F, V> {}
