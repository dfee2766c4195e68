//! The tables of a circuit, and their traces for one run of it.

use std::sync::Arc;

use hashloom_native::Error;
use p3_field::PrimeCharacteristicRing;
use p3_matrix::dense::RowMajorMatrix;

use super::builder::{Section, TableBuilder, Wire};
use super::call::Gate;
use super::shape::{Column, Count, Message, Shape, byte_maps};
use super::wiring::{BLOCKS, WORDS, Wiring};
use super::{Plonky3Field, Table};

/// The fewest rows of a table, and of one that hides its trace. That one needs more random values
/// than a proof opens.
const LEAST_ROWS: [usize; 2] = [4, 128];

/// A trace for each table.
pub type Traces<F> = Vec<RowMajorMatrix<<F as Plonky3Field>::Val>>;

/// The tables: one for each section of the builder, one that gathers blocks, and then those of bytes.
#[derive(Debug)]
pub struct Layout<F: Plonky3Field> {
    /// The AIRs, with their preprocessed columns.
    pub tables: Vec<Table<F>>,
    /// The rows that each uses.
    pub rows: Vec<usize>,
    /// The rows of each, with its padding.
    pub heights: Vec<usize>,
    pub(super) gates: Vec<Arc<Gate>>,
    pub(super) classes: Vec<Wire>,
    pub(super) gathered: Section<F>,
    /// The tables whose first row ends in a random block, which masks the table's sum on the buses. The
    /// last rows that gather answer those blocks in turn.
    masked: Vec<usize>,
}

impl<F: Plonky3Field> Layout<F> {
    /// The tables for the rows that `b` holds.
    ///
    /// # Errors
    /// It fails if an instance has no row, or the circuit more wires than the field has elements.
    pub fn new(b: &TableBuilder<F>, is_hiding: bool) -> Result<Self, Error> {
        // The numbers on a bus must stay apart mod p. A block takes at least one wire or port.
        let slots: usize = b.sections.iter().map(|section| section.wires.len()).sum();
        if slots.max(b.values.len()) >= 1 << 30 {
            return Err(Error::InvalidParameters("Plonky3's limit is 2^30 words".into()));
        }
        let (mut wiring, gathered) = Wiring::of(&b.sections, b.values.len(), &b.equal);
        let (mut drafts, mut gates) = (Vec::new(), Vec::new());
        for section in b.sections.iter().chain([&gathered]) {
            let gate = section.kind.gate(b.cheat.omission)?;
            drafts.push(Draft::wired(section, &gate, &wiring.columns(section)));
            gates.push(gate);
        }
        drafts.extend(byte_maps(gates.iter().map(|gate| &gate.shape)).into_iter().map(|map| {
            let (shape, fixed) = Table::<F>::bytes(map);
            Draft { shape, fixed, rows: 256 }
        }));

        let gather = b.sections.len();
        let masked = Vec::from_iter((0..drafts.len()).filter(|&at| is_hiding && at != gather));
        for (number, &at) in (wiring.spare_block()..).map(F::Val::from_usize).zip(&masked) {
            drafts[at].mask(number);
            drafts[gather].fixed.extend(vec![F::Val::ZERO; 2 * F::DIGEST_WORDS]);
            drafts[gather].fixed.extend([number, F::Val::NEG_ONE]);
            drafts[gather].rows += 1;
        }

        let rows = Vec::from_iter(drafts.iter().map(|draft| draft.rows));
        let least = LEAST_ROWS[usize::from(is_hiding)];
        let heights = Vec::from_iter(rows.iter().map(|rows| rows.next_power_of_two().max(least)));
        let table = |(Draft { shape, mut fixed, .. }, height): (Draft<F>, &usize)| {
            fixed.resize(height * shape.fixed, F::Val::ZERO);
            let cause = || Error::InvalidParameters(format!("a hash {}", super::air::TOO_LARGE));
            Ok(Table::new(shape).ok_or_else(cause)?.with_fixed(fixed))
        };
        let tables = drafts.into_iter().zip(&heights).map(table).collect::<Result<_, Error>>()?;
        Ok(Self { tables, rows, heights, gates, classes: wiring.classes, gathered, masked })
    }

    /// The tables that hold the circuit's operations.
    pub fn operations(&self) -> std::ops::Range<usize> {
        1..self.gates.len() - 1
    }

    /// The sections of the tables that have one.
    pub(super) fn sections<'a>(
        &'a self,
        b: &'a TableBuilder<F>,
    ) -> impl Iterator<Item = &'a Section<F>> {
        b.sections.iter().chain([&self.gathered])
    }

    /// The traces of the sections in a run of the same circuit, for [`complete`](Self::complete).
    pub fn traces(&self, b: &TableBuilder<F>) -> Traces<F> {
        let trace = |(at, section): (usize, &Section<F>)| {
            let (gate, table) = (&self.gates[at], &self.tables[at]);
            let slots = gate.inputs + gate.outputs.len();
            let input = |row: usize, column: usize| {
                let wire = section.wires.get(row * slots + column);
                wire.and_then(|&it| b.values.get(it as usize))
                    .map_or(F::Val::ZERO, |it| it.to_plonky3())
            };
            table.trace((self.heights[at], gate.inputs), &input)
        };
        let mut traces = Vec::from_iter(self.sections(b).enumerate().map(trace));
        if let Some((position, cells)) = &b.cheat.row {
            let (at, row) = b.place(*position);
            self.tables[at].fill(traces[at].row_mut(row), self.gates[at].inputs, cells);
        }
        traces
    }

    /// Adds the traces of the tables of bytes, and the masks, each word of which `random` gives.
    pub fn complete(&self, traces: &mut Traces<F>, mut random: impl FnMut() -> F) {
        for bytes in &self.tables[self.gates.len()..] {
            traces.push(bytes.counts(self.tables.iter().zip(&*traces)));
        }
        for (answer, &at) in (self.gathered.rows..).zip(&self.masked) {
            let mask = Vec::from_iter((0..F::DIGEST_WORDS).map(|_| random().to_plonky3()));
            let start = traces[at].width - mask.len();
            traces[at].row_mut(0)[start..].copy_from_slice(&mask);
            traces[self.gates.len() - 1].row_mut(answer).copy_from_slice(&mask);
        }
    }
}

impl<F: Plonky3Field> TableBuilder<F> {
    /// The section of the row at this position in the order, and its number there.
    pub(super) fn place(&self, position: usize) -> (usize, usize) {
        let section = self.order[position];
        (section as usize, self.order[..position].iter().filter(|&&it| it == section).count())
    }
}

/// A table before its padding.
struct Draft<F: Plonky3Field> {
    shape: Shape,
    fixed: Vec<F::Val>,
    rows: usize,
}

impl<F: Plonky3Field> Draft<F> {
    /// A gate with a message for each port, whose numbers and multiplicities are in `wiring`.
    fn wired(section: &Section<F>, gate: &Gate, wiring: &[F::Val]) -> Self {
        let (mut shape, ports, own) = (gate.shape.clone(), section.kind.ports(), gate.shape.fixed);
        let slots = Vec::from_iter((0..gate.inputs).chain(gate.outputs.iter().copied()));
        ports.iter().for_each(|port| add_port(&mut shape, &slots[port.clone()]));
        let mut fixed = Vec::with_capacity(section.rows.next_power_of_two() * shape.fixed);
        for (row, ports) in wiring.chunks(2 * ports.len()).enumerate() {
            fixed.extend(section.coefficients[row * own..][..own].iter().map(|it| it.to_plonky3()));
            fixed.extend(ports);
        }
        Self { shape, fixed, rows: section.rows }
    }

    /// Adds a block of columns that nothing constrains. Only the first row requests it.
    fn mask(&mut self, number: F::Val) {
        let width = self.shape.fixed;
        let block = Vec::from_iter((0..F::DIGEST_WORDS).map(|_| self.shape.new_column()));
        add_port(&mut self.shape, &block);
        self.fixed.resize(self.fixed.len().max(width), F::Val::ZERO);
        let ports = [[number, F::Val::ONE]].into_iter().chain(std::iter::repeat([F::Val::ZERO; 2]));
        let rows = self.fixed.chunks(width).zip(ports);
        self.fixed = rows.flat_map(|(row, port)| row.iter().copied().chain(port)).collect();
    }
}

fn add_port(shape: &mut Shape, columns: &[usize]) {
    let bus = if columns.len() == 1 { WORDS } else { BLOCKS }.into();
    let (number, count) = (Column::Fixed(shape.new_fixed()), Count::Fixed(shape.new_fixed()));
    let fields = [number].into_iter().chain(columns.iter().copied().map(Column::Main)).collect();
    shape.messages.push(Message { bus, fields, count });
}
