//! Simplifying and folding must neither lose a constraint nor change one.

use std::collections::HashMap;

use hashloom_native::{Field, Instance, instances, with_instance};

use crate::plonkish::Layout;
use crate::plonkish::bar::Options;
use crate::plonkish::block::Block;
use crate::plonkish::fold::{Number, Polynomial, Term};
use crate::plonkish::form::Form;
use crate::plonkish::lower::lower;
use crate::plonkish::simplify::Echelon;
use crate::plonkish::system::{Atom, Recipe, Spot};

fn for_each_block(check: impl Fn(&dyn Checks, &str)) {
    fn block<F: Field>(instance: &Instance<F>, layout: Layout) -> Option<Box<dyn Checks>> {
        let fold = instance.compression(2).ok().and_then(|compression| compression.fold());
        let system = || lower(&instance.trace(fold), Options { layout, ..Options::default() });
        (F::BITS > 64).then(|| Box::new(Block::new(system(), layout)) as _)
    }
    for entry in instances::all() {
        for &layout in Layout::ALL {
            if let Some(block) = with_instance!(entry.instance, instance => block(instance, layout))
            {
                check(&*block, &format!("{}, {layout:?}", entry.name));
            }
        }
    }
}

trait Checks {
    fn implies_every_definition(&self) -> bool;
    fn gates_equal_constraints(&self) -> bool;
}

impl<F: Field> Checks for Block<F> {
    /// Each computed cell's own equation is a combination of the constraints, and there is a
    /// constraint to spare for each root.
    fn implies_every_definition(&self) -> bool {
        let mut span = Echelon::default();
        let independent = self.system.constraints.iter().all(|it| span.insert(&it.form));
        let is_implied = |form: Form<F>| span.reduce(&form) == Form::constant(F::ZERO);
        independent
            && self.system.atoms.iter().enumerate().all(|(cell, atom)| match atom {
                Atom::Cell(Recipe::Value(value), _) => is_implied(value - &Form::atom(cell)),
                Atom::Cell(Recipe::Root(radicand, _), _) => (cell..self.system.atoms.len())
                    .any(|power| is_implied(radicand - &Form::atom(power))),
                _ => true,
            })
    }

    /// On cells that satisfy nothing, the gates take exactly the values that the constraints take.
    fn gates_equal_constraints(&self) -> bool {
        let junk: Vec<_> = self
            .cells()
            .map(|(cell, _)| (cell, F::from(7).pow(1000 + cell as u64).square() + F::ONE))
            .collect();
        let values = self.system.witness(&vec![F::ZERO; self.system.inputs], &junk);
        let cells: HashMap<Spot, F> =
            self.cells().map(|(cell, spot)| (spot, values[cell])).collect();

        let mut expected: Vec<_> =
            self.system.constraints.iter().map(|it| it.form.evaluate(&values).to_limbs()).collect();
        let mut found = Vec::new();
        for gate in &self.gates.gates {
            for &row in &self.gates.selectors[gate.selector] {
                let number = |number: &Number<F>| match *number {
                    Number::Constant(value) => value,
                    Number::Column(column) => self.gates.columns[column][&row],
                };
                let numbers: Vec<F> = gate.numbers.iter().map(number).collect();
                found.push(evaluate(&gate.polynomial, &numbers, &cells, row).to_limbs());
            }
        }
        expected.sort_unstable();
        found.sort_unstable();
        cells.len() == junk.len() && expected == found
    }
}

fn evaluate<F: Field>(
    polynomial: &Polynomial,
    numbers: &[F],
    cells: &HashMap<Spot, F>,
    row: usize,
) -> F {
    let inner = |polynomial| evaluate(polynomial, numbers, cells, row);
    polynomial.terms.iter().fold(numbers[polynomial.constant], |sum, (coefficient, term)| {
        let value = match term {
            &Term::Cell(lane, rotation) => {
                cells[&Spot { lane, row: (row as i32 + rotation) as usize }]
            }
            Term::Product(left, right) => inner(left) * inner(right),
            Term::Power(base, exponent) => inner(base).pow(*exponent),
        };
        sum + numbers[*coefficient] * value
    })
}

#[test]
fn simplifying_and_folding_keep_every_constraint() {
    for_each_block(|block, name| {
        assert!(block.implies_every_definition(), "{name}: simplifying lost a constraint");
        assert!(block.gates_equal_constraints(), "{name}: folding changed a constraint");
    });
}
