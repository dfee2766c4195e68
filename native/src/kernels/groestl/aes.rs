//! Rows in vector registers, with the S-box from the last round of AES.
//!
//! The two row types are private to this file, and only `with_aes` and `with_vaes` use them. So
//! their methods, which are inlined there, may assume the instructions of those functions.

use core::arch::x86_64::*;
use core::array::from_fn;
use core::mem::transmute;

use super::rounds::{self, FOLDED_SCHEDULES, Lane, Register, State, X8};
use crate::kernels::allowed;
use crate::kernels::choice::{Kernel, note};

cpufeatures::new!(aes, "aes", "ssse3");
cpufeatures::new!(vaes, "aes", "avx2", "vaes");

/// The shuffle that undoes the ShiftRows of AES: byte k comes from byte 13k mod 16.
const UNSHIFT: Lane = [0x0b0e_0104_070a_0d00, 0x0306_090c_0f02_0508];

pub(crate) fn has_aes() -> bool {
    allowed::AES.get() && aes::get()
}

pub(crate) fn has_vaes() -> bool {
    allowed::VAES.get() && vaes::get()
}

pub(super) fn run(state: &mut State, blocks: &[u8], q_mask: u64) {
    if has_vaes() {
        if super::gfni::try_run(state, blocks, q_mask) {
            return;
        }
        note(Kernel::Avx2);
        // SAFETY: the processor has these instructions.
        unsafe { with_vaes(state, blocks, q_mask) }
    } else if has_aes() {
        note(Kernel::Adx);
        // SAFETY: the processor has these instructions.
        unsafe { with_aes(state, blocks, q_mask) }
    } else {
        rounds::run::<u128>(state, blocks, q_mask);
    }
}

#[target_feature(enable = "aes,ssse3")]
fn with_aes(state: &mut State, blocks: &[u8], q_mask: u64) {
    rounds::run::<OneLane>(state, blocks, q_mask);
}

#[target_feature(enable = "aes,avx2,vaes")]
fn with_vaes(state: &mut State, blocks: &[u8], q_mask: u64) {
    if state.is_long {
        return rounds::run_long::<TwoLanes>(state, blocks, q_mask);
    }
    // The short P and Q are folded, and have a lane each. The lane of Q in `h` stays zero.
    let words = &mut state.halves[0];
    let mut h: [_; 4] = from_fn(|i| TwoLanes::gather(|n| [[words[i], words[i + 4]], [0; 2]][n]));
    let q_mask = _mm_set1_epi64x(q_mask as i64);
    for block in blocks.as_chunks().0 {
        let mut rows = read_folded(block);
        for i in 0..4 {
            rows[i] = rows[i].xor(h[i]);
        }
        rounds::permute(&mut rows, &FOLDED_SCHEDULES);
        for i in 0..4 {
            let q = _mm_and_si128(_mm256_extracti128_si256::<1>(rows[i].0), q_mask);
            let p = _mm256_castsi256_si128(rows[i].xor(h[i]).0);
            h[i].0 = _mm256_zextsi128_si256(_mm_xor_si128(p, q));
        }
    }
    for i in 0..4 {
        [words[i], words[i + 4]] = h[i].lane(0);
    }
}

/// The folded rows of eight columns, in both lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn read_folded(block: &[u8; 64]) -> [TwoLanes; 4] {
    // Two columns become their pairs of bytes in the rows 0, 4, 1, 5, 2, 6, 3 and 7.
    let order = TwoLanes::gather(|_| [0x0d05_0901_0c04_0800, 0x0f07_0b03_0e06_0a02]);
    let column = |index: usize| u64::from_le_bytes(block.as_chunks().0[index]);
    let pairs = |first| {
        _mm256_shuffle_epi8(TwoLanes::gather(|_| [column(first), column(first + 1)]).0, order.0)
    };
    let (a, b, c, d) = (pairs(0), pairs(2), pairs(4), pairs(6));
    let (upper_left, lower_left) = (_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b));
    let (upper_right, lower_right) = (_mm256_unpacklo_epi16(c, d), _mm256_unpackhi_epi16(c, d));
    [
        TwoLanes(_mm256_unpacklo_epi32(upper_left, upper_right)),
        TwoLanes(_mm256_unpackhi_epi32(upper_left, upper_right)),
        TwoLanes(_mm256_unpacklo_epi32(lower_left, lower_right)),
        TwoLanes(_mm256_unpackhi_epi32(lower_left, lower_right)),
    ]
}

macro_rules! row {
    ($name:ident($vector:ty; $lanes:literal): $xor:ident, $add:ident, $splat:ident, $shuffle:ident, $shuffle_words:ident, $last_round:ident) => {
        #[derive(Clone, Copy)]
        struct $name($vector);

        impl Register for $name {
            const LANES: usize = $lanes;

            #[inline(always)]
            fn gather(lane: impl Fn(usize) -> Lane) -> Self {
                // SAFETY: the types have one size, and any bits are a value of either.
                Self(unsafe { transmute::<[Lane; $lanes], $vector>(from_fn(lane)) })
            }

            #[inline(always)]
            fn lane(self, index: usize) -> Lane {
                // SAFETY: as in `gather`.
                unsafe { transmute::<$vector, [Lane; $lanes]>(self.0)[index] }
            }

            #[inline(always)]
            fn xor(self, other: Self) -> Self {
                // SAFETY: see the head of this file.
                Self(unsafe { $xor(self.0, other.0) })
            }

            #[inline(always)]
            fn swap(self) -> Self {
                // SAFETY: see the head of this file.
                Self(unsafe { $shuffle_words::<0b0100_1110>(self.0) })
            }

            /// A shuffle gives zero where the top bit of its index is set.
            #[inline(always)]
            fn double(self) -> Self {
                // SAFETY: see the head of this file.
                Self(unsafe { $xor($add(self.0, self.0), $shuffle($splat(X8 as i8), self.0)) })
            }

            #[inline(always)]
            fn substitute_and_shift(rows: &mut [Self], sources: &[Self], key: Self) {
                for i in 0..rows.len() {
                    // SAFETY: see the head of this file.
                    rows[i].0 = unsafe {
                        let sources = $shuffle(sources[i].0, Self::gather(|_| UNSHIFT).0);
                        $last_round($shuffle(rows[i].0, sources), key.0)
                    };
                }
            }
        }
    };
}

row!(OneLane(__m128i; 1): _mm_xor_si128, _mm_add_epi8, _mm_set1_epi8, _mm_shuffle_epi8, _mm_shuffle_epi32, _mm_aesenclast_si128);
row!(TwoLanes(__m256i; 2): _mm256_xor_si256, _mm256_add_epi8, _mm256_set1_epi8, _mm256_shuffle_epi8, _mm256_shuffle_epi32, _mm256_aesenclast_epi128);
