//! The errors of this crate.

use alloc::string::String;
use core::panic::Location;

/// Why an input or a parameter was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An integer is not below the field's modulus. It is never reduced silently.
    #[error("the value is not below the modulus of {field}")]
    NotInField {
        /// The field's name.
        field: &'static str,
    },
    /// Text is not an integer in a form that we read.
    #[error("not a decimal or 0x-hexadecimal integer")]
    NotANumber,
    /// The operating system's random generator has failed.
    #[error("the system gave no random bytes: {0}")]
    NoRandomness(String),
    /// A slice has the wrong length.
    #[error("{what} takes {expected} {unit}, not {found}")]
    WrongLength {
        /// What the slice was passed to.
        what: &'static str,
        /// What the lengths count.
        unit: &'static str,
        /// The length needed.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// The states of a batch do not fill their slice.
    #[error("a batch of {found} elements is no whole number of states of width {width}")]
    RaggedBatch {
        /// The width of one state.
        width: usize,
        /// The length of the slice.
        found: usize,
    },
    /// The hash convention defines no digest for the empty message.
    #[error("this hash convention does not define the empty message")]
    EmptyMessage,
    /// The instance's published hash is safe for one length of message only, and was not asked for
    /// by name.
    #[error(
        "the published hash of {instance} is unsafe for messages of varying length; use hashloom's \
         sponge, or fix the length and ask for that hash with `with_published_convention`"
    )]
    UnsafeConvention {
        /// The instance's name.
        instance: String,
    },
    /// The instance's compression function can be run backwards, and that was not allowed.
    #[error(
        "anyone can find children for a node of {instance}; use another instance or compression, or \
         reproduce another system's values with `allowing_invertible_compression`"
    )]
    InvertibleCompression {
        /// The instance's name.
        instance: String,
    },
    /// A list of leaves ends in the middle of one.
    #[error("{found} elements are no whole number of leaves of {node_words} words")]
    RaggedLeaves {
        /// The length of one leaf.
        node_words: usize,
        /// The length of the list.
        found: usize,
    },
    /// A tree has no room for so many leaves.
    #[error("the tree holds at most {capacity} leaves")]
    TooManyLeaves {
        /// The most that it holds.
        capacity: u64,
    },
    /// An index is not below the number of leaves.
    #[error("there is no leaf at that index, which is counted from 0")]
    NoSuchLeaf,
    /// A tree has this key already.
    #[error("a key is in the tree already")]
    KeyPresent,
    /// A tree lacks this key.
    #[error("a key is not in the tree")]
    KeyAbsent,
    /// A sparse tree has no room for a key beside one that is much like it.
    #[error("a key shares its lowest {depth} bits with another, so it needs a deeper tree")]
    KeysTooClose {
        /// The tree's depth.
        depth: usize,
    },
    /// A tree does not remember this commit or this root.
    #[error("that is not one of the tree's recent commits")]
    NotRecent,
    /// A tree's store has failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A client's proof cannot be read.
    #[error("the proof is malformed: {0}")]
    MalformedProof(String),
    /// A keystream would pass the cipher's data limit, or the most that a circuit takes.
    #[error("the limit is {limit} words of keystream, not {found}")]
    TooMuchData {
        /// The most words.
        limit: u64,
        /// The words asked for.
        found: u64,
    },
    /// An opening, a ciphertext or an assertion of a circuit is well formed, but false.
    #[error("rejected: {0}")]
    Rejected(&'static str),
    /// An assertion of a circuit is false, and [`diagnose`](crate::builder::diagnose) or
    /// [`Netlist::evaluate`](crate::builder::Netlist::evaluate) has traced it to its line.
    #[error("rejected: {fault}, at {caller}")]
    RejectedAt {
        /// The assertion's text.
        fault: &'static str,
        /// The call of the builder, or of one of hashloom's gadgets, that made the assertion.
        caller: &'static Location<'static>,
    },
    /// A circuit was run or proved, and one of its inputs has no value.
    #[error("an input of the circuit has no value")]
    MissingValue,
    /// A SAFE sponge got a call that it had not declared.
    #[error("the SAFE pattern is broken: {0}")]
    BrokenPattern(String),
    /// The instance cannot do what was asked of it.
    #[error("{instance} {reason}")]
    Unsupported {
        /// The instance's name.
        instance: String,
        /// What it lacks.
        reason: String,
    },
    /// A primitive was asked for with unsound or impossible parameters.
    #[error("invalid parameters: {0}")]
    InvalidParameters(String),
}

/// Why a tree could not be read from its store, or written to it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The store holds something else.
    #[error("it holds no hashloom tree")]
    NotATree,
    /// The tree has this version of the format, which a later hashloom wrote.
    #[error("its format has version {0:.20}, and this hashloom reads versions 1 and 2")]
    Version(String),
    /// The tree is of another kind, or has other parameters.
    #[error("it holds another tree: {0}")]
    OtherTree(String),
    /// Some of the tree is lost or changed.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// A new tree needs an empty store.
    #[error("it is not empty")]
    NotEmpty,
    /// The store is locked.
    #[error("it is in use by another process or handle")]
    InUse,
    /// The store cannot take a commit.
    #[error("it is open for reading only")]
    ReadOnly,
    /// The medium has failed.
    #[error("{0}")]
    Io(String),
}

impl Error {
    /// Fails unless `what` was given `expected` field elements.
    #[inline]
    pub(crate) fn check_elements(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found {
            return Ok(());
        }
        Err(Self::WrongLength { what, unit: "elements", expected, found })
    }
}

/// Returns [`Error::InvalidParameters`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::InvalidParameters(alloc::format!($($message)+)));
        }
    };
}
pub(crate) use require;
