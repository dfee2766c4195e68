//! What each operation of a netlist means.

use hashloom_native::builder::{Fold, Operation};
use hashloom_native::internal::{self, BarShape, Op};
use hashloom_native::{Field, Instance};
use num_bigint::BigInt;

use super::algebra::{Algebra, Value};
use crate::soundness::check::form::{Form, element};

/// What must follow from the constraints.
pub(super) enum Claim<F> {
    /// The result of this number is one of these expressions, which all have the same value.
    Result(usize, Vec<Value<F>>),
    Zero(Value<F>),
    /// The value's integer has at most so many bits.
    Below(Value<F>, u32),
}

/// There are none for an operation that has no definition here. A swap leaves out the claim on its
/// bit unless it `asserts_bit`.
pub(super) fn claims<F: Field>(
    algebra: &mut Algebra<F>,
    operation: &Operation<F>,
    mut words: Vec<Value<F>>,
    asserts_bit: bool,
) -> Option<Vec<Claim<F>>> {
    let (half, mut claims) = (words.len() / 2, Vec::new());
    let mut swap = |algebra: &mut Algebra<F>, words: &mut Vec<Value<F>>, start, count| {
        let bit = words.pop()?;
        claims.extend(asserts_bit.then(|| is_bit(algebra, &bit)));
        for (left, right) in (start..start + count).zip(start + count..) {
            let gap = difference(algebra, &words[right], &words[left]);
            let moved = algebra.multiply(&bit, &gap);
            words[left] = algebra.sum([(F::ONE, &words[left]), (F::ONE, &moved)], F::ZERO);
            words[right] = difference(algebra, &words[right], &moved);
        }
        Some(())
    };
    let results = match *operation {
        Operation::Constant(value) => vec![Form::constant(value)],
        Operation::Add => vec![words[1].clone().plus(F::ONE, &words[0])],
        Operation::AddMultiple(factor) => vec![words[1].clone().plus(factor, &words[0])],
        Operation::MulAdd => vec![algebra.multiply(&words[0], &words[1]).plus(F::ONE, &words[2])],
        Operation::AssertEqual(_) => {
            let equal = |at: usize| Claim::Zero(difference(algebra, &words[at], &words[half + at]));
            return Some((0..half).map(equal).collect());
        }
        Operation::AssertBit(_) | Operation::AssertBits(1, _) | Operation::AssertRange(1, _) => {
            return Some(vec![is_bit(algebra, &words[0])]);
        }
        Operation::AssertBits(bits, _) | Operation::AssertRange(bits, _) => {
            return Some(vec![Claim::Below(words.pop()?, bits)]);
        }
        Operation::Swap => swap(algebra, &mut words, 0, half).map(|()| words)?,
        Operation::SplitBytes => {
            let source = algebra.source(&words[0]);
            (0..F::BYTES).map(|byte| algebra.bits(source, 8 * byte, 8)).collect()
        }
        Operation::Compare => return Some(vec![Claim::Result(0, is_less_than(algebra, &words))]),
        Operation::Call(ref instance) => call(algebra, instance, words, None)?,
        Operation::CallAndFold(ref instance, fold) => call(algebra, instance, words, Some(fold))?,
        Operation::SwapAndCall(ref instance, nodes, fold) => {
            swap(algebra, &mut words, nodes.start, nodes.words)?;
            call(algebra, instance, words, fold)?
        }
        _ => return None,
    };
    claims.extend(results.into_iter().enumerate().map(|(at, it)| Claim::Result(at, vec![it])));
    Some(claims)
}

fn difference<F: Field>(algebra: &mut Algebra<F>, left: &Value<F>, right: &Value<F>) -> Value<F> {
    algebra.sum([(F::ONE, left), (-F::ONE, right)], F::ZERO)
}

fn is_bit<F: Field>(algebra: &mut Algebra<F>, word: &Value<F>) -> Claim<F> {
    Claim::Zero(algebra.multiply(word, word).plus(-F::ONE, word))
}

/// Both ways go by the gaps of the low and the high halves, each of which is above −2ⁿ and below 2ⁿ.
fn is_less_than<F: Field>(algebra: &mut Algebra<F>, words: &[Value<F>]) -> Vec<Value<F>> {
    let (bits, sources) = (4 * F::BYTES, [0, 1].map(|at| algebra.source(&words[at])));
    let [low, high] = [0, bits].map(|start| {
        let [left, right] = sources.map(|source| algebra.bits(source, start, bits));
        difference(algebra, &left, &right)
    });
    let is_negative = |algebra: &mut Algebra<F>, gap: Value<F>| {
        let shifted = algebra.sum([(F::ONE, &gap)], element(&(BigInt::from(1) << bits)));
        let source = algebra.source(&shifted);
        Form::constant(F::ONE).plus(-F::ONE, &algebra.bits(source, bits, 1))
    };
    // The high half borrows from the low one. Or else the low one counts only if the high ones are equal.
    let borrow = is_negative(algebra, low.clone());
    let are_equal = algebra.is_zero(&high);
    let deciding = algebra.multiply(&are_equal, &low).plus(F::ONE, &high);
    vec![is_negative(algebra, high.plus(-F::ONE, &borrow)), is_negative(algebra, deciding)]
}

/// Runs the traced description, which is the code that the known answers test.
fn call<F: Field>(
    algebra: &mut Algebra<F>,
    instance: &Instance<F>,
    words: Vec<Value<F>>,
    fold: Option<Fold>,
) -> Option<Vec<Value<F>>> {
    let (program, mut values) = (internal::trace(instance, fold), words);
    for op in &program.ops[program.inputs..] {
        let value = match *op {
            Op::Linear(ref terms, constant) => {
                algebra.sum(terms.iter().map(|it| (it.0, &values[it.1])), constant)
            }
            Op::Mul(left, right) => algebra.multiply(&values[left], &values[right]),
            Op::Pow(base, exponent) => algebra.power(&values[base], exponent),
            Op::Root(radicand, root) => algebra.root(&values[radicand], root.degree())?,
            Op::MaterializeAbove(_, value) => values[value].clone(),
            Op::Bar(ref words, ref shape) => {
                let sources = Vec::from_iter(words.iter().map(|&it| algebra.source(&values[it])));
                values.extend(bar(algebra, &sources, internal::shape(shape)));
                continue;
            }
            Op::BarOutput => continue,
            _ => return None,
        };
        values.push(value);
    }
    let skipped = fold.map_or(0, |_| instance.width());
    Some(program.outputs[skipped..].iter().map(|&it| values[it].clone()).collect())
}

fn bar<F: Field>(algebra: &mut Algebra<F>, sources: &[usize], shape: BarShape) -> Vec<Value<F>> {
    let BarShape { radices, map, rotation } = shape;
    let weight = |at: usize| radices[at + 1..].iter().map(|&it| BigInt::from(it)).product();
    let weights: Vec<BigInt> = (0..radices.len()).map(weight).collect();
    let mut images = Vec::new();
    for &source in sources {
        let image = |(weight, &radix): (&BigInt, _)| {
            algebra.digit(source, weight.clone(), radix, |it| map.apply(it))
        };
        images.extend(weights.iter().zip(radices).map(image));
    }
    images.rotate_left(rotation);
    let join = |images: &[Value<F>]| algebra.sum(weights.iter().map(element).zip(images), F::ZERO);
    images.chunks(radices.len()).map(join).collect()
}
