//! `reproduce`: its counts, its files, and how it resumes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Outcome, command, hashloom_in};

fn reproduce(folder: &TempDir, arguments: &str) -> Outcome {
    hashloom_in(folder, &format!("reproduce {arguments} --out ."))
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn table(folder: &TempDir, name: &str) -> Value {
    serde_json::from_str(&read(folder, &format!("{name}.json"))).unwrap()
}

/// The cells that are not times, of a quick run of the tables. Each mismatch must have its reason.
fn counts(folder: &TempDir, names: &[&str]) -> Vec<Value> {
    assert!(!reproduce(folder, &format!("{} --quick", names.join(" "))).lines().is_empty());
    let cells =
        names.iter().flat_map(|name| table(folder, name)["results"].as_array().unwrap().clone());
    let explained = |cell: &Value| {
        let is_fine =
            ["equal", "same-rank", "unpublished"].contains(&cell["verdict"].as_str().unwrap());
        assert_eq!(cell["why"].as_str().is_none_or(str::is_empty), is_fine, "{cell}");
    };
    cells
        .inspect(explained)
        .filter(|it| !it["quantity"].as_str().unwrap().ends_with("s)"))
        .collect()
}

/// The rows of a Markdown table that hold counts, without padding and the numbers of notes.
fn counted_rows(markdown: &str) -> Vec<Vec<String>> {
    let cell = |text: &str| text.split(" \\[").next().unwrap().trim().to_string();
    let rows = markdown.lines().filter(|line| line.starts_with("| ") && !line.contains("(ms)"));
    rows.map(|line| line.split('|').map(cell).collect()).collect()
}

/// The results in the docs are the pins.
fn assert_as_in_the_docs(folder: &TempDir, names: &[&str]) {
    for name in names {
        let page = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../docs/results/{name}.md"));
        let found = counted_rows(&read(folder, &format!("{name}.md")));
        assert!(found.len() > 1);
        assert_eq!(found, counted_rows(&fs::read_to_string(page).unwrap()), "{name}");
    }
}

#[test]
fn the_tables_that_should_hold_exactly_do() {
    let folder = tempfile::tempdir().unwrap();
    let names = [
        "skyscraper-3",
        "skyscraper-6",
        "skyscraper-7",
        "hydra-1",
        "hydra-2",
        "hydra-5",
        "hydra-6",
        "hydra-7",
    ];
    let cells = counts(&folder, &names);
    assert_eq!(cells.len(), 12 + 9 + 12 + 3 * 101);
    for cell in cells {
        assert!(cell["verdict"] == "equal" && cell["measured"] == cell["published"], "{cell}");
    }
    assert!(read(&folder, "hydra-figure-2.svg").contains("MiMC"));
}

#[test]
fn the_other_counts_are_those_in_the_docs() {
    let folder = tempfile::tempdir().unwrap();
    let names = [
        "skyscraper-11",
        "skyscraper-12",
        "skyscraper-13",
        "thesis-5.1",
        "thesis-5.2",
        "thesis-6.2",
        "modes-plonky2",
    ];
    counts(&folder, &names);
    assert_as_in_the_docs(&folder, &names);
}

#[cfg(all(feature = "dusk", feature = "groth16"))]
#[test]
fn dusk_and_r1cs_take_no_more_constraints_than_published() {
    let (folder, names) = (tempfile::tempdir().unwrap(), ["thesis-6.4", "modes-groth16"]);
    let cells = counts(&folder, &names);
    assert_eq!(cells.len(), 17 + 18);
    for cell in cells {
        // Our scan lost Arion at t = 5. The thesis' gadget has 6 + 3 + 7t + 5·(11t − 3) gates there.
        let mut limit = cell["published"].as_u64().unwrap_or(304);
        if cell["row"][1] == "Arion" {
            limit += 6 * cell["row"][2].as_str().unwrap().parse::<u64>().unwrap();
        }
        assert!(cell["measured"].as_u64().unwrap() <= limit, "{cell}");
    }
    counts(&folder, &["modes-merkle"]);
    assert_as_in_the_docs(&folder, &["thesis-6.4", "modes-groth16", "modes-merkle"]);
}

#[cfg(not(feature = "dusk"))]
#[test]
fn a_table_that_needs_another_backend_says_how_to_get_it() {
    let folder = tempfile::tempdir().unwrap();
    reproduce(&folder, "thesis-6.4").assert_fails(2, "--features full");
    let rest = reproduce(&folder, "thesis-6.4 thesis-5.1");
    assert!(rest.lines()[0].starts_with("thesis-5.1") && rest.stderr.contains("--features full"));
    assert!(read(&folder, "index.html").contains("--features full"));
}

#[test]
fn an_interrupted_run_keeps_its_finished_tables() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "skyscraper-6 skyscraper-8";
    let mut child = command(folder.path(), format!("reproduce {arguments} --out .").split(' '));
    let mut child = child.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.find(|line| line.contains("skyscraper-8")).unwrap().contains(" left, "));
    child.kill().unwrap();
    child.wait().unwrap();

    let resumed = reproduce(&folder, arguments);
    assert!(resumed.lines()[0].starts_with("skyscraper-6"));
    assert!(
        resumed.stderr.contains("skyscraper-6 is kept")
            && !resumed.stderr.contains("left, skyscraper-6")
    );
    for name in ["md", "tex", "csv"].map(|extension| format!("skyscraper-8.{extension}")) {
        assert!(read(&folder, &name).contains("235630"));
    }
    assert!(read(&folder, "index.html").contains(&read(&folder, "skyscraper-figure-1.svg")));
}

#[test]
fn a_quick_table_gives_way_to_a_full_one_and_never_replaces_it() {
    let folder = tempfile::tempdir().unwrap();
    for (flags, is_kept, is_quick) in [
        ("--quick", false, true),
        ("--quick", true, true),
        ("", false, false),
        ("--quick", true, false),
        ("--quick --fresh", false, true),
    ] {
        let run = reproduce(&folder, &format!("Skyscraper-6 {flags}"));
        assert_eq!(run.lines()[0].ends_with("(quick)"), is_quick, "{flags}");
        assert_eq!(run.stderr.contains("is kept"), is_kept, "{flags}");
    }
}

#[test]
fn a_damaged_table_is_measured_again_and_a_later_format_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("skyscraper-6.json");
    fs::write(&path, "{\"format_version\": 1, \"res").unwrap();
    assert!(reproduce(&folder, "skyscraper-6").stderr.contains("is not used"));
    assert_eq!(table(&folder, "skyscraper-6")["results"][0]["measured"], 48);

    fs::write(&path, "{\"format_version\": 2}").unwrap();
    reproduce(&folder, "skyscraper-6").assert_fails(2, "a later hashloom");
    assert_eq!(table(&folder, "skyscraper-6"), json!({ "format_version": 2 }));

    reproduce(&folder, "skyscraper-5").assert_fails(2, "skyscraper-4, skyscraper-6");
    hashloom_in(&folder, "reproduce --out skyscraper-6.json").assert_fails(2, "cannot write");
}

#[test]
fn a_stored_table_opens_whole_and_its_text_stays_text() {
    const STORED: &str = include_str!("../table-v1.json");
    const HOSTILE: &str = "<script>&\"|\\input{x}%\n\u{1b}[2J";
    let folder = tempfile::tempdir().unwrap();
    let mut stored: Value = serde_json::from_str(STORED).unwrap();
    stored["results"][0]["row"][0] = HOSTILE.into();
    for field in ["title", "method"] {
        stored[field] = HOSTILE.into();
    }
    stored["machine"]["processor"] = HOSTILE.into();
    fs::write(folder.path().join("skyscraper-8.json"), stored.to_string()).unwrap();

    let run = reproduce(&folder, "skyscraper-8");
    assert!(run.stderr.contains("on another machine") && !run.lines().concat().contains('\u{1b}'));
    assert_eq!(table(&folder, "skyscraper-8"), stored);
    for (name, escaped) in [
        ("index.html", "&#60;script&#62;&#38;&#34;|\\input{x}%  [2J"),
        ("skyscraper-figure-1.svg", "&#60;script&#62;"),
        ("skyscraper-8.md", "\\<script\\>\\&\"\\|\\\\input"),
        ("skyscraper-8.tex", "\\textbackslash{}input\\{x\\}\\%"),
    ] {
        let text = read(&folder, name);
        assert!(text.contains(escaped) && !text.contains("<script>"), "{name}");
    }
    let mut records = csv::Reader::from_path(folder.path().join("skyscraper-8.csv")).unwrap();
    assert_eq!(&records.records().next().unwrap().unwrap()[0], HOSTILE);
}
