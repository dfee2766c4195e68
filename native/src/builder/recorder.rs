//! Turning a circuit into a netlist.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::panic::Location;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::define::Circuit;
use super::interface::{Builder, check_bits, check_name};
use super::netlist::{Netlist, Operation, Step};
use super::values::{Advice, Hint, Swap};
use crate::error::require;
use crate::groestl::{Size, definition};
use crate::hash::{Fold, Instance};
use crate::{Error, Field};

/// A word of a [`Recorder`].
#[derive(Clone, Copy, Debug)]
pub struct Wire {
    recorder: usize,
    index: usize,
}

/// How many recorders there have been.
static RECORDERS: AtomicUsize = AtomicUsize::new(0);

/// The folder of this crate's source, as a [`Location`] spells it.
const OUR_SOURCE: &str = file!().split_at(file!().len() - "builder/recorder.rs".len()).0;

/// The builder that writes a [`Netlist`].
pub struct Recorder<F: Field> {
    number: usize,
    netlist: Netlist<F>,
    values: Vec<Option<F>>,
    /// The last call from outside this crate that could assert something.
    caller: &'static Location<'static>,
}

/// It hides the values of the inputs.
impl<F: Field> fmt::Debug for Recorder<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Recorder").field("netlist", &self.netlist).finish_non_exhaustive()
    }
}

impl<F: Field> Netlist<F> {
    /// The netlist of `circuit`, and the values of its inputs if it has them all.
    ///
    /// # Errors
    /// It fails where the circuit misuses the builder, such as with a slice of the wrong length.
    #[track_caller]
    pub fn of(circuit: &impl Circuit<Field = F>) -> Result<(Self, Option<Vec<F>>), Error> {
        Self::record(|recorder| circuit.define(recorder))
    }

    /// Like [`of`](Self::of), for a circuit that is a closure.
    ///
    /// # Errors
    /// It passes on the error of `define`.
    #[track_caller]
    pub fn record(
        define: impl FnOnce(&mut Recorder<F>) -> Result<(), Error>,
    ) -> Result<(Self, Option<Vec<F>>), Error> {
        let (inputs, steps, outputs, names, reserved) = Default::default();
        let netlist = Self { wires: 0, inputs, steps, outputs, names, reserved };
        let number = RECORDERS.fetch_add(1, Ordering::Relaxed);
        let caller = Location::caller();
        let mut recorder = Recorder { number, netlist, values: Vec::new(), caller };
        define(&mut recorder)?;
        Ok((recorder.netlist, recorder.values.into_iter().collect()))
    }
}

impl<F: Field> Recorder<F> {
    fn new_wires(&mut self, count: usize) -> Vec<Wire> {
        self.netlist.wires += count;
        let indices = self.netlist.wires - count..self.netlist.wires;
        indices.map(|index| Wire { recorder: self.number, index }).collect()
    }

    /// A wire can stray from another recorder only if a closure smuggles it out.
    fn indices(&self, wires: &[Wire]) -> Result<Vec<usize>, Error> {
        require!(wires.iter().all(|it| it.recorder == self.number), "a word is of another circuit");
        Ok(wires.iter().map(|wire| wire.index).collect())
    }

    #[track_caller]
    fn push(
        &mut self,
        operation: Operation<F>,
        operands: &[Wire],
        results: usize,
    ) -> Result<Vec<Wire>, Error> {
        self.note_caller();
        let (operands, first, caller) = (self.indices(operands)?, self.netlist.wires, self.caller);
        self.netlist.steps.push(Step {
            operation,
            operands,
            results: first..first + results,
            caller,
        });
        Ok(self.new_wires(results))
    }
}

impl<F: Field> Builder for Recorder<F> {
    type Field = F;
    type Word = Wire;
    type Error = Error;

    fn witness(&mut self, values: &[Option<F>]) -> Result<Vec<Wire>, Error> {
        let wires = self.new_wires(values.len());
        self.netlist.inputs.extend(self.indices(&wires)?);
        self.values.extend(values);
        Ok(wires)
    }

    fn expose(&mut self, words: &[Wire]) -> Result<(), Error> {
        self.netlist.outputs.extend(self.indices(words)?);
        self.netlist.names.resize(self.netlist.outputs.len(), String::new());
        Ok(())
    }

    fn expose_as(&mut self, name: &str, words: &[Wire]) -> Result<(), Error> {
        check_name(name)?;
        self.netlist.outputs.extend(self.indices(words)?);
        self.netlist.names.resize(self.netlist.outputs.len(), name.into());
        Ok(())
    }

    fn constant(&mut self, value: F) -> Result<Wire, Error> {
        Ok(self.push(Operation::Constant(value), &[], 1)?[0])
    }

    fn mul_add(&mut self, a: &Wire, b: &Wire, c: &Wire) -> Result<Wire, Error> {
        Ok(self.push(Operation::MulAdd, &[*a, *b, *c], 1)?[0])
    }

    fn assert_equal(&mut self, a: &[Wire], b: &[Wire], fault: &'static str) -> Result<(), Error> {
        Error::check_elements("a comparison", a.len(), b.len())?;
        self.push(Operation::AssertEqual(fault), &[a, b].concat(), 0).map(drop)
    }

    fn hint(&mut self, hint: Hint, word: &Wire) -> Result<Vec<Wire>, Error> {
        self.push(Operation::Hint(hint), &[*word], hint.count())
    }

    fn advise(&mut self, advice: &Advice<F>, words: &[Wire]) -> Result<Vec<Wire>, Error> {
        self.push(Operation::Advice(advice.clone()), words, advice.count())
    }

    fn call(&mut self, instance: &Instance<F>, state: &mut [Wire]) -> Result<(), Error> {
        instance.check_call(state.len())?;
        let permuted = self.push(Operation::Call(instance.clone()), state, instance.width())?;
        state[..permuted.len()].copy_from_slice(&permuted);
        Ok(())
    }

    fn note_caller(&mut self) {
        if !Location::caller().file().starts_with(OUR_SOURCE) {
            self.caller = Location::caller();
        }
    }

    fn add(&mut self, left: &Wire, right: &Wire) -> Result<Wire, Error> {
        Ok(self.push(Operation::Add, &[*left, *right], 1)?[0])
    }

    fn add_multiple(&mut self, factor: F, word: &Wire, addend: &Wire) -> Result<Wire, Error> {
        Ok(self.push(Operation::AddMultiple(factor), &[*word, *addend], 1)?[0])
    }

    fn assert_bit(&mut self, word: &Wire, fault: &'static str) -> Result<(), Error> {
        self.push(Operation::AssertBit(fault), &[*word], 0).map(drop)
    }

    fn assert_bits(&mut self, word: &Wire, bits: u32, fault: &'static str) -> Result<(), Error> {
        check_bits::<F>(bits)?;
        self.push(Operation::AssertBits(bits, fault), &[*word], 0).map(drop)
    }

    fn assert_range(&mut self, word: &Wire, bits: u32, fault: &'static str) -> Result<(), Error> {
        check_bits::<F>(bits)?;
        self.push(Operation::AssertRange(bits, fault), &[*word], 0).map(drop)
    }

    fn swap(&mut self, bit: &Wire, left: &mut [Wire], right: &mut [Wire]) -> Result<(), Error> {
        Error::check_elements("a swap", left.len(), right.len())?;
        let nodes =
            self.push(Operation::Swap, &[left, right, &[*bit][..]].concat(), 2 * left.len())?;
        left.iter_mut().chain(right).zip(nodes).for_each(|(word, swapped)| *word = swapped);
        Ok(())
    }

    fn split_bytes(&mut self, word: &Wire) -> Result<Vec<Wire>, Error> {
        self.push(Operation::SplitBytes, &[*word], F::BYTES)
    }

    fn compare(&mut self, left: &Wire, right: &Wire) -> Result<Option<Wire>, Error> {
        Ok(self.push(Operation::Compare, &[*left, *right], 1)?.pop())
    }

    fn call_and_fold(
        &mut self,
        instance: &Instance<F>,
        state: &[Wire],
        fold: Fold,
    ) -> Result<Option<Vec<Wire>>, Error> {
        instance.check_fused_call(state.len(), 0, Some(fold))?;
        self.push(Operation::CallAndFold(instance.clone(), fold), state, fold.words()).map(Some)
    }

    fn swap_and_call(
        &mut self,
        instance: &Instance<F>,
        state: &[Wire],
        (swap, bit): (Swap, &Wire),
        fold: Option<Fold>,
    ) -> Result<Option<Vec<Wire>>, Error> {
        instance.check_fused_call(state.len(), swap.end(), fold)?;
        let (operands, results) = ([state, &[*bit]].concat(), fold.map(Fold::words));
        let operation = Operation::SwapAndCall(instance.clone(), swap, fold);
        self.push(operation, &operands, results.unwrap_or(instance.width())).map(Some)
    }

    fn groestl(&mut self, size: Size, message: &[Wire]) -> Result<Vec<Wire>, Error> {
        self.push(Operation::Groestl(size), message, size.bytes())
    }

    fn groestl_compress(&mut self, chaining: &[Wire], block: &[Wire]) -> Result<Vec<Wire>, Error> {
        definition::permutations(chaining.len(), block.len())?;
        self.push(Operation::GroestlCompress, &[chaining, block].concat(), block.len())
    }
}
