//! The constraints of one level of a Merkle opening, in three forms.

use hashloom_gadgets::arithmetic::System;
use hashloom_native::instances::{
    AnyInstance, HADES_MODES_BLS12_381, Mode, RESCUE_MODES_BLS12_381,
};
use hashloom_native::internal::{self as modes, Constrain};
use hashloom_native::{Bls12_381, Field, Instance, TreeShape};

use crate::Error;
use crate::arithmetic::{Job, Snark, Task};
use crate::groth16::OnBls12_381 as R1cs;
use crate::reproduce::plan::{Reading, Run};
use crate::statement::{Statement, usual_arity};

pub(super) fn measure(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let mut all = Vec::new();
    if row[1].is_empty() {
        for family in [&HADES_MODES_BLS12_381, &RESCUE_MODES_BLS12_381] {
            for (&mode, &arity) in
                Mode::ALL.iter().flat_map(|mode| family.arities().iter().map(move |it| (mode, it)))
            {
                all.push(constraints(family.instance(mode, arity)?)?);
            }
        }
    } else if let AnyInstance::Bls12_381(instance) = super::modes::instance(row)? {
        all.push(constraints(instance)?);
    }
    let saved = |baseline: usize| {
        let percent = |it: &[usize; 3]| 100.0 * (1.0 - it[0] as f64 / it[baseline] as f64);
        let why = "The talk names no baseline and no arities. Its figure is close to the saving \
            on t² selections, and a careful classical opening leaves little to save.";
        Reading::of(all.iter().map(percent).fold(0.0, f64::max).round() as usize).because(why)
    };
    Ok(all[0].map(Reading::of).into_iter().chain([saved(1), saved(2)]).collect())
}

/// Those of the full opening, of t² selections, and of our swaps.
fn constraints(instance: &Instance<Bls12_381>) -> Result<[usize; 3], Error> {
    let arity = usual_arity(instance);
    let of_task = |task: Task| -> Result<_, Error> {
        let (inputs, mut system) = (vec![Bls12_381::ZERO; task.inputs(instance)?], R1cs::empty());
        Job::new(instance, task, inputs).write(&mut system)?;
        Ok(system.num_constraints())
    };
    let mut system = R1cs::empty();
    let words = (1..2 * arity).map(|_| system.witness(Some(Bls12_381::ZERO)));
    let words = words.collect::<Result<Vec<_>, _>>()?;
    let (nodes, selectors) = words.split_at(arity);
    select_each_child(system.gadget(instance).machine(), &nodes[0], &nodes[1..], selectors)?;

    let swaps = Statement::Membership(TreeShape::new(arity, 1)?.plain());
    Ok([of_task(Task::Level(arity))?, system.num_constraints(), of_task(Task::Statement(swaps))?])
}

/// The plainest opening: each child is a sum, over the node's positions, of what it would be then.
fn select_each_child<M: Constrain>(
    machine: &mut M,
    node: &M::Word,
    siblings: &[M::Word],
    selectors: &[M::Word],
) -> Result<(), M::Error> {
    let mut first = machine.constant(M::Field::ONE)?;
    for selector in selectors {
        first = machine.add_multiple(-M::Field::ONE, selector, &first)?;
    }
    let mut children = vec![machine.constant(M::Field::ZERO)?; siblings.len() + 1];
    for (position, selector) in [&first].into_iter().chain(selectors).enumerate() {
        machine.assert_bits(selector, 1, "a selector is neither 0 nor 1")?;
        let arranged = siblings[..position].iter().chain([node]).chain(&siblings[position..]);
        for (child, word) in children.iter_mut().zip(arranged) {
            *child = machine.mul_add(selector, word, child)?;
        }
    }
    modes::compress(machine, children.len(), &children).map(drop)
}
