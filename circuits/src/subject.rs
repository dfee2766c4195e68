//! What `list`, `bench` and `audit` need of a hash, whatever its kind.

use hashloom_native::Instance;
use hashloom_native::internal::Op;

use crate::Error;
use crate::backend::{Backend, HarnessField, Settings};
use crate::harness::{Attempt, Measurement, Scope, Size};
use crate::native::{self, NativeTiming};

pub(crate) trait Subject: Sync {
    /// The name of the field that it works on.
    fn field(&self) -> &'static str;

    /// The words of its state.
    fn width(&self) -> usize;

    fn runs_on(&self, backend: Backend) -> bool {
        backend.supports(self.field()) && !backend.is_arithmetic()
    }

    /// Whether it has this layout of a backend that it runs on.
    fn has_layout(&self, _layout: &str) -> bool {
        true
    }

    fn time_natively(&self) -> Result<NativeTiming, Error>;

    fn bench(
        &self,
        backend: Backend,
        settings: &Settings,
        size: Option<Size>,
    ) -> Result<Measurement, Error>;

    fn audit(
        &self,
        backend: Backend,
        settings: &Settings,
        scope: Scope,
    ) -> Result<Vec<Attempt>, Error>;
}

impl<F: HarnessField> Subject for Instance<F> {
    fn field(&self) -> &'static str {
        F::NAME
    }

    fn width(&self) -> usize {
        self.width()
    }

    fn runs_on(&self, backend: Backend) -> bool {
        let has_bars = || self.trace(None).ops.iter().any(|op| matches!(op, Op::Bar(..)));
        backend.supports(F::NAME) && !(backend.is_arithmetic() && has_bars())
    }

    fn time_natively(&self) -> Result<NativeTiming, Error> {
        native::bench(self)
    }

    fn bench(
        &self,
        backend: Backend,
        settings: &Settings,
        size: Option<Size>,
    ) -> Result<Measurement, Error> {
        backend.open(settings)?.bench(self, size)
    }

    fn audit(
        &self,
        backend: Backend,
        settings: &Settings,
        scope: Scope,
    ) -> Result<Vec<Attempt>, Error> {
        backend.open(settings)?.audit(self, scope)
    }
}
