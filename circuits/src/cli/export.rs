//! `hashloom export`. `docs/files.md` defines what it writes.

use hashloom_native::internal::{self, Op, Parameter};
use hashloom_native::{Convention, Field, Instance, with_instance};
use serde_json::{Map, Value, json};

use super::output::{self, Format, Record, row};
use crate::Error;
use crate::registry::catalogue::{self, Entry, Kind};

#[derive(Debug, clap::Args)]
pub(super) struct Export {
    /// The instance's name
    instance: String,
    /// How to print it
    #[arg(long, ignore_case = true, value_parser = ["json"], default_value = "json")]
    format: String,
}

impl Export {
    pub(super) fn run(self) -> Result<(), Error> {
        let entry = catalogue::find(&self.instance)?;
        let Kind::Permutation(any) = entry.kind else {
            return Err(Error::BadInput(format!(
                "{} cannot be exported, since it is not one permutation of field elements",
                entry.name
            )));
        };
        output::warn_if_weak(entry);
        Format::Json.print(&[with_instance!(any, it => describe(entry, it))?], &[], json!({}))
    }
}

fn describe<F: Field>(entry: &Entry, instance: &Instance<F>) -> Result<Record, Error> {
    let parameters = internal::parameters(instance).into_iter();
    let limbs = F::MODULUS[..F::BYTES.div_ceil(8)].iter().rev();
    let compression = instance.compression(2).ok().map(|it| {
        json!({
            "node_words": it.node_words(),
            "definition": internal::definition(it),
            "published": !internal::has_own_compression(instance, 2),
        })
    });
    let fields = json!({
        "instance": entry.name,
        "origin": entry.origin,
        "security": entry.security.label(),
        "field": F::NAME,
        "modulus": format!("0x{}", String::from_iter(limbs.map(|limb| format!("{limb:016x}")))),
        "width": instance.width(),
        "key_words": instance.key_words(),
        "parameters": Map::from_iter(parameters.map(|(name, it)| (name.into(), value(it)))),
        "bar": bar(instance),
        "convention": instance.convention().map(Convention::name),
        "compression": compression,
        "known_answers": known_answers(instance)?,
    });
    Ok(row(fields, ()))
}

fn hex<F: Field>(words: &[F]) -> Value {
    words.iter().map(F::to_string).collect()
}

fn value<F: Field>(parameter: Parameter<F>) -> Value {
    match parameter {
        Parameter::Text(text) => text.into(),
        Parameter::Number(number) => number.into(),
        Parameter::Element(element) => element.to_string().into(),
        Parameter::List(list) => hex(&list),
        Parameter::Table(rows) => rows.iter().map(|row| hex(row)).collect(),
    }
}

/// The S-box on digits, if the design has one.
fn bar<F: Field>(instance: &Instance<F>) -> Option<Value> {
    let shape = internal::trace(instance, None).ops.iter().find_map(|op| match op {
        Op::Bar(_, bar) => Some(internal::shape(bar)),
        _ => None,
    })?;
    let table: Vec<_> =
        (0..*shape.radices.iter().max()?).map(|digit| shape.map.apply(digit)).collect();
    Some(json!({ "radices": shape.radices, "rotation": shape.rotation, "table": table }))
}

fn known_answers<F: Field>(instance: &Instance<F>) -> Result<Value, Error> {
    // Zeros, then 1, 2, 3 and so on, then p − 1, p − 2 and so on.
    let inputs = |length: usize| {
        [F::ZERO, F::ONE, -F::ONE]
            .map(|step| Vec::from_iter((1..=length as u32).map(|i| step.times(i))))
    };
    let case = |input: &[F], output: &[F]| json!({ "input": hex(input), "output": hex(output) });
    let (width, mut permute, mut compress) = (instance.width(), Vec::new(), Vec::new());
    for words in inputs(width + instance.key_words()) {
        let ((input, key), mut state) = (words.split_at(width), words[..width].to_vec());
        instance.permute_keyed(&mut state, key)?;
        permute.push(json!({ "input": hex(input), "key": hex(key), "output": hex(&state) }));
    }
    for nodes in instance.compression(2).iter().flat_map(|it| inputs(2 * it.node_words())) {
        compress.push(case(&nodes, &instance.compress(&nodes)?));
    }
    // A short block, a full one and several, of which a convention may refuse some.
    let mut lengths = vec![1, width.saturating_sub(F::DIGEST_WORDS).max(1), 2 * width + 1];
    lengths.dedup();
    let messages = lengths.into_iter().map(|length| inputs(length)[1].clone());
    let hash: Vec<_> =
        messages.filter_map(|it| Some(case(&it, &instance.hash(&it).ok()?))).collect();
    Ok(json!({ "permute": permute, "compress": compress, "hash": hash }))
}
