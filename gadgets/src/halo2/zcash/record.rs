//! Synthesis that records every cell.

use halo2_proofs::circuit::Value;
use halo2_proofs::plonk::{
    Advice, Any, Assigned, Assignment, Circuit, Column, ConstraintSystem, Error, Fixed,
    FloorPlanner, Instance, Selector,
};

use super::chips::{ChipField, Recorder};
use crate::soundness::ReadError;
#[cfg(feature = "audit")]
use crate::soundness::plonkish::Place;

/// The values of each fixed column, and the copies in the order in which they are made.
#[cfg(feature = "audit")]
pub type FixedPart<F> = (Vec<Vec<F>>, Vec<[(Place, usize); 2]>);

/// What key generation commits to, in so many columns and rows, for a circuit without selectors.
#[cfg(feature = "audit")]
pub fn fixed_part<F: ChipField>(
    circuit: &impl Circuit<F>,
    constants: Vec<Column<Fixed>>,
    (columns, rows): (usize, usize),
) -> Result<FixedPart<F::Native>, ReadError> {
    let mut recorder = Recorder::blind();
    record(&mut recorder, circuit, configure(circuit).1, constants)?;
    let recording = recorder.finish()?;
    let column = |index| (0..rows).map(|row| recording.value(Place::Fixed(index), row)).collect();
    Ok(((0..columns).map(column).collect(), recording.copies))
}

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
