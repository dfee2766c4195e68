//! The circuit of each step in each kind of tree. `docs/trees.md` lists their public values.
//!
//! The old root is always the first input, and the first public value. The root after a change
//! comes next.

use std::fmt;
use std::slice::from_ref;

use hashloom_native::builder::{Builder, Netlist, Recorder, Wire};
use hashloom_native::trees::{Head, Indexed, Kind, Sparse, Store, Tree};
use hashloom_native::{Error, Field};

use super::any::{AnyKind, AnyTree, on_list};
use super::step::Step;

/// The most leaves that one proof appends to an incremental tree, and the most items in any other.
const MAX_COUNTS: [usize; 2] = [1024, 64];

/// What a step is about.
#[derive(Clone)]
pub struct Subjects<F> {
    /// The place of a leaf that exists.
    pub index: u64,
    /// New leaves, or keys, each with its new value if it gets one.
    pub words: Vec<F>,
}

/// Leaves out both fields, which may be private.
impl<F> fmt::Debug for Subjects<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Subjects").finish_non_exhaustive()
    }
}

type Stored<'a, K> = Tree<K, Box<dyn Store + 'a>>;

/// A circuit, and its inputs if there was a tree to take them from.
type Recorded<F> = (Netlist<F>, Option<Vec<F>>);

/// The tree and the subjects, unless keys are being made.
struct Given<'a, T, F>(Option<(&'a mut T, &'a Subjects<F>)>);

impl<T, F: Field> Given<'_, T, F> {
    fn ask<A>(
        &mut self,
        question: impl FnOnce(&mut T, &Subjects<F>) -> Result<A, Error>,
    ) -> Result<Option<A>, Error> {
        self.0.as_mut().map(|(tree, subjects)| question(tree, subjects)).transpose()
    }

    /// The subjects' words, as inputs.
    fn words(&self, b: &mut Recorder<F>, count: usize) -> Result<Vec<Wire>, Error> {
        b.private_words(count, self.0.as_ref().map(|(_, subjects)| &subjects.words[..]))
    }
}

/// The body of a statement about a list of leaves. The two kinds share their methods' names.
macro_rules! list {
    ($b:expr, $kind:expr, $step:expr, $count:expr, $takes_empty:expr, $given:expr) => {{
        let (b, kind, mut given) = ($b, $kind, Given($given));
        let words = kind.node_words();
        // Each step exposes the size, unless the root binds it.
        let head = given.ask(|tree, _| Ok(tree.head()))?;
        let head = Head::private_with_unbound_size(b, kind, head.as_ref())?;
        let size = from_ref(&head.size);
        if $step == Step::Insert {
            let leaves = given.words(b, $count * words)?;
            let opening = given.ask(|tree, it| tree.append(&it.words))?;
            let after = kind.append(b, &head, &leaves, opening.as_ref())?;
            expose_roots(b, &head.root, &after.root)?;
            return expose(b, &[("size", size), ("leaves", &leaves)]);
        }
        let opening = given.ask(|tree, it| tree.open(it.index))?;
        let index = b.private(given.ask(|_, it| F::from_limbs([it.index, 0, 0, 0]))?)?;
        let leaf = b.private_words(words, given.ask(|tree, it| tree.leaf(it.index))?.as_deref())?;
        if $step == Step::Membership {
            match $takes_empty {
                true => kind.assert_leaf_or_empty(b, &head, &index, &leaf, opening.as_ref())?,
                false => kind.assert_leaf(b, &head, &index, &leaf, opening.as_ref())?,
            }
            let size = if kind.binds_size() { &[] } else { size };
            return expose(b, &[("root", &head.root), ("size", size)]);
        }
        let new = given.words(b, words)?;
        given.ask(|tree, it| tree.update(it.index, &it.words))?;
        let after = kind.update(b, &head, &index, [&leaf, &new], opening.as_ref())?;
        expose_roots(b, &head.root, &after.root)?;
        expose(b, &[("size", size), ("index", &[index]), ("leaf", &new)])
    }};
}

fn expose<F: Field>(b: &mut Recorder<F>, values: &[(&str, &[Wire])]) -> Result<(), Error> {
    values.iter().try_for_each(|(name, words)| b.expose_as(name, words))
}

fn expose_roots<F: Field>(b: &mut Recorder<F>, old: &[Wire], new: &[Wire]) -> Result<(), Error> {
    expose(b, &[("old_root", old), ("new_root", new)])
}

impl<F: Field> AnyKind<F> {
    /// The version of the circuit that new proofs of `step` get. In version 1 of membership, the empty
    /// leaf of an incremental or sealed tree passes, and so does a prefilled key of an indexed one.
    pub fn version(&self, step: Step) -> u32 {
        match (self, step) {
            (Self::Incremental(_) | Self::Indexed(_), Step::Membership) => 2,
            _ => 1,
        }
    }

    /// The circuit of `step`. An insert has `count` leaves, entries or keys, and any other step has one.
    pub fn netlist(&self, step: Step, count: usize) -> Result<Netlist<F>, Error> {
        self.netlist_of_version(step, count, self.version(step))
    }

    /// Like [`netlist`](Self::netlist), for the [version](Self::version) that a stored proof names.
    pub fn netlist_of_version(
        &self,
        step: Step,
        count: usize,
        version: u32,
    ) -> Result<Netlist<F>, Error> {
        if !(1..=self.version(step)).contains(&version) {
            let reason = format!("has no version {version} of {}", step.name());
            return Err(Error::Unsupported { instance: "this tree".into(), reason });
        }
        Ok(self.record((step, count, version), None)?.0)
    }

    /// Takes the step in `tree`, which is of this kind, without a commit. Returns the circuit's inputs.
    pub fn witness(
        &self,
        (step, count): (Step, usize),
        tree: &mut AnyTree<'_, F>,
        subjects: &Subjects<F>,
    ) -> Result<Vec<F>, Error> {
        let statement = (step, count, self.version(step));
        self.record(statement, Some((tree, subjects)))?.1.ok_or(Error::MissingValue)
    }

    #[inline(never)]
    fn record(
        &self,
        (step, count, version): (Step, usize, u32),
        given: Option<(&mut AnyTree<'_, F>, &Subjects<F>)>,
    ) -> Result<Recorded<F>, Error> {
        macro_rules! given {
            ($variant:ident) => {
                given.and_then(|(tree, subjects)| match tree {
                    AnyTree::$variant(tree) => Some((tree, subjects)),
                    _ => None,
                })
            };
        }
        self.check(step, count)?;
        Netlist::record(|b| match self {
            Self::Incremental(kind) => {
                list!(b, kind, step, count, version == 1, given!(Incremental))
            }
            Self::Lean(kind) => list!(b, kind, step, count, false, given!(Lean)),
            Self::Sparse(kind) => sparse(b, kind, (step, count), Given(given!(Sparse))),
            Self::Indexed(kind) => indexed(b, kind, (step, count, version), Given(given!(Indexed))),
        })
    }

    /// Where the old size is among the step's public values, if it is one of them.
    pub fn place_of_size(&self, step: Step) -> Option<usize> {
        let roots = match (self, step) {
            (Self::Sparse(_), _) => return None,
            (_, Step::Insert | Step::Update) => 2,
            (Self::Incremental(kind), _) if kind.shape().is_plain() => 1,
            (Self::Lean(_), _) => 1,
            _ => return None,
        };
        Some(roots * self.node_words())
    }

    /// Fails unless this kind of tree has the step, with so many items.
    pub fn check(&self, step: Step, count: usize) -> Result<(), Error> {
        let lack = on_list!(Self, self,
            _kind => match step {
                Step::NonMembership => Some("has no keys: only a sparse or indexed tree shows that one is absent"),
                Step::Delete => Some("deletes a leaf by an update"),
                _ => None,
            },
            Self::Sparse(_) => None,
            Self::Indexed(_) => matches!(step, Step::Update | Step::Delete).then_some("is indexed, and so can only gain keys"),
        );
        let most = match step {
            Step::Insert => MAX_COUNTS[usize::from(!matches!(self, Self::Incremental(_)))],
            _ => 1,
        };
        let reason = match lack {
            Some(lack) => lack.into(),
            None if (1..=most).contains(&count) => return Ok(()),
            None => format!("takes 1 to {most} items in one such proof, not {count}"),
        };
        Err(Error::Unsupported { instance: "this tree".into(), reason })
    }
}

fn sparse<F: Field>(
    b: &mut Recorder<F>,
    kind: &Sparse<F>,
    (step, count): (Step, usize),
    mut given: Given<'_, Stored<'_, Sparse<F>>, F>,
) -> Result<(), Error> {
    let (key_words, entry_words) = (kind.key_words(), kind.key_words() + kind.value_words());
    let root = given.ask(|tree, _| Ok(tree.root().to_vec()))?;
    let root = b.private_words(kind.node_words(), root.as_deref())?;
    let has_values = matches!(step, Step::Insert | Step::Update);
    let words = given.words(b, if has_values { count * entry_words } else { key_words })?;
    let (key, new) = words.split_at(key_words);
    let opening = given.ask(|tree, it| tree.open(&it.words[..key_words]))?;
    let mut old_value = |b: &mut Recorder<F>| {
        let value =
            given.ask(|tree, it| tree.get(&it.words[..key_words])?.ok_or(Error::KeyAbsent))?;
        b.private_words(kind.value_words(), value.as_deref())
    };

    let after = match step {
        Step::Membership => {
            let value = old_value(b)?;
            kind.assert_member(b, &root, key, &value, opening.as_ref())?;
            return b.expose_as("root", &root);
        }
        Step::NonMembership => {
            given.ask(|tree, it| expect(false, tree.get(&it.words)?.is_some()))?;
            kind.assert_absent(b, &root, key, opening.as_ref())?;
            return expose(b, &[("root", &root), ("key", key)]);
        }
        Step::Update => {
            let old = old_value(b)?;
            given.ask(|tree, it| tree.update_all(&it.words))?;
            kind.update(b, &root, key, [&old, new], opening.as_ref())?
        }
        Step::Delete => {
            let old = old_value(b)?;
            kind.delete(
                b,
                &root,
                key,
                &old,
                given.ask(|tree, it| tree.delete(&it.words))?.as_ref(),
            )?
        }
        Step::Insert => {
            (0..words.len()).step_by(entry_words).try_fold(root.clone(), |root, start| {
                let (key, value) =
                    (start..start + key_words, start + key_words..start + entry_words);
                let opening = given.ask(|tree, it| {
                    tree.insert(&it.words[key.clone()], &it.words[value.clone()])
                })?;
                kind.insert(b, &root, &words[key], &words[value], opening.as_ref())
            })?
        }
    };
    expose_roots(b, &root, &after)?;
    match step {
        Step::Insert => b.expose_as("entries", &words),
        _ => expose(b, &[("key", key), ("value", new)]),
    }
}

fn indexed<F: Field>(
    b: &mut Recorder<F>,
    kind: &Indexed<F>,
    (step, count, version): (Step, usize, u32),
    mut given: Given<'_, Stored<'_, Indexed<F>>, F>,
) -> Result<(), Error> {
    let head = given.ask(|tree, _| Ok(tree.head()))?;
    let root = b.private_words(kind.node_words(), head.as_ref().map(|head| &head.root[..]))?;
    let keys = given.words(b, count * kind.key_words())?;
    if step == Step::Insert {
        let head = Head { root, size: b.private(head.map(|head| head.size))? };
        let after = if count == 1 {
            kind.insert(b, &head, &keys, given.ask(|tree, it| tree.insert(&it.words))?.as_ref())?
        } else {
            // The keys are public, so the verifier sees which of them are padding.
            let insertions = given.ask(|tree, it| tree.insert_batch_padded(&it.words))?;
            kind.insert_batch_padded(b, &head, &keys, insertions.as_deref())?
        };
        expose_roots(b, &head.root, &after.root)?;
        return expose(b, &[("size", &[head.size]), ("keys", &keys)]);
    }

    let is_present = step == Step::Membership;
    given.ask(|tree, it| expect(is_present, tree.contains(&it.words)?))?;
    let opening = given.ask(|tree, it| tree.open(&it.words))?;
    b.expose_as("root", &root)?;
    if is_present {
        return match version {
            1 => kind.assert_member_or_prefilled(b, &root, &keys, opening.as_ref()),
            _ => kind.assert_member(b, &root, &keys, opening.as_ref()),
        };
    }
    kind.assert_absent(b, &root, &keys, opening.as_ref())?;
    b.expose_as("key", &keys)
}

fn expect(wanted: bool, is_present: bool) -> Result<(), Error> {
    match (wanted, is_present) {
        (true, false) => Err(Error::KeyAbsent),
        (false, true) => Err(Error::KeyPresent),
        _ => Ok(()),
    }
}
