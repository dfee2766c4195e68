//! KZG proofs that a contract on Ethereum verifies, for any circuit on halo2-axiom.
//!
//! The contract comes from snark-verifier. It checks SHPLONK proofs whose transcript is hashed with
//! Keccak, so make them with [`prove`]. Configure the chips with
//! [`Layout::Compact`](crate::halo2_kzg::Layout::Compact), since Ethereum deploys at most
//! [`MAX_CODE_BYTES`].
//!
//! ```
//! use halo2_axiom::halo2curves::bn256::{Bn256, Fr};
//! use halo2_axiom::plonk::{Circuit, keygen_pk, keygen_vk};
//! use halo2_axiom::poly::kzg::commitment::ParamsKZG;
//! use hashloom_gadgets::evm;
//!
//! /// The contract's source, and the data of a call that it accepts.
//! fn publish(
//!     srs: &ParamsKZG<Bn256>,
//!     circuit: &impl Circuit<Fr>,
//!     public: &[Fr],
//! ) -> Result<(String, Vec<u8>), Box<dyn std::error::Error>> {
//!     let key = keygen_pk(srs, keygen_vk(srs, circuit)?, circuit)?;
//!     let proof = evm::prove(srs, &key, circuit, &[public])?;
//!     assert!(evm::verify(srs, key.get_vk(), &[public], &proof));
//!     let source = evm::solidity_verifier(srs, key.get_vk(), &[public.len()])?;
//!     Ok((source, evm::calldata(&[public], &proof)))
//! }
//! ```

use std::rc::Rc;

use halo2_axiom::halo2curves::bn256::{Bn256, Fq, Fr, G1Affine};
use halo2_axiom::plonk::{self, Circuit, ProvingKey, VerifyingKey};
use halo2_axiom::poly::commitment::{Params, ParamsProver};
use halo2_axiom::poly::kzg::commitment::{KZGCommitmentScheme, ParamsKZG};
use halo2_axiom::poly::kzg::multiopen::{ProverSHPLONK, VerifierSHPLONK};
use halo2_axiom::poly::kzg::strategy::SingleStrategy;
use rand_core_06::OsRng;
use snark_verifier::loader::evm::{EvmLoader, encode_calldata};
use snark_verifier::loader::native::NativeLoader;
use snark_verifier::pcs::kzg::{Bdfg21, KzgAs};
use snark_verifier::system::halo2::transcript::evm::EvmTranscript;
use snark_verifier::system::halo2::{Config, compile};
use snark_verifier::verifier::SnarkVerifier;
use snark_verifier::verifier::plonk::{PlonkProtocol, PlonkVerifier};

use crate::halo2_kzg::{ceremony, check_environment};

/// The most bytes of code that Ethereum deploys in one contract, by EIP-170.
pub const MAX_CODE_BYTES: usize = 24_576;

const INSECURE: &str = "// INSECURE SETUP: the reference string is from no known public ceremony.
// Whoever made that string can make this contract accept false proofs.";

#[doc(hidden)]
pub type Transcript<S> = EvmTranscript<G1Affine, NativeLoader, S, Vec<u8>>;
type Verifier = PlonkVerifier<KzgAs<Bn256, Bdfg21>>;

/// Why [`solidity_verifier`] wrote no contract.
#[derive(Debug, thiserror::Error)]
#[error("no contract can be written: {0}")]
pub struct ContractError(String);

/// A proof for the contract. `public` has the values of each instance column.
///
/// # Errors
/// It fails where halo2-axiom's `create_proof` does. A false witness usually gives no error, but a
/// proof that does not verify.
pub fn prove(
    srs: &ParamsKZG<Bn256>,
    key: &ProvingKey<G1Affine>,
    circuit: &impl Circuit<Fr>,
    public: &[&[Fr]],
) -> Result<Vec<u8>, plonk::Error> {
    let mut transcript = Transcript::new(Vec::new());
    plonk::create_proof::<KZGCommitmentScheme<Bn256>, ProverSHPLONK<_>, _, _, _, _>(
        srs,
        key,
        std::slice::from_ref(circuit),
        &[public],
        OsRng,
        &mut transcript,
    )?;
    Ok(transcript.finalize())
}

/// Whether a proof from [`prove`] holds, with no bytes left over.
#[must_use]
pub fn verify(
    srs: &ParamsKZG<Bn256>,
    key: &VerifyingKey<G1Affine>,
    public: &[&[Fr]],
    mut proof: &[u8],
) -> bool {
    let outcome = plonk::verify_proof::<KZGCommitmentScheme<Bn256>, VerifierSHPLONK<_>, _, _, _>(
        srs,
        key,
        SingleStrategy::new(srs),
        &[public],
        &mut Transcript::new(&mut proof),
    );
    outcome.is_ok() && proof.is_empty()
}

/// The data of a call to the contract: each public value in 32 big-endian bytes, and then the proof.
/// It has no function selector.
pub fn calldata(public: &[&[Fr]], proof: &[u8]) -> Vec<u8> {
    encode_calldata(&[public.concat()], proof)
}

/// The Solidity source of the contract `Halo2Verifier`, for proofs with so many public values in
/// each instance column. A call with [`calldata`] returns nothing if the proof holds, and otherwise
/// reverts.
///
/// Unlike snark-verifier's own contract, it refuses a public value that is not below the field's
/// modulus. So a nullifier cannot be spent again with that modulus added to it. Its first line names
/// the [`ceremony`] of `srs`, or else marks the setup as insecure.
///
/// # Errors
/// It fails if the key is for another k than `srs`, if `public` does not fit the circuit's instance
/// columns, and if the circuit's degree is not that of its constraints.
pub fn solidity_verifier(
    srs: &ParamsKZG<Bn256>,
    key: &VerifyingKey<G1Affine>,
    public: &[usize],
) -> Result<String, ContractError> {
    let protocol = protocol(srs, key, public).map_err(ContractError)?;
    let deciding_key = (srs.get_g()[0], srs.g2(), srs.s_g2()).into();
    let loader = EvmLoader::new::<Fq, Fr>();
    let loaded = protocol.loaded(&loader);
    let mut transcript = EvmTranscript::<_, Rc<EvmLoader>, _, _>::new(&loader);
    let instances = transcript.load_instances(public.to_vec());
    Verifier::read_proof(&deciding_key, &loaded, &instances, &mut transcript)
        .and_then(|proof| Verifier::verify(&deciding_key, &loaded, &instances, &proof))
        .map_err(|error| ContractError(format!("{error:?}")))?;
    let code = harden(&loader.solidity_code(), &protocol).ok_or_else(|| {
        ContractError("this version of snark-verifier writes code of an unknown form".into())
    })?;
    Ok(match ceremony(srs) {
        Some(name) => format!("// The setup is that of the {name} ceremony.\n{code}"),
        None => format!("{INSECURE}\n{code}"),
    })
}

fn protocol(
    srs: &ParamsKZG<Bn256>,
    key: &VerifyingKey<G1Affine>,
    public: &[usize],
) -> Result<PlonkProtocol<G1Affine>, String> {
    check_environment().map_err(|error| error.to_string())?;
    let (k, columns) = (key.get_domain().k(), key.cs().num_instance_columns());
    if k != srs.k() {
        return Err(format!("the key has k = {k}, and the reference string k = {}", srs.k()));
    }
    if public.len() != columns {
        return Err(format!("the circuit has {columns} instance columns, not {}", public.len()));
    }
    let rows = (1usize << k).saturating_sub(key.cs().blinding_factors() + 1);
    if public.iter().any(|&count| count > rows) {
        return Err(format!("an instance column of this circuit holds at most {rows} values"));
    }
    let protocol = compile(srs, key, Config::kzg().with_num_instance(public.to_vec()));
    // The prover cuts the quotient by the degree that it was told, and the contract by the true one.
    let (told, found) = (key.cs().degree(), protocol.quotient.num_chunk() + 1);
    if told != found {
        return Err(format!("the circuit has degree {told}, and its constraints degree {found}"));
    }
    Ok(protocol)
}

/// Makes the contract take only the one encoding of a call, and lets more compilers build it. By
/// itself it reduces each scalar, reads zeros beyond the end of the data, and ignores what is left.
fn harden(code: &str, protocol: &PlonkProtocol<G1Affine>) -> Option<String> {
    const AFTER_MODULI: &str = "function validate_ec_point";

    let public_end = 32 * protocol.num_instance.iter().sum::<usize>();
    let points = protocol.num_witness.iter().sum::<usize>() + protocol.quotient.num_chunk();
    let start = public_end + 64 * points;
    let end = start + 32 * protocol.evaluations.len();
    // SHPLONK's opening is two more points.
    let length = end + 2 * 64;
    let below_modulus = |start: usize, end: usize| {
        format!(
            "for {{ let i := {start:#x} }} lt(i, {end:#x}) {{ i := add(i, 0x20) }} {{
                success := and(lt(calldataload(i), f_q), success)
            }}"
        )
    };
    let checks = format!(
        "// The data has its exact length, and its public values and evaluations are below f_q.
            success := eq(calldatasize(), {length:#x})
            {}
            {}

            {AFTER_MODULI}",
        below_modulus(0, public_end),
        below_modulus(start, end)
    );
    let edits = [
        ("pragma solidity 0.8.19;", "pragma solidity ^0.8.19;"),
        // solc's optimiser runs out of stack on this assembly, but leaves alone a block that uses a
        // variable of Solidity.
        ("assembly (", "bool success;\n        assembly ("),
        ("let success := true\n            ", ""),
        (AFTER_MODULI, &checks),
    ];
    edits.into_iter().try_fold(format!("{}\n", code.trim()), |code, (old, new)| {
        code.split_once(old).map(|(before, after)| [before, new, after].concat())
    })
}
