//! The list of the named permutations.

use super::entry::{Entry, NativeInstance};
use super::{
    anemoi, arion, griffin, lookup, mimc, native_only, neptune, poseidon, poseidon2, rescue,
    skyscraper,
};

/// Every named permutation that runs on a backend, family by family.
pub fn entries() -> impl Iterator<Item = &'static Entry> {
    [
        skyscraper::ENTRIES,
        poseidon::ENTRIES,
        poseidon2::ENTRIES,
        rescue::ENTRIES,
        griffin::ENTRIES,
        anemoi::ENTRIES,
        arion::ENTRIES,
        lookup::ENTRIES,
        mimc::ENTRIES,
        neptune::ENTRIES,
    ]
    .into_iter()
    .flatten()
}

/// The other named permutations.
pub fn native_entries() -> impl Iterator<Item = &'static Entry<NativeInstance>> {
    native_only::ENTRIES.iter()
}
