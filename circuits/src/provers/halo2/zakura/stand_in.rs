//! Making a `VerifyingKey` from its outline, for which zakura-halo2-proofs has no call.
//!
//! Its key generation commits to a column v as W + Σ vᵣ·Lᵣ, where the Lᵣ are the Lagrange points of
//! the parameters that it is given. So a circuit with the same gates and almost no cells, under
//! Lagrange points that are chosen for it, gets any commitments that we like.

use std::cell::RefCell;
use std::sync::Arc;

use ff::Field;
use group::{Curve as _, CurveAffine as _, Group};
use halo2_zakura::arithmetic::{CurveAffine, CurveExt};
use halo2_zakura::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_zakura::plonk::{
    self, Any, Assignment, Circuit, ConstraintSystem, Fixed, FloorPlanner, VerifyingKey,
};
use halo2_zakura::poly::commitment::Params;
use hashloom_gadgets::internal::halo2_zakura::fixed_part;
use hashloom_gadgets::soundness::ReadError;
use hashloom_native::Field as _;
use hashloom_native::internal::limbs;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::common::replay::{self, Columns};
use super::common::verifier::{Outline, write_points};
use super::shim::{Curve, Scalar};
use crate::Error;
use crate::prover::malformed_key;
use crate::provers::halo2::gates::{Column, Gates};

/// The domain in which zakura-halo2-proofs hashes to its generators.
const DOMAIN: &str = "Halo2-Parameters";

/// Key generation holds each fixed column twice, and four tables for each column with equality.
pub(super) fn verifier_bytes_per_row(gates: &Gates) -> usize {
    1024 + 128 * gates.commitments()
}

/// The generators of the parameters, as `Params::new` makes them.
pub(super) fn generators<C: CurveAffine>(k: u32) -> Vec<C> {
    let points = (0..1u32 << k).into_par_iter().map_init(
        || C::Curve::hash_to_curve(DOMAIN),
        |hash, index| hash(&[&[0], &index.to_le_bytes()[..]].concat()),
    );
    affine(&points.collect::<Vec<_>>())
}

/// Parameters whose generators and Lagrange points start with these, and go on with zeros.
pub(super) fn parameters<C: CurveAffine>(k: u32, generators: &[C], lagrange: &[C]) -> Params<C> {
    let (mut bytes, zero) = (k.to_le_bytes().to_vec(), write_points(&[C::identity()]));
    for points in [generators, lagrange] {
        bytes.extend(write_points(points));
        bytes.extend(zero.repeat((1 << k) - points.len()));
    }
    bytes.extend(write_points(&affine::<C>(
        &[1, 2].map(|it| C::Curve::hash_to_curve(DOMAIN)(&[it])),
    )));
    Params::read(&mut &bytes[..]).expect("these are points")
}

fn affine<C: CurveAffine>(points: &[C::Curve]) -> Vec<C> {
    let mut affine = vec![C::identity(); points.len()];
    C::Curve::batch_normalize(points, &mut affine);
    affine
}

fn usable_rows<F: Scalar>(outline: &Outline<F>) -> usize {
    (1 << outline.k) - replay::system::<F>(&outline.gates).blinding_factors() - 1
}

/// Whether there is a row for each commitment, and two more.
pub(super) fn fits<F: Scalar>(outline: &Outline<F>) -> bool {
    outline.commitments.len() + 2 <= usable_rows(outline)
}

/// The key with this outline, unless that does not [fit](fits).
///
/// Commitment r gets row r. A fixed column is 1 there and 0 elsewhere. Column i of the permutation is
/// δⁱ·ωʳ in each row r, which the last Lagrange point makes add up to zero. A copy then exchanges its
/// row with a spare row z, whose point is zero, and so leaves δⁱ·(ωᶻ − ωʳ)·Lᵣ.
pub(super) fn restore<F: Scalar>(
    outline: &Outline<F>,
) -> Result<Option<VerifyingKey<Curve<F>>>, Error> {
    if !fits(outline) {
        return Ok(None);
    }
    let Outline { k, gates, commitments } = outline;
    let (fixed, spare) = (usize::from(gates.fixed), commitments.len());
    let omega = F::ROOT_OF_UNITY.pow_vartime([1 << (F::S - k)]);
    let power = |base: F, exponent: usize| base.pow_vartime([exponent as u64]);
    let inverse = |value: F| value.invert().expect("ω has the order 2^k");
    let w = <Curve<F> as CurveAffine>::CurveExt::hash_to_curve(DOMAIN)(&[1]);

    let point = |(row, commitment): (usize, &Curve<F>)| {
        let point = commitment.to_curve() - w;
        let Some(column) = row.checked_sub(fixed) else { return point };
        point * inverse(power(F::DELTA, column) * (power(omega, spare) - power(omega, row)))
    };
    let mut lagrange: Vec<_> = commitments.par_iter().enumerate().map(point).collect();
    let weighted = lagrange.par_iter().enumerate().map(|(row, point)| *point * power(omega, row));
    let sum = weighted.reduce(Group::identity, |left, right| left + right);
    lagrange.extend([Group::identity(), -sum * inverse(power(omega, spare + 1))]);

    let one = limbs::to_le_bytes(&[1, 0, 0, 0]);
    let copies = gates.permutation.iter().zip(fixed as u32..);
    let cells = Cells {
        fixed: (0..gates.fixed).map(|column| (column, column.into(), one)).collect(),
        copies: copies.map(|(&column, row)| [(column, row), (column, spare as u32)]).collect(),
    };
    cells.key(&parameters(*k, &[], &affine(&lagrange)), outline).map(Some)
}

/// What key generation sees of a circuit beside its gates.
#[derive(Serialize, Deserialize)]
pub(super) struct Cells {
    /// The column, the row and the value of each fixed cell that is not zero.
    fixed: Vec<(u16, u32, [u8; 32])>,
    /// Their order changes the key.
    copies: Vec<[(Column, u32); 2]>,
}

impl Cells {
    pub(super) fn of<F: Scalar>(
        circuit: &impl Circuit<F>,
        outline: &Outline<F>,
    ) -> Result<Self, ReadError> {
        let columns = Columns::of::<F>(&outline.gates).fixed;
        let constants =
            outline.gates.constants.iter().map(|&it| columns[usize::from(it)]).collect();
        let (values, copies) =
            fixed_part(circuit, constants, (columns.len(), usable_rows(outline)))?;
        let cells = (0..).zip(values).flat_map(|(column, values)| {
            let cells = (0..).zip(values).filter(|cell| cell.1 != F::Native::ZERO);
            cells.map(move |(row, value)| (column, row, limbs::to_le_bytes(&value.to_limbs())))
        });
        let cell = |(place, row)| Column::of(place).map(|column| (column, row as u32));
        let copies = copies.into_iter().map(|[left, right]| Ok([cell(left)?, cell(right)?]));
        Ok(Self { fixed: cells.collect(), copies: copies.collect::<Result<_, ReadError>>()? })
    }

    /// The key of the circuit with these cells and the outline's gates.
    pub(super) fn key<F: Scalar>(
        &self,
        parameters: &Params<Curve<F>>,
        Outline { gates, .. }: &Outline<F>,
    ) -> Result<VerifyingKey<Curve<F>>, Error> {
        let columns = Columns::of::<F>(gates);
        let fixed = self.fixed.iter().map(|(column, row, value)| {
            Some((*columns.fixed.get(usize::from(*column))?, *row as usize, replay::scalar(value)?))
        });
        let cell = |(column, row)| gates.has(column).then(|| (columns.any(column), row as usize));
        let copies = self.copies.iter().map(|&[left, right]| Some([cell(left)?, cell(right)?]));
        let circuit = StandIn(fixed.collect::<Option<_>>().ok_or_else(malformed_key)?);
        // Key generation takes both before it lets this thread do any other work.
        GATES.set(Some(gates.clone()));
        COPIES.set(copies.collect::<Option<_>>().ok_or_else(malformed_key)?);
        plonk::keygen_vk(parameters, &circuit).map_err(|_| malformed_key())
    }
}

type Copies = Vec<[(plonk::Column<Any>, usize); 2]>;

thread_local! {
    /// Neither `Circuit::configure` nor a floor planner has an argument to bring them in.
    static GATES: RefCell<Option<Arc<Gates>>> = const { RefCell::new(None) };
    static COPIES: RefCell<Copies> = const { RefCell::new(Vec::new()) };
}

/// A circuit that has only these fixed cells.
#[derive(Clone)]
struct StandIn<F>(Vec<(plonk::Column<Fixed>, usize, F)>);

impl<F: Scalar> Circuit<F> for StandIn<F> {
    type Config = ();
    type FloorPlanner = Copier;

    fn without_witnesses(&self) -> Self {
        self.clone()
    }

    fn configure(meta: &mut ConstraintSystem<F>) {
        *meta = replay::system(&GATES.take().expect("they were just set"));
    }

    fn synthesize(&self, (): (), mut layouter: impl Layouter<F>) -> Result<(), plonk::Error> {
        layouter.assign_region(
            || "",
            |mut region| {
                self.0.iter().try_for_each(|&(column, row, value)| {
                    region.assign_fixed(|| "", column, row, || Value::known(value)).map(drop)
                })
            },
        )
    }
}

/// Only a floor planner can tie any two cells together.
struct Copier;

impl FloorPlanner for Copier {
    fn synthesize<F: Field, CS: Assignment<F>, C: Circuit<F>>(
        cells: &mut CS,
        circuit: &C,
        config: C::Config,
        constants: Vec<plonk::Column<Fixed>>,
    ) -> Result<(), plonk::Error> {
        COPIES.take().into_iter().try_for_each(|[(a, i), (b, j)]| cells.copy(a, i, b, j))?;
        SimpleFloorPlanner::synthesize(cells, circuit, config, constants)
    }
}
