//! The columns and tables that chips share.

use hashloom_native::Field;

use super::shim::plonk::{self, Advice, Column, ConstraintSystem, Fixed, TableColumn};
use super::shim::{self, Layouter, Rotation, Value};
use super::{ChipField, Error};
use crate::compile::forgery::Omission;
use crate::halo2::compile::table::Table;

/// The columns and lookup tables of one circuit's chips. Chips that are configured with the same
/// `Columns` share all they can, and add to it what they lack.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    advice: Vec<Column<Advice>>,
    fixed: Vec<Column<Fixed>>,
    tables: Vec<(TableColumns, Vec<LookupColumns>)>,
    /// Rows are handed out lane by lane. Lane 0 has the user's columns and the hashes.
    pub(super) lane: usize,
    /// The columns of the other lanes, in which the packed layout does its arithmetic.
    side_lanes: Vec<Columns>,
    pub(super) pair_bytes: bool,
    /// A constraint to leave out. Only the audit sets it.
    pub(super) omission: Option<Omission>,
}

/// A table's place in the circuit.
#[derive(Clone, Debug)]
pub(super) struct TableColumns {
    table: Table,
    tag: Option<TableColumn>,
    digit: TableColumn,
    image: Option<TableColumn>,
}

/// The inputs of one lookup. It is on in every row, so these columns serve nothing else.
#[derive(Clone, Copy, Debug)]
pub(super) struct LookupColumns {
    pub(super) tag: Option<Column<Fixed>>,
    pub(super) digit: Column<Advice>,
    pub(super) image: Option<Column<Advice>>,
}

impl Columns {
    /// No columns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Offers advice columns of your own. Your gates and lookups on them must be off wherever you
    /// have not switched them on.
    pub fn with_advice(mut self, columns: impl IntoIterator<Item = Column<Advice>>) -> Self {
        extend_without_repeats(&mut self.advice, columns);
        self
    }

    /// Offers fixed columns of your own, for round constants. Do not offer a column that serves as
    /// a selector, or one passed to `enable_constant`.
    pub fn with_fixed(mut self, columns: impl IntoIterator<Item = Column<Fixed>>) -> Self {
        extend_without_repeats(&mut self.fixed, columns);
        self
    }

    /// Makes the chips look bytes up two at a time. That about halves Skyscraper's rows, but the
    /// table has 2¹⁶ rows, so k is at least 17.
    pub fn with_16_bit_tables(mut self) -> Self {
        self.pair_bytes = true;
        self
    }

    /// The general advice columns so far. Your own regions may use them too.
    pub fn advice(&self) -> &[Column<Advice>] {
        &self.advice
    }

    /// The columns of a lane, whose regions lie beside those of every other.
    pub(super) fn in_lane(&mut self, lane: usize) -> &mut Self {
        let Some(index) = lane.checked_sub(1) else { return self };
        let columns = nth(&mut self.side_lanes, index, Self::default);
        columns.lane = lane;
        columns
    }

    pub(super) fn nth_advice<F: ChipField>(
        &mut self,
        meta: &mut ConstraintSystem<F>,
        n: usize,
    ) -> Column<Advice> {
        *nth(&mut self.advice, n, || meta.advice_column())
    }

    pub(super) fn nth_fixed<F: ChipField>(
        &mut self,
        meta: &mut ConstraintSystem<F>,
        n: usize,
    ) -> Column<Fixed> {
        *nth(&mut self.fixed, n, || meta.fixed_column())
    }

    /// The n-th lookup into `table`. A table that is new goes into `to_load`.
    pub(super) fn nth_lookup<F: ChipField>(
        &mut self,
        meta: &mut ConstraintSystem<F>,
        table: &Table,
        n: usize,
        to_load: &mut Vec<TableColumns>,
    ) -> LookupColumns {
        let known = self.tables.iter().position(|(known, _)| known.table == *table);
        let index = known.unwrap_or(self.tables.len());
        let (columns, lookups) = nth(&mut self.tables, index, || {
            let columns = TableColumns::new(meta, table);
            to_load.push(columns.clone());
            (columns, Vec::new())
        });
        *nth(lookups, n, || columns.add_lookup(meta))
    }
}

impl TableColumns {
    fn new<F: ChipField>(meta: &mut ConstraintSystem<F>, table: &Table) -> Self {
        let tag = table.is_tagged().then(|| meta.lookup_table_column());
        let digit = meta.lookup_table_column();
        let image = table.has_images().then(|| meta.lookup_table_column());
        Self { table: table.clone(), tag, digit, image }
    }

    fn add_lookup<F: ChipField>(&self, meta: &mut ConstraintSystem<F>) -> LookupColumns {
        let tag = self.tag.map(|_| meta.fixed_column());
        let (digit, image) = (meta.advice_column(), self.image.map(|_| meta.advice_column()));
        shim::lookup(meta, |cells| {
            let mut pairs = vec![(cells.query_advice(digit, Rotation::cur()), self.digit)];
            pairs.extend(
                image.map(|image| cells.query_advice(image, Rotation::cur())).zip(self.image),
            );
            pairs.extend(tag.map(|tag| shim::query_fixed(cells, tag)).zip(self.tag));
            pairs
        });
        LookupColumns { tag, digit, image }
    }

    pub(super) fn load<F: ChipField>(&self, layouter: &mut impl Layouter<F>) -> Result<(), Error> {
        let columns = [self.tag, Some(self.digit), self.image];
        let name = || "digits and their images";
        Ok(layouter.assign_table(name, |mut table| {
            for (row, (tag, digit, image)) in self.table.rows().into_iter().enumerate() {
                let image = Field::from_limbs(image).expect("images are below p");
                let entries = [tag.into(), digit.into(), image];
                for (column, entry) in columns.iter().zip(entries) {
                    let Some(column) = *column else { continue };
                    table.assign_cell(name, column, row, || Value::known(F::from_native(entry)))?;
                }
            }
            Ok::<_, plonk::Error>(())
        })?)
    }
}

/// Item `n` of a list that `make` extends as needed.
fn nth<T>(items: &mut Vec<T>, n: usize, make: impl FnMut() -> T) -> &mut T {
    items.resize_with(items.len().max(n + 1), make);
    &mut items[n]
}

fn extend_without_repeats<T: PartialEq>(items: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !items.contains(&item) {
            items.push(item);
        }
    }
}
