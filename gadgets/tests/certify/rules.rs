//! Each rule against brute force. Random circuits that need the rule are certified, damaged and
//! certified again, and the checker is also offered the proof of the one for the other. Each
//! counterexample is checked against the polynomials too.

use hashloom_gadgets::soundness::internal::{Checker, Column, Element, Fact, Step, Sum, search};
use hashloom_gadgets::soundness::{NotProved, determines};
use rand::rngs::StdRng;
use rand::seq::IndexedMutRandom;
use rand::{RngExt, SeedableRng};

use crate::certify::tiny::Polynomial::{self, Cell, Constant};
use crate::certify::tiny::{Circuit, Tiny};

const ROUNDS: usize = 300;

type Family = fn(&mut StdRng, i32) -> Circuit;
/// Whether a step is of the rule that a family is there for.
type Rule = fn(&str) -> bool;

fn check(family: Family, rule: Rule) {
    check_in::<11>(family, rule);
    check_in::<13>(family, rule);
}

fn check_in<const P: u32>(family: Family, rule: Rule) {
    let rng = &mut StdRng::seed_from_u64(P.into());
    let (mut uses, mut undetermined, mut asked, mut refuted) = (0, 0, 0, 0);
    for round in 0..ROUNDS {
        let circuit = family(rng, P as i32);
        let Some((constraints, ..)) = circuit.solve::<P>() else { continue };
        let cells = Vec::from_iter(0..circuit.cells);
        let steps = search(Checker::new(&constraints, &circuit.inputs), &cells);
        uses += steps.iter().filter(|step| rule(&format!("{step:?}"))).count();

        for circuit in [damaged(&circuit, rng), damaged(&circuit, rng), circuit] {
            let Some((constraints, is_determined, has_no_choice)) = circuit.solve::<P>() else {
                continue;
            };
            let mut checker = Checker::new(&constraints, &circuit.inputs);
            for step in &steps {
                _ = exists(step, checker.counts()) && checker.apply(step);
            }
            if !has_no_choice {
                assert!(checker.loose(&[]).is_some(), "{circuit:?} by {steps:?}");
            }
            let mut afresh = Checker::new(&constraints, &circuit.inputs);
            let own_steps = search(Checker::new(&constraints, &circuit.inputs), &cells);
            assert!(own_steps.iter().all(|step| afresh.apply(step)));
            assert!(has_no_choice || afresh.loose(&[]).is_some(), "{circuit:?}");
            let free = Vec::from_iter(cells.iter().copied().filter(|&cell| !is_determined[cell]));
            for &cell in &free {
                assert!(!checker.has_determined(cell), "cell {cell} of {circuit:?} by {steps:?}");
                assert!(!afresh.has_determined(cell), "cell {cell} of {circuit:?}");
            }
            undetermined += free.len();

            let Some(&cell) = free.get(round / 4 % cells.len()).filter(|_| round % 4 == 0) else {
                continue;
            };
            asked += 1;
            match determines(&constraints, &circuit.inputs, &[cell]).unwrap_err() {
                NotProved::Refuted { counterexample, .. } => {
                    let [a, b] = counterexample.witnesses::<Tiny<P>>().unwrap();
                    assert!(circuit.holds_for(&a) && circuit.holds_for(&b), "{circuit:?}");
                    assert!(a[cell] != b[cell] && circuit.inputs.iter().all(|&it| a[it] == b[it]));
                    refuted += 1;
                }
                other => assert!(matches!(other, NotProved::Undetermined { .. })),
            }
        }
    }
    assert!(uses >= 10 && undetermined >= 10, "{uses} uses, {undetermined} undetermined cells");
    assert!(2 * refuted >= asked, "{refuted} of {asked} have a counterexample");
}

/// The circuit with another number somewhere, or less one constraint or input.
fn damaged(circuit: &Circuit, rng: &mut StdRng) -> Circuit {
    let mut circuit = circuit.clone();
    match (rng.random_range(0..6), circuit.zeros.choose_mut(rng)) {
        (0, _) => circuit.inputs.truncate(circuit.inputs.len() - 1),
        (1, Some(zero)) => *zero = Constant(0),
        (2, _) if !circuit.table.is_empty() => {
            circuit.table.push([0; 2].map(|_| rng.random_range(0..11)))
        }
        (_, Some(zero)) => zero
            .constants()
            .choose_mut(rng)
            .into_iter()
            .for_each(|it| **it = rng.random_range(0..13)),
        _ => {}
    }
    circuit
}

/// Whether all that a step names is there.
fn exists<F: Element>(
    step: &Step<F>,
    [variables, equations, products, relations]: [usize; 4],
) -> bool {
    let is_column = |column: &Column| column.relation < relations;
    let has_facts = |sum: &Sum<F>| {
        sum.keys().all(|fact| match *fact {
            Fact::Equation(at, _) => at < equations,
            Fact::Product(at, _) => at < products,
            Fact::Assumption(_) => true,
        })
    };
    match step {
        Step::Combine(multiples) | Step::Adopt(multiples) => {
            multiples.iter().all(|it| it.0 < equations)
        }
        Step::Solve(at) => *at < equations,
        Step::Multiply(at) => *at < products,
        Step::Power { base, .. } | Step::ConstantPower(base) | Step::Roots { base, .. } => {
            *base < variables
        }
        Step::Name { relation, .. } | Step::LookUp(relation) => *relation < relations,
        Step::Digits { equation, digits, premises, .. } => {
            premises.equations.iter().chain([equation]).all(|&at| at < equations)
                && premises.products.iter().all(|&at| at < products)
                && digits.iter().map(|it| &it.column).chain(&premises.bounded).all(is_column)
        }
        Step::OneHot { bits, sum, position } => {
            *sum.max(position) < equations && bits.iter().all(is_column)
        }
        Step::Divide { divisor, equation, .. } => {
            *divisor < variables && equation.is_none_or(|at| at < equations)
        }
        Step::NotZero { premises, .. } => {
            premises.equations.iter().all(|&at| at < equations)
                && premises.bounded.iter().all(is_column)
        }
        Step::Fall { flag, gap, next, .. } => {
            *flag < variables
                && *gap < equations
                && next.is_none_or(|(next, step)| next < variables && step < equations)
        }
        Step::Inverse { product, equation } => {
            *product < products && equation.is_none_or(|at| at < equations)
        }
        Step::Narrow { column, other } => is_column(column) && is_column(other),
        Step::Select { base, equation, .. } => *base < variables && *equation < equations,
        Step::Quotient { divisors, proof, .. } => {
            divisors.iter().all(|&it| it < variables)
                && has_facts(&proof.sum)
                && proof.bounded.iter().all(is_column)
        }
        Step::Order { proof, .. } => has_facts(&proof.sum) && proof.bounded.iter().all(is_column),
        Step::StrictBits { equation, bits, comparison, .. } => {
            *equation < equations
                && has_facts(&comparison.sum)
                && bits
                    .iter()
                    .map(|it| &it.0)
                    .chain(comparison.groups.iter().flatten())
                    .all(is_column)
        }
    }
}

/// A circuit whose last cell is its input.
fn circuit(cells: usize, zeros: Vec<Polynomial>) -> Circuit {
    Circuit { cells, inputs: vec![cells - 1], zeros, ..Circuit::default() }
}

fn sum(weights: impl IntoIterator<Item = i32>) -> Polynomial {
    (0..).zip(weights).fold(Constant(0), |sum, (cell, weight)| sum + Constant(weight) * Cell(cell))
}

fn below(cell: usize, count: i32) -> Polynomial {
    (1..count).fold(Cell(cell), |product, root| product * (Cell(cell) + Constant(-root)))
}

fn random(rng: &mut StdRng, count: usize, p: i32) -> Vec<i32> {
    (0..count).map(|_| rng.random_range(0..p)).collect()
}

#[test]
fn equations_and_products() {
    let family: Family = |rng, p| {
        let mut zeros: Vec<_> =
            (0..2).map(|_| sum(random(rng, 2, p)) + Cell(3) * Cell(3)).collect();
        zeros.push(Cell(0) * (Cell(1) + Constant(1)) - Constant(rng.random_range(0..3)) * Cell(2));
        circuit(4, zeros)
    };
    check(family, |step| step.starts_with("Combine"));
    check(family, |step| step.starts_with("Multiply"));
}

#[test]
fn powers() {
    let family: Family = |rng, p| {
        let base = Cell(0) + Constant(rng.random_range(0..p));
        let power = (1..rng.random_range(2..9)).fold(base.clone(), |power, _| power * base.clone());
        circuit(3, vec![power - Cell(1), Cell(1) + Constant(0) * Cell(0) - Cell(2)])
    };
    check(family, |step| step.starts_with("Power"));
}

#[test]
fn constant_powers() {
    let family: Family = |rng, p| {
        let power = (1..rng.random_range(2..9)).fold(Cell(0), |power, _| power * Cell(0));
        circuit(2, vec![power - Constant(rng.random_range(0..p))])
    };
    check(family, |step| step.starts_with("ConstantPower"));
}

#[test]
fn lookups() {
    let family: Family = |rng, p| {
        let table = (0..5).map(|_| [0; 2].map(|_| rng.random_range(0..p))).collect();
        Circuit { lookups: vec![[0, 1], [2, 1]], table, ..circuit(3, Vec::new()) }
    };
    check(family, |step| step.starts_with("LookUp"));
}

#[test]
fn digits() {
    let family: Family = |rng, _| {
        let mut zeros: Vec<_> = (0..3).map(|cell| below(cell, rng.random_range(2..4))).collect();
        let weights = [1, rng.random_range(-3..4), rng.random_range(2..7)];
        zeros.push(sum(weights) - Cell(3));
        circuit(4, zeros)
    };
    check(family, |step| step.starts_with("Digits"));
    check(family, |step| step.starts_with("Roots"));
}

#[test]
fn digits_that_are_polynomials() {
    let family: Family = |rng, p| {
        let digit = sum(random(rng, 1, p)) + Constant(rng.random_range(0..p)) * Cell(0) * Cell(0);
        circuit(
            3,
            vec![
                below(0, 3),
                below(1, 2),
                digit + Constant(rng.random_range(3..7)) * Cell(1) - Cell(2),
            ],
        )
    };
    check(family, |step| step.starts_with("Name"));
}

/// Four bits, and products that keep them at or below a bound that is near p.
#[test]
fn canonical_digits() {
    let family: Family = |rng, p| {
        let (bound, mut is_level) = (p + rng.random_range(-3..2), Constant(1));
        let mut zeros: Vec<_> = (0..4).map(|cell| below(cell, 2)).collect();
        for place in (0..4).rev() {
            let both = is_level.clone() * (Cell(place) + Constant(0));
            if bound >> place & 1 == 1 { is_level = both } else { zeros.push(both) }
        }
        zeros.push(sum([1, 2, 4, 8]) - Cell(4));
        circuit(5, zeros)
    };
    check(family, |step| step.starts_with("Digits") && step.matches("Digit {").count() == 4);
}

/// Two digits of radix 4. If the high one is as in p, a hint shows that the low one is small.
#[test]
fn canonical_digits_with_a_hint() {
    let family: Family = |rng, p| {
        let gap = Cell(1) + Constant(-(p / 4));
        let is_small = below(0, rng.random_range(1..4)) * (gap * Cell(2) + Constant(-1));
        circuit(4, vec![below(0, 4), below(1, p / 4 + 1), is_small, sum([1, 4]) - Cell(3)])
    };
    check(family, |step| step.starts_with("Digits"));
}

#[test]
fn one_bit_of_several() {
    let family: Family = |rng, p| {
        let mut zeros: Vec<_> = (0..5).map(|cell| below(cell, 2)).collect();
        zeros.extend([sum([1; 5]) + Constant(-1), sum(random(rng, 5, p)) - Cell(5)]);
        circuit(6, zeros)
    };
    check(family, |step| step.starts_with("OneHot"));
}

#[test]
fn quotients() {
    let test_for_zero: Family = |rng, p| {
        let answer =
            Cell(2) * Cell(0) + Constant(0) * Cell(0) + Cell(1) + Constant(rng.random_range(0..p));
        circuit(3, vec![answer, Cell(2) * Cell(1) + Constant(0)])
    };
    check(test_for_zero, |step| step.starts_with("Divide") && step.contains("Some"));
    let division: Family = |rng, _| {
        let inverse = Cell(2) * Cell(0) + Constant(rng.random_range(0..3));
        circuit(3, vec![inverse, Cell(2) * Cell(1) - Cell(2) * Cell(2)])
    };
    check(division, |step| step.starts_with("Divide") && step.contains("None"));
}

/// A flag that starts at a digit plus a constant, and falls at the first of two gaps that is not zero.
#[test]
fn flags() {
    let family: Family = |rng, p| {
        let first = Cell(2) + Constant(rng.random_range(0..p));
        let fall = Constant(1) * Cell(3) - first.clone();
        let zeros = vec![
            below(2, rng.random_range(2..5)),
            (Cell(3) + Constant(0)) * fall.clone() + Constant(0),
            first * (Constant(rng.random_range(0..3)) * Cell(0) + fall) + Constant(0),
            Cell(3) * (Cell(1) - Cell(3)) + Constant(0),
        ];
        Circuit { inputs: vec![0, 1], ..circuit(4, zeros) }
    };
    check(family, |step| step.starts_with("NotZero"));
    check(family, |step| step.starts_with("Fall") && step.contains("Some"));
    check(family, |step| step.starts_with("Fall") && step.contains("None"));
}

/// The inverse of one input is needed unless the other is zero. A third constraint may use it too.
#[test]
fn inverses() {
    let family: Family = |rng, p| {
        let tested = Cell(rng.random_range(0..2));
        let test = match rng.random() {
            true => tested.clone() * Cell(3) - Constant(rng.random_range(0..p)) * tested,
            false => tested * (Cell(3) + Constant(rng.random_range(0..p))),
        };
        let [a, b] = [0; 2].map(|_| Cell(rng.random_range(0..4)));
        let zeros = vec![
            Cell(0) * Cell(2) - Cell(3) + Constant(0),
            test + Constant(0),
            match rng.random() {
                true => a * (b + Constant(rng.random_range(0..2))) + Constant(0),
                false => Constant(0),
            },
        ];
        Circuit { inputs: vec![0, 1], ..circuit(4, zeros) }
    };
    check(family, |step| step.starts_with("Inverse") && step.contains("Some"));
    check(family, |step| step.starts_with("Inverse") && step.contains("None"));
}

/// The answer of a test for zero is a sum of two cells, in both of its products.
#[test]
fn an_inverse_whose_answer_has_no_cell() {
    let family: Family = |rng, p| {
        let answer = Cell(1) + Constant(rng.random_range(1..p)) * Cell(3) + Constant(0);
        let zeros =
            vec![Cell(2) * Cell(0) + answer.clone() + Constant(-1), Cell(2) * answer + Constant(0)];
        Circuit { inputs: vec![2, 3], ..circuit(4, zeros) }
    };
    check(family, |step| step.starts_with("Adopt"));
}

/// A digit is looked up, and so is a multiple of it. Only both keep it below the next weight.
#[test]
fn two_lookups_of_one_digit() {
    let family: Family = |rng, _| {
        let table = (0..rng.random_range(3..6)).map(|it| [it; 2]).collect();
        let shifted = Constant(rng.random_range(2..5)) * Cell(0) + Constant(0) - Cell(2);
        let zeros = vec![shifted, sum([1, rng.random_range(2..4)]) - Cell(3)];
        Circuit { lookups: vec![[0, 0], [1, 1], [2, 2]], table, ..circuit(4, zeros) }
    };
    check(family, |step| step.starts_with("Narrow"));
}

#[test]
fn selectors() {
    let family: Family = |rng, p| {
        let mut line =
            || Constant(rng.random_range(1..3)) * Cell(3) + Constant(rng.random_range(0..p));
        let mut zeros: Vec<_> = (0..3).map(|cell| Cell(cell) * line() + Constant(0)).collect();
        zeros.push(sum(random(rng, 3, p)) + Constant(-1));
        circuit(4, zeros)
    };
    check(family, |step| step.starts_with("Select"));
}

#[test]
fn divisors_that_are_never_zero() {
    fn of_two_inputs(cells: usize, zeros: Vec<Polynomial>) -> Circuit {
        Circuit { inputs: vec![0, 1], ..circuit(cells, zeros) }
    }
    let edwards: Family = |rng, p| {
        let divisor = Constant(1) + Constant(rng.random_range(1..p)) * Cell(0) * Cell(1);
        of_two_inputs(3, vec![divisor * Cell(2) - sum(random(rng, 2, p))])
    };
    let in_a_range: Family = |rng, p| {
        let divisor = sum([rng.random_range(1..4)]) + Constant(rng.random_range(0..p));
        of_two_inputs(3, vec![below(0, rng.random_range(2..5)), divisor * Cell(2) - Cell(1)])
    };
    let one_of_two: Family = |rng, p| {
        let other = Constant(1) * Cell(0) * Cell(1) + Constant(rng.random_range(0..p));
        of_two_inputs(3, vec![Cell(0) * Cell(2) - Cell(0) * Cell(1), other * Cell(2) - Cell(1)])
    };
    for family in [edwards, in_a_range, one_of_two] {
        check(family, |step| step.starts_with("Quotient"));
    }
}

/// Cell 0 is a quotient or a root, cell 1 is its remainder, and cell 2 is the room above that.
#[test]
fn remainders() {
    fn ranges(rng: &mut StdRng) -> Vec<Polynomial> {
        (0..3).map(|cell| below(cell, rng.random_range(2..5))).collect()
    }
    let division: Family = |rng, _| {
        let mut zeros = ranges(rng);
        zeros.push(sum([0, 1, 1]) + Constant(rng.random_range(0..3)) - Cell(3));
        zeros.push(Cell(0) * Cell(3) + sum([0, 1]) - Cell(4));
        Circuit { inputs: vec![3, 4], ..circuit(5, zeros) }
    };
    let by_a_constant: Family = |rng, _| {
        let (mut zeros, divisor) = (ranges(rng), rng.random_range(3..6));
        zeros.extend([below(3, 2), below(4, 2)]);
        zeros.push(sum([0, 1, 1, 2, 1]) + Constant(rng.random_range(0..2) - divisor));
        zeros.push(sum([divisor, 1, 0, 2]) - Cell(5));
        circuit(6, zeros)
    };
    let root: Family = |rng, _| {
        let mut zeros = ranges(rng);
        zeros.push(sum([-2, 1, 1]) + Constant(rng.random_range(-1..2)));
        zeros.push(Cell(0) * Cell(0) + sum([0, 1]) - Cell(3));
        circuit(4, zeros)
    };
    for family in [division, by_a_constant, root] {
        check(family, |step| step.starts_with("Order"));
    }
}

/// Four bits are compared with a bound near p, two at a time. Other bits make the sum of the results.
#[test]
fn bits_that_are_compared_in_pairs() {
    let family: Family = |rng, p| {
        let bound = p + rng.random_range(-2..1);
        let part = |pair: usize| {
            let at = |value: i32| ((bound >> (2 * pair) & 3) - value).signum() << pair;
            let (low, high) = (Cell(2 * pair), Cell(2 * pair + 1));
            Constant(at(0))
                + Constant(at(1) - at(0)) * low.clone()
                + Constant(at(2) - at(0)) * high.clone()
                + Constant(at(3) - at(2) - at(1) + at(0)) * low * high
        };
        let mut zeros: Vec<_> = (0..8).map(|cell| below(cell, 2)).collect();
        let others = sum([0, 0, 0, 0, 1, [2, 2, 4, 8][rng.random_range(0..4)]]) + Cell(6) * Cell(7);
        zeros.extend([part(0) + part(1) - others, sum([1, 2, 4, 8]) - Cell(8)]);
        circuit(9, zeros)
    };
    check(family, |step| step.starts_with("StrictBits"));
}

/// A bit says which of a number and its complement is in a range.
#[test]
fn a_comparison_by_a_hinted_bit() {
    let family: Family = |rng, _| {
        let complement = Constant(rng.random_range(-3..2)) - Constant(2) * Cell(2);
        let chosen = Cell(2) + Cell(0) * complement + Constant(0) - Cell(1);
        circuit(3, vec![below(0, rng.random_range(2..4)), below(1, rng.random_range(2..7)), chosen])
    };
    check(family, |step| step.starts_with("Order") && step.contains("Assumption(2)"));
}

/// A comparison must not be read over the integers if its sum can reach p. The proof is that of a
/// circuit in which it cannot, and its modulus is beyond every sum.
#[test]
fn a_comparison_that_wraps_around_shows_nothing() {
    let with_weights = |[first, second]: [i32; 2]| {
        let mut zeros: Vec<_> = (0..8).map(|cell| below(cell, 2)).collect();
        // The two parts compare the bits with 10, which is 1010 in binary.
        let low = Constant(1) - Cell(1) - Cell(0) * Cell(1);
        let high = Constant(2) - Constant(2) * (Cell(3) + Cell(2) * Cell(3));
        let others = sum([0, 0, 0, 0, first, second]) + Cell(6) * Cell(7);
        zeros.extend([low + high - others, sum([1, 2, 4, 8]) - Cell(8)]);
        circuit(9, zeros).solve::<11>().unwrap()
    };
    let ((sound, ..), (wrapping, is_determined, _)) = (with_weights([1, 2]), with_weights([4, 5]));
    let mut steps = search(Checker::new(&sound, &[8]), &[0]);
    for step in &mut steps {
        if let Step::StrictBits { comparison, .. } = step {
            comparison.modulus = 64.into();
        }
    }
    assert!(!is_determined[0] && steps.iter().any(|it| matches!(it, Step::StrictBits { .. })));
    for (constraints, holds) in [(sound, true), (wrapping, false)] {
        let mut checker = Checker::new(&constraints, &[8]);
        for step in &steps {
            _ = exists(step, checker.counts()) && checker.apply(step);
        }
        assert_eq!(checker.has_determined(0), holds);
    }
}
