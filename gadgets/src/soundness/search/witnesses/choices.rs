//! Completes some values to a witness, by making choices and taking back those that fail.

use std::collections::HashSet;

use super::super::schedule::Search;
use super::decomposition::Decompositions;
use super::peeling::open_variables;
use super::roots::roots;
use super::solver::Solver;
use crate::soundness::check::form::Form;
use crate::soundness::element::Element;

/// How many choices may fail on the way to one witness, and how many rows of a table are offered.
const MOST_FAILURES: usize = 32;
const MOST_ROWS: usize = 16;
/// How many equations are solved together.
const LAYER: usize = 64;

/// The ways to go on from some values.
pub(super) struct Choice<F> {
    /// The best comes last.
    pub(super) ways: Vec<Vec<(usize, F)>>,
    /// The solver's state, and the place in the order before which every variable has a value.
    length: usize,
    stalled: Vec<usize>,
    pub(super) place: usize,
}

pub(super) struct Chooser<'a, F> {
    pub(super) search: &'a Search<F>,
    pub(super) solver: Solver<'a, F>,
    /// The work at which to give up.
    pub(super) limit: usize,
    pub(super) is_late: &'a dyn Fn() -> bool,
    /// The order of the choices. The determined variables come first, unless it is rotated.
    pub(super) order: Vec<usize>,
    decompositions: Decompositions<F>,
    /// Gates on a table may state a linear layer by its inverse, which no single equation solves.
    has_layers: bool,
}

impl<'a, F: Element> Chooser<'a, F> {
    pub(super) fn new(search: &'a Search<F>, is_late: &'a dyn Fn() -> bool) -> Self {
        let checker = search.checker();
        let order = [checker.determined.clone(), open_variables(search)].concat();
        let (solver, decompositions) =
            (Solver::new(&checker.system, &search.ranges), Decompositions(Default::default()));
        let has_layers =
            checker.system.classes.iter().enumerate().any(|(cell, &class)| cell != class);
        Self { search, solver, limit: 0, is_late, order, decompositions, has_layers }
    }

    pub(super) fn may_go_on(&self) -> bool {
        self.solver.work < self.limit && !(self.is_late)()
    }

    /// Gives every variable a value, which is that of `like` where there is a choice.
    pub(super) fn complete(&mut self, like: &[F], mut place: usize) -> Option<()> {
        let (mut choices, mut failures) = (Vec::new(), 0);
        while let Some(choice) = self.next(like, place) {
            choices.push(choice);
            loop {
                let choice =
                    choices.last_mut().filter(|_| failures < MOST_FAILURES && self.may_go_on())?;
                place = choice.place;
                match choice.ways.pop() {
                    Some(way) if self.take(choice, &way).is_some() => break,
                    Some(_) => failures += 1,
                    None => drop(choices.pop()),
                }
            }
        }
        Some(())
    }

    /// Goes back to a choice, and on by one of its ways.
    pub(super) fn take(&mut self, choice: &Choice<F>, way: &[(usize, F)]) -> Option<()> {
        self.solver.undo(choice.length);
        self.solver.stalled.clone_from(&choice.stalled);
        self.solver.assume(way.iter().copied())
    }

    /// The digits of a sum if there are any, and else the values of the next variable.
    pub(super) fn next(&mut self, like: &[F], mut place: usize) -> Option<Choice<F>> {
        let mut stalled = std::mem::take(&mut self.solver.stalled);
        self.solver.work += stalled.len();
        stalled.retain(|&at| self.solver.missing[at] > 1);
        stalled.sort_unstable();
        stalled.dedup();
        if let Some(way) =
            self.has_layers.then(|| self.forced(&stalled)).filter(|it| !it.is_empty())
        {
            return Some(Choice {
                ways: vec![way],
                length: self.solver.trail.len(),
                stalled,
                place,
            });
        }
        let digits = std::iter::from_fn(|| stalled.pop()).find_map(|at| {
            self.decompositions
                .of(self.search, &mut self.solver, at)
                .filter(|it| it.iter().all(|way| !way.is_empty()))
        });
        let mut ways = match digits {
            Some(ways) => ways,
            None => {
                place +=
                    self.order[place..].iter().position(|&it| self.solver.values[it].is_none())?;
                let variable = self.order[place];
                self.values(variable, like[variable])
                    .into_iter()
                    .map(|it| vec![(variable, it)])
                    .collect()
            }
        };
        ways.sort_by_key(|way| way.iter().any(|&(variable, value)| like[variable] != value));
        ways.reverse();
        Some(Choice { ways, length: self.solver.trail.len(), stalled, place })
    }

    /// The values that the first of these equations give together.
    fn forced(&mut self, equations: &[usize]) -> Vec<(usize, F)> {
        let (system, mut rows) = (self.solver.system, Vec::<(usize, Form<F>)>::new());
        for &at in equations.iter().take(LAYER) {
            let open =
                system.equations[at].terms.iter().filter(|it| self.solver.values[it.0].is_none());
            let mut form = Form::new(open.copied().collect(), self.solver.known_part(at));
            rows.iter().for_each(|(pivot, row)| form.eliminate(*pivot, row));
            let Some(&(pivot, factor)) = form.terms.last() else { continue };
            let form = form.scaled(system.inverse(factor));
            rows.iter_mut().for_each(|row| row.1.eliminate(pivot, &form));
            self.solver.work += rows.len() + form.terms.len();
            rows.push((pivot, form));
        }
        rows.iter()
            .filter(|row| row.1.terms.len() == 1)
            .map(|row| (row.0, -row.1.constant))
            .collect()
    }

    /// The values that a variable may have, or some near `usual` if there are many.
    pub(super) fn values(&mut self, variable: usize, usual: F) -> Vec<F> {
        let system = self.solver.system;
        let column = self.search.ranges.columns.get(&variable);
        let mut values = match column.map(|it| (system.rows(it.relation), it.index)) {
            Some((rows, index)) if rows.len() <= MOST_ROWS => {
                rows.iter().map(|row| row[index]).collect()
            }
            _ => roots(&mut self.solver, variable).unwrap_or_else(|| {
                vec![usual, usual + F::UNIT, usual - F::UNIT, F::NIL, F::UNIT, -usual]
            }),
        };
        // A table's rows come in no fixed order, and the verdict must not depend on that.
        if column.is_some() {
            values.sort_by_key(|it| it.limbs());
        }
        let mut seen = HashSet::new();
        values.retain(|&it| seen.insert(it));
        values
    }
}
