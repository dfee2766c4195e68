//! Stand-ins for the x86-64 kernels on other processors. No value of these types exists, so
//! none of this runs.

use super::multiplier::Portable;
use super::skyscraper::Round;
use super::hades::SmallHades;
use super::{Layers, Poseidon2, Rounds, Skyscraper, SmallMatrix, SmallPoseidon2};
use crate::field::limbs::Limbs;
use crate::{Field, Goldilocks as G};

pub(super) struct Adx;

impl Adx {
    pub(super) fn get() -> Option<Portable> {
        None
    }

    pub(super) fn present() -> Option<Portable> {
        None
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Avx2 {}

impl Avx2 {
    pub(crate) fn get() -> Option<Self> {
        None
    }

    pub(super) fn present() -> Option<Self> {
        None
    }

    pub(super) fn in_groups<'a, F: Field>(
        self,
        _: &impl Rounds<F>,
        _: usize,
        _: &'a mut [F],
    ) -> &'a mut [F] {
        match self {}
    }

    pub(super) fn seventh_roots(self, _: &mut [G]) -> &mut [G] {
        match self {}
    }

    #[allow(clippy::extra_unused_type_parameters)]
    pub(super) fn skyscraper<F>(self, _: &[Round], _: &mut [[[Limbs; 2]; 4]]) {}
    pub(super) fn hades(self, _: &SmallHades, _: &mut [G]) {}
    pub(super) fn poseidon2(self, _: &Poseidon2, _: &mut [G]) {}
    pub(super) fn monolith(self, _: &Layers, _: &mut [G]) {}
    pub(super) fn small_poseidon2(self, _: &SmallPoseidon2, _: &mut [u32]) {}
    pub(crate) fn rpo(self, _: &Layers, _: &mut [G]) {}
    pub(crate) fn tip5(self, _: &SmallMatrix, _: &[G], _: &mut [G]) {}
}

#[derive(Clone, Copy)]
pub(super) enum Avx512 {}

pub(super) type Ifma = Avx512;

impl Avx512 {
    pub(super) fn get() -> Option<Self> {
        None
    }

    pub(super) fn present() -> Option<Self> {
        None
    }

    pub(super) fn poseidon2<'a>(self, _: &Poseidon2, _: &'a mut [G]) -> &'a mut [G] {
        match self {}
    }

    pub(super) fn small_poseidon2<'a>(self, _: &SmallPoseidon2, _: &'a mut [u32]) -> &'a mut [u32] {
        match self {}
    }

    pub(super) fn hades(self, _: &SmallHades, _: &mut [G]) {}
    pub(super) fn monolith(self, _: &Layers, _: &mut [G]) {}

    pub(super) fn in_groups<'a, F: Field>(self, _: &impl Rounds<F>, _: usize, _: &'a mut [F]) -> &'a mut [F] {
        match self {}
    }

    pub(super) fn skyscraper<'a, F>(self, _: &Skyscraper<F>, _: &'a mut [Limbs]) -> &'a mut [Limbs] {
        match self {}
    }
}
