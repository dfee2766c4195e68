//! Conversions to and from other crates' elements. Each test needs its feature.
#![cfg(any(
    feature = "arkworks",
    feature = "halo2curves",
    feature = "halo2curves-axiom",
    feature = "pasta",
    feature = "plonky2"
))]

use std::fmt::Debug;

use hashloom_native::Field;

use crate::samples::{elements, integers};

/// Holds both directions against the other crate's own reading of a decimal integer.
fn check<F, Theirs>(parse: impl Fn(&str) -> Option<Theirs>)
where
    F: Field + From<Theirs>,
    Theirs: From<F> + Copy + PartialEq + Debug,
{
    for (integer, ours) in integers::<F>().iter().zip(elements::<F>()) {
        let theirs = parse(&integer.to_string()).unwrap();
        assert_eq!(Theirs::from(ours), theirs);
        assert_eq!(F::from(theirs), ours);
    }
}

#[test]
#[cfg(feature = "halo2curves")]
fn halo2curves() {
    use halo2curves::ff::PrimeField;

    check::<hashloom_native::Bn254, _>(halo2curves::bn256::Fr::from_str_vartime);
    check::<hashloom_native::Bls12_381, _>(halo2curves::bls12381::Fr::from_str_vartime);
    check::<hashloom_native::Pallas, _>(halo2curves::pasta::Fp::from_str_vartime);
    check::<hashloom_native::Vesta, _>(halo2curves::pasta::Fq::from_str_vartime);
}

#[test]
#[cfg(feature = "halo2curves-axiom")]
fn halo2curves_axiom() {
    use halo2curves_axiom::ff::PrimeField;

    check::<hashloom_native::Bn254, _>(halo2curves_axiom::bn256::Fr::from_str_vartime);
    check::<hashloom_native::Bls12_381, _>(halo2curves_axiom::bls12_381::Fr::from_str_vartime);
}

#[test]
#[cfg(feature = "pasta")]
fn pasta() {
    use pasta_curves::group::ff::PrimeField;

    check::<hashloom_native::Pallas, _>(pasta_curves::Fp::from_str_vartime);
    check::<hashloom_native::Vesta, _>(pasta_curves::Fq::from_str_vartime);
}

#[test]
#[cfg(feature = "arkworks")]
fn arkworks() {
    check::<hashloom_native::Bn254, ark_bn254::Fr>(|text| text.parse().ok());
    check::<hashloom_native::Bls12_381, ark_bls12_381::Fr>(|text| text.parse().ok());
}

#[test]
#[cfg(feature = "plonky2")]
fn plonky2_with_words_that_are_not_reduced() {
    use hashloom_native::{Goldilocks, instances::MONOLITH_GOLDILOCKS_T8 as MONOLITH};
    use plonky2_field::goldilocks_field::GoldilocksField;

    check::<Goldilocks, _>(|text| text.parse().ok().map(GoldilocksField));
    let p = Goldilocks::MODULUS[0];
    for small in [0, 1, u32::MAX - 1] {
        let converted = Goldilocks::from(GoldilocksField(p + u64::from(small)));
        assert_eq!(converted, Goldilocks::from(small));
        assert_eq!(MONOLITH.compress(&[converted; 8]), MONOLITH.compress(&[small.into(); 8]));
    }
}
