//! What the other hashloom crates build on. **This module may change in any release.**

use alloc::vec::Vec;

pub use crate::builder::netlist::Step;
pub use crate::field::digits::{BarShape, DigitMap};
pub use crate::field::{Sealed, limbs};
use crate::hash::Fold;
pub use crate::hash::{Parameter, Parameters};
use crate::hydra::Hydra;
pub use crate::instances::entry::{AnyInstance, Entry, NativeInstance, Provenance, Security};
pub use crate::instances::list::{entries, native_entries};
pub use crate::ir::{Id, Op, Program, Rule};
pub use crate::kernels::Extensions;
pub use crate::trees::leaf_hash::hash_each;
use crate::{Bar, Elc, Error, Field, Instance};

/// The parts of Grøstl.
pub mod groestl {
    pub use crate::groestl::definition::{Permutation, initial_value, padding, permutations};
    pub use crate::groestl::hasher::output_transformation;
    pub use crate::kernels::groestl::{mix_column, sbox};
}

/// The designers' rules for round numbers.
pub mod rules {
    pub use crate::primitives::rules::{
        Bound, Derivation, Rounds, Target, anemoi, gmimc, gmimc_of_any_width, griffin, hydra, mimc,
        neptune, poseidon, poseidon2, rescue_prime,
    };
}

/// The description of `instance` as data. Its inputs are the state and the key. Its outputs are the
/// permuted state, then the digest that `fold` takes from it, if one is given.
pub fn trace<F: Field>(instance: &Instance<F>, fold: Option<Fold>) -> Program<F> {
    instance.trace(fold)
}

/// The nodes whose sum is the digest that `fold` takes from a state before and after its permutation.
pub fn summands<W: Copy>(fold: Fold, before: &[W], after: &[W]) -> Vec<Vec<W>> {
    let count = fold.summands(0, before, after).count();
    let word = |node, index| fold.summands(index, before, after).nth(node).copied();
    (0..count).map(|node| (0..fold.words()).filter_map(|at| word(node, at)).collect()).collect()
}

/// Runs the description itself on a state and its key, for tests of the kernels.
pub fn permute_by_description<F: Field>(instance: &Instance<F>, state: &mut [F]) {
    instance.permute_by_description(state);
}

/// The parameters and constants of the instance's permutation.
pub fn parameters<F: Field>(instance: &Instance<F>) -> Parameters<F> {
    instance.parameters()
}

/// The matrices of an ELC-P or PGV-ELC compression.
pub fn elc_parameters<F: Field>(elc: &Elc<F>) -> Parameters<F> {
    elc.parameters()
}

/// The parameters and constants of Hydra.
pub fn hydra_parameters<F: Field>(hydra: &Hydra<F>) -> Parameters<F> {
    hydra.parameters()
}

/// Whether the instance compresses `arity` nodes by hashloom's fallback, which no one has published.
pub fn has_own_compression<F: Field>(instance: &Instance<F>, arity: usize) -> bool {
    instance.has_own_compression(arity)
}

/// A compression function in words.
pub fn definition(compression: crate::Compression) -> alloc::string::String {
    compression.definition()
}

/// The instance's published hash in words, if it has one.
pub fn hash_definition<F: Field>(instance: &Instance<F>) -> Option<alloc::string::String> {
    instance.convention().map(|it| it.definition::<F>(instance.width()))
}

/// What a backend needs to know of `bar`.
pub fn shape<F: Field>(bar: &Bar<F>) -> BarShape {
    *bar.shape()
}

/// Checks the input of a call of `instance`.
///
/// # Errors
/// It fails unless a state of `words` words fits the instance, the swap and the sums.
pub fn check_call<F: Field>(
    instance: &Instance<F>,
    words: usize,
    swap_end: usize,
    fold: Option<Fold>,
) -> Result<(), Error> {
    instance.check_fused_call(words, swap_end, fold)
}

/// Checks a length.
///
/// # Errors
/// It fails unless `what` was given `expected` field elements.
pub fn check_elements(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    Error::check_elements(what, expected, found)
}
