//! Making and loading Groth16's keys, and proving with them.

use ark_ec::AffineRepr;
use ark_ff::{UniformRand, Zero};
use ark_groth16::ProvingKey;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use hashloom_gadgets::soundness::Constraints;
use rand_core_06::OsRng;
use rayon::prelude::*;
use taceo_groth16::{CircomReduction, ConstraintMatrices, Groth16, LibSnarkReduction};

use super::matrices::{self, Reduction};
use super::verifier::{Verifier, compressed};
use super::{Curve, JobCircuit, Native, zkey};
use crate::Error;
use crate::prover::{self, KeyPair, Origin, Verifier as _};
use crate::provers::arithmetic::{Job, unsafe_keys};
use crate::snarkjs::ZKEY_MAGIC;

/// How saved keys start if they came from a `.zkey`.
const FROM_SNARKJS: &[u8] = b"from snarkjs\n";

pub(super) struct Keys<E: Curve> {
    job: Job<Native<E>>,
    matrices: ConstraintMatrices<E::ScalarField>,
    proving: ProvingKey<E>,
    verifier: Verifier<E>,
}

impl<E: Curve> Keys<E> {
    /// From an insecure setup, or from saved keys or a `.zkey`.
    pub(super) fn new(job: Job<Native<E>>, saved: Option<&[u8]>) -> Result<Self, Error> {
        let is_from_snarkjs =
            |it: &[u8]| it.starts_with(ZKEY_MAGIC) || it.starts_with(FROM_SNARKJS);
        let reduction = if saved.is_some_and(is_from_snarkjs) {
            Reduction::Snarkjs
        } else {
            Reduction::Arkworks
        };
        let matrices = reduction.matrices(&job)?;
        let proving = match saved {
            Some(bytes) if bytes.starts_with(ZKEY_MAGIC) => zkey::read(bytes, &matrices)?,
            Some(saved) => {
                let other = || Error::BadInput("the keys are for other constraints".into());
                let saved = saved.strip_prefix(FROM_SNARKJS).unwrap_or(saved);
                let key = saved.strip_prefix(&matrices::digest(&matrices)).ok_or_else(other)?;
                ProvingKey::deserialize_uncompressed_unchecked(key).map_err(|_| unsafe_keys())?
            }
            None => {
                let setup = ark_groth16::Groth16::<E>::generate_random_parameters_with_reduction;
                setup(JobCircuit(&job), &mut OsRng).map_err(Error::failed)?
            }
        };
        let verifier = Verifier::new(&proving.vk, reduction)?;
        let keys = Self { job, matrices, proving, verifier };
        keys.is_sound().then_some(keys).ok_or_else(unsafe_keys)
    }

    /// With a delta other than zero, A and B are uniformly random, and a proof that verifies has just
    /// one C for them. So such a proof shows nothing but that proving succeeded. That is also why the
    /// long lists need no slow check of the subgroup: a proof outside it does not verify.
    fn is_sound(&self) -> bool {
        let ProvingKey { vk, beta_g1, delta_g1, a_query, b_g1_query, b_g2_query, h_query, l_query } =
            &self.proving;
        let (public, private) =
            (self.matrices.num_instance_variables, self.matrices.num_witness_variables);
        let quotient = matrices::domain_size(&self.matrices)
            - usize::from(self.verifier.reduction == Reduction::Arkworks);
        [a_query.len(), b_g1_query.len(), b_g2_query.len()] == [public + private; 3]
            && [vk.gamma_abc_g1.len(), l_query.len(), h_query.len()] == [public, private, quotient]
            && [a_query, b_g1_query, h_query, l_query]
                .into_par_iter()
                .flatten()
                .all(|it| it.is_on_curve())
            && b_g2_query.par_iter().all(|point| point.is_on_curve())
            && [beta_g1, delta_g1]
                .iter()
                .all(|it| !it.is_zero() && ark_serialize::Valid::check(*it).is_ok())
            && E::multi_pairing([*beta_g1, -*delta_g1], [vk.delta_g2, vk.beta_g2]).is_zero()
    }

    fn prove_values(&self, witness: &[E::ScalarField]) -> Result<Vec<u8>, Error> {
        let [r, s] = [(); 2].map(|()| UniformRand::rand(&mut OsRng));
        let prove = match self.verifier.reduction {
            Reduction::Arkworks => Groth16::<E>::prove::<LibSnarkReduction>,
            Reduction::Snarkjs => Groth16::<E>::prove::<CircomReduction>,
        };
        Ok(compressed(&prove(&self.proving, r, s, &self.matrices, witness).map_err(Error::failed)?))
    }
}

impl<E: Curve> KeyPair<Native<E>> for Keys<E> {
    /// Only a proof that verifies is sure to hide the witness.
    fn prove(&self, inputs: &[Native<E>], public: &[Native<E>]) -> Result<Vec<u8>, Error> {
        let proof = self.prove_values(&matrices::witness(&self.job.with_inputs(inputs))?)?;
        self.verify(public, &proof).then_some(proof).ok_or_else(|| {
            Error::BadInput(
                "the keys give a proof that does not verify, and it could reveal the witness: they are damaged, or for another circuit".into(),
            )
        })
    }

    fn prove_witness(
        &self,
        _: &Constraints<Native<E>>,
        witness: &[Native<E>],
    ) -> Result<Vec<u8>, Error> {
        self.prove_values(&Vec::from_iter(witness.iter().map(|&value| value.into())))
    }

    fn save(&self) -> Result<Vec<u8>, Error> {
        let start = if self.verifier.reduction == Reduction::Snarkjs { FROM_SNARKJS } else { &[] };
        let mut bytes = [start, &matrices::digest(&self.matrices)].concat();
        self.proving.serialize_uncompressed(&mut bytes).map_err(Error::failed)?;
        Ok(bytes)
    }

    fn verifying_key(&self) -> Result<Vec<u8>, Error> {
        Ok(self.verifier.to_bytes())
    }
}

impl<E: Curve> prover::Verifier<Native<E>> for Keys<E> {
    fn verify(&self, public: &[Native<E>], proof: &[u8]) -> bool {
        self.verifier.verify(public, proof)
    }

    fn origin(&self) -> Origin {
        self.verifier.origin()
    }
}
