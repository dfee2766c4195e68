//! Poseidon2 on Goldilocks. On the big fields its description is already the fastest arrangement.

use alloc::vec::Vec;

use super::{Avx2, SmallMatrix, as_goldilocks, downcast};
use crate::{Field, Goldilocks, Matrix};

/// The parameters, as the vector kernels take them.
#[derive(Clone, Debug)]
pub(crate) struct Poseidon2 {
    pub(super) external_matrix: SmallMatrix,
    pub(super) external_constants: Vec<Goldilocks>,
    pub(super) internal_constants: Vec<Goldilocks>,
    pub(super) diagonal: Vec<Goldilocks>,
}

impl Poseidon2 {
    /// The kernel, if the field and the width have one.
    pub(crate) fn new<F: Field>(
        external_matrix: &Matrix<F>,
        [external_constants, internal_constants, diagonal]: [&Vec<F>; 3],
    ) -> Option<Self> {
        Some(Self {
            external_matrix: SmallMatrix::new(downcast(external_matrix)?)?,
            external_constants: downcast(external_constants).cloned()?,
            internal_constants: downcast(internal_constants).cloned()?,
            diagonal: downcast(diagonal).cloned()?,
        })
    }

    /// Permutes the states and returns true, unless the processor lacks the instructions.
    #[inline]
    pub(crate) fn try_permute<F: Field>(&self, states: &mut [F]) -> bool {
        let Some((avx2, states)) = Avx2::get().zip(as_goldilocks(states)) else { return false };
        avx2.poseidon2(self, states);
        true
    }
}
