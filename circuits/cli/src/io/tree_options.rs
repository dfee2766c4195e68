//! The parameters of a tree, as `tree init` takes them and as tree files and proof files hold them.

use std::fmt;

use clap::ValueEnum;
use hashloom_circuits::Error;
use hashloom_native::trees::Description;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum KindName {
    /// Leaves at a fixed depth, as in zk-kit's IMT, MACI and Tornado Cash
    Incremental,
    /// Leaves at the least depth, as in Semaphore 4
    Lean,
    /// Keys with values, as in circomlib and iden3
    Sparse,
    /// A set of keys, as in Aztec
    Indexed,
    /// An incremental tree whose root also binds its shape and size, as `merkle` makes it
    Sealed,
}

#[derive(Clone, Debug, PartialEq, Eq, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TreeOptions {
    /// The kind of tree
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) kind: KindName,
    /// The number of levels, or the most for a lean or sparse tree [default: 32, a sparse key's bits, or 29 for a lean tree at 31 bits]
    #[arg(long, value_name = "D")]
    pub(crate) depth: Option<usize>,
    /// The children of a node, in an incremental or sealed tree [default: 2]
    #[arg(long, value_name = "N")]
    pub(crate) arity: Option<usize>,
    /// The leaf in unused places of an incremental or sealed tree [default: zeros]
    #[arg(long, value_name = "X")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) empty_leaf: Option<String>,
    /// The hash of a sparse or indexed tree's entries [default: INSTANCE, at the width that circomlib's Poseidon needs]
    #[arg(long, value_name = "I")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) leaf_instance: Option<String>,
    /// Start an indexed tree with the keys from 0 to F - 1 [default: 1]
    #[arg(long, value_name = "F")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) prefill: Option<u32>,
    /// Hash this number before each pair of nodes, as Aztec 5 does
    #[arg(long, value_name = "X")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) node_tag: Option<String>,
    /// The words in a key of a sparse or indexed tree [default: those of a digest, so 4 on Goldilocks and 8 at 31 bits]
    #[arg(long, value_name = "N")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) key_words: Option<usize>,
    /// The words in a value of a sparse tree [default: 1]
    #[arg(long, value_name = "N")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) value_words: Option<usize>,
}

impl TreeOptions {
    /// The options of a stored tree, with no default left open.
    pub(crate) fn of(description: &Description) -> Result<Self, Error> {
        fn number<T: std::str::FromStr>(all: &Description, name: &str) -> Result<Option<T>, Error> {
            let unreadable = |_| Error::BadInput(format!("its {name} is no number"));
            all.get(name).map(str::parse).transpose().map_err(unreadable)
        }
        let (text, kind) =
            (|name| description.get(name).map(String::from), description.get("kind"));
        let unknown = |_| Error::BadInput("its kind of tree needs a later hashloom".into());
        Ok(Self {
            kind: KindName::from_str(kind.unwrap_or_default(), false).map_err(unknown)?,
            depth: number(description, "depth")?,
            arity: number(description, "arity")?,
            empty_leaf: text("empty-leaf"),
            leaf_instance: text("leaf-instance"),
            prefill: number(description, "prefill")?,
            node_tag: text("node-tag"),
            key_words: number(description, "key-words")?,
            value_words: number(description, "value-words")?,
        })
    }

    /// Fails on an option that this kind of tree does not have.
    pub(crate) fn check(&self) -> Result<(), Error> {
        use KindName::{Incremental, Indexed, Lean, Sealed, Sparse};

        let is_binary = self.arity.is_none_or(|arity| arity == 2);
        let options: [(_, _, &[_]); 7] = [
            ("--arity", !is_binary, &[Incremental, Sealed]),
            ("--empty-leaf", self.empty_leaf.is_some(), &[Incremental, Sealed]),
            ("--leaf-instance", self.leaf_instance.is_some(), &[Sparse, Indexed]),
            ("--prefill", self.prefill.is_some(), &[Indexed]),
            ("--node-tag", self.node_tag.is_some(), &[Incremental, Sealed, Lean, Indexed]),
            ("--key-words", self.key_words.is_some(), &[Sparse, Indexed]),
            ("--value-words", self.value_words.is_some(), &[Sparse]),
        ];
        match options.iter().find(|(_, is_given, kinds)| *is_given && !kinds.contains(&self.kind)) {
            Some((name, ..)) => Err(Error::BadInput(format!("{} takes no {name}", self.kind))),
            None if self.node_tag.is_some() && !is_binary => {
                Err(Error::BadInput("only a binary tree takes --node-tag".into()))
            }
            None => Ok(()),
        }
    }
}

/// With its article, for messages.
impl fmt::Display for KindName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Incremental => "an incremental tree",
            Self::Lean => "a lean tree",
            Self::Sparse => "a sparse tree",
            Self::Indexed => "an indexed tree",
            Self::Sealed => "a sealed tree",
        })
    }
}
