//! What a verifier says that a proof must be about.
//!
//! A proof file names its own statement, and the same public values can belong to a weaker one. So
//! each field comes from the verifier or from our default, and never from the file.

use std::path::PathBuf;

use hashloom_catalogue::claim::Claim;
use hashloom_catalogue::erased::Verified;
use hashloom_catalogue::trees::Step;
use hashloom_circuits::Error;
use hashloom_native::Bls12_381;
use serde_json::{Value, json};

use super::output;
use super::srs::name_ceremony;
use crate::io::proof_file::ProofFile;
use crate::io::tree_options::KindName;

const FIELDS: &str = "instance, backend, layout, kind, mode, words, bytes, arity, depth, plain, \
    step, count, version, tree, empty_leaf, leaf_instance, prefill, node_tag, key_words, value_words";

#[derive(Debug, clap::Args)]
pub(super) struct Expectation {
    /// The public values: in order, as a JSON array, or by name, such as root=X,key=Y
    #[arg(long, value_name = "X,...")]
    pub(super) public: Vec<String>,
    /// The statement, such as instance=NAME,kind=membership,depth=32
    #[arg(long, value_name = "FIELD=VALUE,...", value_delimiter = ',', value_parser = field)]
    expect: Vec<(String, String)>,
    /// Your copy of a stored tree, which gives the instance, the options, the root and the size
    #[arg(long, value_name = "FILE")]
    pub(super) tree: Option<PathBuf>,
    /// Take from the file whatever you do not name. The prover chose that, so it may mean nothing
    #[arg(long)]
    pub(super) any_statement: bool,
}

fn field(text: &str) -> Result<(String, String), String> {
    let is_known = |(name, _): &(&str, &str)| FIELDS.split(", ").any(|known| known == *name);
    let (name, value) = (text.split_once('=').filter(is_known))
        .ok_or_else(|| format!("it is not FIELD=VALUE with one of {FIELDS}"))?;
    Ok((name.into(), value.into()))
}

impl Expectation {
    pub(super) fn names(&self, name: &str) -> bool {
        self.expect.iter().any(|field| field.0 == name)
    }

    /// Whether it asks for the deletion of a leaf, and the file has an update that may be one.
    pub(super) fn wants_empty_leaf(&self, file: &ProofFile) -> bool {
        let has_keys = |kind| matches!(kind, KindName::Sparse | KindName::Indexed);
        self.expect.iter().any(is_delete)
            && matches!(file.statement, Claim::Tree { step: Step::Update, .. })
            && file.tree.as_ref().is_some_and(|tree| !has_keys(tree.kind))
    }

    /// Fails unless the file has each field that is named.
    pub(super) fn check_named(&self, file: &ProofFile) -> Result<(), Error> {
        if self.tree.is_some() && file.tree.is_none() {
            return Err(Error::Failed("the proof is not about a stored tree".into()));
        }
        let (mut all, may_delete) = (json!(file), self.wants_empty_leaf(file));
        all["statement"] = fields(&file.statement);
        let first_version = json!(1);
        for (name, meant) in self.expect.iter().filter(|field| !(may_delete && is_delete(field))) {
            let found = match name.as_str() {
                "tree" => &all["tree"]["kind"],
                "version" => all["statement"].get(name).unwrap_or(&first_version),
                name => all["statement"].get(name).or(all.get(name)).unwrap_or(&all["tree"][name]),
            };
            if found.is_null() || !is_meant(&plain(found), meant) {
                let found = found.to_string();
                return Err(other_statement(format!("its {name} is {found:.80}")));
            }
        }
        Ok(())
    }

    /// Fails if the prover has chosen anything. `options` are those of its tree that are neither
    /// named nor the default, and `values` are the public ones that the verifier has yet to give.
    pub(super) fn check_complete(
        &self,
        (instance, file): (&str, &ProofFile),
        mut options: Vec<(String, Value)>,
        values: Option<String>,
    ) -> Result<(), Error> {
        let (statement, mut needed) = (fields(&file.statement), Vec::new());
        if self.tree.is_none() {
            needed.push(("instance".into(), instance.into()));
            needed.extend(file.tree.as_ref().map(|tree| ("tree".into(), json!(tree.kind))));
        }
        for (name, value) in statement.as_object().into_iter().flatten() {
            let field = (name.clone(), value.clone());
            match default(name) {
                Some(default) if !is_meant(&plain(value), default) => options.push(field),
                // A stored tree implies the kind, and its `options` have the version.
                None if file.tree.is_some() && ["kind", "version"].contains(&&name[..]) => {}
                None => needed.push(field),
                _ => {}
            }
        }
        // The proof then rests on another hash, which is the verifier's to choose.
        if file.layout.eq_ignore_ascii_case("gate-monolith") {
            options.push(("layout".into(), json!(file.layout)));
        }
        for list in [&mut needed, &mut options] {
            list.retain(|field| !self.names(&field.0));
        }

        let spell = |fields: &[(String, Value)]| {
            let spell =
                |(name, value): &(_, _)| format!("{name}={}", plain(value).replace(',', ":"));
            Vec::from_iter(fields.iter().map(spell)).join(",")
        };
        let (mut needs, all) = (Vec::new(), [&needed[..], &options].concat());
        if !all.is_empty() {
            needs.push(format!("--expect {}, if that is what you expect", spell(&all)));
        }
        needs.extend(values);
        let advice = format!(
            "add {}. --any-statement checks the file against its own claims",
            needs.join(", and ")
        );
        match (needs.is_empty() || self.any_statement, options.is_empty()) {
            (true, _) => Ok(()),
            (_, true) => {
                Err(Error::BadInput(format!("the verifier names the statement: {advice}")))
            }
            _ => Err(other_statement(format!("{} is not the default; {advice}", spell(&options)))),
        }
    }

    /// Says what has been shown, and prints the public values.
    pub(super) fn report(
        &self,
        (instance, file): (&str, &ProofFile),
        verified: Verified,
    ) -> Result<Verified, Error> {
        let outcome = if self.any_statement { "the file's own claim holds" } else { "verified" };
        name_ceremony(verified.ceremony);
        output::note(format_args!(
            "{outcome} on {} with {instance}: {}",
            file.backend, file.statement
        ));
        if let Some(options) = &file.tree {
            output::note(format_args!("the tree is {}", json!(options)));
        }
        output::print_lines(&file.public).map(|()| verified)
    }
}

/// The fields of a statement. A membership that lets any leaf pass has `none` as its empty leaf.
fn fields(statement: &Claim) -> Value {
    let mut fields = json!(statement);
    if let Claim::Membership { empty_leaf: None, .. } = statement {
        fields["empty_leaf"] = "none".into();
    }
    fields
}

/// The value that `prove` gives a statement's field when it is not told otherwise.
fn default(name: &str) -> Option<&'static str> {
    let defaults = [("arity", "2"), ("plain", "false"), ("empty_leaf", "0"), ("count", "1")];
    defaults.into_iter().find(|default| default.0 == name).map(|default| default.1)
}

fn is_delete((name, value): &(String, String)) -> bool {
    name == "step" && value.eq_ignore_ascii_case(Step::Delete.name())
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Numbers may be spelled in any way, and one stands for a leaf whose words are all equal to it.
fn is_meant(found: &str, meant: &str) -> bool {
    let numbers = |words: std::str::Split<'_, char>| {
        words.map(|word| word.parse().ok()).collect::<Option<Vec<Bls12_381>>>()
    };
    found.eq_ignore_ascii_case(meant)
        || numbers(found.split(',')).zip(numbers(meant.split(':'))).is_some_and(|(found, meant)| {
            found == meant || found.iter().all(|&word| meant == [word])
        })
}

pub(super) fn other_statement(difference: String) -> Error {
    Error::Failed(format!("the proof is of another statement: {difference}"))
}
