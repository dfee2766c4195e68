//! Finds a sum of digits that two range checks hold from both sides, such as a quotient or a root.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::derivation::{Derived, Knowledge, least_scale};
use super::surroundings::{Row, echelon, is_digit, nearby};
use crate::soundness::check::contradiction::{Contradiction, Fact};
use crate::soundness::check::form::{Form, signed};
use crate::soundness::check::multivariate::Unknown;
use crate::soundness::check::system::Item;
use crate::soundness::check::univariate::Functions;
use crate::soundness::element::Element;

/// Limits on the sums that are tried, and on the checks of each.
const MOST_CANDIDATES: usize = 6;
const MOST_CHECKS: usize = 6;
/// How many open terms a number in mixed radix may have.
const MOST_TERMS: usize = 12;

/// A form in digits near the equation `start`, and why it is greater in neither witness.
pub(super) fn find_order<F: Element>(
    known: &Knowledge<'_, F>,
    start: usize,
) -> Option<(Form<F>, Contradiction<F>)> {
    let is_bounded = |it: &usize| is_digit(known, *it) || known.sums.has(*it);
    let (equations, factors) = nearby(known, start);

    let factors = factors.into_iter().filter(is_bounded).map(Form::variable);
    let mut candidates = Vec::from_iter(factors.take(MOST_CANDIDATES));
    candidates.extend(groups(known, &equations).into_iter().take(MOST_CANDIDATES));
    let found = candidates.iter().find_map(|it| hold(known, &equations, it));
    found.or_else(|| leading_term(known, &equations, start))
}

/// A sum of digits whose square is determined by `product`, and is too small to wrap around.
pub(super) fn find_root<F: Element>(
    known: &Knowledge<'_, F>,
    product: usize,
) -> Option<(Form<F>, Contradiction<F>)> {
    let root = known.checker.system.products[product][1];
    let increase = Increase::of(known, &Form::variable(root))?;
    let mut difference = Derived::fact(known.checker, Fact::Product(product, true));
    difference.add(-F::UNIT, &Derived::fact(known.checker, Fact::Product(product, false)));
    increase.put_in(known, &mut difference);
    known.to_digits(&mut difference)?;
    let proof = known.out_of_range(&difference, Some(&increase.form))?;
    Some((increase.form, proof))
}

/// The term of the equation `start` whose step is more than all the others can make up for, as the
/// hours beside minutes and seconds. Each of those takes its tightest check on the side that counts.
fn leading_term<F: Element>(
    known: &Knowledge<'_, F>,
    equations: &[usize],
    start: usize,
) -> Option<(Form<F>, Contradiction<F>)> {
    let checker = known.checker;
    let open = BTreeSet::from_iter(checker.open(start));
    (open.len() <= MOST_TERMS && open.iter().all(|&it| known.sums.has(it))).then_some(())?;
    let rows = echelon(known, equations, &open);
    let is_check_of = |row: &Row<F>, term: usize| {
        row.open.coefficient(term) != F::NIL
            && row.open.variables().all(|it| it == term || is_digit(known, it))
    };
    open.iter().find_map(|&lead| {
        let increase = Increase::of(known, &Form::variable(lead))?;
        let is_negative = signed(checker.system.equations[start].coefficient(lead)) < 0.into();
        let sign = if is_negative { -F::UNIT } else { F::UNIT };
        let mut difference = Derived::combined(checker, &[(start, sign)], true);
        difference.add(-F::UNIT, &Derived::combined(checker, &[(start, sign)], false));
        increase.put_in(known, &mut difference);
        for (&term, is_second) in
            open.iter().filter(|&&it| it != lead).flat_map(|it| [(it, false), (it, true)])
        {
            let unknown = [if is_second { Unknown::Second(term) } else { Unknown::First(term) }];
            let checks = rows.iter().filter(|row| is_check_of(row, term)).take(MOST_CHECKS);
            let replaced = checks.map(|row| {
                let (mut check, mut replaced) =
                    (Derived::combined(checker, &row.origin.terms, is_second), difference.clone());
                known.expand(&mut check);
                replaced.reduce(checker, &unknown, &check);
                replaced
            });
            difference = replaced.max_by_key(|it| known.least_of_digits(it))?;
        }
        let proof = known.out_of_range(&difference, Some(&increase.form))?;
        Some((increase.form, proof))
    })
}

/// The assumption that a form in digits is greater in the second witness.
struct Increase<F> {
    form: Form<F>,
    /// Each part of the assumption, with the unknown that it takes out.
    parts: Vec<(Unknown, Derived<F>)>,
}

impl<F: Element> Increase<F> {
    /// `held` is a form in digits, or one variable that equals such a form.
    fn of(known: &Knowledge<'_, F>, held: &Form<F>) -> Option<Self> {
        let (checker, lead) = (known.checker, held.terms.first()?.0);
        let (definition, form) =
            if held.terms.len() == 1 { known.in_digits(lead)? } else { (Vec::new(), held.clone()) };
        form.variables().any(|it| !checker.is_determined[it]).then_some(())?;
        let assumptions = checker.increase(&form, &known.bounds(&form)?).into_iter().enumerate();
        let mut assumed =
            Vec::from_iter(assumptions.map(|(number, it)| Derived::assumed(number, it)));
        let [first, second] = [false, true].map(|it| Derived::combined(checker, &definition, it));
        assumed[0].add(F::UNIT, &second);
        assumed[0].add(-F::UNIT, &first);
        assumed.get_mut(2).into_iter().for_each(|lower| lower.add(F::UNIT, &first));
        let leads = [Unknown::Second(lead), Unknown::Gap, Unknown::First(lead)];
        Some(Self { form, parts: leads.into_iter().zip(assumed).collect() })
    }

    fn put_in(&self, known: &Knowledge<'_, F>, derived: &mut Derived<F>) {
        self.parts.iter().for_each(|(lead, by)| derived.reduce(known.checker, &[*lead], by));
        known.expand(derived);
    }
}

/// The sums of digits that occur only as a whole, nearest first. They need have no variable.
fn groups<F: Element>(known: &Knowledge<'_, F>, equations: &[usize]) -> Vec<Form<F>> {
    let system = &known.checker.system;
    let mut columns: BTreeMap<usize, Vec<(usize, F)>> = BTreeMap::new();
    let rows = echelon(known, equations, &BTreeSet::new());
    for (at, row) in rows.iter().enumerate().filter(|it| is_digit(known, it.1.pivot)) {
        row.open.terms.iter().for_each(|it| columns.entry(it.0).or_default().push((at, it.1)));
    }
    let (mut groups, mut places): (Vec<Vec<_>>, _) = (Vec::new(), HashMap::new());
    for (variable, column) in columns {
        let (weight, scale) = (column[0].1, system.inverse(column[0].1));
        let key = Vec::from_iter(column.into_iter().map(|it| (it.0, it.1 * scale)));
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push((variable, weight));
    }
    let mut nearness = HashMap::new();
    for (near, &at) in equations.iter().enumerate().rev() {
        nearness.extend(system.equations[at].variables().map(|it| (it, near)));
    }
    groups.sort_by_key(|group| group.iter().map(|it| nearness[&it.0]).min());
    let normalised = |terms: Vec<(usize, F)>| {
        let scale = least_scale(known.checker, &Vec::from_iter(terms.iter().map(|it| it.1)))?;
        Some(Form::new(terms, F::NIL).scaled(scale))
    };
    groups.into_iter().filter_map(normalised).collect()
}

/// Writes each range check in `held` alone, and looks for two that a greater value cannot both pass.
fn hold<F: Element>(
    known: &Knowledge<'_, F>,
    equations: &[usize],
    held: &Form<F>,
) -> Option<(Form<F>, Contradiction<F>)> {
    let (checker, lead) = (known.checker, held.terms.first()?.0);
    let (mut kept, mut products) = (BTreeSet::from_iter(held.variables()), BTreeMap::new());
    let increase = Increase::of(known, held)?;
    if held.terms.len() == 1 {
        products = products_of(known, lead);
        kept.extend(products.keys());
    }
    let rows = echelon(known, equations, &kept);
    let is_check = |row: &&Row<F>| {
        is_digit(known, row.pivot)
            && row.open.variables().any(|it| kept.contains(&it))
            && row.open.variables().all(|it| kept.contains(&it) || is_digit(known, it))
    };
    // A long check with two digits of one weight is an addition of words, and bounds nothing.
    let is_one_sum = |row: &&Row<F>| {
        let mut weights = HashSet::new();
        let mut others = row.open.terms.iter().filter(|it| !kept.contains(&it.0));
        others.all(|it| !weights.contains(&-it.1) && weights.insert(it.1))
            || row.open.terms.len() <= 8
    };
    let checks: Vec<_> =
        rows.iter().filter(is_check).filter(is_one_sum).take(MOST_CHECKS).collect();

    let write = |row: &Row<F>, is_second: bool| {
        let unknown = |it| [if is_second { Unknown::Second(it) } else { Unknown::First(it) }];
        let mut check = Derived::combined(checker, &row.origin.terms, is_second);
        for (&z, &at) in products.iter().filter(|it| row.open.coefficient(*it.0) != F::NIL) {
            check.reduce(
                checker,
                &unknown(z),
                &Derived::fact(checker, Fact::Product(at, is_second)),
            );
            for by in rows.iter().filter(|it| checker.system.products[at].contains(&it.pivot)) {
                let line = Derived::combined(checker, &by.origin.terms, is_second);
                check.reduce(checker, &unknown(by.pivot), &line);
            }
        }
        check
    };
    let [firsts, seconds] = [false, true].map(|is_second| {
        Vec::from_iter(checks.iter().map(|row| {
            let mut check = write(row, is_second);
            increase.put_in(known, &mut check);
            check
        }))
    });
    let mut pairs = seconds.iter().flat_map(|second| firsts.iter().map(move |it| (it, second)));
    let proof = pairs.find_map(|(first, second)| {
        let mut difference = second.clone();
        let term = worst_term(known, second, lead)?;
        let factor = checker.system.inverse(*first.value.0.get(term)?);
        difference.add(-second.coefficient(term) * factor, first);
        known.to_digits(&mut difference)?;
        known.out_of_range(&difference, Some(&increase.form))
    })?;
    Some((increase.form, proof))
}

/// The term that another check must cancel: the highest with `lead`, or else a determined one.
fn worst_term<'a, F: Element>(
    known: &Knowledge<'_, F>,
    check: &'a Derived<F>,
    lead: usize,
) -> Option<&'a Vec<Unknown>> {
    let terms = || check.value.0.keys().filter(|it| !it.contains(&Unknown::Gap));
    let is_determined =
        |it: &Unknown| matches!(*it, Unknown::First(it) if known.checker.is_determined[it]);
    let highest = terms().filter(|it| it.contains(&Unknown::First(lead))).max_by_key(|it| it.len());
    highest.or_else(|| terms().find(|it| it.iter().any(is_determined)))
}

/// The open products whose factors are determined or linear in `base`, each with its position.
fn products_of<F: Element>(known: &Knowledge<'_, F>, base: usize) -> BTreeMap<usize, usize> {
    let (checker, system) = (known.checker, &known.checker.system);
    let linear = Functions::of(system, base).linear();
    let product = |item: &Item| {
        let Item::Product(at) = *item else { return None };
        let [z, x, y] = system.products[at];
        let is_plain = |it: &usize| checker.is_determined[*it] || linear.contains(it);
        (!checker.is_determined[z] && [x, y].iter().all(is_plain)).then_some((z, at))
    };
    linear.iter().flat_map(|&it| &system.uses[it]).filter_map(product).collect()
}
