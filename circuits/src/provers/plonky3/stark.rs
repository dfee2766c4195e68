//! Keys and proofs for any batch of AIRs, under the backend's settings.

use std::panic::{AssertUnwindSafe, catch_unwind};

use chacha20::ChaCha20Rng;
use p3_air::symbolic::{AirLayout, SymbolicExpressionExt};
use p3_air::{Air, BaseAir, DebugConstraintBuilder};
use p3_batch_stark::common::{GlobalPreprocessed, PreprocessedInstanceMeta};
use p3_batch_stark::config::{Domain, PcsProverError};
use p3_batch_stark::folder::{
    ProverConstraintFolderWithLookups, VerifierConstraintFolderWithLookups,
};
use p3_batch_stark::symbolic::get_constraint_layout;
use p3_batch_stark::{
    BatchCommitments, BatchProof, ProverData, StarkInstance, num_batched_openings,
};
use p3_challenger::GrindingChallenger;
use p3_commit::Pcs;
use p3_field::{Algebra, BasedVectorSpace, Field};
use p3_lookup::{InteractionSymbolicBuilder, LogUpGadget, check_multiplicity_height_bound};
use p3_matrix::dense::RowMajorMatrix;
use p3_symmetric::MerkleCap;
use p3_uni_stark::{OpeningShape, Val};
use rand::SeedableRng;

pub use super::config::{Config, StarkField};
use super::security::{Size, TARGET};
use crate::Error;
use crate::io::checksummed::{decode, encode};

/// A trace has at most 2 to this power rows, and a quarter of that if it is hidden. KoalaBear has no
/// larger domain for its extension.
pub const MAX_K: u32 = 23;

pub(super) fn max_k(is_hiding: bool) -> u32 {
    MAX_K - 2 * u32::from(is_hiding)
}

/// About the memory that proving takes for each byte of a trace.
pub(super) fn expansion(is_hiding: bool) -> usize {
    if is_hiding { 18 } else { 5 }
}

/// What is known of some AIRs before their keys.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a, A> {
    /// The AIRs.
    pub airs: &'a [A],
    /// Each has 2 to this power rows.
    pub log_heights: &'a [u8],
    /// What the transcript starts with.
    pub label: &'a [u8],
    /// The root of the preprocessed columns, for a verifier whose AIRs lack them.
    pub commitment: Option<[u8; 32]>,
}

/// The keys of a batch. Each AIR has a list of public values.
pub trait Stark<V, A>: Send + Sync {
    /// Makes them.
    fn setup(batch: Batch<'_, A>) -> Result<Self, Error>
    where
        Self: Sized;

    /// The root of the preprocessed columns, if there are any.
    fn commitment(&self) -> Option<[u8; 32]>;

    /// The conjectured bits of security.
    fn bits(&self) -> u32;

    /// The constraints on a row of each AIR, added up.
    fn constraints(&self) -> usize;

    /// A proof for these traces.
    fn prove(
        &self,
        airs: &[A],
        traces: &[RowMajorMatrix<V>],
        public: &[Vec<V>],
    ) -> Result<Vec<u8>, Error>;

    /// Whether the proof holds.
    fn verify(&self, airs: &[A], public: &[Vec<V>], proof: &[u8]) -> bool;
}

/// Makes the keys of a batch, whose proofs may hide their traces.
pub type SetUp<V, A> = fn(Batch<'_, A>, bool) -> Result<Box<dyn Stark<V, A>>, Error>;

/// The [`SetUp`] of a field.
pub fn setup<F: StarkField, A>(
    batch: Batch<'_, A>,
    is_hiding: bool,
) -> Result<Box<dyn Stark<F::Val, A>>, Error>
where
    Keys<F::Plain>: Stark<F::Val, A>,
    Keys<F::Hiding>: Stark<F::Val, A>,
{
    Ok(match is_hiding {
        true => Box::new(Keys::<F::Hiding>::setup(batch)?),
        false => Box::new(Keys::<F::Plain>::setup(batch)?),
    })
}

/// The keys under one configuration.
pub struct Keys<C: Config> {
    data: ProverData<C>,
    /// The logarithm of each committed trace's height.
    degree_bits: Vec<usize>,
    size: Size,
    label: Vec<u8>,
}

/// For what is public: the salts of the preprocessed columns, and a verifier, who draws nothing.
fn public_rng() -> ChaCha20Rng {
    ChaCha20Rng::from_seed([0; 32])
}

fn failed(cause: impl std::fmt::Debug) -> Error {
    Error::Failed(format!("Plonky3 gave up: {cause:?}"))
}

impl<C: Config, A> Stark<Val<C>, A> for Keys<C>
where
    A: Clone
        + Air<InteractionSymbolicBuilder<Val<C>, C::Challenge>>
        + for<'a> Air<DebugConstraintBuilder<'a, Val<C>, C::Challenge>>
        + for<'a> Air<ProverConstraintFolderWithLookups<'a, C>>
        + for<'a> Air<VerifierConstraintFolderWithLookups<'a, C>>,
    C::Challenger: GrindingChallenger<Witness = Val<C>>,
    C::Pcs: Sync + Pcs<C::Challenge, C::Challenger, Commitment = MerkleCap<Val<C>, [u8; 32]>>,
    <C::Pcs as Pcs<C::Challenge, C::Challenger>>::ProverData: Send + Sync,
    Domain<C>: Send + Sync,
    PcsProverError<C>: Send,
    SymbolicExpressionExt<Val<C>, C::Challenge>: Algebra<C::Challenge>,
{
    fn setup(Batch { airs, log_heights, label, commitment }: Batch<'_, A>) -> Result<Self, Error> {
        let is_hiding = <C::Pcs as p3_commit::UnivariateStarkPcs<_, _>>::ZK;
        let k = log_heights.iter().copied().max().unwrap_or(0);
        crate::prover::check_size(k.into(), max_k(is_hiding), 0)?;
        let degree_bits =
            Vec::from_iter(log_heights.iter().map(|&it| usize::from(it) + usize::from(is_hiding)));
        let mut size = Size {
            is_hiding,
            field_bits: C::Challenge::order().bits() as usize - 1,
            log_height: usize::from(k) + usize::from(is_hiding),
            ..Size::default()
        };
        let config = C::of(size, label, public_rng());
        let mut data =
            ProverData::from_airs_and_degrees(&config, airs, &degree_bits).map_err(failed)?;
        let heights = Vec::from_iter(log_heights.iter().map(|&it| 1usize << it));
        check_multiplicity_height_bound(&data.common.lookups, &heights).map_err(|_| {
            Error::BadInput("the circuit has more lookups than the field has elements".into())
        })?;

        let degree = <C::Challenge as BasedVectorSpace<Val<C>>>::DIMENSION;
        let openings = if is_hiding { OpeningShape::hiding(degree) } else { OpeningShape::new() };
        for ((air, lookups), height) in airs.iter().zip(&data.common.lookups).zip(heights) {
            let layout = AirLayout::from_air::<Val<C>>(air);
            let constraints =
                get_constraint_layout::<_, C::Challenge, _, _>(air, layout, lookups, &LogUpGadget);
            let (main, fixed, chunks) =
                (layout.main_width, layout.preprocessed_width, size.chunks());
            size.constraints += constraints.total_constraints();
            size.openings += num_batched_openings(
                main,
                true,
                fixed,
                true,
                chunks,
                lookups.len(),
                degree,
                openings,
            );
            for words in lookups.iter().flat_map(|lookup| &lookup.elements) {
                size.messages += height;
                size.message_words = size.message_words.max(words.len());
            }
        }
        if size.conjectured_bits() < TARGET {
            return Err(Error::BadInput(format!(
                "the circuit is too large for {TARGET} bits of security"
            )));
        }
        if let Some(root) = commitment {
            let meta = |(matrix_index, (air, &degree_bits)): (usize, (&A, &usize))| {
                let width = BaseAir::<Val<C>>::preprocessed_width(air);
                Some(PreprocessedInstanceMeta { matrix_index, width, degree_bits })
            };
            data.common.preprocessed = Some(GlobalPreprocessed {
                commitment: MerkleCap::new(vec![root]),
                instances: airs.iter().zip(&degree_bits).enumerate().map(meta).collect(),
                matrix_to_instance: (0..airs.len()).collect(),
            });
        }
        Ok(Self { data, degree_bits, size, label: label.into() })
    }

    fn commitment(&self) -> Option<[u8; 32]> {
        self.data.common.preprocessed.as_ref().map(|it| it.commitment.roots()[0])
    }

    fn bits(&self) -> u32 {
        self.size.conjectured_bits()
    }

    fn constraints(&self) -> usize {
        self.size.constraints
    }

    fn prove(
        &self,
        airs: &[A],
        traces: &[RowMajorMatrix<Val<C>>],
        public: &[Vec<Val<C>>],
    ) -> Result<Vec<u8>, Error> {
        let config = C::of(self.size, &self.label, ChaCha20Rng::from_rng(&mut rand::rng()));
        let traces = Vec::from_iter(traces);
        let instances = StarkInstance::new_multiple(airs, &traces, public);
        Ok(encode(&p3_batch_stark::prove_batch(&config, &instances, &self.data).map_err(failed)?))
    }

    fn verify(&self, airs: &[A], public: &[Vec<Val<C>>], bytes: &[u8]) -> bool {
        let check = || {
            let Ok(proof) = decode::<BatchProof<C>>(bytes) else { return false };
            let config = C::of(self.size, &self.label, public_rng());
            let BatchCommitments { main, permutation, quotient_chunks, random } =
                &proof.commitments;
            let caps = [main, quotient_chunks].into_iter().chain(permutation).chain(random);
            // A length has more than one encoding. The proof names its own heights, and the transcript
            // does not take in how many roots a commitment has.
            encode(&proof) == bytes
                && proof.degree_bits == self.degree_bits
                && caps.chain(C::folding_caps(&proof)).all(|cap| cap.num_roots() == 1)
                && p3_batch_stark::verify_batch(&config, airs, &proof, public, &self.data.common)
                    .is_ok()
        };
        // Plonky3 does not promise that a malformed proof never makes it panic.
        catch_unwind(AssertUnwindSafe(check)).unwrap_or(false)
    }
}
