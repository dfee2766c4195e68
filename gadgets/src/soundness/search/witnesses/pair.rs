//! Which first witnesses are tried, and how a second is looked for beside each.

use std::collections::HashSet;

use super::super::schedule::Search;
use super::choices::Chooser;
use crate::soundness::check::rules::Checker;
use crate::soundness::check::system::Item;
use crate::soundness::element::Element;

/// The work for any circuit, and for each place where a variable occurs. The given witness gets
/// half of it, and any other a share. Work is counted and not timed, so that every machine gives the same verdict.
const BASE_WORK: usize = 16 << 20;
const WORK_PER_USE: usize = 64;
const SHARES: usize = 16;
/// How many of the variables that are nearest to the determined ones are changed directly.
const NEAREST: usize = 128;

/// Which variables are open, and tied to one of `start` through open variables.
pub(crate) fn tied_to<F: Element>(checker: &Checker<F>, mut start: Vec<usize>) -> Vec<bool> {
    let system = &checker.system;
    let (mut is_tied, mut seen) = (vec![false; system.values.len()], HashSet::new());
    while let Some(variable) = start.pop() {
        if !checker.is_determined[variable] && !std::mem::replace(&mut is_tied[variable], true) {
            let items = system.uses[variable].iter().filter(|&&item| seen.insert(item));
            start.extend(items.flat_map(|&item| system.variables(item)));
        }
    }
    is_tied
}

/// Values for the cells that differ in one of the `outputs`, and in nothing that is determined.
pub(crate) fn two_witnesses<F: Element>(
    search: &Search<F>,
    witness: &[F],
    outputs: &[usize],
    is_late: &dyn Fn() -> bool,
) -> Option<[Vec<F>; 2]> {
    let (checker, system) = (search.checker(), &search.checker().system);
    let outputs: Vec<_> = outputs.iter().map(|&cell| system.classes[cell]).collect();
    (outputs.iter().any(|&it| !checker.is_determined[it]) && !is_late()).then_some(())?;
    let is_tied = tied_to(checker, outputs.clone());
    // An idle variable changes no other, so it matters only if it is an output itself.
    let is_idle = |it: &usize| checker.idle.contains(it);
    let idle = if outputs.iter().any(is_idle) { &HashSet::new() } else { &checker.idle };
    let nearest = nearest(checker, &is_tied, idle);
    let mut pair = Pair { chooser: Chooser::new(search, is_late), outputs, is_tied, idle, nearest };
    pair.chooser.solver.assume(system.classes.iter().copied().zip(witness.iter().copied()))?;
    let given = pair.witness()?;

    let work = BASE_WORK + WORK_PER_USE * system.uses.iter().map(Vec::len).sum::<usize>();
    let starts = starts(checker, &pair.is_tied, &pair.nearest);
    let mut starts = starts.into_iter().take_while(|_| !is_late());
    let found = starts.find_map(|start| {
        let done = pair.chooser.solver.work;
        pair.chooser.limit =
            work.min(done + work / if let Start::Given = start { 2 } else { SHARES });
        (done < work).then_some(())?;
        let first = pair.first(&given, start)?;
        pair.second(&first).map(|second| [first, second])
    })?;
    Some(found.map(|values| system.classes.iter().map(|&it| values[it]).collect()))
}

/// What a first witness is to be like.
#[derive(Clone, Copy)]
enum Start {
    Given,
    /// This variable is zero.
    Zero(usize),
    /// The inputs count up from the first number, in steps of the second.
    Counting(u32, u32),
    /// This open variable is zero, or else as many as can be, and the inputs follow from that.
    Backward(Option<usize>),
}

fn starts<F: Element>(checker: &Checker<F>, is_tied: &[bool], nearest: &[usize]) -> Vec<Start> {
    let is_divisor = |&variable: &usize| {
        let mut multiples = checker.multiples(variable).into_iter();
        multiples.any(|(z, quotient)| checker.is_determined[z] && is_tied[quotient])
    };
    let is_factor = |&variable: &usize| checker.multiples(variable).iter().any(|it| is_tied[it.1]);
    let factors = checker.determined.iter().copied().filter(is_factor);
    let (divisors, others): (Vec<_>, Vec<_>) = factors.partition(is_divisor);
    let (early, late) = divisors.split_at(divisors.len().min(SHARES / 4));
    let counting = [(0, 0), (1, 0), (1, 1)].map(|(start, step)| Start::Counting(start, step));
    let zero = |&variable: &usize| Start::Zero(variable);
    let first = [Start::Given].into_iter().chain(early.iter().map(zero));
    let backward = [None].into_iter().chain(nearest.iter().copied().take(SHARES).map(Some));
    first
        .chain(counting)
        .chain(backward.map(Start::Backward))
        .chain(late.iter().chain(&others).map(zero))
        .collect()
}

/// Some tied variables, by their distance from the determined ones. Digits come after the others.
fn nearest<F: Element>(
    checker: &Checker<F>,
    is_tied: &[bool],
    idle: &HashSet<usize>,
) -> Vec<usize> {
    let system = &checker.system;
    let (mut found, mut items, mut seen) =
        (checker.determined.clone(), HashSet::new(), HashSet::new());
    let mut next = 0;
    while let Some(&variable) = found.get(next).filter(|_| seen.len() < 8 * NEAREST) {
        next += 1;
        let new = system.uses[variable].iter().filter(|&&item| items.insert(item));
        let new = new.flat_map(|&item| system.variables(item));
        found.extend(new.filter(|&it| is_tied[it] && !idle.contains(&it) && seen.insert(it)));
    }
    let mut found = found.split_off(checker.determined.len());
    found.sort_by_key(|&it| system.uses[it].iter().any(|item| matches!(item, Item::Relation(_))));
    found.truncate(NEAREST);
    found
}

struct Pair<'a, F> {
    chooser: Chooser<'a, F>,
    outputs: Vec<usize>,
    is_tied: Vec<bool>,
    idle: &'a HashSet<usize>,
    nearest: Vec<usize>,
}

impl<F: Element> Pair<'_, F> {
    fn witness(&self) -> Option<Vec<F>> {
        self.chooser.solver.values.iter().copied().collect()
    }

    fn first(&mut self, given: &[F], start: Start) -> Option<Vec<F>> {
        let mut like = given.to_vec();
        self.chooser.solver.undo(0);
        match start {
            Start::Given => return Some(like),
            Start::Zero(variable) | Start::Backward(Some(variable)) => {
                self.chooser.solver.assume([(variable, F::NIL)])?
            }
            // The inputs are chosen first, and most other determined variables follow from them.
            Start::Counting(start, step) => {
                let values =
                    std::iter::successors(Some(F::from(start)), |&it| Some(it + F::from(step)));
                let variables = self.chooser.search.checker().determined.iter();
                variables.zip(values).for_each(|(&variable, value)| like[variable] = value);
            }
            Start::Backward(None) => like.fill(F::NIL),
        }
        let determined = self.chooser.search.checker().determined.len();
        let turn = if let Start::Backward(_) = start { determined } else { 0 };
        self.chooser.order.rotate_left(turn);
        let outcome = self.chooser.complete(&like, 0);
        self.chooser.order.rotate_right(turn);
        outcome.and_then(|()| self.witness())
    }

    fn second(&mut self, first: &[F]) -> Option<Vec<F>> {
        self.chooser.solver.undo(0);
        let kept = (0..first.len()).filter(|&it| !self.is_tied[it]);
        self.chooser.solver.assume(kept.map(|it| (it, first[it])))?;
        let start = (self.chooser.solver.trail.len(), self.chooser.solver.stalled.clone());

        // Each of the two ways gets half of the work that is left.
        let limit = self.chooser.limit;
        self.chooser.limit = limit.midpoint(self.chooser.solver.work);
        self.by_another_choice(first).or_else(|| {
            self.chooser.limit = limit;
            self.by_another_value(first, start)
        })
    }

    /// Follows the choices that lead to `first`, and tries the other ways at each.
    fn by_another_choice(&mut self, first: &[F]) -> Option<Vec<F>> {
        let mut place = 0;
        while self.chooser.may_go_on() {
            let mut choice = self.chooser.next(first, place)?;
            place = choice.place;
            let usual = choice.ways.pop()?;
            while let Some(way) = choice.ways.pop().filter(|way| !self.idle.contains(&way[0].0)) {
                let second =
                    self.chooser.take(&choice, &way).and_then(|()| self.finish(first, place));
                if second.is_some() {
                    return second;
                }
            }
            self.chooser.take(&choice, &usual)?;
        }
        None
    }

    /// Changes a variable that would otherwise follow from the choices.
    fn by_another_value(&mut self, first: &[F], start: (usize, Vec<usize>)) -> Option<Vec<F>> {
        for variable in self.nearest.clone() {
            self.chooser.solver.undo(start.0);
            self.chooser.may_go_on().then_some(())?;
            if self.chooser.solver.values[variable].is_some() {
                continue;
            }
            let values = self.chooser.values(variable, first[variable]);
            for value in values.into_iter().filter(|&it| it != first[variable]) {
                self.chooser.solver.undo(start.0);
                self.chooser.solver.stalled.clone_from(&start.1);
                let changed = self.chooser.solver.assume([(variable, value)]);
                if let Some(second) = changed.and_then(|()| self.finish(first, 0)) {
                    return Some(second);
                }
            }
        }
        None
    }

    fn finish(&mut self, first: &[F], place: usize) -> Option<Vec<F>> {
        self.chooser.complete(first, place)?;
        let differs = |&it: &usize| self.chooser.solver.values[it] != Some(first[it]);
        self.outputs.iter().any(differs).then(|| self.witness())?
    }
}
