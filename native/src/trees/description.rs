//! What a store says of the tree that it holds.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use super::codec::{Reader, damaged, keys, put_string, required};
use super::store::{Changes, Store};
use crate::error::StoreError;
use crate::{Error, Field, Instance};

const FORMAT: &[u8] = b"hashloom-tree ";
/// Version 2 only adds forms of records, so one reader serves both.
const VERSIONS: [&[u8]; 2] = [b"1", b"2"];

/// The kind of a stored tree and its parameters, as names with values.
///
/// The names are `kind`, `instance`, `field` and `depth`, and where they apply `arity`,
/// `empty-leaf`, `node-tag`, `leaf-instance`, `key-words`, `value-words` and `prefill`. Instances
/// can share a name, so `test-node` and `test-leaf` hold digests that tell them apart.
///
/// ```
/// use hashloom_native::instances::POSEIDON_BN254_T3;
/// use hashloom_native::trees::{Description, Lean, Tree};
///
/// let store = Tree::new(&Lean::new(&POSEIDON_BN254_T3, 32)?)?.into_store();
/// assert_eq!(Description::read(&store)?.get("kind"), Some("lean"));
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description(Vec<(String, String)>);

impl Description {
    /// The description of the tree in `store`.
    ///
    /// # Errors
    /// It fails if the store is damaged, holds no tree, or has a later version of the format.
    pub fn read(store: &dyn Store) -> Result<Self, Error> {
        let format = store.get(&[keys::FORMAT])?.unwrap_or_default();
        let version = format.strip_prefix(FORMAT).ok_or(StoreError::NotATree)?;
        if !VERSIONS.contains(&version) {
            return Err(StoreError::Version(String::from_utf8_lossy(version).into()).into());
        }
        let bytes = required(store, &[keys::DESCRIPTION])?;
        let (mut reader, mut fields) = (Reader(&bytes), Vec::new());
        while !reader.0.is_empty() {
            let mut text = || {
                let text = reader.string()?.and_then(|bytes| str::from_utf8(bytes).ok());
                text.map(String::from).ok_or_else(|| damaged("its description is no text"))
            };
            fields.push((text()?, text()?));
        }
        Ok(Self(fields))
    }

    /// The value of one parameter. Several words have commas between them.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|field| field.0 == name).map(|field| &*field.1)
    }

    /// The parameters that every kind has.
    pub(super) fn of<F: Field>(
        kind: &str,
        hash: &Instance<F>,
        (arity, depth): (usize, usize),
    ) -> Result<Self, Error> {
        let compression = hash.compression(arity)?;
        let nodes: Vec<F> = (1..).map(F::from).take(arity * compression.node_words()).collect();
        let mut all = Self(Vec::new()).with("kind", kind).with("instance", hash.name());
        all = all.with("field", F::NAME).with("arity", arity).with("depth", depth);
        all = compression.tag().into_iter().fold(all, |all, tag| all.with("node-tag", tag));
        Ok(all.with_words("test-node", &hash.compress_n(arity, &nodes)?))
    }

    pub(super) fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.push((name.into(), value.to_string()));
        self
    }

    pub(super) fn with_words<F: Field>(self, name: &str, words: &[F]) -> Self {
        self.with(name, Vec::from_iter(words.iter().map(F::to_string)).join(","))
    }

    pub(super) fn write(&self, changes: &mut Changes) {
        let mut bytes = Vec::new();
        for text in self.0.iter().flat_map(|(name, value)| [name, value]) {
            put_string(&mut bytes, Some(text.as_bytes()));
        }
        changes.insert([keys::DESCRIPTION].into(), Some(bytes));
    }

    /// Fails with the first parameter in which the stored tree differs from the `expected` one.
    pub(super) fn check(&self, expected: &Self) -> Result<(), Error> {
        let mut names = self.0.iter().chain(&expected.0).map(|field| &field.0);
        let Some(name) = names.find(|name| self.get(name) != expected.get(name)) else {
            return Ok(());
        };
        let [found, wanted] = [self, expected].map(|it| it.get(name).unwrap_or("absent"));
        Err(StoreError::OtherTree(match name.starts_with("test-") {
            true => "its hash has the same name, but gives other digests".into(),
            false => format!("its {name} is {found:.200}, not {wanted}"),
        })
        .into())
    }
}

/// Notes which version of the format a reader of these changes must know.
pub(super) fn write_version(changes: &mut Changes, version: u8) {
    changes.insert([keys::FORMAT].into(), Some([FORMAT, &[b'0' + version]].concat()));
}
