//! Round rules against the published tables, and constructors at other sizes.

use std::fmt::Debug;

use hashloom_native::internal::entries;
use hashloom_native::primitives::*;
use hashloom_native::{
    Bls12_381, Bn254, Error, Field, Goldilocks, Instance, Pallas, Permutation, internal,
    with_instance,
};

use crate::samples::{elements, for_each_field};

#[track_caller]
fn table<T: PartialEq + Debug>(rule: fn(usize) -> Result<T, Error>, rows: &[(usize, T)]) {
    for (width, rounds) in rows {
        assert_eq!(rule(*width).as_ref(), Ok(rounds), "width {width}");
    }
}

#[test]
fn round_rules_give_the_published_numbers_on_the_big_fields() {
    fn check<F: Field>() {
        table(Poseidon::<F>::recommended_rounds, &[2, 3, 4, 5].map(|t| (t, (8, 56))));
        table(Poseidon::<F>::recommended_rounds, &[6, 8, 9, 12, 16, 17].map(|t| (t, (8, 57))));
        table(Poseidon2::<F>::recommended_rounds, &[(2, (8, 56)), (4, (8, 56)), (8, (8, 57))]);
        let rescue = [(2, 20), (3, 14), (4, 11), (5, 9), (6, 8), (8, 8)];
        table(RescuePrime::<F>::recommended_rounds, &rescue);
        table(Griffin::<F>::recommended_rounds, &[(3, 14), (4, 11), (8, 9)]);
        table(Anemoi::<F>::recommended_rounds, &[(2, 21), (4, 14), (6, 12), (8, 12)]);
        table(Arion::<F>::recommended_rounds, &[(3, 6), (4, 5), (5, 5), (6, 5), (8, 4)]);
        table(Neptune::<F>::recommended_rounds, &[(2, (6, 66)), (4, (6, 69))]);
    }
    check::<Bn254>();
    check::<Bls12_381>();
    check::<Pallas>();
    table(Gmimc::<Bls12_381>::recommended_rounds, &[(2, 224), (3, 226)]);
    assert_eq!(Mimc::<Bn254>::recommended_rounds(7), Ok(91));
    assert_eq!(MimcFeistel::<Bn254>::recommended_rounds(5), Ok(220));
}

#[test]
fn round_rules_give_the_published_numbers_on_goldilocks() {
    type F = Goldilocks;
    table(Poseidon::<F>::recommended_rounds, &[8, 12, 16].map(|t| (t, (8, 22))));
    table(RescuePrime::<F>::recommended_rounds, &[(8, 8), (12, 8)]);
    table(Griffin::<F>::recommended_rounds, &[(8, 8), (12, 8)]);
    table(Anemoi::<F>::recommended_rounds, &[(8, 11), (12, 10)]);
    table(Neptune::<F>::recommended_rounds, &[(8, (6, 38)), (12, (6, 42))]);
    table(Gmimc::<F>::recommended_rounds, &[(8, 146), (12, 314)]);
    assert_eq!(MimcFeistel::<F>::recommended_rounds(7), Ok(46));
}

#[test]
fn round_rules_answer_or_refuse_at_every_width() {
    fn check<F: Field>() {
        for t in (0..=41).chain([usize::MAX]) {
            let admitted = |least| (least..=40).contains(&t);
            let is_blocks = t % 4 == 0 && (4..=24).contains(&t);
            let is_pairs = t % 2 == 0 && (2..=16).contains(&t);
            assert_eq!(Poseidon::<F>::recommended_rounds(t).is_ok(), admitted(2));
            assert_eq!(Gmimc::<F>::recommended_rounds(t).is_ok(), admitted(2));
            let rescue = RescuePrime::<F>::recommended_rounds(t);
            assert_eq!(rescue.is_ok(), admitted(F::DIGEST_WORDS + 1));
            assert_eq!(Griffin::<F>::recommended_rounds(t).is_ok(), is_blocks || t == 3);
            assert_eq!(Anemoi::<F>::recommended_rounds(t).is_ok(), is_pairs);
            assert_eq!(Neptune::<F>::recommended_rounds(t).is_ok(), is_pairs);
        }
    }
    for_each_field!(check);
}

#[test]
fn more_security_never_takes_fewer_rounds() {
    use internal::rules::{self, Target};
    let rules = [
        rules::poseidon2,
        rules::griffin,
        rules::anemoi,
        rules::neptune,
        rules::hydra,
        rules::gmimc,
    ];
    for (index, rule) in rules.into_iter().enumerate() {
        for width in [4, 8, 16] {
            let at = |bits| rule(&Target::of::<Bn254>().with_security(bits).unwrap(), width);
            let rounds = [80, 100, 128, 192, 256].map(|bits| at(bits).unwrap().rounds.total());
            assert!(rounds.is_sorted(), "rule {index} at width {width}: {rounds:?}");
        }
    }
}

/// The answers come from a separate model of the definitions, which gives the known answers of the
/// Arion permutation and of Skyscraper. No outside code has these functions with our constants.
#[test]
fn keyed_arion_and_the_type_3_network_are_those_of_the_model() {
    type F = Bls12_381;
    let count = |start: u32, words| (start..).map(F::from).take(words).collect::<Vec<_>>();
    let encrypt = |width, rounds| {
        let (mut block, arion) = (count(0, width), Arion::new(width, rounds).unwrap());
        assert!(arion.encrypt(&mut block, &count(100, width)).is_err());
        arion.encrypt(&mut block, &count(100, width * (rounds + 1))).unwrap();
        block
    };
    let type_3 = |width| {
        let mut state = count(0, width);
        SkyscraperType3::new(width, 10).unwrap().rounds(&mut state);
        state
    };
    let found = [encrypt(3, 6), encrypt(8, 4), type_3(4), type_3(6)];
    let expected = [
        "0x5294d91aa9e50ae081668d4e059100c0c7e001108538d89ab3e12c2bc8dd685d",
        "0x1dca8cca6b4dd547af7b863684ef21055604194ddd1e7245329723c0106dfa28",
        "0x4416397528835274c77ba9aa6277220610f5b5ebace8376adfec825afeff0054",
        "0x3a05985688d0ae889fa442b078b4473d21822bf92facf3048bd990743c3a382e",
    ];
    assert_eq!(found.each_ref().map(|words| words[0].to_string()), expected);

    let mut block = count(0, 3);
    instance(Arion::cipher(3, 6)).permute_keyed(&mut block, &count(100, 21)).unwrap();
    assert_eq!(block, found[0]);
    refused(Arion::<F>::cipher(8, 4), "at most 40 words");
    refused(SkyscraperType3::<F>::new(2, 10), "width");
}

fn instance<P: Permutation>(permutation: Result<P, Error>) -> Instance<P::Field> {
    Instance::new("custom", permutation.unwrap()).unwrap()
}

fn output<F: Field>(instance: &Instance<F>) -> Vec<F> {
    let mut state = elements()[..instance.width()].to_vec();
    instance.permute(&mut state).unwrap();
    state
}

/// Named instances skip the tests of their matrices. These constructors run them.
#[test]
fn checked_constructors_give_the_named_instances() {
    fn check<F: Field>(named: &Instance<F>) {
        let (name, width) = (named.name(), named.width());
        let makers = ["-plonky3-", "-gnark-", "-dusk-", "-filecoin-", "-midnight-", "-mina-"];
        let checked = if F::BITS == 31 || makers.iter().any(|maker| name.contains(maker)) {
            // Their constants or their rounds are not the designers'.
            return;
        } else if name.contains("-stellar-") {
            instance(Poseidon::new(width, 8, 56))
        } else if name.starts_with("poseidon2-") {
            let (full, partial) = Poseidon2::<F>::recommended_rounds(width).unwrap();
            instance(Poseidon2::<F>::new(width, full, partial))
        } else if name.starts_with("poseidon-") && F::NAME != Goldilocks::NAME {
            let partial = match (F::NAME, width) {
                (Bn254::NAME, _) | (Bls12_381::NAME, ..=5) => CIRCOMLIB_PARTIAL_ROUNDS[width - 2],
                _ => Poseidon::<F>::recommended_rounds(width).unwrap().1,
            };
            instance(Poseidon::new(width, 8, partial))
        } else {
            return;
        };
        assert_eq!(output(&checked), output(named), "{name}");
    }
    for entry in entries() {
        with_instance!(entry.instance, instance => check(instance));
    }
}

/// From width 2 up.
const CIRCOMLIB_PARTIAL_ROUNDS: [usize; 16] =
    [56, 57, 56, 60, 60, 63, 64, 63, 60, 66, 60, 65, 70, 60, 64, 68];

#[test]
fn circomlib_has_its_published_rounds_and_matrices_that_pass() {
    for (width, partial) in (2..).zip(CIRCOMLIB_PARTIAL_ROUNDS) {
        let checked = instance(Poseidon::new(width, 8, partial));
        assert_eq!(output(&instance(Poseidon::circomlib(width))), output(&checked), "t = {width}");
    }
}

/// No known answers exist at these sizes, but every output must depend on the last input, and any
/// tuned code must agree with the description.
#[test]
fn the_extreme_sizes_work() {
    type F = Goldilocks;
    for instance in [
        instance(Poseidon::<F>::new(40, 2, 0)),
        instance(Poseidon::new(2, 1022, 1023)),
        instance(Poseidon2::new(24, 2, 0)),
        instance(Poseidon2::new(2, 1022, 1023)),
        instance(RescuePrime::new(40, 1)),
        instance(Rpo::new(1)),
        instance(Griffin::new(24, 1)),
        instance(Anemoi::new(14, 1)),
        instance(Arion::new(2, 1)),
        instance(Arion::new(40, 1)),
        instance(Neptune::new(16, 2, 1)),
        instance(Gmimc::new(40, Gmimc::<F>::recommended_rounds(40).unwrap())),
        instance(Mimc::new(7, 1)),
        instance(MimcFeistel::new(11, 3)),
        instance(Monolith::new(8, 1)),
        instance(Monolith::new(12, 255)),
        instance(Tip5::new(12, 21)),
        instance(Tip5::new(16, 16)),
    ] {
        let (width, output) = (instance.width(), output(&instance));
        let mut described = elements::<F>()[..width].to_vec();
        let mut changed = described.clone();
        described.resize(width + instance.key_words(), F::ZERO);
        internal::permute_by_description(&instance, &mut described);
        assert_eq!(described[..width], output);

        changed[width - 1] += F::ONE;
        instance.permute(&mut changed).unwrap();
        assert!(changed.iter().zip(&output).all(|(changed, word)| changed != word));
    }
}

#[track_caller]
fn refused<T>(result: Result<T, Error>, cause: &str) {
    match result.err() {
        Some(Error::InvalidParameters(message)) => assert!(message.contains(cause), "{message}"),
        other => panic!("expected a refusal that names {cause:?}, not {other:?}"),
    }
}

#[test]
fn impossible_widths_are_refused() {
    for width in [0, 1, 41, 44, usize::MAX - 3, usize::MAX] {
        refused(Poseidon::<Bn254>::new(width, 8, 57), "width");
        refused(Poseidon::circomlib(width), "width");
        refused(Poseidon2::<Bn254>::new(width, 8, 57), "width");
        refused(RescuePrime::<Bn254>::new(width, 8), "width");
        refused(Griffin::<Bn254>::new(width, 8), "width");
        refused(Anemoi::<Bn254>::new(width, 8), "width");
        refused(Arion::<Bn254>::new(width, 8), "width");
        refused(Arion::<Bn254>::recommended_rounds(width), "width");
        refused(Neptune::<Bn254>::new(width, 6, 8), "width");
        refused(Gmimc::<Bn254>::new(width, 8), "width");
        refused(Skyscraper::<Bn254>::new(width, 18), "width");
        refused(Monolith::new(width, 6), "width");
        refused(Tip5::new(width, 5), "width");
    }
    refused(Poseidon::circomlib(18), "width");
    refused(Poseidon2::<Bn254>::new(6, 8, 57), "width");
    refused(Griffin::<Bn254>::new(2, 8), "width");
    refused(Anemoi::<Bn254>::new(3, 8), "width");
    refused(Neptune::<Bn254>::new(3, 6, 8), "width");
    refused(RescuePrime::<Goldilocks>::new(4, 8), "width");
}

#[test]
fn impossible_round_numbers_are_refused() {
    for rounds in [0, 4096, usize::MAX - 1, usize::MAX] {
        refused(Poseidon::<Bn254>::new(3, rounds, 57), "rounds");
        refused(Poseidon2::<Bn254>::new(3, rounds, 57), "rounds");
        refused(Neptune::<Bn254>::new(4, rounds, 8), "rounds");
        refused(RescuePrime::<Bn254>::new(3, rounds), "rounds");
        refused(Rpo::new(rounds), "rounds");
        refused(Griffin::<Bn254>::new(3, rounds), "rounds");
        refused(Anemoi::<Bn254>::new(2, rounds), "rounds");
        refused(Arion::<Bn254>::new(3, rounds), "rounds");
        refused(Gmimc::<Bn254>::new(3, rounds), "rounds");
        refused(Mimc::<Bn254>::new(7, rounds), "rounds");
        refused(MimcFeistel::<Bn254>::new(5, rounds), "rounds");
        refused(Skyscraper::<Bn254>::new(2, rounds), "rounds");
        refused(Monolith::new(8, rounds), "rounds");
        refused(Tip5::new(16, rounds), "rounds");
    }
    refused(Poseidon::<Bn254>::new(3, 7, 57), "even");
    refused(Poseidon2::<Bn254>::new(3, 8, 1024), "partial");
    refused(Tip5::new(16, 17), "rounds");
}

#[test]
fn exponents_that_do_not_permute_and_foreign_fields_are_refused() {
    for exponent in [0, 1, 2, 3, 9, 13, 1 << 63] {
        refused(Mimc::<Bn254>::new(exponent, 91), "coprime");
        refused(MimcFeistel::<Bn254>::new(exponent, 220), "coprime");
        refused(MimcFeistel::<Bn254>::recommended_rounds(exponent), "coprime");
    }
    refused(Mimc::<Goldilocks>::new(5, 28), "coprime");
    refused(ReinforcedConcrete::<Pallas>::new(), "pallas");
    refused(Skyscraper::<Goldilocks>::new(2, 18), "goldilocks");
}
