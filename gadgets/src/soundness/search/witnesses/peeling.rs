//! An order in which to choose values, so that a hint comes before what is computed from it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::super::schedule::Search;
use crate::soundness::check::system::Item;
use crate::soundness::element::Element;

/// A variable that only one statement has can be computed last, from that statement. So such
/// variables are taken away with their statements, and the order is the reverse of that.
pub(super) fn open_variables<F: Element>(search: &Search<F>) -> Vec<usize> {
    let mut graph = Graph::of(search);
    let open = (0..graph.uses.len()).filter(|&it| !search.checker().is_determined[it]);
    let mut pending: BinaryHeap<_> = open.map(|it| Reverse((graph.cost(it), it))).collect();
    let (mut order, mut is_taken) = (Vec::new(), vec![false; graph.uses.len()]);
    while let Some(Reverse((_, variable))) = pending.pop() {
        if !std::mem::replace(&mut is_taken[variable], true) {
            order.push(variable);
            for at in graph.uses[variable].clone() {
                pending
                    .extend(graph.remove(at).into_iter().map(|it| Reverse((graph.cost(it), it))));
            }
        }
    }
    order.reverse();
    order
}

/// The statements that are left, by their open variables.
struct Graph {
    /// The variables of each, and the one of them that is a product, if it is one.
    statements: Vec<(Vec<usize>, Option<usize>)>,
    uses: Vec<BTreeSet<usize>>,
    is_digit: Vec<bool>,
    /// For each statement, how many of its digits another one has too.
    shared: Vec<usize>,
}

impl Graph {
    fn of<F: Element>(search: &Search<F>) -> Self {
        let (checker, system) = (search.checker(), &search.checker().system);
        // All the polynomials in one digit count as that digit.
        let mut nodes = Vec::from_iter(0..system.values.len());
        let mut is_digit = vec![false; nodes.len()];
        search.ranges.columns.keys().for_each(|&it| is_digit[it] = true);
        for relation in &system.relations[search.ranges.lookups..] {
            let open = || relation.variables.iter().filter(|&&it| !checker.is_determined[it]);
            if let Some(&digit) = open().find(|&&it| is_digit[it]) {
                open().for_each(|&it| nodes[it] = digit);
            }
        }

        let (mut statements, mut uses) = (Vec::new(), vec![BTreeSet::new(); nodes.len()]);
        for item in BTreeSet::from_iter(system.uses.iter().flatten().copied()) {
            let open = system.variables(item).into_iter().filter(|&it| !checker.is_determined[it]);
            let variables = Vec::from_iter(BTreeSet::from_iter(open.map(|it| nodes[it])));
            if variables.len() > 1 {
                variables.iter().for_each(|&it| _ = uses[it].insert(statements.len()));
                let product =
                    if let Item::Product(at) = item { Some(system.products[at][0]) } else { None };
                statements.push((variables, product));
            }
        }
        let is_shared = |it: &&usize| is_digit[**it] && uses[**it].len() > 1;
        let shared = statements.iter().map(|it| it.0.iter().filter(is_shared).count()).collect();
        Self { statements, uses, is_digit, shared }
    }

    /// How unlikely it is that the variable is computed last.
    fn cost(&self, variable: usize) -> usize {
        let uses = &self.uses[variable];
        match (uses.len(), uses.first()) {
            (1, Some(&at)) if self.is_digit[variable] && self.shared[at] > 0 => 4,
            (1, Some(&at)) if self.statements[at].1.is_some_and(|z| z != variable) => 3,
            (1, _) if self.is_digit[variable] => 2,
            (count @ (0 | 1), _) => count,
            (count, _) => count + 3,
        }
    }

    /// Takes a statement away, and returns the variables whose cost may have fallen.
    fn remove(&mut self, at: usize) -> Vec<usize> {
        let mut changed = std::mem::take(&mut self.statements[at].0);
        for variable in changed.clone() {
            self.uses[variable].remove(&at);
            if let (true, 1, Some(&last)) =
                (self.is_digit[variable], self.uses[variable].len(), self.uses[variable].first())
            {
                self.shared[last] -= 1;
                if self.shared[last] == 0 {
                    changed.extend(&self.statements[last].0);
                }
            }
        }
        changed
    }
}
