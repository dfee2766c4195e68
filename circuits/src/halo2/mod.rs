//! The harness on Halo2.
