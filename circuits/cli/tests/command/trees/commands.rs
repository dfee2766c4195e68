//! `hashloom tree`, and proofs about stored trees.

use std::fs;
use std::path::Path;

use hashloom_native::Bn254;
use hashloom_native::trees::FileStore;
use hashloom_vectors::elements;
use serde_json::Value;

use crate::{command, hashloom_in};

fn printed(value: &Value) -> String {
    elements::<Bn254>(value)[0].to_string()
}

#[test]
fn the_commands_reach_the_roots_and_proofs_of_each_kind_of_client() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    for (name, options) in [
        ("imt-maci", "poseidon-bn254-t6 --kind incremental --arity 5 --depth 3 --empty-leaf ZERO"),
        ("lean-imt", "poseidon-bn254-t3 --kind LEAN"),
        ("smt-long-prefix", "poseidon-bn254-t3 --kind sparse"),
        (
            "indexed-aztec5-nullifiers",
            "poseidon2-bn254-t4 --kind indexed --depth 42 --prefill 128 --node-tag 1157584160",
        ),
    ] {
        let file = hashloom_vectors::file(&format!("trees/{name}"));
        let options = options.replace("ZERO", file["params"]["zero"].as_str().unwrap_or_default());
        run(&format!("tree init {name} {options}")).lines();
        let steps = file["steps"].as_array().unwrap();
        for step in steps {
            let fields =
                ["index", "leaf", "key", "keys", "value"].iter().filter_map(|it| step.get(it));
            let words = fields.map(|it| it.to_string().replace(['"', '[', ']'], ""));
            let operation = step["op"].as_str().unwrap();
            let padded = if step.get("keys").is_some() { "--padded" } else { "" };
            let outcome = run(&format!(
                "tree {operation} {name} {padded} {}",
                Vec::from_iter(words).join(" ")
            ));
            assert_eq!(outcome.lines(), [printed(&step["root"])]);
        }
        assert_eq!(
            run(&format!("tree root {name}")).lines(),
            [printed(&steps[steps.len() - 1]["root"])]
        );

        let proof = &file["proofs"][2];
        let root = printed(&steps[proof["step"].as_u64().unwrap() as usize - 1]["root"]);
        let subject =
            proof.get("key").or(proof.get("position")).map_or("0".into(), Value::to_string);
        let opened = run(&format!("tree open {name} {} --root {root}", subject.trim_matches('"')));
        let opened: Value = serde_json::from_str(&opened.lines().concat()).unwrap();
        let siblings =
            ["siblings", "pathElements", "siblingPath"].iter().find_map(|it| proof.get(it));
        assert_eq!(elements::<Bn254>(&opened["siblings"]), elements(siblings.unwrap()));
        assert_eq!(opened["root"], root);
    }
}

#[test]
fn a_refused_command_names_its_cause_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    for (name, rest) in [
        ("list", "sealed --depth 1"),
        ("map", "sparse --depth 4"),
        ("set", "indexed"),
        ("group", "lean"),
    ] {
        run(&format!("tree init {name} poseidon2-bn254-t4 --kind {rest}")).lines();
    }
    fs::write(folder.path().join("text"), "leaf\n5\n").unwrap();
    fs::write(folder.path().join("wide"), "1,2,3,4\n5,6,7,8\n").unwrap();
    let root = run("tree insert list --leaves text --header").stdout;
    assert_eq!(run("merkle poseidon2-bn254-t4 --leaves text --depth 1").stdout, root);
    ["map 1 10", "set 7"].iter().for_each(|it| drop(run(&format!("tree insert {it}")).lines()));
    let history = || ["list", "map", "set"].map(|it| run(&format!("tree history {it}")).stdout);
    let before = history();
    let bytes = fs::read(folder.path().join("list")).unwrap();
    fs::write(folder.path().join("cut"), &bytes[..bytes.len() / 2]).unwrap();

    for (arguments, cause) in [
        ("tree init list poseidon-bn254-t3 --kind lean", "exists already"),
        ("tree init text poseidon-bn254-t3 --kind lean", "exists already"),
        ("tree init new poseidon-bn254-t3 --kind lean --arity 5", "a lean tree takes no --arity"),
        (
            "tree init new poseidon-bn254-t3 --kind sparse --leaf-instance rpo-goldilocks-t12",
            "must be over bn254",
        ),
        ("tree init new poseidon-bn254-t3 --kind indexed --node-tag 5", "takes no node tag"),
        ("tree init new poseidon-bn254-t3 --kind sparse --key-words 99999999999", "1 to 8 words"),
        ("tree init new poseidon2-plonky3-goldilocks-t8 --kind lean", "anyone can find children"),
        (
            "prove membership poseidon2-plonky3-goldilocks-t8 --leaves wide --depth 1 --no-zk --index 0 --out proof",
            "would show nothing",
        ),
        ("tree insert list 6 7", "holds at most 2"),
        ("tree insert map 2 20 1 11", "in the tree already"),
        ("tree insert map 17 0", "shares its lowest 4 bits"),
        ("tree insert map 2", "a key with its value has 2 words"),
        ("tree insert set 8 0 8 --padded", "in the tree already"),
        ("tree insert set 8 0 9", "give --padded"),
        ("tree insert set 0", "in the tree already"),
        ("tree update list 1 6", "there is no leaf at"),
        ("tree update list 0", "an index and a leaf"),
        ("tree update map 2 6", "is not in the tree"),
        ("tree delete set 7", "can only gain keys"),
        ("tree open list 0 --root 5", "recent commits"),
        ("tree rollback list 9", "recent commits"),
        ("tree root group", "has no root"),
        ("tree root missing", "cannot read missing"),
        ("tree insert text 1", "holds no hashloom tree"),
        ("tree root cut", "damaged"),
        ("prove non-membership --tree map 1 --out proof", "in the tree already"),
        ("prove non-membership --tree list 1 --out proof", "has no keys"),
        ("prove membership --tree set 8 --out proof", "is not in the tree"),
        ("prove insert --tree list 6 --out list", "an input of this command"),
        ("prove insert --tree list 6 --out map", "other than a proof"),
    ] {
        run(arguments).assert_fails(2, cause);
    }
    assert_eq!(history(), before);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 7);
    assert_eq!(fs::read_to_string(folder.path().join("text")).unwrap(), "leaf\n5\n");

    run("tree delete list 0").lines();
    assert_eq!(run("tree rollback list 1").stdout, root);
}

#[test]
fn writers_take_turns() {
    let folder = tempfile::tempdir().unwrap();
    hashloom_in(&folder, "tree init set poseidon2-bn254-t4 --kind indexed").lines();
    let start = |key: &str| {
        let mut writer = command(folder.path(), ["tree", "insert", "set", key]);
        writer.stdout(std::process::Stdio::null()).spawn().unwrap()
    };
    let succeeded = ["5", "6", "7", "8"].map(start).map(|mut it| it.wait().unwrap().success());
    for (key, succeeded) in (5..).zip(succeeded) {
        let opened = hashloom_in(&folder, &format!("tree open set {key}")).stdout;
        assert_eq!(opened.contains("\"alreadyPresent\": true"), succeeded);
    }
    assert!(succeeded.contains(&true));
}

#[test]
fn a_tree_can_be_read_while_another_process_has_it_open_for_writing() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    run("tree init list poseidon-bn254-t3 --kind lean").lines();
    let root = run("tree insert list 1 2 3").stdout;
    let path = run("tree open list 2").stdout;

    let _writer = FileStore::open(folder.path().join("list")).unwrap();
    assert_eq!(run("tree size list").lines(), ["3"]);
    assert_eq!([run("tree root list").stdout, run("tree open list 2").stdout], [root, path]);
}

#[test]
fn a_proof_of_a_change_starts_with_both_roots_and_leaves_the_tree_alone() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    run("tree init list poseidon2-pallas-t3 --kind incremental --depth 3 --empty-leaf 9").lines();
    let old = run("tree insert list 1 2 3").stdout;
    let public = run("prove insert --tree list 4 5 --layout narrow --out proof").stdout;
    assert_eq!(run("tree root list").stdout, old);
    let roots = old + &run("tree insert list 4 5").stdout;
    assert!(public.starts_with(&roots) && public.lines().count() == 5);

    let all = public.trim().replace('\n', ",");
    let known = format!(
        "verify proof --public {all} --expect step=insert,count=2,tree=incremental,depth=3"
    );
    let instance = "instance=poseidon2-pallas-t3";
    assert_eq!(run(&format!("{known},empty_leaf=9,{instance}")).stdout, public);
    run(&format!("{known},empty_leaf=9")).assert_fails(2, &format!("add --expect {instance},"));
    run(&format!("{known},{instance}")).assert_fails(1, "9 is not the default");
    run("verify proof --tree list").assert_fails(1, "another root");
    run("tree rollback list 1").lines();
    run("verify proof --tree list").assert_fails(1, "add --expect step=insert,count=2,");
    let copy = "verify proof --tree list --expect step=insert,count=2";
    run(copy).assert_fails(2, "add --public with the 3 values");
    let new_root = roots.lines().nth(1).unwrap();
    for values in [&all, &format!("{new_root},4,5")] {
        assert_eq!(run(&format!("{copy} --public {values}")).stdout, public);
    }
    run(&format!("{copy} --public {new_root},4,6")).assert_fails(1, "other values");
    // An empty leaf leaves the root as it is.
    assert!(roots.starts_with(&run("tree insert list 9").stdout));
    assert_eq!(run("tree size list").lines(), ["4"]);
    run("verify proof --tree list").assert_fails(1, "another size");
    run("verify proof --expect empty_leaf=0").assert_fails(1, "another statement");

    let path = folder.path().join("proof");
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replace("\"incremental\"", "\"sealed\"")).unwrap();
    run("verify proof --any-statement").assert_fails(1, "does not verify");
    fs::write(&path, text.replace("\"count\": 2", "\"count\": 99999999")).unwrap();
    run("verify proof").assert_fails(2, "1 to 1024 items");

    let root = run("tree init set poseidon2-pallas-t3 --kind indexed --depth 2").stdout;
    let public = run("prove non-membership --tree set 5 --layout narrow --out proof").stdout;
    assert_eq!(public, format!("{root}{}\n", Bn254::from(5u32)));
    run("verify proof --tree set --public 5").assert_fails(2, "add --expect step=non-membership");
    let absent = "verify proof --tree set --expect step=non-membership";
    run(absent).assert_fails(2, "add --public");
    run(&format!("{absent} --public 6")).assert_fails(1, "other values");
    assert_eq!(run(&format!("{absent} --public 5")).stdout, public);
    run("verify proof --tree list").assert_fails(1, "other options");

    ["init group poseidon2-pallas-t3 --kind lean", "insert group 1 0"]
        .iter()
        .for_each(|it| drop(run(&format!("tree {it}"))));
    run("prove membership --tree group 1 --out proof").assert_fails(2, "a member who was removed");
}

#[test]
fn a_verifier_can_expect_a_deletion_and_a_copy_of_the_tree_gives_all_of_a_membership() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    run("tree init list poseidon2-pallas-t3 --kind incremental --depth 2 --empty-leaf 9").lines();
    run("tree insert list 1 2 3").lines();
    let check = |task: &str, step: &str| {
        let public = run(&format!("prove {task} --tree list --layout narrow --out proof"));
        run(&format!(
            "verify proof --tree list --expect step={step} --public {}",
            public.lines().join(",")
        ))
    };
    check("delete 1", "delete").lines();
    check("update 1 0", "delete").assert_fails(1, "another leaf than the empty one");
    check("insert 9", "delete").assert_fails(1, "its step is");
    check("membership 1", "membership").lines();
    run("verify proof --tree list --expect step=membership").lines();
}

#[test]
fn a_verifier_can_expect_an_empty_leaf_of_several_words() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    run("tree init list poseidon-goldilocks-t12 --kind incremental --depth 1 --empty-leaf 1,2,3,4")
        .lines();
    let public = run("prove insert --tree list 5,6,7,8 --no-zk --out proof").stdout;
    let expect = |leaf| {
        run(&format!(
            "verify proof --any-statement --expect tree=incremental,depth=1,empty_leaf={leaf}"
        ))
    };
    assert_eq!(expect("1:0x2:3:4").lines(), Vec::from_iter(public.lines()));
    for other in ["1", "1:2:3", "1:2:3:5", "1:2:3:4:1"] {
        expect(other).assert_fails(1, "another statement");
    }
}

/// The files were written by the first release that had trees, and must never be made again.
#[test]
fn stored_trees_of_version_1_open_whole() {
    let (folder, data) = (
        tempfile::tempdir().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/trees/data"),
    );
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    for (name, file) in [
        ("incremental", "imt-binary-full"),
        ("lean", "lean-imt"),
        ("sparse", "smt"),
        ("indexed", "indexed-aztec5"),
    ] {
        // Each holds its client's first three steps.
        fs::copy(data.join(format!("{name}.tree")), folder.path().join(name)).unwrap();
        let steps = hashloom_vectors::file(&format!("trees/{file}"))["steps"].clone();
        assert_eq!(run(&format!("tree root {name}")).lines(), [printed(&steps[2]["root"])]);
        assert_eq!(run(&format!("tree rollback {name} 2")).lines(), [printed(&steps[1]["root"])]);
        let words = ["leaf", "key", "value"].iter().filter_map(|it| steps[2].get(it)).map(printed);
        let again = run(&format!("tree insert {name} {}", Vec::from_iter(words).join(" ")));
        assert_eq!(again.lines(), [printed(&steps[2]["root"])]);
    }
}

/// Each file got the items 1 to 60 in its first commit and 61 to 100 in its second, from a release
/// that wrote that version. They must never be made again.
#[test]
fn stored_maps_of_each_version_open_whole_and_can_grow() {
    let (folder, data) = (
        tempfile::tempdir().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/trees/data"),
    );
    let run = |arguments: &str| hashloom_in(&folder, arguments).lines().join("\n");
    let key = |item: u32| item * 7919 % 1009;
    for (kind, words) in [("sparse", 2), ("indexed", 1)] {
        let insert = |name: &str, [first, last]: [u32; 2]| {
            let items = (first..=last).flat_map(|it| [key(it), it].into_iter().take(words));
            let items = Vec::from_iter(items.map(|it| it.to_string()));
            run(&format!("tree insert {name} {}", items.join(" ")))
        };
        let paths = |name: &str| {
            let open = |item| run(&format!("tree open {name} {}", key(item)));
            Vec::from_iter((1..150).step_by(12).map(open))
        };
        run(&format!("tree init {kind} skyscraper2-bn254-t2 --kind {kind}"));
        let [first, second, third] =
            [[1, 60], [61, 100], [101, 130]].map(|items| (insert(kind, items), paths(kind)));

        for version in [1, 2] {
            let name = &format!("{kind}-v{version}.tree");
            fs::copy(data.join(name), folder.path().join(name)).unwrap();
            assert_eq!((run(&format!("tree root {name}")), paths(name)), second);
            assert_eq!((insert(name, [101, 130]), paths(name)), third);
            assert_eq!((run(&format!("tree rollback {name} 1")), paths(name)), first);
        }
    }
}

#[test]
fn membership_is_proved_of_a_leaf_that_is_given_by_its_value() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    fs::write(folder.path().join("leaves"), "5\n0\n7\n").unwrap();
    run("tree init list poseidon2-pallas-t3 --kind sealed --depth 2").lines();
    let root = run("tree insert list --leaves leaves").stdout;
    for source in ["--tree list", "poseidon2-pallas-t3 --leaves leaves --depth 2"] {
        let prove = |leaf| {
            run(&format!("prove membership {source} --leaf {leaf} --layout narrow --out proof"))
        };
        assert_eq!(prove("7").stdout, root);
        prove("0").assert_fails(2, "no member");
        prove("8").assert_fails(2, "no member");
    }
    run("prove membership --tree list 2 --leaf 7 --out proof").assert_fails(2, "not both");
    run("prove membership --leaves leaves --depth 2 --leaf 7 --out proof")
        .assert_fails(2, "required");
}
