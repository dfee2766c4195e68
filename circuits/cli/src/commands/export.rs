//! `hashloom export`. `docs/internals/formats.md` defines what it writes.

use hashloom_catalogue::catalogue::{self, Entry, Kind};
use hashloom_catalogue::erased::{DynField, DynHash, Limbs};
use hashloom_catalogue::hydra::DynHydra;
use hashloom_circuits::Error;
use hashloom_native::Convention;
use hashloom_native::instances::Mode;
use hashloom_native::internal::{self, BarShape, limbs};
use serde_json::{Value, json};

use super::output::{self, Format, Record, row};

/// Into the fourth block, so that a port which repeats its first rolling constants fails.
const KEYSTREAM_WORDS: u64 = 25;

#[derive(Debug, clap::Args)]
pub(super) struct Export {
    /// The instance's name
    instance: String,
    /// The number of nodes that its compression function takes [default: 2]
    #[arg(long, value_name = "N")]
    arity: Option<usize>,
    /// The compression mode, for hades-modes-* and rescue-modes-*
    #[arg(long, value_name = "MODE", ignore_case = true, value_parser = super::names::mode())]
    mode: Option<Mode>,
    /// How to print it
    #[arg(long, ignore_case = true, value_parser = ["json"], default_value = "json")]
    format: String,
}

impl Export {
    pub(super) fn run(self) -> Result<(), Error> {
        let entry = catalogue::find(&self.instance)?;
        let refuse = |reason| Err(Error::BadInput(format!("{} {reason}", entry.name)));
        let record = match entry.kind {
            Kind::Groestl(_) => {
                return refuse(
                    "cannot be exported: it works on bytes, and its specification fixes every constant",
                );
            }
            Kind::Hydra(_) if self.arity.is_some() || self.mode.is_some() => {
                return refuse("is a stream cipher, so it takes no --arity and no --mode");
            }
            Kind::Hydra(hydra) => describe_hydra(entry, hydra)?,
            _ => describe(entry, entry.hash_in_mode(self.mode, self.arity)?, self.arity)?,
        };
        output::warn_if_weak(entry);
        Format::Json.print(&[record], &[], json!({}))
    }
}

/// The fields that every export has, and then `rest`.
fn record(entry: &Entry, (name, field): (&str, DynField), rest: Value) -> Record {
    let head = json!({
        "instance": name,
        "origin": entry.origin,
        "security": entry.security.label(),
        "field": field.name,
        "modulus": field.show(field.modulus).to_string(),
    });
    row(head, rest)
}

fn describe(entry: &Entry, hash: &dyn DynHash, arity: Option<usize>) -> Result<Record, Error> {
    let nodes = arity.unwrap_or(hash.usual_arity());
    let definition = hash.definition(nodes);
    let compression = match hash.compression(nodes) {
        Ok(it) => json!({
            "arity": nodes,
            "node_words": it.node_words(),
            "definition": internal::definition(it),
            "matrices": definition.matrices,
            "published": !definition.has_own_compression,
        }),
        Err(error) if arity.is_some() => return Err(error),
        Err(_) => Value::Null,
    };
    let rest = json!({
        "width": hash.width(),
        "key_words": hash.key_words(),
        "parameters": definition.parameters,
        "bar": definition.bar.and_then(bar),
        "convention": hash.convention().map(Convention::name),
        "hash": definition.hash,
        "compression": compression,
        "known_answers": known_answers(&*hash.with_convention(None)?, nodes)?,
    });
    Ok(record(entry, (hash.name(), hash.field()), rest))
}

fn describe_hydra(entry: &Entry, hydra: &dyn DynHydra) -> Result<Record, Error> {
    let (field, mut keystream) = (hydra.field(), Vec::new());
    for words in inputs(field, 8) {
        hydra.keystream(&words, KEYSTREAM_WORDS, &mut |output| {
            keystream.push(keyed_case(field, words.split_at(4), &Vec::from_iter(output)));
            Ok(())
        })?;
    }
    let rest = json!({
        "width": 4,
        "key_words": 4,
        "parameters": hydra.parameters(),
        "bar": null,
        "convention": null,
        "hash": null,
        "compression": null,
        "known_answers": { "keystream": keystream },
    });
    Ok(record(entry, (hydra.name(), field), rest))
}

fn bar(shape: BarShape) -> Option<Value> {
    let table: Vec<_> =
        (0..*shape.radices.iter().max()?).map(|digit| shape.map.apply(digit)).collect();
    let first: Vec<_> = (0..shape.radices[0]).map(|digit| shape.image(0, digit)).collect();
    let mut bar = json!({ "radices": shape.radices, "rotation": shape.rotation, "table": table });
    if !table.starts_with(&first) {
        bar["first_table"] = first.into();
    }
    Some(bar)
}

/// Zeros, then 1, 2, 3 and so on, then p − 1, p − 2 and so on.
fn inputs(field: DynField, length: usize) -> [Vec<Limbs>; 3] {
    let rising = Vec::from_iter((1..=length as u64).map(|i| [i, 0, 0, 0]));
    let falling = rising.iter().map(|i| limbs::sub(&field.modulus, i).0).collect();
    [vec![[0; 4]; length], rising, falling]
}

fn case(field: DynField, input: &[Limbs], output: &[Limbs]) -> Value {
    json!({ "input": field.hex(input), "output": field.hex(output) })
}

fn keyed_case(field: DynField, (input, key): (&[Limbs], &[Limbs]), output: &[Limbs]) -> Value {
    json!({ "input": field.hex(input), "key": field.hex(key), "output": field.hex(output) })
}

fn known_answers(instance: &dyn DynHash, arity: usize) -> Result<Value, Error> {
    let (field, width, no_key) =
        (instance.field(), instance.width(), vec![[0; 4]; instance.key_words()]);
    let (mut permute, mut compress) = (Vec::new(), Vec::new());
    for words in inputs(field, width + no_key.len()) {
        let (state, key) = words.split_at(width);
        permute.push(keyed_case(field, (state, key), &instance.permute(state, key)?));
    }
    for nodes in
        instance.compression(arity).iter().flat_map(|it| inputs(field, arity * it.node_words()))
    {
        compress.push(case(field, &nodes, &instance.compress(arity, &nodes)?));
    }
    // Every case of the padding, of which a convention may refuse some.
    let messages = (0..=2 * width + 1).map(|length| inputs(field, length)[1].clone());
    let hash: Vec<_> = messages
        .filter_map(|it| Some(case(field, &it, &instance.hash(&it, &no_key, None).ok()?)))
        .collect();
    Ok(json!({ "permute": permute, "compress": compress, "hash": hash }))
}
