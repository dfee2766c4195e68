//! The kernels for AVX-512, on Goldilocks and the fields of 31 bits.
//!
//! The only way into this module is a method of [`Avx512`] or of `Ifma`, so all its code may
//! assume those instructions.

use core::arch::asm;
use core::arch::x86_64::*;
use core::mem::transmute;

use super::choice::{Kernel, note};
use super::doubles::{batch, vectors::Eight};
use super::goldilocks::EPSILON;
use super::hades::SmallHades;
use super::simd::state::{Shuffle, ZIPPED_PIECES};
use super::simd::{self, Simd, operators};
use super::{Layers, Poseidon2, SmallPoseidon2, allowed};
use crate::Goldilocks;

cpufeatures::new!(processor, "avx512f", "avx512bw", "avx512dq", "bmi2");

/// Proof that the processor has AVX-512F, BW and DQ, and BMI2.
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
    pub(super) fn small_poseidon2<'a>(
        self,
        kernel: &SmallPoseidon2,
        states: &'a mut [u32],
    ) -> &'a mut [u32] {
        note(Kernel::Avx512);
        batch::permute::<Eight>(kernel, states)
    }

    pub(super) fn hades(self, hades: &SmallHades, states: &mut [Goldilocks]) {
        note(Kernel::Avx512);
        // SAFETY: `self` proves that the processor has these instructions.
        unsafe {
            hades_singly(hades, hades_in_lanes(hades, states));
        }
    }

    pub(super) fn monolith(self, layers: &Layers, states: &mut [Goldilocks]) {
        note(Kernel::Avx512);
        // SAFETY: `self` proves that the processor has these instructions.
        unsafe { monolith(layers, states) }
    }
}

#[target_feature(enable = "avx512f")]
fn hades_in_lanes<'a>(hades: &SmallHades, states: &'a mut [Goldilocks]) -> &'a mut [Goldilocks] {
    simd::hades_lanes::in_lanes::<Vector>(hades, states)
}

#[target_feature(enable = "avx512f,avx512bw,bmi2")]
fn hades_singly(hades: &SmallHades, states: &mut [Goldilocks]) {
    simd::hades::singly::<Vector, 1, 2, 2>(hades, states);
}

#[target_feature(enable = "avx512f,avx512bw")]
fn monolith(layers: &Layers, states: &mut [Goldilocks]) {
    match layers.size {
        8 => simd::monolith::singly::<Vector, 8, 1>(layers, states),
        _ => simd::monolith::singly::<Vector, 12, 2>(layers, states),
    }
}

#[target_feature(enable = "avx512f")]
fn poseidon2<'a>(kernel: &Poseidon2, states: &'a mut [Goldilocks]) -> &'a mut [Goldilocks] {
    simd::poseidon2::in_lanes::<Vector>(kernel, states)
}

/// Makes a `Vector` of what the intrinsics give.
macro_rules! avx512 {
    ($intrinsics:expr) => {
        // SAFETY: the type is private to a module that is entered only where AVX-512F exists, and
        // these intrinsics touch no memory. Those of AVX-512BW are only in `Shuffle`.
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
        avx512!(_mm512_mask_mov_epi64(
            clear.0,
            _mm512_cmplt_epi64_mask(self.0, Self::ZERO.0),
            set.0
        ))
    }

    #[inline(always)]
    fn if_wrapped(self, start: Self, otherwise: Self) -> Self {
        avx512!(_mm512_mask_mov_epi64(
            otherwise.0,
            _mm512_cmplt_epu64_mask(self.0, start.0),
            self.0
        ))
    }

    #[inline(always)]
    fn epsilon_if_greater(self, other: Self) -> Self {
        avx512!(_mm512_maskz_mov_epi64(_mm512_cmpgt_epu64_mask(self.0, other.0), Self::EPSILON.0))
    }
}

/// Only the methods of [`Avx512`] use these, and it proves AVX-512BW.
impl Shuffle for Vector {
    #[inline(always)]
    fn shifted_after(self, before: Self) -> Self {
        avx512!(_mm512_alignr_epi64::<7>(self.0, before.0))
    }

    #[inline(always)]
    fn spread_half(half: u32) -> Self {
        avx512!(_mm512_set1_epi32(half as i32))
    }

    #[inline(always)]
    fn spread_pair(self, index: usize) -> Self {
        avx512!(_mm512_permutexvar_epi64(
            Self::from_fn(|lane| (2 * index + lane % 2) as u64).0,
            self.0
        ))
    }

    #[inline(always)]
    fn pinned(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx512f")]
        fn pinned(mut x: __m512i) -> __m512i {
            // SAFETY: there is no instruction.
            unsafe { asm!("/* {} */", inout(zmm_reg) x, options(nomem, nostack, preserves_flags)) };
            x
        }
        avx512!(pinned(self.0))
    }

    #[inline(always)]
    fn zip_pieces(self) -> Self {
        avx512!(_mm512_shuffle_epi8(self.0, Self::from_fn(|lane| ZIPPED_PIECES[lane % 2]).0))
    }

    #[inline(always)]
    fn add_piece_products(self, a: Self, b: Self) -> Self {
        avx512!(_mm512_add_epi32(self.0, _mm512_madd_epi16(a.0, b.0)))
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> [Self; 2] {
        let firsts = Self::new([0, 4, 2, 6, 8, 12, 10, 14]);
        [
            avx512!(_mm512_permutex2var_epi64(self.0, firsts.0, next.0)),
            avx512!(_mm512_permutex2var_epi64(self.0, (firsts + Self::splat(1)).0, next.0)),
        ]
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
