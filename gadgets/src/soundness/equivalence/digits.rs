//! The digits of a value's integer in [0, p), and functions of them as tables.

use std::collections::{BTreeMap, HashMap};

use hashloom_native::Field;
use num_bigint::BigInt;

use super::algebra::{Algebra, Atom, Numbered, Value};
use crate::soundness::check::form::{Form, element, modulus, unsigned};

/// The most values of a digit, or of two, that a table is made for.
pub(super) const MOST_ROWS: usize = 1 << 16;

/// ⌊source / weight⌋ mod radix.
#[derive(PartialEq, Eq, Hash)]
struct Digit {
    source: usize,
    weight: BigInt,
    radix: usize,
}

/// A table's number, and a coefficient. Each table starts with 0, and its first other entry is 1.
type Multiple<F> = (usize, F);
/// A constant, and a function of some digits, by their places in a list.
type Shape<F> = (F, Vec<(usize, Multiple<F>)>);

/// Tells the functions that are tabulated apart, so that each is worked out once for all digits.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Function<F> {
    Product,
    /// A table, its known columns, and those that are looked up.
    LookUp(usize, Vec<bool>, Vec<usize>),
    /// The digits with these values and weights, from their sum.
    Digits(Vec<(Vec<i64>, F)>),
}

type Question<F> = (Function<F>, Vec<usize>, Vec<Shape<F>>);

#[derive(Default)]
pub(super) struct Tables<F> {
    sources: Numbered<Value<F>>,
    digits: Numbered<Digit>,
    tables: Numbered<Vec<F>>,
    /// The first bytes as they are, which [`Algebra::canonical`] replaces.
    first_bytes: BTreeMap<usize, usize>,
    of_integers: HashMap<Vec<u16>, (F, Option<Multiple<F>>)>,
    sums: HashMap<Vec<Multiple<F>>, Option<Multiple<F>>>,
    answers: HashMap<Question<F>, Option<Vec<Shape<F>>>>,
}

impl<F: Field> Tables<F> {
    /// `entries`, less the first one, as a multiple of a table.
    fn multiple(&mut self, entries: &[F]) -> Option<Multiple<F>> {
        let lead = *entries.iter().find(|&&it| it != entries[0])? - entries[0];
        let scale = lead.invert()?;
        Some((
            self.tables.number(entries.iter().map(|&it| (it - entries[0]) * scale).collect()),
            lead,
        ))
    }

    fn evaluate(&self, (constant, parts): &Shape<F>, digits: [usize; 2]) -> F {
        let part = |&(place, (table, factor)): &(usize, Multiple<F>)| {
            factor * self.tables[table][digits[place]]
        };
        parts.iter().map(part).fold(*constant, |sum, it| sum + it)
    }

    /// The results of `function` on every value of the digits, if each is a sum of one part for each.
    fn answer(
        &mut self,
        (_, radices, operands): &Question<F>,
        mut function: impl FnMut(&[F]) -> Option<Vec<F>>,
    ) -> Option<Vec<Shape<F>>> {
        let [low, high] = [0, 1].map(|place| radices.get(place).copied().unwrap_or(1));
        (low * high <= MOST_ROWS).then_some(())?;
        let row = |at: usize| {
            function(&Vec::from_iter(
                operands.iter().map(|it| self.evaluate(it, [at % low, at / low])),
            ))
        };
        let rows: Vec<_> = (0..low * high).map(row).collect::<Option<_>>()?;
        let shape = |column: usize| {
            let entries = Vec::from_iter(rows.iter().map(|row| row[column]));
            let parts = [entries[..low].to_vec(), entries.iter().copied().step_by(low).collect()];
            let is_sum =
                |(at, &it): (usize, &F)| it + entries[0] == parts[0][at % low] + parts[1][at / low];
            entries.iter().enumerate().all(is_sum).then_some(())?;
            let parts = (0..2).filter_map(|place| Some((place, self.multiple(&parts[place])?)));
            Some((entries[0], parts.collect()))
        };
        (0..rows[0].len()).map(shape).collect()
    }
}

impl<F: Field> Algebra<F> {
    /// The number under which the digits of `value` are taken.
    pub(super) fn source(&mut self, value: &Value<F>) -> usize {
        let value = self.canonical(value);
        self.tables.sources.number(value)
    }

    /// The image under `map` of ⌊source / weight⌋ mod radix.
    pub(super) fn digit(
        &mut self,
        source: usize,
        weight: BigInt,
        radix: u16,
        map: impl Fn(u16) -> u16,
    ) -> Value<F> {
        if let Some(constant) = self.tables.sources[source].as_constant() {
            let digit =
                u16::try_from(unsigned(constant) / weight % radix).expect("it is below the radix");
            return Form::constant(u32::from(map(digit)).into());
        }
        // The top digit has fewer values.
        let radix = u16::try_from((modulus::<F>() - 1u32) / &weight + 1u32)
            .map_or(radix, |it| it.min(radix));
        let images = Vec::from_iter((0..radix).map(map));
        let is_first_byte = weight == 1.into() && images.iter().copied().eq(0..256);
        if !self.tables.of_integers.contains_key(&images) {
            let entries = Vec::from_iter(images.iter().map(|&it| F::from(u32::from(it))));
            let multiple = self.tables.multiple(&entries);
            self.tables.of_integers.insert(images.clone(), (entries[0], multiple));
        }
        let digit = self.tables.digits.number(Digit { source, weight, radix: radix.into() });
        let (constant, multiple) = self.tables.of_integers[&images];
        let value =
            self.assemble(&(constant, Vec::from_iter(multiple.map(|it| (0, it)))), &[digit]);
        if is_first_byte {
            self.tables.first_bytes.insert(value.terms[0].0, source);
        }
        value
    }

    /// ⌊source / 2^start⌋ mod 2^count, from the bytes that hold those bits.
    pub(super) fn bits(&mut self, source: usize, start: usize, count: usize) -> Value<F> {
        let mut value = Form::constant(F::ZERO);
        for byte in start / 8..(start + count).div_ceil(8) {
            let (low, high) = (start.max(8 * byte), (start + count).min(8 * byte + 8));
            let cut = |it: u16| it >> (low - 8 * byte) & ((1 << (high - low)) - 1);
            let part = self.digit(source, BigInt::from(1) << (8 * byte), 256, cut);
            value = value.plus(element(&(BigInt::from(1) << (low - start))), &part);
        }
        value
    }

    /// A value can be written with its own bytes too, so a first byte is written with the others.
    pub(super) fn canonical(&mut self, value: &Value<F>) -> Value<F> {
        let mut value = value.clone();
        for (atom, factor) in value.terms.clone().into_iter().rev() {
            if let Some(&source) = self.tables.first_bytes.get(&atom) {
                let (whole, bytes) =
                    (self.tables.sources[source].clone(), self.bits(source, 0, 8 * F::BYTES));
                value = self.sum([(F::ONE, &value), (factor, &whole), (-factor, &bytes)], F::ZERO);
            }
        }
        value
    }

    /// Makes one table of all functions of the same digit.
    pub(super) fn merge_functions(&mut self, mut value: Value<F>) -> Value<F> {
        let mut functions = Vec::from_iter(value.terms.iter().filter_map(|it| self.function(it)));
        functions.sort_unstable_by_key(|it| (it.0, it.1.0));
        let groups =
            Vec::from_iter(functions.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() > 1));
        if groups.is_empty() {
            return value;
        }
        let is_merged = |digit| groups.binary_search_by_key(&digit, |it| it[0].0).is_ok();
        value.terms.retain(|term| !self.function(term).is_some_and(|it| is_merged(it.0)));
        for group in groups {
            let (digit, parts) = (group[0].0, Vec::from_iter(group.iter().map(|it| it.1)));
            if !self.tables.sums.contains_key(&parts) {
                let shape = (F::ZERO, parts.iter().map(|&it| (0, it)).collect());
                let entry = |at| self.tables.evaluate(&shape, [at, 0]);
                let entries = Vec::from_iter((0..self.tables.digits[digit].radix).map(entry));
                let sum = self.tables.multiple(&entries);
                self.tables.sums.insert(parts.clone(), sum);
            }
            if let Some((table, factor)) = self.tables.sums[&parts] {
                value.terms.push((self.atoms.number(Atom::Function(digit, table)), factor));
            }
        }
        Form::new(value.terms, value.constant)
    }

    pub(super) fn multiply_functions(
        &mut self,
        left: &Value<F>,
        right: &Value<F>,
    ) -> Option<Value<F>> {
        self.tabulate(&[left, right], (Function::Product, 1), |it| Some(vec![it[0] * it[1]]))?.pop()
    }

    /// The results of `function`, if the `operands` are functions of at most so many digits, which
    /// are 1 or 2, and it has results for all their values.
    pub(super) fn tabulate(
        &mut self,
        operands: &[&Value<F>],
        (name, most_digits): (Function<F>, usize),
        function: impl FnMut(&[F]) -> Option<Vec<F>>,
    ) -> Option<Vec<Value<F>>> {
        let (mut digits, mut shapes) = (Vec::new(), Vec::new());
        for operand in operands {
            let mut parts = Vec::new();
            for term in &operand.terms {
                let (digit, multiple) = self.function(term)?;
                let place = digits.iter().position(|&it| it == digit).unwrap_or(digits.len());
                digits.extend((place == digits.len()).then_some(digit));
                parts.push(Some((place, multiple)).filter(|_| place < most_digits)?);
            }
            shapes.push((operand.constant, parts));
        }
        let question =
            (name, digits.iter().map(|&it| self.tables.digits[it].radix).collect(), shapes);
        let answer = match self.tables.answers.get(&question) {
            Some(answer) => answer.clone(),
            None => {
                let answer = self.tables.answer(&question, function);
                self.tables.answers.entry(question).or_insert(answer).clone()
            }
        };
        Some(answer?.iter().map(|shape| self.assemble(shape, &digits)).collect())
    }

    fn assemble(&mut self, (constant, parts): &Shape<F>, digits: &[usize]) -> Value<F> {
        let term = |&(place, (table, factor)): &(usize, Multiple<F>)| {
            (self.atoms.number(Atom::Function(digits[place], table)), factor)
        };
        Form::new(parts.iter().map(term).collect(), *constant)
    }

    /// The digit of a term that is a function of one, and its multiple of a table.
    fn function(&self, &(atom, factor): &(usize, F)) -> Option<(usize, Multiple<F>)> {
        let Atom::Function(digit, table) = self.atoms[atom] else { return None };
        Some((digit, (table, factor)))
    }
}
