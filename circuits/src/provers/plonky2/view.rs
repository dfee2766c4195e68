//! The constraints of a built circuit, and forgeries of its witness.

use std::collections::BTreeSet;
use std::sync::Arc;

use hashloom_gadgets::internal::ForgeryKind;
use hashloom_gadgets::internal::plonky2::{Subject, groestl};
use hashloom_gadgets::plonky2::{cell_of, constraints, witness};
use hashloom_gadgets::soundness::internal::Trace;
use hashloom_gadgets::soundness::{Constraints, Violation};
use hashloom_native::Goldilocks;
use plonky2::field::types::Field;
use plonky2::iop::target::Target;

use super::built::{Built, F, SystemHash, from_native};
use crate::Error;
use crate::prover::{Forge, Forgery, View};

pub(super) struct Wires<'a, H: SystemHash> {
    circuit: &'a Built<H>,
    inputs: Vec<(Target, F)>,
    constraints: Constraints<Goldilocks>,
    /// The rows before those that Plonky2 adds.
    own_rows: usize,
    /// Whether nothing but the calls constrains the inputs.
    has_only_calls: bool,
}

impl<'a, H: SystemHash> Wires<'a, H> {
    pub(super) fn new(
        circuit: &'a Built<H>,
        inputs: &[Goldilocks],
        own_rows: usize,
        has_only_calls: bool,
    ) -> Result<Self, Error> {
        let inputs = circuit.assign(inputs);
        let constraints = constraints(&circuit.data, &inputs)?;
        Ok(Self { circuit, inputs, constraints, own_rows, has_only_calls })
    }

    fn value(&self, target: Target) -> F {
        let cell = cell_of(&self.circuit.data, target);
        cell.map_or(F::ZERO, |cell| from_native(self.constraints.witness()[cell]))
    }

    fn inputs_of(&self, call: &Subject) -> Vec<F> {
        call.inputs().into_iter().map(|target| self.value(target)).collect()
    }

    /// The witness that follows from the `chosen` cells, which come before the inputs and so prevail.
    fn forge(&self, chosen: impl Fn() -> Vec<(Target, F)> + 'a) -> Forge<'_, Goldilocks> {
        Box::new(move || {
            Ok(witness(
                &self.circuit.data,
                &self.constraints,
                &[chosen(), self.inputs.clone()].concat(),
            )?)
        })
    }

    fn raise(&self, kind: ForgeryKind, target: Target) -> Forgery<'_, Goldilocks> {
        let raised = self.value(target) + F::ONE;
        Forgery::new(kind, format!("{target:?}"), self.forge(move || vec![(target, raised)]))
    }

    fn forge_call(&self, number: usize, call: &'a Subject) -> Vec<Forgery<'_, Goldilocks>> {
        let are_free =
            self.has_only_calls && call.inputs().iter().all(|it| self.circuit.inputs.contains(it));
        let forgeries =
            call.forgeries(&self.inputs_of(call), are_free).into_iter().map(|mut it| {
                let premise =
                    it.premise.take().map(|premise| self.forge(move || call.witness(&premise)));
                let (kind, target) = (it.kind, format!("call {number}, {}", it.target));
                Forgery {
                    is_in_call: true,
                    premise,
                    ..Forgery::new(kind, target, self.forge(move || call.witness(&it)))
                }
            });
        forgeries.collect()
    }
}

impl<H: SystemHash> View<Goldilocks> for Wires<'_, H> {
    fn constraints(&self) -> &Constraints<Goldilocks> {
        &self.constraints
    }

    fn inputs(&self) -> Vec<Option<usize>> {
        self.inputs.iter().map(|input| cell_of(&self.circuit.data, input.0)).collect()
    }

    /// A target that is on no wire is in no constraint, so zero does for it.
    fn trace(&self) -> Result<Trace<Goldilocks>, Error> {
        let word = |&target| {
            Vec::from_iter(cell_of(&self.circuit.data, target).map(|cell| (cell, 1u32.into())))
        };
        Ok(Trace { wires: self.circuit.wires.iter().map(word).collect(), starts: None })
    }

    fn cells(&self) -> Vec<usize> {
        let idle =
            self.circuit.calls.iter().flat_map(|call| call.idle_cells(&self.inputs_of(call)));
        let idle = idle.filter_map(|target| cell_of(&self.circuit.data, target));
        let idle: BTreeSet<_> = idle.flat_map(|cell| self.constraints.copies_of(cell)).collect();
        let is_own = |&cell: &usize| self.constraints.position(cell).1 < self.own_rows;
        let own = self.constraints.assigned().iter().copied().filter(is_own);
        own.filter(|cell| !idle.contains(cell)).collect()
    }

    fn witness(&self, inputs: &[Goldilocks]) -> Result<Vec<Goldilocks>, Error> {
        Ok(witness(&self.circuit.data, &self.constraints, &self.circuit.assign(inputs))?)
    }

    fn forgeries(&self) -> Result<Vec<Forgery<'_, Goldilocks>>, Error> {
        let Built { data, calls, hints, .. } = self.circuit;
        let mut all: Vec<_> =
            hints.iter().map(|&hint| self.raise(ForgeryKind::Hint, hint)).collect();
        for &hint in hints.iter().filter(|&&hint| self.value(hint) != F::ZERO) {
            let zero = self.forge(move || vec![(hint, F::ZERO)]);
            all.push(Forgery::new(ForgeryKind::Hint, format!("{hint:?}, to zero"), zero));
        }
        all.extend(
            calls.iter().enumerate().flat_map(|(number, call)| self.forge_call(number, call)),
        );

        let in_calls: BTreeSet<_> = calls.iter().flat_map(Subject::rows).collect();
        let rows = self.constraints.witness().chunks(data.common.config.num_wires);
        for (row, (gate, honest)) in self.circuit.gates().into_iter().zip(rows).enumerate() {
            let constants =
                gate.0.extra_constant_wires().into_iter().map(|it| Target::wire(row, it.1));
            let used = constants.filter(|&it| {
                cell_of(data, it).is_some_and(|cell| self.constraints.copies_of(cell).len() > 1)
            });
            all.extend(used.map(|target| self.raise(ForgeryKind::Constant, target)));
            if in_calls.contains(&row) {
                continue;
            }
            let honest: Arc<[F]> = honest.iter().copied().map(from_native).collect();
            for forgery in groestl::forgeries(gate, &honest) {
                let (kind, wire, honest) = (forgery.kind, forgery.wire, honest.clone());
                let chosen = move || {
                    forgery
                        .wires(&honest)
                        .into_iter()
                        .map(|(wire, value)| (Target::wire(row, wire), value))
                        .collect()
                };
                let place = format!("{:p}, wire {wire}", gate.0);
                all.push(Forgery {
                    place,
                    ..Forgery::new(kind, format!("row {row}, wire {wire}"), self.forge(chosen))
                });
            }
        }
        Ok(all)
    }

    fn purpose(&self, violation: &Violation) -> Option<&'static str> {
        let calls = self.circuit.calls.iter().filter(|_| violation.name == "ArithmeticGate");
        calls.into_iter().find_map(|call| call.rule(violation.row, violation.index))
    }
}
