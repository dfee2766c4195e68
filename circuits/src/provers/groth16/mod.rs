//! Groth16 on arkworks' R1CS.

mod binary;
mod json;
mod keys;
mod matrices;
mod verifier;
mod zkey;

use std::marker::PhantomData;

use ark_ec::pairing::Pairing;
use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_groth16::Proof;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, ConstraintSystemRef, SynthesisError,
};
use ark_serialize::CanonicalSerialize;
use hashloom_gadgets::internal::arithmetic::terms;
use hashloom_gadgets::r1cs::{self, Scalar};
use hashloom_gadgets::soundness::{Constraints, ReadError};
use hashloom_native::builder::Netlist;

use self::keys::Keys;
use self::matrices::Reduction;
use self::verifier::Verifier;
use super::arithmetic::{Job, Snark, Timed, Word};
use crate::Error;
use crate::prover::{self, Snarkjs, timed};

/// A pairing of two curves in Weierstrass form, whose scalars the gadgets know.
pub(crate) trait Curve:
    Pairing<
        ScalarField: Scalar,
        G1 = Projective<<Self as Curve>::C1>,
        G1Affine = Affine<<Self as Curve>::C1>,
        G2 = Projective<<Self as Curve>::C2>,
        G2Affine = Affine<<Self as Curve>::C2>,
    >
{
    type C1: SWCurveConfig<ScalarField = <Self as Pairing>::ScalarField>;
    type C2: SWCurveConfig<ScalarField = <Self as Pairing>::ScalarField>;
}

impl Curve for ark_bn254::Bn254 {
    type C1 = ark_bn254::g1::Config;
    type C2 = ark_bn254::g2::Config;
}

impl Curve for ark_bls12_381::Bls12_381 {
    type C1 = ark_bls12_381::g1::Config;
    type C2 = ark_bls12_381::g2::Config;
}

/// Groth16 on the curve `E`.
pub(crate) struct Groth16<E>(PhantomData<E>);

type Native<E> = <<E as Pairing>::ScalarField as Scalar>::Native;

struct JobCircuit<'a, A: Scalar>(&'a Job<A::Native>);

impl<A: Scalar> ConstraintSynthesizer<A> for JobCircuit<'_, A> {
    fn generate_constraints(self, mut cs: ConstraintSystemRef<A>) -> Result<(), SynthesisError> {
        self.0.write(&mut cs).map(drop).map_err(|_| SynthesisError::Unsatisfiable)
    }
}

impl<E: Curve> Snark for Groth16<E> {
    type Field = Native<E>;
    type System = ConstraintSystemRef<E::ScalarField>;

    const NAME: &'static str = "groth16";
    const COLUMNS: usize = 3;
    const BENCH_K: u32 = 19;
    /// snarkjs needs a domain of twice the size, and BN254 has none beyond 2²⁸.
    const MAX_K: u32 = 27;
    const BYTES_PER_ROW: usize = 4 << 10;
    const NEEDS_BLINDING: bool = false;

    fn empty() -> Self::System {
        ConstraintSystem::new_ref()
    }

    fn constraints(cs: &Self::System) -> usize {
        cs.num_constraints()
    }

    /// The reduction to polynomials adds a row for the constant 1 and for each public input.
    fn rows(cs: &Self::System) -> usize {
        cs.num_constraints() + cs.num_instance_variables()
    }

    fn read(
        cs: &Self::System,
        for_keys: &Job<Native<E>>,
    ) -> Result<Constraints<Native<E>>, ReadError> {
        r1cs::constraints(cs, |blank| JobCircuit(for_keys).generate_constraints(blank))
    }

    fn witness(
        cs: &Self::System,
        first: &Constraints<Native<E>>,
    ) -> Result<Vec<Native<E>>, ReadError> {
        r1cs::witness(cs, first)
    }

    fn cells(cs: &Self::System, words: &[Word<Self>]) -> Vec<Vec<(usize, Native<E>)>> {
        cs.finalize();
        let cells = |word| {
            terms(cs, word).into_iter().flatten().map(|(factor, cell)| (cell, factor.into()))
        };
        words.iter().map(|word| cells(word).collect()).collect()
    }

    fn first_input(outputs: usize) -> usize {
        1 + outputs
    }

    fn setup(job: Job<Native<E>>, saved: Option<&[u8]>) -> Result<Timed<Native<E>>, Error> {
        let (keys, ms) = timed(|| Keys::<E>::new(job, saved));
        Ok((Box::new(keys?), ms))
    }

    fn proof_bytes() -> usize {
        Proof::<E>::default().compressed_size()
    }

    fn verifier(key: &[u8], outputs: usize) -> Result<Box<dyn prover::Verifier<Native<E>>>, Error> {
        let verifier = Verifier::<E>::read(key)?;
        (verifier.outputs() == outputs).then_some(()).ok_or_else(prover::malformed_key)?;
        Ok(Box::new(verifier))
    }

    fn snarkjs() -> Option<&'static dyn Snarkjs<Native<E>>> {
        Some(&Self(PhantomData))
    }
}

impl<E: Curve> Snarkjs<Native<E>> for Groth16<E> {
    fn r1cs(&self, netlist: Netlist<Native<E>>) -> Result<Vec<u8>, Error> {
        let inputs = netlist.inputs();
        Ok(binary::r1cs(
            &Reduction::Snarkjs.matrices::<E::ScalarField>(&Job::new(netlist))?,
            inputs,
        ))
    }

    fn wtns(&self, netlist: Netlist<Native<E>>, inputs: &[Native<E>]) -> Result<Vec<u8>, Error> {
        Ok(binary::wtns(&matrices::witness::<E::ScalarField>(
            &Job::new(netlist).with_inputs(inputs),
        )?))
    }

    fn write_key(&self, key: &[u8]) -> Result<String, Error> {
        Ok(json::write_key(&Verifier::<E>::read(key)?))
    }

    fn read_key(&self, json: &[u8]) -> Result<(Vec<u8>, usize), Error> {
        let verifier = json::read_key::<E>(json)?;
        Ok((verifier.to_bytes(), verifier.outputs()))
    }

    fn write_proof(&self, proof: &[u8]) -> Result<String, Error> {
        let other = || Error::BadInput("this is no Groth16 proof on this curve".into());
        Ok(json::write_proof(&verifier::read_proof::<E>(proof).ok_or_else(other)?))
    }

    fn read_proof(&self, json: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(verifier::compressed(&json::read_proof::<E>(json)?))
    }
}
