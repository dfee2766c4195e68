//! From a program to a system of constraints.

use hashloom_native::Field;
use hashloom_native::internal::Program;

use super::bar::{self, Options};
use super::form::Form;
use super::simplify::Simplifier;
use super::system::{Atom, Recipe, System};
use crate::bounded::{Bounded, Step};

/// The highest degree of a constraint, before its selector. With the selector that makes 6, and
/// the prover's domain does not double again until 10.
const DEGREE: u32 = 5;

pub(crate) fn lower<F: Field>(program: &Program<F>, options: Options) -> System<F> {
    let program = Bounded::new(program, DEGREE, options.omission);
    let mut system = System::with_inputs(program.inputs);
    let mut simplifier = Simplifier::default();
    let mut forms: Vec<Form<F>> = Vec::with_capacity(program.steps.len());
    let mut bar_outputs = Vec::new().into_iter();
    for (position, step) in program.steps.iter().enumerate() {
        let form = match step {
            Step::Input => Form::atom(position),
            Step::Linear { terms, constant } => {
                let mut sum = Form::constant(*constant);
                terms.iter().for_each(|&(factor, id)| sum.add_scaled(factor, &forms[id]));
                sum
            }
            Step::Mul(left, right) => system.product(&forms[*left], &forms[*right]),
            Step::Pow(base, exponent) => system.power(&forms[*base], *exponent),
            Step::Commit(value) => commit(&mut system, &mut simplifier, &forms[*value]),
            Step::Root(radicand, root) => {
                Form::atom(system.cell(Recipe::Root(forms[*radicand].clone(), *root), None))
            }
            Step::AssertEqual(power, radicand) => {
                simplifier.equate(&mut system, "root", &forms[*power], &forms[*radicand]);
                Form::constant(F::ZERO)
            }
            Step::Bar(words, shape) => {
                // Each split starts from a cell, so that its gates do not depend on what came before.
                let word = |&id: &usize| commit(&mut system, &mut simplifier, &forms[id]);
                let cells: Vec<_> = words.iter().map(word).collect();
                words.iter().zip(&cells).for_each(|(&id, cell)| forms[id] = cell.clone());
                bar_outputs = bar::bar(&mut system, &cells, shape, options).into_iter();
                bar_outputs.next().expect("a Bar has a word")
            }
            Step::BarOutput => bar_outputs.next().expect("a Bar has an output for each word"),
        };
        forms.push(form);
    }
    for &output in &program.outputs {
        let cell = commit(&mut system, &mut simplifier, &forms[output]);
        system.outputs.extend(cell.as_atom());
    }
    simplifier.flush(&mut system);
    system
}

/// A state cell that holds `value`: a new one, unless `value` is one already.
fn commit<F: Field>(
    system: &mut System<F>,
    simplifier: &mut Simplifier<F>,
    value: &Form<F>,
) -> Form<F> {
    if value.as_atom().is_some_and(|atom| matches!(system.atoms[atom], Atom::Cell(_, None))) {
        return value.clone();
    }
    let cell = Form::atom(system.cell(Recipe::Value(value.clone()), None));
    simplifier.equate(system, "round", &cell, value);
    cell
}
