//! Polynomials that are zero, each with the sum of facts that shows it.

use std::collections::HashMap;

use num_bigint::BigInt;

use super::elimination::Multiples;
use super::ranges::Ranges;
use super::sums::Sums;
use crate::soundness::check::contradiction::{
    Contradiction, Fact, Interval, Sum, interval, is_never_zero,
};
use crate::soundness::check::form::{Form, modulus, signed};
use crate::soundness::check::multivariate::{Multivariate, Unknown};
use crate::soundness::check::rules::Checker;
use crate::soundness::check::system::Item;
use crate::soundness::element::Element;

/// How many definitions one expansion puts in, and how many terms a polynomial may then have.
const MOST_STEPS: usize = 128;
pub(super) const MOST_TERMS: usize = 2048;

#[derive(Clone)]
pub(super) struct Derived<F> {
    pub(super) value: Multivariate<F>,
    pub(super) sum: Sum<F>,
}

impl<F: Element> Derived<F> {
    pub(super) fn assumed(number: usize, value: Multivariate<F>) -> Self {
        Self {
            value,
            sum: Sum::from([(Fact::Assumption(number), Multivariate::constant(F::UNIT))]),
        }
    }

    pub(super) fn fact(checker: &Checker<F>, fact: Fact) -> Self {
        let sum = Sum::from([(fact, Multivariate::constant(F::UNIT))]);
        Self { value: checker.fact(fact, &[]), sum }
    }

    pub(super) fn combined(
        checker: &Checker<F>,
        multiples: &[(usize, F)],
        is_second: bool,
    ) -> Self {
        let mut sum = Self { value: Multivariate::new([]), sum: Sum::new() };
        for &(at, factor) in multiples {
            sum.add(factor, &Self::fact(checker, Fact::Equation(at, is_second)));
        }
        sum
    }

    pub(super) fn coefficient(&self, monomial: &[Unknown]) -> F {
        self.value.0.get(monomial).copied().unwrap_or(F::NIL)
    }

    /// Adds `factor·other`.
    pub(super) fn add(&mut self, factor: F, other: &Self) {
        self.add_product(&Multivariate::constant(factor), other);
    }

    pub(super) fn scaled(&self, factor: F) -> Self {
        self.times(&Multivariate::constant(factor))
    }

    pub(super) fn times(&self, factor: &Multivariate<F>) -> Self {
        let mut result = Self { value: Multivariate::new([]), sum: Sum::new() };
        result.add_product(factor, self);
        result
    }

    /// How many terms its sum of facts has.
    pub(super) fn size(&self) -> usize {
        self.sum.values().map(|it| it.0.len()).sum()
    }

    /// The variables of the first witness, in ascending order.
    pub(super) fn variables(&self) -> Vec<usize> {
        let first = |it: &Unknown| if let Unknown::First(it) = *it { Some(it) } else { None };
        let mut variables: Vec<_> = self.value.0.keys().flatten().filter_map(first).collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// Cancels the multiples of `lead`, which is a term of `by`.
    pub(super) fn reduce(&mut self, checker: &Checker<F>, lead: &[Unknown], by: &Self) {
        self.reduce_where(checker, lead, by, |_| true);
    }

    /// Like [`reduce`](Self::reduce), in some of the terms. It stops after a fourth power, or where
    /// the polynomial would grow too large.
    fn reduce_where(
        &mut self,
        checker: &Checker<F>,
        lead: &[Unknown],
        by: &Self,
        is_wanted: impl Fn(&[Unknown]) -> bool,
    ) {
        let Some(&factor) = by.value.0.get(lead) else { return };
        let scale = -checker.system.inverse(factor);
        for _ in 0..4 {
            let terms = self.value.0.iter().filter(|term| is_wanted(term.0));
            let times = terms.filter_map(|(it, &factor)| Some((divide(it, lead)?, factor * scale)));
            let times = Multivariate::new(times);
            if times.0.is_empty() || times.0.len() * by.value.0.len() > MOST_TERMS {
                return;
            }
            self.add_product(&times, by);
        }
    }

    fn add_product(&mut self, times: &Multivariate<F>, other: &Self) {
        self.value.add_product(times, &other.value);
        for (&fact, by) in &other.sum {
            self.sum.entry(fact).or_insert_with(|| Multivariate::new([])).add_product(times, by);
        }
    }
}

/// The factors of `monomial` that `other` lacks.
pub(super) fn less(monomial: &[Unknown], other: &[Unknown]) -> Vec<Unknown> {
    let mut rest = monomial.to_vec();
    for unknown in other {
        if let Some(at) = rest.iter().position(|it| it == unknown) {
            rest.remove(at);
        }
    }
    rest
}

fn divide(monomial: &[Unknown], by: &[Unknown]) -> Option<Vec<Unknown>> {
    by.iter().all(|it| monomial.contains(it)).then_some(())?;
    Some(less(monomial, by)).filter(|rest| rest.len() + by.len() == monomial.len())
}

/// What the search knows when it derives polynomials.
pub(super) struct Knowledge<'a, F> {
    pub(super) checker: &'a Checker<F>,
    pub(super) ranges: &'a Ranges,
    pub(super) sums: &'a Sums<F>,
    /// When each determined variable was found.
    pub(super) times: &'a HashMap<usize, usize>,
}

impl<F: Element> Knowledge<'_, F> {
    /// An equation or a product that gives a determined variable from earlier ones.
    pub(super) fn definition(&self, variable: usize) -> Option<Fact> {
        let (system, time) = (&self.checker.system, self.times.get(&variable)?);
        let is_earlier = |it: usize| self.times.get(&it).is_some_and(|it| it < time);
        system.uses[variable].iter().find_map(|&item| match item {
            Item::Equation(at) => (system.equations[at].variables())
                .all(|it| it == variable || is_earlier(it))
                .then_some(Fact::Equation(at, false)),
            Item::Product(at) => {
                let [z, x, y] = system.products[at];
                (z == variable && is_earlier(x) && is_earlier(y))
                    .then_some(Fact::Product(at, false))
            }
            Item::Relation(_) => None,
        })
    }

    /// Puts in the linear definitions of determined variables, from the latest back. The terms with
    /// the gap stay as they are.
    pub(super) fn expand(&self, derived: &mut Derived<F>) {
        let (is_wanted, mut before) = (|it: &[Unknown]| !it.contains(&Unknown::Gap), usize::MAX);
        for _ in 0..MOST_STEPS {
            let timed = derived.variables().into_iter();
            let timed = timed.filter_map(|it| Some((*self.times.get(&it)?, it)));
            let mut timed: Vec<_> = timed.filter(|it| it.0 < before).collect();
            timed.sort_unstable();
            let defined = |(time, variable)| match self.definition(variable)? {
                fact @ Fact::Equation(..) => Some((time, variable, fact)),
                _ => None,
            };
            let Some((time, variable, fact)) = timed.into_iter().rev().find_map(defined) else {
                return;
            };
            let by = Derived::fact(self.checker, fact);
            derived.reduce_where(self.checker, &[Unknown::First(variable)], &by, is_wanted);
            before = time;
        }
    }

    pub(super) fn in_digits(&self, variable: usize) -> Option<(Multiples<F>, Form<F>)> {
        self.sums.in_digits((&self.checker.system, self.ranges), variable)
    }

    /// Rewrites each sum of the first witness in its digits, unless some variable is no such sum.
    pub(super) fn to_digits(&self, derived: &mut Derived<F>) -> Option<()> {
        for variable in derived.variables() {
            if !self.ranges.columns.contains_key(&variable) {
                let by = Derived::combined(self.checker, &self.in_digits(variable)?.0, false);
                derived.reduce(self.checker, &[Unknown::First(variable)], &by);
            }
        }
        Some(())
    }

    /// The least and the greatest value of a form in digits.
    pub(super) fn bounds(&self, form: &Form<F>) -> Option<Interval> {
        let columns = form.variables().map(|it| self.ranges.columns.get(&it).copied());
        let ranges = self.checker.ranges(&columns.collect::<Option<Vec<_>>>()?)?;
        interval(&Multivariate::linear(form, Unknown::First), &ranges, None)
    }

    /// The least value of the constant and the digits in a linear polynomial.
    pub(super) fn least_of_digits(&self, derived: &Derived<F>) -> BigInt {
        let least = |(monomial, &factor): (&Vec<Unknown>, &F)| match monomial[..] {
            [] => Some(signed(factor)),
            [Unknown::First(it) | Unknown::Second(it)] => {
                let ends = self.checker.system.range(*self.ranges.columns.get(&it)?)?;
                ends.map(|end| signed(factor) * end).into_iter().min()
            }
            _ => None,
        };
        derived.value.0.iter().filter_map(least).sum()
    }

    /// A multiple of a polynomial in digits that its ranges keep from zero. `increased` is the form
    /// that the gap belongs to.
    pub(super) fn out_of_range(
        &self,
        derived: &Derived<F>,
        increased: Option<&Form<F>>,
    ) -> Option<Contradiction<F>> {
        let variable = |it: &Unknown| match *it {
            Unknown::First(it) | Unknown::Second(it) => Some(it),
            Unknown::Gap => None,
        };
        let variables = derived.value.0.keys().flatten().filter_map(variable);
        let variables = variables.chain(increased.into_iter().flat_map(Form::variables));
        let bounded: Vec<_> =
            variables.map(|it| self.ranges.columns.get(&it).copied()).collect::<Option<_>>()?;
        let ranges = self.checker.ranges(&bounded)?;
        let gap = increased.and_then(|it| self.bounds(it));
        let gap = gap.map(|[low, high]| [0.into(), high - low - 1]);

        let factors =
            Vec::from_iter(derived.value.0.iter().filter(|it| !it.0.is_empty()).map(|it| *it.1));
        let mut scales = [F::UNIT].into_iter().chain(least_scale(self.checker, &factors));
        let scale = scales.find(|&scale| {
            let terms =
                derived.value.0.iter().map(|(monomial, &it)| (monomial.clone(), it * scale));
            is_never_zero(&Multivariate::new(terms), &ranges, gap.as_ref())
        })?;
        Some(Contradiction { sum: derived.scaled(scale).sum, bounded })
    }
}

/// The inverse of that one of the `factors` by which they become the smallest integers.
pub(super) fn least_scale<F: Element>(checker: &Checker<F>, factors: &[F]) -> Option<F> {
    // Dividing by a multiple of the unit gives fractions, which are about as large as p.
    let mut unit = *factors.first()?;
    let size = |a: F, unit: F| signed(a * checker.system.inverse(unit)).bits();
    for &factor in factors {
        if size(factor, unit) + 1 > modulus::<F>().bits() / 2
            && size(unit, factor) < size(factor, unit)
        {
            unit = factor;
        }
    }
    Some(checker.system.inverse(unit))
}
