//! Laying a netlist out, and sizing it.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use hashloom_gadgets::internal::Omission;
use hashloom_native::builder::Netlist;

use super::job::{Design, Job};
use super::keys::Keys;
use super::shim::chips::{self, Layout, Usage};
use super::shim::plonk::{self, Circuit, ConstraintSystem};
use super::shim::{self, Parameters, Scalar};
use super::view::Cells;
use crate::Error;
use crate::prover::{Compiled, Cost, Properties, Prover, Setup, Verifier, View, check_size, timed};
use crate::settings::Settings;

/// The prover's domain is 8 times larger than its rows, and BN254 has none beyond 2²⁸.
pub(super) const MAX_K: u32 = 24;

/// Halo2 over the field `F`, in one layout.
pub(crate) struct Halo2<F> {
    name: &'static str,
    settings: Settings,
    field: PhantomData<F>,
}

impl<F: Scalar> Halo2<F> {
    /// The layout's name ends in `-16` for 16-bit tables. One that is not ours names the baseline.
    pub(crate) fn new(name: &'static str, settings: &Settings) -> Self {
        Self { name, settings: settings.clone(), field: PhantomData }
    }
}

impl<F: Scalar> Prover<F::Native> for Halo2<F> {
    fn properties(&self) -> Properties {
        Properties {
            backend: shim::NAME,
            layout: self.name,
            zero_knowledge: true,
            insecure_setup: shim::HAS_SETUP && self.settings.srs.is_none(),
            max_k: MAX_K,
            chains_compressions: true,
            fuses_swaps: self.name == Layout::Packed.name(),
        }
    }

    fn compile(
        &self,
        netlist: Netlist<F::Native>,
        omission: Option<Omission>,
    ) -> Result<Box<dyn Compiled<F::Native>>, Error> {
        let width = self.name.strip_suffix("-16");
        let layout = Layout::ALL.iter().copied().find(|it| it.name() == width.unwrap_or(self.name));
        let design = Design { netlist, layout, has_16_bit_tables: width.is_some(), omission };
        let (job, mut meta) = (Job::<F>::blind(Arc::new(design)), ConstraintSystem::<F>::default());
        let usage = job.scope(Usage::of)?;
        job.scope(|_| Job::configure(&mut meta));

        // Halo2 keeps its counts private, but numbers its columns in order.
        let (degree, mut fresh) = (meta.degree(), ConstraintSystem::<F>::default());
        let (advice, fixed) = (meta.advice_column(), meta.fixed_column());
        let columns = (0..).take_while(|_| fresh.advice_column() != advice).count();
        let fixed = (0..).take_while(|_| fresh.fixed_column() != fixed).count();
        let seen = job.take_seen();
        let constraints = match layout {
            Some(_) => seen.constraints,
            None => job.scope(|job| shim::count_constraints(job, &usage)),
        };
        let cost = Cost { constraints, lookups: seen.lookups, cells: seen.cells, columns, degree };
        Ok(Box::new(LaidOut { job, usage, cost, fixed, settings: self.settings.clone() }))
    }

    fn verifier(&self, key: &[u8], outputs: usize) -> Result<Box<dyn Verifier<F::Native>>, Error> {
        Ok(Box::new(super::verifier::Verifier::<F>::read(key, outputs)?))
    }
}

struct LaidOut<F: Scalar> {
    job: Job<F>,
    usage: Usage,
    cost: Cost,
    /// The fixed columns, tables included.
    fixed: usize,
    settings: Settings,
}

impl<F: Scalar> Compiled<F::Native> for LaidOut<F> {
    fn rows(&self) -> usize {
        let Usage { advice_rows, .. } = self.usage;
        advice_rows
    }

    fn cost(&self) -> Result<Cost, Error> {
        Ok(self.cost)
    }

    fn spare_rows(&self, k: u32) -> Result<Option<usize>, Error> {
        Ok((k >= self.usage.k()).then(|| (1 << k) - self.usage.reserved_rows - self.rows()))
    }

    fn check_room(&self, k: u32) -> Result<(), Error> {
        // Each column is held in several forms, one of them on the extended domain. Lookups and copy
        // constraints add about as many polynomials as there are advice columns.
        let polynomials = 2 * self.cost.columns + self.fixed + 16;
        let bytes_per_cell = 32 * ((self.cost.degree - 1).next_power_of_two() + 4);
        check_size(k, MAX_K, polynomials * bytes_per_cell)
    }

    /// A proof commits to each advice column and to the pieces of the quotient, and opens each query.
    /// Each column can add a lookup and a share of the copy constraints, and IPA two points a round.
    fn proof_bytes(&self, k: u32) -> RangeInclusive<usize> {
        let Cost { columns, degree, .. } = self.cost;
        let least = columns + degree + self.usage.advice_queries;
        // A proof for a contract has its points uncompressed.
        let most_per_item = if self.settings.evm { 64 } else { 48 };
        32 * least
            ..=most_per_item
                * (least + self.fixed + 16 * columns + 2 * k.max(self.usage.k()) as usize + 32)
    }

    fn may_have_proof_of(&self, bytes: usize) -> bool {
        self.job.scope(|job| shim::may_have_proof_of(job, self.usage.k(), bytes))
    }

    fn setup(&self, saved: Option<&[u8]>, will_prove: bool) -> Result<Setup<F::Native>, Error> {
        let k = self.usage.k();
        self.check_room(k)?;
        let parameters = Parameters::get(k, &self.settings, saved)?;
        let (keys, ms) =
            timed(|| Keys::new(parameters, self.job.clone(), (k, self.cost.columns), will_prove));
        Ok(Setup { keys: Box::new(keys?), rows: self.usage.rows, k, ms })
    }

    fn view(&self, inputs: &[F::Native]) -> Result<Box<dyn View<F::Native> + '_>, Error> {
        Ok(Box::new(Cells::new(self.job.with_inputs(inputs))?))
    }
}

impl From<chips::Error> for Error {
    fn from(error: chips::Error) -> Self {
        match error {
            chips::Error::Halo2(error) => error.into(),
            error => Self::BadInput(error.to_string()),
        }
    }
}

impl From<plonk::Error> for Error {
    fn from(error: plonk::Error) -> Self {
        Self::Failed(format!("Halo2 failed: {error}"))
    }
}
