//! Wrong calls get errors, and the conventions have the properties that their docs state.

use std::collections::HashSet;

use hashloom_native::instances::*;
use hashloom_native::internal::entries;
use hashloom_native::primitives::Gmimc;
use hashloom_native::{
    Bn254, Compression, Convention, Error, Field, Goldilocks, Instance, Pallas, Permutation, Word,
    with_instance,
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

    let inner = MIMC7_BN254_T1.hash(&[one]).unwrap();
    assert_eq!(MIMC7_BN254_T1.hash(&[one, five]), MIMC7_BN254_T1.hash_keyed(&[five], &inner));

    let mut two_words = [zero; 2];
    MIMC_FEISTEL_BN254_T2.hash_into(&[five], &[zero], &mut two_words).unwrap();
    assert_eq!(two_words[1], MIMC_FEISTEL_BN254_T2.hash(&[five, zero]).unwrap()[0]);

    let short = [Goldilocks::ONE, Goldilocks::ZERO];
    assert_eq!(POSEIDON_GOLDILOCKS_T12.hash(&short), POSEIDON_GOLDILOCKS_T12.hash(&short[..1]));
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
