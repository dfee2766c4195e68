//! Finds the variables that have few values, and the powers that can be undone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::prover::Prover;
use crate::soundness::check::form::Form;
use crate::soundness::check::rules::{Step, permutes};
use crate::soundness::check::system::Column;
use crate::soundness::check::univariate::{Functions, Polynomial, degree, evaluate};
use crate::soundness::element::Element;

/// Roots are looked for among the integers up to this magnitude.
const LARGEST_ROOT: u32 = 64;

pub(super) struct Ranges {
    /// The variables that can be digits or parts of one.
    pub(super) columns: HashMap<usize, Column>,
    /// How many relations are lookups. The others come from roots.
    pub(super) lookups: usize,
    /// The variables of which a variable is an invertible power.
    pub(super) bases: HashMap<usize, Vec<usize>>,
}

impl Ranges {
    pub(super) fn find<F: Element>(prover: &mut Prover<F>, is_late: &dyn Fn() -> bool) -> Self {
        let lookups = prover.checker.system.relations.len();
        let mut ranges = Self { columns: HashMap::new(), lookups, bases: HashMap::new() };
        ranges.add_lookups(prover);
        ranges.add_polynomials(prover, is_late);
        ranges
    }

    /// Gives an open digit fewer values where a polynomial in it is looked up too, and says whether
    /// that happened.
    pub(super) fn narrow<F: Element>(
        &mut self,
        prover: &mut Prover<F>,
        is_late: &dyn Fn() -> bool,
    ) -> bool {
        let looked_up = self.columns.iter().filter(|it| it.1.relation < self.lookups);
        let looked_up: BTreeMap<_, _> = looked_up.map(|(&it, &column)| (it, column)).collect();
        let mut has_narrowed = false;
        for &variable in looked_up.keys().take_while(|_| !is_late()) {
            if prover.checker.is_determined[variable] {
                continue;
            }
            let others = Functions::of(&prover.checker.system, variable).polynomials.into_keys();
            for &other in others.filter(|&it| it != variable).filter_map(|it| looked_up.get(&it)) {
                let column = self.columns[&variable];
                let relation = prover.checker.system.relations.len();
                prover.attempt(Step::Narrow { column, other });
                let count = |relation| prover.checker.system.rows(relation).len();
                if count(relation) < count(column.relation) {
                    self.columns.insert(variable, Column { relation, ..column });
                    has_narrowed = true;
                }
            }
        }
        has_narrowed
    }

    fn add_lookups<F: Element>(&mut self, prover: &Prover<F>) {
        let system = &prover.checker.system;
        let count = |column| system.integers(column).map_or(usize::MAX, <[_]>::len);
        for (relation, lookup) in system.relations.iter().enumerate() {
            for (index, &variable) in lookup.variables.iter().enumerate() {
                let column = Column { relation, index };
                if count(column) < self.columns.get(&variable).map_or(usize::MAX, |&it| count(it)) {
                    self.columns.insert(variable, column);
                }
            }
        }
    }

    fn add_polynomials<F: Element>(&mut self, prover: &mut Prover<F>, is_late: &dyn Fn() -> bool) {
        let checker = &prover.checker;
        let factors: BTreeSet<_> =
            checker.system.products.iter().flat_map(|it| [it[1], it[2]]).collect();
        let (mut known_roots, mut known_powers, mut found, mut constant_powers) =
            (HashMap::new(), HashMap::new(), Vec::new(), Vec::new());
        for base in factors.into_iter().take_while(|_| !is_late()) {
            let Functions { polynomials, vanishing } = Functions::of(&checker.system, base);
            if !checker.multiples(base).iter().any(|it| polynomials.contains_key(&it.1)) {
                continue;
            }
            for (&power, it) in
                polynomials.iter().filter(|it| it.1.terms.len() == 1 && degree(it.1) > 1)
            {
                if *known_powers.entry(degree(it)).or_insert_with(|| permutes(it)) {
                    self.bases.entry(power).or_default().push(base);
                }
            }
            constant_powers.extend(vanishing.iter().any(permutes).then_some(base));
            let roots = |it| known_roots.entry(it).or_insert_with_key(small_roots).clone();
            if let Some(roots) = vanishing.into_iter().filter_map(roots).min_by_key(Vec::len) {
                found.push((base, roots, polynomials));
            }
        }

        for base in constant_powers {
            prover.attempt(Step::ConstantPower(base));
        }

        // The variable that explains the most others comes first, and they need no range of their own.
        // Among equals, one that counts from zero is likely to be the digit itself.
        let counts =
            |roots: &[F]| roots.iter().zip(0..).all(|(&root, count)| root == F::from(count));
        found.sort_by_key(|(base, roots, polynomials)| {
            (Reverse((polynomials.len(), counts(roots))), *base)
        });
        let mut covered = BTreeSet::new();
        for (base, roots, polynomials) in found {
            let relation = prover.checker.system.relations.len();
            if covered.contains(&base) || prover.attempt(Step::Roots { base, roots }).is_none() {
                continue;
            }
            for (index, (variable, polynomial)) in polynomials.into_iter().enumerate() {
                // What is linear in the base is better rewritten in it, like any other sum.
                if covered.insert(variable) && (variable == base || degree(&polynomial) > 1) {
                    self.columns.insert(variable, Column { relation, index });
                }
            }
        }
    }
}

/// All the roots with their multiplicities, if they are small.
fn small_roots<F: Element>(polynomial: &Polynomial<F>) -> Option<Vec<F>> {
    let (mut rest, mut roots) = (polynomial.clone(), Vec::new());
    (degree(polynomial) <= LARGEST_ROOT as usize).then_some(())?;
    for root in (0..=LARGEST_ROOT).map(F::from).flat_map(|it| [it, -it]) {
        while degree(&rest) > 0 && evaluate(&rest, root) == F::NIL {
            rest = divide(&rest, root);
            roots.push(root);
        }
    }
    (degree(&rest) == 0).then_some(roots)
}

/// The quotient by t − `root`.
fn divide<F: Element>(polynomial: &Polynomial<F>, root: F) -> Polynomial<F> {
    let (mut terms, mut carry) = (Vec::new(), F::NIL);
    for power in (1..=degree(polynomial)).rev() {
        carry = carry * root + polynomial.coefficient(power);
        terms.extend((power > 1).then_some((power - 1, carry)));
    }
    Form::new(terms, carry)
}
