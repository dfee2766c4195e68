//! Tries the cheap rules first, and the others where those have stopped.

use std::collections::{BTreeSet, HashSet};

use super::elimination::{isolate, neighbours};
use super::further::Further;
use super::hints::{determine_flags, find_inverses};
use super::prover::Prover;
use super::ranges::Ranges;
use super::sums::Sums;
use super::weights::determine_digits;
use crate::soundness::check::form::Form;
use crate::soundness::check::rules::{Checker, Step};
use crate::soundness::check::system::Item;
use crate::soundness::element::Element;

/// How many equations one elimination takes: for a linear layer, and where it has less to go by.
const LAYER: usize = 256;
const NEARBY: usize = 32;

/// Steps that determine the `outputs` and leave nothing loose, or else do as much as the rules can.
pub fn search<F: Element>(checker: Checker<F>, outputs: &[usize]) -> Vec<Step<F>> {
    search_until(checker, &|it| it.loose(outputs).is_none(), &|| false).into_steps()
}

/// Searches until it `is_done`, or `is_late`, or the rules can do no more.
pub(crate) fn search_until<F: Element>(
    checker: Checker<F>,
    is_done: &dyn Fn(&Checker<F>) -> bool,
    is_late: &dyn Fn() -> bool,
) -> Search<F> {
    let mut prover = Prover { checker, steps: Vec::new() };
    let ranges = Ranges::find(&mut prover, is_late);
    let system = &prover.checker.system;
    let sums = Sums::find(system, &ranges);
    let open = system.equations.iter().map(|form| form.terms.len()).collect();
    let [variables, _, products, relations] = prover.checker.counts();
    let (seen, progress, stalled, eliminated) = Default::default();
    let mut search = Search { prover, ranges, sums, open, seen, progress, stalled, eliminated };
    (0..relations).for_each(|at| search.visit(Item::Relation(at)));

    // How much was determined when everything was last tried. Variables that steps add do not
    // count, so that the search ends.
    let mut at_last_sweep = None;
    // The dearer rules join in only once the others have stopped short.
    let mut further: Option<Further<F>> = None;
    while !is_late() {
        search.propagate(variables);
        if let Some(item) = search.stalled.pop_first() {
            search.work_on(item, at_last_sweep == Some(search.progress));
            continue;
        }
        if let Some(further) = &mut further
            && further.try_next(&mut search.prover, &search.ranges, &search.sums)
        {
            continue;
        }
        determine_flags(&mut search.prover, &search.ranges);
        if search.seen < search.prover.checker.determined.len() {
            continue;
        }
        find_inverses(&mut search.prover);
        if is_done(&search.prover.checker) {
            break;
        }
        if at_last_sweep.replace(search.progress) == Some(search.progress) {
            if further.replace(Further::new(search.open.len())).is_some() {
                break;
            }
            if !search.ranges.narrow(&mut search.prover, is_late) {
                continue;
            }
        }
        search.stalled.extend((0..search.open.len()).map(Item::Equation));
        search.stalled.extend((0..products).map(Item::Product));
        search.eliminated.clear();
    }
    search
}

/// How far a search has come.
pub(crate) struct Search<F> {
    prover: Prover<F>,
    pub(super) ranges: Ranges,
    pub(super) sums: Sums<F>,
    /// How many open variables each of the circuit's equations has.
    open: Vec<usize>,
    /// How many determined variables have been followed up.
    seen: usize,
    /// How many of those are the circuit's own.
    progress: usize,
    /// The items in which something was determined, and which no cheap rule has finished.
    stalled: BTreeSet<Item>,
    /// The equations that have not changed since an elimination took them.
    eliminated: HashSet<usize>,
}

impl<F: Element> Search<F> {
    pub(crate) fn checker(&self) -> &Checker<F> {
        &self.prover.checker
    }

    pub(crate) fn into_steps(self) -> Vec<Step<F>> {
        self.prover.steps
    }

    fn propagate(&mut self, variables: usize) {
        while let Some(&variable) = self.prover.checker.determined.get(self.seen) {
            self.seen += 1;
            self.progress += usize::from(variable < variables);
            for item in self.prover.checker.system.uses[variable].clone() {
                self.visit(item);
            }
            for &base in self.ranges.bases.get(&variable).into_iter().flatten() {
                if !self.prover.checker.is_determined[base] {
                    self.prover.attempt(Step::Power { base, power: variable });
                }
            }
        }
    }

    fn visit(&mut self, item: Item) {
        let checker = &self.prover.checker;
        let is_open = |variable: &usize| !checker.is_determined[*variable];
        let step = match item {
            Item::Equation(at) if at < self.open.len() => {
                self.open[at] -= 1;
                self.eliminated.remove(&at);
                if self.open[at] > 1 {
                    self.stalled.insert(item);
                }
                (self.open[at] == 1).then_some(Step::Solve(at))
            }
            Item::Equation(at) => Some(Step::Solve(at)),
            Item::Product(at) => {
                let [z, x, y] = checker.system.products[at].each_ref().map(is_open);
                if !z && x != y {
                    self.stalled.insert(item);
                }
                (z && !x && !y).then_some(Step::Multiply(at))
            }
            Item::Relation(at) => checker.system.relations[at]
                .variables
                .iter()
                .any(is_open)
                .then_some(Step::LookUp(at)),
        };
        step.and_then(|step| self.prover.attempt(step));
    }

    /// A sweep also uses the equations in which nothing is determined yet.
    fn work_on(&mut self, item: Item, is_sweep: bool) {
        match item {
            Item::Equation(at) if self.open[at] > 1 && self.digits(at).is_none() => {
                self.eliminate(at, is_sweep)
            }
            Item::Product(at) => drop(self.divide(at)),
            _ => {}
        }
    }

    fn eliminate(&mut self, equation: usize, is_sweep: bool) {
        if self.eliminated.contains(&equation) {
            return;
        }
        let checker = &self.prover.checker;
        let is_touched = |at: usize| self.open[at] < checker.system.equations[at].terms.len();
        let is_wanted = |at| at < self.open.len() && (is_sweep || is_touched(at));
        let most = if is_sweep { NEARBY } else { LAYER };
        let equations = neighbours(checker, checker.open(equation), most, is_wanted);
        self.eliminated.extend(&equations);
        let mut isolated = isolate(checker, &equations, |it| !checker.is_determined[it]);
        isolated.retain(|it| it.0.is_some());
        let is_digits = |it: &usize| self.ranges.columns.contains_key(it) || self.sums.has(*it);
        if isolated.is_empty()
            && equations.iter().flat_map(|&at| checker.open(at)).any(|it| is_digits(&it))
        {
            // A running sum may mix digits with determined terms.
            isolated =
                isolate(checker, &equations, |it| !checker.is_determined[it] && !is_digits(&it));
            isolated.retain(|it| it.0.is_none() && it.1.len() > 1);
        }
        for (variable, multiples) in isolated {
            let equation = self.prover.combine(multiples);
            match variable {
                Some(_) => self.prover.attempt(Step::Solve(equation)),
                None => self.digits(equation),
            };
        }
    }

    fn digits(&mut self, equation: usize) -> Option<()> {
        let checker = &self.prover.checker;
        let is_open = |variable: usize| !checker.is_determined[variable];
        let (multiples, open) =
            self.sums.unfold((&checker.system, &self.ranges), equation, is_open)?;
        determine_digits(&mut self.prover, &self.ranges, &multiples, &open)
            .or_else(|| self.one_hot(multiples, &open))
    }

    /// Looks for an equation by which the bits in `open`, and perhaps one more, add up to one.
    fn one_hot(&mut self, position: Vec<(usize, F)>, open: &Form<F>) -> Option<()> {
        let system = &self.prover.checker.system;
        let column = |variable| self.ranges.columns[&variable];
        open.variables().all(|it| system.integers(column(it)) == Some(&[0, 1])).then_some(())?;
        let mut counts = self.sums.counts(system, &self.ranges).iter();
        let (multiples, sum) =
            counts.find(|(_, sum)| open.variables().all(|it| sum.coefficient(it) != F::NIL))?;
        let (bits, scale) = (sum.variables().map(column).collect(), system.inverse(-sum.constant));
        let sum = self.prover.combine(multiples.iter().map(|&(at, it)| (at, it * scale)).collect());
        let position = self.prover.combine(position);
        self.prover.attempt(Step::OneHot { bits, sum, position })
    }

    fn divide(&mut self, product: usize) -> Option<()> {
        let checker = &self.prover.checker;
        let [z, x, y] = checker.system.products[product];
        let (divisor, quotient) = if checker.is_determined[x] { (x, y) } else { (y, x) };
        let is_ready =
            [z, divisor, quotient].map(|it| checker.is_determined[it]) == [true, true, false];
        is_ready.then_some(())?;
        if self.prover.attempt(Step::Divide { divisor, quotient, equation: None }).is_some() {
            return Some(());
        }

        let checker = &self.prover.checker;
        let mut vanishing: Vec<_> = checker.multiples(divisor).iter().map(|it| it.0).collect();
        vanishing.retain(|&it| !checker.is_determined[it]);
        let equations = neighbours(checker, vanishing.clone(), NEARBY, |_| true);
        let is_unknown = |it: usize| !checker.is_determined[it] && !vanishing.contains(&it);
        let (_, multiples) = isolate(checker, &equations, is_unknown)
            .into_iter()
            .find(|it| it.0 == Some(quotient))?;
        let equation = Some(self.prover.combine(multiples));
        self.prover.attempt(Step::Divide { divisor, quotient, equation })
    }
}
