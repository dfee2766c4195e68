//! Hashing a message by a published convention.

use alloc::format;
use core::any::Any;
use core::iter::{repeat_n, repeat_with};
use core::ops::DerefMut;
use core::slice;

use super::duplex::{Slot, SlotOf, permute_slots};
use crate::builder::{Builder, Gadget};
use crate::field::State;
use crate::hash::convention::Padding;
use crate::instances::CIRCOMLIB;
use crate::{Convention, Digest, Error, Field, Instance};

impl<B: Builder, H: DerefMut<Target = B>> Gadget<'_, B, H> {
    /// Hashes `message` by the instance's published convention.
    pub fn hash(&mut self, message: &[B::Word]) -> Result<Digest<B::Word>, B::Error> {
        self.hash_under(self.convention_for_messages()?, message, None)
    }

    /// Like [`hash`](Self::hash), under `key`.
    pub fn hash_keyed(
        &mut self,
        message: &[B::Word],
        key: &[B::Word],
    ) -> Result<Digest<B::Word>, B::Error> {
        Error::check_elements("the key", self.instance.key_words(), key.len())?;
        self.hash_under(self.convention_for_messages()?, message, Some(key))
    }

    /// Like [`hash`](Self::hash), with `domain` in the second word of the capacity. Only Miden's
    /// conventions define this.
    pub fn hash_in_domain(
        &mut self,
        message: &[B::Word],
        domain: &B::Word,
    ) -> Result<Digest<B::Word>, B::Error> {
        let (instance, width) = (self.instance, self.instance.width());
        let Some(convention @ (Convention::Miden | Convention::Miden0_20)) = instance.convention()
        else {
            return Err(instance.lacks("has no published hash in a domain".into()).into());
        };
        let padding = convention.padding(width, message.len())?;
        let mut state = initial_state(&padding, width);
        state[padding.capacity(width) + 1] = Slot::Word(domain.clone());
        absorb(self, &mut state, &padding, message, None)?;
        digest(&mut *self.builder, &state[padding.digest])
    }

    pub(super) fn convention(&self) -> Result<Convention, Error> {
        let lack = || self.instance.lacks("has no published hash convention".into());
        self.instance.convention().ok_or_else(lack)
    }

    /// The convention, if it is safe for any length or was asked for by name.
    fn convention_for_messages(&self) -> Result<Convention, Error> {
        let convention = self.convention()?;
        self.instance.check_convention(convention.separates_lengths()).map(|()| convention)
    }

    /// `convention` must fit the instance.
    pub(super) fn hash_under(
        &mut self,
        convention: Convention,
        message: &[B::Word],
        key: Option<&[B::Word]>,
    ) -> Result<Digest<B::Word>, B::Error> {
        match convention {
            Convention::MultiMimc7 => miyaguchi_preneel(self, message, key),
            Convention::Gnark => merkle_damgard(self, message),
            Convention::Iden3 => frames(self, message, key),
            Convention::Sui => zk_login(self, message),
            _ => sponge(self, convention, message, key),
        }
    }

    /// Like [`hash_keyed`](Self::hash_keyed), with a digest as long as `output`.
    pub fn hash_into(
        &mut self,
        message: &[B::Word],
        key: &[B::Word],
        output: &mut [B::Word],
    ) -> Result<(), B::Error> {
        use Convention::{Dusk, MimcSponge, Plonky2, RescuePrime};

        let instance = self.instance;
        Error::check_elements("the key", instance.key_words(), key.len())?;
        let Some(convention @ (Dusk | MimcSponge | Plonky2 | RescuePrime)) = instance.convention()
        else {
            return Err(instance.lacks("has no published hash with longer output".into()).into());
        };
        instance.check_convention(convention.separates_lengths())?;
        let mut padding = convention.padding(instance.width(), message.len())?;
        if convention == Dusk {
            padding.initial_value = convention.dusk_tag(message.len(), output.len())?;
        }
        let mut state = initial_state(&padding, instance.width());
        absorb(self, &mut state, &padding, message, Some(key))?;
        for (index, block) in output.chunks_mut(padding.rate.len()).enumerate() {
            if index > 0 {
                permute_slots(self, &mut state, Some(key))?;
            }
            for (word, slot) in block.iter_mut().zip(&state[padding.rate.clone()]) {
                *word = slot.word(&mut *self.builder)?;
            }
        }
        Ok(())
    }
}

pub(super) fn initial_state<F: Field, W>(padding: &Padding<F>, width: usize) -> State<Slot<F, W>> {
    let mut state: State<_> = repeat_with(|| Slot::Known(F::ZERO)).take(width).collect();
    state[padding.capacity(width)] = Slot::Known(padding.initial_value);
    state
}

fn digest<B: Builder>(b: &mut B, slots: &[SlotOf<B>]) -> Result<Digest<B::Word>, B::Error> {
    slots.iter().map(|slot| slot.word(b)).collect::<Result<_, _>>().map(Digest)
}

#[inline]
fn sponge<B: Builder>(
    gadget: &mut Gadget<'_, B, impl DerefMut<Target = B>>,
    convention: Convention,
    message: &[B::Word],
    key: Option<&[B::Word]>,
) -> Result<Digest<B::Word>, B::Error> {
    let width = gadget.instance.width();
    let padding = convention.padding(width, message.len())?;
    let mut state = initial_state(&padding, width);
    absorb(gadget, &mut state, &padding, message, key)?;
    digest(&mut *gadget.builder, &state[padding.digest])
}

fn absorb<B: Builder>(
    gadget: &mut Gadget<'_, B, impl DerefMut<Target = B>>,
    state: &mut [SlotOf<B>],
    padding: &Padding<B::Field>,
    message: &[B::Word],
    key: Option<&[B::Word]>,
) -> Result<(), B::Error> {
    let (zero, one) = (Slot::Known(B::Field::ZERO), Slot::Known(B::Field::ONE));
    let width = state.len();
    let mut padded = repeat_n(zero.clone(), padding.leading_zeros)
        .chain(message.iter().cloned().map(Slot::Word))
        .chain(padding.trailing_one.then(|| one.clone()))
        .chain(repeat_n(zero, padding.trailing_zeros));
    for blocks_left in (0..padding.blocks(message.len())).rev() {
        for (slot, word) in state[padding.rate.clone()].iter_mut().zip(&mut padded) {
            if padding.overwrite {
                *slot = word;
            } else {
                slot.add(&mut *gadget.builder, word)?;
            }
        }
        if padding.mark_last_block && blocks_left == 0 {
            state[width - 1].add(&mut *gadget.builder, one.clone())?;
        }
        permute_slots(gadget, state, key)?;
    }
    Ok(())
}

/// iden3's sponge, which keeps one word from each call to the next.
fn frames<B: Builder>(
    gadget: &mut Gadget<'_, B, impl DerefMut<Target = B>>,
    message: &[B::Word],
    key: Option<&[B::Word]>,
) -> Result<Digest<B::Word>, B::Error> {
    let (first, rest) = message.split_first().ok_or(Error::EmptyMessage)?;
    let (zero, width) = (Slot::Known(B::Field::ZERO), gadget.instance.width());
    // The first word stands where each later frame has the last digest.
    let mut chain = Slot::Word(first.clone());
    for words in rest.chunks(width - 2).chain(rest.is_empty().then_some(rest)) {
        let words = words.iter().cloned().map(Slot::Word).chain(repeat_with(|| zero.clone()));
        let mut state: State<_> =
            [zero.clone(), chain].into_iter().chain(words).take(width).collect();
        permute_slots(gadget, &mut state, key)?;
        chain = state.swap_remove(0);
    }
    digest(&mut *gadget.builder, &[chain])
}

/// Sui's hash, which takes one of circomlib's instances for each number of words.
#[inline(never)]
fn zk_login<B: Builder>(
    gadget: &mut Gadget<'_, B, impl DerefMut<Target = B>>,
    message: &[B::Word],
) -> Result<Digest<B::Word>, B::Error> {
    let instance = gadget.instance;
    let named = |words: usize| <dyn Any>::downcast_ref::<Instance<B::Field>>(CIRCOMLIB[words - 1]);
    if !named(CIRCOMLIB.len()).is_some_and(|it| it.shares_permutation(instance)) {
        return Err(instance
            .lacks("is not circomlib's Poseidon, which Sui's hash needs".into())
            .into());
    }
    let mut hash = |words: &[B::Word]| {
        let mut gadget = gadget.builder.gadget(named(words.len()).expect("the field is BN254"));
        sponge(&mut gadget, Convention::Circomlib, words, None)
    };
    match message.len() {
        0 => Err(Error::EmptyMessage.into()),
        1..=16 => hash(message),
        17..=32 => {
            let (first, rest) = (hash(&message[..16])?, hash(&message[16..])?);
            hash(&[first[0].clone(), rest[0].clone()])
        }
        more => {
            Err(instance.lacks(format!("hashes at most 32 words as Sui does, not {more}")).into())
        }
    }
}

fn merkle_damgard<B: Builder>(
    gadget: &mut Gadget<'_, B, impl DerefMut<Target = B>>,
    message: &[B::Word],
) -> Result<Digest<B::Word>, B::Error> {
    let mut chain = gadget.builder.constant(B::Field::ZERO)?;
    for word in message {
        let mut state = [chain, word.clone()];
        gadget.call(&mut state)?;
        chain = gadget.builder.add(&state[1], word)?;
    }
    Ok(Digest::of(slice::from_ref(&chain)))
}

fn miyaguchi_preneel<B: Builder>(
    gadget: &mut Gadget<'_, B, impl DerefMut<Target = B>>,
    message: &[B::Word],
    key: Option<&[B::Word]>,
) -> Result<Digest<B::Word>, B::Error> {
    let mut chain = match key {
        Some(key) => key[0].clone(),
        None => gadget.builder.constant(B::Field::ZERO)?,
    };
    for word in message {
        let mut state = [word.clone(), chain.clone()];
        gadget.call(&mut state)?;
        let fed_forward = gadget.builder.add(&state[0], word)?;
        chain = gadget.builder.add(&chain, &fed_forward)?;
    }
    Ok(Digest::of(slice::from_ref(&chain)))
}
