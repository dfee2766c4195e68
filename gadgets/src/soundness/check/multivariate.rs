//! Polynomials in the variables of two witnesses.

use std::collections::BTreeMap;

use super::form::Form;
use crate::soundness::element::Element;

/// What a [`Multivariate`] is a polynomial in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unknown {
    /// A variable of the first witness.
    First(usize),
    /// A variable of the second witness.
    Second(usize),
    /// By how much more than 1 a sum is greater in the second witness.
    Gap,
}

/// Products of unknowns in ascending order, with coefficients other than zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Multivariate<F>(pub(crate) BTreeMap<Vec<Unknown>, F>);

impl<F: Element> Multivariate<F> {
    /// The sum of any terms.
    pub fn new(terms: impl IntoIterator<Item = (Vec<Unknown>, F)>) -> Self {
        let mut sum = Self(BTreeMap::new());
        terms.into_iter().for_each(|(monomial, factor)| sum.add_term(monomial, factor));
        sum
    }

    pub(crate) fn constant(value: F) -> Self {
        Self::new([(Vec::new(), value)])
    }

    pub(crate) fn linear(form: &Form<F>, unknown: impl Fn(usize) -> Unknown) -> Self {
        let terms = form.terms.iter().map(|&(variable, it)| (vec![unknown(variable)], it));
        Self::new(terms.chain([(Vec::new(), form.constant)]))
    }

    /// Adds `a·b`.
    pub(crate) fn add_product(&mut self, a: &Self, b: &Self) {
        for (left, &x) in &a.0 {
            b.0.iter().for_each(|(right, &y)| self.add_term([&left[..], right].concat(), x * y));
        }
    }

    fn add_term(&mut self, mut monomial: Vec<Unknown>, factor: F) {
        monomial.sort_unstable();
        let sum = self.0.remove(&monomial).unwrap_or(F::NIL) + factor;
        if sum != F::NIL {
            self.0.insert(monomial, sum);
        }
    }
}
