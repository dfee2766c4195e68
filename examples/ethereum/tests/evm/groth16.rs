//! From our circuit through a ceremony with snarkjs, to its verifier and its contract.

use std::fs;

use hashloom_ethereum::{Bytecode, Contract};
use revm::primitives::{U256, keccak256};
use tempfile::TempDir;

use crate::ceremony::{ceremony_on, snarkjs, try_snarkjs};
use crate::command::{assert_fails, folder, succeed};

/// Leaves our proof's three files in `ours`, and the ceremony's keys in `final.zkey`.
fn prove_after_a_ceremony(curve: &str, instance: &str) -> TempDir {
    let folder = folder(&ceremony_on(curve, 10, true));
    let prove = format!("prove membership {instance} --leaves leaves --depth 2 --index 1");
    succeed(&folder, &format!("{prove} --r1cs-out r1cs --wtns-out wtns"));
    assert!(snarkjs(&folder, "wtns check r1cs wtns").contains("WITNESS IS CORRECT"));
    snarkjs(&folder, "groth16 setup r1cs srs first.zkey");
    assert_fails(
        &folder,
        &format!("{prove} --zkey first.zkey --out proof"),
        2,
        "nobody has contributed",
    );
    snarkjs(&folder, "zkey contribute first.zkey final.zkey -e=test");
    snarkjs(&folder, "zkey verify r1cs srs final.zkey");
    snarkjs(&folder, "zkey export verificationkey final.zkey key.json");
    let root =
        succeed(&folder, &format!("{prove} --zkey final.zkey --snarkjs-out ours --key-out key"));
    assert_eq!(root, succeed(&folder, &format!("merkle {instance} --leaves leaves --depth 2")));

    fs::write(folder.path().join("other.json"), "[\"1\"]").unwrap();
    for key in ["key.json", "ours/verification_key.json"] {
        let verify = |public| format!("groth16 verify {key} {public} ours/proof.json");
        assert!(snarkjs(&folder, &verify("ours/public.json")).contains("OK!"));
        let refusal = try_snarkjs(&folder, &verify("other.json"));
        assert!(
            !refusal.status.success()
                && String::from_utf8_lossy(&refusal.stdout).contains("Invalid proof")
        );
    }

    snarkjs(&folder, "groth16 prove final.zkey wtns theirs.json public.json");
    for key in ["key", "key.json"] {
        let verify = |public| format!("verify theirs.json --key {key} --public @{public}");
        assert!(succeed(&folder, &verify("public.json")).ends_with(&root));
        assert_fails(&folder, &verify("other.json"), 1, "does not verify");
    }
    folder
}

#[test]
fn snarkjs_and_its_contract_take_our_proof_and_no_other_root() {
    let folder = prove_after_a_ceremony("bn128", "poseidon-bn254-t3");
    snarkjs(&folder, "zkey export solidityverifier final.zkey verifier.sol");
    let source = fs::read_to_string(folder.path().join("verifier.sol")).unwrap();
    let mut contract = Contract::deploy(&Bytecode::compile(&source).unwrap()).unwrap();

    let mut data =
        keccak256("verifyProof(uint256[2],uint256[2][2],uint256[2],uint256[1])")[..4].to_vec();
    let arguments =
        snarkjs(&folder, "zkey export soliditycalldata ours/public.json ours/proof.json");
    let words = arguments.split('"').filter_map(|word| word.strip_prefix("0x"));
    data.extend(words.flat_map(|word| hex::decode(word).unwrap()));
    let mut answer = |data: &[u8]| U256::from_be_slice(&contract.answer(data).unwrap().unwrap());
    assert_eq!(answer(&data), U256::ONE);
    *data.last_mut().unwrap() ^= 1;
    assert_eq!(answer(&data), U256::ZERO);
}

#[test]
fn snarkjs_takes_our_proof_on_bls12_381() {
    prove_after_a_ceremony("bls12381", "poseidon2-bls12-381-t3");
}
