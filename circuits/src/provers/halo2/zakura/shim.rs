//! What the library needs from zakura-halo2-proofs.

use ff::FromUniformBytes;
pub(super) use group::GroupEncoding;
pub(super) use halo2_zakura::arithmetic::CurveAffine;
use halo2_zakura::circuit::Region;
pub(super) use halo2_zakura::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_zakura::dev::{CircuitCost, CircuitGates};
use halo2_zakura::pasta::{EpAffine, EqAffine, Fp, Fq};
pub(super) use halo2_zakura::plonk;
use halo2_zakura::plonk::{
    Advice, Circuit, Column, ConstraintSystem, Expression, Instance, TableColumn,
};
pub(super) use halo2_zakura::poly::Rotation;
pub(super) use hashloom_gadgets::halo2_zakura as chips;
#[cfg(feature = "halo2-curves")]
use hashloom_gadgets::halo2_zakura::curves;
use hashloom_gadgets::halo2_zakura::{BuilderChip, BuilderConfig, ChipField, Usage};
pub(super) use hashloom_gadgets::internal::halo2_zakura as audit;

#[cfg(feature = "halo2-baseline")]
use super::baseline;
pub(super) use super::parameters::Parameters;
pub(super) use super::stand_in::{restore, verifier_bytes_per_row};
use crate::Error;

pub(super) const NAME: &str = "halo2";
pub(super) const HAS_SETUP: bool = false;

pub(super) type Curve<F> = <F as Scalar>::Curve;

/// A field that the library proves over.
pub(crate) trait Scalar: ChipField + FromUniformBytes<64> {
    /// The curve with this field as its scalars.
    type Curve: CurveAffine<ScalarExt = Self>;
    /// The columns of the crate's own Poseidon chip, if it has one over this field.
    type Baseline: Clone + Send;

    fn configure_baseline(_: &mut ConstraintSystem<Self>) -> Self::Baseline {
        unreachable!("this build has no baseline over this field")
    }

    /// Lays out a chain of so many compressions, whose end is public.
    fn lay_out_baseline(
        _: Self::Baseline,
        _: impl Layouter<Self>,
        _: (&[Value<Self>], usize),
        _: Column<Instance>,
    ) -> Result<(), plonk::Error> {
        unreachable!("this build has no baseline over this field")
    }
}

#[cfg(not(feature = "halo2-baseline"))]
impl Scalar for Fp {
    type Curve = EqAffine;
    type Baseline = ();
}

#[cfg(feature = "halo2-baseline")]
impl Scalar for Fp {
    type Curve = EqAffine;
    type Baseline = baseline::Config;

    fn configure_baseline(meta: &mut ConstraintSystem<Fp>) -> baseline::Config {
        baseline::configure(meta)
    }

    fn lay_out_baseline(
        config: baseline::Config,
        layouter: impl Layouter<Fp>,
        chain: (&[Value<Fp>], usize),
        public: Column<Instance>,
    ) -> Result<(), plonk::Error> {
        baseline::lay_out(config, layouter, chain, public)
    }
}

impl Scalar for Fq {
    type Curve = EpAffine;
    type Baseline = ();
}

#[cfg(feature = "halo2-curves")]
impl Scalar for curves::Bn254Scalar {
    type Curve = curves::Bn254Affine;
    type Baseline = ();
}

#[cfg(feature = "halo2-curves")]
impl Scalar for curves::Bls12_381Scalar {
    type Curve = curves::Bls12_381Affine;
    type Baseline = ();
}

/// Implements `Circuit` for a job with these items, and those that only this crate has.
macro_rules! circuit {
    ($($items:tt)*) => {
        impl<F: Scalar> plonk::Circuit<F> for Job<F> {
            type FloorPlanner = shim::SimpleFloorPlanner;
            $($items)*
        }
    };
}
pub(super) use circuit;

pub(super) fn construct<F: Scalar>(config: BuilderConfig<F>) -> BuilderChip<F> {
    BuilderChip::construct(config).allowing_false_assertions()
}

pub(super) fn assign<F: Scalar>(
    region: &mut Region<'_, F>,
    column: Column<Advice>,
    row: usize,
    value: F,
) -> Result<(), plonk::Error> {
    region.assign_advice(|| "", column, row, || Value::known(value)).map(drop)
}

/// The constraints of a chip that is not ours. Each time that a selector is on, so are those that
/// Halo2 lists under it.
pub(super) fn count_constraints<F: Scalar, C: Circuit<F>>(_: &C, usage: &Usage) -> usize {
    let (listing, mut fresh) =
        (CircuitGates::collect::<F, C>().to_string(), ConstraintSystem::<F>::default());
    let of_selector = |index| {
        let selector = fresh.selector();
        let uses = usage.selectors.iter().filter(|&&used| used == selector).count();
        uses * listing.matches(&format!("S{index} * ")).count()
    };
    (0..listing.lines().count()).map(of_selector).sum()
}

/// Halo2's estimate counts one scalar for the lookups, even if there are none.
pub(super) fn may_have_proof_of<F: Scalar, C: Circuit<F>>(
    circuit: &C,
    k: u32,
    bytes: usize,
) -> bool {
    let cost = CircuitCost::<<F::Curve as CurveAffine>::CurveExt, C>::measure(k, circuit);
    let most = usize::from(cost.proof_size(1));
    [most, most - 32].contains(&bytes)
}

pub(super) fn lookup<F: Scalar>(
    meta: &mut ConstraintSystem<F>,
    pairs: Vec<(Expression<F>, TableColumn)>,
) {
    meta.lookup(|_| pairs);
}

pub(super) fn check_environment() -> Result<(), Error> {
    Ok(())
}
