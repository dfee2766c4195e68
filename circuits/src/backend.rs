//! The proof systems, behind one interface.

use std::path::PathBuf;

use hashloom_native::{Bls12_381, Bn254, Field, Goldilocks, Instance, P127, Pallas, Vesta};

use crate::Error;
use crate::harness::{Attempt, Counts, Measurement, Runs, Scope, Size};
use crate::statement::Statement;

/// Where a hash can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Backend {
    /// Outside any circuit.
    Native,
    /// halo2_proofs, with IPA commitments.
    Halo2,
    /// halo2-axiom, with KZG commitments on BN254.
    Halo2Kzg,
    /// Plonky2.
    Plonky2,
    /// dusk-plonk, on BLS12-381.
    Dusk,
    /// arkworks' Groth16, on BN254 and BLS12-381.
    Groth16,
}

impl Backend {
    /// Every backend, built or not.
    pub const ALL: &[Self] =
        &[Self::Native, Self::Halo2, Self::Halo2Kzg, Self::Plonky2, Self::Dusk, Self::Groth16];

    /// Its name on the command line, which is also that of its feature.
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Halo2 => "halo2",
            Self::Halo2Kzg => "halo2-kzg",
            Self::Plonky2 => "plonky2",
            Self::Dusk => "dusk",
            Self::Groth16 => "groth16",
        }
    }

    /// Whether it can run hashes over the field of this name.
    pub fn supports(self, field: &str) -> bool {
        match self {
            Self::Native => true,
            Self::Halo2 => ![Goldilocks::NAME, P127::NAME].contains(&field),
            Self::Halo2Kzg => field == Bn254::NAME,
            Self::Plonky2 => field == Goldilocks::NAME,
            Self::Dusk => field == Bls12_381::NAME,
            Self::Groth16 => field == Bls12_381::NAME || field == Bn254::NAME,
        }
    }

    /// Whether it is one of the two that have no lookups, and only an insecure setup.
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Dusk | Self::Groth16)
    }

    pub(crate) fn refuse_proof_files(self) -> Error {
        Error::BadInput(format!(
            "{} has only an insecure setup here, so it serves `bench` and `audit` and no proof \
             files; use halo2",
            self.name()
        ))
    }

    /// Whether this build has it.
    pub fn is_built(self) -> bool {
        match self {
            Self::Native => true,
            Self::Halo2 => cfg!(feature = "halo2"),
            Self::Halo2Kzg => cfg!(feature = "halo2-kzg"),
            Self::Plonky2 => cfg!(feature = "plonky2"),
            Self::Dusk => cfg!(feature = "dusk"),
            Self::Groth16 => cfg!(feature = "groth16"),
        }
    }

    /// Fails, saying how to get it, unless this build has it.
    pub fn check_built(self) -> Result<(), Error> {
        if self.is_built() {
            return Ok(());
        }
        let name = self.name();
        Err(Error::BadInput(format!(
            "this build has no {name} backend: build with `--features {name}`, or `--features full` for all"
        )))
    }

    /// The names of its layouts, the default first.
    pub fn layouts(self) -> &'static [&'static str] {
        match self {
            Self::Native => &[],
            Self::Halo2 | Self::Halo2Kzg => {
                &["balanced", "narrow", "wide", "balanced-16", "narrow-16", "wide-16"]
            }
            Self::Plonky2 => &["gate", "basic"],
            Self::Dusk | Self::Groth16 => &["standard"],
        }
    }

    /// Proves and verifies a chain of the proof system's own Poseidon.
    pub fn baseline(self, settings: &Settings, size: Option<Size>) -> Result<Measurement, Error> {
        self.check_built()?;
        match (self, settings, size) {
            #[cfg(feature = "halo2")]
            (Self::Halo2, ..) => crate::halo2::baseline(size, settings.runs),
            #[cfg(feature = "plonky2")]
            (Self::Plonky2, ..) => crate::plonky2::Plonky2::baseline(settings, size),
            _ => Err(Error::BadInput(format!("{} has no baseline", self.name()))),
        }
    }

    /// Its layouts, without those whose 16-bit table makes every circuit large.
    pub fn usual_layouts(self) -> impl Iterator<Item = &'static str> {
        self.layouts().iter().copied().filter(|name| !name.ends_with("-16"))
    }

    /// The layout of this name, or the default one.
    pub fn layout(self, name: Option<&str>) -> Result<&'static str, Error> {
        let is_meant = |layout: &&str| name.is_none_or(|name| name.eq_ignore_ascii_case(layout));
        self.layouts().iter().copied().find(is_meant).ok_or_else(|| {
            Error::BadInput(match name {
                Some(name) if self != Self::Native => {
                    format!(
                        "{} has no layout \"{name}\"; it has {}",
                        self.name(),
                        self.layouts().join(", ")
                    )
                }
                _ => "the native backend has no circuits; choose halo2 or plonky2".into(),
            })
        })
    }

    /// Like [`open`](Self::open), but it refuses a setup that is not fit for real proofs.
    pub(crate) fn open_for_proofs<F: HarnessField>(
        self,
        settings: &Settings,
    ) -> Result<Box<dyn ProofSystem<F>>, Error> {
        if self.is_arithmetic() {
            return Err(self.refuse_proof_files());
        }
        let system = self.open(settings)?;
        self.check_setup(settings).map(|()| system)
    }

    /// Fails if the setup is not fit for real proofs.
    pub(crate) fn check_setup(self, settings: &Settings) -> Result<(), Error> {
        match (self, &settings.srs) {
            (Self::Halo2Kzg, None) => Err(Error::BadInput(
                "halo2-kzg proofs need a ceremony's reference string: give --srs PATH".into(),
            )),
            (Self::Halo2Kzg, Some(_)) | (_, None) => Ok(()),
            (_, Some(_)) => Err(Error::BadInput(format!("{} takes no --srs", self.name()))),
        }
    }

    /// The proof system over `F`.
    pub fn open<F: HarnessField>(
        self,
        settings: &Settings,
    ) -> Result<Box<dyn ProofSystem<F>>, Error> {
        let layout = self.layout(settings.layout.as_deref())?;
        if !self.supports(F::NAME) {
            let others: Vec<_> = Self::ALL[1..]
                .iter()
                .filter(|other| other.supports(F::NAME))
                .map(|it| it.name())
                .collect();
            return Err(Error::BadInput(format!(
                "{} has no hashes over {}; use {}",
                self.name(),
                F::NAME,
                others.join(" or ")
            )));
        }
        self.check_built()?;
        Ok(F::system(self, layout, settings).expect("the backend is built and supports the field"))
    }
}

/// How a proof system is set up.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The layout's name, unless it is the default.
    pub layout: Option<String>,
    /// A ceremony's reference string, for KZG. Without one, the setup is insecure.
    pub srs: Option<PathBuf>,
    /// Whether benchmarks hide the witness where that is a choice.
    pub zero_knowledge: bool,
    /// How often benchmarks prove.
    pub runs: Runs,
}

impl Settings {
    /// The defaults, in the layout of this name.
    pub fn in_layout(name: &str) -> Self {
        Self { layout: Some(name.into()), ..Self::default() }
    }
}

/// A backend in one layout. The provers are compiled once, behind this trait.
pub trait ProofSystem<F: Field> {
    /// Proves and verifies a chain of calls. Without a size, it fills 2¹⁰ rows or its tables'.
    fn bench(&self, instance: &Instance<F>, size: Option<Size>) -> Result<Measurement, Error>;

    /// What a call of the benchmark's chain costs. Only Halo2 tells that without a proof.
    fn count(&self, _: &Instance<F>) -> Result<Counts, Error> {
        Err(needs_a_proof())
    }

    /// Whether the constraints hold when each list of inputs gives its share of the public words.
    /// Plonky2 cannot tell that without a proof.
    fn check(&self, _: &Instance<F>, _: &Statement, _: &[Vec<F>], _: &[F]) -> Result<bool, Error> {
        Err(needs_a_proof())
    }

    /// Tries forged witnesses. It fails if the honest one is refused, or a real proof of a forged
    /// one verifies.
    fn audit(&self, instance: &Instance<F>, scope: Scope) -> Result<Vec<Attempt>, Error>;

    /// A proof that `inputs` give `public`.
    fn prove(
        &self,
        instance: &Instance<F>,
        statement: &Statement,
        inputs: &[F],
        public: &[F],
    ) -> Result<Vec<u8>, Error>;

    /// Whether `proof` shows that some inputs give `public`, which has the statement's length.
    fn verify(
        &self,
        instance: &Instance<F>,
        statement: &Statement,
        public: &[F],
        proof: &[u8],
    ) -> Result<bool, Error>;
}

pub(crate) fn needs_a_proof() -> Error {
    Error::BadInput("this backend tells that only with a proof".into())
}

/// A field that has proof systems.
pub trait HarnessField: Field {
    /// The backend over this field, if it is built.
    fn system(
        backend: Backend,
        layout: &'static str,
        settings: &Settings,
    ) -> Option<Box<dyn ProofSystem<Self>>>;
}

macro_rules! systems {
    ($field:ty: $($feature:literal $backend:ident => $system:ty),+) => {
        impl HarnessField for $field {
            #[allow(unused_variables, reason = "a build may have no backend for the field")]
            fn system(backend: Backend, layout: &'static str, settings: &Settings) -> Option<Box<dyn ProofSystem<Self>>> {
                match backend {
                    $(#[cfg(feature = $feature)]
                    Backend::$backend => Some(Box::new(<$system>::new(layout, settings)?)),)+
                    _ => None,
                }
            }
        }
    };
}

systems!(Pallas: "halo2" Halo2 => crate::halo2::Halo2<halo2_proofs::pasta::Fp>);
systems!(Vesta: "halo2" Halo2 => crate::halo2::Halo2<halo2_proofs::pasta::Fq>);
systems!(Bls12_381:
    "halo2" Halo2 => crate::halo2::Halo2<hashloom_gadgets::halo2::curves::Bls12_381Scalar>,
    "dusk" Dusk => crate::arithmetic::Harness<crate::dusk::Dusk>,
    "groth16" Groth16 => crate::arithmetic::Harness<crate::groth16::OnBls12_381>
);
systems!(Bn254:
    "halo2" Halo2 => crate::halo2::Halo2<hashloom_gadgets::halo2::curves::Bn254Scalar>,
    "halo2-kzg" Halo2Kzg => crate::halo2_kzg::Halo2<halo2_axiom::halo2curves::bn256::Fr>,
    "groth16" Groth16 => crate::arithmetic::Harness<crate::groth16::OnBn254>
);
systems!(Goldilocks: "plonky2" Plonky2 => crate::plonky2::Plonky2);

/// It runs natively only.
impl HarnessField for P127 {
    fn system(_: Backend, _: &'static str, _: &Settings) -> Option<Box<dyn ProofSystem<Self>>> {
        None
    }
}
