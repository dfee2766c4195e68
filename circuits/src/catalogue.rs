//! Finding instances by name.

use hashloom_native::instances::{self, Entry};
use hashloom_native::{Field, Instance, with_instance};
use wildmatch::WildMatch;

use crate::Error;
use crate::backend::Backend;

/// The instance of this name, in any letter case.
pub(crate) fn find(name: &str) -> Result<&'static Entry, Error> {
    instances::all()
        .find(|entry| entry.name.eq_ignore_ascii_case(name))
        .ok_or_else(|| unknown(name))
}

/// The instances that the names or globs match, each once, in the order of the patterns.
pub(crate) fn select(patterns: &[impl AsRef<str>]) -> Result<Vec<&'static Entry>, Error> {
    let mut selected: Vec<&Entry> = Vec::new();
    for pattern in patterns.iter().map(AsRef::as_ref) {
        let glob = WildMatch::new(&pattern.to_ascii_lowercase());
        let mut matches = instances::all().filter(|entry| glob.matches(entry.name)).peekable();
        matches.peek().ok_or_else(|| unknown(pattern))?;
        for entry in matches {
            if !selected.iter().any(|known| known.name == entry.name) {
                selected.push(entry);
            }
        }
    }
    Ok(selected)
}

/// The name of the instance's field.
pub(crate) fn field(entry: &Entry) -> &'static str {
    fn name<F: Field>(_: &Instance<F>) -> &'static str {
        F::NAME
    }
    with_instance!(entry.instance, instance => name(instance))
}

/// The backends that can run the instance, whether or not this build has them.
pub(crate) fn backends(entry: &Entry) -> impl Iterator<Item = Backend> {
    Backend::ALL.iter().copied().filter(|backend| backend.supports(field(entry)))
}

fn unknown(pattern: &str) -> Error {
    let shown: String = pattern.chars().take(64).collect();
    let wanted = shown.to_ascii_lowercase().replace('_', "-").replace(['*', '?'], "");
    let mut names: Vec<_> = instances::all().map(|entry| entry.name).collect();
    // Someone who types a family's name means one of its instances.
    names.sort_by_cached_key(|name| {
        if name.contains(&wanted) { 0 } else { strsim::levenshtein(&wanted, name) }
    });
    Error::BadInput(format!(
        "no instance matches {shown:?}; the nearest are {}. `hashloom list` shows them all",
        names[..3].join(", ")
    ))
}
