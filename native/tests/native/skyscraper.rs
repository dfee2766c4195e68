//! Skyscraper on a user's prime, and with other rounds.
//!
//! No outside code has these. Answers that are not the designers' come from a separate model of the
//! definition, which gives the designers' answers on BN254.

use hashloom_native::internal::{self, Parameter};
use hashloom_native::primitives::Skyscraper;
use hashloom_native::{Bn254, Error, Field, FieldOf, Instance, P127, Prime};

use crate::assertions::{assert_gives, assert_refused};

macro_rules! fields {
    ($($field:ident = $prime:ident($modulus:literal);)+) => {$(
        struct $prime;

        impl Prime for $prime {
            const NAME: &str = stringify!($field);
            const MODULUS: &str = $modulus;
        }

        type $field = FieldOf<$prime>;
    )+};
}

fields! {
    Bn254Again = A("0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001");
    Secp256k1 = B("0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f");
    Least = C("0x100000000000000000000000000000000000000000000000000000000000051");
}

/// The first word of the image of (−1, −2, …).
#[track_caller]
fn assert_first<F: Field>(permutation: Result<Skyscraper<F>, Error>, expected: &str) {
    let instance = Instance::new("skyscraper", permutation.unwrap()).unwrap();
    let mut state = Vec::from_iter((1..=instance.width() as u32).map(|i| -F::from(i)));
    instance.permute(&mut state).unwrap();
    assert_eq!(Ok(state[0]), expected.parse());
}

#[test]
fn a_users_prime_gives_the_designers_answers_where_they_have_some() {
    for width in [2, 4, 6] {
        let name = |version| format!("skyscraper{version}-bn254-t{width}");
        assert_gives(&name(1), Skyscraper::<Bn254Again>::reduced(width, "SSBBSSBBSS"));
        assert_gives(&name(2), Skyscraper::<Bn254Again>::new(width, 18));
    }
}

#[test]
fn primes_at_both_ends_of_the_range_give_the_models_answers() {
    for (width, on_largest, on_least) in [
        (
            2,
            "0x2fbf96eb49fd81891e58eeddf4736b87cf93ac72372dacc8d21f846cb9c6137e",
            "0xff686f1a214695bcf12604b3a7a11431f88a9310077b188a1cd0a3bb2308fe",
        ),
        (
            4,
            "0xfc62aef1404290a909319cb5ae695ab16f0762640f8ead5c60b47dd7e1cc69ac",
            "0x2c5b5013647f02bcf3fa004d0cbacddbad9db2d68ae9b984690e4972d5bc1a",
        ),
        (
            6,
            "0x8d380cd3bdaf951569d638aae2dcff68266b51121aa7d7cc08083f46ba4409e6",
            "0xaa5e45b7367ef589fd54331b568edea6482bb29521b938ddc4f5ae9ca78a3a",
        ),
    ] {
        assert_first(Skyscraper::<Secp256k1>::new(width, 18), on_largest);
        assert_first(Skyscraper::<Least>::new(width, 18), on_least);
    }
}

#[test]
fn reduced_versions_give_the_models_answers_and_export_their_order() {
    for (width, order, expected) in [
        (2, "B", "0x2013871e0f494201de7b9d81637ea7a33996f49e51a9d0c12cbe94b81b0b3037"),
        (2, "SSBSS", "0x22bceecda72545787ee491e231f579bcc69495877b547ae6f781b4e4e8e26fec"),
        (4, "SSBBSSBBS", "0x1186554a1bfc03441f59138730947cdeb0ccc745722f3e9a41b267128878c681"),
    ] {
        assert_first(Skyscraper::<Bn254>::reduced(width, order), expected);
    }
    let instance = Instance::new("three", Skyscraper::reduced(2, "SBB").unwrap()).unwrap();
    let order = ("is_bar", Parameter::List([0u32, 1, 1].map(Bn254::from).into()));
    assert!(internal::parameters(&instance).contains(&order));
}

#[test]
fn what_the_design_does_not_define_is_refused() {
    assert_refused(Skyscraper::<P127>::new(2, 18), "249 to 256 bits");
    assert_refused(Skyscraper::<P127>::reduced(2, "SS"), "249 to 256 bits");
    // Its p is 2 mod 3, so every element is a cube.
    assert_refused(Skyscraper::<hashloom_native::Stark252>::new(6, 18), "irreducible");
    assert_refused(Skyscraper::<Bn254>::new(2, 8), "reduced");
    assert_refused(Skyscraper::<Bn254>::reduced(2, "SSbSS"), "B for a Bar");
    for rounds in [0, 1024] {
        assert_refused(Skyscraper::<Bn254>::reduced(2, &"S".repeat(rounds)), "rounds");
    }
}
