//! Groth16 with a real setup, through the files of [snarkjs](https://github.com/iden3/snarkjs).
//!
//! Run a ceremony on the circuit's [`r1cs`], and give its `.zkey` to
//! [`ProofSystem::load`](crate::ProofSystem::load). The other functions write proofs and keys as
//! snarkjs and its contracts take them. [`VerifyingKey::load`] reads its `verification_key.json`.
//!
//! `load` compares the constraints that the file lists with the circuit's. Only `snarkjs zkey verify`,
//! which also takes the `.ptau` file, shows that its points follow from them. Run that on a file that
//! someone else made, since false points can let their maker forge proofs or learn about a witness.
//!
//! ```no_run
//! use hashloom_circuits::{Backend, Settings, snarkjs};
//! use hashloom_native::{Bn254, builder::Circuit};
//!
//! fn before_the_ceremony(circuit: &impl Circuit<Field = Bn254>) -> Result<(), Box<dyn std::error::Error>> {
//!     Ok(std::fs::write("circuit.r1cs", snarkjs::r1cs(circuit)?)?)
//! }
//!
//! fn after_it(circuit: &impl Circuit<Field = Bn254>) -> Result<[String; 3], hashloom_circuits::Error> {
//!     let keys = Backend::Groth16.open(&Settings::default())?.load(circuit, "circuit.zkey")?;
//!     let (key, proof) = (keys.verifying_key()?, keys.prove(circuit)?);
//!     Ok([snarkjs::key_json(&key)?, snarkjs::public_json(&proof), snarkjs::proof_json(&proof)?])
//! }
//! ```
//!
//! # Errors
//! Each function fails without the feature `groth16`, and on fields other than BN254 and BLS12-381.

use hashloom_native::builder::{Circuit, Netlist};
use hashloom_native::{Bls12_381, Bn254, Field};
use serde::Deserialize;

use crate::keys::run;
use crate::proof::from_json;
use crate::prover::Snarkjs;
use crate::{Backend, Error, Proof, ProverField, Settings, VerifyingKey};

/// What snarkjs calls each curve, and the name of its scalar field.
pub(crate) const CURVES: [(&str, &str); 2] =
    [("bn128", Bn254::NAME), ("bls12381", Bls12_381::NAME)];
/// The first bytes of a `.zkey` file.
#[doc(hidden)]
pub const ZKEY_MAGIC: &[u8; 4] = b"zkey";

/// The constraints of `circuit`, which needs no witness, as the content of an `.r1cs` file.
pub fn r1cs<F: ProverField>(circuit: &impl Circuit<Field = F>) -> Result<Vec<u8>, Error> {
    formats::<F>()?.r1cs(Netlist::of(circuit)?.0)
}

/// The witness of `circuit`, with all its secrets, as the content of a `.wtns` file. Another prover
/// can prove from that. It fails where [`Keys::prove`](crate::Keys::prove) does.
pub fn witness<F: ProverField>(circuit: &impl Circuit<Field = F>) -> Result<Vec<u8>, Error> {
    let (netlist, inputs, _) = run(circuit)?;
    formats::<F>()?.wtns(netlist, &inputs)
}

/// A Groth16 key as `verification_key.json`. That has no place for the names of the public values.
pub fn key_json<F: ProverField>(key: &VerifyingKey<F>) -> Result<String, Error> {
    match key.backend() {
        Backend::Groth16 => formats::<F>()?.write_key(&key.body.key),
        other => Err(Error::BadInput(format!("snarkjs takes no keys of {}", other.name()))),
    }
}

/// A Groth16 proof as `proof.json`.
pub fn proof_json<F: ProverField>(proof: &Proof<F>) -> Result<String, Error> {
    formats::<F>()?.write_proof(&proof.bytes)
}

/// A proof's public values as `public.json`.
pub fn public_json<F: Field>(proof: &Proof<F>) -> String {
    let decimal = |word: &F| num_bigint::BigUint::from_bytes_le(word.to_le_bytes().as_ref());
    let words = Vec::from_iter(proof.public.iter().map(|word| decimal(word).to_string()));
    serde_json::to_string_pretty(&words).expect("they are strings") + "\n"
}

/// The proof in the content of a `proof.json`, as one about the values `public`. It does not verify.
pub fn read_proof<F: ProverField>(json: &[u8], public: &[F]) -> Result<Proof<F>, Error> {
    Ok(Proof { bytes: formats::<F>()?.read_proof(json)?, public: public.into() })
}

pub(crate) fn formats<F: ProverField>() -> Result<&'static dyn Snarkjs<F>, Error> {
    Ok(Backend::Groth16.prover::<F>(&Settings::default())?.snarkjs().expect("Groth16 has them"))
}

/// The name of the field of a `verification_key.json`.
pub(crate) fn field_of(json: &[u8]) -> Result<&'static str, Error> {
    #[derive(Deserialize)]
    struct Header {
        protocol: String,
        curve: String,
    }

    let Header { protocol, curve } = from_json(json, "verifying key")?;
    let known = CURVES.iter().find(|known| protocol == "groth16" && known.0 == curve);
    known.map(|known| known.1).ok_or_else(|| {
        Error::BadInput(format!(
            "the key is for {protocol:.20?} on {curve:.20?}, and hashloom reads groth16 on bn128 and bls12381"
        ))
    })
}
