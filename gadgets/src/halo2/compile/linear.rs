//! Linear combinations of variables.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use hashloom_native::Field;

/// The position of a variable in its [`System`](super::system::System). Older variables come first.
pub(crate) type VariableId = usize;

/// `constant + Σ coefficient·variable`, where a variable is a cell or a product of older combinations.
///
/// They are kept flat because Halo2 shares no subexpressions: nested sums would grow
/// exponentially with the rounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LinearCombination<F> {
    /// No coefficient is zero.
    pub(crate) terms: BTreeMap<VariableId, F>,
    pub(crate) constant: F,
}

impl<F: Field> LinearCombination<F> {
    pub(crate) fn constant(constant: F) -> Self {
        Self { terms: BTreeMap::new(), constant }
    }

    pub(crate) fn variable(variable: VariableId) -> Self {
        Self { terms: [(variable, F::ONE)].into(), constant: F::ZERO }
    }

    /// The variable that this combination is, if it is just one.
    pub(crate) fn as_variable(&self) -> Option<VariableId> {
        self.oldest().filter(|&variable| *self == Self::variable(variable))
    }

    pub(crate) fn oldest(&self) -> Option<VariableId> {
        self.terms.keys().next().copied()
    }

    pub(crate) fn newest(&self) -> Option<VariableId> {
        self.terms.keys().next_back().copied()
    }

    /// Adds `factor·other`.
    pub(crate) fn add_scaled(&mut self, factor: F, other: &Self) {
        self.constant += factor * other.constant;
        for (&variable, &coefficient) in &other.terms {
            let sum = self.terms.entry(variable).or_default();
            *sum += factor * coefficient;
            if *sum == F::ZERO {
                self.terms.remove(&variable);
            }
        }
    }

    /// It goes in chunks, since `dot` reduces once for all its products.
    pub(crate) fn evaluate(&self, variables: &[F]) -> F {
        const CHUNK: usize = 8;
        let (mut sum, mut chunk, mut filled) = (self.constant, [[F::ZERO; CHUNK]; 2], 0);
        for (&variable, &coefficient) in &self.terms {
            if coefficient == F::ONE {
                sum += variables[variable];
                continue;
            }
            (chunk[0][filled], chunk[1][filled]) = (coefficient, variables[variable]);
            filled = (filled + 1) % CHUNK;
            if filled == 0 {
                sum += F::dot(&chunk[0], &chunk[1]);
            }
        }
        if filled == 0 { sum } else { sum + F::dot(&chunk[0][..filled], &chunk[1][..filled]) }
    }
}

impl<F: Field> Add for &LinearCombination<F> {
    type Output = LinearCombination<F>;

    fn add(self, right: Self) -> LinearCombination<F> {
        let mut sum = self.clone();
        sum.add_scaled(F::ONE, right);
        sum
    }
}

impl<F: Field> Sub for &LinearCombination<F> {
    type Output = LinearCombination<F>;

    fn sub(self, right: Self) -> LinearCombination<F> {
        let mut difference = self.clone();
        difference.add_scaled(-F::ONE, right);
        difference
    }
}

impl<F: Field> Mul<F> for &LinearCombination<F> {
    type Output = LinearCombination<F>;

    fn mul(self, factor: F) -> LinearCombination<F> {
        let mut product = LinearCombination::constant(F::ZERO);
        product.add_scaled(factor, self);
        product
    }
}
