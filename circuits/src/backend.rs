//! The one list of backends.

use hashloom_native::{
    BabyBear, Bls12_377, Bls12_381, Bn254, Field, Goldilocks, KoalaBear, Mersenne31, P127, Pallas,
    Stark252, Vesta,
};

use crate::Error;
use crate::prover::Prover;
use crate::settings::Settings;
use crate::system::ProofSystem;

/// Where a hash can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Backend {
    /// Outside any circuit.
    Native,
    /// Halo2 with IPA commitments, through zakura-halo2-proofs. Beyond the Pasta curves it needs the
    /// feature `halo2-curves`.
    Halo2,
    /// halo2-axiom, with KZG commitments on BN254.
    Halo2Kzg,
    /// Plonky2.
    Plonky2,
    /// dusk-plonk, on BLS12-381.
    Dusk,
    /// arkworks' Groth16, on BN254 and BLS12-381.
    Groth16,
    /// Plonky3, on Goldilocks, KoalaBear and BabyBear.
    Plonky3,
}

impl Backend {
    /// Every backend, built or not.
    pub const ALL: &[Self] = &[
        Self::Native,
        Self::Halo2,
        Self::Halo2Kzg,
        Self::Plonky2,
        Self::Plonky3,
        Self::Dusk,
        Self::Groth16,
    ];

    /// Its name on the command line, which is also that of its feature.
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Halo2 => "halo2",
            Self::Halo2Kzg => "halo2-kzg",
            Self::Plonky2 => "plonky2",
            Self::Plonky3 => "plonky3",
            Self::Dusk => "dusk",
            Self::Groth16 => "groth16",
        }
    }

    /// Whether it can run hashes over the field whose [`Field::NAME`] this is.
    pub fn supports(self, field: &str) -> bool {
        match self {
            Self::Native => true,
            Self::Halo2 => {
                [Pallas::NAME, Vesta::NAME, Bn254::NAME, Bls12_381::NAME].contains(&field)
            }
            Self::Halo2Kzg => field == Bn254::NAME,
            Self::Plonky2 => field == Goldilocks::NAME,
            Self::Plonky3 => [Goldilocks::NAME, KoalaBear::NAME, BabyBear::NAME].contains(&field),
            Self::Dusk => field == Bls12_381::NAME,
            Self::Groth16 => field == Bls12_381::NAME || field == Bn254::NAME,
        }
    }

    /// Whether it is one of the two that have no lookups, and that benchmarks give an insecure setup.
    #[doc(hidden)]
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Dusk | Self::Groth16)
    }

    /// Whether this build has it.
    pub fn is_built(self) -> bool {
        match self {
            Self::Native => true,
            Self::Halo2 => cfg!(feature = "halo2"),
            Self::Halo2Kzg => cfg!(feature = "halo2-kzg"),
            Self::Plonky2 => cfg!(feature = "plonky2"),
            Self::Plonky3 => cfg!(feature = "plonky3"),
            Self::Dusk => cfg!(feature = "dusk"),
            Self::Groth16 => cfg!(feature = "groth16"),
        }
    }

    /// Fails, saying how to get it, unless this build has it.
    #[doc(hidden)]
    pub fn check_built(self) -> Result<(), Error> {
        if self.is_built() {
            return Ok(());
        }
        let name = self.name();
        Err(Error::BadInput(format!(
            "this build has no {name} backend: build with `--features {name}`, or `--features full` for all"
        )))
    }

    /// Fails unless it can make and check proofs for a contract.
    pub(crate) fn check_evm(self) -> Result<(), Error> {
        Err(Error::BadInput(match self {
            Self::Halo2Kzg if cfg!(feature = "evm") => return Ok(()),
            Self::Halo2Kzg => {
                "this build has no proofs for contracts: build with `--features evm`".into()
            }
            _ => format!("{} has no proofs for contracts; use halo2-kzg", self.name()),
        }))
    }

    /// The names of its layouts, the default first.
    pub fn layouts(self) -> &'static [&'static str] {
        match self {
            Self::Native => &[],
            Self::Halo2 | Self::Halo2Kzg => &[
                "balanced",
                "narrow",
                "wide",
                "balanced-16",
                "narrow-16",
                "wide-16",
                "compact",
                "packed",
            ],
            Self::Plonky2 => &["gate", "basic", "gate-monolith"],
            Self::Plonky3 | Self::Dusk | Self::Groth16 => &["standard"],
        }
    }

    /// The prover with the proof system's own Poseidon in place of our gadgets. `F` is the field of that.
    #[doc(hidden)]
    pub fn baseline<F: ProverField>(
        self,
        settings: &Settings,
    ) -> Result<Box<dyn Prover<F>>, Error> {
        self.check_built()?;
        let layout = match self {
            Self::Halo2 if cfg!(feature = "halo2-baseline") => Some("pow5"),
            Self::Halo2Kzg if cfg!(feature = "halo2-kzg-baseline") => Some("halo2-base"),
            Self::Plonky2 => Some("stock"),
            _ => None,
        };
        let prover = layout.and_then(|layout| F::prover(self, layout, settings));
        prover.ok_or_else(|| Error::BadInput(format!("{} has no baseline", self.name())))
    }

    /// Its layouts, without those whose 16-bit table makes every circuit large, and the one that
    /// differs only in the proof system's own hash.
    #[doc(hidden)]
    pub fn usual_layouts(self) -> impl Iterator<Item = &'static str> {
        self.layouts().iter().copied().filter(|name| !name.contains('-'))
    }

    /// The layout of this name, or the default one.
    #[doc(hidden)]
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

    /// The backend over the field `F`.
    ///
    /// # Errors
    /// It fails if this build lacks the backend, or if the backend lacks the field or the layout.
    pub fn open<F: ProverField>(self, settings: &Settings) -> Result<ProofSystem<F>, Error> {
        Ok(ProofSystem { prover: self.prover(settings)?, settings: settings.clone() })
    }

    #[doc(hidden)]
    pub fn prover<F: ProverField>(self, settings: &Settings) -> Result<Box<dyn Prover<F>>, Error> {
        if settings.evm {
            self.check_evm()?;
        }
        let layout = self.layout(settings.layout.as_deref())?;
        if !self.supports(F::NAME) {
            let others: Vec<_> = Self::ALL[1..]
                .iter()
                .filter(|other| other.supports(F::NAME))
                .map(|it| it.name())
                .collect();
            let (name, field) = (self.name(), F::NAME);
            return Err(Error::BadInput(match others[..] {
                [] => format!("no backend has hashes over {field}: they run natively only"),
                _ => format!("{name} has no hashes over {field}; use {}", others.join(" or ")),
            }));
        }
        self.check_built()?;
        F::prover(self, layout, settings).ok_or_else(|| {
            let field = F::NAME;
            Error::BadInput(format!(
                "this build has no halo2 on {field}: build with `--features halo2-curves`"
            ))
        })
    }
}

mod sealed {
    use super::{Backend, Field, Prover, Settings};

    pub trait Provers: Field {
        /// Whether no backend of this build has this field. Generic code that returns on this is not compiled.
        const IS_NATIVE_ONLY: bool = true;

        /// The backend over this field, if it is built.
        fn prover(_: Backend, _: &'static str, _: &Settings) -> Option<Box<dyn Prover<Self>>> {
            None
        }
    }
}
use self::sealed::Provers;

/// A field that the backends know. Each field of a named instance is one. This trait is sealed.
pub trait ProverField: Provers {}

impl<F: Provers> ProverField for F {}

macro_rules! provers {
    ($field:ty: $($feature:literal $backend:ident => $prover:ty),+) => {
        impl Provers for $field {
            const IS_NATIVE_ONLY: bool = !cfg!(any($(feature = $feature),+));

            #[allow(unused_variables, reason = "a build may have no backend for the field")]
            fn prover(backend: Backend, layout: &'static str, settings: &Settings) -> Option<Box<dyn Prover<Self>>> {
                #[allow(unused_imports, reason = "the same")]
                use crate::provers::*;
                match backend {
                    $(#[cfg(feature = $feature)]
                    Backend::$backend => Some(Box::new(<$prover>::new(layout, settings))),)+
                    _ => None,
                }
            }
        }
    };
}

provers!(Pallas: "halo2" Halo2 => halo2::zakura::Halo2<halo2_zakura::pasta::Fp>);
provers!(Vesta: "halo2" Halo2 => halo2::zakura::Halo2<halo2_zakura::pasta::Fq>);
provers!(Bls12_381:
    "halo2-curves" Halo2 => halo2::zakura::Halo2<hashloom_gadgets::halo2::curves::Bls12_381Scalar>,
    "dusk" Dusk => arithmetic::Arithmetic<dusk::Dusk>,
    "groth16" Groth16 => arithmetic::Arithmetic<groth16::Groth16<ark_bls12_381::Bls12_381>>
);
provers!(Bn254:
    "halo2-curves" Halo2 => halo2::zakura::Halo2<hashloom_gadgets::halo2::curves::Bn254Scalar>,
    "halo2-kzg" Halo2Kzg => halo2::axiom::Halo2<halo2_axiom::halo2curves::bn256::Fr>,
    "groth16" Groth16 => arithmetic::Arithmetic<groth16::Groth16<ark_bn254::Bn254>>
);
provers!(Goldilocks:
    "plonky2" Plonky2 => plonky2::Plonky2,
    "plonky3" Plonky3 => plonky3::Plonky3<Goldilocks>
);
provers!(KoalaBear: "plonky3" Plonky3 => plonky3::Plonky3<KoalaBear>);
provers!(BabyBear: "plonky3" Plonky3 => plonky3::Plonky3<BabyBear>);

// These run natively only.
impl Provers for Bls12_377 {}
impl Provers for Mersenne31 {}
impl Provers for P127 {}
impl Provers for Stark252 {}
