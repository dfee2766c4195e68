//! Inputs for the tests.

use hashloom_native::Field;
use num_bigint::BigUint;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

pub(crate) fn modulus<F: Field>() -> BigUint {
    BigUint::from_bytes_le(F::MODULUS.map(u64::to_le_bytes).as_flattened())
}

/// Integers below p: those near 0, p, p/2 and the borders of limbs, then seeded random ones.
pub(crate) fn integers<F: Field>() -> Vec<BigUint> {
    let p = modulus::<F>();
    let borders = [32, 63, 64, 128, 192, F::BITS - 1, 256].map(|bits| BigUint::from(1u32) << bits);
    let centres = borders.into_iter().chain([p.clone(), &p >> 1]);
    let edges = centres.flat_map(|centre| [&centre - 2u32, &centre - 1u32, &centre + 1u32, centre]);
    let mut rng = StdRng::seed_from_u64(1);
    let random = (0..30).map(|_| {
        let mut bytes = [0; 40];
        rng.fill_bytes(&mut bytes);
        BigUint::from_bytes_le(&bytes)
    });
    edges.chain(random).map(|integer| integer % &p).collect()
}

/// The elements of [`integers`].
pub(crate) fn elements<F: Field>() -> Vec<F> {
    integers::<F>().iter().map(element).collect()
}

pub(crate) fn element<F: Field>(integer: &BigUint) -> F {
    (integer % modulus::<F>()).to_string().parse().unwrap()
}

/// 1, 2, 3 and so on.
pub(crate) fn counting<F: Field>(words: usize) -> Vec<F> {
    (1..=words as u32).map(F::from).collect()
}

/// Calls a generic function for each kind of field.
macro_rules! for_each_field {
    ($function:ident) => {
        $function::<hashloom_native::Bn254>();
        $function::<hashloom_native::Bls12_381>();
        $function::<hashloom_native::Pallas>();
        $function::<hashloom_native::Vesta>();
        $function::<hashloom_native::Goldilocks>();
        $function::<hashloom_native::P127>();
        $function::<hashloom_native::KoalaBear>();
        $function::<hashloom_native::BabyBear>();
        $function::<hashloom_native::Mersenne31>();
    };
}
pub(crate) use for_each_field;
