//! The file that `prove` writes and `verify` reads. `docs/internals/formats.md` defines it.
//!
//! It is the library's proof with further fields, from which a verifier without a key rebuilds the
//! circuit.

use std::path::Path;

use hashloom_catalogue::claim::Claim;
use hashloom_catalogue::text;
use hashloom_circuits::Error;
use hashloom_circuits::internal::files;
use hashloom_circuits::internal::proof::{self, Encoded, FORMAT, MAX_FILE_BYTES, VERSION};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::io::tree_options::TreeOptions;

const MAX_NAME_BYTES: usize = 256;

/// A proof, and all that is needed to check it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProofFile {
    format: String,
    version: u64,
    pub(crate) instance: String,
    pub(crate) backend: String,
    pub(crate) layout: String,
    /// It is absent if the transcript is the backend's usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) transcript: Option<Transcript>,
    /// If it is absent, a Plonky2 proof with private values has that prover's own blinding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) blinded: Option<bool>,
    pub(crate) statement: Claim,
    /// The tree that a [`Claim::Tree`] is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tree: Option<TreeOptions>,
    pub(crate) public: Vec<String>,
    proof: String,
}

/// The hash from which a proof's challenges come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Transcript {
    /// That of proofs for a contract.
    Keccak,
}

impl ProofFile {
    /// `names` are those of the instance, the backend and the layout.
    pub(crate) fn new(
        names: [&str; 3],
        statement: Claim,
        public: Vec<String>,
        proof: &[u8],
    ) -> Self {
        let [instance, backend, layout] = names.map(String::from);
        Self {
            format: FORMAT.into(),
            version: VERSION,
            instance,
            backend,
            layout,
            transcript: None,
            blinded: None,
            statement,
            tree: None,
            public,
            proof: hex::encode(proof),
        }
    }

    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(read_text(path)?.as_bytes()).map_err(|error| error.about(path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Named {
            instance: Option<IgnoredAny>,
            statement: Option<IgnoredAny>,
        }

        match proof::parse(bytes)? {
            Named { instance: None, statement: None } => Err(Error::BadInput(
                "the proof names no statement, so it needs `verify --key`".into(),
            )),
            _ => proof::parse::<Self>(bytes)?.checked(),
        }
    }

    /// Messages quote the names, and must not scroll their own cause off the screen.
    fn checked(self) -> Result<Self, Error> {
        let leaf_instance = self.tree.as_ref().and_then(|tree| tree.leaf_instance.as_ref());
        for name in [&self.instance, &self.backend, &self.layout].into_iter().chain(leaf_instance) {
            if name.len() > MAX_NAME_BYTES {
                return Err(Error::BadInput(format!(
                    "{} is too long for a name",
                    text::excerpt(name)
                )));
            }
        }
        if let Claim::Membership { empty_leaf: Some(leaf), .. } = &self.statement
            && !leaf.bytes().all(|byte| byte.is_ascii_hexdigit() || b"x,".contains(&byte))
        {
            return Err(Error::BadInput("the proof's empty leaf is no list of numbers".into()));
        }
        if self.tree.is_some() != matches!(self.statement, Claim::Tree { .. }) {
            return Err(Error::BadInput(
                "a proof has the field `tree` just if its statement is of that kind".into(),
            ));
        }
        Ok(self)
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the fields are plain data") + "\n"
    }

    pub(crate) fn check_replaceable(path: &Path) -> Result<(), Error> {
        let old = || proof::parse::<Encoded>(read_text(path)?.as_bytes());
        files::check_replaceable(path, "a proof", || old().is_ok())
    }

    pub(crate) fn write(&self, path: &Path) -> Result<(), Error> {
        Self::check_replaceable(path)?;
        files::write_atomically(path, self.to_json().as_bytes())
            .map_err(|error| files::unwritable(path, &error))
    }

    pub(crate) fn proof(&self) -> Result<Vec<u8>, Error> {
        Encoded::bytes(&self.proof)
    }
}

/// The text of any proof file.
pub(crate) fn read_text(path: &Path) -> Result<String, Error> {
    let text = text::read(path, MAX_FILE_BYTES)?;
    text::check_plain(&text).map(|()| text).map_err(|error| error.about(path.display()))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use rand::{SeedableRng, rngs::StdRng};

    /// Whatever a damaged file is read as, writing that and reading it again changes nothing.
    #[test]
    fn the_reader_survives_seeded_damage() {
        let claim = Claim::Membership { arity: 2, depth: 20, plain: false, empty_leaf: None };
        let file = ProofFile::new(["a", "halo2", "wide"], claim, vec!["0x01".into()], &[0xab; 8]);
        let original = serde_json::to_vec(&file).unwrap();
        assert_eq!(ProofFile::parse(&original).unwrap(), file);

        let pieces: &[&[u8]] = &[
            b"",
            b"9999999999999999999999",
            b"-",
            b"[[[[",
            b"\"",
            b"\\u0000",
            b"\xff",
            b"1e99",
            b"7",
            b"null",
        ];
        let rounds =
            std::env::var("HASHLOOM_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
        let (rng, mut accepted) = (&mut StdRng::seed_from_u64(0), 0);
        for _ in 0..rounds {
            let mut bytes = original.clone();
            for _ in 0..rng.random_range(1..4) {
                let start = rng.random_range(0..bytes.len());
                let end = bytes.len().min(start + rng.random_range(0..3));
                let noise = [rng.random()];
                let piece = if rng.random() { pieces.choose(rng).unwrap() } else { &noise[..] };
                bytes.splice(start..end, piece.iter().copied());
            }
            if let Ok(read) = ProofFile::parse(&bytes) {
                assert_eq!(ProofFile::parse(&serde_json::to_vec(&read).unwrap()).unwrap(), read);
                accepted += usize::from(read.proof().is_ok());
            }
        }
        assert!(0 < accepted && accepted < rounds / 2, "{accepted} of {rounds}");
        for length in 0..original.len() {
            assert!(
                ProofFile::parse(&original[..length])
                    .unwrap_err()
                    .to_string()
                    .contains("cut short")
            );
        }
    }
}
