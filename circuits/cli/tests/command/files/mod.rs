//! What the command makes of files, and what it leaves of them. No test here needs a prover.

mod inputs;
mod leaves;
mod outputs;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A folder to run the command in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let files = fs::read_dir(&self.0).unwrap();
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hashloom"));
        command.current_dir(&self.0).args(arguments.split(' ')).stdin(Stdio::null());
        command
    }

    /// The stdout and the stderr of a run that must end with `code`.
    #[track_caller]
    fn run(&self, arguments: &str, code: i32) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let [out, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(code), "{arguments}: {log}");
        (out, log)
    }

    #[track_caller]
    fn assert_refuses(&self, arguments: &str, cause: &str) {
        let (out, log) = self.run(arguments, 2);
        assert!(out.is_empty() && log.contains(cause), "{arguments}: {log}");
    }
}
