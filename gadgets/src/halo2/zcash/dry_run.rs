//! Synthesis that only counts rows.

use std::cell::RefCell;
use std::marker::PhantomData;

use super::halo2_proofs::circuit::{Layouter, Value};
use super::halo2_proofs::dev::MockProver;
use super::halo2_proofs::plonk::{
    Advice, Any, Assigned, Assignment, Circuit, Column, ConstraintSystem, Error, Fixed,
    FloorPlanner, Instance, Selector,
};
use ff::Field;

use super::{ChipField, Usage};

thread_local! {
    static CONSTANTS: RefCell<Vec<Column<Fixed>>> = RefCell::default();
}

pub(super) fn dry_run<F: ChipField, C: Circuit<F>>(
    circuit: &C,
) -> Result<(ConstraintSystem<F>, Usage), Error> {
    let mut meta = ConstraintSystem::default();
    let config = C::configure(&mut meta);
    let mut usage = Usage::default();
    let constants = constant_columns::<F, C>(&meta)?;
    C::FloorPlanner::synthesize(&mut usage, &circuit.without_witnesses(), config, constants)?;
    Ok((meta, usage))
}

/// The columns passed to `enable_constant`. Halo2 shows them to nothing but a floor planner, so
/// this runs one that takes note of them, on an empty circuit with the same configuration.
fn constant_columns<F: ChipField, C: Circuit<F>>(
    meta: &ConstraintSystem<F>,
) -> Result<Vec<Column<Fixed>>, Error> {
    let (next, mut fresh) = (meta.clone().instance_column(), ConstraintSystem::<F>::default());
    let instances = std::iter::from_fn(|| (fresh.instance_column() != next).then(Vec::new));
    let k = meta.minimum_rows().next_power_of_two().ilog2();
    MockProver::run(k, &Empty::<C>(PhantomData), instances.collect())?;
    Ok(CONSTANTS.take())
}

struct Empty<C>(PhantomData<C>);

impl<F: Field, C: Circuit<F>> Circuit<F> for Empty<C> {
    type Config = C::Config;
    type FloorPlanner = NoteConstants;

    fn without_witnesses(&self) -> Self {
        Self(PhantomData)
    }

    fn configure(meta: &mut ConstraintSystem<F>) -> C::Config {
        C::configure(meta)
    }

    fn synthesize(&self, _: C::Config, _: impl Layouter<F>) -> Result<(), Error> {
        Ok(())
    }
}

struct NoteConstants;

impl FloorPlanner for NoteConstants {
    fn synthesize<F: Field, CS: Assignment<F>, C: Circuit<F>>(
        _: &mut CS,
        _: &C,
        _: C::Config,
        constants: Vec<Column<Fixed>>,
    ) -> Result<(), Error> {
        CONSTANTS.set(constants);
        Ok(())
    }
}

impl<F: Field> Assignment<F> for Usage {
    fn enable_selector<A, AR>(
        &mut self,
        _: A,
        selector: &Selector,
        row: usize,
    ) -> Result<(), Error> {
        self.selectors.push(*selector);
        self.touch(row);
        Ok(())
    }

    fn assign_advice<V, VR, A, AR>(
        &mut self,
        _: A,
        _: Column<Advice>,
        row: usize,
        _: V,
    ) -> Result<(), Error> {
        self.touch_advice(row);
        Ok(())
    }

    fn assign_fixed<V, VR, A, AR>(
        &mut self,
        _: A,
        _: Column<Fixed>,
        row: usize,
        _: V,
    ) -> Result<(), Error> {
        self.touch(row);
        Ok(())
    }

    fn copy(
        &mut self,
        _: Column<Any>,
        left: usize,
        _: Column<Any>,
        right: usize,
    ) -> Result<(), Error> {
        self.touch(left.max(right));
        Ok(())
    }

    /// Halo2 wants a table to leave at least one usable row for its padding.
    fn fill_from_row(
        &mut self,
        _: Column<Fixed>,
        row: usize,
        _: Value<Assigned<F>>,
    ) -> Result<(), Error> {
        self.touch(row);
        Ok(())
    }

    fn query_instance(&self, _: Column<Instance>, _: usize) -> Result<Value<F>, Error> {
        Ok(Value::unknown())
    }

    fn enter_region<NR, N>(&mut self, _: N) {
        self.regions += 1;
    }

    fn exit_region(&mut self) {}

    fn push_namespace<NR, N>(&mut self, _: N) {}

    fn pop_namespace(&mut self, _: Option<String>) {}
}
