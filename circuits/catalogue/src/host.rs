//! What measured times depend on.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// A machine and a build.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Host {
    processor: String,
    threads: usize,
    versions: BTreeMap<String, String>,
}

impl Host {
    /// The one that runs this program.
    pub fn this() -> Self {
        let report = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model =
            report.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        let own = [("hashloom", env!("CARGO_PKG_VERSION")), ("rustc", env!("HASHLOOM_RUSTC"))];
        let versions = own.into_iter().chain(provers());
        Self {
            processor: model.map_or(std::env::consts::ARCH, |(_, model)| model.trim()).into(),
            threads: rayon::current_num_threads(),
            versions: versions.map(|(name, version)| (name.into(), version.into())).collect(),
        }
    }
}

/// The crate of each prover, with its version.
fn provers() -> impl Iterator<Item = (&'static str, &'static str)> {
    env!("HASHLOOM_PROVERS").split(',').filter_map(|it| it.split_once(' '))
}

impl fmt::Display for Host {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = self.versions.get("hashloom").map_or("", String::as_str);
        write!(out, "{}, {} threads, hashloom {version}", self.processor, self.threads)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_prover_has_the_version_that_the_manifest_asks_for() {
        let (manifest, versions) = (include_str!("../../../Cargo.toml"), Host::this().versions);
        assert_eq!(versions.len(), 8);
        for (name, _) in provers() {
            let starts = [format!("\n{name} = "), format!("\"{name}\", ")];
            let line = starts.iter().find_map(|start| Some(manifest.split_once(start)?.1));
            let required = line.unwrap().split('"').nth(1).unwrap().trim_start_matches('=');
            let series = |version: &str| Vec::from_iter(version.split('.').take(2)).join(".");
            assert_eq!(series(&versions[name]), series(required), "{name}");
        }
    }
}
