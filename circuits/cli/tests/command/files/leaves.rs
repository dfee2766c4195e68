//! Leaves from the files that applications export.

use super::Folder;

const HASH: &str = "poseidon-bn254-t3";

impl Folder {
    /// What a run prints, without the end of its last line.
    fn line(&self, arguments: &str) -> String {
        self.run(arguments, 0).0.trim().into()
    }

    /// The root of a new lean tree with these items.
    fn lean(&self, name: &str, items: &str) -> String {
        self.run(&format!("tree init {name} {HASH} --kind lean"), 0);
        self.line(&format!("tree insert {name} {items}"))
    }
}

#[test]
fn a_leaf_can_be_the_hash_of_its_row() {
    let folder = Folder::new();
    // The batches have 16 lanes.
    let rows = Vec::from_iter((1..20).map(|it| format!("{it},{}", 1000 + it)));
    folder.write("rows", format!("address,amount\n{}", rows.join("\n")));
    for (tree, hash, mode) in [
        (HASH, HASH, "published"),
        (HASH, "mimc-feistel-bn254-t2", "published"),
        (HASH, "skyscraper2-bn254-t2", "sponge"),
        ("monolith-goldilocks-t8", "rpo-goldilocks-t12", "published"),
    ] {
        let leaf =
            |row| folder.line(&format!("hash {hash} {row} --mode {mode}")).replace('\n', ",");
        folder.write("leaves", Vec::from_iter(rows.iter().map(leaf)).join("\n"));
        let root = folder.line(&format!("merkle {tree} --leaves leaves"));
        for flags in ["--header", "--column address,amount"] {
            let command = format!("merkle {tree} --leaves rows --hash-rows {hash} {flags}");
            assert_eq!(folder.line(&command), root);
        }
    }
    folder.run(&format!("tree init map {HASH} --kind sparse"), 0);
    folder.assert_refuses(&format!("tree insert map --leaves rows --hash-rows {HASH}"), "itself");
    for (flags, cause) in [
        (HASH, "`address`, `amount`"),
        ("poseidon-bn254-t4 --header", "cannot hash rows of 2 values"),
        ("poseidon-pallas-t3 --header", "needs a hash over bn254"),
    ] {
        folder.assert_refuses(&format!("merkle {HASH} --leaves rows --hash-rows {flags}"), cause);
    }
}

#[test]
fn events_are_sorted_and_must_follow_the_leaves_that_a_tree_has() {
    let folder = Folder::new();
    folder.write("old", r#"[{"leafIndex":1,"commitment":"12"},{"leafIndex":0,"commitment":"11"}]"#);
    folder.write("new", "commitment,leafIndex\n14,3\n13,2\n");
    let flags = "--column commitment --order-by leafIndex";
    folder.lean("events", &format!("--leaves old {flags}"));
    folder.assert_refuses(&format!("tree insert events --leaves old {flags}"), "must be 2 or 3");
    folder.assert_refuses("tree insert events --leaves new --column commitment", "--order-by");
    folder.assert_refuses(&format!("tree insert events @new {flags}"), "cannot be used with");
    let root = folder.line(&format!("tree insert events --leaves new {flags}"));
    assert_eq!(root, folder.lean("typed", "11 12 13 14"));
}

#[test]
fn an_exported_group_loads_if_its_levels_are_ours() {
    let folder = Folder::new();
    let (node, root) = (folder.line(&format!("hash {HASH} 1 2")), folder.lean("typed", "1 2 3"));
    let export = format!(r#"[["1","2","3"],["{node}","3"],["{root}"]]"#);
    folder.write("group", &export);
    assert_eq!(folder.lean("loaded", "--leaves group"), root);
    folder.assert_refuses(&format!("merkle {HASH} --leaves group"), "a new lean tree");
    assert_eq!(folder.line(&format!("merkle {HASH} --leaves group --lean")), root);
    folder.assert_refuses(
        &format!("merkle {HASH} --leaves group --lean --depth 3"),
        "cannot be used",
    );
    for leaves in ["9", "9 8", "9 8 7 6 5", "9 8 7 6 5 4"] {
        folder.write("list", leaves.replace(' ', "\n"));
        let stored = folder.lean(&leaves.replace(' ', ""), leaves);
        assert_eq!(folder.line(&format!("merkle {HASH} --leaves list --lean")), stored);
    }
    folder.assert_refuses("tree insert loaded --leaves group", "a new lean tree");
    folder.assert_refuses("merkle poseidon2-bn254-t4 --leaves group", "level 1 of");
    for (old, level) in [("2", 1), ("3", 1), (&*root, 2)] {
        folder.write("group", export.replacen(&format!("\"{old}\""), "4", 1));
        folder.assert_refuses("tree insert loaded --leaves group", &format!("level {level} of"));
    }
}

#[test]
fn a_leaf_is_found_by_its_value() {
    let folder = Folder::new();
    let root = folder.lean("list", "5 0 7 7");
    let (open, first) = ("tree open list --leaf", folder.line("tree open list 2"));
    assert_eq!(folder.line(&format!("{open} 0x7")), first);
    folder.run("tree delete list 2", 0);
    assert_eq!(folder.line(&format!("{open} 7")), folder.line("tree open list 3"));
    assert_eq!(folder.line(&format!("{open} 7 --root {root}")), first);
    folder.run(&format!("tree init set {HASH} --kind indexed"), 0);
    for (arguments, cause) in [
        ("tree open list --leaf 0", "no member"),
        ("tree open list --leaf 8", "no member"),
        ("tree open list --leaf 7,7", "a leaf"),
        ("tree open list 2 --leaf 7", "cannot be used with"),
        ("tree open set --leaf 0", "without --leaf"),
    ] {
        folder.assert_refuses(arguments, cause);
    }
}
