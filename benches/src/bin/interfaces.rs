//! Each feature that takes a large input, through the library and through the command, beside the
//! hashing that it needs. It runs on Unix:
//!
//! ```text
//! cargo run --release -p hashloom-benches --features stored --bin interfaces HASHLOOM [ITEMS]
//! ```
//!
//! `docs/internals/performance.md` gives the method.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs, iter};

use hashloom_benches::{BATCH, Operation};
use hashloom_native::groestl::{Hasher, Size};
use hashloom_native::hydra::Key;
use hashloom_native::instances::{HYDRA_BN254_T4, MONOLITH_GOLDILOCKS_T8, SKYSCRAPER2_BN254_T2};
use hashloom_native::internal::limbs;
use hashloom_native::trees::{FileStore, Incremental, Indexed, Kind, Lean, Sparse, Tree};
use hashloom_native::{Bn254, ByteSponge, Field, Goldilocks, Instance, MerkleTree, Sponge};
use lean_imt::lean_imt::LeanIMT;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Outcome<T> = std::result::Result<T, hashloom_native::Error>;

static HASH: &Instance<Bn254> = &SKYSCRAPER2_BN254_T2;
const SMALL: usize = 1000;
/// Each figure is the least of so many turns, so that other load counts for little.
const TURNS: usize = 3;
/// Makes this program run a command and report its cost. A child of the large process would count
/// that one's memory as its own.
const WATCH: &str = "--watch";

/// Milliseconds of processor time and on the clock, and the peak memory in MB.
type Cost = [f64; 3];

struct Row {
    work: String,
    items: usize,
    /// In milliseconds, as is the library's time.
    hashing: f64,
    library: Option<f64>,
    command: Option<Cost>,
    file_bytes: Option<u64>,
}

struct Bench {
    hashloom: std::path::PathBuf,
    items: usize,
    rows: Vec<Row>,
}

fn usage(who: UsageWho) -> Result<(f64, f64)> {
    let usage = getrusage(who)?;
    let unit = if cfg!(target_vendor = "apple") { 1e-6 } else { 1024e-6 };
    let time = usage.user_time() + usage.system_time();
    Ok((time.num_microseconds() as f64 / 1e3, usage.max_rss() as f64 * unit))
}

fn watch(program: &str, arguments: &[String]) -> Result<()> {
    let start = Instant::now();
    let run = Command::new(program).args(arguments).stdout(Stdio::null()).output()?;
    let (clock, (time, memory)) = (start.elapsed(), usage(UsageWho::RUSAGE_CHILDREN)?);
    if !run.status.success() {
        return Err(String::from_utf8_lossy(&run.stderr).into());
    }
    println!("{:?}", [time, clock.as_secs_f64() * 1e3, memory]);
    Ok(())
}

/// The processor time of `work`.
fn timed<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    (0..TURNS).try_fold(f64::INFINITY, |least, _| {
        let start = usage(UsageWho::RUSAGE_SELF)?.0;
        black_box(work()?);
        Ok(least.min(usage(UsageWho::RUSAGE_SELF)?.0 - start))
    })
}

/// The time of so many calls, which is measured anew for each row since the machine's speed drifts.
fn hashing<F: Field>(
    hash: &'static Instance<F>,
    operation: Operation,
    calls: usize,
) -> Result<f64> {
    let mut workload = operation.workload(hash).ok_or("the instance cannot compress")?;
    let sample = 400 * BATCH;
    let time = timed(|| {
        (workload.run)((sample / workload.calls) as u64);
        Ok(())
    });
    Ok(time? * calls as f64 / sample as f64)
}

fn batch(calls: usize) -> Result<f64> {
    hashing(HASH, Operation::CompressBatch, calls)
}

/// Elements of full size, in no order.
fn scattered<F: Field>(count: usize) -> Vec<F> {
    let next = |&word: &F| Some(word * word + F::from(7u32));
    iter::successors(Some(F::from(3u32)), next).skip(10).take(count).collect()
}

fn lines<F: Field>(words: &[F], width: usize, show: impl Fn(&F) -> String) -> String {
    words.chunks(width).map(|row| Vec::from_iter(row.iter().map(&show)).join(",") + "\n").collect()
}

fn decimal<F: Field>(word: &F) -> String {
    limbs::to_biguint(&word.to_limbs()).to_string()
}

impl Bench {
    fn run(&self, arguments: &str) -> Result<Cost> {
        let mut watcher = Command::new(env::current_exe()?);
        let run = watcher.arg(WATCH).arg(&self.hashloom).args(arguments.split(' ')).output()?;
        match run.status.success() {
            true => Ok(serde_json::from_slice(&run.stdout)?),
            false => Err(format!("{arguments}: {}", String::from_utf8_lossy(&run.stderr)).into()),
        }
    }

    /// The cost of a command, with `prepare` before each turn.
    fn cost(&self, arguments: &str, prepare: impl Fn() -> Result<()>) -> Result<Cost> {
        (0..TURNS).try_fold([f64::INFINITY; 3], |least, _| {
            let cost = prepare().and_then(|()| self.run(arguments))?;
            Ok(std::array::from_fn(|at| least[at].min(cost[at])))
        })
    }

    fn push(&mut self, work: &str, hashing: f64, library: Option<f64>) -> &mut Row {
        eprintln!("{work}, {}", self.items);
        let (work, items) = (work.into(), self.items);
        self.rows.push_mut(Row { work, items, hashing, library, command: None, file_bytes: None })
    }

    fn add(&mut self, work: &str, hashing: f64, library: Option<f64>, command: &str) -> Result<()> {
        let cost = self.cost(command, || Ok(()))?;
        self.push(work, hashing, library).command = Some(cost);
        Ok(())
    }

    fn files(&mut self) -> Result<()> {
        let (count, leaves) = (self.items, scattered::<Bn254>(self.items));
        let mut library = Some(timed(|| Ok(MerkleTree::new(HASH, leaves.clone())?))?);
        let quoted = |end| lines(&leaves, 1, |it| format!("\"{}\"{end}", decimal(it)));
        for (form, text) in [
            ("hex", lines(&leaves, 1, Bn254::to_string)),
            ("decimal", lines(&leaves, 1, decimal)),
            ("CSV", format!("leaf\r\n{}", quoted("\r"))),
            ("JSON", format!("[{}]", quoted(",").trim_end_matches([',', '\n']))),
        ] {
            fs::write("leaves", text)?;
            let command = format!("merkle {} --leaves leaves", HASH.name());
            self.add(&format!("`merkle`, {form}"), batch(count)?, library.take(), &command)?;
        }

        // The rows come last first, and each has an address and an amount that are hashed.
        let (name, events) = (HASH.name(), leaves.iter().enumerate().rev());
        let row =
            |(at, leaf): (usize, &Bn254)| format!("{at},{:.42},{}\n", leaf.to_string(), at % 997);
        fs::write(
            "leaves",
            format!("index,to,amount\n{}", String::from_iter(events.clone().map(row))),
        )?;
        let sorted = format!("merkle {name} --leaves leaves --order-by index --column");
        self.add(
            "`merkle --hash-rows`, sorted",
            batch(3 * count)?,
            None,
            &format!("{sorted} to,amount --hash-rows {name}"),
        )?;
        let object = |(at, leaf)| format!(r#"{{"index":{at},"leaf":"{leaf}"}}"#);
        fs::write("leaves", format!("[{}]", Vec::from_iter(events.map(object)).join(",")))?;
        self.add("`merkle`, JSON objects, sorted", batch(count)?, None, &format!("{sorted} leaf"))?;

        let (hash, digests) = (&MONOLITH_GOLDILOCKS_T8, scattered::<Goldilocks>(4 * count));
        fs::write("leaves", lines(&digests, 4, decimal))?;
        let library = timed(|| Ok(MerkleTree::new(hash, digests.clone())?))?;
        let needed = hashing(hash, Operation::CompressBatch, count)?;
        let command = format!("merkle {} --leaves leaves", hash.name());
        self.add("`merkle`, Goldilocks", needed, Some(library), &command)
    }

    /// These hash one call after the other.
    fn streams(&mut self) -> Result<()> {
        let (count, words) = (self.items, scattered::<Bn254>(self.items));
        let (name, chain) = (HASH.name(), || hashing(HASH, Operation::Permute, count));
        fs::write("words", lines(&words, 1, Bn254::to_string))?;
        let library = Some(timed(|| Ok(Sponge::hash(HASH, b"", &words)?))?);
        self.add("`hash @PATH`", chain()?, library, &format!("hash {name} --mode sponge @words"))?;

        let bytes =
            Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes().into_iter().take(31)));
        fs::write("bytes", &bytes)?;
        let library = Some(timed(|| Ok(ByteSponge::hash(HASH, b"", &bytes)?))?);
        self.add("`hash --file`", chain()?, library, &format!("hash {name} --file bytes"))?;

        let groestl = timed(|| {
            let mut hasher = Hasher::new(Size::BITS_256);
            hasher.update(&bytes);
            Ok(hasher.finalize())
        })?;
        self.add("`hash groestl-256`", groestl, None, "hash groestl-256 --file bytes")?;

        let (one, hydra) = (Bn254::ONE, &HYDRA_BN254_T4);
        let stream =
            || Ok(hydra.keystream(&Key::new([one; 4]), one, [one; 3], count as u64)?.max());
        let options = format!("--key 1,1,1,1 --nonce 1 --iv 1,1,1 --length {count}");
        self.add(
            "`keystream`",
            timed(stream)?,
            None,
            &format!("keystream {} {options}", hydra.name()),
        )
    }

    /// Loads a tree with items of `width` words, which takes so many `calls` for each, and opens it.
    fn stored<K: Kind<Field = Bn254>, T, P>(
        &mut self,
        (name, kind): (&str, &K),
        (width, calls): (usize, f64),
        insert: impl Fn(&mut Tree<K, FileStore>, &[Bn254]) -> Outcome<T>,
        open: impl Fn(&Tree<K, FileStore>) -> Outcome<P>,
    ) -> Result<()> {
        let words = scattered(width * self.items);
        let clear = || drop(fs::remove_file("tree"));
        let library = timed(|| {
            clear();
            let mut tree = Tree::create(kind, FileStore::create("tree")?)?;
            Ok(insert(&mut tree, &words).and_then(|_| tree.commit())?)
        })?;
        let opening = timed(|| Ok(open(&Tree::load(kind, FileStore::open_read_only("tree")?)?)?))?;

        fs::write("leaves", lines(&words, width, Bn254::to_string))?;
        let cost = self.cost("tree insert tree --leaves leaves", || {
            clear();
            self.run(&format!("tree init tree {} --kind {name}", HASH.name())).map(drop)
        })?;
        let needed = batch((calls * self.items as f64) as usize)?;
        let row = self.push(&format!("`tree insert`, {name}"), needed, Some(library));
        (row.command, row.file_bytes) = (Some(cost), Some(fs::metadata("tree")?.len()));

        // Loading hashes the empty subtrees of a fixed depth, and then a path is checked.
        let is_fixed = matches!(name, "incremental" | "indexed");
        let calls = if is_fixed { 64 } else { self.items.ilog2() as usize + 1 };
        let needed = hashing(HASH, Operation::Compress, calls)?;
        self.add(&format!("`tree open`, {name}"), needed, Some(opening), "tree open tree 5")
    }

    fn trees(&mut self) -> Result<()> {
        let (five, kind) = ([Bn254::from(5u32)], Incremental::new(HASH, 2, 32)?);
        self.stored(("incremental", &kind), (1, 1.0), Tree::append, |it| it.open(5))?;
        // A leaf's sponge makes three calls. Random keys have 1/ln 2 inner nodes each in a sparse tree.
        let (kind, insert) = (Sparse::new(HASH, HASH, 254)?, Tree::<Sparse<_>, _>::insert_all);
        self.stored(("sparse", &kind), (2, 3.0 + 1.0 / 2f64.ln()), insert, |it| it.open(&five))?;
        let (kind, insert) = (Indexed::new(HASH, HASH, 32, 1)?, Tree::<Indexed<_>, _>::insert_all);
        self.stored(("indexed", &kind), (1, 4.0), insert, |it| it.open(&five))?;
        let kind = Lean::new(HASH, 32)?;
        self.stored(("lean", &kind), (1, 1.0), Tree::append, |it| it.open(5))?;
        self.updates(&kind)
    }

    /// Replaces one in a hundred leaves of the stored lean tree, and of zk-kit's in memory.
    fn updates(&mut self, kind: &Lean<Bn254>) -> Result<()> {
        let (count, leaves) = (self.items as u64, scattered::<Bn254>(self.items));
        let places = leaves.iter().step_by(100).map(|it| it.to_limbs()[0] % count);
        let indices = Vec::from_iter(BTreeSet::from_iter(places));
        let nodes = |level| indices.chunk_by(|a, b| a >> level == b >> level).count();
        let changed = (1..=count.next_power_of_two().ilog2()).map(nodes).sum();
        let mut root = Bn254::ZERO;
        let library = timed(|| {
            let mut tree = Tree::load(kind, FileStore::open("tree")?)?;
            tree.update_all(&indices, &leaves[..indices.len()])?;
            root = tree.root()[0];
            Ok(tree.commit()?)
        })?;
        self.push("`update_all` of 1 %, lean", batch(changed)?, Some(library));

        let hash = |pair: &[u8]| {
            let nodes =
                [&pair[..32], &pair[32..]].map(|it| Bn254::from_le_bytes(it).expect("a node"));
            HASH.compress(&nodes).expect("two nodes")[0].to_le_bytes()
        };
        let bytes = Vec::from_iter(leaves.iter().map(|leaf| leaf.to_le_bytes()));
        let mut peer = LeanIMT::new(&[], hash)?;
        let loading = timed(|| Ok(std::mem::replace(&mut peer, LeanIMT::new(&bytes, hash)?)))?;
        self.push("zk-kit in memory: load", batch(self.items)?, Some(loading));
        let updating = timed(|| {
            let mut updates = indices.iter().zip(&bytes);
            Ok(updates.try_for_each(|(&at, leaf)| peer.update(at as usize, leaf, hash))?)
        })?;
        self.push("zk-kit in memory: update 1 %", batch(changed)?, Some(updating));
        assert_eq!(peer.root(), Some(root.to_le_bytes()));
        Ok(())
    }

    /// A path of depth 20. What stands for the hashing is the time that `bench` gives for that work.
    fn proofs(&mut self, backend: &str, instance: &str, leaf: &str) -> Result<()> {
        let shape = format!("{instance} --backend {backend} --depth 20");
        let output =
            |arguments: &str| Command::new(&self.hashloom).args(arguments.split(' ')).output();
        let bench =
            output(&format!("bench {shape} --statement membership --count 1 --format json"))?;
        if String::from_utf8_lossy(&bench.stderr).contains("this build has no") {
            eprintln!("the command has no {backend} backend, so its rows are left out");
            return Ok(());
        }
        let report: Value = serde_json::from_slice(&bench.stdout)?;
        let time = |field| report["results"][0][field].as_f64().ok_or("`bench` gave no time");

        fs::write("leaves", leaf)?;
        let prove = format!("prove membership {shape} --leaves leaves --plain --index 0 --no-zk");
        let public = output(&format!("{prove} --out proof --key-out key"))?.stdout;
        let public = String::from_utf8(public)?.trim().replace('\n', ",");
        for (work, needed, command) in [
            ("prove", time("setup_ms")? + time("prove_ms")?, format!("{prove} --out proof")),
            ("verify", time("verify_ms")?, format!("verify proof --key key --public {public}")),
        ] {
            // The times of `bench` are on the clock.
            let [_, clock, memory] = self.cost(&command, || Ok(()))?;
            self.push(&format!("`{work}`, {backend}"), needed, None).command =
                Some([clock, clock, memory]);
        }
        Ok(())
    }

    fn print(mut self) -> Result<()> {
        let [start, ..] = self.cost("--version", || Ok(()))?;
        let ratios = |row: &Row| {
            [row.library, row.command.map(|cost| cost[0])].map(|time| Some(time? / row.hashing))
        };
        let worst = |row: &Row| ratios(row).into_iter().flatten().fold(0.0, f64::max);
        self.rows.sort_by(|a, b| worst(b).total_cmp(&worst(a)));
        println!("The command's times include the {start:.1} ms that it takes to start.\n");
        println!(
            "| Work | Items | Hashing (ms) | Library | Command | On the clock (ms) | Memory (MB) | File (MB) |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|--:|");
        for row in &self.rows {
            let ([library, command], file) =
                (ratios(row), row.file_bytes.map(|it| it as f64 / 1e6));
            let [clock, memory] = [1, 2].map(|at| row.command.map(|cost| cost[at]));
            let show = |value: f64| {
                format!("{value:.*}", (1.0 - value.log10().floor()).clamp(0.0, 3.0) as usize)
            };
            let cells = [Some(row.hashing), library, command, clock, memory, file];
            let cells = cells.map(|it| it.map_or(String::new(), show)).join(" | ");
            println!("| {} | {} | {cells} |", row.work, row.items);
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let (hashloom, large) = match &Vec::from_iter(env::args().skip(1))[..] {
        [flag, program, arguments @ ..] if flag == WATCH => return watch(program, arguments),
        [hashloom] => (fs::canonicalize(hashloom)?, 1_000_000),
        [hashloom, items] => (fs::canonicalize(hashloom)?, items.parse::<usize>()?.max(SMALL)),
        _ => return Err("give the path of `hashloom`, and perhaps a number of items".into()),
    };
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    let mut bench = Bench { hashloom, items: 1, rows: Vec::new() };
    bench.proofs("halo2", "skyscraper2-pallas-t2", "1")?;
    bench.proofs("plonky2", "poseidon-goldilocks-t12", "1,2,3,4")?;
    for items in BTreeSet::from([SMALL, large]) {
        bench.items = items;
        bench.files()?;
        bench.trees()?;
        // `@PATH` reads at most 64 MiB.
        bench.items = items.min(250_000);
        bench.streams()?;
    }
    bench.print()
}
