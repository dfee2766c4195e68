//! Rows in vector registers, with the S-box from the last round of AES.
//!
//! The two row types are private to this file, and only `with_aes` and `with_vaes` use them. So
//! their methods, which are inlined there, may assume the instructions of those functions.

use core::arch::x86_64::*;
use core::mem::transmute;

use crate::kernels::allowed;
use crate::kernels::choice::{Kernel, note};
use super::rounds::{self, Lane, Register, State, X8};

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
        note(Kernel::Avx2);
        // SAFETY: the processor has these instructions.
        unsafe { with_vaes(state, blocks, q_mask) }
    } else if has_aes() {
        note(Kernel::Adx);
        // SAFETY: the processor has these instructions.
        unsafe { with_aes(state, blocks, q_mask) }
    } else {
        rounds::run::<u128, u128>(state, blocks, q_mask);
    }
}

#[target_feature(enable = "aes,ssse3")]
fn with_aes(state: &mut State, blocks: &[u8], q_mask: u64) {
    rounds::run::<OneLane, OneLane>(state, blocks, q_mask);
}

/// The short P and Q fill only one lane, and the next block must wait for them.
#[target_feature(enable = "aes,avx2,vaes")]
fn with_vaes(state: &mut State, blocks: &[u8], q_mask: u64) {
    rounds::run::<OneLane, TwoLanes>(state, blocks, q_mask);
}

macro_rules! row {
    ($name:ident($vector:ty; $lanes:literal): $xor:ident, $add:ident, $splat:ident, $shuffle:ident, $last_round:ident) => {
        #[derive(Clone, Copy)]
        struct $name($vector);

        impl Register for $name {
            const LANES: usize = $lanes;

            #[inline(always)]
            fn gather(lane: impl Fn(usize) -> Lane) -> Self {
                // SAFETY: the types have one size, and any bits are a value of either.
                Self(unsafe { transmute::<[Lane; $lanes], $vector>(core::array::from_fn(lane)) })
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

            /// A shuffle gives zero where the top bit of its index is set.
            #[inline(always)]
            fn double(self) -> Self {
                // SAFETY: see the head of this file.
                Self(unsafe { $xor($add(self.0, self.0), $shuffle($splat(X8 as i8), self.0)) })
            }

            #[inline(always)]
            fn substitute_and_shift(rows: &mut [Self; 8], sources: &[Self; 8], key: Self) {
                for i in 0..8 {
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

row!(OneLane(__m128i; 1): _mm_xor_si128, _mm_add_epi8, _mm_set1_epi8, _mm_shuffle_epi8, _mm_aesenclast_si128);
row!(TwoLanes(__m256i; 2): _mm256_xor_si256, _mm256_add_epi8, _mm256_set1_epi8, _mm256_shuffle_epi8, _mm256_aesenclast_epi128);
