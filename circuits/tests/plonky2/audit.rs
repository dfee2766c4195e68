//! A cheating prover fails, and succeeds once a constraint is taken away.

use std::collections::BTreeSet;

use hashloom_circuits::Error;
use hashloom_circuits::harness::{Attempt, Scope};
use hashloom_circuits::plonky2::{Layout, audit};
use hashloom_gadgets::cheat::{Omission, Trick};
use hashloom_native::instances::*;
use hashloom_native::internal::hydra::Stage;

use crate::draft::{all, families};

/// Checks that each forgery is stopped, and by the constraint that is there for it.
pub(crate) fn assert_rejected(attempts: &[Attempt], context: &str) {
    for attempt in attempts {
        let objections: Vec<_> = attempt.objections.iter().map(String::as_str).collect();
        let is_right = match attempt.trick {
            Trick::Root => objections.contains(&"root"),
            Trick::WrappedDigits => objections == ["canonicity"],
            Trick::Flag => objections == ["canonicity"],
            Trick::BorrowedDigit => objections.contains(&"range") && !objections.contains(&"split"),
            Trick::Image => objections.contains(&"image"),
            Trick::PathBit => objections == ["swap bit"],
            _ => !objections.is_empty(),
        };
        assert!(is_right, "{context}: {attempt:?}");
    }
}

fn tricks<'a>(attempts: impl IntoIterator<Item = &'a Attempt>) -> BTreeSet<Trick> {
    attempts.into_iter().map(|attempt| attempt.trick).collect()
}

#[test]
fn every_forgery_is_rejected_by_its_constraint() {
    let gate = all().map(|instance| (instance, Layout::Gate));
    let basic = families().into_iter().map(|instance| (instance, Layout::Basic));
    for (instance, layout) in gate.chain(basic) {
        let attempts = audit(instance, layout, Scope::default()).unwrap();
        assert_rejected(&attempts, &format!("{instance:?}, {layout:?}"));

        let is = |families: &[&str]| families.iter().any(|name| instance.name().starts_with(name));
        let mut expected = BTreeSet::from([Trick::Cell, Trick::PathBit]);
        if is(&["rescue", "rpo", "griffin", "anemoi", "arion"]) {
            expected.insert(Trick::Root);
        }
        if is(&["monolith", "tip"]) {
            expected.extend([
                Trick::WrappedDigits,
                Trick::BorrowedDigit,
                Trick::Image,
                Trick::Flag,
            ]);
        }
        assert!(tricks(&attempts).is_superset(&expected), "{instance:?}, {layout:?}");
    }
}

#[test]
fn an_exhaustive_audit_takes_every_cell_and_root() {
    let scope = Scope { exhaustive: true, ..Scope::default() };
    let attempts = audit(&RPO_GOLDILOCKS_T12, Layout::Gate, scope).unwrap();
    assert_rejected(&attempts, "RPO");
    let plain = attempts.iter().filter(|attempt| attempt.target.starts_with("permute:"));
    let count = |trick| plain.clone().filter(|attempt| attempt.trick == trick).count();
    assert_eq!((count(Trick::Cell), count(Trick::Root)), (96, 84));
}

#[test]
fn real_proofs_of_forgeries_do_not_verify() {
    for (instance, layout) in [
        (&GRIFFIN_GOLDILOCKS_T8, Layout::Basic),
        (&RPO_GOLDILOCKS_T12, Layout::Gate),
        (&MONOLITH_GOLDILOCKS_T12, Layout::Gate),
        (&TIP5_GOLDILOCKS_T16, Layout::Gate),
    ] {
        let scope = Scope { real_proofs: true, ..Scope::default() };
        assert_rejected(&audit(instance, layout, scope).unwrap(), instance.name());
    }
}

#[test]
fn the_audit_notices_a_missing_constraint() {
    for (instance, omission, trick) in [
        (&RPO_GOLDILOCKS_T12, Omission::RootCheck, Trick::Root),
        (&ARION_GOLDILOCKS_T12, Omission::RootCheck, Trick::Root),
        (&MONOLITH_GOLDILOCKS_T12, Omission::Canonicity, Trick::WrappedDigits),
        (&TIP5_GOLDILOCKS_T16, Omission::Canonicity, Trick::WrappedDigits),
    ] {
        let scope = Scope { omission: Some(omission), ..Scope::default() };
        for &layout in Layout::ALL {
            let attempts = audit(instance, layout, scope).unwrap();
            let mut forgeries = attempts.iter().filter(|attempt| attempt.trick == trick).peekable();
            assert!(forgeries.peek().is_some(), "{instance:?}, {layout:?}");
            assert!(forgeries.all(|attempt| attempt.objections.is_empty()), "{instance:?}");
        }
        // The forgery is a real one: Plonky2's verifier accepts its proof.
        match audit(instance, Layout::Gate, Scope { real_proofs: true, ..scope }) {
            Err(Error::Failed(message)) => assert!(message.contains(&format!("{trick:?}"))),
            other => panic!("{instance:?}: {other:?}"),
        }
    }
}

#[test]
fn a_cheating_prover_is_caught_in_every_stage_of_hydra() {
    for &layout in Layout::ALL {
        for stage in Stage::ALL {
            let real_proofs = (layout, stage) == (Layout::Gate, Stage::Head);
            let scope = Scope { real_proofs, ..Scope::default() };
            let attempts = audit(HYDRA_GOLDILOCKS_T4.stage(stage), layout, scope).unwrap();
            for attempt in &attempts {
                let by_copy = attempt.objections.iter().any(|name| name == "copy");
                match attempt.trick {
                    Trick::Input => assert!(by_copy, "{attempt:?}"),
                    Trick::Commitment => assert!(!by_copy, "{attempt:?}"),
                    _ => {}
                }
                assert!(!attempt.objections.is_empty(), "{attempt:?}");
            }
            assert!(attempts.iter().any(|attempt| attempt.trick == Trick::Cell));
        }
    }
}
