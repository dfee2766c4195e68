//! A block's columns and gates in a constraint system.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashloom_native::Field;

use super::columns::TableColumns;
use super::shim::plonk::{Advice, Column, ConstraintSystem, Expression, Fixed, VirtualCells};
use super::shim::{self, Rotation};
use super::{ChipField, Columns};
use crate::halo2::compile::block::Block;
use crate::halo2::compile::fold::{Number, Polynomial, Term};
use crate::halo2::compile::system::LocalColumn;

/// A block whose columns have columns, and whose gates are in the constraint system.
#[derive(Clone, Debug)]
pub(super) struct Configured<F: ChipField> {
    pub(super) name: &'static str,
    pub(super) lane: usize,
    pub(super) block: Arc<Block<F::Native>>,
    pub(super) advice: BTreeMap<LocalColumn, Column<Advice>>,
    /// The fixed cells of each region: selectors, round constants and tags.
    pub(super) fixed: Vec<(Column<Fixed>, usize, F)>,
    /// The tables that this block was the first to need.
    pub(super) tables: Vec<TableColumns>,
}

impl<F: ChipField> Configured<F> {
    pub(super) fn new(
        meta: &mut ConstraintSystem<F>,
        columns: &mut Columns,
        name: &'static str,
        block: impl Into<Arc<Block<F::Native>>>,
    ) -> Self {
        let block = block.into();
        let (advice, fixed, tables) = Default::default();
        let mut configured = Self { name, lane: columns.lane, block, advice, fixed, tables };
        configured.take_advice(meta, columns);
        configured.create_gates(meta, columns);
        configured
    }

    /// Adds gates that make each cell equal the fixed cell beside it, and returns their columns.
    pub(super) fn tie_to_fixed_cells(
        &mut self,
        meta: &mut ConstraintSystem<F>,
        columns: &mut Columns,
    ) -> Vec<Column<Fixed>> {
        let selector = meta.fixed_column();
        let values: Vec<_> = (0..self.block.width).map(|n| columns.nth_fixed(meta, n)).collect();
        for (n, &value) in values.iter().enumerate() {
            meta.create_gate(self.name, |cells| {
                let cell = cells.query_advice(self.advice[&LocalColumn::State(n)], Rotation::cur());
                [shim::query_fixed(cells, selector) * (cell - shim::query_fixed(cells, value))]
            });
        }
        self.fixed.extend((0..self.block.rows).map(|row| (selector, row, F::ONE)));
        values
    }

    fn take_advice(&mut self, meta: &mut ConstraintSystem<F>, columns: &mut Columns) {
        let Self { block, advice, fixed, tables, .. } = self;
        for lookup in &block.system.lookups {
            let (table, n) = (lookup.table, lookup.lookup);
            let inputs = columns.nth_lookup(meta, &block.system.tables[table], n, tables);
            advice.insert(LocalColumn::Digit { table, lookup: n }, inputs.digit);
            advice
                .extend(inputs.image.map(|image| (LocalColumn::Image { table, lookup: n }, image)));
            fixed.extend(inputs.tag.map(|tag| (tag, lookup.row, F::from(lookup.tag.into()))));
        }
        for (cell, position) in block.cells() {
            let column = match position.column {
                LocalColumn::State(n) => columns.nth_advice(meta, n),
                LocalColumn::Running(n) => columns.nth_advice(meta, block.width + n),
                column => advice[&column],
            };
            advice.insert(position.column, column);
            if block.is_port(cell) {
                meta.enable_equality(column);
            }
        }
    }

    fn create_gates(&mut self, meta: &mut ConstraintSystem<F>, columns: &mut Columns) {
        let gates = &self.block.gates;
        let mut selectors = Vec::new();
        for rows in &gates.selectors {
            let selector = meta.fixed_column();
            self.fixed.extend(rows.iter().map(|&row| (selector, row, F::ONE)));
            selectors.push(selector);
        }
        let mut numbers = Vec::new();
        for (n, values) in gates.columns.iter().enumerate() {
            let column = columns.nth_fixed(meta, n);
            self.fixed
                .extend(values.iter().map(|(&row, &value)| (column, row, F::from_native(value))));
            numbers.push(column);
        }
        for gate in &gates.gates {
            let mut degree = 0;
            meta.create_gate(gate.name, |cells| {
                let selector = shim::query_fixed(cells, selectors[gate.selector]);
                for (column, rotation) in &gates.spare_queries {
                    cells.query_advice(self.advice[column], Rotation(*rotation));
                }
                let mut reader =
                    Reader { cells, advice: &self.advice, fixed: &numbers, numbers: &gate.numbers };
                let constraint = selector * reader.polynomial(&gate.polynomial);
                degree = constraint.degree();
                [constraint]
            });
            shim::allow_degree(meta, degree);
        }
    }
}

/// Turns one gate's polynomial into an expression.
struct Reader<'a, 'cells, F: ChipField> {
    cells: &'a mut VirtualCells<'cells, F>,
    advice: &'a BTreeMap<LocalColumn, Column<Advice>>,
    fixed: &'a [Column<Fixed>],
    numbers: &'a [Number<F::Native>],
}

impl<F: ChipField> Reader<'_, '_, F> {
    fn polynomial(&mut self, polynomial: &Polynomial) -> Expression<F> {
        let mut summands = Vec::new();
        for (coefficient, term) in &polynomial.terms {
            let term = self.term(term);
            summands.push(match self.numbers[*coefficient] {
                Number::Constant(one) if one == Field::ONE => term,
                Number::Constant(minus_one) if -minus_one == Field::ONE => -term,
                Number::Constant(factor) => term * F::from_native(factor),
                Number::Column(n) => term * shim::query_fixed(self.cells, self.fixed[n]),
            });
        }
        match self.numbers[polynomial.constant] {
            Number::Constant(zero) if zero == Field::ZERO => {}
            Number::Constant(value) => summands.push(Expression::Constant(F::from_native(value))),
            Number::Column(n) => summands.push(shim::query_fixed(self.cells, self.fixed[n])),
        }
        summands
            .into_iter()
            .reduce(|sum, summand| sum + summand)
            .unwrap_or(Expression::Constant(F::ZERO))
    }

    fn term(&mut self, term: &Term) -> Expression<F> {
        match term {
            Term::Cell(column, rotation) => {
                self.cells.query_advice(self.advice[column], Rotation(*rotation))
            }
            Term::Product(left, right) => self.polynomial(left) * self.polynomial(right),
            Term::Power(base, exponent) => power(self.polynomial(base), *exponent),
        }
    }
}

/// By squaring, since provers that notice equal subexpressions then multiply less.
fn power<F: ChipField>(base: Expression<F>, exponent: u64) -> Expression<F> {
    match exponent {
        1 => base,
        _ if exponent.is_multiple_of(2) => power(base, exponent / 2).square(),
        _ => power(base.clone(), exponent - 1) * base,
    }
}
