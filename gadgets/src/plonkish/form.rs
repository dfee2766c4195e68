//! Linear combinations of atoms.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use hashloom_native::Field;

/// The position of an atom in its [`System`](super::system::System). Older atoms come first.
pub(crate) type AtomId = usize;

/// `constant + Σ coefficient·atom`, where an atom is a cell or a product of older forms.
///
/// Forms are kept flat because Halo2 shares no subexpressions: nested sums would grow
/// exponentially with the rounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Form<F> {
    /// No coefficient is zero.
    pub(crate) terms: BTreeMap<AtomId, F>,
    pub(crate) constant: F,
}

impl<F: Field> Form<F> {
    pub(crate) fn constant(constant: F) -> Self {
        Self { terms: BTreeMap::new(), constant }
    }

    pub(crate) fn atom(atom: AtomId) -> Self {
        Self { terms: [(atom, F::ONE)].into(), constant: F::ZERO }
    }

    /// The atom that this form is, if it is just one.
    pub(crate) fn as_atom(&self) -> Option<AtomId> {
        self.oldest().filter(|&atom| *self == Self::atom(atom))
    }

    pub(crate) fn oldest(&self) -> Option<AtomId> {
        self.terms.keys().next().copied()
    }

    pub(crate) fn newest(&self) -> Option<AtomId> {
        self.terms.keys().next_back().copied()
    }

    /// Adds `factor·other`.
    pub(crate) fn add_scaled(&mut self, factor: F, other: &Self) {
        self.constant += factor * other.constant;
        for (&atom, &coefficient) in &other.terms {
            let sum = self.terms.entry(atom).or_default();
            *sum += factor * coefficient;
            if *sum == F::ZERO {
                self.terms.remove(&atom);
            }
        }
    }

    pub(crate) fn evaluate(&self, atoms: &[F]) -> F {
        self.terms.iter().fold(self.constant, |sum, (&atom, &c)| sum + c * atoms[atom])
    }
}

impl<F: Field> Add for &Form<F> {
    type Output = Form<F>;

    fn add(self, right: Self) -> Form<F> {
        let mut sum = self.clone();
        sum.add_scaled(F::ONE, right);
        sum
    }
}

impl<F: Field> Sub for &Form<F> {
    type Output = Form<F>;

    fn sub(self, right: Self) -> Form<F> {
        let mut difference = self.clone();
        difference.add_scaled(-F::ONE, right);
        difference
    }
}

impl<F: Field> Mul<F> for &Form<F> {
    type Output = Form<F>;

    fn mul(self, factor: F) -> Form<F> {
        let mut product = Form::constant(F::ZERO);
        product.add_scaled(factor, self);
        product
    }
}
