//! The permutations, for widths and round numbers that the named [`instances`](crate::instances)
//! do not have. Each constructor derives its constants and refuses unsound parameters.
//!
//! ```
//! use hashloom_native::{Bn254, Instance, primitives::Poseidon};
//!
//! let wide = Instance::new("poseidon-t7", Poseidon::<Bn254>::new(7, 8, 63)?)?;
//! assert_eq!(wide.width(), 7);
//! # Ok::<(), hashloom_native::Error>(())
//! ```

mod poseidon;
mod rescue;
mod skyscraper;

pub use self::poseidon::Poseidon;
pub use self::rescue::{RescuePrime, Rpo};
pub use self::skyscraper::Skyscraper;
use crate::{Field, Word};

/// Adds one constant to each word.
#[inline(always)]
fn add_constants<F: Field, W: Word<F>>(state: &mut [W], constants: &[F]) {
    state.iter_mut().zip(constants).for_each(|(word, &constant)| *word += constant);
}

/// Raises each word to the field's exponent α.
#[inline(always)]
fn powers<F: Field, W: Word<F>>(words: &mut [W]) {
    words.iter_mut().for_each(|word| *word = word.pow(F::ALPHA));
}
