//! The polynomials of any gate. A gate writes them into a circuit for recursion, and this reads
//! that circuit back.

use std::collections::HashMap;

use hashloom_native::Goldilocks;
use plonky2::field::extension::FieldExtension;
use plonky2::field::types::{Field, Sample};
use plonky2::gates::gate::GateRef;
use plonky2::hash::hash_types::HashOut;
use plonky2::iop::target::Target;
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::circuit_data::{CircuitConfig, CircuitData};
use plonky2::plonk::config::PoseidonGoldilocksConfig;
use plonky2::plonk::vars::{EvaluationTargets, EvaluationVars};
use plonky2::util::serialization::{Buffer, Read};

use super::gates::gate::TapeGate;
use super::gates::tape::Step;
use super::{F, to_native};
use crate::compile::forgery::rule_name;
use crate::soundness::ReadError;
use crate::soundness::gate::{Check, Gate, Graph};

/// The length of the public inputs' hash.
pub(super) const HASH: usize = 4;

/// The gate's constraints. Its queries are the wires, then the public inputs' hash, and then the
/// constants.
pub(super) fn trace(
    gate: &GateRef<F, 2>,
    wires: usize,
    constants: usize,
) -> Result<Gate<Goldilocks>, ReadError> {
    // Short rows keep Plonky2 from using its gate for Poseidon's matrix, and long ones from using
    // its gates for long sums. What remains is plain arithmetic.
    let mut traces =
        [40, 1024].into_iter().filter_map(|routed| attempt(gate, wires, constants, routed));
    let traced = traces.find(|traced| agrees(gate, traced, wires, constants));
    traced
        .ok_or_else(|| ReadError::Unsupported(format!("a {}, which cannot be traced", name(gate))))
}

/// The first word of a gate's id.
pub(super) fn name(gate: &GateRef<F, 2>) -> String {
    gate.0.id().split([' ', '(']).next().unwrap_or_default().into()
}

/// Whether the verifier's own evaluation gives the same values at random points. Different
/// polynomials of degree d agree at one with a probability of about d/2⁶⁴.
fn agrees(gate: &GateRef<F, 2>, traced: &Gate<Goldilocks>, wires: usize, constants: usize) -> bool {
    (0..3).all(|_| {
        let point = F::rand_vec(wires + HASH + constants);
        let lifted: Vec<_> =
            point.iter().map(|&it| FieldExtension::<2>::from_basefield(it)).collect();
        let expected = gate.0.eval_unfiltered(EvaluationVars {
            local_constants: &lifted[wires + HASH..],
            local_wires: &lifted[..wires],
            public_inputs_hash: &HashOut::from_partial(&point[wires..wires + HASH]),
        });
        let values = traced.evaluate(|query| to_native(point[query]));
        let found = traced.checks.iter().map(|check| [values[check.nodes[0]], to_native(F::ZERO)]);
        found.eq(expected.iter().map(|value| value.0.map(to_native)))
    })
}

fn attempt(
    gate: &GateRef<F, 2>,
    wires: usize,
    constants: usize,
    routed: usize,
) -> Option<Gate<Goldilocks>> {
    let standard = CircuitConfig::standard_recursion_config();
    let config = CircuitConfig { num_wires: routed, num_routed_wires: routed, ..standard };
    let mut builder = CircuitBuilder::<F, 2>::new(config);
    let local_wires = builder.add_virtual_extension_targets(wires);
    let hash = builder.add_virtual_hash();
    let local_constants = builder.add_virtual_extension_targets(constants);
    let vars = EvaluationTargets {
        local_constants: &local_constants,
        local_wires: &local_wires,
        public_inputs_hash: &hash,
    };
    let results = gate.0.eval_unfiltered_circuit(&mut builder, vars);
    let circuit = builder.build_with_options::<PoseidonGoldilocksConfig>(false);

    // Wires hold elements of the base field, so the first coordinate of each value is all of it.
    let queries = local_wires.iter().map(|it| it.0[0]).chain(hash.elements);
    let queries = queries.chain(local_constants.iter().map(|it| it.0[0]));
    let mut tracer = Tracer { circuit: &circuit, graph: Graph::default(), nodes: HashMap::new() };
    for (number, target) in queries.enumerate() {
        tracer.nodes.insert(tracer.class(target), tracer.graph.query(number));
    }
    tracer.run()?;

    let tape = gate.0.as_any().downcast_ref::<TapeGate>().map(|gate| &gate.0.tape.steps);
    let (mut rules, name) = (tape.into_iter().flatten().filter_map(Step::rule), name(gate));
    let mut checks = Vec::new();
    for (index, result) in results.iter().enumerate() {
        let name = rules.next().map_or(&*name, |rule| rule_name(rule));
        checks.push(Check::zero(name, index, tracer.node(result.0[0])?));
    }
    Some(tracer.graph.finish(checks))
}

struct Tracer<'a> {
    circuit: &'a CircuitData<F, PoseidonGoldilocksConfig, 2>,
    graph: Graph<Goldilocks>,
    /// The node of each class of targets.
    nodes: HashMap<usize, usize>,
}

/// `result = product·a·b + addend·c`, on the wires a, b, c and result.
struct Operation {
    product: Goldilocks,
    addend: Goldilocks,
    wires: [Target; 4],
}

impl Tracer<'_> {
    fn class(&self, target: Target) -> usize {
        let common = &self.circuit.common;
        let index = target.index(common.config.num_wires, common.degree());
        self.circuit.prover_only.representative_map[index]
    }

    fn node(&self, target: Target) -> Option<usize> {
        self.nodes.get(&self.class(target)).copied()
    }

    /// Makes a node of each result, starting from the constants.
    fn run(&mut self) -> Option<()> {
        let mut waiting: HashMap<usize, Vec<Operation>> = HashMap::new();
        let mut ready = self.operations()?;
        while let Some(operation) = ready.pop() {
            let [a, b, c, result] = operation.wires.map(|wire| self.class(wire));
            if let Some(missing) = [a, b, c].into_iter().find(|it| !self.nodes.contains_key(it)) {
                waiting.entry(missing).or_default().push(operation);
                continue;
            }
            let product = self.graph.product(self.nodes[&a], self.nodes[&b]);
            let terms = [(operation.product, product), (operation.addend, self.nodes[&c])];
            self.nodes.insert(result, self.graph.linear(&terms));
            ready.extend(waiting.remove(&result).unwrap_or_default());
        }
        Some(())
    }

    /// Generators show their constants only in their serialized form.
    fn operations(&mut self) -> Option<Vec<Operation>> {
        let mut operations = Vec::new();
        for generator in self.circuit.prover_only.generators.iter().rev() {
            let mut bytes = Vec::new();
            generator.0.serialize(&mut bytes, &self.circuit.common).ok()?;
            let (id, mut buffer) = (generator.0.id(), Buffer::new(&bytes));
            let has_addend = id == "ArithmeticExtensionGenerator";
            if id == "ConstantGenerator" {
                let [row, _, wire] = [(); 3].map(|()| buffer.read_usize().ok());
                let node = self.graph.constant(to_native(buffer.read_field().ok()?));
                self.nodes.insert(self.class(Target::wire(row?, wire?)), node);
            } else if has_addend || id == "MulExtensionGenerator" {
                let (row, product) = (buffer.read_usize().ok()?, buffer.read_field().ok()?);
                let addend = if has_addend { buffer.read_field().ok()? } else { F::ZERO };
                let (width, offsets) =
                    if has_addend { (8, [0, 2, 4, 6]) } else { (6, [0, 2, 0, 4]) };
                let first = width * buffer.read_usize().ok()?;
                let wires = offsets.map(|offset| Target::wire(row, first + offset));
                let [product, addend] = [product, addend].map(to_native);
                operations.push(Operation { product, addend, wires });
            }
        }
        Some(operations)
    }
}
