//! The one circuit type of the harness. It takes its instance at run time, so that the prover is
//! compiled once for each curve and not once for each hash.

use std::any::Any;
use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use hashloom_gadgets::cheat::{Cheat, Omission};
use hashloom_native::Instance;

use super::groestl;
use super::shim::chips::{
    BytesChip, BytesConfig, Columns, GroestlChip, GroestlConfig, HashChip, HashConfig, Layout, Word,
};
use super::shim::plonk::{self, Column, ConstraintSystem};
use super::shim::{self, Layouter, Scalar, Value};
use crate::statement::Statement;

thread_local! {
    /// The chip of the job at hand. `Circuit::configure` has no argument to bring it in.
    static CHIP: RefCell<Option<Box<dyn Any>>> = const { RefCell::new(None) };
}

/// Which chip a job uses.
#[derive(Clone, Debug)]
pub(crate) struct Chip<F: Scalar> {
    pub(crate) instance: Instance<F::Native>,
    pub(crate) layout: Layout,
    pub(crate) large_table: bool,
    /// Whether there is a chip for ranges of bytes too.
    pub(crate) checks_bytes: bool,
    pub(crate) omission: Option<Omission>,
}

impl<F: Scalar> Chip<F> {
    /// Runs `work`, during which every [`Job`] on this thread is configured with this chip.
    pub(crate) fn scope<T>(&self, work: impl FnOnce() -> T) -> T {
        scope(self.clone(), work)
    }
}

/// [`Chip::scope`], for a [`Chip`] or a [`groestl::Chip`].
pub(super) fn scope<T>(chip: impl Any, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Box<dyn Any>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CHIP.set(self.0.take());
        }
    }
    let _restore = Restore(CHIP.replace(Some(Box::new(chip))));
    work()
}

fn chip_in_scope<C: Any + Clone>() -> Option<C> {
    CHIP.with_borrow(|chip| chip.as_ref()?.downcast_ref().cloned())
}

/// A statement, of the kind that the chip in scope takes.
#[derive(Clone, Debug)]
pub(crate) enum Work {
    Hash(Statement),
    Groestl(groestl::Statement),
}

impl From<Statement> for Work {
    fn from(statement: Statement) -> Self {
        Self::Hash(statement)
    }
}

impl From<groestl::Statement> for Work {
    fn from(statement: groestl::Statement) -> Self {
        Self::Groestl(statement)
    }
}

/// One pass through a statement.
#[derive(Clone, Debug)]
pub(crate) struct Run<F: Scalar> {
    pub(crate) inputs: Vec<Value<F>>,
    pub(crate) cheat: Cheat<F::Native>,
}

impl<F: Scalar> Run<F> {
    pub(crate) fn honest(inputs: &[F::Native]) -> Self {
        let inputs = inputs.iter().map(|&input| Value::known(F::from_native(input))).collect();
        Self { inputs, cheat: Cheat::default() }
    }

    pub(crate) fn blind(inputs: usize) -> Self {
        Self { inputs: vec![Value::unknown(); inputs], cheat: Cheat::default() }
    }
}

/// Passes through one statement, each in regions of its own.
#[derive(Clone, Debug)]
pub(crate) struct Job<F: Scalar> {
    pub(crate) statement: Work,
    pub(crate) runs: Vec<Run<F>>,
    /// Whether the results are tied to public values. In an audit they are not: a forger claims
    /// whatever result the forgery gives.
    pub(crate) is_public: bool,
    /// What the chip saw in each run, in the latest synthesis.
    seen: Arc<Mutex<Vec<Cheat<F::Native>>>>,
}

#[derive(Clone)]
pub(crate) enum Chips<F: Scalar> {
    Hash(HashConfig<F>, Option<BytesConfig<F>>),
    Groestl(GroestlConfig<F>),
}

pub(crate) type Config<F> = (Chips<F>, Column<plonk::Instance>);

impl<F: Scalar> Job<F> {
    pub(crate) fn public(statement: impl Into<Work>, run: Run<F>) -> Self {
        Self { is_public: true, ..Self::private(statement, vec![run]) }
    }

    pub(crate) fn private(statement: impl Into<Work>, runs: Vec<Run<F>>) -> Self {
        Self { statement: statement.into(), runs, is_public: false, seen: Arc::default() }
    }

    pub(crate) fn take_seen(&self) -> Vec<Cheat<F::Native>> {
        std::mem::take(&mut self.seen.lock().expect("synthesis did not panic"))
    }

    /// The constraints, the lookups and the cells of the first run.
    pub(super) fn tally(&self) -> [usize; 3] {
        let seen = &self.take_seen()[0];
        [seen.constraints, seen.lookups, seen.cells]
    }

    pub(crate) fn blind(&self) -> Self {
        Self {
            runs: self.runs.iter().map(|run| Run::blind(run.inputs.len())).collect(),
            ..self.clone()
        }
    }

    pub(crate) fn configure_chip(meta: &mut ConstraintSystem<F>) -> Config<F> {
        let public = meta.instance_column();
        meta.enable_equality(public);
        if let Some(groestl::Chip(layout, omission)) = chip_in_scope() {
            return (
                Chips::Groestl(GroestlChip::configure_for_audit(meta, layout, omission)),
                public,
            );
        }
        let Chip::<F> { instance, layout, large_table, checks_bytes, omission } =
            chip_in_scope().expect("jobs run inside `Chip::scope`");
        let columns =
            &mut if large_table { Columns::new().with_16_bit_tables() } else { Columns::new() };
        let hash = HashChip::configure_for_audit(meta, columns, &instance, layout, omission);
        let bytes = checks_bytes.then(|| BytesChip::configure_in(meta, columns, layout));
        (Chips::Hash(hash, bytes), public)
    }

    /// The tables come last, so that the runs' regions are numbered from zero.
    pub(crate) fn lay_out(
        &self,
        (chips, public): Config<F>,
        mut layouter: impl Layouter<F>,
    ) -> Result<(), plonk::Error> {
        match (chips, &self.statement) {
            (Chips::Hash(hash, bytes), Work::Hash(statement)) => {
                let (new_chip, bytes) = shim::construct(hash, bytes);
                self.each_run(&mut layouter, public, |layouter, run| {
                    let chip = new_chip();
                    chip.cheat().replace(run.cheat.clone());
                    let inputs = chip.witness(layouter.namespace(|| "inputs"), &run.inputs)?;
                    let mut machine = chip.machine(layouter.namespace(|| "statement"));
                    if let Some(bytes) = &bytes {
                        machine = machine.with_bytes(bytes);
                    }
                    Ok((statement.run(&mut machine, &inputs)?, chip.cheat().take()))
                })?;
                bytes
                    .map(|bytes| bytes.load_tables(layouter.namespace(|| "tables")))
                    .transpose()?;
                Ok(new_chip().load_tables(layouter)?)
            }
            (Chips::Groestl(config), Work::Groestl(statement)) => {
                let new_chip = shim::construct_groestl(config);
                self.each_run(&mut layouter, public, |layouter, run| {
                    let chip = new_chip();
                    chip.cheat().replace(run.cheat.clone());
                    let inputs = chip.witness(layouter.namespace(|| "inputs"), &run.inputs)?;
                    let results =
                        statement.run(&chip, layouter.namespace(|| "statement"), &inputs)?;
                    Ok((results, chip.cheat().take()))
                })?;
                Ok(new_chip().load_tables(layouter)?)
            }
            _ => unreachable!("a job runs in the scope of its own kind of chip"),
        }
    }

    /// `pass` lays one run out, and returns its results and what its chip saw.
    fn each_run<L: Layouter<F>>(
        &self,
        layouter: &mut L,
        public: Column<plonk::Instance>,
        pass: impl Fn(&mut L, &Run<F>) -> Result<(Vec<Word<F>>, Cheat<F::Native>), plonk::Error>,
    ) -> Result<(), plonk::Error> {
        let (mut seen, mut public_rows) = (Vec::new(), 0..);
        for run in &self.runs {
            let (results, cheat) = pass(layouter, run)?;
            if self.is_public {
                for (word, row) in results.iter().zip(&mut public_rows) {
                    shim::constrain_instance(layouter, word, public, row)?;
                }
            }
            seen.push(cheat);
        }
        *self.seen.lock().expect("synthesis did not panic") = seen;
        Ok(())
    }
}
