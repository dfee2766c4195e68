//! Bars: the canonical split of a word into digits, and the way back from their images.
//!
//! A split takes one row for each limb, a group of digits, from the top limb down. Let W be a row's
//! limb, P the same limb of p, and P − W its gap. The digits make an integer below p exactly if the
//! first gap that is not zero is positive. One more row, above the others, holds the digits of that
//! gap less one. A flag e carries the gap down from there, and is 0 once it has met it.
//!
//! | on each limb's row | so that |
//! |---|---|
//! | e·(e − e′) = 0 | the flag, positive above the first row and 0 on the last, falls in one step |
//! | e′·(P − W − e′ + e) = 0 | the gaps before that step are 0, and the gap at it is the flag |
//! | a = radix·a′ + W | the digits make the word, which a ends at |
//!
//! A prime marks the row above. Lookups hold every digit, the gap's too, below its radix. Limbs
//! have at most 128 bits, so a negative gap cannot wrap round p into that range.
//!
//! In the packed layout all these rows lie side by side in one, and a sum needs no running cells.

use std::ops::Range;

use hashloom_native::Field;
use hashloom_native::internal::BarShape;

use super::Layout;
use super::linear::{LinearCombination, VariableId};
use super::system::{self, Frame, Generator, LocalColumn, Lookup, Position, Split, System};
use super::table::{BarTable, Table};
use crate::compile::forgery::Omission;

/// The running columns.
const FLAG: usize = 0;
const WORD: usize = 1;
const IMAGE: usize = 2;

/// The choices that shape a system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Options {
    pub(crate) layout: Layout,
    pub(crate) pair_bytes: bool,
    pub(crate) omission: Option<Omission>,
}

/// Adds a Bar on `words`, and returns its outputs.
pub(crate) fn bar<F: Field>(
    system: &mut System<F>,
    words: &[LinearCombination<F>],
    shape: &BarShape,
    options: Options,
) -> Vec<LinearCombination<F>> {
    let (radices, rotation) = BarTable::new(shape, options.pair_bytes).regroup(shape);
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

/// The rows that the split of one word takes.
pub(super) fn rows(shape: &BarShape, options: Options) -> usize {
    let (radices, rotation) = BarTable::new(shape, options.pair_bytes).regroup(shape);
    1 + limbs(radices.len(), rotation, options.layout.digits_per_limb()).len()
}

/// Which of so many digits make each limb.
fn limbs(digits: usize, rotation: usize, per_row: usize) -> Vec<Range<usize>> {
    let limbs_of = |part: Range<usize>| {
        part.clone().step_by(per_row).map(move |start| start..part.end.min(start + per_row))
    };
    limbs_of(0..rotation).chain(limbs_of(rotation..digits)).collect()
}

/// Adds the canonical digits of `word`, and their images.
pub(crate) fn split<F: Field>(
    system: &mut System<F>,
    word: &LinearCombination<F>,
    shape: &BarShape,
    options: Options,
) -> Split<F> {
    let table = BarTable::new(shape, options.pair_bytes);
    let (radices, rotation) = table.regroup(shape);
    let per_row = options.layout.digits_per_limb();
    let margin_radices = vec![table.largest_radix(); per_row];
    let table = Table::Bar(table);
    let table = system.tables.iter().position(|known| *known == table).unwrap_or_else(|| {
        system.tables.push(table);
        system.tables.len() - 1
    });

    let limbs = limbs(radices.len(), rotation, per_row);
    let frame = match options.layout {
        Layout::Packed => Frame::Flat { row: system.split_rows(), lookup: per_row },
        _ => Frame::Stacked(system.split_rows() + 1),
    };
    let generator = Generator::Digits(word.clone(), radices.clone());
    let (digits, images) = look_up(system, table, generator, &radices, &limbs, frame);
    let (word, (flags, gaps, margin)) = (word.clone(), Default::default());
    let mut split =
        Split { word, radices, limbs, frame, digits, images, flags, gaps, margin, margin_radices };

    split.assert_digits_make_word(system);
    if options.omission != Some(Omission::Canonicity) {
        split.assert_below_modulus(system, table);
    }
    system.splits.push(split.clone());
    split
}

/// Adds digits for `value` in the table of an earlier split. Nothing here ties them to it.
pub(super) fn digits_of<F: Field>(
    system: &mut System<F>,
    value: &LinearCombination<F>,
    radices: &[u32],
    options: Options,
) -> Vec<VariableId> {
    let limbs = limbs(radices.len(), 0, options.layout.digits_per_limb());
    let (generator, frame) =
        (Generator::Digits(value.clone(), radices.into()), Frame::Stacked(system.split_rows()));
    look_up(system, 0, generator, radices, &limbs, frame).0
}

impl<F: Field> Split<F> {
    /// The place of a flag or a running sum.
    fn position(&self, column: usize, limb: usize) -> Option<Position> {
        let (column, row) = match self.frame {
            Frame::Stacked(row) => (column, row + limb),
            Frame::Flat { row, .. } if column == FLAG => (limb, row),
            // Only the images before the rotation and those after it have a sum.
            Frame::Flat { row, .. } => {
                (self.limbs.len() - 1 + usize::from(limb + 1 < self.limbs.len()), row)
            }
        };
        Some(Position { column: LocalColumn::Running(column), row })
    }

    fn is_flat(&self) -> bool {
        matches!(self.frame, Frame::Flat { .. })
    }

    /// `sum` with one more limb of `cells` at its bottom.
    fn append(
        &self,
        sum: &LinearCombination<F>,
        cells: &[VariableId],
        limb: usize,
    ) -> LinearCombination<F> {
        let limb = self.limbs[limb].clone();
        let radices = &self.radices[limb.clone()];
        &(sum * weight(radices)) + &join(&cells[limb], radices)
    }

    fn assert_digits_make_word(&self, system: &mut System<F>) {
        const NAME: &str = "the digits make the word";
        let last = self.limbs.len() - 1;
        let sum = (0..last).fold(LinearCombination::constant(F::ZERO), |sum, limb| {
            let sum = self.append(&sum, &self.digits, limb);
            if self.is_flat() {
                return sum;
            }
            LinearCombination::variable(system.materialize(NAME, sum, self.position(WORD, limb)))
        });
        system.assert_zero(NAME, &self.append(&sum, &self.digits, last) - &self.word);
    }

    /// The number that the images of these digits make.
    fn join_images(&self, system: &mut System<F>, digits: Range<usize>) -> LinearCombination<F> {
        let limbs = (0..self.limbs.len()).filter(|&limb| digits.contains(&self.limbs[limb].start));
        limbs.fold(LinearCombination::constant(F::ZERO), |sum, limb| {
            let sum = self.append(&sum, &self.images, limb);
            if self.is_flat() && self.limbs[limb].end < digits.end {
                return sum;
            }
            LinearCombination::variable(system.materialize(
                "the images make the output",
                sum,
                self.position(IMAGE, limb),
            ))
        })
    }

    fn assert_below_modulus(&mut self, system: &mut System<F>, table: usize) {
        let modulus = system::digits::<F>(F::MODULUS, &self.radices);
        let gap = |limb: &Range<usize>| {
            let radices = &self.radices[limb.clone()];
            let digits_of_p = modulus[limb.clone()].iter().zip(radices);
            let limb_of_p =
                digits_of_p.fold(F::ZERO, |sum, (&digit, &radix)| sum.times(radix) + digit);
            &LinearCombination::constant(limb_of_p) - &join(&self.digits[limb.clone()], radices)
        };
        self.gaps = self.limbs.iter().map(gap).collect();

        let radices = &self.margin_radices;
        let generator = Generator::Margin(self.gaps.clone(), radices.clone());
        let one_row = 0..radices.len();
        let before = match self.frame {
            Frame::Stacked(row) => Frame::Stacked(row - 1),
            Frame::Flat { row, .. } => Frame::Flat { row, lookup: 0 },
        };
        (self.margin, _) = look_up(system, table, generator, radices, &[one_row], before);

        let mut previous = &join(&self.margin, radices) + &LinearCombination::constant(F::ONE);
        for (limb, gap) in self.gaps.iter().enumerate() {
            let mut flag = LinearCombination::constant(F::ZERO);
            if limb + 1 < self.gaps.len() {
                let generator = Generator::Flag { previous: previous.clone(), gap: gap.clone() };
                self.flags.push(system.cell(generator, self.position(FLAG, limb)));
                flag = LinearCombination::variable(self.flags[limb]);
                let change = system.product(&flag, &(&flag - &previous));
                system.assert_zero("the flag stays or falls to 0", change);
            }
            let unexplained = system.product(&previous, &(gap - &(&previous - &flag)));
            system.assert_zero("the first gap to p is the flag", unexplained);
            previous = flag;
        }
    }
}

/// Adds cells for the digits that `generator` gives and for their images, and looks them up.
/// Nothing here ties the digits to a value.
fn look_up<F: Field>(
    system: &mut System<F>,
    table: usize,
    generator: Generator<F>,
    radices: &[u32],
    limbs: &[Range<usize>],
    frame: Frame,
) -> (Vec<VariableId>, Vec<VariableId>) {
    let mut lookups = Vec::new();
    for (index, limb) in limbs.iter().enumerate() {
        let (row, first) = match frame {
            Frame::Stacked(row) => (row + index, 0),
            Frame::Flat { row, lookup } => (row, lookup + limb.start),
        };
        let on_row = (first..).zip(&radices[limb.clone()]);
        lookups.extend(on_row.map(|(lookup, &tag)| Lookup { table, lookup, row, tag }));
    }
    let mut generator = Some(generator);
    let mut digit = |lookup: &Lookup| {
        system.cell(generator.take().unwrap_or(Generator::NextDigit), Some(lookup.digit_position()))
    };
    let digits: Vec<VariableId> = lookups.iter().map(&mut digit).collect();
    let image = |(&lookup, &digit)| system.image(digit, lookup);
    let images = lookups.iter().zip(&digits).map(image).collect();
    system.lookups.extend(lookups);
    (digits, images)
}

/// The number with these cells as its digits, most significant first.
pub(super) fn join<F: Field>(cells: &[VariableId], radices: &[u32]) -> LinearCombination<F> {
    let digits = cells.iter().zip(radices);
    digits.fold(LinearCombination::constant(F::ZERO), |sum, (&cell, &radix)| {
        &(&sum * F::from(radix)) + &LinearCombination::variable(cell)
    })
}

/// The product of the radices.
fn weight<F: Field>(radices: &[u32]) -> F {
    radices.iter().fold(F::ONE, |product, &radix| product.times(radix))
}
