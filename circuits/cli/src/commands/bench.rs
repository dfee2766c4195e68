//! `hashloom bench`.

use std::num::NonZeroUsize;
use std::time::Duration;

use hashloom_catalogue::catalogue::Entry;
use hashloom_catalogue::chain::{self, Baseline};
use hashloom_catalogue::host::Host;
use hashloom_circuits::internal::bench::{Measurement, Runs, Size};
use hashloom_circuits::internal::memory;
use hashloom_circuits::{Backend, Error, Settings};
use hashloom_native::Kernel;
use serde_json::{Value, json};

use super::bench_shape::{Shape, Variant};
use super::output::{self, Format, Heading, Progress, Record, row};
use super::selection;
use super::srs::Srs;

/// One hash of each kind on each proof system, in under a minute.
const REPRESENTATIVE: &[&str] = &[
    "skyscraper2-bn254-t2",
    "skyscraper2-pallas-t2",
    "poseidon-bn254-t3",
    "poseidon-pallas-t3",
    "poseidon2-pallas-t3",
    "rescue-prime-pallas-t3",
    "poseidon-goldilocks-t12",
    "poseidon2-goldilocks-t12",
    "rpo-goldilocks-t12",
    "monolith-goldilocks-t12",
    "poseidon2-koalabear-t16",
];

/// At least two, since one time has no spread.
const RUNS: Runs = Runs::UpTo(5, Duration::from_secs(10));

const NATIVE_HEADINGS: &[Heading] = &[
    ("instance", "instance"),
    ("backend", "backend"),
    ("ns_per_call", "ns/call"),
    ("kernel", "kernel"),
    ("ns_per_call_batch", "ns/call in a batch"),
    ("batch_kernel", "its kernel"),
];

const CIRCUIT_HEADINGS: &[Heading] = &[
    ("instance", "instance"),
    ("backend", "backend"),
    ("layout", "layout"),
    ("count", "count"),
    ("k", "k"),
    ("rows", "rows"),
    ("rows_per_hash", "rows/hash"),
    ("columns", "columns"),
    ("constraints", "constraints"),
    ("lookups", "lookups"),
    ("zero_knowledge", "zk"),
    ("conjectured_bits", "conj. bits"),
    ("prove_ms", "prove ms"),
    ("prove_spread_percent", "spread %"),
    ("prove_ms_per_hash", "ms/hash"),
    ("verify_ms", "verify ms"),
    ("proof_bytes", "proof bytes"),
    ("peak_memory_mib", "peak MiB"),
    ("verified", "verified"),
];

const TREE_HEADINGS: &[Heading] = &[
    ("instance", "instance"),
    ("backend", "backend"),
    ("layout", "layout"),
    ("arity", "arity"),
    ("depth", "depth"),
    ("prove_ms_per_count", "ms/path"),
    ("count", "paths"),
    ("proof_bytes", "proof bytes"),
    ("verify_ms", "verify ms"),
    ("zero_knowledge", "zk"),
    ("conjectured_bits", "conj. bits"),
];

const PREIMAGE_HEADINGS: &[Heading] = &[
    ("instance", "instance"),
    ("backend", "backend"),
    ("layout", "layout"),
    ("length", "words"),
    ("prove_ms_per_count", "ms/message"),
    ("count", "messages"),
    ("proof_bytes", "proof bytes"),
    ("verify_ms", "verify ms"),
    ("zero_knowledge", "zk"),
    ("conjectured_bits", "conj. bits"),
];

#[derive(Debug, clap::Args)]
pub(super) struct Bench {
    /// Names of instances, or globs [default: a representative set]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    /// The backends [default: native, halo2, plonky2, plonky3]
    #[arg(long, value_name = "B", value_parser = super::names::backend(), ignore_case = true, value_delimiter = ',')]
    backend: Vec<Backend>,
    /// The layouts. On Halo2 narrow, balanced, wide or packed, with -16 after the first three for
    /// 16-bit tables; on Plonky2 gate, basic or gate-monolith [default: balanced, gate]
    #[arg(long, value_name = "L", value_delimiter = ',')]
    layout: Vec<String>,
    /// Chain this many calls, or prove this many statements
    #[arg(long, value_name = "N", conflicts_with = "fill")]
    count: Option<NonZeroUsize>,
    /// Take as many as fit in 2^K rows [default: 10, or what the tables need]
    #[arg(long, value_name = "K")]
    fill: Option<u32>,
    /// Add a chain of the Poseidon of halo2_gadgets, halo2-base or Plonky2, and Plonky3's AIRs for
    /// Poseidon2, BLAKE3, SHA-256 and Keccak, at the same size
    #[arg(long)]
    baseline: bool,
    /// Measure only proofs that hide the witness, which leaves plonky2 out and blinds plonky3 and dusk
    #[arg(long)]
    zk: bool,
    #[command(flatten)]
    srs: Srs,
    #[command(flatten)]
    shape: Shape,
    /// Use no native kernels newer than this family [default: the fastest here]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = super::names::kernel())]
    kernel: Option<Kernel>,
    /// How to print the results
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

impl Bench {
    pub(super) fn run(mut self) -> Result<(), Error> {
        if self.patterns.is_empty() {
            self.patterns = REPRESENTATIVE.iter().map(ToString::to_string).collect();
        }
        let is_chain = self.shape.is_chain();
        if !is_chain && self.backend.contains(&Backend::Native) {
            return Err(Error::BadInput("the native backend proves no --statement".into()));
        }
        if self.zk && self.backend.contains(&Backend::Plonky2) {
            return Err(Error::BadInput(
                "plonky2's proofs do not hide the witness: leave out --zk".into(),
            ));
        }
        let mut usual = vec![Backend::Native, Backend::Halo2, Backend::Plonky2, Backend::Plonky3];
        usual.retain(|&it| {
            (is_chain || it != Backend::Native) && !(self.zk && it == Backend::Plonky2)
        });
        let pairs = selection::pairs(&self.patterns, &self.backend, &usual)?;
        self.layout.iter().try_for_each(|layout| selection::check_layout(&pairs, Some(layout)))?;
        let tasks = self.tasks(&pairs)?;
        let is_used = |backend| tasks.iter().any(|task| task.backend == backend);
        self.warn(&tasks);
        let backends = Backend::ALL.iter().copied().filter(|&it| self.baseline && is_used(it));
        let baselines = Vec::from_iter(backends.flat_map(Baseline::all_of));
        if self.baseline && baselines.is_empty() {
            output::warn("only halo2, halo2-kzg, plonky2 and plonky3 have a baseline");
        }
        self.kernel.map_or(Ok(()), Kernel::force)?;

        let progress = Progress::new(tasks.len() + baselines.len());
        let mut rows = Vec::new();
        let ours = tasks.iter().map(|task| {
            let label = format!("{} on {}", task.entry.name, task.backend.name());
            progress.step(label, || self.measure(task))
        });
        let theirs = baselines.iter().map(|baseline| {
            let (name, settings) = (baseline.name(), self.settings(None));
            // A count of statements says nothing of how long the baseline's chain should be.
            let size = self.size().filter(|size| is_chain || matches!(size, Size::Fill(_)));
            progress.step(name.clone(), || {
                self.circuit_row(&name, baseline.backend, || {
                    baseline.measure(&settings, size, RUNS)
                })
            })
        });
        let outcome = ours.chain(theirs).try_for_each(|row| row.map(|row| rows.push(row)));
        drop(progress);

        if !is_chain && matches!(self.format, Format::Table | Format::Markdown) {
            let time = |row: &Record| row["prove_ms_per_count"].as_f64().unwrap_or_default();
            rows.sort_by(|left, right| time(left).total_cmp(&time(right)));
        }
        // What was measured before an error is still worth having.
        if !rows.is_empty() {
            let tables = [NATIVE_HEADINGS, TREE_HEADINGS, PREIMAGE_HEADINGS, CIRCUIT_HEADINGS];
            self.format.print(&rows, &tables, json!(Host::this()))?;
        }
        outcome?;
        match rows.iter().find(|row| row.get("verified") == Some(&Value::Bool(false))) {
            Some(row) => {
                Err(Error::Failed(format!("a proof of {} did not verify", row["instance"])))
            }
            None => Ok(()),
        }
    }

    /// Each pair in each variant and layout. Those that a hash lacks are left out with a warning,
    /// unless that leaves none.
    fn tasks(&self, pairs: &[(&'static Entry, Backend)]) -> Result<Vec<Task<'_>>, Error> {
        self.shape.check(pairs)?;
        let (mut tasks, mut refusals) = (Vec::new(), Vec::new());
        for &(entry, backend) in pairs {
            let has = |layout: &&str| {
                backend.layout(Some(layout)).is_ok_and(|layout| entry.subject().has_layout(layout))
            };
            let mut layouts: Vec<_> =
                self.layout.iter().map(String::as_str).filter(has).map(Some).collect();
            if layouts.is_empty() {
                layouts.push(None);
            }
            for variant in self.shape.variants(entry) {
                match variant {
                    Ok(variant) => tasks.extend(layouts.iter().map(|&layout| Task {
                        entry,
                        backend,
                        layout,
                        variant,
                    })),
                    Err(error) => refusals.push(error),
                }
            }
        }
        if tasks.is_empty() && !refusals.is_empty() {
            return Err(refusals.swap_remove(0));
        }
        refusals.iter().for_each(|error| output::warn(format_args!("left out: {error}")));
        Ok(tasks)
    }

    fn warn(&self, tasks: &[Task<'_>]) {
        tasks
            .chunk_by(|a, b| a.entry.name == b.entry.name)
            .for_each(|same| output::warn_if_weak(same[0].entry));
        for &backend in Backend::ALL.iter() {
            let is_used = tasks.iter().any(|task| task.backend == backend);
            if is_used && self.has_insecure_setup(backend) == Some(true) {
                let name = backend.name();
                output::warn(format_args!(
                    "{name} runs on an insecure setup, which is fit for benchmarks only"
                ));
            }
        }
    }

    /// A backend that needs no setup has no answer.
    fn has_insecure_setup(&self, backend: Backend) -> Option<bool> {
        match backend {
            Backend::Halo2Kzg => Some(self.srs.path.is_none() || self.srs.trust_srs),
            _ => backend.is_arithmetic().then_some(true),
        }
    }

    fn size(&self) -> Option<Size> {
        self.count.map(|count| Size::Count(count.get())).or(self.fill.map(Size::Fill))
    }

    fn settings(&self, layout: Option<&str>) -> Settings {
        self.srs.settings(layout).with_zero_knowledge(self.zk)
    }

    fn measure(
        &self,
        &Task { entry, backend, layout, variant }: &Task<'_>,
    ) -> Result<Record, Error> {
        let mut record = if backend == Backend::Native {
            let timing = variant.subject.time_natively()?;
            row(json!({ "instance": entry.name, "backend": backend.name() }), timing)
        } else {
            let (settings, size) = (self.settings(layout), self.size());
            self.circuit_row(entry.name, backend, || match variant.workload {
                None => variant.subject.bench(backend, &settings, size, RUNS),
                Some(items) => chain::measure_items(items, backend, &settings, size, RUNS),
            })?
        };
        record.extend(variant.fields());
        Ok(record)
    }

    fn circuit_row(
        &self,
        instance: &str,
        backend: Backend,
        measure: impl FnOnce() -> Result<Measurement, Error>,
    ) -> Result<Record, Error> {
        let (cost, peak_bytes) = memory::peak(measure);
        let cost = cost.map_err(|error| error.about(instance))?;
        let ([prove_min, prove_max], [verify_min, verify_max]) =
            (cost.prove_spread, cost.verify_spread);
        let mut record = row(json!({ "instance": instance, "backend": backend.name() }), &cost);
        // New fields come last, since scripts read CSV by position.
        record.shift_remove("conjectured_bits");
        record.insert("prove_ms_per_hash".into(), (cost.prove_ms / cost.hashes as f64).into());
        record.extend(
            self.has_insecure_setup(backend).map(|it| ("insecure_setup".into(), it.into())),
        );
        Ok(row(
            record.into(),
            json!({
                "hashes": cost.hashes,
                "prove_ms_per_count": cost.prove_ms / cost.count as f64,
                "prove_ms_min": prove_min,
                "prove_ms_max": prove_max,
                "prove_spread_percent": 100.0 * (prove_max - prove_min) / cost.prove_ms,
                "verify_ms_min": verify_min,
                "verify_ms_max": verify_max,
                "peak_memory_mib": peak_bytes.map(|bytes| bytes.div_ceil(1 << 20)),
                "conjectured_bits": cost.conjectured_bits,
            }),
        ))
    }
}

/// What one row measures.
struct Task<'a> {
    entry: &'static Entry,
    backend: Backend,
    layout: Option<&'a str>,
    variant: Variant,
}
