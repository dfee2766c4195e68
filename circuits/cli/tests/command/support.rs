//! Short ways to drive the harness.

use hashloom_catalogue::statement::Statement;
use hashloom_catalogue::subject::Subject;
use hashloom_circuits::internal::audit::{Attempt, Scope, check_honest};
use hashloom_circuits::internal::bench::{Runs, Size};
use hashloom_circuits::internal::prover::Prover;
use hashloom_circuits::{Backend, Error, Measurement, ProverField, Settings};
use hashloom_native::internal::{Entry, entries};
use hashloom_native::{Field, Instance};
use sha2::{Digest, Sha256};

#[track_caller]
pub(crate) fn assert_fails<T>(result: Result<T, Error>, cause: &str) {
    let message = result.map(drop).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// The content of a file with a checksum, after a change by someone who then corrects that.
pub(crate) fn tampered(file: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = file[..file.len() - 32].to_vec();
    change(&mut bytes);
    bytes.extend(Sha256::digest(&bytes));
    bytes
}

pub(crate) fn settings(layout: &str) -> Settings {
    Settings::default().with_layout(layout).with_zero_knowledge(false).with_insecure_setup()
}

pub(crate) fn prover<F: ProverField>(backend: Backend, layout: &str) -> Box<dyn Prover<F>> {
    backend.prover(&settings(layout)).unwrap()
}

/// The backends of this build that have the field.
pub(crate) fn backends<F: Field>() -> impl Iterator<Item = Backend> {
    Backend::ALL[1..].iter().copied().filter(|it| it.is_built() && it.supports(F::NAME))
}

pub(crate) fn audit(
    subject: &dyn Subject,
    backend: Backend,
    layout: &str,
    scope: Scope,
) -> Result<Vec<Attempt>, Error> {
    subject.audit(backend, &settings(layout), scope)
}

pub(crate) fn bench(
    subject: &dyn Subject,
    backend: Backend,
    layout: &str,
    size: Size,
) -> Measurement {
    subject.bench(backend, &settings(layout), Some(size), Runs::One).unwrap()
}

/// Checks that each input gives its output under the prover's constraints, and that those refuse
/// another output.
pub(crate) fn assert_known<F: Field>(
    prover: &dyn Prover<F>,
    (instance, statement): (&Instance<F>, Statement),
    known: impl IntoIterator<Item = (Vec<F>, Vec<F>)>,
) {
    let circuit = prover.compile(statement.netlist(instance).unwrap(), None).unwrap();
    for (input, output) in known {
        let view = circuit.view(&input).unwrap();
        let constraints = view.constraints();
        if let Err(error) = check_honest(constraints, &output) {
            panic!("{instance:?}, {statement:?}, {:?}: {error}", prover.properties());
        }
        let mut wrong = constraints.witness().to_vec();
        wrong[constraints.public()[0]] += F::ONE;
        assert!(!constraints.violations(&wrong).is_empty(), "{instance:?}: a wrong output passes");
    }
}

/// The named permutations that the tests run in circuits.
pub(crate) fn in_circuits() -> impl Iterator<Item = &'static Entry> {
    entries().filter(|entry| hashloom_vectors::runs_in_circuits(entry.name))
}
