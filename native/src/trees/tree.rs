//! A tree in a store: opening it, committing to it, and going back.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use super::codec::{damaged, keys};
use super::description::{Description, write_version};
use super::draft::{Draft, State};
use super::head::Head;
use super::history::{Checkpoint, History, MAX_LENGTH};
use super::kind::Kind;
use super::store::{Changes, Layer, MemoryStore, Overlay, Store};
use crate::error::{StoreError, require};
use crate::modes::merkle::element;
use crate::{Error, Field};

/// The data of a tree of the kind `K`, in the store `S`.
///
/// A change shows at once, and stays in memory until [`commit`](Self::commit) writes it. A tree
/// remembers its last 32 commits, so it can go back to one of them or prove against its root.
///
/// ```
/// use hashloom_native::trees::{Incremental, Tree};
/// use hashloom_native::{Bn254, instances::SKYSCRAPER2_BN254_T2};
///
/// let mut tree = Tree::new(&Incremental::new(&SKYSCRAPER2_BN254_T2, 2, 20)?)?;
/// tree.append(&[1u32, 2].map(Bn254::from))?;
/// let (checkpoint, root) = (tree.commit()?, tree.root().to_vec());
///
/// tree.update(0, &[Bn254::from(9u32)])?;
/// tree.commit()?;
/// assert_eq!(tree.at_root(&root)?.leaf(0)?, [Bn254::from(1u32)]);
///
/// tree.roll_back(checkpoint)?;
/// assert_eq!(tree.root(), root);
/// # Ok::<(), hashloom_native::Error>(())
/// ```
///
/// # Errors
/// A method that reads or writes fails with [`Error::Store`] if the store does, and one that takes
/// words fails if their number is wrong. A leaf, an entry or a path that does not lead to the root
/// gives [`StoreError::Damaged`]. A change that fails leaves the tree as it was.
#[derive(Clone)]
pub struct Tree<K: Kind, S = MemoryStore> {
    kind: K,
    pending: Layer<S>,
    state: State<K::Field>,
    committed: State<K::Field>,
    history: History<K::Field>,
}

impl<K: Kind> Tree<K> {
    /// A new tree in memory.
    pub fn new(kind: &K) -> Result<Self, Error> {
        Self::create(kind, MemoryStore::default())
    }
}

impl<K: Kind, S: Store> Tree<K, S> {
    /// A new tree, which is committed to `store`. It fails unless that is empty.
    pub fn create(kind: &K, store: S) -> Result<Self, Error> {
        if store.last_before(&[u8::MAX; 2])?.is_some() {
            return Err(StoreError::NotEmpty.into());
        }
        let state = State { root: vec![K::Field::ZERO; kind.node_words()], size: 0 };
        let mut tree = Self::of(kind, store, state, History::new());
        kind.describe()?.write(&mut tree.pending.changes);
        tree.change(K::start)?;
        tree.commit().map(|_| tree)
    }

    /// The tree in `store`, at its last commit. It fails with [`StoreError::OtherTree`] unless that
    /// tree is of this kind, with the same parameters.
    pub fn load(kind: &K, store: S) -> Result<Self, Error> {
        Description::read(&store)?.check(&kind.describe()?)?;
        let words = kind.node_words();
        let (state, history) = (State::read(&store, words)?, History::read(&store, words)?);
        if history.commits.last().is_none_or(|(_, root)| *root != state.root) {
            return Err(damaged("its root is not that of its last commit"));
        }
        Ok(Self::of(kind, store, state, history))
    }

    fn of(kind: &K, store: S, state: State<K::Field>, history: History<K::Field>) -> Self {
        let (pending, committed) = (Layer::over(store), state.clone());
        Self { kind: kind.clone(), pending, state, committed, history }
    }

    /// The kind, whose methods are the gadgets for this tree.
    pub fn kind(&self) -> &K {
        &self.kind
    }

    /// The root.
    pub fn root(&self) -> &[K::Field] {
        &self.state.root
    }

    /// The number of places in use, or of keys in a sparse tree.
    pub fn size(&self) -> u64 {
        self.state.size
    }

    /// The root and the size, as the gadgets take them.
    pub fn head(&self) -> Head<K::Field> {
        let size = element(self.size()).expect("a size is limited to what its field has room for");
        Head { root: self.root().to_vec(), size }
    }

    /// Writes all changes since the last commit to the store, atomically.
    pub fn commit(&mut self) -> Result<Checkpoint, Error> {
        let Layer { base, changes } = &mut self.pending;
        if !changes.is_empty() {
            let mut history = self.history.clone();
            let records = history.advance(base, changes, &self.state.root)?;
            write(base, &[changes, &records])?;
            changes.clear();
            (self.committed, self.history) = (self.state.clone(), history);
        }
        Ok(self.history.last())
    }

    /// Forgets all changes since the last commit.
    pub fn discard(&mut self) {
        self.pending.changes.clear();
        self.state = self.committed.clone();
    }

    /// The commits that the tree remembers, with their roots. The newest comes first.
    pub fn recent(&self) -> impl Iterator<Item = (Checkpoint, &[K::Field])> {
        self.history.commits.iter().rev().map(|(checkpoint, root)| (*checkpoint, &root[..]))
    }

    /// Makes the tree remember this many commits, from 1 to 4,096. The next commit that has a change
    /// stores that number. Each remembered commit keeps the records that it replaced.
    pub fn remember(&mut self, commits: usize) -> Result<(), Error> {
        require!(
            (1..=MAX_LENGTH).contains(&commits),
            "a tree remembers 1 to {MAX_LENGTH} commits, not {commits}"
        );
        self.history.length = commits;
        Ok(())
    }

    /// Takes the store back to a [recent](Self::recent) commit, atomically. All later changes are
    /// lost, committed or not. Any other checkpoint gives [`Error::NotRecent`].
    pub fn roll_back(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        let Tree { pending, state, history, .. } = self.at(checkpoint)?;
        let changes = pending.base.changes;
        write(&mut self.pending.base, &[&changes])?;
        (self.committed, self.history) = (state, history);
        self.discard();
        Ok(())
    }

    /// The tree as it was at a [recent](Self::recent) commit. Nothing that is done to it reaches this
    /// one. Any other checkpoint gives [`Error::NotRecent`].
    pub fn at(&self, checkpoint: Checkpoint) -> Result<Tree<K, Overlay<'_>>, Error> {
        let base: &dyn Store = &self.pending.base;
        Tree::load(&self.kind, Layer { base, changes: self.history.rewind(base, checkpoint)? })
    }

    /// Like [`at`](Self::at), for the newest commit that had this root.
    pub fn at_root(&self, root: &[K::Field]) -> Result<Tree<K, Overlay<'_>>, Error> {
        Error::check_elements("a root", self.kind.node_words(), root.len())?;
        self.at(self.recent().find(|commit| commit.1 == root).ok_or(Error::NotRecent)?.0)
    }

    /// The store, without the changes since the last commit.
    pub fn into_store(self) -> S {
        self.pending.base
    }

    pub(super) fn draft(&self) -> Draft<'_, K::Field> {
        Draft { records: Layer::over(&self.pending), state: self.state.clone() }
    }

    /// Keeps what `work` does to a draft, if it succeeds.
    pub(super) fn change<T>(
        &mut self,
        work: impl FnOnce(&K, &mut Draft<'_, K::Field>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut draft = self.draft();
        let result = work(&self.kind, &mut draft)?;
        let Draft { records: Layer { changes, .. }, state } = draft;
        self.pending.changes.extend(changes);
        self.pending.changes.insert([keys::STATE].into(), Some(state.to_bytes()));
        write_version(&mut self.pending.changes, K::VERSION);
        self.state = state;
        Ok(result)
    }
}

fn write(store: &mut dyn Store, parts: &[&Changes]) -> Result<(), StoreError> {
    let changes = parts.iter().copied().flatten();
    store.commit(&Vec::from_iter(changes.map(|(key, value)| (&key[..], value.as_deref()))))
}

/// Leaves out the nodes and the size, which may be private.
impl<K: Kind + fmt::Debug, S> fmt::Debug for Tree<K, S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Tree")
            .field("kind", &self.kind)
            .field("root", &self.state.root)
            .finish_non_exhaustive()
    }
}
