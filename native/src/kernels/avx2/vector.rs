//! Four 64-bit lanes, with wrapping arithmetic.

use core::arch::asm;
use core::arch::x86_64::*;
use core::mem::transmute;

use crate::kernels::goldilocks::EPSILON;
use crate::kernels::simd::state::{Shuffle, ZIPPED_PIECES};
use crate::kernels::simd::{Simd, operators};

/// Makes a `Vector` of what the intrinsics give.
macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: the type is private to a module that is entered only where AVX2 exists, and these
        // intrinsics touch no memory.
        Vector(unsafe { $intrinsics })
    };
}

#[derive(Clone, Copy)]
pub(super) struct Vector(__m256i);

impl Default for Vector {
    #[inline(always)]
    fn default() -> Self {
        Self::ZERO
    }
}

impl Vector {
    #[inline(always)]
    pub(super) const fn new(lanes: [u64; 4]) -> Self {
        // SAFETY: both types are 32 bytes, of which any value is valid.
        Self(unsafe { transmute::<[u64; 4], __m256i>(lanes) })
    }

    #[inline(always)]
    pub(super) const fn lanes(self) -> [u64; 4] {
        // SAFETY: as in `new`.
        unsafe { transmute::<__m256i, [u64; 4]>(self.0) }
    }

    #[inline(always)]
    pub(super) const fn splat(value: u64) -> Self {
        Self::new([value; 4])
    }

    /// All ones in the lanes where `self` is greater as a signed integer.
    #[inline(always)]
    pub(super) fn greater(self, other: Self) -> Self {
        avx2!(_mm256_cmpgt_epi64(self.0, other.0))
    }

    /// The sum of the lanes of `self`, and that of `other`.
    #[inline(always)]
    pub(super) fn sums_with(self, other: Self) -> [u64; 2] {
        let pairs = avx2!(_mm256_unpacklo_epi64(self.0, other.0)) + avx2!(_mm256_unpackhi_epi64(self.0, other.0));
        let [first, second, ..] = (pairs + avx2!(_mm256_permute2x128_si256::<1>(pairs.0, pairs.0))).lanes();
        [first, second]
    }

    /// Tip5's map v ↦ (v + 1)³ − 1 mod 257 on each byte. It commutes with the complement, so the
    /// bytes are first folded below 128, where every product fits in 16 bits.
    #[inline(always)]
    pub(super) fn cube(self) -> Self {
        let is_high = avx2!(_mm256_cmpgt_epi8(Self::ZERO.0, self.0));
        let (folded, low_bytes) = (self ^ is_high, Self::splat(0x00ff_00ff_00ff_00ff));
        ((folded & low_bytes).cube_pairs() | ((folded >> 8) & low_bytes).cube_pairs() << 8) ^ is_high
    }

    #[inline(always)]
    fn cube_pairs(self) -> Self {
        let ones = Self::splat(0x0001_0001_0001_0001);
        let base = self + ones;
        base.mul_mod_257(base).mul_mod_257(base) - ones
    }

    /// On 16-bit lanes. 65281 is ⌈2²⁴/257⌉.
    #[inline(always)]
    fn mul_mod_257(self, other: Self) -> Self {
        avx2!({
            let product = _mm256_mullo_epi16(self.0, other.0);
            let scaled = _mm256_mulhi_epu16(product, _mm256_set1_epi16(65281u16 as i16));
            let quotient = _mm256_srli_epi16::<8>(scaled);
            _mm256_sub_epi16(product, _mm256_mullo_epi16(quotient, _mm256_set1_epi16(257)))
        })
    }
}

impl Simd for Vector {
    const LANES: usize = 4;
    const ZERO: Self = Self::splat(0);
    const EPSILON: Self = Self::splat(EPSILON);
    /// Flipping the top bit lets the signed comparison order unsigned integers.
    const BIAS: Self = Self::splat(1 << 63);

    #[inline(always)]
    fn from_fn(lane: impl FnMut(usize) -> u64) -> Self {
        Self::new(core::array::from_fn(lane))
    }

    #[inline(always)]
    fn lane(self, index: usize) -> u64 {
        self.lanes()[index]
    }

    #[inline(always)]
    fn mul_low(self, other: Self) -> Self {
        /// With the intrinsic, the compiler may drop its masks and then emit a full 64-bit product.
        #[inline]
        #[target_feature(enable = "avx2")]
        fn vpmuludq(a: __m256i, b: __m256i) -> __m256i {
            let product;
            // SAFETY: the instruction is part of AVX2, and touches only these registers.
            unsafe {
                asm!(
                    "vpmuludq {}, {}, {}",
                    lateout(ymm_reg) product, in(ymm_reg) a, in(ymm_reg) b,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            product
        }
        avx2!(vpmuludq(self.0, other.0))
    }

    #[inline(always)]
    fn high_as_factor(self) -> Self {
        avx2!(_mm256_shuffle_epi32::<0b1111_0101>(self.0))
    }

    #[inline(always)]
    fn under(self, other: Self) -> Self {
        avx2!(_mm256_blend_epi32::<0b1010_1010>(self.0, (other << 32).0))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        avx2!(_mm256_andnot_si256(other.0, self.0))
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        avx2!({
            let float = _mm256_castsi256_pd;
            _mm256_castpd_si256(_mm256_blendv_pd(float(clear.0), float(set.0), float(self.0)))
        })
    }

    #[inline(always)]
    fn epsilon_if_greater(self, other: Self) -> Self {
        self.greater(other) >> 32
    }
}

impl Shuffle for Vector {
    #[inline(always)]
    fn shifted_after(self, before: Self) -> Self {
        avx2!(_mm256_alignr_epi8::<8>(self.0, _mm256_permute2x128_si256::<0x21>(before.0, self.0)))
    }

    #[inline(always)]
    fn spread_pair(self, index: usize) -> Self {
        avx2!(match index {
            0 => _mm256_permute2x128_si256::<0x00>(self.0, self.0),
            _ => _mm256_permute2x128_si256::<0x11>(self.0, self.0),
        })
    }

    #[inline(always)]
    fn pinned(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn pinned(mut x: __m256i) -> __m256i {
            // SAFETY: there is no instruction.
            unsafe { asm!("/* {} */", inout(ymm_reg) x, options(nomem, nostack, preserves_flags)) };
            x
        }
        avx2!(pinned(self.0))
    }

    #[inline(always)]
    fn zip_pieces(self) -> Self {
        avx2!(_mm256_shuffle_epi8(self.0, Self::from_fn(|lane| ZIPPED_PIECES[lane % 2]).0))
    }

    #[inline(always)]
    fn add_piece_products(self, a: Self, b: Self) -> Self {
        avx2!(_mm256_add_epi32(self.0, _mm256_madd_epi16(a.0, b.0)))
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> [Self; 2] {
        [avx2!(_mm256_unpacklo_epi64(self.0, next.0)), avx2!(_mm256_unpackhi_epi64(self.0, next.0))]
    }

    #[inline(always)]
    fn spread_half(half: u32) -> Self {
        avx2!(_mm256_set1_epi32(half as i32))
    }
}

operators! {
    Vector, avx2;
    Add add(right: Self) = _mm256_add_epi64(right);
    Sub sub(right: Self) = _mm256_sub_epi64(right);
    BitAnd bitand(right: Self) = _mm256_and_si256(right);
    BitOr bitor(right: Self) = _mm256_or_si256(right);
    BitXor bitxor(right: Self) = _mm256_xor_si256(right);
    Shl shl(bits: u32) = _mm256_sllv_epi64(Self::splat(bits.into()));
    Shr shr(bits: u32) = _mm256_srlv_epi64(Self::splat(bits.into()));
}
