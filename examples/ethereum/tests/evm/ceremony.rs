//! Ceremony files that snarkjs makes for the tests.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Mutex;

pub(crate) fn try_snarkjs(folder: impl AsRef<Path>, arguments: &str) -> Output {
    let output = Command::new("snarkjs").current_dir(folder).args(arguments.split(' ')).output();
    output.expect("`npm install snarkjs` provides snarkjs")
}

/// What it prints in a run that must succeed.
#[track_caller]
pub(crate) fn snarkjs(folder: impl AsRef<Path>, arguments: &str) -> String {
    let output = try_snarkjs(folder, arguments);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// A file on BN254 for every k up to `power`. It is kept for later runs.
pub(crate) fn ceremony(power: u32, is_prepared: bool) -> PathBuf {
    ceremony_on("bn128", power, is_prepared)
}

pub(crate) fn ceremony_on(curve: &str, power: u32, is_prepared: bool) -> PathBuf {
    static MAKING: Mutex<()> = Mutex::new(());
    let _making = MAKING.lock().unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let last = if is_prepared { "prepared" } else { "contributed" };
    let path = folder.join(format!("{curve}-{power}-{last}.ptau"));
    if path.exists() {
        return path;
    }
    let drafts = tempfile::tempdir_in(folder).unwrap();
    snarkjs(&drafts, &format!("powersoftau new {curve} {power} new"));
    snarkjs(&drafts, "powersoftau contribute new contributed -e=test");
    if is_prepared {
        snarkjs(&drafts, "powersoftau prepare phase2 contributed prepared");
    }
    std::fs::rename(drafts.path().join(last), &path).unwrap();
    path
}
