//! What `hashloom verify` demands of a proof about a stored tree.
//!
//! The prover names the tree's options, and one root can belong to trees with different ones: a word
//! of a value can pass for one of the key, or an inner node for an entry. So all must be checked.

use std::path::Path;

use hashloom_native::{Field, Instance};

use super::stored::Stored;
use crate::Error;
use crate::cli::output;
use crate::harness::trees::{AnyTree, on_any};
use crate::io::proof_file::{Claim, ProofFile};
use crate::io::tree_options::TreeOptions;
use crate::registry::trees;

/// Fails unless the proof is about the tree in this file, as it is now.
pub(in crate::cli) fn check_proof<F: Field>(
    path: &Path,
    file: &ProofFile,
    instance: &Instance<F>,
    public: &[F],
) -> Result<(), Error> {
    let stored = Stored::open(path, false)?;
    let other =
        |what| Err(Error::Failed(format!("the proof has another {what} than {}", path.display())));
    if stored.name != instance.name() || file.tree.as_ref() != Some(&stored.options) {
        return other("hash or other options");
    }
    let (kind, tree) = stored.load(instance)?;
    let head = on_any!(AnyTree, tree, tree => tree.head());
    let Claim::Tree { step, .. } = file.statement else { return other("statement") };
    match kind.place_of_size(step) {
        _ if !public.starts_with(&head.root) => other("root"),
        Some(place) if public[place] != head.size => other("size"),
        _ => Ok(()),
    }
}

/// If `--expect` names the kind of tree, then each option that it does not name must have its default.
pub(in crate::cli) fn check_options<F: Field>(
    file: &ProofFile,
    instance: &Instance<F>,
    expected: &[String],
) -> Result<(), Error> {
    let Some(options) = file.tree.as_ref().filter(|_| is_named(expected, "tree")) else {
        return Ok(());
    };
    let mut named = serde_json::json!(options);
    named
        .as_object_mut()
        .into_iter()
        .for_each(|all| all.retain(|name, _| name == "kind" || is_named(expected, name)));
    let named = serde_json::from_value(named).map_err(Error::failed)?;
    let describe =
        |options: &TreeOptions| Ok::<_, Error>(trees::kind(options, instance)?.description()?);
    if describe(options)? == describe(&named)? {
        return Ok(());
    }
    Err(Error::Failed(format!(
        "the proof is of another statement: an option that --expect leaves out is not the default in {}",
        serde_json::json!(options)
    )))
}

/// Names what the verifier has left to the prover. No copy of the tree fixes the step, and an insert
/// can have the public values of an update.
pub(in crate::cli) fn warn_of_choices(file: &ProofFile, expected: &[String], has_copy: bool) {
    let fields: &[_] = if has_copy { &["step"] } else { &["instance", "tree", "step"] };
    let open = Vec::from_iter(fields.iter().copied().filter(|name| !is_named(expected, name)));
    if file.tree.is_some() && !open.is_empty() {
        output::warn(format_args!(
            "the prover chose what --expect does not name: {}",
            open.join(", ")
        ));
    }
}

fn is_named(expected: &[String], name: &str) -> bool {
    expected.iter().any(|it| it.split('=').next() == Some(name))
}
