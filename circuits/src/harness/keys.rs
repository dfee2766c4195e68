//! The keys of a user's circuit, its proofs, and the file that stores the keys.
//!
//! | Bytes of a key file | Content |
//! |---|---|
//! | One line | `hashloom-keys`, the version, the backend, the layout, and `zk` or `no-zk`, with spaces between |
//! | 32 | The fingerprint of the circuit |
//! | Any number | What the backend cannot work out again from the circuit |
//! | 32 | SHA-256 of all the above |

use std::fmt;
use std::io::Read;
use std::path::Path;

use hashloom_native::builder::{Circuit, Netlist};
use hashloom_native::{Bn254, Field};
use sha2::{Digest, Sha256};

use super::prover::{Properties, Prover, Setup};
use super::statement::evaluate;
use crate::Error;
use crate::io::files;

const MAGIC: &str = "hashloom-keys ";
const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 4 << 30;

/// A proof, and the public values that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<F> {
    /// What the circuit exposed, in order.
    pub public: Vec<F>,
    /// The proof system's own bytes. Others can change them and keep the proof valid, so they must
    /// not serve as an identifier.
    pub bytes: Vec<u8>,
}

impl Proof<Bn254> {
    /// The data of a call to the contract of [`Keys::solidity_verifier`]: each public value in 32
    /// big-endian bytes, and then the proof's bytes.
    pub fn calldata(&self) -> Vec<u8> {
        calldata(&self.public, &self.bytes)
    }
}

pub(super) fn calldata<F: Field>(public: &[F], proof: &[u8]) -> Vec<u8> {
    let public = public.iter().flat_map(|word| word.to_limbs().into_iter().rev());
    public.flat_map(u64::to_be_bytes).chain(proof.iter().copied()).collect()
}

/// The proving and verifying keys of one circuit, from [`ProofSystem::setup`](crate::ProofSystem::setup).
pub struct Keys<F> {
    setup: Setup<F>,
    /// The first line of their file.
    header: String,
    fingerprint: [u8; 32],
    outputs: usize,
}

impl<F: Field> Keys<F> {
    /// New keys, or those in the file at `saved`.
    pub(super) fn new(
        prover: &dyn Prover<F>,
        netlist: Netlist<F>,
        saved: Option<&Path>,
    ) -> Result<Self, Error> {
        let Properties { backend, layout, zero_knowledge, .. } = prover.properties();
        let hiding = if zero_knowledge { "zk" } else { "no-zk" };
        let header = format!("{MAGIC}{VERSION} {backend} {layout} {hiding}\n");
        let (fingerprint, outputs) = (netlist.fingerprint(), netlist.outputs());
        let saved = saved.map(|path| read(path, &header, &fingerprint)).transpose()?;
        let setup = prover.compile(netlist, None)?.setup(saved.as_deref(), false)?;
        Ok(Self { setup, header, fingerprint, outputs })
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

    /// Checks a proof. **Also check that its public values are the ones that you expect.**
    ///
    /// # Errors
    /// It gives [`Error::Failed`] unless the proof holds.
    pub fn verify(&self, proof: &Proof<F>) -> Result<(), Error> {
        match proof.public.len() == self.outputs
            && self.setup.keys.verify(&proof.public, &proof.bytes)
        {
            true => Ok(()),
            false => Err(Error::Failed("the proof does not verify".into())),
        }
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

    /// Writes the keys to a file, atomically. [`ProofSystem::load`](crate::ProofSystem::load) reads it.
    ///
    /// # Errors
    /// It fails if the file cannot be written, or if it exists and holds something other than keys.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, mut start) = (path.as_ref(), Vec::new());
        if path.is_file() {
            let read = files::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start);
            read.map_err(|error| files::unreadable(path, &error))?;
        }
        if !start.is_empty() && start != MAGIC.as_bytes() {
            return Err(files::unwritable(path, &"it exists, and is no key file"));
        }
        let mut bytes =
            [self.header.as_bytes(), &self.fingerprint, &self.setup.keys.save()?].concat();
        bytes.extend(Sha256::digest(&bytes));
        files::write_atomically(path, &bytes).map_err(|error| files::unwritable(path, &error))
    }
}

impl<F> fmt::Debug for Keys<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Keys").field(&self.header.trim_end()).finish()
    }
}

/// A netlist with its inputs and its public values.
pub(super) type Run<F> = (Netlist<F>, Vec<F>, Vec<F>);

/// Runs a circuit natively.
pub(super) fn run<C: Circuit>(circuit: &C) -> Result<Run<C::Field>, Error> {
    let (netlist, inputs) = Netlist::of(circuit)?;
    let inputs = inputs.ok_or(hashloom_native::Error::MissingValue)?;
    match evaluate(&netlist, &inputs) {
        Err(error @ hashloom_native::Error::Rejected(_)) => Err(Error::Failed(error.to_string())),
        public => Ok((netlist, inputs, public?)),
    }
}

/// The backend's own part of a key file.
fn read(path: &Path, header: &str, fingerprint: &[u8]) -> Result<Vec<u8>, Error> {
    let (bytes, refuse) =
        (files::read(path, MAX_FILE_BYTES)?, |cause: &str| files::unreadable(path, &cause));
    let rest = bytes.strip_prefix(MAGIC.as_bytes()).ok_or_else(|| refuse("it is no key file"))?;
    if !rest.starts_with(format!("{VERSION} ").as_bytes()) {
        return Err(refuse("its format needs a later hashloom"));
    }
    let checked =
        bytes.split_last_chunk::<32>().filter(|(body, sum)| Sha256::digest(body) == **sum);
    let (body, _) = checked.ok_or_else(|| refuse("it is damaged or cut short"))?;
    let other_settings =
        || refuse("the keys are for another backend, layout or choice of zero knowledge");
    let body = body.strip_prefix(header.as_bytes()).ok_or_else(other_settings)?;
    Ok(body
        .strip_prefix(fingerprint)
        .ok_or_else(|| refuse("the keys are for another circuit"))?
        .into())
}
