//! How a table is measured.

use std::cell::{self, OnceCell, RefCell};
use std::collections::HashMap;
use std::str::FromStr;
use std::time::Duration;

use hashloom_catalogue::catalogue;
use hashloom_catalogue::host::Host;
use hashloom_catalogue::subject::Subject;
use hashloom_circuits::internal::bench::{Measurement, Runs, Size};
use hashloom_circuits::{Backend, Error, Settings};
use hashloom_native::instances::Mode;
use hashloom_native::internal::AnyInstance;

use super::reading::Reading;
use super::table::{Cell, Gap, Table, judge};
use super::{algebraic, claims};

/// One [`Reading`] for each quantity of the row with these keys.
type Measure = fn(&Run, &[&str]) -> Result<Vec<Reading>, Error>;

/// How to measure one table.
pub struct Plan {
    /// The name of the table.
    pub name: &'static str,
    pub(super) title: &'static str,
    /// The document, and the place in it.
    pub(super) source: [&'static str; 2],
    pub(super) method: &'static str,
    /// What is smaller in a quick run.
    pub(super) when_quick: &'static str,
    /// CSV with the rows' keys and then their published figures. An empty cell has none, `?` has one
    /// that our copy of the document lost, and `-` is no cell. `measure` never sees the figures.
    pub(super) published: &'static str,
    /// The number of leading columns that are keys.
    pub(super) keys: usize,
    /// Times are ranked among the rows that share this many leading keys.
    pub(super) ranked_within: usize,
    /// Why times may rank otherwise here, unless a reading has a reason of its own.
    pub(super) reordered: &'static str,
    /// The parts of the table that are not reproduced, each with its reason.
    pub(super) gaps: &'static [[&'static str; 2]],
    pub(super) needs: Option<Backend>,
    /// How often a quick run and a full one go through the rows. Each pass gives one sample of each
    /// time, so a change in the machine's load shows in the spreads and does not favour one row.
    pub(super) passes: [usize; 2],
    /// About how long a quick run and a full one take on two cores, to estimate the time left.
    pub(super) seconds: [f64; 2],
    pub(super) measure: Measure,
}

impl Plan {
    /// What most plans share.
    pub(super) const USUAL: Self = Self {
        name: "",
        title: "",
        source: [""; 2],
        method: "",
        when_quick: "This table is the same in a full run.",
        published: "",
        keys: 1,
        ranked_within: 0,
        reordered: "",
        gaps: &[],
        needs: None,
        passes: [1; 2],
        seconds: [0.1; 2],
        measure: |_, _| Ok(Vec::new()),
    };

    /// What the plans with native times share.
    pub(super) const TIMED: Self =
        Self { passes: [3, 5], when_quick: "Each time has 3 samples and not 5.", ..Self::USUAL };

    /// Fails, saying how to get it, if this build lacks the backend that the table needs.
    pub fn check_built(&self) -> Result<(), Error> {
        self.needs.map_or(Ok(()), Backend::check_built)
    }

    fn passes(&self, run: &Run) -> usize {
        self.passes[usize::from(!run.quick)]
    }

    /// Its rows, once for each pass.
    pub fn steps(&self, run: &Run) -> usize {
        (self.published.lines().count() - 1) * self.passes(run)
    }

    /// About how long one step takes.
    pub fn step_seconds(&self, run: &Run) -> f64 {
        self.seconds[usize::from(!run.quick)] / self.steps(run) as f64
    }

    /// Measures the table, and calls `announce` before each step.
    pub fn run(&self, run: &Run, mut announce: impl FnMut(&str)) -> Result<Table, Error> {
        let lines: Vec<Vec<_>> =
            self.published.lines().map(|line| line.split(',').collect()).collect();
        let (keys, quantities) = lines[0].split_at(self.keys);
        let mut samples = vec![vec![Vec::new(); quantities.len()]; lines.len() - 1];
        for pass in 0..self.passes(run) {
            run.pass.set(pass);
            for (line, samples) in lines[1..].iter().zip(&mut samples) {
                let (row, figures) = line.split_at(self.keys);
                let label = format!("{}: {}", self.name, row.join(" ").trim());
                announce(&label);
                let readings = (self.measure)(run, row).map_err(|error| error.about(&label))?;
                assert_eq!([readings.len(), figures.len()], [quantities.len(); 2], "{label}");
                samples.iter_mut().zip(readings).for_each(|(all, reading)| all.push(reading));
            }
        }
        let mut cells = Vec::new();
        for (line, samples) in lines[1..].iter().zip(samples) {
            let (row, figures) = line.split_at(self.keys);
            for ((quantity, &figure), passes) in quantities.iter().zip(figures).zip(samples) {
                if figure != "-" {
                    cells.push(Cell::new(row, quantity, figure, Reading::of_passes(&passes)));
                }
            }
        }
        judge(&mut cells, self.ranked_within, self.reordered);
        let built = Backend::ALL.iter().filter(|backend| backend.is_built());
        let table = Table {
            format_version: Table::FORMAT_VERSION,
            table: self.name.into(),
            title: self.title.into(),
            source: format!("{}: {}", self.source[0], self.source[1]),
            method: self.method.into(),
            quick: run.quick,
            quick_note: run.quick.then(|| self.when_quick.into()),
            machine: Host::this(),
            backends: built.map(|backend| backend.name().into()).collect(),
            keys: keys.iter().map(ToString::to_string).collect(),
            conclusions: Vec::new(),
            results: cells,
            not_reproduced: self.gaps.iter().map(|[what, why]| Gap::new(what, why)).collect(),
            is_earlier: false,
        };
        Ok(Table { conclusions: claims::conclusions(&table), ..table })
    }
}

/// A key of a row that is a number.
pub(super) fn number<T: FromStr>(key: &str) -> T {
    key.parse().unwrap_or_else(|_| panic!("the key {key:?} of a built-in table is a number"))
}

/// What the tables of one run share.
pub struct Run {
    pub(crate) quick: bool,
    /// Some tables read other figures from the same proofs.
    proved: RefCell<HashMap<String, Measurement>>,
    /// The pass that the present table is in.
    pass: cell::Cell<usize>,
    /// Whether MPyC is installed, or else how to get it.
    pub(super) mpyc: OnceCell<Result<(), String>>,
    /// The same for Singular.
    singular: OnceCell<Result<(), String>>,
}

impl Run {
    /// A `quick` run has smaller sizes and fewer samples.
    pub fn new(quick: bool) -> Self {
        let (proved, pass, mpyc, singular) = Default::default();
        Self { quick, proved, pass, mpyc, singular }
    }

    /// The numbers that a script for Singular prints, or else why there are none.
    pub(super) fn solve<const N: usize>(
        &self,
        is_in_reach: bool,
        script: &str,
    ) -> Result<Result<[usize; N], String>, Error> {
        if let Err(how) = self.singular.get_or_init(algebraic::check_installed) {
            return Ok(Err(how.clone()));
        }
        if !is_in_reach {
            return Ok(Err("This system is too large for a run of this length.".into()));
        }
        let seconds = if self.quick { 10 } else { 120 };
        let numbers = algebraic::solve(script, Duration::from_secs(seconds))?;
        Ok(numbers.ok_or_else(|| format!("Singular did not finish in {seconds} s.")))
    }

    pub(super) fn settings(&self, layout: Option<&str>) -> Settings {
        layout
            .into_iter()
            .fold(Settings::default(), Settings::with_layout)
            .with_zero_knowledge(false)
    }

    pub(super) fn runs(&self) -> Runs {
        let (most, seconds) = if self.quick { (3, 1) } else { (5, 10) };
        Runs::UpTo(most, Duration::from_secs(seconds))
    }

    /// Proves and verifies a chain of calls of the subject with this name, several times.
    pub(super) fn prove(
        &self,
        (name, subject): (&str, &dyn Subject),
        backend: Backend,
        layout: Option<&str>,
        size: Option<Size>,
    ) -> Result<Measurement, Error> {
        self.remembered(format!("{name} {backend:?} {layout:?} {size:?}"), || {
            subject.bench(backend, &self.settings(layout), size, self.runs())
        })
    }

    /// Sets up, proves and verifies one call once in each pass, so that the samples of rows alternate.
    pub(super) fn set_up_and_prove(
        &self,
        (name, subject): (&str, &dyn Subject),
        backend: Backend,
        layout: Option<&str>,
    ) -> Result<Measurement, Error> {
        self.remembered(format!("{name} {backend:?} {layout:?} pass {}", self.pass.get()), || {
            subject.bench(backend, &self.settings(layout), Some(Size::Count(1)), Runs::One)
        })
    }

    fn remembered(
        &self,
        key: String,
        bench: impl FnOnce() -> Result<Measurement, Error>,
    ) -> Result<Measurement, Error> {
        if let Some(known) = self.proved.borrow().get(&key) {
            return Ok(known.clone());
        }
        let measurement = verified(bench()?)?;
        self.proved.borrow_mut().insert(key, measurement.clone());
        Ok(measurement)
    }
}

/// The time to prove, for each call.
pub(super) fn proving(cost: &Measurement) -> Reading {
    let each = |ms: f64| ms / cost.count as f64;
    Reading::of_median(each(cost.prove_ms), cost.prove_spread.map(each))
}

pub(super) fn verifying(cost: &Measurement) -> Reading {
    Reading::of_median(cost.verify_ms, cost.verify_spread)
}

/// A time counts only if its proofs verified.
pub(super) fn verified(measurement: Measurement) -> Result<Measurement, Error> {
    let failure = || Error::Failed("a proof did not verify".into());
    Some(measurement).filter(|it| it.verified).ok_or_else(failure)
}

/// The instance that a row names by its family, arity and mode.
pub(super) fn instance(row: &[&str]) -> Result<AnyInstance, Error> {
    let mode = Mode::ALL.iter().copied().find(|mode| mode.name() == row[2]);
    catalogue::find(row[0])?.in_mode(mode, Some(number(row[1])))
}
