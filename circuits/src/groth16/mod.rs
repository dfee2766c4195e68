//! Groth16 on arkworks' R1CS, with keys from an **insecure** setup.

use std::marker::PhantomData;

use ark_ec::pairing::Pairing;
use ark_groth16::{PreparedVerifyingKey, Proof, ProvingKey, prepare_verifying_key};
use ark_r1cs_std::GR1CSVar;
use ark_r1cs_std::alloc::AllocVar;
use ark_r1cs_std::eq::EqGadget;
use ark_r1cs_std::fields::fp::FpVar;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, ConstraintSystemRef, Matrix, R1CS_PREDICATE_LABEL,
    SynthesisError,
};
use ark_serialize::CanonicalSerialize;
use hashloom_gadgets::r1cs::Scalar;
use rand_core_06::OsRng;

use crate::Error;
use crate::arithmetic::{FieldOf, Job, Row, Snark, Table, failed};
use crate::backend::Backend;
use crate::harness::timed;

/// Groth16 on the curve `E`.
#[derive(Debug)]
pub(crate) struct Groth16<E>(PhantomData<E>);

/// Groth16 on BN254.
pub(crate) type OnBn254 = Groth16<ark_bn254::Bn254>;
/// Groth16 on BLS12-381.
pub(crate) type OnBls12_381 = Groth16<ark_bls12_381::Bls12_381>;

struct JobCircuit<'a, E: Pairing<ScalarField: Scalar>>(&'a Job<FieldOf<Groth16<E>>>);

impl<E: Pairing<ScalarField: Scalar>> ConstraintSynthesizer<E::ScalarField> for JobCircuit<'_, E> {
    fn generate_constraints(
        self,
        mut cs: ConstraintSystemRef<E::ScalarField>,
    ) -> Result<(), SynthesisError> {
        let written = self.0.write_public::<Groth16<E>>(&mut cs);
        written.map(drop).map_err(|_| SynthesisError::Unsatisfiable)
    }
}

impl<E: Pairing<ScalarField: Scalar>> Snark for Groth16<E> {
    type System = ConstraintSystemRef<E::ScalarField>;
    type Keys = (ProvingKey<E>, PreparedVerifyingKey<E>);
    type Proof = Proof<E>;

    const BACKEND: Backend = Backend::Groth16;
    const COLUMNS: usize = 3;
    const MAX_K: u32 = 19;

    fn empty() -> Self::System {
        ConstraintSystem::new_ref()
    }

    /// The reduction to polynomials adds a row for the constant 1 and for each public input.
    fn rows(cs: &Self::System) -> usize {
        cs.num_constraints() + cs.num_instance_variables()
    }

    fn publish(cs: &mut Self::System, word: &FpVar<E::ScalarField>) -> Result<(), Error> {
        let public = FpVar::new_input(cs.clone(), || word.value()).map_err(failed)?;
        public.enforce_equal(word).map_err(failed)
    }

    fn table(cs: &Self::System) -> Result<Table<FieldOf<Self>>, Error> {
        let matrices = matrices(cs)?;
        let native = |terms: &Vec<(E::ScalarField, usize)>| {
            terms.iter().map(|&(factor, variable)| (factor.into(), variable)).collect()
        };
        let row = |row: usize| Row([0, 1, 2].map(|matrix| native(&matrices[matrix][row])));
        let values = assignment(cs)?.into_iter().map(Into::into).collect();
        Ok(Table { rows: (0..cs.num_constraints()).map(row).collect(), values })
    }

    fn setup(job: &Job<FieldOf<Self>>) -> Result<(Self::Keys, f64), Error> {
        let (key, ms) = timed(|| {
            let circuit = JobCircuit::<E>(job);
            ark_groth16::Groth16::<E>::generate_random_parameters_with_reduction(
                circuit, &mut OsRng,
            )
        });
        let key = key.map_err(failed)?;
        let prepared = prepare_verifying_key(&key.vk);
        Ok(((key, prepared), ms))
    }

    /// From the matrices, since the usual entry point panics on a false witness in debug builds.
    fn prove((key, _): &Self::Keys, job: &Job<FieldOf<Self>>) -> Result<Proof<E>, Error> {
        let mut cs = Self::empty();
        job.write_public::<Self>(&mut cs)?;
        let [r, s] = [(); 2].map(|()| ark_ff::UniformRand::rand(&mut OsRng));
        let (matrices, values) = (matrices(&cs)?, assignment(&cs)?);
        let (public, rows) = (cs.num_instance_variables(), cs.num_constraints());
        ark_groth16::Groth16::<E>::create_proof_with_reduction_and_matrices(
            key, r, s, &matrices, public, rows, &values,
        )
        .map_err(failed)
    }

    /// arkworks ignores surplus public inputs, so their number is checked here.
    fn verify((_, key): &Self::Keys, proof: &Proof<E>, public: &[FieldOf<Self>]) -> bool {
        let public: Vec<E::ScalarField> = public.iter().map(|&word| word.into()).collect();
        public.len() + 1 == key.vk.gamma_abc_g1.len()
            && ark_groth16::Groth16::<E>::verify_proof(key, proof, &public) == Ok(true)
    }

    fn proof_bytes(proof: &Proof<E>) -> usize {
        proof.compressed_size()
    }
}

fn matrices<A: Scalar>(cs: &ConstraintSystemRef<A>) -> Result<Vec<Matrix<A>>, Error> {
    cs.finalize();
    let matrices = cs.to_matrices().map_err(failed)?.remove(R1CS_PREDICATE_LABEL);
    matrices.ok_or_else(|| failed("the circuit has no R1CS"))
}

/// The constant 1, the public inputs and the witness.
fn assignment<A: Scalar>(cs: &ConstraintSystemRef<A>) -> Result<Vec<A>, Error> {
    Ok([cs.instance_assignment().map_err(failed)?, cs.witness_assignment().map_err(failed)?]
        .concat())
}
