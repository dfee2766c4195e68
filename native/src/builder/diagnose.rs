//! Finding the line of a circuit whose assertion is false.

use alloc::vec::Vec;

use super::define::Circuit;
use super::native::Native;
use super::netlist::Netlist;
use crate::{Error, Field};

/// Like [`check`](super::check), but a false assertion also names the call in your code that made
/// it, however deep inside one of hashloom's gadgets it lies. It records the circuit first, and so
/// takes more time and memory.
///
/// Mark a function of your own with `#[track_caller]` to have its caller named instead.
///
/// ```
/// use hashloom_native::Bn254;
/// use hashloom_native::builder::{Builder, Circuit, diagnose};
///
/// struct Byte(Option<Bn254>);
///
/// impl Circuit for Byte {
///     type Field = Bn254;
///
///     fn define<B: Builder<Field = Bn254>>(&self, b: &mut B) -> Result<(), B::Error> {
///         let word = b.private(self.0)?;
///         b.range::<8>(&word, "it is no byte").map(drop)
///     }
/// }
///
/// // Such as "rejected: it is no byte, at src/main.rs:11:11".
/// let error = diagnose(&Byte(Some(256u32.into()))).unwrap_err();
/// assert!(error.to_string().starts_with("rejected: it is no byte, at "));
/// ```
///
/// # Errors
/// It fails as `check` does, with [`Error::RejectedAt`] in place of [`Error::Rejected`].
#[track_caller]
pub fn diagnose<C: Circuit>(circuit: &C) -> Result<Vec<C::Field>, Error> {
    let (netlist, inputs) = Netlist::of(circuit)?;
    netlist.evaluate(&inputs.ok_or(Error::MissingValue)?)
}

impl<F: Field> Netlist<F> {
    /// The public values for these inputs, computed natively.
    ///
    /// ```
    /// use hashloom_native::builder::{Builder, Netlist};
    /// use hashloom_native::{Bn254, Error, Field};
    ///
    /// let (netlist, _) = Netlist::<Bn254>::record(|b| {
    ///     let vote = b.public(None)?;
    ///     b.assert_bit(&vote, "a vote is 0 or 1")
    /// })?;
    /// assert_eq!(netlist.evaluate(&[Bn254::ONE])?, [Bn254::ONE]);
    /// assert!(matches!(netlist.evaluate(&[2u32.into()]), Err(Error::RejectedAt { .. })));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails if `inputs` has the wrong length, and with [`Error::RejectedAt`] at the first
    /// assertion that is false.
    pub fn evaluate(&self, inputs: &[F]) -> Result<Vec<F>, Error> {
        let words =
            self.run_watching(
                &mut Native::new(),
                inputs,
                &mut |_, caller, outcome| match outcome {
                    Err(Error::Rejected(fault)) => Err(Error::RejectedAt { fault, caller }),
                    other => other,
                },
            );
        Ok(self.public(&words?))
    }
}
