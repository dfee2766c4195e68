//! The inner product argument: its parameters, and the calls of zakura-halo2-proofs that take them.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use group::GroupEncoding;
use halo2_zakura::arithmetic::CurveAffine;
use halo2_zakura::plonk::{self, Circuit, ProvingKey, VerificationStrategy, VerifyingKey};
use halo2_zakura::poly::commitment::{Guard, MSM, Params};
use halo2_zakura::transcript::{Blake2bRead, Blake2bWrite, Challenge255, EncodedChallenge};
use hashloom_native::Field;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::common::verifier::{Outline, read_points};
use super::shim::{Curve, Scalar};
use super::stand_in::{self, Cells};
use crate::Error;
use crate::io::cache::cached;
use crate::io::checksummed::{decode, encode};
use crate::prover::{Origin, malformed_key, no_contract};
use crate::settings::Settings;

/// What a verifying key holds beside its outline.
#[derive(Serialize, Deserialize)]
enum Scheme {
    /// The Lagrange points that commit to the public values. All others take long to compute.
    Lagrange(Vec<u8>),
    /// The circuit itself, if it has too few rows to be [restored](stand_in::restore).
    Cells(Cells),
}

/// The commitment scheme at one k. It has no trusted setup.
pub(crate) struct Parameters<F: Scalar>(Arc<Params<F::Curve>>);

impl<F: Scalar> Parameters<F> {
    /// From memory, else from the disk, else made anew. All that was `saved` is left for the keys.
    pub(super) fn get<'a>(
        k: u32,
        _: &Settings,
        saved: Option<&'a [u8]>,
    ) -> Result<(Self, &'a [u8]), Error> {
        static LOADED: Mutex<BTreeMap<String, Arc<dyn Any + Send + Sync>>> =
            Mutex::new(BTreeMap::new());
        let loaded = || LOADED.lock().expect("nothing panics under this lock");
        let key = format!("halo2-ipa-v1-{}-k{k}", F::Native::NAME);
        let known = loaded().get(&key).and_then(|known| known.clone().downcast().ok());
        let parameters = known.unwrap_or_else(|| {
            let write =
                |parameters: &Params<F::Curve>, bytes: &mut Vec<u8>| parameters.write(bytes);
            let parameters = Arc::new(cached(
                &key,
                || Params::new(k),
                write,
                |mut bytes| Params::read(&mut bytes),
            ));
            loaded().insert(key, parameters.clone());
            parameters
        });
        Ok((Self(parameters), saved.unwrap_or_default()))
    }

    /// What [`for_verifier`](Self::for_verifier) needs.
    pub(super) fn for_key(
        &self,
        outline: &Outline<F>,
        circuit: &impl Circuit<F>,
        outputs: usize,
    ) -> Result<Vec<u8>, Error> {
        if !stand_in::fits(outline) {
            return Ok(encode(&Scheme::Cells(Cells::of(circuit, outline)?)));
        }
        let (mut bytes, size) = (Vec::new(), Curve::<F>::default().to_bytes().as_ref().len());
        self.0.write(&mut bytes).map_err(Error::failed)?;
        // They follow k and the generators.
        Ok(encode(&Scheme::Lagrange(bytes[4 + (size << outline.k)..][..size * outputs].into())))
    }

    /// Parameters that may serve for nothing but verifying, and the key. It does not use the cache.
    pub(super) fn for_verifier(
        outline: &Outline<F>,
        scheme: &[u8],
        outputs: usize,
    ) -> Result<(Self, VerifyingKey<Curve<F>>), Error> {
        let (parameters, key) = match (decode(scheme)?, stand_in::fits(outline)) {
            (Scheme::Lagrange(points), true) => {
                let lagrange = read_points(&points, outputs).ok_or_else(malformed_key)?;
                let (parameters, key) = rayon::join(
                    || stand_in::parameters(outline.k, &stand_in::generators(outline.k), &lagrange),
                    || stand_in::restore(outline),
                );
                (parameters, key?.ok_or_else(malformed_key)?)
            }
            (Scheme::Cells(cells), false) => {
                let parameters = Params::new(outline.k);
                let key = cells.key(&parameters, outline)?;
                (parameters, key)
            }
            _ => return Err(malformed_key()),
        };
        Ok((Self(Arc::new(parameters)), key))
    }

    pub(super) fn origin(&self) -> Origin {
        Origin::NoSetup
    }

    /// They follow from k.
    pub(super) fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(Vec::new())
    }

    pub(super) fn verifying_key(
        &self,
        circuit: &impl Circuit<F>,
    ) -> Result<VerifyingKey<F::Curve>, Error> {
        Ok(plonk::keygen_vk(&self.0, circuit)?)
    }

    pub(super) fn proving_key(
        &self,
        key: VerifyingKey<Curve<F>>,
        circuit: &(impl Circuit<F, Config: Send> + Sync),
    ) -> Result<ProvingKey<F::Curve>, Error> {
        Ok(plonk::keygen_pk(&self.0, key, circuit)?)
    }

    pub(super) fn prove(
        &self,
        key: &ProvingKey<F::Curve>,
        circuit: &(impl Circuit<F, Config: Send> + Sync),
        public: &[F],
    ) -> Result<Vec<u8>, Error> {
        let mut transcript = Blake2bWrite::<_, _, Challenge255<_>>::init(Vec::new());
        let circuits = std::slice::from_ref(circuit);
        plonk::create_proof(&self.0, key, circuits, &[&[public]], rand::rng(), &mut transcript)?;
        Ok(transcript.finalize())
    }

    /// Each proof leaves a sum of points that must be zero, and those are added with random weights.
    /// Halo2's own batch would pass bytes that are left over after a proof.
    pub(super) fn verify(&self, key: &VerifyingKey<F::Curve>, proofs: &[(Vec<F>, &[u8])]) -> bool {
        let sum = |(public, proof): &(Vec<F>, &[u8])| {
            let (mut rest, strategy) = (*proof, Deferred(self.0.empty_msm()));
            let mut transcript = Blake2bRead::<_, _, Challenge255<_>>::init(&mut rest);
            let sum = plonk::verify_proof(&self.0, key, strategy, &[&[public]], &mut transcript);
            sum.ok().filter(|_| rest.is_empty())
        };
        let total = proofs.par_iter().map(sum).try_reduce_with(|mut left, right| {
            left.scale(F::random(&mut rand::rng()));
            left.add_msm(&right);
            Some(left)
        });
        total.is_none_or(|total| total.is_some_and(MSM::eval))
    }

    pub(super) fn solidity_verifier(
        &self,
        _: &VerifyingKey<Curve<F>>,
        _: usize,
    ) -> Result<String, Error> {
        Err(no_contract())
    }
}

/// Returns the last check of a proof, and does not make it.
struct Deferred<'a, C: CurveAffine>(MSM<'a, C>);

impl<'a, C: CurveAffine> VerificationStrategy<'a, C> for Deferred<'a, C> {
    type Output = MSM<'a, C>;

    fn process<E: EncodedChallenge<C>>(
        self,
        read: impl FnOnce(MSM<'a, C>) -> Result<Guard<'a, C, E>, plonk::Error>,
    ) -> Result<MSM<'a, C>, plonk::Error> {
        Ok(read(self.0)?.use_challenges())
    }
}
