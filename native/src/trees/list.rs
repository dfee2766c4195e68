//! What the incremental and the lean tree share: both are lists of leaves.

use alloc::vec::Vec;

use super::codec::undamaged;
use super::head::Head;
use super::kind::Kind;
use super::levels::Levels;
use super::store::Store;
use super::tree::Tree;
use crate::modes::merkle::element;
use crate::{Error, Field, Opening};

pub(super) const OTHER_ROOT: &str = "the path leads to another root";
pub(super) const PAST_THE_END: &str = "the index is not below the number of leaves";

/// A kind of tree whose leaves fill places 0, 1, 2 and so on: an [`Incremental`](super::Incremental)
/// or a [`Lean`](super::Lean) one. This trait is sealed.
pub trait List: Kind + Levelled<<Self as Kind>::Field> {}

/// What a [`Tree`] needs of a list.
pub trait Levelled<F: Field> {
    /// How its nodes are hashed and stored.
    fn levels(&self) -> &Levels<F>;

    /// Fails unless so many leaves fit.
    fn check_count(&self, leaves: u64) -> Result<(), Error>;

    /// The root of the tree with this top node and this size.
    fn root_above(&self, top: Vec<F>, size: u64) -> Result<Vec<F>, Error>;

    /// Runs `assert_leaf_or_empty` natively.
    fn check(&self, head: &Head<F>, index: F, leaf: &[F], path: &Opening<F>) -> Result<(), Error>;
}

/// # Errors
/// An index that is not below the [size](Self::size) gives [`Error::NoSuchLeaf`].
impl<F: Field, K: List<Field = F>, S: Store> Tree<K, S> {
    /// The leaf at `index`.
    pub fn leaf(&self, index: u64) -> Result<Vec<F>, Error> {
        Ok(self.read_leaf(index)?.0)
    }

    /// The lowest index that holds `leaf`, if any does. The empty leaf, which a deleted place holds,
    /// is no member and has none. This reads the leaves in turn, so keep the index if you need it often.
    ///
    /// ```
    /// use hashloom_native::trees::{Lean, Tree};
    /// use hashloom_native::{Bn254, instances::POSEIDON_BN254_T3};
    ///
    /// let mut group = Tree::new(&Lean::new(&POSEIDON_BN254_T3, 32)?)?;
    /// group.append(&[11u32, 12, 12].map(Bn254::from))?;
    /// assert_eq!(group.index_of(&[12u32.into()])?, Some(1));
    ///
    /// group.delete(1)?;
    /// assert_eq!(group.index_of(&[12u32.into()])?, Some(2));
    /// assert_eq!(group.index_of(&[0u32.into()])?, None);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    pub fn index_of(&self, leaf: &[F]) -> Result<Option<u64>, Error> {
        let found = self.kind().levels().find(&self.draft(), leaf)?;
        found.map(|index| self.read_leaf(index).map(|_| index)).transpose()
    }

    /// The witness for the kind's `assert_leaf` and `assert_member`. In a lean tree it has no sibling
    /// for a level where the node is copied.
    pub fn open(&self, index: u64) -> Result<Opening<F>, Error> {
        Ok(self.read_leaf(index)?.1)
    }

    /// Adds one or more leaves after the last, and returns the witness for the kind's `append`. It
    /// fails with [`Error::TooManyLeaves`] if they do not fit.
    ///
    /// Like Semaphore's JavaScript, it takes the empty leaf and one that the tree has already.
    /// Semaphore's contract refuses both.
    pub fn append(&mut self, leaves: &[F]) -> Result<Opening<F>, Error> {
        self.change(|kind, draft| {
            let start = draft.state.size;
            let end = start + kind.levels().count(leaves.len())?;
            kind.check_count(end)?;
            let opening = kind.levels().open(draft, start)?;
            let top = kind.levels().write(draft, (start..end).collect(), leaves.to_vec())?;
            draft.state.root = kind.root_above(top, end)?;
            Ok(opening)
        })
    }

    /// Replaces a leaf, and returns the witness for the kind's `update`.
    pub fn update(&mut self, index: u64, leaf: &[F]) -> Result<Opening<F>, Error> {
        let opening = self.open(index)?;
        self.update_all(&[index], leaf).map(|()| opening)
    }

    /// An [`update`](Self::update) to the empty leaf, which is zero in a lean tree. It frees no place.
    pub fn delete(&mut self, index: u64) -> Result<Opening<F>, Error> {
        let empty = self.kind().levels().empty[0].clone();
        self.update(index, &empty)
    }

    /// Replaces the leaves at several distinct indices. It hashes each node that changes only once,
    /// and so has no witnesses to return.
    pub fn update_all(&mut self, indices: &[u64], leaves: &[F]) -> Result<(), Error> {
        if indices.is_empty() && leaves.is_empty() {
            return Ok(());
        }
        self.change(|kind, draft| {
            let top = kind.levels().replace(draft, indices, leaves)?;
            draft.state.root = kind.root_above(top, draft.state.size)?;
            Ok(())
        })
    }

    /// A leaf and its opening, which are checked against the root.
    fn read_leaf(&self, index: u64) -> Result<(Vec<F>, Opening<F>), Error> {
        let (levels, draft) = (self.kind().levels(), self.draft());
        let (leaf, opening) = (levels.leaf(&draft, index)?, levels.open(&draft, index)?);
        undamaged(self.kind().check(&self.head(), element(index)?, &leaf, &opening))?;
        Ok((leaf, opening))
    }
}

/// The gadgets about one place of a list, from its own `open_leaf`, `root_from` and `assert_not_empty`.
/// As methods of a trait, they would need an import.
macro_rules! gadgets_of_a_place {
    () => {
        /// Asserts that `index` is below the size, that `leaf` is in that place, and that it is not
        /// the empty leaf. The two numbers fix the shape of the path, so no inner node passes.
        #[track_caller]
        pub fn assert_leaf<B: Builder<Field = F>>(
            &self,
            b: &mut B,
            head: &Head<B::Word>,
            index: &B::Word,
            leaf: &[B::Word],
            opening: Option<&Opening<F>>,
        ) -> Result<(), B::Error> {
            b.note_caller();
            self.assert_leaf_or_empty(b, head, index, leaf, opening)?;
            self.assert_not_empty(b, leaf)
        }

        /// Like [`assert_leaf`](Self::assert_leaf), but the empty leaf of a deleted place passes too.
        #[track_caller]
        pub fn assert_leaf_or_empty<B: Builder<Field = F>>(
            &self,
            b: &mut B,
            head: &Head<B::Word>,
            index: &B::Word,
            leaf: &[B::Word],
            opening: Option<&Opening<F>>,
        ) -> Result<(), B::Error> {
            b.note_caller();
            self.open_leaf(b, head, index, leaf, opening).map(drop)
        }

        /// Asserts what [`assert_leaf_or_empty`](Self::assert_leaf_or_empty) does of the `old` leaf,
        /// and returns the head of the tree that has the `new` one in its place. So it also deletes a
        /// leaf, or fills a deleted place again.
        #[track_caller]
        pub fn update<B: Builder<Field = F>>(
            &self,
            b: &mut B,
            head: &Head<B::Word>,
            index: &B::Word,
            [old, new]: [&[B::Word]; 2],
            opening: Option<&Opening<F>>,
        ) -> Result<Head<B::Word>, B::Error> {
            b.note_caller();
            let path = self.open_leaf(b, head, index, old, opening)?;
            Ok(Head { root: self.root_from(b, new, &path, &head.size)?, size: head.size.clone() })
        }
    };
}
pub(super) use gadgets_of_a_place;
