//! The digests of deployed systems, from the commands and in circuits.

use std::fmt::Write;
use std::fs;

use hashloom_catalogue::statement::Statement;
use hashloom_catalogue::subject::Subject;
use hashloom_circuits::internal::audit::{Attempt, Scope};
use hashloom_circuits::{Backend, ProverField};
use hashloom_gadgets::internal::ForgeryKind;
use hashloom_native::Convention::*;
use hashloom_native::instances::*;
use hashloom_native::{Bn254, Field, Goldilocks, Instance};
use hashloom_vectors::cases;
use hashloom_vectors::deployed::{Answer, answers};

use crate::halo2_vectors::check_vectors;
use crate::support::{assert_known, audit, backends, prover, settings};
use crate::{accepted, assert_doc_block, command, finish, hashloom, hashloom_in};

fn list<F: Field>(words: &[F]) -> String {
    Vec::from_iter(words.iter().map(F::to_string)).join(",")
}

fn first<F: Field>(file: &str, fits: impl Fn(&Answer<F>) -> bool) -> Answer<F> {
    answers(file).into_iter().find(fits).unwrap()
}

/// `hash` gives the client's digest, and so does a real proof, which is about that statement alone.
fn check_commands<F: Field>(request: &str, answer: Answer<F>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bytes"), &answer.bytes).unwrap();
    let message = if answer.bytes.is_empty() { list(&answer.input) } else { "--file bytes".into() };
    let (run, digest) = (|it: String| hashloom_in(&folder, &it), list(&answer.output));

    let hashed = run(format!("hash {request} {message}"));
    assert_eq!(hashed.lines().join(","), digest, "{request}");
    assert!(!hashed.stderr.contains("note"), "{}", hashed.stderr);
    let no_zk = if F::NAME == Goldilocks::NAME { "--no-zk" } else { "" };
    run(format!("prove preimage {request} {message} --out proof {no_zk}")).lines();
    run(format!("verify proof --public {digest} --any-statement")).lines();
    run("verify proof --expect mode=zcash".into()).assert_fails(1, "another statement");
}

#[test]
fn a_convention_has_proof_files_for_words_and_for_bytes() {
    check_commands::<Bn254>(
        "poseidon-bn254-t3 --mode halo2-base",
        first("halo2-base-fixed", |it| it.input.len() == 2),
    );
    check_commands::<Bn254>(
        "poseidon2-bn254-t4 --mode Aztec",
        first("aztec-hashbytes", |it| it.bytes.len() > 31),
    );
}

#[test]
#[ignore = "slow"]
fn a_case_of_each_other_convention_has_a_proof_file() {
    let has = |words| move |it: &Answer<Bn254>| it.input.len() == words;
    let framed = first::<Bn254>("iden3-sponge", |it| it.input.len() > it.number("frame"));
    check_commands(&format!("poseidon-bn254-t{} --mode iden3", framed.number("frame") + 1), framed);
    for (request, answer) in [
        ("poseidon-bn254-t7", first("poseidon-circomlib", has(6))),
        ("poseidon-bn254-t17 --mode iden3", first("iden3-hashbytes", |it| it.bytes.len() > 31)),
        ("poseidon2-bn254-t4", first("poseidon2-noir", has(4))),
    ] {
        check_commands(request, answer);
    }
    let nine = |file| first::<Goldilocks>(file, |it| it.input.len() == 9);
    check_commands("rpo-goldilocks-t12 --mode miden-0.20", nine("miden-rpo-0.19"));
    check_commands("rpo-goldilocks-t12 --mode miden", nine("miden-rpo-0.28"));
}

fn prove(instance: &Instance<Bn254>, statement: Statement, inputs: &[Bn254], public: &[Bn254]) {
    let netlist = statement.netlist(instance).unwrap();
    let keys = prover(Backend::Halo2, "wide")
        .compile(netlist, None)
        .unwrap()
        .setup(None, true)
        .unwrap()
        .keys;
    let proof = keys.prove(inputs, public).unwrap();
    assert!(keys.verify(public, &proof), "{instance:?}, {statement:?}");
    assert!(!keys.verify(&vec![Bn254::ONE; public.len()], &proof), "{instance:?}, {statement:?}");
}

/// The inputs of [`Statement::PrefixUnder`].
fn with_length(answer: &Answer<Bn254>) -> Vec<Bn254> {
    [&answer.input[..], &[(answer.number("length") as u32).into()]].concat()
}

#[test]
fn a_case_of_each_function_of_the_library_alone_has_a_real_proof() {
    let it = first("poseidon-circomlib-ex", |it| it.input.len() == 3);
    prove(&POSEIDON_BN254_T3, Statement::KeyedPermutation, &it.input, &it.output);
    for (file, instance) in
        [("mimc7-multihash", &MIMC7_BN254_T1), ("mimcsponge", &MIMC_FEISTEL_BN254_T2)]
    {
        let it = first(file, |it| it.input.len() == 1 && it.key != [Bn254::ZERO]);
        prove(instance, Statement::KeyedHash(1), &[it.input, it.key].concat(), &it.output[..1]);
    }
    for (file, convention) in
        [("poseidon2-noir-prefix-0.3", Noir), ("poseidon2-noir-prefix-0.1", Noir0_1)]
    {
        let it = first(file, |it| it.number("length") == 3);
        prove(
            &POSEIDON2_BN254_T4,
            Statement::PrefixUnder(convention, 8),
            &with_length(&it),
            &it.output,
        );
    }
}

#[test]
fn every_length_of_a_prefix_holds_on_every_backend() {
    for (file, instance, convention, size) in [
        ("poseidon2-noir-prefix-0.3", &POSEIDON2_BN254_T4, Noir, 8),
        ("poseidon2-noir-prefix-0.1", &POSEIDON2_BN254_T4, Noir0_1, 8),
        ("halo2-base-variable", &POSEIDON_BN254_T3, Halo2Base, 4),
    ] {
        for backend in backends::<Bn254>() {
            let known = answers(file).into_iter().filter(|it| it.input.len() == size);
            let statement = Statement::PrefixUnder(convention, size);
            let prover = prover(backend, backend.layouts()[0]);
            assert_known(
                &*prover,
                (instance, statement),
                known.map(|it| (with_length(&it), it.output)),
            );
        }
    }
}

#[test]
fn plonky3s_and_midens_answers_hold_on_plonky2() {
    for instance in [
        &POSEIDON2_PLONKY3_GOLDILOCKS_T8,
        &POSEIDON2_PLONKY3_GOLDILOCKS_T12,
        &POSEIDON2_PLONKY3_GOLDILOCKS_T16,
    ] {
        check_vectors(instance, (Backend::Plonky2, "gate"), &["permute", "compress", "hash"]);
        let attempts = audit(instance, Backend::Plonky2, "gate", Scope::default()).unwrap();
        assert!(attempts.len() >= 10 && accepted(&attempts).is_empty(), "{instance:?}");
    }
    for (file, instance, convention) in [
        ("miden-poseidon2-domain", &POSEIDON2_PLONKY3_GOLDILOCKS_T12, Miden),
        ("miden-rpo-0.20-domain", &RPO_GOLDILOCKS_T12, Miden0_20),
    ] {
        let it = first::<Goldilocks>(file, |it| it.input.len() == 8);
        assert_known(
            &*prover(Backend::Plonky2, "gate"),
            (instance, Statement::DomainUnder(convention, 8)),
            [([it.input, it.key].concat(), it.output)],
        );
    }
}

#[test]
fn the_conventions_are_audited_and_certified() {
    fn check<F: ProverField>(
        instance: &Instance<F>,
        backend: Backend,
        names: &[&str],
    ) -> Vec<Attempt> {
        let layout = backend.layouts()[0];
        let attempts = audit(instance, backend, layout, Scope::default()).unwrap();
        let verdicts = instance.certify(backend, &settings(layout), false).unwrap();
        assert!(
            accepted(&attempts).is_empty() && verdicts.iter().all(|it| it.outcome.is_ok()),
            "{instance:?}"
        );
        for name in names {
            assert!(
                attempts.iter().any(|it| it.target.starts_with(&format!("{name}: "))),
                "{name}"
            );
            assert!(verdicts.iter().any(|it| it.statement == *name), "{name}");
        }
        attempts
    }
    check(
        &POSEIDON_BN254_T3,
        Backend::Halo2,
        &["hash-iden3", "hash-halo2-base", "prefix-halo2-base"],
    );
    check(&POSEIDON2_GNARK_BN254_T2, Backend::Halo2, &["hash-gnark"]);
    check(
        &RPO_GOLDILOCKS_T12,
        Backend::Plonky2,
        &["hash-miden", "hash-miden-0.20", "domain-miden", "domain-miden-0.20"],
    );
    let noir = check(
        &POSEIDON2_BN254_T4,
        Backend::Halo2,
        &["bytes-noir", "prefix-noir", "prefix-noir-0.1"],
    );
    assert!(noir.iter().any(|it| it.kind == ForgeryKind::OversizedByte));
    assert!(noir.iter().any(|it| it.target.ends_with("a length beyond the buffer")));
}

#[test]
fn a_safe_or_named_mode_gets_no_remark() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("leaves"), "1\n2\n").unwrap();
    for arguments in [
        "hash poseidon-bn254-t3 1 2",
        "hash poseidon2-bn254-t3 1 2",
        "hash poseidon-bn254-t3 --file leaves",
        "hash poseidon-pallas-t3 1 2 --mode iden3",
        "hash poseidon2-bn254-t4 --file leaves --mode aztec",
        "hash mimc7-bn254-t1 1 2 --mode published",
        "compress poseidon-bn254-t4 1 2",
        "compress mimc-feistel-bn254-t2 1 2",
        "merkle poseidon-bn254-t4 --leaves leaves --open 1",
        "merkle poseidon-bn254-t3 --leaves leaves --plain",
    ] {
        let run = hashloom_in(&folder, arguments);
        assert!(!run.lines().is_empty() && run.stderr.is_empty(), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn identify_names_the_system_first() {
    let best = |input: String, digest: String| {
        let row = hashloom(&format!("identify {input} --digest {digest} --format json"))
            .results()
            .remove(0);
        ["instance", "call", "systems", "remark"].map(|it| row[it].as_str().unwrap()).join(" | ")
    };
    let it = first::<Bn254>("halo2-base-fixed", |it| it.input.len() == 3);
    let found = best(format!("--input {}", list(&it.input)), list(&it.output));
    assert_eq!(found, "poseidon-bn254-t3 | hash --mode halo2-base | halo2-base, Axiom | ");

    let mut it = cases::<Bn254>("poseidon2-gnark-bn254-t2", "hash").pop().unwrap();
    it.input.reverse();
    let found = best(format!("*gnark* --input {}", list(&it.input)), list(&it.output));
    assert_eq!(
        found,
        "poseidon2-gnark-bn254-t2 | hash --mode published | gnark | with the inputs in reverse order"
    );

    // circomlibjs takes p + 1 for 1.
    let it = first::<Bn254>("poseidon-circomlib", |it| it.input == [Bn254::ONE]);
    let above = "0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000002";
    let found = best(format!("poseidon-bn254-t2 --input {above}"), list(&it.output));
    assert_eq!(
        found,
        "poseidon-bn254-t2 | hash | circomlib, Solana | with the inputs reduced mod p"
    );

    let it = first::<Goldilocks>("miden-rpo-0.19", |it| it.input.len() == 3);
    let bytes = hex::encode(Vec::from_iter(it.output.iter().flat_map(|word| word.to_le_bytes())));
    let found = best(format!("rpo* --input {}", list(&it.input)), format!("0x{bytes}"));
    assert!(found.contains("--mode miden-0.20 | Miden | with the digest read as"), "{found}");

    let it = first::<Bn254>("poseidon2-noir-prefix-0.1", |it| it.number("length") == 2);
    let found =
        best(format!("poseidon2-bn254-t4 --input {}", list(&it.input[..2])), list(&it.output));
    assert!(found.contains("(Noir0_1)?.hash_prefix | Noir |"), "{found}");

    let mut long = [Bn254::ZERO; 3];
    MIMC_FEISTEL_BN254_T2
        .with_published_convention()
        .hash_into(&[Bn254::ONE; 2], &[Bn254::ZERO], &mut long)
        .unwrap();
    let found = best("mimc* --input 1,1".into(), list(&long));
    assert!(found.contains("t2 | with_convention(MimcSponge)?.hash_into"), "{found}");

    let (it, file) = (
        first::<Bn254>("aztec-hashbytes", |it| it.bytes.len() > 31),
        tempfile::NamedTempFile::new().unwrap(),
    );
    fs::write(&file, &it.bytes).unwrap();
    let found = best(format!("*bn254-t4 --file {}", file.path().display()), list(&it.output));
    assert_eq!(found, "poseidon2-bn254-t4 | hash --mode aztec --file | Aztec | ");

    let digest = hex::encode_upper(<groestl::Groestl512 as groestl::Digest>::digest(&it.bytes));
    let found = best(format!("--file {}", file.path().display()), digest);
    assert_eq!(found, "groestl-512 | hash --file |  | ");

    hashloom("identify *-t3 --input 1,2 --digest 12345")
        .assert_fails(1, "no instance and convention");
}

#[test]
fn identify_finds_each_chains_digest_and_the_raw_output_of_circomlibjs() {
    let best = |input: &str, digest: &str| {
        let arguments = ["identify", "--input", input, "--digest", digest, "--format", "json"];
        let row = finish(command(".".as_ref(), arguments)).results().remove(0);
        ["instance", "systems", "remark"].map(|it| row[it].as_str().unwrap().to_owned())
    };
    let last = |file: &str, key: &str| {
        let case = hashloom_vectors::file(file)[key].as_array().unwrap().last().unwrap().clone();
        ["input", "output"].map(|it| case[it].to_string().replace(['[', ']', '"'], ""))
    };
    for (file, key, system) in [
        ("poseidon-stark252-t3", "hash", "Starknet"),
        ("hashes/starknet-fixed", "cases", "Starknet"),
        ("hashes/sui-zklogin", "cases", "Sui"),
        ("poseidon-stellar-bls12-381-t5", "hash", "Stellar"),
        ("poseidon-mina-pallas-t3", "hash", "Mina"),
        ("poseidon-midnight-bls12-381-t3", "hash", "Midnight"),
        ("poseidon-filecoin-bls12-381-t9", "hash", "Filecoin"),
        ("mimc-gnark-bls12-377-t1", "hash", "Linea"),
    ] {
        let [input, digest] = last(file, key);
        let [_, systems, remark] = best(&input, &digest);
        assert!(systems.starts_with(system) && remark.is_empty(), "{file}: {systems}, {remark}");
    }

    let raw = &hashloom_vectors::file("hashes/circomlibjs-raw");
    for printed in raw["printed"].as_array().unwrap() {
        let [instance, _, remark] = best(raw["input"].as_str().unwrap(), printed.as_str().unwrap());
        assert!(instance == "poseidon-bn254-t3" && remark.contains("Montgomery"), "{printed}");
    }
}

#[test]
fn suis_hash_holds_in_a_circuit() {
    let it = first::<Bn254>("sui-zklogin", |it| it.input.len() == 18);
    for backend in backends::<Bn254>() {
        assert_known(
            &*prover(backend, backend.layouts()[0]),
            (&POSEIDON_BN254_T17, Statement::HashUnder(Sui, 18)),
            [(it.input.clone(), it.output.clone())],
        );
    }
}

#[test]
fn bad_requests_get_their_cause() {
    for (arguments, cause) in [
        ("hash poseidon-bn254-t3 1 --mode miden", "does not fit poseidon-bn254-t3"),
        ("hash poseidon-bn254-t3 --mode iden3 --empty", "the empty message"),
        ("hash poseidon-bn254-t3 --mode halo2-base --file Cargo.toml", "not bytes"),
        ("hash poseidon-dusk-bls12-381-t5 1 2 3 --mode dusk-merkle", "2 or 4 words"),
        ("hash groestl-256 --mode iden3 --file Cargo.toml", "only its published mode"),
        ("hash poseidon-mina-pallas-t3 1 2", "--mode published"),
        ("hash poseidon-filecoin-bls12-381-t3 1 2 3", "takes 2 elements"),
        ("prove permutation poseidon-stark252-t3 1 2 3 --out -", "natively only"),
        ("list --like nothing", "hashloom knows Axiom, Aztec"),
        ("list rpo* --like gnark", "none of these instances"),
        ("identify --input 1", "--digest"),
        ("identify --input 1,x --digest 1", "not a decimal"),
        (&format!("identify --input {} --digest 1", ["1"; 65].join(",")), "at most 64"),
        ("identify --input 1 2 --digest 1", "as one list"),
        ("identify --input [1,2] --digest 1", "no brackets"),
        ("identify --input 1n,2n --digest 1", "or suffixes"),
        ("identify --input 1 --digest 115cc0f5", "needs 0x before it"),
        ("identify hydra* --input 1 --digest 1", "has no digest"),
        ("hash rpo-goldilocks-t12 1 --mode zcash", "needs a field of more than 128 bits"),
        ("export groestl-256", "cannot be exported"),
        ("export hydra-bn254-t4 --arity 2", "takes no --arity"),
        ("export hades-modes-goldilocks", "needs --mode and --arity"),
        ("export poseidon-bn254-t3 --arity 4", "cannot compress 4 nodes"),
        ("export poseidon-bn254-t3 --format csv", "json"),
    ] {
        hashloom(arguments).assert_fails(2, cause);
    }
}

#[test]
fn the_docs_list_the_deployments() {
    let mut table = String::from(
        "| System | Its function | Instance | Command or method | Checked against |\n|---|---|---|---|---|\n",
    );
    for row in hashloom("list --like * --format json").results() {
        let [system, function, instance, call, version] =
            ["system", "function", "instance", "call", "checked_against"]
                .map(|it| row[it].as_str().unwrap());
        writeln!(table, "| {system} | {function} | `{instance}` | `{call}` | {version} |").unwrap();
        for name in row["instances"].as_array().unwrap() {
            assert!(hashloom_vectors::names().contains(name.as_str().unwrap()), "{name}");
        }
    }
    assert_doc_block("docs/conventions.md", "deployments", &table);
    assert!(hashloom("list --like CIRCOMLIB").lines()[1].contains("poseidon-bn254-t2 to -t17"));
    for system in ["solana", "railgun", "semaphore", "privacy-pools"] {
        assert!(hashloom(&format!("list --like {system}")).lines()[1].contains("poseidon-bn254-t"));
    }
    assert!(hashloom("list --like tornado-cash").lines()[1].contains("hashLeftRight"));
}
