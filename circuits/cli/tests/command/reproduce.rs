//! `reproduce`: its counts, its files, and how it resumes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Outcome, assert_doc_block, command, finish, hashloom_in};

fn reproduce(folder: &TempDir, arguments: &str) -> Outcome {
    hashloom_in(folder, &format!("reproduce {arguments} --out ."))
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn table(folder: &TempDir, name: &str) -> Value {
    serde_json::from_str(&read(folder, &format!("{name}.json"))).unwrap()
}

fn cells(folder: &TempDir, name: &str) -> Vec<Value> {
    table(folder, name)["results"].as_array().unwrap().clone()
}

fn verdicts(folder: &TempDir, name: &str) -> Vec<String> {
    let conclusions = table(folder, name)["conclusions"].as_array().unwrap().clone();
    assert!(
        !conclusions.is_empty() && conclusions.iter().all(|it| it["claim"].is_string()),
        "{name}"
    );
    conclusions.iter().map(|it| it["verdict"].as_str().unwrap().into()).collect()
}

fn source(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../reproduce").join(path))
        .unwrap()
}

/// The counts of a quick run of the tables. Each mismatch must have its reason, each count that
/// differs its kind, and each time its spread.
fn counts(folder: &TempDir, names: &[&str]) -> Vec<Value> {
    assert!(!reproduce(folder, &format!("{} --quick", names.join(" "))).lines().is_empty());
    let cells = names.iter().flat_map(|name| cells(folder, name));
    let explained = |cell: &Value| {
        let is_fine =
            ["equal", "same-rank", "unpublished"].contains(&cell["verdict"].as_str().unwrap());
        assert_eq!(cell["why"].as_str().is_none_or(str::is_empty), is_fine, "{cell}");
        assert_eq!(cell["kind"].is_string(), cell["verdict"] == "differs", "{cell}");
        let is_time = cell["quantity"].as_str().unwrap().ends_with("(ms)");
        if let Some(time) = cell["measured"].as_f64().filter(|_| is_time) {
            let [low, high] = [0, 1].map(|end| cell["spread"][end].as_f64().unwrap());
            assert!((low..=high).contains(&time), "{cell}");
        }
    };
    cells
        .inspect(explained)
        .filter(|it| !it["quantity"].as_str().unwrap().ends_with("s)"))
        .collect()
}

fn assert_as_pinned(folder: &TempDir, names: &[&str]) {
    let text =
        |it: &Value| it.as_str().map_or_else(|| it.to_string().replace("null", ""), Into::into);
    for name in names {
        let line = |cell: &Value| {
            let row: Vec<_> = cell["row"].as_array().unwrap().iter().map(text).collect();
            let rest = [&cell["quantity"], &cell["measured"], &cell["best"]["value"]].map(text);
            (!rest[0].ends_with("s)"))
                .then(|| format!("{name},{},{}", row.join(" ").trim(), rest.join(",")))
        };
        let found: Vec<_> = cells(folder, name).iter().filter_map(line).collect();
        let pins =
            include_str!("../counts.csv").lines().filter(|it| it.starts_with(&format!("{name},")));
        assert_eq!(found, pins.collect::<Vec<_>>());
        // The talk names no baseline for one of its claims.
        let untested = verdicts(folder, name).into_iter().filter(|it| it == "not-tested");
        assert_eq!(untested.count(), usize::from(*name == "modes-merkle"), "{name}");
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

    // The online bytes fit to every printed digit, and the other data to 0.05 %.
    let all = names.iter().flat_map(|name| self::cells(&folder, name));
    let data: Vec<_> = all.filter(|it| it["quantity"].as_str().unwrap().contains("data")).collect();
    assert_eq!(data.len(), 3 * 101);
    for cell in data {
        let is_online = cell["quantity"] == "online data (kilobytes)";
        assert!(
            cell["verdict"] == "fitted" && (!is_online || cell["measured"] == cell["published"]),
            "{cell}"
        );
    }
    assert_eq!(verdicts(&folder, "hydra-1"), ["holds", "holds", "not-tested"]);
}

#[test]
fn the_experiments_on_small_primes_and_the_bounds_bear_their_claims_out() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["skyscraper-figure-6", "skyscraper-figure-9", "hydra-figure-4", "modes-bounds"];
    counts(&folder, &names);
    for name in names {
        assert!(verdicts(&folder, name).iter().all(|it| it == "holds"), "{name}");
    }
    assert!(read(&folder, "skyscraper-figure-6.svg").contains("probability, log scale"));
    // Cubes of linear forms have only every third degree: 1 + 20, then + 84 + 220, and so on. The
    // internal rounds have all C(4 + 4, 4) and C(16 + 4, 4).
    assert_eq!(measured(&folder, "hydra-figure-4", "monomials"), [21, 325, 11935, 70, 4845]);

    let page = read(&folder, "index.html");
    assert_links_resolve(&page);
    let (summary, _) = page.split_once("<h2 id=\"errata\">").unwrap();
    for text in [summary, &read(&folder, "conclusions.md")] {
        for words in ["describes version 1", "(section 4.1.3).", "does not check their proofs"] {
            assert!(text.contains(words), "{words}");
        }
    }
}

#[test]
fn a_few_small_primes_exceed_the_bound_of_figure_8() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "skyscraper-figure-8");
    counts(&folder, &[name]);
    // These come from a separate model, from 11 bits up.
    assert_eq!(measured(&folder, name, "primes")[2..4], [137, 255]);
    assert_eq!(measured(&folder, name, "primes above the bound")[2..4], [25, 4]);
    assert_eq!(verdicts(&folder, name), ["holds", "reversed"]);
}

/// The figures that we have for a quantity.
fn measured(folder: &TempDir, name: &str, quantity: &str) -> Vec<u64> {
    let cells = cells(folder, name).into_iter().filter(|it| it["quantity"] == quantity);
    cells.filter_map(|it| it["measured"].as_u64()).collect()
}

fn assert_links_resolve(page: &str) {
    for link in page.split("href=\"").skip(1) {
        let target = link.split('"').next().unwrap().strip_prefix('#').unwrap();
        assert!(page.contains(&format!(" id=\"{target}\"")), "{target}");
    }
}

/// The verdicts on a stored table whose figures are a function of the published ones. Its times
/// have a spread of `noise` times as much either way.
fn judge(name: &str, keys: usize, measure: fn(f64) -> f64, noise: f64) -> Vec<String> {
    let published = source(&format!("published/{name}.csv"));
    let lines: Vec<Vec<_>> = published.lines().map(|line| line.split(',').collect()).collect();
    let mut results = Vec::new();
    for line in &lines[1..] {
        for (quantity, figure) in lines[0].iter().zip(line).skip(keys) {
            let Ok(value) = figure.parse().map(measure) else { continue };
            results.push(json!({
                "row": line[..keys],
                "quantity": quantity,
                "measured": value,
                "spread": quantity.ends_with(')').then_some([value / noise, value * noise]),
                "verdict": "unpublished",
            }));
        }
    }
    let mut stored: Value = serde_json::from_str(include_str!("../table-v1.json")).unwrap();
    (stored["table"], stored["keys"]) = (json!(name), json!(lines[0][..keys]));
    (stored["results"], stored["conclusions"]) = (json!(results), json!([]));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(format!("{name}.json")), stored.to_string()).unwrap();
    assert!(reproduce(&folder, name).stderr.contains("is kept"));
    verdicts(&folder, name)
}

#[test]
fn reversed_measurements_reverse_a_verdict_and_noise_leaves_it_unclear() {
    assert_eq!(judge("thesis-6.1", 3, |time| time, 1.0), ["holds"; 2]);
    assert_eq!(judge("thesis-6.1", 3, |time| time, 2.0), ["unclear"; 2]);
    assert_eq!(judge("thesis-6.1", 3, |time| 1e6 / time, 1.0)[0], "reversed");
    assert_eq!(judge("thesis-6.1", 3, |time| time * time, 1.0), ["holds", "reversed"]);
    assert_eq!(judge("skyscraper-9", 1, |time| time, 1.0), ["holds"; 3]);
    assert_eq!(judge("skyscraper-9", 1, |time| 1e6 / time, 1.0), ["reversed"; 3]);
}

/// A claim that its own document's figures reverse would be one that we have stated unfairly.
#[test]
fn no_claim_is_reversed_by_the_published_figures() {
    let mut tables = vec![
        ("skyscraper-4", 2),
        ("skyscraper-8", 1),
        ("skyscraper-10", 2),
        ("skyscraper-12", 1),
        ("skyscraper-13", 2),
        ("thesis-6.1", 3),
        ("thesis-6.2", 3),
        ("thesis-6.3", 3),
        ("modes-native", 3),
        ("modes-plonky2", 3),
        ("groestl-1", 1),
        ("hydra-mpc", 2),
        ("hydra-4", 1),
        ("skyscraper-batch", 3),
    ];
    if cfg!(all(feature = "dusk", feature = "groth16")) {
        tables.extend([("thesis-6.4", 3), ("thesis-6.5", 3), ("modes-groth16", 3)]);
    }
    for (name, keys) in tables {
        let verdicts = judge(name, keys, |figure| figure, 1.0);
        let has = |verdict: &str| verdicts.contains(&verdict.into());
        assert!(has("holds") && !has("reversed"), "{name}: {verdicts:?}");
    }
}

#[test]
fn without_python_the_table_of_parties_says_how_to_get_it() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let arguments = "reproduce hydra-mpc hydra-delay skyscraper-6 --out .";
        let mut run = command(folder.path(), arguments.split(' '));
        run.env("HASHLOOM_PYTHON", folder.path().join("no-python"));
        let run = finish(run);
        assert!(run.lines().concat().contains("pip install mpyc"));
        assert!(!run.stderr.contains("hydra-mpc is kept"));
    }
    for name in ["hydra-mpc", "hydra-delay"] {
        assert!(verdicts(&folder, name).iter().all(|it| it == "not-tested"));
    }
    assert_eq!(verdicts(&folder, "skyscraper-6"), ["holds"; 2]);
}

#[test]
fn without_singular_its_tables_say_how_to_get_it_and_trial_gives_the_papers_solutions() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let mut run = command(folder.path(), "reproduce skyscraper-14 hydra-4 --out .".split(' '));
        run.env("HASHLOOM_SINGULAR", folder.path().join("no-singular"));
        let run = finish(run);
        assert!(
            run.lines().concat().contains("apt-get install") && !run.stderr.contains("is kept")
        );
    }
    assert_eq!(verdicts(&folder, "hydra-4"), ["not-tested"; 3]);
    assert_eq!(verdicts(&folder, "skyscraper-14"), ["not-tested", "holds", "not-tested"]);
    assert_eq!(measured(&folder, "skyscraper-14", "solutions by trial").len(), 37);
    // These come from a separate model of the text.
    let by_text = measured(&folder, "skyscraper-14", "solutions by the text");
    assert_eq!(by_text[..15], [0, 0, 0, 2, 4, 0, 0, 2, 1, 2, 0, 0, 1, 0, 1]);
}

#[test]
#[ignore = "it needs Singular, which .ci/slow installs"]
fn singular_finds_the_papers_sizes_degrees_and_solutions() {
    let folder = tempfile::tempdir().unwrap();
    counts(&folder, &["skyscraper-14", "hydra-4"]);
    assert_eq!(verdicts(&folder, "skyscraper-14")[..2], ["holds"; 2]);
    assert!(measured(&folder, "skyscraper-14", "solutions").starts_with(&[1, 2, 3, 1, 3, 1, 1, 1]));
    assert_eq!(verdicts(&folder, "hydra-4")[..2], ["holds"; 2]);
    assert_eq!(measured(&folder, "hydra-4", "secret words found"), [12]);
    assert_eq!(measured(&folder, "hydra-4", "degree"), [5]);
}

#[test]
#[ignore = "slow"]
fn the_other_counts_of_a_batch_and_of_recursion_come_with_their_proofs() {
    let folder = tempfile::tempdir().unwrap();
    counts(&folder, &["skyscraper-batch", "thesis-recursion"]);
    assert_eq!(measured(&folder, "skyscraper-batch", "k")[..2], [9, 17]);
    assert_eq!(measured(&folder, "thesis-recursion", "public words passed on"), [4; 7]);
}

#[test]
#[ignore = "it needs Python with MPyC, which .ci/slow installs"]
fn three_parties_open_the_native_keystreams() {
    let folder = tempfile::tempdir().unwrap();
    counts(&folder, &["hydra-mpc"]);
    let outputs = cells(&folder, "hydra-mpc").into_iter().filter(|it| it["measured"] == "native");
    assert_eq!(outputs.count(), 16);
    assert_eq!(verdicts(&folder, "hydra-mpc")[..2], ["holds"; 2]);
}

#[test]
#[ignore = "it needs Python with MPyC, which .ci/slow installs"]
fn three_parties_wait_for_the_delay_in_each_round() {
    let folder = tempfile::tempdir().unwrap();
    counts(&folder, &["hydra-delay"]);
    let times =
        cells(&folder, "hydra-delay").into_iter().filter(|it| it["quantity"] == "time (ms)");
    let times: Vec<_> = times.filter_map(|it| it["measured"].as_f64()).collect();
    assert_eq!(times.len(), 5);
    for (time, depth) in times.into_iter().zip([131.0, 107.0, 735.0, 79.0, 33.0]) {
        assert!(time >= 10.0 * depth, "{time} ms for {depth} rounds");
    }
}

#[test]
fn a_folder_of_the_release_opens_whole() {
    let (folder, names) = (tempfile::tempdir().unwrap(), ["skyscraper-4", "hydra-2"]);
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/report-v1")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    fs::write(folder.path().join("conclusions.md"), "my notes").unwrap();
    let run = reproduce(&folder, "skyscraper-4 hydra-2 skyscraper-6");
    assert!(!run.lines().is_empty() && !run.stderr.contains("warning"), "{}", run.stderr);
    assert_eq!(read(&folder, "conclusions.md"), "my notes");

    let page = read(&folder, "index.html");
    for name in names {
        let released = |extension| source(&format!("../cli/tests/report-v1/{name}.{extension}"));
        assert!(run.stderr.contains(&format!("{name} is kept")));
        assert_eq!(read(&folder, &format!("{name}.json")), released("json"));
        // Each record keeps its fields in their places, and no spread is made up for it.
        let (now, then) = (read(&folder, &format!("{name}.csv")), released("csv"));
        let then: Vec<_> = then.lines().skip(1).map(|line| format!("{line},,,")).collect();
        assert_eq!(now.lines().skip(1).collect::<Vec<_>>(), then);
        assert!(page.contains(&format!("<section id=\"{name}\">")));
    }
    assert!(read(&folder, "hydra-2.md").contains("Claim (holds): From 32 words up"));
    // That release did not time the plain rounds, and its kernel would make the comparison unfair.
    assert!(read(&folder, "skyscraper-4.md").contains("Claim (not tested): Squaring"));
    assert_links_resolve(&page);
}

#[test]
fn the_manual_has_the_errata_and_the_omissions_of_the_report() {
    for name in ["errata", "omitted"] {
        assert_doc_block(
            "docs/internals/reproduce.md",
            name,
            &source(&format!("published/{name}.md")),
        );
    }
}

#[test]
#[ignore = "slow"]
fn the_other_counts_are_the_pinned_ones() {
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
    assert_as_pinned(&folder, &names);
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
    assert_as_pinned(&folder, &["thesis-6.4", "modes-groth16", "modes-merkle"]);
    // Arion's 206 gates and Griffin's 201 are too close.
    assert_eq!(verdicts(&folder, "thesis-6.4"), ["unclear", "holds", "holds"]);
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
