//! The verdicts, the exit codes and the files of a counterexample.

use std::fs;

use hashloom_circuits::internal::circom::{Circuit, R1cs, Signals};
use hashloom_native::{Bn254, Field};
use tempfile::TempDir;

use super::{KINDS, files};
use crate::{Outcome, hashloom_in};

fn folder_with(contents: [Vec<u8>; 3]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (kind, bytes) in KINDS.iter().zip(contents) {
        fs::write(folder.path().join("c").with_extension(kind), bytes).unwrap();
    }
    folder
}

fn certify(folder: &TempDir, options: &str) -> Outcome {
    hashloom_in(folder, &format!("certify --r1cs c.r1cs --wtns c.wtns {options}"))
}

#[track_caller]
fn assert_says(outcome: Outcome, code: i32, text: &str) {
    assert!(outcome.code == code && outcome.stdout.contains(text), "{outcome:?}");
}

#[test]
fn a_sound_circuit_is_certified_with_its_inputs() {
    for name in ["one-hot", "one-hot-goldilocks"] {
        let folder = folder_with(files(name));
        assert_says(certify(&folder, "--sym c.sym"), 0, "only these inputs:\n  main.index\n");
        assert_says(certify(&folder, "--counterexample out"), 0, "only these inputs:\n  wire 4\n");
        assert!(!folder.path().join("out").exists());
        assert_eq!(certify(&folder, "--format json").results()[0]["verdict"], "certified");
    }
}

#[test]
fn a_refutation_comes_with_two_witnesses() {
    let folder = folder_with(files("quotient"));
    let read = |name| fs::read(folder.path().join("deep/out").join(name)).unwrap();
    for _ in 0..2 {
        let outcome = certify(&folder, "--sym c.sym --counterexample deep/out");
        assert_says(
            outcome,
            1,
            "refuted: two witnesses agree on the inputs and differ in main.q\n",
        );
    }
    let [r1cs, ..] = files("quotient");
    let r1cs = R1cs::new(&r1cs).unwrap();
    let signals = Signals::new(&r1cs, None).unwrap();
    let [first, second] = ["first.wtns", "second.wtns"].map(|name| {
        Circuit::<Bn254>::new(&signals, &read(name)).unwrap().constraints().witness().to_vec()
    });
    // The wires are 1, q, a and b, and only 0 / 0 has two answers.
    assert_eq!([&first[2..], &second[2..]], [[Bn254::ZERO; 2]; 2]);
    assert_ne!(first[1], second[1]);
    let table = String::from_utf8(read("signals.csv")).unwrap();
    assert!(table.ends_with(&format!("main.q,output,{},{}\n", first[1], second[1])), "{table}");

    fs::write(folder.path().join("deep/out/first.wtns"), &files("one-hot")[1]).unwrap();
    certify(&folder, "--counterexample deep/out").assert_fails(2, "would be lost");
}

#[test]
fn a_dropped_input_does_not_make_an_input_of_a_free_signal() {
    let folder = folder_with(files("unused"));
    let outcome = certify(&folder, "--sym c.sym --counterexample out");
    assert_says(
        outcome,
        1,
        "not proved: two witnesses agree on the inputs and differ in main.out, but they may differ in an input that circom has optimised away, such as main.unused",
    );
    assert!(folder.path().join("out/second.wtns").exists());
    assert_says(certify(&folder, "--sym c.sym --inputs a"), 1, "refuted: ");
    certify(&folder, "--sym c.sym --inputs unused").assert_fails(2, "optimised main.unused away");
}

#[test]
fn the_user_names_the_inputs_and_the_outputs() {
    let folder = folder_with(files("one-hot"));
    let ask = |question| certify(&folder, &format!("--sym c.sym {question}"));
    let both = "these outputs:\n  main.index\ngiven these inputs:\n  main.out[1]\n  main.out[2]\n";
    assert_says(ask("--inputs out[1],main.out[2] --outputs index"), 0, both);
    assert_says(ask("--inputs out --outputs 4"), 0, "main.out[0]");
    assert_says(ask("--inputs out[0] --outputs index"), 1, "refuted: ");
    assert_says(ask("--outputs index"), 1, "nothing to certify");
    ask("--inputs ou").assert_fails(2, "no signal \"ou\"");
    ask("--outputs 5").assert_fails(2, "the wires 1 to 4");
    certify(&folder, "--inputs index").assert_fails(2, "needs --sym");
}

#[test]
fn no_file_of_the_user_is_replaced() {
    let folder = folder_with(files("quotient"));
    certify(&folder, "--counterexample c.sym/out").assert_fails(2, "it is no folder");
    for (name, bytes) in [("first.wtns", &files("one-hot")[1][..]), ("signals.csv", b"mine")] {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        certify(&folder, "--counterexample .").assert_fails(2, "which would be lost");
        assert_eq!(fs::read(&path).unwrap(), bytes);
        fs::remove_file(path).unwrap();
    }
    assert_eq!(certify(&folder, "--counterexample .").code, 1);
    hashloom_in(&folder, "certify --r1cs c.r1cs --wtns first.wtns --counterexample .")
        .assert_fails(2, "it is an input of this command");
}

#[test]
fn files_and_flags_that_do_not_go_together_are_refused() {
    let [r1cs, wtns, sym] = files("one-hot");
    let refuse = |contents: [&[u8]; 3], cause| {
        certify(&folder_with(contents.map(Vec::from)), "--sym c.sym").assert_fails(2, cause)
    };
    refuse([&wtns, &wtns, &sym], "no .r1cs file");
    refuse([&r1cs, &r1cs, &sym], "no .wtns file");
    refuse([&r1cs, &files("quotient")[1], &sym], "has 4 wires, and the .r1cs has 5");
    refuse([&r1cs, &files("one-hot-goldilocks")[1], &sym], "another prime than the .r1cs");
    refuse([&r1cs, &wtns, &files("unused")[2]], "about another circuit");
    refuse([&r1cs, &wtns, &files("quotient")[2]], "no name for wire 4");
    refuse([&r1cs, &wtns, b"1,1,0,main.\x1b[2J\n"], "line 1 of the .sym");

    let folder = folder_with(files("one-hot"));
    hashloom_in(&folder, "certify --r1cs c.r1cs").assert_fails(2, "--wtns");
    hashloom_in(&folder, "certify --sym c.sym").assert_fails(2, "--r1cs");
    certify(&folder, "--drop-each").assert_fails(2, "cannot be used with");
    certify(&folder, "poseidon*").assert_fails(2, "cannot be used with");
}

/// A pipe that nobody writes to stands in for a circuit that takes too long.
#[cfg(unix)]
#[test]
fn the_command_gives_up_at_its_time_limit() {
    let folder = folder_with(files("one-hot"));
    let mut command =
        crate::command(folder.path(), "certify --r1cs - --wtns c.wtns --timeout 1".split(' '));
    let (reader, _writer) = std::io::pipe().unwrap();
    command.stdin(reader);
    crate::finish(command).assert_fails(1, "no verdict after 1 s");
}
