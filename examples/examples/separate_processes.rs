//! A withdrawal from a pool: "I own a deposit in the first tree, its label is in the tree of approved
//! ones, and this is its nullifier". Setup, prover and verifier are processes that share only files.
//!
//! Groth16 takes an insecure setup, unless the one argument is a prepared `.ptau` file of 2¹³ powers
//! or more. It then runs a ceremony with `snarkjs`, which must be on the `PATH`.

use std::fs::{self, File};
use std::path::{Path, absolute};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use hashloom_circuits::{Backend, Proof, ProofSystem, Settings, VerifyingKey, snarkjs};
use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::instances::POSEIDON2_BN254_T3 as HASH;
use hashloom_native::trees::{FileStore, Incremental, Tree};
use hashloom_native::{Bn254 as F, Field, Opening, Sponge};

const TREES: [&str; 2] = ["deposits", "approved"];
const RECIPIENT: &str = "0x1234567890123456789012345678901234567890";

fn kind() -> Result<Incremental<F>, hashloom_native::Error> {
    Incremental::new(&HASH, 2, 14)
}

fn read_tree(name: &str) -> Result<Tree<Incremental<F>, FileStore>> {
    Ok(Tree::load(&kind()?, FileStore::open_read_only(name)?)?)
}

struct Withdrawal(Option<Witness>);

struct Witness {
    /// The secret and the label.
    note: Vec<F>,
    /// The root and the opening in each tree.
    paths: Vec<(F, Opening<F>)>,
    recipient: F,
}

impl Circuit for Withdrawal {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let witness = self.0.as_ref();
        let note = b.private_words(2, witness.map(|it| &it.note[..]))?;
        let deposit = b.gadget(&HASH).sponge_hash(b"deposit", &note)?;
        for (tree, leaf) in [&deposit[..], &note[1..]].into_iter().enumerate() {
            let path = witness.map(|it| &it.paths[tree]);
            let root = b.public_as(TREES[tree], path.map(|it| it.0))?;
            kind()?.assert_member(b, &[root], leaf, path.map(|it| &it.1))?;
        }
        let nullifier = b.gadget(&HASH).sponge_hash(b"nullifier", &note)?;
        b.expose_as("nullifier", &nullifier)?;
        b.public_as("recipient", witness.map(|it| it.recipient)).map(drop)
    }
}

fn open(backend: &str, ptau: Option<&str>) -> Result<ProofSystem<F>> {
    Ok(match (backend, ptau) {
        ("halo2", _) => Backend::Halo2.open(&Settings::default())?,
        (_, Some(_)) => Backend::Groth16.open(&Settings::default())?,
        (_, None) => Backend::Groth16.open(&Settings::default().with_insecure_setup())?,
    })
}

/// Writes the prover's keys and the verifier's key.
fn setup(backend: &str, ptau: Option<&str>) -> Result<()> {
    let (system, circuit) = (open(backend, ptau)?, Withdrawal(None));
    let keys = match (backend, ptau) {
        ("groth16", Some(ptau)) => {
            fs::write("circuit.r1cs", snarkjs::r1cs(&circuit)?)?;
            let entropy = format!("-e={}", F::random_secret()?);
            run("snarkjs", &["groth16", "setup", "circuit.r1cs", ptau, "first.zkey"])?;
            run("snarkjs", &["zkey", "contribute", "first.zkey", "final.zkey", &entropy])?;
            system.load(&circuit, "final.zkey")?
        }
        _ => system.setup(&circuit)?,
    };
    keys.save("withdrawal.keys")?;
    Ok(keys.verifying_key()?.save("withdrawal.vk")?)
}

/// Finds the note in both trees, and writes a proof.
fn prove(backend: &str, ptau: Option<&str>) -> Result<()> {
    let note: Vec<F> =
        fs::read_to_string("note")?.lines().map(str::parse).collect::<Result<_, _>>()?;
    let mut paths = Vec::new();
    for (name, leaf) in TREES.into_iter().zip([Sponge::hash(&HASH, b"deposit", &note)?[0], note[1]])
    {
        let tree = read_tree(name)?;
        let index =
            tree.index_of(&[leaf])?.with_context(|| format!("the note is not in {name}"))?;
        paths.push((tree.root()[0], tree.open(index)?));
    }
    let keys = open(backend, ptau)?.load(&Withdrawal(None), "withdrawal.keys")?;
    let witness = Witness { note, paths, recipient: RECIPIENT.parse()? };
    Ok(keys.prove(&Withdrawal(Some(witness)))?.save("proof.json")?)
}

/// It uses neither the circuit nor any settings. Only the nullifier comes from the proof.
fn verify(recipient: &str) -> Result<()> {
    let (key, proof) = (VerifyingKey::load("withdrawal.vk")?, Proof::load("proof.json")?);
    let nullifier = key.values("nullifier", &proof)?;
    let (deposits, approved) = (read_tree("deposits")?, read_tree("approved")?);
    let public = [
        ("deposits", deposits.root()),
        ("approved", approved.root()),
        ("nullifier", &nullifier),
        ("recipient", &[recipient.parse()?]),
    ];
    key.verify_named(&public, &proof)?;
    File::create_new(format!("{}.spent", nullifier[0])).context("the nullifier is spent")?;
    Ok(())
}

fn run(program: impl AsRef<Path>, arguments: &[&str]) -> Result<()> {
    let output = Command::new(program.as_ref()).args(arguments).output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", errors.lines().next().unwrap_or(arguments[0]));
    Ok(())
}

/// Keeps the pool, and starts the three processes in a new folder.
fn show(backend: &str, ptau: Option<&str>) -> Result<()> {
    let (this, folder) = (std::env::current_exe()?, tempfile::tempdir()?);
    std::env::set_current_dir(&folder)?;
    let create = |name| anyhow::Ok(Tree::create(&kind()?, FileStore::create(name)?)?);
    let (mut deposits, mut approved) = (create(TREES[0])?, create(TREES[1])?);
    for depositor in 0..3 {
        let [secret, label] = [F::random_secret()?, F::random_secret()?];
        deposits.append(&Sponge::hash(&HASH, b"deposit", &[secret, label])?)?;
        if depositor > 0 {
            approved.append(&[label])?;
            fs::write("note", format!("{secret}\n{label}\n"))?;
        }
    }
    deposits.commit().and(approved.commit())?;

    for role in ["setup", "prove"] {
        run(&this, &[&[role, backend], ptau.as_slice()].concat())?;
    }
    let thief = run(&this, &["verify", "0xbad"]).err().context("a thief is paid")?;
    run(&this, &["verify", RECIPIENT])?;
    let replay = run(&this, &["verify", RECIPIENT]).err().context("a note is paid twice")?;
    println!(
        "{backend}: paid the recipient once\n  a thief gets: {thief}\n  a replay gets: {replay}"
    );
    Ok(())
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let ptau = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["setup", backend, ref ptau @ ..] => return setup(backend, ptau.first().copied()),
        ["prove", backend, ref ptau @ ..] => return prove(backend, ptau.first().copied()),
        ["verify", recipient] => return verify(recipient),
        [ptau] => Some(absolute(ptau)?.display().to_string()),
        [] => None,
        _ => bail!("give the path of a .ptau file, or nothing"),
    };
    let built = [Backend::Halo2, Backend::Groth16].into_iter().filter(|it| it.is_built());
    built.into_iter().try_for_each(|backend| show(backend.name(), ptau.as_deref()))
}
