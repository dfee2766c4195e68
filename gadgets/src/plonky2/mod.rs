//! Plonky2 gadgets.
