//! From `hashloom prove --evm` to a call of the contract.

use std::fs;
use std::path::Path;
use std::process::Command;

use hashloom_ethereum::{Bytecode, Contract};
use tempfile::TempDir;

use crate::ceremony::ceremony;

/// The exit code, stdout and stderr.
fn hashloom(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hashloom-evm"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[track_caller]
pub(crate) fn succeed(folder: &TempDir, arguments: &str) -> String {
    let (code, stdout, stderr) = hashloom(folder, arguments);
    assert_eq!(code, 0, "{stderr}");
    stdout
}

#[track_caller]
pub(crate) fn assert_fails(folder: &TempDir, arguments: &str, expected: i32, cause: &str) {
    let (code, _, stderr) = hashloom(folder, arguments);
    assert!(code == expected && stderr.contains(cause), "{code}: {stderr}");
}

pub(crate) fn folder(srs: &Path) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(srs, folder.path().join("srs")).unwrap();
    fs::write(folder.path().join("leaves"), "1\n2\n3\n").unwrap();
    folder
}

/// Proves `statement`, and checks what `evm` writes for it. Returns the bytes of the contract.
fn publish(folder: &TempDir, statement: &str) -> usize {
    let public =
        succeed(folder, &format!("prove {statement} --evm --srs srs --trust-srs --out proof"));
    assert_eq!(
        succeed(folder, "evm proof --any-statement --srs srs --trust-srs --out contract"),
        public
    );
    let read = |name| fs::read_to_string(folder.path().join("contract").join(name)).unwrap();
    let mut data = hex::decode(&read("calldata.hex").trim()[2..]).unwrap();
    let code = Bytecode::compile(&read("Halo2Verifier.sol")).unwrap();
    let mut contract = Contract::deploy_within(&code, 1 << 20).unwrap();
    let gas = contract.call(&data).unwrap().expect("the honest proof passes");
    println!("{statement}: {} bytes of code, {gas} gas", code.deployed_bytes);
    data[31] ^= 1;
    assert!(contract.call(&data).unwrap().is_none());
    code.deployed_bytes
}

#[test]
fn each_kind_of_proof_file_gets_a_contract_that_takes_it() {
    let folder = folder(&ceremony(12, false));
    succeed(&folder, "tree init spent poseidon2-bn254-t3 --kind indexed --depth 8");
    succeed(&folder, "tree insert spent 1234");
    let statements = [
        "non-membership --tree spent 5678",
        "membership poseidon2-bn254-t3 --leaves leaves --depth 32 --index 1",
        "membership skyscraper2-bn254-t2 --leaves leaves --depth 2 --index 1",
        "permutation anemoi-bn254-t2 1 2",
    ];
    for statement in statements {
        assert!(publish(&folder, statement) <= hashloom_gadgets::evm::MAX_CODE_BYTES);
    }
    publish(&folder, "preimage poseidon-bn254-t3 1 2 --layout narrow");
    publish(&folder, "preimage groestl-256 --file leaves");
}

/// A release wrote both files, so they are never made again.
#[test]
fn a_stored_proof_gets_the_contract_that_was_deployed_for_it() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/evm/data");
    let folder = folder(&data.join("../../../../../vectors/data/ptau/bn254-6.ptau"));
    fs::copy(data.join("proof-v1.json"), folder.path().join("proof")).unwrap();
    let digest = "0x115cc0f5e7d690413df64c6b9662e9cf2a3617f2743245519e19607a4417189a";
    let statement = "instance=poseidon-bn254-t3,kind=published-preimage,words=2";
    succeed(
        &folder,
        &format!(
            "evm proof --public {digest} --expect {statement} --srs srs --trust-srs --out out"
        ),
    );
    let code = |path| {
        let source = fs::read_to_string(path).unwrap();
        source[source.find("// SPDX").unwrap()..].to_owned()
    };
    assert!(
        code(folder.path().join("out/Halo2Verifier.sol")) == code(data.join("verifier-v1.sol"))
    );
}

#[test]
fn evm_writes_only_for_a_proof_that_verifies_and_only_over_its_own_files() {
    let folder = folder(&ceremony(7, true));
    let path = |name: &str| folder.path().join(name);
    let digest = succeed(
        &folder,
        "prove preimage poseidon-bn254-t3 1 2 --evm --srs srs --trust-srs --out proof",
    );
    assert_eq!(succeed(&folder, "verify proof --any-statement --srs srs --trust-srs"), digest);

    assert_fails(&folder, "evm proof --out out", 2, "--srs");
    assert_fails(
        &folder,
        "evm proof --any-statement --srs srs --trust-srs --public 1 --out out",
        1,
        "other values",
    );
    assert_fails(
        &folder,
        "evm proof --any-statement --srs srs --trust-srs --out leaves",
        2,
        "not a folder",
    );
    fs::copy(ceremony(12, false), path("other")).unwrap();
    assert_fails(
        &folder,
        "evm proof --any-statement --srs other --trust-srs --out out",
        1,
        "does not verify",
    );
    let text = fs::read_to_string(path("proof")).unwrap();
    fs::write(path("relabelled"), text.replace("\"transcript\": \"keccak\",", "")).unwrap();
    assert_fails(
        &folder,
        "verify relabelled --any-statement --srs srs --trust-srs",
        1,
        "does not verify",
    );
    assert_fails(
        &folder,
        "evm relabelled --any-statement --srs srs --trust-srs --out out",
        2,
        "prove again with --evm",
    );
    assert!(!path("out").exists());

    for _ in 0..2 {
        succeed(&folder, "evm proof --any-statement --srs srs --trust-srs --out out");
    }
    for name in ["out/calldata.hex", "out/Halo2Verifier.sol"] {
        fs::write(path(name), "mine").unwrap();
        assert_fails(
            &folder,
            "evm proof --any-statement --srs srs --trust-srs --out out",
            2,
            "would be lost",
        );
        assert_eq!(fs::read_to_string(path(name)).unwrap(), "mine");
        fs::remove_file(path(name)).unwrap();
    }
}
