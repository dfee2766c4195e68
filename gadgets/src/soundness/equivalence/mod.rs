//! Proves that a prover's real constraints follow a netlist, for every input.
//!
//! `docs/internals/equivalence.md` has the argument. Each operation gets a copy of the constraints that
//! were made for it. The checker's steps then give its results as exact expressions in its operands,
//! and those are compared with the expressions of its definition.

mod algebra;
mod definition;
mod digits;
mod groups;
mod replay;
mod slices;

use hashloom_native::Field;
use hashloom_native::builder::{Netlist, Operation};
use hashloom_native::internal::Step;

use self::definition::{Claim, claims};
use self::replay::Replay;
use self::slices::Slices;
use super::Constraints;
use super::check::rules::Checker;
use super::search::search;

/// Where a backend has put a netlist. It only guides the proof, so a false one proves nothing false.
#[derive(Clone, Debug)]
pub struct Trace<F> {
    /// Each wire, as a sum of multiples of cells.
    pub wires: Vec<Vec<(usize, F)>>,
    /// If the rows are in the order of the steps: the first row of each, and then of the public values.
    pub starts: Option<Vec<usize>>,
}

/// Why the constraints were not shown to follow the netlist.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotEquivalent {
    /// The expressions have no form for its xors.
    #[error("equivalence cannot be proved for Grøstl")]
    Groestl,
    /// This part does not follow from the constraints, as far as the rules show.
    #[error("not proved: nothing was found that enforces {0}")]
    Unenforced(String),
}

/// Proves that each witness of `constraints` is a run of `netlist` on some inputs and hints: every
/// operation has its result, every assertion holds, and the public values are those of that run.
///
/// # Errors
/// It fails with the first operation that it cannot derive.
pub fn prove_equivalent<F: Field>(
    constraints: &Constraints<F>,
    netlist: &Netlist<F>,
    trace: &Trace<F>,
) -> Result<(), NotEquivalent> {
    let steps = netlist.steps();
    let is_groestl =
        |it: &Step<F>| matches!(it.operation, Operation::Groestl(_) | Operation::GroestlCompress);
    if steps.iter().any(is_groestl) {
        return Err(NotEquivalent::Groestl);
    }
    let unenforced = |at: usize| NotEquivalent::Unenforced(describe(steps.get(at), at));
    if constraints.public().len() != netlist.outputs() {
        return Err(unenforced(steps.len()));
    }

    let Slices { constraints, slices, operands, results } =
        Slices::of(&constraints.parts, netlist, trace);
    let proof = search(Checker::new(&constraints, &operands), &results);
    let mut replay = Replay::new(Checker::new(&constraints, &operands));
    let publishing = Operation::AssertEqual("");
    let operations = steps.iter().map(|step| &step.operation).chain([&publishing]);
    let mut defined = Vec::new();
    for (at, (operation, slice)) in operations.zip(&slices).enumerate() {
        let Some(slice) = slice else { continue };
        let operands: Option<Vec<_>> =
            slice.operands.iter().map(|it| replay.of_cells(it)).collect();
        let define = |it| claims(&mut replay.algebra, operation, it, !slice.has_known_bit);
        defined.push((at, slice, operands.and_then(define)));
    }
    replay.algebra.has_named_factors = true;
    replay.run(&proof);

    for (at, slice, claims) in defined {
        let holds = |claim: &Claim<F>| match claim {
            Claim::Result(index, values) => (slice.results.get(*index))
                .and_then(|result| replay.of_cells(result))
                .is_some_and(|found| {
                    values.iter().any(|it| replay.is_zero(&found.clone().plus(-F::ONE, it)))
                }),
            Claim::Zero(value) => replay.is_zero(value),
            Claim::Below(value, bits) => replay.is_below(value, *bits),
        };
        claims
            .is_some_and(|it| it.iter().all(holds))
            .then_some(())
            .ok_or_else(|| unenforced(at))?;
    }
    Ok(())
}

fn describe<F: Field>(step: Option<&Step<F>>, at: usize) -> String {
    let Some(Step { operation, caller, .. }) = step else { return "the public values".into() };
    match (operation, operation.instance()) {
        (
            Operation::AssertEqual(fault)
            | Operation::AssertBit(fault)
            | Operation::AssertBits(_, fault)
            | Operation::AssertRange(_, fault),
            _,
        ) => format!("the assertion against \"{fault}\" at {caller}"),
        (_, Some(instance)) => format!("operation {at}, a call of {}", instance.name()),
        _ => format!("operation {at}, {operation:?}"),
    }
}
