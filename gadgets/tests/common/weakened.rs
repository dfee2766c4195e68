//! A machine on which the prover picks the hints, and which may lack one kind of assertion.

use hashloom_native::internal::{Constrain, Fold, Machine, Swap};
use hashloom_native::{Field, Instance};

pub(crate) const PATH_BIT: &str = "a path bit is neither 0 nor 1";

pub(crate) struct Weakened<'a, M: Machine> {
    pub(crate) inner: &'a mut M,
    /// The fault that goes unchecked.
    pub(crate) without: Option<&'static str>,
    /// If there are any, they replace the backend's own one-hot hints.
    pub(crate) flags: &'a [M::Word],
}

type Outcome<M, T> = Result<T, <M as Machine>::Error>;

impl<M: Machine> Machine for Weakened<'_, M> {
    type Field = M::Field;
    type Word = M::Word;
    type Error = M::Error;

    fn instance(&self) -> &Instance<M::Field> {
        self.inner.instance()
    }

    fn constant(&mut self, value: M::Field) -> Outcome<M, M::Word> {
        self.inner.constant(value)
    }

    fn add(&mut self, left: &M::Word, right: &M::Word) -> Outcome<M, M::Word> {
        self.inner.add(left, right)
    }

    fn add_multiple(
        &mut self,
        factor: M::Field,
        word: &M::Word,
        addend: &M::Word,
    ) -> Outcome<M, M::Word> {
        self.inner.add_multiple(factor, word, addend)
    }

    fn permute(&mut self, state: &mut [M::Word]) -> Outcome<M, ()> {
        self.inner.permute(state)
    }

    fn permute_and_fold(
        &mut self,
        state: &[M::Word],
        fold: Fold,
    ) -> Outcome<M, Option<Vec<M::Word>>> {
        self.inner.permute_and_fold(state, fold)
    }

    fn swap_and_permute(
        &mut self,
        state: &[M::Word],
        swap: Swap,
        bit: &M::Word,
        fold: Option<Fold>,
    ) -> Outcome<M, Option<Vec<M::Word>>> {
        if self.without == Some(PATH_BIT) {
            return Ok(None);
        }
        self.inner.swap_and_permute(state, swap, bit, fold)
    }
}

impl<M: Constrain> Constrain for Weakened<'_, M> {
    fn mul_add(&mut self, a: &M::Word, b: &M::Word, c: &M::Word) -> Outcome<M, M::Word> {
        self.inner.mul_add(a, b, c)
    }

    fn swap(
        &mut self,
        bit: &M::Word,
        left: &mut [M::Word],
        right: &mut [M::Word],
    ) -> Outcome<M, ()> {
        if self.without != Some(PATH_BIT) {
            return self.inner.swap(bit, left, right);
        }
        let minus_one = self.constant(-M::Field::ONE)?;
        for (left, right) in left.iter_mut().zip(right) {
            let (up, down) =
                (self.mul_add(&minus_one, left, right)?, self.mul_add(&minus_one, right, left)?);
            (*left, *right) = (self.mul_add(bit, &up, left)?, self.mul_add(bit, &down, right)?);
        }
        Ok(())
    }

    fn hint_one_hot(&mut self, word: &M::Word, count: u32) -> Outcome<M, Vec<M::Word>> {
        if self.flags.is_empty() {
            self.inner.hint_one_hot(word, count)
        } else {
            Ok(self.flags.to_vec())
        }
    }

    fn assert_equal(
        &mut self,
        left: &[M::Word],
        right: &[M::Word],
        fault: &'static str,
    ) -> Outcome<M, ()> {
        if self.without == Some(fault) {
            Ok(())
        } else {
            self.inner.assert_equal(left, right, fault)
        }
    }

    fn assert_bits(&mut self, word: &M::Word, bits: u32, fault: &'static str) -> Outcome<M, ()> {
        if self.without == Some(fault) { Ok(()) } else { self.inner.assert_bits(word, bits, fault) }
    }
}
