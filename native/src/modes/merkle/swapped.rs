//! Compression of two nodes in an order that a bit decides.
//!
//! Some backends can swap inside the permutation's gate. Where the nodes enter a state depends on
//! the compression function, so that function runs on a machine that puts off the swap until it
//! sees how the nodes are used.

use alloc::vec::Vec;

use crate::Instance;
use crate::modes::{Constrain, Digest, Fold, Machine, Swap, compress};

/// The parent of two `nodes`, exchanged first if `bit` is 1. It asserts that `bit` is 0 or 1.
pub(super) fn compress_swapped<M: Constrain>(
    machine: &mut M,
    bit: &M::Word,
    nodes: &[M::Word],
) -> Result<Digest<M::Word>, M::Error> {
    let mut deferred = Deferred { machine, bit, nodes: nodes.to_vec(), is_swapped: false };
    let inputs: Vec<_> = (0..nodes.len()).map(Lazy::Node).collect();
    let parent = compress(&mut deferred, 2, &inputs)?;
    Ok(Digest::of(&deferred.force_all(&parent)?))
}

#[derive(Clone)]
enum Lazy<W> {
    /// This word of the nodes, after the swap.
    Node(usize),
    Ready(W),
}

struct Deferred<'a, M: Machine> {
    machine: &'a mut M,
    bit: &'a M::Word,
    nodes: Vec<M::Word>,
    is_swapped: bool,
}

impl<M: Constrain> Deferred<'_, M> {
    fn force(&mut self, word: &Lazy<M::Word>) -> Result<M::Word, M::Error> {
        match word {
            Lazy::Ready(word) => Ok(word.clone()),
            &Lazy::Node(index) => {
                if !self.is_swapped {
                    let middle = self.nodes.len() / 2;
                    let (left, right) = self.nodes.split_at_mut(middle);
                    self.machine.swap(self.bit, left, right)?;
                    self.is_swapped = true;
                }
                Ok(self.nodes[index].clone())
            }
        }
    }

    fn force_all(&mut self, words: &[Lazy<M::Word>]) -> Result<Vec<M::Word>, M::Error> {
        words.iter().map(|word| self.force(word)).collect()
    }

    /// The backend's fused call, if it has one and `state` holds the nodes once, side by side.
    fn fused(
        &mut self,
        state: &[Lazy<M::Word>],
        fold: Option<Fold>,
    ) -> Result<Option<Vec<M::Word>>, M::Error> {
        let start = state.iter().take_while(|word| matches!(word, Lazy::Ready(_))).count();
        let span = start..start + self.nodes.len();
        let unswapped = state.iter().enumerate().map(|(position, word)| match word {
            Lazy::Node(index) => (position == start + index).then(|| self.nodes[*index].clone()),
            Lazy::Ready(word) => (!span.contains(&position)).then(|| word.clone()),
        });
        match unswapped.collect::<Option<Vec<_>>>() {
            Some(state) if !self.is_swapped && span.end <= state.len() => {
                let swap = Swap { start, words: self.nodes.len() / 2 };
                self.machine.swap_and_permute(&state, swap, self.bit, fold)
            }
            _ => Ok(None),
        }
    }
}

impl<M: Constrain> Machine for Deferred<'_, M> {
    type Field = M::Field;
    type Word = Lazy<M::Word>;
    type Error = M::Error;

    fn instance(&self) -> &Instance<M::Field> {
        self.machine.instance()
    }

    fn constant(&mut self, value: M::Field) -> Result<Self::Word, M::Error> {
        self.machine.constant(value).map(Lazy::Ready)
    }

    fn add(&mut self, left: &Self::Word, right: &Self::Word) -> Result<Self::Word, M::Error> {
        let (left, right) = (self.force(left)?, self.force(right)?);
        self.machine.add(&left, &right).map(Lazy::Ready)
    }

    fn add_multiple(
        &mut self,
        factor: M::Field,
        word: &Self::Word,
        addend: &Self::Word,
    ) -> Result<Self::Word, M::Error> {
        let (word, addend) = (self.force(word)?, self.force(addend)?);
        self.machine.add_multiple(factor, &word, &addend).map(Lazy::Ready)
    }

    fn permute(&mut self, state: &mut [Self::Word]) -> Result<(), M::Error> {
        let permuted = match self.fused(state, None)? {
            Some(permuted) => permuted,
            None => {
                let mut words = self.force_all(state)?;
                self.machine.permute(&mut words)?;
                words
            }
        };
        state.iter_mut().zip(permuted).for_each(|(word, value)| *word = Lazy::Ready(value));
        Ok(())
    }

    fn permute_and_fold(
        &mut self,
        state: &[Self::Word],
        fold: Fold,
    ) -> Result<Option<Vec<Self::Word>>, M::Error> {
        let mut digest = self.fused(state, Some(fold))?;
        if digest.is_none() {
            let words = self.force_all(state)?;
            digest = self.machine.permute_and_fold(&words, fold)?;
        }
        Ok(digest.map(|words| words.into_iter().map(Lazy::Ready).collect()))
    }
}
