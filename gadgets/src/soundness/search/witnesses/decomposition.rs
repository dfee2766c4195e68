//! The ways to write a known value in digits.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;

use super::super::schedule::Search;
use super::solver::{INVERSION, Solver};
use crate::soundness::check::form::{element, modulus, signed, unsigned};
use crate::soundness::element::Element;

/// How many of the integers that are congruent to the value are tried.
const MOST_INTEGERS: usize = 4;

/// A coefficient, and the least and the greatest value of its digit.
type Term<F> = (F, [i64; 2]);

/// A scale, and for each term its place in the list and its weight, from the greatest weight down.
type Weights<F> = Rc<(F, Vec<(usize, BigInt)>)>;

/// The weights of the sums that were met, of which a circuit has few different ones.
pub(super) struct Decompositions<F>(pub(super) HashMap<Vec<Term<F>>, Option<Weights<F>>>);

impl<F: Element> Decompositions<F> {
    /// The values of the digits for each integer, if what is open of `equation` is a positional sum.
    pub(super) fn of(
        &mut self,
        search: &Search<F>,
        solver: &mut Solver<'_, F>,
        equation: usize,
    ) -> Option<Vec<Vec<(usize, F)>>> {
        let (system, ranges) = (solver.system, &search.ranges);
        solver.work += system.equations[equation].terms.len();
        let is_open = |variable: usize| solver.values[variable].is_none();
        let (multiples, open) = search.sums.unfold((system, ranges), equation, is_open)?;
        let term = |it: &(usize, F)| Some((it.1, system.range(ranges.columns[&it.0])?));
        let terms: Vec<_> = open.terms.iter().map(term).collect::<Option<_>>()?;
        solver.work += 16 * (terms.len() + multiples.len());
        let weights = self
            .0
            .entry(terms.clone())
            .or_insert_with_key(|it| weigh(it, &mut solver.work))
            .clone()?;
        let (scale, weights) = &*weights;
        solver.work += 64 * terms.len();

        // Each digit is counted from the end of its range at which its term is least.
        let start = |at: usize, weight: &BigInt| terms[at].1[usize::from(*weight < BigInt::ZERO)];
        let known = multiples.iter().map(|&(at, factor)| factor * solver.known_part(at));
        let value = unsigned(-known.fold(F::NIL, |sum, term| sum + term) * *scale);
        let least: BigInt = weights.iter().map(|(at, weight)| weight * start(*at, weight)).sum();
        let p = modulus::<F>();
        let split = |mut rest: BigInt| {
            let mut digits = Vec::new();
            for (at, weight) in weights {
                let ([low, high], size) = (terms[*at].1, BigInt::from(weight.magnitude().clone()));
                let steps = (&rest / &size).min((high - low).into());
                rest -= &steps * size;
                let steps = if *weight < BigInt::ZERO { -steps } else { steps };
                digits.push((open.terms[*at].0, element(&(steps + start(*at, weight)))));
            }
            (rest == BigInt::ZERO).then_some(digits)
        };
        let first = (value - least).mod_floor(&p);
        Some((0..MOST_INTEGERS).map(|it| &first + &p * it).filter_map(split).collect())
    }
}

/// Tries the terms as the one of weight 1, until each weight is above all that the lower ones make.
fn weigh<F: Element>(terms: &[Term<F>], work: &mut usize) -> Option<Weights<F>> {
    let mut sizes = HashSet::new();
    terms.iter().all(|it| !sizes.contains(&-it.0) && sizes.insert(it.0)).then_some(())?;
    let mut units = terms.last().into_iter().chain(terms).take(1 + modulus::<F>().bits() as usize);
    let room = modulus::<F>() * 256;
    units.find_map(|unit| {
        let scale = unit.0.inverse()?;
        *work += INVERSION;
        [unsigned, signed].into_iter().find_map(|lift| {
            let (mut weights, mut total) = (Vec::new(), BigInt::ZERO);
            for (at, term) in terms.iter().enumerate() {
                let weight: BigInt = lift(term.0 * scale);
                *work += 8;
                total += BigInt::from(weight.magnitude().clone());
                (total < room).then_some(())?;
                weights.push((at, weight));
            }
            weights.sort_by(|a, b| a.1.magnitude().cmp(b.1.magnitude()));
            let mut below = BigInt::ZERO;
            for (at, weight) in &weights {
                let ([low, high], size) = (terms[*at].1, BigInt::from(weight.magnitude().clone()));
                (size > below).then_some(())?;
                below += size * (high - low);
            }
            weights.reverse();
            Some(Rc::new((scale, weights)))
        })
    })
}
