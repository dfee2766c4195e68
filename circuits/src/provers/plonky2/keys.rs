//! Proving and verifying a built circuit.

use std::sync::Arc;

use hashloom_gadgets::soundness::Constraints;
use hashloom_native::Goldilocks;
use plonky2::iop::witness::{PartialWitness, PartitionWitness, WitnessWrite};
use plonky2::plonk::circuit_data::{CircuitData, VerifierCircuitData};
use plonky2::plonk::prover::prove_with_partition_witness;
use plonky2::util::timing::TimingTree;

use super::built::{Built, C, F, SystemHash, from_native};
use super::prover::{BYTES_PER_ROW, LaidOut, MAX_K};
use super::{commitment, verifier};
use crate::Error;
use crate::prover::{KeyPair, Origin, Verifier, check_size};

pub(super) struct Keys<H: SystemHash> {
    /// Its commitment may be from a file, and a false one only makes its proofs fail.
    pub(super) proving: Arc<Built<H>>,
    /// A verifier builds this, unless the prover already has.
    pub(super) circuit: LaidOut<H>,
}

impl<H: SystemHash> Keys<H> {
    fn verifier(&self) -> Result<VerifierCircuitData<F, C<H>, 2>, Error> {
        Ok(self.circuit.built()?.data.verifier_data())
    }
}

impl<H: SystemHash> KeyPair<Goldilocks> for Keys<H> {
    fn prove(&self, inputs: &[Goldilocks], _: &[Goldilocks]) -> Result<Vec<u8>, Error> {
        // It takes about twice as much again as the circuit holds.
        check_size(self.proving.data.common.degree_bits() as u32, MAX_K, 2 * BYTES_PER_ROW)?;
        let mut witness = PartialWitness::new();
        for (target, value) in self.proving.assign(inputs) {
            witness.set_target(target, value).map_err(Error::failed)?;
        }
        Ok(self.proving.data.prove(witness).map_err(Error::failed)?.to_bytes())
    }

    fn prove_witness(
        &self,
        constraints: &Constraints<Goldilocks>,
        cells: &[Goldilocks],
    ) -> Result<Vec<u8>, Error> {
        // Each cell represents itself, so that copies can differ. Public inputs may be virtual.
        let CircuitData { prover_only, common, .. } = &self.proving.data;
        let (wires, rows) = (common.config.num_wires, common.degree());
        let mut classes: Vec<_> = (0..prover_only.representative_map.len()).collect();
        for (target, &cell) in prover_only.public_inputs.iter().zip(constraints.public()) {
            classes[target.index(wires, rows)] = cell;
        }
        let mut witness = PartitionWitness::new(wires, rows, &classes);
        witness.values =
            cells[..wires * rows].iter().map(|&cell| Some(from_native(cell))).collect();
        let proof =
            prove_with_partition_witness(prover_only, common, witness, &mut TimingTree::default());
        Ok(proof.map_err(Error::failed)?.to_bytes())
    }

    fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(commitment::write(&self.circuit.built()?.data))
    }

    fn verifying_key(&self) -> Result<Vec<u8>, Error> {
        verifier::write(&self.verifier()?)
    }
}

impl<H: SystemHash> Verifier<Goldilocks> for Keys<H> {
    fn verify(&self, public: &[Goldilocks], proof: &[u8]) -> bool {
        self.verifier().is_ok_and(|verifier| Verifier::verify(&verifier, public, proof))
    }

    fn origin(&self) -> Origin {
        Origin::NoSetup
    }

    fn conjectured_bits(&self) -> Option<u32> {
        Some(self.proving.data.common.config.security_bits as u32)
    }
}
