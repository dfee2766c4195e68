//! The AIRs in a user's own prover.

use hashloom_circuits::internal::plonky3::{Batch, Keys, Stark, StarkField};
use hashloom_gadgets::plonky3::{HashAir, HashBus, Plonky3Field, Table};
use hashloom_native::instances::*;
use hashloom_native::{Goldilocks, Instance};
use hashloom_vectors::cases;
use p3_air::{Air, BaseAir, WindowAccess, check_all_constraints};
use p3_lookup::InteractionBuilder;
use p3_matrix::dense::RowMajorMatrix;

type Val = <Goldilocks as Plonky3Field>::Val;

fn lift<F: Plonky3Field>(words: &[F]) -> Vec<F::Val> {
    words.iter().map(|word| word.to_plonky3()).collect()
}

#[test]
fn a_trace_has_the_known_answers_and_no_cell_of_it_can_change() {
    fn check<F: Plonky3Field>(hash: &Instance<F>, columns: usize) {
        let (air, known) = (HashAir::new(hash).unwrap(), cases::<F>(hash.name(), "permute"));
        assert_eq!(air.width(), columns, "{hash:?}");
        let trace =
            air.trace(&Vec::from_iter(known.iter().flat_map(|it| lift(&it.input)))).unwrap();
        let holds = |trace: &_| check_all_constraints(&air, trace, &[], None).is_ok();
        assert!(holds(&trace), "{hash:?}");
        for (case, row) in known.iter().zip(trace.values.chunks(columns)) {
            assert_eq!(Vec::from_iter(air.outputs().iter().map(|&at| row[at])), lift(&case.output));
        }
        for column in 0..columns {
            let mut row = RowMajorMatrix::new_row(trace.values[..columns].to_vec());
            row.values[column] += F::ONE.to_plonky3();
            assert!(!holds(&row), "{hash:?}, column {column}");
        }
        assert!(air.trace(&trace.values[..hash.width() + 1]).is_err());
    }
    // p3-poseidon2-air has as many columns in the first three.
    check(&POSEIDON2_KOALABEAR_T16, 164);
    check(&POSEIDON2_BABYBEAR_T16, 298);
    check(&POSEIDON2_PLONKY3_GOLDILOCKS_T12, 248);
    check(&RPO_GOLDILOCKS_T12, 264);
    check(&RESCUE_PRIME_GOLDILOCKS_T8, 208);
    check(&ANEMOI_GOLDILOCKS_T8, 144);
    check(&GRIFFIN_GOLDILOCKS_T8, 90);
    check(&ARION_GOLDILOCKS_T12, 352);
}

#[test]
fn an_air_is_refused_where_it_would_not_hold_the_lookups() {
    let cause = HashAir::new(&MONOLITH_GOLDILOCKS_T8).unwrap_err().to_string();
    assert!(cause.contains("use `HashBus`"), "{cause}");
    assert!(HashBus::new(&MONOLITH_GOLDILOCKS_T8, "hashloom/chi").is_err());
}

/// A user's table, each row of which is a call, or one of ours.
#[derive(Clone)]
enum Either {
    Caller(usize),
    Ours(Table<Goldilocks>),
}

impl BaseAir<Val> for Either {
    fn width(&self) -> usize {
        match self {
            Self::Caller(words) => *words,
            Self::Ours(table) => table.width(),
        }
    }

    fn preprocessed_width(&self) -> usize {
        if let Self::Ours(table) = self { table.preprocessed_width() } else { 0 }
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<Val>> {
        if let Self::Ours(table) = self { table.preprocessed_trace() } else { None }
    }
}

impl<AB: InteractionBuilder<F = Val>> Air<AB> for Either {
    fn eval(&self, builder: &mut AB) {
        match self {
            Self::Caller(_) => {
                builder.push_interaction("calls", builder.main().current_slice().to_vec(), 1)
            }
            Self::Ours(table) => table.eval(builder),
        }
    }
}

#[test]
fn a_bus_answers_a_true_call_and_no_other() {
    for hash in [&MONOLITH_GOLDILOCKS_T12, &TIP5_GOLDILOCKS_T16, &RPO_GOLDILOCKS_T12] {
        let (bus, words) = (HashBus::new(hash, "calls").unwrap(), 2 * hash.width());
        let known =
            Vec::from_iter(cases::<Goldilocks>(hash.name(), "permute").into_iter().cycle().take(8));
        let mut traces =
            bus.traces(&Vec::from_iter(known.iter().flat_map(|it| lift(&it.input)))).unwrap();
        let calls = known.iter().flat_map(|it| [lift(&it.input), lift(&it.output)].concat());
        traces.push(RowMajorMatrix::new(calls.collect(), words));
        let ours = bus.airs().iter().cloned().map(Either::Ours);
        let airs = &Vec::from_iter(ours.chain([Either::Caller(words)]))[..];

        let log_heights =
            &Vec::from_iter(traces.iter().map(|it| (it.values.len() / it.width).ilog2() as u8));
        let batch = Batch { airs, log_heights, label: &[], commitment: None };
        let keys = Keys::<<Goldilocks as StarkField>::Plain>::setup(batch).unwrap();
        let public = &vec![Vec::new(); airs.len()];
        let holds =
            |traces: &[_]| keys.verify(airs, public, &keys.prove(airs, traces, public).unwrap());
        assert!(holds(&traces), "{hash:?}");
        traces[airs.len() - 1].values[words - 1] += Val::new(1);
        assert!(!holds(&traces), "{hash:?}");
    }
}
