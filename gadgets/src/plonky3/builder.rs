//! The builder on Plonky3. It notes the rows of each table, and the value of each wire.

use std::collections::HashMap;

use hashloom_native::builder::{Advice, Builder, Fold, Hint, Native};
use hashloom_native::{Error, Instance, internal};

use super::Plonky3Field;
use super::forge::Cheat;
use super::gates::Kind;

/// A word, by its number.
pub type Wire = u32;
/// In a slot that its row does not use.
pub(super) const UNUSED: Wire = Wire::MAX;

/// The rows of one table.
#[derive(Clone, Debug)]
pub(super) struct Section<F: Plonky3Field> {
    pub(super) kind: Kind<F>,
    pub(super) rows: usize,
    /// The wire in each slot, row by row.
    pub(super) wires: Vec<Wire>,
    /// The values of the gate's own preprocessed columns, row by row.
    pub(super) coefficients: Vec<F>,
}

impl<F: Plonky3Field> Section<F> {
    pub(super) fn new(kind: Kind<F>) -> Self {
        Self { kind, rows: 0, wires: Vec::new(), coefficients: Vec::new() }
    }
}

/// One run of a circuit. Its rows are the same for all values, and a missing value counts as zero.
#[derive(Clone, Debug)]
pub struct TableBuilder<F: Plonky3Field> {
    pub(super) values: Vec<F>,
    /// That of the public values comes first.
    pub(super) sections: Vec<Section<F>>,
    /// The section of each row, in the order in which they were made.
    pub(super) order: Vec<u32>,
    /// The wires that are asserted to be equal.
    pub(super) equal: Vec<[Wire; 2]>,
    pub(super) hints: Vec<Wire>,
    constants: HashMap<F, Wire>,
    pub(super) cheat: Cheat<F>,
}

impl<F: Plonky3Field> TableBuilder<F> {
    /// A builder whose prover departs from the honest values as `cheat` says.
    pub fn new(cheat: Cheat<F>) -> Self {
        let (values, order, equal, hints, constants) = Default::default();
        let sections = vec![Section::new(Kind::Public)];
        Self { values, sections, order, equal, hints, constants, cheat }
    }

    /// The rows so far.
    pub fn rows(&self) -> usize {
        self.order.len()
    }

    fn value(&self, wire: Wire) -> F {
        self.values.get(wire as usize).copied().unwrap_or(F::ZERO)
    }

    fn values_of(&self, wires: &[Wire]) -> Vec<F> {
        wires.iter().map(|&wire| self.value(wire)).collect()
    }

    fn wires(&mut self, values: impl IntoIterator<Item = F>) -> Vec<Wire> {
        let first = self.values.len();
        self.values.extend(values);
        if let Some((wire, value)) = self.cheat.wire.filter(|it| it.0 as usize >= first) {
            self.values.get_mut(wire as usize).into_iter().for_each(|it| *it = value);
        }
        (first as Wire..self.values.len() as Wire).collect()
    }

    fn hinted(&mut self, values: Vec<Option<F>>) -> Result<Vec<Wire>, Error> {
        let wires = self.witness(&values)?;
        self.hints.extend(&wires);
        Ok(wires)
    }

    /// Adds a row, and returns the new wires of its `outputs`.
    fn row(
        &mut self,
        kind: Kind<F>,
        inputs: &[Wire],
        mut outputs: Vec<F>,
    ) -> Result<Vec<Wire>, Error> {
        if let Some(forged) = self.cheat.outputs(self.rows(), &kind, || self.values_of(inputs))? {
            outputs = forged;
        }
        let known = self.sections.iter().position(|section| section.kind.is(&kind));
        let at = known.unwrap_or_else(|| {
            self.sections.push(Section::new(kind));
            self.sections.len() - 1
        });
        let outputs = self.wires(outputs);
        self.sections[at].wires.extend(inputs.iter().chain(&outputs));
        self.sections[at].rows += 1;
        self.order.push(at as u32);
        Ok(outputs)
    }

    fn arithmetic(&mut self, [m, f, g, k]: [F; 4], inputs: [Wire; 3]) -> Result<Wire, Error> {
        let [a, b, c] = inputs.map(|wire| self.value(wire));
        let result = self.row(Kind::Arithmetic, &inputs, vec![(m * b + f) * a + g * c + k])?;
        let section = self.order[self.rows() - 1] as usize;
        self.sections[section].coefficients.extend([m, f, g, k]);
        Ok(result[0])
    }
}

impl<F: Plonky3Field> Builder for TableBuilder<F> {
    type Field = F;
    type Word = Wire;
    type Error = Error;

    fn witness(&mut self, values: &[Option<F>]) -> Result<Vec<Wire>, Error> {
        Ok(self.wires(values.iter().map(|value| value.unwrap_or(F::ZERO))))
    }

    fn expose(&mut self, words: &[Wire]) -> Result<(), Error> {
        words.iter().try_for_each(|&word| self.row(Kind::Public, &[word], Vec::new()).map(drop))
    }

    fn constant(&mut self, value: F) -> Result<Wire, Error> {
        if let Some(&wire) = self.constants.get(&value) {
            return Ok(wire);
        }
        let wire = self.arithmetic([F::ZERO, F::ZERO, F::ZERO, value], [UNUSED; 3])?;
        self.constants.insert(value, wire);
        Ok(wire)
    }

    fn mul_add(&mut self, a: &Wire, b: &Wire, c: &Wire) -> Result<Wire, Error> {
        self.arithmetic([F::ONE, F::ZERO, F::ONE, F::ZERO], [*a, *b, *c])
    }

    fn add(&mut self, left: &Wire, right: &Wire) -> Result<Wire, Error> {
        self.add_multiple(F::ONE, left, right)
    }

    fn add_multiple(&mut self, factor: F, word: &Wire, addend: &Wire) -> Result<Wire, Error> {
        self.arithmetic([F::ZERO, factor, F::ONE, F::ZERO], [*word, UNUSED, *addend])
    }

    fn assert_equal(
        &mut self,
        left: &[Wire],
        right: &[Wire],
        _: &'static str,
    ) -> Result<(), Error> {
        internal::check_elements("a comparison", left.len(), right.len())?;
        self.equal.extend(left.iter().zip(right).map(|(&left, &right)| [left, right]));
        Ok(())
    }

    fn hint(&mut self, hint: Hint, word: &Wire) -> Result<Vec<Wire>, Error> {
        self.hinted(hint.values(Some(self.value(*word))))
    }

    fn advise(&mut self, advice: &Advice<F>, words: &[Wire]) -> Result<Vec<Wire>, Error> {
        self.hinted(advice.values(self.values_of(words).into_iter().map(Some)))
    }

    fn call(&mut self, instance: &Instance<F>, state: &mut [Wire]) -> Result<(), Error> {
        internal::check_call(instance, state.len(), 0, None)?;
        let mut values = self.values_of(state);
        Native::new().call(instance, &mut values)?;
        values.truncate(instance.width());
        let outputs = self.row(Kind::Call(instance.clone()), state, values)?;
        state[..outputs.len()].copy_from_slice(&outputs);
        Ok(())
    }

    fn swap(&mut self, bit: &Wire, left: &mut [Wire], right: &mut [Wire]) -> Result<(), Error> {
        internal::check_elements("a swap", left.len(), right.len())?;
        let (words, inputs) = (left.len(), [&[*bit], &*left, &*right].concat());
        let mut values = self.values_of(&inputs[1..]);
        for at in 0..words {
            let shift = self.value(*bit) * (values[words + at] - values[at]);
            values[at] += shift;
            values[words + at] -= shift;
        }
        let outputs = self.row(Kind::Swap(words), &inputs, values)?;
        left.copy_from_slice(&outputs[..words]);
        right.copy_from_slice(&outputs[words..]);
        Ok(())
    }

    /// Whole nodes are added in one row, so that they stay on the bus of blocks.
    fn call_and_fold(
        &mut self,
        instance: &Instance<F>,
        state: &[Wire],
        fold: Fold,
    ) -> Result<Option<Vec<Wire>>, Error> {
        internal::check_call(instance, state.len(), 0, Some(fold))?;
        let mut after = state.to_vec();
        self.call(instance, &mut after)?;
        let mut nodes = internal::summands(fold, state, &after).into_iter();
        let first = nodes.next().unwrap_or_default();
        let add = |sum: Vec<Wire>, node: Vec<Wire>| {
            let values = sum.iter().zip(&node).map(|(&a, &b)| self.value(a) + self.value(b));
            self.row(Kind::Sum(sum.len()), &[&sum[..], &node].concat(), values.collect())
        };
        nodes.try_fold(first, add).map(Some)
    }
}
