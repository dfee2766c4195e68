//! What `list`, `bench`, `audit` and `certify` need of a hash, whatever its kind.

use std::any::Any;

use hashloom_circuits::internal::Case;
use hashloom_circuits::internal::audit::{Attempt, Scope, audit};
use hashloom_circuits::internal::bench::{Counts, Measurement, Runs, Size};
use hashloom_circuits::internal::certify::{Verdict, certify};
use hashloom_circuits::{Backend, Error, ProverField, Settings};
use hashloom_native::{Instance, internal, with_instance};

use crate::audited;
use crate::certified;
use crate::chain;
use crate::deployments;
use crate::timing::{self, NativeTiming};

/// An entry of the catalogue, without the type of its field.
pub trait Subject: Sync {
    /// The name of the field that it works on.
    fn field_name(&self) -> &'static str;

    /// The words of its state.
    fn width(&self) -> usize;

    /// Whether the backend can run it, if the backend is built.
    fn runs_on(&self, backend: Backend) -> bool {
        backend.supports(self.field_name()) && !backend.is_arithmetic()
    }

    /// Whether it has this layout of a backend that it runs on.
    fn has_layout(&self, _layout: &str) -> bool {
        true
    }

    /// Times it outside any circuit.
    fn time_natively(&self) -> Result<NativeTiming, Error>;

    /// What one more call adds to its chain.
    fn counts(&self, _: Backend, _: &Settings) -> Result<Counts, Error> {
        Err(natively_only())
    }

    /// Proves and verifies a chain of calls.
    fn bench(
        &self,
        _: Backend,
        _: &Settings,
        _: Option<Size>,
        _: Runs,
    ) -> Result<Measurement, Error> {
        Err(natively_only())
    }

    /// Tries forged witnesses.
    fn audit(&self, _: Backend, _: &Settings, _: Scope) -> Result<Vec<Attempt>, Error> {
        Err(natively_only())
    }

    /// Certifies each of its modes.
    fn certify(&self, _: Backend, _: &Settings, _drop_each: bool) -> Result<Vec<Verdict>, Error> {
        Err(natively_only())
    }
}

pub(crate) fn natively_only() -> Error {
    Error::BadInput("no backend has this hash's field: it runs natively only".into())
}

/// The backend over a field, or else an early return. Where this build has no backend for the field,
/// that return is on a constant, so the rest of the function is not compiled.
macro_rules! prover {
    ($field:ident, $backend:expr, $settings:expr) => {{
        let prover = $backend.prover::<$field>($settings)?;
        if $field::IS_NATIVE_ONLY {
            return Err($crate::subject::natively_only());
        }
        prover
    }};
}
pub(crate) use prover;

// Other crates reuse the code of a generic function that is never inlined.
impl<F: ProverField> Subject for Instance<F> {
    fn field_name(&self) -> &'static str {
        F::NAME
    }

    fn width(&self) -> usize {
        self.width()
    }

    #[inline(never)]
    fn runs_on(&self, backend: Backend) -> bool {
        backend.supports(F::NAME) && (!backend.is_arithmetic() || audited::bars(self).is_empty())
    }

    #[inline(never)]
    fn time_natively(&self) -> Result<NativeTiming, Error> {
        timing::bench(self)
    }

    #[inline(never)]
    fn counts(&self, backend: Backend, settings: &Settings) -> Result<Counts, Error> {
        let prover = &*prover!(F, backend, settings);
        chain::of(prover, self)?.counts(prover)
    }

    #[inline(never)]
    fn bench(
        &self,
        backend: Backend,
        settings: &Settings,
        size: Option<Size>,
        runs: Runs,
    ) -> Result<Measurement, Error> {
        let prover = &*prover!(F, backend, settings);
        chain::of(prover, self)?.measure(prover, size, runs)
    }

    #[inline(never)]
    fn audit(
        &self,
        backend: Backend,
        settings: &Settings,
        scope: Scope,
    ) -> Result<Vec<Attempt>, Error> {
        let prover = &*prover!(F, backend, settings);
        audit(prover, &[audited::of_instance(prover, self)?, deployed_cases(self)?].concat(), scope)
    }

    #[inline(never)]
    fn certify(
        &self,
        backend: Backend,
        settings: &Settings,
        drop_each: bool,
    ) -> Result<Vec<Verdict>, Error> {
        let prover = &*prover!(F, backend, settings);
        let mut all = [certified::of_instance(self)?, deployed_cases(self)?].concat();
        let is_usual = backend.usual_layouts().any(|it| it == prover.properties().layout);
        if !is_usual && !audited::bars(self).is_empty() {
            all = vec![certified::joined(&all)?];
        }
        all.iter().map(|case| certify(prover, case, drop_each)).collect()
    }
}

/// A circuit for each convention in which another system uses the instance.
fn deployed_cases<F: ProverField>(instance: &Instance<F>) -> Result<Vec<Case<F>>, Error> {
    // An instance of the user's may have a name of ours, and another shape.
    let is_named = |entry: &internal::Entry| {
        entry.name == instance.name()
            && with_instance!(entry.instance, named => {
                <dyn Any>::downcast_ref(named).is_some_and(|named| instance.shares_permutation(named))
            })
    };
    let rows = deployments::all()
        .filter(|it| it.instance == instance.name() && internal::entries().any(is_named));
    Ok(rows.filter_map(|it| it.call.case(instance).transpose()).collect::<Result<_, _>>()?)
}
