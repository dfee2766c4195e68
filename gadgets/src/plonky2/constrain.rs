//! Assertions on stock gates, for the modes that take hints from the prover.

use hashloom_native::internal::Constrain;
use plonky2::field::extension::Extendable;
use plonky2::iop::target::{BoolTarget, Target};

use super::gadget::Circuit;
use super::{Error, F};

impl<const D: usize> Constrain for Circuit<'_, D>
where
    F: Extendable<D>,
{
    fn mul_add(&mut self, a: &Target, b: &Target, c: &Target) -> Result<Target, Error> {
        Ok(self.builder.mul_add(*a, *b, *c))
    }

    fn swap(
        &mut self,
        bit: &Target,
        left: &mut [Target],
        right: &mut [Target],
    ) -> Result<(), Error> {
        let builder = &mut *self.builder;
        builder.assert_bool(BoolTarget::new_unsafe(*bit));
        for (left, right) in left.iter_mut().zip(right) {
            let gap = builder.sub(*left, *right);
            let second = builder.mul_add(*bit, gap, *right);
            let sum = builder.add(*left, *right);
            (*left, *right) = (builder.sub(sum, second), second);
        }
        Ok(())
    }

    fn hint_one_hot(&mut self, word: &Target, count: u32) -> Result<Vec<Target>, Error> {
        // Counting down takes fewer rows than a constant for each value does.
        let (zero, one, mut rest) = (self.builder.zero(), self.builder.one(), *word);
        let flag = |_| {
            let is_zero = self.builder.is_equal(rest, zero);
            rest = self.builder.sub(rest, one);
            is_zero.target
        };
        Ok((0..count).map(flag).collect())
    }

    fn assert_equal(
        &mut self,
        left: &[Target],
        right: &[Target],
        _: &'static str,
    ) -> Result<(), Error> {
        left.iter().zip(right).for_each(|(&left, &right)| self.builder.connect(left, right));
        Ok(())
    }

    fn assert_bits(&mut self, word: &Target, bits: u32, _: &'static str) -> Result<(), Error> {
        match bits {
            1 => self.builder.assert_bool(BoolTarget::new_unsafe(*word)),
            _ => self.builder.range_check(*word, bits as usize),
        }
        Ok(())
    }
}
