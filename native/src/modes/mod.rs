//! Modes of operation, written once over a [`Machine`].

mod compression;
mod constrain;
mod convention;
mod digest;
mod duplex;
mod elc;
mod lanes;
mod machine;
pub(crate) mod merkle;
pub(crate) mod safe;
pub(crate) mod sponge;

pub use self::compression::{Compression, Fold, compress};
pub use self::constrain::Constrain;
pub(crate) use self::convention::squeeze;
pub use self::convention::{Convention, hash};
pub use self::digest::Digest;
pub use self::elc::Elc;
pub use self::machine::Native;
pub use self::machine::{Machine, Swap, permute};
