//! What the tests drive. **This module may change in any release.**

use hashloom_native::Field;

pub use crate::harness::audit::{Attempt, Scope, audit, check_honest};
pub use crate::harness::bench::{Counts, Runs, Size};
pub use crate::harness::cases::Case;
pub use crate::harness::certify::{Verdict, certify};
pub use crate::harness::prover::{Compiled, KeyPair, Properties, Prover, View};
pub use crate::harness::statement::{Statement, evaluate};
pub use crate::harness::trees::{AnyKind, AnyTree, Subjects, cases as tree_cases};
pub use crate::io::proof_file::Step;
pub use crate::registry::subject::Subject;
use crate::{Backend, Error, Measurement, ProofSystem, Settings};

/// The backend behind a proof system.
pub fn prover<F: Field>(system: ProofSystem<F>) -> Box<dyn Prover<F>> {
    system.prover
}

/// Proves and verifies a chain of the backend's own Poseidon, once.
pub fn baseline(backend: Backend, settings: &Settings, size: Size) -> Result<Measurement, Error> {
    backend.baseline(settings, Some(size), Runs::One)
}
