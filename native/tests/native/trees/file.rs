//! Trees in a file: locks, damage, and a writer that is killed.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use hashloom_native::instances::SKYSCRAPER2_BN254_T2 as HASH;
use hashloom_native::trees::{FileStore, Incremental, StoreError, Tree};
use hashloom_native::{Bn254, Error, MerkleTree, Opening};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::words;

/// The leaves of each commit.
const BATCH: u32 = 100;

fn kind() -> Incremental<Bn254> {
    Incremental::sealed(&HASH, 2, 24).unwrap()
}

fn create(path: &Path) -> Tree<Incremental<Bn254>, FileStore> {
    Tree::create(&kind(), FileStore::create(path).unwrap()).unwrap()
}

/// Leaf i is i.
fn grow(tree: &mut Tree<Incremental<Bn254>, FileStore>) -> Result<(), Error> {
    let size = tree.size() as u32;
    tree.append(&words(size..size + BATCH))?;
    tree.commit().map(drop)
}

#[test]
fn a_file_has_one_writer_and_many_readers_and_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let [path, other] = ["tree", "other"].map(|name| folder.path().join(name));
    let writer = create(&path);
    assert_eq!(FileStore::open(&path).err(), Some(StoreError::InUse));
    drop(writer);
    assert!(FileStore::create(&path).is_err());

    let [first, _second] = [(); 2].map(|()| FileStore::open_read_only(&path).unwrap());
    let _writer = FileStore::open(&path).unwrap();
    assert_eq!(FileStore::open(&path).err(), Some(StoreError::InUse));
    assert_eq!(grow(&mut Tree::load(&kind(), first).unwrap()), Err(StoreError::ReadOnly.into()));

    for text in ["", "1,2,3\n", &"a long text\n".repeat(999)] {
        fs::write(&other, text).unwrap();
        assert_eq!(FileStore::open(&other).err(), Some(StoreError::NotATree));
        assert_eq!(fs::read_to_string(&other).unwrap(), text);
    }
}

#[test]
fn damage_gives_an_error_or_goes_unread_but_never_gives_another_tree() {
    let folder = tempfile::tempdir().unwrap();
    let [path, copy] = ["tree", "copy"].map(|name| folder.path().join(name));
    let mut tree = create(&path);
    (0..3).for_each(|_| grow(&mut tree).unwrap());
    drop(tree);
    let read = |path: &Path| -> Result<(Vec<Bn254>, Vec<Opening<Bn254>>), Error> {
        let tree = Tree::load(&kind(), FileStore::open_read_only(path)?)?;
        let openings = (0..3 * BATCH).step_by(16).map(|index| tree.open(index.into()));
        Ok((tree.root().to_vec(), openings.collect::<Result<_, _>>()?))
    };
    let (whole, bytes) = (read(&path).unwrap(), fs::read(&path).unwrap());

    let used: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
    let rng = &mut StdRng::seed_from_u64(0);
    let rounds = env::var("HASHLOOM_FUZZ_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    let mut refused = 0;
    for round in 0..rounds {
        let (mut damaged, at) = (bytes.clone(), used[rng.random_range(0..used.len())]);
        match round % 6 {
            0 => damaged.truncate(at),
            1 => damaged[at & !4095..][..4096].fill(0),
            2 => damaged[rng.random_range(0..320)] ^= 1 << rng.random_range(0..8),
            3 => damaged[(at & !4095) + rng.random_range(0..64)] = rng.random(),
            _ => damaged[at] ^= 1 << rng.random_range(0..8),
        }
        fs::write(&copy, damaged).unwrap();
        match read(&copy) {
            Err(Error::Store(_)) => refused += 1,
            found => assert!(found.as_ref() == Ok(&whole), "round {round} read another tree"),
        }
    }
    assert!(refused > rounds / 4, "{refused}");
}

#[test]
fn a_commit_that_the_header_does_not_name_yet_counts_only_if_it_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let [path, copy] = ["tree", "copy"].map(|name| folder.path().join(name));
    let mut tree = create(&path);
    let [mut torn, mut whole] = [(); 2].map(|()| {
        grow(&mut tree).unwrap();
        fs::read(&path).unwrap()
    });
    // The lowest bit of this byte names the header's slot, and is the last that a commit writes.
    whole[9] ^= 1;
    torn[..320].copy_from_slice(&whole[..320]);
    for (bytes, size) in [(torn, BATCH), (whole, 2 * BATCH)] {
        fs::write(&copy, bytes).unwrap();
        let read = || Tree::load(&kind(), FileStore::open_read_only(&copy).unwrap()).unwrap();
        assert_eq!(read().size(), u64::from(size));
        grow(&mut Tree::load(&kind(), FileStore::open(&copy).unwrap()).unwrap()).unwrap();
        assert_eq!(read().leaf(size.into()), Ok(words([size])));
    }
}

/// The test runs itself again as the writer.
#[test]
fn a_writer_that_is_killed_leaves_its_last_commit_whole() {
    const VARIABLE: &str = "HASHLOOM_TREE_TO_GROW";
    if let Some(path) = env::var_os(VARIABLE) {
        println!("\nstarted");
        let mut tree = Tree::load(&kind(), FileStore::open(path).unwrap()).unwrap();
        loop {
            grow(&mut tree).unwrap();
            println!("{}", tree.size());
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let (path, rng) = (folder.path().join("tree"), &mut StdRng::seed_from_u64(0));
    drop(create(&path));
    let mut model = MerkleTree::with_shape(&HASH, kind().shape(), Vec::new()).unwrap();
    for round in 0..40 {
        let mut writer = Command::new(env::current_exe().unwrap());
        writer.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
        let mut writer = writer.env(VARIABLE, &path).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(writer.stdout.take().unwrap()).lines().map(Result::unwrap);
        // In even rounds it may be killed while it opens the file.
        assert!(lines.any(|line| line == "started"));
        let first = (round % 2 == 1).then(|| lines.next().unwrap());
        thread::sleep(Duration::from_micros(rng.random_range(0..8000)));
        writer.kill().and_then(|()| writer.wait()).unwrap();
        let reported = lines.last().or(first).map_or(model.leaf_count(), |it| it.parse().unwrap());

        // A reader may have no right to write.
        let bytes = fs::read(&path).unwrap();
        let tree = Tree::load(&kind(), FileStore::open_read_only(&path).unwrap()).unwrap();
        assert!(fs::read(&path).unwrap() == bytes);
        assert!([reported, reported + u64::from(BATCH)].contains(&tree.size()));
        model.append(&words(model.leaf_count() as u32..tree.size() as u32)).unwrap();
        assert_eq!(tree.root(), model.root());
        assert!((0..tree.size()).step_by(97).all(|index| tree.open(index) == model.open(index)));
    }
    assert!(model.leaf_count() >= 20 * u64::from(BATCH));
}
