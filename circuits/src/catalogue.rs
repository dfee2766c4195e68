//! The one list of all that the commands can name.

use std::sync::LazyLock;

use hashloom_native::groestl::Size;
use hashloom_native::instances::{self, AnyInstance, Provenance, Security};
use hashloom_native::with_instance;
use wildmatch::WildMatch;

use crate::backend::Backend;
use crate::hydra::{self, AnyHydra, with_hydra};
use crate::subject::Subject;
use crate::{Error, groestl};

/// A named hash, and what a user should know before choosing it.
pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) origin: &'static str,
    pub(crate) provenance: Provenance,
    pub(crate) security: Security,
    pub(crate) subject: &'static dyn Subject,
    /// The size of its digest, if it is Grøstl.
    pub(crate) groestl: Option<Size>,
    permutation: Option<AnyInstance>,
}

impl Entry {
    /// The hash as a permutation with its modes, if it is one.
    pub(crate) fn instance(&self) -> Result<AnyInstance, Error> {
        self.permutation.ok_or_else(|| {
            Error::BadInput(format!(
                "{} is not a permutation of field elements, so this command does not take it",
                self.name
            ))
        })
    }

    /// The entry as a stream cipher, if it is one.
    pub(crate) fn cipher(&self) -> Result<AnyHydra, Error> {
        let mut ciphers = hydra::all().into_iter().map(|(cipher, ..)| cipher);
        ciphers.find(|&cipher| with_hydra!(cipher, it => it.name() == self.name)).ok_or_else(|| {
            Error::BadInput(format!(
                "{} has no keystream; `hashloom list 'hydra*'` shows the instances that do",
                self.name
            ))
        })
    }

    /// The backends that can run the hash, whether or not this build has them.
    pub(crate) fn backends(&self) -> impl Iterator<Item = Backend> {
        Backend::ALL.iter().copied().filter(|&backend| self.subject.runs_on(backend))
    }
}

fn all() -> impl Iterator<Item = &'static Entry> {
    static ALL: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let permutations = instances::all().map(
            |&instances::Entry { name, instance, origin, provenance, security }| {
                let subject = with_instance!(instance, instance => instance as &dyn Subject);
                Entry {
                    name,
                    origin,
                    provenance,
                    security,
                    subject,
                    groestl: None,
                    permutation: Some(instance),
                }
            },
        );
        let sizes = groestl::NAMED.iter().map(|&(name, bits, provenance, security)| {
            let size = Size::new(bits).expect("the named sizes are valid");
            let (origin, subject) = (groestl::ORIGIN, Box::leak(Box::new(size)));
            Entry {
                name,
                origin,
                provenance,
                security,
                subject,
                groestl: Some(size),
                permutation: None,
            }
        });
        let ciphers = hydra::all().map(|(cipher, origin, provenance)| {
            let (name, subject) = with_hydra!(cipher, it => (it.name(), it as &dyn Subject));
            let security = Security::NoKnownAttack;
            Entry { name, origin, provenance, security, subject, groestl: None, permutation: None }
        });
        permutations.chain(sizes).chain(ciphers).collect()
    });
    ALL.iter()
}

/// The instance of this name, in any letter case.
pub(crate) fn find(name: &str) -> Result<&'static Entry, Error> {
    all().find(|entry| entry.name.eq_ignore_ascii_case(name)).ok_or_else(|| unknown(name))
}

/// The instances that the names or globs match, each once, in the order of the patterns.
pub(crate) fn select(patterns: &[impl AsRef<str>]) -> Result<Vec<&'static Entry>, Error> {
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
