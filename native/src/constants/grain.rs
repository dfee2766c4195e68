//! The Grain generator of the Poseidon paper.

use alloc::vec::Vec;
use core::iter::repeat_with;
use core::marker::PhantomData;

use crate::error::require;
use crate::field::limbs::{self, Limbs};
use crate::field::reduce;
use crate::{Error, Field, MAX_WIDTH, Matrix};

/// The generator of Poseidon and Poseidon2. [The module](super) has an example.
#[derive(Clone, Debug)]
pub struct Grain<F> {
    /// 80 bits, with the oldest at the top.
    register: u128,
    field: PhantomData<F>,
}

impl<F: Field> Grain<F> {
    /// The stream of one instance. The designers give the S-box xᵅ the tag 0, and `zkhash` gives it 1.
    ///
    /// # Errors
    /// It fails unless the seed has room: the tag is below 16, the width below 4096, and the round
    /// numbers below 1024.
    pub fn new(
        sbox_tag: u8,
        width: usize,
        full_rounds: usize,
        partial_rounds: usize,
    ) -> Result<Self, Error> {
        require!(
            sbox_tag < 16 && width < 4096 && full_rounds.max(partial_rounds) < 1024,
            "Grain takes a tag below 16, a width below 4096, and round numbers below 1024"
        );
        Ok(Self::of_any_size(sbox_tag, width, full_rounds, partial_rounds))
    }

    /// Numbers that are too large run into each other in the seed.
    pub(crate) fn of_any_size(
        sbox_tag: u8,
        width: usize,
        full_rounds: usize,
        partial_rounds: usize,
    ) -> Self {
        const PRIME_FIELD: usize = 1;
        let seed = [
            (PRIME_FIELD, 2),
            (sbox_tag.into(), 4),
            (F::BITS as usize, 12),
            (width, 12),
            (full_rounds, 10),
            (partial_rounds, 10),
            ((1 << 30) - 1, 30),
        ];
        let register =
            seed.iter().fold(0, |register, &(value, bits)| register << bits | value as u128);
        let mut grain = Self { register, field: PhantomData };
        for _ in 0..160 {
            grain.step();
        }
        grain
    }

    fn step(&mut self) -> bool {
        let taps = [0, 13, 23, 38, 51, 62];
        let bit = taps.iter().fold(0, |bit, tap| bit ^ self.register >> (79 - tap)) & 1;
        self.register = self.register << 1 | bit;
        bit == 1
    }

    /// Of each pair of bits, the first says whether the second counts.
    fn bit(&mut self) -> bool {
        loop {
            if let (true, bit) = (self.step(), self.step()) {
                return bit;
            }
        }
    }

    fn draw(&mut self) -> Limbs {
        let mut integer = [0; 4];
        for index in (0..F::BITS as usize).rev() {
            integer[index / 64] |= u64::from(self.bit()) << (index % 64);
        }
        integer
    }

    /// Draws until the value is below p, as round constants do.
    pub fn rejecting(&mut self) -> F {
        loop {
            if let Ok(element) = F::from_limbs(self.draw()) {
                return element;
            }
        }
    }

    /// One draw mod p, as matrix entries take.
    pub fn reducing(&mut self) -> F {
        reduce(&limbs::to_biguint(&self.draw()))
    }

    /// The matrix 1/(aᵢ + bⱼ) of the next 2·`size` draws, which is MDS. Draws that would make it
    /// singular or undefined are passed over. The designers draw again until a matrix
    /// [resists subspace trails](super::resists_subspace_trails).
    ///
    /// # Errors
    /// It fails unless the size is 1 to [`MAX_WIDTH`].
    pub fn cauchy_matrix(&mut self, size: usize) -> Result<Matrix<F>, Error> {
        require!(size <= MAX_WIDTH, "a matrix has 1 to {MAX_WIDTH} rows, not {size}");
        loop {
            let draws: Vec<F> = repeat_with(|| self.reducing()).take(2 * size).collect();
            if (1..draws.len()).any(|i| draws[..i].contains(&draws[i])) {
                continue;
            }
            let (a, b) = draws.split_at(size);
            let sums = a.iter().flat_map(|&a| b.iter().map(move |&b| a + b));
            if let Some(entries) = sums.map(F::invert).collect::<Option<Vec<F>>>() {
                return Matrix::from_fn(size, |i, j| entries[i * size + j]);
            }
        }
    }
}
