//! Proving and verifying a job.

use std::sync::OnceLock;

use hashloom_gadgets::internal::Tree;
use hashloom_gadgets::soundness::Constraints;

use super::gates::Gates;
use super::job::Job;
use super::shim::plonk::{Circuit, ConstraintSystem, ProvingKey, VerifyingKey};
use super::shim::{self, Curve, Parameters, Scalar};
use super::verifier::{Outline, verify_all, write_points};
use crate::Error;
use crate::prover::{KeyPair, Origin, Verifier};

pub(super) struct Keys<F: Scalar> {
    parameters: Parameters<F>,
    job: Job<F>,
    advice_columns: usize,
    /// The verifying key with the commitments from a file. It spares the prover the time to compute
    /// them, and false ones only make its proofs fail.
    saved: Option<VerifyingKey<Curve<F>>>,
    verifying: OnceLock<VerifyingKey<Curve<F>>>,
    proving: OnceLock<ProvingKey<Curve<F>>>,
}

impl<F: Scalar> Keys<F> {
    /// `commitments` are those that were saved, if any were.
    pub(super) fn new(
        (parameters, commitments): (Parameters<F>, &[u8]),
        job: Job<F>,
        (k, advice_columns): (u32, usize),
        will_prove: bool,
    ) -> Result<Self, Error> {
        let mut saved = None;
        if !commitments.is_empty() {
            let mut system = ConstraintSystem::<F>::default();
            job.scope(|_| Job::configure(&mut system));
            let gates = Gates::parse(&Tree::parse(&format!("{:?}", system.pinned()))?)?;
            saved = shim::restore(&Outline::<F>::new(k, gates, commitments, 0)?)?;
        }
        let (verifying, proving) = Default::default();
        let keys = Self { parameters, job, advice_columns, saved, verifying, proving };
        keys.key_for_prover()?;
        will_prove.then(|| keys.proving_key()).transpose()?;
        Ok(keys)
    }

    fn own_key(&self) -> Result<&VerifyingKey<Curve<F>>, Error> {
        if let Some(key) = self.verifying.get() {
            return Ok(key);
        }
        let key = self.job.scope(|job| self.parameters.verifying_key(job))?;
        Ok(self.verifying.get_or_init(|| key))
    }

    fn key_for_prover(&self) -> Result<&VerifyingKey<Curve<F>>, Error> {
        self.saved.as_ref().map_or_else(|| self.own_key(), Ok)
    }

    fn proving_key(&self) -> Result<&ProvingKey<Curve<F>>, Error> {
        if let Some(key) = self.proving.get() {
            return Ok(key);
        }
        let verifying = self.key_for_prover()?.clone();
        let key = self.job.scope(|job| self.parameters.proving_key(verifying, job))?;
        Ok(self.proving.get_or_init(|| key))
    }

    fn prove_job(
        &self,
        job: &Job<F>,
        public: impl IntoIterator<Item = F::Native>,
    ) -> Result<Vec<u8>, Error> {
        let (key, public) =
            (self.proving_key()?, Vec::from_iter(public.into_iter().map(F::from_native)));
        job.scope(|job| self.parameters.prove(key, job, &public))
    }
}

impl<F: Scalar> KeyPair<F::Native> for Keys<F> {
    fn prove(&self, inputs: &[F::Native], public: &[F::Native]) -> Result<Vec<u8>, Error> {
        self.prove_job(&self.job.with_inputs(inputs), public.iter().copied())
    }

    fn prove_witness(
        &self,
        constraints: &Constraints<F::Native>,
        witness: &[F::Native],
    ) -> Result<Vec<u8>, Error> {
        let mut job = self.job.clone();
        for &cell in constraints.assigned() {
            let (column, row) = constraints.position(cell);
            if column < self.advice_columns {
                job.cells.push((column, row, F::from_native(witness[cell])));
            }
        }
        self.prove_job(&job, constraints.public().iter().map(|&cell| witness[cell]))
    }

    fn save(&self) -> Result<Vec<u8>, Error> {
        let commitments = write_points(&Outline::<F>::of(self.own_key()?)?.commitments);
        Ok([self.parameters.save()?, commitments].concat())
    }

    /// The key is read back, to see that nothing in it was lost.
    fn verifying_key(&self) -> Result<Vec<u8>, Error> {
        let (key, outputs) = (self.own_key()?, self.job.design.netlist.outputs());
        let outline = Outline::of(key)?;
        let scheme = self.job.scope(|job| self.parameters.for_key(&outline, job, outputs))?;
        let bytes = outline.to_bytes(scheme);
        let read = super::verifier::Verifier::<F>::read(&bytes, outputs)?;
        let is_same = format!("{:?}", read.key.pinned()) == format!("{:?}", key.pinned());
        is_same.then_some(bytes).ok_or_else(|| super::gates::unsupported().into())
    }
}

impl<F: Scalar> Verifier<F::Native> for Keys<F> {
    fn verify(&self, public: &[F::Native], proof: &[u8]) -> bool {
        self.own_key().is_ok_and(|key| verify_all(&self.parameters, key, &[(public, proof)]))
    }

    fn origin(&self) -> Origin {
        self.parameters.origin()
    }

    fn solidity_verifier(&self) -> Result<String, Error> {
        self.parameters.solidity_verifier(self.own_key()?, self.job.design.netlist.outputs())
    }
}
