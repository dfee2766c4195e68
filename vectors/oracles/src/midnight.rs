//! The Poseidon of Midnight's circuits.

use hashloom_native::{Bls12_381, Field};
use midnight_circuits::hash::poseidon::round_skips::PreComputedRoundCPU;
use midnight_circuits::hash::poseidon::{PoseidonChip, permutation_cpu};
use midnight_circuits::instructions::hash::HashCPU;
use midnight_curves::Fq;

use crate::record::{self, case, states, words};

pub fn from_native(words: &[Bls12_381]) -> Vec<Fq> {
    words.iter().map(|word| Fq::from_bytes_le(&word.to_le_bytes()).unwrap()).collect()
}

pub fn to_native(words: &[Fq]) -> Vec<Bls12_381> {
    words.iter().map(|word| Bls12_381::from_le_bytes(&word.to_bytes_le()).unwrap()).collect()
}

pub fn record() {
    let permute = states::<Bls12_381>(3).map(|input| {
        let mut state = from_native(&input);
        permutation_cpu(&PreComputedRoundCPU::init(), &mut state);
        case(&input, &to_native(&state))
    });
    let hash = [1, 2, 5].map(words::<Bls12_381>).map(|input| {
        case(
            &input,
            &to_native(&[<PoseidonChip<Fq> as HashCPU<Fq, Fq>>::hash(&from_native(&input))]),
        )
    });
    record::instance(
        "poseidon-midnight-bls12-381-t3",
        "midnight-circuits 7.3.0",
        &[("permute", permute.into()), ("hash", hash.into())],
    );
}
