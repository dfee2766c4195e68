//! A private withdrawal that a contract accepts: "I know the secret of a note in this tree, this is
//! its nullifier, and the money goes to this address".
//!
//! The one argument is the path of a ceremony's `.ptau` file. `docs/ethereum.md` says where to get one.

use anyhow::{Context, Result, ensure};
use hashloom_circuits::{Backend, Settings};
use hashloom_ethereum::{Bytecode, Contract};
use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::instances::POSEIDON2_BN254_T3 as HASH;
use hashloom_native::trees::{FileStore, Incremental, Tree};
use hashloom_native::{Bn254, Field, Opening, Sponge};

struct Withdrawal<'a> {
    notes: &'a Incremental<Bn254>,
    witness: Option<Witness>,
}

struct Witness {
    root: Bn254,
    recipient: Bn254,
    secret: Bn254,
    opening: Opening<Bn254>,
}

impl Circuit for Withdrawal<'_> {
    type Field = Bn254;

    fn define<B: Builder<Field = Bn254>>(&self, b: &mut B) -> Result<(), B::Error> {
        let witness = self.witness.as_ref();
        let root = b.public(witness.map(|it| it.root))?;
        let secret = [b.private(witness.map(|it| it.secret))?];
        let note = b.gadget(&HASH).sponge_hash(b"note", &secret)?;
        let index = self.notes.assert_member(b, &[root], &note, witness.map(|it| &it.opening))?;
        let nullifier = b.gadget(&HASH).sponge_hash(b"nullifier", &[secret[0].clone(), index])?;
        b.expose(&nullifier)?;
        // A proof holds only for its public values, so nobody can send the money elsewhere.
        b.public(witness.map(|it| it.recipient)).map(drop)
    }
}

fn main() -> Result<()> {
    let ceremony = std::env::args_os().nth(1).context("give the path of a .ptau file")?;
    let folder = tempfile::tempdir()?;
    let [tree_file, key_file] = ["notes.tree", "withdrawal.keys"].map(|it| folder.path().join(it));
    let notes = &Incremental::new(&HASH, 2, 32)?;

    // Once: make the keys, save them, and deploy the verifier.
    let system = Backend::Halo2Kzg.open(&Settings::default().with_srs(ceremony).with_evm())?;
    let without_witness = Withdrawal { notes, witness: None };
    let keys = system.setup(&without_witness)?;
    keys.save(&key_file)?;
    let code = Bytecode::compile(&keys.solidity_verifier()?)?;
    let mut verifier = Contract::deploy(&code)?;
    println!("deployed {} bytes of code, for a circuit with k = {}", code.deployed_bytes, keys.k());

    // Three people each deposit a note.
    let secrets = [Bn254::random_secret()?, Bn254::random_secret()?, Bn254::random_secret()?];
    let mut tree = Tree::create(notes, FileStore::create(&tree_file)?)?;
    for secret in secrets {
        tree.append(&Sponge::hash(&HASH, b"note", &[secret])?)?;
        tree.commit()?;
    }
    drop(tree);

    // Later, the second of them withdraws.
    let tree = Tree::load(notes, FileStore::open_read_only(&tree_file)?)?;
    let recipient = "0x1234567890123456789012345678901234567890".parse()?;
    let witness =
        Witness { root: tree.root()[0], recipient, secret: secrets[1], opening: tree.open(1)? };
    let keys = system.load(&without_witness, &key_file)?;
    let proof = keys.prove(&Withdrawal { notes, witness: Some(witness) })?;

    // The application's own contract must check that it knows the root, and that the nullifier is new.
    let gas = verifier.call(&proof.calldata())?.context("the contract refuses the proof")?;
    println!("the contract accepts the nullifier {}, for {gas} gas", proof.public[1]);

    for (position, name) in ["root", "nullifier", "recipient"].into_iter().enumerate() {
        let mut changed = proof.clone();
        changed.public[position] += Bn254::ONE;
        ensure!(verifier.call(&changed.calldata())?.is_none(), "another {name} passes");
        println!("it refuses the same proof with another {name}");
    }
    Ok(())
}
