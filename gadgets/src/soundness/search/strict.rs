//! Finds the comparison with p that some bits go through two at a time, as in circomlib.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use num_bigint::BigInt;

use super::derivation::{Derived, Knowledge, least_scale};
use super::elimination::Multiples;
use super::ranges::Ranges;
use super::sums::Sums;
use crate::soundness::check::comparison::{Bit, Comparison};
use crate::soundness::check::contradiction::Fact;
use crate::soundness::check::form::{Form, modulus, signed};
use crate::soundness::check::multivariate::Unknown;
use crate::soundness::check::rules::Step;
use crate::soundness::element::Element;

/// How many equations, and how many moduli for each, are tried on one list of bits.
const MOST_TRIES: usize = 4;

/// The equations among digits and products of two bits.
pub(super) struct Comparisons<F> {
    /// The position of each such product.
    products: HashMap<usize, usize>,
    equations: Vec<(Multiples<F>, Form<F>)>,
}

impl<F: Element> Comparisons<F> {
    fn find(known: &Knowledge<'_, F>) -> Self {
        let system = &known.checker.system;
        // A factor may be any multiple of a bit.
        let bit = |variable: usize| {
            let [(digit, _)] = known.in_digits(variable)?.1.terms[..] else { return None };
            Some(known.ranges.columns[&digit]).filter(|it| system.rows(it.relation).len() == 2)
        };
        // Sums are unfolded down to digits, so the products pass for digits here.
        let (mut columns, mut products) = (known.ranges.columns.clone(), HashMap::new());
        for (at, &[z, x, y]) in system.products.iter().enumerate() {
            if system.values[z].is_none()
                && let Some(column) = bit(x)
                && bit(y).is_some_and(|it| it.relation != column.relation)
            {
                columns.insert(z, column);
                products.insert(z, at);
            }
        }
        let ranges = Ranges { columns, lookups: known.ranges.lookups, bases: HashMap::new() };
        let sums = Sums::find(system, &ranges);
        let unfolded =
            sums.closing.iter().filter_map(|&at| sums.unfold((system, &ranges), at, |_| true));
        let is_long = |it: &(_, Form<F>)| it.1.terms.len() as u64 >= modulus::<F>().bits();
        Self { equations: unfolded.filter(is_long).collect(), products }
    }
}

/// Steps that may determine the bits of an equation. Each takes the position of a combination.
pub(super) fn strict_bits<F: Element>(
    known: &Knowledge<'_, F>,
    comparisons: &OnceCell<Comparisons<F>>,
    equation: usize,
) -> Vec<(Multiples<F>, impl FnOnce(usize) -> Step<F> + use<F>)> {
    let (checker, mut steps) = (known.checker, Vec::new());
    let unfolded = known
        .sums
        .unfold((&checker.system, known.ranges), equation, |it| !checker.is_determined[it]);
    let Some((multiples, open)) = unfolded else { return steps };
    let Some((unit, bits)) = powers_of_two(known, &open) else { return steps };

    let all = comparisons.get_or_init(|| Comparisons::find(known));
    let own: HashSet<_> = open.variables().collect();
    let compares = |(_, form): &&(_, Form<F>)| {
        form.variables().any(|it| own.contains(&it))
            && form.variables().any(|it| all.products.contains_key(&it))
    };
    for (sum, form) in all.equations.iter().filter(compares).take(MOST_TRIES) {
        for comparison in compare(known, all, (sum, form), &own).into_iter().flatten() {
            // The bits may count up or down.
            for sign in [false, true] {
                let scale = checker.system.inverse(if sign { -unit } else { unit });
                let bits = bits.iter().map(|&(column, it)| (column, it != sign)).collect();
                let comparison = comparison.clone();
                let step = move |equation| Step::StrictBits { equation, scale, bits, comparison };
                steps.push((multiples.clone(), step));
            }
        }
    }
    steps
}

/// The unit and the bits, if `open` is Σ ±2ⁱ·unit·bitᵢ with at least as many bits as p has.
fn powers_of_two<F: Element>(known: &Knowledge<'_, F>, open: &Form<F>) -> Option<(F, Vec<Bit>)> {
    (open.terms.len() as u64 >= modulus::<F>().bits()).then_some(())?;
    let by_weight: HashMap<_, _> = open.terms.iter().map(|it| (it.1, it.0)).collect();
    open.terms.iter().find_map(|&(_, unit)| {
        let weights = std::iter::successors(Some(unit), |&it| Some(it + it));
        let bit = |weight: F| {
            let found = [(weight, false), (-weight, true)].into_iter();
            let mut found =
                found.filter_map(|it| Some((known.ranges.columns[by_weight.get(&it.0)?], it.1)));
            found.next()
        };
        Some((unit, weights.take(open.terms.len()).map(bit).collect::<Option<_>>()?))
    })
}

/// The equation as a polynomial in digits, with each modulus that may show the result. That result
/// is a bit which the equation lacks, since it is constant.
fn compare<F: Element>(
    known: &Knowledge<'_, F>,
    all: &Comparisons<F>,
    (multiples, form): (&Multiples<F>, &Form<F>),
    own: &HashSet<usize>,
) -> Option<Vec<Comparison<F>>> {
    let checker = known.checker;
    let is_other = |it: &&(usize, F)| !own.contains(&it.0) && !all.products.contains_key(&it.0);
    let weights = Vec::from_iter(form.terms.iter().filter(is_other).map(|it| it.1));
    let scale = least_scale(checker, &weights)?;
    let mut derived = Derived::combined(checker, multiples, false).scaled(scale);
    for (z, &at) in form.variables().filter_map(|it| Some((it, all.products.get(&it)?))) {
        derived.reduce(
            checker,
            &[Unknown::First(z)],
            &Derived::fact(checker, Fact::Product(at, false)),
        );
    }
    known.to_digits(&mut derived)?;

    let mut alone = BTreeSet::from_iter(derived.variables().into_iter().chain(own.iter().copied()));
    let mut groups = Vec::new();
    for monomial in derived.value.0.keys() {
        if let [Unknown::First(a), Unknown::First(b)] = monomial[..] {
            (alone.remove(&a) && alone.remove(&b)).then_some(())?;
            groups.push(vec![a, b]);
        }
    }
    groups.extend(alone.into_iter().map(|it| vec![it]));
    let columns =
        |group: Vec<usize>| group.iter().map(|it| known.ranges.columns.get(it).copied()).collect();
    let groups: Vec<_> = groups.into_iter().map(columns).collect::<Option<_>>()?;

    let lengths: BTreeSet<_> = weights.iter().map(|&it| signed(it * scale).bits()).collect();
    let missing = lengths.iter().map(|it| it + 1).filter(|it| !lengths.contains(it));
    let comparison = |length| Comparison {
        sum: derived.sum.clone(),
        groups: groups.clone(),
        modulus: BigInt::from(1) << length,
    };
    Some(missing.take(MOST_TRIES).map(comparison).collect())
}
