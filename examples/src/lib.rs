//! Runs the Rust code of the manual as doc tests. Add a page here when it gets its first snippet.
//!
//! The pages lie outside the published crates, so those cannot include them.

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    mod readme {}

    #[doc = include_str!("../../native/README.md")]
    mod native_readme {}

    #[doc = include_str!("../../docs/internals/adding-a-hash.md")]
    mod adding_a_hash {}

    #[doc = include_str!("../../docs/internals/adding-a-mode.md")]
    mod adding_a_mode {}

    #[doc = include_str!("../../docs/circuits.md")]
    mod circuits {}

    #[doc = include_str!("../../docs/conventions.md")]
    mod conventions {}

    #[cfg(feature = "full")]
    #[doc = include_str!("../../docs/dusk-r1cs.md")]
    mod dusk_r1cs {}

    #[doc = include_str!("../../docs/groestl.md")]
    mod groestl {}

    #[doc = include_str!("../../docs/halo2.md")]
    mod halo2 {}

    #[doc = include_str!("../../docs/hydra.md")]
    mod hydra {}

    #[doc = include_str!("../../docs/internals/hydra.md")]
    mod hydra_in_detail {}

    #[doc = include_str!("../../docs/modes.md")]
    mod modes {}

    #[doc = include_str!("../../docs/native.md")]
    mod native {}

    #[doc = include_str!("../../docs/own-parameters.md")]
    mod own_parameters {}

    #[cfg(feature = "full")]
    #[doc = include_str!("../../docs/plonky3.md")]
    mod plonky3 {}

    #[doc = include_str!("../../docs/plonky2.md")]
    mod plonky2 {}

    #[doc = include_str!("../../docs/proving.md")]
    mod proving {}

    #[doc = include_str!("../../docs/trees.md")]
    mod trees {}

    #[doc = include_str!("../../docs/tutorial.md")]
    mod tutorial {}
}
