//! Simplifying and folding must neither lose a constraint nor change one.

use std::collections::{HashMap, HashSet};

use hashloom_native::internal::{self, entries};
use hashloom_native::{Field, Instance, with_instance};

use crate::halo2::compile::Layout;
use crate::halo2::compile::bar::Options;
use crate::halo2::compile::block::Block;
use crate::halo2::compile::fold::{Gates, Number, Polynomial, Term};
use crate::halo2::compile::linear::LinearCombination;
use crate::halo2::compile::lower::lower;
use crate::halo2::compile::simplify::Echelon;
use crate::halo2::compile::system::{Generator, Position, Variable};

const SAMPLE: [&str; 10] = [
    "anemoi-bn254-t2",
    "arion-bn254-t3",
    "griffin-bn254-t3",
    "mimc7-bn254-t1",
    "poseidon-bn254-t3",
    "poseidon2-bn254-t4",
    "reinforced-concrete-bn254-t3",
    "rescue-prime-bn254-t3",
    "skyscraper2-bn254-t2",
    "skyscraper2-bn254-t4",
];

fn for_each_block(is_wanted: fn(&str) -> bool, mut check: impl FnMut(&dyn Checks, &str, Layout)) {
    fn block<F: Field>(instance: &Instance<F>, layout: Layout) -> Option<Box<dyn Checks>> {
        let fold = instance.compression(2).ok().and_then(|compression| compression.fold());
        let fold = fold.filter(|_| layout != Layout::Compact);
        let system =
            || lower(&internal::trace(instance, fold), Options { layout, ..Options::default() });
        (F::BITS > 64).then(|| Box::new(Block::new(system(), layout)) as _)
    }
    for entry in entries().filter(|entry| is_wanted(entry.name)) {
        // The compact layout takes the longest to find, and the packed one folds as the wide one does.
        let is_general = |it: &Layout| !matches!(it, Layout::Compact | Layout::Packed);
        let is_chosen = |it: &&Layout| is_general(it) || SAMPLE.contains(&entry.name);
        for &layout in Layout::ALL.iter().filter(is_chosen) {
            if let Some(block) = with_instance!(entry.instance, instance => block(instance, layout))
            {
                check(&*block, entry.name, layout);
            }
        }
    }
}

trait Checks {
    fn implies_every_definition(&self) -> bool;
    fn gates_equal_constraints(&self) -> bool;
    fn size(&self) -> [usize; 7];
}

impl<F: Field> Checks for Block<F> {
    /// Each computed cell's own equation is a combination of the constraints, and there is a
    /// constraint to spare for each root.
    fn implies_every_definition(&self) -> bool {
        let mut span = Echelon::default();
        let copies = self.system.duplicates.iter().map(|it| {
            &LinearCombination::variable(it.source) - &LinearCombination::variable(it.cell)
        });
        let constraints = self.system.constraints.iter().map(|it| it.combination.clone());
        let independent = constraints.chain(copies).all(|relation| span.insert(&relation));
        let is_implied = |combination: LinearCombination<F>| {
            span.reduce(&combination) == LinearCombination::constant(F::ZERO)
        };
        independent
            && self.system.variables.iter().enumerate().all(|(cell, variable)| match variable {
                Variable::Cell(Generator::Value(value), _) => {
                    is_implied(value - &LinearCombination::variable(cell))
                }
                Variable::Cell(Generator::Root(radicand, _), _) => {
                    (cell..self.system.variables.len())
                        .any(|power| is_implied(radicand - &LinearCombination::variable(power)))
                }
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
        let cells: HashMap<Position, F> =
            self.cells().map(|(cell, position)| (position, values[cell])).collect();

        let mut expected: Vec<_> = self
            .system
            .constraints
            .iter()
            .map(|it| it.combination.evaluate(&values).to_limbs())
            .collect();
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

    /// Rows, state columns, columns with copies, gates, selectors, fixed columns, and work.
    fn size(&self) -> [usize; 7] {
        let ports = self.cells().filter(|&(cell, _)| self.is_port(cell));
        let copied: HashSet<_> = ports.map(|(_, position)| position.column).collect();
        let Gates { gates, selectors, columns, cost, .. } = &self.gates;
        [self.rows, self.width, copied.len(), gates.len(), selectors.len(), columns.len(), *cost]
    }
}

fn evaluate<F: Field>(
    polynomial: &Polynomial,
    numbers: &[F],
    cells: &HashMap<Position, F>,
    row: usize,
) -> F {
    let inner = |polynomial| evaluate(polynomial, numbers, cells, row);
    polynomial.terms.iter().fold(numbers[polynomial.constant], |sum, (coefficient, term)| {
        let value = match term {
            &Term::Cell(column, rotation) => {
                cells[&Position { column, row: (row as i32 + rotation) as usize }]
            }
            Term::Product(left, right) => inner(left) * inner(right),
            Term::Power(base, exponent) => inner(base).pow(*exponent),
        };
        sum + numbers[*coefficient] * value
    })
}

#[test]
fn simplifying_and_folding_keep_every_constraint() {
    let is_swept = |name: &str| hashloom_vectors::runs_in_circuits(name) || SAMPLE.contains(&name);
    for_each_block(is_swept, |block, name, layout| {
        assert!(block.implies_every_definition(), "{name}, {layout:?}: a constraint is lost");
        assert!(block.gates_equal_constraints(), "{name}, {layout:?}: a constraint is changed");
    });
}

/// Whether the instance is one of the first release, over which the sizes were added up.
fn was_released(name: &str) -> bool {
    match name.rsplit_once("-t").unwrap() {
        ("poseidon-bn254", width) => ["2", "3", "4", "5", "9", "17"].contains(&width),
        ("poseidon2-bn254", width) => ["2", "3", "4"].contains(&width),
        (family, _) => {
            let later = ["-dusk-", "-filecoin-", "-gnark-", "-midnight-", "-mina-", "-stellar-"];
            !later.iter().any(|maker| family.contains(maker))
        }
    }
}

/// Another shape is another verifying key, under which stored proofs fail.
#[test]
fn the_sizes_of_the_catalogues_blocks_are_pinned() {
    let mut totals = [[0; 7]; 5];
    for_each_block(was_released, |block, _, layout| {
        totals[layout as usize].iter_mut().zip(block.size()).for_each(|(total, n)| *total += n);
    });
    assert_eq!(
        totals,
        [
            [7359, 359, 345, 2635, 1280, 651, 171032],
            [2165, 763, 482, 3242, 1090, 1020, 226141],
            [1062, 3874, 541, 5146, 814, 364, 416538],
            [729, 25, 25, 147, 69, 31, 5839],
            [23, 480, 57, 577, 30, 45, 29608]
        ]
    );
}
