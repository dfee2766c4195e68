//! Placing cells so that the verifier is small.
//!
//! A verifier on Ethereum is straight-line code. It grows with each column, each term of a gate and
//! each distinct set of rotations, and hardly with the rows. So the cells go in the order in which
//! they are computed, which keeps the rotations short, and in a width that repeats few gates.

use std::collections::{BTreeMap, BTreeSet};

use hashloom_native::Field;

use super::fold::{Gates, Number, Term};
use super::linear::VariableId;
use super::system::{Generator, LocalColumn, Position, System, Variable};

/// The place of each variable that is a cell, and the gates on those places.
pub(super) type Arrangement<F> = (Vec<Option<Position>>, Gates<F>);

/// What a row of a block is worth in bytes of code, so that a verifier is not made slightly smaller
/// at a great cost to the prover.
const BYTES_PER_ROW: usize = 20;

/// The cheapest arrangement in `width` columns, and its cost in bytes.
pub(super) fn arrange<F: Field>(system: &System<F>, width: usize) -> (Arrangement<F>, usize) {
    let arrange = |aligns_layers| {
        let positions = place(system, width, aligns_layers);
        let mut gates = Gates::compact(system, &positions);
        gates.spare_queries = spare_queries(&gates);
        let rows = positions.iter().flatten().map(|position| position.row).max().unwrap_or(0);
        let bytes = code_bytes(&gates, width) + BYTES_PER_ROW * rows;
        ((positions, gates), bytes)
    };
    [false, true].map(arrange).into_iter().min_by_key(|it| it.1).expect("there are two")
}

/// With `aligns_layers`, a layer that can fill a row starts on a new one. Full rounds then have the
/// same gates before and after any number of partial ones.
fn place<F: Field>(system: &System<F>, width: usize, aligns_layers: bool) -> Vec<Option<Position>> {
    let mut positions = system.given_positions();
    let mut slot: usize = 0;
    for layer in layers(system) {
        if aligns_layers && layer.len() >= width {
            slot = slot.next_multiple_of(width);
        }
        for cell in layer {
            let duplicate = system.duplicates.iter().find(|it| it.cell == cell);
            slot = slot.max(duplicate.map_or(0, |it| it.row * width));
            let column = LocalColumn::State(slot % width);
            positions[cell] = Some(Position { column, row: slot / width });
            slot += 1;
        }
    }
    positions
}

/// The state cells, in runs within which none is computed from another.
fn layers<F: Field>(system: &System<F>) -> Vec<Vec<VariableId>> {
    let mut layers: Vec<Vec<VariableId>> = Vec::new();
    for cell in (0..system.variables.len()).filter(|&cell| system.is_state_cell(cell)) {
        let source = match &system.variables[cell] {
            Variable::Cell(Generator::Value(value) | Generator::Root(value, _), _) => {
                system.newest_cell(value)
            }
            _ => None,
        };
        match layers.last_mut() {
            Some(layer) if source < Some(layer[0]) => layer.push(cell),
            _ => layers.push(vec![cell]),
        }
    }
    layers
}

/// The rotations at which the gates read each column.
fn rotations<F>(gates: &Gates<F>) -> BTreeMap<LocalColumn, BTreeSet<i32>> {
    let mut rotations = BTreeMap::<_, BTreeSet<_>>::new();
    let mut note = |column, rotation| rotations.entry(column).or_default().extend([0, rotation]);
    for gate in &gates.gates {
        gate.polynomial.for_each_term(&mut |_, term| {
            if let Term::Cell(column, rotation) = *term {
                note(column, rotation);
            }
        });
    }
    gates.spare_queries.iter().for_each(|&(column, rotation)| note(column, rotation));
    rotations
}

/// The copy constraints already open some polynomials at the rotations 0 and 1.
fn needs_own_set(rotations: &BTreeSet<i32>) -> bool {
    rotations.iter().any(|rotation| !(0..=1).contains(rotation))
}

/// The queries that give one set of rotations to all the columns that need a set of their own. An
/// opening costs far more for each set than for each query.
fn spare_queries<F>(gates: &Gates<F>) -> Vec<(LocalColumn, i32)> {
    let mut rotations = rotations(gates);
    rotations.retain(|_, set| needs_own_set(set));
    let union: BTreeSet<i32> = rotations.values().flatten().copied().collect();
    let lacking = |(&column, set)| union.difference(set).map(move |&rotation| (column, rotation));
    rotations.iter().flat_map(lacking).collect()
}

/// About how many bytes the gates and `width` columns add to the code that snark-verifier writes.
fn code_bytes<F: Field>(gates: &Gates<F>, width: usize) -> usize {
    const OPERATION: usize = 14;
    const CONSTANT: usize = 29;
    const QUERY: usize = 100;
    const FIXED_COLUMN: usize = 260;
    /// With its share of the copy constraints.
    const ADVICE_COLUMN: usize = 600;
    /// In a set of its own.
    const ROTATION: usize = 300;

    let mut bytes = FIXED_COLUMN * (gates.selectors.len() + gates.columns.len());
    for gate in &gates.gates {
        bytes += 4 * OPERATION;
        gate.polynomial.for_each_term(&mut |coefficient, _| {
            bytes += match gate.numbers[coefficient] {
                Number::Constant(unit) if unit.square() == F::ONE => OPERATION,
                _ => 2 * OPERATION + CONSTANT,
            };
        });
    }
    let rotations = rotations(gates);
    let own_set = rotations.values().find(|set| needs_own_set(set)).map_or(0, BTreeSet::len);
    let queries: usize = rotations.values().map(BTreeSet::len).sum();
    bytes + ADVICE_COLUMN * width + QUERY * queries + ROTATION * own_set
}
