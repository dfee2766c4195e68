//! Groth16's verifying key.

use ark_ec::AffineRepr;
use ark_groth16::{PreparedVerifyingKey, Proof, VerifyingKey, prepare_verifying_key};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize, Valid};

use super::matrices::Reduction;
use super::{Curve, Native};
use crate::Error;
use crate::prover::{self, Origin, malformed_key};
use crate::provers::arithmetic::unsafe_keys;

pub(super) struct Verifier<E: Curve> {
    prepared: PreparedVerifyingKey<E>,
    /// Only a ceremony makes keys with that of snarkjs.
    pub(super) reduction: Reduction,
}

impl<E: Curve> Verifier<E> {
    /// It refuses a key under which anyone can prove anything, as far as that shows in its points.
    pub(super) fn new(key: &VerifyingKey<E>, reduction: Reduction) -> Result<Self, Error> {
        let refuse =
            |cause: &str| Err(Error::BadInput(format!("anyone can forge proofs: {cause}")));
        let VerifyingKey { alpha_g1, beta_g2, gamma_g2, delta_g2, gamma_abc_g1 } = key;
        if key.check().is_err() || gamma_abc_g1.is_empty() {
            return Err(malformed_key());
        }
        if alpha_g1.is_zero() || [beta_g2, gamma_g2, delta_g2].iter().any(|it| it.is_zero()) {
            return Err(unsafe_keys());
        }
        // A ceremony starts each of its secrets at 1.
        if gamma_g2.x == delta_g2.x {
            return refuse("nobody has contributed to these keys; run `snarkjs zkey contribute`");
        }
        if *alpha_g1 == E::G1Affine::generator() || *beta_g2 == E::G2Affine::generator() {
            return refuse("nobody has contributed to the .ptau file that these keys are from");
        }
        Ok(Self { prepared: prepare_verifying_key(key), reduction })
    }

    pub(super) fn read(bytes: &[u8]) -> Result<Self, Error> {
        let (reduction, mut rest) = match bytes {
            [0, rest @ ..] => (Reduction::Arkworks, rest),
            [1, rest @ ..] => (Reduction::Snarkjs, rest),
            _ => return Err(malformed_key()),
        };
        let key = VerifyingKey::deserialize_compressed_unchecked(&mut rest);
        Self::new(&key.ok().filter(|_| rest.is_empty()).ok_or_else(malformed_key)?, reduction)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        [vec![(self.reduction == Reduction::Snarkjs).into()], compressed(self.key())].concat()
    }

    pub(super) fn key(&self) -> &VerifyingKey<E> {
        &self.prepared.vk
    }

    pub(super) fn outputs(&self) -> usize {
        self.key().gamma_abc_g1.len() - 1
    }
}

impl<E: Curve> prover::Verifier<Native<E>> for Verifier<E> {
    /// arkworks ignores surplus public inputs, so their number is checked here.
    fn verify(&self, public: &[Native<E>], proof: &[u8]) -> bool {
        let public: Vec<E::ScalarField> = public.iter().map(|&word| word.into()).collect();
        let holds =
            |proof| ark_groth16::Groth16::<E>::verify_proof(&self.prepared, &proof, &public);
        public.len() == self.outputs() && read_proof(proof).is_some_and(|it| holds(it) == Ok(true))
    }

    fn origin(&self) -> Origin {
        match self.reduction {
            Reduction::Arkworks => Origin::Insecure,
            Reduction::Snarkjs => Origin::Snarkjs,
        }
    }
}

/// Three points in their groups, with no bytes left over.
pub(super) fn read_proof<E: Curve>(mut bytes: &[u8]) -> Option<Proof<E>> {
    Proof::deserialize_compressed(&mut bytes).ok().filter(|_| bytes.is_empty())
}

pub(super) fn compressed(value: &impl CanonicalSerialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.serialize_compressed(&mut bytes).expect("a Vec takes any bytes");
    bytes
}
