//! A few steps of Buchberger's algorithm, in search of a polynomial that cannot be zero.

use std::collections::{HashMap, VecDeque};

use super::derivation::{Derived, less};
use crate::soundness::check::contradiction::is_never_zero;
use crate::soundness::check::multivariate::Multivariate;
use crate::soundness::check::rules::Checker;
use crate::soundness::element::Element;

/// Limits on the polynomials that are looked at, and on the terms and the degree of each.
const MOST_POLYNOMIALS: usize = 96;
const MOST_TERMS: usize = 32;
const HIGHEST_DEGREE: usize = 4;

/// A consequence of the polynomials `given` that no values make zero.
pub(super) fn contradiction<F: Element>(
    checker: &Checker<F>,
    given: Vec<Derived<F>>,
) -> Option<Derived<F>> {
    let (mut pending, mut basis) = (VecDeque::from(given), Vec::<(Vec<_>, Derived<F>)>::new());
    for _ in 0..MOST_POLYNOMIALS {
        let mut next = pending.pop_front()?;
        for (lead, by) in basis.iter().chain(&basis) {
            if next.value.0.len() <= MOST_TERMS {
                next.reduce(checker, lead, by);
            }
        }
        if is_never_zero(&next.value, &HashMap::new(), None) {
            return Some(next);
        }
        let lead = next.value.0.keys().max_by_key(|it| it.len()).cloned();
        let is_small = next.value.0.len() <= MOST_TERMS && next.size() <= 8 * MOST_TERMS;
        let Some(lead) = lead.filter(|_| is_small) else { continue };
        for (other, by) in basis.iter().filter(|it| it.0.iter().any(|it| lead.contains(it))) {
            let missing = less(other, &lead);
            if missing.len() + lead.len() <= HIGHEST_DEGREE {
                let mut multiple = next.times(&Multivariate::new([(missing, F::UNIT)]));
                multiple.reduce(checker, other, by);
                pending.push_back(multiple);
            }
        }
        basis.push((lead, next));
    }
    None
}
