//! Kernels for AVX2.
//!
//! The only way into this module is a method of [`Avx2`], so all its code may assume those
//! instructions. Each method calls a function that is compiled for them, and the rest is inlined
//! into that. Closures would not inherit the instructions, which is why plain loops are used.

mod hashes;
mod packed;
mod poseidon2;
mod radix29;
mod skyscraper;
mod state;
mod vector;

use super::choice::{Kernel, note};
use super::skyscraper::Round;
use super::{Hades, Poseidon2, Rounds, SmallMatrix, allowed, lanes};
use crate::field::limbs::Limbs;
use crate::{Field, Goldilocks};

cpufeatures::new!(processor, "avx2");

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

/// Calls the kernel for a state of 8, 12 or 16 words, which it takes as 2, 3 or 4 vectors.
macro_rules! at_width {
    ($width:expr, $($vectors:literal)|+, $kernel:ident $arguments:tt) => {{
        note(Kernel::Avx2);
        match $width / 4 {
            // SAFETY: the caller's `self` proves that the processor has AVX2.
            $($vectors => unsafe { hashes::$kernel::<$vectors> $arguments },)+
            _ => unreachable!("the constructors admit no other width"),
        }
    }};
}

impl Avx2 {
    #[inline(always)]
    pub(crate) fn get() -> Option<Self> {
        Self::present().filter(|_| allowed::AVX2.get())
    }

    #[inline(always)]
    pub(super) fn present() -> Option<Self> {
        processor::get().then_some(Self(()))
    }

    /// Runs `rounds` on four states of a big field at a time, and returns those left over.
    pub(super) fn in_groups<'a, F: Field>(
        self,
        rounds: &impl Rounds<F>,
        width: usize,
        states: &'a mut [F],
    ) -> &'a mut [F] {
        note(Kernel::Avx2);
        lanes::in_groups::<F, packed::Packed<F>, 4>(rounds, width, states, 4)
    }

    /// Skyscraper at width 2, on the residues of four states at a time.
    pub(super) fn skyscraper<F: Field>(self, rounds: &[Round], groups: &mut [[[Limbs; 2]; 4]]) {
        note(Kernel::Avx2);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { skyscraper::permute::<F>(rounds, groups) }
    }

    /// Takes roots while there are enough words to pay for vectors, and returns the rest.
    pub(super) fn seventh_roots(self, words: &mut [Goldilocks]) -> &mut [Goldilocks] {
        note(Kernel::Avx2);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { hashes::seventh_roots::<2>(hashes::seventh_roots::<3>(words)) }
    }

    pub(super) fn poseidon2(self, kernel: &Poseidon2, states: &mut [Goldilocks]) {
        note(Kernel::Avx2);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let rest = poseidon2::in_lanes(kernel, states);
            match kernel.diagonal.len() {
                8 => poseidon2::singly::<2>(kernel, rest),
                12 => poseidon2::singly::<3>(kernel, rest),
                _ => poseidon2::singly::<4>(kernel, rest),
            }
        }
    }

    pub(super) fn hades(self, hades: &Hades<Goldilocks>, mds: &SmallMatrix, states: &mut [Goldilocks]) {
        at_width!(mds.size, 2 | 3 | 4, hades(hades, mds, states))
    }

    pub(crate) fn monolith(self, mds: &SmallMatrix, constants: &[Goldilocks], states: &mut [Goldilocks]) {
        at_width!(mds.size, 2 | 3, monolith(mds, constants, states))
    }

    pub(crate) fn rpo(self, mds: &SmallMatrix, constants: &[Goldilocks], states: &mut [Goldilocks]) {
        at_width!(mds.size, 3, rpo(mds, constants, states))
    }

    pub(crate) fn tip5(self, mds: &SmallMatrix, constants: &[Goldilocks], states: &mut [Goldilocks]) {
        at_width!(mds.size, 3 | 4, tip5(mds, constants, states))
    }
}
