//! The values that are left to a variable, if the statements near it make a quadratic equation, or
//! give a power of it.

use std::collections::HashMap;

use num_bigint::BigInt;

use super::solver::{INVERSION, Solver};
use crate::soundness::check::form::{element, modulus, unsigned};
use crate::soundness::check::system::{Item, System};
use crate::soundness::check::univariate::Functions;
use crate::soundness::element::Element;

/// How many variables are written as polynomials.
const MOST_VARIABLES: usize = 64;

/// The coefficients of 1, t and t².
type Quadratic<F> = [F; 3];

/// The roots of the first equation in `base` that is found.
pub(super) fn roots<F: Element>(solver: &mut Solver<'_, F>, base: usize) -> Option<Vec<F>> {
    let [c, b, a] = equation(solver, base)?;
    solver.work += INVERSION * if a == F::NIL { 1 } else { 8 };
    Some(match (a + a).inverse() {
        None => Vec::from_iter(b.inverse().map(|it| -c * it)),
        Some(half) => {
            let root = square_root(b * b - F::from(4) * a * c);
            root.into_iter().flat_map(|it| [it, -it]).map(|it| (it - b) * half).collect()
        }
    })
}

/// The value of `base` at which `power`, which is a·baseⁿ + b and permutes the field, has `value`.
pub(super) fn undo_power<F: Element>(
    system: &System<F>,
    [base, power]: [usize; 2],
    value: F,
) -> Option<F> {
    let polynomial = Functions::of(system, base).polynomials.remove(&power)?;
    let (&(degree, factor), p) = (polynomial.terms.first()?, modulus::<F>());
    let exponent = BigInt::from(degree).modinv(&(&p - 1))?;
    Some(element(
        &unsigned((value - polynomial.constant) * system.inverse(factor)).modpow(&exponent, &p),
    ))
}

fn equation<F: Element>(solver: &mut Solver<'_, F>, base: usize) -> Option<Quadratic<F>> {
    let system = solver.system;
    let (mut known, mut found) = (HashMap::from([(base, [F::NIL, F::UNIT, F::NIL])]), vec![base]);
    let mut reached: HashMap<usize, usize> = HashMap::new();
    for next in 0..MOST_VARIABLES {
        for &item in &system.uses[*found.get(next)?] {
            solver.work += 4;
            let polynomial = match item {
                Item::Equation(at) => {
                    let count = reached.entry(at).or_default();
                    *count += 1;
                    (*count + 1 >= solver.missing[at]).then(|| solve(solver, &known, at)).flatten()
                }
                Item::Product(at) => multiply(solver, &known, system.products[at]),
                Item::Relation(_) => None,
            };
            let Some((variable, polynomial)) = polynomial else { continue };
            match read(solver, &known, variable) {
                Some(old) if old == polynomial => {}
                Some(old) => return Some([0, 1, 2].map(|at| old[at] - polynomial[at])),
                None => {
                    known.insert(variable, polynomial);
                    found.push(variable);
                }
            }
        }
    }
    None
}

fn read<F: Element>(
    solver: &Solver<'_, F>,
    known: &HashMap<usize, Quadratic<F>>,
    variable: usize,
) -> Option<Quadratic<F>> {
    solver.values[variable].map(|it| [it, F::NIL, F::NIL]).or_else(|| known.get(&variable).copied())
}

/// The last variable of an equation that is no polynomial yet, or else any, from the others.
fn solve<F: Element>(
    solver: &mut Solver<'_, F>,
    known: &HashMap<usize, Quadratic<F>>,
    equation: usize,
) -> Option<(usize, Quadratic<F>)> {
    let mut sum = [solver.known_part(equation), F::NIL, F::NIL];
    let terms = &solver.system.equations[equation].terms;
    let open = || terms.iter().filter(|it| solver.values[it.0].is_none());
    let &(variable, factor) = open().find(|it| !known.contains_key(&it.0)).or(open().next())?;
    for (other, by) in open().filter(|it| it.0 != variable) {
        sum.iter_mut().zip(known.get(other)?).for_each(|(sum, &it)| *sum = *sum + *by * it);
    }
    Some((variable, sum.map(|it| -it * solver.system.inverse(factor))))
}

fn multiply<F: Element>(
    solver: &mut Solver<'_, F>,
    known: &HashMap<usize, Quadratic<F>>,
    [z, x, y]: [usize; 3],
) -> Option<(usize, Quadratic<F>)> {
    let [dividend, a, b] = [z, x, y].map(|it| read(solver, known, it));
    let (Some(a), Some(b)) = (a, b) else {
        let (divisor, quotient) = if a.is_some() { (x, y) } else { (y, x) };
        solver.work += INVERSION;
        let (dividend, inverse) = (dividend?, solver.values[divisor]?.inverse()?);
        return Some((quotient, dividend.map(|it| it * inverse)));
    };
    let mut product = [F::NIL; 5];
    for (i, j) in (0..3).flat_map(|i| (0..3).map(move |j| (i, j))) {
        product[i + j] = product[i + j] + a[i] * b[j];
    }
    (product[3..] == [F::NIL; 2]).then_some((z, [product[0], product[1], product[2]]))
}

/// By Tonelli and Shanks.
fn square_root<F: Element>(square: F) -> Option<F> {
    let order: BigInt = modulus::<F>() - 1;
    let power =
        |it: F, exponent: &BigInt| element::<F>(&unsigned(it).modpow(exponent, &modulus::<F>()));
    let is_square = |it: &F| power(*it, &(&order / 2)) != -F::UNIT;
    if square == F::NIL || square == F::UNIT {
        return Some(square);
    }
    is_square(&square).then_some(())?;
    let mut twos = order.trailing_zeros()?;
    let odd = &order >> twos;
    let mut generator = power((2..).map(F::from).find(|it| !is_square(it))?, &odd);
    let (mut root, mut rest) = (power(square, &((&odd + 1) / 2)), power(square, &odd));
    let squarings = |start: F| std::iter::successors(Some(start), |&it| Some(it * it));
    while rest != F::UNIT {
        let least = squarings(rest).take(twos as usize).position(|it| it == F::UNIT)? as u64;
        let step = squarings(generator).nth((twos - least - 1) as usize)?;
        (twos, generator, root, rest) = (least, step * step, root * step, rest * step * step);
    }
    Some(root)
}
