//! The certifier's driver: it proves that a circuit's inputs leave its prover no choice.

pub use hashloom_gadgets::soundness::internal::NotEquivalent;
use hashloom_gadgets::soundness::internal::{Question, prove_equivalent};
use hashloom_gadgets::soundness::{Certificate, Constraints, NotProved};
use hashloom_native::Field;
use hashloom_native::builder::Netlist;
use rand::seq::index;

use crate::Error;
use crate::drivers::audit::check_honest;
use crate::drivers::case::Case;
use crate::drivers::case::evaluate;
use crate::drivers::sample;
use crate::prover::{Prover, View, timed};

/// The most items that are dropped from one circuit.
const SAMPLED_DROPS: usize = 200;

/// What became of one circuit.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// What the circuit says.
    pub statement: String,
    /// Its constraints, lookups and copies.
    pub constraints: usize,
    /// The certificate, or why there is none.
    pub outcome: Result<Certificate, NotProved>,
    /// Whether the constraints were shown to follow the netlist.
    pub equivalence: Result<(), NotEquivalent>,
    /// The milliseconds that it took to build and read the circuit, and to prove both.
    pub ms: f64,
    /// How many of those items were removed, one at a time.
    pub dropped: usize,
    /// The removed items without which the circuit was still certified.
    pub unnoticed: Vec<String>,
}

/// Certifies a case on its first witness, which must satisfy the same constraints and give the
/// native result. With `drop_each`, it then tries again without each item of a seeded sample.
#[inline(never)]
pub fn certify<F: Field>(
    prover: &dyn Prover<F>,
    case: &Case<F>,
    drop_each: bool,
) -> Result<Verdict, Error> {
    let (circuit, compile_ms) = timed(|| prover.compile(case.netlist.clone(), None));
    let (circuit, inputs) = (circuit?, &case.inputs[0]);
    let (view, read_ms) = timed(|| circuit.view(inputs));
    let view = view?;
    let constraints = view.constraints();
    check_honest(constraints, &evaluate(&case.netlist, inputs)?)
        .map_err(|error| error.about(&case.name))?;

    // A row of inputs may end in cells that only pad it.
    let given = (0..inputs.len()).zip(view.inputs()).filter(|it| !case.derived.contains(&it.0));
    let (places, given): (Vec<_>, Vec<_>) =
        given.filter_map(|(place, cell)| Some((place, cell?))).unzip();
    let run = |it: &Constraints<F>, wants_counterexample| match case.netlist.operations().next() {
        Some(_) => Question { wants_counterexample, ..Question::new(&given, &[]) }.ask(it),
        // Some backends compute something merely to publish a value.
        None => Err(NotProved::NothingToProve),
    };
    let (outcome, certify_ms) = timed(|| run(constraints, true));
    let name = |place| {
        format!(
            "input {place} ({})",
            if case.netlist.is_public(place) { "public" } else { "private" }
        )
    };
    let (equivalence, equivalence_ms) = timed(|| equivalence(&*view, &case.netlist));
    let equivalence = equivalence?;
    let outcome = outcome.map(|it| {
        it.with_names(places.into_iter().map(name)).with_equivalence(equivalence.is_ok())
    });

    let count = constraints.len();
    let dropped = if drop_each && outcome.is_ok() { count.min(SAMPLED_DROPS) } else { 0 };
    let mut items = index::sample(&mut sample::seeded(), count, dropped).into_vec();
    items.sort_unstable();
    items.retain(|&item| constraints.without(item).is_some_and(|it| run(&it, false).is_ok()));
    Ok(Verdict {
        statement: case.name.clone(),
        constraints: count,
        outcome,
        equivalence,
        ms: compile_ms + read_ms + certify_ms + equivalence_ms,
        dropped,
        unnoticed: items.into_iter().filter_map(|item| constraints.item_name(item)).collect(),
    })
}

/// Whether the constraints follow the netlist, on the cells that a certificate has as its inputs.
#[inline(never)]
pub(crate) fn equivalence<F: Field>(
    view: &dyn View<F>,
    netlist: &Netlist<F>,
) -> Result<Result<(), NotEquivalent>, Error> {
    let mut trace = view.trace()?;
    for (&wire, cell) in netlist.input_wires().iter().zip(view.inputs()) {
        trace.wires[wire] = Vec::from_iter(cell.map(|cell| (cell, F::ONE)));
    }
    Ok(prove_equivalent(view.constraints(), netlist, &trace))
}
