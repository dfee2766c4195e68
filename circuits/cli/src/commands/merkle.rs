//! `hashloom merkle`.

use std::path::PathBuf;

use hashloom_catalogue::catalogue;
use hashloom_catalogue::erased::{DynField, DynHash, Limbs};
use hashloom_circuits::Error;
use hashloom_native::{Goldilocks, TreeShape};

use super::compute::Invertible;
use super::leaves::{Destination, Reading, lean_level_above};
use super::{elements, output};
use crate::io::table::Shape;

#[derive(Debug, clap::Args)]
pub(super) struct Merkle {
    /// The instance's name
    instance: String,
    #[command(flatten)]
    tree: Tree,
    /// After the root, print the siblings of this leaf, from the leaves up and from left to right
    #[arg(long, value_name = "INDEX")]
    open: Option<String>,
    /// The compression mode, for hades-modes-* and rescue-modes-*
    #[arg(long, value_name = "MODE", ignore_case = true, value_parser = super::names::mode())]
    mode: Option<hashloom_native::instances::Mode>,
    #[command(flatten)]
    invertible: Invertible,
    /// Accept a file with no leaves, and print the root of the empty tree
    #[arg(long, requires = "depth")]
    allow_empty: bool,
    /// Give the root of a lean tree, as Semaphore does, where a node without a sibling moves up
    #[arg(long, conflicts_with_all = ["arity", "depth", "plain", "empty_leaf", "open", "allow_invertible"])]
    lean: bool,
}

/// A tree, from its leaves.
#[derive(Debug, clap::Args)]
pub(super) struct Tree {
    /// The leaves: one a line, CSV or a JSON array; - is standard input
    #[arg(long, value_name = "PATH", required = true)]
    pub(super) leaves: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// The children of a node
    #[arg(long, value_name = "N", default_value_t = 2)]
    arity: usize,
    /// Fix the number of levels, and fill the unused positions with the empty leaf [default: as few as hold the leaves]
    #[arg(long, value_name = "D")]
    pub(super) depth: Option<usize>,
    /// Take the top node as the root, as Tornado Cash does, and do not bind the number of leaves
    #[arg(long)]
    plain: bool,
    /// The leaf in unused positions, with commas between its words [default: zeros]
    #[arg(long, value_name = "X")]
    pub(super) empty_leaf: Option<String>,
}

impl Tree {
    /// The shape, and then the empty leaf and the leaves.
    pub(super) fn read(
        &self,
        hash: &dyn DynHash,
        allow_empty: bool,
    ) -> Result<(TreeShape, [Vec<Limbs>; 2]), Error> {
        let words = hash.compression(self.arity)?.node_words();
        let given_shape = self.depth.map(|depth| TreeShape::new(self.arity, depth)).transpose()?;
        let empty_leaf = match &self.empty_leaf {
            Some(_) => elements::read(hash.field(), self.empty_leaf.as_slice())?,
            None => vec![[0; 4]; words],
        };
        let leaves = self.read_leaves((hash, words), false, allow_empty)?;
        let shape = match given_shape {
            Some(shape) => shape,
            None => TreeShape::fitting(self.arity, (leaves.len() / words) as u64)?,
        };
        Ok((if self.plain { shape.plain() } else { shape }, [empty_leaf, leaves]))
    }

    fn lean_root(&self, hash: &dyn DynHash) -> Result<Vec<Limbs>, Error> {
        let words = hash.compression(2)?.node_words();
        let mut level = self.read_leaves((hash, words), true, false)?;
        while level.len() > words {
            level = lean_level_above(hash, &level)?;
        }
        Ok(level)
    }

    fn read_leaves(
        &self,
        (hash, words): (&dyn DynHash, usize),
        is_lean: bool,
        allow_empty: bool,
    ) -> Result<Vec<Limbs>, Error> {
        let path = self.leaves.as_deref().expect("clap asks for it unless the tree is stored");
        let destination = Destination { hash, shape: Shape::Leaf(words), start: Some(0), is_lean };
        let leaves = self.reading.read(path, destination)?;
        // More likely than not, a step before this one failed.
        if leaves.is_empty() && !allow_empty {
            return Err(Error::BadInput(format!(
                "{} has no leaves; for the root of an empty tree, give `merkle` --depth and --allow-empty",
                elements::name(path)
            )));
        }
        Ok(leaves)
    }
}

/// A leaf's position, from an argument that may be `@PATH`.
pub(super) fn index(argument: &String) -> Result<u64, Error> {
    match elements::read(DynField::of::<Goldilocks>(), std::slice::from_ref(argument)).as_deref() {
        Ok(&[index]) => Ok(index[0]),
        Err(error) if argument.starts_with('@') => Err(Error::BadInput(error.to_string())),
        _ => Err(Error::BadInput(
            "an index is one whole number, from 0 to the number of leaves less one".into(),
        )),
    }
}

impl Merkle {
    pub(super) fn run(self) -> Result<(), Error> {
        let entry = catalogue::find(&self.instance)?;
        output::warn_if_weak(entry);
        let hash = entry.hash_in_mode(self.mode, Some(self.tree.arity))?;
        let index = self.open.as_ref().map(index).transpose()?;
        self.invertible.check(hash, self.tree.arity)?;
        if self.lean {
            return output::print_lines(&hash.field().hex(&self.tree.lean_root(hash)?));
        }
        let (shape, leaves) = self.tree.read(hash, self.allow_empty)?;
        let tree = hash.merkle(shape, leaves, index)?;
        output::print_lines(&hash.field().hex(&[tree.root, tree.siblings].concat()))
    }
}
