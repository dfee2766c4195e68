//! What the chips need from halo2_proofs.

pub(super) use super::ProverField;
use super::halo2_proofs::circuit::AssignedCell;
pub(super) use super::halo2_proofs::circuit::{Layouter, Region, Value};
use super::halo2_proofs::pasta::{Fp, Fq};
pub(super) use super::halo2_proofs::plonk;
use super::halo2_proofs::plonk::{
    Advice, Column, ConstraintSystem, Error, Expression, Fixed, TableColumn, VirtualCells,
};
pub(super) use super::halo2_proofs::poly::Rotation;
use super::{BuilderChip, BuilderConfig, ChipField, HashChip, HashConfig};
pub(super) use ff::PrimeField;

pub(super) use super::dry_run::dry_run;
#[cfg(feature = "soundness")]
pub(super) use super::record::{configure, record};

/// An assigned cell, as the chips take and return it.
pub type AssignedWord<F> = AssignedCell<F, F>;

/// The floor planner places regions, so each starts at its own row 0.
#[derive(Debug)]
pub(super) struct Placement;

impl Placement {
    pub(super) fn reserve_in(&self, _lane: usize, _rows: usize) -> usize {
        0
    }
}

impl<F: ChipField> BuilderChip<F> {
    /// The chip for one synthesis.
    pub fn construct(config: BuilderConfig<F>) -> Self {
        Self::placed(config, Placement)
    }
}

impl<F: ChipField> HashChip<F> {
    /// The chip for one synthesis.
    pub fn construct(config: HashConfig<F>) -> Self {
        Self::placed(config, Placement)
    }
}

macro_rules! chip_field {
    ($field:ty, $native:ident) => {
        impl ChipField for $field {
            type Native = hashloom_native::$native;
        }
    };
}

chip_field!(Fp, Pallas);
chip_field!(Fq, Vesta);
#[cfg(feature = "halo2-curves")]
chip_field!(crate::halo2::curves::Bn254Scalar, Bn254);
#[cfg(feature = "halo2-curves")]
chip_field!(crate::halo2::curves::Bls12_381Scalar, Bls12_381);

/// The index of the column and the rotation of each. Halo2 shows them only in the text from which it
/// makes a verifying key's hash, so that text is stable.
pub(super) fn advice_queries<F: PrimeField>(meta: &ConstraintSystem<F>) -> Vec<(usize, i32)> {
    fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
        Some(text.split_once(start)?.1.split_once(end)?.0)
    }
    let query = |text| {
        let (column, rotation) = (between(text, "index: ", ",")?, between(text, "Rotation(", ")")?);
        Some((column.parse().ok()?, rotation.parse().ok()?))
    };
    let text = format!("{:?}", meta.pinned());
    let queries = between(&text, " advice_queries: [", "]").unwrap_or_default();
    queries.split("Column").filter_map(query).collect()
}

pub(super) fn value<F: PrimeField>(word: &AssignedWord<F>) -> Value<F> {
    word.value().copied()
}

pub(super) fn assign_advice<F: PrimeField>(
    region: &mut Region<'_, F>,
    column: Column<Advice>,
    row: usize,
    value: impl FnMut() -> Value<F>,
) -> Result<AssignedWord<F>, Error> {
    region.assign_advice(|| "", column, row, value)
}

pub(super) fn assign_fixed<F: PrimeField>(
    region: &mut Region<'_, F>,
    column: Column<Fixed>,
    row: usize,
    value: F,
) -> Result<(), Error> {
    region.assign_fixed(|| "", column, row, || Value::known(value)).map(drop)
}

pub(super) fn constrain_equal<F: PrimeField>(
    region: &mut Region<'_, F>,
    left: &AssignedWord<F>,
    right: &AssignedWord<F>,
) -> Result<(), Error> {
    region.constrain_equal(left.cell(), right.cell())
}

pub(super) fn constrain_instance<F: PrimeField>(
    layouter: &mut impl Layouter<F>,
    word: &AssignedWord<F>,
    column: Column<plonk::Instance>,
    row: usize,
) -> Result<(), Error> {
    layouter.constrain_instance(word.cell(), column, row)
}

pub(super) fn query_fixed<F: PrimeField>(
    cells: &mut VirtualCells<'_, F>,
    column: Column<Fixed>,
) -> Expression<F> {
    cells.query_fixed(column)
}

pub(super) fn lookup<F: PrimeField>(
    meta: &mut ConstraintSystem<F>,
    pairs: impl FnOnce(&mut VirtualCells<'_, F>) -> Vec<(Expression<F>, TableColumn)>,
) {
    meta.lookup(pairs);
}

/// halo2_proofs follows the degree of its gates by itself.
pub(super) fn allow_degree<F: PrimeField>(_meta: &mut ConstraintSystem<F>, _degree: usize) {}

/// halo2_proofs reads nothing from the environment that changes a circuit.
pub(super) fn check_environment() -> Result<(), String> {
    Ok(())
}
