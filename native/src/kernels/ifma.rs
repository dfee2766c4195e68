//! The kernels for AVX-512 IFMA, which all take batches.

use core::arch::x86_64::{_mm512_madd52hi_epu64, _mm512_madd52lo_epu64};

use super::avx512::Vector;
use super::choice::{Kernel, note};
use super::radix52::{self, GROUP, Madd, Wide};
use super::{Poseidon2, Rounds, Skyscraper, allowed, lanes};
use crate::{Field, Goldilocks};
use crate::field::limbs::Limbs;

cpufeatures::new!(processor, "avx512f", "avx512ifma");

/// Proof that the processor has AVX-512 IFMA. Only its methods use a vector as a [`Madd`].
#[derive(Clone, Copy)]
pub(super) struct Ifma(());

impl Ifma {
    #[inline(always)]
    pub(super) fn get() -> Option<Self> {
        Self::present().filter(|_| allowed::IFMA.get())
    }

    #[inline(always)]
    pub(super) fn present() -> Option<Self> {
        processor::get().then_some(Self(()))
    }

    /// Runs `rounds` on the states of a big field, and returns the few that are left over.
    pub(super) fn in_groups<'a, F: Field>(
        self,
        rounds: &impl Rounds<F>,
        width: usize,
        states: &'a mut [F],
    ) -> &'a mut [F] {
        note(Kernel::Ifma);
        lanes::in_groups::<F, Wide<F, Vector>, GROUP>(rounds, width, states, 5)
    }

    /// Permutes eight states at a time, and returns those left over.
    pub(super) fn poseidon2<'a>(
        self,
        kernel: &Poseidon2,
        states: &'a mut [Goldilocks],
    ) -> &'a mut [Goldilocks] {
        note(Kernel::Ifma);
        radix52::poseidon2::in_lanes::<Vector>(kernel, states)
    }

    /// Skyscraper on the residues of the states. It returns the few that are left over.
    pub(super) fn skyscraper<'a, F: Field>(
        self,
        kernel: &Skyscraper<F>,
        states: &'a mut [Limbs],
    ) -> &'a mut [Limbs] {
        note(Kernel::Ifma);
        radix52::skyscraper::in_groups::<F, Vector>(kernel, states)
    }
}

impl Madd for Vector {
    #[inline(always)]
    fn add_low(self, a: Self, b: Self) -> Self {
        // SAFETY: an `Ifma` has proved that the instruction exists, and it touches no memory.
        Self(unsafe { _mm512_madd52lo_epu64(self.0, a.0, b.0) })
    }

    #[inline(always)]
    fn add_high(self, a: Self, b: Self) -> Self {
        // SAFETY: as in `add_low`.
        Self(unsafe { _mm512_madd52hi_epu64(self.0, a.0, b.0) })
    }

    #[inline(always)]
    fn compiled<T>(body: impl FnOnce() -> T) -> T {
        #[inline(never)]
        #[target_feature(enable = "avx512f,avx512ifma")]
        fn compiled<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        // SAFETY: an `Ifma` has proved that the instructions exist.
        unsafe { compiled(body) }
    }
}
