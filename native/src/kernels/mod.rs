//! Tuned native code. Each kernel computes what a description does, and is tested against it.
//!
//! This is the only module with `unsafe` code. [`dispatch`] decides which instructions may run,
//! and the code that needs them takes a value that proves they exist.
#![allow(unsafe_code)]
// Elsewhere, what only the x86-64 kernels read is left unused.
#![cfg_attr(not(all(target_arch = "x86_64", target_feature = "sse2")), allow(dead_code))]

cfg_select! {
    all(target_arch = "x86_64", target_feature = "sse2", target_pointer_width = "64") => {
        mod adx;
        mod avx2;
        mod avx512;
        mod simd;
        use self::adx::Adx;
        pub(crate) use self::avx2::Avx2;
        use self::avx512::Avx512;
    }
    _ => {
        mod absent;
        use self::absent::{Adx, Avx512};
        pub(crate) use self::absent::Avx2;
    }
}

pub(crate) mod bars;
mod dispatch;
pub(crate) mod goldilocks;
pub(crate) mod groestl;
mod hades;
mod lanes;
pub(crate) mod montgomery;
mod partial_rounds;
mod poseidon2;
pub(crate) mod roots;
mod skyscraper;
mod small_matrix;

use core::slice;

pub use self::dispatch::Extensions;
pub(crate) use self::hades::Hades;
use self::lanes::Rounds;
pub(crate) use self::lanes::permute;
pub(crate) use self::poseidon2::Poseidon2;
pub(crate) use self::skyscraper::Skyscraper;
pub(crate) use self::small_matrix::SmallMatrix;
use crate::field::limbs::Limbs;
use crate::{Field, Goldilocks};

/// Whether `F` is held in Montgomery form on four limbs.
const fn is_big<F: Field>() -> bool {
    size_of::<F>() == size_of::<Limbs>()
}

/// The limbs x·σ mod p in which a big field holds x.
#[inline(always)]
fn residue<F: Field>(element: &F) -> &Limbs {
    assert!(is_big::<F>());
    // SAFETY: `Field` is sealed, and its types of this size are transparent wrappers of `Limbs`.
    unsafe { &*(&raw const *element).cast() }
}

/// The limbs of elements of a big field. The caller must leave each below p.
#[inline(always)]
fn residues_mut<F: Field>(elements: &mut [F]) -> &mut [Limbs] {
    assert!(is_big::<F>());
    // SAFETY: as in `residue`. Any limbs are a valid value of the type.
    unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), elements.len()) }
}

/// `value` as a `T`, if it is one: how generic code reaches a kernel for one field.
#[inline(always)]
fn downcast<T: 'static>(value: &impl core::any::Any) -> Option<&T> {
    <dyn core::any::Any>::downcast_ref(value)
}

/// The same elements, if their field is Goldilocks.
#[inline(always)]
fn as_goldilocks<F: Field>(elements: &mut [F]) -> Option<&mut [Goldilocks]> {
    downcast::<Goldilocks>(&F::ZERO)?;
    // SAFETY: the two types are the same.
    Some(unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), elements.len()) })
}
