//! The generators that derive round constants and matrices from their published seeds, and the
//! designers' tests of a matrix.
//!
//! The constructors in [`primitives`](crate::primitives) use these. Call them yourself for a design
//! of your own, or for a variant of one:
//!
//! ```
//! use hashloom_native::constants::{Grain, resists_subspace_trails};
//! use hashloom_native::{Bn254, Instance, instances::POSEIDON_BN254_T3, primitives::Poseidon};
//!
//! let mut grain = Grain::<Bn254>::new(0, 3, 8, 57)?;
//! let constants = (0..3 * (8 + 57)).map(|_| grain.rejecting()).collect();
//! let matrix = grain.cauchy_matrix(3)?;
//! assert!(resists_subspace_trails(&matrix));
//!
//! let own = Instance::new("own", Poseidon::with_constants(8, 57, constants, matrix)?)?;
//! let [mut state, mut circomlibs] = [[0u32, 1, 2].map(Bn254::from); 2];
//! own.permute(&mut state)?;
//! POSEIDON_BN254_T3.permute(&mut circomlibs)?;
//! assert_eq!(state, circomlibs);
//! # Ok::<(), hashloom_native::Error>(())
//! ```

mod chacha;
mod chains;
mod counters;
pub(crate) mod diagonals;
mod grain;
mod trails;
mod xof;

pub(crate) use self::chacha::plonky2_constants;
pub(crate) use self::chains::dusk_constants;
pub use self::chains::keccak_chain;
pub(crate) use self::counters::{kimchi_constant, starknet_constant};
pub use self::grain::Grain;
pub use self::trails::{is_secure_diagonal, resists_subspace_trails};
pub use self::xof::Sampler;
