//! Leaves, words and proofs are read right, or the message names the cause.

use serde_json::{Value, json};

use super::Folder;

/// circomlib's Poseidon of 1 and 2, which is also the plain root of those two leaves.
const DIGEST: &str = "0x115cc0f5e7d690413df64c6b9662e9cf2a3617f2743245519e19607a4417189a\n";
const MERKLE: &str = "merkle poseidon-bn254-t3 --plain --leaves in";
const HASH: &str = "hash poseidon-bn254-t3 @in";

/// A text as Windows saves it: in UTF-8 and in both kinds of UTF-16, with a byte order mark.
fn encodings(text: &str) -> [Vec<u8>; 3] {
    let text = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), text.into()]
}

/// A file with the form of a proof about Grøstl, and no proof in it.
fn proof_file() -> Value {
    json!({
        "format": "hashloom-proof", "version": 1,
        "instance": "groestl-256", "backend": "halo2", "layout": "balanced",
        "statement": { "kind": "groestl-preimage", "bytes": 1 },
        "public": ["ab".repeat(32)], "proof": "",
    })
}

#[test]
fn every_text_file_is_decoded_alike() {
    let folder = Folder::new();
    for bytes in encodings("1\n2") {
        folder.write("in", bytes);
        assert_eq!(folder.run(HASH, 0), (DIGEST.into(), String::new()));
        assert_eq!(folder.run(MERKLE, 0), (DIGEST.into(), String::new()));
    }
    let proofs = encodings(&format!("{:#}", proof_file()));
    for (proof, digest) in proofs.into_iter().zip(encodings(&"CD".repeat(32))) {
        folder.write("proof", proof);
        folder.write("digest", digest);
        assert!(folder.run("verify proof --public @digest", 1).1.contains("digest is abab"));
    }
    folder.write("in", b"1\0\n\x002\0");
    for arguments in [HASH, MERKLE, "verify in"] {
        folder.assert_refuses(arguments, "save it as UTF-8");
    }
}

#[test]
fn a_first_row_is_skipped_only_if_it_has_usual_names_or_a_flag_says_so() {
    let folder = Folder::new();
    for command in [MERKLE, HASH] {
        folder.write("in", "Leaf\n1\n2\n");
        assert_eq!(folder.run(command, 0).0, DIGEST);
        folder.assert_refuses(&format!("{command} --no-header"), "line 1: ");
        folder.assert_refuses(&format!("{command} --header --no-header"), "cannot be used with");

        folder.write("in", "TBD\n1\n2\n");
        folder.assert_refuses(command, "give --header");
        assert_eq!(folder.run(&format!("{command} --header"), 0).0, DIGEST);
    }
}

#[test]
fn a_tree_takes_its_entries_alike_from_both_kinds_of_file() {
    let folder = Folder::new();
    let insert = |name: &str, items: &str, code| {
        folder.run(&format!("tree init {name} poseidon-bn254-t3 --kind sparse"), 0);
        folder.run(&format!("tree insert {name} {items}"), code).0
    };
    let root = insert("typed", "1 50 2 17", 0);
    folder.write("swapped", "value,key\n50,1\n17,2\n");
    folder.write("ragged", "1\t10\n2\t\n3\t30\n4\t\n");
    folder.write("keys", "1\n2\n");
    for (i, form) in ["@", "--leaves "].iter().enumerate() {
        assert_eq!(insert(&format!("a{i}"), &format!("{form}swapped"), 0), root);
        insert(&format!("b{i}"), &format!("{form}ragged"), 2);
        insert(&format!("c{i}"), &format!("{form}keys"), 2);
    }
    folder.write("key", "1\n");
    assert_eq!(insert("apart", "@key 50", 0), insert("together", "1 50", 0));
}

#[test]
fn an_empty_input_is_refused_unless_it_is_asked_for() {
    let folder = Folder::new();
    folder.write("in", "\n");
    folder.assert_refuses(&format!("{MERKLE} --depth 3"), "--allow-empty");
    assert_eq!(folder.run(&format!("{MERKLE} --depth 3 --allow-empty"), 0).1, "");
    folder.assert_refuses("hash skyscraper2-bn254-t2 @in", "in has no elements");
    for (instance, mode) in [("skyscraper2-bn254-t2", " --mode sponge"), ("groestl-256", "")] {
        folder.assert_refuses(&format!("hash {instance}"), "--empty");
        assert_eq!(folder.run(&format!("hash {instance} --empty"), 0).1, "");
        assert_eq!(folder.run(&format!("hash {instance}{mode} --file -"), 0).1, "");
        let prove = format!("prove preimage {instance} --backend native --out proof");
        folder.assert_refuses(&prove, "--empty");
    }
}

#[test]
fn a_list_with_two_readings_is_refused_and_no_message_shows_a_value() {
    let (folder, padded) = (Folder::new(), format!("1,{:064}", 77));
    for (list, cause) in [
        ("77,,2", "a value is missing"),
        (",77,2", "a value is missing"),
        ("77,000", "thousands separator"),
        ("77\u{a0}123", "thousands separator"),
        (&padded, "needs 0x"),
    ] {
        folder.write("in", list);
        for arguments in [&format!("hash poseidon-bn254-t3 {list}"), HASH] {
            let (_, log) = folder.run(arguments, 2);
            assert!(log.contains(cause) && !log.contains("77"), "{log}");
        }
    }
    for list in ["1\n,,\n2", "1;2", "1\t2", "[1, 2]"] {
        folder.write("in", list);
        assert_eq!(folder.run(HASH, 0), (DIGEST.into(), String::new()));
    }
    for (list, cause) in [
        ("1,\n2,\n", "line 1: the row ends with a delimiter"),
        ("1,2\n,4", "line 2: a value is missing"),
        ("1\t\t3", "line 1: a value is missing"),
        ("1,234\n", "--delimiter"),
    ] {
        folder.write("in", list);
        folder.assert_refuses(HASH, cause);
    }
    assert_eq!(
        folder.run(&format!("{HASH} --delimiter ,"), 0),
        folder.run("hash poseidon-bn254-t3 1 234", 0)
    );
}

#[test]
fn text_from_a_file_cannot_paint_the_terminal() {
    const PAINT: &str = "x\u{1b}[1A\u{9b}2K\u{202e}\r\nverified";
    let folder = Folder::new();
    let assert_plain = |log: String| {
        let is_raw = log.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']);
        assert!(log.contains("[1A") && !is_raw && !log.contains("\nverified"), "{log:?}");
    };
    for field in ["instance", "backend", PAINT] {
        let mut file = proof_file();
        file[field] = PAINT.into();
        folder.write("proof", file.to_string());
        assert_plain(folder.run("verify proof", 2).1);
    }
    let mut file = proof_file();
    file["layout"] = PAINT.into();
    folder.write("proof", file.to_string());
    assert_plain(folder.run("verify proof --expect layout=wide", 1).1);
    file["layout"] = "\n".repeat(5000).into();
    folder.write("proof", file.to_string());
    folder.assert_refuses("verify proof", "too long for a name");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_row_is_refused_in_little_more_memory_than_its_text() {
    let (folder, row) = (Folder::new(), "1,".repeat(2 << 20) + "1");
    for file in [row.clone(), row.replace('1', "x"), row.replace(',', " "), format!("[[{row}]]")] {
        folder.write("in", file);
        // Its cells alone would take 32 MiB, and their elements 64 more.
        let script = format!("ulimit -d 30000 && exec \"$0\" {MERKLE}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_hashloom")]).current_dir(&folder.0);
        let output = shell.output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && log.contains("line 1: "), "{log}");
    }
}
