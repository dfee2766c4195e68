//! The equations around one that has stalled, solved for their digits.

use std::collections::{BTreeSet, HashSet};

use super::derivation::Knowledge;
use crate::soundness::check::form::Form;
use crate::soundness::check::system::Item;
use crate::soundness::element::Element;

/// How many equations are taken, and how many combinations of them are offered as sums of digits.
const MOST_EQUATIONS: usize = 48;
const MOST_SUMS: usize = 4;
/// How many steps of running sums are taken beside those equations.
const MOST_STEPS: usize = 512;

/// An equation in reduced echelon form, with the equations that it combines.
#[derive(Clone)]
pub(super) struct Row<F> {
    pub(super) pivot: usize,
    pub(super) open: Form<F>,
    pub(super) origin: Form<F>,
}

/// The shortest combinations near `start` in which only digits are open. An optimiser may have mixed
/// several sums of digits, so that none of them has an equation of its own.
pub(super) fn separate<F: Element>(known: &Knowledge<'_, F>, start: usize) -> Vec<Row<F>> {
    let mut rows = echelon(known, &nearby(known, start).0, &BTreeSet::new());
    rows.retain(|row| {
        is_digit(known, row.pivot) && row.open.variables().all(|it| is_digit(known, it))
    });
    rows.truncate(2 * MOST_SUMS);
    let mut differences = Vec::new();
    for (a, b) in rows.iter().enumerate().flat_map(|(at, a)| rows[..at].iter().map(move |b| (a, b)))
    {
        let mut shared = b.open.terms.iter().map(|it| (a.open.coefficient(it.0), it.1));
        let Some((ours, theirs)) = shared.find(|it| it.0 != F::NIL) else { continue };
        let factor = -ours * known.checker.system.inverse(theirs);
        let (open, origin) =
            (a.open.clone().plus(factor, &b.open), a.origin.clone().plus(factor, &b.origin));
        differences.push(Row { pivot: a.pivot, open, origin });
    }
    rows.extend(differences);
    // The cheap rules have tried each long equation alone.
    rows.retain(|row| {
        row.origin
            .variables()
            .filter(|&at| known.checker.system.equations[at].terms.len() > 2)
            .count()
            > 1
    });
    rows.sort_by_key(|row| row.open.terms.len());
    rows.truncate(MOST_SUMS);
    rows
}

pub(super) fn is_digit<F>(known: &Knowledge<'_, F>, variable: usize) -> bool {
    known.ranges.columns.contains_key(&variable)
}

/// The equations that open variables lead to, and the open factors of squares and of products with
/// a determined factor.
pub(super) fn nearby<F: Element>(
    known: &Knowledge<'_, F>,
    start: usize,
) -> (Vec<usize>, Vec<usize>) {
    let (checker, system) = (known.checker, &known.checker.system);
    let (mut equations, mut factors, mut pending) = (vec![start], Vec::new(), checker.open(start));
    let mut items = HashSet::from([Item::Equation(start)]);
    equations.extend(as_digit(known, start).filter(|&it| items.insert(Item::Equation(it))));
    let (mut seen, mut next): (HashSet<_>, _) = (pending.iter().copied().collect(), 0);
    let mut steps = Vec::new();
    while let Some(&variable) = pending.get(next).filter(|_| equations.len() < MOST_EQUATIONS) {
        next += 1;
        for &item in &system.uses[variable] {
            match item {
                // A digit's short equations mostly say that it is one.
                Item::Equation(at) if is_digit(known, variable) && is_alias(known, at) => continue,
                Item::Equation(at) if steps.len() < MOST_STEPS && is_step(known, at) => {
                    steps.extend(items.insert(item).then_some(at));
                    let sums = checker.open(at).into_iter().filter(|&it| !is_digit(known, it));
                    pending.extend(sums.filter(|&it| seen.insert(it)));
                    continue;
                }
                Item::Equation(at) if items.insert(item) => {
                    equations.push(at);
                    equations
                        .extend(as_digit(known, at).filter(|&it| items.insert(Item::Equation(it))));
                }
                Item::Product(at) if items.insert(item) => {
                    let [z, x, y] = system.products[at];
                    match (checker.is_determined[x], checker.is_determined[y]) {
                        _ if system.values[z].is_some() => continue,
                        (true, false) => factors.push(y),
                        (false, true) => factors.push(x),
                        _ if x == y => factors.push(x),
                        _ if is_digit(known, variable) => continue,
                        _ => {}
                    }
                }
                _ => continue,
            }
            let others = system.variables(item).into_iter();
            pending.extend(others.filter(|&it| !checker.is_determined[it] && seen.insert(it)));
        }
    }
    equations.truncate(MOST_EQUATIONS);
    ([equations, steps].concat(), factors)
}

/// Whether an equation adds one digit to a running sum, as a backend with short gates must.
fn is_step<F: Element>(known: &Knowledge<'_, F>, at: usize) -> bool {
    let form = &known.checker.system.equations[at];
    form.terms.len() == 3
        && form.variables().any(|it| is_digit(known, it))
        && form.variables().any(|it| known.sums.is_defined_by(it, at))
}

/// The equation by which the form that equation `at` names is a digit, if it is one.
fn as_digit<F: Element>(known: &Knowledge<'_, F>, at: usize) -> Option<usize> {
    let system = &known.checker.system;
    let name = system.equations[at].variables().next_back().filter(|&it| !is_digit(known, it))?;
    system.uses[name].iter().take(4).find_map(|item| {
        let Item::Equation(at) = *item else { return None };
        let form = &system.equations[at];
        (form.terms.len() == 2 && form.variables().any(|it| is_digit(known, it))).then_some(at)
    })
}

/// Whether an equation has two variables, neither of which is in a longer one.
fn is_alias<F: Element>(known: &Knowledge<'_, F>, at: usize) -> bool {
    let system = &known.checker.system;
    let is_long =
        |item: &Item| matches!(*item, Item::Equation(at) if system.equations[at].terms.len() > 2);
    let mut others = system.equations[at].variables().filter(|&it| !is_digit(known, it));
    system.equations[at].terms.len() == 2 && !others.any(|it| system.uses[it].iter().any(is_long))
}

/// Eliminates the open variables that are not `kept`, and the digits among them last.
pub(super) fn echelon<F: Element>(
    known: &Knowledge<'_, F>,
    equations: &[usize],
    kept: &BTreeSet<usize>,
) -> Vec<Row<F>> {
    let checker = known.checker;
    let row = |&at: &usize| {
        let terms = checker.system.equations[at].terms.iter();
        let terms = terms.filter(|it| !checker.is_determined[it.0]).copied().collect();
        Row { pivot: usize::MAX, open: Form::new(terms, F::NIL), origin: Form::variable(at) }
    };
    let mut rows: Vec<_> = equations.iter().map(row).collect();
    for takes_digits in [false, true] {
        for at in 0..rows.len() {
            let is_free = |it: &&(usize, F)| {
                !kept.contains(&it.0) && (takes_digits || !is_digit(known, it.0))
            };
            let term = rows[at].open.terms.iter().rfind(is_free);
            let Some(&(pivot, factor)) = term.filter(|_| rows[at].pivot == usize::MAX) else {
                continue;
            };
            let scale = checker.system.inverse(factor);
            let by = Row {
                pivot,
                open: rows[at].open.scaled(scale),
                origin: rows[at].origin.scaled(scale),
            };
            for row in &mut rows {
                let factor = -row.open.coefficient(pivot);
                if factor != F::NIL {
                    row.open.eliminate(pivot, &by.open);
                    row.origin = row.origin.clone().plus(factor, &by.origin);
                }
            }
            rows[at] = by;
        }
    }
    rows
}
