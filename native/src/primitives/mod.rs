//! The permutations, for widths and round numbers that the named [`instances`](crate::instances)
//! do not have. Each constructor derives its constants and refuses unsound parameters.
//!
//! Any number of rounds is accepted, so that reduced versions can be studied. For a secure number,
//! ask the type's `recommended_rounds`, or take the one that its constructor names.
//!
//! ```
//! use hashloom_native::{Bn254, Instance, primitives::Poseidon};
//!
//! let wide = Instance::new("poseidon-t7", Poseidon::<Bn254>::new(7, 8, 63)?)?;
//! assert_eq!(wide.width(), 7);
//! # Ok::<(), hashloom_native::Error>(())
//! ```

mod anemoi;
mod arion;
mod ciphers;
mod common;
mod gmimc;
mod griffin;
mod kimchi;
pub(crate) mod linear;
mod mimc;
mod monolith;
mod neptune;
mod poseidon;
mod poseidon2;
mod reinforced_concrete;
mod rescue;
mod round_numbers;
pub(crate) mod rules;
mod skyscraper;
mod skyscraper_type3;
mod tip5;

pub use self::anemoi::Anemoi;
pub use self::arion::Arion;
pub use self::ciphers::{Hades, Rescue};
pub(crate) use self::common::{add_constants, generator, powers};
use self::common::{check_rounds, check_width, has_no_root};
pub use self::gmimc::Gmimc;
pub use self::griffin::Griffin;
pub(crate) use self::kimchi::Kimchi;
pub use self::mimc::{Mimc, MimcFeistel};
pub use self::monolith::Monolith;
pub use self::neptune::Neptune;
pub use self::poseidon::Poseidon;
pub use self::poseidon2::Poseidon2;
pub use self::reinforced_concrete::ReinforcedConcrete;
pub use self::rescue::{RescuePrime, Rpo};
pub use self::skyscraper::Skyscraper;
pub use self::skyscraper_type3::SkyscraperType3;
pub use self::tip5::Tip5;
