//! Why a gadget could not be added.

/// Why a gadget could not be added to a circuit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The instance refuses the call, as it would natively.
    #[error(transparent)]
    Native(#[from] hashloom_native::Error),
    /// The hash splits words into digits for a table of S-boxes.
    #[error("{instance} needs lookups, which Dusk Plonk and R1CS lack; use Halo2 for it")]
    NeedsLookups {
        /// The instance's name.
        instance: String,
    },
    /// arkworks refused a variable or a constraint.
    #[cfg(feature = "r1cs")]
    #[error("arkworks: {0}")]
    Synthesis(#[from] ark_relations::gr1cs::SynthesisError),
}
