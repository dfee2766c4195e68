//! Rewrites an equation on running sums as one on their digits.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use super::elimination::Multiples;
use super::ranges::Ranges;
use crate::soundness::check::form::Form;
use crate::soundness::check::system::{Column, Item, System};
use crate::soundness::element::Element;

/// The variables that are linear in digits.
pub(super) struct Sums<F> {
    /// Each one's rank, and the equation that gives it from digits and from sums of lower rank.
    definitions: HashMap<usize, (usize, usize)>,
    /// The equations among digits and sums that define none.
    pub(super) closing: Vec<usize>,
    counts: OnceCell<Vec<(Multiples<F>, Form<F>)>>,
}

impl<F: Element> Sums<F> {
    /// Takes the definition with the fewest digits, so that a running sum leads down to its own.
    pub(super) fn find(system: &System<F>, ranges: &Ranges) -> Self {
        let (definitions, closing, counts) = Default::default();
        let mut sums = Self { definitions, closing, counts };
        let mut missing: Vec<_> = system.equations.iter().map(|form| form.terms.len()).collect();
        let (mut sizes, mut is_reached) =
            (vec![0u64; missing.len()], vec![false; system.values.len()]);
        // A byte that is also a sum of three bits is taken as that sum, which has the smaller range.
        let size = |column: Column| match system.integers(column) {
            Some(values) if column.relation < ranges.lookups => values.len().ilog2().max(1).into(),
            _ => 1,
        };
        let mut pending: BinaryHeap<_> =
            ranges.columns.iter().map(|(&it, &column)| Reverse((size(column), None, it))).collect();
        while let Some(Reverse((size, definition, variable))) = pending.pop() {
            if std::mem::replace(&mut is_reached[variable], true) {
                sums.closing.extend(definition);
                continue;
            }
            if let Some(equation) = definition {
                sums.definitions.insert(variable, (sums.definitions.len(), equation));
            }
            for &item in &system.uses[variable] {
                let Item::Equation(at) = item else { continue };
                (missing[at], sizes[at]) = (missing[at] - 1, sizes[at].saturating_add(size));
                if missing[at] == 1 {
                    let last = system.equations[at].variables().find(|&it| !is_reached[it]);
                    pending.extend(last.map(|last| Reverse((sizes[at], Some(at), last))));
                }
            }
        }
        sums
    }

    pub(super) fn has(&self, variable: usize) -> bool {
        self.definitions.contains_key(&variable)
    }

    pub(super) fn is_defined_by(&self, variable: usize, equation: usize) -> bool {
        self.definitions.get(&variable).is_some_and(|it| it.1 == equation)
    }

    /// A digit or a sum as a form in digits, and the multiples of equations that add up to the
    /// variable less that form.
    pub(super) fn in_digits(
        &self,
        (system, ranges): (&System<F>, &Ranges),
        variable: usize,
    ) -> Option<(Multiples<F>, Form<F>)> {
        let Some(&(_, at)) = self.definitions.get(&variable) else {
            let is_digit = ranges.columns.contains_key(&variable);
            return is_digit.then(|| (Vec::new(), Form::variable(variable)));
        };
        let (multiples, digits) = self.unfold((system, ranges), at, |it| it != variable)?;
        let scale = system.inverse(system.equations[at].coefficient(variable));
        Some((
            multiples.into_iter().map(|it| (it.0, it.1 * scale)).collect(),
            digits.scaled(-scale),
        ))
    }

    /// The equations by which some digits add up to one, unfolded.
    pub(super) fn counts(&self, system: &System<F>, ranges: &Ranges) -> &[(Multiples<F>, Form<F>)] {
        self.counts.get_or_init(|| {
            let unfolded =
                self.closing.iter().filter_map(|&at| self.unfold((system, ranges), at, |_| true));
            let is_count = |sum: &Form<F>| {
                !sum.terms.is_empty() && sum.terms.iter().all(|it| it.1 == -sum.constant)
            };
            unfolded.filter(|it| is_count(&it.1)).collect()
        })
    }

    /// The multiples of equations that turn `equation` into one whose open variables are digits, and
    /// the open part of the result.
    pub(super) fn unfold(
        &self,
        (system, ranges): (&System<F>, &Ranges),
        equation: usize,
        is_open: impl Fn(usize) -> bool,
    ) -> Option<(Multiples<F>, Form<F>)> {
        let (mut multiples, mut digits) = (vec![(equation, F::UNIT)], Form::constant(F::NIL));
        let (mut pending, mut defined) = (BTreeMap::new(), None);
        loop {
            let &(at, factor) = multiples.last()?;
            let Form { terms, constant } = &system.equations[at];
            digits.constant = digits.constant + factor * *constant;
            for &(variable, coefficient) in
                terms.iter().filter(|it| is_open(it.0) && Some(it.0) != defined)
            {
                if ranges.columns.contains_key(&variable)
                    && !self.definitions.contains_key(&variable)
                {
                    digits.terms.push((variable, factor * coefficient));
                } else {
                    let &(rank, at) =
                        self.definitions.get(&variable).filter(|it| it.1 != equation)?;
                    let sum = pending.entry((rank, at, variable)).or_insert(F::NIL);
                    *sum = *sum + factor * coefficient;
                }
            }
            let Some(((_, at, variable), coefficient)) = pending.pop_last() else {
                return Some((multiples, Form::new(digits.terms, digits.constant)));
            };
            multiples.push((
                at,
                -coefficient * system.inverse(system.equations[at].coefficient(variable)),
            ));
            defined = Some(variable);
        }
    }
}
