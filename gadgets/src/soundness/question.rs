//! From a question about a circuit to one of the three verdicts.

use std::collections::HashSet;

use super::check::rules::Checker;
use super::element::Element;
use super::search::{search_until, tied_to, two_witnesses};
use super::{Certificate, Constraints, Counterexample, NotProved, ReadError};

/// What [`certify`](super::certify) and [`determines`](super::determines) ask, with all its options.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    /// The cells that both witnesses agree on.
    pub inputs: &'a [usize],
    /// The cells that they must then agree on.
    pub outputs: &'a [usize],
    /// Whether all other cells may be free, even the public values.
    pub is_about_outputs_only: bool,
    /// Whether to look for a counterexample where there is no proof.
    pub wants_counterexample: bool,
    /// A better name for a cell than its place.
    pub name: &'a dyn Fn(usize) -> Option<String>,
    /// Whether to give up now. It is asked between the steps of the search.
    pub is_late: &'a dyn Fn() -> bool,
}

impl<'a> Question<'a> {
    /// The question of [`certify`](super::certify).
    pub fn new(inputs: &'a [usize], outputs: &'a [usize]) -> Self {
        Self {
            inputs,
            outputs,
            is_about_outputs_only: false,
            wants_counterexample: true,
            name: &|_| None,
            is_late: &|| false,
        }
    }

    /// The certificate, or why there is none.
    pub fn ask<F: Element>(self, constraints: &Constraints<F>) -> Result<Certificate, NotProved> {
        self.check_circuit(constraints)?;
        let Self { inputs, is_about_outputs_only, .. } = self;
        let mut seen = HashSet::new();
        let public = if is_about_outputs_only { &[] } else { constraints.public() };
        let outputs = self.outputs.iter().chain(public).copied().filter(|&cell| seen.insert(cell));
        let outputs = &Vec::from_iter(outputs)[..];
        let names = |cells: &[usize]| -> Vec<String> {
            let places = cells.iter().zip(constraints.cell_names(cells));
            places.map(|(&cell, place)| (self.name)(cell).unwrap_or(place)).collect()
        };
        let loose = |checker: &Checker<F>| match is_about_outputs_only {
            true => outputs.iter().find(|&&it| !checker.has_determined(it)).copied(),
            false => checker.loose(outputs),
        };
        let suspect = |checker: &Checker<F>, loose: usize| {
            let cell = first_undetermined(constraints, checker, loose);
            (cell, names(&[cell]).concat())
        };

        let is_done = |checker: &Checker<F>| loose(checker).is_none();
        let search = search_until(Checker::new(constraints, inputs), &is_done, self.is_late);
        if let Some(variable) = loose(search.checker()) {
            let check = |witnesses: [Vec<F>; 2]| {
                let output = *outputs.iter().find(|&&it| witnesses[0][it] != witnesses[1][it])?;
                let found =
                    Counterexample::checked(constraints, witnesses, [inputs, outputs], names);
                Some((output, Box::new(found?)))
            };
            let find = || two_witnesses(&search, constraints.witness(), outputs, self.is_late);
            let can_refute = self.wants_counterexample && !constraints.parts.is_partial;
            let found = can_refute.then(find).flatten().and_then(check);
            let (cell, name) =
                suspect(search.checker(), found.as_ref().map_or(variable, |it| it.0));
            return Err(match found {
                Some((_, counterexample)) => NotProved::Refuted { cell, name, counterexample },
                None if (self.is_late)() => NotProved::OutOfTime,
                None => NotProved::Undetermined { cell, name },
            });
        }

        // A checker that the search has never touched has the last word.
        let steps = search.into_steps();
        let mut checker = Checker::new(constraints, inputs);
        let steps = steps.iter().take_while(|step| checker.apply(step)).count();
        if let Some(variable) = loose(&checker) {
            let (cell, name) = suspect(&checker, variable);
            return Err(NotProved::Undetermined { cell, name });
        }
        let others = if is_about_outputs_only { &[] } else { constraints.assigned() };
        if !proves_something(&checker, inputs, outputs, others) {
            return Err(NotProved::NothingToProve);
        }
        let (inputs, outputs) = (names(inputs), is_about_outputs_only.then(|| names(outputs)));
        Ok(Certificate {
            constraints: constraints.len(),
            steps,
            inputs,
            outputs,
            is_equivalent: false,
        })
    }

    fn check_circuit<F: Element>(&self, constraints: &Constraints<F>) -> Result<(), NotProved> {
        let mut cells = self.inputs.iter().chain(self.outputs);
        if let Some(cell) = cells.find(|&&it| it >= constraints.witness().len()) {
            return Err(NotProved::NotFound(format!("cell {cell}")));
        }
        // A circuit without inputs holds only constants, which its keys hold too. A question about
        // some outputs may have no inputs in any circuit.
        let is_constant = self.inputs.is_empty() && !self.is_about_outputs_only;
        if constraints.parts.keeps_witness && !is_constant {
            return Err(ReadError::synthesis("`without_witnesses` must drop the witness").into());
        }
        let violation = constraints.violations(constraints.witness()).into_iter().next();
        violation.map_or(Ok(()), |it| Err(NotProved::Unsatisfied(it)))
    }
}

/// Whether a cell was determined that is no copy of an input. A constant counts only as an output.
fn proves_something<F: Element>(
    checker: &Checker<F>,
    inputs: &[usize],
    outputs: &[usize],
    others: &[usize],
) -> bool {
    let system = &checker.system;
    let given: HashSet<_> = inputs.iter().map(|&cell| system.classes[cell]).collect();
    let is_variable = |cell: &&usize| system.values[system.classes[**cell]].is_none();
    let mut cells = outputs.iter().chain(others.iter().filter(is_variable));
    cells.any(|&cell| checker.has_determined(cell) && !given.contains(&system.classes[cell]))
}

/// The first cell that open variables tie to `loose`, which is a cell or another variable.
fn first_undetermined<F: Element>(
    constraints: &Constraints<F>,
    checker: &Checker<F>,
    loose: usize,
) -> usize {
    let classes = &checker.system.classes;
    let is_tied = tied_to(checker, vec![*classes.get(loose).unwrap_or(&loose)]);
    let mut cells = constraints.assigned().iter().copied().chain(0..classes.len());
    cells.find(|&cell| is_tied[classes[cell]]).unwrap_or_default()
}
