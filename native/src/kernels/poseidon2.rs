//! Poseidon2 on Goldilocks. On the big fields its description is already the fastest arrangement.

use alloc::vec::Vec;

use super::goldilocks::EPSILON;
use super::{Layers, downcast};
use crate::{Field, Goldilocks, Matrix};

/// The parameters, as the vector kernels take them.
#[derive(Clone, Debug)]
pub(crate) struct Poseidon2 {
    /// The external matrix, at the start and in each external round, with the next one's constants.
    pub(super) layers: Layers,
    /// Whether its blocks are M₄, which the kernel for a state in each lane has built in.
    pub(super) has_m4: bool,
    /// The constants of the external round that follows the internal ones.
    pub(super) resuming: Vec<Goldilocks>,
    pub(super) internal_constants: Vec<Goldilocks>,
    pub(super) diagonal: Vec<Goldilocks>,
    /// The low and high halves of the external constants and of the diagonal. Loading a half is
    /// cheaper than cutting it out.
    pub(super) external_halves: Vec<[u64; 2]>,
    pub(super) diagonal_halves: Vec<[u64; 2]>,
}

impl Poseidon2 {
    /// The kernel, if the field and the width have one.
    pub(crate) fn new<F: Field>(
        external_matrix: &Matrix<F>,
        [external_constants, internal_constants, diagonal]: [&Vec<F>; 3],
        has_m4: bool,
    ) -> Option<Self> {
        let halves = |words: &Vec<Goldilocks>| {
            words.iter().map(|&word| u64::from(word)).map(|it| [it & EPSILON, it >> 32]).collect()
        };
        let external: &Vec<Goldilocks> = downcast(external_constants)?;
        let (before, rest) = external.split_at(external.len() / 2);
        let (resuming, after) = rest.split_at(diagonal.len());
        let zeros = &alloc::vec![Goldilocks::ZERO; diagonal.len()];
        Some(Self {
            layers: Layers::new(
                downcast(external_matrix)?,
                &[before, zeros, after, zeros].concat(),
            )?,
            has_m4,
            resuming: resuming.to_vec(),
            internal_constants: downcast(internal_constants).cloned()?,
            diagonal: downcast(diagonal).cloned()?,
            external_halves: halves(external),
            diagonal_halves: downcast(diagonal).map(halves)?,
        })
    }
}
