//! Plonky3's hiding commitments, made safe for a batch of tables.
//!
//! The prover extends the tables' quotients in parallel. `HidingFriPcs` holds a spin lock on its
//! generator through that work, which is itself parallel. So a thread that waits there can take on
//! another table, and then spin on its own lock for ever. A clone has a generator of its own.

use p3_commit::{
    CommitmentOpening, OpenedValues, OpeningRequest, Pcs, PeriodicLdeTable, UnivariateStarkPcs, Val,
};
use p3_field::ExtensionField;
use p3_matrix::dense::RowMajorMatrix;

/// Extends each quotient on a clone, and is otherwise the same.
#[derive(Clone, Debug)]
pub struct Forking<P>(pub(super) P);

type Matrix<D> = RowMajorMatrix<Val<D>>;

macro_rules! forward {
    ($(fn $name:ident$(<$life:lifetime>)?($($argument:ident: $type:ty),*) -> $result:ty;)+) => {$(
        fn $name$(<$life>)?(&self, $($argument: $type),*) -> $result {
            self.0.$name($($argument),*)
        }
    )+};
}

type Made<P, E, C, T> = Result<T, <P as Pcs<E, C>>::ProverError>;
type Committed<P, E, C> = (<P as Pcs<E, C>>::Commitment, <P as Pcs<E, C>>::ProverData);
type Opened<P, E, C> = Made<P, E, C, (OpenedValues<E>, <P as Pcs<E, C>>::Proof)>;

impl<P: Pcs<E, C>, E: ExtensionField<Val<P::Domain>>, C> Pcs<E, C> for Forking<P> {
    type Domain = P::Domain;
    type Commitment = P::Commitment;
    type ProverData = P::ProverData;
    type Proof = P::Proof;
    type Error = P::Error;
    type ProverError = P::ProverError;

    forward! {
        fn natural_domain_for_degree(degree: usize) -> P::Domain;
        fn commit(all: impl IntoIterator<Item = (P::Domain, Matrix<P::Domain>)>)
            -> Made<P, E, C, Committed<P, E, C>>;
        fn open(rounds: Vec<OpeningRequest<'_, P::ProverData, E>>, challenger: &mut C)
            -> Opened<P, E, C>;
        fn verify(
            rounds: Vec<CommitmentOpening<E, P::Commitment, P::Domain>>,
            proof: &P::Proof,
            challenger: &mut C
        ) -> Result<(), P::Error>;
    }
}

impl<P, E, C> UnivariateStarkPcs<E, C> for Forking<P>
where
    P: UnivariateStarkPcs<E, C> + Clone,
    E: ExtensionField<Val<P::Domain>>,
{
    type EvaluationsOnDomain<'a> = P::EvaluationsOnDomain<'a>;

    const ZK: bool = P::ZK;

    fn get_quotient_ldes(
        &self,
        chunks: impl IntoIterator<Item = (P::Domain, Matrix<P::Domain>)>,
        count: usize,
    ) -> Made<P, E, C, Vec<Matrix<P::Domain>>> {
        self.0.clone().get_quotient_ldes(chunks, count)
    }

    forward! {
        fn log_max_trace_height() -> usize;
        fn log_min_trace_height() -> usize;
        fn commit_preprocessing(all: impl IntoIterator<Item = (P::Domain, Matrix<P::Domain>)>)
            -> Made<P, E, C, Committed<P, E, C>>;
        fn commit_ldes(all: Vec<Matrix<P::Domain>>) -> Made<P, E, C, Committed<P, E, C>>;
        fn get_evaluations_on_domain<'a>(data: &'a P::ProverData, at: usize, domain: P::Domain)
            -> P::EvaluationsOnDomain<'a>;
        fn get_evaluations_on_domain_no_random<'a>(
            data: &'a P::ProverData,
            at: usize,
            domain: P::Domain
        ) -> P::EvaluationsOnDomain<'a>;
        fn open_with_preprocessing(
            rounds: Vec<OpeningRequest<'_, P::ProverData, E>>,
            challenger: &mut C,
            preprocessed: Option<usize>
        ) -> Opened<P, E, C>;
        fn verify_with_preprocessing(
            rounds: Vec<CommitmentOpening<E, P::Commitment, P::Domain>>,
            proof: &P::Proof,
            challenger: &mut C,
            preprocessed: Option<usize>
        ) -> Result<(), P::Error>;
        fn get_opt_randomization_poly_commitment(domains: impl IntoIterator<Item = P::Domain>)
            -> Made<P, E, C, Option<Committed<P, E, C>>>;
        fn build_periodic_lde_table(
            columns: &[Vec<Val<P::Domain>>],
            trace: P::Domain,
            quotient: P::Domain
        ) -> PeriodicLdeTable<Val<P::Domain>>;
    }
}
