//! Values for some variables, and all that plainly follows from them.

use std::collections::HashMap;

use super::super::ranges::Ranges;
use super::roots::undo_power;
use crate::soundness::check::system::{Item, System};
use crate::soundness::element::Element;

/// An inversion, in the units of work, which are about one multiplication each.
pub(super) const INVERSION: usize = 400;

/// The rows of a table, by their values in some of its columns.
type Index<F> = HashMap<Vec<Option<F>>, Vec<usize>>;

pub(super) struct Solver<'a, F> {
    pub(super) system: &'a System<F>,
    ranges: &'a Ranges,
    pub(super) values: Vec<Option<F>>,
    /// The variables that have been given values, in order. So many of them have been followed up.
    pub(super) trail: Vec<usize>,
    seen: usize,
    /// How many of each equation's variables have not been followed up.
    pub(super) missing: Vec<usize>,
    /// The equations that have changed, and still have several variables without a value.
    pub(super) stalled: Vec<usize>,
    pub(super) work: usize,
    indexes: HashMap<(usize, Vec<bool>), Index<F>>,
}

impl<'a, F: Element> Solver<'a, F> {
    pub(super) fn new(system: &'a System<F>, ranges: &'a Ranges) -> Self {
        let missing = system.equations.iter().map(|form| form.terms.len()).collect();
        // A copy of another cell has no statements, so any value does for it.
        let mut values = system.values.clone();
        let copies = system.classes.iter().enumerate().filter(|(cell, class)| cell != *class);
        copies.for_each(|(cell, _)| values[cell] = Some(F::NIL));
        let (trail, seen, stalled, work, indexes) = Default::default();
        Self { system, ranges, values, trail, seen, missing, stalled, work, indexes }
    }

    /// Gives variables these values and follows them up, unless that breaks a statement.
    pub(super) fn assume(&mut self, values: impl IntoIterator<Item = (usize, F)>) -> Option<()> {
        values.into_iter().try_for_each(|(variable, value)| self.assign(variable, value))?;
        let system = self.system;
        while let Some(&variable) = self.trail.get(self.seen) {
            self.seen += 1;
            self.count(variable, |missing| missing - 1);
            system.uses[variable].iter().try_for_each(|&item| self.visit(item))?;
            for &base in self.ranges.bases.get(&variable).into_iter().flatten() {
                if self.values[base].is_none() {
                    self.work += 2 * INVERSION;
                    self.assign(
                        base,
                        undo_power(system, [base, variable], self.values[variable]?)?,
                    )?;
                }
            }
        }
        Some(())
    }

    /// Takes back all but the first `length` values.
    pub(super) fn undo(&mut self, length: usize) {
        for at in length..self.trail.len() {
            self.values[self.trail[at]] = None;
            if at < self.seen {
                self.count(self.trail[at], |missing| missing + 1);
            }
        }
        self.trail.truncate(length);
        self.seen = self.seen.min(length);
        self.stalled.clear();
    }

    /// The constant of an equation, plus its terms that have values.
    pub(super) fn known_part(&mut self, equation: usize) -> F {
        let form = &self.system.equations[equation];
        self.work += form.terms.len();
        let terms = form.terms.iter().filter_map(|it| Some(it.1 * self.values[it.0]?));
        terms.fold(form.constant, |sum, term| sum + term)
    }

    fn count(&mut self, variable: usize, change: fn(usize) -> usize) {
        for &item in &self.system.uses[variable] {
            self.work += 1;
            if let Item::Equation(at) = item {
                self.missing[at] = change(self.missing[at]);
            }
        }
    }

    fn assign(&mut self, variable: usize, value: F) -> Option<()> {
        if self.values[variable].is_none() {
            self.values[variable] = Some(value);
            self.trail.push(variable);
        }
        (self.values[variable] == Some(value)).then_some(())
    }

    fn visit(&mut self, item: Item) -> Option<()> {
        match item {
            Item::Equation(at) => self.equation(at),
            Item::Product(at) => self.product(self.system.products[at]),
            Item::Relation(at) => self.relation(at),
        }
    }

    fn equation(&mut self, at: usize) -> Option<()> {
        match self.missing[at] {
            0 => (self.known_part(at) == F::NIL).then_some(())?,
            1 => {
                let mut terms = self.system.equations[at].terms.iter();
                if let Some(&(variable, factor)) = terms.find(|it| self.values[it.0].is_none()) {
                    let value = -self.known_part(at) * self.system.inverse(factor);
                    self.assign(variable, value)?;
                }
            }
            _ => self.stalled.push(at),
        }
        Some(())
    }

    fn product(&mut self, [z, x, y]: [usize; 3]) -> Option<()> {
        match [z, x, y].map(|it| self.values[it]) {
            [_, Some(a), Some(b)] => self.assign(z, a * b),
            [_, a, b] if [a, b].contains(&Some(F::NIL)) => self.assign(z, F::NIL),
            [Some(c), Some(a), None] | [Some(c), None, Some(a)] => {
                let quotient = if self.values[x].is_none() { x } else { y };
                if c == F::NIL {
                    return self.assign(quotient, c);
                }
                self.work += INVERSION;
                self.assign(quotient, c * a.inverse()?)
            }
            _ => Some(()),
        }
    }

    /// Gives each column the value on which all the rows that still fit agree.
    fn relation(&mut self, at: usize) -> Option<()> {
        let (relation, rows) = (&self.system.relations[at], self.system.rows(at));
        let known: Vec<_> = relation.variables.iter().map(|&it| self.values[it]).collect();
        let mask: Vec<_> = known.iter().map(Option::is_some).collect();
        let index = self.indexes.entry((relation.table, mask)).or_insert_with_key(|(_, mask)| {
            let mut index = Index::new();
            for (at, row) in rows.iter().enumerate() {
                let key = row.iter().zip(mask).map(|(&value, is_known)| is_known.then_some(value));
                index.entry(key.collect()).or_default().push(at);
            }
            index
        });
        let fitting = index.get(&known)?;
        self.work += known.len() * (2 + fitting.len());
        let first = &rows[fitting[0]];
        let agree = |&column: &usize| fitting.iter().all(|&at| rows[at][column] == first[column]);
        let columns = Vec::from_iter((0..known.len()).filter(agree));
        columns.into_iter().try_for_each(|it| self.assign(relation.variables[it], first[it]))
    }
}
