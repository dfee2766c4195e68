//! `hashloom certify --r1cs`, for a circuit from circom.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use hashloom_catalogue::text;
use hashloom_circuits::internal::circom::{self, Circuit, MAX_FILE_BYTES, R1cs, Signals};
use hashloom_circuits::internal::files;
use hashloom_circuits::{Counterexample, Error, NotProved, Verdict};
use hashloom_native::{Bls12_377, Bls12_381, Bn254, Field, Goldilocks, Grumpkin, Pallas, Vesta};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::output::{self, Format, Heading, row};

/// The files of a counterexample, and the first line of the last.
const FILES: [&str; 3] = ["first.wtns", "second.wtns", "signals.csv"];
const CSV_HEADER: &str = "signal,role,first,second\n";

const HEADINGS: &[Heading] = &[("constraints", "constraints"), ("verdict", "verdict")];

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "A circuit from circom")]
pub(super) struct Circom {
    /// Certify the constraints in this .r1cs file, and not the gadgets
    #[arg(long, value_name = "FILE", requires = "wtns")]
    #[arg(conflicts_with_all = ["patterns", "backend", "layout", "trees", "drop_each"])]
    r1cs: Option<PathBuf>,
    /// A .wtns file with one witness that satisfies them
    #[arg(long, value_name = "FILE", requires = "r1cs")]
    wtns: Option<PathBuf>,
    /// The .sym file, which names the signals
    #[arg(long, value_name = "FILE", requires = "r1cs")]
    sym: Option<PathBuf>,
    /// Write a counterexample to first.wtns, second.wtns and signals.csv in this folder
    #[arg(long, value_name = "DIR", requires = "r1cs")]
    counterexample: Option<PathBuf>,
    /// Ask only whether these signals determine the outputs. Each is a name or a wire's number
    #[arg(long, value_name = "SIGNAL", value_delimiter = ',', requires = "r1cs")]
    inputs: Option<Vec<String>>,
    /// Ask only whether the inputs determine these signals
    #[arg(long, value_name = "SIGNAL", value_delimiter = ',', requires = "r1cs")]
    outputs: Option<Vec<String>>,
    /// Give up after so many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 300, requires = "r1cs")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

/// What the certifier found.
struct Finding {
    constraints: usize,
    verdict: Verdict,
    /// Why a counterexample may not be one for the source.
    doubt: Option<String>,
    /// The content of each of the [`FILES`], if there is a counterexample.
    files: Option<[Vec<u8>; 3]>,
}

impl Circom {
    pub(super) fn is_wanted(&self) -> bool {
        self.r1cs.is_some()
    }

    pub(super) fn run(self, format: Format) -> Result<(), Error> {
        self.counterexample.iter().try_for_each(|folder| self.check_folder(folder))?;
        let Finding { constraints, verdict, doubt, files } = self.find_in_time()?;
        let (word, message) = match (&verdict, doubt) {
            (Verdict::Certified(_), _) => ("certified", verdict.to_string()),
            (Verdict::Refuted(_), None) => ("refuted", verdict.to_string()),
            (Verdict::Refuted(found), Some(doubt)) => {
                ("not proved", format!("not proved: {found}, but {doubt}"))
            }
            (Verdict::NotProved(_), _) => ("not proved", verdict.to_string()),
        };
        if format == Format::Table {
            output::print_lines(&[message])?;
        } else {
            let fields = json!({ "constraints": constraints, "verdict": word, "message": message });
            format.print(&[row(fields, ())], &[HEADINGS], json!({}))?;
        }
        match (&self.counterexample, files) {
            (Some(folder), Some(files)) => self.save(folder, files)?,
            (None, Some(_)) => output::note("add --counterexample DIR to get the two witnesses"),
            _ => {}
        }
        verdict
            .is_certified()
            .then_some(())
            .ok_or_else(|| Error::failed("the circuit is not certified"))
    }

    /// The search stops itself between its steps. One step can be long, so nobody waits for that.
    fn find_in_time(&self) -> Result<Finding, Error> {
        let limit = Duration::from_secs(self.timeout.into());
        let (start, arguments, (sender, receiver)) =
            (Instant::now(), self.clone(), mpsc::channel());
        let work = move || drop(sender.send(arguments.find(&|| start.elapsed() > limit)));
        let worker = thread::Builder::new().spawn(work).map_err(Error::failed)?;
        match receiver.recv_timeout(limit) {
            Ok(Ok(Finding { verdict: Verdict::NotProved(NotProved::OutOfTime), .. }))
            | Err(RecvTimeoutError::Timeout) => Err(Error::Failed(format!(
                "not proved: there is no verdict after {} s, and --timeout gives it longer",
                self.timeout
            ))),
            Ok(finding) => finding,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"))
            }
        }
    }

    fn find(&self, is_late: &dyn Fn() -> bool) -> Result<Finding, Error> {
        let read = |path: &Option<PathBuf>| {
            path.as_ref().map(|it| files::read(it, MAX_FILE_BYTES)).transpose()
        };
        let bytes = read(&self.r1cs)?.unwrap_or_default();
        let r1cs = R1cs::new(&bytes)?;
        let fields = [
            r1cs.is_over::<Bn254>().then_some(Self::find_in::<Bn254> as FindIn),
            r1cs.is_over::<Bls12_381>().then_some(Self::find_in::<Bls12_381>),
            r1cs.is_over::<Bls12_377>().then_some(Self::find_in::<Bls12_377>),
            r1cs.is_over::<Goldilocks>().then_some(Self::find_in::<Goldilocks>),
            r1cs.is_over::<Grumpkin>().then_some(Self::find_in::<Grumpkin>),
            r1cs.is_over::<Pallas>().then_some(Self::find_in::<Pallas>),
            r1cs.is_over::<Vesta>().then_some(Self::find_in::<Vesta>),
        ];
        let find_in = fields.into_iter().flatten().next().ok_or_else(|| {
            Error::BadInput("the .r1cs has another prime than circom's bn128, bls12381, bls12377, goldilocks, grumpkin, pallas and vesta".into())
        })?;
        let (sym, wtns) = (read(&self.sym)?, read(&self.wtns)?.unwrap_or_default());
        find_in(self, &Signals::new(&r1cs, sym.as_deref())?, &wtns, is_late)
    }

    fn find_in<F: Field>(
        &self,
        signals: &Signals<'_>,
        wtns: &[u8],
        is_late: &dyn Fn() -> bool,
    ) -> Result<Finding, Error> {
        let [inputs, outputs] =
            [&self.inputs, &self.outputs].map(|it| it.as_ref().map(|it| signals.find(it)));
        let (inputs, outputs) = (inputs.transpose()?, outputs.transpose()?);
        let circuit = Circuit::<F>::new(signals, wtns)?;
        let verdict = circuit.verdict(inputs, outputs, is_late);

        // The file does not tell an unused input from one that was replaced by a sum of other signals.
        let (lost, first) = signals.lost_inputs();
        let doubt = (lost > 0 && self.inputs.is_none()).then(|| {
            let example = first.map(|it| format!(", such as {it}")).unwrap_or_default();
            format!("they may differ in an input that circom has optimised away{example}: compile with --O0, or make the inputs public")
        });
        let files =
            if let Verdict::Refuted(found) = &verdict { contents::<F>(found) } else { None };
        Ok(Finding { constraints: circuit.constraints().len(), verdict, doubt, files })
    }

    /// Fails unless each file of a counterexample is absent, or is from an earlier one.
    fn check_folder(&self, folder: &Path) -> Result<(), Error> {
        match folder.ancestors().find(|it| it.symlink_metadata().is_ok()) {
            Some(found) if !found.is_dir() => {
                return Err(files::unwritable(found, &"it is no folder"));
            }
            Some(found) if found == folder => {}
            _ => return Ok(()),
        }
        let sources = [&self.r1cs, &self.wtns, &self.sym].into_iter().flatten();
        let sources = Vec::from_iter(sources.map(PathBuf::as_path));
        let [.., table] = FILES.map(|name| folder.join(name));
        let content = |path: &Path| files::read(path, MAX_FILE_BYTES).unwrap_or_default();
        // An earlier table has the digests of its witnesses.
        let old = String::from_utf8(content(&table)).ok().filter(|it| it.starts_with(CSV_HEADER));
        FILES.map(|name| folder.join(name)).iter().rev().try_for_each(|path| {
            files::check_writable(path, &sources)?;
            let is_ours = || {
                old.as_ref()
                    .is_some_and(|old| *path == table || old.contains(&digest(&content(path))))
            };
            files::check_replaceable(path, "an earlier counterexample", is_ours)
        })
    }

    /// The files are for their owner alone, since they may hold the given witness.
    fn save(&self, folder: &Path, contents: [Vec<u8>; 3]) -> Result<(), Error> {
        fs::create_dir_all(folder).map_err(|error| files::unwritable(folder, &error))?;
        self.check_folder(folder)?;
        for (path, bytes) in FILES.map(|name| folder.join(name)).iter().zip(contents).rev() {
            files::write_privately(path, &bytes)
                .map_err(|error| files::unwritable(path, &error))?;
        }
        output::note(format_args!("the two witnesses are in {}", folder.display()));
        Ok(())
    }
}

type FindIn = fn(&Circom, &Signals<'_>, &[u8], &dyn Fn() -> bool) -> Result<Finding, Error>;

/// Both witnesses, and a table of the inputs and of the outputs that differ.
fn contents<F: Field>(found: &Counterexample) -> Option<[Vec<u8>; 3]> {
    let inputs = found.inputs::<F>()?.into_iter().map(|(name, value)| (name, "input", [value; 2]));
    let outputs = found.outputs::<F>()?.into_iter().map(|(name, values)| (name, "output", values));
    let [first, second] = found.witnesses::<F>()?.map(|it| circom::write_wtns(&it));
    let mut table = csv::Writer::from_writer(Vec::from(CSV_HEADER));
    table.write_record(["", "SHA-256 of the file", &digest(&first), &digest(&second)]).ok()?;
    for (name, role, [first, second]) in inputs.chain(outputs) {
        table
            .write_record([
                text::csv_cell(name),
                role.into(),
                first.to_string(),
                second.to_string(),
            ])
            .ok()?;
    }
    Some([first, second, table.into_inner().ok()?])
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
