//! The circuits that a benchmark repeats.

use hashloom_circuits::internal::bench::{Air, Chain, Measurement, Runs, Size};
use hashloom_circuits::internal::prover::Prover;
use hashloom_circuits::internal::sample;
use hashloom_circuits::{Backend, Error, ProverField, Settings};
use hashloom_native::internal::AnyInstance;
use hashloom_native::{
    Compression, Convention, Field, Instance, groestl, instances, with_instance,
};

use crate::statement::{self, Statement};
use crate::subject::prover;
use crate::workload::{self, Workload};

/// Calls of `instance`, of the kind that `prover` is usually measured on.
pub fn of<'a, F: Field>(
    prover: &dyn Prover<F>,
    instance: &'a Instance<F>,
) -> Result<Chain<'a, F>, Error> {
    let preferred = prover.properties().chains_compressions;
    let statement = move |count| Statement::chain(instance, count, preferred);
    Ok(Chain {
        operation: statement(1).operation(),
        netlist: Box::new(move |count| statement(count).netlist(instance)),
        inputs: sample::elements(&mut sample::seeded(), statement(1).inputs(instance)?),
        item_calls: None,
    })
}

/// Items of `workload`.
fn of_items<F: Field>(
    workload: Workload,
    instance: &Instance<F>,
) -> Result<Chain<'static, F>, Error> {
    let (item, inputs) = workload.item(instance)?;
    Ok(Chain {
        operation: workload.name(),
        item_calls: Some(workload::calls(&workload::repeated(&item, 1)?).max(1)),
        netlist: Box::new(move |count| workload::repeated(&item, count)),
        inputs,
    })
}

/// Fails unless the hash has a circuit for `workload`.
pub fn check_items(workload: Workload, hash: AnyInstance) -> Result<(), Error> {
    fn on<F: ProverField>(workload: Workload, hash: &Instance<F>) -> Result<(), Error> {
        // Measuring is then refused, with the feature that this build lacks.
        if F::IS_NATIVE_ONLY {
            return Ok(());
        }
        Ok(workload.item(hash).map(drop)?)
    }
    with_instance!(hash, hash => on(workload, hash))
}

/// Proves and verifies items of `workload`.
pub fn measure_items(
    (workload, hash): (Workload, AnyInstance),
    backend: Backend,
    settings: &Settings,
    size: Option<Size>,
    runs: Runs,
) -> Result<Measurement, Error> {
    fn on<F: ProverField>(
        (workload, hash): (Workload, &Instance<F>),
        (backend, settings): (Backend, &Settings),
        (size, runs): (Option<Size>, Runs),
    ) -> Result<Measurement, Error> {
        let prover = prover!(F, backend, settings);
        of_items(workload, hash)?.measure(&*prover, size, runs)
    }
    with_instance!(hash, hash => on((workload, hash), (backend, settings), (size, runs)))
}

/// Compressions of Grøstl.
pub fn of_groestl<F: Field>(size: groestl::Size) -> Chain<'static, F> {
    let bytes: Vec<u8> = (0..=u8::MAX).take(2 * size.block_bytes()).collect();
    let netlist = Box::new(move |count| statement::groestl_chain(size, count));
    let inputs = statement::byte_words(&bytes);
    Chain { operation: "compress", netlist, inputs, item_calls: None }
}

/// A circuit that a proof system has of its own.
#[derive(Clone, Copy, Debug)]
pub struct Baseline {
    /// That system.
    pub backend: Backend,
    /// The hash, where it has several.
    air: Option<Air>,
}

impl Baseline {
    /// Those of a backend.
    pub fn all_of(backend: Backend) -> Vec<Self> {
        match backend {
            Backend::Halo2 | Backend::Halo2Kzg | Backend::Plonky2 => {
                vec![Self { backend, air: None }]
            }
            Backend::Plonky3 => Air::ALL.map(|air| Self { backend, air: Some(air) }).into(),
            _ => Vec::new(),
        }
    }

    /// Its name in results.
    pub fn name(self) -> String {
        let hash = self.air.map(|air| format!("-{}", air.name())).unwrap_or_default();
        format!("baseline-{}{hash}", self.backend.name())
    }

    /// Proves and verifies some calls.
    pub fn measure(
        self,
        settings: &Settings,
        size: Option<Size>,
        runs: Runs,
    ) -> Result<Measurement, Error> {
        match self.air {
            Some(air) => air.measure(settings, size, runs),
            None => baseline(self.backend, settings, size, runs),
        }
    }
}

/// Proves and verifies a chain of the proof system's own Poseidon.
pub fn baseline(
    backend: Backend,
    settings: &Settings,
    size: Option<Size>,
    runs: Runs,
) -> Result<Measurement, Error> {
    fn measure<F: ProverField>(
        (backend, settings): (Backend, &Settings),
        poseidon: &Instance<F>,
        (size, runs): (Option<Size>, Runs),
    ) -> Result<Measurement, Error> {
        let prover = &*backend.baseline(settings)?;
        of(prover, poseidon)?.measure(prover, size, runs)
    }
    let (system, work) = ((backend, settings), (size, runs));
    match backend {
        Backend::Halo2Kzg => {
            let sponge = instances::POSEIDON_BN254_T3.with_convention(Convention::Halo2Base)?;
            measure(system, &sponge.with_compression(Compression::hash(1))?, work)
        }
        Backend::Plonky2 => measure(system, &instances::POSEIDON_GOLDILOCKS_T12, work),
        _ => measure(system, &instances::POSEIDON_PALLAS_T3, work),
    }
}
