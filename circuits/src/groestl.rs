//! Grøstl in the harness. It hashes bytes, so each backend runs it over a field of its own choice.

use std::hint::black_box;

use hashloom_native::groestl::{self, Hasher, Size as DigestSize};
use hashloom_native::instances::{Provenance, Security};

use crate::Error;
use crate::backend::{Backend, Settings, needs_a_proof};
use crate::harness::{Attempt, Counts, Measurement, Scope, Size};
use crate::native::{self, NativeTiming};
use crate::subject::Subject;

/// The named sizes, in bits.
pub(crate) const NAMED: &[(&str, usize, Provenance, Security)] = &[
    ("groestl-8", 8, Provenance::Deployment, Security::ComparisonOnly),
    ("groestl-160", 160, Provenance::Deployment, Security::NoKnownAttack),
    ("groestl-224", 224, Provenance::Authors, Security::NoKnownAttack),
    ("groestl-256", 256, Provenance::Authors, Security::NoKnownAttack),
    ("groestl-264", 264, Provenance::Deployment, Security::NoKnownAttack),
    ("groestl-384", 384, Provenance::Authors, Security::NoKnownAttack),
    ("groestl-512", 512, Provenance::Authors, Security::NoKnownAttack),
];

pub(crate) const ORIGIN: &str = "the SHA-3 submission, version 2.0.1";

/// The message of an audit. Its zeros reach the first S-boxes of P unchanged.
pub(crate) const AUDITED_MESSAGE: &[u8] = b"\0\0\0\0\0\0\0\0hashloom\xff";

/// A backend in one layout.
pub trait GroestlSystem {
    /// Proves and verifies a chain of compressions.
    fn bench(&self, digest: DigestSize, size: Option<Size>) -> Result<Measurement, Error>;

    /// What one of those compressions costs. Only Halo2 tells that without a proof.
    fn count(&self, _: DigestSize) -> Result<Counts, Error> {
        Err(needs_a_proof())
    }

    /// Tries forged witnesses of a padded hash.
    fn audit(&self, digest: DigestSize, scope: Scope) -> Result<Vec<Attempt>, Error>;

    /// A proof of knowledge of `message`. Its length and its digest are public.
    fn prove(&self, digest: DigestSize, message: &[u8]) -> Result<Vec<u8>, Error>;

    /// Whether `proof` shows that some message of this length has the digest `public`.
    fn verify(&self, length: usize, public: &[u8], proof: &[u8]) -> Result<bool, Error>;
}

/// The backend for Grøstl. On `halo2` its field is that of Pallas.
pub fn open(backend: Backend, settings: &Settings) -> Result<Box<dyn GroestlSystem>, Error> {
    let layout = backend.layout(settings.layout.as_deref())?;
    backend.check_built()?;
    let system: Option<Box<dyn GroestlSystem>> = match backend {
        _ if !has_layout(layout) => None,
        #[cfg(feature = "halo2")]
        Backend::Halo2 => crate::halo2::Halo2::<halo2_proofs::pasta::Fp>::new(layout, settings)
            .map(|system| Box::new(system) as _),
        #[cfg(feature = "halo2-kzg")]
        Backend::Halo2Kzg => {
            crate::halo2_kzg::Halo2::<halo2_axiom::halo2curves::bn256::Fr>::new(layout, settings)
                .map(|system| Box::new(system) as _)
        }
        #[cfg(feature = "plonky2")]
        Backend::Plonky2 => {
            crate::plonky2::Plonky2::new(layout, settings).map(|system| Box::new(system) as _)
        }
        _ => None,
    };
    system.ok_or_else(|| {
        Error::BadInput(format!("Grøstl has no {layout} layout on {}", backend.name()))
    })
}

fn has_layout(layout: &str) -> bool {
    matches!(layout, "narrow" | "balanced" | "wide" | "gate")
}

/// The size that a digest has.
pub(crate) fn size_of_digest(digest: &[u8]) -> Result<DigestSize, Error> {
    Ok(DigestSize::new(8 * digest.len())?)
}

/// Replaces the first half of `state` by its compression with the second half.
pub(crate) fn compress_in_place(state: &mut [u8]) -> Result<(), Error> {
    let (chaining, block) = state.split_at_mut(state.len() / 2);
    Ok(groestl::compress(chaining, block)?)
}

impl Subject for DigestSize {
    fn field(&self) -> &'static str {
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
        let blocks = vec![0; native::BATCH * self.block_bytes()];
        let batch = || {
            black_box(&mut hasher).update(black_box(&blocks));
            Ok(())
        };
        native::time("compress", || compress_in_place(black_box(&mut state)), batch)
    }

    fn bench(
        &self,
        backend: Backend,
        settings: &Settings,
        size: Option<Size>,
    ) -> Result<Measurement, Error> {
        open(backend, settings)?.bench(*self, size)
    }

    fn audit(
        &self,
        backend: Backend,
        settings: &Settings,
        scope: Scope,
    ) -> Result<Vec<Attempt>, Error> {
        open(backend, settings)?.audit(*self, scope)
    }
}
