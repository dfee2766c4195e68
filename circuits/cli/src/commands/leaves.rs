//! From the file behind `--leaves` to the items of a tree, and from a leaf to its place.

use std::path::Path;
use std::slice::from_ref;

use hashloom_catalogue::erased::{DynField, DynHash, Limbs};
use hashloom_catalogue::{catalogue, text};
use hashloom_circuits::Error;
use hashloom_native::internal::check_elements;

use super::{elements, output};
use crate::io::table::{self, Columns, Dialect, ForTree, Shape, Table};

/// Room for about 2²⁴ leaves of 256 bits.
const MAX_FILE_BYTES: u64 = 3 << 29;

/// The flags of a file of leaves.
#[derive(Debug, clap::Args)]
pub(super) struct Reading {
    #[command(flatten)]
    pub(super) dialect: Dialect,
    #[command(flatten)]
    columns: Columns,
}

/// The tree that takes the items.
#[derive(Clone, Copy)]
pub(super) struct Destination<'a> {
    pub(super) hash: &'a dyn DynHash,
    pub(super) shape: Shape,
    /// The index that the first item will have, if the tree is a list.
    pub(super) start: Option<u64>,
    pub(super) is_lean: bool,
}

impl Reading {
    /// The words of the items. There may be none.
    pub(super) fn read(&self, path: &Path, tree: Destination<'_>) -> Result<Vec<Limbs>, Error> {
        let row_hash = self.columns.hash_rows.as_ref().map(|it| row_hash(it, tree)).transpose()?;
        let shape = if row_hash.is_some() { Shape::List } else { tree.shape };
        let options = Some(ForTree { columns: &self.columns, start: tree.start });
        let text = text::read(path, MAX_FILE_BYTES)?;
        let table = table::read(tree.hash.field(), &text, shape, self.dialect, options);
        drop(text);
        let items = table.and_then(|table| match row_hash {
            Some(hash) if !table.words.is_empty() => hash_rows(hash, table, tree.shape),
            _ => check_levels(&table, tree).map(|()| table.words),
        });
        items.map_err(|error| error.about(elements::name(path)))
    }
}

fn row_hash(name: &str, tree: Destination<'_>) -> Result<&'static dyn DynHash, Error> {
    let (entry, field) = (catalogue::find(name)?, tree.hash.field().name);
    let hash = entry.hash()?;
    if hash.name() != tree.hash.name() {
        output::warn_if_weak(entry);
    }
    let cause = match tree.shape {
        Shape::Entry(..) => "a sparse tree hashes its entries itself: leave out --hash-rows".into(),
        _ if hash.field().name != field => {
            format!("--hash-rows needs a hash over {field}, and {} is not", hash.name())
        }
        _ => return Ok(hash),
    };
    Err(Error::BadInput(cause))
}

fn hash_rows(hash: &dyn DynHash, table: Table, shape: Shape) -> Result<Vec<Limbs>, Error> {
    let (name, width, rows) = (hash.name(), table.width, table.words.len() / table.width);
    let leaves = hash
        .hash_rows(table.words, width)
        .map_err(|error| error.about(format_args!("{name} cannot hash rows of {width} values")))?;
    match leaves.len() / rows {
        words if shape == Shape::Leaf(words) => Ok(leaves),
        words => Err(Error::BadInput(format!(
            "a digest of {name} has {words} words, and this tree's leaves have another length"
        ))),
    }
}

/// The parents of these nodes in a lean tree, where a node without a sibling is its own parent.
pub(super) fn lean_level_above(hash: &dyn DynHash, nodes: &[Limbs]) -> Result<Vec<Limbs>, Error> {
    let pair = 2 * hash.compression(2)?.node_words();
    let (pairs, lone) = nodes.split_at(nodes.len() / pair * pair);
    Ok([&hash.compress_batch(2, pairs)?, lone].concat())
}

/// Fails unless each level of an exported lean tree follows from the one below, and the items go
/// into such a tree.
fn check_levels(table: &Table, tree: Destination<'_>) -> Result<(), Error> {
    let mut below = &table.words;
    for (number, level) in (1..).zip(&table.levels) {
        if lean_level_above(tree.hash, below)? != *level {
            return Err(Error::BadInput(format!(
                "level {number} of this exported group does not follow from the one below it: \
                 either the file has been changed, or its hash is not {}",
                tree.hash.name()
            )));
        }
        below = level;
    }
    if !(table.levels.is_empty() || tree.is_lean && tree.start == Some(0)) {
        return Err(Error::BadInput(
            "this exported group has its root only in a new lean tree: give `merkle` --lean or insert \
             it into one, or for another tree keep only the file's first list"
                .into(),
        ));
    }
    Ok(())
}

/// The place that `search` gives for the leaf of `words` words behind `--leaf`.
pub(super) fn find(
    field: DynField,
    argument: &String,
    words: usize,
    search: impl FnOnce(&[Limbs]) -> Result<Option<u64>, Error>,
) -> Result<u64, Error> {
    let leaf = elements::read(field, from_ref(argument))?;
    check_elements("a leaf", words, leaf.len())?;
    search(&leaf)?.ok_or_else(|| Error::BadInput("that leaf is no member of the tree".into()))
}
