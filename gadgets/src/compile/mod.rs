//! What the backends share on the way from a description to constraints.

#[cfg(any(
    feature = "plonkish",
    feature = "plonky2",
    all(feature = "plonky3", feature = "audit"),
    feature = "dusk",
    feature = "r1cs"
))]
pub(crate) mod cache;
#[cfg(any(feature = "plonkish", feature = "plonky2", feature = "plonky3"))]
pub(crate) mod degree;
pub(crate) mod forgery;
#[cfg(any(feature = "plonkish", feature = "plonky2"))]
pub(crate) mod groestl;
