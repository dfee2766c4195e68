//! Rewrites constraints into cheaper ones with the same solutions.
//!
//! Only row operations are used: a constraint is scaled, or a multiple of another is added to it.
//! They find two well-known forms by themselves. The words that skip the S-box in Poseidon's
//! partial rounds drop out, leaving a recurrence among the last few S-boxes. And a full round,
//! x′ = M·x⁵, becomes x⁵ = M⁻¹·x′, which has one power in each constraint.

use std::collections::BTreeMap;

use hashloom_native::Field;

use super::form::{AtomId, Form};
use super::system::{Atom, System};

/// Relations in echelon form, each filed under its oldest atom, whose coefficient is one.
#[derive(Default)]
pub(super) struct Echelon<F>(BTreeMap<AtomId, Form<F>>);

impl<F: Field> Echelon<F> {
    /// `form` modulo the relations, in atoms that are as new as possible.
    pub(super) fn reduce(&self, form: &Form<F>) -> Form<F> {
        let mut form = form.clone();
        for (atom, relation) in &self.0 {
            if let Some(&coefficient) = form.terms.get(atom) {
                form.add_scaled(-coefficient, relation);
            }
        }
        form
    }

    /// Adds a relation, and says whether it was independent of the others.
    pub(super) fn insert(&mut self, relation: &Form<F>) -> bool {
        let relation = self.reduce(relation);
        let Some((&pivot, coefficient)) = relation.terms.first_key_value() else { return false };
        let scale = coefficient.invert().expect("a form has no zero coefficient");
        self.0.insert(pivot, &relation * scale);
        true
    }
}

/// The same relations, each without the oldest atoms of the others. Dependent ones stay as they are.
fn separate<F: Field>(relations: &[Form<F>]) -> Vec<Form<F>> {
    let mut forward = Echelon::default();
    if relations.len() == 1 || !relations.iter().all(|relation| forward.insert(relation)) {
        return relations.to_vec();
    }
    let mut backward = Echelon::default();
    for (pivot, relation) in forward.0.into_iter().rev() {
        let relation = backward.reduce(&relation);
        backward.0.insert(pivot, relation);
    }
    backward.0.into_values().collect()
}

/// Collects the constraints of one layer of a round, and adds their cheapest form to the system.
#[derive(Default)]
pub(super) struct Simplifier<F> {
    earlier: Echelon<F>,
    layer: Vec<Form<F>>,
    layer_name: &'static str,
    /// The atoms from here on were made by the layer.
    layer_start: AtomId,
}

impl<F: Field> Simplifier<F> {
    /// Constrains `new`, which holds the newest cell, to equal `old`.
    pub(super) fn equate(
        &mut self,
        system: &mut System<F>,
        name: &'static str,
        new: &Form<F>,
        old: &Form<F>,
    ) {
        if name != self.layer_name || old.newest() >= Some(self.layer_start) {
            self.flush(system);
            (self.layer_name, self.layer_start) = (name, new.oldest().unwrap_or(0));
        }
        self.layer.push(old - new);
    }

    /// Ends the layer.
    pub(super) fn flush(&mut self, system: &mut System<F>) {
        let layer = std::mem::take(&mut self.layer);
        let reduced: Vec<_> = layer.iter().map(|form| self.earlier.reduce(form)).collect();
        for relation in &reduced {
            self.earlier.insert(relation);
        }
        // Reaching far back counts as a cost, since such constraints do not repeat from row to row.
        let reach = |form: &Form<F>| form.newest().unwrap_or(0) - form.oldest().unwrap_or(0);
        let total = |forms: &Vec<Form<F>>| -> usize {
            forms.iter().map(|form| cost(system, form) + reach(form)).sum()
        };
        let (separated, both) = (separate(&layer), separate(&reduced));
        for form in
            [layer, separated, reduced, both].into_iter().min_by_key(total).into_iter().flatten()
        {
            system.assert_zero(self.layer_name, form);
        }
    }
}

/// The prover's work to evaluate `form` at one point, in additions.
pub(super) fn cost<F: Field>(system: &System<F>, form: &Form<F>) -> usize {
    const PRODUCT: usize = 3;
    let term = |(&atom, &coefficient): (&AtomId, &F)| {
        let scaling = if coefficient == F::ONE || coefficient == -F::ONE { 0 } else { PRODUCT };
        1 + scaling
            + match &system.atoms[atom] {
                Atom::Cell(..) => 0,
                Atom::Product(left, right) => cost(system, left) + cost(system, right) + PRODUCT,
                Atom::Power(base, exponent) => {
                    *exponent as usize * (cost(system, base) + PRODUCT) - PRODUCT
                }
            }
    };
    form.terms.iter().map(term).sum()
}
