//! A shape's operations, as short steps that each have a fixed number of operands.

use hashloom_native::internal::Id;
use p3_field::PrimeField64;

use super::shape::{Column, Hint, Op, Shape};

/// How many products share one reduction.
pub(super) const DOT: usize = 4;
const MOST_MERGED: usize = 64;

/// What a step makes of its operands a, b and c, and of its constant k.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// k.
    Constant,
    Add,
    AddThree,
    Sub,
    /// a + k.
    Offset,
    /// k·a.
    Scale,
    /// k·a + b.
    AddMultiple,
    /// The sum of [`DOT`] operands, each times a constant.
    Dot,
    Mul,
    Cube,
    /// The prover copies a into a main column.
    Define,
    /// The prover fills a main column from a.
    Hint,
}

/// Values have numbers: first the main columns, the preprocessed ones and the public value, and then
/// the results of the steps that do arithmetic.
pub(super) struct Step<V> {
    pub(super) kind: Kind,
    pub(super) result: usize,
    pub(super) operands: Vec<usize>,
    pub(super) constants: Vec<V>,
    pub(super) hint: Option<Hint>,
}

pub(super) struct Steps<V> {
    pub(super) steps: Vec<Step<V>>,
    pub(super) cells: usize,
    pub(super) values: usize,
    /// The two sides of each constraint, in the shape's order.
    pub(super) equal: Vec<[usize; 2]>,
}

impl<V: PrimeField64> Steps<V> {
    /// The steps of a valid shape.
    pub(super) fn of(shape: &Shape) -> Self {
        let (ops, cells) = (merge_sums::<V>(&shape.ops), shape.columns + shape.fixed + 1);
        let mut all = Self { steps: Vec::new(), cells, values: cells, equal: Vec::new() };
        let (uses, mut values) = (uses(&ops), Vec::<usize>::new());
        for (op, &readers) in ops.iter().zip(&uses) {
            values.push(match *op {
                Op::Read(Column::Main(column)) => column,
                Op::Read(Column::Fixed(column)) => shape.columns + column,
                Op::Read(Column::Public) => cells - 1,
                Op::Linear(..) | Op::Mul(..) if readers == 0 => 0,
                Op::Linear(ref terms, constant) => {
                    let terms = terms.iter().map(|&(factor, at)| (V::from_u64(factor), values[at]));
                    all.sum(terms, V::from_u64(constant))
                }
                Op::Mul(left, right) => all.product([values[left], values[right]], uses[left] == 1),
                Op::Define(column, value) => {
                    all.equal.push([values[value], column]);
                    all.fill(Kind::Define, column, values[value], None)
                }
                Op::Hint(column, hint, value) => {
                    all.fill(Kind::Hint, column, values[value], Some(hint))
                }
                Op::AssertEqual(left, right) => {
                    all.equal.push([values[left], values[right]]);
                    0
                }
            });
        }
        all
    }

    fn push(&mut self, kind: Kind, operands: &[usize], constants: &[V]) -> usize {
        let (result, operands, constants) = (self.values, operands.into(), constants.into());
        self.steps.push(Step { kind, result, operands, constants, hint: None });
        self.values += 1;
        result
    }

    fn fill(&mut self, kind: Kind, result: usize, value: usize, hint: Option<Hint>) -> usize {
        self.steps.push(Step { kind, result, operands: vec![value], constants: Vec::new(), hint });
        result
    }

    /// A square that is only multiplied by its base becomes part of one step.
    fn product(&mut self, [left, right]: [usize; 2], is_left_spent: bool) -> usize {
        match self.steps.last_mut() {
            Some(Step { kind: kind @ Kind::Mul, result, operands, .. })
                if is_left_spent && *result == left && *operands == [right, right] =>
            {
                *kind = Kind::Cube;
                left
            }
            _ => self.push(Kind::Mul, &[left, right], &[]),
        }
    }

    /// The words are added in a tree, so that few steps wait for each other.
    fn sum(&mut self, terms: impl Iterator<Item = (V, usize)>, constant: V) -> usize {
        let (mut added, mut taken, mut scaled) = (Vec::new(), Vec::new(), Vec::new());
        for (factor, word) in terms {
            match factor {
                _ if factor == V::ONE => added.push(word),
                _ if factor == V::TWO => added.extend([word; 2]),
                _ if factor == V::NEG_ONE => taken.push(word),
                _ => scaled.push((factor, word)),
            }
        }
        let ((dots, rest), before) = (scaled.as_chunks::<DOT>(), self.steps.len());
        for dot in dots {
            added.push(self.push(Kind::Dot, &dot.map(|term| term.1), &dot.map(|term| term.0)));
        }
        while added.len() > 1 {
            let add = |words: &[usize]| match *words {
                [word] => word,
                [_, _] => self.push(Kind::Add, words, &[]),
                _ => self.push(Kind::AddThree, words, &[]),
            };
            added = added.chunks(3).map(add).collect();
        }
        let sum = rest.iter().fold(added.pop(), |sum, &(factor, word)| match sum {
            Some(sum) => Some(self.push(Kind::AddMultiple, &[word, sum], &[factor])),
            None => Some(self.push(Kind::Scale, &[word], &[factor])),
        });
        // Each sum has a step, so that no two operations share a value.
        let is_bare = self.steps.len() == before && taken.is_empty();
        let sum = match sum {
            None => self.push(Kind::Constant, &[], &[constant]),
            Some(sum) if constant != V::ZERO || is_bare => {
                self.push(Kind::Offset, &[sum], &[constant])
            }
            Some(sum) => sum,
        };
        taken.into_iter().fold(sum, |sum, word| self.push(Kind::Sub, &[sum, word], &[]))
    }
}

fn operands(op: &Op) -> Vec<Id> {
    match *op {
        Op::Read(_) => Vec::new(),
        Op::Linear(ref terms, _) => terms.iter().map(|term| term.1).collect(),
        Op::Mul(left, right) | Op::AssertEqual(left, right) => vec![left, right],
        Op::Define(_, value) | Op::Hint(_, _, value) => vec![value],
    }
}

/// How often each value is read, by what has an effect.
fn uses(ops: &[Op]) -> Vec<usize> {
    let mut uses = vec![0; ops.len()];
    for (at, op) in ops.iter().enumerate().rev() {
        if uses[at] > 0 || !matches!(op, Op::Linear(..) | Op::Mul(..)) {
            operands(op).into_iter().for_each(|value| uses[value] += 1);
        }
    }
    uses
}

/// Puts each sum that only one other sum adds into that one, since a step costs more than its work.
fn merge_sums<V: PrimeField64>(ops: &[Op]) -> Vec<Op> {
    let (uses, mut merged) = (uses(ops), Vec::<Op>::new());
    for (op, &readers) in ops.iter().zip(&uses) {
        // A sum that nothing reads is not among the uses of its terms, so it must not take them.
        let (&Op::Linear(ref terms, constant), 1..) = (op, readers) else {
            merged.push(op.clone());
            continue;
        };
        let (mut all, mut constant) = (Vec::new(), V::from_u64(constant));
        for &(factor, value) in terms {
            match merged[value] {
                Op::Linear(ref mut inner, offset)
                    if factor == 1
                        && uses[value] == 1
                        && all.len() + inner.len() <= MOST_MERGED =>
                {
                    all.extend(std::mem::take(inner));
                    constant += V::from_u64(offset);
                }
                _ => all.push((factor, value)),
            }
        }
        merged.push(Op::Linear(all, constant.as_canonical_u64()));
    }
    merged
}
