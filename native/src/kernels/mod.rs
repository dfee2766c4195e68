//! Tuned native code. Each kernel computes what a description does, and is tested against it.
//!
//! This is the only module with `unsafe` code. [`dispatch`] picks a kernel at run time, and code
//! that needs special instructions takes a value that proves they exist.
#![allow(unsafe_code)]
// Elsewhere, what only the x86-64 kernels read is left unused.
#![cfg_attr(not(all(target_arch = "x86_64", target_feature = "sse2")), allow(dead_code))]

cfg_select! {
    all(target_arch = "x86_64", target_feature = "sse2", target_pointer_width = "64") => {
        mod adx;
        mod avx2;
        mod avx512;
        mod doubles;
        mod ifma;
        #[cfg(test)]
        mod model;
        mod radix52;
        mod simd;
        use self::adx::Adx;
        pub(crate) use self::avx2::Avx2;
        use self::avx512::Avx512;
        use self::ifma::Ifma;
    }
    _ => {
        mod absent;
        use self::absent::{Adx, Avx512, Ifma};
        pub(crate) use self::absent::Avx2;
    }
}

mod allowed;
pub(crate) mod bars;
mod casts;
mod choice;
mod dispatch;
mod extensions;
pub(crate) mod goldilocks;
mod goldilocks_word;
pub(crate) mod groestl;
mod hades;
mod lanes;
mod layers;
mod leaps;
pub(crate) mod montgomery;
mod multiplier;
mod partial_rounds;
mod poseidon2;
mod race;
pub(crate) mod roots;
mod skyscraper;
mod small_matrix;
mod small_poseidon2;
mod triples;

use self::casts::{as_goldilocks, downcast, is_big, residue, residues_mut, small_residues};
pub use self::choice::Kernel;
pub(crate) use self::dispatch::{run, try_monolith};
pub use self::extensions::Extensions;
pub(crate) use self::hades::Hades;
pub(crate) use self::lanes::Rounds;
pub(crate) use self::layers::Layers;
pub(crate) use self::poseidon2::Poseidon2;
pub(crate) use self::skyscraper::Skyscraper;
pub(crate) use self::small_matrix::SmallMatrix;
pub(crate) use self::small_poseidon2::SmallPoseidon2;
pub(crate) use self::triples::Triples;
