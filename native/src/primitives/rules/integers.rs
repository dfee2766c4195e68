//! Exact arithmetic for the rules.

use num_bigint::BigUint;

/// The least n from 1 up with the property.
pub(super) fn least(property: impl Fn(usize) -> bool) -> usize {
    (1..).find(|&n| property(n)).expect("the range is endless")
}

/// The logarithm of a `value` above 1, rounded up exactly.
pub(super) fn ceil_log(base: u64, value: impl Into<BigUint>) -> usize {
    let value = value.into();
    least(|n| BigUint::from(base).pow(n as u32) >= value)
}

/// The number of monomials up to a degree, which is the binomial C(variables + degree, variables).
pub(super) fn monomials(variables: usize, degree: impl Into<BigUint>) -> BigUint {
    let degree = degree.into();
    (1..=variables).fold(1u32.into(), |product, i| product * (&degree + i) / i)
}

/// What the designers charge for a Gröbner basis: linear algebra with exponent 2 on the monomials.
pub(super) fn groebner_cost(variables: usize, degree: impl Into<BigUint>) -> BigUint {
    monomials(variables, degree).pow(2)
}

pub(super) fn two_to_the(exponent: u32) -> BigUint {
    BigUint::from(1u32) << exponent
}
