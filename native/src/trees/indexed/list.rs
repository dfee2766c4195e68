//! The stored entries of an indexed tree, in the order of their keys.
//!
//! A *link* is the bytes of a place and of the key in that place, so an entry is a link and the one
//! after it. A record holds a *run* of links, of which the last starts the next run. The list ends
//! with a link to place 0.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Ordering;

use super::kind::Indexed;
use super::witness::Entry;
use crate::modes::merkle::element;
use crate::trees::codec::{Reader, damaged, keys, put_words, take_words};
use crate::trees::draft::Draft;
use crate::trees::leaf_hash::{ENTRIES_PER_BATCH, split_keys};
use crate::trees::store::Store;
use crate::{Error, Field};

const PLACE_BYTES: usize = 8;
/// Four runs fit in a page.
const MOST_RUN_BYTES: usize = 960;

/// The leaves that change, and their places.
pub(super) struct Leaves<F> {
    pub(super) places: Vec<u64>,
    pub(super) digests: Vec<F>,
}

/// The place and the entry of the greatest key that is not above `key`.
pub(super) fn low_entry<F: Field>(
    draft: &Draft<'_, F>,
    key: &[F],
) -> Result<(u64, Entry<F>), Error> {
    let mut wanted = vec![0; PLACE_BYTES];
    put_words(&mut wanted, key);
    let run = run_of(draft, &wanted)?;
    let mut entries = run.chunks(wanted.len()).zip(run.chunks(wanted.len()).skip(1));
    let (low, next) = entries.find(|entry| comes_before(&wanted, entry.1)).ok_or_else(lost)?;
    let words = |link: &[u8]| Reader(&link[PLACE_BYTES..]).words(key.len());
    Ok((place(low), Entry { key: words(low)?, next_key: words(next)?, next_index: place(next) }))
}

impl<F: Field> Indexed<F> {
    /// Puts `keys` in the list, at the next free places. A key of zero is padding.
    pub(super) fn link(&self, draft: &mut Draft<'_, F>, keys: &[F]) -> Result<Leaves<F>, Error> {
        let (keys, start) = (split_keys(keys, self.key_words())?, draft.state.size);
        self.leaves.shape().check_count::<F>(start + keys.len() as u64)?;
        let (mut writer, length) = (Writer::new(self), self.link_bytes());
        let mut links = Vec::with_capacity(keys.len() * length);
        for (place, key) in (start..).zip(keys) {
            if key.iter().all(|&word| word == F::ZERO) {
                writer.leaves.places.push(place);
                writer.leaves.digests.extend(self.leaves.empty_leaf());
            } else {
                links.extend(place.to_le_bytes());
                put_words(&mut links, key);
            }
        }

        let (mut new, mut merged) = (sorted(&links, length).peekable(), Vec::new());
        while let Some(first) = new.peek() {
            let run = run_of(draft, first)?;
            merged.clear();
            merged.extend(&run[..length]);
            for old in run.chunks(length).skip(1) {
                while let Some(link) = new.next_if(|link| comes_before(link, old)) {
                    if compare(&merged[merged.len() - length..], link).is_eq() {
                        return Err(Error::KeyPresent);
                    }
                    merged.extend(link);
                }
                merged.extend(old);
            }
            writer.store(draft, &merged)?;
        }
        writer.hash().map(|()| writer.leaves)
    }

    /// Makes the list of a new tree.
    pub(super) fn link_prefilled(&self, draft: &mut Draft<'_, F>) -> Result<Leaves<F>, Error> {
        let (mut writer, mut links) = (Writer::new(self), Vec::new());
        let mut key = vec![F::ZERO; self.key_words()];
        for place in (0..self.prefill).chain([0]) {
            key[0] = place.into();
            links.extend(u64::from(place).to_le_bytes());
            put_words(&mut links, &key);
        }
        writer.store(draft, &links)?;
        writer.hash().map(|()| writer.leaves)
    }

    fn link_bytes(&self) -> usize {
        PLACE_BYTES + self.key_words() * F::BYTES
    }
}

/// Stores runs, and hashes their changed entries in batches.
struct Writer<'a, F: Field> {
    kind: &'a Indexed<F>,
    leaves: Leaves<F>,
    /// The words of the entries that have a place in `leaves`, and no digest yet.
    entries: Vec<F>,
}

impl<'a, F: Field> Writer<'a, F> {
    fn new(kind: &'a Indexed<F>) -> Self {
        let leaves = Leaves { places: Vec::new(), digests: Vec::new() };
        Self { kind, leaves, entries: Vec::new() }
    }

    /// Replaces the run that starts and ends as `links` do.
    fn store(&mut self, draft: &mut Draft<'_, F>, links: &[u8]) -> Result<(), Error> {
        let (length, key_words) = (self.kind.link_bytes(), self.kind.key_words());
        let count = links.len() / length - 1;
        let each = count.div_ceil(count.div_ceil(MOST_RUN_BYTES / length));
        for first in (0..count).step_by(each) {
            let run = &links[first * length..(count.min(first + each) + 1) * length];
            let record = [&run[..PLACE_BYTES], &run[length..]].concat();
            draft.set(record_key(&run[..length]), Some(record));
        }

        // The key of the link before, if its entry has changed too. It need not be converted twice.
        let mut key = Vec::with_capacity(key_words);
        for (link, next) in links.chunks(length).zip(links.chunks(length).skip(1)) {
            if place(link).max(place(next)) < draft.state.size {
                key.clear();
                continue;
            }
            if key.is_empty() {
                take_words(&link[PLACE_BYTES..], &mut key)?;
            }
            self.entries.append(&mut key);
            take_words(&next[PLACE_BYTES..], &mut key)?;
            self.entries.extend(key.iter().chain([&element(place(next))?]));
            self.leaves.places.push(place(link));
            if self.leaves.places.len().is_multiple_of(ENTRIES_PER_BATCH) {
                self.hash()?;
            }
        }
        Ok(())
    }

    fn hash(&mut self) -> Result<(), Error> {
        self.leaves.digests.extend(self.kind.leaf_hash.hash_all(&self.entries)?);
        self.entries.clear();
        Ok(())
    }
}

/// The links of the run in which the key of `link` belongs.
fn run_of<F>(draft: &Draft<'_, F>, link: &[u8]) -> Result<Vec<u8>, Error> {
    let (wanted, length) = (record_key(link), link.len());
    let (found, record) =
        draft.records.last_before(&[&wanted[..], &[0]].concat())?.ok_or_else(lost)?;
    let is_whole = record.len() > length && record.len() % length == PLACE_BYTES;
    if !is_whole || found.len() != wanted.len() || found[0] != keys::ENTRY || found > wanted {
        return Err(lost());
    }
    let mut run = record[..PLACE_BYTES].to_vec();
    run.extend(found[1..].iter().rev());
    run.extend(&record[PLACE_BYTES..]);
    let is_in_tree = run.chunks(length).all(|it| place(it) < draft.state.size);
    if is_in_tree && comes_before(link, &run[run.len() - length..]) { Ok(run) } else { Err(lost()) }
}

/// The links in the order of their keys.
fn sorted(links: &[u8], length: usize) -> impl Iterator<Item = &[u8]> {
    // Most keys differ in the eight highest bytes that any key uses, and numbers sort fastest.
    let used = |link: &[u8]| link.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let end = links.chunks(length).map(used).max().unwrap_or(0).max(PLACE_BYTES + 1);
    let rank = |link: &[u8]| {
        let highest = link[PLACE_BYTES..end].iter().rev().take(8);
        highest.fold(0, |rank, &byte| rank << 8 | u64::from(byte))
    };
    let link = move |index: usize| &links[index * length..][..length];
    let mut order = Vec::from_iter(links.chunks(length).map(rank).zip(0..));
    order.sort_unstable_by_key(|it| it.0);
    for ties in order.chunk_by_mut(|a, b| a.0 == b.0) {
        ties.sort_unstable_by(|a, b| compare(link(a.1), link(b.1)));
    }
    order.into_iter().map(move |it| link(it.1))
}

#[inline]
fn place(link: &[u8]) -> u64 {
    u64::from_le_bytes(link.as_chunks().0[0])
}

/// Compares the keys of two links.
#[inline]
fn compare(left: &[u8], right: &[u8]) -> Ordering {
    left[PLACE_BYTES..].iter().rev().cmp(right[PLACE_BYTES..].iter().rev())
}

/// Whether `link` belongs before `next`, which is not the first link of the list.
#[inline]
fn comes_before(link: &[u8], next: &[u8]) -> bool {
    place(next) == 0 || compare(link, next).is_lt()
}

/// The key's bytes, most significant first, so that records sort as keys do.
fn record_key(link: &[u8]) -> Vec<u8> {
    [keys::ENTRY].iter().chain(link[PLACE_BYTES..].iter().rev()).copied().collect()
}

fn lost() -> Error {
    damaged("an entry is missing")
}
