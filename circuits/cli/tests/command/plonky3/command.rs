//! The command on Plonky3.

use std::fs;

use serde_json::Value;

use crate::{hashloom, hashloom_in};

#[test]
fn secrets_on_a_small_field_go_to_plonky3_unless_they_need_no_hiding() {
    let folder = tempfile::tempdir().unwrap();
    for (hash, flags, backend) in [
        ("poseidon2-koalabear-t16", "", "plonky3"),
        ("monolith-goldilocks-t12", "", "plonky3"),
        ("monolith-goldilocks-t12", "--no-zk", "plonky2"),
    ] {
        let run = |arguments: &str| hashloom_in(&folder, arguments);
        let proved = run(&format!(
            "prove preimage {hash} --mode sponge 1 2 3 --out proof --key-out key {flags}"
        ));
        let public = proved.lines().join(",");
        let file: Value =
            serde_json::from_slice(&fs::read(folder.path().join("proof")).unwrap()).unwrap();
        assert_eq!(file["backend"], backend);
        assert_eq!(run("verify proof --any-statement").lines(), proved.lines());
        run(&format!("verify proof --key key --public {public}")).lines();
    }
}

#[test]
fn the_baselines_have_the_same_settings_and_every_result_has_its_bits() {
    let arguments =
        "bench poseidon2-koalabear-t16 --backend plonky3 --count 4 --baseline --format json";
    let rows = hashloom(arguments).results();
    let names =
        ["poseidon2", "blake3", "sha256", "keccak"].map(|it| format!("baseline-plonky3-{it}"));
    assert!(rows[1..].iter().map(|row| &row["instance"]).eq(&names));
    for row in rows {
        assert!(row["verified"] == true && row["zero_knowledge"] == false && row["count"] == 4);
        assert!(row["conjectured_bits"].as_u64() >= Some(100));
    }
}
