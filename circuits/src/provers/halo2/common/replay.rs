//! From [`Gates`] back to a `ConstraintSystem` with the same `Debug` text.

use hashloom_native::Field;
use hashloom_native::internal::limbs;

use super::gates::{Column, Formula, Gates, Term};
use super::shim::plonk::{self, Advice, Any, ConstraintSystem, Expression, Fixed, Instance};
use super::shim::{self, Rotation, Scalar};

/// The columns of some gates. A column is nothing but its index, so these fit any constraint system.
#[derive(Clone)]
pub(crate) struct Columns {
    advice: Vec<plonk::Column<Advice>>,
    pub(crate) fixed: Vec<plonk::Column<Fixed>>,
    instance: plonk::Column<Instance>,
}

impl Columns {
    pub(crate) fn of<F: Scalar>(gates: &Gates) -> Self {
        let mut meta = ConstraintSystem::<F>::default();
        Self {
            advice: (0..gates.advice).map(|_| meta.advice_column()).collect(),
            fixed: (0..gates.fixed).map(|_| meta.fixed_column()).collect(),
            instance: meta.instance_column(),
        }
    }

    pub(in crate::provers::halo2) fn any(&self, column: Column) -> plonk::Column<Any> {
        match column {
            Column::Advice(index) => self.advice[usize::from(index)].into(),
            Column::Fixed(index) => self.fixed[usize::from(index)].into(),
            Column::Instance => self.instance.into(),
        }
    }
}

pub(crate) fn scalar<F: Scalar>(bytes: &[u8; 32]) -> Option<F> {
    F::Native::from_limbs(limbs::from_le_bytes(bytes)).ok().map(F::from_native)
}

/// The constraint system of `gates`, which are well formed and whose scalars are elements.
pub(crate) fn system<F: Scalar>(gates: &Gates) -> ConstraintSystem<F> {
    let (mut meta, columns) = (ConstraintSystem::default(), Columns::of::<F>(gates));
    meta.instance_column();
    for _ in 0..gates.advice {
        meta.advice_column();
    }
    let tables = Vec::from_iter((0..gates.fixed).map(|_| meta.lookup_table_column()));

    let (scalars, mut queries) =
        (Vec::from_iter(gates.scalars.iter().filter_map(scalar)), Vec::new());
    meta.create_gate("", |cells| {
        let query = |&(column, rotation)| cells.query_any(columns.any(column), Rotation(rotation));
        queries.extend(gates.queries.iter().map(query));
        Vec::from_iter(gates.constraints.iter().map(|it| expression(it, &scalars, &queries)))
    });
    for lookup in &gates.lookups {
        let pair = |(input, table): &(_, u16)| {
            (expression(input, &scalars, &queries), tables[usize::from(*table)])
        };
        shim::lookup(&mut meta, lookup.iter().map(pair).collect());
    }
    gates.permutation.iter().for_each(|&column| meta.enable_equality(columns.any(column)));
    gates.constants.iter().for_each(|&it| meta.enable_constant(columns.fixed[usize::from(it)]));
    if let Some(degree) = gates.minimum_degree {
        meta.set_minimum_degree(degree.into());
    }
    meta
}

fn expression<F: Scalar>(
    formula: &Formula,
    scalars: &[F],
    queries: &[Expression<F>],
) -> Expression<F> {
    let mut stack = Vec::new();
    for term in formula {
        let mut pop = || Box::new(stack.pop().expect("the formula is well formed"));
        let next = match *term {
            Term::Constant(scalar) => Expression::Constant(scalars[scalar as usize]),
            Term::Query(query) => queries[query as usize].clone(),
            Term::Negated => Expression::Negated(pop()),
            Term::Scaled(scalar) => Expression::Scaled(pop(), scalars[scalar as usize]),
            Term::Sum | Term::Product => {
                let (right, left) = (pop(), pop());
                let is_sum = matches!(term, Term::Sum);
                if is_sum { Expression::Sum(left, right) } else { Expression::Product(left, right) }
            }
        };
        stack.push(next);
    }
    stack.pop().expect("the formula is well formed")
}
