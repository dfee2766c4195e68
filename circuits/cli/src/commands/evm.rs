//! `hashloom evm`.

use std::fs;
use std::path::{Path, PathBuf};

use hashloom_catalogue::text;
use hashloom_circuits::Error;
use hashloom_circuits::internal::files;

use super::output;
use super::verify::Check;
use crate::io::proof_file::{ProofFile, Transcript};

const CONTRACT: &str = "Halo2Verifier.sol";
const CALLDATA: &str = "calldata.hex";
/// How a contract that this command wrote begins.
const MARK: &str = "// Written by `hashloom evm`.";
/// Far more than any contract or calldata takes.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Debug, clap::Args)]
pub(super) struct Evm {
    #[command(flatten)]
    verify: Check,
    /// The folder for Halo2Verifier.sol and calldata.hex
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Evm {
    pub(super) fn run(self) -> Result<(), Error> {
        let file = ProofFile::read(&self.verify.proof)?;
        if file.transcript != Some(Transcript::Keccak) {
            return Err(Error::BadInput(
                "no contract can check this proof, and it cannot be converted: prove again with --evm".into(),
            ));
        }
        let [contract, calldata] = [CONTRACT, CALLDATA].map(|name| self.out.join(name));
        self.check_folder(&contract, &calldata)?;
        if !file.layout.eq_ignore_ascii_case("compact") {
            output::warn("a contract in another layout than compact may be too large to deploy");
        }

        let header = header(&file);
        let verified = self.verify.by_rebuilding(&file)?;
        let source = header + &(verified.solidity_verifier)()?;
        fs::create_dir_all(&self.out).map_err(|error| files::unwritable(&self.out, &error))?;
        let data = format!("0x{}\n", hex::encode(verified.calldata));
        for (path, content) in [(contract, source), (calldata, data)] {
            files::write_atomically(&path, content.as_bytes())
                .map_err(|error| files::unwritable(&path, &error))?;
            output::note(format_args!("wrote {}", path.display()));
        }
        Ok(())
    }

    /// Fails if writing would replace a file that an earlier run did not write.
    fn check_folder(&self, contract: &Path, calldata: &Path) -> Result<(), Error> {
        if !self.out.exists() {
            return Ok(());
        }
        if !self.out.is_dir() {
            return Err(files::unwritable(&self.out, &"it is not a folder"));
        }
        let sources = Vec::from_iter(
            self.verify.srs.path.as_deref().into_iter().chain([&*self.verify.proof]),
        );
        let check = |path: &Path, is_ours: &dyn Fn(&[u8]) -> bool| {
            files::check_writable(path, &sources)?;
            let is_ours = || files::read(path, MAX_FILE_BYTES).is_ok_and(|bytes| is_ours(&bytes));
            files::check_replaceable(path, "the output of `hashloom evm`", is_ours)
        };
        check(contract, &|bytes| bytes.starts_with(MARK.as_bytes()))?;
        check(calldata, &|bytes| {
            let digits = bytes.trim_ascii_end().strip_prefix(b"0x");
            contract.exists() && digits.is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit))
        })
    }
}

/// Comments that say what the contract checks. No text of the file can end one of them.
fn header(file: &ProofFile) -> String {
    let mut lines = vec![format!("With {}, it checks that {}.", file.instance, file.statement)];
    lines
        .extend(file.tree.as_ref().map(|tree| format!("The tree is {}.", serde_json::json!(tree))));
    let comments = lines.iter().map(|line| format!("// {}\n", text::printable(line)));
    format!("{MARK}\n{}", String::from_iter(comments))
}
