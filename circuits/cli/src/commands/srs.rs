//! The arguments that name KZG's reference string, and the provers that they allow.

use std::path::PathBuf;

use hashloom_catalogue::erased::{DynProver, Topic};
use hashloom_circuits::{Backend, Error, Settings};

use super::output;
use crate::io::proof_file::{ProofFile, Transcript};

#[derive(Debug, clap::Args)]
pub(super) struct Srs {
    /// The reference string of a public ceremony, such as a .ptau file, for halo2-kzg
    #[arg(id = "srs", long = "srs", value_name = "PATH")]
    pub(super) path: Option<PathBuf>,
    /// Take that string even if it is from no known ceremony. Its maker may be able to forge proofs
    #[arg(long, requires = "srs")]
    pub(super) trust_srs: bool,
}

impl Srs {
    pub(super) fn settings(&self, layout: Option<&str>) -> Settings {
        let settings = layout.into_iter().fold(Settings::default(), Settings::with_layout);
        let settings = self.path.iter().fold(settings, Settings::with_srs);
        if self.trust_srs { settings.with_trust_srs() } else { settings }
    }

    /// The backend, unless its setup is not fit for proof files.
    pub(super) fn prover(
        &self,
        topic: &dyn Topic,
        backend: Backend,
        settings: &Settings,
    ) -> Result<Box<dyn DynProver>, Error> {
        let name = backend.name();
        if backend == Backend::Dusk {
            return Err(Error::BadInput(format!(
                "{name} has only an insecure setup here, so it serves `bench` and `audit` and no proof files; use halo2"
            )));
        }
        let prover = topic.prover(backend, settings)?;
        Err(Error::BadInput(match (backend, &self.path) {
            (Backend::Halo2Kzg, None) => {
                "halo2-kzg proofs need a ceremony's reference string: give --srs PATH".into()
            }
            (Backend::Halo2Kzg, Some(_)) | (_, None) => return Ok(prover),
            (_, Some(_)) => format!("{name} takes no --srs"),
        }))
    }

    /// The prover that has the circuit of a proof file.
    pub(super) fn prover_of(
        &self,
        topic: &dyn Topic,
        file: &ProofFile,
    ) -> Result<Box<dyn DynProver>, Error> {
        let backend = Backend::ALL.iter().copied().find(|backend| backend.name() == file.backend);
        let backend = backend.ok_or_else(|| {
            Error::BadInput(format!("the proof names an unknown backend, {:.40?}", file.backend))
        })?;
        if backend == Backend::Groth16 {
            return Err(Error::BadInput("a groth16 proof needs `verify --key`".into()));
        }
        let settings = self.settings(Some(&file.layout));
        let is_for_evm = file.transcript == Some(Transcript::Keccak);
        let mut prover =
            self.prover(topic, backend, &if is_for_evm { settings.with_evm() } else { settings })?;
        if file.blinded.unwrap_or(file.statement.has_secrets()) {
            prover.use_stock_blinding();
        }
        Ok(prover)
    }
}

pub(super) fn name_ceremony(ceremony: Option<&str>) {
    if let Some(name) = ceremony {
        output::note(format_args!("the reference string is that of the {name} ceremony"));
    }
}
