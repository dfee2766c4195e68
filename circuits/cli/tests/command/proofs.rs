//! `prove`, `verify` and their files.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use hashloom_catalogue::statement::Statement;
use hashloom_circuits::Backend;
use hashloom_circuits::internal::evaluate;
use hashloom_native::Pallas;
use hashloom_native::instances::GRIFFIN_PALLAS_T3;
use rayon::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::prover;
use crate::{command, hashloom_in};

const SECRET: &str = "81985529216486895";
const SECRET_IN_HEX: [&str; 2] = ["0123456789abcdef", "efcdab8967452301"];
const TWELVE: &str = "1 2 3 4 5 6 7 8 9 10 11 12";

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("secret", &format!("{SECRET}\n7\n"));
    write("index", "2\n");
    write("leaves", &format!("5\n6\n{SECRET}\n"));
    write("leaves.json", &format!("[[1,2,3,4],[5,6,7,8],[\"{SECRET}\",0,0,0]]"));
    folder
}

fn read(folder: &TempDir, name: &str) -> Value {
    serde_json::from_slice(&fs::read(folder.path().join(name)).unwrap()).unwrap()
}

/// Proves `statement`, and checks that it verifies to what the command `computed` prints, for a
/// verifier who expects its instance and these `fields`.
fn round_trip(statement: &str, computed: &str, fields: &str, words: &str) {
    let folder = folder();
    let proved = hashloom_in(&folder, &format!("prove {statement} --out proof"));
    let expected = hashloom_in(&folder, computed);
    assert_eq!(proved.lines(), expected.lines());

    let (public, instance) = (expected.lines().join(","), statement.split(' ').nth(1).unwrap());
    let expect = format!("--expect instance={instance},{fields}");
    hashloom_in(&folder, &format!("verify proof {expect}")).assert_fails(2, "add --public");
    let verified = hashloom_in(&folder, &format!("verify proof --public {public} {expect}"));
    assert_eq!(verified.lines(), expected.lines());
    assert!(verified.stderr.contains(words), "{}", verified.stderr);
    let other = vec!["1"; expected.lines().len()].join(",");
    hashloom_in(&folder, &format!("verify proof --public {other}")).assert_fails(1, "other values");

    let file = read(&folder, "proof").to_string() + &proved.stderr;
    assert!(SECRET_IN_HEX.iter().chain(&[SECRET]).all(|secret| !file.contains(secret)));
}

/// It calls no permutation, so its few rows are not what decides k.
#[test]
fn the_empty_message_proves_with_a_chip_that_is_taller_than_the_circuit() {
    let (message, fields) =
        ("mimc-feistel-bn254-t2 --empty --mode published", "kind=published-preimage,words=0");
    round_trip(&format!("preimage {message}"), &format!("hash {message}"), fields, "0 words");
}

#[test]
fn a_proof_goes_through_standard_output() {
    let folder = folder();
    let proved = hashloom_in(&folder, "prove preimage poseidon-bn254-t3 1 2 --out -");
    assert!(!folder.path().join("-").exists());
    fs::write(folder.path().join("proof"), proved.lines().concat()).unwrap();
    assert!(
        hashloom_in(&folder, "verify proof --any-statement").lines()[0].starts_with("0x115cc0f5")
    );
}

#[test]
fn verify_holds_a_proof_to_the_expected_statement() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/proofs-v1");
    let verify = |name: &str, flags: &str| {
        let root = hashloom_in(&stored, &format!("verify {name}.json --any-statement")).stdout;
        hashloom_in(&stored, &format!("verify {name}.json --public {root} {flags}"))
    };
    let (sealed, whole) =
        ("halo2-membership", "instance=Skyscraper2-pallas-t2,kind=membership,depth=2");
    let verify = |name, flags: &str| verify(name, &format!("{flags} --expect empty_leaf=none"));
    assert!(verify(sealed, &format!("--expect {whole}")).stderr.starts_with("verified"));
    assert!(!verify(sealed, "--any-statement").stderr.contains("verified"));
    for fields in ["plain=true", "depth=2,arity=4", "words=null", "instance=poseidon-pallas-t3"] {
        verify(sealed, &format!("--expect {fields} --any-statement"))
            .assert_fails(1, "another statement");
    }
    verify(sealed, "--expect deep=2").assert_fails(2, "FIELD=VALUE");
    verify(sealed, "").assert_fails(2, &format!("add --expect {}", whole.to_lowercase()));
    for field in whole.split(',') {
        let others = Vec::from_iter(whole.split(',').filter(|other| *other != field)).join(",");
        verify(sealed, &format!("--expect {others}"))
            .assert_fails(2, &format!("add --expect {},", field.to_lowercase()));
    }
}

/// A sealed root is also that of a plain tree of depth 1, whose leaves anyone knows.
#[test]
fn a_field_that_the_verifier_leaves_out_is_never_the_provers_choice() {
    let folder = folder();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    let tree = "poseidon-bn254-t5 --leaves leaves --arity 4 --depth 1 --plain";
    let root = run(&format!("prove membership {tree} --index 0 --out proof")).stdout;
    let verify =
        format!("verify proof --public {root} --expect instance=poseidon-bn254-t5,kind=membership");
    run(&format!("{verify},depth=1")).assert_fails(1, "arity=4,plain=true is not the default");
    run(&format!("{verify},depth=1,arity=4")).assert_fails(1, "plain=true is not the default");
    run(&format!("{verify},plain=true,arity=4")).assert_fails(2, "add --expect depth=1");
    run(&format!("{verify},depth=1,arity=4,plain=true")).lines();
}

/// `merkle` gives the root of a sealed stored tree, in which a deleted place holds the empty leaf.
#[test]
fn the_empty_leaf_proves_no_membership() {
    let folder = folder();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    fs::write(folder.path().join("deleted"), "11\n0\n33\n").unwrap();
    let prove =
        "prove membership poseidon2-pallas-t3 --leaves deleted --depth 2 --out proof --index";
    run(&format!("{prove} 1")).assert_fails(2, "the empty leaf is no member");
    let root = run(&format!("{prove} 1 --empty-leaf 9")).lines().concat();
    let verify = format!(
        "verify proof --public {root} --expect instance=poseidon2-pallas-t3,kind=membership,depth=2"
    );
    run(&verify).assert_fails(1, "9 is not the default");
    run(&format!("{verify},empty_leaf=9")).lines();

    let mut file = read(&folder, "proof");
    file["statement"]["empty_leaf"] = "0x0".into();
    fs::write(folder.path().join("proof"), file.to_string()).unwrap();
    run(&verify).assert_fails(1, "does not verify");
    file["statement"].as_object_mut().unwrap().remove("empty_leaf");
    fs::write(folder.path().join("proof"), file.to_string()).unwrap();
    run(&verify).assert_fails(1, "empty_leaf=none is not the default");
}

#[test]
fn the_depth_of_a_proof_does_not_follow_from_the_number_of_leaves() {
    let prove = "prove membership poseidon2-pallas-t3 --leaves leaves --index 0 --out proof";
    hashloom_in(folder(), prove).assert_fails(2, "give --depth");
}

#[test]
fn halo2_proves_preimages_and_membership() {
    for (message, fields) in [
        ("poseidon-bn254-t3 @secret", "kind=published-preimage,words=2"),
        ("skyscraper2-pallas-t2 @secret", "kind=sponge-preimage,words=2"),
        ("poseidon2-pallas-t3 --file secret", "kind=bytes-preimage,bytes=20"),
        ("poseidon2-vesta-t3 --empty", "kind=sponge-preimage,words=0"),
    ] {
        round_trip(
            &format!("preimage {message} --backend halo2"),
            &format!("hash {message}"),
            fields,
            "the prover knows",
        );
    }
    for (tree, fields) in [
        ("skyscraper2-pallas-t2 --leaves leaves --depth 2", ""),
        ("poseidon-bn254-t5 --leaves leaves --arity 4 --depth 2 --plain", ",arity=4,plain=true"),
    ] {
        round_trip(
            &format!("membership {tree} --index @index --backend halo2"),
            &format!("merkle {tree}"),
            &format!("kind=membership,depth=2{fields}"),
            "knows a leaf",
        );
    }
}

#[test]
fn plonky2_proves_what_is_private_only_if_it_need_not_be_hidden() {
    let (tree, message) = (
        "rpo-goldilocks-t12 --leaves leaves.json --depth 8",
        "poseidon2-goldilocks-t12 --file secret",
    );
    for (statement, computed, fields, words) in [
        (
            format!("membership {tree} --index 2"),
            format!("merkle {tree}"),
            "kind=membership,depth=8",
            "depth 8",
        ),
        (
            format!("preimage {message}"),
            format!("hash {message}"),
            "kind=bytes-preimage,bytes=20",
            "20 bytes",
        ),
    ] {
        let folder = folder();
        hashloom_in(&folder, &format!("prove {statement} --backend plonky2 --out proof"))
            .assert_fails(2, "--no-zk");
        assert!(!folder.path().join("proof").exists());
        round_trip(&format!("{statement} --no-zk"), &computed, fields, words);
    }
}

#[test]
fn a_damaged_proof_file_fails_with_its_cause() {
    for (statement, other) in [
        ("poseidon-pallas-t3 1 2 3", "poseidon2-pallas-t3"),
        (&format!("rpo-goldilocks-t12 {TWELVE}"), "poseidon2-goldilocks-t12"),
    ] {
        let folder = folder();
        let public = hashloom_in(&folder, &format!("prove permutation {statement} --out proof"));
        assert!(
            public
                .lines()
                .ends_with(&hashloom_in(&folder, &format!("permute {statement}")).lines())
        );
        assert_eq!(hashloom_in(&folder, "verify proof --any-statement").lines(), public.lines());
        let file = read(&folder, "proof");
        let verify = |bytes: &[u8]| {
            fs::write(folder.path().join("damaged"), bytes).unwrap();
            hashloom_in(&folder, "verify damaged --any-statement")
        };
        let with = |pointer: &str, value: Value| {
            let mut file = file.clone();
            *file.pointer_mut(pointer).unwrap() = value;
            verify(file.to_string().as_bytes())
        };

        let proof = file["proof"].as_str().unwrap();
        for position in (0..proof.len()).step_by(proof.len() / 24) {
            let digit = if &proof[position..=position] == "0" { "1" } else { "0" };
            with("/proof", json!([&proof[..position], digit, &proof[position + 1..]].concat()))
                .assert_fails(1, "does not verify");
        }
        with("/proof", json!(proof[..proof.len() - 2])).assert_fails(1, "does not verify");
        with("/proof", json!(format!("{proof}00"))).assert_fails(1, "does not verify");
        with("/proof", json!("")).assert_fails(1, "does not verify");
        with("/proof", json!(proof.to_uppercase())).assert_fails(2, "lower-case hex");
        with("/public/0", file["public"][1].clone()).assert_fails(1, "does not verify");
        with("/public/0", json!("1")).assert_fails(2, "public values");
        with("/public", json!([])).assert_fails(2, "public values");
        with("/instance", json!(other)).assert_fails(1, "does not verify");
        with("/instance", json!("sha-1")).assert_fails(2, "no instance matches");
        with("/backend", json!("native")).assert_fails(2, "no circuits");
        with("/layout", json!("tall")).assert_fails(2, "no layout");
        with("/version", json!(3)).assert_fails(2, "version 3");
        with("/statement", json!({ "kind": "sponge-preimage", "words": u64::MAX }))
            .assert_fails(2, "limit");
        with("/statement", json!({ "kind": "bytes-preimage", "bytes": 1u64 << 40 }))
            .assert_fails(2, "limit");
        with(
            "/statement",
            json!({ "kind": "membership", "arity": 2, "depth": 1u64 << 40, "plain": true }),
        )
        .assert_fails(2, "depth");
        let text = file.to_string();
        verify(&text.as_bytes()[..text.len() / 2]).assert_fails(2, "cut short");
        verify(&vec![b' '; 5 << 20]).assert_fails(2, "limit");
    }
}

/// Neither circuit is built, which would take gigabytes.
#[test]
fn a_file_that_names_a_large_statement_is_refused_from_its_size() {
    let folder = folder();
    for (instance, words, code, cause) in [
        ("poseidon-goldilocks-t12", 1000, 1, "no proof of this statement has 0 bytes"),
        ("monolith-goldilocks-t12", 4096, 2, "the limit for proof files is 131072"),
    ] {
        let file = json!({
            "format": "hashloom-proof",
            "version": 1,
            "instance": instance,
            "backend": "plonky2",
            "layout": "basic",
            "statement": { "kind": "sponge-preimage", "words": words },
            "public": vec!["0x0000000000000001"; 4],
            "proof": "",
        });
        fs::write(folder.path().join("proof"), file.to_string()).unwrap();
        hashloom_in(&folder, "verify proof --any-statement").assert_fails(code, cause);
    }

    // The length of a Halo2 proof gives its k away, so no parameters are made for another.
    let mut file: Value =
        serde_json::from_str(include_str!("../proofs-v1/halo2-bytes-preimage.json")).unwrap();
    file["statement"]["bytes"] = 4096.into();
    fs::write(folder.path().join("proof"), file.to_string()).unwrap();
    hashloom_in(&folder, "verify proof --any-statement")
        .assert_fails(1, "no proof of this statement has");
}

#[test]
fn no_element_of_a_halo2_proof_can_change() {
    let netlist = Statement::Permutation.netlist(&GRIFFIN_PALLAS_T3).unwrap();
    let inputs = [1u32, 2, 3].map(Pallas::from);
    let public = evaluate(&netlist, &inputs).unwrap();
    let circuit = prover(Backend::Halo2, "narrow").compile(netlist, None).unwrap();
    let keys = circuit.setup(None, true).unwrap().keys;
    let proof = keys.prove(&inputs, &public).unwrap();
    assert!(keys.verify(&public, &proof));
    // Elements are 32 bytes, so this stride also reaches each place within one.
    (0..proof.len()).into_par_iter().step_by(31).for_each(|position| {
        let mut damaged = proof.clone();
        damaged[position] ^= 0x80;
        assert!(!keys.verify(&public, &damaged), "byte {position}");
    });
}

#[test]
fn a_failed_or_interrupted_prove_leaves_files_whole() {
    let folder = folder();
    let old = include_str!("../proofs-v1/halo2-membership.json");
    fs::write(folder.path().join("old"), old).unwrap();
    let is_whole = || fs::read_to_string(folder.path().join("old")).unwrap() == old;
    for (statement, cause) in [
        ("permutation poseidon-pallas-t3 1 2 --out old", "3 elements"),
        ("membership poseidon-pallas-t3 --leaves leaves --depth 2 --index 3 --out old", "leaf"),
        ("preimage poseidon-pallas-t3 @index --out index", "an input"),
        ("preimage poseidon-pallas-t3 1 --out missing/proof", "cannot write"),
    ] {
        hashloom_in(&folder, &format!("prove {statement}")).assert_fails(2, cause);
    }
    assert!(is_whole());

    let slow =
        "prove membership poseidon2-pallas-t3 --leaves leaves --depth 32 --index 0 --out old";
    let mut child = command(folder.path(), slow.split(' ')).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().starts_with("proving")));
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success() && is_whole());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 5);
}

/// From k = 6 up, snarkjs has other roots of unity than Halo2.
#[cfg(feature = "halo2-kzg")]
#[test]
fn a_ceremony_file_of_snarkjs_serves_a_compact_proof() {
    let folder = folder();
    fs::copy(hashloom_vectors::ptau("bn254-6"), folder.path().join("ptau")).unwrap();
    let prove = "prove preimage poseidon-bn254-t3 1 2 --srs ptau --trust-srs --out proof";
    let digest = hashloom_in(&folder, &format!("{prove} --backend halo2-kzg --layout compact"));
    assert_eq!(
        digest.lines(),
        hashloom_in(&folder, "verify proof --any-statement --trust-srs --srs ptau").lines()
    );

    hashloom_in(&folder, "evm proof --srs ptau --trust-srs --out contract")
        .assert_fails(2, "again with --evm");
    hashloom_in(&folder, &format!("{prove} --evm --backend halo2"))
        .assert_fails(2, "use halo2-kzg");
    if !cfg!(feature = "evm") {
        hashloom_in(&folder, &format!("{prove} --evm")).assert_fails(2, "--features evm");
    }
}

#[cfg(feature = "halo2-kzg")]
#[test]
fn kzg_proofs_need_a_reference_string_and_are_bound_to_it() {
    use halo2_axiom::halo2curves::bn256::Bn256;
    use halo2_axiom::poly::commitment::Params;
    use halo2_axiom::poly::kzg::commitment::ParamsKZG;

    let folder = folder();
    for (name, k) in [("srs", 7), ("other", 7), ("small", 3)] {
        let mut bytes = Vec::new();
        ParamsKZG::<Bn256>::setup(k, rand_core_06::OsRng).write(&mut bytes).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    fs::write(folder.path().join("page"), "<html><body>403</body></html>").unwrap();
    let prove = |srs| {
        hashloom_in(
            &folder,
            &format!("prove preimage poseidon-bn254-t3 1 2 --backend halo2-kzg --out proof {srs}"),
        )
    };
    prove("").assert_fails(2, "--srs");
    prove("--srs small --trust-srs").assert_fails(2, "it has k = 3");
    prove("--srs page").assert_fails(2, "its download has failed");
    for homemade in ["--srs small", "--srs srs"] {
        prove(homemade).assert_fails(2, "not from a known public ceremony");
    }
    assert_eq!(
        prove("--srs srs --trust-srs").lines(),
        hashloom_in(&folder, "verify proof --any-statement --trust-srs --srs srs").lines()
    );
    hashloom_in(&folder, "verify proof --any-statement --trust-srs --srs other")
        .assert_fails(1, "does not verify");
    hashloom_in(&folder, "verify proof").assert_fails(2, "--srs");
    hashloom_in(&folder, "verify proof --any-statement --srs srs").assert_fails(2, "--trust-srs");

    // halo2-axiom reads this variable.
    for degree in ["3", "8", "x"] {
        let mut verify =
            command(folder.path(), "verify proof --any-statement --trust-srs --srs srs".split(' '));
        verify.env("MAX_DEGREE", degree);
        assert_eq!(crate::finish(verify).lines().len(), 1);
    }

    // With its two points of G2 at infinity, every pairing check would pass.
    let mut damaged = fs::read(folder.path().join("srs")).unwrap();
    damaged.iter_mut().rev().take(256).for_each(|byte| *byte = 0);
    fs::write(folder.path().join("damaged"), damaged).unwrap();
    prove("--srs damaged").assert_fails(2, "damaged");
    hashloom_in(&folder, "verify proof --any-statement --trust-srs --srs damaged")
        .assert_fails(2, "damaged");
}
