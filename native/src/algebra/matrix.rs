//! Square matrices over a field.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::successors;

use crate::error::require;
use crate::field::State;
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

/// # Errors
/// The constructors fail unless the size is 1 to [`MAX_WIDTH`].
impl<F: Field> Matrix<F> {
    /// The matrix with `entry(row, column)` as its entries.
    pub fn from_fn(size: usize, entry: impl FnMut(usize, usize) -> F) -> Result<Self, Error> {
        require!((1..=MAX_WIDTH).contains(&size), "a matrix has 1 to {MAX_WIDTH} rows, not {size}");
        Ok(Self::of_any_size(size, entry))
    }

    /// Past [`MAX_WIDTH`], [`apply`](Self::apply) allocates.
    pub(crate) fn of_any_size(size: usize, mut entry: impl FnMut(usize, usize) -> F) -> Self {
        Self { size, entries: (0..size * size).map(|i| entry(i / size, i % size)).collect() }
    }

    /// The matrix whose every row is the one above it, rotated right by one place. It also fails
    /// unless the entries are below the modulus.
    pub fn circulant(first_row: &[u32]) -> Result<Self, Error> {
        let size = first_row.len();
        let entries = first_row.iter().map(|&entry| F::from_u128(entry.into()));
        let entries: Vec<F> = entries.collect::<Result<_, _>>()?;
        Self::from_fn(size, |row, column| entries[(size + column - row) % size])
    }

    /// Multiplies `state` by the matrix.
    ///
    /// # Panics
    /// If the state's length is not the matrix's size.
    #[inline]
    pub fn apply<W: Word<F>>(&self, state: &mut [W]) {
        assert_eq!(state.len(), self.size, "a state has as many words as the matrix has rows");
        let mut on_stack = State::new();
        let on_heap;
        let input: &[W] = if on_stack.try_extend_from_slice(state).is_ok() {
            &on_stack
        } else {
            on_heap = state.to_vec();
            &on_heap
        };
        state.iter_mut().zip(self.rows()).for_each(|(word, row)| *word = W::dot(row, input));
    }

    /// The all-ones matrix, with `diagonal` added to its diagonal.
    pub(crate) fn ones_plus(diagonal: &[F]) -> Result<Self, Error> {
        Self::from_fn(diagonal.len(), |i, j| if i == j { F::ONE + diagonal[i] } else { F::ONE })
    }

    /// The matrix of a linear map that works in place.
    pub(crate) fn of_map(size: usize, map: impl Fn(&mut [F])) -> Result<Self, Error> {
        let mut columns = Self::from_fn(size, |i, j| u32::from(i == j).into())?;
        columns.entries.chunks_exact_mut(size).for_each(map);
        Ok(columns.transpose())
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The rows, from the top.
    pub fn rows(&self) -> core::slice::ChunksExact<'_, F> {
        self.entries.chunks_exact(self.size)
    }

    pub(crate) fn entry(&self, row: usize, column: usize) -> F {
        self.entries[row * self.size + column]
    }

    fn map(&self, entry: impl FnMut(usize, usize) -> F) -> Self {
        Self::of_any_size(self.size, entry)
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

    /// M, M², M³ and so on.
    pub(crate) fn powers(&self) -> impl Iterator<Item = Self> {
        successors(Some(self.clone()), |power| Some(power.times(self)))
    }

    /// Whether e, M·e, M²·e, … span the whole space, for e = (1, 0, …, 0).
    pub(crate) fn first_word_spans(&self) -> bool {
        let mut vector: Vec<F> = (0..self.size).map(|i| u32::from(i == 0).into()).collect();
        let orbit = self.map(|row, column| {
            if row > 0 && column == 0 {
                self.apply(&mut vector);
            }
            vector[column]
        });
        orbit.inverse().is_some()
    }

    /// Checks that the matrix is MDS: none of its minors is zero.
    ///
    /// ```
    /// use hashloom_native::{Goldilocks, Matrix};
    ///
    /// Matrix::<Goldilocks>::circulant(&[2, 3, 1, 1])?.check_mds()?;
    /// assert!(Matrix::<Goldilocks>::circulant(&[2, 1, 1, 1])?.check_mds().is_err());
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails if the matrix is not MDS. Above 12 rows there are too many minors to compute, so it
    /// also fails unless the matrix is a Cauchy matrix, with the entries 1/(aᵢ + bⱼ).
    pub fn check_mds(&self) -> Result<(), Error> {
        if !self.is_cauchy() {
            require!(self.size <= 12, "above 12 rows, only a Cauchy matrix can be shown to be MDS");
            require!(self.is_mds(), "the matrix is not MDS");
        }
        Ok(())
    }

    /// Whether the entries are 1/(aᵢ + bⱼ), with distinct aᵢ and distinct bⱼ.
    fn is_cauchy(&self) -> bool {
        let sums = self.map(|i, j| self.entry(i, j).invert_or_zero());
        let sum = |i, j| sums.entry(i, j);
        let pairs = || (0..self.size).flat_map(|i| (0..self.size).map(move |j| (i, j)));
        !self.entries.contains(&F::ZERO)
            && pairs().all(|(i, j)| sum(i, j) + sum(0, 0) == sum(i, 0) + sum(0, j))
            && pairs().all(|(i, j)| i == j || sum(i, 0) != sum(j, 0) && sum(0, i) != sum(0, j))
    }

    /// Whether no minor is zero. There are about 4ⁿ of them, so this is for small matrices.
    pub(crate) fn is_mds(&self) -> bool {
        // A set of rows or columns is a bit mask. `place` is its position among those of its size.
        let (mut sets, mut place) = (vec![Vec::new(); self.size + 1], Vec::new());
        for set in 0..1usize << self.size {
            let same_size = &mut sets[set.count_ones() as usize];
            place.push(same_size.len());
            same_size.push(set);
        }
        let mut smaller = vec![F::ONE];
        for size in 1..=self.size {
            // Laplace's expansion along the first row, up to a sign that depends on the size alone.
            let minor = |rows: usize, columns: usize| {
                let first = rows.trailing_zeros() as usize;
                let rest = &smaller[place[rows ^ 1 << first] * sets[size - 1].len()..];
                (0..self.size).filter(|j| columns >> j & 1 == 1).fold(F::ZERO, |sum, j| {
                    self.entry(first, j) * rest[place[columns ^ 1 << j]] - sum
                })
            };
            let pairs = sets[size].iter().flat_map(|i| sets[size].iter().map(move |j| (*i, *j)));
            let minors = pairs.map(|(i, j)| Some(minor(i, j)).filter(|&minor| minor != F::ZERO));
            let Some(minors) = minors.collect() else { return false };
            smaller = minors;
        }
        true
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
