//! The commands that need no proof file.

use std::fmt::Write;
use std::fs;

use hashloom_circuits::Backend;
use hashloom_native::instances::SKYSCRAPER2_BN254_T2;
use hashloom_native::internal::{entries, native_entries};
use hashloom_native::{
    Bn254, ByteSponge, Field, Instance, MerkleTree, Sponge, TreeShape, with_instance,
    with_native_instance,
};
use hashloom_vectors::{Case, cases};

use crate::{assert_doc_block, command, finish, hashloom, hashloom_in};

const BN254_P: &str =
    "21888242871839275222246405745257275088548364400416034343698204186575808495617";

fn strings(words: &[impl ToString]) -> Vec<String> {
    words.iter().map(ToString::to_string).collect()
}

#[test]
fn permute_compress_and_hash_print_the_known_answers() {
    fn check<F: Field>(instance: &Instance<F>) {
        for operation in ["permute", "compress", "hash"] {
            let Some(Case { key, input, output }) = cases::<F>(instance.name(), operation).pop()
            else {
                continue;
            };
            let mut arguments = format!(
                "{operation} {} {}",
                instance.name().to_uppercase(),
                strings(&input).join(" ")
            );
            match operation {
                "hash" => arguments += " --mode published",
                "compress" => arguments += " --allow-invertible",
                _ => {}
            }
            if input.is_empty() {
                arguments += " --empty";
            }
            if let Some(key) = key.filter(|_| operation != "compress") {
                write!(arguments, " --key {}", key[0]).unwrap();
            }
            assert_eq!(hashloom(&arguments).lines(), strings(&output), "{arguments}");
        }
    }
    for entry in entries() {
        with_instance!(entry.instance, instance => check(instance));
    }
    for entry in native_entries() {
        with_native_instance!(entry.instance, instance => check(instance));
    }
}

#[test]
fn bad_input_gets_its_cause_and_exit_code_2() {
    for (arguments, cause) in [
        (&*format!("permute skyscraper2-bn254-t2 1 {BN254_P}"), "not below the modulus of bn254"),
        ("permute skyscraper2-bn254-t2 1 -1", "not a decimal or 0x-hexadecimal"),
        ("permute skyscraper2-bn254-t2 1 1.2E+76", "not a decimal or 0x-hexadecimal"),
        ("permute skyscraper2-bn254-t2 1 2 3", "takes 2 elements, not 3"),
        ("permute skyscraper2-bn254-t2 1 2 --key 3", "takes no key"),
        ("permute skyscraper2-bn254-t2 @missing", "cannot read missing"),
        ("permute skyscrapr2-bn254-t2 1 2", "the nearest are skyscraper2-bn254-t2"),
        ("compress poseidon-bn254-t3 1", "takes 2 elements, not 1"),
        ("compress poseidon-bn254-t3 1 2 3 4 --arity 4", "has width 3"),
        ("compress mimc7-bn254-t1 1 2", "has width 1"),
        ("hash poseidon-bn254-t3 1", "takes 2 elements, not 1"),
        ("hash poseidon-pallas-t3", "or --empty"),
        ("hash poseidon-pallas-t3 --empty", "the empty message"),
        ("hash poseidon-pallas-t3 1 --empty", "cannot be used with"),
        ("hash skyscraper2-bn254-t2 1 --mode published", "no published hash"),
        ("hash mimc-feistel-bn254-t2 1 --mode sponge --key 1", "takes no key"),
        ("hash skyscraper2-bn254-t2 --file .", "cannot read ."),
        ("list nothing*", "no instance matches"),
        ("bench poseidon-pallas-t3 --backend halo2 --count 99999999999", "the limit is 2^24 rows"),
        (
            "bench poseidon-pallas-t3 --backend halo2 --count 18446744073709551615",
            "the limit is 2^24",
        ),
        ("bench poseidon-pallas-t3 --backend halo2 --fill 64", "the limit is 2^24 rows"),
        ("bench poseidon-pallas-t3 --backend halo2 --fill 24", "memory"),
        ("bench rpo-goldilocks-t12 --backend plonky2 --count 99999999999", "limit"),
        ("bench poseidon-pallas-t3 --count 0", "--count"),
        ("bench poseidon-pallas-t3 --depth 3", "need --statement"),
        ("bench poseidon-pallas-t3 --statement update --length 3", "needs --statement preimage"),
        ("bench poseidon-pallas-t3 --statement preimage --length 0", "--length"),
        ("bench poseidon-pallas-t3 --statement update --depth 65", "64"),
        ("bench poseidon-pallas-t3 --statement update --backend native", "proves no"),
        ("bench poseidon-pallas-t3 --statement membership --fill 5", "one statement needs k"),
        ("bench poseidon-pallas-t3 --layout wide,huge", "no layout \"huge\""),
        ("bench poseidon-pallas-t3 --kernel neon", "--kernel"),
        ("bench skyscraper2-pallas-t2 --backend halo2 --fill 8", "needs k = 9"),
        ("bench poseidon-pallas-t3 --backend plonky2", "does not run on plonky2"),
        ("bench poseidon-pallas-t3 --layout gate", "no layout \"gate\""),
        ("audit poseidon-pallas-t3 --backend native", "no constraints"),
    ] {
        hashloom(arguments).assert_fails(2, cause);
    }
}

#[test]
fn warnings_go_to_stderr() {
    let weakened = hashloom("permute skyscraper1-bn254-t2 1 2");
    assert_eq!(weakened.lines().len(), 2);
    assert_eq!(weakened.stderr, "warning: skyscraper1-bn254-t2 is weakened by published attacks\n");
}

#[test]
fn a_convention_that_confuses_lengths_must_be_named() {
    let folder = tempfile::tempdir().unwrap();
    for command in ["hash", "prove preimage --out proof"] {
        for request in ["mimc-feistel-bn254-t2 1", "mimc7-bn254-t1 1"] {
            hashloom_in(&folder, &format!("{command} {request}"))
                .assert_fails(2, "--mode published");
        }
    }
    let hash = |rest: &str| hashloom(&format!("hash poseidon-goldilocks-t12 {rest}"));
    hash("1").assert_fails(2, "--mode published");
    assert_eq!(hash("1 --mode published").lines(), hash("1 0 --mode plonky2").lines());
    assert_ne!(hash("1 --mode sponge").lines(), hash("1 0 --mode sponge").lines());
}

#[test]
fn an_invertible_compression_must_be_allowed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("leaves"), "[[1,2,3,4],[5,6,7,8]]").unwrap();
    let name = "poseidon2-plonky3-goldilocks-t8";
    let [parent, plain, sealed] = [
        format!("compress {name} 1,2,3,4 5,6,7,8"),
        format!("merkle {name} --leaves leaves --plain"),
        format!("merkle {name} --leaves leaves"),
    ]
    .map(|command| {
        hashloom_in(&folder, &command).assert_fails(2, "--allow-invertible");
        hashloom_in(&folder, &format!("{command} --allow-invertible")).lines().join(",")
    });
    assert!(parent == plain && parent != sealed);
    let found = hashloom(&format!("identify {name} --input 1,2,3,4,5,6,7,8 --digest {parent}"));
    assert!(found.lines()[1].contains("compress --allow-invertible"), "{}", found.stdout);
}

#[test]
fn hash_reads_elements_files_and_standard_input() {
    let folder = tempfile::tempdir().unwrap();
    let bytes: Vec<u8> = (0..200_000u32).map(|i| (i % 251) as u8).collect();
    fs::write(folder.path().join("message"), &bytes).unwrap();
    fs::write(folder.path().join("words"), "\u{feff}1\r\n\r\n0X2\r\n3\r\n").unwrap();

    let of_bytes = strings(&ByteSponge::hash(&SKYSCRAPER2_BN254_T2, b"", &bytes).unwrap());
    assert_eq!(hashloom_in(&folder, "hash skyscraper2-bn254-t2 --file message").lines(), of_bytes);
    let mut piped = command(folder.path(), ["hash", "skyscraper2-bn254-t2", "--file", "-"]);
    piped.stdin(fs::File::open(folder.path().join("message")).unwrap());
    assert_eq!(finish(piped).lines(), of_bytes);

    let of_words =
        |words: &[Bn254]| strings(&Sponge::hash(&SKYSCRAPER2_BN254_T2, b"", words).unwrap());
    assert_eq!(
        hashloom_in(&folder, "hash skyscraper2-bn254-t2 @words").lines(),
        of_words(&[1u32, 2, 3].map(Bn254::from))
    );
    assert_eq!(hashloom("hash skyscraper2-bn254-t2 --empty").lines(), of_words(&[]));
}

#[test]
fn merkle_prints_the_root_and_an_opening() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("leaves.csv"), "leaf\r\n1\r\n2\r\n\"0x3\"\r\n").unwrap();
    fs::write(folder.path().join("bad.csv"), format!("1\n{BN254_P}\n")).unwrap();
    fs::write(folder.path().join("none.csv"), "").unwrap();
    let merkle = |arguments| {
        hashloom_in(&folder, &format!("merkle skyscraper2-bn254-t2 --leaves {arguments}"))
    };

    let shape = TreeShape::new(2, 32).unwrap();
    let tree = MerkleTree::with_shape(&SKYSCRAPER2_BN254_T2, shape, [1u32, 2, 3].map(Bn254::from))
        .unwrap();
    let opened = [tree.root(), tree.open(2).unwrap().siblings()].concat();
    assert_eq!(merkle("leaves.csv --depth 32 --open 2").lines(), strings(&opened));

    merkle("leaves.csv --open 3").assert_fails(2, "there is no leaf at");
    merkle("leaves.csv --depth 1").assert_fails(2, "leaves");
    merkle("bad.csv").assert_fails(2, "line 2");
    merkle("none.csv").assert_fails(2, "no leaves");

    // The first three known answers are Tornado Cash's empty subtrees.
    let tornado = cases::<Bn254>("mimc-feistel-bn254-t2", "compress");
    let arguments = format!(
        "merkle mimc-feistel-bn254-t2 --leaves none.csv --allow-empty --plain --depth 3 --empty-leaf {}",
        tornado[0].input[0]
    );
    assert_eq!(hashloom_in(&folder, &arguments).lines(), strings(&tornado[2].output));
}

#[test]
fn bench_reports_every_field_for_each_backend() {
    let results =
        hashloom("bench poseidon-pallas-t3 rpo-* --backend native,halo2,plonky2 --count 2 --baseline --format json").results();
    let names: Vec<_> = results
        .iter()
        .map(|row| [&row["instance"], &row["backend"]].map(|name| name.as_str().unwrap()).join(" "))
        .collect();
    assert_eq!(
        names,
        [
            "poseidon-pallas-t3 native",
            "poseidon-pallas-t3 halo2",
            "rpo-goldilocks-t12 native",
            "rpo-goldilocks-t12 plonky2",
            "baseline-halo2 halo2",
            "baseline-plonky2 plonky2"
        ]
    );
    for row in results {
        let positive: &[&str] = if row["backend"] == "native" {
            &["ns_per_call", "ns_per_call_batch", "ns_per_call_median", "ns_per_call_batch_median"]
        } else {
            assert_eq!(
                (&row["verified"], &row["count"], &row["lookups"]),
                (&true.into(), &2.into(), &0.into())
            );
            assert_eq!(row["zero_knowledge"], row["backend"] == "halo2");
            &[
                "rows",
                "rows_per_hash",
                "columns",
                "constraints",
                "degree",
                "k",
                "setup_ms",
                "prove_ms",
                "verify_ms",
                "proof_bytes",
                "prove_ms_min",
                "verify_ms_max",
                "peak_memory_mib",
            ]
        };
        assert!(positive.iter().all(|&field| row[field].as_f64().unwrap() > 0.0), "{row}");
    }
}

#[test]
fn bench_proves_statements_in_each_arity_and_layout() {
    let figures = |line: &str, fields: &[&str]| {
        let results = hashloom(&format!("bench {line} --format json")).results();
        assert!(results.iter().all(|row| row["verified"] == true), "{line}");
        let row = |row: &serde_json::Value| {
            fields.iter().map(|&it| row[it].to_string()).collect::<Vec<_>>().join(" ")
        };
        results.iter().map(row).collect::<Vec<_>>()
    };
    assert_eq!(
        figures(
            "poseidon2-bn254-t4 --statement membership --leaves 9 --arity 2,3 --layout wide,PACKED --count 2",
            &["layout", "arity", "depth", "hashes"]
        ),
        [r#""wide" 2 4 8"#, r#""packed" 2 4 8"#, r#""wide" 3 2 4"#, r#""packed" 3 2 4"#]
    );
    let update = "poseidon-goldilocks-t12 --backend plonky2 --statement update --depth 3 --fill 6";
    assert_eq!(figures(update, &["operation", "k"]), [r#""update" 6"#]);
    let preimage = "poseidon-pallas-t3 --statement preimage --length 4 --count 3";
    assert_eq!(figures(preimage, &["length", "hashes"]), ["4 6"]);
}

#[test]
fn bench_answers_about_a_tree_in_one_table_with_the_fastest_first() {
    let outcome = hashloom(
        "bench poseidon2-pallas-t3 poseidon2-goldilocks-t12 --statement membership --depth 2 \
        --layout narrow,wide,gate --count 1",
    );
    let rows =
        Vec::from_iter(outcome.lines().into_iter().map(|it| Vec::from_iter(it.split_whitespace())));
    let heading =
        "instance backend layout arity depth ms/path paths proof bytes verify ms zk conj. bits";
    let count = 4 + usize::from(Backend::Plonky3.is_built());
    assert_eq!((rows.len(), rows[0].join(" ")), (count, heading.into()));
    assert!(rows[1..].is_sorted_by_key(|row| row[5].parse::<f64>().unwrap()), "{rows:?}");
}

#[test]
fn bench_names_the_kernel_that_was_forced() {
    let line = "bench skyscraper2-bn254-t2 --backend native --kernel Portable --format json";
    let row = hashloom(line).results().remove(0);
    assert_eq!([&row["kernel"], &row["batch_kernel"]], ["portable"; 2]);
}

#[test]
fn audit_has_a_row_for_each_layout() {
    let results =
        hashloom("audit rescue-prime-pallas-t3 rpo-goldilocks-t12 --format json").results();
    let layouts: Vec<_> = results.iter().map(|row| row["layout"].as_str().unwrap()).collect();
    let all = ["balanced", "narrow", "wide", "compact", "packed", "gate", "basic", "standard"];
    assert_eq!(layouts, all[..7 + usize::from(Backend::Plonky3.is_built())]);
    assert!(results.iter().all(|row| row["forgeries"] == row["rejected"] && row["rejected"] != 0));
}

#[test]
fn list_prints_each_format() {
    let list = |format| hashloom(&format!("list Skyscraper?-bn254-t2 --format {format}"));
    let results = list("json").results();
    assert_eq!(results[1]["security"], "weakened");
    assert_eq!(results[1]["backends"], serde_json::json!(["native", "halo2", "halo2-kzg"]));
    let table = list("csv");
    let records: Vec<_> = csv::Reader::from_reader(table.stdout.as_bytes())
        .into_records()
        .map(Result::unwrap)
        .collect();
    assert_eq!((records.len(), &records[1][0]), (2, "skyscraper1-bn254-t2"));
    assert!(list("markdown").lines()[1].starts_with("|---"));
    assert!(list("table").lines()[2].starts_with("skyscraper1-bn254-t2  "));
}

#[test]
fn the_docs_list_the_catalogue() {
    let results = hashloom("list --format json").results();
    let mut families: Vec<(&str, [Vec<&str>; 4])> = Vec::new();
    for row in &results {
        let [name, field, provenance, security] =
            ["instance", "field", "provenance", "security"].map(|key| row[key].as_str().unwrap());
        let backends = row["backends"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let backends: Vec<&str> = backends.filter(|&it| it != "native").collect();

        // A family is a name up to its field. Grøstl's names have a size in place of a field.
        let end = name.find(&format!("-{field}")).or(name.rfind('-')).unwrap();
        let family = &name[..end];
        if families.iter().all(|it| it.0 != family) {
            families.push((family, Default::default()));
        }
        let (_, cells) = families.iter_mut().find(|it| it.0 == family).unwrap();
        let values = [vec![field], backends, vec![provenance], vec![security]];
        for (cell, values) in cells.iter_mut().zip(values) {
            for value in values {
                if !cell.contains(&value) {
                    cell.push(value);
                }
            }
        }
    }
    let mut table = String::from(
        "| Family | Fields | Backends | Checked against | Security |\n|---|---|---|---|---|\n",
    );
    for (family, cells) in families {
        writeln!(table, "| `{family}` | {} |", cells.map(|it| it.join(", ")).join(" | ")).unwrap();
    }
    assert_doc_block("docs/instances.md", "catalogue", &table);
}
