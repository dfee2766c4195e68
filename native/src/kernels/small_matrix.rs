//! A matrix over Goldilocks whose products need no carries.

use alloc::vec::Vec;

use super::layers::Line;
use crate::{Goldilocks, Matrix};

/// A matrix of size 12 or 16 with entries of at most 16 bits, which is too large for
/// [`Layers`](super::Layers). A row's product with the low or the high halves of a state is below 2⁵².
#[derive(Clone, Debug)]
pub(crate) struct SmallMatrix {
    pub(super) size: usize,
    /// Column by column.
    pub(super) entries: Vec<Line>,
}

impl SmallMatrix {
    pub(crate) fn of(matrix: &Matrix<Goldilocks>) -> Self {
        let (size, columns) = (matrix.size(), matrix.transpose());
        let entries: Vec<u64> = columns.rows().flatten().map(|&entry| entry.into()).collect();
        assert!(matches!(size, 12 | 16) && entries.iter().all(|&entry| entry < 1 << 16));
        Self { size, entries: entries.as_chunks().0.iter().map(|&lanes| Line(lanes)).collect() }
    }
}
