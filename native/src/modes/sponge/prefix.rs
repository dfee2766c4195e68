//! The sponge on a message whose length is a witness.

use alloc::vec;
use core::ops::DerefMut;

use crate::builder::{Builder, Gadget, Length};
use crate::modes::duplex::Slot;
use crate::{Digest, Field};

impl<B: Builder, H: DerefMut<Target = B>> Gadget<'_, B, H> {
    /// What [`Sponge::hash`](crate::Sponge::hash) computes of the first `length` words of `buffer`.
    /// It asserts that there are so many, and ignores the rest.
    ///
    /// Every block is absorbed, padded as if the message ended where it does, and the digest is picked
    /// from the last block that holds any of the message.
    ///
    /// # Errors
    /// It fails where [`sponge_hash`](Self::sponge_hash) does, and on a buffer of more than 2²⁴
    /// words.
    #[track_caller]
    pub fn sponge_hash_prefix(
        &mut self,
        domain: &[u8],
        buffer: &[B::Word],
        length: &B::Word,
    ) -> Result<Digest<B::Word>, B::Error> {
        self.builder.note_caller();
        let mut duplex = self.sponge(domain)?.duplex;
        let Length { is, at_least } = Length::new(&mut *self.builder, length, buffer.len())?;
        let zero = self.builder.constant(B::Field::ZERO)?;
        let mut digest = vec![zero; B::Field::DIGEST_WORDS];

        let rate = duplex.rate();
        for start in (0..buffer.len().max(1)).step_by(rate) {
            let end = start + rate;
            for position in start..end.min(buffer.len() + 1) {
                let padded = match buffer.get(position) {
                    Some(word) => {
                        self.builder.mul_add(&at_least[position + 1], word, &is[position])?
                    }
                    None => is[position].clone(),
                };
                duplex.at(position - start).add(&mut *self.builder, Slot::Word(padded))?;
            }

            // The first block is also the last one of the empty message.
            let reached = &at_least[if start == 0 { 0 } else { start + 1 }];
            let is_last = match at_least.get(end + 1) {
                Some(passed) => self.builder.sub(reached, passed)?,
                None => reached.clone(),
            };
            duplex.capacity().add(&mut *self.builder, Slot::Word(is_last.clone()))?;
            if let Some(is_last_and_full) = is.get(end) {
                duplex.capacity().add(&mut *self.builder, Slot::Word(is_last_and_full.clone()))?;
            }
            duplex.permute(&mut *self.builder)?;
            for (position, sum) in digest.iter_mut().enumerate() {
                let word = duplex.at(position).word(&mut *self.builder)?;
                *sum = self.builder.mul_add(&is_last, &word, sum)?;
            }
        }
        Ok(Digest::of(&digest))
    }
}
