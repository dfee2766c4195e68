//! A copy of the constraints that were made for each operation, on cells of its own.
//!
//! Any choice of constraints is sound, since each copy holds for the values of the real cells.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use hashloom_native::Field;
use hashloom_native::builder::{Netlist, Operation};

use super::Trace;
use super::groups::{Groups, Place};
use crate::soundness::Constraints;
use crate::soundness::check::form::Form;
use crate::soundness::constraints::{Parts, Row};
use crate::soundness::gate::Gate;

/// One operation's words, as forms in the new cells.
pub(super) struct Slice<F> {
    pub(super) operands: Vec<Form<F>>,
    pub(super) results: Vec<Form<F>>,
    /// Whether it is a swap on a wire that an earlier swap has asserted to be a bit.
    pub(super) has_known_bit: bool,
}

/// One slice for each step, and then one that equates the public cells with the netlist's outputs.
pub(super) struct Slices<F> {
    pub(super) constraints: Constraints<F>,
    /// A step that leaves nothing to prove has none.
    pub(super) slices: Vec<Option<Slice<F>>>,
    /// The cells of all operands, and of all results.
    pub(super) operands: Vec<usize>,
    pub(super) results: Vec<usize>,
}

type Word<F> = Vec<(usize, F)>;
/// A gate with some of its checks, and the old number of each query that is left.
type Part<F> = (Arc<Gate<F>>, Vec<usize>);

struct Slicer<'a, F> {
    real: &'a Parts<F>,
    groups: Groups<F>,
    copy: Parts<F>,
    parts: HashMap<(*const Gate<F>, Vec<usize>), Part<F>>,
    operands: Vec<usize>,
    results: Vec<usize>,
}

impl<F: Field> Slices<F> {
    pub(super) fn of(real: &Parts<F>, netlist: &Netlist<F>, trace: &Trace<F>) -> Self {
        let copy = Parts { tables: real.tables.clone(), columns: 1, ..Parts::default() };
        let (groups, (parts, operands, results)) =
            (Groups::of(real, netlist, trace), Default::default());
        let mut slicer = Slicer { real, groups, copy, parts, operands, results };
        let (mut slices, mut bits) = (Vec::new(), HashSet::new());
        for (at, step) in netlist.steps().iter().enumerate() {
            let operands = Vec::from_iter(step.operands.iter().map(|&wire| &trace.wires[wire]));
            let results = &trace.wires[step.results.clone()];
            let is_settled = match step.operation {
                Operation::Hint(_) | Operation::Advice(_) => true,
                Operation::Add => is_sum(F::ONE, &operands, &results[0]),
                Operation::AddMultiple(factor) => is_sum(factor, &operands, &results[0]),
                _ => false,
            };
            if is_settled {
                slices.push(None);
                continue;
            }
            let swaps = matches!(step.operation, Operation::Swap | Operation::SwapAndCall(..));
            let has_known_bit = swaps && !bits.insert(step.operands.last());
            let is_checked = swaps && !has_known_bit || results.is_empty() && operands.len() == 1;
            let checked = operands.last().copied().filter(|_| is_checked);
            slices.push(Some(Slice {
                has_known_bit,
                ..slicer.slice(at, (&operands, results), checked)
            }));
        }
        let public = real.public.iter().map(|&cell| vec![(cell, F::ONE)]);
        let words = Vec::from_iter(public.chain(netlist.public(&trace.wires)));
        slices.push(Some(slicer.slice(slices.len(), (&Vec::from_iter(&words), &[]), None)));
        let Slicer { copy, operands, results, .. } = slicer;
        Self { constraints: copy.into(), slices, operands, results }
    }
}

/// Whether a result is factor·left + right by its terms alone, as in R1CS.
fn is_sum<F: Field>(factor: F, operands: &[&Word<F>], result: &Word<F>) -> bool {
    let [left, right, result] =
        [operands[0], operands[1], result].map(|it| Form::new(it.clone(), F::ZERO));
    right.plus(factor, &left) == result
}

impl<F: Field> Slicer<'_, F> {
    fn slice(
        &mut self,
        step: usize,
        (operands, results): (&[&Word<F>], &[Word<F>]),
        checked: Option<&Word<F>>,
    ) -> Slice<F> {
        let (real, groups) = (self.real, &self.groups);
        let read = BTreeSet::from_iter(operands.iter().copied().flatten().map(|term| term.0));
        let given = HashSet::from_iter(read.iter().map(|&cell| groups.classes[cell]));
        // A backend may work out an operation on constants by itself.
        let is_folded = read.iter().all(|&cell| groups.constant(cell).is_some());
        let is_made =
            |cell: &usize| !(read.contains(cell) || is_folded && groups.constant(*cell).is_some());
        let made = BTreeSet::from_iter(results.iter().flatten().map(|term| term.0).filter(is_made));
        let places =
            groups.select(step, (&given, &made), checked.and_then(|word| Some(word.first()?.0)));

        // A later assertion may have tied a result to a constant or to another word. The copy leaves
        // that tie out, so that the result follows from the operands and not the other way round.
        let (mut taken, mut apart) = (given, made.clone());
        apart.retain(|&cell| {
            !groups.is_fixed(cell)
                && (groups.constant(cell).is_some() || !taken.insert(groups.classes[cell]))
        });
        let key = |cell: usize| {
            if apart.contains(&cell) { (cell, true) } else { (groups.classes[cell], false) }
        };

        let mut rows = Vec::new();
        for row_places in places.chunk_by(|a: &Place, b| a.0 == b.0) {
            let Row { number, gate, cells } = &real.rows[row_places[0].0];
            if row_places.len() == gate.checks.len() {
                rows.push(Row { number: *number, gate: gate.clone(), cells: cells.clone() });
                continue;
            }
            let checks = row_places.iter().map(|place| place.1).collect();
            let (gate, queries) =
                self.parts.entry((Arc::as_ptr(gate), checks)).or_insert_with_key(|(_, checks)| {
                    let checks = checks.iter().map(|&it| gate.checks[it].clone()).collect();
                    let (part, queries) = Gate { nodes: gate.nodes.clone(), checks }
                        .specialize(|_| None, |_, _| false);
                    (Arc::new(part), queries)
                });
            rows.push(Row {
                number: *number,
                gate: gate.clone(),
                cells: queries.iter().map(|&it| cells[it]).collect(),
            });
        }

        let all = rows.iter().flat_map(|row| &row.cells).chain(&read).copied();
        let all = all.chain(results.iter().flatten().map(|term| term.0));
        let mut cells = BTreeMap::from_iter(all.map(|cell| (key(cell), 0)));
        for (&(old, is_apart), new) in &mut cells {
            *new = self.copy.witness.len();
            let constant = groups.constant(old).filter(|_| !is_apart);
            self.copy.fixed.extend(constant.map(|_| *new));
            self.copy.witness.push(constant.unwrap_or(F::ZERO));
        }
        let new = |cell: usize| cells[&key(cell)];
        rows.iter_mut().flat_map(|row| &mut row.cells).for_each(|cell| *cell = new(*cell));
        self.copy.rows.extend(rows);
        self.operands.extend(read.into_iter().map(new));
        self.results.extend(made.into_iter().map(new));
        let form = |word: &Word<F>| {
            Form::new(word.iter().map(|&(cell, it)| (new(cell), it)).collect(), F::ZERO)
        };
        let (operands, results) =
            (operands.iter().copied().map(form).collect(), results.iter().map(form).collect());
        Slice { operands, results, has_known_bit: false }
    }
}
