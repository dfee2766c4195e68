//! The one circuit type of the library. It takes its netlist at run time, so that the prover is
//! compiled once for each curve and not once for each circuit.

use std::any::Any;
use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use hashloom_gadgets::internal::{Cheat, Omission};
use hashloom_native::builder::{Builder, Netlist};

use super::shim::chips::{BuilderConfig, Columns, Layout};
use super::shim::plonk::{self, Column, ConstraintSystem};
use super::shim::{self, Layouter, Scalar, Value};

thread_local! {
    /// The design of the job at hand. `Circuit::configure` has no argument to bring it in.
    static DESIGN: RefCell<Option<Arc<dyn Any + Send + Sync>>> = const { RefCell::new(None) };
}

/// All that the keys depend on.
pub(crate) struct Design<F: Scalar> {
    pub(super) netlist: Netlist<F::Native>,
    /// Without one, the calls of the netlist go to the Halo2 crate's own Poseidon chip.
    pub(super) layout: Option<Layout>,
    pub(super) has_16_bit_tables: bool,
    pub(super) omission: Option<Omission>,
}

/// A design with a witness.
#[derive(Clone)]
pub(crate) struct Job<F: Scalar> {
    pub(super) design: Arc<Design<F>>,
    pub(super) inputs: Vec<Value<F>>,
    pub(super) cheat: Cheat<F::Native>,
    /// If there are any, these columns, rows and values are the whole witness.
    pub(super) cells: Vec<(usize, usize, F)>,
    /// Whether it ends by copying the word of each wire to itself, which shows where that is.
    pub(super) marks_wires: bool,
    /// What the chip saw in the latest synthesis.
    seen: Arc<Mutex<Cheat<F::Native>>>,
}

#[derive(Clone)]
pub(crate) enum Config<F: Scalar> {
    Ours(BuilderConfig<F>, Column<plonk::Instance>),
    Baseline(F::Baseline, Column<plonk::Instance>),
}

impl<F: Scalar> Job<F> {
    pub(super) fn blind(design: Arc<Design<F>>) -> Self {
        let inputs = vec![Value::unknown(); design.netlist.inputs()];
        let (cheat, cells, marks_wires, seen) = Default::default();
        Self { design, inputs, cheat, cells, marks_wires, seen }
    }

    pub(super) fn with_inputs(&self, inputs: &[F::Native]) -> Self {
        let inputs = inputs.iter().map(|&input| Value::known(F::from_native(input))).collect();
        Self { inputs, ..Self::blind(self.design.clone()) }
    }

    pub(super) fn take_seen(&self) -> Cheat<F::Native> {
        std::mem::take(&mut self.seen.lock().expect("synthesis did not panic"))
    }

    /// Hands the job to `work`, during which Halo2 can configure it on this thread.
    pub(super) fn scope<T>(&self, work: impl FnOnce(&Self) -> T) -> T {
        struct Restore(Option<Arc<dyn Any + Send + Sync>>);
        impl Drop for Restore {
            fn drop(&mut self) {
                DESIGN.set(self.0.take());
            }
        }
        let _restore = Restore(DESIGN.replace(Some(self.design.clone())));
        work(self)
    }

    fn configure_design(meta: &mut ConstraintSystem<F>) -> Config<F> {
        let design = DESIGN.with_borrow(|design| design.clone()?.downcast::<Design<F>>().ok());
        let (design, public) = (design.expect("a job runs in its scope"), meta.instance_column());
        meta.enable_equality(public);
        let Some(layout) = design.layout else {
            return Config::Baseline(F::configure_baseline(meta), public);
        };
        let mut columns = shim::audit::omitting(Columns::new(), design.omission);
        if design.has_16_bit_tables {
            columns = columns.with_16_bit_tables();
        }
        Config::Ours(
            BuilderConfig::for_netlist(meta, &mut columns, &design.netlist, layout),
            public,
        )
    }

    fn lay_out(
        &self,
        config: Config<F>,
        mut layouter: impl Layouter<F>,
    ) -> Result<(), plonk::Error> {
        let netlist = &self.design.netlist;
        match config {
            _ if !self.cells.is_empty() => {
                // A column is nothing but its index, so those of another constraint system will do.
                let (mut meta, last) =
                    (ConstraintSystem::<F>::default(), self.cells.iter().map(|it| it.0).max());
                let columns: Vec<_> =
                    (0..=last.unwrap_or(0)).map(|_| meta.advice_column()).collect();
                layouter.assign_region(
                    || "forgery",
                    |mut region| {
                        self.cells.iter().try_for_each(|&(column, row, value)| {
                            shim::assign(&mut region, columns[column], row, value)
                        })
                    },
                )
            }
            Config::Baseline(config, public) => {
                // The last operation is reserved.
                let calls = netlist.operations().filter(|it| it.instance().is_some()).count() - 1;
                F::lay_out_baseline(config, layouter, (&self.inputs, calls), public)
            }
            Config::Ours(config, public) => {
                let chip = shim::construct(config);
                let mut b = chip.builder(layouter.namespace(|| "circuit")).with_public(public, 0);
                shim::audit::cheat(&b).replace(self.cheat.clone());
                let inputs = b.assign(&self.inputs)?;
                let words = netlist.run_watching(&mut b, &inputs, &mut |_, _, outcome| outcome)?;
                b.expose(&netlist.public(&words))?;
                if self.marks_wires {
                    b.assert_equal(&words, &words, "marks")?;
                }
                *self.seen.lock().expect("synthesis did not panic") = shim::audit::cheat(&b).take();
                drop(b);
                Ok(chip.load_tables(layouter)?)
            }
        }
    }
}

shim::circuit! {
    type Config = Config<F>;

    fn without_witnesses(&self) -> Self {
        Self { seen: self.seen.clone(), ..Self::blind(self.design.clone()) }
    }

    fn configure(meta: &mut ConstraintSystem<F>) -> Config<F> {
        Self::configure_design(meta)
    }

    fn synthesize(&self, config: Config<F>, layouter: impl Layouter<F>) -> Result<(), plonk::Error> {
        self.lay_out(config, layouter)
    }
}
