//! The index of a leaf, against a search in a plain list.

use hashloom_native::instances::{
    POSEIDON_BN254_T6, POSEIDON2_GOLDILOCKS_T12, SKYSCRAPER2_BN254_T2,
};
use hashloom_native::trees::{Incremental, Lean, List, Tree};
use hashloom_native::{Error, Field, MerkleTree, TreeShape};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::words;

const VALUES: u32 = 40;

/// The value, and then zeros.
fn leaf<F: Field>(value: u32, length: usize) -> Vec<F> {
    words((0..length).map(|word| if word == 0 { value } else { 0 }))
}

fn expected(list: &[u32], value: u32, empty: u32) -> Result<Option<u64>, Error> {
    Ok(list.iter().position(|&it| it == value && it != empty).map(|index| index as u64))
}

fn check<F: Field>(kind: impl List<Field = F>, empty: u32) {
    let (rng, length) = (&mut StdRng::seed_from_u64(0), kind.node_words());
    let (mut tree, mut list) = (Tree::new(&kind).unwrap(), Vec::new());
    for round in 0..70 {
        for value in 0..VALUES {
            assert_eq!(tree.index_of(&leaf(value, length)), expected(&list, value, empty));
        }
        for wrong in [0, length + 1] {
            assert!(matches!(tree.index_of(&leaf(1, wrong)), Err(Error::WrongLength { .. })));
        }
        list.push(rng.random_range(0..VALUES));
        tree.append(&leaf(list[round], length)).unwrap();
        if round % 3 == 0 {
            let index = rng.random_range(0..list.len());
            list[index] = empty;
            tree.delete(index as u64).unwrap();
            tree.commit().unwrap();
        }
    }
}

#[test]
fn a_list_gives_the_lowest_index_of_a_member() {
    check(Lean::new(&SKYSCRAPER2_BN254_T2, 7).unwrap(), 0);
    check(Incremental::sealed(&POSEIDON2_GOLDILOCKS_T12, 2, 7).unwrap(), 0);
    let quinary = Incremental::new(&POSEIDON_BN254_T6, 5, 3).unwrap();
    check(quinary.with_empty_leaf(&leaf(7, 1)).unwrap(), 7);
}

#[test]
fn a_merkle_tree_gives_the_lowest_index_of_a_member() {
    let (rng, shape) = (&mut StdRng::seed_from_u64(0), TreeShape::new(2, 6).unwrap());
    let list = Vec::from_iter((0..50).map(|_| rng.random_range(0..VALUES)));
    let leaves = Vec::from_iter(list.iter().flat_map(|&value| leaf(value, 4)));
    let tree =
        MerkleTree::with_empty_leaf(&POSEIDON2_GOLDILOCKS_T12, shape, &leaf(list[3], 4), leaves)
            .unwrap();
    for value in 0..VALUES {
        assert_eq!(tree.index_of(&leaf(value, 4)), expected(&list, value, list[3]));
    }
    assert_eq!(tree.index_of(&words([0, 0, 0, list[1]])), Ok(None));
    assert!(matches!(tree.index_of(&[]), Err(Error::WrongLength { .. })));
}
