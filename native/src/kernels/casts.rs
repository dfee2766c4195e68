//! How generic code reaches the representation of one field.

use core::slice;

use crate::field::limbs::Limbs;
use crate::{Field, Goldilocks};

/// Whether `F` is held in Montgomery form on four limbs.
pub(super) const fn is_big<F: Field>() -> bool {
    size_of::<F>() == size_of::<Limbs>() && !F::IS_PORTABLE
}

/// The limbs x·σ mod p in which a big field holds x.
#[inline(always)]
pub(super) fn residue<F: Field>(element: &F) -> &Limbs {
    assert!(is_big::<F>());
    // SAFETY: `Field` is sealed, and its big types are transparent wrappers of `Limbs`.
    unsafe { &*(&raw const *element).cast() }
}

/// The limbs of elements of a big field. The caller must leave each below p.
#[inline(always)]
pub(super) fn residues_mut<F: Field>(elements: &mut [F]) -> &mut [Limbs] {
    assert!(is_big::<F>());
    // SAFETY: as in `residue`. Any limbs are a valid value of the type.
    unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), elements.len()) }
}

/// `value` as a `T`, if it is one: how generic code reaches a kernel for one field.
#[inline(always)]
pub(super) fn downcast<T: 'static>(value: &impl core::any::Any) -> Option<&T> {
    <dyn core::any::Any>::downcast_ref(value)
}

/// The same elements, if their field is Goldilocks.
#[inline(always)]
pub(super) fn as_goldilocks<F: Field>(elements: &mut [F]) -> Option<&mut [Goldilocks]> {
    downcast::<Goldilocks>(&F::ZERO)?;
    // SAFETY: the two types are the same.
    Some(unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), elements.len()) })
}

/// The words x·R mod p in which a field of 31 bits holds its elements. The caller must leave each
/// below p.
#[inline(always)]
pub(super) fn small_residues<F: Field>(elements: &mut [F]) -> &mut [u32] {
    assert!(F::IS_SMALL);
    // SAFETY: `Field` is sealed, and its small types are transparent wrappers of any `u32`.
    unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), elements.len()) }
}
