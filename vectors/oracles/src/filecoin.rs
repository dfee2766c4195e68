//! Filecoin's neptune crate. Any type of BLS12-381's scalars will do for it.

use generic_array::typenum::{U2, U4, U8, U11};
use hashloom_native::Bls12_381;
use midnight_curves::Fq;
use neptune::poseidon::{HashMode, PoseidonConstants};
use neptune::{Arity, Poseidon};

use crate::midnight::{from_native, to_native};
use crate::record::{self, case, states};

pub fn record() {
    at_arity::<U2>();
    at_arity::<U4>();
    at_arity::<U8>();
    at_arity::<U11>();
}

fn at_arity<A: Arity<Fq>>() {
    let constants = PoseidonConstants::<Fq, A>::new();
    let permute = states::<Bls12_381>(A::USIZE + 1).map(|input| {
        let mut poseidon = Poseidon::new(&constants);
        poseidon.elements.copy_from_slice(&from_native(&input));
        poseidon.hash_in_mode(HashMode::Correct);
        case(&input, &to_native(&poseidon.elements))
    });
    let hash = states::<Bls12_381>(A::USIZE).map(|input| {
        let digest = Poseidon::new_with_preimage(&from_native(&input), &constants).hash();
        case(&input, &to_native(&[digest]))
    });
    let mut operations = vec![("permute", permute.into()), ("hash", hash.to_vec())];
    operations.extend((A::USIZE == 2).then_some(("compress", hash.into())));
    let name = format!("poseidon-filecoin-bls12-381-t{}", A::USIZE + 1);
    record::instance(&name, "neptune 13.0.0", &operations);
}
