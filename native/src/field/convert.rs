//! `From` in both directions between our elements and those of other crates, a feature for each.

/// Ties one of our fields to another crate's type for it, through the integer's limbs.
#[allow(unused_macros, reason = "every feature may be off")]
macro_rules! convert {
    ($ours:ident, $theirs:ty, $from_limbs:expr, $to_limbs:expr) => {
        impl From<$crate::$ours> for $theirs {
            #[inline]
            fn from(element: $crate::$ours) -> Self {
                $from_limbs($crate::Field::to_limbs(element))
            }
        }

        impl From<$theirs> for $crate::$ours {
            #[inline]
            fn from(element: $theirs) -> Self {
                $crate::Field::from_limbs($to_limbs(element)).expect("the moduli are equal")
            }
        }
    };
}

/// For a type with `from_raw`, and a little-endian `PrimeField::to_repr` in scope.
#[allow(unused_macros, reason = "every feature may be off")]
macro_rules! convert_ff {
    ($ours:ident, $theirs:ty) => {
        convert!($ours, $theirs, <$theirs>::from_raw, |element: $theirs| {
            $crate::field::limbs::from_le_bytes(&element.to_repr().into())
        });
    };
}

#[cfg(feature = "halo2curves")]
mod halo2curves {
    use halo2curves::ff::PrimeField;

    convert_ff!(Bn254, halo2curves::bn256::Fr);
    convert_ff!(Bls12_381, halo2curves::bls12381::Fr);
    convert_ff!(Pallas, halo2curves::pasta::Fp);
    convert_ff!(Vesta, halo2curves::pasta::Fq);
}

#[cfg(feature = "halo2curves-axiom")]
mod halo2curves_axiom {
    use halo2curves_axiom::ff::PrimeField;

    convert_ff!(Bn254, halo2curves_axiom::bn256::Fr);
    convert_ff!(Bls12_381, halo2curves_axiom::bls12_381::Fr);
}

#[cfg(feature = "pasta")]
mod pasta {
    use pasta_curves::group::ff::PrimeField;

    convert_ff!(Pallas, pasta_curves::Fp);
    convert_ff!(Vesta, pasta_curves::Fq);
}

#[cfg(feature = "plonky2")]
mod plonky2 {
    use plonky2_field::goldilocks_field::GoldilocksField;
    use plonky2_field::types::PrimeField64;

    // Plonky2 may hold x as x + p, so its inner word is not the element's value.
    convert!(
        Goldilocks,
        GoldilocksField,
        |limbs: [u64; 4]| GoldilocksField(limbs[0]),
        |element: GoldilocksField| [element.to_canonical_u64(), 0, 0, 0]
    );
}

#[cfg(feature = "arkworks")]
mod arkworks {
    use ark_ff::{BigInt, Fp, FpConfig, PrimeField};

    use crate::{Field, FieldOf, Prime};

    fn from_limbs<A: PrimeField<BigInt = BigInt<4>>>(limbs: [u64; 4]) -> A {
        A::from_bigint(BigInt(limbs)).expect("the moduli are equal")
    }

    fn to_limbs<A: PrimeField<BigInt = BigInt<4>>>(element: A) -> [u64; 4] {
        element.into_bigint().0
    }

    convert!(Bn254, ark_bn254::Fr, from_limbs, to_limbs);
    convert!(Bls12_381, ark_bls12_381::Fr, from_limbs, to_limbs);

    const fn assert_same_modulus(ours: &[u64], theirs: &[u64]) {
        let mut i = 0;
        while i < ours.len() || i < theirs.len() {
            let our = if i < ours.len() { ours[i] } else { 0 };
            let their = if i < theirs.len() { theirs[i] } else { 0 };
            assert!(our == their, "the two fields have different moduli");
            i += 1;
        }
    }

    /// This does not build unless the moduli are equal.
    impl<P: Prime, C: FpConfig<N>, const N: usize> From<FieldOf<P>> for Fp<C, N> {
        fn from(element: FieldOf<P>) -> Self {
            const { assert_same_modulus(&FieldOf::<P>::MODULUS, &C::MODULUS.0) };
            Self::from_bigint(BigInt(resized(&element.to_limbs()))).expect("the moduli are equal")
        }
    }

    /// This does not build unless the moduli are equal.
    impl<P: Prime, C: FpConfig<N>, const N: usize> From<Fp<C, N>> for FieldOf<P> {
        fn from(element: Fp<C, N>) -> Self {
            const { assert_same_modulus(&Self::MODULUS, &C::MODULUS.0) };
            Self::from_limbs(resized(&element.into_bigint().0)).expect("the moduli are equal")
        }
    }

    fn resized<const N: usize>(limbs: &[u64]) -> [u64; N] {
        core::array::from_fn(|i| limbs.get(i).copied().unwrap_or(0))
    }
}
