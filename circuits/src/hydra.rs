//! Hydra in the catalogue.

use std::hint::black_box;

use hashloom_native::hydra::{Hydra, Key};
use hashloom_native::instances::{self, Provenance};
use hashloom_native::internal::hydra::Stage;
use hashloom_native::{Bls12_381, Bn254, Goldilocks, P127, Pallas};

use crate::Error;
use crate::backend::{Backend, HarnessField, Settings};
use crate::harness::{Attempt, Measurement, Scope, Size};
use crate::native::{NativeTiming, nanoseconds};
use crate::subject::Subject;

/// A named Hydra over any of the fields.
#[derive(Clone, Copy)]
pub(crate) enum AnyHydra {
    Bn254(&'static Hydra<Bn254>),
    Bls12_381(&'static Hydra<Bls12_381>),
    Pallas(&'static Hydra<Pallas>),
    Goldilocks(&'static Hydra<Goldilocks>),
    P127(&'static Hydra<P127>),
}

/// Evaluates `$body` with `$hydra` bound to the `&Hydra<F>` inside an [`AnyHydra`].
macro_rules! with_hydra {
    ($any:expr, $hydra:ident => $body:expr) => {
        match $any {
            $crate::hydra::AnyHydra::Bn254($hydra) => $body,
            $crate::hydra::AnyHydra::Bls12_381($hydra) => $body,
            $crate::hydra::AnyHydra::Pallas($hydra) => $body,
            $crate::hydra::AnyHydra::Goldilocks($hydra) => $body,
            $crate::hydra::AnyHydra::P127($hydra) => $body,
        }
    };
}
pub(crate) use with_hydra;

/// Each named Hydra, with its origin and what its known answers were checked against.
pub(crate) fn all() -> [(AnyHydra, &'static str, Provenance); 7] {
    let designers = |hydra| (hydra, "Hydra, as in the designers' script", Provenance::Authors);
    [
        designers(AnyHydra::Bn254(&instances::HYDRA_BN254_T4)),
        designers(AnyHydra::Bls12_381(&instances::HYDRA_BLS12_381_T4)),
        designers(AnyHydra::Pallas(&instances::HYDRA_PALLAS_T4)),
        designers(AnyHydra::Goldilocks(&instances::HYDRA_GOLDILOCKS_T4)),
        designers(AnyHydra::P127(&instances::HYDRA_P127_T4)),
        (
            AnyHydra::P127(&instances::HYDRA_P127_T4_APPC),
            "Hydra, with the matrices of the paper's Appendix C",
            Provenance::Authors,
        ),
        (
            AnyHydra::Bn254(&instances::HYDRA_BN254_T4_TACEO),
            "Hydra, with the matrices of TACEO's noir-hydra",
            Provenance::Deployment,
        ),
    ]
}

/// The blocks of the long keystream that is timed.
const BLOCKS: u64 = 64;

impl<F: HarnessField> Subject for Hydra<F> {
    fn field(&self) -> &'static str {
        F::NAME
    }

    fn width(&self) -> usize {
        4
    }

    /// A keystream of one block, and each block of a long one.
    fn time_natively(&self) -> Result<NativeTiming, Error> {
        let key = Key::new([F::ONE; 4]);
        let time = |blocks: u64| {
            nanoseconds(|| {
                let words = self.keystream(&key, black_box(F::ONE), [F::ONE; 3], 8 * blocks);
                words.map(|words| words.for_each(|word| _ = black_box(word)))
            })
        };
        let (ns_per_call, ns_per_call_batch) = (time(1)?, time(BLOCKS)? / BLOCKS as f64);
        Ok(NativeTiming { operation: "keystream", ns_per_call, ns_per_call_batch })
    }

    /// A chain of heads, of which a keystream has one for each block.
    fn bench(
        &self,
        backend: Backend,
        settings: &Settings,
        size: Option<Size>,
    ) -> Result<Measurement, Error> {
        let measurement = backend.open(settings)?.bench(self.stage(Stage::Head), size)?;
        Ok(Measurement { operation: Stage::Head.name(), ..measurement })
    }

    fn audit(
        &self,
        backend: Backend,
        settings: &Settings,
        scope: Scope,
    ) -> Result<Vec<Attempt>, Error> {
        let (system, mut attempts) = (backend.open(settings)?, Vec::new());
        for stage in Stage::ALL {
            for attempt in system.audit(self.stage(stage), scope)? {
                let target = format!("the {}, {}", stage.name(), attempt.target);
                attempts.push(Attempt { target, ..attempt });
            }
        }
        Ok(attempts)
    }
}
