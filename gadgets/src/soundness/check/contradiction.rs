//! Whether an assumption about two witnesses leads to a polynomial that cannot be zero.

use std::collections::{BTreeMap, HashMap};

use num_bigint::BigInt;
use num_integer::Integer;

use super::form::{Form, element, modulus, signed, unsigned};
use super::multivariate::{Multivariate, Unknown};
use super::rules::Checker;
use super::system::Column;
use crate::soundness::element::Element;

/// A polynomial that is zero. A flag says that it is about the second witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    /// The equation at this position.
    Equation(usize, bool),
    /// z − x·y, for the product at this position.
    Product(usize, bool),
    /// The rule's assumption of this number.
    Assumption(usize),
}

/// Facts, each with the polynomial by which it is multiplied. Their sum is zero too.
pub type Sum<F> = BTreeMap<Fact, Multivariate<F>>;

/// A sum that cannot be zero.
#[derive(Clone, Debug)]
pub struct Contradiction<F> {
    /// The sum.
    pub sum: Sum<F>,
    /// The variables whose ranges count.
    pub bounded: Vec<Column>,
}

/// The least and the greatest of some integers.
pub(crate) type Interval = [BigInt; 2];

impl<F: Element> Checker<F> {
    /// A form in one witness. A determined variable has the same unknown in both.
    pub(crate) fn in_witness(&self, form: &Form<F>, is_second: bool) -> Multivariate<F> {
        Multivariate::linear(form, |it| match is_second && !self.is_determined[it] {
            true => Unknown::Second(it),
            false => Unknown::First(it),
        })
    }

    pub(crate) fn fact(&self, fact: Fact, assumptions: &[Multivariate<F>]) -> Multivariate<F> {
        match fact {
            Fact::Equation(at, is_second) => self.in_witness(&self.system.equations[at], is_second),
            Fact::Product(at, is_second) => {
                let [z, x, y] = self.system.products[at].map(|it| self.system.form(it));
                let [mut z, x, y] =
                    [z, x.scaled(-F::UNIT), y].map(|it| self.in_witness(&it, is_second));
                z.add_product(&x, &y);
                z
            }
            Fact::Assumption(at) => assumptions.get(at).cloned().unwrap_or(Multivariate::new([])),
        }
    }

    pub(super) fn total(&self, sum: &Sum<F>, assumptions: &[Multivariate<F>]) -> Multivariate<F> {
        let mut total = Multivariate::new([]);
        sum.iter().for_each(|(&fact, by)| total.add_product(by, &self.fact(fact, assumptions)));
        total
    }

    /// The assumption that `form` is greater in the second witness, by the gap and 1. If it has only
    /// two values, there is a second: the gap is 0, and a third: the first witness has the lower one.
    pub(crate) fn increase(&self, form: &Form<F>, [low, high]: &Interval) -> Vec<Multivariate<F>> {
        let gap = Multivariate::new([(vec![Unknown::Gap], F::UNIT)]);
        let mut sum = Multivariate::constant(-F::UNIT);
        let [first, second] = [false, true].map(|it| self.in_witness(form, it));
        for (sign, term) in [(F::UNIT, &second), (-F::UNIT, &first), (-F::UNIT, &gap)] {
            sum.add_product(&Multivariate::constant(sign), term);
        }
        let above = form.clone().plus(-F::UNIT, &Form::constant(element(low)));
        match high - low == 1.into() {
            true => vec![sum, gap, self.in_witness(&above, false)],
            false => vec![sum],
        }
    }

    /// Whether `form`, read as an integer, cannot be greater in one witness than in the other.
    pub(super) fn cannot_increase(&self, form: &Form<F>, proof: &Contradiction<F>) -> Option<()> {
        let ranges = self.ranges(&proof.bounded)?;
        let bounds = interval(&self.in_witness(form, false), &ranges, None)?;
        let total = self.total(&proof.sum, &self.increase(form, &bounds));
        let gap = [BigInt::ZERO, &bounds[1] - &bounds[0] - 1];
        is_never_zero(&total, &ranges, Some(&gap)).then_some(())
    }

    /// Whether the `variables` cannot all be zero.
    pub(super) fn cannot_vanish(
        &self,
        variables: &[usize],
        proof: &Contradiction<F>,
    ) -> Option<()> {
        let zeros = variables.iter().map(|&it| self.in_witness(&Form::variable(it), false));
        let total = self.total(&proof.sum, &Vec::from_iter(zeros));
        is_never_zero(&total, &self.ranges(&proof.bounded)?, None).then_some(())
    }

    pub(crate) fn ranges(&self, columns: &[Column]) -> Option<HashMap<usize, [i64; 2]>> {
        let range =
            |&it: &Column| self.system.range(it).map(|range| (self.system.variable(it), range));
        columns.iter().map(range).collect()
    }
}

pub(crate) fn is_never_zero<F: Element>(
    polynomial: &Multivariate<F>,
    ranges: &HashMap<usize, [i64; 2]>,
    gap: Option<&Interval>,
) -> bool {
    interval(polynomial, ranges, gap).is_some_and(|it| has_no_multiple(&it, &modulus::<F>()))
        || needs_missing_root(polynomial)
}

pub(super) fn has_no_multiple([low, high]: &Interval, modulus: &BigInt) -> bool {
    high.div_floor(modulus) < low.div_ceil(modulus)
}

/// Whether the polynomial is k + c·m², where −k·c is no square. That is Euler's criterion.
fn needs_missing_root<F: Element>(polynomial: &Multivariate<F>) -> bool {
    let [(one, &k), (square, &c)] = Vec::from_iter(polynomial.0.iter().take(3))[..] else {
        return false;
    };
    let p = modulus::<F>();
    one.is_empty()
        && square.chunks(2).all(|pair| matches!(pair, [a, b] if a == b))
        && unsigned(-k * c).modpow(&((&p - 1) / 2), &p) > 1.into()
}

/// Bounds on an integer that the polynomial is congruent to. Each power of the gap is multiplied in
/// last, so that a factor which is positive only as a whole counts as positive.
pub(crate) fn interval<F: Element>(
    polynomial: &Multivariate<F>,
    ranges: &HashMap<usize, [i64; 2]>,
    gap: Option<&Interval>,
) -> Option<Interval> {
    let mut by_power: BTreeMap<usize, Interval> = BTreeMap::new();
    for (monomial, &factor) in &polynomial.0 {
        let (mut term, mut power) = ([signed(factor), signed(factor)], 0);
        for unknown in monomial {
            match unknown {
                Unknown::First(it) | Unknown::Second(it) => {
                    term = times(&term, &ranges.get(it)?.map(BigInt::from))
                }
                Unknown::Gap => power += 1,
            }
        }
        add(by_power.entry(power).or_default(), &term);
    }
    let mut total = Interval::default();
    for (power, sum) in by_power {
        add(&mut total, &(0..power).try_fold(sum, |sum, _| Some(times(&sum, gap?)))?);
    }
    Some(total)
}

pub(super) fn add(sum: &mut Interval, term: &Interval) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term);
}

fn times([a, b]: &Interval, [c, d]: &Interval) -> Interval {
    let mut corners = [a * c, a * d, b * c, b * d];
    corners.sort();
    let [low, _, _, high] = corners;
    [low, high]
}
