//! Grøstl's rounds, written once over the rows of the state.
//!
//! A lane is 16 bytes: a row of the long P or Q, or a row of the short P beside that of the short
//! Q. ShiftBytes then stays within each lane, and MixBytes treats all its bytes alike.
//!
//! A short state can also be *folded* into four lanes, with row i beside row i + 4.

use core::array;

use zeroize::Zeroize;

use crate::groestl::definition::{LONG, Permutation, SHORT};

pub(super) type Lane = [u64; 2];

/// One in each byte.
pub(super) const ONES: u64 = u64::MAX / 0xff;
/// x⁸ in the field of AES.
pub(super) const X8: u8 = 0x1b;

/// What holds one row of the state, in one or more lanes.
pub(super) trait Register: Copy {
    const LANES: usize;

    fn gather(lane: impl Fn(usize) -> Lane) -> Self;

    fn lane(self, index: usize) -> Lane;

    fn xor(self, other: Self) -> Self;

    /// Exchanges the halves of each lane.
    fn swap(self) -> Self;

    /// 2·b ⊕ [`X8`] for each byte b, which takes one instruction less than 2·b.
    fn double(self) -> Self;

    /// Each byte becomes `key` xor the S-box's image of the byte that `sources` names in its lane.
    fn substitute_and_shift(rows: &mut [Self], sources: &[Self], key: Self);
}

/// The constants of one lane.
pub(super) struct Schedule {
    rounds: usize,
    sources: [Lane; 8],
    /// All ones in the bytes of Q.
    complement: Lane,
    /// What each round adds to the first and the last row, beside the complement.
    constants: [[Lane; 2]; 14],
}

impl Schedule {
    /// The first half of the lane belongs to `halves[0]`, and the second to `halves[1]`. The second
    /// is `fold` rows further down.
    const fn new(halves: [Permutation; 2], fold: usize) -> Self {
        let (rounds, columns) = (halves[0].rounds, halves[0].columns);
        let mut schedule =
            Self { rounds, sources: [[0; 2]; 8], complement: [0; 2], constants: [[[0; 2]; 2]; 14] };
        let mut byte = 0;
        while byte < 16 {
            let (half, shift, column) = (byte / 8, byte % 8 * 8, byte % columns);
            let complement = if halves[half].is_q { u64::MAX } else { 0 };
            schedule.complement[half] = complement;
            let mut row = 0;
            while row < 8 - fold {
                let source = byte - column + halves[half].source(row + half * fold, column);
                schedule.sources[row][half] |= (source as u64) << shift;
                row += 1;
            }
            let mut round = 0;
            while round < rounds {
                let constant = halves[half].constant(round, column) ^ complement;
                let constant = constant >> (8 * half * fold);
                schedule.constants[round][0][half] |= (constant & 0xff) << shift;
                schedule.constants[round][1][half] |= (constant >> (56 - 8 * fold) & 0xff) << shift;
                round += 1;
            }
            byte += 1;
        }
        schedule
    }
}

const SHORT_SCHEDULE: [Schedule; 1] = [Schedule::new(SHORT, 0)];
pub(super) const FOLDED_SCHEDULES: [Schedule; 2] =
    [Schedule::new([SHORT[0]; 2], 4), Schedule::new([SHORT[1]; 2], 4)];
const LONG_SCHEDULES: [Schedule; 2] =
    [Schedule::new([LONG[0]; 2], 0), Schedule::new([LONG[1]; 2], 0)];

/// Row `i` mod 8 of the eight `rows`, or of four folded ones.
#[inline(always)]
fn row<R: Register, const N: usize>(rows: &[R; N], i: usize) -> R {
    if i % 8 < N { rows[i % N] } else { rows[i % N].swap() }
}

/// MixBytes, of rows that have [`X8`] xored into each byte. That cancels what `double` adds.
#[inline(always)]
pub(super) fn mix_bytes<R: Register, const N: usize>(a: &mut [R; N]) {
    let (mut t, mut x, mut y) = (*a, *a, *a);
    // The sums may start from any row. Folded rows need the fewest swaps if that is row 4 for
    // `t` and `y`, and three rows later for `x`.
    let (start, later) = if N == 8 { (0, 0) } else { (4, 3) };
    for (i, t) in t.iter_mut().enumerate() {
        *t = row(a, i + start).xor(row(a, i + start + 1));
    }
    for i in 0..N {
        y[i] = t[i].xor(row(&t, i + 2)).xor(row(a, i + start + 6));
        x[i] = row(&t, i + start + later).xor(row(&t, i + start + later + 3)).double();
    }
    for (i, a) in a.iter_mut().enumerate() {
        *a =
            row(&x, i + 3 - later).xor(row(&y, i + 7 - start)).double().xor(row(&y, i + 4 - start));
    }
}

/// Permutes each lane of the `rows` by its schedule.
#[inline(always)]
pub(super) fn permute<R: Register, const N: usize>(rows: &mut [R; N], schedules: &[Schedule]) {
    // MixBytes triples a column of equal bytes, so 0x55 before it is the next round's complement.
    let key =
        R::gather(|n| schedules[n].complement.map(|q| q & (0x55 * ONES) ^ (X8 as u64 * ONES)));
    let (complement, mut sources) = (R::gather(|n| schedules[n].complement), [key; N]);
    for i in 0..N {
        rows[i] = rows[i].xor(complement);
        sources[i] = R::gather(|n| schedules[n].sources[i]);
    }
    for round in 0..schedules[0].rounds {
        rows[0] = rows[0].xor(R::gather(|n| schedules[n].constants[round][0]));
        rows[N - 1] = rows[N - 1].xor(R::gather(|n| schedules[n].constants[round][1]));
        R::substitute_and_shift(rows, &sources, key);
        mix_bytes(rows);
    }
    for row in rows {
        *row = row.xor(complement);
    }
}

/// [`permute`], on `R::LANES` lanes in memory.
#[inline(always)]
fn permute_lanes<R: Register>(lanes: &mut [[Lane; 8]], schedules: &[Schedule]) {
    let mut rows = [R::gather(|_| [0; 2]); 8];
    for i in 0..8 {
        rows[i] = R::gather(|n| lanes[n][i]);
    }
    permute(&mut rows, schedules);
    for (n, lane) in lanes.iter_mut().enumerate() {
        for i in 0..8 {
            lane[i] = rows[i].lane(n);
        }
    }
}

/// For each block m, h becomes P(h ⊕ m) ⊕ (Q(m) & `q_mask`) ⊕ h. `R` has one lane.
#[inline(always)]
pub(super) fn run<R: Register>(state: &mut State, blocks: &[u8], q_mask: u64) {
    if state.is_long {
        return run_long::<R>(state, blocks, q_mask);
    }
    let left = &mut state.halves[0];
    for block in blocks.as_chunks().0 {
        let m = read_rows(block);
        let mut lanes = [array::from_fn(|i| [left[i] ^ m[i], m[i]])];
        permute_lanes::<R>(&mut lanes, &SHORT_SCHEDULE);
        left.iter_mut().zip(lanes[0]).for_each(|(h, [p, q])| *h ^= p ^ q & q_mask);
    }
}

/// [`run`] for a long state, where `R` may have two lanes.
#[inline(always)]
pub(super) fn run_long<R: Register>(state: &mut State, blocks: &[u8], q_mask: u64) {
    let [left, right] = &mut state.halves;
    for [first, second] in blocks.as_chunks().0.as_chunks().0 {
        let m = [read_rows(first), read_rows(second)];
        let mut lanes = [
            array::from_fn(|i| [left[i] ^ m[0][i], right[i] ^ m[1][i]]),
            array::from_fn(|i| [m[0][i], m[1][i]]),
        ];
        for (lanes, schedules) in lanes.chunks_mut(R::LANES).zip(LONG_SCHEDULES.chunks(R::LANES)) {
            permute_lanes::<R>(lanes, schedules);
        }
        for (i, (p, q)) in lanes[0].iter().zip(lanes[1]).enumerate() {
            left[i] ^= p[0] ^ q[0] & q_mask;
            right[i] ^= p[1] ^ q[1] & q_mask;
        }
    }
}

/// Transposes each square of 8 by 8 units that the words hold. A unit is 1 or 8 bits.
#[inline(always)]
pub(super) fn transpose(words: &mut [u64; 8], unit: usize) {
    for distance in [1, 2, 4] {
        let shift = distance * unit;
        let mask = u64::MAX / ((1 << shift) + 1);
        for i in 0..8 {
            if i & distance == 0 {
                let difference = (words[i] >> shift ^ words[i + distance]) & mask;
                words[i] ^= difference << shift;
                words[i + distance] ^= difference;
            }
        }
    }
}

/// The rows of eight columns.
#[inline(always)]
fn read_rows(bytes: &[u8; 64]) -> [u64; 8] {
    let mut words = array::from_fn(|column| u64::from_le_bytes(bytes.as_chunks().0[column]));
    transpose(&mut words, 8);
    words
}

/// A chaining value, row by row. It is wiped when it is dropped.
#[derive(Clone)]
pub(crate) struct State {
    /// Columns 0 to 7, and 8 to 15 if there are so many.
    pub(super) halves: [[u64; 8]; 2],
    pub(super) is_long: bool,
}

impl State {
    /// From 64 or 128 bytes.
    pub(crate) fn new(bytes: &[u8]) -> Self {
        let half = |n| bytes.as_chunks().0.get(n).map_or([0; 8], read_rows);
        Self { halves: [half(0), half(1)], is_long: bytes.len() > 64 }
    }

    pub(crate) fn write(&self, bytes: &mut [u8]) {
        for (bytes, mut words) in bytes.chunks_mut(64).zip(self.halves) {
            transpose(&mut words, 8);
            bytes.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.halves.zeroize();
    }
}
