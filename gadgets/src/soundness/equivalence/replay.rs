//! Follows the checker's steps, and gives each variable that they determine its expression.

use std::collections::{HashMap, HashSet};

use hashloom_native::Field;
use num_bigint::{BigInt, Sign};

use super::algebra::{Algebra, Atom, Value, monic};
use super::digits::{Function, MOST_ROWS};
use crate::soundness::check::digits::Digit;
use crate::soundness::check::form::{Form, element, modulus, signed, unsigned};
use crate::soundness::check::rules::{Checker, Step, permutes};
use crate::soundness::check::system::Item;
use crate::soundness::check::univariate::{Functions, Polynomial};

type Found<F> = Option<Vec<(usize, Value<F>)>>;

pub(super) struct Replay<F> {
    pub(super) algebra: Algebra<F>,
    checker: Checker<F>,
    /// The expression of each determined variable.
    values: Vec<Option<Value<F>>>,
    /// The statements that gave a variable its expression, and so say nothing more.
    spent: HashSet<Item>,
    /// Values, each with a bound on its integer.
    bounds: HashMap<Value<F>, BigInt>,
    /// Values that are zero, by their last atoms, whose coefficients are 1.
    zeros: Option<HashMap<usize, Value<F>>>,
}

impl<F: Field> Replay<F> {
    pub(super) fn new(checker: Checker<F>) -> Self {
        let values = checker.system.values.iter().map(|it| it.map(Form::constant)).collect();
        let (algebra, spent, bounds, zeros) = Default::default();
        let mut replay = Self { algebra, checker, values, spent, bounds, zeros };
        replay.record(0, Vec::new());
        (0..replay.checker.system.products.len()).for_each(|at| _ = replay.tie(at));
        replay
    }

    /// Tells the algebra of a product of two operands that is also linear in the operands.
    fn tie(&mut self, product: usize) -> Option<()> {
        let [z, x, y] = self.checker.system.products[product];
        let (left, right) = (self.values[x].clone().filter(|_| x != y)?, self.values[y].clone()?);
        let value = self.values[z].clone().or_else(|| {
            self.checker.system.uses[z].clone().into_iter().find_map(|item| match item {
                Item::Equation(at) => self.solve(self.checker.system.equations[at].clone(), z),
                _ => None,
            })
        })?;
        self.algebra.tie(&left, &right, value);
        Some(())
    }

    /// The expression of a form in cells, if they are determined.
    pub(super) fn of_cells(&mut self, form: &Form<F>) -> Option<Value<F>> {
        let terms = form.terms.iter().map(|&(cell, it)| (self.checker.system.classes[cell], it));
        self.of_variables(&Form::new(terms.collect(), form.constant))
    }

    pub(super) fn run(&mut self, proof: &[Step<F>]) {
        for step in proof {
            let before = self.checker.determined.len();
            if !self.checker.apply(step) {
                return;
            }
            self.values.resize(self.checker.system.values.len(), None);
            if self.checker.determined.len() > before {
                let found = self.interpret(step);
                self.record(before, found.unwrap_or_default());
            }
        }
    }

    /// Whether `value` is a sum of multiples of what the other statements make zero.
    pub(super) fn is_zero(&mut self, value: &Value<F>) -> bool {
        let value = self.algebra.sum([(F::ONE, value)], F::ZERO);
        let value = self.algebra.canonical(&value);
        if !value.is_zero() && self.zeros.is_none() {
            self.zeros = Some(self.find_zeros());
        }
        value.is_zero() || self.zeros.as_ref().is_some_and(|zeros| reduce(value, zeros).is_zero())
    }

    pub(super) fn is_below(&self, value: &Value<F>, bits: u32) -> bool {
        let bound = value.as_constant().map(unsigned).or_else(|| self.bounds.get(value).cloned());
        bound.is_some_and(|bound| bound.bits() <= bits.into())
    }

    /// A variable for which nothing was `found` stands for itself, unless one statement gives it.
    fn record(&mut self, start: usize, found: Vec<(usize, Value<F>)>) {
        for (variable, value) in found {
            self.values[variable].get_or_insert(value);
        }
        let mut open = Vec::from(&self.checker.determined[start..]);
        open.retain(|&variable| self.values[variable].is_none());
        for variable in open {
            // No statement gives an operand.
            let uses =
                if start == 0 { Vec::new() } else { self.checker.system.uses[variable].clone() };
            let value = uses.into_iter().find_map(|item| self.derive(item, variable));
            self.values[variable] =
                value.or_else(|| Some(self.algebra.atom(Atom::Variable(variable))));
        }
    }

    /// The expression of a variable, if the rest of a statement has them.
    fn derive(&mut self, item: Item, variable: usize) -> Option<Value<F>> {
        let value = match item {
            Item::Equation(at) => {
                self.solve(self.checker.system.equations[at].clone(), variable)?
            }
            Item::Product(at) => {
                let [z, x, y] = self.checker.system.products[at];
                (z == variable).then_some(())?;
                self.algebra.multiply(self.values[x].as_ref()?, self.values[y].as_ref()?)
            }
            Item::Relation(_) => return None,
        };
        self.spent.insert(item);
        Some(value)
    }

    fn of_variables(&mut self, form: &Form<F>) -> Option<Value<F>> {
        let parts =
            form.terms.iter().map(|&(variable, it)| Some((it, self.values[variable].as_ref()?)));
        Some(self.algebra.sum(parts.collect::<Option<Vec<_>>>()?, form.constant))
    }

    fn interpret(&mut self, step: &Step<F>) -> Found<F> {
        let system = &self.checker.system;
        let last = *self.checker.determined.last()?;
        let one = match *step {
            Step::Solve(at) => (last, self.derive(Item::Equation(at), last)?),
            Step::Multiply(at) => (last, self.derive(Item::Product(at), last)?),
            Step::Power { base, power } => {
                let polynomial = Functions::of(system, base).polynomials.remove(&power)?;
                (base, self.root(&polynomial, self.values[power].clone()?)?)
            }
            Step::ConstantPower(base) => {
                let polynomial =
                    Functions::of(system, base).vanishing.into_iter().find(permutes)?;
                (base, self.root(&polynomial, Form::constant(F::ZERO))?)
            }
            Step::Divide { divisor, quotient, equation: Some(at) } => {
                (quotient, self.test(divisor, quotient, at)?)
            }
            Step::LookUp(relation) => return self.look_up(relation),
            Step::Digits { equation, scale, ref digits, .. } => {
                let terms =
                    digits.iter().map(|it| (system.variable(it.column), element(&it.weight)));
                let rest =
                    Form::new(terms.collect(), F::ZERO).plus(-scale, &system.equations[equation]);
                let sum = self.of_variables(&rest)?;
                let values = (sum.terms.len() == 1).then(|| self.enumerate(&sum, digits)).flatten();
                // On a small field, a multiple of a sum of bits can pass for other digits.
                let may_be_scaled = F::BITS < 64 && !are_binary(digits);
                let as_bits = || may_be_scaled.then(|| self.rescaled(&sum, digits, are_binary))?;
                let values = (values.or_else(as_bits))
                    .or_else(|| self.positional(&sum, digits))
                    .or_else(|| self.rescaled(&sum, digits, |_| true))
                    .or_else(|| self.enumerate(&sum, digits));
                let variables = digits.iter().map(|it| self.checker.system.variable(it.column));
                return Some(variables.zip(values?).collect());
            }
            _ => return None,
        };
        Some(vec![one])
    }

    /// The value that makes a form zero, if the others are known.
    fn solve(&mut self, form: Form<F>, variable: usize) -> Option<Value<F>> {
        let coefficient = Some(form.coefficient(variable)).filter(|&it| it != F::ZERO)?;
        let rest = form.plus(-coefficient, &Form::variable(variable));
        self.of_variables(&rest.scaled(-self.checker.system.inverse(coefficient)))
    }

    /// The t for which a·tᵈ + b is `power`.
    fn root(&mut self, polynomial: &Polynomial<F>, mut power: Value<F>) -> Option<Value<F>> {
        let [(degree, a)] = polynomial.terms[..] else { return None };
        power.constant -= polynomial.constant;
        self.algebra.root(&power.scaled(self.checker.system.inverse(a)), degree as u64)
    }

    /// The answer of a test for zero: its product with the divisor is zero, and where the divisor and
    /// so all its products are zero, the equation makes it a constant.
    fn test(&mut self, divisor: usize, answer: usize, equation: usize) -> Option<Value<F>> {
        self.checker.annulled_by(divisor).contains(&answer).then_some(())?;
        let (mut form, multiples) =
            (self.checker.system.equations[equation].clone(), self.checker.multiples(divisor));
        form.terms.retain(|term| multiples.iter().all(|it| it.0 != term.0));
        let constant = self.solve(form, answer)?.as_constant()?;
        Some(self.algebra.is_zero(self.values[divisor].as_ref()?).scaled(constant))
    }

    /// The checker has shown that rows with the same known columns agree in those that it determined.
    fn look_up(&mut self, at: usize) -> Found<F> {
        let (relation, rows) = (&self.checker.system.relations[at], self.checker.system.rows(at));
        let is_known =
            Vec::from_iter(relation.variables.iter().map(|&it| self.values[it].is_some()));
        let known =
            Vec::from_iter(relation.variables.iter().filter_map(|&it| self.values[it].as_ref()));
        let is_new = |&index: &usize| {
            !is_known[index] && self.checker.is_determined[relation.variables[index]]
        };
        let new = Vec::from_iter((0..is_known.len()).filter(is_new));
        // Of a variable in two columns, it may have shown that for only one.
        (HashSet::<usize>::from_iter(new.iter().map(|&it| relation.variables[it])).len()
            == new.len())
        .then_some(())?;
        let mut by_key: Option<HashMap<Vec<F>, &Vec<F>>> = None;
        let find = |key: &[F]| {
            let key_of =
                |row: &[F]| row.iter().zip(&is_known).filter(|it| *it.1).map(|it| *it.0).collect();
            let row = by_key
                .get_or_insert_with(|| rows.iter().map(|row| (key_of(row), row)).collect())
                .get(key)?;
            Some(new.iter().map(|&index| row[index]).collect())
        };
        let name = Function::LookUp(relation.table, is_known.clone(), new.clone());
        let values = self.algebra.tabulate(&known, (name, 2), find)?;
        Some(new.iter().map(|&index| relation.variables[index]).zip(values).collect())
    }

    /// The digits of a positional system, each of which may count up or down from any start.
    fn positional(&mut self, sum: &Value<F>, digits: &[Digit]) -> Option<Vec<Value<F>>> {
        let (mut places, mut counted, mut spread) = (Vec::new(), sum.clone(), BigInt::ZERO);
        for (at, Digit { column, weight }) in digits.iter().enumerate() {
            let [low, high] = self.checker.system.range(*column)?;
            let (start, step) = if weight.sign() == Sign::Plus { (low, 1) } else { (high, -1) };
            counted.constant -= element::<F>(&(weight * start));
            spread += weight * step * (high - low);
            places.push((
                weight * step,
                high - low,
                [start, step].map(|it| element::<F>(&it.into())),
                at,
            ));
        }
        // The counts make an integer below p: by their spread, or else by the checker's own rule.
        if spread < modulus::<F>() {
            self.bounds
                .entry(counted.clone())
                .and_modify(|it| *it = spread.clone().min(it.clone()))
                .or_insert(spread);
        }
        places.sort_by(|a, b| a.0.cmp(&b.0));
        let is_binary = are_binary(digits);
        let (source, mut values) = (self.algebra.source(&counted), vec![None; digits.len()]);
        for (rank, &(ref weight, most, [start, step], at)) in places.iter().enumerate() {
            let next = places.get(rank + 1).map_or_else(|| weight * (most + 1), |it| it.0.clone());
            let radix =
                Some(&next / weight).filter(|it| it * weight == next && *it > most.into())?;
            let count = match is_binary {
                true => self.algebra.bits(
                    source,
                    weight.bits() as usize - 1,
                    most.checked_ilog2()? as usize + 1,
                ),
                false => {
                    self.algebra.digit(source, weight.clone(), radix.try_into().ok()?, |it| it)
                }
            };
            values[at] = Some(Form::constant(start).plus(step, &count));
        }
        values.into_iter().collect()
    }

    /// The search may have taken any multiple of a positional sum, as 2 has a small order on Goldilocks.
    fn rescaled(
        &mut self,
        sum: &Value<F>,
        digits: &[Digit],
        is_wanted: fn(&[Digit]) -> bool,
    ) -> Option<Vec<Value<F>>> {
        digits.iter().find_map(|least| {
            let scale = element::<F>(&least.weight).invert()?;
            let scaled = |it: &Digit| Digit { weight: signed(scale * element(&it.weight)), ..*it };
            let digits =
                Some(Vec::from_iter(digits.iter().map(scaled))).filter(|it| is_wanted(it))?;
            let spread = |it: &Digit| {
                let [low, high] = self.checker.system.range(it.column)?;
                Some(BigInt::from(it.weight.magnitude().clone()) * (high - low))
            };
            (digits.iter().map(spread).sum::<Option<BigInt>>()? < modulus::<F>()).then_some(())?;
            self.positional(&sum.scaled(scale), &digits)
        })
    }

    /// Any digits of a sum that is a function of one other digit, if no two choices have one sum.
    fn enumerate(&mut self, sum: &Value<F>, digits: &[Digit]) -> Option<Vec<Value<F>>> {
        let choices = |it: &Digit| {
            Some((self.checker.system.integers(it.column)?.to_vec(), element(&it.weight)))
        };
        (sum.terms.len() <= 1).then_some(())?;
        let digits: Vec<(Vec<i64>, F)> = digits.iter().map(choices).collect::<Option<_>>()?;
        digits.iter().try_fold(1usize, |all, it| {
            all.checked_mul(it.0.len()).filter(|&all| all <= MOST_ROWS)
        })?;
        let all_sums = || {
            let mut sums = vec![(F::ZERO, Vec::new())];
            for (integers, weight) in &digits {
                let values = integers.iter().map(|&it| element::<F>(&it.into()));
                let extend = |value: F| {
                    sums.iter().map(move |(sum, row)| {
                        (*sum + *weight * value, [&row[..], &[value]].concat())
                    })
                };
                sums = values.flat_map(extend).collect();
            }
            let count = sums.len();
            Some(HashMap::<F, Vec<F>>::from_iter(sums)).filter(|it| it.len() == count)
        };
        let mut by_sum = None;
        let find = |sum: &[F]| by_sum.get_or_insert_with(all_sums).as_ref()?.get(&sum[0]).cloned();
        self.algebra.tabulate(&[sum], (Function::Digits(digits.clone()), 1), find)
    }

    fn find_zeros(&mut self) -> HashMap<usize, Value<F>> {
        let [_, equations, products, _] = self.checker.counts();
        let mut zeros = HashMap::new();
        for item in (0..equations).map(Item::Equation).chain((0..products).map(Item::Product)) {
            if let Some(zero) = (!self.spent.contains(&item)).then(|| self.excess(item)).flatten() {
                let zero = monic(reduce(self.algebra.canonical(&zero), &zeros)).1;
                zeros.extend(zero.variables().next_back().map(|last| (last, zero.clone())));
            }
        }
        zeros
    }

    /// What a statement says is zero, if all its variables are determined.
    fn excess(&mut self, item: Item) -> Option<Value<F>> {
        match item {
            Item::Equation(at) => self.of_variables(&self.checker.system.equations[at].clone()),
            Item::Product(at) => {
                let [z, x, y] = self.checker.system.products[at].map(|it| self.values[it].as_ref());
                let (z, product) = (z?, self.algebra.multiply(x?, y?));
                Some(self.algebra.sum([(F::ONE, z), (-F::ONE, &product)], F::ZERO))
            }
            Item::Relation(_) => None,
        }
    }
}

fn are_binary(digits: &[Digit]) -> bool {
    digits.iter().all(|it| it.weight.magnitude().count_ones() == 1)
}

fn reduce<F: Field>(mut value: Value<F>, zeros: &HashMap<usize, Value<F>>) -> Value<F> {
    while let Some(&(last, _)) = value.terms.last()
        && let Some(zero) = zeros.get(&last)
    {
        value.eliminate(last, zero);
    }
    value
}
