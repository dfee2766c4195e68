//! Compiles the circuits of `tests/circom/corpus.txt` at each level of optimisation, and counts the
//! verdicts. It needs `npm install`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde_json::{Map, Value};

use crate::hashloom_in;

const SOURCES: &str = "circuits/cli/tests/circom";
/// circom runs in a sandbox that sees only the folder in which it starts.
const FOLDER: &str = "target/circom";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[track_caller]
fn node(arguments: &str) {
    let output =
        Command::new("node").current_dir(root()).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
}

fn compile([prime, file, template, inputs]: [&str; 4], level: &str) {
    // At --O2, circom would replace many private inputs by sums of other signals.
    let signals: Map<String, Value> = serde_json::from_str(inputs).unwrap();
    let names = Vec::from_iter(signals.keys().cloned()).join(",");
    let public = if level == "O2" { format!("{{public [{names}]}}") } else { String::new() };
    let main = format!(
        "pragma circom 2.1.0;\ninclude \"{file}.circom\";\ncomponent main {public} = {template};\n"
    );
    let folder = root().join(FOLDER);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    for (name, text) in [("main.circom", &main[..]), ("input.json", inputs), ("package.json", "{}")]
    {
        fs::write(folder.join(name), text).unwrap();
    }
    node(&format!(
        "node_modules/.bin/circom2 {FOLDER}/main.circom --r1cs --sym --wasm --{level} -p {prime} -l {SOURCES} -l node_modules/circomlib/circuits -o {FOLDER}"
    ));
    node(&format!(
        "{FOLDER}/main_js/generate_witness.js {FOLDER}/main_js/main.wasm {FOLDER}/input.json {FOLDER}/main.wtns"
    ));
}

/// Whether a sound circuit is certified, or a flawed one gets a counterexample.
fn is_settled(line: &str, level: &str) -> bool {
    let [kind, prime, file, template, inputs] = Vec::from_iter(line.split(' '))[..] else {
        panic!("{line}")
    };
    compile([prime, file, template, inputs], level);
    let (folder, seconds) = (root().join(FOLDER), if file == "large" { 60 } else { 10 });
    let options = format!("--sym main.sym --counterexample . --timeout {seconds}");
    let start = Instant::now();
    let outcome =
        hashloom_in(&folder, &format!("certify --r1cs main.r1cs --wtns main.wtns {options}"));
    let has_counterexample = folder.join("second.wtns").exists();
    let is_settled = if kind == "sound" { outcome.code == 0 } else { has_counterexample };
    let mark = if is_settled { "" } else { ", NOT SETTLED" };
    println!("{kind} {template} on {prime} at {level}: {:.2?}{mark}", start.elapsed());

    assert_eq!(outcome.code, i32::from(kind != "sound" || !is_settled), "{outcome:?}");
    assert!(kind != "sound" || !has_counterexample, "{outcome:?}");
    // snarkjs is a second opinion, on the one prime for which it is quick to give one.
    if has_counterexample && (prime, level) == ("bn128", "O1") {
        for name in ["first", "second"] {
            node(&format!(
                "node_modules/.bin/snarkjs wtns check {FOLDER}/main.r1cs {FOLDER}/{name}.wtns"
            ));
        }
    }
    is_settled
}

#[test]
#[ignore = "it compiles 350 circuits with circom"]
fn no_verdict_is_wrong_and_few_are_missing() {
    let corpus = fs::read_to_string(root().join(SOURCES).join("corpus.txt")).unwrap();
    for level in ["O1", "O2", "O0"] {
        for (kind, percent) in [("sound", 95), ("flawed", 80)] {
            let lines = Vec::from_iter(corpus.lines().filter(|line| line.starts_with(kind)));
            let settled = lines.iter().filter(|line| is_settled(line, level)).count();
            println!("== {settled} of {} {kind} circuits are settled at {level}", lines.len());
            assert!(lines.len() >= 20 && 100 * settled >= percent * lines.len());
        }
    }
}
