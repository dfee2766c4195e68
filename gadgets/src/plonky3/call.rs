//! From a description to the row of one call. `docs/internals/plonky3.md` argues for its Bars.

use hashloom_native::internal::{self, BarShape, DigitMap, Id, Op as Traced, Rule};
use hashloom_native::{Error, Field, Instance};

use super::shape::{ByteMap, Column, Count, DEGREE, Hint, Message, Op, Shape};
use crate::compile::degree::reduce_degree;
use crate::compile::forgery::Omission;

/// A shape whose first columns are its inputs, with the columns of its outputs.
#[derive(Clone, Debug, Default)]
pub(super) struct Gate {
    pub(super) shape: Shape,
    pub(super) inputs: usize,
    pub(super) outputs: Vec<usize>,
    /// What each constraint is there for.
    pub(super) rules: Vec<Rule>,
}

impl Gate {
    /// A gate with so many inputs, which are also its first values.
    pub(super) fn with_inputs(inputs: usize) -> Self {
        let mut gate = Self { inputs, ..Self::default() };
        (0..inputs).for_each(|_| _ = gate.shape.input());
        gate
    }

    /// One call of the permutation. Its inputs are the state and the key.
    pub(super) fn call<F: Field>(
        instance: &Instance<F>,
        omission: Option<Omission>,
    ) -> Result<Self, Error> {
        let program = reduce_degree(&internal::trace(instance, None), DEGREE, omission);
        let mut gate = Self::with_inputs(program.inputs);
        let mut ids = Vec::from_iter(0..program.inputs);
        for op in &program.ops {
            let id = match op.renamed(|id| ids[id]) {
                // These have their values already.
                Traced::Input | Traced::BarOutput => continue,
                Traced::Linear(terms, constant) => gate.shape.linear(&terms, constant),
                Traced::Mul(left, right) => gate.shape.push(Op::Mul(left, right)),
                Traced::Pow(base, exponent) => {
                    (1..exponent).fold(base, |power, _| gate.shape.push(Op::Mul(power, base)))
                }
                Traced::Materialize(value) => gate.define(value),
                Traced::Hint(root, radicand) => {
                    gate.shape.hint(Hint::Root(root.degree()), radicand)
                }
                Traced::AssertEqual(rule, left, right) => gate.assert_equal(rule, left, right),
                Traced::Bar(words, bar) => {
                    let images = gate.bar::<F>(&words, internal::shape(&bar), omission);
                    ids.extend(
                        images.ok_or_else(|| lacks(instance, "has a Bar that Plonky3 lacks"))?,
                    );
                    continue;
                }
                _ => unreachable!("reducing the degree leaves no other operation"),
            };
            ids.push(id);
        }
        program.outputs[..instance.width()].iter().for_each(|&id| gate.output(ids[id]));
        Ok(gate)
    }

    fn define(&mut self, value: Id) -> Id {
        self.rules.push(Rule::Value);
        self.shape.define(value)
    }

    pub(super) fn assert_equal(&mut self, rule: Rule, left: Id, right: Id) -> Id {
        self.rules.push(rule);
        self.shape.push(Op::AssertEqual(left, right));
        left
    }

    /// Gives the next output a column that no input or other output has.
    pub(super) fn output(&mut self, value: Id) {
        let own = self.shape.column_of(value);
        let own = own.filter(|column| *column >= self.inputs && !self.outputs.contains(column));
        let column = own.unwrap_or_else(|| {
            self.define(value);
            self.shape.columns - 1
        });
        self.outputs.push(column);
    }

    /// The images of `words`, if they are of Goldilocks and split into bytes.
    fn bar<F: Field>(
        &mut self,
        words: &[Id],
        shape: BarShape,
        omission: Option<Omission>,
    ) -> Option<Vec<Id>> {
        (shape.radices == [256; 8] && F::MODULUS == [0xffff_ffff_0000_0001, 0, 0, 0])
            .then_some(())?;
        let map = match shape.map {
            DigitMap::Chi => ByteMap::Chi,
            DigitMap::Cube => ByteMap::Cube,
            DigitMap::Table(_) => return None,
        };
        let mut images = Vec::new();
        for &word in words {
            // The most significant comes first.
            let bytes = [7, 6, 5, 4, 3, 2, 1, 0].map(|at| self.shape.hint(Hint::Byte(at), word));
            images.extend(bytes.map(|byte| self.look_up(map, byte)));
            let [high, low] = [&bytes[..4], &bytes[4..]].map(|half| self.join::<F>(half));
            let whole = self.shape.linear(&[(F::from(256).pow(4), high), (F::ONE, low)], F::ZERO);
            self.assert_equal(Rule::Split, whole, word);
            if omission != Some(Omission::Canonicity) {
                self.assert_canonical::<F>(high, low);
            }
        }
        images.rotate_left(shape.rotation);
        Some(images.chunks(8).map(|word| self.join::<F>(word)).collect())
    }

    /// The image of a cell, which the lookup also shows to be a byte.
    fn look_up(&mut self, map: ByteMap, byte: Id) -> Id {
        let image = self.shape.hint(Hint::Image(map), byte);
        let fields = [byte, image].into_iter().filter_map(|it| self.shape.column_of(it));
        let fields = fields.map(Column::Main).collect();
        self.shape.messages.push(Message { bus: map.bus().into(), fields, count: Count::Request });
        image
    }

    fn join<F: Field>(&mut self, bytes: &[Id]) -> Id {
        let terms = (0..).map(|place| F::from(256).pow(place)).zip(bytes.iter().rev().copied());
        self.shape.linear(&Vec::from_iter(terms), F::ZERO)
    }

    /// Two 32-bit halves make an integer below p unless the high one is full and the low one is not
    /// zero.
    fn assert_canonical<F: Field>(&mut self, high: Id, low: Id) {
        let gap = self.shape.linear(&[(-F::ONE, high)], F::from(256).pow(4) - F::ONE);
        let inverse = self.shape.hint(Hint::Inverse, gap);
        let one = self.shape.push(Op::Mul(gap, inverse));
        let product = self.shape.push(Op::Mul(low, one));
        self.assert_equal(Rule::Canonicity, product, low);
    }
}

pub(super) fn lacks<F: Field>(instance: &Instance<F>, reason: &str) -> Error {
    Error::Unsupported { instance: instance.name().into(), reason: reason.into() }
}
