//! Poseidon2 on Goldilocks. On the big fields its description is already the fastest arrangement.

use alloc::vec::Vec;

use super::goldilocks::EPSILON;
use super::{SmallMatrix, downcast};
use crate::{Field, Goldilocks, Matrix};

/// The parameters, as the vector kernels take them.
#[derive(Clone, Debug)]
pub(crate) struct Poseidon2 {
    pub(super) external_matrix: SmallMatrix,
    /// Whether its blocks are M₄, which the kernel for a state in each lane has built in.
    pub(super) has_m4: bool,
    pub(super) external_constants: Vec<Goldilocks>,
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
        Some(Self {
            external_matrix: SmallMatrix::new(downcast(external_matrix)?)?,
            has_m4,
            external_constants: downcast(external_constants).cloned()?,
            internal_constants: downcast(internal_constants).cloned()?,
            diagonal: downcast(diagonal).cloned()?,
            external_halves: downcast(external_constants).map(halves)?,
            diagonal_halves: downcast(diagonal).map(halves)?,
        })
    }
}
