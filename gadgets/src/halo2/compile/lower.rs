//! From a program to a system of constraints.

use std::collections::{BTreeMap, BTreeSet};

use hashloom_native::Field;
use hashloom_native::builder::Swap;
use hashloom_native::internal::{self, Id, Op, Program};

use super::bar::{self, Options};
use super::linear::LinearCombination;
use super::simplify::Simplifier;
use super::system::{Generator, System};
use super::{Layout, glue};
use crate::compile::degree::reduce_degree;

/// The highest degree of a constraint, before its selector. With the selector that makes 6, and
/// the prover's domain does not double again until 10.
const DEGREE: usize = 5;

pub(crate) fn lower<F: Field>(program: &Program<F>, options: Options) -> System<F> {
    lower_after_swap(program, None, options)
}

/// With a `swap`, the system has one more input: the bit that exchanges the nodes before the program.
pub(crate) fn lower_after_swap<F: Field>(
    program: &Program<F>,
    swap: Option<Swap>,
    options: Options,
) -> System<F> {
    let program = reduce_degree(program, DEGREE, options.omission);
    let mut system = System::with_inputs(program.inputs + usize::from(swap.is_some()));
    let mut inputs: Vec<_> = (0..system.inputs).map(LinearCombination::variable).collect();
    if let Some(swap) = swap {
        let bit = inputs.pop().expect("the bit is the last input");
        let (left, right) = inputs[swap.start..swap.end()].split_at_mut(swap.words);
        glue::exchange(&mut system, &bit, left, right);
    }
    let mut simplifier = Simplifier::default();
    let mut combinations: Vec<LinearCombination<F>> = Vec::with_capacity(program.ops.len());
    let mut bar_outputs = Vec::new().into_iter();
    for (position, op) in program.ops.iter().enumerate() {
        let combination = match op {
            Op::Input => inputs[position].clone(),
            Op::Linear(terms, constant) => {
                let mut sum = LinearCombination::constant(*constant);
                terms.iter().for_each(|&(factor, id)| sum.add_scaled(factor, &combinations[id]));
                sum
            }
            Op::Mul(left, right) => system.product(&combinations[*left], &combinations[*right]),
            Op::Pow(base, exponent) => system.power(&combinations[*base], *exponent),
            Op::Materialize(value) => {
                materialize(&mut system, &mut simplifier, &combinations[*value])
            }
            Op::Hint(root, radicand) => LinearCombination::variable(
                system.cell(Generator::Root(combinations[*radicand].clone(), *root), None),
            ),
            Op::AssertEqual(_, power, radicand) => {
                let (power, radicand) = (&combinations[*power], &combinations[*radicand]);
                simplifier.equate(&mut system, "root", power, radicand);
                LinearCombination::constant(F::ZERO)
            }
            Op::Bar(words, bar) => {
                // Each split starts from a cell, so that its gates do not depend on what came before.
                let word =
                    |&id: &usize| materialize(&mut system, &mut simplifier, &combinations[id]);
                let cells: Vec<_> = words.iter().map(word).collect();
                words.iter().zip(cells).for_each(|(&id, cell)| combinations[id] = cell);
                let shape = internal::shape(bar);
                if options.layout == Layout::Compact {
                    // Its relations are in the cells that are now left behind.
                    std::mem::take(&mut simplifier).flush(&mut system);
                    let later = program.ops[position + 1..].iter().flat_map(Op::operands);
                    let live = later.chain(program.outputs.iter().copied());
                    let live = live.filter(|&id| id < position).collect();
                    let rows = bar::rows(&shape, options);
                    bring_down(&mut system, &mut combinations, words, &live, rows);
                }
                let cells: Vec<_> = words.iter().map(|&id| combinations[id].clone()).collect();
                bar_outputs = bar::bar(&mut system, &cells, &shape, options).into_iter();
                bar_outputs.next().expect("a Bar has a word")
            }
            Op::BarOutput => bar_outputs.next().expect("a Bar has an output for each word"),
            _ => unreachable!("reducing the degree leaves no other operation"),
        };
        combinations.push(combination);
    }
    for &output in &program.outputs {
        let cell = materialize(&mut system, &mut simplifier, &combinations[output]);
        system.outputs.extend(cell.as_variable());
    }
    simplifier.flush(&mut system);
    system
}

/// A state cell that holds `value`: a new one, unless `value` is one already.
fn materialize<F: Field>(
    system: &mut System<F>,
    simplifier: &mut Simplifier<F>,
    value: &LinearCombination<F>,
) -> LinearCombination<F> {
    if value.as_variable().is_some_and(|variable| system.is_state_cell(variable)) {
        return value.clone();
    }
    let cell = LinearCombination::variable(system.cell(Generator::Value(value.clone()), None));
    simplifier.equate(system, "round", &cell, value);
    cell
}

/// Duplicates the state beside the splits that are about to be added, which take `rows` rows each.
///
/// Each of `words` comes to the last row of its own split, and the other cells of the `live` values
/// just above the last word. The gates of every Bar then have the same short rotations.
fn bring_down<F: Field>(
    system: &mut System<F>,
    combinations: &mut [LinearCombination<F>],
    words: &[Id],
    live: &BTreeSet<Id>,
    rows: usize,
) {
    let cell_of = |&id: &Id| combinations[id].as_variable().expect("a Bar's word has a cell");
    let word_cells: Vec<_> = words.iter().map(cell_of).collect();
    let read = live.iter().flat_map(|&id| combinations[id].terms.keys().copied());
    let others: BTreeSet<_> =
        read.filter(|&cell| system.is_state_cell(cell) && !word_cells.contains(&cell)).collect();

    let top = system.split_rows();
    let last_row = |split: usize| top + (split + 1) * rows - 1;
    let mut wanted: Vec<_> = (0..).map(last_row).zip(word_cells).collect();
    wanted.extend((0..last_row(words.len() - 1)).rev().zip(others.into_iter().rev()));
    wanted.sort_unstable();
    let duplicates: BTreeMap<_, _> =
        wanted.into_iter().map(|(row, cell)| (cell, system.duplicate(cell, row))).collect();

    for &id in live.iter().chain(words) {
        let terms = std::mem::take(&mut combinations[id].terms).into_iter();
        let renamed = terms.map(|(cell, factor)| (*duplicates.get(&cell).unwrap_or(&cell), factor));
        combinations[id].terms = renamed.collect();
    }
}
