//! The Plonky2 gadgets, their benchmark and their audit.

mod audit;
mod bench;
mod costs;
mod custom;
mod hydra;
mod recursion;
mod refusals;
mod serialization;
mod vectors;

use std::collections::HashSet;

use hashloom_gadgets::plonky2::{CircuitBuilderExt, Layout};
use hashloom_native::instances::{self, AnyInstance};
use hashloom_native::{Goldilocks, Instance};
use hashloom_vectors::cases;
use plonky2::field::goldilocks_field::GoldilocksField as F;
use plonky2::field::types::Field;
use plonky2::iop::target::Target;
use plonky2::iop::witness::{PartialWitness, WitnessWrite};
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::circuit_data::{CircuitConfig, CircuitData};
use plonky2::plonk::config::{GenericConfig, PoseidonGoldilocksConfig as C};
use plonky2::plonk::proof::ProofWithPublicInputs;

type Builder = CircuitBuilder<F, 2>;

fn standard() -> CircuitConfig {
    CircuitConfig::standard_recursion_config()
}

/// Every named instance on Goldilocks.
fn all() -> impl Iterator<Item = &'static Instance<Goldilocks>> {
    instances::all().filter_map(|entry| match entry.instance {
        AnyInstance::Goldilocks(instance) => Some(instance),
        _ => None,
    })
}

/// One instance of each family, of width 12 if it has one.
fn families() -> Vec<&'static Instance<Goldilocks>> {
    let (mut instances, mut seen): (Vec<_>, _) = (all().collect(), HashSet::new());
    instances.sort_by_key(|instance| instance.width() != 12);
    instances.retain(|instance| seen.insert(instance.name().split("-goldilocks").next()));
    instances
}

fn lift(words: &[Goldilocks]) -> Vec<F> {
    words.iter().map(|&word| F::from_canonical_u64(word.into())).collect()
}

/// A circuit under construction, with its inputs and the public values that it should give.
struct Draft {
    builder: Builder,
    witness: PartialWitness<F>,
    expected: Vec<F>,
}

impl Draft {
    fn new(config: CircuitConfig) -> Self {
        Self { builder: Builder::new(config), witness: PartialWitness::new(), expected: vec![] }
    }

    fn inputs(&mut self, words: &[Goldilocks]) -> Vec<Target> {
        let targets = self.builder.add_virtual_targets(words.len());
        self.witness.set_target_arr(&targets, &lift(words)).unwrap();
        targets
    }

    fn expect(&mut self, targets: &[Target], words: &[Goldilocks]) {
        assert_eq!(targets.len(), words.len());
        self.builder.register_public_inputs(targets);
        self.expected.extend(lift(words));
    }

    /// Adds the instance's last known answer, which is an edge case if it has any.
    fn add_known_answer(&mut self, instance: &Instance<Goldilocks>, layout: Layout) {
        let case = cases(instance.name(), "permute").pop().unwrap();
        let mut state = self.inputs(&case.input);
        self.builder.gadget(instance).with_layout(layout).permute(&mut state).unwrap();
        self.expect(&state, &case.output);
    }

    fn prove<C: GenericConfig<2, F = F>>(
        self,
    ) -> (CircuitData<F, C, 2>, ProofWithPublicInputs<F, C, 2>) {
        let circuit = self.builder.build::<C>();
        let proof = circuit.prove(self.witness).unwrap();
        assert_eq!(proof.public_inputs, self.expected);
        circuit.verify(proof.clone()).unwrap();
        (circuit, proof)
    }
}
