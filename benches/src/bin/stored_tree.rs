//! A tree on disk, beside the hashing that it needs and beside zk-kit's tree in memory:
//!
//! ```text
//! cargo run --release -p hashloom-benches --features stored --bin stored_tree [MILLIONS]
//! ```
//!
//! All use circomlib's Poseidon. With a number, it also loads a tree of so many million leaves.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use hashloom_benches::counting;
use hashloom_native::instances::POSEIDON_BN254_T3 as HASH;
use hashloom_native::trees::{FileStore, Lean, Tree};
use hashloom_native::{Bn254, Field};
use lean_imt::lean_imt::LeanIMT;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const MILLION: usize = 1_000_000;
const UPDATES: u64 = 10_000;
/// The contenders take turns, and each keeps its best time, so that other load counts for little.
const ROUNDS: usize = 3;

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((black_box(work()?), start.elapsed().as_secs_f64() * 1e3))
}

/// The time of as many hashes in one batch.
fn hashing(count: usize) -> Result<f64> {
    let (children, mut parents) = (counting(2 * count), counting(count));
    Ok(timed(|| Ok(HASH.compress_batch(2, &children, &mut parents)?))?.1)
}

/// The root of a new tree, and the time until its file is closed.
fn load(path: &Path, leaves: &[Bn254]) -> Result<(Bn254, f64)> {
    timed(|| {
        let mut tree = Tree::create(&Lean::new(&HASH, 32)?, FileStore::create(path)?)?;
        tree.append(leaves).and_then(|_| tree.commit())?;
        Ok(tree.root()[0])
    })
}

fn update(path: &Path, indices: &[u64], leaves: &[Bn254]) -> Result<(Bn254, f64)> {
    timed(|| {
        let mut tree = Tree::load(&Lean::new(&HASH, 32)?, FileStore::open(path)?)?;
        tree.update_all(indices, leaves).and_then(|()| tree.commit())?;
        Ok(tree.root()[0])
    })
}

/// In a process of its own, whose time and memory are then all that opening takes.
fn open(path: &Path) -> Result<()> {
    black_box(Tree::load(&Lean::new(&HASH, 32)?, FileStore::open_read_only(path)?)?.path(654_321)?);
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    print!("{}", status.lines().find_map(|it| it.strip_prefix("VmHWM:")).unwrap_or("?").trim());
    Ok(())
}

fn report_open(path: &Path) -> Result<()> {
    let (output, ms) =
        timed(|| Ok(Command::new(env::current_exe()?).arg("open").arg(path).output()?))?;
    let (memory, file) = (String::from_utf8(output.stdout)?, fs::metadata(path)?.len() / 1_000_000);
    println!("  open and one path  {ms:9.1} ms  {memory} of memory, for a file of {file} MB");
    Ok(())
}

fn peer_hash(pair: &[u8]) -> [u8; 32] {
    let nodes = [&pair[..32], &pair[32..]].map(|it| Bn254::from_le_bytes(it).expect("a node"));
    HASH.compress(&nodes).expect("two nodes")[0].to_le_bytes()
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    if let [_, path] = &arguments[..] {
        return open(path.as_ref());
    }
    let (folder, leaves) = (tempfile::tempdir()?, counting::<Bn254>(MILLION));
    let path = folder.path().join("tree");
    // Cubes scatter as random places do.
    let scattered = (1..).map(|i: u64| (i * i % 999_983 * i + 7 * i) % 999_983);
    let mut seen = BTreeSet::new();
    let indices: Vec<_> = scattered.filter(|&it| seen.insert(it)).take(UPDATES as usize).collect();
    let changed =
        (1..=20).map(|level| BTreeSet::from_iter(indices.iter().map(|it| it >> level)).len());
    let (changed, new) = (changed.sum(), &leaves[..indices.len()]);

    let (mut best, mut roots) = ([f64::INFINITY; 4], [Bn254::ZERO; 2]);
    for _ in 0..ROUNDS {
        let _ = fs::remove_file(&path);
        let (all, (loaded, load_ms)) = (hashing(MILLION - 1)?, load(&path, &leaves)?);
        report_open(&path)?;
        let (some, (updated, update_ms)) = (hashing(changed)?, update(&path, &indices, new)?);
        best.iter_mut()
            .zip([all, load_ms, some, update_ms])
            .for_each(|(best, it)| *best = best.min(it));
        roots = [loaded, updated];
    }

    let bytes: Vec<_> = leaves.iter().map(|leaf| leaf.to_le_bytes()).collect();
    let (mut peer, peer_load) = timed(|| Ok(LeanIMT::new(&bytes, peer_hash)?))?;
    assert_eq!(peer.root(), Some(roots[0].to_le_bytes()));
    let mut updates = indices.iter().zip(&bytes);
    let ((), peer_update) = timed(|| {
        Ok(updates.try_for_each(|(&at, leaf)| peer.update(at as usize, leaf, peer_hash))?)
    })?;
    assert_eq!(peer.root(), Some(roots[1].to_le_bytes()));

    let [all, loading, some, updating] = best;
    println!("a million leaves on {} threads, best of {ROUNDS}", rayon::current_num_threads());
    for (work, ours, hashing, peer) in
        [("load", loading, all, peer_load), ("update 10,000", updating, some, peer_update)]
    {
        let (overhead, lead) = (ours / hashing, peer / ours);
        println!(
            "  {work:18} {ours:9.1} ms  {overhead:.2} times its hashing, {lead:.1} times as fast as zk-kit"
        );
    }
    if let Some(millions) = arguments.first() {
        fs::remove_file(&path)?;
        let (_, ms) = load(&path, &counting(millions.parse::<usize>()? * MILLION))?;
        println!(
            "{millions} million leaves\n  load               {ms:9.1} ms  {:.1} times a million's",
            ms / loading
        );
        report_open(&path)?;
    }
    Ok(())
}
