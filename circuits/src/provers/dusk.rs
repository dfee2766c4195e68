//! Dusk Plonk, with KZG commitments on BLS12-381.

use dusk_bls12_381::multiscalar_mul::msm_variable_base;
use dusk_bls12_381::{BlsScalar, G1Affine, G2Affine, pairing};
use dusk_bytes::{DeserializableSlice, Serializable};
use dusk_plonk::prelude::{
    self, Circuit, Compiler, Composer, Proof, Prover, PublicParameters, Verifier,
};
use hashloom_gadgets::dusk::{self, to_scalar};
use hashloom_gadgets::soundness::{Constraints, ReadError};
use hashloom_native::Bls12_381 as F;
use rand_core_06::OsRng;
use rayon::prelude::*;

use super::arithmetic::{Job, Snark, Timed, Word, unsafe_keys};
use crate::Error;
use crate::prover::{self, KeyPair, Origin, malformed_key, timed};

/// The reference string must be this much longer than the circuit, for blinding.
const BLINDING: usize = 6;

pub(crate) struct Dusk;

/// Dusk asks for a default circuit, which only the calls that we do not use would run.
#[derive(Default)]
struct JobCircuit<'a>(Option<&'a Job<F>>);

impl Circuit for JobCircuit<'_> {
    fn circuit(&self, composer: &mut Composer) -> Result<(), prelude::Error> {
        let written = self.0.and_then(|job| job.write(composer).ok());
        written.map(drop).ok_or(prelude::Error::CircuitInputsNotFound)
    }
}

impl Snark for Dusk {
    type Field = F;
    type System = Composer;

    const NAME: &'static str = "dusk";
    const COLUMNS: usize = 4;
    const BENCH_K: u32 = 17;
    const MAX_K: u32 = 28;
    const BYTES_PER_ROW: usize = 12 << 10;
    const NEEDS_BLINDING: bool = true;

    fn empty() -> Composer {
        Composer::initialized()
    }

    fn constraints(composer: &Composer) -> usize {
        composer.constraints()
    }

    fn read(composer: &Composer, for_keys: &Job<F>) -> Result<Constraints<F>, ReadError> {
        dusk::constraints(composer, |blank| JobCircuit(Some(for_keys)).circuit(blank))
    }

    fn witness(composer: &Composer, first: &Constraints<F>) -> Result<Vec<F>, ReadError> {
        dusk::witness(composer, first)
    }

    fn cells(_: &Composer, words: &[Word<Self>]) -> Vec<Vec<(usize, F)>> {
        words.iter().map(|word| vec![(word.index() + 1, 1u32.into())]).collect()
    }

    fn first_input(_: usize) -> usize {
        1 + Self::empty().append_witness(0).index()
    }

    fn setup(job: Job<F>, saved: Option<&[u8]>) -> Result<Timed<F>, Error> {
        let mut composer = Self::empty();
        job.write(&mut composer)?;
        let degree = (composer.constraints() + BLINDING).next_power_of_two();
        let parameters = match saved {
            Some(saved) => read_parameters(saved).ok_or_else(unsafe_keys)?,
            None => PublicParameters::setup(degree, &mut OsRng).map_err(Error::failed)?,
        };
        let circuit = JobCircuit(Some(&job));
        let (keys, ms) =
            timed(|| Compiler::compile_with_circuit(&parameters, b"hashloom", &circuit));
        let (prover, verifier) = keys.map_err(Error::failed)?;
        Ok((Box::new(Keys { job, parameters, prover, verifier }), ms))
    }

    fn proof_bytes() -> usize {
        Proof::SIZE
    }

    /// The key starts with six big-endian numbers, of which the fourth counts the public values.
    fn verifier(key: &[u8], outputs: usize) -> Result<Box<dyn prover::Verifier<F>>, Error> {
        let has_count = key.get(24..32) == Some(&(outputs as u64).to_be_bytes());
        let verifier =
            Verifier::try_from_bytes(key).ok().filter(|it| has_count && it.to_bytes() == key);
        Ok(Box::new(verifier.ok_or_else(malformed_key)?))
    }
}

/// Parameters that are the powers of one secret s outside the domain. With others, the blinding can
/// vanish from the commitments.
fn read_parameters(bytes: &[u8]) -> Option<PublicParameters> {
    let mut rest = bytes;
    let g = G1Affine::from_reader(&mut rest).ok()?;
    let [h, s_h] = [(); 2].map(|()| G2Affine::from_reader(&mut rest).ok());
    let (h, s_h) = (h?, s_h?);
    // Dusk's own reader checks the subgroup, below.
    let point = |bytes: &[u8]| G1Affine::from_compressed_unchecked(bytes.try_into().ok()?).into();
    let powers = rest.par_chunks(G1Affine::SIZE).map(point);
    let powers: Vec<G1Affine> = powers.collect::<Option<_>>()?;
    let (first, later) = powers.split_first()?;
    let is_degenerate = |power: &G1Affine| *power == g || power.is_identity().into();
    if *first != g || later.is_empty() || later.iter().any(is_degenerate) || h.is_identity().into()
    {
        return None;
    }
    // Each power is s times the last, if two sums with random weights are.
    let weights = Vec::from_iter(later.iter().map(|_| BlsScalar::from_raw(rand::random())));
    let sum = |points| G1Affine::from(msm_variable_base(points, &weights));
    let are_powers = pairing(&sum(later), &h) == pairing(&sum(&powers[..later.len()]), &s_h);
    are_powers.then(|| PublicParameters::from_slice(bytes).ok())?
}

struct Keys {
    job: Job<F>,
    parameters: PublicParameters,
    prover: Prover,
    verifier: Verifier,
}

impl Keys {
    fn prove_job(&self, job: &Job<F>) -> Result<Vec<u8>, Error> {
        let (proof, _) =
            self.prover.prove(&mut OsRng, &JobCircuit(Some(job))).map_err(Error::failed)?;
        Ok(proof.to_bytes().into())
    }
}

impl KeyPair<F> for Keys {
    fn prove(&self, inputs: &[F], _: &[F]) -> Result<Vec<u8>, Error> {
        self.prove_job(&self.job.with_inputs(inputs))
    }

    fn prove_witness(&self, _: &Constraints<F>, witness: &[F]) -> Result<Vec<u8>, Error> {
        let (inputs, rest) = witness[Dusk::first_input(0)..].split_at(self.job.inputs.len());
        let mut job = self.job.with_inputs(inputs);
        job.cheat.values = rest.iter().copied().enumerate().collect();
        self.prove_job(&job)
    }

    /// The keys follow from the circuit and the reference string.
    fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(self.parameters.to_var_bytes())
    }

    fn verifying_key(&self) -> Result<Vec<u8>, Error> {
        Ok(self.verifier.to_bytes())
    }
}

impl prover::Verifier<F> for Keys {
    fn verify(&self, public: &[F], proof: &[u8]) -> bool {
        prover::Verifier::verify(&self.verifier, public, proof)
    }

    fn origin(&self) -> Origin {
        Origin::Insecure
    }
}

impl prover::Verifier<F> for Verifier {
    fn verify(&self, public: &[F], proof: &[u8]) -> bool {
        let public: Vec<_> = public.iter().copied().map(to_scalar).collect();
        proof.len() == Proof::SIZE
            && Proof::from_slice(proof)
                .is_ok_and(|proof| Verifier::verify(self, &proof, &public).is_ok())
    }

    fn origin(&self) -> Origin {
        Origin::Insecure
    }
}
