//! The kernels for AVX-512F: Poseidon and Poseidon2 on eight states of Goldilocks at a time.
//!
//! The only way into this module is a method of [`Avx512`] or of `Ifma`, so all its code may
//! assume those instructions.

use core::arch::asm;
use core::arch::x86_64::*;
use core::mem::transmute;

use super::choice::{Kernel, note};
use super::goldilocks::EPSILON;
use super::simd::{self, Simd, operators};
use super::{Hades, Poseidon2, SmallMatrix, allowed};
use crate::Goldilocks;

cpufeatures::new!(processor, "avx512f");

/// Proof that the processor has AVX-512F.
#[derive(Clone, Copy)]
pub(super) struct Avx512(());

impl Avx512 {
    #[inline(always)]
    pub(super) fn get() -> Option<Self> {
        Self::present().filter(|_| allowed::AVX512.get())
    }

    #[inline(always)]
    pub(super) fn present() -> Option<Self> {
        processor::get().then_some(Self(()))
    }

    /// Permutes eight states at a time, and returns those left over.
    pub(super) fn poseidon2<'a>(
        self,
        kernel: &Poseidon2,
        states: &'a mut [Goldilocks],
    ) -> &'a mut [Goldilocks] {
        note(Kernel::Avx512);
        // SAFETY: `self` proves that the processor has AVX-512F.
        unsafe { poseidon2(kernel, states) }
    }

    /// Permutes eight states at a time, and returns those left over.
    pub(super) fn hades<'a>(
        self,
        kernel: &Hades<Goldilocks>,
        mds: &SmallMatrix,
        states: &'a mut [Goldilocks],
    ) -> &'a mut [Goldilocks] {
        note(Kernel::Avx512);
        // SAFETY: `self` proves that the processor has AVX-512F.
        unsafe { hades(kernel, mds, states) }
    }
}

#[target_feature(enable = "avx512f")]
fn hades<'a>(
    kernel: &Hades<Goldilocks>,
    mds: &SmallMatrix,
    states: &'a mut [Goldilocks],
) -> &'a mut [Goldilocks] {
    simd::hades::in_lanes::<Vector>(kernel, mds, states)
}

#[target_feature(enable = "avx512f")]
fn poseidon2<'a>(kernel: &Poseidon2, states: &'a mut [Goldilocks]) -> &'a mut [Goldilocks] {
    simd::poseidon2::in_lanes::<Vector>(kernel, states)
}

/// Makes a `Vector` of what the intrinsics give.
macro_rules! avx512 {
    ($intrinsics:expr) => {
        // SAFETY: the type is private to a module that is entered only where AVX-512F exists, and
        // these intrinsics touch no memory.
        Vector(unsafe { $intrinsics })
    };
}

#[derive(Clone, Copy)]
pub(super) struct Vector(pub(super) __m512i);

impl Default for Vector {
    #[inline(always)]
    fn default() -> Self {
        Self::ZERO
    }
}

impl Vector {
    #[inline(always)]
    const fn new(lanes: [u64; 8]) -> Self {
        // SAFETY: both types are 64 bytes, of which any value is valid.
        Self(unsafe { transmute::<[u64; 8], __m512i>(lanes) })
    }
}

impl Simd for Vector {
    const LANES: usize = 8;
    const ZERO: Self = Self::new([0; 8]);
    const EPSILON: Self = Self::new([EPSILON; 8]);
    const BIAS: Self = Self::ZERO;

    #[inline(always)]
    fn from_fn(lane: impl FnMut(usize) -> u64) -> Self {
        Self::new(core::array::from_fn(lane))
    }

    #[inline(always)]
    fn lane(self, index: usize) -> u64 {
        // SAFETY: as in `new`.
        let lanes = unsafe { transmute::<__m512i, [u64; 8]>(self.0) };
        lanes[index]
    }

    #[inline(always)]
    fn mul_low(self, other: Self) -> Self {
        /// With the intrinsic, the compiler may drop its masks and then emit a full 64-bit product.
        #[inline]
        #[target_feature(enable = "avx512f")]
        fn vpmuludq(a: __m512i, b: __m512i) -> __m512i {
            let product;
            // SAFETY: the instruction is part of AVX-512F, and touches only these registers.
            unsafe {
                asm!(
                    "vpmuludq {}, {}, {}",
                    lateout(zmm_reg) product, in(zmm_reg) a, in(zmm_reg) b,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            product
        }
        avx512!(vpmuludq(self.0, other.0))
    }

    #[inline(always)]
    fn high_as_factor(self) -> Self {
        avx512!(_mm512_shuffle_epi32::<0b1111_0101>(self.0))
    }

    #[inline(always)]
    fn under(self, other: Self) -> Self {
        avx512!(_mm512_mask_shuffle_epi32::<0b1010_0000>(self.0, 0xaaaa, other.0))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        avx512!(_mm512_andnot_si512(other.0, self.0))
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        avx512!(_mm512_mask_mov_epi64(clear.0, _mm512_cmplt_epi64_mask(self.0, Self::ZERO.0), set.0))
    }

    #[inline(always)]
    fn epsilon_if_greater(self, other: Self) -> Self {
        avx512!(_mm512_maskz_mov_epi64(_mm512_cmpgt_epu64_mask(self.0, other.0), Self::EPSILON.0))
    }
}

operators! {
    Vector, avx512;
    Add add(right: Self) = _mm512_add_epi64(right);
    Sub sub(right: Self) = _mm512_sub_epi64(right);
    BitAnd bitand(right: Self) = _mm512_and_si512(right);
    BitOr bitor(right: Self) = _mm512_or_si512(right);
    BitXor bitxor(right: Self) = _mm512_xor_si512(right);
    Shl shl(bits: u32) = _mm512_sllv_epi64(Self::splat(bits.into()));
    Shr shr(bits: u32) = _mm512_srlv_epi64(Self::splat(bits.into()));
}
