//! Records the versions that benchmark results name.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const PROVERS: [&str; 6] = [
    "zakura-halo2-proofs",
    "halo2-axiom",
    "plonky2",
    "p3-batch-stark",
    "dusk-plonk",
    "ark-groth16",
];

fn main() {
    let rustc =
        env::var_os("RUSTC").and_then(|rustc| Command::new(rustc).arg("--version").output().ok());
    let rustc = rustc.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_string());
    println!("cargo::rustc-env=HASHLOOM_RUSTC={}", rustc.as_deref().unwrap_or("unknown"));

    // The lock file lies beside this one in a package, and two folders up in the workspace.
    let lock = ["Cargo.lock", "../../Cargo.lock"].into_iter().find(|path| Path::new(path).exists());
    println!("cargo::rerun-if-changed={}", lock.unwrap_or("build.rs"));
    let lock = lock.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
    let version = |name| format!("{name} {}", locked_version(&lock, name).unwrap_or("unknown"));
    println!("cargo::rustc-env=HASHLOOM_PROVERS={}", PROVERS.map(version).join(","));
}

/// The version of a dependency. Where the lock file has several, our own entry names ours.
fn locked_version<'a>(lock: &'a str, name: &str) -> Option<&'a str> {
    let entry =
        |name| lock.split("[[package]]").find(|it| it.contains(&format!("name = \"{name}\"")));
    let (_, rest) = (entry("hashloom-circuits")?.split_once(&format!("\"{name} ")))
        .or_else(|| entry(name)?.split_once("version = \""))?;
    rest.split(['"', ' ']).next()
}
