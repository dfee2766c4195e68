//! Poseidon2 on Goldilocks.

use alloc::vec::Vec;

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
    /// The constants in digits of 52 bits. Each entry of the diagonal comes with 2⁴⁰ times itself.
    pub(super) external_digits: Vec<[u64; 2]>,
    pub(super) internal_digits: Vec<[u64; 2]>,
    pub(super) diagonal_digits: Vec<[[u64; 2]; 2]>,
}

impl Poseidon2 {
    /// The kernel, if the field and the width have one.
    pub(crate) fn new<F: Field>(
        external_matrix: &Matrix<F>,
        [external_constants, internal_constants, diagonal]: [&Vec<F>; 3],
        has_m4: bool,
    ) -> Option<Self> {
        let cut = |word: Goldilocks, at: u32| [u64::from(word) % (1 << at), u64::from(word) >> at];
        let cut_all = |words: &[Goldilocks], at| words.iter().map(|&word| cut(word, at)).collect();
        let internal: &Vec<Goldilocks> = downcast(internal_constants)?;
        let diagonal: &Vec<Goldilocks> = downcast(diagonal)?;
        let shift = Goldilocks::from_lazy(1 << 40);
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
            internal_constants: internal.clone(),
            diagonal: diagonal.clone(),
            external_halves: cut_all(external, 32),
            diagonal_halves: cut_all(diagonal, 32),
            external_digits: cut_all(external, 52),
            internal_digits: cut_all(internal, 52),
            diagonal_digits: diagonal
                .iter()
                .map(|&it| [cut(it, 52), cut(it * shift, 52)])
                .collect(),
        })
    }
}
