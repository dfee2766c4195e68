//! The dearer rules, tried on each statement in which something is determined.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::derivation::Knowledge;
use super::hints::tie_answer;
use super::order::{find_order, find_root};
use super::prover::Prover;
use super::quotients::{find_quotient, select};
use super::ranges::Ranges;
use super::strict::{Comparisons, strict_bits};
use super::sums::Sums;
use super::surroundings::separate;
use super::weights::determine_digits;
use crate::soundness::check::contradiction::Contradiction;
use crate::soundness::check::form::Form;
use crate::soundness::check::rules::Step;
use crate::soundness::check::system::Item;
use crate::soundness::element::Element;

pub(super) struct Further<F> {
    /// How many of the equations are the circuit's own.
    equations: usize,
    /// When each determined variable was found.
    times: HashMap<usize, usize>,
    pending: BTreeSet<Item>,
    /// The divisors that were tried in a selector since anything was last determined.
    selectors: HashSet<usize>,
    comparisons: OnceCell<Comparisons<F>>,
}

impl<F: Element> Further<F> {
    pub(super) fn new(equations: usize) -> Self {
        let (times, pending, selectors, comparisons) = Default::default();
        Self { equations, times, pending, selectors, comparisons }
    }

    /// Works on one statement, and says whether there was one.
    pub(super) fn try_next(
        &mut self,
        prover: &mut Prover<F>,
        ranges: &Ranges,
        sums: &Sums<F>,
    ) -> bool {
        let checker = &prover.checker;
        while let Some(&variable) = checker.determined.get(self.times.len()) {
            self.times.insert(variable, self.times.len());
            self.pending.extend(&checker.system.uses[variable]);
            self.selectors.clear();
        }
        let item = self.pending.pop_first();
        match item {
            Some(Item::Equation(at)) if at < self.equations && checker.open(at).len() > 1 => {
                self.equation(prover, ranges, sums, at)
            }
            Some(Item::Product(at)) => self.product(prover, ranges, sums, at),
            _ => None,
        };
        item.is_some()
    }

    fn equation(
        &self,
        prover: &mut Prover<F>,
        ranges: &Ranges,
        sums: &Sums<F>,
        at: usize,
    ) -> Option<()> {
        let is_bounded = |it: &usize| ranges.columns.contains_key(it) || sums.has(*it);
        prover.checker.open(at).iter().any(is_bounded).then_some(())?;
        let known = Knowledge { checker: &prover.checker, ranges, sums, times: &self.times };
        for (multiples, step) in strict_bits(&known, &self.comparisons, at) {
            let equation = prover.combine(multiples);
            if prover.attempt(step(equation)).is_some() {
                return Some(());
            }
        }

        let known = Knowledge { checker: &prover.checker, ranges, sums, times: &self.times };
        let Some((form, proof)) = find_order(&known, at) else {
            let mut rows = separate(&known, at).into_iter();
            return rows
                .find_map(|row| determine_digits(prover, ranges, &row.origin.terms, &row.open));
        };
        determine_held(prover, ranges, (form, proof))
    }

    fn product(
        &mut self,
        prover: &mut Prover<F>,
        ranges: &Ranges,
        sums: &Sums<F>,
        product: usize,
    ) -> Option<()> {
        let checker = &prover.checker;
        let [z, x, y] = checker.system.products[product];
        let (divisor, quotient) = if checker.is_determined[x] { (x, y) } else { (y, x) };
        let state = [z, divisor, quotient].map(|it| checker.is_determined[it]);
        if state == [true, false, false] && x == y {
            let known = Knowledge { checker, ranges, sums, times: &self.times };
            let found = find_root(&known, product)?;
            return determine_held(prover, ranges, found);
        }
        (state == [true, true, false] && !checker.idle.contains(&quotient)).then_some(())?;
        if checker.system.uses[quotient].len() == 1 && tie_answer(prover, z, divisor).is_some() {
            return Some(());
        }
        if !self.selectors.contains(&divisor)
            && select(prover, divisor, &mut self.selectors).is_some()
        {
            return Some(());
        }
        let known = Knowledge { checker: &prover.checker, ranges, sums, times: &self.times };
        let (divisors, proof) = find_quotient(&known, product, [divisor, quotient])?;
        prover.attempt(Step::Quotient { divisors, quotient, proof })
    }
}

/// Determines a form that is greater in neither witness, and then its digits.
fn determine_held<F: Element>(
    prover: &mut Prover<F>,
    ranges: &Ranges,
    (form, proof): (Form<F>, Contradiction<F>),
) -> Option<()> {
    let open = form.terms.iter().filter(|it| !prover.checker.is_determined[it.0]);
    let open = Form::new(open.copied().collect(), F::NIL);
    let definition = prover.checker.system.equations.len();
    prover.attempt(Step::Order { form, proof })?;
    determine_digits(prover, ranges, &[(definition, F::UNIT)], &open)
}
