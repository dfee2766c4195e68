//! The files that `prove` shares with snarkjs, for Groth16 with a real setup.

use std::fs;
use std::path::{Path, PathBuf};

use hashloom_catalogue::claim::Claim;
use hashloom_catalogue::erased::{DynProver, Limbs};
use hashloom_circuits::Error;
use hashloom_circuits::internal::files;
use hashloom_circuits::internal::keys::{MAX_FILE_BYTES, MAX_KEY_BYTES, ZKEY_MAGIC};

use super::output;

/// In the order of [`DynKey::to_snarkjs`](hashloom_catalogue::erased::DynKey::to_snarkjs).
const JSON_FILES: [&str; 3] = ["verification_key.json", "public.json", "proof.json"];

#[derive(Debug, clap::Args)]
pub(super) struct Snarkjs {
    /// Write the circuit, for a Groth16 ceremony with snarkjs
    #[arg(long, value_name = "FILE")]
    r1cs_out: Option<PathBuf>,
    /// Write the witness, with all its secrets, for another prover
    #[arg(long, value_name = "FILE")]
    wtns_out: Option<PathBuf>,
    /// The ceremony's keys, which groth16 needs. Check someone else's with `snarkjs zkey verify`
    #[arg(long, value_name = "FILE")]
    pub(super) zkey: Option<PathBuf>,
    /// Write verification_key.json, public.json and proof.json to this folder
    #[arg(long = "snarkjs-out", id = "snarkjs_out", value_name = "DIR")]
    pub(super) folder: Option<PathBuf>,
}

impl Snarkjs {
    pub(super) fn is_used(&self) -> bool {
        [&self.r1cs_out, &self.wtns_out, &self.zkey, &self.folder].iter().any(|it| it.is_some())
    }

    /// The files that it writes.
    pub(super) fn targets(&self) -> Vec<PathBuf> {
        let json = self.folder.iter().flat_map(|folder| JSON_FILES.map(|name| folder.join(name)));
        self.r1cs_out.iter().chain(&self.wtns_out).cloned().chain(json).collect()
    }

    /// Makes the folder, so that a path that cannot be written shows before any proof.
    pub(super) fn make_folder(&self) -> Result<(), Error> {
        let make = |folder| fs::create_dir_all(folder).map_err(|it| files::unwritable(folder, &it));
        self.folder.as_deref().into_iter().try_for_each(make)
    }

    pub(super) fn read_zkey(&self) -> Result<Vec<u8>, Error> {
        let path = self.zkey.as_ref().ok_or_else(|| {
            Error::BadInput(
                "groth16 proofs need a ceremony's keys: write the circuit with --r1cs-out, run the ceremony with snarkjs, and give --zkey".into(),
            )
        })?;
        let bytes = files::read(path, MAX_FILE_BYTES)?;
        let is_zkey = bytes.starts_with(ZKEY_MAGIC);
        is_zkey.then_some(bytes).ok_or_else(|| files::unreadable(path, &"it is no .zkey file"))
    }

    pub(super) fn export(
        &self,
        prover: &dyn DynProver,
        (claim, inputs): (&Claim, &[Limbs]),
    ) -> Result<(), Error> {
        if let Some(path) = &self.r1cs_out {
            let bytes = prover.r1cs(claim)?;
            files::save(path, &bytes, "this circuit", || holds(path, &bytes, bytes.len()))?;
            output::note(format_args!("wrote {}", path.display()));
        }
        if let Some(path) = &self.wtns_out {
            let bytes = prover.wtns(claim, inputs)?;
            files::check_replaceable(path, "a witness of this circuit", || holds(path, &bytes, 4))?;
            files::write_privately(path, &bytes).map_err(|it| files::unwritable(path, &it))?;
            output::note(format_args!("wrote {}", path.display()));
        }
        Ok(())
    }
}

/// Whether a file is as long as `bytes`, and has so many of the first ones.
fn holds(path: &Path, bytes: &[u8], first: usize) -> bool {
    let old = files::read(path, bytes.len() as u64);
    old.is_ok_and(|old| old.len() == bytes.len() && old.starts_with(&bytes[..first]))
}

/// Writes the three files. It replaces only those of an earlier run with the same key.
pub(super) fn write_json(folder: &Path, contents: [String; 3]) -> Result<(), Error> {
    let paths = JSON_FILES.map(|name| folder.join(name));
    let has_key = holds(&paths[0], contents[0].as_bytes(), contents[0].len());
    // snarkjs indents its own files differently.
    for (path, start) in paths.iter().zip(["{", "[\n  \"", "{\n  \"pi_a\""].map(str::as_bytes)) {
        let is_ours = || files::read(path, MAX_KEY_BYTES).is_ok_and(|old| old.starts_with(start));
        files::check_replaceable(path, "an earlier run's output for this key", || {
            has_key && is_ours()
        })?;
    }
    for (path, content) in paths.iter().zip(contents) {
        files::write_atomically(path, content.as_bytes())
            .map_err(|it| files::unwritable(path, &it))?;
        output::note(format_args!("wrote {}", path.display()));
    }
    Ok(())
}
