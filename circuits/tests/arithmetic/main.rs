//! The Dusk Plonk and Groth16 backends.
