//! Readers of a tree's file, while its writer keeps committing.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, fs, thread};

use hashloom_native::instances::SKYSCRAPER2_BN254_T2 as HASH;
use hashloom_native::trees::{FileStore, Incremental, StoreError, Tree};
use hashloom_native::{Bn254, MerkleTree};

use super::words;

type Stored = Tree<Incremental<Bn254>, FileStore>;

const BATCH: u64 = 20;

fn kind() -> Incremental<Bn254> {
    Incremental::sealed(&HASH, 2, 24).unwrap()
}

fn create(path: &Path) -> Stored {
    let mut tree = Tree::create(&kind(), FileStore::create(path).unwrap()).unwrap();
    tree.remember(2).unwrap();
    advance(&mut tree);
    tree
}

fn read(path: &Path) -> Stored {
    Tree::load(&kind(), FileStore::open_read_only(path).unwrap()).unwrap()
}

/// The leaves of the commit with this size. The first ones change with each commit, so that it
/// frees pages that earlier readers need.
fn leaves(size: u64) -> Vec<Bn254> {
    words((0..size).map(|index| if index < 100 { 1000 * size + index } else { index } as u32))
}

fn advance(tree: &mut Stored) {
    let (size, leaves) = (tree.size(), leaves(tree.size() + BATCH));
    let changed = Vec::from_iter(0..size.min(100));
    tree.update_all(&changed, &leaves[..changed.len()]).unwrap();
    tree.append(&leaves[size as usize..]).unwrap();
    tree.commit().unwrap();
}

/// Asserts that the reader has one whole commit, and returns its size.
fn whole(reader: &Stored) -> u64 {
    let (size, leaves) = (reader.size(), leaves(reader.size()));
    let model = MerkleTree::with_shape(&HASH, kind().shape(), &leaves[..]).unwrap();
    assert_eq!((size % BATCH, reader.root()), (0, model.root()));
    for index in [0, size / 2, size - 1] {
        assert_eq!(reader.open(index), model.open(index));
    }
    assert_eq!(reader.index_of(&leaves[size as usize - 1..]), Ok(Some(size - 1)));
    size
}

/// Opens the file again and again, until its size is `end`. `done` is the size of the last commit
/// that has returned. The readers that this returns have not yet read a leaf.
fn follow(path: &Path, done: &AtomicU64, end: u64, writes: impl Fn() -> bool) -> Vec<Stored> {
    let (mut last, mut kept) = (0, Vec::new());
    while last < end {
        assert!(writes(), "the writer has failed");
        let least = done.load(Ordering::SeqCst).max(last);
        last = whole(&read(path));
        assert!(last >= least);
        // None is kept at first, so that the writer also reuses pages as soon as it can.
        if last + 15 * BATCH > end && kept.len() < 3 {
            kept.push(read(path));
        }
    }
    kept
}

#[test]
fn a_reader_on_another_thread_sees_whole_commits() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("tree");
    let (mut writer, done) = (create(path), &AtomicU64::new(BATCH));
    let kept = thread::scope(|scope| {
        let writing = scope.spawn(|| {
            for _ in 0..60 {
                advance(&mut writer);
                done.store(writer.size(), Ordering::SeqCst);
            }
        });
        let is_well = || !writing.is_finished() || done.load(Ordering::SeqCst) > 60 * BATCH;
        follow(path, done, 61 * BATCH, is_well)
    });
    (0..10).for_each(|_| advance(&mut writer));
    assert!(kept.iter().map(whole).max().unwrap() <= 61 * BATCH);
    assert_eq!(whole(&read(path)), 71 * BATCH);
}

/// Ends the process even if the test fails.
struct Writer(Child);

impl Drop for Writer {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// The test runs itself again as the writer.
#[test]
fn a_reader_in_another_process_sees_whole_commits_and_outlasts_writers() {
    const VARIABLE: &str = "HASHLOOM_TREE_TO_ADVANCE";
    if let Some(path) = env::var_os(VARIABLE) {
        let mut tree = Tree::load(&kind(), FileStore::open(path).unwrap()).unwrap();
        loop {
            advance(&mut tree);
            println!("\n{}", tree.size());
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("tree");
    let (done, mut kept) = (Arc::new(AtomicU64::new(create(path).size())), Vec::new());
    for _ in 0..6 {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
        let mut writer =
            Writer(command.env(VARIABLE, path).stdout(Stdio::piped()).spawn().unwrap());
        let (lines, sizes) =
            (BufReader::new(writer.0.stdout.take().unwrap()).lines(), done.clone());
        let listener = thread::spawn(move || {
            let reports = lines.filter_map(|line| line.unwrap().parse().ok());
            reports.for_each(|size| sizes.store(size, Ordering::SeqCst));
        });
        // The last writer was killed, and its readers are still open while this one starts.
        let end = done.load(Ordering::SeqCst) + 30 * BATCH;
        let new = follow(path, &done, end, || !listener.is_finished());
        assert_eq!(FileStore::open(path).err(), Some(StoreError::InUse));
        drop(writer);
        listener.join().unwrap();
        let last = whole(&read(path));
        assert!(kept.iter().map(whole).all(|size| size < last));
        kept = new;
    }
}

#[test]
fn a_commit_that_its_live_writer_has_not_finished_is_not_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("tree");
    let mut writer = create(path);
    advance(&mut writer);
    let mut bytes = fs::read(path).unwrap();
    let finished = bytes[9];
    // A commit fills the spare slot, then names it with a mark, and clears that once it is on disk.
    for (flags, commits) in [(finished ^ 1, 1), (finished | 8, 1), (finished, 2)] {
        bytes[9] = flags;
        fs::write(path, &bytes).unwrap();
        assert_eq!(whole(&read(path)), commits * BATCH);
        // A copy has no writer, so a commit that is whole counts.
        let copy = folder.path().join("copy");
        fs::write(&copy, &bytes).unwrap();
        assert_eq!(whole(&read(&copy)), 2 * BATCH);
    }
}

#[test]
fn readers_do_not_go_back_while_a_writer_takes_over_an_unfinished_commit() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("tree");
    let mut writer = create(path);
    advance(&mut writer);
    let mut bytes = fs::read(path).unwrap();
    drop(writer);
    let finished = bytes[9];
    for flags in [finished ^ 1, finished | 8].repeat(50) {
        bytes[9] = flags;
        fs::write(path, &bytes).unwrap();
        thread::scope(|scope| {
            let opening = scope.spawn(|| FileStore::open(path).unwrap());
            while !opening.is_finished() {
                assert_eq!(read(path).size(), 2 * BATCH);
            }
        });
        assert_eq!(whole(&read(path)), 2 * BATCH);
    }
}

#[test]
fn the_file_stops_growing_once_its_reader_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("tree");
    let mut writer = create(path);
    let mut churn = || {
        for round in 0..100 {
            writer.update(0, &words([round])).and_then(|_| writer.commit()).unwrap();
        }
        fs::metadata(path).unwrap().len()
    };
    let (alone, reader) = (churn(), read(path));
    let watched = churn();
    drop(reader);
    assert!(alone < watched && churn() <= watched);
}
