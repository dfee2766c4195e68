//! Field elements from SHAKE.

use alloc::boxed::Box;

use num_bigint::BigUint;
use sha3::Shake256;
use sha3::digest::{ExtendableOutput, XofReader};

use crate::Field;
use crate::field::reduce;

/// A stream of bytes, read as field elements.
pub(crate) struct Sampler(Box<dyn XofReader>);

impl Sampler {
    fn new<X: Default + ExtendableOutput<Reader: 'static>>(seed: &[&[u8]]) -> Self {
        let mut xof = X::default();
        seed.iter().for_each(|part| xof.update(part));
        Self(Box::new(xof.finalize_xof()))
    }

    /// SHAKE256 of the parts of `seed`, joined.
    pub(crate) fn shake256(seed: &[&[u8]]) -> Self {
        Self::new::<Shake256>(seed)
    }

    /// One byte more than an element has, little-endian, mod p.
    pub(crate) fn wide<F: Field>(&mut self) -> F {
        let bytes = &mut [0; 33][..F::BYTES + 1];
        self.0.read(bytes);
        reduce(&BigUint::from_bytes_le(bytes))
    }
}
