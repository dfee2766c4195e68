//! Cells, the constraints on them, and how an honest prover fills them.

use std::ops::Range;

use hashloom_native::internal::limbs::{self, Limbs};
use hashloom_native::{Field, Root};

use super::linear::{LinearCombination, VariableId};
use super::table::Table;

/// A column of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum LocalColumn {
    /// A column of state cells.
    State(usize),
    /// A column of a Bar's flags or running sums.
    Running(usize),
    /// The digit that one lookup checks against a table of the system.
    Digit { table: usize, lookup: usize },
    /// That digit's image.
    Image { table: usize, lookup: usize },
}

/// Where a cell lies in its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub(crate) column: LocalColumn,
    pub(crate) row: usize,
}

/// What an honest prover puts in a cell.
#[derive(Clone, Debug)]
pub(crate) enum Generator<F> {
    Input,
    Value(LinearCombination<F>),
    Root(LinearCombination<F>, Root<F>),
    /// The inverse of the value, or zero.
    Inverse(LinearCombination<F>),
    /// The top digit of the value in these radices. A `NextDigit` follows for each further one.
    Digits(LinearCombination<F>, Vec<u32>),
    /// Like `Digits`, of the first of these values that is not zero, less one.
    Margin(Vec<LinearCombination<F>>, Vec<u32>),
    NextDigit,
    /// The digit that a function makes of the value and of a position.
    Hint(LinearCombination<F>, fn(Limbs, usize) -> u32, usize),
    /// The image of a digit in the table of its lookup.
    Image(VariableId, Lookup),
    /// The previous flag while `gap` is zero, and otherwise zero.
    Flag {
        previous: LinearCombination<F>,
        gap: LinearCombination<F>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Variable<F> {
    /// A cell. State cells have no position until the block is laid out.
    Cell(Generator<F>, Option<Position>),
    Product(LinearCombination<F>, LinearCombination<F>),
    Power(LinearCombination<F>, u64),
}

/// A combination that must be zero.
#[derive(Clone, Debug)]
pub(crate) struct Constraint<F> {
    pub(crate) name: &'static str,
    pub(crate) combination: LinearCombination<F>,
}

/// That the digit and the image on one row of one lookup are in its table, under this tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lookup {
    pub(crate) table: usize,
    pub(crate) lookup: usize,
    pub(crate) row: usize,
    pub(crate) tag: u32,
}

impl Lookup {
    pub(crate) fn digit_position(self) -> Position {
        Position {
            column: LocalColumn::Digit { table: self.table, lookup: self.lookup },
            row: self.row,
        }
    }
}

/// Where some limbs lie.
#[derive(Clone, Copy, Debug)]
pub(super) enum Frame {
    /// One a row, from this row on.
    Stacked(usize),
    /// Side by side in a row, from a lookup on.
    Flat { row: usize, lookup: usize },
}

/// The cells of one word's split.
#[derive(Clone, Debug)]
pub(crate) struct Split<F> {
    pub(crate) word: LinearCombination<F>,
    pub(crate) radices: Vec<u32>,
    /// Which digits make each limb. No limb straddles the Bar's rotation.
    pub(crate) limbs: Vec<Range<usize>>,
    pub(super) frame: Frame,
    pub(crate) digits: Vec<VariableId>,
    pub(crate) images: Vec<VariableId>,
    /// One for each limb but the last.
    pub(crate) flags: Vec<VariableId>,
    /// P − W for each limb.
    pub(crate) gaps: Vec<LinearCombination<F>>,
    /// The digits of the first gap that is not zero, less one.
    pub(crate) margin: Vec<VariableId>,
    pub(crate) margin_radices: Vec<u32>,
}

/// A cell that brings an older one close to the gates that read it, in place of a long rotation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Duplicate {
    pub(crate) cell: VariableId,
    pub(crate) source: VariableId,
    /// The row that it takes, unless older state cells have got further.
    pub(super) row: usize,
}

/// One function's constraints.
#[derive(Clone, Debug, Default)]
pub(crate) struct System<F> {
    /// The inputs come first.
    pub(crate) variables: Vec<Variable<F>>,
    pub(crate) inputs: usize,
    /// Each is a cell.
    pub(crate) outputs: Vec<VariableId>,
    pub(crate) constraints: Vec<Constraint<F>>,
    pub(crate) tables: Vec<Table>,
    pub(crate) lookups: Vec<Lookup>,
    /// The words that were split into digits.
    pub(crate) splits: Vec<Split<F>>,
    /// State cells that a copy constraint ties to older ones.
    pub(crate) duplicates: Vec<Duplicate>,
}

impl<F: Field> System<F> {
    pub(crate) fn with_inputs(inputs: usize) -> Self {
        Self {
            variables: vec![Variable::Cell(Generator::Input, None); inputs],
            inputs,
            ..Self::default()
        }
    }

    fn push(&mut self, variable: Variable<F>) -> VariableId {
        self.variables.push(variable);
        self.variables.len() - 1
    }

    pub(crate) fn cell(
        &mut self,
        generator: Generator<F>,
        position: Option<Position>,
    ) -> VariableId {
        self.push(Variable::Cell(generator, position))
    }

    /// A cell for the image of `digit`, in the place where `lookup` reads it.
    pub(crate) fn image(&mut self, digit: VariableId, lookup: Lookup) -> VariableId {
        let column = LocalColumn::Image { table: lookup.table, lookup: lookup.lookup };
        self.cell(Generator::Image(digit, lookup), Some(Position { column, row: lookup.row }))
    }

    /// The image of `digit` in a table, under a tag.
    pub(crate) fn look_up(&self, table: usize, tag: u32, digit: F) -> F {
        let image = self.tables[table].image(tag, digit.to_limbs()[0] as u32);
        F::from_limbs(image).expect("images are below p")
    }

    pub(crate) fn product(
        &mut self,
        left: &LinearCombination<F>,
        right: &LinearCombination<F>,
    ) -> LinearCombination<F> {
        match (left.terms.is_empty(), right.terms.is_empty()) {
            (true, _) => right * left.constant,
            (_, true) => left * right.constant,
            _ => LinearCombination::variable(
                self.push(Variable::Product(left.clone(), right.clone())),
            ),
        }
    }

    pub(crate) fn power(
        &mut self,
        base: &LinearCombination<F>,
        exponent: u64,
    ) -> LinearCombination<F> {
        if base.terms.is_empty() {
            return LinearCombination::constant(base.constant.pow(exponent));
        }
        LinearCombination::variable(self.push(Variable::Power(base.clone(), exponent)))
    }

    pub(crate) fn assert_zero(&mut self, name: &'static str, combination: LinearCombination<F>) {
        self.constraints.push(Constraint { name, combination });
    }

    /// A new cell, constrained to hold `value`.
    pub(crate) fn materialize(
        &mut self,
        name: &'static str,
        value: LinearCombination<F>,
        position: Option<Position>,
    ) -> VariableId {
        let cell = self.cell(Generator::Value(value.clone()), position);
        self.assert_zero(name, &value - &LinearCombination::variable(cell));
        cell
    }

    /// A new state cell for `row`, which is tied to the cell `source`.
    pub(super) fn duplicate(&mut self, source: VariableId, row: usize) -> VariableId {
        let cell = self.cell(Generator::Value(LinearCombination::variable(source)), None);
        self.duplicates.push(Duplicate { cell, source, row });
        cell
    }

    /// The place of each variable that is a cell but no state cell.
    pub(super) fn given_positions(&self) -> Vec<Option<Position>> {
        let given = |variable: &Variable<F>| {
            if let Variable::Cell(_, position) = variable { *position } else { None }
        };
        self.variables.iter().map(given).collect()
    }

    pub(super) fn is_state_cell(&self, variable: VariableId) -> bool {
        matches!(self.variables[variable], Variable::Cell(_, None))
    }

    /// The newest cell that `combination` reads, directly or in a product.
    pub(super) fn newest_cell(&self, combination: &LinearCombination<F>) -> Option<VariableId> {
        let within = |&variable: &VariableId| match &self.variables[variable] {
            Variable::Cell(..) => Some(variable),
            Variable::Product(left, right) => self.newest_cell(left).max(self.newest_cell(right)),
            Variable::Power(base, _) => self.newest_cell(base),
        };
        combination.terms.keys().filter_map(within).max()
    }

    /// The rows that the splits take.
    pub(crate) fn split_rows(&self) -> usize {
        self.lookups.iter().map(|lookup| lookup.row + 1).max().unwrap_or(0)
    }

    /// The value of every variable. A cell in `overrides` takes that value, and the rest follow it.
    pub(crate) fn witness(&self, inputs: &[F], overrides: &[(VariableId, F)]) -> Vec<F> {
        let mut values: Vec<F> = Vec::with_capacity(self.variables.len());
        let mut next_digits = Vec::new().into_iter();
        for (id, variable) in self.variables.iter().enumerate() {
            let mut split = |value: F, radices| {
                next_digits = digits(value.to_limbs(), radices).into_iter();
                next_digits.next().unwrap_or_default()
            };
            let value = match variable {
                Variable::Product(left, right) => left.evaluate(&values) * right.evaluate(&values),
                Variable::Power(base, exponent) => base.evaluate(&values).pow(*exponent),
                Variable::Cell(Generator::Input, _) => inputs[id],
                Variable::Cell(Generator::Value(value), _) => value.evaluate(&values),
                Variable::Cell(Generator::Root(radicand, root), _) => {
                    let mut word = [radicand.evaluate(&values)];
                    F::roots(&mut word, root);
                    word[0]
                }
                Variable::Cell(Generator::Inverse(value), _) => {
                    value.evaluate(&values).invert_or_zero()
                }
                Variable::Cell(Generator::Digits(value, radices), _) => {
                    split(value.evaluate(&values), radices)
                }
                Variable::Cell(Generator::Margin(gaps, radices), _) => {
                    let first =
                        gaps.iter().map(|gap| gap.evaluate(&values)).find(|&gap| gap != F::ZERO);
                    split(first.unwrap_or_default() - F::ONE, radices)
                }
                Variable::Cell(Generator::NextDigit, _) => next_digits.next().unwrap_or_default(),
                Variable::Cell(Generator::Hint(value, hint, position), _) => {
                    hint(value.evaluate(&values).to_limbs(), *position).into()
                }
                Variable::Cell(Generator::Image(digit, lookup), _) => {
                    self.look_up(lookup.table, lookup.tag, values[*digit])
                }
                Variable::Cell(Generator::Flag { previous, gap }, _) => {
                    let is_level = gap.evaluate(&values) == F::ZERO;
                    if is_level { previous.evaluate(&values) } else { F::ZERO }
                }
            };
            let forged = overrides.iter().rfind(|&&(cell, _)| cell == id);
            values.push(forged.map_or(value, |&(_, forged)| forged));
        }
        values
    }
}

/// The digits of `integer`, most significant first. The top one takes all that the others leave,
/// even if that reaches its radix. `integer` over the other radices must be below p.
pub(crate) fn digits<F: Field>(mut integer: Limbs, radices: &[u32]) -> Vec<F> {
    let mut digits = vec![F::ZERO; radices.len()];
    for (digit, &radix) in digits.iter_mut().zip(radices).skip(1).rev() {
        *digit = (limbs::div_rem_small(&mut integer, radix.into()) as u32).into();
    }
    digits[0] = F::from_limbs(integer).expect("the quotient is below p");
    digits
}
