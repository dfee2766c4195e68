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
mod vector;

use super::choice::{Kernel, note};
use super::doubles::{batch, single, vectors::Four};
use super::skyscraper::Round;
use super::hades::SmallHades;
use super::{Layers, Poseidon2, Rounds, SmallMatrix, SmallPoseidon2, allowed, lanes};
use crate::field::limbs::Limbs;
use crate::{Field, Goldilocks};

cpufeatures::new!(processor, "avx2", "bmi2", "fma");

/// Proof that the processor has AVX2, and BMI2 and FMA, which came with it.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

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
                8 => poseidon2::singly::<8, 2>(kernel, rest),
                12 => poseidon2::singly::<12, 3>(kernel, rest),
                _ => poseidon2::singly::<16, 4>(kernel, rest),
            }
        }
    }

    pub(super) fn small_poseidon2(self, kernel: &SmallPoseidon2, states: &mut [u32]) {
        note(Kernel::Avx2);
        single::permute(kernel, batch::permute::<Four>(kernel, states));
    }

    pub(super) fn hades(self, hades: &SmallHades, states: &mut [Goldilocks]) {
        note(Kernel::Avx2);
        // SAFETY: `self` proves that the processor has AVX2 and BMI2.
        unsafe { hashes::hades(hades, states) }
    }

    pub(super) fn monolith(self, layers: &Layers, states: &mut [Goldilocks]) {
        note(Kernel::Avx2);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { hashes::monolith(layers, states) }
    }

    pub(crate) fn rpo(self, layers: &Layers, states: &mut [Goldilocks]) {
        note(Kernel::Avx2);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { hashes::rpo(layers, states) }
    }

    pub(crate) fn tip5(self, mds: &SmallMatrix, constants: &[Goldilocks], states: &mut [Goldilocks]) {
        note(Kernel::Avx2);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            match mds.size {
                12 => hashes::tip5::<3>(mds, constants, states),
                _ => hashes::tip5::<4>(mds, constants, states),
            }
        }
    }
}
