//! Dusk Plonk, on a reference string from an **insecure** setup.

mod table;

use dusk_bytes::Serializable;
use dusk_plonk::prelude::{
    Circuit, Compiler, Composer, Proof, Prover, PublicParameters, Verifier, Witness,
};
use hashloom_gadgets::dusk::to_scalar;
use hashloom_native::Bls12_381;
use rand_core_06::OsRng;

use crate::Error;
use crate::arithmetic::{Job, Snark, Table, failed};
use crate::backend::Backend;
use crate::harness::timed;

/// The reference string must be this much longer than the circuit, for blinding.
const BLINDING: usize = 6;

/// Dusk's Plonk with KZG commitments on BLS12-381.
#[derive(Debug)]
pub(crate) struct Dusk;

/// Dusk asks for a default circuit, which only the calls that we do not use would run.
#[derive(Default)]
struct JobCircuit<'a>(Option<&'a Job<Bls12_381>>);

impl Circuit for JobCircuit<'_> {
    fn circuit(&self, composer: &mut Composer) -> Result<(), dusk_plonk::prelude::Error> {
        let written = self.0.and_then(|job| job.write_public::<Dusk>(composer).ok());
        written.map(drop).ok_or(dusk_plonk::prelude::Error::CircuitInputsNotFound)
    }
}

impl Snark for Dusk {
    type System = Composer;
    type Keys = (Prover, Verifier);
    type Proof = Proof;

    const BACKEND: Backend = Backend::Dusk;
    const COLUMNS: usize = 4;
    const MAX_K: u32 = 17;

    fn empty() -> Composer {
        Composer::initialized()
    }

    fn rows(composer: &Composer) -> usize {
        composer.constraints()
    }

    fn publish(composer: &mut Composer, word: &Witness) -> Result<(), Error> {
        composer.assert_equal_constant(*word, 0, Some(composer[*word]));
        Ok(())
    }

    fn table(composer: &Composer) -> Result<Table<Bls12_381>, Error> {
        table::read(composer).ok_or_else(|| failed("Dusk's gates could not be read"))
    }

    fn setup(job: &Job<Bls12_381>) -> Result<(Self::Keys, f64), Error> {
        let mut composer = Self::empty();
        job.write_public::<Self>(&mut composer)?;
        let degree = (composer.constraints() + BLINDING).next_power_of_two();
        let parameters = PublicParameters::setup(degree, &mut OsRng).map_err(failed)?;
        let circuit = JobCircuit(Some(job));
        let (keys, ms) =
            timed(|| Compiler::compile_with_circuit(&parameters, b"hashloom", &circuit));
        Ok((keys.map_err(failed)?, ms))
    }

    fn prove((prover, _): &Self::Keys, job: &Job<Bls12_381>) -> Result<Proof, Error> {
        Ok(prover.prove(&mut OsRng, &JobCircuit(Some(job))).map_err(failed)?.0)
    }

    fn verify((_, verifier): &Self::Keys, proof: &Proof, public: &[Bls12_381]) -> bool {
        let public: Vec<_> = public.iter().copied().map(to_scalar).collect();
        verifier.verify(proof, &public).is_ok()
    }

    fn proof_bytes(proof: &Proof) -> usize {
        proof.to_bytes().len()
    }
}
