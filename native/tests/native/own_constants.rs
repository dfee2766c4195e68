//! Constants that a user brings.

use hashloom_native::constants::{Grain, Sampler, is_secure_diagonal};
use hashloom_native::instances::*;
use hashloom_native::internal::{self, Parameter};
use hashloom_native::primitives::*;
use hashloom_native::{Bn254, Field, Goldilocks, Instance, Matrix};

use crate::assertions::{assert_gives, assert_refused};

fn parameter<F: Field>(instance: &Instance<F>, name: &str) -> Vec<F> {
    match internal::parameters(instance).into_iter().find(|it| it.0 == name).unwrap().1 {
        Parameter::List(list) => list,
        Parameter::Table(rows) => rows.concat(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn deployed_constants_pass_the_checks_and_give_their_answers() {
    let plonky2 = &POSEIDON_GOLDILOCKS_T12;
    let entries = parameter(plonky2, "matrix");
    let matrix = Matrix::from_fn(12, |i, j| entries[12 * i + j]).unwrap();
    assert_gives(
        plonky2.name(),
        Poseidon::with_constants(8, 22, parameter(plonky2, "round_constants"), matrix),
    );

    for plonky3 in [
        &POSEIDON2_PLONKY3_GOLDILOCKS_T8,
        &POSEIDON2_PLONKY3_GOLDILOCKS_T12,
        &POSEIDON2_PLONKY3_GOLDILOCKS_T16,
    ] {
        let [external, internal, diagonal] =
            ["external_constants", "internal_constants", "diagonal"]
                .map(|name| parameter(plonky3, name));
        let own = Poseidon2::with_constants(external, internal, diagonal);
        assert_gives(plonky3.name(), own.and_then(Poseidon2::with_plonky3_matrix));
    }
}

#[test]
fn faulty_constants_are_refused() {
    let draws = |count| {
        let mut sampler = Sampler::shake128(&[]);
        (0..count).map(|_| sampler.rejecting()).collect::<Vec<Goldilocks>>()
    };
    let cauchy =
        |size| Grain::<Goldilocks>::new(0, size, 8, 22).unwrap().cauchy_matrix(size).unwrap();
    let circulant = |row: &[u32]| Matrix::circulant(row).unwrap();
    let poseidon = |constants, matrix| Poseidon::with_constants(8, 22, constants, matrix);
    poseidon(draws(30 * 16), cauchy(16)).unwrap();
    assert_refused(poseidon(draws(89), cauchy(3)), "takes 90 elements, not 89");
    assert_refused(poseidon(draws(45).repeat(2), cauchy(3)), "the same constants");
    assert_refused(poseidon(draws(90), circulant(&[1, 1, 0])), "not MDS");
    assert_refused(
        poseidon(draws(90), Matrix::from_fn(3, |_, _| Goldilocks::ONE).unwrap()),
        "not MDS",
    );
    assert_refused(poseidon(draws(90), circulant(&[2, 1, 1])), "subspace");
    assert_refused(poseidon(draws(390), circulant(&[1; 13])), "only a Cauchy matrix");

    let diagonal = parameter(&POSEIDON2_GOLDILOCKS_T8, "diagonal");
    let poseidon2 = |external, diagonal: &[_]| {
        Poseidon2::with_constants(draws(external), draws(22), diagonal.into())
    };
    poseidon2(64, &diagonal).unwrap();
    assert_refused(poseidon2(63, &diagonal), "no whole number of rounds");
    assert_refused(poseidon2(56, &diagonal), "an even number");
    assert_refused(poseidon2(64, &[Goldilocks::ONE; 8]), "subspace trails");
    assert_refused(poseidon2(24, &diagonal[..3]), "(1, 1, 2)");
    assert_refused(poseidon2(0, &[]), "not 0");
    assert_refused(Poseidon2::<Bn254>::new(3, 8, 56).unwrap().with_plonky3_matrix(), "width 8");

    assert!(!is_secure_diagonal::<Bn254>(&[]));
    assert_refused(Grain::<Bn254>::new(16, 3, 8, 57), "a tag below 16");
    for size in [0, usize::MAX] {
        assert_refused(
            Grain::<Bn254>::new(0, 3, 8, 57).unwrap().cauchy_matrix(size),
            "1 to 40 rows",
        );
    }
}
