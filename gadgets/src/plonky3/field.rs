//! The fields that hashloom and Plonky3 share.

use hashloom_native::{BabyBear, Field, Goldilocks, KoalaBear};
use p3_field::{PrimeCharacteristicRing, PrimeField64};

/// A field of hashloom that Plonky3 can prove over. This trait is sealed.
///
/// ```
/// use hashloom_gadgets::plonky3::Plonky3Field;
/// use hashloom_native::KoalaBear;
///
/// let theirs = p3_koala_bear::KoalaBear::new(7);
/// assert_eq!(KoalaBear::from_plonky3(theirs).to_plonky3(), theirs);
/// ```
pub trait Plonky3Field: Field + sealed::Sealed {
    /// Plonky3's type for its elements.
    type Val: PrimeField64;

    /// The same element in Plonky3's type.
    #[inline]
    fn to_plonky3(self) -> Self::Val {
        Self::Val::from_u64(self.to_limbs()[0])
    }

    /// The same element in hashloom's type.
    #[inline]
    fn from_plonky3(element: Self::Val) -> Self {
        Self::from_limbs([element.as_canonical_u64(), 0, 0, 0]).expect("the moduli are equal")
    }
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! fields {
    ($($ours:ty => $theirs:ty),+) => {$(
        impl sealed::Sealed for $ours {}

        impl Plonky3Field for $ours {
            type Val = $theirs;
        }
    )+};
}

fields!(
    Goldilocks => p3_goldilocks::Goldilocks,
    KoalaBear => p3_koala_bear::KoalaBear,
    BabyBear => p3_baby_bear::BabyBear
);
