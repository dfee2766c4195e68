//! The key with which anyone verifies, and its file. `docs/internals/formats.md` defines that.

use std::fmt;
use std::path::Path;

use hashloom_native::Field;
use hashloom_native::builder::check_name;
use serde::{Deserialize, Serialize};

use crate::io::checksummed::{Format, decode, encode};
use crate::io::files;
use crate::prover::{Origin, Verifier, malformed_key};
use crate::public::{check_public, order, places};
use crate::{Backend, Error, Proof, ProverField, Settings, keys, snarkjs};

const FORMAT: Format =
    Format { magic: "hashloom-verifying-key", version: 1, noun: "verifying key" };
/// The longest file of a verifying key.
pub const MAX_KEY_BYTES: u64 = 4 << 20;

/// All that a verifier needs to know of a circuit, from [`Keys::verifying_key`](crate::Keys::verifying_key).
///
/// The key decides which statement is checked. So take it from whoever wrote the circuit, and never
/// from the prover.
///
/// ```no_run
/// use hashloom_circuits::{Error, Proof, VerifyingKey};
/// use hashloom_native::Bn254;
///
/// /// The nullifier of a withdrawal from the pool with this root.
/// fn withdraw(root: Bn254, proof: &Proof<Bn254>) -> Result<Vec<Bn254>, Error> {
///     let key = VerifyingKey::load("withdrawal.vk")?;
///     let nullifier = key.values("nullifier", proof)?;
///     key.verify_named(&[("root", &[root]), ("nullifier", &nullifier)], proof)?;
///     Ok(nullifier)
/// }
/// ```
pub struct VerifyingKey<F> {
    backend: Backend,
    pub(crate) body: Body,
    verifier: Box<dyn Verifier<F>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) names: Vec<String>,
    /// What the command calls the statement. It is empty for a user's own circuit.
    pub(crate) statement: String,
    /// The backend's own bytes.
    pub(crate) key: Vec<u8>,
}

impl<F: ProverField> VerifyingKey<F> {
    /// The key with a backend's own bytes, the names of its public values, and a statement.
    #[doc(hidden)]
    pub fn from_parts(
        backend: &str,
        key: Vec<u8>,
        names: Vec<String>,
        statement: String,
    ) -> Result<Self, Error> {
        let known = Backend::ALL[1..].iter().copied().find(|known| known.name() == backend);
        let backend = known.ok_or_else(|| {
            Error::BadInput(format!("the key's backend, {backend:.40?}, needs a later hashloom"))
        })?;
        names.iter().filter(|name| !name.is_empty()).try_for_each(|name| check_name(name))?;
        let verifier = backend.prover(&Settings::default())?.verifier(&key, names.len())?;
        let key = Self { backend, body: Body { names, statement, key }, verifier };
        check_length(key.to_bytes().len()).map(|()| key)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave, or the `verification_key.json` of snarkjs. It
    /// needs no [`Settings`], no reference string and no file system.
    ///
    /// # Errors
    /// It fails if the bytes are damaged or are more than 4 MiB, if the key is for another field,
    /// and if this build lacks its backend.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let field = field_of(bytes)?;
        if field != F::NAME {
            return Err(Error::BadInput(format!("the key is for {field:.40?}, not {}", F::NAME)));
        }
        if !is_verifying_key(bytes) {
            let (key, outputs) = snarkjs::formats::<F>()?.read_key(bytes)?;
            let names = vec![String::new(); outputs];
            return Self::from_parts(Backend::Groth16.name(), key, names, String::new());
        }
        let ([backend, _], body) = read(bytes)?;
        let Body { names, statement, key } = decode(body)?;
        Self::from_parts(backend, key, names, statement)
    }

    /// Reads a file that [`from_bytes`](Self::from_bytes) takes.
    ///
    /// # Errors
    /// It fails if the file cannot be read, and where [`from_bytes`](Self::from_bytes) does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::from_bytes(&files::read(path, MAX_KEY_BYTES)?)
            .map_err(|it| files::unreadable(path, &it))
    }
}

impl<F: Field> VerifyingKey<F> {
    /// The content of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let words = format!("{} {}", self.backend.name(), F::NAME);
        FORMAT.write(&words, self.has_insecure_setup(), &[&encode(&self.body)])
    }

    /// Writes the key to a file, atomically.
    ///
    /// # Errors
    /// It fails if the file cannot be written, or if it holds anything but this same key. Proofs that
    /// were made for another key cannot be checked without it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, bytes) = (path.as_ref(), self.to_bytes());
        let is_this = || files::read(path, MAX_KEY_BYTES).is_ok_and(|old| old == bytes);
        files::save(path, &bytes, "this verifying key", is_this)
    }

    /// The proof system whose proofs it checks.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The [name](hashloom_native::builder::Builder::expose_as) of each public value, which is empty
    /// if it has none.
    pub fn names(&self) -> &[String] {
        &self.body.names
    }

    /// See [`Keys::ceremony`](crate::Keys::ceremony).
    pub fn ceremony(&self) -> Option<&'static str> {
        self.verifier.origin().ceremony()
    }

    /// See [`Keys::has_insecure_setup`](crate::Keys::has_insecure_setup).
    pub fn has_insecure_setup(&self) -> bool {
        self.verifier.origin() == Origin::Insecure
    }

    /// What the command calls the statement, if it made the key.
    #[doc(hidden)]
    pub fn statement(&self) -> &str {
        &self.body.statement
    }

    /// Checks that `proof` holds for the public values that you expect. Take those from your own
    /// records, such as the root of your copy of a tree, and not from the proof.
    ///
    /// # Errors
    /// It gives [`Error::Failed`] unless the proof has these values, and holds.
    pub fn verify(&self, public: &[F], proof: &Proof<F>) -> Result<(), Error> {
        verify(&*self.verifier, self.names(), public, proof)
    }

    /// Like [`verify`](Self::verify), with the values under their names, in any order.
    ///
    /// # Errors
    /// It also gives [`Error::BadInput`] unless each name is given once, with all its values.
    pub fn verify_named(&self, public: &[(&str, &[F])], proof: &Proof<F>) -> Result<(), Error> {
        let values =
            order(self.names(), public)?.into_iter().zip(self.names()).map(|(it, name)| {
                it.ok_or_else(|| Error::BadInput(format!("the public value {name:?} is not given")))
            });
        self.verify(&values.collect::<Result<Vec<_>, _>>()?, proof)
    }

    /// The values that `proof` claims under `name`, such as a nullifier that only the prover can
    /// compute. They mean nothing until the proof is verified.
    ///
    /// # Errors
    /// It fails if no value has that name, or if the proof has another number of values than the key.
    pub fn values(&self, name: &str, proof: &Proof<F>) -> Result<Vec<F>, Error> {
        check_count(self.names(), &proof.public)?;
        Ok(places(self.names(), name)?.into_iter().map(|place| proof.public[place]).collect())
    }

    /// Like [`verify`](Self::verify) on each pair. On Halo2 and KZG the proofs share their final
    /// check, and the other backends take them side by side.
    ///
    /// # Errors
    /// It gives the error of the first proof that fails, with that proof's index.
    pub fn verify_all(&self, proofs: &[(&[F], &Proof<F>)]) -> Result<(), Error> {
        let has_values = |&(public, proof): &(&[F], &Proof<F>)| {
            public == proof.public && public.len() == self.names().len()
        };
        let claimed =
            Vec::from_iter(proofs.iter().map(|(public, proof)| (*public, &proof.bytes[..])));
        if proofs.iter().all(has_values) && self.verifier.verify_all(&claimed) {
            return Ok(());
        }
        (0..).zip(proofs).try_for_each(|(index, (public, proof))| {
            self.verify(public, proof).map_err(|it| it.about(format!("the proof at index {index}")))
        })
    }

    /// See [`Keys::solidity_verifier`](crate::Keys::solidity_verifier).
    ///
    /// # Errors
    /// It fails unless the keys were made with [`Settings::with_evm`].
    pub fn solidity_verifier(&self) -> Result<String, Error> {
        self.verifier.solidity_verifier()
    }
}

impl<F: Field> fmt::Debug for VerifyingKey<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("VerifyingKey")
            .field("backend", &self.backend)
            .field("names", &self.names())
            .field("has_insecure_setup", &self.has_insecure_setup())
            .finish_non_exhaustive()
    }
}

/// Fails unless `proof` holds for `public`, in a circuit whose public values have these names.
pub(crate) fn verify<F: Field>(
    verifier: &dyn Verifier<F>,
    names: &[String],
    public: &[F],
    proof: &Proof<F>,
) -> Result<(), Error> {
    check_public(names, &proof.public, public)?;
    check_count(names, public)?;
    let holds = verifier.verify(public, &proof.bytes);
    holds.then_some(()).ok_or_else(|| Error::Failed("the proof does not verify".into()))
}

fn check_count<F>(names: &[String], public: &[F]) -> Result<(), Error> {
    let (found, needed) = (public.len(), names.len());
    (found == needed).then_some(()).ok_or_else(|| {
        Error::Failed(format!(
            "the proof does not verify: it has {found} public values, and the circuit {needed}"
        ))
    })
}

fn check_length(bytes: usize) -> Result<(), Error> {
    (bytes as u64 <= MAX_KEY_BYTES).then_some(()).ok_or_else(|| {
        Error::BadInput(format!("the key is longer than the limit of {MAX_KEY_BYTES} bytes"))
    })
}

/// Whether a file starts as a verifying key in hashloom's own format does.
pub fn is_verifying_key(bytes: &[u8]) -> bool {
    FORMAT.starts(bytes)
}

/// The name of the field that a file for [`VerifyingKey::from_bytes`] says it is for.
pub fn field_of(bytes: &[u8]) -> Result<&str, Error> {
    if keys::are_proving_keys(bytes) {
        return Err(Error::BadInput(
            "it holds proving keys: write the verifying key with `prove --key-out` or `Keys::verifying_key`".into(),
        ));
    }
    check_length(bytes.len())?;
    match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start() {
        [b'{', ..] => snarkjs::field_of(bytes),
        _ => Ok(read(bytes)?.0[1]),
    }
}

/// The names of the backend and the field, and the body.
fn read(bytes: &[u8]) -> Result<([&str; 2], &[u8]), Error> {
    let (words, body) = FORMAT.read(bytes)?;
    Ok((words.split_once(' ').ok_or_else(malformed_key)?.into(), body))
}
