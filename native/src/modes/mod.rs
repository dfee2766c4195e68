//! Modes of operation, written once over a [`Machine`].

mod compression;
mod convention;
mod digest;
mod duplex;
mod machine;

pub use self::compression::{Compression, Fold, compress};
pub(crate) use self::convention::squeeze;
pub use self::convention::{Convention, hash};
pub use self::digest::Digest;
pub(crate) use self::machine::Native;
pub use self::machine::{Machine, Swap, permute};
