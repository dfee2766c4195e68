//! Changing many keys of a sparse tree at once.
//!
//! The tree first gets its new shape. Then all new leaves are hashed in one batch, and the inner
//! nodes in one batch for each level.

use alloc::vec;
use alloc::vec::Vec;

use super::kind::Sparse;
use super::node::{EMPTY, INNER, LEAF, MOST_NESTED_BYTES, NESTED, Route, Subtree};
use crate::error::require;
use crate::trees::codec::{Reader, keys, put_words, required};
use crate::trees::draft::Draft;
use crate::trees::kind::Kind;
use crate::trees::leaf_hash::ENTRIES_PER_BATCH;
use crate::{Error, Field};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edit {
    Insert,
    Update,
    Delete,
}

/// A subtree of the new tree, by its index in one of the [`Editor`]'s lists.
#[derive(Clone, Copy)]
enum Node {
    Empty,
    Kept(usize),
    Leaf(usize),
    Inner(usize),
}

/// A key's route, and its entry. The entry of a key to delete is the key alone.
type Target<'a, F> = (Route, &'a [F]);

/// Nodes that must be hashed, and then their digests.
struct Batch<T, F> {
    nodes: Vec<T>,
    digests: Vec<F>,
}

struct Editor<'a, F: Field> {
    kind: &'a Sparse<F>,
    edit: Edit,
    /// The stored form of each subtree that stays as it is.
    kept: Vec<Vec<u8>>,
    /// The entries of the new leaves.
    leaves: Batch<&'a [F], F>,
    /// For each level, the children of the inner nodes that change.
    parents: Vec<Batch<[Node; 2], F>>,
}

impl<F: Field> Sparse<F> {
    /// Applies `edit` to each entry, or to each key if it deletes.
    pub(super) fn edit(
        &self,
        draft: &mut Draft<'_, F>,
        edit: Edit,
        entries: &[F],
    ) -> Result<(), Error> {
        let key_words = self.key_words();
        let words = key_words + if edit == Edit::Delete { 0 } else { self.value_words() };
        require!(
            entries.len().is_multiple_of(words),
            "{} elements are no whole number of entries of {words} words",
            entries.len()
        );
        let mut targets: Vec<_> =
            entries.chunks(words).map(|it| (Route::of(&it[..key_words]), it)).collect();
        targets.sort_unstable();
        for pair in targets.windows(2) {
            let is_twice = pair[0].1[..key_words] == pair[1].1[..key_words];
            require!(!is_twice, "a key comes twice in one batch");
        }

        let (kept, leaves, parents) = (Vec::new(), Batch::new(), Vec::new());
        let mut editor = Editor { kind: self, edit, kept, leaves, parents };
        let top = editor.reshape(draft, &required(&draft.records, &[keys::NODE])?, 0, &targets)?;
        let (size, count) = (draft.state.size, targets.len() as u64);
        drop(targets);
        editor.hash()?;

        let mut bytes = Vec::new();
        editor.write(draft, top, Route::default(), 0, &mut bytes);
        draft.state.root = self.digests(&[&bytes])?;
        draft.set([keys::NODE].into(), Some(bytes));
        draft.state.size = match edit {
            Edit::Insert => size + count,
            Edit::Update => size,
            Edit::Delete => size.saturating_sub(count),
        };
        Ok(())
    }
}

impl<T, F> Batch<T, F> {
    fn new() -> Self {
        Self { nodes: Vec::new(), digests: Vec::new() }
    }
}

impl<'a, F: Field> Editor<'a, F> {
    /// The `stored` subtree at `level` after the edits of `targets`, whose routes all lead into it.
    fn reshape(
        &mut self,
        draft: &mut Draft<'_, F>,
        stored: &[u8],
        level: usize,
        targets: &[Target<'a, F>],
    ) -> Result<Node, Error> {
        let (kind, subtree) = (self.kind, self.kind.parse(stored)?);
        let Some((route, _)) = targets.first() else {
            return Ok(match subtree {
                Subtree::Empty => Node::Empty,
                _ => Node::Kept(push(&mut self.kept, stored.to_vec())),
            });
        };
        let (record, mut children): (_, [&[u8]; 2]);
        if let Subtree::Inner(_, nested) = subtree {
            record = kind.children(draft, subtree, route, level)?;
            children = kind.pair(&record)?;
            // The node gets a record again if it still needs one.
            if nested.is_none() {
                draft.set(route.record_key(level), None);
            }
        } else {
            let resident = match subtree {
                Subtree::Leaf(_, entry) => Some(Reader(entry).words(kind.key_words())?),
                _ => None,
            };
            if let Some(settled) = self.settle(resident.as_deref(), level, targets)? {
                return Ok(settled);
            }
            children = [&[EMPTY]; 2];
            if let Some(key) = resident {
                children[Route::of(&key).turn(level)] = stored;
            }
        }

        let (to_left, to_right) =
            targets.split_at(targets.partition_point(|it| it.0.turn(level) == 0));
        let left = self.reshape(draft, children[0], level + 1, to_left)?;
        Ok(match [left, self.reshape(draft, children[1], level + 1, to_right)?] {
            // A lone leaf rises. An inner node stays where it is.
            [Node::Empty, lone] | [lone, Node::Empty] if !self.is_inner(lone) => lone,
            children => {
                self.parents.resize_with(self.parents.len().max(level + 1), Batch::new);
                Node::Inner(push(&mut self.parents[level].nodes, children))
            }
        })
    }

    /// What becomes of an empty subtree, or of the leaf with the `resident` key, unless it must
    /// branch to make room.
    fn settle(
        &mut self,
        resident: Option<&[F]>,
        level: usize,
        targets: &[Target<'a, F>],
    ) -> Result<Option<Node>, Error> {
        let is_resident = |key: &[F]| targets.iter().any(|target| target.1.starts_with(key));
        let (is_present, is_alone) = (resident.is_some_and(is_resident), targets.len() == 1);
        match self.edit {
            Edit::Insert if is_present => Err(Error::KeyPresent),
            Edit::Update | Edit::Delete if !(is_present && is_alone) => Err(Error::KeyAbsent),
            Edit::Delete => Ok(Some(Node::Empty)),
            Edit::Insert if resident.is_some() || !is_alone => match self.kind.depth() {
                depth if level < depth => Ok(None),
                depth => Err(Error::KeysTooClose { depth }),
            },
            _ => Ok(Some(Node::Leaf(push(&mut self.leaves.nodes, targets[0].1)))),
        }
    }

    fn is_inner(&self, node: Node) -> bool {
        match node {
            Node::Empty | Node::Leaf(_) => false,
            Node::Kept(index) => self.kept[index][0] != LEAF,
            Node::Inner(_) => true,
        }
    }

    /// Gives each new node its digest.
    fn hash(&mut self) -> Result<(), Error> {
        let (kind, mut words) = (self.kind, Vec::new());
        for entries in self.leaves.nodes.chunks(ENTRIES_PER_BATCH) {
            words.clear();
            entries.iter().for_each(|entry| words.extend(entry.iter().chain([&F::ONE])));
            self.leaves.digests.extend(kind.leaf_hash.hash_all(&words)?);
        }
        for level in (0..self.parents.len()).rev() {
            words.clear();
            for &child in self.parents[level].nodes.as_flattened() {
                match child {
                    Node::Empty => kind.take_digest(&[EMPTY], &mut words)?,
                    Node::Kept(index) => kind.take_digest(&self.kept[index], &mut words)?,
                    Node::Leaf(index) => words.extend(self.digest(&self.leaves, index)),
                    Node::Inner(index) => {
                        words.extend(self.digest(&self.parents[level + 1], index))
                    }
                }
            }
            self.parents[level].digests = vec![F::ZERO; words.len() / 2];
            kind.hash.compress_batch(2, &words, &mut self.parents[level].digests)?;
        }
        Ok(())
    }

    fn digest<'b, T>(&self, batch: &'b Batch<T, F>, index: usize) -> &'b [F] {
        let words = self.kind.node_words();
        &batch.digests[index * words..][..words]
    }

    /// Adds the stored form of `node` to `bytes`, and writes the records below it.
    fn write(
        &self,
        draft: &mut Draft<'_, F>,
        node: Node,
        route: Route,
        level: usize,
        bytes: &mut Vec<u8>,
    ) {
        match node {
            Node::Empty => bytes.push(EMPTY),
            Node::Kept(index) => bytes.extend(&self.kept[index]),
            Node::Leaf(index) => {
                bytes.push(LEAF);
                put_words(bytes, self.digest(&self.leaves, index));
                put_words(bytes, self.leaves.nodes[index]);
            }
            Node::Inner(index) => {
                let (mark, [left, right]) = (push(bytes, NESTED), self.parents[level].nodes[index]);
                put_words(bytes, self.digest(&self.parents[level], index));
                let end = bytes.len();
                bytes.extend([0; 4]);
                self.write(draft, left, route, level + 1, bytes);
                self.write(draft, right, route.with_other_turn(level), level + 1, bytes);

                let (length, children) = bytes[end..].split_at_mut(4);
                if children.len() <= MOST_NESTED_BYTES {
                    length.copy_from_slice(&(children.len() as u32).to_le_bytes());
                } else {
                    draft.set(route.record_key(level), Some(children.to_vec()));
                    bytes[mark] = INNER;
                    bytes.truncate(end);
                }
            }
        }
    }
}

/// Adds an item, and returns its index.
fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
