//! The functions on one column of Grøstl, and their two tables.
//!
//! Write sp(w) for the number whose decimal digits are the bits of w. A spread column is below
//! 10⁶⁴, which fits in each of the fields. Tᵢ(x) is sp of the column that MixBytes makes of S(x) in
//! row i and zeros elsewhere.
//!
//! | table | tag | digit | image |
//! |---|---|---|---|
//! | bytes | i + 1, for each row i | sp(x) | Tᵢ(x) |
//! | bytes | 9 | x | sp(x) |
//! | carries | | four decimal digits, each at most 4 | |
//!
//! One equation takes the xor of nine spread columns: their sum is sp(result) + 2·carries. No digit
//! on either side exceeds 9, so the two sides agree digit by digit. The lookups that hold the
//! result's bytes in range also give their Tᵢ, which are eight summands of the next round.

use std::sync::{Arc, LazyLock};

use hashloom_native::Field;
use hashloom_native::internal::groestl::{mix_column, sbox};
use hashloom_native::internal::limbs::{self, Limbs};

use super::Layout;
use super::linear::{LinearCombination, VariableId};
use super::system::{Generator, Lookup, System, Variable};
use super::table::{Entry, Table};
use crate::compile::forgery::Omission;

/// How many spread columns one equation adds.
pub(crate) const SUMMANDS: usize = 9;

const BYTES: usize = 0;
const CARRIES: usize = 1;
const PLAIN_TAG: u32 = 9;
/// What a spread byte and a chunk of carries are below.
const BYTE_RADIX: u32 = 100_000_000;
const CARRY_RADIX: u32 = 10_000;

/// sp(word).
pub(crate) fn spread(word: u64) -> Limbs {
    let mut integer = [0; 4];
    for bit in (0..64).rev() {
        limbs::mul_add_small(&mut integer, 10, word >> bit & 1);
    }
    integer
}

fn spread_byte(byte: u32) -> u32 {
    (0..8).map(|bit| (byte >> bit & 1) * 10u32.pow(bit)).sum()
}

/// The byte in `row` of the column whose bits are the parities of the digits of `sum`.
fn parities(mut sum: Limbs, row: usize) -> u32 {
    let digits = (0..=row).fold(0, |_, _| limbs::div_rem_small(&mut sum, BYTE_RADIX.into()));
    (0..8).map(|bit| (digits as u32 / 10u32.pow(bit) % 2) << bit).sum()
}

fn byte_table(omission: Option<Omission>) -> Table {
    static ENTRIES: LazyLock<Arc<[Entry]>> = LazyLock::new(|| {
        let mixed = |row: u32, byte: u32| {
            let column = mix_column(u64::from(sbox(byte as u8)) << (8 * row));
            (row + 1, spread_byte(byte), spread(column))
        };
        let mixed = (0..8).flat_map(|row| (0..256).map(move |byte| mixed(row, byte)));
        mixed.chain((0..256).map(|byte| (PLAIN_TAG, byte, spread(byte.into())))).collect()
    });
    if omission != Some(Omission::SBox) {
        return Table::Listed(ENTRIES.clone());
    }
    let mut entries = ENTRIES.to_vec();
    entries.extend((1..PLAIN_TAG).map(|tag| (tag, 0, [0; 4])));
    entries.sort_by_key(|&(tag, digit, _)| (tag, digit));
    Table::Listed(entries.into())
}

fn carry_table() -> Table {
    let decimal = |n: u32| (0..4).map(|place| n / 5u32.pow(place) % 5 * 10u32.pow(place)).sum();
    Table::Listed((0..625).map(|n| (0, decimal(n), [0; 4])).collect())
}

/// Makes the functions, for one layout.
pub(crate) struct Functions {
    bytes_per_row: usize,
    tables: Vec<Table>,
}

impl Functions {
    pub(crate) fn new(layout: Layout, omission: Option<Omission>) -> Self {
        let bytes_per_row = match layout {
            Layout::Narrow | Layout::Compact => 1,
            Layout::Balanced => 2,
            Layout::Wide | Layout::Packed => 4,
        };
        Self { bytes_per_row, tables: vec![byte_table(omission), carry_table()] }
    }

    /// Eight bytes ↦ their spread column.
    pub(crate) fn spread<F: Field>(&self) -> System<F> {
        let mut system = System { tables: self.tables.clone(), ..System::with_inputs(8) };
        let mut images = Vec::new();
        for row in 0..8 {
            let lookup = self.lookup(row, PLAIN_TAG);
            system.variables[row] = Variable::Cell(Generator::Input, Some(lookup.digit_position()));
            images.push(image(&mut system, row, lookup));
        }
        system.outputs = vec![system.materialize("the bytes make the column", join(&images), None)];
        system
    }

    /// Nine summands ↦ Tᵢ of each byte of their xor.
    pub(crate) fn round<F: Field>(&self) -> System<F> {
        let hint = |sum, row| spread_byte(parities(sum, row));
        let (mut system, spread_bytes, images) = self.bytes_of_xor(hint, |row| row as u32 + 1);
        self.assert_xor(&mut system, &join(&spread_bytes));
        System { outputs: images, ..system }
    }

    /// Nine summands ↦ the bytes of their xor, and then its spread column.
    pub(crate) fn last_round<F: Field>(&self) -> System<F> {
        let (mut system, mut outputs, images) = self.bytes_of_xor(parities, |_| PLAIN_TAG);
        let column = system.materialize("the bytes make the column", join(&images), None);
        self.assert_xor(&mut system, &LinearCombination::variable(column));
        outputs.push(column);
        System { outputs, ..system }
    }

    fn lookup(&self, row: usize, tag: u32) -> Lookup {
        Lookup {
            table: BYTES,
            lookup: row % self.bytes_per_row,
            row: row / self.bytes_per_row,
            tag,
        }
    }

    /// A system with a digit and an image for each row. Nothing here ties them to the summands.
    fn bytes_of_xor<F: Field>(
        &self,
        hint: fn(Limbs, usize) -> u32,
        tag: fn(usize) -> u32,
    ) -> (System<F>, Vec<VariableId>, Vec<VariableId>) {
        let mut system = System { tables: self.tables.clone(), ..System::with_inputs(SUMMANDS) };
        let (mut digits, mut images) = (Vec::new(), Vec::new());
        for row in 0..8 {
            let lookup = self.lookup(row, tag(row));
            digits.push(
                system.cell(Generator::Hint(sum(), hint, row), Some(lookup.digit_position())),
            );
            images.push(image(&mut system, digits[row], lookup));
        }
        (system, digits, images)
    }

    /// Constrains `column`, whose digits are known to be bits, to be the xor of the summands.
    fn assert_xor<F: Field>(&self, system: &mut System<F>, column: &LinearCombination<F>) {
        let half = F::from(2).invert().expect("p is odd");
        let expected = &(&sum() - column) * half;
        let mut generator = Some(Generator::Digits(expected, vec![CARRY_RADIX; 16]));
        let (mut carries, per_row) = (LinearCombination::constant(F::ZERO), 2 * self.bytes_per_row);
        for n in 0..16 {
            let lookup = Lookup { table: CARRIES, lookup: n % per_row, row: n / per_row, tag: 0 };
            let generator = generator.take().unwrap_or(Generator::NextDigit);
            let chunk = system.cell(generator, Some(lookup.digit_position()));
            system.lookups.push(lookup);
            carries = &(&carries * F::from(CARRY_RADIX)) + &LinearCombination::variable(chunk);
        }
        system.assert_zero("the xor of a column", &(&sum() - column) - &(&carries * F::from(2)));
    }
}

/// Adds the image of `digit`, and looks the two up.
fn image<F: Field>(system: &mut System<F>, digit: VariableId, lookup: Lookup) -> VariableId {
    system.lookups.push(lookup);
    system.image(digit, lookup)
}

fn sum<F: Field>() -> LinearCombination<F> {
    (0..SUMMANDS).fold(LinearCombination::constant(F::ZERO), |sum, input| {
        &sum + &LinearCombination::variable(input)
    })
}

/// The spread column of these spread bytes.
fn join<F: Field>(bytes: &[VariableId]) -> LinearCombination<F> {
    let append = |sum: LinearCombination<F>, &byte: &VariableId| {
        &(&sum * F::from(BYTE_RADIX)) + &LinearCombination::variable(byte)
    };
    bytes.iter().rev().fold(LinearCombination::constant(F::ZERO), append)
}
