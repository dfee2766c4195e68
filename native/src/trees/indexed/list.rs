//! The stored entries of an indexed tree, in the order of their keys.

use alloc::vec::Vec;

use super::witness::Entry;
use crate::trees::codec::{Reader, damaged, keys, put_words};
use crate::trees::draft::Draft;
use crate::trees::store::Store;
use crate::{Error, Field};

/// The place and the entry of the greatest key that is not above `key`.
pub(super) fn low_entry<F: Field>(
    draft: &Draft<'_, F>,
    key: &[F],
) -> Result<(u64, Entry<F>), Error> {
    let (wanted, lost) = (record_key(key), || damaged("an entry is missing"));
    let (found, bytes) =
        draft.records.last_before(&[&wanted[..], &[0]].concat())?.ok_or_else(lost)?;
    let mut digits = found.strip_prefix(&[keys::ENTRY]).ok_or_else(lost)?.to_vec();
    digits.reverse();

    let mut reader = Reader(&bytes);
    let (place, next_index, next_key) =
        (reader.number()?, reader.number()?, reader.words(key.len())?);
    if found > wanted || next_index > 0 && record_key(&next_key) <= wanted {
        return Err(lost());
    }
    Ok((place, Entry { key: Reader(&digits).words(key.len())?, next_key, next_index }))
}

pub(super) fn store<F: Field>(draft: &mut Draft<'_, F>, place: u64, entry: &Entry<F>) {
    let mut bytes = [place, entry.next_index].map(u64::to_le_bytes).concat();
    put_words(&mut bytes, &entry.next_key);
    draft.set(record_key(&entry.key), Some(bytes));
}

/// The key's bytes, most significant first, so that records sort as keys do.
fn record_key<F: Field>(key: &[F]) -> Vec<u8> {
    let mut bytes = Vec::new();
    put_words(&mut bytes, key);
    bytes.push(keys::ENTRY);
    bytes.reverse();
    bytes
}
