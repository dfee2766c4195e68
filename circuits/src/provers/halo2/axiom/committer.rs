//! KZG's reference string, with tables that give the same commitments sooner.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use halo2_axiom::halo2curves::pairing::Engine;
use halo2_axiom::halo2curves::serde::SerdeObject;
use halo2_axiom::plonk::{self, Circuit, ProvingKey};
use halo2_axiom::poly::commitment::{Blind, CommitmentScheme, Params, ParamsProver, Prover};
use halo2_axiom::poly::kzg::msm::MSMKZG;
use halo2_axiom::poly::kzg::multiopen::ProverSHPLONK;
use halo2_axiom::poly::{Coeff, LagrangeCoeff, Polynomial, ProverQuery};
use halo2_axiom::transcript::{EncodedChallenge, TranscriptWrite};
use rand_core_06::{OsRng, RngCore};

use super::fixed_bases::FixedBases;
use super::shim::{Curve, Scalar, Srs};

/// Up to this k, the tables pay for themselves within one proof. Above it, they wait for a second.
const EAGER_K: u32 = 12;
/// Above this k, halo2-axiom's own sums are as fast. The tables take about 2.5 kB a row.
const LARGEST_K: u32 = 13;

type Sum<F> = <<F as Scalar>::Engine as Engine>::G1;

pub(crate) struct Committer<F: Scalar> {
    pub(super) srs: Srs<F>,
    /// Those of the powers, and of the Lagrange points.
    tables: OnceLock<[FixedBases; 2]>,
    proofs: AtomicUsize,
}

impl<F: Scalar> Committer<F> {
    pub(super) fn of(srs: Srs<F>) -> Self {
        Self { srs, tables: OnceLock::new(), proofs: AtomicUsize::new(0) }
    }

    pub(super) fn prove<E: EncodedChallenge<Curve<F>>>(
        &self,
        key: &ProvingKey<Curve<F>>,
        circuit: &impl Circuit<F>,
        public: &[F],
        transcript: &mut impl TranscriptWrite<Curve<F>, E>,
    ) -> Result<(), plonk::Error> {
        // One proof makes the tables, and the others do not wait for it.
        let (k, earlier) = (self.k(), self.proofs.fetch_add(1, Ordering::Relaxed));
        if k <= LARGEST_K && earlier == usize::from(k > EAGER_K) {
            let lagrange = self.lagrange_points()?;
            _ = self.tables.set([self.srs.get_g(), &lagrange].map(F::tabulate));
        }
        let circuits = std::slice::from_ref(circuit);
        plonk::create_proof::<Self, Opener<F>, _, _, _, _>(
            self,
            key,
            circuits,
            &[&[public]],
            OsRng,
            transcript,
        )
    }

    /// halo2-axiom shows them only in its bytes, where they follow k and the powers.
    fn lagrange_points(&self) -> io::Result<Vec<Curve<F>>> {
        let mut bytes = Vec::new();
        self.write(&mut bytes)?;
        let rows = self.srs.get_g().len();
        let points = bytes[4..].chunks(64).skip(rows).take(rows);
        Ok(points.map(SerdeObject::from_raw_bytes_unchecked).collect())
    }
}

impl<F: Scalar> Clone for Committer<F> {
    fn clone(&self) -> Self {
        Self::of(self.srs.clone())
    }
}

impl<F: Scalar> CommitmentScheme for Committer<F> {
    type Scalar = F;
    type Curve = Curve<F>;
    type ParamsProver = Self;
    type ParamsVerifier = Srs<F>;

    fn new_params(k: u32) -> Self {
        Self::new(k)
    }

    fn read_params<R: io::Read>(reader: &mut R) -> io::Result<Self> {
        Self::read(reader)
    }
}

impl<'a, F: Scalar> Params<'a, Curve<F>> for Committer<F> {
    type MSM = MSMKZG<F::Engine>;

    fn commit_lagrange(&self, values: &Polynomial<F, LagrangeCoeff>, blind: Blind<F>) -> Sum<F> {
        match self.tables.get() {
            Some([_, lagrange]) => F::commit(lagrange, values),
            None => self.srs.commit_lagrange(values, blind),
        }
    }

    fn k(&self) -> u32 {
        self.srs.k()
    }

    fn n(&self) -> u64 {
        self.srs.n()
    }

    fn downsize(&mut self, k: u32) {
        self.srs.downsize(k);
        self.tables.take();
    }

    fn empty_msm(&'a self) -> Self::MSM {
        self.srs.empty_msm()
    }

    fn write<W: io::Write>(&self, writer: &mut W) -> io::Result<()> {
        self.srs.write(writer)
    }

    fn read<R: io::Read>(reader: &mut R) -> io::Result<Self> {
        Srs::<F>::read(reader).map(Self::of)
    }
}

impl<'a, F: Scalar> ParamsProver<'a, Curve<F>> for Committer<F> {
    type ParamsVerifier = Srs<F>;

    fn commit(&self, coefficients: &Polynomial<F, Coeff>, blind: Blind<F>) -> Sum<F> {
        match self.tables.get() {
            Some([powers, _]) => F::commit(powers, coefficients),
            None => self.srs.commit(coefficients, blind),
        }
    }

    fn new(k: u32) -> Self {
        Self::of(Srs::<F>::new(k))
    }

    fn get_g(&self) -> &[Curve<F>] {
        self.srs.get_g()
    }

    fn verifier_params(&'a self) -> &'a Srs<F> {
        &self.srs
    }
}

/// halo2-axiom's own opening, which takes the plain string.
struct Opener<'a, F: Scalar>(ProverSHPLONK<'a, F::Engine>);

impl<'a, F: Scalar> Prover<'a, Committer<F>> for Opener<'a, F> {
    const QUERY_INSTANCE: bool = false;

    fn new(committer: &'a Committer<F>) -> Self {
        Self(ProverSHPLONK::new(&committer.srs))
    }

    fn create_proof<'c, E, T, R, I>(&self, rng: R, transcript: &mut T, queries: I) -> io::Result<()>
    where
        E: EncodedChallenge<Curve<F>>,
        T: TranscriptWrite<Curve<F>, E>,
        R: RngCore,
        I: IntoIterator<Item = ProverQuery<'c, Curve<F>>> + Clone,
    {
        self.0.create_proof(rng, transcript, queries)
    }
}
