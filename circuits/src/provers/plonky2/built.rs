//! A built circuit.

use hashloom_gadgets::internal::plonky2::Subject;
pub(super) use hashloom_gadgets::plonky2::system::{Outer as C, SystemHash};
use hashloom_native::Goldilocks;
pub(super) use plonky2::field::goldilocks_field::GoldilocksField as F;
use plonky2::field::types::{Field, PrimeField64};
use plonky2::gates::gate::GateRef;
use plonky2::gates::noop::NoopGate;
use plonky2::iop::target::Target;
use plonky2::plonk::circuit_data::CircuitData;

pub(super) struct Built<H: SystemHash> {
    pub(super) data: CircuitData<F, C<H>, 2>,
    pub(super) inputs: Vec<Target>,
    /// The target of each wire of the netlist.
    pub(super) wires: Vec<Target>,
    /// What a cheating prover needs: the calls, and the hints between them.
    pub(super) calls: Vec<Subject>,
    pub(super) hints: Vec<Target>,
}

pub(super) fn from_native(element: Goldilocks) -> F {
    F::from_canonical_u64(element.into())
}

impl<H: SystemHash> Built<H> {
    /// The gate of each row, from the committed selector polynomials.
    pub(super) fn gates(&self) -> Vec<&GateRef<F, 2>> {
        let (common, polynomials) =
            (&self.data.common, &self.data.prover_only.constants_sigmas_commitment.polynomials);
        let selectors = &polynomials[..common.selectors_info.num_selectors()];
        let selectors: Vec<_> =
            selectors.iter().map(|column| column.clone().fft().values).collect();
        // One selector holds the gate's number, and the others a large placeholder.
        let number = |row: usize| selectors.iter().map(|it| it[row].to_canonical_u64()).min();
        (0..common.degree()).filter_map(|row| common.gates.get(number(row)? as usize)).collect()
    }

    /// The rows without padding and blinding.
    pub(super) fn used_rows(&self) -> usize {
        self.gates().iter().filter(|gate| !gate.0.as_any().is::<NoopGate>()).count()
    }

    pub(super) fn assign(&self, inputs: &[Goldilocks]) -> Vec<(Target, F)> {
        self.inputs.iter().copied().zip(inputs.iter().copied().map(from_native)).collect()
    }
}
