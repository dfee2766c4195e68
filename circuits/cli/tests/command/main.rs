//! Tests of the provers and the command line, in one binary so that they build quickly.

#[cfg(all(feature = "dusk", feature = "groth16"))]
mod arithmetic;
mod certify;
mod chips;
mod circom;
mod circuits;
mod commands;
mod deployed;
mod equivalence;
mod export;
mod files;
mod flexible_modes;
#[cfg(all(target_os = "linux", feature = "halo2-kzg", feature = "dusk", feature = "groth16"))]
mod fuzz;
mod groestl;
mod halo2;
mod halo2_vectors;
mod hydra;
mod plonky2;
#[cfg(feature = "plonky3")]
mod plonky3;
mod proofs;
mod questions;
mod register;
mod reproduce;
mod rounds;
#[cfg(feature = "groth16")]
mod small_fields;
mod snarkjs;
mod stored;
mod support;
mod trees;
mod upstream;
mod verifying_keys;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use hashloom_circuits::internal::audit::Attempt;
use hashloom_gadgets::internal::ForgeryKind;

/// The kinds of forgery that got through.
fn accepted(attempts: &[Attempt]) -> BTreeSet<ForgeryKind> {
    attempts.iter().filter(|it| it.violations.is_empty()).map(|it| it.kind).collect()
}

/// How a run of the binary ended.
#[derive(Debug)]
struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Outcome {
    /// The lines of a run that must have succeeded.
    #[track_caller]
    fn lines(&self) -> Vec<&str> {
        assert_eq!(self.code, 0, "{}", self.stderr);
        self.stdout.lines().collect()
    }

    /// The `results` of a run that must have succeeded.
    #[track_caller]
    fn results(&self) -> Vec<serde_json::Value> {
        let document: serde_json::Value = serde_json::from_str(&self.lines().concat()).unwrap();
        assert_eq!(document["format_version"], 1);
        document["results"].as_array().unwrap().clone()
    }

    #[track_caller]
    fn assert_fails(&self, code: i32, cause: &str) {
        assert_eq!((self.code, self.stdout.as_str()), (code, ""), "{}", self.stderr);
        assert!(
            self.stderr.contains(cause) && !self.stderr.contains("panicked"),
            "{}",
            self.stderr
        );
    }
}

fn command(folder: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hashloom"));
    command.current_dir(folder).args(arguments).stdin(Stdio::null());
    command
}

fn finish(mut command: Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// Runs `hashloom` in `folder`, with arguments that have spaces between them.
fn hashloom_in(folder: impl AsRef<Path>, arguments: &str) -> Outcome {
    finish(command(folder.as_ref(), arguments.split_whitespace()))
}

fn hashloom(arguments: &str) -> Outcome {
    hashloom_in(".", arguments)
}

/// Checks the part of a page between `<!-- name -->` and `<!-- /name -->`. With `HASHLOOM_BLESS`
/// set, it rewrites that part instead.
#[track_caller]
fn assert_doc_block(page: &str, name: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page);
    let text = std::fs::read_to_string(&path).unwrap();
    let (open, close) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
    let (before, rest) = text.split_once(&open).unwrap();
    let (found, after) = rest.split_once(&close).unwrap();
    if std::env::var_os("HASHLOOM_BLESS").is_some() {
        return std::fs::write(path, [before, &open, expected, &close, after].concat()).unwrap();
    }
    assert!(
        found == expected,
        "{page} is out of date; run the tests with HASHLOOM_BLESS=1 to get:\n{expected}"
    );
}
