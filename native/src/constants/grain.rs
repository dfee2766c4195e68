//! The Grain generator of the Poseidon paper.

use core::marker::PhantomData;

use crate::Field;
use crate::field::limbs::{self, Limbs};
use crate::field::reduce;

/// An 80-bit shift register, with its oldest bit at the top.
pub(crate) struct Grain<F> {
    register: u128,
    field: PhantomData<F>,
}

impl<F: Field> Grain<F> {
    /// The stream of one instance. The round numbers must be below 1024.
    pub(crate) fn new(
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
    pub(crate) fn rejecting(&mut self) -> F {
        loop {
            if let Ok(element) = F::from_limbs(self.draw()) {
                return element;
            }
        }
    }

    /// One draw mod p, as matrix entries take.
    pub(crate) fn reducing(&mut self) -> F {
        reduce(&limbs::to_biguint(&self.draw()))
    }
}
