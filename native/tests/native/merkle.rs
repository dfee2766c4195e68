//! Merkle trees, against a model of their definition in `docs/internals/modes.md`.

use std::collections::HashSet;

use hashloom_native::builder::{Builder, MerklePath, Native};
use hashloom_native::instances::*;
use hashloom_native::internal::entries;
use hashloom_native::{
    Bn254, Error, Field, Instance, MerkleTree, Opening, TreeShape, with_instance,
};
use hashloom_vectors::cases;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::samples::counting;

static WIDE: &Instance<Bn254> = &SKYSCRAPER2_BN254_T6;

fn shape(arity: usize, depth: usize) -> TreeShape {
    TreeShape::new(arity, depth).unwrap()
}

/// Hashes the whole tree, padding included.
fn model<F: Field>(instance: &Instance<F>, shape: TreeShape, empty: &[F], leaves: &[F]) -> Vec<F> {
    let (arity, depth, count) = (shape.arity(), shape.depth(), leaves.len() / empty.len());
    let parent = |nodes: &[F]| instance.compress_n(arity, nodes).unwrap().to_vec();
    let mut level = [leaves, &empty.repeat(arity.pow(depth as u32) - count)].concat();
    for _ in 0..depth {
        level = level.chunks(arity * empty.len()).flat_map(parent).collect();
    }
    if shape.is_plain() {
        return level;
    }
    let seal = match F::BITS {
        31 => vec![count, depth, arity],
        _ => vec![(arity << 57) + (depth << 50) + count],
    };
    level.extend(seal.iter().map(|word| word.to_string().parse::<F>().unwrap()));
    level.resize(arity * empty.len(), F::ZERO);
    parent(&level)
}

fn follows_the_model<F: Field>(instance: &Instance<F>) {
    let instance = &instance.allowing_invertible_compression();
    for (arity, depth, count) in [(2, 3, 5), (3, 2, 4), (4, 1, 4)] {
        let Ok(words) = instance.compression(arity).map(|rule| rule.node_words()) else {
            let result = MerkleTree::with_shape(instance, shape(arity, depth), []);
            assert!(matches!(result, Err(Error::Unsupported { .. })));
            continue;
        };
        let (shape, leaves) = (shape(arity, depth), counting::<F>(count * words));
        let tree = MerkleTree::with_shape(instance, shape, leaves.clone()).unwrap();
        assert_eq!(tree.root(), model(instance, shape, &vec![F::ZERO; words], &leaves), "{tree:?}");
        for (index, leaf) in (0..).zip(leaves.chunks(words)) {
            tree.open(index).unwrap().verify(instance, shape, tree.root(), leaf).unwrap();
        }
    }
}

#[test]
fn every_instance_follows_the_definition() {
    for entry in entries() {
        with_instance!(entry.instance, instance => follows_the_model(instance));
    }
    follows_the_model(&MONOLITH_MERSENNE31_T16);
}

/// Version 0.1.0 gave this root unasked.
#[test]
fn a_sealed_root_over_an_invertible_compression_can_be_reproduced() {
    let instance = POSEIDON2_PLONKY3_GOLDILOCKS_T8.allowing_invertible_compression();
    let tree = MerkleTree::new(&instance, Vec::from_iter((1..=12u32).map(Into::into))).unwrap();
    assert_eq!(
        Vec::from_iter(tree.root().iter().map(|&word| u64::from(word))),
        [0xd376a5d884ee0ac8, 0x3e67f89225c6ff57, 0x67dd089fd714ebeb, 0xe38e266225194401]
    );
}

fn default_root<F: Field>(instance: &Instance<F>) -> String {
    let leaves = counting::<F>(3 * F::DIGEST_WORDS);
    let root = model(instance, shape(2, 2), &vec![F::ZERO; F::DIGEST_WORDS], &leaves);
    assert_eq!(MerkleTree::new(instance, leaves).unwrap().root(), root);
    root[0].to_string()
}

/// These can never change.
#[test]
fn released_values() {
    assert_eq!(
        default_root(&SKYSCRAPER2_BN254_T2),
        "0x08502cb26dc6dbbb0c2ee6ea6d05d940c85c4d844a24535484eb7e27d3ec80ca"
    );
    assert_eq!(default_root(&POSEIDON_GOLDILOCKS_T12), "0x415edf7ee38ca1ba");
}

#[test]
fn empty_plain_trees_have_the_roots_of_tornado_cash() {
    let instance = &MIMC_FEISTEL_BN254_T2;
    let cases = cases::<Bn254>(instance.name(), "compress");
    for (depth, case) in (1..).zip(&cases[..3]) {
        let tree = MerkleTree::with_empty_leaf(
            instance,
            shape(2, depth).plain(),
            &cases[0].input[..1],
            [],
        );
        assert_eq!(tree.unwrap().root(), case.output);
    }
}

#[test]
fn appends_and_updates_give_the_tree_that_is_built_at_once() {
    let rng = &mut StdRng::seed_from_u64(4);
    for shape in [shape(2, 5), shape(2, 4).plain(), shape(3, 3), shape(6, 2).plain()] {
        let words = WIDE.compression(shape.arity()).unwrap().node_words();
        let (empty, mut leaves) = (counting(words), Vec::new());
        let mut tree = MerkleTree::with_empty_leaf(WIDE, shape, &empty, []).unwrap();
        while tree.leaf_count() < shape.capacity() {
            let more = rng.random_range(0..5).min(shape.capacity() - tree.leaf_count()) as usize;
            let new: Vec<Bn254> = (0..more * words).map(|_| rng.random::<u64>().into()).collect();
            tree.append(&new).unwrap();
            leaves.extend(new);
            assert_eq!(tree.root(), model(WIDE, shape, &empty, &leaves));
            if tree.leaf_count() > 0 {
                let (index, leaf) = (rng.random_range(0..tree.leaf_count()), tree.root().to_vec());
                tree.update(index, &leaf).unwrap();
                leaves[index as usize * words..][..words].copy_from_slice(&leaf);
                assert_eq!(tree.root(), model(WIDE, shape, &empty, &leaves));
                tree.open(index).unwrap().verify(WIDE, shape, tree.root(), &leaf).unwrap();
            }
        }
        let capacity = shape.capacity();
        assert_eq!(tree.append(&empty), Err(Error::TooManyLeaves { capacity }));
        assert_eq!(tree.leaf_count(), capacity);
    }
}

#[test]
fn a_tree_of_many_batches_follows_the_definition() {
    let (instance, leaves) = (&SKYSCRAPER2_BN254_T2, counting(20_001));
    let tree = MerkleTree::new(instance, leaves.clone()).unwrap();
    assert_eq!(tree.root(), model(instance, shape(2, 15), &[Bn254::ZERO], &leaves));
}

#[test]
fn depth_costs_only_what_the_leaves_do() {
    for shape in [shape(2, 32), shape(2, 64), shape(4, 32).plain(), shape(3, 64)] {
        let instance = &POSEIDON2_GOLDILOCKS_T16;
        let build = || MerkleTree::with_shape(instance, shape, counting(4 * 100)).unwrap();
        let tree = build();
        assert!(allocation_counter::measure(|| drop(build())).bytes_max < 50_000);
        tree.open(99)
            .unwrap()
            .verify(instance, shape, tree.root(), tree.leaf(99).unwrap())
            .unwrap();
    }
}

#[test]
fn different_lists_and_shapes_have_different_roots() {
    let instance = &SKYSCRAPER2_BN254_T2;
    let [a, b, zero] = [1u32, 2, 0].map(Bn254::from);
    let parent = |left, right| instance.compress(&[left, right]).unwrap()[0];
    let lists = [
        vec![],
        vec![zero],
        vec![zero; 2],
        vec![a],
        vec![a, zero],
        vec![a, a],
        vec![a, b],
        vec![b, a],
        vec![a, b, a],
        vec![a, b, a, zero],
        vec![a, b, a, b],
        vec![parent(a, b)],
        vec![parent(a, b); 2],
    ];
    let mut roots = HashSet::new();
    for leaves in lists {
        let deep = MerkleTree::with_shape(instance, shape(2, 3), leaves.clone());
        for tree in [MerkleTree::new(instance, leaves), deep] {
            assert!(roots.insert(tree.unwrap().root().to_vec()));
        }
    }
}

const OTHER_ROOT: Result<(), Error> = Err(Error::Rejected("the opening leads to another root"));

#[test]
fn an_inner_node_is_no_leaf() {
    let (instance, leaves) = (&SKYSCRAPER2_BN254_T2, counting::<Bn254>(8));
    let inner = instance.compress(&leaves[..2]).unwrap();
    let attack = |full: TreeShape, short: TreeShape, count| {
        let tree = MerkleTree::with_shape(instance, full, leaves.clone()).unwrap();
        let opening = Opening::new(0, count, tree.open(0).unwrap().siblings()[1..].to_vec());
        assert!(matches!(
            opening.verify(instance, full, tree.root(), &inner),
            Err(Error::WrongLength { .. })
        ));
        opening.verify(instance, short, tree.root(), &inner)
    };
    // It works on a plain tree whose verifier lets the prover choose the depth.
    assert_eq!(attack(shape(2, 3).plain(), shape(2, 2).plain(), 4), Ok(()));
    assert_eq!(attack(shape(2, 3), shape(2, 2), 4), OTHER_ROOT);
    // This count would carry into the depth, and so give the sealed word of the real tree.
    let carry = attack(shape(2, 3), shape(2, 2), 8 + (1 << 50));
    assert_eq!(carry, Err(Error::Rejected("the index is not below the number of leaves")));
}

#[test]
fn an_index_has_one_form_and_lies_below_the_count() {
    for shape in [shape(3, 2), shape(4, 3), shape(3, 40)] {
        let tree = MerkleTree::with_shape(WIDE, shape, counting(5)).unwrap();
        let verify = |index, count, leaf: u32, siblings: &[Bn254]| {
            Opening::new(index, count, siblings.to_vec()).verify(
                WIDE,
                shape,
                tree.root(),
                &[leaf.into()],
            )
        };
        let mut siblings = tree.open(4).unwrap().siblings().to_vec();
        assert_eq!(verify(4, 5, 5, &siblings), Ok(()));
        assert_eq!(verify(3, 5, 5, &siblings), OTHER_ROOT);
        assert_eq!(verify(4, 6, 5, &siblings), OTHER_ROOT);
        let wrapped = verify(4 + shape.capacity(), 5, 5, &siblings);
        let cause = if shape.depth() == 40 { "up to 2^48" } else { "not where the path leads" };
        assert!(matches!(wrapped, Err(Error::Rejected(fault)) if fault.ends_with(cause)));

        // Position 5 holds a zero, and the last leaf is its sibling.
        siblings[4 % shape.arity()] = 5u32.into();
        assert_eq!(
            verify(5, 5, 0, &siblings),
            Err(Error::Rejected("the index is not below the number of leaves"))
        );
        assert_eq!(verify(5, 6, 0, &siblings), OTHER_ROOT);
    }
}

#[test]
fn the_leaves_after_an_index_have_no_more_bits_than_the_capacity_needs() {
    let (instance, shape, leaves) = (&SKYSCRAPER2_BN254_T2, shape(2, 3), counting::<Bn254>(8));
    let tree = MerkleTree::with_shape(instance, shape, leaves.clone()).unwrap();
    let verify = |count| {
        let opening = Opening::new(0, count, tree.open(0).unwrap().siblings().to_vec());
        opening.verify(instance, shape, tree.root(), &leaves[..1])
    };
    assert_eq!(verify(8), Ok(()));
    assert_eq!(verify(9), Err(Error::Rejected("the index is not below the number of leaves")));
}

#[test]
fn every_word_of_a_path_matters() {
    for shape in [shape(2, 3), shape(2, 3).plain(), shape(4, 2), shape(6, 20)] {
        let words = WIDE.compression(shape.arity()).unwrap().node_words();
        let tree = MerkleTree::with_shape(WIDE, shape, counting(7 * words)).unwrap();
        let path = tree.open(5).unwrap().to_words(WIDE, shape).unwrap();
        let honest = [tree.leaf(5).unwrap(), &path].concat();
        let is_member = |private: &[Bn254]| {
            let (leaf, path) = private.split_at(words);
            MerklePath::new(WIDE, shape, path.to_vec())
                .and_then(|path| Native::new().gadget(WIDE).merkle_root(leaf, &path))
                .is_ok_and(|root| *root == *tree.root())
        };
        assert!(is_member(&honest) && !is_member(&honest[1..]));
        for (index, change) in (0..honest.len()).flat_map(|i| [(i, Bn254::ONE), (i, -Bn254::ONE)]) {
            let mut private = honest.clone();
            private[index] += change;
            assert!(!is_member(&private), "{shape:?}, word {index}");
        }
    }
}

#[test]
fn bad_input_is_refused() {
    for (arity, depth) in [(0, 1), (1, 1), (41, 1), (usize::MAX, 1), (2, 0), (2, 65)] {
        assert!(matches!(TreeShape::new(arity, depth), Err(Error::InvalidParameters(_))));
    }
    let depths =
        [0, 1, 2, 3, 4, 5, 1 << 48].map(|leaves| TreeShape::fitting(2, leaves).unwrap().depth());
    assert_eq!(depths, [1, 1, 1, 2, 2, 3, 48]);
    assert!(TreeShape::fitting(1, 5).is_err() && TreeShape::fitting(2, u64::MAX).is_err());
    let past_limit = TreeShape::fitting(2, (1 << 48) + 1).unwrap_err().to_string();
    assert!(past_limit.contains("at any depth") && past_limit.contains("2^48"), "{past_limit}");

    assert_eq!(
        MerkleTree::new(WIDE, counting(4)).unwrap_err(),
        Error::RaggedLeaves { node_words: 3, found: 4 }
    );
    let full = MerkleTree::with_shape(WIDE, shape(3, 1), counting(4));
    assert_eq!(full.unwrap_err(), Error::TooManyLeaves { capacity: 3 });
    assert!(MerkleTree::with_empty_leaf(WIDE, shape(2, 1), &[], []).is_err());

    let mut tree = MerkleTree::new(WIDE, counting(6)).unwrap();
    assert_eq!(tree.open(2), Err(Error::NoSuchLeaf));
    assert!(tree.leaf(u64::MAX).is_err() && tree.update(2, &counting(3)).is_err());
    assert!(tree.update(0, &counting(2)).is_err() && tree.append(&counting(2)).is_err());
    assert!(tree.open(0).unwrap().verify(WIDE, tree.shape(), &[], &counting(3)).is_err());
}
