//! Auditing and certifying the gadgets of the trees.

use hashloom_circuits::internal::audit::{self, Attempt, Scope};
use hashloom_circuits::internal::certify::{self, Verdict};
use hashloom_circuits::{Backend, Error, ProverField, Settings};
use hashloom_native::internal::AnyInstance;
use hashloom_native::{Instance, with_instance};

use super::cases::of_instance;
use crate::subject::prover;

/// Tries forged witnesses on each gadget of each tree on this hash.
pub fn audit(
    hash: AnyInstance,
    backend: Backend,
    settings: &Settings,
    scope: Scope,
) -> Result<Vec<Attempt>, Error> {
    fn on<F: ProverField>(
        hash: &Instance<F>,
        backend: Backend,
        settings: &Settings,
        scope: Scope,
    ) -> Result<Vec<Attempt>, Error> {
        audit::audit(&*prover!(F, backend, settings), &of_instance(hash)?, scope)
    }
    with_instance!(hash, hash => on(hash, backend, settings, scope))
}

/// Certifies each gadget of each tree on this hash.
pub fn certify(
    hash: AnyInstance,
    backend: Backend,
    settings: &Settings,
    drop_each: bool,
) -> Result<Vec<Verdict>, Error> {
    fn on<F: ProverField>(
        hash: &Instance<F>,
        backend: Backend,
        settings: &Settings,
        drop_each: bool,
    ) -> Result<Vec<Verdict>, Error> {
        let prover = prover!(F, backend, settings);
        of_instance(hash)?.iter().map(|case| certify::certify(&*prover, case, drop_each)).collect()
    }
    with_instance!(hash, hash => on(hash, backend, settings, drop_each))
}
