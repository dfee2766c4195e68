//! KZG: its reference string, and the calls of halo2-axiom that take it.

use halo2_axiom::plonk::{self, Circuit, ProvingKey, VerifyingKey};
use halo2_axiom::poly::VerificationStrategy;
use halo2_axiom::poly::commitment::{Params, ParamsProver};
use halo2_axiom::poly::kzg::commitment::{KZGCommitmentScheme, ParamsKZG};
use halo2_axiom::poly::kzg::multiopen::VerifierSHPLONK;
use halo2_axiom::poly::kzg::strategy::AccumulatorStrategy;
use halo2_axiom::transcript::{
    Blake2bRead, Blake2bWrite, Challenge255, TranscriptReadBuffer, TranscriptWriterBuffer,
};
use hashloom_gadgets::halo2_kzg::SrsError;
use rand_core_06::OsRng;
use rayon::prelude::*;

use super::committer::Committer;
use super::common::verifier::Outline;
use super::shim::{Curve, Key, Scalar, Srs, restore};
use crate::io::cache::cached;
use crate::prover::{Origin, malformed_key, no_contract};
use crate::settings::Settings;
use crate::{Backend, Error};

const TRUST: &str = "; if you trust its maker, give --trust-srs or `Settings::with_trust_srs`";

/// From 8,104 points on, halo2curves-axiom sums them in a way that fails on the identity, which is the
/// commitment to an unused column. A proof has at least 32 bytes for each point that it adds.
const BATCH_BYTES: usize = 4096 * 32;

type Scheme<F> = KZGCommitmentScheme<<F as Scalar>::Engine>;

/// The commitment scheme at one k.
pub(crate) struct Parameters<F: Scalar> {
    committer: Committer<F>,
    /// Whether the proofs are for a contract.
    evm: bool,
}

impl<F: Scalar> Parameters<F> {
    /// From the file in `settings`, else from saved keys, else from a setup whose trapdoor this machine
    /// knew. It also returns what was `saved` after that same string.
    pub(super) fn get<'a>(
        k: u32,
        settings: &Settings,
        saved: Option<&'a [u8]>,
    ) -> Result<(Self, &'a [u8]), Error> {
        let open = |k| {
            let open = |path: &std::path::Path| {
                F::open_srs(path, k, settings.trust_srs).map_err(|cause| {
                    let advice =
                        if matches!(cause, SrsError::UnknownCeremony) { TRUST } else { "" };
                    Error::BadInput(format!("the SRS {}: {cause}{advice}", path.display()))
                })
            };
            settings.srs.as_deref().map(open).transpose()
        };
        // It has k, two lists of points of 64 bytes, and two points of 128.
        let saved = saved.map(|saved| saved.split_at(saved.len().min(4 + (128 << k) + 256)));
        let saved = saved.map(|(srs, rest)| F::read_srs(srs, k).map(|srs| (srs, rest)));
        let (srs, rest) = match (saved, &settings.srs) {
            // The secret in G2 fixes the whole string, and the saved one has its Lagrange points.
            (Some(Ok((srs, rest))), _) if open(1)?.is_none_or(|it| it.s_g2() == srs.s_g2()) => {
                (srs, rest)
            }
            (Some(Err(error)), None) => {
                return Err(Error::BadInput(format!("the saved keys: {error}")));
            }
            _ => (open(k)?.unwrap_or_else(|| Self::insecure(k)), &[][..]),
        };
        Ok((Self { committer: Committer::of(srs), evm: settings.evm }, rest))
    }

    fn insecure(k: u32) -> Srs<F> {
        let write = |srs: &Srs<F>, bytes: &mut Vec<u8>| srs.write(bytes);
        let key = format!("halo2-kzg-insecure-v1-k{k}");
        cached(&key, || ParamsKZG::setup(k, OsRng), write, |mut it| ParamsKZG::read(&mut it))
    }

    /// Whether the proofs are for a contract, and the string cut down to two powers.
    pub(super) fn for_key(
        &self,
        _: &Outline<F>,
        _: &impl Circuit<F>,
        _: usize,
    ) -> Result<Vec<u8>, Error> {
        let (srs, mut bytes) = (&self.committer.srs, vec![self.evm.into()]);
        let short = srs.from_parts(1, srs.get_g()[..2].into(), None, srs.g2(), srs.s_g2());
        short.write(&mut bytes).map_err(Error::failed)?;
        Ok(bytes)
    }

    /// Parameters that may serve for nothing but verifying, and the key.
    pub(super) fn for_verifier(
        outline: &Outline<F>,
        scheme: &[u8],
        _: usize,
    ) -> Result<(Self, Key<F>), Error> {
        let &[evm @ (0 | 1), ref srs @ ..] = scheme else { return Err(malformed_key()) };
        (evm == 1).then(|| Backend::Halo2Kzg.check_evm()).transpose()?;
        let (short, key) = rayon::join(|| F::read_srs(srs, 1), || restore(outline));
        let (short, key) = short.ok().zip(key?).ok_or_else(malformed_key)?;
        let (powers, lagrange) = (short.get_g().into(), Some(Vec::new()));
        let srs = short.from_parts(outline.k, powers, lagrange, short.g2(), short.s_g2());
        Ok((Self { committer: Committer::of(srs), evm: evm == 1 }, key))
    }

    pub(super) fn origin(&self) -> Origin {
        F::ceremony(&self.committer.srs).map_or(Origin::Insecure, Origin::Ceremony)
    }

    pub(super) fn save(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.committer.srs.write(&mut bytes).map_err(Error::failed)?;
        Ok(bytes)
    }

    pub(super) fn verifying_key(
        &self,
        circuit: &impl Circuit<F>,
    ) -> Result<VerifyingKey<Curve<F>>, Error> {
        Ok(plonk::keygen_vk(&self.committer.srs, circuit)?)
    }

    pub(super) fn proving_key(
        &self,
        key: VerifyingKey<Curve<F>>,
        circuit: &impl Circuit<F>,
    ) -> Result<ProvingKey<Curve<F>>, Error> {
        Ok(plonk::keygen_pk(&self.committer.srs, key, circuit)?)
    }

    pub(super) fn prove(
        &self,
        key: &ProvingKey<Curve<F>>,
        circuit: &impl Circuit<F>,
        public: &[F],
    ) -> Result<Vec<u8>, Error> {
        #[cfg(feature = "evm")]
        if self.evm {
            return Ok(F::prove_for_evm(&self.committer, key, circuit, public)?);
        }
        let mut transcript = Blake2bWrite::<_, _, Challenge255<_>>::init(Vec::new());
        self.committer.prove(key, circuit, public, &mut transcript)?;
        Ok(transcript.finalize())
    }

    /// Groups of proofs share one check of pairings. Bytes left over after a proof make it invalid.
    pub(super) fn verify(&self, key: &Key<F>, proofs: &[(Vec<F>, &[u8])]) -> bool {
        #[cfg(feature = "evm")]
        if self.evm {
            return proofs
                .iter()
                .all(|(public, proof)| F::verify_for_evm(&self.committer.srs, key, public, proof));
        }
        let add = |sum, (public, proof): &(Vec<F>, &[u8])| {
            let mut rest = *proof;
            let mut transcript = Blake2bRead::<_, _, Challenge255<_>>::init(&mut rest);
            let sum = plonk::verify_proof::<Scheme<F>, VerifierSHPLONK<_>, _, _, _>(
                &self.committer.srs,
                key,
                sum,
                &[&[public]],
                &mut transcript,
            );
            sum.ok().filter(|_| rest.is_empty())
        };
        let finalize = VerificationStrategy::<Scheme<F>, VerifierSHPLONK<_>>::finalize;
        let longest = proofs.iter().map(|(_, proof)| proof.len()).fold(1, usize::max);
        proofs.par_chunks(BATCH_BYTES.div_ceil(longest)).all(|group| {
            group
                .iter()
                .try_fold(AccumulatorStrategy::new(&self.committer.srs), add)
                .is_some_and(finalize)
        })
    }

    #[cfg_attr(not(feature = "evm"), expect(unused_variables))]
    pub(super) fn solidity_verifier(&self, key: &Key<F>, public: usize) -> Result<String, Error> {
        #[cfg(feature = "evm")]
        if self.evm {
            return F::contract(&self.committer.srs, key, public);
        }
        Err(no_contract())
    }
}
