//! The keys of a user's circuit, and their file. `docs/internals/formats.md` defines that.

use std::fmt;
use std::path::Path;

use hashloom_native::Field;
use hashloom_native::builder::{Circuit, Netlist};

use crate::io::checksummed::Format;
use crate::io::files;
use crate::prover::{Origin, Properties, Prover, Setup};
use crate::snarkjs::ZKEY_MAGIC;
use crate::{Error, Proof, ProverField, VerifyingKey, verifying_key};

/// Version 1 lacks the part that only makes loading faster.
const FORMAT: Format = Format { magic: "hashloom-keys", version: 2, noun: "key file" };
/// The longest file of proving keys. Memory is the limit that is met first.
pub const MAX_FILE_BYTES: u64 = 64 << 30;

/// The proving and verifying keys of one circuit, from [`ProofSystem::setup`](crate::ProofSystem::setup).
pub struct Keys<F> {
    setup: Setup<F>,
    backend: &'static str,
    /// The backend, the layout and the choice of zero knowledge, as their file has them.
    words: String,
    fingerprint: [u8; 32],
    names: Vec<String>,
}

impl<F: Field> Keys<F> {
    /// New keys, or those in the content of a file.
    pub(crate) fn new(
        prover: &dyn Prover<F>,
        netlist: Netlist<F>,
        mut saved: Option<&[u8]>,
    ) -> Result<Self, Error> {
        let Properties { backend, layout, zero_knowledge, .. } = prover.properties();
        let words_for = |hiding| format!("{backend} {layout} {hiding}");
        let (fingerprint, names) = (netlist.fingerprint(), netlist.names().into());
        let (mut words, mut blinded) =
            (words_for(if zero_knowledge { "zk" } else { "no-zk" }), None);
        let refuse = |cause: &str| Error::BadInput(cause.into());
        match saved {
            Some(bytes) if !bytes.starts_with(ZKEY_MAGIC) => {
                let (found, body) = FORMAT.read(bytes)?;
                if found != words {
                    let other =
                        "the keys are for another backend, layout or choice of zero knowledge";
                    blinded = prover.with_stock_blinding().filter(|_| found == words_for("zk"));
                    words = blinded.as_ref().map(|_| found.into()).ok_or_else(|| refuse(other))?;
                }
                let material = body.strip_prefix(&fingerprint);
                saved = Some(material.ok_or_else(|| refuse("the keys are for another circuit"))?);
            }
            Some(_) if prover.snarkjs().is_none() => return Err(refuse("a .zkey is for groth16")),
            _ => {}
        }
        let circuit = blinded.as_deref().unwrap_or(prover).compile(netlist, None)?;
        Ok(Self { setup: circuit.setup(saved, false)?, backend, words, fingerprint, names })
    }

    /// The name of the public ceremony that the keys come from, if hashloom knows it.
    pub fn ceremony(&self) -> Option<&'static str> {
        self.setup.keys.origin().ceremony()
    }

    /// Whether the keys come from a setup other than a known [`ceremony`](Self::ceremony) or a `.zkey`
    /// that you gave. Whoever made that setup may be able to forge proofs. Their files and their
    /// contract say so too.
    pub fn has_insecure_setup(&self) -> bool {
        self.setup.keys.origin() == Origin::Insecure
    }

    /// The rows of the circuit, before padding.
    pub fn rows(&self) -> usize {
        self.setup.rows
    }

    /// The circuit is padded to 2^k rows, which is the least that it fits in.
    pub fn k(&self) -> u32 {
        self.setup.k
    }

    /// Proves `circuit`, which must have a value for each input.
    ///
    /// # Errors
    /// An assertion that is false gives [`Error::Failed`] with its fault. A circuit with other
    /// constraints than the keys were made for gives [`Error::BadInput`].
    pub fn prove(&self, circuit: &impl Circuit<Field = F>) -> Result<Proof<F>, Error> {
        let (netlist, inputs, public) = run(circuit)?;
        if netlist.fingerprint() != self.fingerprint {
            return Err(Error::BadInput(
                "the circuit has other constraints than the keys were made for; do they depend on its witness?".into(),
            ));
        }
        Ok(Proof { bytes: self.setup.keys.prove(&inputs, &public)?, public })
    }

    /// Checks that `proof` holds for the public values that you expect. Take those from your own
    /// records, such as the root of your copy of a tree, and not from the proof.
    ///
    /// # Errors
    /// It gives [`Error::Failed`] unless the proof has these values, and holds.
    pub fn verify(&self, public: &[F], proof: &Proof<F>) -> Result<(), Error> {
        verifying_key::verify(&*self.setup.keys, &self.names, public, proof)
    }

    /// The Solidity source of a contract that verifies these keys' proofs. A call with
    /// [`Proof::calldata`] returns nothing if the proof holds, and otherwise reverts.
    ///
    /// ```no_run
    /// use hashloom_circuits::{Backend, Error, Settings};
    /// use hashloom_native::{Bn254, builder::Circuit};
    ///
    /// fn publish(circuit: &impl Circuit<Field = Bn254>) -> Result<(String, Vec<u8>), Error> {
    ///     let settings = Settings::default().with_srs("ceremony.ptau").with_evm();
    ///     let keys = Backend::Halo2Kzg.open(&settings)?.setup(circuit)?;
    ///     Ok((keys.solidity_verifier()?, keys.prove(circuit)?.calldata()))
    /// }
    /// ```
    ///
    /// # Errors
    /// It fails unless the keys were made with [`Settings::with_evm`](crate::Settings::with_evm).
    pub fn solidity_verifier(&self) -> Result<String, Error> {
        self.setup.keys.solidity_verifier()
    }

    /// The content of the file that [`save`](Self::save) writes, for
    /// [`ProofSystem::load_bytes`](crate::ProofSystem::load_bytes).
    ///
    /// # Errors
    /// It fails if the backend cannot write its keys.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let body = [&self.fingerprint[..], &self.setup.keys.save()?];
        Ok(FORMAT.write(&self.words, self.has_insecure_setup(), &body))
    }

    /// Writes the keys to a file, atomically. [`ProofSystem::load`](crate::ProofSystem::load) reads it.
    ///
    /// # Errors
    /// It fails if the file cannot be written, or if it holds anything but these same keys. Other keys
    /// may be the only copy of a setup.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, bytes) = (path.as_ref(), self.to_bytes()?);
        let are_these = || {
            let old = files::read(path, bytes.len() as u64)?;
            let (old, new) = (FORMAT.read(&old)?, FORMAT.read(&bytes)?);
            Ok::<_, Error>(old.0 == new.0 && new.1.starts_with(old.1))
        };
        files::save(path, &bytes, "these keys", || are_these().unwrap_or(false))
    }
}

impl<F: ProverField> Keys<F> {
    /// The key to publish, with which others verify without the circuit. The [crate](crate) has an
    /// example.
    ///
    /// # Errors
    /// It fails if the key would take more than 4 MiB.
    pub fn verifying_key(&self) -> Result<VerifyingKey<F>, Error> {
        let key = self.setup.keys.verifying_key()?;
        VerifyingKey::from_parts(self.backend, key, self.names.clone(), String::new())
    }
}

impl<F: Field> fmt::Debug for Keys<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Keys")
            .field("backend", &self.backend)
            .field("has_insecure_setup", &self.has_insecure_setup())
            .finish_non_exhaustive()
    }
}

pub(crate) fn are_proving_keys(bytes: &[u8]) -> bool {
    FORMAT.starts(bytes) || bytes.starts_with(ZKEY_MAGIC)
}

/// A netlist with its inputs and its public values.
pub(crate) type Run<F> = (Netlist<F>, Vec<F>, Vec<F>);

/// Runs a circuit natively.
pub(crate) fn run<C: Circuit>(circuit: &C) -> Result<Run<C::Field>, Error> {
    let (netlist, inputs) = Netlist::of(circuit)?;
    let inputs = inputs.ok_or(hashloom_native::Error::MissingValue)?;
    match netlist.evaluate(&inputs) {
        Err(error @ hashloom_native::Error::RejectedAt { .. }) => {
            Err(Error::Failed(error.to_string()))
        }
        public => Ok((netlist, inputs, public?)),
    }
}
