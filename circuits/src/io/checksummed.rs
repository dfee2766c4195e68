//! The frame of key files: a line of words, a body, and the SHA-256 hash of both.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::Error;
use crate::prover::malformed_key;

/// It ends the first line of keys whose maker may be able to forge proofs.
const MARK: &str = " insecure-setup";

/// A kind of file.
pub(crate) struct Format {
    /// The first word.
    pub(crate) magic: &'static str,
    /// The second word. Every earlier version is read too.
    pub(crate) version: u32,
    /// What a message calls it.
    pub(crate) noun: &'static str,
}

impl Format {
    pub(crate) fn write(&self, words: &str, is_insecure: bool, body: &[&[u8]]) -> Vec<u8> {
        let mark = if is_insecure { MARK } else { "" };
        let mut bytes = format!("{} {} {words}{mark}\n", self.magic, self.version).into_bytes();
        body.iter().for_each(|part| bytes.extend(*part));
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    pub(crate) fn starts(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.magic.as_bytes())
    }

    /// The words after the version, without the mark, and the body.
    pub(crate) fn read<'a>(&self, bytes: &'a [u8]) -> Result<(&'a str, &'a [u8]), Error> {
        let refuse = |cause: &str| Error::BadInput(cause.into());
        if !self.starts(bytes) {
            return Err(refuse(&format!("it is no {}", self.noun)));
        }
        let starts = (1..=self.version).map(|version| format!("{} {version} ", self.magic));
        let start = starts.into_iter().find(|start| bytes.starts_with(start.as_bytes()));
        let start = start.ok_or_else(|| refuse("its format needs a later hashloom"))?.len();
        let parts = bytes.split_last_chunk::<32>().and_then(|(checked, sum)| {
            let rest = checked.get(start..).filter(|_| Sha256::digest(checked) == *sum)?;
            let (line, body) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')?);
            Some((str::from_utf8(line).ok()?.trim_end_matches(MARK), &body[1..]))
        });
        parts.ok_or_else(|| refuse("it is damaged or cut short"))
    }
}

/// A part of a key, in the format of postcard.
pub(crate) fn encode(part: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(part).expect("the parts of keys are plain data")
}

/// What [`encode`] was given. It allocates only for items that are there.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(bytes) {
        Ok((part, [])) => Ok(part),
        _ => Err(malformed_key()),
    }
}
