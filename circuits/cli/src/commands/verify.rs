//! `hashloom verify`.

use std::path::{Path, PathBuf};

use hashloom_catalogue::catalogue::{self, Entry};
use hashloom_catalogue::erased::{DynKey, Topic, Verified, read_key};
use hashloom_catalogue::text;
use hashloom_circuits::Error;
use hashloom_circuits::internal::files;
use hashloom_circuits::internal::keys::{MAX_KEY_BYTES, is_verifying_key};

use super::expectation::Expectation;
use super::public::{Given, Spelling};
use super::srs::{Srs, name_ceremony};
use super::{output, tree};
use crate::io::proof_file::{ProofFile, read_text};
use crate::trees;

#[derive(Debug, clap::Args)]
pub(super) struct Verify {
    #[command(flatten)]
    check: Check,
    /// A verifying key, from hashloom or snarkjs. It pins the statement, so never take the prover's
    #[arg(long, value_name = "KEY", conflicts_with_all = ["expect", "tree", "srs"])]
    key: Option<PathBuf>,
}

/// A proof, and what it must be about.
#[derive(Debug, clap::Args)]
pub(super) struct Check {
    /// The proof file
    pub(super) proof: PathBuf,
    #[command(flatten)]
    expectation: Expectation,
    #[command(flatten)]
    pub(super) srs: Srs,
}

impl Verify {
    pub(super) fn run(self) -> Result<(), Error> {
        match &self.key {
            Some(path) => self.check.with_key(&*load_key(path)?),
            None => self.check.by_rebuilding(&ProofFile::read(&self.check.proof)?).map(drop),
        }
    }
}

/// The key in a file. That of snarkjs is text, which an editor may have saved in another encoding.
pub(super) fn load_key(path: &Path) -> Result<Box<dyn DynKey>, Error> {
    let bytes = files::read(path, MAX_KEY_BYTES)?;
    let json = (!is_verifying_key(&bytes)).then(|| text::decode(&bytes).ok()).flatten();
    read_key(json.as_ref().map_or(&bytes, |text| text.as_bytes()))
        .map_err(|error| files::unreadable(path, &error))
}

impl Check {
    /// Verifies the proof in `file` on the circuit that it names, and prints its public values.
    pub(super) fn by_rebuilding(&self, file: &ProofFile) -> Result<Verified, Error> {
        self.expectation.check_named(file)?;
        let entry = catalogue::find(&file.instance)?;
        output::warn_if_weak(entry);
        let (hash, spelling) = match entry.kind {
            catalogue::Kind::Groestl(size) => (None, Spelling::Digest(size.bytes())),
            _ => entry.hash().map(|hash| (Some(hash), Spelling::Elements(hash.field())))?,
        };
        let kind =
            file.tree.as_ref().zip(hash).map(|(it, hash)| trees::kind(it, hash)).transpose()?;
        let topic: &dyn Topic = match (&entry.kind, &kind) {
            (catalogue::Kind::Groestl(size), _) => size,
            (_, Some(kind)) => &**kind,
            _ => entry.hash()?,
        };
        let prover = self.srs.prover_of(topic, file)?;
        let (names, proof) = (prover.names(&file.statement)?, file.proof()?);
        let public = spelling.decode(&file.public, names.len())?;

        let (options, open) = match kind.as_deref().zip(hash) {
            Some((kind, hash)) => {
                tree::check_proof(&self.expectation, (file, kind), hash, &public)?
            }
            None => (Vec::new(), (0..names.len()).collect()),
        };
        let given = Given::new(&self.expectation.public, (spelling, &names), open)?;
        given.check(&public)?;
        self.expectation.check_complete((entry.name, file), options, given.lacks())?;
        let verified = prover.verify(&file.statement, &public, &proof)?;
        self.expectation.report((entry.name, file), verified)
    }

    /// Verifies any proof. Nothing that its file says of its statement counts.
    fn with_key(&self, key: &dyn DynKey) -> Result<(), Error> {
        let (names, entry) = (key.names(), entry_of(key));
        entry.into_iter().for_each(output::warn_if_weak);
        let spelling = match entry.map(|entry| &entry.kind) {
            Some(catalogue::Kind::Groestl(size)) => Spelling::Digest(size.bytes()),
            _ => Spelling::Elements(key.field()),
        };
        let given =
            Given::new(&self.expectation.public, (spelling, names), (0..names.len()).collect())?;
        let read = key.read_proof(&read_text(&self.proof)?);
        let (claimed, proof) = read.map_err(|error| error.about(self.proof.display()))?;
        if let Some(claimed) = claimed.as_ref().filter(|it| it.len() == names.len()) {
            given.check(claimed)?;
        }
        let public = match (claimed, given.lacks()) {
            (Some(claimed), None) => claimed,
            (Some(claimed), _) if self.expectation.any_statement => claimed,
            (claimed, lack) => given.all().ok_or_else(|| {
                let other =
                    claimed.map_or("", |_| ". --any-statement takes the rest from the proof");
                Error::BadInput(format!("add {}{other}", lack.unwrap_or_default()))
            })?,
        };
        key.verify(&public, &proof)?;

        name_ceremony(key.ceremony());
        if key.has_insecure_setup() {
            output::warn(
                "the key is from an insecure setup, and whoever made that can forge proofs",
            );
        }
        let outcome =
            if given.lacks().is_some() { "the file's own claim holds" } else { "verified" };
        let statement = Some(key.statement()).filter(|it| !it.is_empty()).unwrap_or("the key");
        output::note(format_args!("{outcome} on {} with {statement:.1000}", key.backend().name()));
        output::print_lines(&spelling.show_named(names, &public))
    }
}

/// What a key from `prove --key-out` calls the statement of a proof.
pub(super) fn statement_of(file: &ProofFile) -> String {
    let tree = file.tree.as_ref().map(|it| format!("; the tree is {}", serde_json::json!(it)));
    format!("{}: {}{}", file.instance, file.statement, tree.unwrap_or_default())
}

/// The hash in that statement.
fn entry_of(key: &dyn DynKey) -> Option<&'static Entry> {
    catalogue::find(key.statement().split_once(':')?.0).ok()
}
