//! Merges the constraints that repeat from row to row into gates.
//!
//! The prover evaluates every gate on every row, so fewer gates make a faster proof. Constraints
//! share a gate if they differ only in their row and in numbers that fixed columns can supply.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use hashloom_native::Field;

use super::linear::LinearCombination;
use super::simplify::cost;
use super::system::{Constraint, LocalColumn, Position, System, Variable};

/// `constant + Σ coefficient·term`. The numbers are given by their position in a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Polynomial {
    pub(crate) terms: Vec<(usize, Term)>,
    pub(crate) constant: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    /// A cell, by its column and its distance from the gate's row.
    Cell(LocalColumn, i32),
    Product(Polynomial, Polynomial),
    Power(Polynomial, u64),
}

/// A number in a gate.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Number<F> {
    Constant(F),
    /// It varies with the row, and comes from this fixed column.
    Column(usize),
}

/// A polynomial that must be zero on the rows of a selector.
#[derive(Clone, Debug)]
pub(crate) struct Gate<F> {
    pub(crate) name: &'static str,
    pub(crate) selector: usize,
    pub(crate) polynomial: Polynomial,
    pub(crate) numbers: Vec<Number<F>>,
}

/// The gates of a block, and the fixed columns that they read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gates<F> {
    pub(crate) gates: Vec<Gate<F>>,
    /// The rows on which each selector is one.
    pub(crate) selectors: Vec<Vec<usize>>,
    /// The value of each fixed column, on the rows where a gate reads it.
    pub(crate) columns: Vec<BTreeMap<usize, F>>,
    /// Cells to query although no gate reads them, by column and rotation.
    pub(crate) spare_queries: Vec<(LocalColumn, i32)>,
    /// The prover's work on one row, in additions.
    pub(crate) cost: usize,
}

/// One constraint, as seen from its row.
struct Use<F> {
    name: &'static str,
    row: usize,
    polynomial: Polynomial,
    numbers: Vec<F>,
    /// Those of `numbers` that multiply a term.
    coefficients: Vec<F>,
    cost: usize,
}

impl<F: Field> Gates<F> {
    /// `positions` gives the place of each variable that is a cell.
    pub(crate) fn new(system: &System<F>, positions: &[Option<Position>]) -> Self {
        let uses = Use::all(system, positions, 0);
        let limit = degree_limit(&uses);

        let mut gates = Self::default();
        for alike in group_by(&uses, |it| (it.name, &it.polynomial)) {
            if alike[0].polynomial.degree(&|number| varies(&alike, number)) <= limit {
                gates.add(&alike);
            } else {
                group_by(alike, |it| &it.coefficients).iter().for_each(|same| gates.add(same));
            }
        }
        gates
    }

    /// Gates for a small verifier, to which a fixed column costs about as much as another gate.
    ///
    /// A gate lies one row above its newest cell. Most then read the rotations 0 and 1, at which
    /// the copy constraints are opened anyway.
    pub(super) fn compact(system: &System<F>, positions: &[Option<Position>]) -> Self {
        let (uses, mut gates) = (Use::all(system, positions, 1), Self::default());
        let limit = degree_limit(&uses);
        let is_worth_columns = |alike: &[&Use<F>]| {
            let polynomial = &alike[0].polynomial;
            let columns = (0..polynomial.constant).filter(|&number| varies(alike, number)).count();
            group_by(alike.iter().copied(), Use::inner_numbers).len() > 2 * columns
                && polynomial.degree(&|number| varies(alike, number)) <= limit
        };
        for alike in group_by(&uses, |it| &it.polynomial) {
            if is_worth_columns(&alike) {
                gates.add(&alike);
                continue;
            }
            for same in group_by(alike, |it| &it.coefficients) {
                match is_worth_columns(&same) {
                    true => gates.add(&same),
                    false => group_by(same, Use::inner_numbers).iter().for_each(|it| gates.add(it)),
                }
            }
        }
        gates
    }

    fn add(&mut self, uses: &[&Use<F>]) {
        // Two constraints of one shape on one row cannot read different numbers from one column.
        if let Some(clash) =
            (1..uses.len()).find(|&i| uses[..i].iter().any(|it| it.row == uses[i].row))
        {
            self.add(&uses[..clash]);
            return self.add(&uses[clash..]);
        }
        let Use { name, polynomial, numbers, cost, .. } = uses[0];
        let number = |index| match varies(uses, index) {
            true => Number::Column(
                self.column(uses.iter().map(|it| (it.row, it.numbers[index])).collect()),
            ),
            false => Number::Constant(numbers[index]),
        };
        let numbers = (0..numbers.len()).map(number).collect();
        let mut rows: Vec<usize> = uses.iter().map(|it| it.row).collect();
        rows.sort_unstable();
        let selector =
            self.selectors.iter().position(|known| *known == rows).unwrap_or_else(|| {
                self.selectors.push(rows);
                self.selectors.len() - 1
            });
        self.gates.push(Gate { name, selector, polynomial: polynomial.clone(), numbers });
        self.cost += cost;
    }

    /// The first fixed column that can hold `values` beside what it has.
    fn column(&mut self, values: BTreeMap<usize, F>) -> usize {
        let agrees = |column: &BTreeMap<usize, F>| {
            values.iter().all(|(row, value)| column.get(row).is_none_or(|held| held == value))
        };
        let index = self.columns.iter().position(agrees).unwrap_or_else(|| {
            self.columns.push(BTreeMap::new());
            self.columns.len() - 1
        });
        self.columns[index].extend(values);
        index
    }
}

impl<F: Field> Use<F> {
    /// Each constraint belongs to the row that is `lift` above its newest cell.
    fn all(system: &System<F>, positions: &[Option<Position>], lift: usize) -> Vec<Self> {
        let new = |&Constraint { name, ref combination }: &Constraint<F>| {
            let newest = system.newest_cell(combination).and_then(|cell| positions[cell]);
            let row = newest.map_or(0, |position| position.row.saturating_sub(lift));
            let polynomial = Polynomial { terms: Vec::new(), constant: 0 };
            let ((numbers, coefficients), cost) = (Default::default(), cost(system, combination));
            let mut it = Self { name, row, polynomial, numbers, coefficients, cost };
            it.polynomial = it.abstract_from(system, positions, combination);
            it
        };
        system.constraints.iter().map(new).collect()
    }

    /// All but the constant term, which is the round constant if there is one.
    fn inner_numbers(&self) -> &[F] {
        &self.numbers[..self.polynomial.constant]
    }

    fn abstract_from(
        &mut self,
        system: &System<F>,
        positions: &[Option<Position>],
        combination: &LinearCombination<F>,
    ) -> Polynomial {
        let mut terms = Vec::new();
        for (&variable, &coefficient) in &combination.terms {
            let mut inner = |combination| self.abstract_from(system, positions, combination);
            let term = match &system.variables[variable] {
                Variable::Product(left, right) => Term::Product(inner(left), inner(right)),
                Variable::Power(base, exponent) => Term::Power(inner(base), *exponent),
                Variable::Cell(..) => {
                    let position = positions[variable].expect("every cell is placed");
                    Term::Cell(position.column, position.row as i32 - self.row as i32)
                }
            };
            terms.push((self.numbers.len(), term));
            self.numbers.push(coefficient);
            self.coefficients.push(coefficient);
        }
        self.numbers.push(combination.constant);
        Polynomial { terms, constant: self.numbers.len() - 1 }
    }
}

impl Polynomial {
    /// Calls `visit` on each term and the position of its coefficient, within products too.
    pub(super) fn for_each_term<'a>(&'a self, visit: &mut dyn FnMut(usize, &'a Term)) {
        for (coefficient, term) in &self.terms {
            visit(*coefficient, term);
            match term {
                Term::Cell(..) => {}
                Term::Product(left, right) => {
                    [left, right].into_iter().for_each(|factor| factor.for_each_term(visit));
                }
                Term::Power(base, _) => base.for_each_term(visit),
            }
        }
    }

    /// The degree, when the numbers that `is_column` picks come from fixed columns.
    fn degree(&self, is_column: &dyn Fn(usize) -> bool) -> u64 {
        let term = |(coefficient, term): &(usize, Term)| {
            u64::from(is_column(*coefficient))
                + match term {
                    Term::Cell(..) => 1,
                    Term::Product(left, right) => left.degree(is_column) + right.degree(is_column),
                    Term::Power(base, exponent) => base.degree(is_column) * exponent,
                }
        };
        self.terms.iter().map(term).max().unwrap_or(0)
    }
}

/// A coefficient from a fixed column adds a degree. Up to 3, that is free beside a lookup.
fn degree_limit<F>(uses: &[Use<F>]) -> u64 {
    uses.iter().map(|it| it.polynomial.degree(&|_| false)).fold(3, u64::max)
}

fn varies<F: Field>(uses: &[&Use<F>], number: usize) -> bool {
    uses.iter().any(|it| it.numbers[number] != uses[0].numbers[number])
}

/// Groups in the order of their first members, so that keys do not depend on a hasher's seed.
fn group_by<'a, T, K: Eq + Hash>(
    items: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for item in items {
        let position = *positions.entry(key(item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}
