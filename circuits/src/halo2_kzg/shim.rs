//! What the harness needs from halo2-axiom.

use std::fmt::Debug;
use std::hash::Hash;
use std::path::Path;

use halo2_axiom::SerdeCurveAffine;
use halo2_axiom::circuit::SimpleFloorPlanner;
pub(super) use halo2_axiom::circuit::{Layouter, Value};
pub(super) use halo2_axiom::dev::{FailureLocation, MockProver, VerifyFailure};
use halo2_axiom::halo2curves::CurveExt;
use halo2_axiom::halo2curves::bn256::{Bn256, Fr};
use halo2_axiom::halo2curves::ff::{FromUniformBytes, WithSmallOrderMulGroup};
use halo2_axiom::halo2curves::pairing::{Engine, MultiMillerLoop};
pub(super) use halo2_axiom::plonk;
use halo2_axiom::plonk::{Circuit, Column, ConstraintSystem, Instance, ProvingKey, VerifyingKey};
use halo2_axiom::poly::kzg::commitment::{KZGCommitmentScheme, ParamsKZG};
use halo2_axiom::poly::kzg::multiopen::{ProverSHPLONK, VerifierSHPLONK};
use halo2_axiom::poly::kzg::strategy::SingleStrategy;
use halo2_axiom::transcript::{
    Blake2bRead, Blake2bWrite, Challenge255, TranscriptReadBuffer, TranscriptWriterBuffer,
};
pub(super) use hashloom_gadgets::halo2_kzg as chips;
use hashloom_gadgets::halo2_kzg::{
    BytesChip, BytesConfig, ChipField, Cursor, GroestlChip, GroestlConfig, HashChip, HashConfig,
    Word,
};
use rand_core_06::OsRng;

use super::plonkish::job::{Config, Job};
use super::srs;
use crate::Error;

/// A field that the harness proves over. It is only ever that of BN254.
pub(crate) trait Scalar:
    ChipField + FromUniformBytes<64> + WithSmallOrderMulGroup<3> + Hash
{
    /// The pairing of the curve with this field as its scalars.
    type Engine: MultiMillerLoop<
            Fr = Self,
            G1Affine: SerdeCurveAffine<ScalarExt = Self, CurveExt = <Self::Engine as Engine>::G1>,
            G1: CurveExt<ScalarExt = Self, AffineExt = Curve<Self>>,
            G2Affine: SerdeCurveAffine,
        > + Debug;
}

impl Scalar for Fr {
    type Engine = Bn256;
}

type Curve<F> = <<F as Scalar>::Engine as Engine>::G1Affine;
type Scheme<F> = KZGCommitmentScheme<<F as Scalar>::Engine>;

impl<F: Scalar> Circuit<F> for Job<F> {
    type Config = Config<F>;
    type FloorPlanner = SimpleFloorPlanner;
    type Params = ();

    fn without_witnesses(&self) -> Self {
        self.blind()
    }

    fn configure(meta: &mut ConstraintSystem<F>) -> Config<F> {
        Self::configure_chip(meta)
    }

    fn synthesize(
        &self,
        config: Config<F>,
        layouter: impl Layouter<F>,
    ) -> Result<(), plonk::Error> {
        self.lay_out(config, layouter)
    }
}

/// A maker of fresh hash chips, and the chip for bytes.
pub(super) fn construct<F: Scalar>(
    hash: HashConfig<F>,
    bytes: Option<BytesConfig<F>>,
) -> (impl Fn() -> HashChip<F>, Option<BytesChip<F>>) {
    let cursor = Cursor::new();
    let bytes = bytes.map(|bytes| BytesChip::construct(bytes, &cursor));
    (move || HashChip::construct(hash.clone(), &cursor), bytes)
}

/// A maker of fresh chips for Grøstl.
pub(super) fn construct_groestl<F: Scalar>(
    config: GroestlConfig<F>,
) -> impl Fn() -> GroestlChip<F> {
    let cursor = Cursor::new();
    move || GroestlChip::construct(config.clone(), &cursor)
}

pub(super) fn constrain_instance<F: Scalar>(
    layouter: &mut impl Layouter<F>,
    word: &Word<F>,
    column: Column<Instance>,
    row: usize,
) -> Result<(), plonk::Error> {
    layouter.constrain_instance(word.cell(), column, row);
    Ok(())
}

/// The commitment scheme at one k.
pub(crate) struct Parameters<F: Scalar>(ParamsKZG<F::Engine>);

impl<F: Scalar> Parameters<F> {
    /// From the file `srs`, or else from an insecure setup.
    pub(super) fn get(k: u32, srs: Option<&Path>) -> Result<Self, Error> {
        srs.map_or_else(|| Ok(srs::insecure::<F>(k)), |path| srs::load::<F>(path, k)).map(Self)
    }

    pub(super) fn verifying_key(
        &self,
        circuit: &impl Circuit<F>,
    ) -> Result<VerifyingKey<Curve<F>>, Error> {
        Ok(plonk::keygen_vk(&self.0, &circuit.without_witnesses())?)
    }

    pub(super) fn proving_key(
        &self,
        circuit: &impl Circuit<F>,
    ) -> Result<ProvingKey<Curve<F>>, Error> {
        Ok(plonk::keygen_pk(&self.0, self.verifying_key(circuit)?, &circuit.without_witnesses())?)
    }

    pub(super) fn prove(
        &self,
        key: &ProvingKey<Curve<F>>,
        circuit: &impl Circuit<F>,
        public: &[F],
    ) -> Result<Vec<u8>, Error> {
        let mut transcript = Blake2bWrite::<_, _, Challenge255<_>>::init(Vec::new());
        let circuits = std::slice::from_ref(circuit);
        plonk::create_proof::<Scheme<F>, ProverSHPLONK<_>, _, _, _, _>(
            &self.0,
            key,
            circuits,
            &[&[public]],
            OsRng,
            &mut transcript,
        )?;
        Ok(transcript.finalize())
    }

    /// Bytes left over after the proof make it invalid.
    pub(super) fn verify(
        &self,
        key: &VerifyingKey<Curve<F>>,
        mut proof: &[u8],
        public: &[F],
    ) -> bool {
        let mut transcript = Blake2bRead::<_, _, Challenge255<_>>::init(&mut proof);
        let strategy = SingleStrategy::new(&self.0);
        let outcome = plonk::verify_proof::<Scheme<F>, VerifierSHPLONK<_>, _, _, _>(
            &self.0,
            key,
            strategy,
            &[&[public]],
            &mut transcript,
        );
        outcome.is_ok() && proof.is_empty()
    }
}
