//! Eight columns in each register of AVX-512, as they lie in the message.
//!
//! One instruction of GFNI gives any multiple of the S-box's image, so MixBytes is a sum of rotations.

use core::arch::x86_64::*;
use core::array::from_fn;
use core::hint::black_box;
use core::mem::transmute;

use super::rounds::{ONES, State, X8};
use crate::groestl::definition::{LONG, Permutation, SHORT};
use crate::kernels::Ifma;
use crate::kernels::choice::{Kernel, note};

cpufeatures::new!(processor, "avx512f", "avx512bw", "avx512vbmi", "gfni");

type Columns = [u64; 8];

/// Compresses the blocks and returns true, unless the processor lacks the instructions. They came
/// with IFMA, and count as its family.
pub(super) fn try_run(state: &mut State, blocks: &[u8], q_mask: u64) -> bool {
    if Ifma::get().is_none() || !processor::get() {
        return false;
    }
    note(Kernel::Ifma);
    static SHORT_TABLES: [Tables<1>; 2] = [Tables::new(SHORT[0]), Tables::new(SHORT[1])];
    static LONG_TABLES: [Tables<2>; 2] = [Tables::new(LONG[0]), Tables::new(LONG[1])];
    // SAFETY: the processor has these instructions.
    unsafe {
        if state.is_long {
            run(&LONG_TABLES, state, blocks, q_mask);
        } else {
            run(&SHORT_TABLES, state, blocks, q_mask);
        }
    }
    true
}

/// The constants of P or Q, on `N` registers.
#[repr(C, align(64))]
struct Tables<const N: usize> {
    /// Where ShiftBytes takes each byte from.
    sources: [Columns; N],
    /// Shuffles that rotate each column by 0 to 7 rows. Intel's rotations share the port of GFNI.
    rotations: [Columns; 8],
    /// What is added before the first round, and after each.
    constants: [[Columns; N]; 15],
    rounds: usize,
}

impl<const N: usize> Tables<N> {
    const fn new(permutation: Permutation) -> Self {
        let rounds = permutation.rounds;
        let mut tables = Self {
            sources: [[0; 8]; N],
            rotations: [[0; 8]; 8],
            constants: [[[0; 8]; N]; 15],
            rounds,
        };
        let mut column = 0;
        while column < 8 * N {
            let (mut row, mut round) = (0, 0);
            while row < 8 {
                let source = 8 * permutation.source(row, column) + row;
                tables.sources[column / 8][column % 8] |= (source as u64) << (8 * row);
                let bytes = 0x0706_0504_0302_0100 + column as u64 % 2 * 8 * ONES;
                tables.rotations[row][column % 8] = bytes.rotate_right(8 * row as u32);
                row += 1;
            }
            while round < rounds {
                tables.constants[round][column / 8][column % 8] ^=
                    permutation.constant(round, column);
                round += 1;
                // The S-box adds 0x63 to each byte, which MixBytes triples.
                tables.constants[round][column / 8][column % 8] = times(3, 0x63) as u64 * ONES;
            }
            column += 1;
        }
        tables
    }
}

/// A product in the field of AES.
const fn times(factor: u8, byte: u8) -> u8 {
    match factor {
        0 => 0,
        _ => (byte * (factor & 1)) ^ times(factor >> 1, (byte << 1) ^ (X8 * (byte >> 7))),
    }
}

/// `factor` times the S-box's linear map, as GFNI takes a matrix: bit i comes from byte 7 − i.
const fn matrix(factor: u8) -> u64 {
    let (mut matrix, mut at) = (0, 0);
    while at < 64 {
        let image = times(factor, 0x1f_u8.rotate_left(at % 8));
        matrix |= (image as u64 >> (7 - at / 8) & 1) << at;
        at += 1;
    }
    matrix
}

#[inline(always)]
const fn vector(columns: Columns) -> __m512i {
    // SAFETY: both types are 64 bytes, of which any value is valid.
    unsafe { transmute(columns) }
}

/// As `rounds::run`.
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,gfni")]
fn run<const N: usize>(tables: &[Tables<N>; 2], state: &mut State, blocks: &[u8], q_mask: u64) {
    // Otherwise the compiler turns the shuffles back into rotations.
    let [p, q] = black_box(tables);
    let xor = |a: [__m512i; N], b: [__m512i; N]| from_fn(|i| _mm512_xor_si512(a[i], b[i]));
    // The state is stored row by row.
    let transpose = |words| {
        let sources = from_fn(|i| 0x3830_2820_1810_0800 + i as u64 * ONES);
        _mm512_permutexvar_epi8(vector(sources), words)
    };
    let mut h = from_fn(|i| transpose(vector(state.halves[i])));
    for block in blocks.as_chunks::<8>().0.as_chunks::<8>().0.as_chunks::<N>().0 {
        let m = block.map(|columns| vector(columns.map(u64::from_le_bytes)));
        let (mut x, mut y) =
            (xor(h, xor(m, p.constants[0].map(vector))), xor(m, q.constants[0].map(vector)));
        for index in 1..p.rounds + 1 {
            (x, y) = (round(p, index, x), round(q, index, y));
        }
        h = xor(x, xor(h, y.map(|y| _mm512_and_si512(y, vector([q_mask; 8])))));
    }
    for (half, h) in state.halves.iter_mut().zip(h) {
        // SAFETY: as in `vector`.
        *half = unsafe { transmute::<__m512i, Columns>(transpose(h)) };
    }
}

/// A round, from its S-boxes up to the constants at `index`.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,gfni")]
fn round<const N: usize>(tables: &Tables<N>, index: usize, x: [__m512i; N]) -> [__m512i; N] {
    /// The first row of MixBytes is 2, 2, 3, 4, 5, 3, 5, 7.
    const MATRICES: [u64; 8] =
        [matrix(2), matrix(2), matrix(3), matrix(4), matrix(5), matrix(3), matrix(5), matrix(7)];
    let mut result = x;
    for (i, sum) in result.iter_mut().enumerate() {
        let sources = vector(tables.sources[i]);
        let shifted = match N {
            1 => _mm512_permutexvar_epi8(sources, x[0]),
            _ => _mm512_permutex2var_epi8(x[0], sources, x[N - 1]),
        };
        *sum = vector(tables.constants[index][i]);
        for (row, matrix) in MATRICES.into_iter().enumerate() {
            let multiple = _mm512_gf2p8affineinv_epi64_epi8::<0>(shifted, vector([matrix; 8]));
            let term = if row == 0 {
                multiple
            } else {
                _mm512_shuffle_epi8(multiple, vector(tables.rotations[row]))
            };
            *sum = _mm512_xor_si512(*sum, term);
        }
    }
    result
}
