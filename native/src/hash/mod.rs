//! What defines a hash: a permutation, and the conventions around it. The modes evaluate them.

pub(crate) mod compression;
pub(crate) mod convention;
mod convention_text;
mod definition;
mod digest;
pub(crate) mod elc;
mod parameters;
mod permutation;

pub use self::compression::{Compression, Fold};
pub use self::convention::Convention;
pub use self::definition::Instance;
pub(crate) use self::definition::Named;
pub use self::digest::Digest;
pub(crate) use self::digest::MAX_DIGEST_WORDS;
pub use self::elc::Elc;
pub use self::parameters::{Parameter, Parameters};
pub use self::permutation::Permutation;
pub(crate) use self::permutation::run_description;
