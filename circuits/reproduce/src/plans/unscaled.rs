//! Skyscraper's plain rounds at the cost that the paper gives them.

use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use hashloom_native::internal::Sealed;
use hashloom_native::{Bar, Bls12_381 as F, Root, Word};

/// A word that skips each product with a constant, so its results are good only for timing.
///
/// Skyscraper's one such constant is 1/σ, which the paper's Montgomery squares include for free.
#[derive(Clone, Copy)]
pub(super) struct Unscaled(F);

impl Sealed for Unscaled {}

impl Word<F> for Unscaled {
    fn square(self) -> Self {
        Self(self.0.square())
    }

    fn times(self, factor: u32) -> Self {
        Self(self.0.times(factor))
    }

    fn roots(_: &mut [Self], _: &Root<F>) {
        unreachable!("Skyscraper takes no root")
    }

    fn bar(words: &mut [Self], bar: &Bar<F>) {
        let elements = &mut [words[0].0; 3][..words.len()];
        elements.iter_mut().zip(&*words).for_each(|(element, word)| *element = word.0);
        F::bar(elements, bar);
        words.iter_mut().zip(elements).for_each(|(word, element)| word.0 = *element);
    }
}

impl Mul<F> for Unscaled {
    type Output = Self;

    fn mul(self, _: F) -> Self {
        self
    }
}

impl From<F> for Unscaled {
    fn from(element: F) -> Self {
        Self(element)
    }
}

impl Neg for Unscaled {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! operators {
    ($($operator:ident<$right:ty>::$method:ident $assigning:ident::$assign:ident),+) => {$(
        impl $operator<$right> for Unscaled {
            type Output = Self;

            fn $method(self, right: $right) -> Self {
                Self(self.0.$method(Self::from(right).0))
            }
        }

        impl $assigning<$right> for Unscaled {
            fn $assign(&mut self, right: $right) {
                *self = self.$method(right);
            }
        }
    )+};
}

operators!(
    Add<F>::add AddAssign::add_assign,
    Add<Unscaled>::add AddAssign::add_assign,
    Sub<Unscaled>::sub SubAssign::sub_assign,
    Mul<Unscaled>::mul MulAssign::mul_assign
);
