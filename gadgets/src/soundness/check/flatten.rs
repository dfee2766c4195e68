//! From a prover's gates to a [`System`].

use std::collections::{HashMap, VecDeque};
use std::mem::take;

use super::form::Form;
use super::system::{Item, System};
use crate::soundness::constraints::{Parts, Row};
use crate::soundness::element::Element;
use crate::soundness::gate::Node;

pub(crate) fn flatten<F: Element>(parts: &Parts<F>) -> System<F> {
    let mut system = System::new(classes(parts));
    for &cell in &parts.fixed {
        system.values[system.classes[cell]] = Some(parts.witness[cell]);
    }
    let (forms, products, lookups) = Default::default();
    let mut flattener = Flattener { system, forms, products, lookups };
    parts.rows.iter().for_each(|row| flattener.add_row(row));
    let Flattener { mut system, lookups, .. } = flattener;
    find_constants(&mut system);

    // A lookup with constant columns is a relation on the others, in the rows that match.
    let mut tables = HashMap::new();
    for (mut variables, table) in lookups {
        let pattern: Vec<_> = variables.iter().map(|&variable| system.values[variable]).collect();
        variables.retain(|&variable| system.values[variable].is_none());
        if !variables.is_empty() {
            let table = *tables.entry((table, pattern)).or_insert_with_key(|(_, pattern)| {
                system.add_table(
                    parts.tables[table].iter().filter_map(|row| select(row, pattern)).collect(),
                )
            });
            system.add_relation(variables, table);
        }
    }
    system
}

/// The least cell that each is a copy of.
pub(crate) fn classes<F>(parts: &Parts<F>) -> Vec<usize> {
    classes_of(parts.witness.len(), &parts.copies)
}

pub(crate) fn classes_of(count: usize, copies: &[[usize; 2]]) -> Vec<usize> {
    let mut parents: Vec<_> = (0..count).collect();
    for copy in copies {
        let [a, b] = copy.map(|mut cell| {
            while parents[cell] != cell {
                parents[cell] = parents[parents[cell]];
                cell = parents[cell];
            }
            cell
        });
        parents[a.max(b)] = a.min(b);
    }
    // A parent comes before its child, so it has its final value first.
    (0..parents.len()).for_each(|cell| parents[cell] = parents[parents[cell]]);
    parents
}

/// The values that `pattern` leaves open, if `row` has the others.
fn select<F: Element>(row: &[F], pattern: &[Option<F>]) -> Option<Vec<F>> {
    let pairs = || row.iter().zip(pattern);
    let matches = pairs().all(|(&value, wanted)| wanted.is_none_or(|wanted| wanted == value));
    matches.then(|| pairs().filter(|pair| pair.1.is_none()).map(|pair| *pair.0).collect())
}

struct Flattener<F> {
    system: System<F>,
    /// The variables of the forms and products that have one.
    forms: HashMap<Form<F>, usize>,
    products: HashMap<[usize; 2], usize>,
    lookups: Vec<(Vec<usize>, usize)>,
}

impl<F: Element> Flattener<F> {
    fn add_row(&mut self, row: &Row<F>) {
        let mut forms: Vec<Form<F>> = Vec::with_capacity(row.gate.nodes.len());
        for node in &row.gate.nodes {
            forms.push(match *node {
                Node::Constant(constant) => Form::constant(constant),
                Node::Query(query) => self.system.form(self.system.classes[row.cells[query]]),
                Node::Sum(a, b) => forms[a].clone().plus(F::UNIT, &forms[b]),
                Node::Product(a, b) => self.multiply(&forms[a], &forms[b]),
            });
        }
        for check in &row.gate.checks {
            let forms = check.nodes.iter().map(|&node| &forms[node]);
            match check.table {
                None => forms.for_each(|form| self.system.add_equation(form.clone())),
                Some(table) => {
                    let variables = forms.map(|form| self.name(form)).collect();
                    self.lookups.push((variables, table));
                }
            }
        }
    }

    fn multiply(&mut self, left: &Form<F>, right: &Form<F>) -> Form<F> {
        match (left.as_constant(), right.as_constant()) {
            (Some(factor), _) => return right.scaled(factor),
            (_, Some(factor)) => return left.scaled(factor),
            _ => {}
        }
        let [(a, x), (b, y)] = [left, right].map(|form| match form.terms[..] {
            [(variable, factor)] if form.constant == F::NIL => (factor, variable),
            // A form and its negative share a variable.
            [(_, first), ..] if first == -F::UNIT => (first, self.name(&form.scaled(first))),
            _ => (F::UNIT, self.name(form)),
        });
        let z = *self.products.entry([x.min(y), x.max(y)]).or_insert_with(|| {
            let z = self.system.add_variable();
            self.system.add_product([z, x, y]);
            z
        });
        Form::variable(z).scaled(a * b)
    }

    /// A variable that equals `form`. Forms that differ by a constant are tied to one variable, which
    /// shows that they are functions of each other.
    fn name(&mut self, form: &Form<F>) -> usize {
        if form.terms.len() == 1 && *form == Form::variable(form.terms[0].0) {
            return form.terms[0].0;
        }
        if let Some(&variable) = self.forms.get(form) {
            return variable;
        }
        let mut definition = form.clone();
        if form.terms.len() > 1 && form.constant != F::NIL {
            let terms = self.name(&Form::new(definition.terms, F::NIL));
            definition = Form::new(vec![(terms, F::UNIT)], form.constant);
        }
        let variable = self.system.add_variable();
        self.system.add_equation(definition.plus(-F::UNIT, &Form::variable(variable)));
        self.forms.insert(form.clone(), variable);
        variable
    }
}

/// Finds the variables that have one value only, and puts it in for them. A product with such a
/// factor becomes an equation.
fn find_constants<F: Element>(system: &mut System<F>) {
    let mut is_linear = vec![false; system.products.len()];
    let mut pending: VecDeque<_> = (0..system.equations.len()).map(Item::Equation).collect();
    while let Some(item) = pending.pop_front() {
        match item {
            Item::Equation(at) => {
                let form = with_values(system, &system.equations[at]);
                if let [(variable, factor)] = form.terms[..] {
                    system.values[variable] = Some(-form.constant * system.inverse(factor));
                    pending.extend(&system.uses[variable]);
                }
            }
            Item::Product(at) if !is_linear[at] => {
                let [z, x, y] = system.products[at];
                let constant = |(x, y): (usize, usize)| Some((system.values[x]?, y));
                if let Some((factor, other)) = [(x, y), (y, x)].into_iter().find_map(constant) {
                    is_linear[at] = true;
                    pending.push_back(Item::Equation(system.equations.len()));
                    system.add_equation(Form::new(vec![(z, -F::UNIT), (other, factor)], F::NIL));
                }
            }
            _ => {}
        }
    }

    system.uses.iter_mut().for_each(Vec::clear);
    for equation in take(&mut system.equations) {
        let form = with_values(system, &equation);
        if !form.terms.is_empty() {
            system.add_equation(form);
        }
    }
    let products = take(&mut system.products).into_iter().zip(is_linear);
    products.filter(|it| !it.1).for_each(|(product, _)| system.add_product(product));
}

fn with_values<F: Element>(system: &System<F>, form: &Form<F>) -> Form<F> {
    let mut result = Form::constant(form.constant);
    for &(variable, factor) in &form.terms {
        match system.values[variable] {
            Some(value) => result.constant = result.constant + factor * value,
            None => result.terms.push((variable, factor)),
        }
    }
    result
}
