//! Seeded changes to each kind of file that a stranger may send, under a limit on memory.
//!
//! `HASHLOOM_FUZZ_ROUNDS` sets the number of changed copies of each file.

use std::process::{self, Command};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{env, fs, panic, thread};

use hashloom_catalogue::statement::Statement;
use hashloom_circuits::{Backend, Error, Proof, ProverField, VerifyingKey, snarkjs};
use hashloom_gadgets::halo2_kzg::read_any_srs;
use hashloom_native::builder::check;
use hashloom_native::instances::*;
use hashloom_native::{Bn254, Instance};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rustix::process::{Resource, Rlimit, setrlimit};

use crate::stored::{Small, stored};
use crate::support::{prover, settings, tampered};

const MEMORY: u64 = 1 << 30;
/// A case that takes this long has hung.
const PATIENCE: Duration = Duration::from_secs(120);

struct Fuzzer {
    rounds: u64,
    watchdog: Sender<String>,
}

impl Fuzzer {
    /// Gives `read` the file, which it must take, and changed copies of it.
    fn run<T>(&self, name: &str, file: &[u8], read: impl Fn(&[u8]) -> Result<T, Error>) {
        read(file).unwrap();
        let (mut taken, mut slowest) = (0, Duration::ZERO);
        for seed in 0..self.rounds {
            let mut rng = StdRng::seed_from_u64(seed);
            let mut change =
                |bytes: &mut Vec<u8>| (0..=seed % 3).for_each(|_| mutate(bytes, &mut rng));
            let mut bytes = file.to_vec();
            match file.starts_with(b"hashloom-") {
                true => bytes = tampered(file, change),
                false => change(&mut bytes),
            }
            self.watchdog.send(format!("{name} with the seed {seed}")).unwrap();
            let start = Instant::now();
            taken += u64::from(read(&bytes).is_ok());
            slowest = slowest.max(start.elapsed());
        }
        println!("{name}: took {taken} of {}, and the slowest in {slowest:.0?}", self.rounds);
    }

    fn backend<F: ProverField>(&self, name: &str, backend: Backend, hash: &'static Instance<F>) {
        let public = check(&Small(hash, Some(7))).unwrap();
        let proof = Proof { public: public.clone(), bytes: read(&format!("keys-v1/{name}.proof")) };
        let file = read(&format!("verifying-keys-v1/{name}.vk"));
        let key = VerifyingKey::from_bytes(&file).unwrap();
        self.run(&format!("the key of {name}"), &file, |bytes| {
            VerifyingKey::from_bytes(bytes)?.verify(&public, &proof)
        });
        self.run(&format!("a proof file of {name}"), &proof.to_bytes(), |bytes| {
            key.verify(&public, &Proof::from_bytes(bytes)?)
        });
        self.run(&format!("a proof of {name}"), &proof.bytes, |bytes| {
            let outcome =
                key.verify(&public, &Proof { public: public.clone(), bytes: bytes.into() });
            assert_eq!(outcome.is_ok(), bytes == proof.bytes);
            outcome
        });

        let is_hiding = ![Backend::Plonky2, Backend::Dusk].contains(&backend);
        let system =
            backend.open(&settings(backend.layouts()[0]).with_zero_knowledge(is_hiding)).unwrap();
        let load = |bytes: &[u8]| system.load_bytes(&Small(hash, None), bytes);
        let file = load(&read(&format!("keys-v1/{name}.keys"))).unwrap().to_bytes().unwrap();
        self.run(&format!("the proving keys of {name}"), &file, load);
    }

    fn ceremonies(&self) {
        let ptau = fs::read(hashloom_vectors::ptau("bn254-6")).unwrap();
        self.run("a .ptau", &ptau, |bytes| {
            read_any_srs(bytes, 4).map_err(|it| Error::BadInput(it.to_string()))
        });
        let netlist = Statement::Permutation.netlist(&GRIFFIN_BN254_T3).unwrap();
        let circuit = prover(Backend::Groth16, "standard").compile(netlist, None).unwrap();
        self.run("a .zkey", &read("snarkjs/circuit.zkey"), |bytes| {
            circuit.setup(Some(bytes), true)
        });

        let public: Vec<String> = serde_json::from_slice(&read("snarkjs/public.json")).unwrap();
        let public = Vec::from_iter(public.iter().map(|it| it.parse::<Bn254>().unwrap()));
        let verify = |key: &[u8], proof: &[u8]| {
            VerifyingKey::from_bytes(key)?.verify(&public, &snarkjs::read_proof(proof, &public)?)
        };
        let [key, proof] = ["snarkjs/verification_key.json", "snarkjs/proof.json"].map(read);
        self.run("a key of snarkjs", &key, |bytes| verify(bytes, &proof));
        self.run("a proof of snarkjs", &proof, |bytes| verify(&key, bytes));
    }
}

fn read(name: &str) -> Vec<u8> {
    fs::read(stored(name)).unwrap()
}

/// Counts and lengths stand near the ends of a file, so half of the changes go there.
fn mutate(bytes: &mut Vec<u8>, rng: &mut StdRng) {
    let Some(last) = bytes.len().checked_sub(1) else { return };
    let near = rng.random_range(0..=last.min(255));
    let [place, other] = [(); 2].map(|()| rng.random_range(0..=last));
    let place = [near, near, near, last - near].get(rng.random_range(0..8)).map_or(place, |&it| it);
    let run = place..bytes.len().min(place + (1 << rng.random_range(0..8)));
    match rng.random_range(0..10) {
        0 | 1 => bytes[place] ^= 1 << rng.random_range(0..8),
        2 => bytes[place] = rng.random(),
        3 => bytes[place] = bytes[place].wrapping_add(1),
        4 => bytes[place] = bytes[place].wrapping_sub(1),
        5 => bytes[run].fill(0),
        6 => bytes[run].fill(0xff),
        7 => drop(bytes.drain(run)),
        8 => drop(bytes.splice(other..other, bytes[run].to_vec())),
        _ => bytes.truncate(place),
    }
}

/// Ends the process at any panic, even one that a reader would catch, and if a case hangs.
fn watch() -> Sender<String> {
    let (watchdog, cases) = mpsc::channel::<String>();
    let (report, panics) = (panic::take_hook(), watchdog.clone());
    panic::set_hook(Box::new(move |cause| {
        report(cause);
        panics.send(String::new()).ok();
        thread::sleep(PATIENCE);
    }));
    thread::spawn(move || {
        let mut last = String::new();
        loop {
            match cases.recv_timeout(PATIENCE) {
                Ok(case) if !case.is_empty() => last = case,
                Err(RecvTimeoutError::Timeout) => break eprintln!("it hangs on {last}"),
                Ok(_) => break eprintln!("it panics on {last}"),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        process::exit(1)
    });
    watchdog
}

#[test]
fn no_changed_file_causes_a_panic_or_a_hang() {
    // The limit holds for a whole process, so the test starts itself again.
    if env::var_os("HASHLOOM_FUZZING").is_none() {
        let mut child = Command::new(env::current_exe().unwrap());
        child.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
        // Each thread and each arena takes address space.
        child.envs([
            ("HASHLOOM_FUZZING", "1"),
            ("RAYON_NUM_THREADS", "2"),
            ("MALLOC_ARENA_MAX", "1"),
        ]);
        let output = child.output().unwrap();
        let [report, errors] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        println!("{report}");
        return assert!(output.status.success() && report.contains("1 passed"), "{errors}");
    }
    setrlimit(Resource::As, Rlimit { current: Some(MEMORY), maximum: Some(MEMORY) }).unwrap();
    let rounds = env::var("HASHLOOM_FUZZ_ROUNDS").map_or(40, |it| it.parse().unwrap());
    let fuzzer = Fuzzer { rounds, watchdog: watch() };
    fuzzer.ceremonies();
    fuzzer.backend("groth16-bn254", Backend::Groth16, &GRIFFIN_BN254_T3);
    fuzzer.backend("halo2-kzg", Backend::Halo2Kzg, &GRIFFIN_BN254_T3);
    fuzzer.backend("halo2-balanced", Backend::Halo2, &POSEIDON2_PALLAS_T3);
    fuzzer.backend("plonky2", Backend::Plonky2, &RPO_GOLDILOCKS_T12);
    if Backend::Plonky3.is_built() {
        fuzzer.backend("plonky3-koalabear", Backend::Plonky3, &POSEIDON2_KOALABEAR_T16);
        fuzzer.backend("plonky3-goldilocks", Backend::Plonky3, &MONOLITH_GOLDILOCKS_T12);
    }
    fuzzer.backend("dusk", Backend::Dusk, &GRIFFIN_BLS12_381_T3);
}
