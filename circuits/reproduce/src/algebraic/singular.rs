//! Running the computer algebra system Singular, under a time limit.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use hashloom_circuits::Error;

use crate::reading::NEEDS_PROGRAM;

/// `solve` also prints the processor's milliseconds, which other work on the machine hardly changes.
/// The alarm ends a Singular that has outlived hashloom.
const PRELUDE: &str = r#"system("--ticks-per-sec",1000);
system("alarm",SECONDS);
proc solve(ideal equations) {
  int start=timer; ideal basis=slimgb(equations); print(timer-start); return(basis);
}
proc highest(ideal polynomials) {
  int most; int n;
  for (n=1; n<=ncols(polynomials); n++) { most=max(most,deg(polynomials[n])); }
  return(most);
}
"#;

/// Fails, saying how to get it, unless Singular is there.
pub(crate) fn check_installed() -> Result<(), String> {
    let cause = match solve::<1>("print(1);", Duration::from_secs(60)) {
        Ok(Some(_)) => return Ok(()),
        Ok(None) => "it did not answer for a minute".into(),
        Err(error) => error.to_string(),
    };
    Err(format!(
        "{NEEDS_PROGRAM} Singular. On Debian, run `apt-get install --no-install-recommends \
         singular-ui singular-modules singular-data`. Set HASHLOOM_SINGULAR to the program if it is \
         not on the path. ({cause})"
    ))
}

/// The numbers that `script` prints, or `None` if it passes the limit. It may call `solve` for a
/// Gröbner basis, and `highest` for the highest degree in an ideal.
pub(crate) fn solve<const N: usize>(
    script: &str,
    limit: Duration,
) -> Result<Option<[usize; N]>, Error> {
    let numbers = |output: String| {
        let numbers: Option<Vec<_>> = output.split_whitespace().map(|it| it.parse().ok()).collect();
        let unexpected = || io::Error::other(format!("it printed {:?}", format!("{output:.200}")));
        numbers.and_then(|it| it.try_into().ok()).ok_or_else(unexpected)
    };
    let result = run(script, limit).and_then(|output| output.map(numbers).transpose());
    result.map_err(|cause| Error::failed(cause).about("Singular"))
}

fn run(script: &str, limit: Duration) -> io::Result<Option<String>> {
    let folder = tempfile::tempdir()?;
    let [input, output] = ["system.sing", "output"].map(|name| folder.path().join(name));
    let prelude = PRELUDE.replace("SECONDS", &(limit.as_secs() + 10).to_string());
    fs::write(&input, format!("{prelude}{script}\nquit;\n"))?;
    let program = env::var_os("HASHLOOM_SINGULAR").unwrap_or_else(|| OsString::from("Singular"));
    let (mut command, start) = (Command::new(program), Instant::now());
    command.args(["--quiet", "--no-rc", "--no-tty"]).arg(&input).stdout(fs::File::create(&output)?);
    let mut child = command.stdin(Stdio::null()).stderr(Stdio::null()).spawn()?;
    while child.try_wait()?.is_none() {
        if start.elapsed() > limit {
            return child.kill().and_then(|()| child.wait()).map(|_| None);
        }
        thread::sleep(Duration::from_millis(10));
    }
    fs::read_to_string(output).map(Some)
}
