//! Instances and circuits to test with. The harness's tests use them too.

use std::collections::HashSet;

use hashloom_native::internal::{AnyInstance, entries};
use hashloom_native::{Goldilocks, Instance};
pub(crate) use plonky2::field::goldilocks_field::GoldilocksField as F;
use plonky2::field::types::Field;
use plonky2::iop::target::Target;
use plonky2::iop::witness::{PartialWitness, WitnessWrite};
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::circuit_data::{CircuitConfig, CircuitData};
use plonky2::plonk::config::GenericConfig;
pub(crate) use plonky2::plonk::config::PoseidonGoldilocksConfig as C;
use plonky2::plonk::proof::ProofWithPublicInputs;

pub(crate) type Builder = CircuitBuilder<F, 2>;

pub(crate) fn standard() -> CircuitConfig {
    CircuitConfig::standard_recursion_config()
}

/// Every named instance on Goldilocks but Plonky3's, which differ from the other Poseidon2 only in
/// their coefficients. The harness tests those with the other deployments.
pub(crate) fn all() -> impl Iterator<Item = &'static Instance<Goldilocks>> {
    entries().filter_map(|entry| match entry.instance {
        AnyInstance::Goldilocks(instance) if !entry.name.contains("plonky3") => Some(instance),
        _ => None,
    })
}

/// One instance of each family, of width 12 if it has one.
pub(crate) fn families() -> Vec<&'static Instance<Goldilocks>> {
    let (mut instances, mut seen): (Vec<_>, _) = (all().collect(), HashSet::new());
    instances.sort_by_key(|instance| instance.width() != 12);
    instances.retain(|instance| seen.insert(instance.name().split("-goldilocks").next()));
    instances
}

pub(crate) fn lift(words: &[Goldilocks]) -> Vec<F> {
    words.iter().map(|&word| F::from_canonical_u64(word.into())).collect()
}

/// A circuit under construction, with its inputs and the public values that it should give.
pub(crate) struct Draft {
    pub(crate) builder: Builder,
    pub(crate) witness: PartialWitness<F>,
    pub(crate) expected: Vec<F>,
}

impl Draft {
    pub(crate) fn new(config: CircuitConfig) -> Self {
        Self { builder: Builder::new(config), witness: PartialWitness::new(), expected: vec![] }
    }

    pub(crate) fn inputs(&mut self, words: &[Goldilocks]) -> Vec<Target> {
        let targets = self.builder.add_virtual_targets(words.len());
        self.witness.set_target_arr(&targets, &lift(words)).unwrap();
        targets
    }

    pub(crate) fn expect(&mut self, targets: &[Target], words: &[Goldilocks]) {
        assert_eq!(targets.len(), words.len());
        self.builder.register_public_inputs(targets);
        self.expected.extend(lift(words));
    }

    pub(crate) fn prove<C: GenericConfig<2, F = F>>(
        self,
    ) -> (CircuitData<F, C, 2>, ProofWithPublicInputs<F, C, 2>) {
        let circuit = self.builder.build::<C>();
        let proof = circuit.prove(self.witness).unwrap();
        assert_eq!(proof.public_inputs, self.expected);
        circuit.verify(proof.clone()).unwrap();
        (circuit, proof)
    }
}
