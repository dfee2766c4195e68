//! Finds the digits of a sum, and integers for their weights.

use std::collections::{BTreeMap, HashSet};

use num_bigint::{BigInt, Sign};

use super::premises::premises;
use super::prover::Prover;
use super::ranges::Ranges;
use crate::soundness::check::canonical::Premises;
use crate::soundness::check::digits::Digit;
use crate::soundness::check::form::{Form, modulus, signed, small, unsigned};
use crate::soundness::check::rules::Step;
use crate::soundness::check::system::{Column, System};
use crate::soundness::element::Element;

/// In a short sum, the least weight may be up to this large.
const LARGEST_UNIT: u32 = 256;

/// Determines the digits in `open`, which is the open part of the sum of these `multiples`.
pub(super) fn determine_digits<F: Element>(
    prover: &mut Prover<F>,
    ranges: &Ranges,
    multiples: &[(usize, F)],
    open: &Form<F>,
) -> Option<()> {
    // A digit that is made here may count up or down. Only one way can show that a sum is below p.
    let likely = signed(open.terms.first()?.1).sign();
    for sign in [likely, -likely] {
        let mut all = multiples.to_vec();
        let terms = gather(prover, ranges, &mut all, open, sign)?;
        if weigh(prover, ranges, &all, &terms).is_some() {
            return Some(());
        }
        (all.len() > multiples.len()).then_some(())?;
    }
    None
}

/// Tries each of the `terms` as the one of least weight.
fn weigh<F: Element>(
    prover: &mut Prover<F>,
    ranges: &Ranges,
    multiples: &[(usize, F)],
    terms: &[(Column, F)],
) -> Option<()> {
    let mut equation = None;
    let units = if terms.len() <= 8 { LARGEST_UNIT } else { 1 };
    let units = (1..=units).take_while(|&unit| F::from(unit) != F::NIL);
    let mut seen = HashSet::new();
    let coefficients = Vec::from_iter(terms.iter().map(|it| it.1).filter(|&it| seen.insert(it)));
    for (unit, &coefficient) in units.flat_map(|unit| coefficients.iter().map(move |it| (unit, it)))
    {
        let scale = F::from(unit) * prover.checker.system.inverse(coefficient);
        let mut attempt = |prover: &mut Prover<F>, digits, premises| {
            let equation = *equation.get_or_insert_with(|| prover.combine(multiples.to_vec()));
            prover.attempt(Step::Digits { equation, scale, digits, premises })
        };
        if let Some(digits) = lift(&prover.checker.system, terms, 1, |it| signed(scale * it))
            && attempt(prover, digits, Premises::default()).is_some()
        {
            return Some(());
        }
        if unit == 1
            && let Some(digits) =
                lift(&prover.checker.system, terms, 256, |it| unsigned(scale * it))
            && is_positional(&prover.checker.system, &digits)
        {
            let premises = premises(&prover.checker, ranges, &digits);
            if attempt(prover, digits, premises).is_some() {
                return Some(());
            }
        }
    }
    None
}

/// Makes one digit of the terms that are functions of the same variable. Its weight gets `sign`.
fn gather<F: Element>(
    prover: &mut Prover<F>,
    ranges: &Ranges,
    multiples: &mut Vec<(usize, F)>,
    open: &Form<F>,
    sign: Sign,
) -> Option<Vec<(Column, F)>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &(variable, coefficient) in &open.terms {
        let column = ranges.columns[&variable];
        let apart = (column.relation < ranges.lookups).then_some(column.index);
        groups.entry((column.relation, apart)).or_default().push((column, coefficient));
    }
    let mut terms = Vec::new();
    for ((relation, _), group) in groups {
        let system = &prover.checker.system;
        if let [(column, coefficient)] = group[..]
            && system.range(column).is_some_and(|[low, _]| low == 0 || relation < ranges.lookups)
        {
            terms.push((column, coefficient));
            continue;
        }
        let value =
            |row: &Vec<F>| group.iter().fold(F::NIL, |sum, it| sum + it.1 * row[it.0.index]);
        let values: Vec<_> = system.rows(relation).iter().map(value).collect();
        let first = *values.first().filter(|&first| values.iter().any(|it| it != first))?;
        let units = group.iter().map(|it| it.1).chain(values.iter().map(|&it| it - first));
        let spread = |unit: F| {
            let integers = values.iter().map(|&it| small((it - first) * system.inverse(unit)));
            let integers: Vec<_> = integers.collect::<Option<_>>()?;
            Some((integers.iter().max()? - integers.iter().min()?, unit))
        };
        let (_, unit) =
            units.filter(|&it| it != F::NIL).filter_map(spread).min_by_key(|it| it.0)?;
        let unit = if signed(unit).sign() == sign { unit } else { -unit };
        // The digit counts from zero.
        let least = values.iter().min_by_key(|&&it| signed((it - first) * system.inverse(unit)))?;

        let form =
            Form::new(group.iter().map(|it| (system.variable(it.0), it.1)).collect(), -*least);
        let (form, index) =
            (form.scaled(system.inverse(unit)), system.relations[relation].variables.len());
        terms.push((Column { relation: system.relations.len(), index }, unit));
        multiples.push((system.equations.len(), -unit));
        prover.attempt(Step::Name { relation, form })?;
    }
    Some(terms)
}

/// The digits from the least significant up, if their sum spreads over less than `periods` times p.
fn lift<F: Element>(
    system: &System<F>,
    terms: &[(Column, F)],
    periods: u32,
    weight: impl Fn(F) -> BigInt,
) -> Option<Vec<Digit>> {
    let (mut room, mut digits) = (modulus::<F>() * periods, Vec::new());
    for &(column, coefficient) in terms {
        let ([low, high], weight) = (system.range(column)?, weight(coefficient));
        let spread = BigInt::from(weight.magnitude().clone()) * (high - low);
        room -= &spread;
        (room > BigInt::ZERO).then_some(())?;
        digits.push((spread, Digit { column, weight }));
    }
    digits.sort_by(|a, b| a.0.cmp(&b.0));
    Some(digits.into_iter().map(|it| it.1).collect())
}

/// Whether each weight is a multiple of the one before, and above all that the lower digits can make.
fn is_positional<F: Element>(system: &System<F>, digits: &[Digit]) -> bool {
    digits.windows(2).all(|pair| {
        let high = system.range(pair[0].column).map_or(0, |range| range[1]);
        &pair[1].weight % &pair[0].weight == BigInt::ZERO && pair[1].weight > &pair[0].weight * high
    })
}
