//! Cheating provers, and the certifier on the tables and buses.

use std::collections::BTreeSet;

use hashloom_catalogue::statement::Statement;
use hashloom_catalogue::subject::Subject;
use hashloom_circuits::Backend::Plonky3;
use hashloom_circuits::internal::audit::Scope;
use hashloom_circuits::{ProverField, Settings};
use hashloom_gadgets::internal::{ForgeryKind, Omission};
use hashloom_native::instances::*;
use hashloom_native::{Bar, Goldilocks, Instance, Permutation, Root, Word};
use hashloom_vectors::cases;

use crate::accepted;
use crate::support::{assert_fails, assert_known, audit, prover, settings};

const LAYOUT: &str = "standard";

/// Each design on Goldilocks, and both small fields.
fn subjects() -> [&'static dyn Subject; 13] {
    [
        &POSEIDON_GOLDILOCKS_T8,
        &POSEIDON2_GOLDILOCKS_T12,
        &RESCUE_PRIME_GOLDILOCKS_T8,
        &RPO_GOLDILOCKS_T12,
        &GRIFFIN_GOLDILOCKS_T8,
        &ANEMOI_GOLDILOCKS_T8,
        &ARION_GOLDILOCKS_T12,
        &MONOLITH_GOLDILOCKS_T12,
        &TIP5_GOLDILOCKS_T16,
        &GMIMC_GOLDILOCKS_T8,
        &NEPTUNE_GOLDILOCKS_T8,
        &POSEIDON2_KOALABEAR_T16,
        &POSEIDON2_BABYBEAR_T24,
    ]
}

#[test]
fn the_constraints_give_the_known_answers() {
    fn check<F: ProverField>(hash: &Instance<F>) {
        let known = cases::<F>(hash.name(), "permute").into_iter();
        let known = known.map(|it| (it.input.clone(), [it.input, it.output].concat()));
        assert_known(&*prover(Plonky3, LAYOUT), (hash, Statement::Permutation), known);
    }
    [
        &MONOLITH_GOLDILOCKS_T8,
        &MONOLITH_GOLDILOCKS_T12,
        &TIP5_GOLDILOCKS_T16,
        &TIP4P_GOLDILOCKS_T12,
    ]
    .into_iter()
    .for_each(check);
    check(&POSEIDON2_KOALABEAR_T24);
    check(&POSEIDON2_BABYBEAR_T16);
}

#[test]
fn every_forgery_is_rejected() {
    let mut kinds = BTreeSet::new();
    for (number, subject) in subjects().into_iter().enumerate() {
        let attempts = audit(subject, Plonky3, LAYOUT, Scope::default()).unwrap();
        assert_eq!(accepted(&attempts), BTreeSet::new(), "subject {number}");
        kinds.extend(attempts.iter().map(|it| it.kind));
    }
    use ForgeryKind::*;
    let expected =
        [Cell, Constant, Commitment, Root, WrappedDigits, Digit, BorrowedDigit, Image, PathBit];
    assert!(kinds.is_superset(&expected.into()), "{kinds:?}");
}

#[test]
fn real_proofs_of_forgeries_do_not_verify() {
    let scope = Scope { real_proofs: true, ..Scope::default() };
    for is_hiding in [false, true] {
        let settings = Settings::default().with_zero_knowledge(is_hiding);
        for subject in [&MONOLITH_GOLDILOCKS_T8 as &dyn Subject, &POSEIDON2_KOALABEAR_T16] {
            assert!(accepted(&subject.audit(Plonky3, &settings, scope).unwrap()).is_empty());
        }
    }
}

#[test]
fn the_audit_notices_a_missing_constraint() {
    for (hash, omission, kind) in [
        (&RPO_GOLDILOCKS_T12, Omission::RootCheck, ForgeryKind::Root),
        (&MONOLITH_GOLDILOCKS_T8, Omission::Canonicity, ForgeryKind::WrappedDigits),
        (&TIP5_GOLDILOCKS_T16, Omission::Canonicity, ForgeryKind::WrappedDigits),
    ] {
        let lacking = Scope { omission: Some(omission), ..Scope::default() };
        assert!(
            accepted(&audit(hash, Plonky3, LAYOUT, lacking).unwrap()).contains(&kind),
            "{hash:?}"
        );
    }
    let lacking =
        Scope { omission: Some(Omission::Canonicity), real_proofs: true, ..Scope::default() };
    assert_fails(
        audit(&MONOLITH_GOLDILOCKS_T8, Plonky3, LAYOUT, lacking),
        "a real proof of a forgery verifies",
    );
}

#[test]
fn the_tables_are_certified_and_equivalent_with_and_without_masks() {
    let subjects: [&dyn Subject; 3] =
        [&ANEMOI_GOLDILOCKS_T8, &TIP4P_GOLDILOCKS_T12, &POSEIDON2_KOALABEAR_T16];
    for (subject, is_hiding) in subjects.into_iter().zip([true, false, true]) {
        let settings = settings(LAYOUT).with_zero_knowledge(is_hiding);
        for verdict in subject.certify(Plonky3, &settings, false).unwrap() {
            assert!(verdict.outcome.is_ok() && verdict.equivalence.is_ok(), "{verdict:?}");
        }
    }
}

/// A keyed function with a rotated Bar and a high power, whose outputs include an input, a constant
/// and a repeat.
struct Oddities;

impl Permutation for Oddities {
    type Field = Goldilocks;

    fn width(&self) -> usize {
        7
    }

    fn key_words(&self) -> usize {
        1
    }

    fn rounds<W: Word<Goldilocks>>(&self, x: &mut [W]) {
        x[0] = (W::sum(&x[..5]) - x[7]).pow(1_000_003);
        W::roots(&mut x[..1], &Root::new(11).unwrap());
        W::bar(&mut x[5..7], &Bar::ROTATED_CHI);
        W::bar(&mut x[1..2], &Bar::CUBE);
        (x[2], x[3]) = (x[0], Goldilocks::from(9u32).into());
    }
}

#[test]
fn an_unusual_description_passes_an_exhaustive_audit() {
    let (hash, scope) =
        (Instance::new("odd", Oddities).unwrap(), Scope { exhaustive: true, ..Scope::default() });
    let attempts = audit(&hash, Plonky3, LAYOUT, Scope { real_proofs: true, ..scope }).unwrap();
    assert!(attempts.len() > 100 && accepted(&attempts).is_empty());
}
