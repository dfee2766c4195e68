//! Exact expressions in the operands of an operation. Equal ones have equal values for all operands.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Index;
use std::rc::Rc;

use hashloom_native::{Field, Root};

use super::digits::Tables;
use crate::soundness::check::form::Form;
use crate::soundness::check::univariate::{Polynomial, degree, multiply};

/// A longer or higher polynomial in a factor becomes a factor itself.
const MOST_TERMS: usize = 64;
const HIGHEST_DEGREE: usize = 1 << 24;

/// A linear form in [atoms](Atom).
pub(super) type Value<F> = Form<F>;

/// What is not linear in anything simpler. A *factor* is the number of a value that was multiplied.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Atom<F> {
    /// An operand, or a variable of which nothing more is known.
    Variable(usize),
    /// A factor to a power of at least 2.
    Power(usize, usize),
    /// The product of the powers of two factors.
    Product([(usize, usize); 2]),
    /// The root of this degree.
    Root(u64, Value<F>),
    /// 1 if the value is zero, and otherwise 0.
    IsZero(Value<F>),
    /// A digit, and the table of a function of it.
    Function(usize, usize),
}

/// Numbers things, so that equal ones get one number.
pub(super) struct Numbered<T>(Vec<Rc<T>>, HashMap<Rc<T>, usize>);

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self(Vec::new(), HashMap::new())
    }
}

impl<T: Eq + Hash> Numbered<T> {
    pub(super) fn number(&mut self, thing: T) -> usize {
        *self.1.entry(Rc::new(thing)).or_insert_with_key(|thing| {
            self.0.push(thing.clone());
            self.0.len() - 1
        })
    }
}

impl<T> Index<usize> for Numbered<T> {
    type Output = T;

    fn index(&self, number: usize) -> &T {
        &self.0[number]
    }
}

#[derive(Default)]
pub(super) struct Algebra<F> {
    pub(super) atoms: Numbered<Atom<F>>,
    pub(super) tables: Tables<F>,
    /// The value of each factor, whose last coefficient is 1.
    factors: Vec<Value<F>>,
    /// The factor with these terms, whatever its constant.
    names: HashMap<Vec<(usize, F)>, usize>,
    /// Whether the definitions are done. Until then each operand of a product becomes a factor, so that
    /// the constraints' polynomials stay as short as one round's.
    pub(super) has_named_factors: bool,
    /// The atoms that are products of two operands, and that a statement makes linear in the operands.
    ties: HashMap<usize, Value<F>>,
    roots: HashMap<u64, Option<Root<F>>>,
}

impl<F: Field> Algebra<F> {
    pub(super) fn atom(&mut self, atom: Atom<F>) -> Value<F> {
        Form::variable(self.atoms.number(atom))
    }

    /// `constant + Σ coefficient·value`.
    pub(super) fn sum<'a>(
        &mut self,
        parts: impl IntoIterator<Item = (F, &'a Value<F>)>,
        mut constant: F,
    ) -> Value<F> {
        let mut terms = Vec::new();
        for (factor, value) in parts {
            terms.extend(value.terms.iter().map(|&(atom, it)| (atom, factor * it)));
            constant += factor * value.constant;
        }
        self.merge_functions(Form::new(terms, constant))
    }

    pub(super) fn multiply(&mut self, left: &Value<F>, right: &Value<F>) -> Value<F> {
        match (left.as_constant(), right.as_constant()) {
            (Some(factor), _) => return right.scaled(factor),
            (_, Some(factor)) => return left.scaled(factor),
            _ => {}
        }
        if let Some(product) = self.multiply_functions(left, right) {
            return product;
        }
        let ((u, left), (v, right)) = (self.factor(left), self.factor(right));
        if u == v {
            return self.expand(u, &multiply(&left, &right));
        }
        let mut product = self.expand(u, &left.scaled(right.constant));
        let (right, mut tied) = (Form::new(right.terms, F::ZERO), Form::constant(F::ZERO));
        for (&(i, a), &(j, b)) in
            left.terms.iter().flat_map(|a| right.terms.iter().map(move |b| (a, b)))
        {
            let powers = [(u, i).min((v, j)), (u, i).max((v, j))];
            let atom = self.atoms.number(Atom::Product(powers));
            match self.ties.get(&atom) {
                Some(value) => tied = tied.plus(a * b, value),
                None => product.terms.push((atom, a * b)),
            }
        }
        let rest = self.expand(v, &right);
        self.sum([(F::ONE, &product), (left.constant, &rest), (F::ONE, &tied)], F::ZERO)
    }

    /// Takes note that `left·right` is `value`, which later products then come out as.
    pub(super) fn tie(&mut self, left: &Value<F>, right: &Value<F>, value: Value<F>) {
        let product = self.multiply(left, right);
        if let [(atom, coefficient)] = product.terms[..]
            && (coefficient, product.constant) == (F::ONE, F::ZERO)
            && matches!(self.atoms[atom], Atom::Product(_))
        {
            self.ties.insert(atom, value);
        }
    }

    pub(super) fn power(&mut self, base: &Value<F>, exponent: u64) -> Value<F> {
        if let Some(constant) = base.as_constant() {
            return Form::constant(constant.pow(exponent));
        }
        let (factor, base) = self.factor(base);
        let power = (0..u64::BITS - exponent.leading_zeros()).rev().fold(
            Form::constant(F::ONE),
            |power, bit| {
                let square = multiply(&power, &power);
                if exponent >> bit & 1 == 1 { multiply(&square, &base) } else { square }
            },
        );
        self.expand(factor, &power)
    }

    /// The one value with this power, if powers of this `degree` permute the field.
    pub(super) fn root(&mut self, radicand: &Value<F>, degree: u64) -> Option<Value<F>> {
        let root = (*self.roots.entry(degree).or_insert_with(|| Root::new(degree).ok()))?;
        let (lead, radicand) = monic(self.canonical(radicand));
        let mut scale = [radicand.as_constant().unwrap_or(lead)];
        if scale != [F::ONE] {
            F::roots(&mut scale, &root);
        }
        Some(match radicand.as_constant() {
            Some(_) => Form::constant(scale[0]),
            None => self.atom(Atom::Root(degree, radicand)).scaled(scale[0]),
        })
    }

    pub(super) fn is_zero(&mut self, value: &Value<F>) -> Value<F> {
        let value = monic(self.canonical(value)).1;
        match value.as_constant() {
            Some(constant) => Form::constant(u32::from(constant == F::ZERO).into()),
            None => self.atom(Atom::IsZero(value)),
        }
    }

    /// A value as a polynomial in one factor. So x⁵ is one atom, however its products are grouped and
    /// wherever the constant in x is added.
    fn factor(&mut self, value: &Value<F>) -> (usize, Polynomial<F>) {
        let value = self.canonical(value);
        let (lead, monic) = monic(value.clone());
        if !self.names.contains_key(&monic.terms) {
            let is_power = value.terms.len() == 1 && value.constant == F::ZERO;
            if let Some(found) =
                self.polynomial(value).filter(|_| self.has_named_factors || is_power)
            {
                return found;
            }
            self.names.insert(monic.terms.clone(), self.factors.len());
            self.factors.push(monic.clone());
        }
        let factor = self.names[&monic.terms];
        let shift = monic.constant - self.factors[factor].constant;
        (factor, Form::new(vec![(1, lead)], lead * shift))
    }

    /// The powers of a factor are newer than all its own atoms, so they are a value's last terms.
    fn polynomial(&self, mut rest: Value<F>) -> Option<(usize, Polynomial<F>)> {
        let Atom::Power(factor, _) = self.atoms[rest.terms.last()?.0] else { return None };
        let mut terms = Vec::new();
        while let Some(&(atom, coefficient)) = rest.terms.last()
            && let Atom::Power(base, exponent) = self.atoms[atom]
            && base == factor
        {
            terms.push((exponent, coefficient));
            rest.terms.pop();
        }
        let slope = rest.terms.last().map_or(F::ZERO, |term| term.1);
        terms.push((1, slope));
        let polynomial = Form::new(terms, rest.plus(-slope, &self.factors[factor]).as_constant()?);
        (polynomial.terms.len() <= MOST_TERMS && degree(&polynomial) <= HIGHEST_DEGREE)
            .then_some((factor, polynomial))
    }

    fn expand(&mut self, factor: usize, polynomial: &Polynomial<F>) -> Value<F> {
        let powers = polynomial.terms.iter().filter(|term| term.0 > 1);
        let powers =
            powers.map(|&(exponent, it)| (self.atoms.number(Atom::Power(factor, exponent)), it));
        let value = Form::new(powers.collect(), polynomial.constant);
        match polynomial.coefficient(1) {
            slope if slope == F::ZERO => value,
            slope => value.plus(slope, &self.factors[factor]),
        }
    }
}

/// The last coefficient, and the value divided by it. A constant stays as it is.
pub(super) fn monic<F: Field>(value: Value<F>) -> (F, Value<F>) {
    match value.terms.last() {
        Some(&(_, lead)) if lead != F::ONE => {
            (lead, value.scaled(lead.invert().expect("a coefficient is not zero")))
        }
        _ => (F::ONE, value),
    }
}
