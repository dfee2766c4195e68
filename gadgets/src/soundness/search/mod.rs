//! The search for a proof. Nothing here is trusted: a mistake can only leave a circuit unproved.

mod basis;
mod derivation;
mod elimination;
mod further;
mod hints;
mod order;
mod premises;
mod prover;
mod quotients;
mod ranges;
mod schedule;
mod strict;
mod sums;
mod surroundings;
mod weights;
mod witnesses;

pub use self::schedule::search;
pub(super) use self::schedule::search_until;
pub(super) use self::witnesses::{tied_to, two_witnesses};
