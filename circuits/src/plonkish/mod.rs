//! The harness on Halo2. This source is compiled once for each Halo2 crate, against its `shim`.

mod audit;
pub(super) mod bench;
mod groestl;
pub(super) mod job;
mod proof;
mod trial;

use std::marker::PhantomData;
use std::path::PathBuf;

use hashloom_native::Instance;

use self::job::Chip;
use self::shim::Scalar;
use self::shim::chips::Layout;
use super::shim;
use crate::Error;
use crate::backend::{ProofSystem, Settings};
use crate::harness::{Attempt, Counts, Measurement, Runs, Scope, Size};
use crate::statement::Statement;

/// Halo2 over the field `F`, in one layout.
#[derive(Clone, Debug)]
pub(crate) struct Halo2<F> {
    name: &'static str,
    layout: Layout,
    large_table: bool,
    srs: Option<PathBuf>,
    runs: Runs,
    field: PhantomData<F>,
}

impl<F: Scalar> Halo2<F> {
    /// The layout of this name, which ends in `-16` for 16-bit tables.
    pub(crate) fn new(name: &'static str, settings: &Settings) -> Option<Self> {
        let width = name.strip_suffix("-16");
        let layout = *Layout::ALL.iter().find(|layout| layout.name() == width.unwrap_or(name))?;
        Some(Self {
            name,
            layout,
            large_table: width.is_some(),
            srs: settings.srs.clone(),
            runs: settings.runs,
            field: PhantomData,
        })
    }

    fn chip_for(&self, instance: &Instance<F::Native>, statement: &Statement) -> Chip<F> {
        Chip { checks_bytes: matches!(statement, Statement::BytesHash(_)), ..self.chip(instance) }
    }

    fn chip(&self, instance: &Instance<F::Native>) -> Chip<F> {
        Chip {
            instance: instance.clone(),
            layout: self.layout,
            large_table: self.large_table,
            checks_bytes: false,
            omission: None,
        }
    }
}

impl<F: Scalar> ProofSystem<F::Native> for Halo2<F> {
    fn bench(
        &self,
        instance: &Instance<F::Native>,
        size: Option<Size>,
    ) -> Result<Measurement, Error> {
        self.bench_chain(instance, size)
    }

    fn count(&self, instance: &Instance<F::Native>) -> Result<Counts, Error> {
        self.count_chain(instance)
    }

    fn check(
        &self,
        instance: &Instance<F::Native>,
        statement: &Statement,
        inputs: &[Vec<F::Native>],
        public: &[F::Native],
    ) -> Result<bool, Error> {
        self.chip_for(instance, statement).scope(|| proof::mock::<F>(statement, inputs, public))
    }

    fn audit(&self, instance: &Instance<F::Native>, scope: Scope) -> Result<Vec<Attempt>, Error> {
        self.audit_instance(instance, scope)
    }

    fn prove(
        &self,
        instance: &Instance<F::Native>,
        statement: &Statement,
        inputs: &[F::Native],
        public: &[F::Native],
    ) -> Result<Vec<u8>, Error> {
        self.chip_for(instance, statement)
            .scope(|| proof::prove::<F>(statement.clone(), inputs, public, self.srs.as_deref()))
    }

    fn verify(
        &self,
        instance: &Instance<F::Native>,
        statement: &Statement,
        public: &[F::Native],
        proof: &[u8],
    ) -> Result<bool, Error> {
        let inputs = statement.inputs(instance)?;
        self.chip_for(instance, statement).scope(|| {
            proof::verify::<F>(statement.clone(), inputs, public, proof, self.srs.as_deref())
        })
    }
}

impl From<shim::chips::Error> for Error {
    fn from(error: shim::chips::Error) -> Self {
        match error {
            shim::chips::Error::Halo2(error) => error.into(),
            error => Self::BadInput(error.to_string()),
        }
    }
}

impl From<shim::plonk::Error> for Error {
    fn from(error: shim::plonk::Error) -> Self {
        Self::Failed(format!("Halo2 failed: {error}"))
    }
}
