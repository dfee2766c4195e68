//! `hashloom identify`.

use std::path::PathBuf;

use hashloom_catalogue::catalogue::{self, Entry, Kind};
use hashloom_catalogue::conventions::Call;
use hashloom_catalogue::deployments;
use hashloom_catalogue::erased::{DynField, DynHash, Limbs, erase};
use hashloom_catalogue::modes;
use hashloom_circuits::Error;
use hashloom_circuits::internal::files;
use hashloom_native::groestl::Hasher;
use hashloom_native::internal::limbs;
use hashloom_native::{Bn254, Convention, Field, Word};
use rayon::prelude::*;
use serde_json::json;

use super::elements;
use super::output::{Format, Heading, Record, row};

/// The longest message. It is hashed a few thousand times.
const MAX_WORDS: usize = 64;
const MAX_BYTES: u64 = 16 << 10;

#[derive(Debug, clap::Args)]
pub(super) struct Identify {
    /// Names or globs of the instances to try [default: all]
    #[arg(value_name = "PATTERN", default_value = "*", hide_default_value = true)]
    patterns: Vec<String>,
    /// The elements that were hashed
    #[arg(long, value_name = "X,...", required_unless_present = "file")]
    input: Vec<String>,
    /// The bytes that were hashed; - is standard input
    #[arg(long, value_name = "PATH", conflicts_with = "input")]
    file: Option<PathBuf>,
    /// The digest, its first words, or its 32 bytes
    #[arg(long, value_name = "D,...", required = true)]
    digest: Vec<String>,
    /// How to print the matches
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

const HEADINGS: &[Heading] = &[
    ("instance", "instance"),
    ("call", "command or method"),
    ("systems", "as in"),
    ("remark", "remark"),
];

/// It holds the numbers until a field is chosen.
const ANY_FIELD: DynField =
    DynField { name: "any field", modulus: [u64::MAX; 4], bytes: 32, digest_words: 1 };
const ZERO: Limbs = [0; 4];

const MONTGOMERY: &str = "the digest is in Montgomery form: in circomlibjs, call F.toObject on it";
const MONTGOMERY_BYTES: &str = "the digest is in Montgomery form, as little-endian bytes: in circomlibjs, call F.toObject on it";

/// What the user has seen.
struct Sighting {
    words: Vec<Limbs>,
    bytes: Option<Vec<u8>>,
    digest: Vec<Limbs>,
}

/// One way to read some numbers as elements, and what a user should be told of it.
type Reading = (Vec<Limbs>, Option<&'static str>);

impl Identify {
    pub(super) fn run(self) -> Result<(), Error> {
        if self.patterns.iter().any(|it| ANY_FIELD.parse(it.trim_matches(',')).is_ok()) {
            return Err(Error::BadInput(
                "write each of --input and --digest as one list, with commas and no spaces".into(),
            ));
        }
        let entries = catalogue::select(&self.patterns)?;
        if entries.iter().all(|it| matches!(it.kind, Kind::Hydra(_))) {
            return Err(Error::BadInput("Hydra is a stream cipher, and has no digest".into()));
        }
        let bytes = self.file.as_deref().map(|path| files::read(path, MAX_BYTES)).transpose()?;
        // Grøstl's digest is no list of elements, so it is tried before the digest is read as one.
        if let Some(row) = entries.iter().find_map(|it| self.match_groestl(it, bytes.as_ref()?)) {
            return self.format.print(&[row], &[HEADINGS], json!({}));
        }
        let words = elements::read(ANY_FIELD, &self.input)?;
        let digest = match printed_bytes(&self.digest.join(",")) {
            Some(number) => vec![number],
            None => elements::read(ANY_FIELD, &self.digest)?,
        };
        let sighting = Sighting { words, bytes, digest };
        let count = sighting.words.len().max(sighting.digest.len());
        if count > MAX_WORDS {
            return Err(Error::BadInput(format!(
                "identify takes at most {MAX_WORDS} elements, not {count}"
            )));
        }
        if sighting.digest.is_empty() {
            return Err(Error::BadInput("the digest has no elements".into()));
        }
        let mut rows: Vec<_> =
            entries.into_par_iter().flat_map_iter(|it| sighting.matches(it)).collect();
        if rows.is_empty() {
            return Err(Error::Failed(
                "no instance and convention give this digest; a word of it may be cut short, or the \
                 other side may have a key, a tag, or constants of its own"
                    .into(),
            ));
        }
        // The likeliest explanations come first.
        rows.sort_by_key(|row| (row["systems"] == "", row["remark"] != ""));
        self.format.print(&rows, &[HEADINGS], json!({}))
    }

    fn match_groestl(&self, entry: &Entry, bytes: &[u8]) -> Option<Record> {
        let Kind::Groestl(size) = entry.kind else { return None };
        let given = self.digest.concat().to_ascii_lowercase();
        let found =
            json!({ "instance": entry.name, "call": "hash --file", "systems": "", "remark": "" });
        (given.trim_start_matches("0x") == Hasher::digest(size, bytes).to_string())
            .then(|| row(found, ()))
    }
}

impl Sighting {
    fn matches(&self, entry: &Entry) -> Vec<Record> {
        match entry.kind {
            Kind::Permutation(any) => self.search(entry.name, erase(any), None),
            Kind::Native(hash) => self.search(entry.name, hash, None),
            Kind::Modes(family) => modes::members()
                .filter_map(|(mode, arity)| Some((family.instance(mode, arity).ok()?, mode.name())))
                .flat_map(|(any, mode)| self.search(entry.name, erase(any), Some(mode)))
                .collect(),
            Kind::Groestl(_) | Kind::Hydra(_) => Vec::new(),
        }
    }

    /// An instance for one compression `mode` has only that function.
    fn search(&self, name: &str, instance: &dyn DynHash, mode: Option<&str>) -> Vec<Record> {
        let (digests, mut rows) = (self.digests(instance.field()), Vec::new());
        if digests.is_empty() {
            return rows;
        }
        for (input, input_remark) in self.inputs(instance.field()) {
            let results = match (&self.bytes, mode) {
                (Some(_), Some(_)) => Vec::new(),
                (Some(bytes), None) => hashes_of_bytes(instance, bytes),
                (None, Some(mode)) => Vec::from_iter(
                    compression(instance, &input)
                        .map(|it| Output { call: format!("{} --mode {mode}", it.call), ..it }),
                ),
                (None, None) => hashes_of_words(instance, &input, self.digest.len()),
            };
            for Output { call, remark, words } in results {
                let Some((_, digest_remark)) = digests.iter().find(|it| words.starts_with(&it.0))
                else {
                    continue;
                };
                let same =
                    deployments::of(name).filter(|it| is_same_call(instance, it.call, &call));
                let mut systems: Vec<_> = same.map(|it| it.system).collect();
                systems.dedup();
                let remarks = [remark.as_deref(), input_remark, *digest_remark];
                let remark = Vec::from_iter(remarks.into_iter().flatten()).join("; ");
                let systems = systems.join(", ");
                rows.push(row(
                    json!({ "instance": name, "call": call, "systems": systems, "remark": remark }),
                    (),
                ));
            }
        }
        rows
    }

    /// The message, and what other libraries commonly make of it.
    fn inputs(&self, field: DynField) -> Vec<Reading> {
        let Some(words) = convert(field, &self.words) else {
            let reduce = |number| limbs::rem(number, &field.modulus);
            return vec![(
                self.words.iter().map(reduce).collect(),
                Some("with the inputs reduced mod p"),
            )];
        };
        let reversed: Vec<Limbs> = words.iter().rev().copied().collect();
        let other =
            (reversed != words).then_some((reversed, Some("with the inputs in reverse order")));
        [(words, None)].into_iter().chain(other).collect()
    }

    /// The digest, and what it is if it was printed as bytes.
    fn digests(&self, field: DynField) -> Vec<Reading> {
        let from_bytes = |length: usize| -> Option<Vec<Limbs>> {
            let mut words = Vec::new();
            for mut bytes in self.digest.iter().map(limbs::to_le_bytes) {
                bytes[length..].iter().all(|&byte| byte == 0).then_some(())?;
                bytes[..length].reverse();
                for piece in bytes[..length].chunks(field.bytes) {
                    let mut word = [0; 32];
                    word[..piece.len()].copy_from_slice(piece);
                    words.push(limbs::from_le_bytes(&word));
                }
            }
            convert(field, &words)
        };
        let remark = Some("with the digest read as little-endian bytes");
        let montgomery = |words: Option<Vec<Limbs>>| match words.as_deref() {
            Some(&[word]) if field.name == Bn254::NAME => {
                let radix = Bn254::from(2u32).pow(256).invert()?;
                Some(vec![(Bn254::from_limbs(word).ok()? * radix).to_limbs()])
            }
            _ => None,
        };
        let readings = [
            (convert(field, &self.digest), None),
            (from_bytes(field.bytes), remark),
            (from_bytes(32), remark),
            (montgomery(from_bytes(32)), Some(MONTGOMERY_BYTES)),
            (montgomery(convert(field, &self.digest)), Some(MONTGOMERY)),
        ];
        readings.into_iter().filter_map(|(words, remark)| Some((words?, remark))).collect()
    }
}

/// The big-endian number of 32 bytes that are printed as JavaScript does: as an array, or as bare hex.
fn printed_bytes(text: &str) -> Option<Limbs> {
    let text = text.trim().trim_start_matches("Uint8Array(32)").trim_matches([' ', '[', ']']);
    let listed = || text.split(',').map(|byte| byte.trim().parse().ok()).collect();
    let is_decimal = text.bytes().all(|it| it.is_ascii_digit());
    let bytes: Vec<u8> = hex::decode(text).ok().filter(|_| !is_decimal).or_else(listed)?;
    let mut bytes: [u8; 32] = bytes.try_into().ok()?;
    bytes.reverse();
    Some(limbs::from_le_bytes(&bytes))
}

fn convert(field: DynField, numbers: &[Limbs]) -> Option<Vec<Limbs>> {
    numbers.iter().map(|&number| field.check(number).ok()).collect()
}

/// Whether `found` is how a search names the call of a deployment.
fn is_same_call(instance: &dyn DynHash, call: Call, found: &str) -> bool {
    found == if let Call::Words(it) = call { Call::hashing(instance, it) } else { call }.to_string()
}

/// What one call gives.
struct Output {
    call: String,
    remark: Option<String>,
    words: Vec<Limbs>,
}

/// The result of a call, if the call takes this message.
fn output(call: impl ToString, result: Result<Vec<Limbs>, Error>) -> Option<Output> {
    Some(Output { words: result.ok()?, call: call.to_string(), remark: None })
}

/// The instance under each convention that fits it.
fn variants(instance: &dyn DynHash) -> impl Iterator<Item = (Convention, Box<dyn DynHash>)> {
    Convention::ALL.iter().filter_map(|&it| Some((it, instance.with_convention(Some(it)).ok()?)))
}

fn hashes_of_bytes(instance: &dyn DynHash, bytes: &[u8]) -> Vec<Output> {
    let stream = |absorb: &mut dyn FnMut(&[u8])| {
        absorb(bytes);
        Ok(())
    };
    let variants = variants(instance).filter(|it| it.0 != Convention::Noir0_1);
    let published =
        variants.filter_map(|(it, under)| output(Call::Bytes(it), under.hash_bytes(bytes)));
    published
        .chain(output("hash --mode sponge --file", instance.sponge_hash_bytes(&stream)))
        .collect()
}

fn hashes_of_words(instance: &dyn DynHash, words: &[Limbs], length: usize) -> Vec<Output> {
    let key = vec![ZERO; instance.key_words()];
    let published = variants(instance).filter_map(|(it, under)| match it {
        Convention::Noir0_1 => {
            let digest = under.hash_prefix(&[words, &[ZERO]].concat(), words.len());
            let remark = Some("in an array that is longer than the message".into());
            output(Call::Prefix(it), digest).map(|it| Output { remark, ..it })
        }
        _ => output(Call::hashing(instance, it), under.hash(words, &key, None)),
    });
    let own = output("hash --mode sponge", instance.sponge_hash(words));
    published
        .chain(long_hashes(instance, words, length))
        .chain(own)
        .chain(compression(instance, words))
        .chain(permutations(instance, words))
        .collect()
}

/// The hashes that go on to `length` words, where `hash` gives fewer.
fn long_hashes(instance: &dyn DynHash, words: &[Limbs], length: usize) -> Vec<Output> {
    if length <= instance.field().digest_words {
        return Vec::new();
    }
    let key = vec![ZERO; instance.key_words()];
    let long = |(convention, under): (Convention, Box<dyn DynHash>)| {
        under.hash(words, &key, None).ok().filter(|usual| usual.len() < length)?;
        let result = under.hash(words, &key, Some(length));
        output(format_args!("with_convention({convention:?})?.hash_into"), result)
    };
    variants(instance).filter_map(long).collect()
}

fn compression(instance: &dyn DynHash, nodes: &[Limbs]) -> Option<Output> {
    (2..=nodes.len()).find_map(|arity| {
        output(Call::compressing(instance, arity), instance.compress(arity, nodes))
    })
}

/// Libraries often fill the rest of a state with zeros, and read the digest from any place in it.
fn permutations(instance: &dyn DynHash, words: &[Limbs]) -> Vec<Output> {
    let Some(zeros) = instance.width().checked_sub(words.len()).map(|gap| vec![ZERO; gap]) else {
        return Vec::new();
    };
    let states = match zeros.len() {
        0 => vec![(words.to_vec(), "")],
        _ => vec![
            ([&zeros, words].concat(), ", with zeros before the input"),
            ([words, &zeros].concat(), ", with zeros after the input"),
        ],
    };
    let tails = |(state, filling): (Vec<Limbs>, &'static str)| {
        let state = instance.permute(&state, &vec![ZERO; instance.key_words()]);
        let state = state.expect("the state has the instance's width");
        (0..state.len()).map(move |start| Output {
            call: Call::Permute.to_string(),
            remark: (start > 0 || !filling.is_empty())
                .then(|| format!("from word {start}{filling}")),
            words: state[start..].to_vec(),
        })
    };
    states.into_iter().flat_map(tails).collect()
}
