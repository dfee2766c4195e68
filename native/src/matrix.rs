//! Square matrices over a field.

use alloc::vec::Vec;

use crate::error::require;
use crate::permutation::State;
use crate::{Error, Field, MAX_WIDTH, Word};

/// A square matrix that acts on states as y = M·x.
///
/// ```
/// use hashloom_native::{Goldilocks, Matrix};
///
/// let matrix = Matrix::<Goldilocks>::circulant(&[2, 1, 1])?;
/// let mut state = [1u32, 0, 0].map(Goldilocks::from);
/// matrix.apply(&mut state);
/// assert_eq!(state, [2u32, 1, 1].map(Goldilocks::from));
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix<F> {
    size: usize,
    /// Row by row.
    entries: Vec<F>,
}

impl<F: Field> Matrix<F> {
    /// The matrix with `entry(row, column)` as its entries. `size` is 1 to [`MAX_WIDTH`].
    pub fn from_fn(size: usize, mut entry: impl FnMut(usize, usize) -> F) -> Result<Self, Error> {
        require!((1..=MAX_WIDTH).contains(&size), "a matrix has 1 to {MAX_WIDTH} rows, not {size}");
        Ok(Self { size, entries: (0..size * size).map(|i| entry(i / size, i % size)).collect() })
    }

    /// The matrix whose every row is the one above it, rotated right by one place.
    pub fn circulant(first_row: &[u32]) -> Result<Self, Error> {
        let size = first_row.len();
        Self::from_fn(size, |row, column| first_row[(size + column - row) % size].into())
    }

    /// Multiplies `state` by the matrix.
    ///
    /// # Panics
    /// If the state's length is not the matrix's size.
    #[inline]
    pub fn apply<W: Word<F>>(&self, state: &mut [W]) {
        let product: State<W> = self.rows().map(|row| W::dot(row, state)).collect();
        state.copy_from_slice(&product);
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn rows(&self) -> core::slice::ChunksExact<'_, F> {
        self.entries.chunks_exact(self.size)
    }

    pub(crate) fn entry(&self, row: usize, column: usize) -> F {
        self.entries[row * self.size + column]
    }

    fn map(&self, entry: impl FnMut(usize, usize) -> F) -> Self {
        Self::from_fn(self.size, entry).expect("the size was checked when `self` was made")
    }

    pub(crate) fn transpose(&self) -> Self {
        self.map(|row, column| self.entry(column, row))
    }

    /// The product `self·right`.
    pub(crate) fn times(&self, right: &Self) -> Self {
        let right = right.transpose();
        let (rows, columns): (Vec<_>, Vec<_>) = (self.rows().collect(), right.rows().collect());
        self.map(|row, column| F::dot(rows[row], columns[column]))
    }

    /// The inverse, by Gauss-Jordan elimination on (M | I).
    pub(crate) fn inverse(&self) -> Option<Self> {
        let size = self.size;
        let unit_row = |row| (0..size).map(move |column| F::from(u32::from(row == column)));
        let extend =
            |(index, row): (usize, &[F])| row.iter().copied().chain(unit_row(index)).collect();
        let mut rows: Vec<Vec<F>> = self.rows().enumerate().map(extend).collect();
        for column in 0..size {
            let pivot = (column..size).find(|&row| rows[row][column] != F::ZERO)?;
            rows.swap(column, pivot);
            let scale = rows[column][column].invert()?;
            let pivot_row: Vec<F> = rows[column].iter().map(|&entry| entry * scale).collect();
            for row in &mut rows {
                let factor = row[column];
                row.iter_mut().zip(&pivot_row).for_each(|(entry, &above)| *entry -= above * factor);
            }
            rows[column] = pivot_row;
        }
        Some(self.map(|row, column| rows[row][size + column]))
    }
}
