//! A cheating prover, for the audit. It changes one hint, and then chooses other hints and inputs so
//! that the assertions hold again.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::native::Native;
use super::netlist::{Netlist, Operation, Step};
use super::values::Advice;
use crate::Field;

/// How often one forgery may run the circuit, and how many wires it looks at to mend one assertion.
const MOST_RUNS: usize = 48;
const MOST_WIRES: usize = 64;

/// The hooks of the audit. They may change in any release.
#[doc(hidden)]
impl<F: Field> Netlist<F> {
    /// The wires of each call of `hint` and of `advice`.
    pub fn hints(&self) -> Vec<Range<usize>> {
        self.steps.iter().map(hinted).filter(|wires| !wires.is_empty()).collect()
    }

    /// A circuit with the same constraints and dishonest hints, and inputs for it. All its assertions
    /// hold, yet an honest prover would fail on those inputs or get other public values.
    pub fn forge(&self, inputs: &[F], hint: usize, change: fn(F) -> F) -> Option<(Self, Vec<F>)> {
        let mut forger = Forger { netlist: self, inputs, runs: 0 };
        let honest = *forger.run(&BTreeMap::new())?.values.get(hint)?;
        let (values, chosen) = forger.mend(BTreeMap::from([(hint, change(honest))]))?;

        let mut forged = self.clone();
        let is_forged = |step: &&mut Step<F>| chosen.range(hinted(step)).next().is_some();
        for step in forged.steps.iter_mut().filter(is_forged) {
            let chosen = values[hinted(step)].to_vec();
            step.operation = Operation::Advice(Advice::new(chosen.len(), move |_| chosen.clone()));
        }
        Some((forged, read(&values, &self.inputs)))
    }
}

fn hinted<F: Field>(step: &Step<F>) -> Range<usize> {
    let count = match &step.operation {
        Operation::Hint(hint) => hint.count(),
        Operation::Advice(advice) => advice.count(),
        _ => 0,
    };
    step.results.start..step.results.start + count
}

fn read<F: Field>(values: &[F], wires: &[usize]) -> Vec<F> {
    wires.iter().map(|&wire| values[wire]).collect()
}

struct Forger<'a, F: Field> {
    netlist: &'a Netlist<F>,
    inputs: &'a [F],
    runs: usize,
}

/// The value of each wire, up to the first step that fails.
struct Run<F> {
    values: Vec<F>,
    passed: usize,
}

impl<F: Field> Forger<'_, F> {
    /// Runs the circuit with the `chosen` values on some wires.
    fn run(&mut self, chosen: &BTreeMap<usize, F>) -> Option<Run<F>> {
        self.runs += 1;
        (self.runs <= MOST_RUNS).then_some(())?;
        let (mut values, mut swapped) = (vec![F::ZERO; self.netlist.wires], BTreeMap::new());
        let set =
            |values: &mut [F], wire, value| values[wire] = *chosen.get(&wire).unwrap_or(&value);
        for (&wire, &value) in self.netlist.inputs.iter().zip(self.inputs) {
            set(&mut values, wire, value);
        }
        let passes = |step: &&Step<F>| {
            let results = step.run(&mut Native::new(), read(&values, &step.operands), &mut swapped);
            let Ok(results) = results else { return false };
            step.results
                .clone()
                .zip(results)
                .for_each(|(wire, value)| set(&mut values, wire, value));
            true
        };
        let passed = self.netlist.steps.iter().take_while(passes).count();
        Some(Run { values, passed })
    }

    /// The values of a false witness that starts from `chosen`, and all that was chosen for it.
    fn mend(&mut self, chosen: BTreeMap<usize, F>) -> Option<(Vec<F>, BTreeMap<usize, F>)> {
        let (netlist, Run { values, passed }) = (self.netlist, self.run(&chosen)?);
        let Some(step) = netlist.steps.get(passed) else {
            let honest = netlist.run(&mut Native::new(), &read(&values, &netlist.inputs));
            return (honest != Ok(read(&values, &netlist.outputs))).then_some((values, chosen));
        };
        matches!(step.operation, Operation::AssertEqual(_)).then_some(())?;
        let (left, right) = step.operands.split_at(step.operands.len() / 2);
        let (&left, &right) = left.iter().zip(right).find(|it| values[*it.0] != values[*it.1])?;
        let gap = |values: &[F]| values[left] - values[right];

        // A wire on which the gap depends linearly can close it.
        let sources = self.sources([left, right]).into_iter();
        sources.filter(|wire| !chosen.contains_key(wire)).find_map(|wire| {
            let mut chosen = chosen.clone();
            chosen.insert(wire, values[wire] + F::ONE);
            let moved = self.run(&chosen).filter(|moved| moved.passed >= passed)?;
            let slope = gap(&moved.values) - gap(&values);
            chosen.insert(wire, values[wire] - gap(&values) * slope.invert()?);
            self.mend(chosen)
        })
    }

    /// The nearest inputs and hints from which sums and products lead to `wires`.
    fn sources(&self, wires: [usize; 2]) -> Vec<usize> {
        let Netlist { inputs, steps, .. } = self.netlist;
        let (mut wires, mut sources) = (wires.to_vec(), Vec::new());
        for next in 0..MOST_WIRES {
            let Some(&wire) = wires.get(next) else { break };
            let step = steps[..steps.partition_point(|step| step.results.start <= wire)].last();
            if inputs.binary_search(&wire).is_ok()
                || step.is_some_and(|it| hinted(it).contains(&wire))
            {
                sources.push(wire);
            } else if let Some(Step {
                operation: Operation::Add | Operation::AddMultiple(_) | Operation::MulAdd,
                operands,
                ..
            }) = step
            {
                let new = Vec::from_iter(operands.iter().filter(|it| !wires.contains(it)));
                wires.extend(new);
            }
        }
        sources
    }
}
