//! The generators that derive round constants from their published seeds.

mod chacha;
mod grain;
mod xof;

pub(crate) use self::chacha::plonky2_constants;
pub(crate) use self::grain::Grain;
pub(crate) use self::xof::Sampler;
