//! The kinds of row that a circuit is made of.

use std::ops::Range;
use std::sync::Arc;

use hashloom_native::internal::Rule;
use hashloom_native::{Error, Field, Instance};

use super::call::Gate;
use super::shape::{Column, Op};
use crate::compile::cache;
use crate::compile::forgery::Omission;

/// Each kind has a table of its own. A row's *slots* are its inputs and then its outputs.
#[derive(Clone, Debug)]
pub(super) enum Kind<F: Field> {
    /// The slots a, b, c and d, with d = m·a·b + f·a + g·c + k for the row's own m, f, g and k.
    Arithmetic,
    /// The sum of two nodes of so many words.
    Sum(usize),
    /// A bit and two nodes of so many words, and those nodes in the order that the bit gives.
    Swap(usize),
    Call(Instance<F>),
    /// A word that is the public value with the row's number.
    Public,
    /// A block, whose words the row passes between the two buses.
    Gather,
}

impl<F: Field> Kind<F> {
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Call(one), Self::Call(other)) => one.shares_permutation(other),
            (Self::Sum(one), Self::Sum(other)) | (Self::Swap(one), Self::Swap(other)) => {
                one == other
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub(super) fn name(&self) -> &str {
        match self {
            Self::Arithmetic => "arithmetic",
            Self::Sum(_) => "sum",
            Self::Swap(_) => "swap",
            Self::Call(instance) => instance.name(),
            Self::Public => "public",
            Self::Gather => "gather",
        }
    }

    /// The slots that travel together: a block of one digest's length where a node has one left, and
    /// otherwise a single word.
    pub(super) fn ports(&self) -> Vec<Range<usize>> {
        let block = F::DIGEST_WORDS;
        let nodes = match *self {
            Self::Arithmetic => vec![1; 4],
            Self::Sum(words) => vec![words; 3],
            Self::Swap(words) => vec![1, words, words, words, words],
            Self::Call(ref it) => vec![it.width(), it.key_words(), it.width()],
            Self::Public => vec![1],
            Self::Gather => return (0..block).map(|at| at..at + 1).chain(Some(0..block)).collect(),
        };
        let lengths = |words| [vec![block; words / block], vec![1; words % block]].concat();
        let next =
            |start: &mut usize, length| Some(std::mem::replace(start, *start + length)..*start);
        nodes.into_iter().flat_map(lengths).scan(0, next).collect()
    }

    pub(super) fn gate(&self, omission: Option<Omission>) -> Result<Arc<Gate>, Error> {
        Ok(Arc::new(match *self {
            Self::Call(ref it) => {
                return cache::compiled(it, omission, || Gate::call(it, omission));
            }
            Self::Arithmetic => arithmetic::<F>(),
            Self::Sum(words) => {
                let mut gate = Gate::with_inputs(2 * words);
                for at in 0..words {
                    let sum = gate.shape.linear(&[(F::ONE, at), (F::ONE, words + at)], F::ZERO);
                    gate.output(sum);
                }
                gate
            }
            Self::Swap(words) => swap::<F>(words),
            Self::Public => {
                let mut gate = Gate::with_inputs(1);
                let value = gate.shape.push(Op::Read(Column::Public));
                gate.assert_equal(Rule::Value, 0, value);
                gate
            }
            Self::Gather => Gate::with_inputs(F::DIGEST_WORDS),
        }))
    }
}

fn arithmetic<F: Field>() -> Gate {
    let (mut gate, [a, b, c, d]) = (Gate::with_inputs(4), [0, 1, 2, 3]);
    let shape = &mut gate.shape;
    let [m, f, g, k] = [(); 4].map(|()| {
        let column = shape.new_fixed();
        shape.push(Op::Read(Column::Fixed(column)))
    });
    let product = shape.push(Op::Mul(a, b));
    let terms = [(m, product), (f, a), (g, c)].map(|(x, y)| (F::ONE, shape.push(Op::Mul(x, y))));
    let sum = shape.linear(&[&terms[..], &[(F::ONE, k)]].concat(), F::ZERO);
    gate.assert_equal(Rule::Value, sum, d);
    gate
}

fn swap<F: Field>(words: usize) -> Gate {
    let (mut gate, bit) = (Gate::with_inputs(1 + 2 * words), 0);
    let square = gate.shape.push(Op::Mul(bit, bit));
    gate.assert_equal(Rule::SwapBit, square, bit);
    let shifts = Vec::from_iter((1..=words).map(|left| {
        let gap = gate.shape.linear(&[(F::ONE, left + words), (-F::ONE, left)], F::ZERO);
        gate.shape.push(Op::Mul(bit, gap))
    }));
    for (first, sign) in [(1, F::ONE), (1 + words, -F::ONE)] {
        for (word, &shift) in (first..).zip(&shifts) {
            let moved = gate.shape.linear(&[(F::ONE, word), (sign, shift)], F::ZERO);
            gate.output(moved);
        }
    }
    gate
}
