//! The vectors of doubles. Only code behind `Avx2` may use [`Four`], and only code behind `Avx512` may
//! use [`Eight`].

use core::arch::x86_64::*;
use core::mem::transmute;

use super::Doubles;

const TO_NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;

/// A vector that can have a state in each lane.
pub(in crate::kernels) trait Rows: Doubles {
    const LANES: usize;

    /// Runs `work` in a function of its own that has the instructions. In one long function, the compiler
    /// spills the busiest registers of a loop to keep the constants of another.
    fn apart(work: impl FnOnce());
    /// The first four words of each of [`LANES`](Self::LANES) states that lie `width` apart.
    fn load(states: &[u32], width: usize) -> [Self; 4];
    /// The reverse of [`load`](Self::load), for words between −p and p. It adds p to negative ones.
    fn store(words: [Self; 4], p: u32, states: &mut [u32], width: usize);
}

/// Defines functions whose bodies are intrinsics.
macro_rules! intrinsics {
    ($($(#[$doc:meta])* $seen:vis fn $name:ident $arguments:tt $(-> $result:ty)? { $($body:tt)* })+) => {$(
        $(#[$doc])*
        #[inline(always)]
        $seen fn $name $arguments $(-> $result)? {
            // SAFETY: the processor has the instructions, as the module says. Casts are between plain
            // data of one size, and no pointer is used.
            unsafe { $($body)* }
        }
    )+};
}

macro_rules! apart_with {
    ($features:literal) => {
        #[inline(never)]
        fn apart(work: impl FnOnce()) {
            #[target_feature(enable = $features)]
            fn run(work: impl FnOnce()) {
                work();
            }
            // SAFETY: the processor has the instructions, as the module says.
            unsafe { run(work) }
        }
    };
}

intrinsics! {
    fn row(states: &[u32], start: usize) -> __m128i {
        transmute::<[u32; 4], __m128i>(states[start..start + 4].as_chunks().0[0])
    }

    fn set_row(states: &mut [u32], start: usize, row: __m128i) {
        states[start..start + 4].copy_from_slice(&transmute::<__m128i, [u32; 4]>(row));
    }

    fn transpose([a, b, c, d]: [__m128i; 4]) -> [__m128i; 4] {
        let (low, high) = (_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b));
        let (next_low, next_high) = (_mm_unpacklo_epi32(c, d), _mm_unpackhi_epi32(c, d));
        [
            _mm_unpacklo_epi64(low, next_low),
            _mm_unpackhi_epi64(low, next_low),
            _mm_unpacklo_epi64(high, next_high),
            _mm_unpackhi_epi64(high, next_high),
        ]
    }

    /// The first four words of four states.
    fn four_rows(states: &[u32], width: usize) -> __m512i {
        let first = _mm512_zextsi128_si512(row(states, 0));
        let two = _mm512_inserti32x4::<1>(first, row(states, width));
        let three = _mm512_inserti32x4::<2>(two, row(states, 2 * width));
        _mm512_inserti32x4::<3>(three, row(states, 3 * width))
    }
}

#[derive(Clone, Copy)]
pub(in crate::kernels) struct Four(__m256d);

impl Four {
    pub(super) const fn new(lanes: [f64; 4]) -> Self {
        // SAFETY: both are plain data of one size.
        Self(unsafe { transmute::<[f64; 4], __m256d>(lanes) })
    }

    intrinsics! {
        pub(super) fn read(words: &[u32]) -> Self { Self(_mm256_cvtepi32_pd(row(words, 0))) }
        /// Each lane takes the next one's value.
        pub(super) fn rotate(self) -> Self { Self(_mm256_permute4x64_pd::<0b00_11_10_01>(self.0)) }
        /// The first lane, in each.
        pub(super) fn first(self) -> Self { Self(_mm256_permute4x64_pd::<0>(self.0)) }

        pub(super) fn with_first(self, other: Self) -> Self {
            Self(_mm256_blend_pd::<1>(self.0, other.0))
        }

        /// The sum of the lanes, in each.
        pub(super) fn sum(self) -> Self {
            let pairs = self.add(Self(_mm256_permute_pd::<0b0101>(self.0)));
            pairs.add(Self(_mm256_permute2f128_pd::<1>(pairs.0, pairs.0)))
        }

        /// The words, with p added to the negative ones.
        fn canonical(self, p: u32) -> __m128i {
            let words = _mm256_cvttpd_epi32(self.0);
            _mm_min_epu32(words, _mm_add_epi32(words, _mm_set1_epi32(p as i32)))
        }
    }

    /// The reverse of [`read`](Self::read), on the terms of [`Rows::store`].
    #[inline(always)]
    pub(super) fn write(self, p: u32, words: &mut [u32]) {
        set_row(words, 0, self.canonical(p));
    }
}

impl Doubles for Four {
    const ZERO: Self = Self::new([0.0; 4]);

    intrinsics! {
        fn splat(value: f64) -> Self { Self(_mm256_set1_pd(value)) }
        fn add(self, other: Self) -> Self { Self(_mm256_add_pd(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm256_sub_pd(self.0, other.0)) }
        fn mul(self, other: Self) -> Self { Self(_mm256_mul_pd(self.0, other.0)) }
        fn mul_add(self, b: Self, c: Self) -> Self { Self(_mm256_fmadd_pd(self.0, b.0, c.0)) }
        fn fraction(self) -> Self { self.sub(Self(_mm256_round_pd::<TO_NEAREST>(self.0))) }
    }
}

impl Rows for Four {
    const LANES: usize = 4;

    apart_with!("avx2,fma");

    intrinsics! {
        fn load(states: &[u32], width: usize) -> [Self; 4] {
            let (a, b) = (row(states, 0), row(states, width));
            let columns = transpose([a, b, row(states, 2 * width), row(states, 3 * width)]);
            let mut words = [Self::ZERO; 4];
            for (word, column) in words.iter_mut().zip(columns) {
                word.0 = _mm256_cvtepi32_pd(column);
            }
            words
        }
    }

    #[inline(always)]
    fn store([a, b, c, d]: [Self; 4], p: u32, states: &mut [u32], width: usize) {
        let rows = transpose([a.canonical(p), b.canonical(p), c.canonical(p), d.canonical(p)]);
        for (index, row) in rows.into_iter().enumerate() {
            set_row(states, index * width, row);
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::kernels) struct Eight(__m512d);

impl Eight {
    intrinsics! {
        /// In each lane, its word and then that of `other`, with p added to the negative ones.
        fn zip(self, other: Self, p: u32) -> __m512i {
            let (low, high) = (_mm512_cvttpd_epi64(self.0), _mm512_cvttpd_epi64(other.0));
            let words = _mm512_mask_shuffle_epi32::<0b10_10_00_00>(low, 0xaaaa, high);
            _mm512_min_epu32(words, _mm512_add_epi32(words, _mm512_set1_epi32(p as i32)))
        }
    }
}

impl Doubles for Eight {
    // SAFETY: both are plain data of one size.
    const ZERO: Self = Self(unsafe { transmute::<[f64; 8], __m512d>([0.0; 8]) });

    intrinsics! {
        fn splat(value: f64) -> Self { Self(_mm512_set1_pd(value)) }
        fn add(self, other: Self) -> Self { Self(_mm512_add_pd(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm512_sub_pd(self.0, other.0)) }
        fn mul(self, other: Self) -> Self { Self(_mm512_mul_pd(self.0, other.0)) }
        fn mul_add(self, b: Self, c: Self) -> Self { Self(_mm512_fmadd_pd(self.0, b.0, c.0)) }
        fn fraction(self) -> Self { Self(_mm512_reduce_pd::<TO_NEAREST>(self.0)) }
    }
}

impl Rows for Eight {
    const LANES: usize = 8;

    apart_with!("avx512f,avx512dq");

    intrinsics! {
        fn load(states: &[u32], width: usize) -> [Self; 4] {
            let (low, high) = (four_rows(states, width), four_rows(&states[4 * width..], width));
            let mut places = _mm512_setr_epi64(0, 4, 8, 12, 16, 20, 24, 28);
            let mut words = [Self::ZERO; 4];
            for word in &mut words {
                let column = _mm512_maskz_permutex2var_epi32(0x5555, low, places, high);
                word.0 = _mm512_cvtepi64_pd(column);
                places = _mm512_add_epi64(places, _mm512_set1_epi64(1));
            }
            words
        }

        fn store([a, b, c, d]: [Self; 4], p: u32, states: &mut [u32], width: usize) {
            let (front, back) = (a.zip(b, p), c.zip(d, p));
            // A quarter of a vector is a state: of the even ones, and then of the odd ones.
            let halves = [_mm512_unpacklo_epi64(front, back), _mm512_unpackhi_epi64(front, back)];
            for (parity, rows) in halves.into_iter().enumerate() {
                set_row(states, parity * width, _mm512_extracti32x4_epi32::<0>(rows));
                set_row(states, (parity + 2) * width, _mm512_extracti32x4_epi32::<1>(rows));
                set_row(states, (parity + 4) * width, _mm512_extracti32x4_epi32::<2>(rows));
                set_row(states, (parity + 6) * width, _mm512_extracti32x4_epi32::<3>(rows));
            }
        }
    }
}
