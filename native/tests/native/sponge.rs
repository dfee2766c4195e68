//! Our own sponge, against a model of its definition in `docs/internals/modes.md`.

use std::collections::HashSet;

use hashloom_native::builder::{Builder, Native, pack_bytes};
use hashloom_native::instances::*;
use hashloom_native::internal::entries;
use hashloom_native::{ByteSponge, Error, Field, Goldilocks, Instance, Sponge, with_instance};
use num_bigint::BigUint;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use sha3::{Digest, Sha3_256};

use crate::samples::{element, elements};

struct Model<'a, F: Field> {
    instance: &'a Instance<F>,
    state: Vec<F>,
}

impl<'a, F: Field> Model<'a, F> {
    const C: usize = match F::BITS {
        31 => 8,
        64 => 4,
        _ => 1,
    };
    const K: usize = match F::BITS {
        31 => 3,
        64 => 7,
        _ => 31,
    };

    fn pack(bytes: &[u8]) -> Vec<F> {
        bytes.chunks(Self::K).map(|word| element(&BigUint::from_bytes_le(word))).collect()
    }

    fn new(instance: &'a Instance<F>, alphabet: u8, domain: &[u8]) -> Self {
        let seed = Sha3_256::digest([b"hashloom sponge 1", &[alphabet][..], domain].concat());
        let words = seed.chunks(if F::BITS == 31 { 4 } else { Self::K }).take(Self::C);
        let mut state = Vec::from_iter(words.map(|word| element(&BigUint::from_bytes_le(word))));
        state.resize(instance.width(), F::ZERO);
        Self { instance, state }
    }

    /// Takes in a whole message, and returns one block of output.
    fn message(&mut self, message: &[F]) -> Vec<F> {
        let rate = self.state.len() - Self::C;
        let (mut padded, mut mark) = (message.to_vec(), 2);
        if message.is_empty() || !message.len().is_multiple_of(rate) {
            padded.push(F::ONE);
            padded.resize(padded.len().next_multiple_of(rate), F::ZERO);
            mark = 1;
        }
        for (number, block) in (1..).zip(padded.chunks(rate)) {
            self.state[Self::C..].iter_mut().zip(block).for_each(|(sum, word)| *sum += *word);
            if number * rate == padded.len() {
                self.state[0] += F::from(mark);
            }
            self.instance.permute(&mut self.state).unwrap();
        }
        self.state[Self::C..].to_vec()
    }

    fn exchange(&mut self, message: &[F], count: usize) -> Vec<F> {
        let mut output = self.message(message);
        while output.len() < count {
            output.extend(self.message(&[]));
        }
        output[..count].to_vec()
    }

    fn hash_bytes(instance: &'a Instance<F>, domain: &[u8], bytes: &[u8], count: usize) -> Vec<F> {
        Self::new(instance, 1, domain).exchange(&Self::pack(&[bytes, &[1]].concat()), count)
    }
}

/// Cuts `length` into random ranges, empty ones among them.
fn pieces(rng: &mut StdRng, length: usize) -> Vec<std::ops::Range<usize>> {
    let mut cuts: Vec<_> =
        (0..4).map(|_| rng.random_range(0..=length)).chain([0, 0, length]).collect();
    cuts.sort();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn follows_the_model<F: Field>(instance: &Instance<F>) {
    let Ok(mut sponge) = Sponge::new(instance, b"test") else {
        return assert!(instance.width() < 2 * F::DIGEST_WORDS, "{instance:?} has a rate");
    };
    let (rng, words) = (&mut StdRng::seed_from_u64(2), elements::<F>());
    let (mut model, rate) = (Model::new(instance, 0, b"test"), instance.width() - F::DIGEST_WORDS);
    for length in [0, 1, rate, rate + 1, 2 * rate, rng.random_range(1..3 * rate)] {
        let (message, mut output) =
            (&words[..length], vec![F::ZERO; rng.random_range(1..3 * rate)]);
        for piece in pieces(rng, length) {
            sponge.absorb(&message[piece]);
            sponge.squeeze(&mut []);
        }
        for piece in pieces(rng, output.len()) {
            sponge.squeeze(&mut output[piece]);
            sponge.absorb(&[]);
        }
        assert_eq!(output, model.exchange(message, output.len()), "{instance:?}, {length} words");
    }

    let bytes: Vec<u8> = (0..rng.random_range(0..200)).map(|_| rng.random()).collect();
    let (mut sponge, mut output) =
        (ByteSponge::new(instance, b"test").unwrap(), vec![F::ZERO; rate + 1]);
    pieces(rng, bytes.len()).into_iter().for_each(|piece| sponge.absorb(&bytes[piece]));
    sponge.finish().squeeze(&mut output);
    assert_eq!(output, Model::hash_bytes(instance, b"test", &bytes, rate + 1), "{instance:?}");
}

#[test]
fn any_split_of_calls_follows_the_definition_on_every_instance() {
    for entry in entries() {
        with_instance!(entry.instance, instance => follows_the_model(instance));
    }
    follows_the_model(&MONOLITH_MERSENNE31_T24);
}

fn first_words<F: Field>(instance: &Instance<F>) -> [String; 3] {
    let counting = [1, 2, 3].map(F::from);
    let digests = [
        Sponge::hash(instance, b"", &[]),
        Sponge::hash(instance, b"", &counting),
        ByteSponge::hash(instance, b"", b"abc"),
    ];
    let words = digests.map(|digest| digest.unwrap()[0]);
    let of_words = |message| Model::new(instance, 0, b"").message(message)[0];
    assert_eq!(
        words,
        [of_words(&[]), of_words(&counting), Model::hash_bytes(instance, b"", b"abc", 1)[0]]
    );
    words.map(|word| word.to_string())
}

/// These can never change.
#[test]
fn released_values() {
    assert_eq!(
        first_words(&SKYSCRAPER2_BN254_T2),
        [
            "0x0ed495f7665b2eda085a2d9f3838b645dc63cab867107d1b66d62c4045cd3d03",
            "0x05fd7c11f41cd25b03c9ee4142160df9a2f044d05528e149fce7f8ee11c4c0b1",
            "0x0abb9533522ba4ae5cc90973067e8ddba4ff57719334b184e9c7e46bfc46fe49"
        ]
    );
    assert_eq!(
        first_words(&POSEIDON_GOLDILOCKS_T12),
        ["0x51e31e3cd1b8a6eb", "0xc9194c8cf7648ea3", "0x188640e3d1409a71"]
    );
}

fn nothing_collides<F: Field>(instance: &Instance<F>) {
    let rate = instance.width() - F::DIGEST_WORDS;
    let mut digests = HashSet::new();
    let mut note = |digest| assert!(digests.insert(digest), "{instance:?}");
    let messages: HashSet<Vec<u8>> = (0..=(2 * rate + 1) * Model::<F>::K + 1)
        .flat_map(|length| {
            [
                vec![0; length],
                vec![0xff; length],
                [vec![0; length], vec![1]].concat(),
                [vec![1], vec![0; length]].concat(),
            ]
        })
        .collect();
    for domain in [&b""[..], b"\0", b"\x01"] {
        for bytes in &messages {
            note(ByteSponge::hash(instance, domain, bytes).unwrap());
            if bytes.len() <= 2 * rate + 1 {
                let words: Vec<F> = bytes.iter().map(|&byte| u32::from(byte).into()).collect();
                note(Sponge::hash(instance, domain, &words).unwrap());
            }
        }
    }

    // Where output was taken counts too, even if the message looks padded there.
    let mut block = vec![F::ZERO; rate];
    block[0] = F::ONE;
    for (squeezed, blocks) in [(1, 1), (1, 2), (rate + 1, 1)] {
        let mut sponge = Sponge::new(instance, b"").unwrap();
        sponge.squeeze(&mut vec![F::ZERO; squeezed]);
        sponge.absorb(&block.repeat(blocks));
        note(sponge.digest());
    }
    (0..2).for_each(|extra| {
        note(Sponge::hash(instance, b"", &block.repeat(2 * rate + 2 + extra)).unwrap())
    });
}

#[test]
fn lengths_domains_and_alphabets_are_kept_apart() {
    nothing_collides(&SKYSCRAPER2_BN254_T2);
    nothing_collides(&SKYSCRAPER2_PALLAS_T4);
    nothing_collides(&MONOLITH_GOLDILOCKS_T12);
}

#[test]
fn a_width_without_a_rate_is_refused() {
    let error = Sponge::new(&MIMC7_BN254_T1, b"").unwrap_err();
    assert!(matches!(error, Error::Unsupported { .. }), "{error}");
    assert!(ByteSponge::hash(&MIMC7_BN254_T1, b"", b"").is_err());
}

#[test]
fn streaming_allocates_nothing() {
    let mut sponge = ByteSponge::new(&SKYSCRAPER2_BN254_T2, b"").unwrap();
    let counted = allocation_counter::measure(|| {
        (0..100).for_each(|length| sponge.absorb(&[7; 100][..length]));
        std::hint::black_box(sponge.finish().digest());
    });
    assert_eq!(counted.count_total, 0);
}

fn prefixes<F: Field>(instance: &Instance<F>) {
    let (mut native, words) = (Native::new(), elements::<F>());
    let mut gadget = native.gadget(instance);
    for bound in 0..=2 * instance.width() {
        let mut hash = |length: F| gadget.sponge_hash_prefix(b"test", &words[..bound], &length);
        for length in 0..=bound {
            assert_eq!(
                hash((length as u32).into()),
                Sponge::hash(instance, b"test", &words[..length])
            );
        }
        for length in [F::from(bound as u32 + 1), -F::ONE] {
            assert!(
                matches!(hash(length), Err(Error::Rejected(fault)) if fault.contains("length"))
            );
        }
    }
}

#[test]
fn a_length_as_a_witness_is_bounded_and_what_follows_it_is_ignored() {
    prefixes(&SKYSCRAPER2_BN254_T2);
    prefixes(&SKYSCRAPER2_BN254_T4);
    prefixes(&MONOLITH_GOLDILOCKS_T8);
}

fn packed<F: Field>(instance: &Instance<F>) {
    let mut native = Native::new();
    let mut gadget = native.gadget(instance);
    for length in 0..70 {
        let bytes: Vec<u8> = (0..length as u8).map(|byte| !byte).collect();
        let digest = ByteSponge::hash(instance, b"test", &bytes);
        let singly: Vec<F> = bytes.iter().map(|&byte| u32::from(byte).into()).collect();
        assert_eq!(gadget.sponge_hash_bytes(b"test", &singly), digest);
        let words = pack_bytes::<F>(&bytes);
        assert_eq!(gadget.sponge_hash_packed(b"test", &words, length), digest);

        for (index, chunk) in bytes.chunks(Model::<F>::K).enumerate() {
            let mut words = words.clone();
            words[index] = element(&(BigUint::from(1u32) << (8 * chunk.len())));
            let result = gadget.sponge_hash_packed(b"test", &words, length);
            assert_eq!(result, Err(Error::Rejected("a word holds more than its bytes")));
        }
    }
}

#[test]
fn the_circuits_byte_hashes_take_bytes_and_nothing_else() {
    packed(&SKYSCRAPER2_BN254_T2);
    packed(&MONOLITH_GOLDILOCKS_T8);
    let result = Native::new()
        .gadget(&MONOLITH_GOLDILOCKS_T8)
        .sponge_hash_bytes(b"", &[Goldilocks::from(256)]);
    assert_eq!(result, Err(Error::Rejected("a byte is above 255")));
}
