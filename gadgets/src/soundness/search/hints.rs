//! Settles the hints that only serve a check: the flags of a comparison, and inverses.

use super::elimination::isolate;
use super::prover::Prover;
use super::ranges::Ranges;
use crate::soundness::check::canonical::Premises;
use crate::soundness::check::rules::Step;
use crate::soundness::check::system::{Item, System};
use crate::soundness::check::univariate::Functions;
use crate::soundness::element::Element;

/// Follows each chain of flags, which the products have in order.
pub(super) fn determine_flags<F: Element>(prover: &mut Prover<F>, ranges: &Ranges) {
    for at in 0..prover.checker.system.products.len() {
        let [z, x, y] = prover.checker.system.products[at];
        for (flag, rest) in [(x, y), (y, x)] {
            let checker = &prover.checker;
            if checker.system.values[z] == Some(F::NIL)
                && !(checker.is_determined[flag] || checker.is_determined[rest])
                && (checker.flags.contains(&flag) || not_zero(prover, ranges, flag).is_some())
            {
                fall(prover, flag, rest);
            }
        }
    }
}

/// Tries each open factor of a determined one as an inverse.
pub(super) fn find_inverses<F: Element>(prover: &mut Prover<F>) {
    for product in 0..prover.checker.system.products.len() {
        let checker = &prover.checker;
        let [_, x, y] = checker.system.products[product];
        if checker.is_determined[x] != checker.is_determined[y]
            && !(checker.idle.contains(&x) || checker.idle.contains(&y))
            && prover.attempt(Step::Inverse { product, equation: None }).is_none()
        {
            inverse_with_equation(prover, product);
        }
    }
}

/// Ties a product f·t to the answer of a test for zero, where that answer is written out as a sum in
/// both places. Only then does t show as an inverse.
pub(super) fn tie_answer<F: Element>(prover: &mut Prover<F>, z: usize, f: usize) -> Option<()> {
    let checker = &prover.checker;
    let answers = checker.annulled_by(f).into_iter().filter(|&it| checker.is_determined[it]);
    Vec::from_iter(answers).into_iter().find_map(|answer| {
        let system = &prover.checker.system;
        (!Functions::of(system, z).polynomials.contains_key(&answer)).then_some(())?;
        let equations = equations_of(system, z).chain(definition(system, answer)).collect();
        let equation = relate(prover, equations, &[z, answer], false)?;
        prover.attempt(Step::Adopt(vec![(equation, F::UNIT)]))
    })
}

fn not_zero<F: Element>(prover: &mut Prover<F>, ranges: &Ranges, variable: usize) -> Option<()> {
    let system = &prover.checker.system;
    let equations = definition(system, variable);
    let terms = system.equations[*equations.last()?].variables().rev().skip(1);
    let bounded = terms.map(|it| ranges.columns.get(&it).copied()).collect::<Option<_>>()?;
    let premises = Premises { equations, products: Vec::new(), bounded };
    prover.attempt(Step::NotZero { variable, premises })
}

fn fall<F: Element>(prover: &mut Prover<F>, flag: usize, rest: usize) -> Option<()> {
    let checker = &prover.checker;
    let mut nexts = checker.open(*definition(&checker.system, rest).last()?);
    nexts.retain(|&it| it != flag);
    let falls = |next| checker.annulled_by(next).into_iter().map(move |fall| (next, fall));
    for (next, fall) in Vec::from_iter(nexts.into_iter().flat_map(falls)) {
        if let Some(step) = relate_forms(prover, &[flag, next, fall], false)
            && let Some(gap) = relate_forms(prover, &[rest, fall], true)
            && prover.attempt(Step::Fall { flag, rest, gap, next: Some((next, step)) }).is_some()
        {
            return Some(());
        }
    }
    let gap = relate_forms(prover, &[flag, rest], true)?;
    prover.attempt(Step::Fall { flag, rest, gap, next: None })
}

/// Looks for a test g·y = w, and for an equation by which w is a multiple of g.
fn inverse_with_equation<F: Element>(prover: &mut Prover<F>, product: usize) -> Option<()> {
    let checker = &prover.checker;
    let linear = |variable| Functions::of(&checker.system, variable).linear().into_iter();
    let mut tests = linear(checker.system.products[product][0]).flat_map(|y| checker.multiples(y));
    let (w, g) = tests.find(|&(w, g)| checker.is_determined[w] && checker.is_determined[g])?;
    let mut equations = definition(&checker.system, g);
    equations.extend(linear(w).flat_map(|it| equations_of(&checker.system, it)));
    let equation = Some(relate(prover, equations, &[w, g], false)?);
    prover.attempt(Step::Inverse { product, equation })
}

/// Like [`relate`], from the definitions of the `variables`.
fn relate_forms<F: Element>(
    prover: &mut Prover<F>,
    variables: &[usize],
    takes_determined: bool,
) -> Option<usize> {
    let equations = variables.iter().flat_map(|&it| definition(&prover.checker.system, it));
    relate(prover, equations.collect(), variables, takes_determined)
}

/// Combines `equations` into one that has all the `variables`, and no others but perhaps some that
/// are determined.
fn relate<F: Element>(
    prover: &mut Prover<F>,
    mut equations: Vec<usize>,
    variables: &[usize],
    takes_determined: bool,
) -> Option<usize> {
    equations.sort_unstable();
    equations.dedup();
    let checker = &prover.checker;
    let may_stay = |it| variables.contains(&it) || takes_determined && checker.is_determined[it];
    let coefficient = |multiples: &[(usize, F)], variable| {
        let term = |&(at, factor): &(usize, F)| {
            factor * checker.system.equations[at].coefficient(variable)
        };
        multiples.iter().map(term).fold(F::NIL, |sum, term| sum + term)
    };
    let found = isolate(checker, &equations, |it| !may_stay(it)).into_iter();
    let (_, multiples) = found
        .filter(|it| it.0.is_none())
        .find(|(_, multiples)| variables.iter().all(|&it| coefficient(multiples, it) != F::NIL))?;
    Some(prover.combine(multiples))
}

/// The equations by which a variable stands for a linear form. The last one has the form's terms.
fn definition<F: Element>(system: &System<F>, variable: usize) -> Vec<usize> {
    let is_new = |&at: &usize| system.equations[at].variables().next_back() == Some(variable);
    let first = equations_of(system, variable).next().filter(is_new);
    let Some(at) = first.filter(|_| variable >= system.classes.len()) else { return Vec::new() };
    match system.equations[at].terms[..] {
        [(terms, _), _] => [vec![at], definition(system, terms)].concat(),
        _ => vec![at],
    }
}

fn equations_of<F: Element>(system: &System<F>, variable: usize) -> impl Iterator<Item = usize> {
    let equation = |item: &Item| if let Item::Equation(at) = *item { Some(at) } else { None };
    system.uses[variable].iter().filter_map(equation)
}
