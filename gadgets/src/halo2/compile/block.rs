//! A system, laid out in a rectangle of cells.

use hashloom_native::Field;

use super::Layout;
use super::compact::{self, Arrangement};
use super::fold::Gates;
use super::linear::VariableId;
use super::system::{LocalColumn, Position, System};

/// What one call of a function puts in a circuit.
#[derive(Clone, Debug)]
pub(crate) struct Block<F> {
    pub(crate) system: System<F>,
    /// The place of each variable that is a cell.
    pub(crate) positions: Vec<Option<Position>>,
    pub(crate) gates: Gates<F>,
    pub(crate) rows: usize,
    /// The number of state columns.
    pub(crate) width: usize,
}

impl<F: Field> Block<F> {
    /// The cheapest block that `layout` allows.
    pub(crate) fn new(system: System<F>, layout: Layout) -> Self {
        let cells = state_cells(&system).len();
        if layout == Layout::Compact {
            let arrange = |width| (width, compact::arrange(&system, width));
            let candidates = layout.widths(cells).map(arrange);
            let (width, (smallest, _)) =
                candidates.min_by_key(|it| it.1.1).expect("a layout allows some width");
            return Self::arranged(system, smallest, width);
        }
        let width = match system.split_rows() {
            0 => cheapest_width(&system, layout, cells),
            // The state fits beside the splits, which set the height.
            rows => cells.div_ceil(rows),
        };
        Self::with_width(system, width.min(cells))
    }

    /// The state cells fill `width` columns, row by row.
    pub(crate) fn with_width(system: System<F>, width: usize) -> Self {
        let positions = place(&system, width);
        let gates = Gates::new(&system, &positions);
        Self::arranged(system, (positions, gates), width)
    }

    /// The state cells fill `width` columns, in the order that `layout` gives them.
    pub(crate) fn in_layout(system: System<F>, width: usize, layout: Layout) -> Self {
        if layout != Layout::Compact {
            return Self::with_width(system, width);
        }
        let (arrangement, _) = compact::arrange(&system, width);
        Self::arranged(system, arrangement, width)
    }

    fn arranged(system: System<F>, (positions, gates): Arrangement<F>, width: usize) -> Self {
        let rows = positions.iter().flatten().map(|position| position.row + 1).max().unwrap_or(0);
        Self { system, positions, gates, rows, width }
    }

    /// Each cell, and its place.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (VariableId, Position)> {
        self.positions
            .iter()
            .enumerate()
            .filter_map(|(variable, position)| Some((variable, (*position)?)))
    }

    /// Whether a copy constraint can reach this cell.
    pub(crate) fn is_port(&self, cell: VariableId) -> bool {
        let System { inputs, outputs, duplicates, .. } = &self.system;
        cell < *inputs
            || outputs.contains(&cell)
            || duplicates.iter().any(|it| it.cell == cell || it.source == cell)
    }
}

/// Inputs and outputs come first, which keeps copy constraints to a few columns.
fn state_cells<F: Field>(system: &System<F>) -> Vec<VariableId> {
    let is_state = |&variable: &VariableId| system.is_state_cell(variable);
    let mut cells: Vec<VariableId> = (0..system.variables.len()).filter(is_state).collect();
    cells.sort_by_key(|cell| *cell >= system.inputs && !system.outputs.contains(cell));
    cells
}

fn place<F: Field>(system: &System<F>, width: usize) -> Vec<Option<Position>> {
    let mut positions = system.given_positions();
    for (index, cell) in state_cells(system).into_iter().enumerate() {
        positions[cell] =
            Some(Position { column: LocalColumn::State(index % width), row: index / width });
    }
    positions
}

fn cheapest_width<F: Field>(system: &System<F>, layout: Layout, cells: usize) -> usize {
    // The prover's work for a row and for an advice cell, in additions within a gate.
    const ROW: usize = 4000;
    const CELL: usize = 250;
    let cost = |&width: &usize| {
        let gates = Gates::new(system, &place(system, width));
        cells.div_ceil(width) * (ROW + width * CELL + gates.cost)
    };
    layout.widths(cells).min_by_key(cost).expect("a layout allows some width")
}
