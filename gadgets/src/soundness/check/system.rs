//! Constraints in three plain kinds: linear equations, products and relations.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::form::{Form, small};
use crate::soundness::element::Element;

/// One statement of a [`System`], by its kind and its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Item {
    Equation(usize),
    Product(usize),
    Relation(usize),
}

/// The statement that some variables form a row of a table.
#[derive(Clone)]
pub(crate) struct Relation {
    pub(crate) variables: Vec<usize>,
    pub(crate) table: usize,
}

/// A variable of a relation, and with it the values that the table leaves to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    /// The position of the relation.
    pub relation: usize,
    /// The position of the variable in it.
    pub index: usize,
}

pub(crate) struct Table<F> {
    pub(crate) rows: Vec<Vec<F>>,
    /// The different values of each column in ascending order, if they are small integers.
    integers: Vec<Option<Vec<i64>>>,
}

/// Statements that every satisfying witness makes true, once it is extended to the variables that
/// stand for linear forms and products. The first variables are the cells.
#[derive(Clone)]
pub(crate) struct System<F> {
    /// The variable of each cell, which it shares with its copies.
    pub(crate) classes: Vec<usize>,
    /// The value of each variable that has the same one in every witness.
    pub(crate) values: Vec<Option<F>>,
    /// Forms that are zero.
    pub(crate) equations: Vec<Form<F>>,
    /// `[z, x, y]` with z = x·y.
    pub(crate) products: Vec<[usize; 3]>,
    pub(crate) relations: Vec<Relation>,
    pub(crate) tables: Vec<Rc<Table<F>>>,
    /// The statements in which each variable occurs.
    pub(crate) uses: Vec<Vec<Item>>,
    known_tables: HashMap<Vec<Vec<F>>, usize>,
    inverses: Rc<RefCell<HashMap<F, F>>>,
}

impl<F: Element> System<F> {
    pub(crate) fn new(classes: Vec<usize>) -> Self {
        let (values, uses) = (vec![None; classes.len()], vec![Vec::new(); classes.len()]);
        let (equations, products, relations, tables, known_tables, inverses) = Default::default();
        Self {
            classes,
            values,
            equations,
            products,
            relations,
            tables,
            uses,
            known_tables,
            inverses,
        }
    }

    pub(crate) fn add_variable(&mut self) -> usize {
        self.values.push(None);
        self.uses.push(Vec::new());
        self.values.len() - 1
    }

    pub(crate) fn add_equation(&mut self, form: Form<F>) {
        self.equations.push(form);
        self.note_uses(Item::Equation(self.equations.len() - 1));
    }

    pub(crate) fn add_product(&mut self, product: [usize; 3]) {
        self.products.push(product);
        self.note_uses(Item::Product(self.products.len() - 1));
    }

    pub(crate) fn add_relation(&mut self, variables: Vec<usize>, table: usize) {
        self.relations.push(Relation { variables, table });
        self.note_uses(Item::Relation(self.relations.len() - 1));
    }

    /// The position of the table with these rows.
    pub(crate) fn add_table(&mut self, rows: Vec<Vec<F>>) -> usize {
        *self.known_tables.entry(rows).or_insert_with_key(|rows| {
            let integers = |index: usize| {
                let mut values: Vec<_> =
                    rows.iter().map(|row| small(row[index])).collect::<Option<_>>()?;
                values.sort_unstable();
                values.dedup();
                Some(values)
            };
            let integers = (0..rows.first().map_or(0, Vec::len)).map(integers).collect();
            self.tables.push(Rc::new(Table { rows: rows.clone(), integers }));
            self.tables.len() - 1
        })
    }

    pub(crate) fn variables(&self, item: Item) -> Vec<usize> {
        match item {
            Item::Equation(at) => self.equations[at].variables().collect(),
            Item::Product(at) => self.products[at].into(),
            Item::Relation(at) => self.relations[at].variables.clone(),
        }
    }

    pub(crate) fn variable(&self, column: Column) -> usize {
        self.relations[column.relation].variables[column.index]
    }

    pub(crate) fn rows(&self, relation: usize) -> &[Vec<F>] {
        &self.tables[self.relations[relation].table].rows
    }

    /// Small integers, at least one and in ascending order, of which the variable is one.
    pub(crate) fn integers(&self, column: Column) -> Option<&[i64]> {
        self.tables[self.relations[column.relation].table].integers.get(column.index)?.as_deref()
    }

    /// The least and the greatest of the [`integers`](Self::integers).
    pub(crate) fn range(&self, column: Column) -> Option<[i64; 2]> {
        self.integers(column).map(|values| [values[0], values[values.len() - 1]])
    }

    /// The variable's value if it has one, and else the variable.
    pub(crate) fn form(&self, variable: usize) -> Form<F> {
        self.values[variable].map_or(Form::variable(variable), Form::constant)
    }

    /// The inverse of a coefficient, which is never zero. A circuit has few different ones.
    pub(crate) fn inverse(&self, coefficient: F) -> F {
        let invert = || coefficient.inverse().expect("a coefficient is not zero");
        *self.inverses.borrow_mut().entry(coefficient).or_insert_with(invert)
    }

    pub(super) fn note_uses(&mut self, item: Item) {
        for variable in self.variables(item) {
            if self.values[variable].is_none() && self.uses[variable].last() != Some(&item) {
                self.uses[variable].push(item);
            }
        }
    }
}
