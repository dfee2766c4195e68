//! Wrong calls get errors, and the conventions have the properties that their docs state.

use std::collections::HashSet;
use std::hash::Hash;

use hashloom_native::builder::{Builder, Native};
use hashloom_native::instances::*;
use hashloom_native::internal::entries;
use hashloom_native::primitives::Gmimc;
use hashloom_native::trees::Lean;
use hashloom_native::{
    Bn254, Compression, Convention, Error, Field, Goldilocks, Instance, MerkleTree, MixedTree,
    Pallas, Permutation, TreeShape, Word, with_instance,
};

use crate::samples::elements;

#[track_caller]
fn wrong_length<T>(result: Result<T, Error>, lengths: (usize, usize)) {
    match result.err() {
        Some(Error::WrongLength { expected, found, .. }) => assert_eq!((expected, found), lengths),
        other => panic!("expected a wrong length, not {other:?}"),
    }
}

#[test]
fn wrong_lengths_are_errors_on_every_instance() {
    fn check<F: Field>(instance: &Instance<F>) {
        let (width, key_words) = (instance.width(), instance.key_words());
        let ones = |length| vec![F::ONE; length];
        for found in [0, width - 1, width + 1, 100] {
            wrong_length(instance.permute(&mut ones(found)), (width, found));
        }
        for found in [key_words + 1, 100] {
            wrong_length(
                instance.permute_keyed(&mut ones(width), &ones(found)),
                (key_words, found),
            );
            wrong_length(instance.hash_keyed(&ones(1), &ones(found)), (key_words, found));
            wrong_length(instance.hash_into(&ones(1), &ones(found), &mut []), (key_words, found));
        }
        if let Ok(compression) = instance.compression(2) {
            let words = 2 * compression.node_words();
            for found in [0, words - 1, words + 1, 100] {
                wrong_length(instance.compress(&ones(found)), (words, found));
            }
        }
        for arity in [0, 1, width + 2, usize::MAX] {
            let error = instance.compress_n(arity, &ones(2));
            assert!(matches!(error, Err(Error::Unsupported { .. })), "{error:?}");
        }
        if width > 1 {
            let found = width + 1;
            assert_eq!(
                instance.permute_batch(&mut ones(found)),
                Err(Error::RaggedBatch { width, found })
            );
        }
    }
    for entry in entries() {
        with_instance!(entry.instance, instance => check(instance));
    }
}

#[test]
fn what_no_convention_defines_is_refused() {
    let one = [Bn254::ONE];
    let message = |error: Error| error.to_string();
    assert_eq!(
        SKYSCRAPER2_BN254_T2.hash(&one).map_err(message),
        Err("skyscraper2-bn254-t2 has no published hash convention".into())
    );
    assert_eq!(
        GRIFFIN_BN254_T3.hash_into(&one, &[], &mut [Bn254::ZERO; 2]).map_err(message),
        Err("griffin-bn254-t3 has no published hash with longer output".into())
    );
    assert!(matches!(MIMC7_BN254_T1.compress(&[one[0]; 2]), Err(Error::Unsupported { .. })));
    wrong_length(POSEIDON_BN254_T3.hash(&one), (2, 1));
    assert_eq!(POSEIDON_PALLAS_T3.hash(&[]), Err(Error::EmptyMessage));
    assert_eq!(RPO_GOLDILOCKS_T12.hash(&[]), Err(Error::EmptyMessage));
    assert_eq!(GRIFFIN_BN254_T3.hash(&[]), Err(Error::EmptyMessage));
    assert_eq!(ARION_BN254_T3.hash(&[]), Err(Error::EmptyMessage));
}

#[test]
fn unsound_modes_are_refused() {
    fn refused<F: Field>(result: Result<Instance<F>, Error>) -> bool {
        matches!(result, Err(Error::InvalidParameters(_)))
    }
    // Without capacity or feed-forward, the permutation could be run backwards.
    assert!(refused(POSEIDON2_BN254_T2.with_compression(Compression::truncation(1, 0))));
    assert!(refused(POSEIDON2_GOLDILOCKS_T12.with_compression(Compression::truncation(5, 0))));
    assert!(refused(MONOLITH_GOLDILOCKS_T8.with_convention(Convention::Tip5)));
    assert!(refused(MIMC7_BN254_T1.with_convention(Convention::Zcash)));
    // One word of Goldilocks is no digest.
    assert!(refused(RPO_GOLDILOCKS_T12.with_compression(Compression::feed_forward(1))));
    assert!(refused(RPO_GOLDILOCKS_T12.with_compression(Compression::jive(usize::MAX))));
    assert!(refused(POSEIDON_BN254_T3.with_compression(Compression::jive(1))));
    assert!(refused(POSEIDON_BN254_T3.with_convention(Convention::MultiMimc7)));
    assert!(refused(SKYSCRAPER2_BN254_T2.with_compression(Compression::hash(1))));
    // ℓ·2⁶⁴ does not fit.
    assert!(refused(RPO_GOLDILOCKS_T12.with_convention(Convention::Noir)));
    // The new digest would be shorter than the node that was chosen before.
    let five_words = TIP5_GOLDILOCKS_T16.with_compression(Compression::hash(5)).unwrap();
    assert!(refused(five_words.with_convention(Convention::Plonky2)));
}

#[test]
fn states_beyond_the_limit_are_refused() {
    struct Shape(usize, usize);

    impl Permutation for Shape {
        type Field = Pallas;

        fn width(&self) -> usize {
            self.0
        }

        fn key_words(&self) -> usize {
            self.1
        }

        fn rounds<W: Word<Pallas>>(&self, state: &mut [W]) {
            state[..self.0].reverse();
        }
    }

    assert!(Instance::new("fits", Shape(39, 1)).is_ok());
    for shape in [Shape(0, 0), Shape(41, 0), Shape(40, 1), Shape(1, usize::MAX)] {
        assert!(matches!(Instance::new("too big", shape), Err(Error::InvalidParameters(_))));
    }
}

/// Messages that differ only in their length and in what could pass for padding.
fn look_alike_messages<F: Field>(width: usize) -> Vec<Vec<F>> {
    let zeros = |length| vec![F::ZERO; length];
    let with_a_one = (0..=width).flat_map(|before| {
        (0..=width).map(move |after| [zeros(before), vec![F::ONE], zeros(after)].concat())
    });
    (0..=2 * width + 1).map(zeros).chain(with_a_one).collect()
}

#[test]
fn conventions_that_claim_to_separate_lengths_do_so_at_every_width_that_they_accept() {
    fn check<F: Field>() {
        for width in 2..=16 {
            let plain = Instance::new("quick", Gmimc::<F>::new(width, 3 * width).unwrap()).unwrap();
            let messages = look_alike_messages::<F>(width);
            for &convention in Convention::ALL {
                let Ok(instance) = plain.with_convention(convention) else { continue };
                let digests: Vec<_> = messages.iter().flat_map(|m| instance.hash(m)).collect();
                let is_distinct = digests.iter().collect::<HashSet<_>>().len() == digests.len();
                assert!(!digests.is_empty());
                assert!(is_distinct || !convention.separates_lengths(), "{convention:?}, {width}");
            }
        }
    }
    check::<Bn254>();
    check::<Goldilocks>();
}

#[test]
fn the_documented_traps_are_real() {
    let [zero, one, five] = [0u32, 1, 5].map(Bn254::from);
    let reference = ANEMOI_BN254_T4.with_convention(Convention::AnemoiReference).unwrap();
    assert_eq!(reference.hash(&[five, five]), reference.hash(&[five, five, one]));
    assert_ne!(ANEMOI_BN254_T4.hash(&[five, five]), ANEMOI_BN254_T4.hash(&[five, five, one]));

    let (mina, word) = (POSEIDON_MINA_PALLAS_T3.with_published_convention(), Pallas::ONE);
    assert_eq!(mina.hash(&[word]), mina.hash(&[word, Pallas::ZERO]));
    let sui = POSEIDON_BN254_T17.with_convention(Convention::Sui).unwrap();
    let parts = [16, 1].map(|length| sui.hash(&vec![five; length]).unwrap()[0]);
    assert_eq!(sui.hash(&[five; 17]), sui.hash(&parts));

    let mimc7 = MIMC7_BN254_T1.with_published_convention();
    let inner = mimc7.hash(&[one]).unwrap();
    assert_eq!(mimc7.hash(&[one, five]).unwrap(), mimc7.hash_keyed(&[five], &inner).unwrap());

    let (feistel, mut two_words) = (MIMC_FEISTEL_BN254_T2.with_published_convention(), [zero; 2]);
    feistel.hash_into(&[five], &[zero], &mut two_words).unwrap();
    assert_eq!(two_words[1], feistel.hash(&[five, zero]).unwrap()[0]);

    let plonky2 = POSEIDON_GOLDILOCKS_T12.with_published_convention();
    let short = [Goldilocks::ONE, Goldilocks::ZERO];
    assert_eq!(plonky2.hash(&short).unwrap(), plonky2.hash(&short[..1]).unwrap());
}

#[test]
fn no_plain_call_on_a_named_instance_confuses_two_lengths() {
    fn assert_distinct<T: Eq + Hash>(name: &str, results: impl Iterator<Item = Result<T, Error>>) {
        let mut seen = HashSet::new();
        assert!(results.flatten().all(|digest| seen.insert(digest)), "{name}");
    }
    fn check<F: Field>(instance: &Instance<F>) -> bool {
        let (name, key) = (instance.name(), vec![F::ZERO; instance.key_words()]);
        let messages = look_alike_messages::<F>(instance.width());
        let long = |message: &Vec<F>| {
            let mut output = vec![F::ZERO; 9];
            instance.hash_into(message, &key, &mut output).map(|()| output)
        };
        assert_distinct(name, messages.iter().map(|it| instance.hash(it)));
        assert_distinct(name, messages.iter().map(|it| instance.hash_keyed(it, &key)));
        assert_distinct(name, messages.iter().map(long));
        assert_distinct(name, (0..6).map(|length| instance.hash_prefix(&[F::ZERO; 5], length)));
        assert_distinct(name, (0..64).map(|length| instance.hash_bytes(&vec![0; length])));

        let refusal = Error::UnsafeConvention { instance: name.into() };
        let is_refused = instance.hash(&[F::ONE]) == Err(refusal);
        let named = instance.with_published_convention();
        for message in messages.iter().take(4).filter(|_| !is_refused) {
            assert_eq!(instance.hash(message), named.hash(message), "{name}");
        }
        is_refused
    }
    let refused = entries().filter(|entry| with_instance!(entry.instance, it => check(it)));
    assert_eq!(
        Vec::from_iter(refused.map(|entry| entry.name)),
        [
            "poseidon-goldilocks-t12",
            "poseidon-mina-pallas-t3",
            "poseidon2-plonky3-goldilocks-t8",
            "poseidon2-plonky3-goldilocks-t12",
            "poseidon2-plonky3-goldilocks-t16",
            "poseidon2-koalabear-t16",
            "poseidon2-koalabear-t24",
            "poseidon2-babybear-t16",
            "poseidon2-babybear-t24",
            "poseidon2-gnark-bn254-t2",
            "mimc7-bn254-t1",
            "mimc-feistel-bn254-t2",
            "mimc-gnark-bn254-t1",
        ]
    );
}

#[test]
fn only_naming_the_convention_lifts_its_refusal() {
    let is_refused = |result| matches!(result, Err(Error::UnsafeConvention { .. }));
    let (mimc, one) = (&MIMC_FEISTEL_BN254_T2, [Bn254::ONE]);
    assert!(is_refused(mimc.with_compression(Compression::hash(1)).unwrap().hash(&one)));
    assert!(is_refused(mimc.allowing_invertible_compression().hash(&one)));
    assert!(is_refused(Native::new().gadget(mimc).hash(&one)));
    assert!(is_refused(POSEIDON2_BN254_T4.hash_bytes(b"abc")));
    assert_eq!(
        mimc.with_convention(Convention::MimcSponge).unwrap().hash(&one).unwrap(),
        mimc.with_published_convention().hash(&one).unwrap()
    );
    // Nodes have one length.
    let tagged = mimc.with_compression(Compression::tagged_hash(1, 7)).unwrap();
    assert!([mimc, &tagged].iter().all(|it| it.compress(&[Bn254::ONE; 2]).is_ok()));
}

#[test]
fn every_way_to_a_root_refuses_an_invertible_compression_until_it_is_allowed() {
    fn check<F: Field>(instance: &Instance<F>) {
        let allowed = &instance.allowing_invertible_compression();
        let (nodes, sealed) = (&elements::<F>()[..2 * F::DIGEST_WORDS], TreeShape::new(2, 1));
        let (leaf, sealed) = (&nodes[..F::DIGEST_WORDS], sealed.unwrap());
        let mixed = MixedTree::new(&[(allowed, 2)], nodes.to_vec()).unwrap();
        let calls = |it: &Instance<F>| {
            let b = &mut Native::new();
            let bit = b.bit(&F::ONE, "").unwrap();
            let mut results = vec![
                it.compress(nodes).map(drop),
                it.compress_batch(2, nodes, &mut leaf.to_vec()),
                MerkleTree::new(it, nodes).map(drop),
                MixedTree::new(&[(it, 2)], nodes.to_vec()).map(drop),
                mixed.open(0).unwrap().verify(&[(it, 2)], mixed.root(), leaf).map(drop),
                b.gadget(it).merkle_parent(leaf, &[F::ZERO], nodes).map(drop),
                b.gadget(it).compress_ordered(&bit, leaf, leaf).map(drop),
            ];
            for shape in [sealed, sealed.plain()] {
                let tree = MerkleTree::with_shape(allowed, shape, nodes).unwrap();
                let opening = tree.open(0).unwrap();
                let path = b.gadget(allowed).private_path(shape, Some(&opening)).unwrap();
                results.extend([
                    MerkleTree::with_shape(it, shape, []).map(drop),
                    opening.verify(it, shape, tree.root(), leaf),
                    b.gadget(it).merkle_root(leaf, &path).map(drop),
                ]);
            }
            results
        };
        let refusal = Err(Error::InvertibleCompression { instance: instance.name().into() });
        assert!(calls(instance).iter().all(|result| *result == refusal));
        assert!(calls(&instance.with_published_convention()).iter().all(|it| *it == refusal));
        assert!(calls(allowed).iter().all(Result::is_ok));
        assert!(Lean::new(allowed, 4).is_err());
    }
    check(&POSEIDON2_PLONKY3_GOLDILOCKS_T8);
    check(&POSEIDON2_BN254_T2.with_compression(Compression::invertible_truncation(1)).unwrap());
}

#[test]
fn rescue_prime_squeezes_its_rate_again_and_again() {
    let word = elements::<Bn254>()[0];
    let mut output = [Bn254::ZERO; 5];
    RESCUE_PRIME_BN254_T3.hash_into(&[word], &[], &mut output).unwrap();
    let mut state = [word, Bn254::ONE, Bn254::ZERO];
    for block in output.chunks(2) {
        RESCUE_PRIME_BN254_T3.permute(&mut state).unwrap();
        assert_eq!(block, &state[..block.len()]);
    }
}
