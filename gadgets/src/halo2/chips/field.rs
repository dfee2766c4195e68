//! The bridge between Halo2's field types and ours.

use hashloom_native::Field;
use hashloom_native::internal::limbs;

use super::shim::{PrimeField, ProverField};

const MISMATCH: &str = "a `ChipField` must have the modulus of its `Native`";

/// A Halo2 field that the chips work on.
///
/// For a field of your own, implement this on your `ff` type, and name a
/// [`FieldOf`](hashloom_native::FieldOf) with the same modulus of 249 to 256 bits. With a smaller
/// one a program does not build, and with another one configuring a chip panics. The type's `Repr`
/// must be its integer value, in either byte order. halo2_proofs also needs an empty impl of its
/// `VartimeField` on the type.
pub trait ChipField: PrimeField + ProverField + Ord {
    /// The same field in `hashloom_native`.
    type Native: Field;

    /// The same element, for Halo2.
    fn from_native(element: Self::Native) -> Self {
        let mut repr = Self::Repr::default();
        repr.as_mut()[..32].copy_from_slice(&limbs::to_le_bytes(&element.to_limbs()));
        Self::from_repr(reordered::<Self>(repr)).expect(MISMATCH)
    }

    /// The same element, for native code.
    fn to_native(self) -> Self::Native {
        let mut bytes = [0; 32];
        bytes.copy_from_slice(&reordered::<Self>(self.to_repr()).as_ref()[..32]);
        Field::from_limbs(limbs::from_le_bytes(&bytes)).expect(MISMATCH)
    }
}

/// Goes between little-endian bytes and the order of `F`, which `ff` leaves open.
#[inline]
fn reordered<F: PrimeField>(mut repr: F::Repr) -> F::Repr {
    if F::ONE.to_repr().as_ref()[0] != 1 {
        repr.as_mut().reverse();
    }
    repr
}

/// The chips' splits into bytes are sound only for a large field, and only if both types are one.
pub(super) fn assert_fits<F: ChipField>() {
    const { assert!(F::Native::BYTES == 32, "the Halo2 chips need a field of 249 to 256 bits") };
    let largest = F::from_native(-<F::Native as Field>::ONE);
    assert!(largest == -F::ONE, "{MISMATCH}");
}
