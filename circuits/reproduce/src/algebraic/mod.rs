//! Traced descriptions on small primes, for the documents' experiments in algebra.

mod polynomials;
mod script;
mod singular;
mod toy;

pub(super) use self::polynomials::Polynomials;
pub(super) use self::script::Script;
pub(super) use self::singular::{check_installed, solve};
pub(super) use self::toy::{Algebra, Residues, Toy};
