//! The certifier's driver: it proves that a circuit's inputs leave its prover no choice.

pub use hashloom_gadgets::soundness::internal::NotEquivalent;
use hashloom_gadgets::soundness::internal::{Question, prove_equivalent};
use hashloom_gadgets::soundness::{Certificate, Constraints, NotProved};
use hashloom_native::Field;
use hashloom_native::builder::Netlist;
use rand::seq::index;
use web_time::Instant;

use crate::Error;
use crate::drivers::case::Case;
use crate::drivers::case::evaluate;
use crate::drivers::sample;
use crate::prover::{Prover, View};
use crate::question::Words;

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
    let (start, values) = (Instant::now(), &case.inputs[0]);
    let circuit = prover.compile(case.netlist.clone(), None)?;
    let view = circuit.view(values)?;
    let words = Words::new(&case.netlist, &*view, &evaluate(&case.netlist, values)?)
        .map_err(|error| error.about(&case.name))?;
    let (constraints, given) = (view.constraints(), words.inputs_but(&case.derived));
    let run = |it: &Constraints<F>, wants_counterexample| {
        words.ask(Question { wants_counterexample, ..Question::new(&given, &[]) }, it)
    };
    let equivalence = equivalence(&*view, &case.netlist)?;
    let outcome = run(constraints, true).map(|it| it.with_equivalence(equivalence.is_ok()));
    let ms = 1e3 * start.elapsed().as_secs_f64();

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
        ms,
        dropped,
        unnoticed: items.into_iter().filter_map(|item| constraints.item_name(item)).collect(),
    })
}

/// Whether the constraints follow the netlist, on the cells that a certificate has as its inputs.
#[inline(never)]
fn equivalence<F: Field>(
    view: &dyn View<F>,
    netlist: &Netlist<F>,
) -> Result<Result<(), NotEquivalent>, Error> {
    let mut trace = view.trace()?;
    for (&wire, cell) in netlist.input_wires().iter().zip(view.inputs()) {
        trace.wires[wire] = Vec::from_iter(cell.map(|cell| (cell, F::ONE)));
    }
    Ok(prove_equivalent(view.constraints(), netlist, &trace))
}
