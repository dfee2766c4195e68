//! A tree that changes, without the types of its field and its kind.

use std::any::Any;

use hashloom_circuits::{Error, ProverField};
use hashloom_native::internal::limbs::Limbs;
use hashloom_native::trees::{
    Checkpoint, Description, Incremental, Indexed, Kind, Lean, Sparse, Store,
};
use hashloom_native::{Field, Instance, TreeShape};
use serde_json::Value;

use super::field::{lift, lift_owned, lower};
use super::hash::DynHash;
use super::prover::Topic;
use crate::trees::{AnyKind, AnyTree, Step, Subjects, on_any, on_list};

/// The arguments of each kind's constructor.
#[allow(missing_docs, reason = "each has that argument's name")]
pub enum TreeParameters<'a> {
    Incremental { shape: TreeShape, empty_leaf: Option<Vec<Limbs>> },
    Lean { depth: usize },
    Sparse { leaf_hash: &'a dyn DynHash, depth: usize, words: [usize; 2] },
    Indexed { leaf_hash: &'a dyn DynHash, depth: usize, prefill: u32, key_words: usize },
}

/// An [`AnyKind`].
#[allow(missing_docs, reason = "each is the method of that name")]
pub trait DynKind: Topic {
    fn description(&self) -> Result<Description, Error>;
    fn item_words(&self) -> [usize; 2];
    /// What a deletion writes in a list.
    fn empty_leaf(&self) -> Vec<Limbs>;
    fn version(&self, step: Step) -> u32;
    fn place_of_size(&self, step: Step) -> Option<usize>;
    fn check(&self, step: Step, count: usize) -> Result<(), Error>;
    fn create(&self, store: Box<dyn Store>) -> Result<(), Error>;
    fn load(&self, store: Box<dyn Store>) -> Result<Box<dyn DynTree>, Error>;
}

/// An [`AnyTree`].
#[allow(missing_docs, reason = "each is the method of that name")]
pub trait DynTree {
    fn root(&self) -> Vec<Limbs>;
    fn size(&self) -> u64;
    fn recent(&self) -> Vec<(Checkpoint, Vec<Limbs>)>;
    fn commit(&mut self) -> Result<(), Error>;
    fn roll_back(&mut self, checkpoint: Checkpoint) -> Result<(), Error>;
    fn at_root(&self, root: &[Limbs]) -> Result<Box<dyn DynTree + '_>, Error>;
    /// An insert, an update or a deletion that the kind has [checked](DynKind::check).
    fn change(&mut self, step: Step, subjects: Subjects<Limbs>) -> Result<(), Error>;
    /// A tree of keys has no such leaves, and gives none.
    fn index_of(&self, leaf: &[Limbs]) -> Result<Option<u64>, Error>;
    fn open_as_json(&self, subjects: &Subjects<Limbs>) -> Result<Value, Error>;
    fn witness(
        &mut self,
        step: (Step, usize),
        subjects: &Subjects<Limbs>,
    ) -> Result<Vec<Limbs>, Error>;
}

pub(super) fn kind<F: Field>(
    hash: &Instance<F>,
    parameters: TreeParameters<'_>,
) -> Result<AnyKind<F>, Error> {
    let typed = |leaf_hash: &dyn DynHash| {
        <dyn Any>::downcast_ref::<Instance<F>>(leaf_hash).cloned().ok_or_else(|| {
            let (field, name) = (F::NAME, leaf_hash.name());
            Error::BadInput(format!("the leaves' hash must be over {field}, and {name} is not"))
        })
    };
    Ok(match parameters {
        TreeParameters::Incremental { shape, empty_leaf } => {
            let new = if shape.is_plain() { Incremental::new } else { Incremental::sealed };
            let kind = new(hash, shape.arity(), shape.depth())?;
            AnyKind::Incremental(match empty_leaf {
                Some(leaf) => kind.with_empty_leaf(&lift(&leaf)?)?,
                None => kind,
            })
        }
        TreeParameters::Lean { depth } => AnyKind::Lean(Lean::new(hash, depth)?),
        TreeParameters::Sparse { leaf_hash, depth, words } => {
            AnyKind::Sparse(Sparse::with_words(hash, &typed(leaf_hash)?, depth, words)?)
        }
        TreeParameters::Indexed { leaf_hash, depth, prefill, key_words } => AnyKind::Indexed(
            Indexed::with_words(hash, &typed(leaf_hash)?, depth, prefill, key_words)?,
        ),
    })
}

impl<F: ProverField> DynKind for AnyKind<F> {
    fn description(&self) -> Result<Description, Error> {
        Ok(on_any!(Self, self, kind => kind.describe())?)
    }

    fn item_words(&self) -> [usize; 2] {
        self.item_words()
    }

    fn empty_leaf(&self) -> Vec<Limbs> {
        match self {
            Self::Incremental(kind) => lower(kind.empty_leaf()),
            _ => vec![[0; 4]; self.node_words()],
        }
    }

    fn version(&self, step: Step) -> u32 {
        self.version(step)
    }

    fn place_of_size(&self, step: Step) -> Option<usize> {
        self.place_of_size(step)
    }

    fn check(&self, step: Step, count: usize) -> Result<(), Error> {
        Ok(self.check(step, count)?)
    }

    fn create(&self, store: Box<dyn Store>) -> Result<(), Error> {
        Ok(self.create(store).map(drop)?)
    }

    fn load(&self, store: Box<dyn Store>) -> Result<Box<dyn DynTree>, Error> {
        Ok(Box::new((self.clone(), self.load(store)?)))
    }
}

impl<F: Field> DynTree for (AnyKind<F>, AnyTree<'_, F>) {
    fn root(&self) -> Vec<Limbs> {
        lower(self.1.root())
    }

    fn size(&self) -> u64 {
        on_any!(AnyTree, &self.1, tree => tree.size())
    }

    fn recent(&self) -> Vec<(Checkpoint, Vec<Limbs>)> {
        let commits: Vec<_> = on_any!(AnyTree, &self.1, tree => tree.recent().collect());
        commits.into_iter().map(|(commit, root)| (commit, lower(root))).collect()
    }

    fn commit(&mut self) -> Result<(), Error> {
        Ok(on_any!(AnyTree, &mut self.1, tree => tree.commit()).map(drop)?)
    }

    fn roll_back(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        Ok(on_any!(AnyTree, &mut self.1, tree => tree.roll_back(checkpoint))?)
    }

    fn at_root(&self, root: &[Limbs]) -> Result<Box<dyn DynTree + '_>, Error> {
        let root = lift(root)?;
        let store = on_any!(AnyTree, &self.1, tree => tree.at_root(&root)?.into_store());
        Ok(Box::new((self.0.clone(), self.0.load(Box::new(store))?)))
    }

    fn change(&mut self, step: Step, subjects: Subjects<Limbs>) -> Result<(), Error> {
        let words = &lift_owned(subjects.words)?[..];
        Ok(match (&mut self.1, step) {
            // A lone key of zero is no padding.
            (AnyTree::Indexed(tree), _) if words.len() == tree.kind().key_words() => {
                tree.insert(words).map(drop)
            }
            (tree @ AnyTree::Indexed(_), _) | (tree, Step::Insert) => tree.insert_all(words),
            (AnyTree::Incremental(tree), _) => tree.update_all(&[subjects.index], words),
            (AnyTree::Lean(tree), _) => tree.update_all(&[subjects.index], words),
            (AnyTree::Sparse(tree), Step::Update) => tree.update_all(words),
            (AnyTree::Sparse(tree), _) => tree.delete_all(words),
        }?)
    }

    fn index_of(&self, leaf: &[Limbs]) -> Result<Option<u64>, Error> {
        Ok(on_list!(AnyTree, &self.1, tree => tree.index_of(&lift(leaf)?)?, _ => None))
    }

    fn open_as_json(&self, subjects: &Subjects<Limbs>) -> Result<Value, Error> {
        Ok(on_list!(AnyTree, &self.1, tree => tree.open_as_json(subjects.index),
            AnyTree::Sparse(tree) => tree.open_as_json(&lift(&subjects.words)?),
            AnyTree::Indexed(tree) => tree.open_as_json(&lift(&subjects.words)?),
        )?)
    }

    fn witness(
        &mut self,
        step: (Step, usize),
        subjects: &Subjects<Limbs>,
    ) -> Result<Vec<Limbs>, Error> {
        let subjects = Subjects { index: subjects.index, words: lift(&subjects.words)? };
        Ok(lower(&self.0.witness(step, &mut self.1, &subjects)?))
    }
}
