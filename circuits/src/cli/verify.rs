//! `hashloom verify`.

use std::path::PathBuf;

use clap::ValueEnum;
use hashloom_native::{Instance, with_instance};

use super::{elements, groestl, output, tree};
use crate::Error;
use crate::harness::claim::Hash;
use crate::harness::settings::Settings;
use crate::harness::verified::Verified;
use crate::io::proof_file::{ProofFile, Transcript};
use crate::registry::backend::{Backend, ProverField};
use crate::registry::{catalogue, trees};

#[derive(Debug, clap::Args)]
pub(super) struct Verify {
    /// The proof file
    pub(super) proof: PathBuf,
    /// The public values that you expect: the digest, the root, or the input and then the output
    #[arg(long, value_name = "X,...")]
    public: Vec<String>,
    /// Fields that the proof file must have, such as instance=NAME,kind=membership,depth=32
    #[arg(long, value_name = "FIELD=VALUE,...", value_delimiter = ',')]
    expect: Vec<String>,
    /// A stored tree that the proof must be about, with the root and the size that it has now
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// The ceremony's reference string, such as a .ptau file, for a halo2-kzg proof
    #[arg(long, value_name = "PATH")]
    pub(super) srs: Option<PathBuf>,
}

impl Verify {
    pub(super) fn run(self) -> Result<(), Error> {
        self.check(ProofFile::read(&self.proof)?).map(drop)
    }

    /// Verifies the proof in `file`, and prints its public values.
    pub(super) fn check(&self, file: ProofFile) -> Result<Verified, Error> {
        self.expect.iter().try_for_each(|field| file.check_field(field))?;
        if self.tree.is_some() && file.tree.is_none() {
            return Err(Error::Failed("the proof is not about a stored tree".into()));
        }
        let entry = catalogue::find(&file.instance)?;
        output::warn_if_weak(entry);
        if let catalogue::Kind::Groestl(size) = entry.kind {
            return groestl::verify((entry.name, size), self.backend(&file)?, &file, &self.public);
        }
        with_instance!(entry.instance()?, instance => self.run_on(instance, &file))
    }

    fn backend(&self, file: &ProofFile) -> Result<(Backend, Settings), Error> {
        let unknown = |_| {
            Error::BadInput(format!("the proof names an unknown backend, {:.40?}", file.backend))
        };
        let backend = Backend::from_str(&file.backend, false).map_err(unknown)?;
        let settings = Settings {
            layout: Some(file.layout.clone()),
            srs: self.srs.clone(),
            zero_knowledge: file.statement.has_secrets(),
            evm: file.transcript == Some(Transcript::Keccak),
            ..Settings::default()
        };
        Ok((backend, settings))
    }

    fn run_on<F: ProverField>(
        &self,
        instance: &Instance<F>,
        file: &ProofFile,
    ) -> Result<Verified, Error> {
        let (backend, settings) = self.backend(file)?;
        let prover = backend.prover_for_files::<F>(&settings)?;
        let kind = file.tree.as_ref().map(|options| trees::kind(options, instance)).transpose()?;
        let hash = match kind.as_ref().zip(file.tree.as_ref()) {
            Some((kind, options)) => Hash::Tree(kind, options),
            None => Hash::Instance(instance),
        };
        let (count, proof) = (file.statement.netlist(hash)?.outputs(), file.proof()?);

        let exactly =
            |text: &String| text.parse().ok().filter(|word: &F| word.to_string() == *text);
        let public: Option<Vec<F>> = file.public.iter().map(exactly).collect();
        let public = public.filter(|public| public.len() == count).ok_or_else(|| {
            Error::BadInput(format!(
                "the proof's public values are not {count} elements of {} in full lower-case hex",
                F::NAME
            ))
        })?;
        if !self.public.is_empty() {
            let expected: Vec<F> = elements::read(&self.public)?;
            if expected.len() != count {
                return Err(Error::BadInput(format!(
                    "the statement has {count} public values, and --public gives {}",
                    expected.len()
                )));
            }
            if let Some(i) = (0..count).find(|&i| public[i] != expected[i]) {
                return Err(Error::Failed(format!(
                    "the proof is about other values: number {} is {}, not {}",
                    i + 1,
                    public[i],
                    expected[i]
                )));
            }
        }

        match &self.tree {
            Some(path) => tree::check_proof(path, file, instance, &public)?,
            None => tree::check_options(file, instance, &self.expect)?,
        }
        tree::warn_of_choices(file, &self.expect, self.tree.is_some());

        let verified = file.statement.verify(&*prover, hash, &public, &proof)?;
        output::note(format_args!(
            "verified on {} with {}: {}",
            backend.name(),
            instance.name(),
            file.statement
        ));
        if let Some(options) = &file.tree {
            output::note(format_args!("the tree is {}", serde_json::json!(options)));
        }
        output::print_lines(&public).map(|()| verified)
    }
}
