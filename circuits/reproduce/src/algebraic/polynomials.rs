//! Polynomials in four variables, whose monomials can be counted.

use super::toy::Algebra;

/// Each exponent is below this, and is one digit of its monomial's number.
const RADIX: usize = 28;

/// The polynomials of degree at most 27 modulo [`Self::P`].
pub(crate) struct Polynomials {
    /// The coefficient of each monomial in the result that is being summed.
    sums: Vec<u64>,
}

/// The number of each monomial that is there, and its coefficient.
type Polynomial = Vec<(usize, u64)>;

impl Polynomials {
    /// So large that a coefficient is hardly ever zero by chance.
    pub(crate) const P: u32 = (1 << 31) - 1;

    pub(crate) fn new() -> Self {
        Self { sums: Vec::new() }
    }

    pub(crate) fn variables() -> Vec<Polynomial> {
        (0..4).map(|index| vec![(RADIX.pow(index), 1)]).collect()
    }

    pub(crate) fn degree(polynomial: &Polynomial) -> usize {
        let total = |number: usize| (0..4).map(|index| number / RADIX.pow(index) % RADIX).sum();
        polynomial.iter().map(|term| total(term.0)).max().unwrap_or(0)
    }

    fn add(&mut self, monomial: usize, product: u64) {
        if self.sums.len() <= monomial {
            self.sums.resize(monomial + 1, 0);
        }
        self.sums[monomial] = (self.sums[monomial] + product) % u64::from(Self::P);
    }

    fn take(&mut self) -> Polynomial {
        self.sums.drain(..).enumerate().filter(|term| term.1 != 0).collect()
    }
}

impl Algebra for Polynomials {
    type Value = Polynomial;

    fn linear(&mut self, terms: &[(u32, &Polynomial)], constant: u32) -> Polynomial {
        self.add(0, constant.into());
        for &(factor, polynomial) in terms {
            polynomial.iter().for_each(|&(monomial, c)| self.add(monomial, c * u64::from(factor)));
        }
        self.take()
    }

    fn product(&mut self, left: &Polynomial, right: &Polynomial) -> Polynomial {
        assert!(Self::degree(left) + Self::degree(right) < RADIX, "an exponent would carry");
        for &(monomial, factor) in left {
            right.iter().for_each(|&(other, c)| self.add(monomial + other, c * factor));
        }
        self.take()
    }
}
