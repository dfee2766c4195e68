//! Field elements from SHAKE.

use alloc::boxed::Box;
use core::fmt;

use num_bigint::BigUint;
use sha3::digest::{ExtendableOutput, XofReader};
use sha3::{Shake128, Shake256};

use crate::Field;
use crate::field::{limbs, reduce};

/// The output of SHAKE, read as field elements.
///
/// ```
/// use hashloom_native::{Bn254, constants::Sampler};
///
/// let mut sampler = Sampler::shake128(&[b"my design"]);
/// let constants: Vec<Bn254> = (0..10).map(|_| sampler.rejecting()).collect();
/// assert_ne!(constants[0], constants[1]);
/// ```
pub struct Sampler(Box<dyn XofReader + Send>);

impl fmt::Debug for Sampler {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Sampler").finish_non_exhaustive()
    }
}

impl Sampler {
    fn new<X: Default + ExtendableOutput<Reader: Send + 'static>>(seed: &[&[u8]]) -> Self {
        let mut xof = X::default();
        seed.iter().for_each(|part| xof.update(part));
        Self(Box::new(xof.finalize_xof()))
    }

    /// SHAKE256 of the parts of `seed`, joined.
    pub fn shake256(seed: &[&[u8]]) -> Self {
        Self::new::<Shake256>(seed)
    }

    /// SHAKE128 of the parts of `seed`, joined.
    pub fn shake128(seed: &[&[u8]]) -> Self {
        Self::new::<Shake128>(seed)
    }

    /// SHAKE128 of `label` and then p, little-endian.
    pub fn labelled<F: Field>(label: &str) -> Self {
        Self::shake128(&[label.as_bytes(), &limbs::to_le_bytes(&F::MODULUS)[..F::BYTES]])
    }

    /// Little-endian integers, cut to the bit length of p, until one is below p.
    pub fn rejecting<F: Field>(&mut self) -> F {
        self.below_modulus(u8::MAX >> (8 * F::BYTES as u32 - F::BITS))
    }

    /// Like [`rejecting`](Self::rejecting), with no bits cut off.
    pub(crate) fn unmasked<F: Field>(&mut self) -> F {
        self.below_modulus(u8::MAX)
    }

    pub(crate) fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.read(&mut bytes);
        bytes
    }

    fn below_modulus<F: Field>(&mut self, top_mask: u8) -> F {
        let mut bytes = [0; 32];
        loop {
            self.0.read(&mut bytes[..F::BYTES]);
            bytes[F::BYTES - 1] &= top_mask;
            if let Ok(element) = F::from_limbs(limbs::from_le_bytes(&bytes)) {
                return element;
            }
        }
    }

    /// Like [`rejecting`](Self::rejecting), and rejects these values too.
    pub(crate) fn other_than<F: Field>(&mut self, excluded: &[F]) -> F {
        loop {
            let element = self.rejecting();
            if !excluded.contains(&element) {
                return element;
            }
        }
    }

    /// One byte more than an element has, little-endian, mod p.
    pub fn wide<F: Field>(&mut self) -> F {
        self.reducing(F::BYTES + 1)
    }

    /// `length` bytes, at most 33, little-endian, mod p.
    #[doc(hidden)]
    pub fn reducing<F: Field>(&mut self, length: usize) -> F {
        let bytes = &mut [0; 33][..length];
        self.0.read(bytes);
        reduce(&BigUint::from_bytes_le(bytes))
    }
}
