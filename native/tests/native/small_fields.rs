//! What must not lose security to a word of 31 bits.

use hashloom_native::builder::{Builder, Hint, MerklePath, Native};
use hashloom_native::instances::*;
use hashloom_native::trees::{Head, Incremental, Indexed, Lean, Sparse, Tree};
use hashloom_native::{
    BabyBear, Compression, Error, Field, Instance, KoalaBear, Matrix, MerkleTree, Mersenne31,
    Opening, Safe, TreeShape,
};
use rand::SeedableRng;
use rand::rngs::StdRng;

const LIMIT: u64 = 1 << 29;

macro_rules! on_each_hash {
    ($check:ident) => {
        $check(&POSEIDON2_KOALABEAR_T24);
        $check(&POSEIDON2_BABYBEAR_T16.with_compression(Compression::feed_forward(8)).unwrap());
        $check(&MONOLITH_MERSENNE31_T16);
    };
}

fn random<F: Field>(count: usize) -> Vec<F> {
    let rng = &mut StdRng::seed_from_u64(count as u64);
    (0..count).map(|_| F::random(rng)).collect()
}

fn word<F: Field>(integer: u64) -> F {
    F::from_u128(integer.into()).unwrap()
}

#[track_caller]
fn assert_fault<T>(outcome: Result<T, Error>, fault: &str) {
    match outcome.err() {
        Some(Error::Rejected(found)) => assert!(found.contains(fault), "{found}"),
        other => panic!("expected a rejection, not {other:?}"),
    }
}

#[test]
fn an_integer_from_p_up_is_never_reduced() {
    fn check<F: Field + TryFrom<u64, Error = Error> + Into<u32>>(hash: &Instance<F>) {
        let (p, refusal) = (F::MODULUS[0] as u32, Some(Error::NotInField { field: F::NAME }));
        assert_eq!((size_of::<F>(), F::from(p - 1).into()), (4, p - 1));
        for value in [p, p + 1, u32::MAX] {
            assert_eq!(F::try_from(u64::from(value)).err(), refusal);
            assert!(std::panic::catch_unwind(|| F::from(value)).is_err());
            assert_eq!(Matrix::<F>::circulant(&[2, value]).err(), refusal);
            for rule in [Compression::tagged_hash(8, value), Compression::truncation(8, value)] {
                assert_eq!(hash.with_compression(rule).err(), refusal);
            }
        }
        hash.with_compression(Compression::tagged_hash(8, p - 1)).unwrap();
    }
    check::<KoalaBear>(&POSEIDON2_KOALABEAR_T24);
    check::<BabyBear>(&POSEIDON2_BABYBEAR_T24);
    check::<Mersenne31>(&POSEIDON2_MERSENNE31_T24);
}

#[test]
fn a_key_has_eight_words_and_a_nonce_three() {
    fn check<F: Field>(hash: &Instance<F>) {
        let words = random::<F>(8);
        let encrypt = |key, nonce| {
            Safe::encrypt_with_nonce(hash, b"", &words[..key], &words[..nonce], &words)
        };
        assert_eq!(encrypt(8, 3).unwrap().len(), 8 + 8);
        for (key, nonce) in [(7, 3), (8, 2)] {
            assert!(matches!(encrypt(key, nonce), Err(Error::InvalidParameters(_))));
        }
    }
    on_each_hash!(check);
}

#[test]
fn a_deep_tree_has_a_limit_that_its_errors_name() {
    fn check<F: Field>(hash: &Instance<F>) {
        let (shape, leaves) = (TreeShape::new(2, 32).unwrap(), random::<F>(3 * 8));
        assert_eq!(shape.capacity_on::<F>(), LIMIT);
        let tree = MerkleTree::with_shape(hash, shape, leaves.clone()).unwrap();
        let siblings = tree.open(1).unwrap().siblings().to_vec();
        let verify = |index, count| {
            Opening::new(index, count, siblings.clone()).verify(
                hash,
                shape,
                tree.root(),
                &leaves[8..16],
            )
        };
        verify(1, 3).unwrap();
        for index in [1 + LIMIT, 1 + F::MODULUS[0]] {
            assert_fault(verify(index, 3), "2^29");
        }
        assert_eq!(verify(1, 3 + F::MODULUS[0]), Err(Error::NotInField { field: F::NAME }));
        assert_fault(verify(1, 4), "another root");

        Lean::new(hash, 29).unwrap();
        assert!(Lean::new(hash, 30).unwrap_err().to_string().contains("1 to 29"));
    }
    on_each_hash!(check);
}

/// The prover writes the words of the path, so each sum is theirs to wrap round p if they can.
#[test]
fn no_index_or_count_wraps_round_the_modulus() {
    fn check<F: Field>(hash: &Instance<F>) {
        let (shape, leaf) = (TreeShape::new(2, 32).unwrap(), random::<F>(8));
        let last = Opening::new(LIMIT - 1, LIMIT, random(32 * 8)).to_words(hash, shape).unwrap();
        let root = |index: F, count: F| {
            let path = MerklePath::new(hash, shape, [&[index, count], &last[2..]].concat())?;
            Native::new().gadget(hash).merkle_root(&leaf, &path)
        };
        root(word(LIMIT - 1), word(LIMIT)).unwrap();
        for count in [0, 1, LIMIT - 1, 2 * LIMIT, F::MODULUS[0] - 1] {
            assert_fault(root(word(LIMIT - 1), word(count)), "not below the number of leaves");
        }
        for index in [2 * LIMIT - 1, (1 << 32) % F::MODULUS[0] + LIMIT - 1] {
            assert_fault(root(word(index), word(LIMIT)), "not where the path leads");
        }
    }
    on_each_hash!(check);
}

#[test]
fn an_append_stops_at_the_limit() {
    fn check<F: Field>(hash: &Instance<F>) {
        let (kind, leaves) = (Incremental::new(hash, 2, 32).unwrap(), random::<F>(2 * 8));
        // The empty tree, whose head says that its leaves are all empty but the last place.
        let empty = Tree::new(&kind).unwrap().append(&leaves[..8]).unwrap();
        let head = Head { root: Tree::new(&kind).unwrap().root().to_vec(), size: word(LIMIT - 1) };
        let opening = Opening::new(LIMIT - 1, LIMIT - 1, empty.siblings().to_vec());
        let append = |leaves| kind.append(&mut Native::new(), &head, leaves, Some(&opening));
        assert_eq!(append(&leaves[..8]).unwrap().size, word(LIMIT));
        assert_fault(append(&leaves), "do not fit");
    }
    on_each_hash!(check);
}

#[test]
fn lists_change_and_are_stored() {
    fn check<F: Field>(hash: &Instance<F>) {
        let (b, leaves, index) = (&mut Native::new(), random::<F>(6 * 8), word::<F>(4));
        let (old, new) = (&leaves[32..40], &leaves[40..]);
        macro_rules! check {
            ($kind:expr) => {{
                let kind = $kind.unwrap();
                let mut tree = Tree::new(&kind).unwrap();
                let (head, opening) = (tree.head(), tree.append(&leaves[..40]).unwrap());
                assert_eq!(kind.append(b, &head, &leaves[..40], Some(&opening)), Ok(tree.head()));

                let (head, opening) = (tree.head(), tree.update(4, new).unwrap());
                assert_eq!(
                    kind.update(b, &head, &index, [old, new], Some(&opening)),
                    Ok(tree.head())
                );
                let mut forged = old.to_vec();
                forged[7] += F::ONE;
                assert_fault(
                    kind.update(b, &head, &index, [&forged, new], Some(&opening)),
                    "another root",
                );

                tree.commit().unwrap();
                assert_eq!(Tree::load(&kind, tree.into_store()).unwrap().leaf(4).unwrap(), new);
            }};
        }
        check!(Incremental::new(hash, 2, 32));
        check!(Incremental::sealed(hash, 2, 32));
        check!(Lean::new(hash, 29));
    }
    on_each_hash!(check);
}

/// Two keys of 8 words that differ only in the last.
fn close_keys<F: Field>() -> [Vec<F>; 2] {
    [F::ONE, -F::ONE].map(|last| [random(7), vec![last]].concat())
}

#[test]
fn every_word_of_a_sparse_key_counts() {
    fn check<F: Field>(hash: &Instance<F>) {
        let (kind, b) = (Sparse::new(hash, hash, 248).unwrap(), &mut Native::new());
        let ([key, other], value) = (close_keys::<F>(), [F::ONE]);
        let mut tree = Tree::new(&kind).unwrap();
        tree.insert(&key, &value).unwrap();
        let (root, opening) = (tree.root().to_vec(), tree.insert(&other, &value).unwrap());
        assert_eq!(kind.insert(b, &root, &other, &value, Some(&opening)).unwrap(), tree.root());
        assert_fault(kind.assert_absent(b, &root, &key, Some(&opening)), "is present");
        assert_fault(kind.assert_member(b, &root, &other, &value, Some(&opening)), "another root");

        tree.commit().unwrap();
        let tree = Tree::load(&kind, tree.into_store()).unwrap();
        assert_eq!(tree.get(&other), Ok(Some(value.into())));
        assert!(Sparse::new(hash, hash, 249).is_err());
    }
    on_each_hash!(check);
}

#[test]
fn every_word_of_an_indexed_key_counts() {
    fn check<F: Field>(hash: &Instance<F>) {
        let (kind, b) = (Indexed::new(hash, hash, 32, 2).unwrap(), &mut Native::new());
        let (keys, mut tree) = (close_keys::<F>(), Tree::new(&kind).unwrap());
        for key in keys.iter().rev() {
            let (head, insertion) = (tree.head(), tree.insert(key).unwrap());
            assert_eq!(kind.insert(b, &head, key, Some(&insertion)), Ok(tree.head()));
        }
        for opening in keys.iter().map(|key| tree.open(key).unwrap()) {
            for key in &keys {
                assert_fault(
                    kind.assert_absent(b, tree.root(), key, Some(&opening)),
                    "does not lie between",
                );
            }
        }
        tree.commit().unwrap();
        assert_eq!(Tree::load(&kind, tree.into_store()).unwrap().is_member(&keys[1]), Ok(true));
    }
    on_each_hash!(check);
}

/// A prover whose bits are those of a word plus an integer. It has only the provided methods.
struct Cheat<F>(Native<F>, u64);

impl<F: Field> Builder for Cheat<F> {
    type Field = F;
    type Word = F;
    type Error = Error;

    fn witness(&mut self, values: &[Option<F>]) -> Result<Vec<F>, Error> {
        self.0.witness(values)
    }

    fn expose(&mut self, words: &[F]) -> Result<(), Error> {
        self.0.expose(words)
    }

    fn constant(&mut self, value: F) -> Result<F, Error> {
        Ok(value)
    }

    fn mul_add(&mut self, &a: &F, &b: &F, &c: &F) -> Result<F, Error> {
        Ok(a * b + c)
    }

    fn assert_equal(&mut self, left: &[F], right: &[F], fault: &'static str) -> Result<(), Error> {
        self.0.assert_equal(left, right, fault)
    }

    fn hint(&mut self, hint: Hint, of: &F) -> Result<Vec<F>, Error> {
        let Hint::Bits { start, count } = hint else { return self.0.hint(hint, of) };
        let integer = of.to_limbs()[0] + self.1;
        Ok((start..start + count).rev().map(|place| word(integer >> place & 1)).collect())
    }

    fn call(&mut self, instance: &Instance<F>, state: &mut [F]) -> Result<(), Error> {
        self.0.call(instance, state)
    }
}

#[test]
fn the_provided_methods_hold_at_their_limits() {
    fn check<F: Field>(_: &Instance<F>) {
        let (p, cheat) = (F::MODULUS[0], |added| Cheat(Native::<F>::new(), added));
        let edges = [0, 1, 0xffff, 0x1_0000, LIMIT - 1, 2 * LIMIT - 1, 2 * LIMIT, p - 2, p - 1];
        for (left, right) in edges.iter().flat_map(|&left| edges.map(|right| (left, right))) {
            let is_less = cheat(0).is_less_than(&word(left), &word(right)).unwrap();
            assert_eq!(*is_less.word(), word((left < right).into()), "{left} < {right}");
            let bytes = (left as u32).to_le_bytes().map(|byte| word(byte.into()));
            assert_eq!(cheat(0).split_bytes(&word(left)).unwrap(), bytes);
            assert_eq!(cheat(0).assert_bits(&word(left), 30, "").is_ok(), left < 2 * LIMIT);
        }
        for small in [0, (1 << 31) - 1 - p] {
            assert_fault(cheat(p).to_bits(&word(small)), "p or more");
        }
        assert!(matches!(cheat(0).assert_bits(&F::ONE, 31, ""), Err(Error::InvalidParameters(_))));

        let b = &mut cheat(0);
        let [zero, most] = [0, LIMIT - 1].map(|it| b.constant_uint::<29>(it).unwrap());
        assert_eq!(*zero.is_less_than(b, &most).unwrap().word(), F::ONE);
        assert_fault(zero.is_less_than(&mut cheat(LIMIT), &most), "comparison is wrong");
        assert_fault(zero.checked_sub(b, &most, "negative"), "negative");
        assert_fault(most.checked_add(b, &most, "too large"), "too large");
    }
    on_each_hash!(check);
}
