//! Halo2 chips.
