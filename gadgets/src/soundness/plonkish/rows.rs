//! The constraints that the gates make on the rows of a recording.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use hashloom_native::Field;

use super::grid::Grid;
use super::{Meta, Place, Recording};
use crate::soundness::constraints::{Parts, Row};
use crate::soundness::{Constraints, ReadError};

impl<F: Field> Meta<F> {
    /// The constraints of the rows that `recording` uses, which are there at every k that fits it.
    pub(crate) fn constraints(self, recording: &Recording<F>) -> Result<Constraints<F>, ReadError> {
        if recording.given.len() > self.instance {
            return Err(ReadError::synthesis(
                "there are more lists of values than instance columns",
            ));
        }
        // Rotations that leave the used rows find cells of their own.
        let reach = self.queries.iter().map(|query| query.1.unsigned_abs()).max().unwrap_or(0);
        let columns = self.advice + self.instance;
        let grid = Grid { advice: self.advice, columns, rows: recording.rows + 2 * reach };
        let mut parts = Parts {
            witness: vec![F::ZERO; grid.rows * columns],
            tables: self.tables.iter().map(|columns| table(recording, columns)).collect(),
            columns,
            advice_columns: self.advice,
            constant_columns: self.constant_columns.clone(),
            ..Parts::default()
        };
        for (&place, (values, _)) in recording.columns.iter().filter(|it| !it.0.is_fixed()) {
            (0..).zip(values).for_each(|(row, &it)| parts.witness[grid.cell(place, row)] = it);
            if let Place::Instance(_) = place {
                parts.public.extend((0..values.len()).map(|row| grid.cell(place, row)));
            }
        }
        for (name, places) in &recording.regions {
            let mut seen = HashSet::new();
            let cells = places.iter().map(|&(place, row)| grid.cell(place, row));
            let cells: Vec<_> = cells.filter(|&cell| seen.insert(cell)).collect();
            parts.assigned.extend(&cells);
            parts.regions.push((name.clone(), cells));
        }
        self.add_copies(recording, grid, &mut parts)?;
        self.add_rows(recording, grid, &mut parts)?;
        let (end, reach) = (recording.rows as isize, reach as isize);
        parts.is_partial =
            (-reach..0).chain(end..end + reach).any(|row| self.reaches_in(recording, &parts, row));
        parts.assigned.sort_unstable();
        parts.assigned.dedup();
        parts.public.sort_unstable_by_key(|&cell| (cell % columns, cell));
        parts.public.dedup();
        Ok(parts.into())
    }

    fn add_copies(
        &self,
        recording: &Recording<F>,
        grid: Grid,
        parts: &mut Parts<F>,
    ) -> Result<(), ReadError> {
        for places in &recording.copies {
            if places.iter().any(|(place, _)| !self.with_equality.contains(place)) {
                return Err(ReadError::synthesis("a column without `enable_equality` is copied"));
            }
            let cells = places.map(|(place, row)| {
                if place.is_fixed() {
                    parts.fixed.push(parts.witness.len());
                    parts.witness.push(recording.value(place, row));
                    return parts.witness.len() - 1;
                }
                parts
                    .public
                    .extend(matches!(place, Place::Instance(_)).then(|| grid.cell(place, row)));
                grid.cell(place, row)
            });
            parts.copies.push(cells);
        }
        let is_open = |place, row| recording.given(place, row).is_none();
        recording.publish(&parts.copies, &mut parts.witness, is_open);
        Ok(())
    }

    /// Whether a gate on a row outside the used ones may read a cell inside them.
    fn reaches_in(&self, recording: &Recording<F>, parts: &Parts<F>, row: isize) -> bool {
        let target = |query: usize| (self.queries[query].0, row + self.queries[query].1);
        let fixed = |query| {
            let (place, row) = Some(target(query)).filter(|it| it.0.is_fixed())?;
            // A row above the first is one of the last.
            Some(recording.value(place, row.try_into().unwrap_or(usize::MAX)))
        };
        let (_, queries) =
            self.gate.specialize(fixed, |table, row| parts.tables[table].contains(row));
        queries
            .into_iter()
            .map(target)
            .any(|(place, row)| !place.is_fixed() && (0..recording.rows as isize).contains(&row))
    }

    /// Rows with the same selectors and fixed values share one gate.
    fn add_rows(
        &self,
        recording: &Recording<F>,
        grid: Grid,
        parts: &mut Parts<F>,
    ) -> Result<(), ReadError> {
        let fixed: Vec<_> =
            (0..self.queries.len()).filter(|&it| self.queries[it].0.is_fixed()).collect();
        let mut gates = HashMap::new();
        for number in 0..recording.rows {
            let target =
                |query: usize| (self.queries[query].0, number as isize + self.queries[query].1);
            let values =
                fixed.iter().map(|&query| recording.fixed_value(target(query).0, target(query).1));
            let (gate, queries) = match gates.entry(values.collect::<Result<Vec<_>, _>>()?) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let value = |query| Some(entry.key()[fixed.binary_search(&query).ok()?]);
                    let is_in_table = |table: usize, row: &[F]| parts.tables[table].contains(row);
                    let (gate, queries) = self.gate.specialize(value, is_in_table);
                    entry.insert((Arc::new(gate), queries))
                }
            };
            if !gate.checks.is_empty() {
                let cell = |(place, row): (Place, isize)| {
                    grid.cell(place, row.rem_euclid(grid.rows as isize) as usize)
                };
                let cells = queries.iter().map(|&query| cell(target(query))).collect();
                parts.rows.push(Row { number, gate: gate.clone(), cells });
            }
        }
        Ok(())
    }
}

/// The rows of a table, with one of those that a larger k adds.
fn table<F: Field>(recording: &Recording<F>, columns: &[Place]) -> Arc<HashSet<Vec<F>>> {
    let row = |row| columns.iter().map(|&place| recording.value(place, row)).collect();
    Arc::new((0..=recording.rows).map(row).collect())
}
