//! Prime fields, and the words that stand for their elements.

mod convert;
mod custom;
pub(crate) mod digits;
#[cfg(feature = "serde")]
mod encoding;
mod goldilocks;
pub mod limbs;
mod montgomery;
mod operators;
pub(crate) mod portable;
mod primes;
mod random;
mod small;
mod state;
mod traits;

pub use self::custom::{Bls12_377, FieldOf, Grumpkin, P127, Prime, Stark252};
pub use self::goldilocks::Goldilocks;
use self::operators::standard_traits;
pub use self::primes::{Bls12_381, Bn254, Pallas, Vesta};
pub use self::small::{BabyBear, KoalaBear, Mersenne31};
pub use self::state::MAX_WIDTH;
pub(crate) use self::state::State;
pub use self::traits::{Bar, Field, Root, Sealed, Word};
pub(crate) use self::traits::{power, reduce};
