//! A proof, and the one form in which the library and the command store it.

use std::path::Path;

use hashloom_native::{Bn254, Field};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Error;
use crate::io::files;

/// The first field of a proof file.
pub const FORMAT: &str = "hashloom-proof";
/// Version 1 is the same, but always names its statement.
pub const VERSION: u64 = 2;
/// The longest proof file.
pub const MAX_FILE_BYTES: u64 = 4 << 20;

/// A proof, and the public values that it is about.
///
/// Its bytes are a JSON object, and serde sees the same fields. The `hashloom` command reads them,
/// and writes them with further fields that name the statement.
///
/// ```
/// use hashloom_circuits::Proof;
/// use hashloom_native::Goldilocks;
///
/// let proof = Proof { public: vec![Goldilocks::from(7u32)], bytes: vec![0xab] };
/// let json = r#"{"format":"hashloom-proof","version":2,"public":["0x0000000000000007"],"proof":"ab"}"#;
/// assert_eq!(serde_json::to_string(&proof).unwrap(), json);
/// assert_eq!(Proof::from_bytes(&proof.to_bytes())?, proof);
/// # Ok::<(), hashloom_circuits::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<F> {
    /// What the circuit exposed, in order. The [key](crate::VerifyingKey::names) has their names.
    pub public: Vec<F>,
    /// The proof system's own bytes. Others can change them and keep the proof valid, so they must
    /// not serve as an identifier.
    pub bytes: Vec<u8>,
}

impl<F: Field> Proof<F> {
    /// The content of a proof file.
    pub fn to_bytes(&self) -> Vec<u8> {
        (serde_json::to_string_pretty(self).expect("the fields are plain data") + "\n").into()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) or `hashloom prove` wrote. It does not verify.
    ///
    /// # Errors
    /// It fails if the bytes are more than 4 MiB, or are no proof over this field.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        parse::<Encoded>(bytes)?.decode()
    }

    /// Writes [`to_bytes`](Self::to_bytes) to a file, atomically.
    ///
    /// # Errors
    /// It fails if the file cannot be written, if it holds anything but a proof, or if it would be
    /// more than the 4 MiB that [`load`](Self::load) takes.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, bytes) = (path.as_ref(), self.to_bytes());
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(files::unwritable(path, &"a proof file has at most 4 MiB"));
        }
        let old = || files::read(path, MAX_FILE_BYTES).and_then(|old| parse::<Encoded>(&old));
        files::save(path, &bytes, "a proof", || old().is_ok())
    }

    /// Reads a proof file.
    ///
    /// # Errors
    /// It fails if the file cannot be read, and where [`from_bytes`](Self::from_bytes) does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::from_bytes(&files::read(path, MAX_FILE_BYTES)?).map_err(|it| it.about(path.display()))
    }
}

impl Proof<Bn254> {
    /// The data of a call to the contract of [`Keys::solidity_verifier`](crate::Keys::solidity_verifier):
    /// each public value in 32 big-endian bytes, and then the proof's bytes.
    pub fn calldata(&self) -> Vec<u8> {
        calldata(&self.public, &self.bytes)
    }
}

/// Each public value in 32 big-endian bytes, and then the proof.
pub fn calldata<F: Field>(public: &[F], proof: &[u8]) -> Vec<u8> {
    let public = public.iter().flat_map(|word| word.to_limbs().into_iter().rev());
    public.flat_map(u64::to_be_bytes).chain(proof.iter().copied()).collect()
}

impl<F: Field> Serialize for Proof<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (public, proof) =
            (self.public.iter().map(F::to_string).collect(), hex::encode(&self.bytes));
        Encoded { format: FORMAT.into(), version: VERSION, public, proof }.serialize(serializer)
    }
}

impl<'de, F: Field> Deserialize<'de> for Proof<F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Encoded::deserialize(deserializer)?.decode().map_err(de::Error::custom)
    }
}

/// The fields that every proof file has. A verifying key pins the statement, so it needs no others.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Proof")]
pub struct Encoded {
    format: String,
    version: u64,
    public: Vec<String>,
    proof: String,
}

impl Encoded {
    /// Only the spelling that is written is taken, so that a proof has one form.
    pub fn bytes(text: &str) -> Result<Vec<u8>, Error> {
        let bytes = hex::decode(text).ok().filter(|bytes| hex::encode(bytes) == text);
        bytes
            .ok_or_else(|| Error::BadInput("the proof is not whole bytes in lower-case hex".into()))
    }

    fn decode<F: Field>(self) -> Result<Proof<F>, Error> {
        check_header(&self.format, self.version)?;
        let element = |text: &String| text.parse().ok().filter(|it: &F| it.to_string() == *text);
        let public = match &self.public[..] {
            // The command writes a digest of Grøstl, each of whose bytes is a public value, in plain hex.
            [digest] if !digest.starts_with("0x") => (Self::bytes(digest).ok())
                .map(|bytes| bytes.into_iter().map(|byte| u32::from(byte).into()).collect()),
            elements => elements.iter().map(element).collect(),
        };
        let public = public.ok_or_else(|| {
            Error::BadInput(format!(
                "the proof's public values are not elements of {} in full lower-case hex",
                F::NAME
            ))
        })?;
        Ok(Proof { public, bytes: Self::bytes(&self.proof)? })
    }
}

/// The fields of a proof file that `T` has, if the file is of a version that this release reads.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Header {
        format: String,
        version: u64,
    }

    let Header { format, version } = from_json(bytes, "proof file")?;
    check_header(&format, version)?;
    from_json(bytes, "proof file")
}

/// The content of a JSON file, which a message calls `noun`.
pub(crate) fn from_json<T: DeserializeOwned>(bytes: &[u8], noun: &str) -> Result<T, Error> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let cause = format!("the {noun} is longer than the limit of {MAX_FILE_BYTES} bytes");
        return Err(Error::BadInput(cause));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(bytes).map_err(|error| {
        let problem = match error.is_eof() {
            true => format!("the {noun} is cut short"),
            false => format!("this is no valid {noun}"),
        };
        Error::BadInput(format!("{problem}: {:.200}", error.to_string()))
    })
}

fn check_header(format: &str, version: u64) -> Result<(), Error> {
    Err(Error::BadInput(match (format, version) {
        (FORMAT, 1..=VERSION) => return Ok(()),
        (FORMAT, _) => format!(
            "the proof file has version {version}, and this hashloom reads versions up to {VERSION}"
        ),
        _ => "this is no hashloom proof file".into(),
    }))
}
