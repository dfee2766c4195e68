//! Reads the constraints and buses of a circuit's AIRs, as Plonky3's own symbolic builder sees them.
//!
//! A bus becomes copy constraints or a lookup table only where its multiplicities show that it is
//! one. `docs/internals/plonky3.md` has the argument.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use hashloom_native::internal::Rule;
use p3_air::symbolic::{AirLayout, BaseEntry, BaseLeaf, SymbolicExpr, SymbolicExpression};
use p3_air::{Air, BaseAir};
use p3_field::PrimeCharacteristicRing;
use p3_lookup::{InteractionSymbolicBuilder, SymbolicInteraction};
use p3_matrix::dense::RowMajorMatrix;

use super::builder::{TableBuilder, UNUSED, Wire};
use super::layout::{Layout, Traces};
use super::shape::{Hint, Op};
use super::{Plonky3Field, Table};
use crate::compile::forgery::rule_name;
use crate::soundness::gate::{Check, Gate, Graph};
use crate::soundness::internal::{Parts, Row};
use crate::soundness::{Constraints, ReadError};

type Expression<F> = SymbolicExpression<<F as Plonky3Field>::Val>;

/// One table, as the prover has it.
struct Read<F: Plonky3Field> {
    constraints: Vec<Expression<F>>,
    messages: Vec<SymbolicInteraction<F::Val>>,
    fixed: RowMajorMatrix<F::Val>,
    width: usize,
    /// The number of its first cell.
    start: usize,
}

/// A circuit's cells: the traces of its sections one after the other, and then the public values.
#[derive(Debug)]
pub struct Cells<'a, F: Plonky3Field> {
    layout: &'a Layout<F>,
    /// The first cell of each section, and then of the public values.
    starts: Vec<usize>,
}

impl<'a, F: Plonky3Field> Cells<'a, F> {
    /// The cells of this layout.
    pub fn of(layout: &'a Layout<F>) -> Self {
        let sizes =
            (0..layout.gates.len()).map(|at| layout.heights[at] * layout.tables[at].width());
        let next = |start: &mut usize, size| Some(std::mem::replace(start, *start + size));
        Self { layout, starts: sizes.chain([0]).scan(0, next).collect() }
    }

    fn cell(&self, table: usize, row: usize, column: usize) -> usize {
        self.starts[table] + row * self.layout.tables[table].width() + column
    }

    /// The value of each cell. The prover claims whichever public values its trace has.
    pub fn witness(&self, traces: &Traces<F>) -> Vec<F> {
        let public = traces[0].values.iter().step_by(traces[0].width).take(self.layout.rows[0]);
        let cells = traces.iter().flat_map(|trace| &trace.values).chain(public);
        cells.map(|&value| F::from_plonky3(value)).collect()
    }

    /// The traces that have a [`witness`](Self::witness).
    pub fn traces(&self, witness: &[F]) -> Traces<F> {
        let trace = |(range, table): (&[usize], &Table<F>)| {
            let values = witness[range[0]..range[1]].iter().map(|value| value.to_plonky3());
            RowMajorMatrix::new(values.collect(), table.width())
        };
        self.starts.windows(2).zip(&self.layout.tables).map(trace).collect()
    }

    /// The table, the row and the slots' wires of each row of `b`, in the order of their making.
    fn rows(&self, b: &'a TableBuilder<F>) -> impl Iterator<Item = (usize, usize, &'a [Wire])> {
        b.order.iter().scan(vec![0; b.sections.len()], |rows, &at| {
            let (at, section) = (at as usize, &b.sections[at as usize]);
            let (row, slots) = (rows[at], section.wires.len() / section.rows);
            rows[at] += 1;
            Some((at, row, &section.wires[row * slots..][..slots]))
        })
    }

    /// The first cell that holds each wire or else one that it must equal, if any does.
    pub fn of_wires(&self, b: &'a TableBuilder<F>) -> Vec<Option<usize>> {
        let (mut own, mut of_class) = (vec![None; b.values.len()], vec![None; b.values.len()]);
        for (at, row, wires) in self.rows(b) {
            let gate = &self.layout.gates[at];
            let slots = (0..gate.inputs).chain(gate.outputs.iter().copied()).zip(wires);
            for (column, &wire) in slots.filter(|slot| *slot.1 != UNUSED) {
                own[wire as usize].get_or_insert(self.cell(at, row, column));
                of_class[self.layout.classes[wire as usize] as usize]
                    .get_or_insert(self.cell(at, row, column));
            }
        }
        let classes = self.layout.classes.iter();
        own.into_iter().zip(classes).map(|(own, &class)| own.or(of_class[class as usize])).collect()
    }

    /// The cells that the rows of `b` fill. A Bar's inverse is left out: it is free where the low
    /// half is zero, and nothing else reads it.
    pub fn filled(&self, b: &'a TableBuilder<F>) -> Vec<usize> {
        let mut cells = Vec::new();
        for (at, row, wires) in self.rows(b) {
            let gate = &self.layout.gates[at];
            let given = (0..gate.inputs).filter(|&column| wires[column] != UNUSED);
            let derived = gate.shape.ops.iter().filter_map(|op| match *op {
                Op::Hint(_, Hint::Inverse, _) => None,
                Op::Define(column, _) | Op::Hint(column, ..) => Some(column),
                _ => None,
            });
            cells.extend(given.chain(derived).map(|column| self.cell(at, row, column)));
        }
        cells
    }

    /// The constraints, with the witness of the run `b`. The rows that only pad a table are left out,
    /// which can only make fewer things follow.
    ///
    /// # Errors
    /// It fails if an AIR does what no table of ours does.
    pub fn constraints(&self, b: &'a TableBuilder<F>) -> Result<Constraints<F>, ReadError> {
        let (layout, end) = (self.layout, self.starts[self.starts.len() - 1]);
        let read = |(at, table): (usize, &Table<F>)| {
            Read::of(
                &table.with_public(&[], layout.heights[at]),
                *self.starts.get(at).unwrap_or(&end),
            )
        };
        let tables: Vec<_> =
            layout.tables.iter().enumerate().map(read).collect::<Result<_, _>>()?;
        let mut parts = Parts {
            witness: self.witness(&layout.traces(b)),
            assigned: self.filled(b),
            public: (end..end + layout.rows[0]).collect(),
            columns: 1,
            ..Parts::default()
        };
        let lookups = read_buses(&tables, layout.gates.len(), &mut parts)?;

        let gate =
            |(table, gate): (&Read<F>, &Arc<super::call::Gate>)| table.gate(&gate.rules, &lookups);
        let whole: Vec<_> = tables.iter().zip(&layout.gates).map(gate).collect::<Result<_, _>>()?;
        let mut special = HashMap::new();
        for (number, (at, row, _)) in self.rows(b).enumerate() {
            let (table, (gate, queries)) = (&tables[at], &whole[at]);
            let fixed = |query: usize| match queries[query] {
                (BaseEntry::Preprocessed { .. }, column) => Some(table.fixed_at(row, column)),
                _ => None,
            };
            let key = (at, Vec::from_iter((0..queries.len()).filter_map(fixed)));
            let (gate, left) = special.entry(key).or_insert_with(|| {
                let (gate, left) = gate.specialize(fixed, |_, _| false);
                (Arc::new(gate), left)
            });
            let cell = |&query: &usize| match queries[query] {
                (BaseEntry::Periodic, _) => end + row,
                (_, column) => self.cell(at, row, column),
            };
            parts.rows.push(Row {
                number,
                gate: gate.clone(),
                cells: left.iter().map(cell).collect(),
            });
        }
        for (at, section) in layout.sections(b).enumerate() {
            let cells = self.starts[at]..self.cell(at, section.rows, 0);
            parts.regions.push((section.kind.name().into(), cells.collect()));
        }
        Ok(parts.into())
    }
}

/// The kind and the number of a column.
type Query = (BaseEntry, usize);

const MAIN: BaseEntry = BaseEntry::Main { offset: 0 };
const FIXED: BaseEntry = BaseEntry::Preprocessed { offset: 0 };

impl<F: Plonky3Field> Read<F> {
    fn of(table: &Table<F>, start: usize) -> Result<Self, ReadError> {
        let mut builder = InteractionSymbolicBuilder::<F::Val>::new(AirLayout::from_air(table));
        table.eval(&mut builder);
        let fixed =
            table.preprocessed_trace().ok_or_else(|| ReadError::unsupported("no wiring"))?;
        let (constraints, messages) =
            (builder.base_constraints(), builder.global_interactions().into());
        Ok(Self { constraints, messages, fixed, width: table.width(), start })
    }

    fn fixed_at(&self, row: usize, column: usize) -> F {
        F::from_plonky3(self.fixed.values[row * self.fixed.width + column])
    }

    fn height(&self) -> usize {
        self.fixed.values.len() / self.fixed.width
    }

    /// The checks of a row, with the column of each query.
    fn gate(
        &self,
        rules: &[Rule],
        lookups: &HashMap<&str, usize>,
    ) -> Result<(Gate<F>, Vec<Query>), ReadError> {
        let (graph, queries, seen) = Default::default();
        let (mut walk, mut checks) = (Walk::<F> { graph, queries, seen }, Vec::new());
        for (index, constraint) in self.constraints.iter().enumerate() {
            let name = rules.get(index).map_or("constraint", |&rule| rule_name(rule));
            checks.push(Check::zero(name, index, walk.node(constraint)?));
        }
        for (index, message) in self.messages.iter().enumerate() {
            if let Some(&table) =
                lookups.get(&*message.bus_name).filter(|_| is_request::<F>(message))
            {
                let nodes =
                    message.fields.iter().map(|it| walk.node(it)).collect::<Result<_, _>>()?;
                checks.push(Check { name: "lookup".into(), index, nodes, table: Some(table) });
            }
        }
        Ok((walk.graph.finish(checks), walk.queries))
    }
}

fn is_request<F: Plonky3Field>(message: &SymbolicInteraction<F::Val>) -> bool {
    matches!(message.count, SymbolicExpr::Leaf(BaseLeaf::Constant(one)) if one == F::Val::ONE)
}

/// The number of the column that an expression is, if that is of this kind.
fn column<V>(expression: &SymbolicExpression<V>, kind: BaseEntry) -> Option<usize> {
    match expression {
        SymbolicExpr::Leaf(BaseLeaf::Variable(it)) if it.entry == kind => Some(it.index),
        _ => None,
    }
}

/// Adds the copies and the lookup tables, and returns the table of each bus that is one. Only the
/// first `sections` tables have cells.
fn read_buses<'a, F: Plonky3Field>(
    tables: &'a [Read<F>],
    sections: usize,
    parts: &mut Parts<F>,
) -> Result<HashMap<&'a str, usize>, ReadError> {
    let mut buses = BTreeMap::<&str, Vec<(usize, &SymbolicInteraction<F::Val>)>>::new();
    for (at, table) in tables.iter().enumerate() {
        table.messages.iter().for_each(|it| buses.entry(&it.bus_name).or_default().push((at, it)));
    }
    let mut lookups = HashMap::new();
    for (name, messages) in buses {
        let unknown = || ReadError::unsupported("a bus that is neither wiring nor a lookup");
        if messages.iter().any(|it| is_request::<F>(it.1)) {
            let answers = messages.iter().filter(|it| !is_request::<F>(it.1));
            let rows = answers.map(|&(at, message)| answered(&tables[at], message));
            let rows: Vec<_> = rows.collect::<Option<_>>().ok_or_else(unknown)?;
            lookups.insert(name, parts.tables.len());
            parts.tables.push(Arc::new(HashSet::from_iter(rows.into_iter().flatten())));
        } else {
            parts.copies.extend(copies(tables, sections, &messages).ok_or_else(unknown)?);
        }
    }
    Ok(lookups)
}

/// The tuples that a message can answer, if they are preprocessed. Each request is one of them,
/// because there are fewer than p requests.
fn answered<F: Plonky3Field>(
    table: &Read<F>,
    message: &SymbolicInteraction<F::Val>,
) -> Option<Vec<Vec<F>>> {
    let columns: Vec<_> =
        message.fields.iter().map(|it| column(it, FIXED)).collect::<Option<_>>()?;
    let row = |row| columns.iter().map(|&column| table.fixed_at(row, column)).collect();
    Some((0..table.height()).map(row).collect())
}

/// The copies that a bus enforces, if each message is a preprocessed number and then main columns,
/// and each number has requests that count once and one answer to them all.
fn copies<F: Plonky3Field>(
    tables: &[Read<F>],
    sections: usize,
    messages: &[(usize, &SymbolicInteraction<F::Val>)],
) -> Option<Vec<[usize; 2]>> {
    let mut ports = BTreeMap::<F, Vec<(F, Vec<usize>)>>::new();
    for &(at, message) in messages {
        let (table, (number, words)) = (&tables[at], message.fields.split_first()?);
        let (number, count) = (column(number, FIXED)?, column(&message.count, FIXED)?);
        let words: Vec<_> = words.iter().map(|it| column(it, MAIN)).collect::<Option<_>>()?;
        for row in (0..table.height()).filter(|&row| table.fixed_at(row, count) != F::ZERO) {
            let cells = words.iter().map(|word| table.start + row * table.width + word);
            let cells = cells.filter(|_| at < sections).collect();
            let port = (table.fixed_at(row, count), cells);
            ports.entry(table.fixed_at(row, number)).or_default().push(port);
        }
    }
    let mut copies = Vec::new();
    for ports in ports.into_values() {
        let (requests, answers): (Vec<_>, Vec<_>) = ports.iter().partition(|port| port.0 == F::ONE);
        let [(count, cells)] = answers[..] else { return None };
        ((-*count).to_limbs() == [requests.len() as u64, 0, 0, 0]).then_some(())?;
        copies
            .extend(requests.iter().flat_map(|it| cells.iter().zip(&it.1).map(|(&a, &b)| [a, b])));
    }
    Some(copies)
}

/// Turns Plonky3's expressions into one graph.
struct Walk<F: Plonky3Field> {
    graph: Graph<F>,
    queries: Vec<Query>,
    seen: HashMap<*const Expression<F>, usize>,
}

impl<F: Plonky3Field> Walk<F> {
    fn node(&mut self, expression: &Expression<F>) -> Result<usize, ReadError> {
        if let Some(&node) = self.seen.get(&std::ptr::from_ref(expression)) {
            return Ok(node);
        }
        let node = match expression {
            SymbolicExpr::Leaf(BaseLeaf::Constant(value)) => {
                self.graph.constant(F::from_plonky3(*value))
            }
            SymbolicExpr::Leaf(BaseLeaf::Variable(it))
                if [MAIN, FIXED, BaseEntry::Periodic].contains(&it.entry) =>
            {
                let known = self.queries.iter().position(|&query| query == (it.entry, it.index));
                self.queries.extend(known.is_none().then_some((it.entry, it.index)));
                self.graph.query(known.unwrap_or(self.queries.len() - 1))
            }
            SymbolicExpr::Leaf(_) => {
                return Err(ReadError::unsupported("a constraint on other rows"));
            }
            SymbolicExpr::Add { x, y, .. } | SymbolicExpr::Sub { x, y, .. } => {
                let sign =
                    if matches!(expression, SymbolicExpr::Add { .. }) { F::ONE } else { -F::ONE };
                let terms = [(F::ONE, self.node(x)?), (sign, self.node(y)?)];
                self.graph.linear(&terms)
            }
            SymbolicExpr::Neg { x, .. } => self.node(x).map(|x| self.graph.scaled(-F::ONE, x))?,
            SymbolicExpr::Mul { x, y, .. } => {
                let (x, y) = (self.node(x)?, self.node(y)?);
                self.graph.product(x, y)
            }
        };
        self.seen.insert(expression, node);
        Ok(node)
    }
}
