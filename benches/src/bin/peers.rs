//! Prints our native hashes beside their fastest peers.
//!
//! ```text
//! cargo run --release -p hashloom-benches --bin peers [-- PART_OF_A_NAME]
//! ```
//!
//! This process times hashloom as a user builds it, with no compiler flags. It also builds and
//! starts a second copy of itself with the `peers` feature and `-C target-cpu=native`, which times
//! the peers, and hashloom again, on request. The three take turns, and each figure is the least of
//! many short runs, so that other load on the machine does not favour a side.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use hashloom_benches::Workload;
use hashloom_benches::contests::{CONTESTS, Contest};
use hashloom_native::internal::Extensions;

/// How often the sides take turns.
const TURNS: usize = 100;
const RUNS_PER_TURN: usize = 8;
/// Long against the clock's own cost, and short against the scheduler's slice.
const RUN: Duration = Duration::from_micros(50);

/// A workload, and how many of its steps fill a run.
struct Stopwatch(Workload, u64);

impl Stopwatch {
    fn new(workload: Workload) -> Self {
        let mut stopwatch = Self(workload, 1);
        while stopwatch.least() < RUN {
            stopwatch.1 *= 2;
        }
        stopwatch
    }

    fn least(&mut self) -> Duration {
        let run = |_| {
            let start = Instant::now();
            (self.0.run)(self.1);
            start.elapsed()
        };
        (0..RUNS_PER_TURN).map(run).min().unwrap_or_default()
    }

    fn ns_per_call(&mut self) -> f64 {
        self.least().as_nanos() as f64 / (self.1 as f64 * self.0.calls as f64)
    }
}

/// Answers each row number on stdin with our time, the peer's, and whether the functions are equal.
#[cfg(feature = "peers")]
fn serve() -> Result<(), Box<dyn Error>> {
    let mut rows = std::collections::HashMap::new();
    for line in std::io::stdin().lines() {
        let row: usize = line?.parse()?;
        let (ours, peer, is_same) = rows.entry(row).or_insert_with(|| {
            let (peer, is_same) = hashloom_benches::peers::workload(&CONTESTS[row]);
            (Stopwatch::new(CONTESTS[row].ours()), Stopwatch::new(peer), is_same)
        });
        println!("{} {} {is_same}", ours.ns_per_call(), peer.ns_per_call());
    }
    Ok(())
}

#[cfg(not(feature = "peers"))]
fn serve() -> Result<(), Box<dyn Error>> {
    Err("--serve needs the `peers` feature".into())
}

/// The least times of one row.
#[derive(Clone, Copy)]
struct Times {
    default: f64,
    native: f64,
    peer: f64,
    is_same_function: bool,
}

fn measure(rows: &[usize]) -> Result<Vec<Times>, Box<dyn Error>> {
    let mut server = Command::new(env!("CARGO"))
        .args(["run", "--release", "-p", "hashloom-benches", "--bin", "peers"])
        .args(["--features", "peers", "--target-dir", "target/native", "--", "--serve"])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
        .env("RUSTFLAGS", "-C target-cpu=native")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut requests = server.stdin.take().ok_or("no pipe")?;
    let mut answers = BufReader::new(server.stdout.take().ok_or("no pipe")?).lines();

    let mut ours: Vec<_> = rows.iter().map(|&row| Stopwatch::new(CONTESTS[row].ours())).collect();
    let never = f64::INFINITY;
    let unmeasured = Times { default: never, native: never, peer: never, is_same_function: false };
    let mut times = vec![unmeasured; rows.len()];
    for _ in 0..TURNS {
        for ((row, ours), times) in rows.iter().zip(&mut ours).zip(&mut times) {
            writeln!(requests, "{row}")?;
            let answer = answers.next().ok_or("the build with the peers failed; see above")??;
            let [native, peer, is_same] = answer.split(' ').collect::<Vec<_>>()[..] else {
                return Err(format!("unexpected output: {answer}").into());
            };
            *times = Times {
                default: times.default.min(ours.ns_per_call()),
                native: times.native.min(native.parse()?),
                peer: times.peer.min(peer.parse()?),
                is_same_function: is_same.parse()?,
            };
        }
    }
    drop(requests);
    server.wait()?;
    Ok(times)
}

fn print_row(contest: &Contest, Times { default, native, peer, is_same_function }: Times) {
    let target = contest.target.map_or(String::new(), |target| {
        format!("{target:.1}{}", if peer / default < target { " missed" } else { "" })
    });
    let name = format!("{}{}", contest.peer, if is_same_function { "" } else { " *" });
    println!(
        "| {:38} | {default:7.0} | {native:7.0} | {name:19} | {peer:7.0} | {:5.2} | {target:10} |",
        contest.label(),
        peer / default,
    );
}

fn compare(pattern: &str) -> Result<(), Box<dyn Error>> {
    let rows: Vec<_> =
        (0..CONTESTS.len()).filter(|&row| CONTESTS[row].label().contains(pattern)).collect();
    if rows.is_empty() {
        return Err(format!("no row has `{pattern}` in its name").into());
    }
    if cfg!(debug_assertions) {
        return Err("timings need --release".into());
    }
    let times = measure(&rows)?;
    println!("Nanoseconds per call on one thread, with {:?}.\n", Extensions::active());
    println!(
        "| {:38} | Default |  Native | {:19} |    Peer | Ratio | Target     |",
        "Function", "Crate"
    );
    println!("|{:-<40}|--------:|--------:|{:-<21}|--------:|------:|------------|", "", "");
    rows.iter().zip(times).for_each(|(&row, times)| print_row(&CONTESTS[row], times));
    println!("\nDefault is hashloom with no flags. Native and Peer have -C target-cpu=native.");
    println!("Ratio is Peer over Default. The outputs were checked to agree, except where a star");
    println!("marks other constants, another matrix or another hash.");
    Ok(())
}

fn main() -> ExitCode {
    let argument = std::env::args().nth(1).unwrap_or_default();
    let result = if argument == "--serve" { serve() } else { compare(&argument) };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
