//! The published hashes of a message whose length is a witness.

use core::ops::DerefMut;

use super::convention::initial_state;
use super::duplex::{Slot, permute_slots};
use crate::builder::{Builder, Gadget, Length};
use crate::{Convention, Digest, Field};

impl<B: Builder, H: DerefMut<Target = B>> Gadget<'_, B, H> {
    /// The published hash of the first `length` words of `buffer`. It asserts that there are so many,
    /// and ignores the rest. See [`Instance::hash_prefix`](crate::Instance::hash_prefix).
    ///
    /// Every block is absorbed, padded as if the message ended where it does, and the digest is picked
    /// from the last block that the message has.
    #[track_caller]
    pub fn hash_prefix(
        &mut self,
        buffer: &[B::Word],
        length: &B::Word,
    ) -> Result<Digest<B::Word>, B::Error> {
        self.builder.note_caller();
        let (instance, size) = (self.instance, buffer.len());
        let convention = self.convention()?;
        // A one follows the message if its length is below this.
        let ones = match convention {
            Convention::Noir => 0,
            Convention::Noir0_1 => size,
            Convention::Halo2Base => size + 1,
            _ => return Err(instance.lacks("has no published hash of a prefix".into()).into()),
        };
        let Length { is, at_least } = Length::new(&mut *self.builder, length, size)?;

        // Noir's capacity is the length times what it is for one word.
        let (width, padding) = (instance.width(), convention.padding(instance.width(), 1)?);
        let mut state = initial_state(&padding, width);
        let zero = self.builder.constant(B::Field::ZERO)?;
        if convention != Convention::Halo2Base {
            let capacity = self.builder.add_multiple(padding.initial_value, length, &zero)?;
            state[padding.capacity(width)] = Slot::Word(capacity);
        }

        let rate = padding.rate.len();
        let last_block =
            |length: usize| (length + usize::from(length < ones)).saturating_sub(1) / rate;
        let mut digest = Digest(padding.digest.clone().map(|_| zero.clone()).collect());
        let mut lengths = (0..=size).peekable();
        for block in 0..=last_block(size) {
            for (slot, position) in state[padding.rate.clone()].iter_mut().zip(block * rate..) {
                let one = (position < ones).then(|| &is[position]);
                let padded = match (buffer.get(position), one) {
                    (Some(word), _) => {
                        self.builder.mul_add(&at_least[position + 1], word, one.unwrap_or(&zero))?
                    }
                    (None, Some(one)) => one.clone(),
                    (None, None) => break,
                };
                slot.add(&mut *self.builder, Slot::Word(padded))?;
            }
            permute_slots(self, &mut state, None)?;

            let mut is_last = Slot::Known(B::Field::ZERO);
            while let Some(length) = lengths.next_if(|&length| last_block(length) == block) {
                is_last.add(&mut *self.builder, Slot::Word(is[length].clone()))?;
            }
            let is_last = is_last.word(&mut *self.builder)?;
            for (sum, slot) in digest.0.iter_mut().zip(&state[padding.digest.clone()]) {
                let word = slot.word(&mut *self.builder)?;
                *sum = self.builder.mul_add(&is_last, &word, sum)?;
            }
        }
        Ok(digest)
    }
}
