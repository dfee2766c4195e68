//! A user's own circuit, from its keys to its certificate.

use std::fs;

use hashloom_circuits::{Backend, Proof, ProverField, Settings};
use hashloom_native::builder::{Builder, Circuit, Hint, Netlist, check};
use hashloom_native::instances::*;
use hashloom_native::{Field, Goldilocks, Instance, Pallas, Sponge};

use crate::support::{assert_fails, backends, settings};

/// Two hashes of a secret below a limit. Whether it is 7 is public too.
#[derive(Clone, Copy)]
struct Secret<F: Field> {
    hashes: [&'static Instance<F>; 2],
    limit: u64,
    value: Option<u32>,
}

impl<F: Field> Circuit for Secret<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let secret = b.private(self.value.map(F::from))?;
        for hash in self.hashes {
            let digest = b.gadget(hash).sponge_hash(b"test", std::slice::from_ref(&secret))?;
            b.expose(&digest)?;
        }
        let (small, limit) = (b.range::<12>(&secret, "too large")?, b.constant_uint(self.limit)?);
        let is_below = small.is_less_than(b, &limit)?;
        b.assert(&is_below, "the secret is past the limit")?;
        let seven = b.constant(7u32.into())?;
        let is_seven = b.is_equal(&secret, &seven)?;
        b.expose(&[is_seven.word().clone()])
    }
}

fn ship<F: ProverField>(backend: Backend, hashes: [&'static Instance<F>; 2]) {
    let defaults = Settings::default().with_insecure_setup();
    let system = backend.open(&defaults.with_zero_knowledge(backend != Backend::Plonky2)).unwrap();
    let blank = Secret { hashes, limit: 100, value: None };
    let (keys, seven) = (system.setup(&blank).unwrap(), Secret { value: Some(7), ..blank });

    let proof = keys.prove(&seven).unwrap();
    let digests = hashes.map(|hash| Sponge::hash(hash, b"test", &[7u32.into()]).unwrap().to_vec());
    let expected = [digests.concat(), vec![F::ONE]].concat();
    keys.verify(&expected, &proof).unwrap();
    assert_fails(keys.verify(&expected[1..], &proof), "other values");
    let (last, bytes) = (proof.public.len() - 1, &proof.bytes);
    for (public, bytes) in [
        ([&proof.public[..last], &[F::ZERO]].concat(), bytes.clone()),
        (proof.public[..last].into(), bytes.clone()),
        ([&proof.public[..], &[F::ZERO]].concat(), bytes.clone()),
        (proof.public.clone(), [&bytes[..], &[0]].concat()),
        (proof.public.clone(), Vec::new()),
    ] {
        assert_fails(keys.verify(&public.clone(), &Proof { public, bytes }), "does not verify");
    }
    assert_fails(keys.prove(&blank), "has no value");
    assert_fails(keys.prove(&Secret { value: Some(100), ..blank }), "the secret is past the limit");
    assert_fails(keys.prove(&Secret { limit: 101, ..seven }), "other constraints");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys");
    keys.save(&path).unwrap();
    let loaded = system.load(&blank, &path).unwrap();
    loaded.verify(&expected, &proof).unwrap();
    let other = loaded.prove(&Secret { value: Some(99), ..blank }).unwrap();
    keys.verify(&other.public, &other).unwrap();
    assert_fails(keys.verify(&expected, &other), "other values");
    let has_setup = ![Backend::Halo2, Backend::Plonky2].contains(&backend);
    let header = fs::read(&path).unwrap().split(|&byte| byte == b'\n').next().unwrap().to_vec();
    assert_eq!([loaded.has_insecure_setup(), header.ends_with(b" insecure-setup")], [has_setup; 2]);
    if [Backend::Dusk, Backend::Groth16].contains(&backend) {
        assert_fails(system.setup(&blank).unwrap().save(&path), "other than these keys");
    }
    assert_fails(system.load(&Secret { limit: 101, ..blank }, &path), "another circuit");

    for circuit in [seven, Secret { value: Some(8), ..blank }] {
        assert!(system.audit(&circuit).unwrap() > 32, "{backend:?}");
        let certificate = system.certify(&circuit).unwrap();
        assert!(certificate.constraints() > 0 && certificate.is_equivalent(), "{backend:?}");
    }
}

#[test]
fn a_circuit_with_two_hashes_ships_on_every_backend() {
    for backend in backends::<hashloom_native::Bn254>() {
        ship(backend, [&POSEIDON2_BN254_T3, &GRIFFIN_BN254_T3]);
    }
    if Backend::Dusk.is_built() {
        ship(Backend::Dusk, [&GRIFFIN_BLS12_381_T3, &ANEMOI_BLS12_381_T2]);
    }
    ship(Backend::Halo2, [&SKYSCRAPER2_PALLAS_T2, &RESCUE_PRIME_PALLAS_T3]);
    ship(Backend::Plonky2, [&MONOLITH_GOLDILOCKS_T12, &RPO_GOLDILOCKS_T12]);
}

const PALLAS: Secret<Pallas> =
    Secret { hashes: [&POSEIDON2_PALLAS_T3; 2], limit: 100, value: Some(7) };

#[test]
fn a_benchmark_reports_the_keys_rows_and_an_exhaustive_audit_tries_more() {
    let system = Backend::Halo2.open(&Settings::default()).unwrap();
    let (cost, keys) = (system.bench(&PALLAS).unwrap(), system.setup(&PALLAS).unwrap());
    assert!(cost.verified && cost.zero_knowledge);
    assert_eq!((cost.rows, cost.k), (keys.rows(), keys.k()));
    assert!(system.audit_exhaustively(&PALLAS).unwrap() > system.audit(&PALLAS).unwrap());
    assert_eq!(keys.prove(&PALLAS).unwrap().public, check(&PALLAS).unwrap());
}

#[test]
fn an_insecure_setup_must_be_asked_for_and_the_field_must_fit() {
    let circuit = Secret { hashes: [&POSEIDON2_BN254_T3; 2], limit: 1, value: None };
    for backend in [Backend::Halo2Kzg, Backend::Groth16].into_iter().filter(|it| it.is_built()) {
        let system = backend.open(&Settings::default()).unwrap();
        assert_fails(system.setup(&circuit), "trusted setup");
        let insecure = backend.open(&Settings::default().with_insecure_setup()).unwrap();
        let saved = insecure.setup(&circuit).unwrap().to_bytes().unwrap();
        assert_fails(system.load_bytes(&circuit, &saved), "trusted setup");
    }
    assert_fails(Backend::Halo2.open::<Goldilocks>(&Settings::default()), "use plonky2");
    assert_fails(Backend::Halo2.open::<Pallas>(&settings("gate")), "has no layout");
}

#[test]
fn no_keys_are_made_that_would_not_hide_the_witness_unless_that_is_asked_for() {
    let circuit = Secret { hashes: [&RPO_GOLDILOCKS_T12; 2], limit: 100, value: Some(7) };
    let plonky2 = Backend::Plonky2.open(&Settings::default()).unwrap();
    assert_fails(plonky2.setup(&circuit), "do not hide the witness");
    assert_fails(plonky2.load(&circuit, "keys"), "do not hide the witness");
    assert!(!plonky2.bench(&circuit).unwrap().zero_knowledge);

    if Backend::Dusk.is_built() {
        let circuit = Secret { hashes: [&GRIFFIN_BLS12_381_T3; 2], limit: 100, value: Some(7) };
        let [blinded, plain] = [Settings::default(), settings("standard")]
            .map(|settings| Backend::Dusk.open(&settings).unwrap().bench(&circuit).unwrap());
        assert!(blinded.verified && blinded.zero_knowledge && !plain.zero_knowledge);
        assert_eq!(blinded.rows, plain.rows + 2);
    }
}

#[test]
fn a_key_file_is_checked_and_replaces_no_other_file() {
    let (folder, open) = (tempfile::tempdir().unwrap(), |it| Backend::Halo2.open(&settings(it)));
    let (path, system) = (folder.path().join("keys"), open("wide").unwrap());
    let keys = system.setup(&PALLAS).unwrap();
    fs::write(&path, "a letter").unwrap();
    assert_fails(keys.save(&path), "would be lost");
    assert_fails(system.load(&PALLAS, &path), "no key file");
    fs::remove_file(&path).unwrap();

    keys.save(&path).and_then(|()| keys.save(&path)).unwrap();
    assert_fails(open("narrow").unwrap().load(&PALLAS, &path), "another backend, layout");
    let other = system.setup(&Secret { limit: 101, ..PALLAS }).unwrap();
    assert_fails(other.save(&path), "other than these keys");
    let whole = fs::read(&path).unwrap();
    assert!(whole.starts_with(b"hashloom-keys 2 halo2 wide zk\n"));
    for (bytes, cause) in [
        (&whole[..whole.len() - 1], "cut short"),
        (&whole[..20], "cut short"),
        (b"hashloom-keys 3 halo2", "later hashloom"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_fails(system.load(&PALLAS, &path), cause);
    }
}

/// It tests two constants for equality, and may expose a bit that it has not tied to anything.
struct Hints<F>(F, bool);

impl<F: Field> Circuit for Hints<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let (word, three) = (b.private(Some(self.0))?, b.constant(3u32.into())?);
        let mut bit = b.is_equal(&three, &three)?;
        if self.1 {
            let lowest = b.hint(Hint::Bits { start: 0, count: 1 }, &word)?;
            bit = b.bit(&lowest[0], "no bit")?;
        }
        let sum = b.add(&word, bit.word())?;
        b.expose(&[sum])
    }
}

#[test]
fn a_loose_hint_fails_the_audit_and_the_certifier_but_an_idle_one_does_not() {
    fn check<F: ProverField>() {
        for backend in backends::<F>() {
            let system = backend.open(&settings(backend.layouts()[0])).unwrap();
            for word in [F::ZERO, F::ONE] {
                assert_fails(system.audit(&Hints(word, true)), "accepted a forgery: Hint");
                assert_fails(
                    system.certify(&Hints(word, true)),
                    "nothing was found that determines",
                );
                system.audit_exhaustively(&Hints(word, false)).unwrap();
                system.certify(&Hints(word, false)).unwrap();
            }
        }
    }
    check::<hashloom_native::Bn254>();
    check::<hashloom_native::Bls12_381>();
    check::<Goldilocks>();
}

#[test]
fn a_checked_word_does_not_pass_into_another_circuit() {
    let mut kept = Vec::new();
    let first = Netlist::<Pallas>::record(|b| b.private(None).map(|word| kept.push(word)));
    let second = Netlist::<Pallas>::record(|b| b.private(None).and_then(|_| b.expose(&kept)));
    assert!(first.is_ok() && second.unwrap_err().to_string().contains("another circuit"));
}

/// Key files hold a fingerprint, so a change to it would orphan them.
#[test]
fn the_fingerprint_of_a_circuit_is_pinned() {
    let fingerprint = Netlist::of(&PALLAS).unwrap().0.fingerprint();
    assert_eq!(
        hex::encode(fingerprint),
        "2b96902768f6450dce2ef6d01100239ec9f80d22b7ce6a686cc81055e5383f4a"
    );
}

/// A chain of Poseidon calls, of 240 constraints each.
struct Chain(usize);

impl Circuit for Chain {
    type Field = hashloom_native::Bn254;

    fn define<B: Builder<Field = Self::Field>>(&self, b: &mut B) -> Result<(), B::Error> {
        let mut pair = b.private_words(2, Some(&[1u32, 2].map(Into::into)))?;
        for _ in 0..self.0 {
            pair[0] = b.gadget(&POSEIDON_BN254_T3).compress(&pair)?[0].clone();
        }
        b.expose(&pair[..1])
    }
}

#[test]
#[ignore = "it takes minutes and gigabytes"]
fn a_circuit_on_groth16_is_limited_by_memory_alone() {
    let keys = Backend::Groth16.open(&settings("standard")).unwrap().setup(&Chain(2200)).unwrap();
    assert!(keys.rows() > 1 << 19);
    let (public, proof) = (check(&Chain(2200)).unwrap(), keys.prove(&Chain(2200)).unwrap());
    keys.verifying_key().unwrap().verify(&public, &proof).unwrap();
}
