//! `hashloom certify --r1cs`. The files in `data` are compiled from the templates in `tests/circom`:
//! `OneHot(3)` over BN254 and over Goldilocks, `BareQuotient()` and `UnusedInput()`.

mod command;
mod corpus;
mod readers;

use std::fs;
use std::path::Path;

const KINDS: [&str; 3] = ["r1cs", "wtns", "sym"];

/// The content of a circuit's three files.
fn files(name: &str) -> [Vec<u8>; 3] {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/circom/data");
    KINDS.map(|kind| fs::read(folder.join(name).with_extension(kind)).unwrap())
}
