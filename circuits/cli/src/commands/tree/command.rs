//! `hashloom tree`.

use std::path::{Path, PathBuf};

use hashloom_catalogue::catalogue;
use hashloom_catalogue::erased::Limbs;
use hashloom_catalogue::trees::{Step, Subjects};
use hashloom_circuits::Error;
use hashloom_circuits::internal::memory;
use hashloom_native::trees::Checkpoint;

use super::arguments::{Items, holding, subjects};
use super::stored::Stored;
use crate::commands::elements;
use crate::commands::output::{self, Progress};
use crate::io::tree_file;
use crate::io::tree_options::{KindName, TreeOptions};
use crate::trees;

/// A load shows progress from this many items on, and hashes at least so many in a step.
const ITEMS_PER_STEP: usize = 1 << 16;
const MAX_STEPS: usize = 20;

#[derive(Debug, clap::Subcommand)]
pub(in crate::commands) enum Tree {
    /// Make an empty tree in a new file, and print its root
    Init {
        /// The file, which must not exist
        file: PathBuf,
        /// The hash of the nodes
        instance: String,
        #[command(flatten)]
        options: TreeOptions,
    },
    /// Add leaves, entries or keys in one commit, and print the new root
    Insert {
        /// The tree's file
        file: PathBuf,
        #[command(flatten)]
        items: Items,
    },
    /// Replace a leaf or a key's value, and print the new root
    Update {
        /// The tree's file
        file: PathBuf,
        /// The index or the key, and then the new leaf or value
        #[arg(value_name = "INDEX|KEY X", required = true, allow_negative_numbers = true)]
        words: Vec<String>,
    },
    /// Replace a leaf by the empty one or remove a key, and print the new root
    Delete {
        /// The tree's file
        file: PathBuf,
        /// The index or the key
        #[arg(value_name = "INDEX|KEY", required = true, allow_negative_numbers = true)]
        words: Vec<String>,
    },
    /// Print the root
    Root {
        /// The tree's file
        file: PathBuf,
    },
    /// Print the number of places in use, or of keys in a sparse tree
    Size {
        /// The tree's file
        file: PathBuf,
    },
    /// Print the path of a leaf, or of a key that is present or absent, as its clients' JSON
    Open {
        /// The tree's file
        file: PathBuf,
        /// The index or the key
        #[arg(value_name = "INDEX|KEY", allow_negative_numbers = true)]
        #[arg(required_unless_present = "leaf", conflicts_with = "leaf")]
        words: Vec<String>,
        /// Open the first place that holds this leaf
        #[arg(long, value_name = "X")]
        leaf: Option<String>,
        /// Open the tree as it was when it had this recent root
        #[arg(long, value_name = "X")]
        root: Option<String>,
    },
    /// Print the recent commits, newest first, each as its number and its root
    History {
        /// The tree's file
        file: PathBuf,
    },
    /// Go back to a recent commit, forget the later ones, and print the root
    Rollback {
        /// The tree's file
        file: PathBuf,
        /// The commit's number, from `tree history`
        number: u64,
    },
}

impl Tree {
    pub(in crate::commands) fn run(self) -> Result<(), Error> {
        let (file, will_write) = match &self {
            Self::Init { file, instance, options } => return init(file, instance, options.clone()),
            Self::Root { file }
            | Self::Size { file }
            | Self::Open { file, .. }
            | Self::History { file } => (file, false),
            Self::Insert { file, .. }
            | Self::Update { file, .. }
            | Self::Delete { file, .. }
            | Self::Rollback { file, .. } => (file, true),
        };
        self.run_on(&mut Stored::open(file, will_write)?).map_err(|it| it.about(file.display()))
    }

    fn run_on(&self, stored: &mut Stored) -> Result<(), Error> {
        match self {
            Self::Init { .. } | Self::Root { .. } if stored.has_no_root() => {
                return Err(Error::BadInput("a lean tree has no root until it has a leaf".into()));
            }
            Self::Init { .. } | Self::Root { .. } => {}
            Self::Insert { items, .. } => insert(items.read(stored, stored.tree.size())?, stored)?,
            Self::Update { words, .. } => change(stored, Step::Update, words)?,
            Self::Delete { words, .. } => change(stored, Step::Delete, words)?,
            Self::Rollback { number, .. } => stored.tree.roll_back(Checkpoint(*number))?,
            Self::Open { words, leaf, root, .. } => {
                let tree = stored.view(root.as_ref())?;
                let proof = tree.open_as_json(&match leaf {
                    Some(leaf) => holding(stored, &*tree, leaf)?,
                    None => subjects(stored, Step::Membership, words)?.1,
                })?;
                return output::print(format_args!("{proof:#}\n"));
            }
            Self::Size { .. } => return output::print_lines(&[stored.tree.size()]),
            Self::History { .. } => {
                let line = |(commit, root): &(Checkpoint, Vec<_>)| {
                    format!("{} {}", commit.0, stored.hash.field().hex(root).join(","))
                };
                return output::print_lines(&Vec::from_iter(stored.tree.recent().iter().map(line)));
            }
        }
        stored.tree.commit()?;
        // Exit code 2 says that nothing has changed, and a script might then try again.
        print_root(stored).or_else(|error| match self {
            Self::Root { .. } => Err(error),
            _ => {
                output::warn(format_args!("the tree has changed, but {error}"));
                Ok(())
            }
        })
    }
}

fn init(file: &Path, instance: &str, mut options: TreeOptions) -> Result<(), Error> {
    let entry = catalogue::find(instance)?;
    output::warn_if_weak(entry);
    let hash = entry.hash()?;
    for argument in [&mut options.empty_leaf, &mut options.node_tag].into_iter().flatten() {
        let words = elements::read(hash.field(), std::slice::from_ref(argument))?;
        *argument = hash.field().hex(&words).join(",");
    }
    if let Some(name) = &options.leaf_instance {
        output::warn_if_weak(catalogue::find(name)?);
    }
    let kind = trees::kind(&options, hash)?;
    tree_file::create(file, |store| kind.create(Box::new(store)))?;
    print_root(&Stored::open(file, false)?)
}

fn insert(mut words: Vec<Limbs>, stored: &mut Stored) -> Result<(), Error> {
    let (item, count) = (stored.item_words(), words.len() / stored.item_words());
    if count < ITEMS_PER_STEP {
        return stored.tree.change(Step::Insert, Subjects { index: 0, words });
    }

    // The nodes wait in memory for the commit. These are their bytes for each byte of input.
    let growth = match stored.options.kind {
        KindName::Indexed => 8.0,
        _ => 4.0,
    };
    memory::check("this load", growth * (words.len() * stored.hash.field().bytes) as f64)?;
    let mut step = count.div_ceil(MAX_STEPS).max(ITEMS_PER_STEP);
    match stored.options.kind {
        // Keys that share their low bits share their nodes, which one step then hashes once.
        KindName::Sparse => {
            let mut order =
                Vec::from_iter(words.chunks(item).map(|it| (it[0][0].reverse_bits(), it)));
            order.sort_unstable_by_key(|entry| entry.0);
            let mut sorted = Vec::with_capacity(words.len());
            order.into_iter().for_each(|entry| sorted.extend_from_slice(entry.1));
            words = sorted;
        }
        // Its order is fixed, so each further step would hash old leaves again.
        KindName::Indexed => step = count,
        _ => {}
    }
    let progress = Progress::new(count.div_ceil(step) + 1);
    for start in (0..count).step_by(step) {
        let end = count.min(start + step);
        let items = match step >= count {
            true => std::mem::take(&mut words),
            false => words[start * item..end * item].to_vec(),
        };
        let work = || stored.tree.change(Step::Insert, Subjects { index: 0, words: items });
        progress.step(format!("hashing {end} of {count}"), work)?;
    }
    drop(words);
    progress.step("writing".into(), || stored.tree.commit())
}

fn change(stored: &mut Stored, step: Step, arguments: &[String]) -> Result<(), Error> {
    let (step, subjects) = subjects(stored, step, arguments)?;
    stored.tree.change(step, subjects)
}

fn print_root(stored: &Stored) -> Result<(), Error> {
    if stored.has_no_root() {
        output::note("a lean tree has no root until it has a leaf");
        return Ok(());
    }
    output::print_lines(&stored.hash.field().hex(&stored.tree.root()))
}
