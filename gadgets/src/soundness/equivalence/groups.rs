//! Finds the checks that were made for an operation, and the cells that are constant.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use hashloom_native::Field;
use hashloom_native::builder::{Netlist, Operation};

use super::Trace;
use crate::soundness::check::flatten::{classes, classes_of};
use crate::soundness::constraints::Parts;
use crate::soundness::gate::{Check, Gate, Node};

/// The position of a row, and of a check in it.
pub(super) type Place = (usize, usize);

/// Checks that belong together, and the cells that they read.
#[derive(Default)]
struct Group {
    places: Vec<Place>,
    cells: Vec<usize>,
}

/// If the rows are in order, each is a group. Otherwise a group is all the checks that are linked by
/// cells, or by copies of a value that is neither a constant nor a wire.
pub(super) struct Groups<F> {
    /// The least cell that each is a copy of.
    pub(super) classes: Vec<usize>,
    fixed: HashSet<usize>,
    /// The classes that have one value in every witness.
    constants: HashMap<usize, F>,
    groups: Vec<Group>,
    starts: Option<Vec<usize>>,
    /// The first group that reads a cell.
    readers: HashMap<usize, usize>,
    /// The group that computes a class.
    makers: HashMap<usize, usize>,
    /// The groups that compute no wire, by the one wire's class that they check.
    checkers: HashMap<usize, Vec<usize>>,
    /// The groups such as x·y = x, by the class x, each after the class y. A later assertion makes one
    /// of a product that Plonky2 shares with a call, which then reads x in its place.
    ties: HashMap<usize, Vec<(usize, usize)>>,
}

impl<F: Field> Groups<F> {
    pub(super) fn of(parts: &Parts<F>, netlist: &Netlist<F>, trace: &Trace<F>) -> Self {
        let (classes, fixed) = (classes(parts), parts.fixed.iter().copied().collect());
        let constants =
            parts.fixed.iter().map(|&cell| (classes[cell], parts.witness[cell])).collect();
        let (starts, (groups, readers, makers, checkers, ties)) =
            (trace.starts.clone(), Default::default());
        let mut all =
            Self { classes, fixed, constants, groups, starts, readers, makers, checkers, ties };
        let checks = all.read_checks(parts);
        match trace.starts {
            Some(_) => {
                all.join(checks.iter().map(|check| check.0.0), &checks);
                all.makers = all.readers.clone();
            }
            None => all.link(&checks, netlist, trace),
        }
        all
    }

    pub(super) fn constant(&self, cell: usize) -> Option<F> {
        self.constants.get(&self.classes[cell]).copied()
    }

    pub(super) fn is_fixed(&self, cell: usize) -> bool {
        self.fixed.contains(&cell)
    }

    /// The checks of a step that has `made` these cells from the `given` classes, and may have `checked`
    /// one. A backend may take a value from an earlier step, so the checks of such values come too.
    pub(super) fn select(
        &self,
        step: usize,
        (given, made): (&HashSet<usize>, &BTreeSet<usize>),
        checked: Option<usize>,
    ) -> Vec<Place> {
        let mut pending = Vec::from_iter(
            made.iter()
                .filter(|&&cell| !self.is_fixed(cell))
                .filter_map(|cell| self.readers.get(cell))
                .copied(),
        );
        pending.extend(
            checked.and_then(|cell| self.checkers.get(&self.classes[cell])).into_iter().flatten(),
        );
        let ties = given.iter().filter_map(|class| self.ties.get(class)).flatten();
        pending.extend(ties.filter(|tie| given.contains(&tie.0)).map(|tie| tie.1));
        if let Some(starts) = &self.starts {
            let row = |step: usize| {
                starts.get(step).map_or(self.groups.len(), |&it| it.min(self.groups.len()))
            };
            pending.extend(row(step)..row(step + 1));
        }
        let own = HashSet::<usize>::from_iter(made.iter().map(|&cell| self.classes[cell]));
        let mut chosen = BTreeSet::new();
        while let Some(group) = pending.pop() {
            if chosen.insert(group) {
                let classes = self.groups[group].cells.iter().map(|&cell| self.classes[cell]);
                let is_other = |it: &usize| {
                    !(given.contains(it) || own.contains(it) || self.constants.contains_key(it))
                };
                pending
                    .extend(classes.filter(is_other).filter_map(|class| self.makers.get(&class)));
            }
        }
        let mut places =
            Vec::from_iter(chosen.into_iter().flat_map(|it| &self.groups[it].places).copied());
        places.sort_unstable();
        places
    }

    /// The cells of each check. One that says a·cell + b = 0 makes that cell a constant.
    fn read_checks(&mut self, parts: &Parts<F>) -> Vec<(Place, Vec<usize>)> {
        let (mut gates, mut checks) = (HashMap::new(), Vec::new());
        for (at, row) in parts.rows.iter().enumerate() {
            let read =
                || Vec::from_iter(row.gate.checks.iter().map(|check| read(&row.gate, check)));
            for (index, (queries, value)) in
                gates.entry(Arc::as_ptr(&row.gate)).or_insert_with(read).iter().enumerate()
            {
                let cells = Vec::from_iter(queries.iter().map(|&query| row.cells[query]));
                self.constants.extend(value.map(|value| (self.classes[cells[0]], value)));
                checks.push(((at, index), cells));
            }
        }
        checks
    }

    /// Puts each check into the group of its number.
    fn join(&mut self, numbers: impl Iterator<Item = usize>, checks: &[(Place, Vec<usize>)]) {
        for (group, (place, cells)) in numbers.zip(checks) {
            self.groups.resize_with(self.groups.len().max(group + 1), Group::default);
            self.groups[group].places.push(*place);
            self.groups[group].cells.extend(cells);
            cells.iter().for_each(|&cell| _ = self.readers.entry(cell).or_insert(group));
        }
    }

    fn link(&mut self, checks: &[(Place, Vec<usize>)], netlist: &Netlist<F>, trace: &Trace<F>) {
        let wires = HashSet::<usize>::from_iter(
            trace.wires.iter().flatten().map(|term| self.classes[term.0]),
        );
        let (mut first_readers, mut links) = (HashMap::new(), Vec::new());
        for (check, (_, cells)) in checks.iter().enumerate() {
            for &cell in cells {
                let is_inner =
                    !wires.contains(&self.classes[cell]) && self.constant(cell).is_none();
                let key = if is_inner { self.classes[cell] } else { cell };
                links.push([check, *first_readers.entry(key).or_insert(check)]);
            }
        }
        self.join(classes_of(checks.len(), &links).into_iter(), checks);

        let (mut seen, mut is_maker) = (HashSet::new(), vec![false; self.groups.len()]);
        for step in netlist.steps() {
            seen.extend(
                step.operands.iter().flat_map(|&wire| &trace.wires[wire]).map(|term| term.0),
            );
            let computes = !matches!(
                step.operation,
                Operation::Constant(_) | Operation::Hint(_) | Operation::Advice(_)
            );
            for &(cell, _) in trace.wires[step.results.clone()].iter().flatten() {
                if let Some(&group) =
                    self.readers.get(&cell).filter(|_| seen.insert(cell) && computes)
                {
                    self.makers.entry(self.classes[cell]).or_insert(group);
                    is_maker[group] = true;
                }
            }
        }
        for (at, group) in self.groups.iter().enumerate().filter(|it| !is_maker[it.0]) {
            let classes = group.cells.iter().map(|&cell| self.classes[cell]);
            let mut read =
                classes.filter(|it| wires.contains(it) && !self.constants.contains_key(it));
            if let Some(class) = read.next().filter(|&first| read.all(|it| it == first)) {
                self.checkers.entry(class).or_default().push(at);
            }
        }
        for (at, group) in self.groups.iter().enumerate() {
            let classes = group.cells.iter().map(|&cell| self.classes[cell]);
            let mut read = Vec::from_iter(classes.filter(|it| !self.constants.contains_key(it)));
            read.sort_unstable();
            if let [first, twice, last] = read[..]
                && (first == twice) != (twice == last)
            {
                let other = if first == twice { last } else { first };
                self.ties.entry(twice).or_default().push((other, at));
            }
        }
    }
}

/// The queries of a check, and the value that it gives its only query if it is linear in that.
fn read<F: Field>(gate: &Gate<F>, check: &Check) -> (Vec<usize>, Option<F>) {
    let (mut queries, mut is_read) = (Vec::new(), vec![false; gate.nodes.len()]);
    check.nodes.iter().for_each(|&node| is_read[node] = true);
    let (mut is_linear, is_constant) =
        (check.table.is_none(), |node: usize| matches!(gate.nodes[node], Node::Constant(_)));
    for (at, node) in gate.nodes.iter().enumerate().rev() {
        match *node {
            _ if !is_read[at] => {}
            Node::Constant(_) => {}
            Node::Query(query) => queries.push(query),
            Node::Sum(a, b) | Node::Product(a, b) => {
                is_linear &= matches!(node, Node::Sum(..)) || is_constant(a) || is_constant(b);
                (is_read[a], is_read[b]) = (true, true);
            }
        }
    }
    let solve = || {
        let [at_zero, at_one] = [F::ZERO, F::ONE].map(|it| gate.evaluate(|_| it)[check.nodes[0]]);
        Some(at_zero * (at_zero - at_one).invert()?)
    };
    let value = (is_linear && queries.len() == 1).then(solve).flatten();
    (queries, value)
}
