//! `hashloom certify`.

use std::collections::BTreeSet;

use hashloom_catalogue::statement::{Statement, membership_inputs, refusing_leaf};
use hashloom_circuits::internal::Case;
use hashloom_circuits::internal::audit::{Scope, audit};
use hashloom_circuits::internal::certify::certify;
use hashloom_circuits::{Backend, ProverField};
use hashloom_gadgets::internal::ForgeryKind;
use hashloom_native::builder::{Builder, Circuit, Hint};
use hashloom_native::instances::{POSEIDON2_GOLDILOCKS_T12, POSEIDON2_PALLAS_T3};
use hashloom_native::{Bls12_381, Field, Goldilocks, Instance, MerkleTree, Pallas, TreeShape};

use crate::support::{backends, prover, settings};
use crate::{accepted, hashloom};

/// The tests of the gadgets take each design in the usual layouts. These are the designs that have
/// 16-bit tables, and then one for each backend.
#[test]
fn the_command_certifies_each_mode_in_every_layout() {
    let rows = [
        "skyscraper1-pallas-t2 skyscraper2-pallas-t2 reinforced-concrete-bn254-t3 --backend halo2",
        "poseidon2-bls12-381-t3 poseidon2-goldilocks-t8 hydra-pallas-t4",
        "poseidon-filecoin-bls12-381-t3 --backend halo2 --layout balanced",
    ];
    let rows = rows.map(|it| hashloom(&format!("certify {it} --format json")).results()).concat();
    assert!(rows.iter().all(|row| row["certified"] == true && row["inputs"] != 0));
    assert!(rows.iter().all(|row| row["equivalent"] == true));

    let found =
        |field: &str| BTreeSet::from_iter(rows.iter().map(|it| it[field].as_str().unwrap()));
    let built = || Backend::ALL.iter().filter(|it| it.is_built());
    assert_eq!(found("layout"), built().flat_map(|it| it.layouts()).copied().collect());
    for statement in ["permute", "compress", "all", "sponge-prefix", "safe-decrypt", "membership-3"]
    {
        assert!(found("statement").contains(statement), "{statement}");
    }
}

#[test]
fn a_membership_that_refuses_the_empty_leaf_is_audited_and_certified() {
    fn check<F: ProverField>(backend: Backend, hash: &Instance<F>) {
        let (words, shape) = (F::DIGEST_WORDS, TreeShape::new(2, 1).unwrap().plain());
        // The member differs from the empty leaf in its last word alone.
        let (empty, mut member) = (vec![F::ZERO; words], vec![F::ZERO; words]);
        member[words - 1] = F::ONE;
        let tree = MerkleTree::with_shape(hash, shape, member).unwrap();
        let path = Statement::Membership(shape).netlist(hash).unwrap();
        let inputs = membership_inputs(hash, &tree, 0).unwrap();
        let case = Case::new("member", refusing_leaf(&path, &empty).unwrap(), inputs);
        let case = case.refusing(ForgeryKind::Input, "the empty leaf", words - 1, &[0]);

        let prover = prover(backend, backend.layouts()[0]);
        certify(&*prover, &case, false).unwrap().outcome.unwrap();
        assert!(accepted(&audit(&*prover, &[case], Scope::default()).unwrap()).is_empty());
    }
    check(Backend::Halo2, &POSEIDON2_PALLAS_T3);
    check(Backend::Plonky2, &POSEIDON2_GOLDILOCKS_T12);
}

#[test]
fn a_dropped_constraint_is_noticed() {
    let rows =
        hashloom("certify mimc7-bn254-t1 --backend halo2 --layout wide --drop-each --format json");
    let rows = rows.results();
    let permute = rows.iter().find(|row| row["statement"] == "permute").unwrap();
    assert!(permute["dropped"].as_u64() > Some(90));
    assert_eq!(permute["noticed"], permute["dropped"]);
    hashloom("certify poseidon2-pallas-t3 --backend native").assert_fails(2, "no constraints");
}

#[test]
fn an_input_that_is_not_given_is_not_certified() {
    let netlist = Statement::Compressions(1).netlist(&POSEIDON2_PALLAS_T3).unwrap();
    let case = Case::new("compress", netlist, [1u32, 2].map(Pallas::from).into());
    let prover = prover(Backend::Halo2, "wide");
    assert!(certify(&*prover, &case, false).unwrap().outcome.is_ok());
    assert!(certify(&*prover, &Case { derived: vec![1], ..case }, false).unwrap().outcome.is_err());
}

/// One level of a path, whose bit is a hint and whose root is a public input.
struct Member {
    is_bit: bool,
    is_tied: bool,
}

impl Circuit for Member {
    type Field = Pallas;

    fn define<B: Builder<Field = Pallas>>(&self, b: &mut B) -> Result<(), B::Error> {
        let [index, leaf, sibling] = [1u32, 5, 8].map(Pallas::from);
        let root = b.public(Some(POSEIDON2_PALLAS_T3.compress(&[sibling, leaf])?[0]))?;
        let words = b.private_words(3, Some(&[index, leaf, sibling]))?;
        let bit = b.hint(Hint::Bits { start: 0, count: 1 }, &words[0])?.remove(0);
        if self.is_bit {
            b.assert_bit(&bit, "no bit")?;
        }
        if self.is_tied {
            b.assert_equal(std::slice::from_ref(&bit), &words[..1], "another index")?;
        }
        let gap = b.sub(&words[2], &words[1])?;
        let shift = b.mul(&bit, &gap)?;
        let nodes = [b.add(&words[1], &shift)?, b.sub(&words[2], &shift)?];
        let found = b.gadget(&POSEIDON2_PALLAS_T3).compress(&nodes)?;
        b.assert_equal(&found, &[root], "another root")
    }
}

#[test]
fn a_free_bit_under_a_public_root_fails_the_audit_and_the_certifier() {
    let system = Backend::Halo2.open(&settings("wide")).unwrap();
    for is_bit in [false, true] {
        let circuit = Member { is_bit, is_tied: false };
        assert!(system.audit(&circuit).unwrap_err().to_string().contains("to suit it"));
        assert!(system.certify(&circuit).unwrap_err().to_string().contains("hint"));
    }
    let circuit = Member { is_bit: true, is_tied: true };
    system.audit_exhaustively(&circuit).unwrap();
    assert_eq!(
        system.certify(&circuit).unwrap().inputs(),
        ["input 0 (public)", "input 1 (private)", "input 2 (private)", "input 3 (private)"]
    );
}

/// A number is 8·q + r, and q is public. It says whether q and r have their ranges.
#[derive(Clone, Copy)]
struct Division<F>(Option<F>, [bool; 2]);

impl<F: Field> Circuit for Division<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let number = [b.private(self.0)?];
        let parts = b.advice(&number, |values| {
            let number = values[0].to_limbs()[0] as u32;
            [number / 8, number % 8].map(F::from)
        })?;
        for ((part, bits), is_checked) in parts.iter().zip([29, 3]).zip(self.1) {
            if is_checked {
                b.assert_bits(part, bits, "out of range")?;
            }
        }
        let sum = b.add_multiple(8u32.into(), &parts[0], &parts[1])?;
        b.assert_equal(&[sum], &number, "another number")?;
        b.expose(&parts[..1])
    }
}

#[test]
fn advice_is_proved_with_and_must_be_tied_down() {
    fn check<F: ProverField>() {
        for backend in backends::<F>() {
            let system = backend.open(&settings(backend.layouts()[0])).unwrap();
            let sound = Division(Some(F::from(47)), [true; 2]);
            let keys = system.setup(&Division(None, sound.1)).unwrap();
            assert_eq!(keys.prove(&sound).unwrap().public, [F::from(5)]);
            system.audit_exhaustively(&sound).unwrap();
            assert_eq!(system.certify(&sound).unwrap().inputs(), ["input 0 (private)"]);

            for ranges in [[false, false], [true, false], [false, true]] {
                let flawed = Division(sound.0, ranges);
                let error = system.audit(&flawed).unwrap_err().to_string();
                assert!(error.contains("accepted a forgery: Hint"), "{backend:?}: {error}");
                assert!(system.certify(&flawed).is_err(), "{backend:?}");
            }
        }
    }
    check::<hashloom_native::Bn254>();
    check::<Bls12_381>();
    check::<Goldilocks>();
}

/// It only shows its input.
struct Echo<F>(F);

impl<F: Field> Circuit for Echo<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        b.public(Some(self.0)).map(drop)
    }
}

#[test]
fn a_circuit_that_computes_nothing_is_not_certified() {
    for backend in backends::<Bls12_381>() {
        let system = backend.open(&settings(backend.layouts()[0])).unwrap();
        let error = system.certify(&Echo(Bls12_381::ONE)).unwrap_err();
        assert!(error.to_string().contains("nothing to certify"), "{backend:?}");
    }
}
