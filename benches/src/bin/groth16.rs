//! hashloom's side of `benches/js/groth16.mjs`, natively and as WebAssembly.

use std::error::Error;
use std::{env, fs};

use hashloom_benches::Membership;
use hashloom_circuits::{Backend, Settings, snarkjs};
use hashloom_native::Bn254;
use hashloom_native::instances::POSEIDON_BN254_T3;
use wasm_bindgen::prelude::*;
use web_time::Instant;

fn circuit() -> Membership<Bn254> {
    Membership::new(&POSEIDON_BN254_T3, 20).expect("the instance compresses two nodes")
}

/// Loads the keys and proves once. It returns JSON with both times in milliseconds, and the proof.
#[wasm_bindgen]
pub fn prove(zkey: &[u8]) -> Result<String, String> {
    let (circuit, start) = (circuit(), Instant::now());
    let elapsed = || start.elapsed().as_secs_f64() * 1e3;
    let run = || {
        let keys = Backend::Groth16.open(&Settings::default())?.load_bytes(&circuit, zkey)?;
        let (load, proof) = (elapsed(), keys.prove(&circuit)?);
        let (prove, proof) = (elapsed() - load, snarkjs::proof_json(&proof)?);
        Ok(format!(r#"{{"load": {load}, "prove": {prove}, "proof": {proof}}}"#))
    };
    run().map_err(|error: hashloom_circuits::Error| error.to_string())
}

fn main() -> Result<(), Box<dyn Error>> {
    match &Vec::from_iter(env::args().skip(1))[..] {
        [zkey] => println!("{}", prove(&fs::read(zkey)?)?),
        [r1cs, wtns] => {
            fs::write(r1cs, snarkjs::r1cs(&circuit())?)?;
            fs::write(wtns, snarkjs::witness(&circuit())?)?;
        }
        // A browser runs this as it loads the module.
        _ => eprintln!("give a .zkey to prove with, or the .r1cs and the .wtns to write"),
    }
    Ok(())
}
