//! Poseidon2 on Goldilocks. On the big fields its description is already the fastest arrangement.

use alloc::vec::Vec;
use core::iter::{once, repeat_n};

use super::{Avx2, Hades, SmallMatrix, as_goldilocks, downcast};
use crate::{Field, Goldilocks, Matrix};

/// The kernels for a batch and for single states.
#[derive(Clone, Debug)]
pub(crate) struct Poseidon2 {
    /// The external constants, the internal constants and the diagonal.
    parameters: [Vec<Goldilocks>; 3],
    single: Hades<Goldilocks>,
}

impl Poseidon2 {
    /// The kernels, if the field and the width have them.
    pub(crate) fn new<F: Field>(matrix: &Matrix<F>, parameters: [&Vec<F>; 3]) -> Option<Self> {
        let matrix = downcast(matrix).filter(|matrix| SmallMatrix::new(matrix).is_some())?;
        let [external, internal, diagonal] = parameters.map(downcast::<Vec<Goldilocks>>);
        let (external, internal, diagonal) = (external?, internal?, diagonal?);

        let (first, last) = external.split_at(external.len() / 2);
        let padded =
            |&constant| once(constant).chain(repeat_n(Goldilocks::ZERO, diagonal.len() - 1));
        let constants =
            [first, &internal.iter().flat_map(padded).collect::<Vec<_>>(), last].concat();
        let matrices = [matrix, &Matrix::ones_plus(diagonal).ok()?];
        let single = Hades::new(true, matrices, external.len() / diagonal.len(), &constants)?;
        Some(Self { parameters: [external, internal, diagonal].map(Vec::clone), single })
    }

    /// Permutes the states and returns true, unless the processor lacks the instructions.
    #[inline]
    pub(crate) fn try_permute<F: Field>(&self, states: &mut [F]) -> bool {
        let Some((avx2, states)) = Avx2::get().zip(as_goldilocks(states)) else { return false };
        self.single
            .permute(avx2.poseidon2_groups(self.parameters.each_ref().map(|p| &**p), states));
        true
    }
}
