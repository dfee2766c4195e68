//! The hash that turns an entry of a sparse or an indexed tree into a leaf.

use alloc::vec;
use alloc::vec::Vec;

use super::description::Description;
use crate::builder::{Builder, Native, SpongeState};
use crate::error::require;
use crate::hash::MAX_DIGEST_WORDS;
use crate::modes::batch::side_by_side;
use crate::{Convention, Digest, Error, Field, Instance, MAX_WIDTH};

const DOMAIN: &[u8] = b"tree leaf";
/// The most words in a key, and in a value.
const MAX_WORDS: usize = 8;
/// So many entries keep all threads busy, and their words still fit in a cache.
pub(super) const ENTRIES_PER_BATCH: usize = 1 << 14;

#[derive(Clone, Debug)]
pub(super) struct LeafHash<F: Field> {
    instance: Instance<F>,
    entry_words: usize,
    node_words: usize,
    /// Whether it is the instance's published hash, and not our sponge.
    is_published: bool,
}

impl<F: Field> LeafHash<F> {
    /// The published hash is taken if it `may_be_published` and is one that the clients use. Some
    /// others give an entry the digest of two nodes, so that a prover could open a leaf as a node.
    pub(super) fn new(
        instance: &Instance<F>,
        (entry_words, node_words): (usize, usize),
        may_be_published: bool,
    ) -> Result<Self, Error> {
        let convention = instance.convention().filter(|_| may_be_published && node_words == 1);
        let width = entry_words + 1;
        require!(
            convention != Some(Convention::Circomlib) || instance.width() == width,
            "a leaf is the hash of {entry_words} words, so circomlib's Poseidon needs width {width} \
             for it, and {} has {}",
            instance.name(),
            instance.width()
        );
        let is_published = matches!(convention, Some(Convention::Circomlib | Convention::Noir));
        let hash = Self { instance: instance.clone(), entry_words, node_words, is_published };
        hash.test_leaf().map(|_| hash)
    }

    pub(super) fn hash<B: Builder<Field = F>>(
        &self,
        b: &mut B,
        entry: &[B::Word],
    ) -> Result<Digest<B::Word>, B::Error> {
        if self.is_published {
            return b.gadget(&self.instance).hash(entry);
        }
        let mut sponge = b.gadget(&self.instance).sponge(DOMAIN)?;
        sponge.absorb(b, entry)?;
        Ok(Digest::of(&sponge.squeeze(b, self.node_words)?))
    }

    /// The leaves of entries that lie one after the other.
    pub(super) fn hash_all(&self, entries: &[F]) -> Result<Vec<F>, Error> {
        let domain = (!self.is_published).then_some(DOMAIN);
        hash_each(&self.instance, domain, (entries, self.entry_words), self.node_words)
    }

    pub(super) fn describe(&self, description: Description) -> Result<Description, Error> {
        let description = description.with("leaf-instance", self.instance.name());
        Ok(description.with_words("test-leaf", &self.test_leaf()?))
    }

    fn test_leaf(&self) -> Result<Digest<F>, Error> {
        self.hash(&mut Native::new(), &Vec::from_iter((1..).map(F::from).take(self.entry_words)))
    }
}

/// The digests, of `digest_words` words, of messages of `length` words that lie one after the other.
/// The hash is the sponge in `domain`, or without one the published hash.
///
/// # Errors
/// It fails where that hash does, and unless the messages are whole and have 1 to [`MAX_WIDTH`] words.
pub fn hash_each<F: Field>(
    instance: &Instance<F>,
    domain: Option<&[u8]>,
    (messages, length): (&[F], usize),
    digest_words: usize,
) -> Result<Vec<F>, Error> {
    require!((1..=MAX_WIDTH).contains(&length), "a row has 1 to {MAX_WIDTH} words, not {length}");
    require!(messages.len().is_multiple_of(length), "the last row is not whole");
    require!((1..=MAX_DIGEST_WORDS).contains(&digest_words), "no digest has {digest_words} words");
    let empty = domain.map(|domain| SpongeState::new(instance, domain)).transpose()?;
    let mut digests = vec![F::ZERO; messages.len() / length * digest_words];
    side_by_side((messages, length), (&mut digests, digest_words), &|b, message| {
        let Some(empty) = &empty else {
            let digest = b.gadget(instance).hash(message)?;
            return Error::check_elements("a leaf", digest_words, digest.len()).map(|()| digest);
        };
        let mut sponge = empty.clone();
        sponge.absorb(b, message)?;
        Ok(Digest::of(&sponge.squeeze(b, digest_words)?))
    })?;
    Ok(digests)
}

pub(super) fn check_words(what: &str, words: usize) -> Result<(), Error> {
    require!((1..=MAX_WORDS).contains(&words), "{what} has 1 to {MAX_WORDS} words, not {words}");
    Ok(())
}

/// The keys in `words`.
pub(super) fn split_keys<T>(
    words: &[T],
    key_words: usize,
) -> Result<core::slice::Chunks<'_, T>, Error> {
    require!(
        words.len().is_multiple_of(key_words),
        "{} elements are no whole number of keys of {key_words} words",
        words.len()
    );
    Ok(words.chunks(key_words))
}
