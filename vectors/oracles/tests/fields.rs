//! Fields that a user defines. Each compiles the modes again, so the quick tests have only one.

#[path = "../../../native/tests/native/assertions.rs"]
mod assertions;

use hashloom_native::primitives::*;
use hashloom_native::{Bls12_377, Field, FieldOf, Grumpkin, Prime, conformance};

use crate::assertions::{assert_gives, assert_refused};

macro_rules! prime {
    ($prime:ident = $modulus:literal $(, $constant:ident: $type:ty = $value:expr)*) => {
        struct $prime;

        impl Prime for $prime {
            const NAME: &str = stringify!($prime);
            const MODULUS: &str = $modulus;
            $(const $constant: Option<$type> = Some($value);)*
        }
    };
}

prime!(Secp256k1 = "0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f");
prime!(BabyBear = "2013265921", GENERATOR: u32 = 31);
prime!(Poly1305 = "0x3fffffffffffffffffffffffffffffffb", ALPHA: u64 = 17, GENERATOR: u32 = 4);
prime!(Bn254Again = "0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001", GENERATOR: u32 = 5);
prime!(Mersenne89 = "0x1ffffffffffffffffffffff");
// 2³² + 1 passes Fermat's test to the base 2, and 641 divides it.
prime!(Pseudoprime = "4294967297");

#[test]
fn fields_of_every_size_pass_the_suite() {
    conformance::check::<FieldOf<Secp256k1>>();
    conformance::check::<FieldOf<BabyBear>>();
    conformance::check::<FieldOf<Mersenne89>>();
    conformance::check::<Grumpkin>();
    assert_eq!((FieldOf::<BabyBear>::ALPHA, FieldOf::<BabyBear>::DIGEST_WORDS), (7, 8));
    assert_eq!((FieldOf::<Poly1305>::ALPHA, FieldOf::<Poly1305>::DIGEST_WORDS), (17, 2));
}

#[test]
#[should_panic = "is not prime"]
fn the_suite_finds_a_pseudoprime() {
    conformance::check::<FieldOf<Pseudoprime>>();
}

#[test]
fn a_field_from_its_modulus_gives_the_known_answers_of_the_built_in_one() {
    type F = FieldOf<Bn254Again>;
    assert_gives("poseidon-bn254-t3", Poseidon::<F>::new(3, 8, 57));
    assert_gives("poseidon2-bn254-t4", Poseidon2::<F>::new(4, 8, 56));
    assert_gives("rescue-prime-bn254-t3", RescuePrime::<F>::new(3, 14));
    assert_gives("griffin-bn254-t3", Griffin::<F>::new(3, 14));
    assert_gives("anemoi-bn254-t4", Anemoi::<F>::new(4, 14));
    assert_gives("arion-bn254-t3", Arion::<F>::new(3, 6));
    assert_gives("reinforced-concrete-bn254-t3", ReinforcedConcrete::<F>::new());
}

#[test]
fn a_design_refuses_a_field_that_lacks_what_it_needs() {
    assert_refused(RescuePrime::<FieldOf<Secp256k1>>::new(3, 14), "needs a generator");
    assert_refused(Anemoi::<FieldOf<Poly1305>>::new(2, 21), "4 is no generator");
    assert_refused(Mimc::<Bls12_377>::new(7, 91), "coprime");
    assert_refused(Skyscraper::<FieldOf<Poly1305>>::new(2, 18), "not defined");
    assert_refused(ReinforcedConcrete::<Bls12_377>::new(), "not defined");
}
