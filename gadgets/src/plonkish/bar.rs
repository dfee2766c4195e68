//! Bars: the canonical split of a word into digits, and the way back from their images.
//!
//! A split takes one row for each limb, a group of digits, from the top limb down. Let W be a row's
//! limb and P the same limb of p. The digits make an integer below p exactly if, on the first row
//! where W ≠ P, the margin P − 1 − W is not negative. A flag e is 1 on the rows before that one and
//! 0 from there on. One more row, above the others, holds the margin's digits.
//!
//! | on each limb's row | so that |
//! |---|---|
//! | e·(e − e′) = 0 | the flags fall from 1, above the first row, to 0, on the last, in one step |
//! | e·(W − P) = 0 | the limbs before that step are those of p |
//! | d = d′ − (e′ − e)·(P − 1 − W) | the margin at the step is d above the first row, as d ends at 0 |
//! | a = radix·a′ + W | the digits make the word, which a ends at |
//!
//! A prime marks the row above. Lookups hold every digit, the margin's too, below its radix. Limbs
//! have at most 128 bits, so a negative margin cannot wrap round p into that range.

use std::ops::Range;

use hashloom_native::Field;
use hashloom_native::internal::BarShape;

use super::Layout;
use super::form::{AtomId, Form};
use super::system::{self, Lane, Lookup, Recipe, Spot, System};
use super::table::Table;
use crate::cheat::Omission;

const FLAG: Lane = Lane::Running(0);
const MARGIN: Lane = Lane::Running(1);
const WORD: Lane = Lane::Running(2);
const IMAGE: Lane = Lane::Running(3);

/// The choices that shape a system.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) layout: Layout,
    pub(crate) pair_bytes: bool,
    pub(crate) omission: Option<Omission>,
}

/// The cells of one word's split.
#[derive(Clone, Debug)]
pub(crate) struct Split<F> {
    pub(crate) word: Form<F>,
    pub(crate) radices: Vec<u32>,
    /// Which digits make each limb. No limb straddles the Bar's rotation.
    pub(crate) limbs: Vec<Range<usize>>,
    /// The row of the top limb.
    first_row: usize,
    pub(crate) digits: Vec<AtomId>,
    pub(crate) images: Vec<AtomId>,
    /// One for each limb but the last.
    pub(crate) flags: Vec<AtomId>,
    /// P − 1 − W for each limb.
    pub(crate) margins: Vec<Form<F>>,
    pub(crate) margin_digits: Vec<AtomId>,
}

/// Adds a Bar on `words`, and returns its outputs.
pub(crate) fn bar<F: Field>(
    system: &mut System<F>,
    words: &[Form<F>],
    shape: &BarShape,
    options: Options,
) -> Vec<Form<F>> {
    let (radices, rotation) = Table::new(shape, options.pair_bytes).regroup(shape);
    let mut parts = Vec::new();
    for word in words {
        let split = split(system, word, shape, options);
        let head = split.join_images(system, 0..rotation);
        parts.push((head, split.join_images(system, rotation..radices.len())));
    }
    // Each output is the tail of its own word, then the head of the next.
    let shift = weight::<F>(&radices[..rotation]);
    (0..words.len()).map(|i| &(&parts[i].1 * shift) + &parts[(i + 1) % words.len()].0).collect()
}

/// Adds the canonical digits of `word`, and their images.
pub(crate) fn split<F: Field>(
    system: &mut System<F>,
    word: &Form<F>,
    shape: &BarShape,
    options: Options,
) -> Split<F> {
    let table = Table::new(shape, options.pair_bytes);
    let (radices, rotation) = table.regroup(shape);
    let per_row = options.layout.digits_per_row();
    let margin_radices = vec![table.largest_radix(); per_row];
    let table = system.tables.iter().position(|known| *known == table).unwrap_or_else(|| {
        system.tables.push(table);
        system.tables.len() - 1
    });

    let limbs_of = |part: Range<usize>| {
        part.clone().step_by(per_row).map(move |start| start..part.end.min(start + per_row))
    };
    let limbs: Vec<_> = limbs_of(0..rotation).chain(limbs_of(rotation..radices.len())).collect();
    let margin_row = system.split_rows();
    let first_row = margin_row + 1;
    let (digits, images) = look_up(system, table, word, &radices, &limbs, first_row);
    let (flags, margins, margin_digits) = Default::default();
    let word = word.clone();
    let mut split =
        Split { word, radices, limbs, first_row, digits, images, flags, margins, margin_digits };

    split.assert_digits_make_word(system);
    if options.omission != Some(Omission::Canonicity) {
        let steps = split.flag_first_difference(system);
        let margin = steps.iter().fold(Form::constant(F::ZERO), |sum, step| &sum + step);
        let one_row = std::iter::once(0..per_row).collect::<Vec<_>>();
        (split.margin_digits, _) =
            look_up(system, table, &margin, &margin_radices, &one_row, margin_row);
        split.assert_margin(system, join(&split.margin_digits, &margin_radices), &steps);
    }
    system.splits.push(split.clone());
    split
}

impl<F: Field> Split<F> {
    fn spot(&self, lane: Lane, limb: usize) -> Option<Spot> {
        Some(Spot { lane, row: self.first_row + limb })
    }

    /// `sum` with one more limb of `cells` at its bottom.
    fn append(&self, sum: &Form<F>, cells: &[AtomId], limb: usize) -> Form<F> {
        let limb = self.limbs[limb].clone();
        let radices = &self.radices[limb.clone()];
        &(sum * weight(radices)) + &join(&cells[limb], radices)
    }

    fn assert_digits_make_word(&self, system: &mut System<F>) {
        const NAME: &str = "the digits make the word";
        let last = self.limbs.len() - 1;
        let sum = (0..last).fold(Form::constant(F::ZERO), |sum, limb| {
            let sum = self.append(&sum, &self.digits, limb);
            Form::atom(system.commit(NAME, sum, self.spot(WORD, limb)))
        });
        system.assert_zero(NAME, &self.append(&sum, &self.digits, last) - &self.word);
    }

    /// The number that the images of these digits make.
    fn join_images(&self, system: &mut System<F>, digits: Range<usize>) -> Form<F> {
        let limbs = (0..self.limbs.len()).filter(|&limb| digits.contains(&self.limbs[limb].start));
        limbs.fold(Form::constant(F::ZERO), |sum, limb| {
            let sum = self.append(&sum, &self.images, limb);
            Form::atom(system.commit("the images make the output", sum, self.spot(IMAGE, limb)))
        })
    }

    /// Adds the flags. Returns (e′ − e)·(P − 1 − W) for each limb, of which one is the margin.
    fn flag_first_difference(&mut self, system: &mut System<F>) -> Vec<Form<F>> {
        let modulus = system::digits::<F>(F::MODULUS, &self.radices);
        let mut previous = Form::constant(F::ONE);
        let mut steps = Vec::new();
        for (index, limb) in self.limbs.iter().enumerate() {
            let radices = &self.radices[limb.clone()];
            let digits_of_p = modulus[limb.clone()].iter().zip(radices);
            let limb_of_p =
                digits_of_p.fold(F::ZERO, |sum, (&digit, &radix)| sum.times(radix) + digit);
            let gap = &Form::constant(limb_of_p) - &join(&self.digits[limb.clone()], radices);

            let mut flag = Form::constant(F::ZERO);
            if index + 1 < self.limbs.len() {
                let recipe = Recipe::Flag { previous: previous.clone(), gap: gap.clone() };
                self.flags.push(system.cell(recipe, self.spot(FLAG, index)));
                flag = Form::atom(self.flags[index]);
                let rise = system.product(&flag, &(&flag - &previous));
                system.assert_zero("the flags only fall", rise);
                let flagged_gap = system.product(&flag, &gap);
                system.assert_zero("flagged limbs are those of p", flagged_gap);
            }
            self.margins.push(&gap - &Form::constant(F::ONE));
            steps.push(system.product(&(&previous - &flag), &self.margins[index]));
            previous = flag;
        }
        steps
    }

    /// Constrains `checked`, which is known to be in range, to be the sum of `steps`.
    fn assert_margin(&self, system: &mut System<F>, checked: Form<F>, steps: &[Form<F>]) {
        const NAME: &str = "the margin below p is in range";
        let last = steps.len() - 1;
        let rest = (0..last).fold(checked, |rest, limb| {
            Form::atom(system.commit(NAME, &rest - &steps[limb], self.spot(MARGIN, limb)))
        });
        system.assert_zero(NAME, &rest - &steps[last]);
    }
}

/// Adds cells for the digits of `value` and for their images, one limb a row, and looks them up.
/// Nothing here ties the digits to `value`.
fn look_up<F: Field>(
    system: &mut System<F>,
    table: usize,
    value: &Form<F>,
    radices: &[u32],
    limbs: &[Range<usize>],
    first_row: usize,
) -> (Vec<AtomId>, Vec<AtomId>) {
    let mut lookups = Vec::new();
    for (row, limb) in (first_row..).zip(limbs) {
        let on_row = radices[limb.clone()].iter().enumerate();
        lookups.extend(on_row.map(|(lookup, &radix)| Lookup { table, lookup, row, radix }));
    }
    let mut recipe = Some(Recipe::Digits(value.clone(), radices.to_vec()));
    let mut digit = |&Lookup { lookup, row, .. }| {
        let spot = Spot { lane: Lane::Digit { table, lookup }, row };
        system.cell(recipe.take().unwrap_or(Recipe::NextDigit), Some(spot))
    };
    let digits: Vec<AtomId> = lookups.iter().map(&mut digit).collect();
    let image = |(&Lookup { lookup, row, .. }, &digit)| {
        let spot = Spot { lane: Lane::Image { table, lookup }, row };
        system.cell(Recipe::Image(digit, table), Some(spot))
    };
    let images = lookups.iter().zip(&digits).map(image).collect();
    system.lookups.extend(lookups);
    (digits, images)
}

/// The number with these cells as its digits, most significant first.
fn join<F: Field>(cells: &[AtomId], radices: &[u32]) -> Form<F> {
    let digits = cells.iter().zip(radices);
    digits.fold(Form::constant(F::ZERO), |sum, (&cell, &radix)| {
        &(&sum * F::from(radix)) + &Form::atom(cell)
    })
}

/// The product of the radices.
fn weight<F: Field>(radices: &[u32]) -> F {
    radices.iter().fold(F::ONE, |product, &radix| product.times(radix))
}
