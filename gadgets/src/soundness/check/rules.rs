//! The steps of a proof, and what each must show.

use std::collections::{HashMap, HashSet};

use num_bigint::BigInt;
use num_integer::Integer;

use super::canonical::{Premises, is_canonical, is_not_zero};
use super::comparison::{Bit, Comparison};
use super::contradiction::Contradiction;
use super::digits::{Digit, Enumerations};
use super::flatten::flatten;
use super::form::{Form, element, modulus};
use super::inverse::idle_variables;
use super::system::{Column, Item, System};
use super::univariate::{Functions, Polynomial, degree, evaluate, multiply};
use crate::soundness::Constraints;
use crate::soundness::element::Element;

/// One step of a proof. Equations, products and relations are named by their positions.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's comment names its fields")]
pub enum Step<F> {
    /// Adds the sum of these multiples of equations as an equation.
    Combine(Vec<(usize, F)>),
    /// Determines the only open variable of an equation.
    Solve(usize),
    /// Determines a product of determined factors.
    Multiply(usize),
    /// Determines `base` from `power`, which is a permutation of it.
    Power { base: usize, power: usize },
    /// Determines a variable of which a permutation is constant.
    ConstantPower(usize),
    /// Adds a relation on the polynomials in `base`, which must be one of these `roots`.
    Roots { base: usize, roots: Vec<F> },
    /// Adds a variable for a `form` in the variables of a `relation`, and a relation with it.
    Name { relation: usize, form: Form<F> },
    /// Determines the columns of a relation that its determined columns fix.
    LookUp(usize),
    /// Determines the `digits`, whose sum is `scale` times the open part of an `equation`.
    Digits { equation: usize, scale: F, digits: Vec<Digit>, premises: Premises },
    /// Determines `bits` that add up to one by the equation `sum`, and that have different
    /// coefficients in the equation `position`.
    OneHot { bits: Vec<Column>, sum: usize, position: usize },
    /// Determines `quotient` from its determined product with `divisor`. If the divisor can be zero,
    /// an `equation` must determine the quotient then.
    Divide { divisor: usize, quotient: usize, equation: Option<usize> },
    /// Makes a flag of a variable that is never zero.
    NotZero { variable: usize, premises: Premises },
    /// Determines by how much a `flag` falls, from the equation `gap` and the flag's product with
    /// `rest`. It falls to zero, or to the `next` flag by the equation that comes with that.
    Fall { flag: usize, rest: usize, gap: usize, next: Option<(usize, usize)> },
    /// Finds the open factor of a `product` idle, since it is only tested for being an inverse.
    Inverse { product: usize, equation: Option<usize> },
    /// Like `Combine`, but the rules that look around a variable then see the equation too.
    Adopt(Vec<(usize, F)>),
    /// Adds a relation with those rows of `column` at which a polynomial in it is a value of `other`.
    Narrow { column: Column, other: Column },
    /// Determines the quotients of `pairs` of a divisor and a quotient. The divisors are linear in
    /// `base` and no two are zero at once, and the `equation` has the quotients and nothing else open.
    Select { base: usize, pairs: Vec<(usize, usize)>, equation: usize },
    /// Determines `quotient` from its determined products with `divisors` that cannot all be zero.
    Quotient { divisors: Vec<usize>, quotient: usize, proof: Contradiction<F> },
    /// Adds a determined variable for a `form` in digits that is greater in neither witness.
    Order { form: Form<F>, proof: Contradiction<F> },
    /// Determines `bits` whose sum is `scale` times the open part of an `equation`, and is below p.
    StrictBits { equation: usize, scale: F, bits: Vec<Bit>, comparison: Comparison<F> },
}

/// What is known after some steps.
pub struct Checker<F> {
    pub(crate) system: System<F>,
    pub(crate) is_determined: Vec<bool>,
    /// The determined variables, in the order in which they were found.
    pub(crate) determined: Vec<usize>,
    /// The variables that are zero in both witnesses or in neither.
    pub(crate) flags: HashSet<usize>,
    /// The variables that are free only where any value does as well as another.
    pub(crate) idle: HashSet<usize>,
    /// The cells that the prover fills.
    assigned: Vec<usize>,
    enumerations: Enumerations,
    /// For a table and a set of its columns, all the columns that those fix.
    fixed_columns: HashMap<(usize, Vec<bool>), Vec<bool>>,
}

impl<F: Element> Checker<F> {
    /// Starts with the inputs and the constants as the determined variables.
    pub fn new(constraints: &Constraints<F>, inputs: &[usize]) -> Self {
        let system = flatten(&constraints.parts);
        let is_determined = system.values.iter().map(Option::is_some).collect();
        let inputs: Vec<_> = inputs.iter().map(|&cell| system.classes[cell]).collect();
        let (determined, flags, idle, enumerations, fixed_columns) = Default::default();
        let assigned = constraints.assigned().to_vec();
        let mut checker = Self {
            system,
            is_determined,
            determined,
            flags,
            idle,
            assigned,
            enumerations,
            fixed_columns,
        };
        checker.determine(inputs);
        checker
    }

    /// Whether the steps so far have determined a cell.
    pub fn has_determined(&self, cell: usize) -> bool {
        self.is_determined[self.system.classes[cell]]
    }

    /// A variable that may still change one of the `outputs`, or get past a constraint. Without one,
    /// the circuit is certified.
    pub fn loose(&self, outputs: &[usize]) -> Option<usize> {
        let System { classes, values, uses, .. } = &self.system;
        let is_open = |it: &usize| {
            !self.is_determined[*it] && !self.idle.contains(it) && !uses[*it].is_empty()
        };
        // Padding is open too, but nobody fills it, and it meets nothing that the inputs decide.
        let meets_inputs = |&variable: &usize| {
            let mut others = uses[variable].iter().flat_map(|&item| self.system.variables(item));
            others.any(|it| self.is_determined[it] && values[it].is_none())
        };
        (outputs.iter().map(|&cell| classes[cell]).find(|&it| !self.is_determined[it]))
            .or_else(|| self.assigned.iter().map(|&cell| classes[cell]).find(is_open))
            .or_else(|| (0..values.len()).filter(is_open).find(meets_inputs))
    }

    /// How many variables, equations, products and relations there are.
    pub fn counts(&self) -> [usize; 4] {
        let System { values, equations, products, relations, .. } = &self.system;
        [values.len(), equations.len(), products.len(), relations.len()]
    }

    /// Takes a step if it follows, and says whether it does.
    pub fn apply(&mut self, step: &Step<F>) -> bool {
        let found = match step {
            Step::Combine(multiples) => Some(self.combine(multiples)),
            Step::Solve(equation) => Some(self.open(*equation)).filter(|open| open.len() == 1),
            Step::Multiply(product) => {
                let [z, x, y] = self.system.products[*product];
                (self.is_determined[x] && self.is_determined[y]).then(|| vec![z])
            }
            Step::Power { base, power } => self.power(*base, *power),
            Step::ConstantPower(base) => {
                let vanishing = Functions::of(&self.system, *base).vanishing;
                vanishing.iter().any(permutes).then(|| vec![*base])
            }
            Step::Roots { base, roots } => self.roots(*base, roots),
            Step::Name { relation, form } => self.name(*relation, form),
            Step::LookUp(relation) => Some(self.look_up(*relation)),
            Step::Digits { equation, scale, digits, premises } => {
                self.digits(*equation, *scale, digits, premises)
            }
            Step::OneHot { bits, sum, position } => self.one_hot(bits, *sum, *position),
            Step::Divide { divisor, quotient, equation } => {
                self.divide(*divisor, *quotient, *equation)
            }
            Step::NotZero { variable, premises } => is_not_zero(&self.system, *variable, premises)
                .map(|()| {
                    self.flags.insert(*variable);
                    Vec::new()
                }),
            Step::Fall { flag, rest, gap, next } => self.fall(*flag, *rest, *gap, *next),
            Step::Inverse { product, equation } => {
                idle_variables(&self.system, &self.is_determined, *product, *equation).map(|idle| {
                    self.idle.extend(idle);
                    Vec::new()
                })
            }
            Step::Adopt(multiples) => {
                let found = self.combine(multiples);
                self.system.note_uses(Item::Equation(self.system.equations.len() - 1));
                Some(found)
            }
            Step::Narrow { column, other } => self.narrow(*column, *other),
            Step::Select { base, pairs, equation } => self.select(*base, pairs, *equation),
            Step::Quotient { divisors, quotient, proof } => (self.cannot_vanish(divisors, proof))
                .filter(|()| divisors.iter().all(|&it| self.has_dividend(it, *quotient)))
                .map(|()| vec![*quotient]),
            Step::Order { form, proof } => {
                self.cannot_increase(form, proof).map(|()| vec![self.define(form)])
            }
            Step::StrictBits { equation, scale, bits, comparison } => {
                self.strict_bits((*equation, *scale), bits, comparison)
            }
        };
        found.map(|variables| self.determine(variables)).is_some()
    }

    /// The variables of an equation that are not determined.
    pub(crate) fn open(&self, equation: usize) -> Vec<usize> {
        self.system.equations[equation].variables().filter(|&it| !self.is_determined[it]).collect()
    }

    /// The products of `factor`, each with its other factor.
    pub(crate) fn multiples(&self, factor: usize) -> Vec<(usize, usize)> {
        let multiple = |item: &Item| {
            let Item::Product(at) = *item else { return None };
            let [z, x, y] = self.system.products[at];
            (x == factor).then_some((z, y)).or((y == factor).then_some((z, x)))
        };
        self.system.uses[factor].iter().filter_map(multiple).collect()
    }

    /// The variables whose product with `factor` is zero.
    pub(crate) fn annulled_by(&self, factor: usize) -> Vec<usize> {
        let multiples = self.multiples(factor).into_iter();
        multiples.filter(|it| self.system.values[it.0] == Some(F::NIL)).map(|it| it.1).collect()
    }

    fn determine(&mut self, variables: Vec<usize>) {
        for variable in variables {
            if !std::mem::replace(&mut self.is_determined[variable], true) {
                self.determined.push(variable);
            }
        }
    }

    fn combine(&mut self, multiples: &[(usize, F)]) -> Vec<usize> {
        let (mut terms, mut constant) = (Vec::new(), F::NIL);
        for &(equation, factor) in multiples {
            let multiple = self.system.equations[equation].scaled(factor);
            terms.extend(multiple.terms);
            constant = constant + multiple.constant;
        }
        self.system.equations.push(Form::new(terms, constant));
        Vec::new()
    }

    fn power(&self, base: usize, power: usize) -> Option<Vec<usize>> {
        let polynomial = Functions::of(&self.system, base).polynomials.remove(&power)?;
        (self.is_determined[power] && permutes(&polynomial)).then(|| vec![base])
    }

    fn roots(&mut self, base: usize, roots: &[F]) -> Option<Vec<usize>> {
        let Functions { polynomials, vanishing } = Functions::of(&self.system, base);
        let factors = roots.iter().map(|&root| Form::new(vec![(1, F::UNIT)], -root));
        let product = factors.fold(Form::constant(F::UNIT), |product, it| multiply(&product, &it));
        let is_multiple = |it: &Polynomial<F>| *it == product.scaled(it.coefficient(roots.len()));
        vanishing.iter().any(is_multiple).then_some(())?;

        let row = |&root: &F| polynomials.values().map(|it| evaluate(it, root)).collect();
        let table = self.system.add_table(roots.iter().map(row).collect());
        self.system.add_relation(polynomials.into_keys().collect(), table);
        Some(Vec::new())
    }

    fn name(&mut self, relation: usize, form: &Form<F>) -> Option<Vec<usize>> {
        let mut variables = self.system.relations[relation].variables.clone();
        let mut rows = self.system.rows(relation).to_vec();
        for row in &mut rows {
            let mut value = form.constant;
            for &(variable, factor) in &form.terms {
                value = value + factor * row[variables.iter().position(|&it| it == variable)?];
            }
            row.push(value);
        }
        let table = self.system.add_table(rows);
        variables.push(self.define(form));
        self.system.add_relation(variables, table);
        Some(Vec::new())
    }

    /// A new variable that equals `form`.
    fn define(&mut self, form: &Form<F>) -> usize {
        let name = self.system.add_variable();
        self.is_determined.push(false);
        self.system.add_equation(form.clone().plus(-F::UNIT, &Form::variable(name)));
        name
    }

    fn narrow(&mut self, column: Column, other: Column) -> Option<Vec<usize>> {
        let system = &mut self.system;
        system.integers(column).and(system.integers(other))?;
        let mut functions = Functions::of(system, system.variable(column));
        let polynomial = functions.polynomials.remove(&system.variable(other))?;
        let values: HashSet<_> =
            system.rows(other.relation).iter().map(|row| row[other.index]).collect();
        let mut rows = system.rows(column.relation).to_vec();
        rows.retain(|row| values.contains(&evaluate(&polynomial, row[column.index])));
        let table = system.add_table(rows);
        system.add_relation(system.relations[column.relation].variables.clone(), table);
        Some(Vec::new())
    }

    fn look_up(&mut self, at: usize) -> Vec<usize> {
        let (relation, rows) = (&self.system.relations[at], self.system.rows(at));
        let known: Vec<_> = relation.variables.iter().map(|&it| self.is_determined[it]).collect();
        let is_fixed =
            self.fixed_columns.entry((relation.table, known)).or_insert_with_key(|(_, known)| {
                let (mut is_fixed, mut first_rows) = (vec![true; known.len()], HashMap::new());
                for row in rows {
                    let key: Vec<_> = row.iter().zip(known).filter(|it| *it.1).collect();
                    let first = *first_rows.entry(key).or_insert(row);
                    (0..row.len()).for_each(|index| is_fixed[index] &= row[index] == first[index]);
                }
                is_fixed
            });
        relation.variables.iter().zip(is_fixed).filter(|it| *it.1).map(|it| *it.0).collect()
    }

    fn digits(
        &mut self,
        equation: usize,
        scale: F,
        digits: &[Digit],
        premises: &Premises,
    ) -> Option<Vec<usize>> {
        let system = &self.system;
        let (mut terms, mut spread) = (Vec::new(), BigInt::ZERO);
        for Digit { column, weight } in digits {
            let [low, high] = system.range(*column)?;
            terms.push((system.variable(*column), element(weight)));
            spread += BigInt::from(weight.magnitude().clone()) * (high - low);
        }
        let variables = terms.iter().map(|term| term.0).collect();
        let rest = Form::new(terms, F::NIL).plus(-scale, &system.equations[equation]);
        rest.variables().all(|it| self.is_determined[it]).then_some(())?;
        self.enumerations.fix_digits(system, digits).then_some(())?;
        if spread >= modulus::<F>() {
            is_canonical(system, digits, premises)?;
        }
        Some(variables)
    }

    fn one_hot(&self, bits: &[Column], sum: usize, position: usize) -> Option<Vec<usize>> {
        let system = &self.system;
        let variables: Vec<_> = bits.iter().map(|&bit| system.variable(bit)).collect();
        let less_one = Form::new(variables.iter().map(|&it| (it, F::UNIT)).collect(), -F::UNIT);
        let weights: HashSet<_> =
            variables.iter().map(|&it| system.equations[position].coefficient(it)).collect();
        let holds = bits.iter().all(|&bit| system.integers(bit) == Some(&[0, 1]))
            && BigInt::from(bits.len()) < modulus::<F>()
            && system.equations[sum] == less_one
            && weights.len() == bits.len()
            && self.open(position).iter().all(|it| variables.contains(it));
        holds.then_some(variables)
    }

    fn divide(
        &self,
        divisor: usize,
        quotient: usize,
        equation: Option<usize>,
    ) -> Option<Vec<usize>> {
        let multiples = self.multiples(divisor);
        let covers_zero = match equation {
            None => {
                multiples.iter().any(|it| self.system.values[it.0].is_some_and(|z| z != F::NIL))
            }
            Some(equation) => {
                let mut open = self.open(equation);
                open.retain(|&variable| multiples.iter().all(|it| it.0 != variable));
                open == [quotient]
            }
        };
        (self.has_dividend(divisor, quotient) && covers_zero).then(|| vec![quotient])
    }

    /// Whether `divisor` and its product with `quotient` are determined.
    fn has_dividend(&self, divisor: usize, quotient: usize) -> bool {
        self.is_determined[divisor]
            && self.multiples(divisor).iter().any(|&(z, y)| y == quotient && self.is_determined[z])
    }

    fn select(&self, base: usize, pairs: &[(usize, usize)], equation: usize) -> Option<Vec<usize>> {
        let (functions, mut roots) = (Functions::of(&self.system, base), HashSet::new());
        for &(divisor, quotient) in pairs {
            let line = functions.polynomials.get(&divisor).filter(|it| degree(it) == 1)?;
            let root = -line.constant * self.system.inverse(line.coefficient(1));
            (roots.insert(root) && self.has_dividend(divisor, quotient)).then_some(())?;
        }
        let mut quotients: Vec<_> = pairs.iter().map(|pair| pair.1).collect();
        quotients.sort_unstable();
        (self.open(equation) == quotients).then_some(quotients)
    }

    fn fall(
        &mut self,
        flag: usize,
        rest: usize,
        gap: usize,
        next: Option<(usize, usize)>,
    ) -> Option<Vec<usize>> {
        (self.flags.contains(&flag) && self.annulled_by(flag).contains(&rest)).then_some(())?;
        let mut open = self.open(gap);
        open.retain(|&it| it != rest);
        let [fall] = open[..] else { return None };
        let Some((next, step)) = next else { return (fall == flag).then_some(open) };

        let (step, mut variables) = (&self.system.equations[step], [flag, next, fall]);
        variables.sort_unstable();
        let holds = step.constant == F::NIL
            && step.variables().eq(variables)
            && self.annulled_by(next).contains(&fall);
        holds.then(|| {
            self.flags.insert(next);
            open
        })
    }
}

/// Whether the polynomial is a·tᵈ + b, where d is prime to p − 1.
pub(crate) fn permutes<F: Element>(polynomial: &Polynomial<F>) -> bool {
    let [(degree, _)] = polynomial.terms[..] else { return false };
    (modulus::<F>() - 1u32).gcd(&degree.into()) == 1.into()
}
