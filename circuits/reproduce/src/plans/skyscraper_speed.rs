//! The native times of the Skyscraper paper.

use std::hint::black_box;

use blake2::Blake2s256;
use hashloom_catalogue::catalogue;
use hashloom_catalogue::erased::Listed;
use hashloom_catalogue::timing::nanoseconds;
use hashloom_circuits::Error;
use hashloom_circuits::internal::prover::timed;
use hashloom_circuits::internal::sample;
use hashloom_native::primitives::{Skyscraper, SkyscraperType3};
use hashloom_native::{
    Bls12_381, Field, Instance, MerkleTree, Permutation, Sponge, TreeShape, with_instance,
};
use sha2::{Digest, Sha256};
use sha3::Sha3_256;

use super::unscaled::Unscaled;
use super::{SKYSCRAPER, published};
use crate::plan::{Plan, Run, number};
use crate::reading::Reading;

const MESSAGE_BYTES: usize = 1 << 17;
const LEAVES: usize = 1 << 20;
const QUICK_LEAVES: usize = 1 << 12;

const OTHER_CODE: &str = "The paper times the designers' code on a Ryzen 9 7900X. Ours is tuned to \
    another degree for each hash, and SHA-256 depends on the processor's instructions for it.";

pub(super) const PLANS: [Plan; 4] = [
    Plan {
        name: "skyscraper-4",
        title: "Skyscraper on wider states",
        source: [SKYSCRAPER, "Table 4"],
        method: "On BLS12-381. A square round is what each further round adds to a permutation. A \
            Bars round is a quarter of the rest, and so includes our conversions at both ends. \
            Type-3 is version 1 with a Type-3 Feistel network and an MDS matrix for each squaring. \
            It has no tuned kernel, so the last column times the plain rounds of both designs. \
            As in the paper, those pay nothing for the factor 1/σ.",
        published: published!("skyscraper-4"),
        keys: 2,
        reordered: "A round's time is a small difference of larger ones.",
        seconds: [13.0, 21.0],
        measure: rounds,
        ..Plan::TIMED
    },
    Plan {
        name: "skyscraper-8",
        title: "Hashing 512 bits",
        source: [SKYSCRAPER, "Table 8"],
        method: "The latency of one permutation on one thread, or of hashing 64 bytes with \
            RustCrypto. The paper measures Skyscraper 1.",
        published: published!("skyscraper-8"),
        reordered: OTHER_CODE,
        seconds: [13.0, 22.0],
        measure: one_call,
        ..Plan::TIMED
    },
    Plan {
        name: "skyscraper-9",
        title: "Hashing 1 Mbit",
        source: [SKYSCRAPER, "Table 9"],
        method: "4096 large elements or 16384 small ones in our sponge, whose capacity is 256 bits, \
            or 128 KiB with RustCrypto.",
        published: published!("skyscraper-9"),
        reordered: OTHER_CODE,
        seconds: [20.0, 35.0],
        measure: long_message,
        ..Plan::TIMED
    },
    Plan {
        name: "skyscraper-10",
        title: "A Merkle tree of 2^20 leaves",
        source: [SKYSCRAPER, "Table 10"],
        method: "Building the tree on one thread, node by node. Our own trees hash a level in \
            batches, which only some of the hashes have vector kernels for.",
        when_quick: "A tree has 2^12 leaves, and its time is multiplied by 256.",
        published: published!("skyscraper-10"),
        keys: 2,
        ranked_within: 1,
        reordered: OTHER_CODE,
        passes: [3, 2],
        seconds: [15.0, 1200.0],
        measure: tree,
        ..Plan::TIMED
    },
];

type ByteHash = fn(&[u8]) -> [u8; 32];

fn byte_hash(name: &str) -> Option<ByteHash> {
    Some(match name {
        "SHA-256" => |bytes| Sha256::digest(bytes).into(),
        "SHA3-256" => |bytes| Sha3_256::digest(bytes).into(),
        "BLAKE2s" => |bytes| Blake2s256::digest(bytes).into(),
        _ => return None,
    })
}

/// Each digest goes into the next message, so that the calls cannot overlap.
fn time_bytes(hash: ByteHash, length: usize) -> Result<f64, Error> {
    let mut message = vec![0; length];
    nanoseconds(|| {
        let digest = hash(black_box(&message));
        message[..32].copy_from_slice(&digest);
        Ok(())
    })
}

fn rounds(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    const MORE: usize = 100;
    let width = number(row[1]);
    let instance = |rounds| match row[0] {
        "Type-3" => Instance::<Bls12_381>::new("type-3", SkyscraperType3::new(width, rounds)?),
        _ => Instance::new("skyscraper", Skyscraper::new(width, rounds)?),
    };
    let time = |rounds| Listed::erase(&instance(rounds)?).time_natively().map(|it| it.ns_per_call);
    let rounds = if row[0] == "2" { 18 } else { 10 };
    let whole = time(rounds)?;
    let square = (time(rounds + MORE)? - whole) / MORE as f64;
    let plain = match row[0] {
        "Type-3" => time_plain_rounds(&SkyscraperType3::new(width, rounds)?)?,
        _ => time_plain_rounds(&Skyscraper::new(width, rounds)?)?,
    };
    Ok([(whole - square * (rounds - 4) as f64) / 4.0, square, whole, plain].map(Reading::of).into())
}

fn time_plain_rounds(design: &impl Permutation<Field = Bls12_381>) -> Result<f64, Error> {
    let elements = sample::elements::<Bls12_381>(&mut sample::seeded(), design.width());
    let mut state = Vec::from_iter(elements.into_iter().map(Unscaled::from));
    nanoseconds(|| {
        design.rounds(black_box(&mut state));
        Ok(())
    })
}

fn one_call(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    if let Some(hash) = byte_hash(row[0]) {
        return Ok(vec![Reading::of(time_bytes(hash, 64)?)]);
    }
    let timing = catalogue::find(row[0])?.subject().time_natively()?;
    Ok(vec![Reading::of(timing.ns_per_call).best(timing.ns_per_call_batch, "in a batch")])
}

fn long_message(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    fn time<F: Field>(instance: &Instance<F>) -> Result<f64, Error> {
        let message = sample::elements(&mut sample::seeded(), MESSAGE_BYTES / F::BYTES);
        Ok(nanoseconds(|| Sponge::hash(instance, b"", &message).map(|it| _ = black_box(it)))?)
    }
    let time = match byte_hash(row[0]) {
        Some(hash) => time_bytes(hash, MESSAGE_BYTES)?,
        None => with_instance!(catalogue::find(row[0])?.instance()?, instance => time(instance)?),
    };
    let why = match row[0] {
        "anemoi-bls12-381-t4" => {
            "The paper's figure is 9 µs a permutation, though its Table 8 has 82 µs at half the width."
        }
        "monolith-goldilocks-t12" => {
            "The paper's figure is 30 ns a permutation, though its Table 8 has 123 ns at width 8."
        }
        _ => "",
    };
    Ok(vec![Reading::of(time / 1e3).because(why)])
}

fn tree(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let (arity, leaves) = (number(row[0]), if run.quick { QUICK_LEAVES } else { LEAVES });
    let Some(hash) = byte_hash(row[1]) else {
        let instance = catalogue::find(row[1])?.instance()?;
        return Ok(vec![with_instance!(instance, it => field_tree(it, arity, leaves))?]);
    };
    let bytes = vec![1; 32 * leaves];
    let build = || node_by_node(&bytes, [arity, 32], |children| Ok(hash(children)));
    Ok(vec![Reading::of(tree_milliseconds(leaves, build)?)])
}

fn field_tree<F: Field>(
    instance: &Instance<F>,
    arity: usize,
    leaves: usize,
) -> Result<Reading, Error> {
    let (shape, words) =
        (TreeShape::fitting(arity, leaves as u64)?, instance.compression(arity)?.node_words());
    let elements = sample::elements(&mut sample::seeded(), leaves * words);
    let parent = |children: &[F]| Ok(instance.compress_n(arity, children)?);
    let singly = tree_milliseconds(leaves, || node_by_node(&elements, [arity, words], parent))?;

    let build = || Ok(MerkleTree::with_shape(instance, shape.plain(), elements.clone())?);
    let thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(Error::failed)?;
    let batched = thread.install(|| tree_milliseconds(leaves, build))?;
    Ok(Reading::of(singly).best(batched, "in batches"))
}

/// The levels above the leaves, whose nodes have so many `words`.
fn node_by_node<T: Clone, Node: AsRef<[T]>>(
    leaves: &[T],
    [arity, words]: [usize; 2],
    parent: impl Fn(&[T]) -> Result<Node, Error>,
) -> Result<Vec<Vec<T>>, Error> {
    let mut levels: Vec<Vec<T>> = Vec::new();
    while let Some(level) =
        Some(levels.last().map_or(leaves, |it| it)).filter(|it| it.len() > words)
    {
        let mut parents = Vec::with_capacity(level.len() / arity);
        for children in black_box(level).chunks(arity * words) {
            parents.extend_from_slice(parent(children)?.as_ref());
        }
        levels.push(parents);
    }
    Ok(levels)
}

/// The least time of three, scaled to the paper's leaves. A slow tree is built once.
fn tree_milliseconds<T>(leaves: usize, build: impl Fn() -> Result<T, Error>) -> Result<f64, Error> {
    let mut least = f64::INFINITY;
    for _ in 0..3 {
        let (tree, time) = timed(&build);
        least = black_box(tree).map(|_| least.min(time))?;
        if time > 1000.0 {
            break;
        }
    }
    Ok(least * (LEAVES / leaves) as f64)
}
