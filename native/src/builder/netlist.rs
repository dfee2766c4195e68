//! A circuit as plain data.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::iter::repeat;
use core::ops::Range;
use core::panic::Location;

use sha3::{Digest as _, Sha3_256};

use super::interface::Builder;
use super::values::{Advice, Hint, Swap};
use crate::groestl::Size;
use crate::hash::{Fold, Instance};
use crate::{Error, Field};

/// A call of the [`Builder`] method of the same name, without the words that it takes.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the builder's methods say what each one does")]
pub enum Operation<F: Field> {
    Constant(F),
    MulAdd,
    Add,
    AddMultiple(F),
    Hint(Hint),
    Advice(Advice<F>),
    AssertEqual(&'static str),
    AssertBit(&'static str),
    AssertBits(u32, &'static str),
    AssertRange(u32, &'static str),
    Swap,
    SplitBytes,
    Compare,
    Call(Instance<F>),
    CallAndFold(Instance<F>, Fold),
    SwapAndCall(Instance<F>, Swap, Option<Fold>),
    Groestl(Size),
    GroestlCompress,
}

impl<F: Field> Operation<F> {
    /// The instance that the operation calls, if it calls one.
    pub fn instance(&self) -> Option<&Instance<F>> {
        match self {
            Self::Call(it) | Self::CallAndFold(it, _) | Self::SwapAndCall(it, ..) => Some(it),
            _ => None,
        }
    }
}

/// A circuit as a list of operations, which can be run on any builder.
///
/// Provers take a netlist and not a [`Circuit`](super::Circuit). So each is compiled once for a
/// field, however many circuits a program has. [`Netlist::of`] makes one.
#[derive(Clone, Debug)]
pub struct Netlist<F: Field> {
    /// The number of wires. Inputs and the results of operations each have one.
    pub(super) wires: usize,
    pub(super) inputs: Vec<usize>,
    pub(super) steps: Vec<Step<F>>,
    pub(super) outputs: Vec<usize>,
    pub(super) names: Vec<String>,
    pub(super) reserved: Vec<Operation<F>>,
}

/// One operation of a netlist.
#[derive(Clone, Debug)]
pub struct Step<F: Field> {
    /// What it does.
    pub operation: Operation<F>,
    /// The wires that it reads.
    pub operands: Vec<usize>,
    /// The wires that it sets.
    pub results: Range<usize>,
    /// If it asserts something, the call in the user's circuit that made it.
    pub caller: &'static Location<'static>,
}

type Outcome<B> = Result<Vec<<B as Builder>::Word>, <B as Builder>::Error>;
type Watch<'a, B> = dyn FnMut(&B, &'static Location<'static>, Outcome<B>) -> Outcome<B> + 'a;

impl<F: Field> Netlist<F> {
    /// The number of words that the prover brings.
    pub fn inputs(&self) -> usize {
        self.inputs.len()
    }

    /// The number of public values.
    pub fn outputs(&self) -> usize {
        self.outputs.len()
    }

    /// The [name](Builder::expose_as) of each public value, which is empty if it has none.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether the input of this number is itself a public value.
    pub fn is_public(&self, input: usize) -> bool {
        self.inputs.get(input).is_some_and(|wire| self.outputs.contains(wire))
    }

    /// The same circuit, for which a prover also provides the gates of `operation`. That lets a
    /// family of circuits share one set of gates, even where a small one does not use them all.
    #[must_use]
    pub fn reserving(mut self, operation: Operation<F>) -> Self {
        self.reserved.push(operation);
        self
    }

    /// The operations in order, and then any that are [reserved](Self::reserving).
    pub fn operations(&self) -> impl Iterator<Item = &Operation<F>> {
        self.steps.iter().map(|step| &step.operation).chain(&self.reserved)
    }

    /// Adds the operations to `b`, and returns the public words, which it has not yet exposed.
    ///
    /// # Errors
    /// It fails if `inputs` has the wrong length, and where the builder does.
    #[track_caller]
    pub fn run<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        inputs: &[B::Word],
    ) -> Result<Vec<B::Word>, B::Error> {
        b.note_caller();
        Ok(self.public(&self.run_watching(b, inputs, &mut |_, _, outcome| outcome)?))
    }

    /// Like [`run`](Self::run), but it returns the word of every wire. After each step it gives `watch`
    /// that step's caller and its outcome, and goes on with what that returns.
    #[doc(hidden)]
    pub fn run_watching<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        inputs: &[B::Word],
        watch: &mut Watch<'_, B>,
    ) -> Result<Vec<B::Word>, B::Error> {
        Error::check_elements("the circuit", self.inputs.len(), inputs.len())?;
        let mut words = vec![None; self.wires];
        self.inputs.iter().zip(inputs).for_each(|(&wire, word)| words[wire] = Some(word.clone()));
        let read = |words: &[Option<B::Word>], wires: &[usize]| -> Vec<B::Word> {
            wires.iter().map(|&wire| words[wire].clone().expect("it was set earlier")).collect()
        };
        let mut swapped = BTreeMap::new();
        for step in &self.steps {
            let results = step.run(b, read(&words, &step.operands), &mut swapped);
            let results = watch(b, step.caller, results)?;
            let places = words[step.results.clone()].iter_mut();
            places.zip(results).for_each(|(place, word)| *place = Some(word));
        }
        Ok(words.into_iter().map(|word| word.expect("each wire is an input or a result")).collect())
    }

    /// The public ones among the `words` of all wires.
    #[doc(hidden)]
    pub fn public<W: Clone>(&self, words: &[W]) -> Vec<W> {
        self.outputs.iter().map(|&wire| words[wire].clone()).collect()
    }

    /// The number of wires.
    #[doc(hidden)]
    pub fn wires(&self) -> usize {
        self.wires
    }

    /// The wire of each input.
    #[doc(hidden)]
    pub fn input_wires(&self) -> &[usize] {
        &self.inputs
    }

    /// Each operation with its wires.
    #[doc(hidden)]
    pub fn steps(&self) -> &[Step<F>] {
        &self.steps
    }

    /// The same circuit, in which an assertion of nothing takes the place of the assertion `step`.
    #[doc(hidden)]
    #[must_use]
    pub fn without_assertion(&self, step: usize) -> Option<Self> {
        let mut netlist = self.clone();
        let step = netlist.steps.get_mut(step).filter(|step| step.results.is_empty())?;
        step.operands.clear();
        netlist.reserved.push(core::mem::replace(&mut step.operation, Operation::AssertEqual("")));
        Some(netlist)
    }

    /// A hash of all that the constraints depend on. Files store it, so it never changes.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hasher = Sha3_256::new();
        hasher.update(format!("{} {:?} {:?}", F::NAME, self.inputs, self.outputs));
        let operands = self.steps.iter().map(|step| &step.operands[..]).chain(repeat(&[][..]));
        for (operation, operands) in self.operations().zip(operands) {
            let fold = |fold: Option<&Fold>| fold.map(|fold| fold.parts());
            let name = match operation {
                Operation::Constant(value) => format!("constant {value}"),
                Operation::MulAdd => "mul-add".into(),
                Operation::Add => "add".into(),
                Operation::AddMultiple(factor) => format!("add-multiple {factor}"),
                Operation::Hint(Hint::OneHot(count)) => format!("one-hot {count}"),
                Operation::Hint(Hint::Bits { start, count }) => format!("bits {start} {count}"),
                Operation::Hint(Hint::Inverse) => "inverse".into(),
                Operation::Advice(advice) => format!("advice {}", advice.count()),
                Operation::AssertEqual(_) => "assert-equal".into(),
                Operation::AssertBit(_) => "assert-bit".into(),
                Operation::AssertBits(bits, _) => format!("assert-bits {bits}"),
                Operation::AssertRange(bits, _) => format!("assert-range {bits}"),
                Operation::Swap => "swap".into(),
                Operation::SplitBytes => "split-bytes".into(),
                Operation::Compare => "compare".into(),
                Operation::Call(_) => "call".into(),
                Operation::CallAndFold(_, sums) => format!("call {:?}", fold(Some(sums))),
                Operation::SwapAndCall(_, Swap { start, words }, sums) => {
                    format!("swap {start} {words} call {:?}", fold(sums.as_ref()))
                }
                Operation::Groestl(size) => format!("groestl {}", size.bytes()),
                Operation::GroestlCompress => "groestl-compress".into(),
            };
            hasher.update(format!("\n{name} {operands:?}"));
            // Users choose the names, so an instance is told by what it computes.
            if let Some(instance) = operation.instance() {
                let mut state: Vec<F> = (1..).map(F::from).take(instance.call_words()).collect();
                instance.permute_unchecked(&mut state);
                state.iter().for_each(|word| hasher.update(word.to_le_bytes()));
            }
        }
        hasher.finalize().into()
    }
}

impl<F: Field> Step<F> {
    /// `swapped` keeps the nodes that a call had to swap apart from its gates, by their wires. A
    /// feed-forward that needs them again then costs nothing.
    pub(super) fn run<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        mut words: Vec<B::Word>,
        swapped: &mut BTreeMap<Vec<usize>, Vec<B::Word>>,
    ) -> Result<Vec<B::Word>, B::Error> {
        let (left, right) = words.split_at(words.len() / 2);
        let nothing = |()| Vec::new();
        match self.operation {
            Operation::Constant(value) => b.constants(&[value]),
            Operation::MulAdd => Ok(vec![b.mul_add(&words[0], &words[1], &words[2])?]),
            Operation::Add => Ok(vec![b.add(&words[0], &words[1])?]),
            Operation::AddMultiple(by) => Ok(vec![b.add_multiple(by, &words[0], &words[1])?]),
            Operation::Hint(hint) => b.hint(hint, &words[0]),
            Operation::Advice(ref advice) => b.advise(advice, &words),
            Operation::AssertEqual(fault) => b.assert_equal(left, right, fault).map(nothing),
            Operation::AssertBit(fault) => b.assert_bit(&words[0], fault).map(nothing),
            Operation::AssertBits(bits, why) => b.assert_bits(&words[0], bits, why).map(nothing),
            Operation::AssertRange(bits, why) => b.assert_range(&words[0], bits, why).map(nothing),
            Operation::Swap => {
                let bit = words.pop().expect("the bit is the last operand");
                match swapped.get(&self.operands) {
                    Some(nodes) => Ok(nodes.clone()),
                    None => swap_halves(b, &bit, &mut words).map(|()| words),
                }
            }
            Operation::SplitBytes => b.split_bytes(&words[0]),
            Operation::Compare => Ok(vec![b.is_less_than(&words[0], &words[1])?.0]),
            Operation::Call(ref instance) => call(b, instance, words, None),
            Operation::CallAndFold(ref instance, fold) => call(b, instance, words, Some(fold)),
            Operation::SwapAndCall(ref instance, swap, fold) => {
                let bit = words.pop().expect("the bit is the last operand");
                if let Some(results) = b.swap_and_call(instance, &words, (swap, &bit), fold)? {
                    return Ok(results);
                }
                let nodes = swap.start..swap.end();
                swap_halves(b, &bit, &mut words[nodes.clone()])?;
                let wires = [&self.operands[nodes.clone()], &self.operands[words.len()..]].concat();
                swapped.insert(wires, words[nodes].to_vec());
                call(b, instance, words, fold)
            }
            Operation::Groestl(size) => b.groestl(size, &words),
            Operation::GroestlCompress => b.groestl_compress(left, right),
        }
    }
}

fn swap_halves<B: Builder>(
    b: &mut B,
    bit: &B::Word,
    nodes: &mut [B::Word],
) -> Result<(), B::Error> {
    let (left, right) = nodes.split_at_mut(nodes.len() / 2);
    b.swap(bit, left, right)
}

/// The permuted state without its key, or the digest that `fold` takes.
fn call<B: Builder>(
    b: &mut B,
    instance: &Instance<B::Field>,
    before: Vec<B::Word>,
    fold: Option<Fold>,
) -> Result<Vec<B::Word>, B::Error> {
    if let Some(fold) = fold
        && let Some(digest) = b.call_and_fold(instance, &before, fold)?
    {
        return Ok(digest);
    }
    let mut after = before.clone();
    b.call(instance, &mut after)?;
    after.truncate(instance.width());
    let Some(fold) = fold else { return Ok(after) };
    let sum = |index| {
        let mut summands = fold.summands(index, &before, &after);
        let first = summands.next().expect("a digest's word has a summand").clone();
        summands.try_fold(first, |sum, word| b.add(&sum, word))
    };
    (0..fold.words()).map(sum).collect()
}
