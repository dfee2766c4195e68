//! The circuits in which a hash is certified: one for each mode that it has.

use hashloom_circuits::internal::Case;
use hashloom_circuits::internal::sample;
use hashloom_native::builder::{Builder, Recorder, Wire};
use hashloom_native::hydra::Hydra;
use hashloom_native::{Convention, Error, Field, Instance, MerkleTree, Safe, TreeShape};

use crate::statement::{self, DOMAIN, Statement, usual_arity};

/// The permutation, and each mode that the instance has the width or the convention for.
pub fn of_instance<F: Field>(instance: &Instance<F>) -> Result<Vec<Case<F>>, Error> {
    let random = |name, it: Statement| Ok(Case::random(name, it.netlist(instance)?));
    let (width, arity) = (instance.width(), usual_arity(instance));
    // A message as long as the state takes more than one call.
    let length = match instance.convention() {
        Some(Convention::Circomlib | Convention::Filecoin) => width - 1,
        _ => width,
    };
    let selectors: Vec<_> = (1..arity).map(|child| u32::from(child == 1)).collect();
    let full_opening = instance.compression(arity).and_then(|compression| {
        let case: Result<_, Error> = random("full-opening", Statement::Level(arity));
        Ok(case?.with(compression.node_words(), &selectors))
    });
    let mut cases = vec![
        random("permute", Statement::KeyedPermutation),
        random("compress", Statement::Compressions(1)),
        random("hash", Statement::KeyedHash(length)),
        random("sponge", Statement::SpongeHash(width)),
        bytes(instance),
        prefix(instance),
        encryption(instance),
        decryption(instance),
        membership(instance, arity),
        full_opening,
    ];
    if arity == 2 {
        cases.push(membership(instance, 3));
    }
    cases.retain(|case| !matches!(case, Err(Error::Unsupported { .. })));
    cases.into_iter().collect()
}

/// One circuit that has the cases side by side, so that a large table is read only once.
pub fn joined<F: Field>(cases: &[Case<F>]) -> Result<Case<F>, Error> {
    let (inputs, mut derived) = (cases.iter().flat_map(|it| it.inputs[0].clone()), Vec::new());
    let whole = case("all", inputs.collect(), |b, words| {
        let (mut outputs, mut start) = (Vec::new(), 0);
        for Case { netlist, derived: places, .. } in cases {
            outputs.extend(netlist.run(b, &words[start..start + netlist.inputs()])?);
            derived.extend(places.iter().map(|place| start + place));
            start += netlist.inputs();
        }
        Ok(outputs)
    })?;
    Ok(Case { derived, ..whole })
}

/// A keystream of two blocks, added to a message.
pub fn of_hydra<F: Field>(hydra: &Hydra<F>) -> Result<Case<F>, Error> {
    Ok(Case::random("encrypt", statement::hydra_encryption(hydra, 9)?))
}

fn case<F: Field>(
    name: &str,
    inputs: Vec<F>,
    body: impl FnOnce(&mut Recorder<F>, Vec<Wire>) -> Result<Vec<Wire>, Error>,
) -> Result<Case<F>, Error> {
    Ok(Case::new(name, statement::function(inputs.len(), body)?, inputs))
}

fn words<F: Field>(count: usize) -> Vec<F> {
    sample::elements(&mut sample::seeded(), count)
}

/// The hash of a word's canonical bytes.
fn bytes<F: Field>(instance: &Instance<F>) -> Result<Case<F>, Error> {
    case("sponge-bytes", words(1), |b, word| {
        let bytes = b.split_bytes(&word[0])?;
        Ok(b.gadget(instance).sponge_hash_bytes(DOMAIN, &bytes)?.to_vec())
    })
}

fn prefix<F: Field>(instance: &Instance<F>) -> Result<Case<F>, Error> {
    case("sponge-prefix", [vec![F::ONE], words(instance.width())].concat(), |b, words| {
        Ok(b.gadget(instance).sponge_hash_prefix(DOMAIN, &words[1..], &words[0])?.to_vec())
    })
}

/// A key, the shortest nonce, and a message of one word.
fn encryption<F: Field>(instance: &Instance<F>) -> Result<Case<F>, Error> {
    case("safe-encrypt", words(F::DIGEST_WORDS + Safe::<F>::NONCE_WORDS + 1), |b, words| {
        let (key, rest) = words.split_at(F::DIGEST_WORDS);
        let (nonce, message) = rest.split_at(Safe::<F>::NONCE_WORDS);
        b.gadget(instance).encrypt(DOMAIN, key, nonce, message)
    })
}

fn decryption<F: Field>(instance: &Instance<F>) -> Result<Case<F>, Error> {
    let (key, nonce) = (words(F::DIGEST_WORDS), vec![F::ONE; Safe::<F>::NONCE_WORDS]);
    let ciphertext = Safe::encrypt_with_nonce(instance, DOMAIN, &key, &nonce, &words(1))?;
    case("safe-decrypt", [&key[..], &nonce, &ciphertext].concat(), |b, words| {
        let (key, rest) = words.split_at(F::DIGEST_WORDS);
        let (nonce, ciphertext) = rest.split_at(nonce.len());
        b.gadget(instance).decrypt(DOMAIN, key, nonce, ciphertext)
    })
}

/// A path of two levels. In a binary tree its bits are not given, so the index must determine them.
/// At a higher arity they have equal weights in the index, and no rule knows that they are sorted.
fn membership<F: Field>(instance: &Instance<F>, arity: usize) -> Result<Case<F>, Error> {
    let (node, shape) = (instance.compression(arity)?.node_words(), TreeShape::new(arity, 2)?);
    let tree = MerkleTree::with_shape(
        &instance.allowing_invertible_compression(),
        shape,
        words(2 * node),
    )?;
    let netlist = Statement::Membership(shape).netlist(instance)?;
    let name = format!("membership-{arity}");
    // After the leaf, its index and the number of leaves, each level has its bits and its siblings.
    let bits = [0, 1].map(|level| node + 2 + level * (node + 1));
    Ok(Case {
        derived: if arity == 2 { bits.into() } else { Vec::new() },
        ..Case::new(&name, netlist, statement::membership_inputs(instance, &tree, 1)?)
    })
}
