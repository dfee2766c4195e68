//! The real constraints compute the hash, and enforce each assertion.

use std::collections::BTreeSet;
use std::sync::Arc;

use hashloom_catalogue::statement::Statement;
use hashloom_catalogue::trees::cases;
use hashloom_circuits::internal::certify::certify;
use hashloom_circuits::{Backend, ProverField};
use hashloom_gadgets::soundness::Constraints;
use hashloom_gadgets::soundness::internal::{Node, NotEquivalent, Parts, Trace, prove_equivalent};
use hashloom_native::builder::{Builder, Netlist, Operation};
use hashloom_native::instances::*;
use hashloom_native::{Bls12_381, Bn254, Field, Goldilocks, Instance, KoalaBear, Pallas};

use crate::support::{backends, prover};

/// A netlist as a backend has laid it out.
struct LaidOut<F> {
    constraints: Constraints<F>,
    trace: Trace<F>,
}

impl<F: ProverField> LaidOut<F> {
    fn new(backend: Backend, netlist: &Netlist<F>, inputs: &[F]) -> Self {
        let circuit = prover(backend, backend.layouts()[0]).compile(netlist.clone(), None).unwrap();
        let view = circuit.view(inputs).unwrap();
        Self { constraints: view.constraints().clone(), trace: view.trace().unwrap() }
    }

    fn permutation(backend: Backend, hash: &Instance<F>) -> (Self, Netlist<F>) {
        let netlist = Statement::Permutation.netlist(hash).unwrap();
        let circuit = Self::new(
            backend,
            &netlist,
            &Vec::from_iter((1..).map(F::from).take(netlist.inputs())),
        );
        circuit.follows(&netlist, |_| ()).unwrap();
        (circuit, netlist)
    }

    fn follows(
        &self,
        netlist: &Netlist<F>,
        damage: impl FnOnce(&mut Parts<F>),
    ) -> Result<(), NotEquivalent> {
        let mut parts = self.constraints.parts().clone();
        damage(&mut parts);
        prove_equivalent(&parts.into(), netlist, &self.trace)
    }

    /// The row, the node and the value of each constant that the honest witness depends on. Dusk's first
    /// gates and Plonky2's hash of the public values are no part of the netlist.
    fn constants(&self) -> Vec<(usize, usize, F)> {
        let Parts { rows, witness, columns, .. } = self.constraints.parts();
        let mut found = Vec::new();
        let first = self.trace.starts.as_ref().map_or(0, |starts| starts[0]);
        let count = if *columns > 100 { 1 } else { usize::MAX };
        for (at, row) in rows.iter().enumerate().skip(first).take(count) {
            for (node, &kind) in row.gate.nodes.iter().enumerate() {
                let Node::Constant(value) = kind else { continue };
                let tables = self.constraints.parts().tables.clone();
                let mut alone = Parts {
                    rows: vec![row.clone()],
                    witness: witness.clone(),
                    tables,
                    ..Parts::default()
                };
                raise(&mut alone, 0, node);
                found.extend(
                    (!Constraints::from(alone).violations(witness).is_empty())
                        .then_some((at, node, value)),
                );
            }
        }
        found
    }
}

fn raise<F: Field>(parts: &mut Parts<F>, row: usize, node: usize) {
    if let Node::Constant(value) = &mut Arc::make_mut(&mut parts.rows[row].gate).nodes[node] {
        *value += F::ONE;
    }
}

/// Each backend of the build, with one field of its own.
macro_rules! on_each_backend {
    ($check:ident, $bn254:expr, $bls12_381:expr, $goldilocks:expr) => {
        backends::<Bn254>().for_each(|backend| $check::<Bn254>(backend, $bn254));
        backends::<Bls12_381>()
            .filter(|it| *it == Backend::Dusk)
            .for_each(|it| $check::<Bls12_381>(it, $bls12_381));
        backends::<Goldilocks>().for_each(|it| $check::<Goldilocks>(it, $goldilocks));
    };
}

/// Its round constants and the entries of its matrices are all among the constants of its gates.
#[test]
fn a_changed_round_constant_or_matrix_entry_is_refused() {
    fn check<F: ProverField>(backend: Backend, hash: &Instance<F>) {
        let (circuit, netlist) = LaidOut::permutation(backend, hash);
        let constants = circuit.constants();
        assert!(constants.len() > 24, "{backend:?}");
        for &(row, node, _) in constants.iter().step_by(constants.len() / 24) {
            let outcome = circuit.follows(&netlist, |parts| raise(parts, row, node));
            assert!(outcome.is_err(), "{backend:?}: node {node} of row {row}");
        }
    }
    on_each_backend!(check, &GRIFFIN_BN254_T3, &ANEMOI_BLS12_381_T2, &RPO_GOLDILOCKS_T12);
}

#[test]
fn a_changed_digit_weight_or_table_row_is_refused() {
    fn check<F: ProverField>(backend: Backend, hash: &Instance<F>) {
        let (circuit, netlist) = LaidOut::permutation(backend, hash);
        let is_weight =
            |value: F| (1..8).map(|it| F::from(256).pow(it)).any(|it| it == value || it == -value);
        let weights = Vec::from_iter(circuit.constants().into_iter().filter(|it| is_weight(it.2)));
        for &(row, node, _) in weights.iter().step_by(weights.len().div_ceil(6)) {
            let outcome = circuit.follows(&netlist, |parts| raise(parts, row, node));
            assert!(outcome.is_err(), "{backend:?}: node {node} of row {row}");
        }
        for table in 0..circuit.constraints.parts().tables.len() {
            let outcome = circuit.follows(&netlist, |parts| {
                let rows = Arc::make_mut(&mut parts.tables[table]);
                let mut row = rows.iter().find(|row| row[0] == 200u32.into()).unwrap().clone();
                rows.remove(&row);
                row[1] += F::ONE;
                rows.insert(row);
            });
            assert!(outcome.is_err(), "{backend:?}");
        }
    }
    backends::<Bn254>()
        .filter(|it| *it != Backend::Groth16)
        .for_each(|it| check(it, &SKYSCRAPER2_BN254_T2));
    backends::<Goldilocks>().for_each(|it| check(it, &MONOLITH_GOLDILOCKS_T12));
}

#[test]
fn another_hash_of_the_same_shape_is_refused() {
    let (circuit, _) = LaidOut::<Pallas>::permutation(Backend::Halo2, &POSEIDON2_PALLAS_T3);
    let other = Statement::Permutation.netlist(&POSEIDON_PALLAS_T3).unwrap();
    let refusal = circuit.follows(&other, |_| ()).unwrap_err().to_string();
    assert!(refusal.ends_with("a call of poseidon-pallas-t3"), "{refusal}");
}

/// Leaves out the first assertion with each text, which must then be missed, and returns those texts.
fn missed<F: ProverField>(
    backend: Backend,
    netlist: &Netlist<F>,
    inputs: &[F],
) -> BTreeSet<&'static str> {
    LaidOut::new(backend, netlist, inputs).follows(netlist, |_| ()).unwrap();
    let (mut texts, mut constants) = (BTreeSet::new(), BTreeSet::new());
    for (at, step) in netlist.steps().iter().enumerate() {
        match step.operation {
            Operation::Constant(_) => constants.extend(step.results.clone()),
            _ if step.operands.iter().all(|wire| constants.contains(wire)) => {}
            Operation::AssertEqual(text)
            | Operation::AssertBit(text)
            | Operation::AssertBits(_, text)
            | Operation::AssertRange(_, text)
                if texts.insert(text) =>
            {
                let weaker = LaidOut::new(backend, &netlist.without_assertion(at).unwrap(), inputs);
                let refusal = weaker.follows(netlist, |_| ()).expect_err(text).to_string();
                assert!(refusal.contains(text), "{backend:?}: {refusal}");
            }
            _ => {}
        }
    }
    texts
}

#[test]
fn each_operation_follows_and_each_kind_of_assertion_is_missed() {
    fn check<F: ProverField>(backend: Backend, (): ()) {
        let (netlist, inputs) = Netlist::<F>::record(|b| {
            let words =
                b.private_words(6, Some(&[1u32, 5, 1000, 70_000, 70_000, 0].map(F::from)))?;
            b.assert_bit(&words[0], "bit")?;
            b.assert_bits(&words[1], 3, "bits")?;
            b.assert_range(&words[2], 12, "range")?;
            b.assert_equal(&words[3..4], &words[4..5], "equal")?;
            let (is_less, bytes) =
                (b.is_less_than(&words[2], &words[3])?, b.split_bytes(&words[4])?);
            let (mut left, mut right) =
                ([b.mul_add(&words[1], &words[2], &bytes[1])?], [b.sub(&words[1], &words[0])?]);
            b.swap(&words[5], &mut left, &mut right)?;
            b.expose(&[left[0], right[0], *is_less.word()])
        })
        .unwrap();
        assert_eq!(missed(backend, &netlist, &inputs.unwrap()).len(), 4);
    }
    on_each_backend!(check, (), (), ());
    backends::<KoalaBear>().for_each(|it| check::<KoalaBear>(it, ()));
}

#[test]
fn each_assertion_of_a_sparse_tree_is_missed() {
    fn check<F: ProverField>(backend: Backend, hash: &Instance<F>) {
        let cases = cases(hash).unwrap();
        let case = cases.iter().find(|it| it.name == "sparse-non-membership").unwrap();
        assert!(missed(backend, &case.netlist, &case.inputs[0]).contains("the key is present"));
    }
    check(Backend::Halo2, &POSEIDON2_BN254_T4);
    if Backend::Groth16.is_built() {
        check(Backend::Groth16, &POSEIDON2_BN254_T4);
    }
}

/// On stock gates, Plonky2 shares the product of a swap with the later assertion that a sibling is empty.
#[test]
fn a_call_follows_where_a_later_assertion_ties_its_product_to_an_operand() {
    let cases = cases(&POSEIDON2_GOLDILOCKS_T12).unwrap();
    let case = cases.iter().find(|it| it.name == "incremental-insert").unwrap();
    certify(&*prover(Backend::Plonky2, "basic"), case, false).unwrap().equivalence.unwrap();
}
