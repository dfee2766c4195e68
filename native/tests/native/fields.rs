//! Field arithmetic against `num-bigint`, and the encodings of elements.

use hashloom_native::{
    Bls12_377, Bls12_381, Bn254, Error, Field, FieldOf, Goldilocks, Grumpkin, P127, Pallas, Prime,
    Vesta, conformance,
};
use num_bigint::BigUint;
use rand::rngs::StdRng;
use rand::{CryptoRng, RngExt, SeedableRng};

use crate::samples::{element, for_each_field, modulus};

/// A user's field, of the least size.
struct BabyBear;

impl Prime for BabyBear {
    const NAME: &str = "baby-bear";
    const MODULUS: &str = "2013265921";
}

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

/// Digits are read eight at a time, so each place in such a group must be tried.
#[test]
fn text_of_any_length_is_read_as_num_bigint_reads_it() {
    let rng = &mut StdRng::seed_from_u64(1);
    let hex = ("0x", 16, &b"0123456789abcdefABCDEF"[..]);
    for (prefix, radix, alphabet) in [hex, ("", 10, b"0123456789")] {
        for length in 1..100 {
            let mut digit = |_| char::from(alphabet[rng.random_range(0..alphabet.len())]);
            let digits: String = (0..length).map(&mut digit).collect();
            let integer = BigUint::parse_bytes(digits.as_bytes(), radix).unwrap();
            let expected = match integer < modulus::<Bn254>() {
                true => Ok(format!("0x{integer:064x}")),
                false => Err(Error::NotInField { field: Bn254::NAME }),
            };
            for zeros in [0, 90] {
                let text = format!("{prefix}{}{digits}", "0".repeat(zeros));
                assert_eq!(text.parse::<Bn254>().map(|it| it.to_string()), expected);
            }
        }
        for other in ('\0'..='\u{17f}').filter(|it| !it.is_digit(radix)) {
            for place in 0..20 {
                let text =
                    format!("{prefix}{}{other}{}", "1".repeat(place), "9".repeat(19 - place));
                assert_eq!(text.parse::<Bn254>(), Err(Error::NotANumber), "{text:?}");
            }
        }
    }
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

#[test]
fn bytes_of_any_length_are_reduced_as_integers_are() {
    fn check<F: Field>() {
        let (rng, p) = (&mut StdRng::seed_from_u64(0), modulus::<F>());
        let random = (0..100).map(|length| Vec::from_iter((0..length).map(|_| rng.random())));
        let edges = [&p - 1u32, &p + 1u32, &p * &p, p].map(|integer| integer.to_bytes_be());
        for bytes in random.chain(edges).chain([vec![0xff; 64], vec![0; 64]]) {
            assert_eq!(F::from_be_bytes_reduced(&bytes), element(&BigUint::from_bytes_be(&bytes)));
            assert_eq!(F::from_le_bytes_reduced(&bytes), element(&BigUint::from_bytes_le(&bytes)));
        }
    }
    for_each_field!(check);
    check::<FieldOf<BabyBear>>();
}

#[test]
fn a_u128_is_taken_whole_or_refused() {
    fn check<F: Field + TryFrom<u128>>() {
        let (rng, p) = (&mut StdRng::seed_from_u64(0), modulus::<F>());
        let top = u128::try_from(&p).unwrap_or(u128::MAX);
        let random = (0..128).map(|shift| rng.random::<u128>() >> shift);
        for value in random.chain([0, 1 << 64, top - 1, top, u128::MAX]) {
            let expected = (p > value.into()).then(|| element::<F>(&value.into()));
            assert_eq!(F::try_from(value).ok(), expected);
            assert_eq!(F::from_u128(value), expected.ok_or(Error::NotInField { field: F::NAME }));
        }
    }
    fn check_wide<F: Field + From<u64> + From<u128>>() {
        check::<F>();
        assert_eq!(F::from(u64::MAX), element(&u64::MAX.into()));
    }
    check_wide::<Bn254>();
    check_wide::<Bls12_381>();
    check_wide::<Pallas>();
    check_wide::<Vesta>();
    check_wide::<Grumpkin>();
    check_wide::<Bls12_377>();
    check::<Goldilocks>();
    check::<P127>();
    assert!(FieldOf::<BabyBear>::from_u128(2013265920).is_ok());
    assert!(FieldOf::<BabyBear>::from_u128(2013265921).is_err());
}

/// Each eighth of the field, and each value of the lowest three bits, gets 500 of 4,000 draws. The
/// bounds are more than seven standard deviations from that.
fn assert_uniform<F: Field>(mut draw: impl FnMut() -> F) {
    let mut counts = [[0; 8]; 2];
    for _ in 0..4000 {
        let integer = BigUint::from_bytes_le(draw().to_le_bytes().as_ref());
        let classes = [&integer * 8u32 / modulus::<F>(), integer % 8u32];
        for (counts, class) in counts.iter_mut().zip(classes) {
            counts[usize::try_from(class).unwrap()] += 1;
        }
    }
    assert!(counts.as_flattened().iter().all(|count| (350..650).contains(count)), "{counts:?}");
}

#[test]
fn random_elements_cover_the_field_evenly() {
    fn check<F: Field>() {
        let rng: &mut dyn CryptoRng = &mut StdRng::seed_from_u64(0);
        assert_uniform(|| F::random(rng));
        #[cfg(feature = "getrandom")]
        assert_uniform(|| F::random_secret().unwrap());
    }
    for_each_field!(check);
    check::<FieldOf<BabyBear>>();
}

#[test]
fn random_is_not_ambiguous_beside_the_trait_of_ff() {
    use pasta_curves::group::ff::{Field as _, PrimeField};

    let rng = &mut StdRng::seed_from_u64(0);
    let (ours, theirs) = (Pallas::random(rng), pasta_curves::Fp::random(rng));
    assert_ne!(ours.to_le_bytes(), theirs.to_repr());
    assert_eq!(
        Pallas::from_u128(7).unwrap().to_le_bytes(),
        pasta_curves::Fp::from_u128(7).to_repr()
    );
}
