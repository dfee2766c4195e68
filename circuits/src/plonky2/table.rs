//! The gates and copy constraints that a built circuit holds, read back from its keys.

use std::collections::HashMap;

use plonky2::field::extension::FieldExtension;
use plonky2::field::extension::quadratic::QuadraticExtension;
use plonky2::field::types::{Field, PrimeField64};
use plonky2::gates::gate::GateRef;
use plonky2::gates::noop::NoopGate;
use plonky2::hash::hash_types::HashOut;
use plonky2::plonk::vars::EvaluationVars;

use super::{Circuit, F};

/// One row of a circuit.
pub(super) struct Row<'a> {
    pub(super) gate: &'a GateRef<F, 2>,
    constants: Vec<QuadraticExtension<F>>,
}

impl Row<'_> {
    pub(super) fn is_padding(&self) -> bool {
        self.gate.0.as_any().is::<NoopGate>()
    }

    /// The constraints that `wires` break, as the verifier evaluates them without public inputs.
    pub(super) fn broken_constraints(&self, wires: &[F]) -> Vec<usize> {
        let wires: Vec<_> = wires.iter().map(|&w| FieldExtension::<2>::from_basefield(w)).collect();
        let values = self.gate.0.eval_unfiltered(EvaluationVars {
            local_constants: &self.constants,
            local_wires: &wires,
            public_inputs_hash: &HashOut::ZERO,
        });
        (0..values.len()).filter(|&index| values[index].is_nonzero()).collect()
    }
}

/// The rows, from the committed selector and constant polynomials.
pub(super) fn rows(circuit: &Circuit) -> Vec<Row<'_>> {
    let common = &circuit.common;
    let polynomials = &circuit.prover_only.constants_sigmas_commitment.polynomials;
    let columns: Vec<_> =
        polynomials[..common.num_constants].iter().map(|column| column.clone().fft()).collect();
    let (selectors, constants) = columns.split_at(common.selectors_info.num_selectors());
    let row = |row: usize| {
        // One selector holds the gate's number, and the others a large placeholder.
        let gate = selectors.iter().map(|selector| selector.values[row].to_canonical_u64()).min();
        Row {
            gate: &common.gates[gate.expect("there is a selector") as usize],
            constants: constants.iter().map(|column| column.values[row].into()).collect(),
        }
    };
    (0..common.degree()).map(row).collect()
}

/// For each cell, row by row, the next cell that must equal it under the permutation argument.
pub(super) fn copies(circuit: &Circuit) -> Vec<usize> {
    let (common, prover) = (&circuit.common, &circuit.prover_only);
    let wires = common.config.num_wires;
    let mut cell_of_label = HashMap::new();
    for (row, &point) in prover.subgroup.iter().enumerate() {
        cell_of_label.extend(common.k_is.iter().map(|&shift| shift * point).zip(row * wires..));
    }
    let next = |cell: usize| match prover.sigmas[cell / wires].get(cell % wires) {
        Some(label) => cell_of_label[label],
        None => cell,
    };
    (0..common.degree() * wires).map(next).collect()
}
