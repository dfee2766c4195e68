//! The harness on Plonky2.
