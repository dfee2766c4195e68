//! What every form of `prove` is told, and what it does with its claim.

use std::path::PathBuf;

use super::output;
use crate::Error;
use crate::harness::claim::Hash;
use crate::harness::settings::Settings;
use crate::io::files;
use crate::io::proof_file::{Claim, ProofFile, Transcript};
use crate::registry::backend::{Backend, ProverField};

#[derive(Debug, clap::Args)]
pub(super) struct Request {
    /// The proof system [default: halo2, or plonky2 on Goldilocks]
    #[arg(long, value_name = "B", value_enum, ignore_case = true)]
    backend: Option<Backend>,
    /// The gadget's layout [default: balanced, gate]
    #[arg(long, value_name = "L")]
    pub(super) layout: Option<String>,
    /// A ceremony's reference string, such as a .ptau file, which halo2-kzg needs
    #[arg(long, value_name = "PATH")]
    pub(super) srs: Option<PathBuf>,
    /// Make a proof for a contract on Ethereum; the defaults become halo2-kzg and compact
    #[arg(long)]
    evm: bool,
    /// Where to write the proof; - is standard output
    #[arg(long, value_name = "PROOF")]
    pub(super) out: PathBuf,
}

impl Request {
    pub(super) fn settings(&self) -> Settings {
        let settings =
            Settings { layout: self.layout.clone(), srs: self.srs.clone(), ..Settings::default() };
        if self.evm { settings.with_evm() } else { settings }
    }

    /// The backend that was asked for, or else the `usual` one for the field.
    pub(super) fn backend(&self, usual: Backend) -> Backend {
        self.backend.unwrap_or(if self.evm { Backend::Halo2Kzg } else { usual })
    }

    /// Like [`prove`](Self::prove), for a claim whose public values are elements.
    pub(super) fn prove_on_elements<F: ProverField>(
        &self,
        hash: (&str, Hash<'_, F>),
        read: impl FnOnce() -> Result<(Claim, Vec<F>), Error>,
    ) -> Result<(), Error> {
        let usual =
            if Backend::Plonky2.supports(F::NAME) { Backend::Plonky2 } else { Backend::Halo2 };
        let format = |public: &[F]| public.iter().map(F::to_string).collect();
        self.prove(hash, self.backend(usual), read, format)
    }

    /// Proves the claim that `read` gives with its witness. `format` prints the public values.
    pub(super) fn prove<F: ProverField>(
        &self,
        (name, hash): (&str, Hash<'_, F>),
        backend: Backend,
        read: impl FnOnce() -> Result<(Claim, Vec<F>), Error>,
        format: impl FnOnce(&[F]) -> Vec<String>,
    ) -> Result<(), Error> {
        // A wrong backend should not wait for a large input.
        backend.prover_for_files::<F>(&self.settings())?;
        let (claim, inputs) = read()?;
        let prover =
            backend.prover_for_files(&self.settings().with_zero_knowledge(claim.has_secrets()))?;
        output::note(format_args!("proving on {} with {name}: {claim}", backend.name()));
        let (public, proof) = claim.prove(&*prover, hash, &inputs)?;
        let names = [name, backend.name(), prover.properties().layout];
        let mut file = ProofFile::new(names, claim, format(&public), &proof);
        if let Hash::Tree(_, options) = hash {
            file.tree = Some(options.clone());
        }
        file.transcript = self.evm.then_some(Transcript::Keccak);
        self.deliver(&file)
    }

    /// Writes the proof, and prints its public values unless the proof itself goes to stdout.
    fn deliver(&self, file: &ProofFile) -> Result<(), Error> {
        if files::is_standard(&self.out) {
            return output::print(file.to_json());
        }
        file.write(&self.out)?;
        output::print_lines(&file.public)
    }
}
