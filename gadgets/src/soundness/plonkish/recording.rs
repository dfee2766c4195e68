//! The cells, regions and copies of one synthesis.

use std::collections::BTreeMap;

use hashloom_native::Field;

use super::Place;
use super::grid::Grid;
use crate::soundness::{Constraints, ReadError};

/// Halo2 keeps at least this many rows at the bottom, and its fixed columns are zero there.
const RESERVED_ROWS: isize = 6;

/// What one synthesis assigns.
#[derive(Default)]
pub(crate) struct Recording<F> {
    /// The values of each column, and what its remaining rows hold.
    pub(super) columns: BTreeMap<Place, (Vec<F>, F)>,
    /// The rows up to the last that was touched.
    pub(super) rows: usize,
    pub(crate) copies: Vec<[(Place, usize); 2]>,
    /// The advice cells of each region.
    pub(super) regions: Vec<(String, Vec<(Place, usize)>)>,
    /// The namespaces that are open.
    pub(crate) namespaces: Vec<String>,
    /// How many values were given for each instance column.
    pub(super) given: Vec<usize>,
}

impl<F: Field> Recording<F> {
    pub(crate) fn new(instances: &[Vec<F>]) -> Self {
        let mut recording =
            Self { given: instances.iter().map(Vec::len).collect(), ..Self::default() };
        for (column, values) in instances.iter().enumerate() {
            (0..)
                .zip(values)
                .for_each(|(row, &it)| recording.assign(Place::Instance(column), row, it));
        }
        recording
    }

    pub(crate) fn enter_region(&mut self, name: String) {
        let namespaces = self.namespaces.iter().filter(|it| !it.is_empty());
        self.regions
            .push((namespaces.map(|it| format!("{it}/")).chain([name]).collect(), Vec::new()));
    }

    pub(crate) fn assign(&mut self, place: Place, row: usize, value: F) {
        let (values, rest) = self.columns.entry(place).or_default();
        values.resize(values.len().max(row + 1), *rest);
        values[row] = value;
        self.rows = self.rows.max(row + 1);
        if let (Place::Advice(_), Some(region)) = (place, self.regions.last_mut()) {
            region.1.push((place, row));
        }
    }

    pub(crate) fn fill_from_row(&mut self, place: Place, row: usize, value: F) {
        self.assign(place, row, value);
        let (values, rest) = self.columns.entry(place).or_default();
        values.truncate(row);
        *rest = value;
    }

    pub(crate) fn copy(&mut self, cells: [(Place, usize); 2]) {
        self.rows = self.rows.max(cells[0].1.max(cells[1].1) + 1);
        self.copies.push(cells);
    }

    /// The value of an instance cell, if one was given.
    pub(crate) fn given(&self, place: Place, row: usize) -> Option<F> {
        let Place::Instance(column) = place else { return None };
        (row < *self.given.get(column)?).then(|| self.value(place, row))
    }

    pub(crate) fn value(&self, place: Place, row: usize) -> F {
        self.columns.get(&place).map_or(F::ZERO, |(values, rest)| *values.get(row).unwrap_or(rest))
    }

    /// What a query of a fixed column finds. Far beyond the used rows, that depends on k.
    pub(super) fn fixed_value(&self, place: Place, row: isize) -> Result<F, ReadError> {
        let is_padded = self.columns.get(&place).is_some_and(|column| column.1 != F::ZERO);
        match usize::try_from(row) {
            Ok(row) if row < self.rows => Ok(self.value(place, row)),
            _ if !is_padded
                && (-RESERVED_ROWS..self.rows as isize + RESERVED_ROWS).contains(&row) =>
            {
                Ok(F::ZERO)
            }
            _ => Err(ReadError::unsupported("a query of a fixed column that wraps around")),
        }
    }

    /// Fails unless the synthesis `for_keys` has the same fixed cells, selectors and copies.
    pub(crate) fn check_keys(&self, for_keys: &Self) -> Result<(), ReadError> {
        let [fixed, fixed_for_keys] =
            [self, for_keys].map(|it| it.columns.iter().filter(|column| column.0.is_fixed()));
        if !fixed.eq(fixed_for_keys) {
            return Err(ReadError::OtherKeys("selectors or fixed cells"));
        }
        (self.copies == for_keys.copies).then_some(()).ok_or(ReadError::OtherKeys("copies"))
    }

    /// The same cells as `first` has, with the values of this synthesis.
    pub(crate) fn witness(&self, first: &Constraints<F>) -> Result<Vec<F>, ReadError> {
        let parts = &first.parts;
        let grid = Grid::of(parts);
        let mut witness = parts.witness.clone();
        let is_inside = |place, row| row < grid.rows && grid.cell(place, 0) < grid.columns;
        if self.copies.len() != parts.copies.len() {
            return Err(ReadError::OtherShape);
        }
        for &(place, row) in self.regions.iter().flat_map(|region| &region.1) {
            is_inside(place, row).then_some(()).ok_or(ReadError::OtherShape)?;
            witness[grid.cell(place, row)] = self.value(place, row);
        }
        self.publish(&parts.copies, &mut witness, |_, _| true);
        Ok(witness)
    }

    /// The cells that are copied to themselves, in the numbering of `first`.
    #[cfg(feature = "audit")]
    pub(crate) fn marked(&self, first: &Constraints<F>) -> Vec<usize> {
        let marks = self.copies.iter().filter(|copy| copy[0] == copy[1]);
        marks.map(|copy| Grid::of(&first.parts).cell(copy[0].0, copy[0].1)).collect()
    }

    /// Gives each instance cell that `is_open` the value of the cell that it is first copied to.
    pub(super) fn publish(
        &self,
        copies: &[[usize; 2]],
        witness: &mut [F],
        is_open: impl Fn(Place, usize) -> bool,
    ) {
        for (places, cells) in self.copies.iter().zip(copies).rev() {
            for (side, &(place, row)) in places.iter().enumerate() {
                if matches!(place, Place::Instance(_)) && is_open(place, row) {
                    witness[cells[side]] = witness[cells[1 - side]];
                }
            }
        }
    }
}
