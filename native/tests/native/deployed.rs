//! The conventions of deployed systems, against their clients' answers.

use hashloom_native::instances::*;
use hashloom_native::primitives::Poseidon;
use hashloom_native::{Bn254, Convention, Error, Field, Instance, MerkleTree, TreeShape};
use hashloom_vectors::deployed::{self, Answer};

use crate::samples::elements;

fn under<F: Field>(instance: &Instance<F>, convention: Convention) -> Instance<F> {
    instance.with_convention(convention).unwrap()
}

fn circomlib(width: usize) -> &'static Instance<Bn254> {
    let name = format!("poseidon-bn254-t{width}");
    match hashloom_native::internal::entries().find(|entry| entry.name == name).unwrap().instance {
        hashloom_native::internal::AnyInstance::Bn254(instance) => instance,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn check<F: Field, D: AsRef<[F]>>(file: &str, hash: impl Fn(&Answer<F>) -> Result<D, Error>) {
    for (index, answer) in deployed::answers(file).iter().enumerate() {
        assert_eq!(hash(answer).unwrap().as_ref(), answer.output, "{file}, case {index}");
    }
}

#[test]
fn circomlibs_hashes_give_its_answers() {
    check("poseidon-circomlib", |it| circomlib(it.input.len() + 1).hash(&it.input));
    check("poseidon-circomlib-ex", |it| {
        let mut state = it.input.clone();
        circomlib(state.len()).permute(&mut state).map(|()| state)
    });
    check("mimc7-multihash", |it| {
        MIMC7_BN254_T1.with_published_convention().hash_keyed(&it.input, &it.key)
    });
    check("mimcsponge", |it| {
        let mut output = vec![Bn254::ZERO; it.output.len()];
        MIMC_FEISTEL_BN254_T2
            .with_published_convention()
            .hash_into(&it.input, &it.key, &mut output)
            .map(|()| output)
    });
}

#[test]
fn iden3s_hashes_give_its_answers() {
    let framed = |frame: usize| under(circomlib(frame + 1), Convention::Iden3);
    check("iden3-sponge", |it| framed(it.number("frame")).hash(&it.input));
    check("iden3-hashbytes", |it| framed(16).hash_bytes(&it.bytes));
    assert_eq!(framed(2).hash(&[]), Err(Error::EmptyMessage));
    assert_eq!(framed(16).hash_bytes(&[]), Err(Error::EmptyMessage));
    assert!(POSEIDON_BN254_T2.with_convention(Convention::Iden3).is_err());
}

#[test]
fn the_hashes_of_noir_and_aztec_give_their_answers() {
    let (noir, old) = (&POSEIDON2_BN254_T4, under(&POSEIDON2_BN254_T4, Convention::Noir0_1));
    check("poseidon2-noir", |it| noir.hash(&it.input));
    check("poseidon2-noir", |it| old.hash(&it.input));
    check("aztec-hashbytes", |it| noir.with_published_convention().hash_bytes(&it.bytes));
    check("poseidon2-noir-prefix-0.3", |it| noir.hash_prefix(&it.input, it.number("length")));
    check("poseidon2-noir-prefix-0.1", |it| old.hash_prefix(&it.input, it.number("length")));
}

#[test]
fn midens_hashes_give_its_answers() {
    let [old, new] =
        [Convention::Miden0_20, Convention::Miden].map(|it| under(&RPO_GOLDILOCKS_T12, it));
    for (file, miden) in [("miden-rpo-0.19", &old), ("miden-rpo-0.28", &new)] {
        check(file, |it| match it.input.len() {
            8 => miden.compress(&it.input),
            _ => miden.hash(&it.input),
        });
    }
    check("miden-rpo-0.20-elements", |it| old.hash(&it.input));
    check("miden-rpo-0.20-domain", |it| old.hash_in_domain(&it.input, it.key[0]));
}

#[test]
fn midens_poseidon2_and_domains_give_its_answers() {
    let rpo = under(&RPO_GOLDILOCKS_T12, Convention::Miden);
    let poseidon2 = under(&POSEIDON2_PLONKY3_GOLDILOCKS_T12, Convention::Miden);
    for (name, miden) in [("miden-rpo", &rpo), ("miden-poseidon2", &poseidon2)] {
        check(&format!("{name}-elements"), |it| miden.hash(&it.input));
        check(&format!("{name}-merge"), |it| miden.compress(&it.input));
        check(&format!("{name}-domain"), |it| miden.hash_in_domain(&it.input, it.key[0]));
    }
    check("miden-poseidon2-merge", |it| POSEIDON2_PLONKY3_GOLDILOCKS_T12.compress(&it.input));
}

#[test]
fn plonky3s_modes_on_bn254_give_its_answers() {
    check("plonky3-bn254-sponge", |it| {
        under(&POSEIDON2_BN254_T3, Convention::Plonky2).hash(&it.input)
    });
    check("plonky3-bn254-compress", |it| POSEIDON2_BN254_T3.compress(&it.input));
}

#[test]
fn halo2_bases_hasher_gives_its_answers() {
    let axiom = under(&POSEIDON_BN254_T3, Convention::Halo2Base);
    check("halo2-base-fixed", |it| axiom.hash(&it.input));
    check("halo2-base-variable", |it| axiom.hash_prefix(&it.input, it.number("length")));
}

#[test]
fn dusks_domains_give_its_answers() {
    let dusk = &POSEIDON_DUSK_BLS12_381_T5;
    check("dusk-merkle", |it| dusk.compress_n(it.input.len(), &it.input));
    check("dusk-merkle", |it| under(dusk, Convention::DuskMerkle).hash(&it.input));
    check("dusk-encryption", |it| under(dusk, Convention::DuskEncryption).hash(&it.input));
    assert_eq!(dusk.hash(&[]), Err(Error::EmptyMessage));
    assert!(dusk.hash_into(&[Field::ONE], &[], &mut []).is_err());
    assert!(under(dusk, Convention::DuskMerkle).hash(&[Field::ONE; 3]).is_err());
}

#[test]
fn suis_hash_gives_its_answers_and_takes_nothing_else() {
    let sui = under(&POSEIDON_BN254_T17, Convention::Sui);
    check("sui-zklogin", |it| sui.hash(&it.input));
    assert_eq!(sui.hash(&[]), Err(Error::EmptyMessage));
    assert!(sui.hash(&[Bn254::ONE; 33]).unwrap_err().to_string().contains("at most 32"));
    assert!(POSEIDON_BN254_T3.with_convention(Convention::Sui).is_err());
    let other = Instance::new("other", Poseidon::<Bn254>::new(17, 8, 1).unwrap()).unwrap();
    assert!(under(&other, Convention::Sui).hash(&[Bn254::ONE]).is_err());
}

#[test]
fn starknets_fixed_hashes_and_stellars_other_widths_give_their_answers() {
    let fixed = under(&POSEIDON_STARK252_T3, Convention::StarknetFixed);
    check("starknet-fixed", |it| fixed.hash(&it.input));
    assert!([0, 3].iter().all(|&length| fixed.hash(&vec![Field::ONE; length]).is_err()));
    let widths = [&POSEIDON_BLS12_381_T2, &POSEIDON_BLS12_381_T4, &POSEIDON_BLS12_381_T6];
    check("stellar-odd", |it| {
        under(widths[it.input.len() / 2], Convention::Circomlib).hash(&it.input)
    });
}

#[test]
fn midnights_runtime_gives_the_same_hash_as_its_circuits() {
    check("midnight-transient", |it| POSEIDON_MIDNIGHT_BLS12_381_T3.hash(&it.input));
}

#[test]
fn minas_tree_has_its_roots() {
    check("mina-tree", |it| {
        let shape = TreeShape::new(2, it.number("height") - 1)?.plain();
        Ok(MerkleTree::with_shape(&POSEIDON_MINA_PALLAS_T3, shape, it.input.clone())?
            .root()
            .to_vec())
    });
}

#[test]
fn a_prefix_is_the_message_alone_in_every_buffer() {
    let words = &elements::<Bn254>()[30..];
    for instance in [&POSEIDON_BN254_T2, &POSEIDON_BN254_T3, &POSEIDON2_BN254_T4] {
        for convention in [Convention::Noir, Convention::Halo2Base] {
            let instance = under(instance, convention);
            for size in 0..8 {
                for length in 0..=size {
                    let digest = instance.hash_prefix(&words[..size], length);
                    assert_eq!(digest, instance.hash(&words[..length]), "{length} of {size}");
                }
                let too_long = instance.hash_prefix(&words[..size], size + 1);
                assert!(matches!(too_long, Err(Error::Rejected(_))));
            }
        }
    }
}

#[test]
fn a_convention_refuses_the_modes_that_it_lacks() {
    let (zcash, one) = (&POSEIDON_PALLAS_T3, [Field::ONE]);
    for result in
        [zcash.hash_bytes(b"a"), zcash.hash_prefix(&one, 1), zcash.hash_in_domain(&one, one[0])]
    {
        assert!(matches!(result, Err(Error::Unsupported { .. })));
    }
    assert!(POSEIDON2_GOLDILOCKS_T8.with_convention(Convention::Miden).is_err());
    assert!(RPO_GOLDILOCKS_T12.with_convention(Convention::Halo2Base).is_err());
}
