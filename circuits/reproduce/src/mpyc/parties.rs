//! The three processes, each of which runs `party.py`.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use hashloom_circuits::Error;
use hashloom_native::P127;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::schedule::{Schedule, integer};
use crate::reading::NEEDS_PROGRAM;

const PARTIES: usize = 3;
/// The longest row takes a few minutes on a busy machine.
const PATIENCE: Duration = Duration::from_secs(600);
const HOW_TO_INSTALL: &str = "Python 3.10 or later with MPyC. Run `python3 -m venv \
    mpc && mpc/bin/pip install mpyc==0.11`, and set HASHLOOM_PYTHON to mpc/bin/python.";

/// What a schedule cost. Each figure is that of the party with the most.
pub(crate) struct Cost {
    pub(crate) rounds: usize,
    pub(crate) bytes: usize,
    pub(crate) milliseconds: f64,
}

#[derive(Serialize)]
struct Job<'a> {
    ports: &'a [u16],
    secrets: Option<&'a [u128]>,
    /// How many seconds each message is held back.
    delay: f64,
}

#[derive(Deserialize)]
struct Report {
    rounds: usize,
    bytes: usize,
    milliseconds: f64,
    outputs: Vec<u128>,
}

/// Fails, saying how to get them, unless Python and MPyC are there.
pub(crate) fn check_installed() -> Result<(), String> {
    let ports = Parties::start(1, "").and_then(|parties| parties.lines::<u16>());
    ports.map(drop).map_err(|cause| format!("{NEEDS_PROGRAM} {HOW_TO_INSTALL} ({cause})"))
}

/// Runs the schedule on shares of `secrets`, where each message takes `delay` to arrive. It fails
/// unless every party opens `expected`.
pub(crate) fn run(
    schedule: &Schedule,
    [secrets, expected]: [&[P127]; 2],
    delay: Duration,
) -> Result<Cost, Error> {
    let [secrets, expected] =
        [secrets, expected].map(|it| Vec::from_iter(it.iter().copied().map(integer)));
    let reports =
        exchange(schedule, &secrets, delay).map_err(|it| Error::failed(it).about("MPyC"))?;
    if reports.iter().any(|it| it.outputs != expected) {
        return Err(Error::failed("the parties opened another output than the native one"));
    }
    let most = |figure: fn(&Report) -> usize| reports.iter().map(figure).max().unwrap_or(0);
    let milliseconds = reports.iter().map(|it| it.milliseconds).fold(0.0, f64::max);
    Ok(Cost { rounds: most(|it| it.rounds), bytes: most(|it| it.bytes), milliseconds })
}

fn exchange(schedule: &Schedule, secrets: &[u128], delay: Duration) -> io::Result<Vec<Report>> {
    let mut parties = Parties::start(PARTIES, &serde_json::to_string(schedule)?)?;
    let ports = parties.lines()?;
    for (number, child) in parties.children.iter_mut().enumerate() {
        let secrets = (number == 0).then_some(secrets);
        let job = Job { ports: &ports, secrets, delay: delay.as_secs_f64() };
        let input = child.stdin.as_mut().expect("the input is piped");
        writeln!(input, "{}", serde_json::to_string(&job)?)?;
    }
    parties.lines()
}

/// The processes end when this is dropped.
struct Parties {
    children: Vec<Child>,
    /// A party's number and its next line, or `None` once it has ended.
    output: Receiver<(usize, Option<String>)>,
    folder: TempDir,
}

impl Parties {
    fn start(count: usize, schedule: &str) -> io::Result<Self> {
        // Python imports from the folder of its script, so that must hold nothing else.
        let (folder, (sender, output)) = (tempfile::tempdir()?, mpsc::channel());
        let [script, data] = ["party.py", "schedule.json"].map(|name| folder.path().join(name));
        fs::write(&script, include_str!("party.py"))?;
        fs::write(&data, schedule)?;
        let python = env::var_os("HASHLOOM_PYTHON").unwrap_or_else(|| OsString::from("python3"));
        let mut this = Self { children: Vec::new(), output, folder };
        for number in 0..count {
            let log = fs::File::create(this.folder.path().join(format!("{number}.log")))?;
            let mut command = Command::new(&python);
            command.arg(&script).arg(number.to_string()).arg(&data).env_remove("MPYC_NOPRSS");
            let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log).spawn();
            let mut child =
                child.map_err(|it| io::Error::other(format!("Python did not start: {it}")))?;
            let lines = BufReader::new(child.stdout.take().expect("the output is piped")).lines();
            this.children.push(child);
            let sender = sender.clone();
            thread::spawn(move || {
                let mut lines = lines.map_while(Result::ok).map(Some).chain([None]);
                lines.try_for_each(|line| sender.send((number, line)))
            });
        }
        Ok(this)
    }

    /// The next line of each party, as JSON.
    fn lines<T: DeserializeOwned>(&self) -> io::Result<Vec<T>> {
        let mut lines = Vec::new();
        for _ in &self.children {
            let silent = |_| io::Error::other("a party did not answer for ten minutes");
            match self.output.recv_timeout(PATIENCE).map_err(silent)? {
                (number, Some(line)) => lines.push((number, serde_json::from_str(&line)?)),
                (number, None) => {
                    let log = fs::read_to_string(self.folder.path().join(format!("{number}.log")))?;
                    let cause = log.lines().last().unwrap_or("a party ended early");
                    return Err(io::Error::other(format!("{cause:.200}")));
                }
            }
        }
        lines.sort_by_key(|line| line.0);
        Ok(lines.into_iter().map(|line| line.1).collect())
    }
}

impl Drop for Parties {
    fn drop(&mut self) {
        for child in &mut self.children {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
