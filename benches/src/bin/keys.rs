//! Times making, loading and verifying with the keys of a Merkle path, on each backend.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use hashloom_benches::Membership;
use hashloom_circuits::{Backend, Proof, ProverField, Settings, VerifyingKey};
use hashloom_native::instances::*;
use hashloom_native::{Bls12_381, Bn254, Field, Goldilocks, Instance, Pallas};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BATCH: usize = 16;

/// The median of five runs, in milliseconds.
fn median<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..5 {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[2])
}

fn verify<F: ProverField>(folder: &Path) -> Result<()> {
    let proof = Proof::<F>::load(folder.join("proof"))?;
    Ok(VerifyingKey::load(folder.join("key"))?.verify(&proof.public, &proof)?)
}

fn row<F: ProverField>(backend: Backend, hash: &'static Instance<F>, depth: usize) -> Result<()> {
    let (folder, circuit) = (tempfile::tempdir()?, Membership::new(hash, depth)?);
    let settings = Settings::default().with_insecure_setup();
    let system = backend.open(&settings.with_zero_knowledge(backend != Backend::Plonky2))?;
    let keys = system.setup(&circuit)?;
    let (key, proof) = (keys.verifying_key()?, keys.prove(&circuit)?);
    let [keys_file, key_file] = ["keys", "key"].map(|name| folder.path().join(name));
    keys.save(&keys_file).and(key.save(&key_file)).and(proof.save(folder.path().join("proof")))?;

    let make = median(|| Ok(system.setup(&circuit)?))?;
    let load = median(|| Ok(system.load(&circuit, &keys_file)?))?;
    let process = median(|| {
        let status = Command::new(env::current_exe()?).arg(F::NAME).arg(folder.path()).status()?;
        Ok(status.success().then_some(()).ok_or("the verifier failed")?)
    })?;
    let one = median(|| Ok(key.verify(&proof.public, &proof)?))?;
    let batch =
        median(|| Ok(key.verify_all(&[(&proof.public[..], &proof); BATCH])?))? / BATCH as f64;
    let (name, k, bytes) = (backend.name(), keys.k(), fs::metadata(key_file)?.len());
    println!(
        "| `{name}` | `{}` | {depth} | {k} | {make:.0} | {load:.0} | {bytes} | {process:.0} | {one:.1} | {batch:.1} |",
        hash.name()
    );
    Ok(())
}

fn main() -> Result<()> {
    if let [field, folder] = &Vec::from_iter(env::args().skip(1))[..] {
        return match field.as_str() {
            Pallas::NAME => verify::<Pallas>(folder.as_ref()),
            Bn254::NAME => verify::<Bn254>(folder.as_ref()),
            Bls12_381::NAME => verify::<Bls12_381>(folder.as_ref()),
            _ => verify::<Goldilocks>(folder.as_ref()),
        };
    }
    println!(
        "| Backend | Hash | Depth | k | Setup | Load | Key bytes | New process | Verify | In a batch |"
    );
    row(Backend::Halo2, &SKYSCRAPER2_PALLAS_T2, 20)?;
    row(Backend::Halo2, &SKYSCRAPER2_BN254_T2, 20)?;
    row(Backend::Halo2Kzg, &SKYSCRAPER2_BN254_T2, 20)?;
    row(Backend::Plonky2, &POSEIDON_GOLDILOCKS_T12, 32)?;
    row(Backend::Groth16, &POSEIDON_BN254_T3, 32)?;
    row(Backend::Dusk, &ANEMOI_BLS12_381_T2, 8)
}
