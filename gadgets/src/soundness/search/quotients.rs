//! Settles the case in which a divisor is zero: it is one of a selector's, or it cannot arise.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::basis::contradiction;
use super::derivation::{Derived, Knowledge, MOST_TERMS};
use super::elimination::{isolate, neighbours};
use super::prover::Prover;
use crate::soundness::check::contradiction::{Contradiction, Fact, is_never_zero};
use crate::soundness::check::form::Form;
use crate::soundness::check::multivariate::Unknown;
use crate::soundness::check::rules::Step;
use crate::soundness::check::system::Item;
use crate::soundness::check::univariate::Functions;
use crate::soundness::element::Element;

/// How many products deep the divisor and the dividend are written out.
const DEPTHS: [[usize; 2]; 6] = [[0, 0], [1, 0], [0, 1], [1, 1], [2, 1], [2, 2]];
/// A dividend with more terms is not used to shorten the divisor.
const MOST_LEADS: usize = 16;
/// How many variables may be left when both are written out.
const MOST_LEAVES: usize = 64;
/// How many products near a divisor are taken along.
const MOST_PRODUCTS: usize = 8;

/// Looks for an equation on the quotients of the divisors that are linear in `base`. It adds those
/// divisors to the ones that were `tried`.
pub(super) fn select<F: Element>(
    prover: &mut Prover<F>,
    base: usize,
    tried: &mut HashSet<usize>,
) -> Option<()> {
    let checker = &prover.checker;
    let mut divisors = BTreeMap::new();
    for divisor in Functions::of(&checker.system, base).linear() {
        tried.insert(divisor);
        for (z, quotient) in checker.multiples(divisor) {
            if checker.is_determined[z] && !checker.is_determined[quotient] {
                divisors.insert(quotient, divisor);
            }
        }
    }
    (divisors.len() > 1).then_some(())?;
    let start = divisors.keys().copied().collect();
    let equations = neighbours(checker, start, 4 * divisors.len() + 32, |_| true);
    let is_unknown = |it: usize| !checker.is_determined[it] && !divisors.contains_key(&it);
    let found = isolate(checker, &equations, is_unknown);
    found.into_iter().filter(|it| it.0.is_none()).find_map(|(_, multiples)| {
        let equation = prover.combine(multiples);
        let pairs = prover.checker.open(equation).into_iter().map(|it| (divisors[&it], it));
        let pairs = Some(Vec::from_iter(pairs)).filter(|it| !it.is_empty())?;
        prover.attempt(Step::Select { base, pairs, equation })
    })
}

/// Some divisors of `quotient`, and why they are not all zero. The first is that of `product`.
pub(super) fn find_quotient<F: Element>(
    known: &Knowledge<'_, F>,
    product: usize,
    [divisor, quotient]: [usize; 2],
) -> Option<(Vec<usize>, Contradiction<F>)> {
    let checker = known.checker;
    let others = checker.multiples(quotient).into_iter();
    let others = others
        .filter(|&(z, it)| it != divisor && checker.is_determined[z] && checker.is_determined[it]);
    let divisors =
        Vec::from_iter([divisor].into_iter().chain(others.map(|it| it.1)).take(MOST_PRODUCTS));
    let zero =
        |(number, &it)| Derived::assumed(number, checker.in_witness(&Form::variable(it), false));
    let zeros = Vec::from_iter(divisors.iter().enumerate().map(zero));

    let mut dividend = Derived::fact(checker, Fact::Product(product, false));
    dividend.reduce(checker, &[Unknown::First(divisor)], &zeros[0]);
    let by_range = || {
        let mut digits = zeros[0].clone();
        known.to_digits(&mut digits).and_then(|()| known.out_of_range(&digits, None))
    };
    let by_algebra = || {
        let found = by_dividend(known, &zeros[0], &dividend);
        let sum = found.or_else(|| by_neighbours(known, &divisors, zeros.clone()))?.sum;
        Some(Contradiction { sum, bounded: Vec::new() })
    };
    let proof = by_range().or_else(by_algebra)?;
    Some((divisors, proof))
}

/// Where the divisor is zero, so is the dividend. On a complete Edwards curve, the two together would
/// give a root of a constant that has none.
fn by_dividend<F: Element>(
    known: &Knowledge<'_, F>,
    zero: &Derived<F>,
    dividend: &Derived<F>,
) -> Option<Derived<F>> {
    let checker = known.checker;
    DEPTHS.into_iter().find_map(|[first, second]| {
        let mut both = [written_out(known, zero, first)?, written_out(known, dividend, second)?];
        relate_leaves(known, &mut both)?;
        let [a, b] = &both;
        let shortened = [(a, b), (b, a)].into_iter().filter(|it| it.1.value.0.len() <= MOST_LEADS);
        let shortened = shortened.flat_map(|(long, by)| {
            by.value.0.keys().filter(|lead| !lead.is_empty()).map(move |lead| {
                let mut rest = long.clone();
                rest.reduce(checker, lead, by);
                rest
            })
        });
        let mut candidates = both.iter().cloned().chain(shortened);
        candidates.find(|it| is_never_zero(&it.value, &HashMap::new(), None))
    })
}

/// Adds the nearest products to the `given` polynomials, as those of a test for zero.
fn by_neighbours<F: Element>(
    known: &Knowledge<'_, F>,
    divisors: &[usize],
    mut given: Vec<Derived<F>>,
) -> Option<Derived<F>> {
    let (checker, system) = (known.checker, &known.checker.system);
    let (mut near, mut items, mut next) = (divisors.to_vec(), HashSet::new(), 0);
    let most = given.len() + MOST_PRODUCTS;
    while let Some(&variable) = near.get(next).filter(|_| next < MOST_LEAVES && given.len() < most)
    {
        next += 1;
        for &item in system.uses[variable].iter().take(MOST_LEAVES).filter(|&&it| items.insert(it))
        {
            match item {
                Item::Product(at) if checker.is_determined[system.products[at][0]] => {
                    given.push(Derived::fact(checker, Fact::Product(at, false)))
                }
                Item::Equation(at) if system.equations[at].terms.len() <= MOST_LEADS => {}
                _ => continue,
            }
            let new = system.variables(item).into_iter().filter(|it| !near.contains(it));
            near.extend(Vec::from_iter(new.filter(|&it| checker.is_determined[it])));
        }
    }
    given.truncate(most);
    given.iter_mut().for_each(|it| known.expand(it));
    contradiction(checker, given)
}

/// Puts in the factors of products, and the sums between them, `depth` times.
fn written_out<F: Element>(
    known: &Knowledge<'_, F>,
    start: &Derived<F>,
    depth: usize,
) -> Option<Derived<F>> {
    let mut derived = start.clone();
    for _ in 0..depth {
        known.expand(&mut derived);
        let mut variables = Some(derived.variables()).filter(|it| it.len() <= MOST_LEAVES)?;
        // The earliest comes first, so that no factor is written out in the same round.
        variables.sort_by_key(|it| known.times.get(it));
        for variable in variables {
            if let Some(fact @ Fact::Product(..)) = known.definition(variable) {
                let by = Derived::fact(known.checker, fact);
                derived.reduce(known.checker, &[Unknown::First(variable)], &by);
            }
        }
    }
    (derived.value.0.len() <= MOST_TERMS).then_some(derived)
}

/// Replaces each variable that is linear in the others. Those of the first polynomial are kept
/// where there is a choice.
fn relate_leaves<F: Element>(known: &Knowledge<'_, F>, both: &mut [Derived<F>; 2]) -> Option<()> {
    let checker = known.checker;
    let mut leaves = both[0].variables();
    leaves.extend(both[1].variables().into_iter().filter(|it| !both[0].variables().contains(it)));
    (leaves.len() <= MOST_LEAVES).then_some(())?;

    // A row says that its expansion equals a form in leaves, which are written as second unknowns.
    let mut rows: Vec<(usize, Derived<F>)> = Vec::new();
    for leaf in leaves {
        let (own, mark) = (vec![Unknown::First(leaf)], vec![Unknown::Second(leaf)]);
        let mut row = Derived::combined(checker, &[], false);
        row.value.0.extend([(own.clone(), F::UNIT), (mark, -F::UNIT)]);
        known.expand(&mut row);
        rows.iter().for_each(|(pivot, by)| row.reduce(checker, &[Unknown::First(*pivot)], by));
        match row.variables().last() {
            Some(&pivot) => rows.push((pivot, row)),
            None => {
                let unmark = |it: Unknown| {
                    if let Unknown::Second(it) = it { Unknown::First(it) } else { it }
                };
                let terms = row.value.0.into_iter();
                row.value.0 =
                    terms.map(|it| (it.0.into_iter().map(unmark).collect(), it.1)).collect();
                both.iter_mut().for_each(|it| it.reduce(checker, &own, &row));
            }
        }
    }
    Some(())
}
