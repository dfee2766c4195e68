//! The ways in which other systems call an instance, and the circuits in which those are audited
//! and certified.

use std::fmt;

use hashloom_circuits::internal::Case;
use hashloom_gadgets::internal::ForgeryKind;
use hashloom_native::{Convention, Error, Field, Instance};

use crate::erased::DynHash;
use crate::statement::Statement;

/// Further names of conventions, after other systems that have them.
pub const ALIASES: [(&str, Convention); 2] =
    [("aztec", Convention::Noir), ("plonky3", Convention::Plonky2)];

/// One way to get a digest from an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// The bare permutation.
    Permute,
    /// A compression of so many nodes.
    Compress(usize),
    /// A compression of two nodes that can be run backwards.
    Invertible,
    /// The hash under the instance's own convention.
    Hash,
    /// The same, where that is unsafe for messages of varying length.
    Published,
    /// The hash of words under this convention.
    Words(Convention),
    /// The same, of bytes.
    Bytes(Convention),
    /// The same, of a prefix whose length is a word.
    Prefix(Convention),
    /// The same, in a domain.
    Domain(Convention),
}

impl Call {
    /// The shortest call that hashes words on `instance` under `convention`.
    pub fn hashing(instance: &dyn DynHash, convention: Convention) -> Self {
        match (instance.convention() == Some(convention), convention.separates_lengths()) {
            (true, true) => Self::Hash,
            (true, false) => Self::Published,
            (false, _) => Self::Words(convention),
        }
    }

    /// The call that compresses `arity` nodes on `instance`.
    pub fn compressing(instance: &dyn DynHash, arity: usize) -> Self {
        match instance.compression(arity) {
            Ok(it) if it.is_invertible() => Self::Invertible,
            _ => Self::Compress(arity),
        }
    }

    /// Its circuit, if it asks for a convention. A message takes two calls where its length is free.
    pub fn case<F: Field>(self, instance: &Instance<F>) -> Result<Option<Case<F>>, Error> {
        let width = instance.width();
        let case = |form: &str, convention: Convention, statement: Statement| {
            let case = Case::random(
                &format!("{form}-{}", convention.name()),
                statement.netlist(instance)?,
            );
            Ok::<_, Error>(Case { skips_calls: true, ..case })
        };
        Ok(Some(match self {
            Self::Permute | Self::Compress(_) | Self::Invertible | Self::Hash | Self::Published => {
                return Ok(None);
            }
            Self::Words(it @ Convention::DuskMerkle) => {
                case("hash", it, Statement::HashUnder(it, 4))?
            }
            Self::Words(it @ Convention::Circomlib) => {
                case("hash", it, Statement::HashUnder(it, width - 1))?
            }
            Self::Words(it) => case("hash", it, Statement::HashUnder(it, width.max(2)))?,
            // A whole piece of 31 bytes, and a short one.
            Self::Bytes(it) => case("bytes", it, Statement::BytesUnder(it, 33))?
                .with(0, &Vec::from_iter(223..256))
                .refusing(ForgeryKind::OversizedByte, "a byte of 256", 32, &[256]),
            Self::Prefix(it) => case("prefix", it, Statement::PrefixUnder(it, width))?
                .with(width, &[width as u32 - 1])
                .refusing(
                    ForgeryKind::Input,
                    "a length beyond the buffer",
                    width,
                    &[width as u32 + 1],
                ),
            Self::Domain(it) => case("domain", it, Statement::DomainUnder(it, 8))?,
        }))
    }
}

/// The command, or the method where only the library has it.
impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Permute => write!(out, "permute"),
            Self::Compress(2) => write!(out, "compress"),
            Self::Compress(arity) => write!(out, "compress --arity {arity}"),
            Self::Invertible => write!(out, "compress --allow-invertible"),
            Self::Hash => write!(out, "hash"),
            Self::Published => write!(out, "hash --mode published"),
            Self::Words(Convention::Plonky2) => write!(out, "hash --mode plonky3"),
            Self::Words(it) => write!(out, "hash --mode {}", it.name()),
            Self::Bytes(Convention::Noir) => write!(out, "hash --mode aztec --file"),
            Self::Bytes(it) => write!(out, "hash --mode {} --file", it.name()),
            Self::Prefix(it) => write!(out, "with_convention({it:?})?.hash_prefix"),
            Self::Domain(it) => write!(out, "with_convention({it:?})?.hash_in_domain"),
        }
    }
}
