//! A false assertion is traced to the line of the user's call.

use hashloom_native::builder::{Builder, Circuit, Netlist, Recorder, Wire, check, diagnose};
use hashloom_native::groestl::Size;
use hashloom_native::instances::{POSEIDON2_BN254_T3 as HASH, POSEIDON2_BN254_T4};
use hashloom_native::trees::{Head, Incremental, Indexed, Lean, Sparse};
use hashloom_native::{Bn254, Error, MerkleTree, Opening, TreeShape};

/// The fault and the line, where every input of the circuit is 1000.
fn blamed<T>(
    define: impl FnOnce(&mut Recorder<Bn254>, Wire) -> Result<T, Error>,
) -> (&'static str, u32) {
    let (netlist, _) = Netlist::record(|b| {
        let (word, zero) = (b.private(None)?, b.constant(0u32.into())?);
        b.assert_bit(&zero, "a true assertion comes before")?;
        define(b, word)?;
        b.assert_bit(&zero, "and another after")
    })
    .unwrap();
    line_of(netlist.evaluate(&vec![1000u32.into(); netlist.inputs()]))
}

fn line_of(outcome: Result<Vec<Bn254>, Error>) -> (&'static str, u32) {
    let Err(Error::RejectedAt { fault, caller }) = outcome else { panic!("{outcome:?}") };
    assert_eq!(caller.file(), file!());
    (fault, caller.line())
}

/// Each use must fit on one line.
macro_rules! assert_blames {
    ($define:expr) => {
        assert_eq!(blamed($define).1, line!())
    };
}

#[test]
fn each_assertion_of_the_builder_names_its_line() {
    assert_blames!(|b, x| b.assert_bit(&x, ""));
    assert_blames!(|b, x| b.assert_bits(&x, 8, ""));
    assert_blames!(|b, x| b.assert_range(&x, 8, ""));
    assert_blames!(|b, x| b.bit(&x, ""));
    assert_blames!(|b, x| b.range::<8>(&x, ""));
    assert_blames!(|b, x| b.swap(&x, &mut [x], &mut [x]));
    assert_blames!(|b, x| b.groestl(Size::new(256)?, &[x]));
    assert_blames!(|b, x| b.groestl_compress(&[x; 64], &[x; 64]));

    let square = |b: &mut Recorder<_>, x| b.mul(&x, &x).unwrap();
    assert_blames!(|b, x| [square(b, x)].iter().try_for_each(|y| b.assert_equal(&[x], &[*y], "")));
    assert_blames!(|b, x| b.is_zero(&x).and_then(|bit| b.assert(&bit, "")));
    let pair = |b: &mut Recorder<_>, x| (b.range::<10>(&x, "").unwrap(), b.constant_uint(999));
    assert_blames!(|b, x| Ok(pair(b, x)).and_then(|(x, y)| x.checked_add(b, &y?, "")));
    assert_blames!(|b, x| Ok(pair(b, x)).and_then(|(x, y)| y?.checked_sub(b, &x, "")));
}

#[test]
fn each_mode_names_the_line_that_called_it() {
    let noir = &POSEIDON2_BN254_T4.with_published_convention();
    for arity in [2, 3] {
        let shape = TreeShape::new(arity, 3).unwrap();
        let path = |b: &mut Recorder<_>| b.gadget(noir).private_path(shape, None);
        assert_blames!(|b, x| path(b).and_then(|path| b.gadget(noir).merkle_root(&[x], &path)));
    }
    assert_blames!(|b, x| b.gadget(&HASH).merkle_parent(&[x], &[x], &[x, x]));
    assert_blames!(|b, x| b.gadget(&HASH).decrypt(b"", &[x], &[x], &[x, x]));
    assert_blames!(|b, x| b.gadget(&HASH).sponge_hash_packed(b"", &[x], 1));
    assert_blames!(|b, x| b.gadget(&HASH).sponge_hash_bytes(b"", &[x]));
    assert_blames!(|b, x| b.gadget(&HASH).sponge_hash_prefix(b"", &[x], &x));
    assert_blames!(|b, x| b.gadget(noir).hash_prefix(&[x], &x));
    assert_blames!(|b, x| b.gadget(noir).hash_bytes(&[x]));

    let inner = Netlist::record(|b| b.private(None).and_then(|x| b.assert_bit(&x, ""))).unwrap();
    assert_blames!(|b, x| inner.0.run(b, &[x]));
}

#[test]
fn each_gadget_of_a_tree_names_the_line_that_called_it() {
    let head = |x| Head { root: vec![x], size: x };
    let list = Incremental::new(&HASH, 2, 3).unwrap();
    assert_blames!(|b, x| list.assert_member(b, &[x], &[x], None));
    assert_blames!(|b, x| list.assert_leaf(b, &head(x), &x, &[x], None));
    assert_blames!(|b, x| list.assert_leaf_or_empty(b, &head(x), &x, &[x], None));
    assert_blames!(|b, x| list.update(b, &head(x), &x, [&[x], &[x]], None));
    assert_blames!(|b, x| list.append(b, &head(x), &[x], None));

    let lean = Lean::new(&HASH, 3).unwrap();
    assert_blames!(|b, x| lean.assert_member(b, &head(x), &[x], None));
    assert_blames!(|b, x| lean.assert_node(b, &[x], &[x], None));
    assert_blames!(|b, x| lean.append(b, &head(x), &[x], None));

    let map = Sparse::new(&HASH, &HASH, 3).unwrap();
    assert_blames!(|b, x| map.assert_member(b, &[x], &[x], &[x], None));
    assert_blames!(|b, x| map.assert_absent(b, &[x], &[x], None));
    assert_blames!(|b, x| map.update(b, &[x], &[x], [&[x], &[x]], None));
    assert_blames!(|b, x| map.insert(b, &[x], &[x], &[x], None));
    assert_blames!(|b, x| map.delete(b, &[x], &[x], &[x], None));

    let set = Indexed::new(&HASH, &HASH, 3, 1).unwrap();
    assert_blames!(|b, x| set.assert_member(b, &[x], &[x], None));
    assert_blames!(|b, x| set.assert_member_or_prefilled(b, &[x], &[x], None));
    assert_blames!(|b, x| set.assert_absent(b, &[x], &[x], None));
    assert_blames!(|b, x| set.insert(b, &head(x), &[x], None));
    assert_blames!(|b, x| set.insert_batch(b, &head(x), &[x], None));
    assert_blames!(|b, x| set.insert_batch_padded(b, &head(x), &[x], None));
}

/// Two leaves of one tree, through a helper that hands on its caller.
struct Two {
    root: Bn254,
    members: [(Bn254, Opening<Bn254>); 2],
}

impl Two {
    #[track_caller]
    fn member<B: Builder<Field = Bn254>>(&self, b: &mut B, which: usize) -> Result<(), B::Error> {
        let (leaf, opening) = &self.members[which];
        let (root, leaf) = (b.public(Some(self.root))?, b.private(Some(*leaf))?);
        Incremental::sealed(&HASH, 2, 1)?.assert_member(b, &[root], &[leaf], Some(opening))?;
        Ok(())
    }
}

const FIRST_CALL: u32 = line!() + 5;
impl Circuit for Two {
    type Field = Bn254;

    fn define<B: Builder<Field = Bn254>>(&self, b: &mut B) -> Result<(), B::Error> {
        self.member(b, 0)?;
        self.member(b, 1)
    }
}

#[test]
fn two_paths_that_fail_with_one_text_are_told_apart() {
    let tree = MerkleTree::new(&HASH, [1u32, 2].map(Bn254::from)).unwrap();
    let two = |leaves: [u32; 2]| Two {
        root: tree.root()[0],
        members: [0, 1].map(|index| (leaves[index].into(), tree.open(index as u64).unwrap())),
    };
    assert_eq!(diagnose(&two([1, 2])), Ok(tree.root().repeat(2)));
    let fault = "the path leads to another root";
    for (leaves, line) in [([9, 2], FIRST_CALL), ([1, 9], FIRST_CALL + 1)] {
        assert_eq!(check(&two(leaves)), Err(Error::Rejected(fault)));
        assert_eq!(line_of(diagnose(&two(leaves))), (fault, line));
        let text = diagnose(&two(leaves)).unwrap_err().to_string();
        assert_eq!(text, format!("rejected: {fault}, at {}:{line}:14", file!()));
    }
}
