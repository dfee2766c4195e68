//! Synthesis that records every cell.

use super::halo2_proofs::circuit::Value;
use super::halo2_proofs::plonk::{
    Advice, Any, Assigned, Assignment, Circuit, Column, ConstraintSystem, Error, Fixed,
    FloorPlanner, Instance, Selector,
};

use super::chips::{ChipField, Recorder};
use crate::soundness::ReadError;

pub(super) fn configure<F: ChipField, C: Circuit<F>>(_: &C) -> (ConstraintSystem<F>, C::Config) {
    let mut meta = ConstraintSystem::default();
    let config = C::configure(&mut meta);
    (meta, config)
}

pub(super) fn record<F: ChipField, C: Circuit<F>>(
    recorder: &mut Recorder<F>,
    circuit: &C,
    config: C::Config,
    constants: Vec<Column<Fixed>>,
) -> Result<(), ReadError> {
    C::FloorPlanner::synthesize(recorder, circuit, config, constants).map_err(ReadError::synthesis)
}

impl<F: ChipField> Assignment<F> for Recorder<F> {
    fn enable_selector<A, AR>(&mut self, _: A, it: &Selector, row: usize) -> Result<(), Error> {
        self.enable(*it, row);
        Ok(())
    }

    fn assign_advice<V: FnOnce() -> Value<VR>, VR: Into<Assigned<F>>, A, AR>(
        &mut self,
        _: A,
        column: Column<Advice>,
        row: usize,
        value: V,
    ) -> Result<(), Error> {
        self.advise(column.into(), row, || value().map(Into::into));
        Ok(())
    }

    fn assign_fixed<V: FnOnce() -> Value<VR>, VR: Into<Assigned<F>>, A, AR>(
        &mut self,
        _: A,
        column: Column<Fixed>,
        row: usize,
        value: V,
    ) -> Result<(), Error> {
        self.assign(column.into(), row, value().map(Into::into));
        Ok(())
    }

    fn copy(&mut self, a: Column<Any>, i: usize, b: Column<Any>, j: usize) -> Result<(), Error> {
        self.tie([(a, i), (b, j)]);
        Ok(())
    }

    fn fill_from_row(
        &mut self,
        column: Column<Fixed>,
        row: usize,
        value: Value<Assigned<F>>,
    ) -> Result<(), Error> {
        self.fill(column.into(), row, value);
        Ok(())
    }

    fn query_instance(&self, column: Column<Instance>, row: usize) -> Result<Value<F>, Error> {
        Ok(self.instance(column.into(), row))
    }

    fn enter_region<NR: Into<String>, N: FnOnce() -> NR>(&mut self, name: N) {
        self.recording.enter_region(name().into());
    }

    fn exit_region(&mut self) {}

    fn push_namespace<NR: Into<String>, N: FnOnce() -> NR>(&mut self, name: N) {
        self.recording.namespaces.push(name().into());
    }

    fn pop_namespace(&mut self, _: Option<String>) {
        self.recording.namespaces.pop();
    }
}
