//! Field arithmetic against `num-bigint`, and the encodings of elements.

use hashloom_native::{Bls12_377, Bn254, Error, Field, Goldilocks, conformance};
use num_bigint::BigUint;

use crate::samples::{for_each_field, modulus};

#[test]
fn every_field_passes_the_suite_and_has_the_least_exponent() {
    fn check<F: Field>() {
        conformance::check::<F>();
        let order = modulus::<F>() - 1u32;
        let permutes = |&degree: &u64| BigUint::from(degree).modinv(&order).is_some();
        assert_eq!((3..).find(permutes), Some(F::ALPHA));
        assert_eq!(F::from_limbs([1, 0, 0, u64::MAX]), Err(Error::NotInField { field: F::NAME }));
    }
    for_each_field!(check);
    check::<Bls12_377>();
    assert!(Goldilocks::try_from(Goldilocks::MODULUS[0]).is_err());
}

#[test]
fn each_byte_order_is_pinned() {
    let mut bytes = [0; 32];
    bytes[31] = 1;
    assert_eq!(Bn254::from_be_bytes(&bytes), Ok(Bn254::ONE));
    assert_eq!(Bn254::from_le_bytes(&bytes), format!("0x01{}", "00".repeat(31)).parse());
    let bytes = [1, 2, 3, 4, 5, 6, 7, 8];
    assert_eq!(Goldilocks::from_be_bytes(&bytes).map(u64::from), Ok(0x0102030405060708));
    assert_eq!(Goldilocks::from_le_bytes(&bytes).map(u64::from), Ok(0x0807060504030201));
}

#[test]
fn other_lengths_and_malformed_text_are_refused() {
    fn check<F: Field>() {
        for found in [0, 1, F::BYTES - 1, F::BYTES + 1, 64] {
            let expected = F::BYTES;
            let error = Error::WrongLength { what: "an element", unit: "bytes", expected, found };
            assert_eq!(F::from_le_bytes(&vec![0; found]), Err(error.clone()));
            assert_eq!(F::from_be_bytes(&vec![0; found]), Err(error));
        }
        for text in ["", "0x", "-1", "+1", " 1", "1 ", "1_000", "1.0", "ff", "0xg", "0b1", "١"] {
            assert_eq!(text.parse::<F>(), Err(Error::NotANumber), "{text:?}");
        }
    }
    for_each_field!(check);
}
