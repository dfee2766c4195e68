//! Groth16 on the files of a ceremony. snarkjs 0.7.6 made those in `tests/snarkjs` from our `.r1cs`
//! and `.wtns` for [`STATEMENT`], and the tests in `examples/ethereum` run it anew.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::hashloom_in;
use crate::stored::stored;

const STATEMENT: &str = "permutation griffin-bn254-t3 1 2 3";

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(stored("snarkjs")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

fn read(folder: &TempDir, name: &str) -> Value {
    serde_json::from_slice(&fs::read(folder.path().join(name)).unwrap()).unwrap()
}

/// A ceremony's keys would be lost if the circuit changed.
#[test]
fn the_exported_files_are_those_that_snarkjs_took() {
    let folder = folder();
    hashloom_in(&folder, &format!("prove {STATEMENT} --r1cs-out r1cs --wtns-out wtns")).lines();
    let digest = |name| hex::encode(Sha256::digest(fs::read(folder.path().join(name)).unwrap()));
    assert_eq!(digest("r1cs"), "85c8009ea30c88bd26558524550043d6d7548349a5338976681d88de8e294381");
    assert_eq!(digest("wtns"), "12f5dec4eb8e7261200b18384f6ba6d24b28ff606fea58e2d07139ddf1b8b9d1");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(
            fs::metadata(folder.path().join("wtns")).unwrap().permissions().mode() & 0o77,
            0
        );
    }
    for flag in ["--r1cs-out", "--wtns-out"] {
        hashloom_in(&folder, &format!("prove {STATEMENT} {flag} circuit.zkey"))
            .assert_fails(2, "would be lost");
    }
}

#[test]
fn each_side_reads_the_others_proofs_and_keys() {
    let folder = folder();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    run(&format!(
        "prove {STATEMENT} --zkey circuit.zkey --out proof --key-out key --snarkjs-out ours"
    ))
    .lines();
    for name in ["verification_key.json", "public.json"] {
        assert_eq!(read(&folder, &format!("ours/{name}")), read(&folder, name));
    }
    let mut other = read(&folder, "public.json");
    other[5] = json!("1");
    fs::write(folder.path().join("other.json"), other.to_string()).unwrap();
    for key in ["key", "verification_key.json"] {
        for proof in ["proof", "proof.json", "ours/proof.json"] {
            let verified = run(&format!("verify {proof} --key {key} --public @public.json"));
            assert!(!verified.lines().is_empty() && !verified.stderr.contains("insecure"));
            run(&format!("verify {proof} --key {key} --public @other.json"))
                .assert_fails(1, "the proof");
        }
    }
    run("verify proof.json --key key --any-statement").assert_fails(2, "add --public");
    run("verify proof --any-statement").assert_fails(2, "--key");
    run(&format!("prove {STATEMENT} --zkey circuit.zkey --snarkjs-out ."))
        .assert_fails(2, "would be lost");
}

#[test]
fn keys_for_another_circuit_or_from_no_ceremony_are_refused() {
    let folder = folder();
    let prove = |statement: &str, zkey: &str| {
        hashloom_in(&folder, &format!("prove {statement} --zkey {zkey} --out proof"))
    };
    prove("permutation poseidon2-bn254-t3 1 2 3", "circuit.zkey")
        .assert_fails(2, "another circuit");
    prove("permutation griffin-bls12-381-t3 1 2 3", "circuit.zkey")
        .assert_fails(2, "another curve");
    prove(STATEMENT, "public.json").assert_fails(2, "no .zkey");
    prove(&format!("{STATEMENT} --backend halo2"), "circuit.zkey").assert_fails(2, "for groth16");

    let zkey = fs::read(folder.path().join("circuit.zkey")).unwrap();
    let with = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = zkey.clone();
        change(&mut bytes);
        fs::write(folder.path().join("changed"), bytes).unwrap();
        prove(STATEMENT, "changed")
    };
    let section = |kind: u8| {
        let length = |start: usize| u64::from_le_bytes(zkey[start + 4..][..8].try_into().unwrap());
        let mut starts = std::iter::successors(Some(12), |&it| Some(it + 12 + length(it) as usize));
        starts.find(|&start| zkey[start] == kind).unwrap() + 12
    };
    with(&|bytes| bytes.truncate(zkey.len() - 1)).assert_fails(2, "cut short");
    // The factor of the first entry, and then two points of the private wires.
    with(&|bytes| bytes[section(4) + 16] ^= 1).assert_fails(2, "other constraints");
    with(&|bytes| bytes[section(8)..][..128].rotate_left(64)).assert_fails(2, "does not verify");
    assert!(!folder.path().join("proof").exists());

    let key = read(&folder, "verification_key.json");
    let verify = |field: &str, value: &Value| {
        let mut key = key.clone();
        key[field] = value.clone();
        fs::write(folder.path().join("changed"), key.to_string()).unwrap();
        hashloom_in(&folder, "verify proof.json --key changed --public @public.json")
    };
    verify("vk_delta_2", &key["vk_gamma_2"]).assert_fails(2, "nobody has contributed");
    verify("vk_alpha_1", &json!(["1", "2", "1"])).assert_fails(2, "nobody has contributed");
    verify("vk_alpha_1", &json!(["1", "3", "1"])).assert_fails(2, "no point");
    verify("protocol", &json!("plonk")).assert_fails(2, "reads groth16");
    verify("nPublic", &json!(5)).assert_fails(2, "nPublic");
}
