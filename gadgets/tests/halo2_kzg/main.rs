//! The chips on halo2-axiom, under MockProver.

#[path = "../common/mod.rs"]
mod common;
#[path = "../halo2/modes.rs"]
mod modes;

use halo2_axiom as system;
use halo2_axiom::halo2curves::bn256::Fr as F;
use hashloom_gadgets::halo2_kzg as chips;
use hashloom_native::instances::*;
use hashloom_native::{Bn254, Instance};

/// One for each kind of compression, with room for four nodes in the first. The last has
/// coefficients that change from round to round.
static INSTANCES: [&Instance<Bn254>; 5] = [
    &SKYSCRAPER2_BN254_T4,
    &POSEIDON_BN254_T3,
    &ANEMOI_BN254_T2,
    &GRIFFIN_BN254_T3,
    &ARION_BN254_T3,
];

fn construct(
    hash: chips::HashConfig<F>,
    bytes: chips::BytesConfig<F>,
) -> (chips::HashChip<F>, chips::BytesChip<F>) {
    let cursor = chips::Cursor::new();
    (chips::HashChip::construct(hash, &cursor), chips::BytesChip::construct(bytes, &cursor))
}

/// What halo2-axiom's `Circuit` has more than the other.
macro_rules! circuit_params {
    () => {
        type Params = ();
    };
}
use circuit_params;
