//! What users call.

use std::fmt;

use hashloom_native::Digest;
use hashloom_native::internal::{self, Constrain};

use super::circuit::Circuit;
use super::{Error, System};

/// An [`Instance`](hashloom_native::Instance) inside a circuit, from [`System::gadget`]. Each method
/// constrains what the instance's method of the same name computes. A gadget costs nothing to make,
/// so take a new one wherever you need it.
///
/// ```
/// use hashloom_gadgets::arithmetic::{Error, System};
/// use hashloom_gadgets::native::{Bls12_381, instances::POSEIDON2_BLS12_381_T3 as HASH};
///
/// /// One function for Dusk Plonk and for R1CS.
/// fn commit<S: System<Field = Bls12_381>>(
///     circuit: &mut S,
///     value: S::Word,
///     blinding: S::Word,
/// ) -> Result<S::Word, Error> {
///     Ok(circuit.gadget(&HASH).sponge_hash(b"commitment", &[value, blinding])?[0].clone())
/// }
/// ```
#[must_use = "a gadget adds nothing until one of its methods is called"]
pub struct Gadget<'a, S: System>(pub(super) Circuit<'a, S>);

impl<'a, S: System> Gadget<'a, S> {
    /// Replaces `state` by its permutation, under the zero key if the instance takes one.
    pub fn permute(&mut self, state: &mut [S::Word]) -> Result<(), Error> {
        internal::permute(&mut self.0, state, None)
    }

    /// Replaces `state` by its permutation under `key`.
    pub fn permute_keyed(&mut self, state: &mut [S::Word], key: &[S::Word]) -> Result<(), Error> {
        internal::permute(&mut self.0, state, Some(key))
    }

    /// Compresses two nodes, given one after the other, to one.
    pub fn compress(&mut self, nodes: &[S::Word]) -> Result<Digest<S::Word>, Error> {
        self.compress_n(2, nodes)
    }

    /// Compresses `arity` nodes, given one after the other, to one.
    pub fn compress_n(
        &mut self,
        arity: usize,
        nodes: &[S::Word],
    ) -> Result<Digest<S::Word>, Error> {
        internal::compress(&mut self.0, arity, nodes)
    }

    /// Hashes `message` by the instance's published convention.
    pub fn hash(&mut self, message: &[S::Word]) -> Result<Digest<S::Word>, Error> {
        internal::hash(&mut self.0, message, None)
    }

    /// Like [`hash`](Self::hash), under `key`.
    pub fn hash_keyed(
        &mut self,
        message: &[S::Word],
        key: &[S::Word],
    ) -> Result<Digest<S::Word>, Error> {
        internal::hash(&mut self.0, message, Some(key))
    }

    /// The gadget, as the modes see it.
    #[doc(hidden)]
    pub fn machine(
        &mut self,
    ) -> &mut impl Constrain<Field = S::Field, Word = S::Word, Error = Error> {
        &mut self.0
    }

    /// The same gadget, in the hands of a cheating prover.
    #[cfg(feature = "audit")]
    #[doc(hidden)]
    pub fn with_cheat(self, cheat: &'a mut super::Cheat<S::Field>) -> Self {
        Self(Circuit { cheat: Some(cheat), ..self.0 })
    }
}

impl<S: System> fmt::Debug for Gadget<'_, S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Gadget").field(self.0.instance).finish()
    }
}
