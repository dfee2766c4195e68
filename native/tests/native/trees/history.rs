//! Commits, rollback and recent roots, on any store.

use std::cell::Cell;
use std::rc::Rc;

use hashloom_native::instances::{POSEIDON_BN254_T3, SKYSCRAPER2_BN254_T2 as HASH};
use hashloom_native::trees::*;
use hashloom_native::{Bn254, Compression, Error};

use super::words;

#[test]
fn a_recent_commit_can_be_read_and_gone_back_to() {
    let mut tree = Tree::new(&Indexed::new(&HASH, &HASH, 8, 1).unwrap()).unwrap();
    tree.remember(4).unwrap();
    let (mut past, probe) = (Vec::new(), words([500]));
    for key in [100, 900, 200, 300, 500, 400] {
        tree.insert(&words([key])).unwrap();
        past.push((tree.commit().unwrap(), tree.head(), tree.open(&probe).unwrap()));
    }
    assert_eq!(tree.commit(), Ok(past[5].0), "nothing has changed");
    tree.insert(&words([450])).unwrap();

    assert!(tree.recent().map(|it| it.0).eq(past[2..].iter().rev().map(|it| it.0)));
    for (checkpoint, head, opening) in &past[2..] {
        let mut earlier = tree.at_root(&head.root).unwrap();
        assert_eq!((&earlier.head(), &earlier.open(&probe).unwrap()), (head, opening));
        earlier.insert(&words([7])).and_then(|_| earlier.commit()).unwrap();
        assert_eq!(&tree.at(*checkpoint).unwrap().head(), head);
    }
    assert_eq!(tree.at_root(&past[1].1.root).err(), Some(Error::NotRecent));
    assert_eq!(tree.roll_back(past[1].0), Err(Error::NotRecent));
    assert_eq!(tree.contains(&words([450])), Ok(true));

    tree.roll_back(past[2].0).unwrap();
    let mut tree = Tree::load(&tree.kind().clone(), tree.into_store()).unwrap();
    assert_eq!((tree.head(), tree.open(&probe).unwrap()), (past[2].1.clone(), past[2].2.clone()));
    assert_eq!(tree.at_root(&past[3].1.root).err(), Some(Error::NotRecent));
    tree.insert(&words([300])).unwrap();
    assert_eq!(tree.head(), past[3].1);
    assert!(tree.commit().unwrap() > past[5].0, "no number is used twice");
}

#[test]
fn what_is_deleted_or_forgotten_leaves_no_record() {
    let records = |store: MemoryStore| {
        let before = |key: &Vec<u8>| store.last_before(key).unwrap().map(|record| record.0);
        std::iter::successors(Some(vec![u8::MAX]), before).count()
    };
    let mut tree = Tree::new(&Sparse::new(&HASH, &HASH, 16).unwrap()).unwrap();
    let at_first = records(tree.clone().into_store());
    tree.insert_all(&words(0..40)).and_then(|()| tree.commit()).unwrap();
    tree.remember(1).unwrap();
    tree.delete_all(&words((0..40).step_by(2))).and_then(|()| tree.commit()).unwrap();
    assert_eq!(records(tree.into_store()), at_first);
}

/// Puts back each record of an earlier commit in turn. Some read must notice, and none may be wrong.
fn check_old_records<K: Kind, T: PartialEq>(
    mut tree: Tree<K>,
    change: impl Fn(&mut Tree<K>) -> Result<(), Error>,
    read: impl Fn(&Tree<K>, u32) -> Result<T, Error>,
) {
    tree.commit().unwrap();
    let old = tree.clone().into_store();
    change(&mut tree).and_then(|()| tree.commit()).unwrap();
    let before = |key: &[u8]| old.last_before(key).unwrap();
    for (key, value) in std::iter::successors(before(&[u8::MAX]), |record| before(&record.0)) {
        let mut store = tree.clone().into_store();
        let is_changed = store.get(&key).unwrap().as_ref() != Some(&value);
        store.commit(&[(&key, Some(&value))]).unwrap();
        let (loaded, mut is_noticed) = (Tree::load(tree.kind(), store), false);
        for item in 0..40 {
            match loaded.as_ref().map_err(Error::clone).and_then(|it| read(it, item)) {
                Err(Error::Store(StoreError::Damaged(_))) => is_noticed = true,
                found => assert!(found == read(&tree, item)),
            }
        }
        assert_eq!(is_noticed, is_changed, "{key:?}");
    }
}

#[test]
fn an_old_copy_of_a_record_is_noticed() {
    let new = &words([99]);
    let mut list = Tree::new(&Incremental::sealed(&HASH, 2, 6).unwrap()).unwrap();
    let mut group = Tree::new(&Lean::new(&HASH, 6).unwrap()).unwrap();
    let mut map = Tree::new(&Sparse::new(&HASH, &HASH, 8).unwrap()).unwrap();
    let mut set = Tree::new(&Indexed::new(&HASH, &HASH, 6, 1).unwrap()).unwrap();
    list.append(&words(0..40)).and(group.append(&words(0..40))).unwrap();
    map.insert_all(&words(0..40)).and(set.insert_all(&words((2..40).step_by(2)))).unwrap();
    check_old_records(list, |it| it.update_all(&[20], new), |it, at| it.leaf(at.into()));
    check_old_records(group, |it| it.update_all(&[20], new), |it, at| it.open(at.into()));
    check_old_records(map, |it| it.update_all(&words([20, 99])), |it, key| it.get(&words([key])));
    check_old_records(set, |it| it.insert_all(&words([21])), |it, key| it.contains(&words([key])));
}

/// A store that fails after a number of calls.
struct Failing(MemoryStore, Rc<Cell<usize>>);

impl Failing {
    fn call(&self) -> Result<(), StoreError> {
        self.1.set(self.1.get().checked_sub(1).ok_or(StoreError::Io("full".into()))?);
        Ok(())
    }
}

impl Store for Failing {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        self.call().and_then(|()| self.0.get(key))
    }

    fn last_before(&self, key: &[u8]) -> Result<Option<Record>, StoreError> {
        self.call().and_then(|()| self.0.last_before(key))
    }

    fn commit(&mut self, changes: &[(&[u8], Option<&[u8]>)]) -> Result<(), StoreError> {
        self.call().and_then(|()| self.0.commit(changes))
    }
}

#[test]
fn a_step_that_the_store_fails_can_be_taken_again() {
    let (kind, calls) =
        (Indexed::new(&HASH, &HASH, 9, 20).unwrap(), Rc::new(Cell::new(usize::MAX)));
    let (mut model, keys) = (Tree::new(&kind).unwrap(), words([70, 50, 60]));
    let mut tree = Tree::create(&kind, Failing(MemoryStore::default(), calls.clone())).unwrap();
    let start = model.head();
    model.insert_all(&keys).unwrap();

    let failures = (0..).take_while(|&allowed| {
        assert_eq!(tree.head(), start);
        calls.set(allowed);
        tree.insert_batch(&keys).is_err()
    });
    assert!(failures.count() > 3);
    let failures = (0..).take_while(|&allowed| {
        calls.set(allowed);
        tree.commit().is_err()
    });
    assert!(failures.count() > 3);
    let stored = Tree::load(&kind, tree.into_store().0).unwrap();
    assert_eq!((stored.head(), stored.open(&keys[2..])), (model.head(), model.open(&keys[2..])));
    assert_eq!(stored.recent().count(), 2);
}

#[test]
fn a_store_opens_only_as_the_tree_that_it_holds() {
    let kind = Incremental::new(&POSEIDON_BN254_T3, 2, 8).unwrap();
    let mut tree = Tree::new(&kind).unwrap();
    tree.append(&words(0..40)).and_then(|_| tree.commit()).unwrap();
    tree.append(&words(0..1)).unwrap();
    tree.discard();
    assert_eq!(tree.size(), 40);
    let store = tree.into_store();

    let same_name = POSEIDON_BN254_T3.with_compression(Compression::feed_forward(1)).unwrap();
    for (other, cause) in [
        (Incremental::sealed(&POSEIDON_BN254_T3, 2, 8), "its kind is incremental, not sealed"),
        (Incremental::new(&HASH, 2, 8), "its instance is poseidon-bn254-t3"),
        (Incremental::new(&POSEIDON_BN254_T3, 2, 9), "its depth is 8, not 9"),
        (kind.clone().with_empty_leaf(&[Bn254::from(1u32)]), "its empty-leaf is"),
        (Incremental::new(&same_name, 2, 8), "gives other digests"),
    ] {
        let error = Tree::load(&other.unwrap(), &store).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let refusal = |cause: StoreError| Some(Error::Store(cause));
    assert_eq!(Tree::create(&kind, store.clone()).err(), refusal(StoreError::NotEmpty));
    assert_eq!(Tree::load(&kind, MemoryStore::default()).err(), refusal(StoreError::NotATree));

    let mut later = store.clone();
    later.commit(&[(b"F", Some(b"hashloom-tree 3"))]).unwrap();
    assert_eq!(Tree::load(&kind, later).err(), refusal(StoreError::Version("3".into())));

    let mut holed = store;
    holed.commit(&[(b"T\0\0\0\0\0\0\0\0\x02", None)]).unwrap();
    let opened = Tree::load(&kind, holed).unwrap().open(39);
    assert!(matches!(opened, Err(Error::Store(StoreError::Damaged(_)))), "{opened:?}");
}
