//! What the gadgets of sparse and indexed trees mean, on every set of a few keys.

use std::collections::BTreeMap;

use hashloom_native::instances::*;
use hashloom_native::trees::{
    Indexed, IndexedInsertion, Sparse, SparseDeletion, SparseOpening, Tree,
};
use hashloom_native::{Bn254, Compression, Error, Field, Goldilocks, Instance};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{accepts, native, words};

type Small = Goldilocks;

const FAST: &Instance<Small> = &MONOLITH_GOLDILOCKS_T8;

fn small_kind() -> Sparse<Small> {
    Sparse::with_words(FAST, FAST, 3, [1, 1]).unwrap()
}

/// The tree with each key whose bit is set. A key is its own value.
fn sparse_tree(kind: &Sparse<Small>, set: u32) -> Tree<Sparse<Small>> {
    let mut tree = Tree::new(kind).unwrap();
    let keys = (0..8).filter(|key| set >> key & 1 == 1);
    tree.insert_all(&words(keys.flat_map(|key| [key, key]))).unwrap();
    tree
}

/// The tree's true openings, and each of them with the other kind of end.
fn openings(tree: &Tree<Sparse<Small>>) -> Vec<SparseOpening<Small>> {
    let mut all = Vec::new();
    for key in 0..8 {
        let opening = tree.open(&words([key])).unwrap();
        let other_end = opening.leaf.is_none().then(|| (words([key]), words([key])));
        for opening in [SparseOpening { leaf: other_end, ..opening.clone() }, opening] {
            if !all.contains(&opening) {
                all.push(opening);
            }
        }
    }
    all
}

#[test]
fn whatever_its_witness_a_sparse_gadget_accepts_only_what_is_true_of_the_map() {
    let kind = small_kind();
    let trees: Vec<_> = (0..256).map(|set| sparse_tree(&kind, set)).collect();
    let all_openings: Vec<_> = trees.iter().map(openings).collect();
    for (set, key) in (0..256).flat_map(|set| (0..8).map(move |key| (set, key))) {
        let (tree, other, b) = (&trees[set], &trees[set ^ 1 << key], &mut native());
        let (root, is_present, word) = (tree.root(), set >> key & 1 == 1, words([key as u32]));
        let honest = tree.open(&word).unwrap();
        for opening in &all_openings[set] {
            let is_absent = accepts(kind.assert_absent(b, root, &word, Some(opening)));
            assert_eq!(is_absent, !is_present && *opening == honest);
            let is_member = accepts(kind.assert_member(b, root, &word, &word, Some(opening)));
            assert_eq!(is_member, is_present && opening.siblings == honest.siblings);
            let inserted = kind.insert(b, root, &word, &word, Some(opening)).ok();
            assert_eq!(inserted.as_deref(), is_absent.then_some(other.root()));
        }

        let deletion = tree.clone().delete(&word).ok();
        let children = deletion.as_ref().and_then(|deletion| deletion.children.clone());
        for opening in all_openings[set].iter().chain(&all_openings[set ^ 1 << key]) {
            let tried = SparseDeletion { opening: opening.clone(), children: children.clone() };
            let deleted = kind.delete(b, root, &word, &word, Some(&tried)).ok();
            assert!(deleted.is_some() || Some(&tried) != deletion.as_ref());
            assert!(deleted.is_none_or(|root| is_present && root == other.root()));
        }
    }
}

#[test]
fn a_sparse_root_depends_only_on_the_map() {
    let kind = Sparse::with_words(FAST, &POSEIDON2_GOLDILOCKS_T12, 130, [3, 2]).unwrap();
    let (rng, mut map) = (&mut StdRng::seed_from_u64(3), BTreeMap::<Vec<Small>, Vec<Small>>::new());
    let mut tree = Tree::new(&kind).unwrap();
    for step in 0..120 {
        let (key, value) = (words((0..3).map(|_| rng.random_range(0..3))), words([step, 0]));
        let (root, b) = (tree.root().to_vec(), &mut native());
        let after = match map.insert(key.clone(), value.clone()) {
            None => kind.insert(b, &root, &key, &value, Some(&tree.insert(&key, &value).unwrap())),
            Some(old) if rng.random() => {
                let opening = tree.update(&key, &value).unwrap();
                kind.update(b, &root, &key, [&old, &value], Some(&opening))
            }
            Some(old) => {
                map.remove(&key);
                kind.delete(b, &root, &key, &old, Some(&tree.delete(&key).unwrap()))
            }
        };
        assert_eq!(after.unwrap(), tree.root());
        assert_eq!(
            (tree.get(&key).unwrap().as_ref(), tree.size()),
            (map.get(&key), map.len() as u64)
        );
    }

    let (mut at_once, keys) = (Tree::new(&kind).unwrap(), map.keys().flatten().copied());
    let entries = |shift: u32| {
        let entry = |(key, value): (&Vec<_>, &Vec<Small>)| {
            [&key[..], &[value[0] + Small::from(shift), value[1]]].concat()
        };
        Vec::from_iter(map.iter().flat_map(entry))
    };
    at_once.insert_all(&entries(1)).unwrap();
    at_once.update_all(&entries(0)).unwrap();
    assert_eq!(at_once.root(), tree.root());
    tree.delete_all(&Vec::from_iter(keys)).unwrap();
    assert_eq!(tree.head(), Tree::new(&kind).unwrap().head());
}

/// Subtrees move into records of their own as they grow, and back as they shrink.
#[test]
fn a_large_sparse_tree_is_the_same_whatever_its_batches_were() {
    let (hash, rng) = (&SKYSCRAPER2_BN254_T2, &mut StdRng::seed_from_u64(4));
    let kind = Sparse::new(hash, hash, 254).unwrap();
    // Some keys share a long route.
    let far = hashloom_native::Word::pow(Bn254::from(2u32), 200);
    let key = |it: u32| if it < 30 { far * Bn254::from(it) } else { Bn254::random(rng) };
    let keys = Vec::from_iter((0..600).map(key));
    let entries = |keys: &[Bn254]| Vec::from_iter(keys.iter().flat_map(|&key| [key, -key]));
    let at_once = |keys: &[Bn254]| {
        let mut tree = Tree::new(&kind).unwrap();
        tree.insert_all(&entries(keys)).map(|()| tree).unwrap()
    };

    let mut tree = Tree::new(&kind).unwrap();
    for range in [0..1, 1..20, 20..21, 21..400, 400..410, 410..600] {
        tree.insert_all(&entries(&keys[range.clone()])).and_then(|()| tree.commit()).unwrap();
        assert_eq!(tree.head(), at_once(&keys[..range.end]).head());
    }
    assert!(keys.iter().all(|&key| tree.get(&[key]) == Ok(Some(vec![-key]))));
    tree.delete_all(&keys[100..]).unwrap();
    for left in (0..100).rev() {
        let (root, key) = (tree.root().to_vec(), [keys[left]]);
        let deletion = tree.delete(&key).unwrap();
        let after = kind.delete(&mut native(), &root, &key, &[-key[0]], Some(&deletion));
        assert_eq!([&after.unwrap(), tree.root()], [at_once(&keys[..left]).root(); 2]);
    }
}

#[test]
fn a_leaf_rises_through_every_empty_level() {
    let kind = small_kind();
    let mut tree = sparse_tree(&kind, 1 << 1 | 1 << 5);
    assert_eq!(tree.open(&words([1])).unwrap().siblings.len(), 3 * 4);
    tree.delete(&words([5])).unwrap();
    assert!(tree.open(&words([1])).unwrap().siblings.is_empty());
}

#[test]
fn a_sparse_tree_refuses_what_it_cannot_do_and_stays_as_it_was() {
    let mut tree = sparse_tree(&small_kind(), 1 << 1 | 1 << 2);
    let head = tree.head();
    assert!(matches!(tree.insert_all(&words([3, 0, 1, 0])), Err(Error::KeyPresent)));
    assert!(matches!(tree.insert_all(&words([3, 0, 9, 0])), Err(Error::KeysTooClose { depth: 3 })));
    assert!(matches!(tree.update_all(&words([1, 0, 9, 0])), Err(Error::KeyAbsent)));
    assert!(matches!(tree.delete_all(&words([1, 4])), Err(Error::KeyAbsent)));
    assert!(
        tree.insert_all(&words([3, 0, 3, 1])).is_err() && tree.insert_all(&words([3])).is_err()
    );
    assert_eq!((tree.head(), tree.get(&words([3])).unwrap()), (head, None));

    let tagged = POSEIDON2_BN254_T4.with_compression(Compression::tagged_hash(1, 5)).unwrap();
    assert!(Sparse::new(&tagged, &POSEIDON2_BN254_T4, 8).is_err());
    assert!(Sparse::new(&POSEIDON_BN254_T3, &POSEIDON_BN254_T5, 8).is_err());
    assert!(Sparse::with_words(FAST, FAST, 65, [1, 1]).is_err());
}

/// Plonky2's hash of (key, value, 1) is also that of the nodes (key, value, 1, 0) and zero.
#[test]
fn a_sparse_leaf_is_not_the_parent_of_its_own_words() {
    let hash = &POSEIDON_GOLDILOCKS_T12;
    let kind = Sparse::with_words(hash, hash, 8, [1, 1]).unwrap();
    let (mut tree, key) = (Tree::new(&kind).unwrap(), words([1]));
    tree.insert(&key, &words([9])).unwrap();
    assert_eq!(
        hash.with_published_convention().hash(&words([1, 9, 1])),
        hash.compress(&words([1, 9, 1, 0, 0, 0, 0, 0]))
    );
    let forged = SparseOpening { siblings: words([1, 9, 1, 0]), leaf: None };
    assert!(!accepts(kind.assert_absent(&mut native(), tree.root(), &key, Some(&forged))));
}

/// For each subset of the keys but zero, each key against the opening of every entry.
fn check_indexed<F: Field>(kind: &Indexed<F>, keys: &[Vec<F>]) {
    for set in (1..1 << keys.len()).step_by(2) {
        let has = |index: usize| set >> index & 1 == 1;
        let mut tree = Tree::new(kind).unwrap();
        // Any order gives a sorted list.
        let order = (1..keys.len()).map(|index| index * 5 % keys.len());
        order.filter(|&it| has(it)).for_each(|it| drop(tree.insert(&keys[it]).unwrap()));
        for (index, key) in keys.iter().enumerate() {
            let (mut grown, b) = (tree.clone(), &mut native());
            let honest = grown.insert(key).ok();
            assert_eq!([tree.contains(key).unwrap(), honest.is_none()], [has(index); 2]);
            let padding = tree.clone().insert_batch_padded(&keys[0]).unwrap().remove(0);
            for entry in (0..keys.len()).filter(|&it| has(it)) {
                let low = tree.open(&keys[entry]).unwrap();
                let is_low = entry < index && !(entry + 1..=index).any(has);
                assert_eq!(accepts(kind.assert_absent(b, tree.root(), key, Some(&low))), is_low);
                assert_eq!(
                    accepts(kind.assert_member(b, tree.root(), key, Some(&low))),
                    entry == index && index > 0
                );
                let tried = IndexedInsertion { low, ..honest.clone().unwrap_or(padding.clone()) };
                let after = kind.insert(b, &tree.head(), key, Some(&tried));
                assert_eq!(after.ok(), is_low.then(|| grown.head()));
            }
        }
    }
}

#[test]
fn an_indexed_gadget_accepts_only_what_is_true_of_the_set() {
    let (two, hash) = (Bn254::from(2u32), &SKYSCRAPER2_BN254_T2);
    let power = |bits| hashloom_native::Word::pow(two, bits);
    // The extremes, and keys that differ only in a high limb or past 252 bits.
    let keys = [Bn254::ZERO, two, power(192) + two, power(253), power(253) + two, -Bn254::ONE];
    check_indexed(&Indexed::new(hash, hash, 3, 1).unwrap(), &keys.map(|key| vec![key]));

    let (zero, one) = (Small::ZERO, Small::ONE);
    let keys = [[zero, zero], [-one, zero], [zero, one], [one, one], [zero, -one], [-one, -one]];
    check_indexed(&Indexed::with_words(FAST, FAST, 3, 1, 2).unwrap(), &keys.map(Vec::from));
}

#[test]
fn an_indexed_batch_is_refused_whole() {
    let mut tree = Tree::new(&Indexed::with_words(FAST, FAST, 3, 2, 1).unwrap()).unwrap();
    let head = tree.head();
    for keys in [&[5, 6, 5][..], &[5, 1], &[2, 3, 4, 5, 6, 7, 8]] {
        let keys = words(keys.iter().copied());
        assert!(tree.insert_all(&keys).is_err() && tree.insert_batch(&keys).is_err());
    }
    assert!(matches!(tree.insert(&words([0])), Err(Error::KeyPresent)));
    assert_eq!((tree.head(), tree.contains(&words([5]))), (head, Ok(false)));
    assert!(Indexed::new(FAST, FAST, 3, 0).is_err() && Indexed::new(FAST, FAST, 3, 9).is_err());
}

/// Batches split the stored runs of keys, and meet keys at both ends of a run.
#[test]
fn a_large_indexed_tree_is_the_same_whatever_its_batches_were() {
    let (hash, rng) = (&SKYSCRAPER2_BN254_T2, &mut StdRng::seed_from_u64(5));
    let kind = Indexed::new(hash, hash, 10, 50).unwrap();
    // Padding, small keys, keys that differ only in their low bytes, and any keys.
    let key = |it: u32| match it % 7 {
        0 => Bn254::ZERO,
        1 => Bn254::from(1000 - it),
        2 => -Bn254::from(it * 77 % 601),
        _ => Bn254::random(rng),
    };
    let keys = Vec::from_iter((0..600).map(key));
    let [mut tree, mut model] = [(); 2].map(|()| Tree::new(&kind).unwrap());
    for range in [0..1, 1..20, 20..21, 21..400, 400..410, 410..600] {
        let (before, keys) = (model.head(), &keys[range]);
        let witness = model.insert_batch_padded(keys).unwrap();
        let after = kind.insert_batch_padded(&mut native(), &before, keys, Some(&witness));
        tree.insert_all_padded(keys).and_then(|()| tree.commit()).unwrap();
        assert_eq!(after, Ok(tree.head()));
    }
    for key in keys.into_iter().chain(words(1..50)).filter(|&key| key != Bn254::ZERO) {
        assert_eq!(tree.insert_all(&[Bn254::from(5000u32), key]), Err(Error::KeyPresent));
        for key in [key, key + Bn254::ONE] {
            assert_eq!(tree.open(&[key]).unwrap(), model.open(&[key]).unwrap());
        }
    }
}
