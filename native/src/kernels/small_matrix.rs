//! A matrix over Goldilocks whose products need no carries.

use alloc::vec::Vec;

use crate::{Goldilocks, Matrix};

/// A matrix of size 8, 12 or 16 with entries of at most 16 bits. A row's product with the low or
/// the high halves of a state is below 2⁵².
#[derive(Clone, Debug)]
pub(crate) struct SmallMatrix {
    pub(super) size: usize,
    /// Column by column.
    pub(super) entries: Vec<Quad>,
}

/// Four entries, which one aligned load fetches.
#[derive(Clone, Debug)]
#[repr(align(32))]
pub(super) struct Quad(pub(super) [u64; 4]);

impl SmallMatrix {
    /// For the designs whose matrix is known to be small.
    pub(crate) fn of(matrix: &Matrix<Goldilocks>) -> Self {
        Self::new(matrix).expect("the design's matrix is small")
    }

    pub(super) fn new(matrix: &Matrix<Goldilocks>) -> Option<Self> {
        let (size, columns) = (matrix.size(), matrix.transpose());
        let entries: Vec<u64> = columns.rows().flatten().map(|&entry| entry.into()).collect();
        let fits = matches!(size, 8 | 12 | 16) && entries.iter().all(|&entry| entry < 1 << 16);
        fits.then(|| Self {
            size,
            entries: entries.as_chunks().0.iter().map(|&q| Quad(q)).collect(),
        })
    }
}
