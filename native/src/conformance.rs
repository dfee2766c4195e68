//! One suite of tests for any field. Run it in a test of the crate that defines yours.

use alloc::string::ToString;
use alloc::vec::Vec;
use alloc::{format, vec};

use num_bigint::BigUint;

use crate::builder::{Builder, Native};
use crate::constants::Sampler;
use crate::field::limbs::{from_biguint, to_biguint};
use crate::field::reduce;
use crate::primitives::{Poseidon2, generator};
use crate::{Bar, ByteSponge, Error, Field, Instance, MerkleTree, Root, Safe, Sponge};

/// Checks that the modulus is prime, and compares the field's arithmetic, encodings and digits with
/// those of big integers. Then it runs Poseidon2 and the modes on it.
///
/// ```
/// hashloom_native::conformance::check::<hashloom_native::Grumpkin>();
/// ```
///
/// # Panics
/// At the first check that fails, as a test does.
pub fn check<F: Field>() {
    let integers = integers::<F>();
    parameters::<F>(&integers);
    arithmetic::<F>(&integers);
    long_sums::<F>(&integers);
    long_sums::<F>(&vec![modulus::<F>() - 1u32; 300]);
    roots::<F>(&integers);
    encodings::<F>(&integers);
    nothing_is_reduced::<F>();
    digits::<F>(&integers).expect("every element has digits");
    modes::<F>(&elements(&integers)).expect("the modes run on this field");
}

fn modulus<F: Field>() -> BigUint {
    to_biguint(&F::MODULUS)
}

/// Integers below p: seeded random ones, then those near 0, p, p/2 and the borders of limbs.
fn integers<F: Field>() -> Vec<BigUint> {
    let (p, mut sampler) = (modulus::<F>(), Sampler::labelled::<F>("conformance"));
    let borders = [32, 63, 64, 128, 192, F::BITS - 1, 256].map(|bits| BigUint::from(1u32) << bits);
    let centres = borders.into_iter().chain([p.clone(), &p >> 1]);
    let edges = centres.flat_map(|centre| [&centre - 2u32, &centre - 1u32, &centre + 1u32, centre]);
    let random = (0..30).map(|_| to_biguint(&sampler.wide::<F>().to_limbs()));
    random.chain(edges).map(|integer| integer % &p).collect()
}

fn elements<F: Field>(integers: &[BigUint]) -> Vec<F> {
    integers.iter().map(reduce).collect()
}

/// Miller and Rabin's test with each integer as a base, and what can be checked of the generator.
fn parameters<F: Field>(integers: &[BigUint]) {
    let (p, one) = (modulus::<F>(), BigUint::from(1u32));
    let order = &p - 1u32;
    let twos = order.trailing_zeros().expect("p is above 1");
    for base in integers.iter().filter(|&base| *base > one) {
        let first = base.modpow(&(&order >> twos), &p);
        let squares = core::iter::successors(Some(first.clone()), |it| Some(it * it % &p));
        let passes = first == one || squares.take(twos as usize).any(|it| it == order);
        assert!(passes, "the modulus of {} is not prime", F::NAME);
    }
    Root::<F>::new(F::ALPHA).expect("the exponent permutes the field");
    if F::GENERATOR != 0 {
        generator::<F>("the suite").expect("the generator generates");
    }
}

fn arithmetic<F: Field>(integers: &[BigUint]) {
    let (p, elements) = (modulus::<F>(), elements::<F>(integers));
    for (a, &x) in integers.iter().zip(&elements) {
        assert_eq!(x.to_limbs(), from_biguint(a));
        for (b, &y) in integers.iter().zip(&elements) {
            assert_eq!(x + y, reduce(&(a + b)), "{x} + {y}");
            assert_eq!(x - y, reduce(&(a + &p - b)), "{x} - {y}");
            assert_eq!(x * y, reduce(&(a * b)), "{x} * {y}");
        }
        assert_eq!(-x, reduce(&(&p - a)));
        assert_eq!(x.double(), reduce(&(a + a)));
        assert_eq!(x.square(), reduce(&(a * a)));
        assert_eq!(x.invert(), a.modinv(&p).as_ref().map(reduce));
        assert_eq!(x.invert_or_zero(), reduce(&a.modinv(&p).unwrap_or_default()));
        for small in [0, 1, 2, 3, 5, 7, 257, u32::MAX] {
            assert_eq!(x.times(small), reduce(&(a * small)), "{small} * {x}");
            assert_eq!(x.pow(small.into()), reduce(&a.modpow(&small.into(), &p)));
        }
    }
}

fn long_sums<F: Field>(integers: &[BigUint]) {
    let words = elements::<F>(integers);
    for length in 0..=words.len() {
        let front = || integers[..length].iter();
        assert_eq!(F::sum(&words[..length]), reduce(&front().sum()));
        assert_eq!(F::dot(&words, &words[..length]), reduce(&front().map(|a| a * a).sum()));
    }
}

/// Roots undo powers, and exist only for the exponents that permute the field.
fn roots<F: Field>(integers: &[BigUint]) {
    let (order, elements) = (modulus::<F>() - 1u32, elements::<F>(integers));
    for degree in (0..12).chain([161, 257, u64::MAX]) {
        let permutes = degree >= 3 && BigUint::from(degree).modinv(&order).is_some();
        match Root::<F>::new(degree) {
            Ok(root) => {
                let mut words: Vec<F> = elements.iter().map(|x| x.pow(degree)).collect();
                F::roots(&mut words, &root);
                assert!(permutes && words == elements, "degree {degree} on {}", F::NAME);
            }
            Err(error) => assert!(!permutes && matches!(error, Error::InvalidParameters(_))),
        }
    }
}

/// The bytes of `integer` at the length of an element: little-endian, and then big-endian.
fn bytes<F: Field>(integer: &BigUint) -> [Vec<u8>; 2] {
    let mut bytes = integer.to_bytes_le();
    bytes.resize(F::BYTES, 0);
    let reversed = bytes.iter().rev().copied().collect();
    [bytes, reversed]
}

fn encodings<F: Field>(integers: &[BigUint]) {
    for (integer, x) in integers.iter().zip(elements::<F>(integers)) {
        assert_eq!(x.to_string(), format!("0x{integer:0width$x}", width = 2 * F::BYTES));
        assert_eq!(format!("0X{integer:0100X}").parse(), Ok(x));
        assert_eq!(integer.to_string().parse(), Ok(x));
        let [little, big] = bytes::<F>(integer);
        assert_eq!([x.to_le_bytes().as_ref(), x.to_be_bytes().as_ref()], [&little, &big]);
        assert_eq!([F::from_le_bytes(&little), F::from_be_bytes(&big)], [Ok(x), Ok(x)]);
    }
}

fn nothing_is_reduced<F: Field>() {
    let (p, refused) = (modulus::<F>(), Err(Error::NotInField { field: F::NAME }));
    for integer in [p.clone(), &p + 1u32, BigUint::from_bytes_le(&vec![0xff; F::BYTES])] {
        let [little, big] = bytes::<F>(&integer);
        assert_eq!(F::from_le_bytes(&little), refused);
        assert_eq!(F::from_be_bytes(&big), refused);
    }
    let wrapping = [64, 256, 1000].map(|bits| (BigUint::from(1u32) << bits) * &p + 1u32);
    for integer in [p.clone(), &p + 1u32, BigUint::from(1u32) << 256].iter().chain(&wrapping) {
        assert_eq!(integer.to_string().parse(), refused);
        assert_eq!(format!("{integer:#x}").parse(), refused);
    }
    assert_eq!(F::from_limbs(F::MODULUS), refused);
    assert_eq!(F::from_limbs([u64::MAX; 4]), refused);
}

/// The builder's bits, bytes and comparisons, and the Bars.
fn digits<F: Field>(integers: &[BigUint]) -> Result<(), Error> {
    let (b, element) = (&mut Native::new(), |small: u8| F::from(u32::from(small)));
    for (left, right) in integers.iter().zip(integers.iter().rev()) {
        let [x, y] = [left, right].map(reduce::<F>);
        let bits = (0..F::BITS).map(|place| element(left.bit(place.into()).into()));
        assert!(b.to_bits(&x)?.iter().map(|bit| *bit.word()).eq(bits), "the bits of {x}");
        let [little, big] = bytes::<F>(left);
        assert!(
            b.split_bytes(&x)?.into_iter().eq(little.into_iter().map(element)),
            "the bytes of {x}"
        );
        assert_eq!(*b.is_less_than(&x, &y)?.word(), element((left < right).into()), "{x} < {y}");

        for bar in [Bar::CHI, Bar::ROTATED_CHI, Bar::CUBE] {
            let (mut digits, mut words) = ([&big[..], &bytes::<F>(right)[1]].concat(), [x, y]);
            digits.rotate_left(bar.shape().rotation);
            digits.iter_mut().for_each(|it| *it = bar.shape().map.apply((*it).into()) as u8);
            F::bar(&mut words, &bar);
            let expected =
                digits.chunks(F::BYTES).map(|it| reduce::<F>(&BigUint::from_bytes_be(it)));
            assert!(words.into_iter().eq(expected), "a Bar on {x} and {y}");
        }
    }
    Ok(())
}

fn modes<F: Field>(words: &[F]) -> Result<(), Error> {
    let node = F::DIGEST_WORDS;
    let width = if node == 1 { 3 } else { (2 * node).next_multiple_of(4) };
    let (full, partial) = Poseidon2::<F>::recommended_rounds(width)?;
    let hash = Instance::new("conformance", Poseidon2::<F>::new(width, full, partial)?)?;

    let states: Vec<F> = words.iter().copied().cycle().take(9 * width).collect();
    let (mut batch, mut described) = (states.clone(), states.clone());
    hash.permute_batch(&mut batch)?;
    described.chunks_mut(width).for_each(|state| hash.permute_by_description(state));
    assert!(batch == described && batch != states, "a batch follows the description");

    let mut digests = Vec::new();
    for length in 0..=width + 1 {
        let prefix = Native::new().gadget(&hash).sponge_hash_prefix(
            b"",
            &states[..=width],
            &(length as u32).into(),
        )?;
        assert_eq!(prefix, Sponge::hash(&hash, b"", &states[..length])?);
        let of_zeros = [
            Sponge::hash(&hash, b"zeros", &vec![F::ZERO; length])?,
            ByteSponge::hash(&hash, b"", &vec![0; length])?,
        ];
        for digest in of_zeros {
            assert!(
                digest.len() == node && !digests.contains(&digest),
                "lengths get their own digests"
            );
            digests.push(digest);
        }
    }

    let (key, nonce, message) =
        (&words[..node], &words[node..][..Safe::<F>::NONCE_WORDS], &words[..20]);
    let mut ciphertext = Safe::encrypt_with_nonce(&hash, b"", key, nonce, message)?;
    assert_eq!(Safe::decrypt_with_nonce(&hash, b"", key, nonce, &ciphertext)?, message);
    ciphertext[0] += F::ONE;
    assert!(
        Safe::decrypt_with_nonce(&hash, b"", key, nonce, &ciphertext).is_err(),
        "a forgery decrypts"
    );

    let (tree, leaf) = (MerkleTree::new(&hash, &states[..5 * node])?, &states[..node]);
    tree.open(0)?.verify(&hash, tree.shape(), tree.root(), leaf)?;
    assert!(tree.open(1)?.verify(&hash, tree.shape(), tree.root(), leaf).is_err());
    Ok(())
}
