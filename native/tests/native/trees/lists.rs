//! What the gadgets of incremental and lean trees mean, on every case of tiny trees.

use hashloom_native::instances::*;
use hashloom_native::trees::{Head, Incremental, Kind, Lean, LeanPath, Tree};
use hashloom_native::{Bn254, Error, Field, Goldilocks, Instance, MerkleTree, Opening, Sponge};
use rand::rngs::StdRng;
use rand::seq::index;
use rand::{RngExt, SeedableRng};

use super::{accepts, native, words};

const FAST: &Instance<Bn254> = &SKYSCRAPER2_BN254_T2;

fn leaves<F: Field>(kind: &impl Kind<Field = F>, places: std::ops::Range<u32>) -> Vec<F> {
    let length = kind.node_words() as u32;
    words(100 + places.start * length..100 + places.end * length)
}

/// The lean root, from its definition.
fn lean_root(mut level: Vec<Bn254>) -> Vec<Bn254> {
    while level.len() > 1 {
        let parent = |pair: &[_]| FAST.compress(pair).map_or(pair[0], |parent| parent[0]);
        level = level.chunks(2).map(parent).collect();
    }
    level
}

/// Each batch at each size: the gadget reaches the tree's head if the leaves fit, and else refuses.
/// It also refuses every other size with the same root and witness.
macro_rules! check_appends {
    ($kind:expr, $capacity:expr) => {{
        let (kind, capacity): (_, u32) = (&$kind, $capacity);
        let mut tree = Tree::new(kind).unwrap();
        for size in 0..capacity {
            let head = tree.head();
            let witness = tree.clone().append(&leaves(kind, size..size + 1)).unwrap();
            for end in size + 1..=capacity + 1 {
                let (batch, mut grown) = (leaves(kind, size..end), tree.clone());
                let after = kind.append(&mut native(), &head, &batch, Some(&witness));
                assert_eq!(after.ok(), grown.append(&batch).ok().map(|_| grown.head()));
                assert_eq!(grown.size() > tree.size(), end <= capacity);
            }
            tree.append(&leaves(kind, size..size + 1)).unwrap();
            let stale = Head { root: tree.root().to_vec(), ..head };
            assert!(!accepts(kind.append(
                &mut native(),
                &stale,
                &leaves(kind, 0..1),
                Some(&witness)
            )));
        }
        assert!(matches!(tree.append(&leaves(kind, 0..1)), Err(Error::TooManyLeaves { .. })));
    }};
}

/// With any leaf's witness, a leaf opens at its own index only.
macro_rules! check_openings {
    ($kind:expr, $capacity:expr) => {{
        let (kind, capacity): (_, u32) = (&$kind, $capacity);
        let mut tree = Tree::new(kind).unwrap();
        for size in 1..=capacity {
            tree.append(&leaves(kind, size - 1..size)).unwrap();
            for (witness, index) in (0..size).flat_map(|it| (0..=capacity).map(move |i| (it, i))) {
                let (opening, new) = (tree.open(witness.into()).unwrap(), leaves(kind, 50..51));
                let (old, b) = (leaves(kind, witness..witness + 1), &mut native());
                let after =
                    kind.update(b, &tree.head(), &index.into(), [&old, &new], Some(&opening));
                assert_eq!(accepts(after.clone()), index == witness);
                if index == witness {
                    let mut changed = tree.clone();
                    changed.update(index.into(), &new).unwrap();
                    assert_eq!(after.unwrap(), changed.head());
                    assert!(!accepts(kind.assert_leaf(
                        b,
                        &tree.head(),
                        &index.into(),
                        &new,
                        Some(&opening)
                    )));
                }
            }
            assert!(matches!(tree.open(size.into()), Err(Error::NoSuchLeaf)));
        }
    }};
}

#[test]
fn incremental_gadgets_accept_the_true_cases_only() {
    let empty = [Bn254::from(7u32)];
    for (kind, capacity) in [
        (Incremental::new(FAST, 2, 3), 8),
        (Incremental::new(FAST, 2, 1), 2),
        (Incremental::sealed(FAST, 2, 3).unwrap().with_empty_leaf(&empty), 8),
        (Incremental::new(&POSEIDON2_BN254_T4, 3, 2).unwrap().with_empty_leaf(&empty), 9),
        (Incremental::sealed(&POSEIDON2_BN254_T4, 4, 2), 16),
    ] {
        let kind = kind.unwrap();
        check_appends!(kind, capacity);
        check_openings!(kind, capacity);
    }
    let wide = Incremental::sealed(&MONOLITH_GOLDILOCKS_T12, 3, 2).unwrap();
    check_appends!(wide, 9);
    check_openings!(wide, 9);
}

#[test]
fn lean_gadgets_accept_the_true_cases_only() {
    for depth in [1, 4] {
        check_appends!(Lean::new(FAST, depth).unwrap(), 1 << depth);
        check_openings!(Lean::new(FAST, depth).unwrap(), 1 << depth);
    }
    check_appends!(Lean::new(&MONOLITH_GOLDILOCKS_T8, 3).unwrap(), 8);
    check_openings!(Lean::new(&MONOLITH_GOLDILOCKS_T8, 3).unwrap(), 8);
}

#[test]
fn a_lean_node_has_one_path_at_each_length_from_none_to_the_depth() {
    let kind = Lean::new(FAST, 3).unwrap();
    let (mut tree, mut lengths) = (Tree::new(&kind).unwrap(), Vec::new());
    for size in 1..=8 {
        tree.append(&leaves(&kind, size - 1..size)).unwrap();
        for index in 0..size {
            let (path, leaf) = (tree.path(index.into()).unwrap(), leaves(&kind, index..index + 1));
            lengths.push(path.siblings.len());
            for turns in 0..16 {
                let tried = LeanPath { turns, ..path.clone() };
                let outcome = kind.assert_node(&mut native(), tree.root(), &leaf, Some(&tried));
                assert_eq!(accepts(outcome), tried == path);
            }
        }
    }
    assert!((0..=3).all(|length| lengths.contains(&length)));
}

#[test]
fn a_lean_leaf_of_zero_is_hashed_like_any_other_but_is_no_member() {
    let kind = Lean::new(FAST, 3).unwrap();
    let (mut tree, secret) = (Tree::new(&kind).unwrap(), [Bn254::ONE]);
    let member = Sponge::hash(FAST, b"member", &secret).unwrap();
    tree.append(&[member[0], 2u32.into(), 3u32.into()]).unwrap();
    tree.delete(1).unwrap();
    assert_eq!(tree.root(), lean_root(vec![member[0], Bn254::ZERO, 3u32.into()]));
    let opens = |index, leaf: &[_]| {
        accepts(kind.assert_node(
            &mut native(),
            tree.root(),
            leaf,
            Some(&tree.path(index).unwrap()),
        ))
    };
    assert!(opens(0, &member) && !opens(1, &[Bn254::ZERO]));
}

#[test]
fn batches_reach_the_roots_of_the_definitions_across_many_tiles() {
    let rng = &mut StdRng::seed_from_u64(17);
    let hash: &Instance<Goldilocks> = &POSEIDON2_GOLDILOCKS_T16;
    for (arity, depth) in [(2, 64), (3, 7), (4, 5)] {
        let kind = Incremental::sealed(hash, arity, depth).unwrap();
        let mut tree = Tree::new(&kind).unwrap();
        let mut model = MerkleTree::with_shape(hash, kind.shape(), Vec::new()).unwrap();
        for _ in 0..6 {
            let (head, count) = (tree.head(), rng.random_range(3..150));
            let batch = words((0..4 * count).map(|_| rng.random()));
            let after =
                kind.append(&mut native(), &head, &batch, Some(&tree.append(&batch).unwrap()));
            assert_eq!(after.unwrap(), tree.head());
            model.append(&batch).unwrap();

            let indices = index::sample(rng, tree.size() as usize, 3);
            let indices: Vec<_> = indices.iter().map(|index| index as u64).collect();
            tree.update_all(&indices, &batch[..12]).unwrap();
            indices
                .iter()
                .zip(batch.chunks(4))
                .for_each(|(&i, leaf)| model.update(i, leaf).unwrap());
            assert_eq!(tree.root(), model.root());
            assert_eq!(tree.open(indices[0]), model.open(indices[0]));
        }
    }

    let (mut tree, mut model) = (Tree::new(&Lean::new(FAST, 48).unwrap()).unwrap(), Vec::new());
    for count in [1, 1, 14, 1, 239, 1, 600] {
        let batch = words((0..count).map(|_| rng.random()));
        tree.append(&batch).unwrap();
        model.extend(&batch);
        let index = rng.random_range(0..model.len());
        tree.update(index as u64, &[Bn254::ONE]).unwrap();
        model[index] = Bn254::ONE;
        assert_eq!(tree.root(), lean_root(model.clone()));
    }
}

#[test]
fn a_refused_change_changes_nothing() {
    let kind = Incremental::new(FAST, 2, 2).unwrap();
    let mut tree = Tree::new(&kind).unwrap();
    tree.append(&words(1..4)).unwrap();
    let head = tree.head();
    assert!(tree.append(&words(4..6)).is_err() && tree.append(&[]).is_err());
    assert!(tree.update_all(&[0, 3], &words(4..6)).is_err());
    assert!(tree.update_all(&[1, 1], &words(4..6)).is_err());
    assert!(tree.update_all(&[0, 1], &words(4..5)).is_err() && tree.delete(u64::MAX).is_err());
    assert_eq!((tree.head(), tree.leaf(0).unwrap()), (head.clone(), words(1..2)));

    // Witnesses of another shape give errors, and no panic.
    let lean = Lean::new(FAST, 2).unwrap();
    for opening in [Opening::new(0, 1, words(0..3)), Opening::new(u64::MAX, u64::MAX, words(0..63))]
    {
        assert!(kind.append(&mut native(), &head, &words(0..1), Some(&opening)).is_err());
        assert!(lean.append(&mut native(), &head, &words(0..1), Some(&opening)).is_err());
    }
}

#[test]
fn a_small_field_of_ones_own_has_trees_up_to_its_limit() {
    use hashloom_native::primitives::Poseidon2;
    use hashloom_native::trees::{Indexed, Sparse};
    use hashloom_native::{FieldOf, Instance, Prime};

    struct BabyBear;
    impl Prime for BabyBear {
        const NAME: &str = "baby-bear";
        const MODULUS: &str = "2013265921";
    }
    let permutation = Poseidon2::<FieldOf<BabyBear>>::new(16, 8, 13).unwrap();
    let hash = Instance::new("poseidon2", permutation).unwrap();
    assert_eq!(
        Incremental::new(&hash, 2, 32).unwrap().shape().capacity_on::<FieldOf<BabyBear>>(),
        1 << 29
    );
    Sparse::new(&hash, &hash, 4).and(Indexed::new(&hash, &hash, 4, 1)).unwrap();
    Lean::new(&hash, 29).unwrap();
    assert!(Lean::new(&hash, 30).unwrap_err().to_string().contains("1 to 29"));
}

#[test]
fn an_invertible_compression_has_no_trees() {
    use hashloom_native::trees::{Indexed, Sparse};

    let hash = &POSEIDON2_PLONKY3_GOLDILOCKS_T8;
    for refusal in [
        Incremental::new(hash, 2, 4).map(drop),
        Incremental::sealed(hash, 2, 4).map(drop),
        Lean::new(hash, 4).map(drop),
        Sparse::new(hash, hash, 4).map(drop),
        Indexed::new(hash, hash, 4, 1).map(drop),
    ] {
        assert!(refusal.unwrap_err().to_string().contains("anyone can find children"));
    }
}
