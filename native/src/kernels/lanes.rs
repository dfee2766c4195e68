//! Batches for any description: a word that holds the same position of several states.

use core::ops::{Add, Mul, Neg, Sub};
use core::slice;

use super::triples::Mix;
use super::{downcast, goldilocks};
use crate::assigning_operators;
use crate::field::Sealed;
use crate::field::State;
use crate::{Bar, Field, Goldilocks, Root, Word};

/// Rounds that run on any kind of word: a description, or a faster arrangement of one.
pub(crate) trait Rounds<F: Field> {
    fn run<W: Mix<F>>(&self, state: &mut [W]);

    /// Runs on a state that is in no group.
    #[inline(always)]
    fn run_one(&self, state: &mut [F]) {
        self.run(state);
    }
}

/// A word made of `N` elements.
pub(super) trait Group<F: Field, const N: usize>: Mix<F> {
    fn gather(elements: [F; N]) -> Self;
    fn scatter(&self) -> [F; N];

    /// Applies a Bar to each lane by itself.
    fn bar_by_lane(words: &mut [Self], bar: &Bar<F>) {
        let mut rows: State<[F; N]> = words.iter().map(Self::scatter).collect();
        for lane in 0..N {
            let mut column: State<F> = rows.iter().map(|row| row[lane]).collect();
            F::bar(&mut column, bar);
            rows.iter_mut().zip(&column).for_each(|(row, &element)| row[lane] = element);
        }
        words.iter_mut().zip(&rows).for_each(|(word, &row)| *word = Self::gather(row));
    }
}

/// Runs `rounds` on `N` states at a time while there are at least `least`, and returns the rest.
#[inline(never)]
pub(super) fn in_groups<'a, F: Field, G: Group<F, N>, const N: usize>(
    rounds: &impl Rounds<F>,
    width: usize,
    mut states: &'a mut [F],
    least: usize,
) -> &'a mut [F] {
    while states.len() >= least * width {
        let group;
        (group, states) = states.split_at_mut(states.len().min(N * width));
        let element = |index| group.get(index).copied().unwrap_or_default();
        let mut words = State::new();
        words.extend(
            (0..width).map(|i| G::gather(core::array::from_fn(|n| element(n * width + i)))),
        );
        rounds.run(&mut words);
        for (i, word) in words.iter().enumerate() {
            group
                .chunks_exact_mut(width)
                .zip(word.scatter())
                .for_each(|(state, value)| state[i] = value);
        }
    }
    states
}

const LANES: usize = 8;

/// Elements of Goldilocks, worked on in turn. Their products overlap, and their roots fill vectors.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Lanes<F>([F; LANES]);

impl<F: Field> Lanes<F> {
    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(F, F) -> F) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(a, b)| *a = operation(*a, b));
        self
    }
}

impl<F: Field> Group<F, LANES> for Lanes<F> {
    fn gather(elements: [F; LANES]) -> Self {
        Self(elements)
    }

    fn scatter(&self) -> [F; LANES] {
        self.0
    }
}

impl<F: Field> Word<F> for Lanes<F> {
    fn dot(coefficients: &[F], words: &[Self]) -> Self {
        let limb = |element: F| element.to_limbs()[0];
        Self(core::array::from_fn(|lane| {
            let terms = coefficients.iter().zip(words).map(|(&c, word)| (c, word.0[lane]));
            let sum = goldilocks::sum_of_products(0, terms.map(|(a, b)| (limb(a), limb(b))));
            *downcast(&Goldilocks::from_lazy(sum)).expect("only Goldilocks runs in these lanes")
        }))
    }

    fn roots(words: &mut [Self], root: &Root<F>) {
        // SAFETY: `Lanes` is a transparent wrapper of an array of `LANES` elements.
        let elements =
            unsafe { slice::from_raw_parts_mut(words.as_mut_ptr().cast(), words.len() * LANES) };
        F::roots(elements, root);
    }

    fn bar(words: &mut [Self], bar: &Bar<F>) {
        Self::bar_by_lane(words, bar);
    }
}

impl<F: Field> From<F> for Lanes<F> {
    #[inline(always)]
    fn from(constant: F) -> Self {
        Self([constant; LANES])
    }
}

macro_rules! lane_by_lane {
    ($($trait:ident $method:ident $right:ty),*) => {$(
        impl<F: Field> $trait<$right> for Lanes<F> {
            type Output = Self;

            #[inline]
            fn $method(self, right: $right) -> Self {
                self.zip(right.into(), $trait::$method)
            }
        }
    )*};
}
lane_by_lane!(Add add Self, Sub sub Self, Mul mul Self, Add add F, Mul mul F);
assigning_operators!([F: Field] Lanes<F>);
assigning_operators!([F: Field] Lanes<F>, AddAssign, add_assign, +, F);

impl<F: Field> Neg for Lanes<F> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::from(F::ZERO) - self
    }
}

impl<F> Sealed for Lanes<F> {}
