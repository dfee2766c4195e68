//! The hooks through which the audit plays a cheating prover. They may change in any release.

use std::cell::RefCell;

pub use super::reader::marked_cells;
use super::{CellBuilder, ChipField, Columns};
use crate::compile::forgery::Omission;
use crate::halo2::compile::forge::Cheat;

/// Columns whose chips are unsound on purpose if there is an `omission`.
pub fn omitting(mut columns: Columns, omission: Option<Omission>) -> Columns {
    columns.omission = omission;
    columns
}

/// What stands between a builder's chip and its witness.
pub fn cheat<'a, F: ChipField>(builder: &CellBuilder<'a, F>) -> &'a RefCell<Cheat<F::Native>> {
    &builder.chip.regions.cheat
}
