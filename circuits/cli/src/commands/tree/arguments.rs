//! The leaves, keys and values that a command on a tree is given.

use std::path::{Path, PathBuf};

use hashloom_catalogue::erased::{DynTree, Limbs};
use hashloom_catalogue::trees::{Step, Subjects};
use hashloom_circuits::Error;

use super::stored::Stored;
use crate::commands::leaves::{self, Destination, Reading};
use crate::commands::{elements, merkle};
use crate::io::table::{Columns, Shape};
use crate::io::tree_options::KindName;

/// What to insert.
#[derive(Debug, clap::Args)]
pub(in crate::commands) struct Items {
    /// Leaves; or KEY VALUE in a sparse tree; or keys in an indexed one, where several are one batch
    #[arg(value_name = "X", allow_negative_numbers = true, required_unless_present = "leaves")]
    #[arg(conflicts_with_all = Columns::FLAGS)]
    pub(in crate::commands) words: Vec<String>,
    /// The same from a file: one a line, CSV or a JSON array; - is standard input
    #[arg(long, value_name = "PATH", conflicts_with = "words")]
    leaves: Option<PathBuf>,
    /// Take a key of 0 in the batch of an indexed tree for padding, as Aztec does
    #[arg(long)]
    padded: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Items {
    /// The words of one or more whole items, for the tree when it has this `size`.
    pub(super) fn read(&self, stored: &Stored, size: u64) -> Result<Vec<Limbs>, Error> {
        let (field, item_words) = (stored.hash.field(), stored.item_words());
        let (shape, item, is_indexed) = match stored.kind.item_words() {
            [0, leaf] => (Shape::Leaf(leaf), "a leaf", false),
            [key, 0] => (Shape::Leaf(key), "a key", true),
            [key, value] => (Shape::Entry(key, value), "a key with its value", false),
        };
        let arguments = |shape| elements::read_as(field, &self.words, shape, self.reading.dialect);
        let words = match &self.leaves {
            Some(path) => {
                let start = (stored.kind.item_words()[0] == 0).then_some(size);
                let is_lean = stored.options.kind == KindName::Lean;
                self.reading.read(path, Destination { hash: stored.hash, shape, start, is_lean })?
            }
            // A key and its value may each have a file.
            None if matches!(shape, Shape::Entry(..)) && self.words.len() == 2 => {
                let entry = arguments(Shape::List).ok().filter(|words| words.len() == item_words);
                entry.map_or_else(|| arguments(shape), Ok)?
            }
            None => arguments(shape)?,
        };
        if words.is_empty() {
            let source = self.leaves.as_deref().map_or("the command".into(), elements::name);
            return Err(Error::BadInput(format!(
                "{source} has no leaves, so there is nothing to insert"
            )));
        }
        if !words.len().is_multiple_of(item_words) {
            return Err(Error::BadInput(format!(
                "{item} has {item_words} words in this tree, and {} is no multiple of that",
                words.len()
            )));
        }
        let is_zero = |key: &[Limbs]| key.iter().all(|&word| word == [0; 4]);
        let is_batch = is_indexed && words.len() > item_words;
        if is_batch && !self.padded && words.chunks(item_words).any(is_zero) {
            return Err(Error::BadInput(
                "a key of 0 is in the tree already; give --padded if it is padding".into(),
            ));
        }
        Ok(words)
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.leaves.as_deref()
    }
}

/// The place in `tree`, which is `stored` at some commit, of the leaf behind `--leaf`.
pub(super) fn holding(
    stored: &Stored,
    tree: &dyn DynTree,
    leaf: &String,
) -> Result<Subjects<Limbs>, Error> {
    let [0, words] = stored.kind.item_words() else {
        return Err(Error::BadInput("this tree has keys: give one without --leaf".into()));
    };
    let index = leaves::find(stored.hash.field(), leaf, words, |leaf| tree.index_of(leaf))?;
    Ok(Subjects { index, words: Vec::new() })
}

/// An index or a key, and then the new leaf or value of an update. Deleting a leaf is an update.
pub(super) fn subjects(
    stored: &Stored,
    step: Step,
    arguments: &[String],
) -> Result<(Step, Subjects<Limbs>), Error> {
    let (field, kind) = (stored.hash.field(), &stored.kind);
    let [key_words, value_words] = kind.item_words();
    let deletes_leaf = step == Step::Delete && key_words == 0;
    let result = if deletes_leaf { Step::Update } else { step };
    kind.check(result, 1)?;
    let (index, mut words) = match arguments {
        [index, rest @ ..] if key_words == 0 => {
            (merkle::index(index)?, elements::read(field, rest)?)
        }
        _ => (0, elements::read(field, arguments)?),
    };

    let value_words = if step == Step::Update { value_words } else { 0 };
    if words.len() != key_words + value_words {
        let needed = match (key_words, value_words) {
            (0, 0) => "one index".into(),
            (0, words) => format!("an index and a leaf of {words}"),
            (words, 0) => format!("a key of {words}"),
            (key, value) => format!("a key of {key} and a value of {value}"),
        };
        let found = words.len() + usize::from(key_words == 0);
        return Err(Error::BadInput(format!(
            "this tree needs {needed}, and {found} words were given"
        )));
    }
    if deletes_leaf {
        words = kind.empty_leaf();
    }
    Ok((result, Subjects { index, words }))
}
