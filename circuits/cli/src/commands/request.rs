//! What every form of `prove` is told, and what it does with its claim.

use std::path::{Path, PathBuf};

use hashloom_catalogue::claim::Claim;
use hashloom_catalogue::erased::{Limbs, Proved, Topic};
use hashloom_circuits::internal::files;
use hashloom_circuits::{Backend, Error, Settings};

use super::output;
use super::public::Spelling;
use super::snarkjs::{self, Snarkjs};
use super::srs::{Srs, name_ceremony};
use super::verify::{load_key, statement_of};
use crate::io::proof_file::{ProofFile, Transcript};
use crate::io::tree_options::TreeOptions;

#[derive(Debug, clap::Args)]
pub(super) struct Request {
    /// The proof system [default: halo2; plonky3 on the fields of 31 bits and for secrets on Goldilocks; otherwise plonky2 there]
    #[arg(long, value_name = "B", value_parser = super::names::backend(), ignore_case = true)]
    backend: Option<Backend>,
    /// The gadget's layout [default: the backend's first]
    #[arg(long, value_name = "L")]
    pub(super) layout: Option<String>,
    #[command(flatten)]
    srs: Srs,
    /// Accept a proof that does not hide the private values, which is all that plonky2 gives
    #[arg(long)]
    no_zk: bool,
    /// Make a proof for a contract on Ethereum; the defaults become halo2-kzg and compact
    #[arg(long)]
    evm: bool,
    /// Where to write the proof; - is standard output
    #[arg(long, value_name = "PROOF")]
    #[arg(required_unless_present_any = ["key_out", "r1cs_out", "wtns_out", "snarkjs_out"])]
    out: Option<PathBuf>,
    /// Where to write the verifying key, for `verify --key`
    #[arg(long, value_name = "KEY")]
    key_out: Option<PathBuf>,
    #[command(flatten)]
    snarkjs: Snarkjs,
}

impl Request {
    fn settings(&self) -> Settings {
        let settings = self.srs.settings(self.layout.as_deref());
        if self.evm { settings.with_evm() } else { settings }
    }

    /// Fails now if a result could not be written later, or would replace a file that is not ours.
    pub(super) fn check_out<'a>(&'a self, mut sources: Vec<&'a Path>) -> Result<(), Error> {
        sources.extend(self.srs.path.iter().chain(&self.snarkjs.zkey).map(PathBuf::as_path));
        let out = self.out.as_ref().filter(|path| !files::is_standard(path));
        let mut targets = self.snarkjs.targets();
        targets.extend(out.into_iter().chain(&self.key_out).cloned());
        self.snarkjs.make_folder()?;
        for (earlier, path) in targets.iter().enumerate() {
            if files::is_standard(path) {
                return Err(Error::BadInput("only --out can go to standard output".into()));
            }
            files::check_writable(path, &sources)?;
            if targets[..earlier].iter().any(|other| resolve(other) == resolve(path)) {
                return Err(files::unwritable(path, &"two results would go there"));
            }
        }
        out.into_iter().try_for_each(|path| ProofFile::check_replaceable(path))?;
        self.key_out.iter().try_for_each(|path| check_key_replaceable(path))
    }

    /// Proves the claim that `read` gives with its witness.
    pub(super) fn prove(
        &self,
        (name, spelling): (&str, Spelling),
        (topic, tree): (&dyn Topic, Option<TreeOptions>),
        read: impl FnOnce() -> Result<(Claim, Vec<Limbs>), Error>,
    ) -> Result<(), Error> {
        let mut backend = self.backend(spelling)?;
        // A wrong backend should not wait for a large input.
        let mut prover = self.srs.prover(topic, backend, &self.settings())?;
        let will_prove =
            [&self.out, &self.key_out, &self.snarkjs.folder].iter().any(|it| it.is_some());
        let needs_zkey = will_prove && backend == Backend::Groth16;
        let zkey = needs_zkey.then(|| self.snarkjs.read_zkey()).transpose()?;
        let (claim, inputs) = read()?;
        if claim.has_secrets() && !prover.properties().zero_knowledge && !self.no_zk {
            let is_chosen = self.backend.is_some() || self.layout.is_some();
            if is_chosen || !Backend::Plonky3.is_built() {
                return Err(Error::BadInput(format!(
                    "{}'s proofs do not hide the private values: take the backend plonky3, which `--features full` builds, or give --no-zk if they are no secret",
                    backend.name()
                )));
            }
            backend = Backend::Plonky3;
            prover = self.srs.prover(topic, backend, &self.settings())?;
        }
        self.snarkjs.export(&*prover, (&claim, &inputs))?;
        if !will_prove {
            return Ok(());
        }
        output::note(format_args!("proving on {} with {name}: {claim}", backend.name()));
        let proof = prover.prove(&claim, &inputs, zkey.as_deref())?;
        name_ceremony(proof.ceremony);
        let names = [name, backend.name(), prover.properties().layout];
        let mut file =
            ProofFile::new(names, claim.clone(), spelling.show(&proof.public), &proof.bytes);
        file.blinded =
            (!prover.properties().zero_knowledge && claim.has_secrets()).then_some(false);
        file.tree = tree;
        file.transcript = self.evm.then_some(Transcript::Keccak);
        self.deliver(&file, &proof)
    }

    fn backend(&self, spelling: Spelling) -> Result<Backend, Error> {
        Ok(match (self.backend, spelling) {
            (None | Some(Backend::Groth16), _) if self.snarkjs.is_used() => Backend::Groth16,
            (Some(other), _) if self.snarkjs.is_used() => {
                let cause = format!("the files of snarkjs are for groth16, not {}", other.name());
                return Err(Error::BadInput(cause));
            }
            (Some(backend), _) => backend,
            _ if self.evm => Backend::Halo2Kzg,
            (_, Spelling::Elements(field)) if Backend::Plonky3.supports(field.name) => {
                let is_missing = !Backend::Plonky2.is_built() && Backend::Plonky3.is_built();
                match Backend::Plonky2.supports(field.name) && !is_missing {
                    true => Backend::Plonky2,
                    false => Backend::Plonky3,
                }
            }
            _ => Backend::Halo2,
        })
    }

    /// Writes the results, and prints the public values unless the proof itself goes to stdout.
    fn deliver(&self, file: &ProofFile, proof: &Proved) -> Result<(), Error> {
        let key = || (proof.key)(statement_of(file));
        if let Some(folder) = &self.snarkjs.folder {
            snarkjs::write_json(folder, key()?.to_snarkjs(&proof.public, &proof.bytes)?)?;
        }
        if let Some(path) = &self.key_out {
            let bytes = key()?.to_bytes();
            check_key_replaceable(path)?;
            files::write_atomically(path, &bytes).map_err(|it| files::unwritable(path, &it))?;
        }
        match &self.out {
            Some(path) if files::is_standard(path) => return output::print(file.to_json()),
            Some(path) => file.write(path)?,
            None => {}
        }
        output::print_lines(&file.public)
    }
}

/// A key with a statement is from this command, which can make it again.
fn check_key_replaceable(path: &Path) -> Result<(), Error> {
    let is_ours = || load_key(path).is_ok_and(|key| !key.statement().is_empty());
    files::check_replaceable(path, "a key from `prove --key-out`", is_ours)
}

/// The same for any two paths to one file, which need not exist yet.
fn resolve(path: &Path) -> Option<PathBuf> {
    let in_folder = || Some(files::folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder)
}
