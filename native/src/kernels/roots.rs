//! Roots of several words in step, so that each word's products fill the others' waits. The
//! exponent alone decides the sequence of operations.

use super::Avx2;
use crate::field::limbs::{self, Limbs};
use crate::{Field, Goldilocks, Root, Word};

/// The bits of the exponent that one product can take care of.
const WINDOW: u32 = 4;

/// Replaces each word by its root, with a sliding window over the exponent.
pub(crate) fn windowed<F: Field, W: Word<F>, const IN_STEP: usize>(
    words: &mut [W],
    root: &Root<F>,
) {
    let exponent = &root.inverse_exponent;
    for words in words.chunks_mut(IN_STEP) {
        let mut odd_powers = [[words[0]; 1 << (WINDOW - 1)]; IN_STEP];
        for (powers, &word) in odd_powers.iter_mut().zip(&*words) {
            let square = word.square();
            powers[0] = word;
            (1..powers.len()).for_each(|i| powers[i] = powers[i - 1] * square);
        }
        let (mut bits, first) = window(exponent, limbs::bits(exponent));
        words.iter_mut().zip(&odd_powers).for_each(|(word, powers)| *word = powers[first / 2]);
        while bits > 0 {
            let (rest, value) = window(exponent, bits);
            for _ in rest..bits {
                words.iter_mut().for_each(|word| *word = word.square());
            }
            if value > 0 {
                words.iter_mut().zip(&odd_powers).for_each(|(word, odd)| *word *= odd[value / 2]);
            }
            bits = rest;
        }
    }
}

/// Takes a zero or an odd value off the top of the low `bits`. Returns the bits left, and the value.
fn window(exponent: &Limbs, bits: u32) -> (u32, usize) {
    if !limbs::bit(exponent, bits - 1) {
        return (bits - 1, 0);
    }
    let start = bits.saturating_sub(WINDOW);
    let value = limbs::field(exponent, start, bits - start);
    (start + value.trailing_zeros(), (value >> value.trailing_zeros()) as usize)
}

/// Elements of Goldilocks that are multiplied side by side.
pub(crate) trait Factors: Copy {
    fn product(self, other: Self) -> Self;

    #[inline(always)]
    fn squared(self) -> Self {
        self.product(self)
    }

    #[inline(always)]
    fn seventh_power(self) -> Self {
        let square = self.squared();
        square.squared().product(square.product(self))
    }

    /// `self` to the power 2^`squarings`, times `factor`.
    #[inline(always)]
    fn shift_in(mut self, squarings: u32, factor: Self) -> Self {
        for _ in 0..squarings {
            self = self.squared();
        }
        self.product(factor)
    }

    /// The seventh root, in 63 squarings and 9 products. In octal, 1/7 mod p − 1 is
    /// 1111111111 0 6666666666 7, which is a·(2³⁶ + 48) + 7 for a = 1111111111.
    #[inline(always)]
    fn seventh_root(self) -> Self {
        let square = self.squared();
        let fourth = square.squared();
        // Each name counts the octal ones in its exponent.
        let two = fourth.shift_in(1, self);
        let four = two.shift_in(6, two);
        let eight = four.shift_in(12, four);
        let ten = eight.shift_in(6, two);
        ten.shift_in(31, ten).shift_in(1, ten).shift_in(4, fourth.product(square).product(self))
    }
}

/// The values are any 64-bit integers, not only those below p.
impl<const N: usize> Factors for [u64; N] {
    #[inline(always)]
    fn product(mut self, other: Self) -> Self {
        for (a, b) in self.iter_mut().zip(other) {
            *a = super::goldilocks::product(*a, b);
        }
        self
    }
}

/// Replaces each word by its root.
pub(crate) fn goldilocks(mut words: &mut [Goldilocks], root: &Root<Goldilocks>) {
    fn in_step<const N: usize>(words: &mut [Goldilocks]) -> &mut [Goldilocks] {
        let (groups, rest) = words.as_chunks_mut::<N>();
        for group in groups {
            *group = group.map(u64::from).seventh_root().map(Goldilocks::from_lazy);
        }
        rest
    }

    if root.degree() != 7 {
        return windowed::<_, _, 4>(words, root);
    }
    if let Some(avx2) = Avx2::get() {
        words = avx2.seventh_roots(words);
    }
    in_step::<1>(in_step::<2>(in_step::<4>(words)));
}
