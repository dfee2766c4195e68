//! Linear forms, and the integers that elements stand for.

use num_bigint::{BigInt, BigUint, Sign};

use crate::soundness::element::Element;

/// `constant + Σ coefficient·variable`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Form<F> {
    /// Variables in ascending order, with coefficients other than zero.
    pub(crate) terms: Vec<(usize, F)>,
    pub(crate) constant: F,
}

impl<F: Element> Form<F> {
    /// The sum of the constant and any terms.
    pub fn new(mut terms: Vec<(usize, F)>, constant: F) -> Self {
        terms.sort_by_key(|term| term.0);
        terms.dedup_by(|next, kept| {
            if next.0 == kept.0 {
                kept.1 = kept.1 + next.1;
            }
            next.0 == kept.0
        });
        terms.retain(|term| term.1 != F::NIL);
        Self { terms, constant }
    }

    pub(crate) fn constant(constant: F) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub(crate) fn variable(variable: usize) -> Self {
        Self { terms: vec![(variable, F::UNIT)], constant: F::NIL }
    }

    pub(crate) fn as_constant(&self) -> Option<F> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.as_constant() == Some(F::NIL)
    }

    pub(crate) fn variables(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.terms.iter().map(|term| term.0)
    }

    pub(crate) fn coefficient(&self, variable: usize) -> F {
        let position = self.terms.binary_search_by_key(&variable, |term| term.0);
        position.map_or(F::NIL, |position| self.terms[position].1)
    }

    pub(crate) fn scaled(&self, factor: F) -> Self {
        Self::constant(F::NIL).plus(factor, self)
    }

    /// `self + factor·other`.
    pub(crate) fn plus(mut self, factor: F, other: &Self) -> Self {
        self.terms.extend(other.terms.iter().map(|&(variable, it)| (variable, factor * it)));
        Self::new(self.terms, self.constant + factor * other.constant)
    }

    /// Takes away the multiple of `pivot` that cancels `variable`, whose coefficient there is one.
    pub(crate) fn eliminate(&mut self, variable: usize, pivot: &Self) {
        let factor = self.coefficient(variable);
        if factor != F::NIL {
            *self = std::mem::replace(self, Self::constant(F::NIL)).plus(-factor, pivot);
        }
    }
}

pub(crate) fn modulus<F: Element>() -> BigInt {
    from_limbs(F::P)
}

/// The integer in [0, p).
pub(crate) fn unsigned<F: Element>(element: F) -> BigInt {
    from_limbs(element.limbs())
}

/// The integer of least magnitude.
pub(crate) fn signed<F: Element>(element: F) -> BigInt {
    let is_positive = element.limbs().iter().rev().le((-element).limbs().iter().rev());
    if is_positive { unsigned(element) } else { -unsigned(-element) }
}

/// An integer of up to 48 bits, which is not negative if it need not be.
pub(crate) fn small<F: Element>(element: F) -> Option<i64> {
    let magnitude = |element: F| match element.limbs() {
        [low, 0, 0, 0] if low < 1 << 48 => Some(low as i64),
        _ => None,
    };
    magnitude(element).or_else(|| Some(-magnitude(-element)?))
}

/// The integer mod p.
pub(crate) fn element<F: Element>(integer: &BigInt) -> F {
    // Not every `u32` is an element of a field of 31 bits.
    let radix = F::from(1 << 16);
    let digits = integer.iter_u32_digits().rev().flat_map(|digit| [digit >> 16, digit & 0xffff]);
    let magnitude = digits.fold(F::NIL, |sum, digit| sum * radix + F::from(digit));
    if integer.sign() == Sign::Minus { -magnitude } else { magnitude }
}

fn from_limbs(limbs: [u64; 4]) -> BigInt {
    BigUint::from_bytes_le(limbs.map(u64::to_le_bytes).as_flattened()).into()
}
