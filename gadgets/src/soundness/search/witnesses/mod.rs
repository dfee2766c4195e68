//! The search for two witnesses that agree on the inputs and differ in an output.
//!
//! A solver follows the constraints from a few choices. It first keeps the given witness, and departs
//! from it in one choice at a time. Then it tries other inputs, since many flaws show only where a
//! divisor is zero or a number is small.

mod choices;
mod decomposition;
mod pair;
mod peeling;
mod roots;
mod solver;

pub(crate) use self::pair::{tied_to, two_witnesses};
