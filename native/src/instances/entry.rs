//! What is on record about each named instance.

use crate::{
    BabyBear, Bls12_377, Bls12_381, Bn254, Goldilocks, Instance, KoalaBear, Mersenne31, Pallas,
    Stark252, Vesta,
};

/// A named instance, and what a user should know before choosing it.
#[derive(Debug)]
pub struct Entry<I = AnyInstance> {
    /// The instance's name.
    pub name: &'static str,
    /// The instance.
    pub instance: I,
    /// Whose function this is.
    pub origin: &'static str,
    /// What its known answers were checked against.
    pub provenance: Provenance,
    /// Its standing.
    pub security: Security,
}

/// An instance over a field that a backend has.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum AnyInstance {
    Bn254(&'static Instance<Bn254>),
    Bls12_381(&'static Instance<Bls12_381>),
    Pallas(&'static Instance<Pallas>),
    Vesta(&'static Instance<Vesta>),
    Goldilocks(&'static Instance<Goldilocks>),
    KoalaBear(&'static Instance<KoalaBear>),
    BabyBear(&'static Instance<BabyBear>),
}

/// An instance over another field. These are listed apart, so that no code for provers is compiled
/// for them.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum NativeInstance {
    Bls12_377(&'static Instance<Bls12_377>),
    Stark252(&'static Instance<Stark252>),
    Mersenne31(&'static Instance<Mersenne31>),
}

/// Evaluates `$body` with `$instance` bound to the `&Instance<F>` inside an [`AnyInstance`].
#[doc(hidden)]
#[macro_export]
macro_rules! with_instance {
    ($any:expr, $instance:ident => $body:expr) => {
        match $any {
            $crate::internal::AnyInstance::Bn254($instance) => $body,
            $crate::internal::AnyInstance::Bls12_381($instance) => $body,
            $crate::internal::AnyInstance::Pallas($instance) => $body,
            $crate::internal::AnyInstance::Vesta($instance) => $body,
            $crate::internal::AnyInstance::Goldilocks($instance) => $body,
            $crate::internal::AnyInstance::KoalaBear($instance) => $body,
            $crate::internal::AnyInstance::BabyBear($instance) => $body,
        }
    };
}

/// The same for a [`NativeInstance`].
#[doc(hidden)]
#[macro_export]
macro_rules! with_native_instance {
    ($any:expr, $instance:ident => $body:expr) => {
        match $any {
            $crate::internal::NativeInstance::Bls12_377($instance) => $body,
            $crate::internal::NativeInstance::Stark252($instance) => $body,
            $crate::internal::NativeInstance::Mersenne31($instance) => $body,
        }
    };
}

/// How far the known answers of an instance can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// They agree with the designers' code.
    Authors,
    /// They agree with a deployed implementation.
    Deployment,
    /// The designers' code confirms the round function, but the constants are this project's.
    RoundFunctionOnly,
    /// They agree only with a separate model of the definition.
    ModelOnly,
    /// There are none.
    Unchecked,
}

impl Provenance {
    /// In a few words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Authors => "authors' code",
            Self::Deployment => "deployment",
            Self::RoundFunctionOnly => "round function only",
            Self::ModelOnly => "model only",
            Self::Unchecked => "nothing",
        }
    }
}

/// What published cryptanalysis says of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Security {
    /// We know of no attack on all its rounds.
    NoKnownAttack,
    /// A published attack on its design may reach it, and we could not read enough to tell.
    InDoubt,
    /// Published attacks reach all its rounds, or take it below its claimed level.
    Weakened,
    /// It is here to be measured, not to be used.
    ComparisonOnly,
}

impl Security {
    /// In a few words.
    pub fn label(self) -> &'static str {
        match self {
            Self::NoKnownAttack => "no known attack",
            Self::InDoubt => "in doubt",
            Self::Weakened => "weakened",
            Self::ComparisonOnly => "comparison only",
        }
    }
}

/// Declares a family's instances, in groups that share an origin, and lists them in `ENTRIES`.
/// Each instance names a function of its name, and that function's further arguments.
macro_rules! instances {
    ($origin:literal $($rest:tt)+) => { instances! { AnyInstance: $origin $($rest)+ } };
    ($any:ident: $(
        $origin:literal, $provenance:ident, $security:ident {
            $($static:ident: $field:ident = $name:literal, $build:ident($($argument:expr),*);)+
        }
    )+) => {
        $($(
            #[doc = concat!("`", $name, "`: ", $origin, ".\n\n")]
            #[doc = $crate::instances::entry::security_note!($security)]
            pub static $static: $crate::Instance<$crate::$field> = {
                static NAMED: $crate::hash::Named<$crate::$field> = $crate::hash::Named {
                    name: $name,
                    build: |name| $build(name, $($argument),*),
                    built: once_cell::race::OnceBox::new(),
                };
                $crate::Instance::named(&NAMED)
            };
        )+)+

        pub(super) static ENTRIES: &[super::entry::Entry<super::entry::$any>] = &[$($(
            super::entry::Entry {
                name: $name,
                instance: super::entry::$any::$field(&$static),
                origin: $origin,
                provenance: super::entry::Provenance::$provenance,
                security: super::entry::Security::$security,
            },
        )+)+];
    };
}
pub(super) use instances;

macro_rules! security_note {
    (NoKnownAttack) => {
        "No attack on all its rounds is known."
    };
    (InDoubt) => {
        "**A published attack may have used up its margin.** Keep it out of new designs."
    };
    (Weakened) => {
        "**Weakened by published attacks.** Use it for compatibility or research only."
    };
    (ComparisonOnly) => {
        "**For comparison only.**"
    };
}
pub(super) use security_note;
