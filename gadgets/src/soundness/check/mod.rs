//! The checker, which alone decides whether a circuit is certified. It trusts no step.
//!
//! `docs/internals/certifier.md` proves each rule. A variable is *determined* if any two satisfying witnesses
//! that agree on the inputs agree on it.

pub(super) mod canonical;
pub(super) mod comparison;
pub(super) mod contradiction;
pub(super) mod digits;
pub(super) mod flatten;
pub(super) mod form;
mod inverse;
pub(super) mod multivariate;
pub(super) mod rules;
pub(super) mod system;
pub(super) mod univariate;
