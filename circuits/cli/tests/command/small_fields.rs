//! The commands on the fields of 31 bits.

use std::fs;

use crate::{hashloom, hashloom_in};

const LEAVES: [&str; 3] = ["1,2,3,4,5,6,7,8", "9,8,7,6,5,4,3,2", "1,1,2,3,5,8,13,21"];

#[test]
fn a_stored_tree_has_the_root_of_its_leaves() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: String| hashloom_in(&folder, &arguments).lines().join(",");
    fs::write(folder.path().join("leaves"), LEAVES.join("\n")).unwrap();
    for name in ["poseidon2-koalabear-t24", "monolith-mersenne31-t16"] {
        for (kind, options) in [("sealed", "--depth 32"), ("lean", "--lean")] {
            let file = format!("{name}-{kind}");
            run(format!("tree init {file} {name} --kind {kind}"));
            let roots = LEAVES.map(|leaf| run(format!("tree insert {file} {leaf}")));
            assert_eq!(roots[2], run(format!("merkle {name} --leaves leaves {options}")));
        }
    }
}

#[test]
fn what_does_not_fit_a_word_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, cause) in [
        ("hash poseidon2-koalabear-t24 2130706433 --mode sponge", "modulus of koalabear"),
        ("tree init tree poseidon2-babybear-t24 --kind lean --depth 30", "1 to 29"),
        ("tree init tree poseidon2-babybear-t24 --kind lean --node-tag 2013265921", "modulus"),
        ("tree init tree poseidon2-babybear-t16 --kind lean", "anyone can find children"),
    ] {
        hashloom_in(&folder, arguments).assert_fails(2, cause);
    }
}

#[test]
fn bench_times_them_natively() {
    assert_eq!(hashloom("bench *mersenne31-t16 --backend native --format json").results().len(), 2);
}
