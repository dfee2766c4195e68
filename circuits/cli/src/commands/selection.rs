//! Which instances run on which backends, for `bench`, `audit` and `certify`.

use std::fmt;

use hashloom_catalogue::catalogue;
use hashloom_catalogue::catalogue::Entry;
use hashloom_catalogue::erased::TreeParameters;
use hashloom_catalogue::trees;
use hashloom_circuits::internal::audit::{Attempt, Scope};
use hashloom_circuits::internal::certify::Verdict;
use hashloom_circuits::{Backend, Error, Settings};

/// The circuits of one instance, in one layout of one backend.
pub(super) struct Task {
    pub(super) entry: &'static Entry,
    pub(super) backend: Backend,
    pub(super) layout: &'static str,
    /// Whether the circuits are those of the trees, and not of the hash's own modes.
    trees: bool,
}

impl Task {
    pub(super) fn audit(&self, scope: Scope) -> Result<Vec<Attempt>, Error> {
        match self.trees {
            true => trees::audit(self.entry.instance()?, self.backend, &self.settings(), scope),
            false => self.entry.subject().audit(self.backend, &self.settings(), scope),
        }
    }

    pub(super) fn certify(&self, drop_each: bool) -> Result<Vec<Verdict>, Error> {
        match self.trees {
            true => {
                trees::certify(self.entry.instance()?, self.backend, &self.settings(), drop_each)
            }
            false => self.entry.subject().certify(self.backend, &self.settings(), drop_each),
        }
    }

    /// Blinding would add only rows without constraints.
    fn settings(&self) -> Settings {
        Settings::default().with_layout(self.layout).with_zero_knowledge(false)
    }
}

impl fmt::Display for Task {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} on {}, {}", self.entry.name, self.backend.name(), self.layout)
    }
}

/// The arguments that `audit` and `certify` share.
#[derive(Debug, clap::Args)]
pub(super) struct Selection {
    /// Names of instances, or globs
    #[arg(value_name = "PATTERN", default_value = "*")]
    patterns: Vec<String>,
    /// The backends [default: all in this build]
    #[arg(long, value_name = "B", value_parser = super::names::backend(), ignore_case = true, value_delimiter = ',')]
    backend: Vec<Backend>,
    /// Only this layout [default: all, though `audit` leaves out gate-monolith and those with 16-bit tables]
    #[arg(long, value_name = "L")]
    layout: Option<String>,
    /// Take the gadgets of the trees that change, on each hash that they take
    #[arg(long)]
    trees: bool,
}

impl Selection {
    /// Each of the [`pairs`] that has circuits, in the chosen layout or else in each of its `defaults`.
    pub(super) fn tasks(
        &self,
        defaults: fn(Backend) -> Vec<&'static str>,
    ) -> Result<Vec<Task>, Error> {
        if self.backend.contains(&Backend::Native) {
            return Err(Error::BadInput(
                "the native backend has no constraints to audit or certify".into(),
            ));
        }
        let (mut pairs, layout) =
            (pairs(&self.patterns, &self.backend, &Backend::ALL[1..])?, self.layout.as_deref());
        if self.trees {
            let lean = |entry: &Entry| entry.hash()?.tree_kind(TreeParameters::Lean { depth: 1 });
            pairs.retain(|(entry, _)| lean(entry).is_ok());
            if pairs.is_empty() {
                return Err(Error::BadInput(
                    "none of these hashes has a one-way compression of two nodes".into(),
                ));
            }
        }
        check_layout(&pairs, layout)?;
        let mut tasks = Vec::new();
        for (entry, backend) in pairs {
            let mut layouts = match layout {
                Some(_) => backend.layout(layout).into_iter().collect(),
                None => defaults(backend),
            };
            layouts.retain(|layout| entry.subject().has_layout(layout));
            tasks.extend(layouts.into_iter().map(|layout| Task {
                entry,
                backend,
                layout,
                trees: self.trees,
            }));
        }
        Ok(tasks)
    }
}

/// Each instance that `patterns` match, with each of `wanted` that can run it. With nothing wanted,
/// those of `defaults` that this build has.
pub(super) fn pairs(
    patterns: &[impl AsRef<str>],
    wanted: &[Backend],
    defaults: &[Backend],
) -> Result<Vec<(&'static Entry, Backend)>, Error> {
    wanted.iter().try_for_each(|backend| backend.check_built())?;
    let backends = if wanted.is_empty() { defaults } else { wanted };
    let entries = catalogue::select(patterns)?;
    let is_chosen = |backend: &Backend| backend.is_built() && backends.contains(backend);
    let on_backends = |&entry: &&'static Entry| {
        entry.backends().filter(is_chosen).map(move |backend| (entry, backend))
    };
    let pairs: Vec<_> = entries.iter().flat_map(on_backends).collect();
    if pairs.is_empty() {
        let names = |backends: &[Backend]| {
            backends.iter().map(|backend| backend.name()).collect::<Vec<_>>().join(", ")
        };
        let possible: Vec<_> = entries[0].backends().collect();
        possible
            .iter()
            .filter(|backend| backends.contains(backend))
            .try_for_each(|backend| backend.check_built())?;
        return Err(Error::BadInput(format!(
            "{} does not run on {}; its backends are {}",
            entries[0].name,
            names(backends),
            names(&possible)
        )));
    }
    Ok(pairs)
}

/// Fails unless one of the chosen backends has the layout.
pub(super) fn check_layout(pairs: &[(&Entry, Backend)], layout: Option<&str>) -> Result<(), Error> {
    let backends = || pairs.iter().map(|&(_, backend)| backend);
    match backends().max() {
        Some(backend)
            if layout.is_some() && backends().all(|backend| backend.layout(layout).is_err()) =>
        {
            backend.layout(layout).map(drop)
        }
        _ => check_subjects_have(pairs, layout),
    }
}

fn check_subjects_have(pairs: &[(&Entry, Backend)], layout: Option<&str>) -> Result<(), Error> {
    let has_it = |(entry, backend): &(&Entry, Backend)| {
        backend.layout(layout).is_ok_and(|layout| entry.subject().has_layout(layout))
    };
    match (layout, pairs) {
        (Some(layout), [(entry, _), ..]) if !pairs.iter().any(has_it) => {
            Err(Error::BadInput(format!("{} has no {layout} layout", entry.name)))
        }
        _ => Ok(()),
    }
}
