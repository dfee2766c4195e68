//! What `hashloom verify` demands of a proof about a stored tree.
//!
//! The prover names the tree's options, and one root can belong to trees with different ones: a word
//! of a value can pass for one of the key, or an inner node for an entry. So all must be checked.

use std::path::Path;

use hashloom_catalogue::claim::Claim;
use hashloom_catalogue::erased::{DynHash, DynKind, Limbs};
use hashloom_circuits::Error;
use serde_json::{Map, Value, json};

use super::stored::Stored;
use crate::commands::expectation::{Expectation, other_statement};
use crate::io::proof_file::ProofFile;
use crate::io::tree_options::TreeOptions;
use crate::trees;

/// Options of a tree, each with its name.
type Options = Vec<(String, Value)>;

/// Returns what is left for the verifier to name: the fields that are not the default, and the
/// places of the public values that their copy of the tree does not fix.
pub(in crate::commands) fn check_proof(
    expectation: &Expectation,
    (file, kind): (&ProofFile, &dyn DynKind),
    instance: &dyn DynHash,
    public: &[Limbs],
) -> Result<(Options, Vec<usize>), Error> {
    if expectation.wants_empty_leaf(file) && !public.ends_with(&kind.empty_leaf()) {
        return Err(other_statement("its update writes another leaf than the empty one".into()));
    }
    let (mut options, open) = match &expectation.tree {
        Some(path) => (Vec::new(), check_copy(path, file, instance, public)?),
        None => (unusual_options(expectation, kind, instance)?, (0..public.len()).collect()),
    };
    if let Claim::Tree { step, version, .. } = file.statement {
        let version = Some(version.unwrap_or(1)).filter(|&it| it != kind.version(step));
        options.extend(version.map(|it| ("version".into(), it.into())));
    }
    Ok((options, open))
}

/// Fails unless the proof is about the tree in this file, as it is now. Returns the other places.
fn check_copy(
    path: &Path,
    file: &ProofFile,
    instance: &dyn DynHash,
    public: &[Limbs],
) -> Result<Vec<usize>, Error> {
    let stored = Stored::open(path, false)?;
    let other =
        |what| Err(Error::Failed(format!("the proof has another {what} than {}", path.display())));
    if stored.hash.name() != instance.name() || file.tree.as_ref() != Some(&stored.options) {
        return other("hash or other options");
    }
    let (root, size) = (stored.tree.root(), stored.tree.size());
    let Claim::Tree { step, .. } = file.statement else { return other("statement") };
    if !public.starts_with(&root) {
        return other("root");
    }
    let place_of_size = stored.kind.place_of_size(step);
    if place_of_size.is_some_and(|place| public[place] != [size, 0, 0, 0]) {
        return other("size");
    }
    Ok((root.len()..public.len()).filter(|&place| Some(place) != place_of_size).collect())
}

/// The options in which the proof's tree differs from one that has only those that are named.
fn unusual_options(
    expectation: &Expectation,
    kind: &dyn DynKind,
    instance: &dyn DynHash,
) -> Result<Options, Error> {
    let options = |kind: &dyn DynKind| -> Result<Map<_, _>, Error> {
        serde_json::from_value(json!(TreeOptions::of(&kind.description()?)?)).map_err(Error::failed)
    };
    let (found, mut named) = (options(kind)?, options(kind)?);
    named.retain(|name, _| name == "kind" || expectation.names(name));
    let named = serde_json::from_value(named.into()).map_err(Error::failed)?;
    // The defaults may not go with what is named, and the verifier must then name it all.
    let usual = trees::kind(&named, instance).and_then(|it| options(&*it)).unwrap_or_default();
    let is_unusual = |(name, value): &(String, _)| name != "kind" && usual.get(name) != Some(value);
    Ok(found.into_iter().filter(is_unusual).collect())
}
