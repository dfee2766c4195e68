//! The one list of all that the commands can name.

use std::any::Any;
use std::sync::{LazyLock, PoisonError, RwLock};

use hashloom_circuits::{Backend, Error};
use hashloom_native::groestl::Size;
use hashloom_native::instances::Mode;
use hashloom_native::internal::{self, AnyInstance, Provenance, Security};
use hashloom_native::{Field, Instance, with_native_instance};
use wildmatch::WildMatch;

use crate::erased::{DynHash, erase};
use crate::groestl;
use crate::hydra::{self, DynHydra};
use crate::modes::{self, Family};
use crate::subject::Subject;

/// A named hash, and what a user should know before choosing it.
pub struct Entry {
    /// Its name, in lower case.
    pub name: &'static str,
    /// Whose function it is.
    pub origin: &'static str,
    /// What its known answers were checked against.
    pub provenance: Provenance,
    /// What published attacks say of it.
    pub security: Security,
    /// The hash itself.
    pub kind: Kind,
}

/// The kinds of hash, which take different inputs.
pub enum Kind {
    /// A permutation with its modes.
    Permutation(AnyInstance),
    /// The same, over a field that no backend has.
    Native(&'static dyn DynHash),
    /// One permutation or cipher for each mode and arity.
    Modes(&'static Family),
    /// Grøstl, which hashes bytes.
    Groestl(Size),
    /// Hydra, a stream cipher.
    Hydra(&'static dyn DynHydra),
}

impl Entry {
    /// What the benchmark, the audit and the certifier need of it.
    #[inline(never)]
    pub fn subject(&self) -> &dyn Subject {
        match &self.kind {
            &Kind::Permutation(any) => erase(any),
            &Kind::Native(hash) => hash,
            &Kind::Modes(family) => family,
            Kind::Groestl(size) => size,
            &Kind::Hydra(cipher) => cipher,
        }
    }

    /// The hash as a permutation with its modes, if it is one that a backend can run.
    pub fn instance(&self) -> Result<AnyInstance, Error> {
        let reason = match self.kind {
            Kind::Permutation(instance) => return Ok(instance),
            Kind::Native(_) => "has a field that no backend has: it runs natively only",
            Kind::Modes(_) => {
                "needs --mode and --arity, which `compress`, `merkle`, `bench` and `export` take"
            }
            Kind::Groestl(_) => "hashes bytes: use `hash --file` or `prove preimage --file`",
            Kind::Hydra(_) => "is a stream cipher: use `keystream`",
        };
        Err(Error::BadInput(format!("{} {reason}", self.name)))
    }

    /// The same over any field, without the type of that.
    pub fn hash(&self) -> Result<&'static dyn DynHash, Error> {
        self.hash_in_mode(None, None)
    }

    /// Like [`hash`](Self::hash), for the commands that can choose one of a family's.
    pub fn hash_in_mode(
        &self,
        mode: Option<Mode>,
        arity: Option<usize>,
    ) -> Result<&'static dyn DynHash, Error> {
        match (&self.kind, mode) {
            (&Kind::Native(hash), None) => Ok(hash),
            _ => self.in_mode(mode, arity).map(erase),
        }
    }

    /// Like [`instance`](Self::instance), for the commands that can choose one of a family's.
    pub fn in_mode(&self, mode: Option<Mode>, arity: Option<usize>) -> Result<AnyInstance, Error> {
        match (&self.kind, mode, arity) {
            (Kind::Modes(family), Some(mode), Some(arity)) => family.instance(mode, arity),
            (Kind::Permutation(_) | Kind::Native(_), Some(_), _) => Err(Error::BadInput(format!(
                "{} takes no --mode; the hades-modes-* and rescue-modes-* instances do",
                self.name
            ))),
            _ => self.instance(),
        }
    }

    /// The entry as a stream cipher, if it is one.
    pub fn cipher(&self) -> Result<&'static dyn DynHydra, Error> {
        match self.kind {
            Kind::Hydra(cipher) => Ok(cipher),
            _ => Err(Error::BadInput(format!(
                "{} has no keystream; `hashloom list 'hydra*'` shows the instances that do",
                self.name
            ))),
        }
    }

    /// The backends that can run the hash, whether or not this build has them.
    pub fn backends(&self) -> impl Iterator<Item = Backend> {
        Backend::ALL.iter().copied().filter(|&backend| self.subject().runs_on(backend))
    }
}

static REGISTERED: RwLock<Vec<&'static Entry>> = RwLock::new(Vec::new());

/// Adds an instance to the catalogue. `hashloom_cli::register` gives the rules.
pub fn register<F: Field>(instance: Instance<F>) -> Result<(), Error> {
    let name = instance.name();
    let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.');
    if !(1..=64).contains(&name.len()) || name.starts_with('-') || !name.bytes().all(is_allowed) {
        return Err(Error::BadInput(format!(
            "{name:?} is no name for an instance: use 1 to 64 of a-z, 0-9, '_', '.' and, after \
             the first, '-'"
        )));
    }
    let mut registered = REGISTERED.write().unwrap_or_else(PoisonError::into_inner);
    if built_in().chain(registered.iter().copied()).any(|entry| entry.name == name) {
        return Err(Error::BadInput(format!("there is an instance named {name} already")));
    }
    let instance: &'static Instance<F> = Box::leak(Box::new(instance));
    let any: &'static dyn Any = instance;
    let erased = (any.downcast_ref().map(AnyInstance::Bn254))
        .or(any.downcast_ref().map(AnyInstance::Bls12_381))
        .or(any.downcast_ref().map(AnyInstance::Pallas))
        .or(any.downcast_ref().map(AnyInstance::Vesta))
        .or(any.downcast_ref().map(AnyInstance::Goldilocks))
        .or(any.downcast_ref().map(AnyInstance::KoalaBear))
        .or(any.downcast_ref().map(AnyInstance::BabyBear))
        .ok_or_else(|| Error::BadInput(format!("no proof system has the field {}", F::NAME)))?;
    registered.push(Box::leak(Box::new(Entry {
        name: instance.name(),
        origin: "registered by this program",
        provenance: Provenance::Unchecked,
        security: Security::ComparisonOnly,
        kind: Kind::Permutation(erased),
    })));
    Ok(())
}

fn all() -> impl Iterator<Item = &'static Entry> {
    built_in().chain(REGISTERED.read().unwrap_or_else(PoisonError::into_inner).clone())
}

fn built_in() -> impl Iterator<Item = &'static Entry> {
    static ALL: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let permutations = internal::entries().map(
            |&internal::Entry { name, instance, origin, provenance, security }| Entry {
                name,
                origin,
                provenance,
                security,
                kind: Kind::Permutation(instance),
            },
        );
        let native = internal::native_entries().map(|it| {
            let kind = with_native_instance!(it.instance, instance => Kind::Native(instance));
            let internal::Entry { name, origin, provenance, security, .. } = *it;
            Entry { name, origin, provenance, security, kind }
        });
        let families = modes::FAMILIES.iter().map(|family| Entry {
            name: family.name,
            origin: family.origin,
            provenance: Provenance::ModelOnly,
            security: Security::ComparisonOnly,
            kind: Kind::Modes(family),
        });
        let sizes = groestl::NAMED.iter().map(|&(name, bits, provenance, security)| {
            let kind = Kind::Groestl(Size::new(bits).expect("the named sizes are valid"));
            Entry { name, origin: groestl::ORIGIN, provenance, security, kind }
        });
        let ciphers = hydra::all().map(|(cipher, origin, provenance)| Entry {
            name: cipher.name(),
            origin,
            provenance,
            security: Security::NoKnownAttack,
            kind: Kind::Hydra(cipher),
        });
        permutations.chain(native).chain(families).chain(sizes).chain(ciphers).collect()
    });
    ALL.iter()
}

/// The instance of this name, in any letter case.
pub fn find(name: &str) -> Result<&'static Entry, Error> {
    all().find(|entry| entry.name.eq_ignore_ascii_case(name)).ok_or_else(|| unknown(name))
}

/// The instances that the names or globs match, each once, in the order of the patterns.
pub fn select(patterns: &[impl AsRef<str>]) -> Result<Vec<&'static Entry>, Error> {
    let mut selected: Vec<&Entry> = Vec::new();
    for pattern in patterns.iter().map(AsRef::as_ref) {
        let glob = WildMatch::new(&pattern.to_ascii_lowercase());
        let mut matches = all().filter(|entry| glob.matches(entry.name)).peekable();
        matches.peek().ok_or_else(|| unknown(pattern))?;
        for entry in matches {
            if !selected.iter().any(|known| known.name == entry.name) {
                selected.push(entry);
            }
        }
    }
    Ok(selected)
}

fn unknown(pattern: &str) -> Error {
    let shown: String = pattern.chars().take(64).collect();
    let wanted = shown.to_ascii_lowercase().replace('_', "-").replace(['*', '?'], "");
    let mut names: Vec<_> = all().map(|entry| entry.name).collect();
    // Someone who types a family's name means one of its instances.
    names.sort_by_cached_key(|name| {
        if name.contains(&wanted) { 0 } else { strsim::levenshtein(&wanted, name) }
    });
    Error::BadInput(format!(
        "no instance matches {shown:?}; the nearest are {}. `hashloom list` shows them all",
        names[..3].join(", ")
    ))
}
