//! On Groth16: "I know a Poseidon2 preimage", over a field that this program defines from its modulus.
//!
//! `cargo run --release -p hashloom-examples --features full --example new_field`

use ark_bls12_377::{Bls12_377, Fr};
use ark_groth16::{Groth16, prepare_verifying_key};
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use hashloom_gadgets::r1cs::{Over, System};
use hashloom_native::{FieldOf, Instance, Prime, Sponge, builder::Builder, primitives::Poseidon2};
use rand_core_06::OsRng;

struct Mine;

impl Prime for Mine {
    const NAME: &str = "mine";
    const MODULUS: &str = "0x12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001";
}

struct Preimage<'a>(&'a Instance<FieldOf<Mine>>, Option<FieldOf<Mine>>);

impl ConstraintSynthesizer<Fr> for Preimage<'_> {
    fn generate_constraints(self, cs: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let secret = Over::new(&cs).builder().private(self.1)?;
        let digest = Over::new(&cs).builder().gadget(self.0).sponge_hash(b"", &[secret])?;
        Ok(Over::<FieldOf<Mine>, _>::new(&cs).builder().expose(&digest)?)
    }
}

fn main() -> anyhow::Result<()> {
    let (hash, secret) = (&Instance::new("poseidon2", Poseidon2::new(3, 8, 37)?)?, 42.into());
    let (blank, known, rng) = (Preimage(hash, None), Preimage(hash, Some(secret)), &mut OsRng);
    // Whoever runs this setup could forge proofs. A real one comes from a ceremony.
    let key = Groth16::<Bls12_377>::generate_random_parameters_with_reduction(blank, rng)?;
    let proof = Groth16::<_>::create_random_proof_with_reduction(known, &key, rng)?;
    let (key, digest) = (prepare_verifying_key(&key.vk), Sponge::hash(hash, b"", &[secret])?[0]);
    anyhow::ensure!(Groth16::<_>::verify_proof(&key, &proof, &[digest.into()])?, "no proof");
    Ok(())
}
