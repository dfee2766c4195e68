//! A verifying key without the type of its field.

use hashloom_circuits::internal::keys::field_of;
use hashloom_circuits::{Backend, Error, Proof, ProverField, VerifyingKey, snarkjs};
use hashloom_native::internal::limbs::Limbs;
use hashloom_native::{BabyBear, Bls12_381, Bn254, Field, Goldilocks, KoalaBear, Pallas, Vesta};

use super::field::{DynField, lift, lower};

/// A [`VerifyingKey`].
#[allow(missing_docs, reason = "each is the method of that name")]
pub trait DynKey {
    fn field(&self) -> DynField;
    fn backend(&self) -> Backend;
    fn names(&self) -> &[String];
    fn statement(&self) -> &str;
    fn ceremony(&self) -> Option<&'static str>;
    fn has_insecure_setup(&self) -> bool;
    fn to_bytes(&self) -> Vec<u8>;
    /// The public values and the bytes in a proof file. That of snarkjs has no values.
    fn read_proof(&self, text: &str) -> Result<(Option<Vec<Limbs>>, Vec<u8>), Error>;
    fn verify(&self, public: &[Limbs], proof: &[u8]) -> Result<(), Error>;
    /// The key, the public values and the proof, as the JSON of snarkjs.
    fn to_snarkjs(&self, public: &[Limbs], proof: &[u8]) -> Result<[String; 3], Error>;
}

/// The key in the content of a file, over whichever field that names.
pub fn read_key(bytes: &[u8]) -> Result<Box<dyn DynKey>, Error> {
    fn over<F: ProverField>(bytes: &[u8]) -> Result<Box<dyn DynKey>, Error> {
        Ok(Box::new(VerifyingKey::<F>::from_bytes(bytes)?))
    }

    match field_of(bytes)? {
        Bn254::NAME => over::<Bn254>(bytes),
        Bls12_381::NAME => over::<Bls12_381>(bytes),
        Pallas::NAME => over::<Pallas>(bytes),
        Vesta::NAME => over::<Vesta>(bytes),
        Goldilocks::NAME => over::<Goldilocks>(bytes),
        KoalaBear::NAME => over::<KoalaBear>(bytes),
        BabyBear::NAME => over::<BabyBear>(bytes),
        other => {
            Err(Error::BadInput(format!("the key's field, {other:.40?}, needs a later hashloom")))
        }
    }
}

impl<F: ProverField> DynKey for VerifyingKey<F> {
    fn field(&self) -> DynField {
        DynField::of::<F>()
    }

    fn backend(&self) -> Backend {
        self.backend()
    }

    fn names(&self) -> &[String] {
        self.names()
    }

    fn statement(&self) -> &str {
        self.statement()
    }

    fn ceremony(&self) -> Option<&'static str> {
        self.ceremony()
    }

    fn has_insecure_setup(&self) -> bool {
        self.has_insecure_setup()
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes()
    }

    fn read_proof(&self, text: &str) -> Result<(Option<Vec<Limbs>>, Vec<u8>), Error> {
        if self.backend() == Backend::Groth16 && text.contains(r#""pi_a""#) {
            return Ok((None, snarkjs::read_proof::<F>(text.as_bytes(), &[])?.bytes));
        }
        let proof = Proof::<F>::from_bytes(text.as_bytes())?;
        Ok((Some(lower(&proof.public)), proof.bytes))
    }

    fn verify(&self, public: &[Limbs], proof: &[u8]) -> Result<(), Error> {
        let proof = Proof { public: lift(public)?, bytes: proof.into() };
        self.verify(&proof.public, &proof)
    }

    fn to_snarkjs(&self, public: &[Limbs], proof: &[u8]) -> Result<[String; 3], Error> {
        let proof = Proof::<F> { public: lift(public)?, bytes: proof.into() };
        Ok([snarkjs::key_json(self)?, snarkjs::public_json(&proof), snarkjs::proof_json(&proof)?])
    }
}
