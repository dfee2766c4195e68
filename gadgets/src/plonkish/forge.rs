//! A cheating prover, for the audit.

use hashloom_native::Field;
use hashloom_native::internal::limbs;

use super::bar::Split;
use super::block::Block;
use super::form::AtomId;
use super::system::{self, Atom, Recipe};
use crate::cheat::Trick;

/// A departure from the honest witness, in one region.
#[derive(Clone, Debug)]
pub struct Forgery<F> {
    /// Its kind.
    pub trick: Trick,
    /// What it changes.
    pub target: String,
    /// The region, counted from the chip's first.
    region: usize,
    overrides: Vec<(AtomId, F)>,
}

/// Stands between a chip and its witness.
#[derive(Clone, Debug, Default)]
pub struct Cheat<F> {
    /// How many regions the chip has filled.
    pub regions: usize,
    /// How many constraints those regions have.
    pub constraints: usize,
    /// How many lookups they have.
    pub lookups: usize,
    /// If there is a list here, it collects every forgery that those regions are open to.
    pub survey: Option<Vec<Forgery<F>>>,
    /// The forgery to commit.
    pub forgery: Option<Forgery<F>>,
}

impl<F: Field> Cheat<F> {
    /// Takes note of a region that the chip has filled.
    pub(crate) fn count(&mut self, block: &Block<F>) {
        self.regions += 1;
        self.constraints += block.system.constraints.len();
        self.lookups += block.system.lookups.len();
    }

    /// The witness of the chip's next region. Other values in inputs that are `free` would be no
    /// forgery, but another statement.
    pub(crate) fn witness(&mut self, block: &Block<F>, inputs: &[F], free: bool) -> Vec<F> {
        let region = self.regions;
        let mut values = block.system.witness(inputs, &[]);
        if let Some(found) = &mut self.survey {
            Survey { block, honest: &values, region, found }.run(free);
        }
        match self.forgery.as_ref().filter(|forgery| forgery.region == region) {
            Some(Forgery { trick: Trick::Cell, overrides, .. }) => {
                overrides.iter().for_each(|&(cell, value)| values[cell] = value);
                values
            }
            Some(forgery) => block.system.witness(inputs, &forgery.overrides),
            None => values,
        }
    }
}

struct Survey<'a, F> {
    block: &'a Block<F>,
    honest: &'a [F],
    region: usize,
    found: &'a mut Vec<Forgery<F>>,
}

impl<F: Field> Survey<'_, F> {
    fn offer(&mut self, trick: Trick, target: String, overrides: Vec<(AtomId, F)>) {
        let region = self.region;
        self.found.push(Forgery {
            trick,
            target: format!("region {region}, {target}"),
            region,
            overrides,
        });
    }

    fn run(&mut self, inputs_are_free: bool) {
        let system = &self.block.system;
        for (cell, spot) in self.block.cells() {
            let Atom::Cell(recipe, _) = &system.atoms[cell] else { continue };
            let trick = match recipe {
                Recipe::Input if inputs_are_free => continue,
                Recipe::Input => Trick::Input,
                Recipe::Value(_) => Trick::Commitment,
                Recipe::Root(..) => Trick::Root,
                Recipe::Digits(..) | Recipe::NextDigit => Trick::Digit,
                Recipe::Image(..) => Trick::Image,
                Recipe::Flag { .. } => Trick::Flag,
            };
            let target = format!("row {} of {:?}", spot.row, spot.lane);
            let raised = vec![(cell, self.honest[cell] + F::ONE)];
            self.offer(Trick::Cell, target.clone(), raised.clone());
            self.offer(trick, target, raised);
        }
        for (index, split) in system.splits.iter().enumerate() {
            self.borrow_digits(index, split);
            self.wrap_digits(index, split);
        }
    }

    /// (w − 1, w′ + radix) has the value of (w, w′).
    fn borrow_digits(&mut self, index: usize, split: &Split<F>) {
        for (place, pair) in split.digits.windows(2).enumerate() {
            let (upper, lower, radix) = (pair[0], pair[1], F::from(split.radices[place + 1]));
            let overrides =
                vec![(upper, self.honest[upper] - F::ONE), (lower, self.honest[lower] + radix)];
            self.offer(Trick::BorrowedDigit, format!("split {index}, digit {place}"), overrides);
        }
    }

    /// The digits of x + k·p, for every k that they can hold, with every story about them.
    fn wrap_digits(&mut self, index: usize, split: &Split<F>) {
        let mut integer = split.word.evaluate(self.honest).to_limbs();
        for k in 1.. {
            let (sum, carry) = limbs::add(&integer, &F::MODULUS);
            let digits = system::digits::<F>(sum, &split.radices);
            if carry || digits[0].to_limbs()[0] >= split.radices[0].into() {
                return;
            }
            integer = sum;
            let wrapped: Vec<_> = split.digits.iter().copied().zip(digits).collect();
            let target = format!("split {index}, x + {k}p");
            self.offer(Trick::WrappedDigits, target.clone(), wrapped.clone());
            if split.flags.is_empty() {
                continue;
            }

            let mut offer = |story: String, more: Vec<(AtomId, F)>| {
                self.offer(
                    Trick::WrappedFlags,
                    format!("{target}, {story}"),
                    [wrapped.clone(), more].concat(),
                );
            };
            offer(
                "a margin of zero".into(),
                split.margin_digits.iter().map(|&cell| (cell, F::ZERO)).collect(),
            );
            for fall in 0..=split.flags.len() {
                let flag = |(limb, &cell)| (cell, F::from(u32::from(limb < fall)));
                offer(
                    format!("flags falling at limb {fall}"),
                    split.flags.iter().enumerate().map(flag).collect(),
                );
            }
            // With every flag at z, the margin is (1 − z)·first + z·last, which some z makes zero.
            let values =
                self.block.system.witness(&self.honest[..self.block.system.inputs], &wrapped);
            let [first, last] =
                [0, split.flags.len()].map(|limb| split.margins[limb].evaluate(&values));
            if let Some(inverse) = (first - last).invert() {
                let flags = split.flags.iter().map(|&cell| (cell, first * inverse));
                let overrides = wrapped.iter().copied().chain(flags).collect();
                self.offer(
                    Trick::WrappedFlags,
                    format!("{target}, flags that are no bits"),
                    overrides,
                );
            }
        }
    }
}
