//! Cells, the constraints on them, and how an honest prover fills them.

use hashloom_native::internal::limbs::{self, Limbs};
use hashloom_native::{Field, Root};

use super::bar::Split;
use super::form::{AtomId, Form};
use super::table::Table;

/// A column of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Lane {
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
pub(crate) struct Spot {
    pub(crate) lane: Lane,
    pub(crate) row: usize,
}

/// What an honest prover puts in a cell.
#[derive(Clone, Debug)]
pub(crate) enum Recipe<F> {
    Input,
    Value(Form<F>),
    Root(Form<F>, Root<F>),
    /// The top digit of the value in these radices. A `NextDigit` follows for each further one.
    Digits(Form<F>, Vec<u32>),
    /// Like `Digits`, of the first of these values that is not zero, less one.
    Margin(Vec<Form<F>>, Vec<u32>),
    NextDigit,
    /// The digit that a function makes of the value and of a position.
    Hint(Form<F>, fn(Limbs, usize) -> u32, usize),
    /// The image of a digit in the table of its lookup.
    Image(AtomId, Lookup),
    /// The previous flag while `gap` is zero, and otherwise zero.
    Flag {
        previous: Form<F>,
        gap: Form<F>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Atom<F> {
    /// A cell. State cells have no spot until the block is laid out.
    Cell(Recipe<F>, Option<Spot>),
    Product(Form<F>, Form<F>),
    Power(Form<F>, u64),
}

/// A form that must be zero.
#[derive(Clone, Debug)]
pub(crate) struct Constraint<F> {
    pub(crate) name: &'static str,
    pub(crate) form: Form<F>,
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
    pub(crate) fn digit_spot(self) -> Spot {
        Spot { lane: Lane::Digit { table: self.table, lookup: self.lookup }, row: self.row }
    }
}

/// One function's constraints.
#[derive(Clone, Debug, Default)]
pub(crate) struct System<F> {
    /// The inputs come first.
    pub(crate) atoms: Vec<Atom<F>>,
    pub(crate) inputs: usize,
    /// Each is a cell.
    pub(crate) outputs: Vec<AtomId>,
    pub(crate) constraints: Vec<Constraint<F>>,
    pub(crate) tables: Vec<Table>,
    pub(crate) lookups: Vec<Lookup>,
    /// The words that were split into digits.
    pub(crate) splits: Vec<Split<F>>,
}

impl<F: Field> System<F> {
    pub(crate) fn with_inputs(inputs: usize) -> Self {
        Self { atoms: vec![Atom::Cell(Recipe::Input, None); inputs], inputs, ..Self::default() }
    }

    fn push(&mut self, atom: Atom<F>) -> AtomId {
        self.atoms.push(atom);
        self.atoms.len() - 1
    }

    pub(crate) fn cell(&mut self, recipe: Recipe<F>, spot: Option<Spot>) -> AtomId {
        self.push(Atom::Cell(recipe, spot))
    }

    /// A cell for the image of `digit`, in the place where `lookup` reads it.
    pub(crate) fn image(&mut self, digit: AtomId, lookup: Lookup) -> AtomId {
        let lane = Lane::Image { table: lookup.table, lookup: lookup.lookup };
        self.cell(Recipe::Image(digit, lookup), Some(Spot { lane, row: lookup.row }))
    }

    /// The image of `digit` in a table, under a tag.
    pub(crate) fn look_up(&self, table: usize, tag: u32, digit: F) -> F {
        let image = self.tables[table].image(tag, digit.to_limbs()[0] as u32);
        F::from_limbs(image).expect("images are below p")
    }

    pub(crate) fn product(&mut self, left: &Form<F>, right: &Form<F>) -> Form<F> {
        match (left.terms.is_empty(), right.terms.is_empty()) {
            (true, _) => right * left.constant,
            (_, true) => left * right.constant,
            _ => Form::atom(self.push(Atom::Product(left.clone(), right.clone()))),
        }
    }

    pub(crate) fn power(&mut self, base: &Form<F>, exponent: u64) -> Form<F> {
        if base.terms.is_empty() {
            return Form::constant(base.constant.pow(exponent));
        }
        Form::atom(self.push(Atom::Power(base.clone(), exponent)))
    }

    pub(crate) fn assert_zero(&mut self, name: &'static str, form: Form<F>) {
        self.constraints.push(Constraint { name, form });
    }

    /// A new cell, constrained to hold `value`.
    pub(crate) fn commit(
        &mut self,
        name: &'static str,
        value: Form<F>,
        spot: Option<Spot>,
    ) -> AtomId {
        let cell = self.cell(Recipe::Value(value.clone()), spot);
        self.assert_zero(name, &value - &Form::atom(cell));
        cell
    }

    /// The rows that the splits take.
    pub(crate) fn split_rows(&self) -> usize {
        self.lookups.iter().map(|lookup| lookup.row + 1).max().unwrap_or(0)
    }

    /// The value of every atom. A cell in `overrides` takes that value, and the rest follow it.
    pub(crate) fn witness(&self, inputs: &[F], overrides: &[(AtomId, F)]) -> Vec<F> {
        let mut values: Vec<F> = Vec::with_capacity(self.atoms.len());
        let mut next_digits = Vec::new().into_iter();
        for (id, atom) in self.atoms.iter().enumerate() {
            let mut split = |value: F, radices| {
                next_digits = digits(value.to_limbs(), radices).into_iter();
                next_digits.next().unwrap_or_default()
            };
            let value = match atom {
                Atom::Product(left, right) => left.evaluate(&values) * right.evaluate(&values),
                Atom::Power(base, exponent) => base.evaluate(&values).pow(*exponent),
                Atom::Cell(Recipe::Input, _) => inputs[id],
                Atom::Cell(Recipe::Value(value), _) => value.evaluate(&values),
                Atom::Cell(Recipe::Root(radicand, root), _) => {
                    let mut word = [radicand.evaluate(&values)];
                    F::roots(&mut word, root);
                    word[0]
                }
                Atom::Cell(Recipe::Digits(value, radices), _) => {
                    split(value.evaluate(&values), radices)
                }
                Atom::Cell(Recipe::Margin(gaps, radices), _) => {
                    let first =
                        gaps.iter().map(|gap| gap.evaluate(&values)).find(|&gap| gap != F::ZERO);
                    split(first.unwrap_or_default() - F::ONE, radices)
                }
                Atom::Cell(Recipe::NextDigit, _) => next_digits.next().unwrap_or_default(),
                Atom::Cell(Recipe::Hint(value, hint, position), _) => {
                    hint(value.evaluate(&values).to_limbs(), *position).into()
                }
                Atom::Cell(Recipe::Image(digit, lookup), _) => {
                    self.look_up(lookup.table, lookup.tag, values[*digit])
                }
                Atom::Cell(Recipe::Flag { previous, gap }, _) => {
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
