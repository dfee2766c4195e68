//! Known answers, real proofs and audits on Dusk Plonk and Groth16.

use std::collections::BTreeSet;

use hashloom_circuits::Backend;
use hashloom_circuits::internal::audit::Scope;
use hashloom_gadgets::internal::{ForgeryKind, Omission};
use hashloom_native::instances::*;
use hashloom_native::with_instance;
use hashloom_vectors::runs_in_circuits;
use serde_json::Value;

use crate::halo2_vectors::{check_vectors, swept_on};
use crate::support::audit;
use crate::{accepted, hashloom};

fn has_lookups(name: &str) -> bool {
    name.starts_with("skyscraper") || name.starts_with("reinforced-concrete")
}

#[test]
fn every_known_answer_holds() {
    for (backend, least) in [(Backend::Dusk, 12), (Backend::Groth16, 25)] {
        for entry in swept_on(backend, least).iter().filter(|entry| !has_lookups(entry.name)) {
            let operations = &["permute", "compress", "hash"];
            with_instance!(entry.instance, it => check_vectors(it, (backend, "standard"), operations));
        }
    }
}

/// With real proofs, the audit also tries an honest proof on other public values.
#[test]
fn the_audit_rejects_every_forgery_of_every_instance() {
    let runs = |row: &&Value| {
        let backends = row["backends"].as_array().unwrap();
        backends.iter().any(|it| it == "dusk" || it == "groth16")
    };
    let catalogue = hashloom("list --format json").results();
    let names = catalogue.iter().filter(runs).map(|row| row["instance"].as_str().unwrap());
    let names = Vec::from_iter(names.filter(|name| runs_in_circuits(name))).join(" ");
    let results =
        hashloom(&format!("audit {names} --backend dusk,groth16 --format json")).results();
    // Nine designs on BLS12-381 run on both backends, and ten on BN254 run on Groth16.
    assert!(results.len() >= 28);
    assert!(results.iter().all(|row| row["forgeries"] == row["rejected"] && row["rejected"] != 0));
    for backend in ["dusk", "groth16"] {
        assert!(results.iter().any(|row| row["backend"] == backend && row["real_proofs"] == true));
    }
}

/// The thesis' Dusk gadgets lack this constraint.
#[test]
fn a_wrong_root_fails_the_root_check_alone_and_passes_without_it() {
    let lacking = Scope { omission: Some(Omission::RootCheck), ..Scope::default() };
    for backend in [Backend::Dusk, Backend::Groth16] {
        for instance in [
            &RESCUE_PRIME_BLS12_381_T3,
            &GRIFFIN_BLS12_381_T3,
            &ANEMOI_BLS12_381_T2,
            &ARION_BLS12_381_T3,
        ] {
            let attempts = audit(instance, backend, "standard", Scope::default()).unwrap();
            let roots: Vec<_> = attempts.iter().filter(|it| it.kind == ForgeryKind::Root).collect();
            assert!(!roots.is_empty());
            for root in roots {
                assert!(matches!(&root.violations[..], [only] if only.starts_with("root check")));
            }
            assert_eq!(
                accepted(&audit(instance, backend, "standard", lacking).unwrap()),
                BTreeSet::from([ForgeryKind::Root])
            );
        }
        let error = audit(
            &ANEMOI_BLS12_381_T2,
            backend,
            "standard",
            Scope { real_proofs: true, ..lacking },
        );
        assert!(
            error.unwrap_err().to_string().contains("a real proof of a forgery verifies: Root")
        );
    }
}

#[test]
fn the_commands_label_the_setup_and_refuse_what_these_backends_cannot_do() {
    let bench =
        hashloom("bench griffin-bls12-381-t3 --backend dusk,groth16 --count 1 --format json");
    assert_eq!(bench.stderr.matches("insecure setup").count(), 2);
    assert!(
        bench.results().iter().all(|row| row["verified"] == true && row["insecure_setup"] == true)
    );
    // Dusk is blinded only with `--zk`.
    let hiding = bench.results().into_iter().map(|row| row["zero_knowledge"].as_bool().unwrap());
    assert_eq!(Vec::from_iter(hiding), [false, true]);
    for (arguments, cause) in [
        ("bench skyscraper2-bls12-381-t2 --backend dusk", "does not run on dusk"),
        ("bench rpo-goldilocks-t12 --backend plonky2 --zk", "do not hide the witness"),
        ("bench poseidon-bn254-t3 --backend dusk", "does not run on dusk"),
        ("audit groestl-256 --backend groth16", "does not run on groth16"),
        ("bench poseidon-bn254-t3 --backend groth16 --count 99999999999", "the limit is 2^19 rows"),
        ("prove permutation poseidon-bn254-t2 1 2 --backend groth16 --out proof", "give --zkey"),
    ] {
        hashloom(arguments).assert_fails(2, cause);
    }
}
