//! Grøstl in the catalogue. It hashes bytes, so each backend runs it over a field of its own choice.

use std::hint::black_box;

use hashloom_circuits::internal::audit::{Attempt, Scope, audit};
use hashloom_circuits::internal::bench::{Counts, Measurement, Runs, Size};
use hashloom_circuits::internal::certify::{Verdict, certify};
use hashloom_circuits::{Backend, Error, Settings};
use hashloom_native::groestl::{self, Hasher, Size as DigestSize};
use hashloom_native::internal::{Provenance, Security};

use crate::audited;
use crate::chain;
use crate::subject::Subject;
use crate::timing::{self, NativeTiming};

/// The named sizes, in bits.
pub const NAMED: &[(&str, usize, Provenance, Security)] = &[
    ("groestl-8", 8, Provenance::Deployment, Security::ComparisonOnly),
    ("groestl-160", 160, Provenance::Deployment, Security::NoKnownAttack),
    ("groestl-224", 224, Provenance::Authors, Security::NoKnownAttack),
    ("groestl-256", 256, Provenance::Authors, Security::NoKnownAttack),
    ("groestl-264", 264, Provenance::Deployment, Security::NoKnownAttack),
    ("groestl-384", 384, Provenance::Authors, Security::NoKnownAttack),
    ("groestl-512", 512, Provenance::Authors, Security::NoKnownAttack),
];

/// Whose function each size is.
pub const ORIGIN: &str = "the SHA-3 submission, version 2.0.1";

/// Evaluates `$body` with `$field` as the field over which `$backend` runs Grøstl.
macro_rules! with_groestl_field {
    ($backend:expr, $field:ident => $body:expr) => {
        match $backend {
            Backend::Halo2Kzg => {
                type $field = hashloom_native::Bn254;
                $body
            }
            Backend::Plonky2 => {
                type $field = hashloom_native::Goldilocks;
                $body
            }
            _ => {
                type $field = hashloom_native::Pallas;
                $body
            }
        }
    };
}
pub(crate) use with_groestl_field;

/// Fails unless the backend has Grøstl in the layout that `settings` name.
pub(crate) fn check_layout(backend: Backend, settings: &Settings) -> Result<(), Error> {
    let layout = backend.layout(settings.layout())?;
    match has_layout(layout) {
        true => Ok(()),
        false => {
            Err(Error::BadInput(format!("Grøstl has no {layout} layout on {}", backend.name())))
        }
    }
}

fn has_layout(layout: &str) -> bool {
    matches!(layout, "narrow" | "balanced" | "wide" | "compact" | "gate" | "gate-monolith")
}

/// Replaces the first half of `state` by its compression with the second half.
fn compress_in_place(state: &mut [u8]) -> Result<(), Error> {
    let (chaining, block) = state.split_at_mut(state.len() / 2);
    Ok(groestl::compress(chaining, block)?)
}

impl Subject for DigestSize {
    fn field_name(&self) -> &'static str {
        "bytes"
    }

    fn width(&self) -> usize {
        self.block_bytes()
    }

    fn runs_on(&self, backend: Backend) -> bool {
        [Backend::Native, Backend::Halo2, Backend::Halo2Kzg, Backend::Plonky2].contains(&backend)
    }

    fn has_layout(&self, layout: &str) -> bool {
        has_layout(layout)
    }

    /// A batch is the blocks of one message.
    fn time_natively(&self) -> Result<NativeTiming, Error> {
        let (mut state, mut hasher) = (vec![0; 2 * self.block_bytes()], Hasher::new(*self));
        let blocks = vec![0; timing::BATCH * self.block_bytes()];
        let batch = || {
            black_box(&mut hasher).update(black_box(&blocks));
            Ok(())
        };
        timing::time("compress", || compress_in_place(black_box(&mut state)), batch)
    }

    fn counts(&self, backend: Backend, settings: &Settings) -> Result<Counts, Error> {
        check_layout(backend, settings)?;
        with_groestl_field!(backend, F => chain::of_groestl::<F>(*self).counts(&*backend.prover(settings)?))
    }

    fn bench(
        &self,
        backend: Backend,
        settings: &Settings,
        size: Option<Size>,
        runs: Runs,
    ) -> Result<Measurement, Error> {
        check_layout(backend, settings)?;
        with_groestl_field!(backend, F => {
            chain::of_groestl::<F>(*self).measure(&*backend.prover(settings)?, size, runs)
        })
    }

    fn audit(
        &self,
        backend: Backend,
        settings: &Settings,
        scope: Scope,
    ) -> Result<Vec<Attempt>, Error> {
        check_layout(backend, settings)?;
        with_groestl_field!(backend, F => {
            audit(&*backend.prover::<F>(settings)?, &audited::of_groestl(*self)?, scope)
        })
    }

    fn certify(
        &self,
        backend: Backend,
        settings: &Settings,
        drop_each: bool,
    ) -> Result<Vec<Verdict>, Error> {
        check_layout(backend, settings)?;
        with_groestl_field!(backend, F => {
            let prover = &*backend.prover::<F>(settings)?;
            audited::of_groestl(*self)?.iter().map(|case| certify(prover, case, drop_each)).collect()
        })
    }
}
