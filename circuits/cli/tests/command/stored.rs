//! Proofs and keys that a release wrote must open for ever, so their files are never made again.

use std::fs;
use std::path::{Path, PathBuf};

use hashloom_circuits::{Backend, Proof, ProverField, Settings, VerifyingKey};
use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::instances::*;
use hashloom_native::{Field, Instance, Sponge};

use crate::{command, finish, hashloom_in};

pub(crate) fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

#[test]
fn proof_files_verify() {
    let files =
        Vec::from_iter(fs::read_dir(stored("proofs-v1")).unwrap().map(|it| it.unwrap().path()));
    assert_eq!(files.len(), 40);
    for path in files {
        let mut verify = command(Path::new("."), ["verify", "--any-statement"]);
        if fs::read_to_string(&path).unwrap().contains("halo2-kzg") {
            if !Backend::Halo2Kzg.is_built() {
                continue;
            }
            verify.args(["--trust-srs", "--srs"]).arg(hashloom_vectors::ptau("bn254-6"));
        }
        verify.arg(&path);
        let outcome = finish(verify);
        assert!(outcome.code == 0 && !outcome.stdout.is_empty(), "{path:?}: {outcome:?}");
    }
}

/// Its circuit accepts a deleted leaf, so a prover must not be able to choose it.
#[test]
fn an_older_version_of_a_statement_must_be_asked_for() {
    let verify = |flags: &str| {
        hashloom_in(stored("proofs-v1"), &format!("verify tree-sealed-membership.json {flags}"))
    };
    let root = verify("--any-statement").stdout;
    let known = format!(
        "--public {root} --expect instance=poseidon2-pallas-t3,tree=sealed,depth=3,step=membership"
    );
    verify(&known).assert_fails(1, "version=1 is not the default");
    verify(&format!("{known},version=2")).assert_fails(1, "its version is 1");
    verify(&format!("{known},version=1")).lines();
}

/// A secret below 100, its digest, and whether it is 7.
pub(crate) struct Small<F: Field>(pub(crate) &'static Instance<F>, pub(crate) Option<u32>);

impl<F: Field> Circuit for Small<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let secret = b.private(self.1.map(F::from))?;
        let digest = b.gadget(self.0).sponge_hash(b"stored", std::slice::from_ref(&secret))?;
        let (small, limit) = (b.range::<8>(&secret, "too large")?, b.constant_uint(100)?);
        let is_below = small.is_less_than(b, &limit)?;
        b.assert(&is_below, "the secret is past the limit")?;
        let seven = b.constant(7u32.into())?;
        let is_seven = b.is_equal(&secret, &seven)?;
        b.expose(&[&digest[..], std::slice::from_ref(is_seven.word())].concat())
    }
}

/// The keys of which version 2 holds more than version 1.
const HAVE_COMMITMENTS: [&str; 3] = ["halo2-balanced", "halo2-kzg", "plonky2"];

/// The keys and their verifying key take the proof that was stored with them, and the keys make new
/// ones after they are stored again.
fn load<F: ProverField>(
    name: &str,
    backend: Backend,
    settings: Settings,
    hash: &'static Instance<F>,
) {
    if !backend.is_built() {
        return;
    }
    let (system, folder) =
        (backend.open(&settings.with_insecure_setup()).unwrap(), tempfile::tempdir().unwrap());
    let keys = system.load(&Small(hash, None), stored(&format!("keys-v1/{name}.keys"))).unwrap();
    let public = [&Sponge::hash(hash, b"stored", &[7u32.into()]).unwrap()[..], &[F::ONE]].concat();
    let bytes = fs::read(stored(&format!("keys-v1/{name}.proof"))).unwrap();
    let proof = Proof { public: public.clone(), bytes };
    keys.verify(&public, &proof).unwrap();

    let key = VerifyingKey::load(stored(&format!("verifying-keys-v1/{name}.vk"))).unwrap();
    key.verify(&public, &proof).unwrap();
    assert_eq!(keys.verifying_key().unwrap().to_bytes(), key.to_bytes());

    let mut paths = vec![folder.path().join("keys")];
    keys.save(&paths[0]).unwrap();
    if HAVE_COMMITMENTS.contains(&name) {
        paths.push(stored(&format!("keys-v2/{name}.keys")));
    }
    for path in paths {
        let again = system.load(&Small(hash, None), path).unwrap();
        key.verify(&public, &again.prove(&Small(hash, Some(7))).unwrap()).unwrap();
    }
}

#[test]
fn key_files_load_on_every_backend() {
    let (usual, plain) = (Settings::default, || Settings::default().with_zero_knowledge(false));
    for layout in ["balanced", "compact", "packed"] {
        let name = format!("halo2-{layout}");
        load(&name, Backend::Halo2, usual().with_layout(layout), &POSEIDON2_PALLAS_T3);
    }
    load("halo2-kzg", Backend::Halo2Kzg, usual(), &GRIFFIN_BN254_T3);
    load("groth16-bn254", Backend::Groth16, usual(), &GRIFFIN_BN254_T3);
    load("groth16-bls12-381", Backend::Groth16, usual(), &GRIFFIN_BLS12_381_T3);
    load("dusk", Backend::Dusk, plain(), &GRIFFIN_BLS12_381_T3);
    for name in ["plonky2", "plonky2-blinded"] {
        load(name, Backend::Plonky2, plain(), &RPO_GOLDILOCKS_T12);
    }
    load("plonky3-koalabear", Backend::Plonky3, usual(), &POSEIDON2_KOALABEAR_T16);
    load("plonky3-babybear", Backend::Plonky3, plain(), &POSEIDON2_BABYBEAR_T16);
    load("plonky3-goldilocks", Backend::Plonky3, usual(), &MONOLITH_GOLDILOCKS_T12);
}

/// Keys from someone else, who has changed the backend's part of a stored file and its checksum.
#[cfg(all(feature = "dusk", feature = "groth16"))]
mod subverted {
    use ark_bn254::{Bn254, G1Affine, G2Affine};
    use ark_ec::AffineRepr;
    use ark_groth16::ProvingKey;
    use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
    use hashloom_circuits::{Error, Keys};

    use super::*;
    use crate::support::{assert_fails, tampered};

    fn load<F: ProverField>(
        (name, backend): (&str, Backend),
        hash: &'static Instance<F>,
        change: impl FnOnce(&mut Vec<u8>),
    ) -> Result<Keys<F>, Error> {
        let file = fs::read(stored(&format!("keys-v1/{name}.keys"))).unwrap();
        let bytes = tampered(&file, |bytes| {
            let mut part = bytes.split_off(bytes.iter().position(|&it| it == b'\n').unwrap() + 33);
            change(&mut part);
            bytes.extend(part);
        });
        let settings = Settings::default().with_insecure_setup().with_zero_knowledge(false);
        backend.open(&settings)?.load_bytes(&Small(hash, None), &bytes)
    }

    fn groth16(change: fn(&mut ProvingKey<Bn254>)) -> Result<Keys<hashloom_native::Bn254>, Error> {
        load(("groth16-bn254", Backend::Groth16), &GRIFFIN_BN254_T3, |part| {
            let mut key = ProvingKey::deserialize_uncompressed(&part.split_off(32)[..]).unwrap();
            change(&mut key);
            key.serialize_uncompressed(part).unwrap();
        })
    }

    #[track_caller]
    fn assert_refused<T>(outcome: Result<T, Error>) {
        assert_fails(outcome, "could reveal the witness");
    }

    #[test]
    fn a_groth16_key_that_unblinds_is_refused() {
        groth16(|_| ()).unwrap();
        assert_refused(groth16(|key| key.delta_g1 = G1Affine::zero()));
        assert_refused(groth16(|key| key.vk.delta_g2 = G2Affine::zero()));
        assert_refused(groth16(|key| {
            (key.delta_g1, key.vk.delta_g2) = (G1Affine::zero(), G2Affine::zero())
        }));
        assert_refused(groth16(|key| key.delta_g1 = G1Affine::generator()));
        assert_fails(groth16(|key| key.vk.gamma_g2 = key.vk.delta_g2), "anyone can forge proofs");
        assert_refused(groth16(|key| key.a_query.clear()));
        assert_refused(load(("groth16-bn254", Backend::Groth16), &GRIFFIN_BN254_T3, |part| {
            // The length of the first list, after alpha, beta, gamma and delta.
            part[32 + 64 + 3 * 128..][..8].fill(0x7f);
        }));
    }

    /// Its C would differ from a valid one by the secret times a known point.
    #[test]
    fn a_groth16_proof_that_does_not_verify_is_not_returned() {
        let keys = groth16(|key| key.l_query[0] = G1Affine::generator()).unwrap();
        assert_refused(keys.prove(&Small(&GRIFFIN_BN254_T3, Some(7))));
    }

    #[test]
    fn dusk_parameters_that_unblind_are_refused() {
        let dusk =
            |change: fn(&mut Vec<u8>)| load(("dusk", Backend::Dusk), &GRIFFIN_BLS12_381_T3, change);
        dusk(|_| ()).unwrap();
        // The generators take 48 and 96 bytes, and the powers follow the secret in G2.
        assert_refused(dusk(|part| part[240 + 5 * 48..][..96].rotate_left(48)));
        assert_refused(dusk(|part| part.truncate(240 + 48)));
        assert_refused(dusk(|part| {
            part.copy_within(48..144, 144);
            (240..part.len()).step_by(48).for_each(|start| part.copy_within(..48, start));
        }));
    }
}
