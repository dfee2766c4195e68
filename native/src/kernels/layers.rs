//! Affine layers on Goldilocks whose matrix is small enough for products of 16 bits.
//!
//! A word is cut into four pieces of 16 bits. One instruction multiplies the same piece of two
//! words by their entries and adds the results, so it does four times the work of a product of halves.

use alloc::vec::Vec;

use crate::{Goldilocks, Matrix};

/// Eight lanes, which aligned loads fetch.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Line(pub(super) [u64; 8]);

/// One matrix of size 8, 12 or 16, and the constants that each layer adds after it.
///
/// Each word of a result is summed in two lanes: one for pieces 0 and 2, and one for 1 and 3. A line
/// holds four words in the order 0, 2, 1, 3, which AVX2 unzips without crossing its halves.
#[derive(Clone, Debug)]
pub(crate) struct Layers {
    pub(super) size: usize,
    pub(super) count: usize,
    /// For each two columns, their entries side by side.
    pub(super) entries: Vec<Line>,
    /// For each layer, what the sums start from.
    pub(super) starts: Vec<Line>,
}

impl Layers {
    /// For the designs whose matrix is known to be small.
    pub(crate) fn of(matrix: &Matrix<Goldilocks>, constants: &[Goldilocks]) -> Self {
        Self::new(matrix, constants).expect("the design's matrix is small")
    }

    /// It fails unless each row sums to less than 2¹³, which keeps the sums of pieces below 2²⁹.
    pub(super) fn new(matrix: &Matrix<Goldilocks>, constants: &[Goldilocks]) -> Option<Self> {
        let (size, entry) = (matrix.size(), |row, column| u64::from(matrix.entry(row, column)));
        let weight = |row| (0..size).map(|column| entry(row, column)).fold(0, u64::saturating_add);
        if !matches!(size, 8 | 12 | 16) || (0..size).any(|row| weight(row) >= 1 << 13) {
            return None;
        }
        let in_both_halves = |value: u64| value << 32 | value;
        let entries = lines(size, size / 2, |pair, row, _| {
            in_both_halves(entry(row, 2 * pair) | entry(row, 2 * pair + 1) << 16)
        });
        // The products are signed, so each piece is taken less 2¹⁵.
        let count = constants.len() / size;
        let starts = lines(size, count, |layer, row, lane| {
            let pieces = u64::from(constants[layer * size + row]) >> (16 * lane);
            (pieces & in_both_halves(0xffff)) + in_both_halves(weight(row) << 15)
        });
        Some(Self { size, entries, starts, count })
    }
}

/// `count` tables, each of which has two lanes for each of `size` rows.
fn lines(size: usize, count: usize, lane: impl Fn(usize, usize, usize) -> u64) -> Vec<Line> {
    let line = |index: usize| {
        let (table, first) = (4 * index / size, 4 * index % size);
        Line(core::array::from_fn(|i| lane(table, first + [0, 2, 1, 3][i / 2], i % 2)))
    };
    (0..count * size / 4).map(line).collect()
}
