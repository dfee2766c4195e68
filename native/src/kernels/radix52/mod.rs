//! Fields in digits of 52 bits, for processors that multiply those in vectors.

mod digits;
pub(super) mod goldilocks;
pub(super) mod poseidon2;
pub(super) mod skyscraper;
mod vector;
mod word;

pub(super) use self::vector::{GROUP, Madd};
pub(super) use self::word::Wide;
