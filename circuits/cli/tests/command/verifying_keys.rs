//! Handing a proof to someone who has only a verifying key.

use std::fs;

use hashloom_circuits::{Backend, Keys, Proof, ProverField, VerifyingKey};
use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::instances::*;
use hashloom_native::{Bls12_381, Bn254, Field, Goldilocks, Instance, Pallas, Vesta};
use serde_json::{Value, json};

use crate::stored::{Small, stored};
use crate::support::{assert_fails, backends, in_circuits, settings, tampered};
use crate::{hashloom, hashloom_in};

/// A secret's square, a tag, and the secret's digest if there is a hash.
struct Named<F: Field>(Option<&'static Instance<F>>, u32);

impl<F: Field> Circuit for Named<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let secret = b.private(Some(self.1.into()))?;
        let square = b.mul(&secret, &secret)?;
        b.expose_as("square", &[square])?;
        b.public_as("tag", Some(5u32.into()))?;
        let Some(hash) = self.0 else { return Ok(()) };
        let digest = b.gadget(hash).sponge_hash(b"test", &[secret])?;
        b.expose_as("digest", &digest)
    }
}

fn keys<F: ProverField>(backend: Backend, circuit: &impl Circuit<Field = F>) -> Keys<F> {
    backend.open(&settings(backend.layouts()[0])).unwrap().setup(circuit).unwrap()
}

fn hand_over<F: ProverField>(backend: Backend, layout: &str, hash: Option<&'static Instance<F>>) {
    let keys = backend.open(&settings(layout)).unwrap().setup(&Named(hash, 0)).unwrap();
    let key = VerifyingKey::<F>::from_bytes(&keys.verifying_key().unwrap().to_bytes()).unwrap();
    assert_eq!((key.backend(), key.has_insecure_setup()), (backend, keys.has_insecure_setup()));
    let [three, four] = [3, 4].map(|secret| keys.prove(&Named(hash, secret)).unwrap());
    assert_eq!(three.public[..2], [9u32, 5].map(F::from));
    assert_eq!(Proof::from_bytes(&three.to_bytes()).unwrap(), three);
    key.verify(&three.public, &three).unwrap();
    assert_fails(key.verify(&four.public, &three), "square is");

    let Proof { public, bytes } = &three;
    let mut false_ones = Vec::from_iter((0..public.len()).map(|place| {
        let mut proof = three.clone();
        proof.public[place] += F::ONE;
        proof
    }));
    false_ones.extend([
        Proof { public: [&public[..], &[F::ZERO]].concat(), bytes: bytes.clone() },
        Proof { public: public[..public.len() - 1].into(), bytes: bytes.clone() },
        Proof { public: public.clone(), bytes: four.bytes.clone() },
        Proof { public: public.clone(), bytes: [&bytes[..], &[0]].concat() },
        Proof { public: public.clone(), bytes: Vec::new() },
    ]);
    let batch = |proofs: &[&Proof<F>]| {
        key.verify_all(&Vec::from_iter(proofs.iter().map(|it| (&it.public[..], *it))))
    };
    batch(&[]).and(batch(&[&three, &four, &three])).unwrap();
    for (index, proof) in (0..3).cycle().zip(&false_ones) {
        assert_fails(key.verify(&proof.public, proof), "does not verify");
        let mut proofs = vec![&three, &four];
        proofs.insert(index, proof);
        assert_fails(batch(&proofs), &format!("at index {index}"));
    }
}

#[test]
fn a_key_alone_verifies_on_every_backend_and_field() {
    fn on_each<F: ProverField>(hash: &'static Instance<F>) {
        for backend in backends::<F>() {
            // A circuit without a hash has so few rows that Halo2 stores its key in another form.
            hand_over(backend, backend.layouts()[0], Some(hash));
            hand_over::<F>(backend, backend.layouts()[0], None);
        }
    }
    on_each::<Pallas>(&POSEIDON2_PALLAS_T3);
    on_each::<Vesta>(&POSEIDON2_VESTA_T3);
    on_each::<Bn254>(&GRIFFIN_BN254_T3);
    on_each::<Bls12_381>(&GRIFFIN_BLS12_381_T3);
    on_each::<Goldilocks>(&MONOLITH_GOLDILOCKS_T12);
}

#[test]
fn a_key_holds_each_layout_with_its_lookups() {
    for layout in ["narrow", "wide", "compact", "packed"] {
        hand_over(Backend::Halo2, layout, Some(&SKYSCRAPER2_PALLAS_T2));
    }
    if Backend::Halo2Kzg.is_built() {
        hand_over(Backend::Halo2Kzg, "compact", Some(&SKYSCRAPER2_BN254_T2));
    }
    hand_over(Backend::Plonky2, "basic", Some(&RPO_GOLDILOCKS_T12));
    hand_over(Backend::Plonky2, "gate-monolith", Some(&RPO_GOLDILOCKS_T12));
}

#[test]
#[ignore = "it proves each instance"]
fn every_instance_has_a_key_within_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let rows = hashloom("list --format json").results();
    let names = Vec::from_iter(in_circuits().map(|entry| entry.name));
    for row in rows.iter().filter(|row| names.iter().any(|name| row["instance"] == *name)) {
        let state = vec!["1"; row["width"].as_u64().unwrap() as usize].join(",");
        let name = row["instance"].as_str().unwrap();
        // Those with the most rotations and the most columns.
        let layouts = match row["field"].as_str().unwrap() {
            "goldilocks" => &["gate"][..],
            "koalabear" | "babybear" => &["standard"],
            _ => &["compact", "packed"],
        };
        for layout in layouts {
            let prove = format!(
                "prove permutation {name} {state} --layout {layout} --out proof --key-out key"
            );
            let public = hashloom_in(&folder, &prove).lines().join(",");
            hashloom_in(&folder, &format!("verify proof --key key --public {public}")).lines();
        }
    }
}

#[test]
fn values_are_checked_by_name() {
    let circuit = Named::<Pallas>(None, 3);
    let keys = keys(Backend::Halo2, &circuit);
    let (key, proof) = (keys.verifying_key().unwrap(), keys.prove(&circuit).unwrap());
    let [nine, five] = [9u32, 5].map(|it| [Pallas::from(it)]);
    assert_eq!(key.names(), ["square", "tag"]);
    assert_eq!(key.values("tag", &proof).unwrap(), five);
    key.verify_named(&[("tag", &five), ("square", &nine)], &proof).unwrap();
    assert_fails(key.verify_named(&[("tag", &nine), ("square", &nine)], &proof), "tag is");
    assert_fails(key.verify_named(&[("tag", &five)], &proof), "\"square\" is not given");
    assert_fails(key.verify_named(&[("tag", &five), ("tag", &five)], &proof), "is given 2");
    assert_fails(key.values("root", &proof), "the names are square, tag");

    let folder = tempfile::tempdir().unwrap();
    key.save(folder.path().join("key")).and(proof.save(folder.path().join("proof"))).unwrap();
    fs::write(folder.path().join("public.json"), "[\n \"9\",\n 5\n]\n").unwrap();
    let verify = |flags: &str| hashloom_in(&folder, &format!("verify proof --key key {flags}"));
    let printed = [format!("square={}", nine[0]), format!("tag={}", five[0])];
    for public in ["9,5", "[9,\"0x5\"]", "@public.json", "tag=5,square=9", "tag=5 --any-statement"]
    {
        assert_eq!(verify(&format!("--public {public}")).lines(), printed);
    }
    verify("--public 9,6").assert_fails(1, "tag is");
    verify("--public tag=6 --any-statement").assert_fails(1, "tag is");
    verify("--public 9").assert_fails(2, "has 2 public values");
    verify("--public tag=5").assert_fails(2, "(square)");
    verify("--public root=5").assert_fails(2, "no public value is named");
    verify("").assert_fails(2, "add --public");
    hashloom_in(&folder, "verify proof --public 9,5").assert_fails(2, "verify --key");
}

#[test]
fn a_damaged_oversized_or_foreign_key_is_refused() {
    let file = fs::read(stored("verifying-keys-v1/halo2-balanced.vk")).unwrap();
    let read = VerifyingKey::<Pallas>::from_bytes;
    let line = file.iter().position(|&byte| byte == b'\n').unwrap();
    assert_eq!(&file[..line], b"hashloom-verifying-key 1 halo2 pallas");
    for place in (line..file.len()).step_by(97) {
        let mut changed = file.clone();
        changed[place] ^= 1;
        assert_fails(read(&changed), "damaged");
        assert_fails(read(&file[..place]), "cut short");
    }
    assert_fails(read(&[&file[..], &vec![0; 4 << 20]].concat()), "limit");
    assert_fails(read(b"hashloom-verifying-key 2 halo2 pallas\n"), "later hashloom");
    assert_fails(read(&fs::read(stored("keys-v2/halo2-balanced.keys")).unwrap()), "proving keys");
    assert_fails(VerifyingKey::<Vesta>::from_bytes(&file), "the key is for \"pallas\"");

    let folder = tempfile::tempdir().unwrap();
    let (key, path) = (read(&file).unwrap(), folder.path().join("key"));
    key.save(&path).and_then(|()| key.save(&path)).unwrap();
    let other = keys(Backend::Halo2, &Named::<Pallas>(None, 3)).verifying_key().unwrap();
    assert_fails(other.save(&path), "would be lost");
    assert_fails(Proof::<Pallas> { public: vec![], bytes: vec![] }.save(&path), "would be lost");
}

/// The commitments in a file of proving keys only save time, and a verifier never believes them.
#[test]
fn saved_keys_cannot_change_what_is_verified() {
    fn check<F: ProverField>(name: &str, backend: Backend, hash: &'static Instance<F>) {
        let file = fs::read(stored(&format!("keys-v2/{name}.keys"))).unwrap();
        let changed = tampered(&file, |bytes| {
            let last = bytes.len() - 64;
            bytes[last..].rotate_left(32);
        });
        let system = backend
            .open(&settings(backend.layouts()[0]).with_zero_knowledge(backend != Backend::Plonky2));
        let keys = system.unwrap().load_bytes(&Small(hash, None), &changed).unwrap();
        let honest = fs::read(stored(&format!("verifying-keys-v1/{name}.vk"))).unwrap();
        assert_eq!(keys.verifying_key().unwrap().to_bytes(), honest);
        let proof = keys.prove(&Small(hash, Some(7)));
        assert!(proof.and_then(|proof| keys.verify(&proof.public, &proof)).is_err());
    }
    check("halo2-balanced", Backend::Halo2, &POSEIDON2_PALLAS_T3);
    check("plonky2", Backend::Plonky2, &RPO_GOLDILOCKS_T12);
}

#[test]
fn the_commands_key_pins_the_statement() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    fs::write(folder.path().join("leaves"), "1\n2\n3\n").unwrap();
    let prove = "prove membership poseidon2-pallas-t3 --leaves leaves --index 1 --depth";
    let root = run(&format!("{prove} 2 --out proof --key-out key")).lines().concat();
    let verified = run(&format!("verify proof --key key --public {root}"));
    assert_eq!(verified.lines(), [format!("root={root}")]);
    assert!(verified.stderr.contains("poseidon2-pallas-t3"), "{}", verified.stderr);

    // The library reads the command's files, and what a proof's file says of itself does not count.
    let (key, proof) = (folder.path().join("key"), folder.path().join("proof"));
    let read = Proof::<Pallas>::load(&proof).unwrap();
    VerifyingKey::load(&key).unwrap().verify(&[root.parse().unwrap()], &read).unwrap();
    let mut file: Value = serde_json::from_slice(&fs::read(&proof).unwrap()).unwrap();
    assert_eq!(serde_json::from_value::<Proof<Pallas>>(file.clone()).unwrap(), read);
    file["instance"] = json!("griffin-pallas-t3");
    fs::write(&proof, file.to_string()).unwrap();
    assert_eq!(run(&format!("verify proof --key key --public {root}")).stderr, verified.stderr);
    let deeper = run(&format!("{prove} 3 --out proof")).lines().concat();
    run(&format!("verify proof --key key --public {deeper}")).assert_fails(1, "does not verify");

    run(&format!("{prove} 2 --key-out leaves")).assert_fails(2, "leaves");
    run(&format!("{prove} 2 --key-out proof")).assert_fails(2, "would be lost");
    run(&format!("{prove} 2 --key-out new --out ./new")).assert_fails(2, "two results");
    run(&format!("verify proof --key leaves --public {root}")).assert_fails(2, "no verifying key");
}

#[test]
fn a_proof_file_of_version_1_verifies_with_a_new_key() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(stored("proofs-v1/halo2-groestl-preimage.json"), folder.path().join("proof")).unwrap();
    let file: Value =
        serde_json::from_slice(&fs::read(folder.path().join("proof")).unwrap()).unwrap();
    let text = |pointer| file.pointer(pointer).unwrap().as_str().unwrap();
    let (name, layout, digest) = (text("/instance"), text("/layout"), text("/public/0"));
    let message = vec![0; file["statement"]["bytes"].as_u64().unwrap() as usize];
    fs::write(folder.path().join("message"), message).unwrap();
    let prove = format!("prove preimage {name} --file message --layout {layout} --key-out key");
    hashloom_in(&folder, &prove).lines();
    let verified = hashloom_in(&folder, &format!("verify proof --key key --public {digest}"));
    assert_eq!(verified.lines(), [format!("digest={digest}")]);
}

#[test]
fn a_large_batch_verifies_with_a_key_that_has_unused_columns() {
    let circuit = Named(Some(&POSEIDON2_BN254_T3), 3);
    for backend in backends::<Bn254>().filter(|it| *it != Backend::Groth16) {
        let keys = keys(backend, &circuit);
        let (key, proof) = (keys.verifying_key().unwrap(), keys.prove(&circuit).unwrap());
        key.verify_all(&[(&proof.public[..], &proof); 400]).unwrap();
    }
}

#[cfg(feature = "groth16")]
#[test]
fn a_key_for_snarkjs_keeps_the_mark_of_an_insecure_setup() {
    let key = keys(Backend::Groth16, &Named::<Bn254>(None, 3)).verifying_key().unwrap();
    let json = hashloom_circuits::snarkjs::key_json(&key).unwrap();
    assert!(VerifyingKey::<Bn254>::from_bytes(json.as_bytes()).unwrap().has_insecure_setup());
}
