//! `hashloom prove`.

use std::path::{Path, PathBuf};

use hashloom_catalogue::catalogue;
use hashloom_catalogue::claim::{Claim, MAX_BYTES, Named};
use hashloom_catalogue::erased::{DynHash, Limbs};
use hashloom_catalogue::trees::Step;
use hashloom_circuits::Error;
use hashloom_circuits::internal::files;
use hashloom_native::internal::check_elements;

use super::merkle::{self, Tree};
use super::message::{Message, Mode};
use super::public::Spelling;
use super::request::Request;
use super::tree::{Items, Source, Task};
use super::{elements, groestl, leaves, output};
use crate::io::table::Columns;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Prove {
    #[command(flatten)]
    OfHash(OfHash),
    /// Prove that a sparse or indexed tree lacks a key. The root and the key are public
    NonMembership(OfTree),
    /// Prove what `tree insert` would do. The old root, the new root and the items are public
    Insert {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        items: Items,
        #[command(flatten)]
        request: Request,
    },
    /// Prove what `tree update` would do. The old root, the new root and the arguments are public
    Update(OfTree),
    /// Prove what `tree delete` would do. The old root, the new root and the index or key are public
    Delete(OfTree),
}

#[derive(Debug, clap::Args)]
pub(super) struct OfTree {
    #[command(flatten)]
    source: Source,
    /// The index or the key, and then the new leaf or value of an update
    #[arg(value_name = "INDEX|KEY", required = true, allow_negative_numbers = true)]
    words: Vec<String>,
    #[command(flatten)]
    request: Request,
}

/// The statements that name their instance.
#[derive(Debug, clap::Subcommand)]
pub(super) enum OfHash {
    /// Prove one permutation. Its input and its output are public
    Permutation {
        /// The instance's name
        instance: String,
        #[command(flatten)]
        request: Request,
        /// The state
        #[arg(value_name = "X", allow_negative_numbers = true)]
        state: Vec<String>,
    },
    /// Prove that you know a message with some hash. The digest and the length are public
    Preimage {
        /// The instance's name
        instance: String,
        #[command(flatten)]
        request: Request,
        #[command(flatten)]
        message: Message,
    },
    /// Prove that you know a leaf or a key of a tree. The root and the tree's shape are public, and so
    /// is the size of a stored list that is not sealed
    #[command(mut_arg("leaves", |it| it.required(false).required_unless_present("stored")))]
    Membership {
        /// The instance's name or, with --tree, the index or the key
        #[arg(value_name = "INSTANCE|INDEX|KEY", required_unless_present_all = ["stored", "leaf"])]
        instance: Option<String>,
        /// A stored tree's file, in place of --leaves
        #[arg(long = "tree", value_name = "FILE")]
        #[arg(conflicts_with_all = ["leaves", "index", "arity", "depth", "plain", "empty_leaf"])]
        #[arg(conflicts_with_all = Columns::FLAGS)]
        stored: Option<PathBuf>,
        /// Prove about the stored tree as it was when it had this recent root
        #[arg(long, value_name = "X", requires = "stored", conflicts_with = "leaves")]
        root: Option<String>,
        #[command(flatten)]
        request: Request,
        #[command(flatten)]
        tree: Box<Tree>,
        /// The leaf's position, from 0, or @PATH
        #[arg(long, value_name = "I", required_unless_present_any = ["stored", "leaf"])]
        index: Option<String>,
        /// The leaf itself or @PATH, in place of its position
        #[arg(long, value_name = "X", conflicts_with = "index")]
        leaf: Option<String>,
    },
}

impl Prove {
    pub(super) fn run(self) -> Result<(), Error> {
        let (step, OfTree { source, words, request }) = match self {
            Self::OfHash(OfHash::Membership {
                instance,
                stored: Some(tree),
                root,
                request,
                leaf,
                ..
            }) => {
                let task = match (&instance, &leaf) {
                    (None, Some(leaf)) => Task::Leaf(leaf),
                    (_, None) => Task::Other(Step::Membership, instance.as_slice()),
                    _ => return Err(Error::BadInput("give an index or --leaf, not both".into())),
                };
                return Source { tree, root }.prove(&request, &task);
            }
            Self::OfHash(statement) => return statement.run(),
            Self::Insert { source, items, request } => {
                return source.prove(&request, &Task::Insert(&items));
            }
            Self::NonMembership(it) => (Step::NonMembership, it),
            Self::Update(it) => (Step::Update, it),
            Self::Delete(it) => (Step::Delete, it),
        };
        source.prove(&request, &Task::Other(step, &words))
    }
}

impl OfHash {
    fn run(self) -> Result<(), Error> {
        let (instance, request) = match &self {
            Self::Permutation { instance, request, .. }
            | Self::Preimage { instance, request, .. } => (instance, request),
            Self::Membership { instance, request, .. } => {
                (instance.as_ref().expect("clap asks for it unless the tree is stored"), request)
            }
        };
        let entry = catalogue::find(instance)?;
        output::warn_if_weak(entry);
        request.check_out(self.sources())?;
        if let Self::Preimage { message, .. } = &self {
            message.check_given()?;
        }
        if let (&catalogue::Kind::Groestl(size), Self::Preimage { message, .. }) =
            (&entry.kind, &self)
        {
            return groestl::prove(entry.name, size, request, message);
        }
        let hash = entry.hash()?;
        request.prove((hash.name(), Spelling::Elements(hash.field())), (hash, None), || {
            self.witness(hash)
        })
    }

    /// The claim, and the prover's words for it.
    fn witness(&self, instance: &dyn DynHash) -> Result<(Claim, Vec<Limbs>), Error> {
        match self {
            Self::Permutation { state, .. } => {
                let state = elements::read(instance.field(), state)?;
                check_elements("the permutation", instance.width(), state.len())?;
                Ok((Claim::Permutation {}, state))
            }
            Self::Preimage { message, .. } => {
                let inputs = message.elements(instance.field())?;
                let words = inputs.len();
                Ok(match (message.mode(instance)?, &message.file) {
                    (Mode::Published, _) => (Claim::PublishedPreimage { words }, inputs),
                    (Mode::Under(it), None) => {
                        (Claim::ConventionPreimage { mode: Named(it), words }, inputs)
                    }
                    (Mode::Under(it), Some(path)) => {
                        let bytes = files::read(path, MAX_BYTES as u64)?;
                        (
                            Claim::ConventionBytesPreimage { mode: Named(it), bytes: bytes.len() },
                            elements::of_bytes(&bytes),
                        )
                    }
                    (Mode::Sponge, None) => (Claim::SpongePreimage { words }, inputs),
                    (Mode::Sponge, Some(path)) => {
                        let bytes = files::read(path, MAX_BYTES as u64)?;
                        (Claim::BytesPreimage { bytes: bytes.len() }, instance.pack_bytes(&bytes))
                    }
                })
            }
            Self::Membership { tree, index, leaf, .. } => {
                if tree.depth.is_none() {
                    return Err(Error::BadInput(
                        "the depth is public, and the least one would show how many leaves there are: give --depth, such as 32, here and to `merkle`".into(),
                    ));
                }
                let index = index.as_ref().map(merkle::index).transpose()?;
                let (shape, leaves) = tree.read(instance, false)?;
                let [empty, all] = &leaves;
                let find = |leaf| {
                    let words = instance.compression(shape.arity())?.node_words();
                    leaves::find(instance.field(), leaf, words, |leaf| {
                        let index = all.chunks(words).position(|it| it == leaf && it != empty);
                        Ok(index.map(|index| index as u64))
                    })
                };
                let index = leaf.as_ref().map(find).transpose()?.or(index);
                let claim = Claim::Membership {
                    arity: shape.arity(),
                    depth: shape.depth(),
                    plain: shape.is_plain(),
                    empty_leaf: Some(instance.field().hex(&leaves[0]).join(",")),
                };
                // The claim refuses an invertible compression itself, and no flag changes that.
                Ok((claim, instance.merkle(shape, leaves, index)?.inputs))
            }
        }
    }

    /// The files that the command reads, which its proof must not replace.
    fn sources(&self) -> Vec<&Path> {
        let (file, arguments): (_, Vec<_>) = match self {
            Self::Permutation { state, .. } => (None, state.iter().collect()),
            Self::Preimage { message, .. } => {
                (message.file.as_deref(), message.words.iter().collect())
            }
            Self::Membership { tree, index, leaf, .. } => {
                (tree.leaves.as_deref(), tree.empty_leaf.iter().chain(index).chain(leaf).collect())
            }
        };
        let named = arguments.into_iter().filter_map(|argument| elements::path(argument));
        named.chain(file).collect()
    }
}
