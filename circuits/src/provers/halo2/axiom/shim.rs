//! What the library needs from halo2-axiom.

use std::fmt::Debug;
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use halo2_axiom::circuit::Region;
pub(super) use halo2_axiom::circuit::{Layouter, SimpleFloorPlanner, Value};
pub(super) use halo2_axiom::halo2curves::CurveAffine;
use halo2_axiom::halo2curves::CurveExt;
use halo2_axiom::halo2curves::bn256::{Bn256, Fr, G1};
use halo2_axiom::halo2curves::ff::{FromUniformBytes, WithSmallOrderMulGroup};
pub(super) use halo2_axiom::halo2curves::group::GroupEncoding;
use halo2_axiom::halo2curves::pairing::{Engine, MultiMillerLoop};
use halo2_axiom::halo2curves::serde::SerdeObject;
pub(super) use halo2_axiom::plonk;
use halo2_axiom::plonk::{
    Advice, Circuit, Column, ConstraintSystem, Expression, Instance, TableColumn, VerifyingKey,
};
pub(super) use halo2_axiom::poly::Rotation;
use halo2_axiom::poly::kzg::commitment::ParamsKZG;
use halo2_axiom::{SerdeCurveAffine, SerdeFormat};
#[cfg(feature = "evm")]
use hashloom_gadgets::evm;
pub(super) use hashloom_gadgets::halo2_kzg as chips;
use hashloom_gadgets::halo2_kzg::{BuilderChip, BuilderConfig, ChipField, Cursor, SrsError, Usage};
pub(super) use hashloom_gadgets::internal::halo2_kzg as audit;

#[cfg(feature = "halo2-kzg-baseline")]
use super::baseline;
#[cfg(feature = "evm")]
use super::committer::Committer;
use super::common::replay;
use super::common::verifier::{Outline, write_points};
use super::fixed_bases::FixedBases;
pub(super) use super::parameters::Parameters;
use crate::Error;
use crate::prover::malformed_key;
use crate::provers::halo2::gates::Gates;

pub(super) const NAME: &str = "halo2-kzg";
pub(super) const HAS_SETUP: bool = true;

/// A field that the library proves over. It is only ever that of BN254.
pub(crate) trait Scalar:
    ChipField + FromUniformBytes<64> + WithSmallOrderMulGroup<3> + Hash + SerdeObject
{
    /// The pairing of the curve with this field as its scalars.
    type Engine: MultiMillerLoop<
            Fr = Self,
            G1Affine: SerdeCurveAffine<ScalarExt = Self, CurveExt = <Self::Engine as Engine>::G1>,
            G1: CurveExt<ScalarExt = Self, AffineExt = Curve<Self>>,
            G2Affine: SerdeCurveAffine,
        > + Debug;
    /// The columns of the usual Poseidon chip.
    type Baseline: Clone;

    fn configure_baseline(_: &mut ConstraintSystem<Self>) -> Self::Baseline {
        unreachable!("this build has no baseline")
    }

    /// Lays out a chain of so many compressions, whose end is public.
    fn lay_out_baseline(
        _: Self::Baseline,
        _: impl Layouter<Self>,
        _: (&[Value<Self>], usize),
        _: Column<Instance>,
    ) -> Result<(), plonk::Error> {
        unreachable!("this build has no baseline")
    }

    /// Reads and checks any reference string, cut down to 2^k points.
    fn read_srs(bytes: &[u8], k: u32) -> Result<Srs<Self>, SrsError>;

    /// The same, from a file, which must be that of a known ceremony unless it `is_trusted`.
    fn open_srs(path: &Path, k: u32, is_trusted: bool) -> Result<Srs<Self>, SrsError>;

    fn ceremony(srs: &Srs<Self>) -> Option<&'static str>;

    fn tabulate(points: &[Curve<Self>]) -> FixedBases;

    fn commit(points: &FixedBases, scalars: &[Self]) -> <Self::Engine as Engine>::G1;

    #[cfg(feature = "evm")]
    fn prove_for_evm(
        committer: &Committer<Self>,
        key: &plonk::ProvingKey<Curve<Self>>,
        circuit: &impl Circuit<Self>,
        public: &[Self],
    ) -> Result<Vec<u8>, plonk::Error>;

    #[cfg(feature = "evm")]
    fn verify_for_evm(srs: &Srs<Self>, key: &Key<Self>, public: &[Self], proof: &[u8]) -> bool;

    #[cfg(feature = "evm")]
    fn contract(srs: &Srs<Self>, key: &Key<Self>, public: usize) -> Result<String, Error>;
}

impl Scalar for Fr {
    type Engine = Bn256;
    #[cfg(not(feature = "halo2-kzg-baseline"))]
    type Baseline = ();
    #[cfg(feature = "halo2-kzg-baseline")]
    type Baseline = baseline::Config;

    #[cfg(feature = "halo2-kzg-baseline")]
    fn configure_baseline(meta: &mut ConstraintSystem<Fr>) -> baseline::Config {
        baseline::configure(meta)
    }

    #[cfg(feature = "halo2-kzg-baseline")]
    fn lay_out_baseline(
        config: baseline::Config,
        layouter: impl Layouter<Fr>,
        (inputs, calls): (&[Value<Fr>], usize),
        public: Column<Instance>,
    ) -> Result<(), plonk::Error> {
        // Its sponge pads two words with a second call.
        baseline::lay_out(config, layouter, (inputs, calls / 2), public)
    }

    fn read_srs(bytes: &[u8], k: u32) -> Result<Srs<Fr>, SrsError> {
        chips::read_any_srs(bytes, k)
    }

    fn open_srs(path: &Path, k: u32, is_trusted: bool) -> Result<Srs<Fr>, SrsError> {
        if is_trusted { chips::open_any_srs(path, k) } else { chips::open_srs(path, k) }
    }

    fn ceremony(srs: &Srs<Fr>) -> Option<&'static str> {
        chips::ceremony(srs)
    }

    fn tabulate(points: &[Curve<Fr>]) -> FixedBases {
        FixedBases::new(points)
    }

    fn commit(points: &FixedBases, scalars: &[Fr]) -> G1 {
        points.sum(scalars)
    }

    #[cfg(feature = "evm")]
    fn prove_for_evm(
        committer: &Committer<Fr>,
        key: &plonk::ProvingKey<Curve<Fr>>,
        circuit: &impl Circuit<Fr>,
        public: &[Fr],
    ) -> Result<Vec<u8>, plonk::Error> {
        let mut transcript = evm::Transcript::new(Vec::new());
        committer.prove(key, circuit, public, &mut transcript)?;
        Ok(transcript.finalize())
    }

    #[cfg(feature = "evm")]
    fn verify_for_evm(srs: &Srs<Fr>, key: &Key<Fr>, public: &[Fr], proof: &[u8]) -> bool {
        evm::verify(srs, key, &[public], proof)
    }

    #[cfg(feature = "evm")]
    fn contract(srs: &Srs<Fr>, key: &Key<Fr>, public: usize) -> Result<String, Error> {
        evm::solidity_verifier(srs, key, &[public]).map_err(Error::failed)
    }
}

pub(super) type Srs<F> = ParamsKZG<<F as Scalar>::Engine>;
pub(super) type Key<F> = VerifyingKey<Curve<F>>;
pub(super) type Curve<F> = <<F as Scalar>::Engine as Engine>::G1Affine;

/// Implements `Circuit` for a job with these items, and those that only this crate has.
macro_rules! circuit {
    ($($items:tt)*) => {
        impl<F: Scalar> plonk::Circuit<F> for Job<F> {
            type FloorPlanner = shim::SimpleFloorPlanner;
            type Params = ();
            $($items)*
        }
    };
}
pub(super) use circuit;

pub(super) fn construct<F: Scalar>(config: BuilderConfig<F>) -> BuilderChip<F> {
    BuilderChip::construct(config, &Cursor::new()).allowing_false_assertions()
}

pub(super) fn assign<F: Scalar>(
    region: &mut Region<'_, F>,
    column: Column<Advice>,
    row: usize,
    value: F,
) -> Result<(), plonk::Error> {
    region.assign_advice(column, row, Value::known(value));
    Ok(())
}

/// halo2-base has one gate, with one constraint.
pub(super) fn count_constraints<C>(_: &C, usage: &Usage) -> usize {
    usage.selectors.len()
}

/// The length of a proof does not depend on k, so it says no more of the whole circuit than of a part.
pub(super) fn may_have_proof_of<F: Scalar>(_: &impl Circuit<F>, _: u32, _: usize) -> bool {
    true
}

pub(super) fn lookup<F: Scalar>(
    meta: &mut ConstraintSystem<F>,
    pairs: Vec<(Expression<F>, TableColumn)>,
) {
    meta.lookup("", |_| pairs);
}

pub(super) fn check_environment() -> Result<(), Error> {
    Ok(chips::check_environment()?)
}

/// A key's domain holds the roots of unity for every size up to 8 times its rows.
pub(super) fn verifier_bytes_per_row(_: &Gates) -> usize {
    2048
}

/// The key with this outline, which halo2-axiom reads if it is given the gates.
pub(super) fn restore<F: Scalar>(outline: &Outline<F>) -> Result<Option<Key<F>>, Error> {
    let Outline { k, gates, commitments } = outline;
    // Its format has a version, k, whether selectors are compressed, and the number of fixed columns.
    let header = [&[2][..], &k.to_le_bytes(), &[0], &u32::from(gates.fixed).to_le_bytes()].concat();
    let bytes = [header, write_points(commitments)].concat();
    let key = Key::<F>::from_bytes::<Replay>(&bytes, SerdeFormat::Processed, gates.clone());
    key.map(Some).map_err(|_| malformed_key())
}

/// A circuit that has nothing but gates.
struct Replay;

impl<F: Scalar> Circuit<F> for Replay {
    type Config = ();
    type FloorPlanner = SimpleFloorPlanner;
    type Params = Arc<Gates>;

    fn without_witnesses(&self) -> Self {
        Self
    }

    fn configure_with_params(meta: &mut ConstraintSystem<F>, gates: Arc<Gates>) {
        *meta = replay::system(&gates);
    }

    fn configure(_: &mut ConstraintSystem<F>) {}

    fn synthesize(&self, (): (), _: impl Layouter<F>) -> Result<(), plonk::Error> {
        Ok(())
    }
}
