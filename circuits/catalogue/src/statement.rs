//! What the commands prove, written once for every backend.

use hashloom_native::builder::{self, Bit, Builder, MerklePath, Netlist, Operation, Swap, Wire};
use hashloom_native::hydra::Hydra;
use hashloom_native::internal::check_elements;
use hashloom_native::{Convention, Error, Field, Instance, MerkleTree, TreeShape, groestl};

/// The domain in which the command line runs the sponge.
pub const DOMAIN: &[u8] = b"";

/// Two, unless the instance is made for one other arity.
pub fn usual_arity<F: Field>(instance: &Instance<F>) -> usize {
    instance.elc().map_or(2, |elc| elc.arity())
}

/// A function from the prover's words to public ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Each call compresses the last result with the same siblings. The end of the chain is public.
    Compressions(usize),
    /// Each call permutes the last result. The end of the chain is public.
    Permutations(usize),
    /// One permutation, whose input and output are both public.
    Permutation,
    /// One permutation of a state and then a key. Its output is public.
    KeyedPermutation,
    /// The published hash of this many words is public.
    PublishedHash(usize),
    /// The same, with a key after those words.
    KeyedHash(usize),
    /// The hash of this many words under this convention is public.
    HashUnder(Convention, usize),
    /// The same, of this many bytes, one to a word.
    BytesUnder(Convention, usize),
    /// The same, of a prefix of this many words. Its length comes after them.
    PrefixUnder(Convention, usize),
    /// The same, of this many words in a domain, which comes after them.
    DomainUnder(Convention, usize),
    /// The sponge hash of this many words is public.
    SpongeHash(usize),
    /// The sponge hash of this many bytes, packed into words, is public.
    BytesHash(usize),
    /// A leaf and its path lead to a public root.
    Membership(TreeShape),
    /// A node, the selectors and the children of one level of a full opening with this arity lead
    /// to a public parent.
    Level(usize),
    /// A state, its key and a bit. The leading nodes swap if the bit is set, and the permuted state
    /// is public.
    SwappedPermutation,
    /// The same, with the sums of the instance's compression function as the public words.
    SwappedCompression,
}

impl Statement {
    /// A chain of calls. It has compressions if those are `preferred` and the instance is wide
    /// enough, or if it is made for one mode. Otherwise it has permutations.
    pub fn chain<F: Field>(instance: &Instance<F>, count: usize, preferred: bool) -> Self {
        match instance.elc().is_some() || preferred && instance.compression(2).is_ok() {
            true => Self::Compressions(count),
            false => Self::Permutations(count),
        }
    }

    /// What a chain repeats.
    pub fn operation(&self) -> &'static str {
        if matches!(self, Self::Compressions(_)) { "compress" } else { "permute" }
    }

    /// The number of words that the prover brings.
    pub fn inputs<F: Field>(&self, instance: &Instance<F>) -> Result<usize, Error> {
        let node_words = |arity| instance.compression(arity).map(|it| it.node_words());
        Ok(match *self {
            Self::Compressions(_) => usual_arity(instance) * node_words(usual_arity(instance))?,
            Self::Permutations(_) | Self::Permutation => instance.width(),
            Self::KeyedPermutation => instance.width() + instance.key_words(),
            Self::PublishedHash(length) | Self::SpongeHash(length) => length,
            Self::HashUnder(_, length) | Self::BytesUnder(_, length) => length,
            Self::PrefixUnder(_, length) | Self::DomainUnder(_, length) => length + 1,
            Self::KeyedHash(length) => length + instance.key_words(),
            Self::BytesHash(length) => builder::packed_words::<F>(length),
            Self::Membership(shape) => node_words(shape.arity())? + shape.path_words(instance)?,
            Self::Level(arity) => (arity + 1) * node_words(arity)? + arity - 1,
            Self::SwappedPermutation | Self::SwappedCompression => {
                instance.width() + instance.key_words() + 1
            }
        })
    }

    /// The statement's circuit. An empty message keeps the gates that a longer one has.
    ///
    /// A statement names its mode and fixes its length, so it takes the instance as published.
    #[inline(never)]
    pub fn netlist<F: Field>(&self, instance: &Instance<F>) -> Result<Netlist<F>, Error> {
        let instance = &match *self {
            Self::HashUnder(it, _)
            | Self::BytesUnder(it, _)
            | Self::PrefixUnder(it, _)
            | Self::DomainUnder(it, _) => instance.with_convention(it)?,
            _ => instance.with_published_convention(),
        }
        .allowing_invertible_compression();
        let run = |b: &mut _, inputs| self.run(b, instance, inputs);
        let netlist = named(self.names(), self.inputs(instance)?, run)?;
        let netlist = netlist.reserving(Operation::Call(instance.clone()));
        Ok(match self {
            Self::BytesHash(_) => netlist.reserving(Operation::SplitBytes),
            _ => netlist,
        })
    }

    /// The names of its public values.
    fn names(&self) -> &'static [&'static str] {
        match self {
            Self::Permutation => &["input", "output"],
            Self::Membership(_) => &["root"],
            Self::PublishedHash(_) | Self::SpongeHash(_) | Self::BytesHash(_) => &["digest"],
            Self::HashUnder(..) | Self::BytesUnder(..) => &["digest"],
            _ => &["output"],
        }
    }

    fn run<B: Builder>(
        &self,
        b: &mut B,
        instance: &Instance<B::Field>,
        mut words: Vec<B::Word>,
    ) -> Result<Vec<B::Word>, B::Error> {
        let node_words = |arity| instance.compression(arity).map(|it| it.node_words());
        let mut gadget = b.gadget(instance);
        match *self {
            Self::Compressions(count) => {
                let arity = usual_arity(instance);
                for _ in 0..count {
                    let parent = gadget.compress_n(arity, &words)?;
                    words[..parent.len()].clone_from_slice(&parent);
                }
                words.truncate(node_words(arity)?);
            }
            Self::Permutations(count) => (0..count).try_for_each(|_| gadget.permute(&mut words))?,
            Self::Permutation => {
                words.extend_from_within(..);
                gadget.permute(&mut words[instance.width()..])?;
            }
            Self::KeyedPermutation => {
                let key = words.split_off(instance.width());
                gadget.permute_keyed(&mut words, &key)?;
            }
            Self::PublishedHash(_) | Self::HashUnder(..) => words = gadget.hash(&words)?.to_vec(),
            Self::BytesUnder(..) => words = gadget.hash_bytes(&words)?.to_vec(),
            Self::PrefixUnder(_, size) => {
                words = gadget.hash_prefix(&words[..size], &words[size])?.to_vec()
            }
            Self::DomainUnder(_, length) => {
                words = gadget.hash_in_domain(&words[..length], &words[length])?.to_vec()
            }
            Self::KeyedHash(length) => {
                words = gadget.hash_keyed(&words[..length], &words[length..])?.to_vec()
            }
            Self::SpongeHash(_) => words = gadget.sponge_hash(DOMAIN, &words)?.to_vec(),
            Self::BytesHash(length) => {
                words = gadget.sponge_hash_packed(DOMAIN, &words, length)?.to_vec()
            }
            Self::Membership(shape) => {
                let path = words.split_off(node_words(shape.arity())?);
                words =
                    gadget.merkle_root(&words, &MerklePath::new(instance, shape, path)?)?.to_vec();
            }
            Self::Level(arity) => {
                let (node, rest) = words.split_at(node_words(arity)?);
                words =
                    gadget.merkle_parent(node, &rest[..arity - 1], &rest[arity - 1..])?.to_vec();
            }
            Self::SwappedPermutation | Self::SwappedCompression => {
                let bit = words.pop().expect("the bit is the last input");
                let fold = instance.compression(2).ok().and_then(|it| it.fold());
                let fold = fold.filter(|_| *self == Self::SwappedCompression);
                let swap = Swap { start: 0, words: B::Field::DIGEST_WORDS };
                words = b
                    .swap_and_call(instance, &words, (swap, &bit), fold)?
                    .expect("a recorder takes every call");
            }
        }
        Ok(words)
    }
}

/// The circuit of a [`Statement::Membership`], which also asserts that its leaf is not `empty`.
pub fn refusing_leaf<F: Field>(path: &Netlist<F>, empty: &[F]) -> Result<Netlist<F>, Error> {
    check_elements("the empty leaf", path.outputs(), empty.len())?;
    named(&["root"], path.inputs(), |b, inputs| {
        let mut is_member: Option<Bit<Wire>> = None;
        for (word, &value) in inputs.iter().zip(empty) {
            let value = b.constant(value)?;
            let differs = b.is_equal(word, &value)?.not(b)?;
            is_member = Some(is_member.map_or(Ok(differs), |it| it.or(b, &differs))?);
        }
        is_member.iter().try_for_each(|bit| b.assert(bit, "the empty leaf is no member"))?;
        path.run(b, &inputs)
    })
}

/// The inputs of [`Statement::Membership`] for one leaf of `tree`.
pub fn membership_inputs<F: Field>(
    instance: &Instance<F>,
    tree: &MerkleTree<F>,
    index: u64,
) -> Result<Vec<F>, Error> {
    Ok([tree.leaf(index)?, &tree.open(index)?.to_words(instance, tree.shape())?].concat())
}

/// The Grøstl digest of a message of `length` bytes is public.
pub fn groestl_preimage<F: Field>(size: groestl::Size, length: usize) -> Result<Netlist<F>, Error> {
    named(&["digest"], length, |b, message| b.groestl(size, &message))
}

/// Each call compresses the last result with the same block. The end of the chain is public.
pub fn groestl_chain<F: Field>(size: groestl::Size, count: usize) -> Result<Netlist<F>, Error> {
    function(2 * size.block_bytes(), |b, mut first| {
        let block = first.split_off(size.block_bytes());
        (0..count).try_fold(first, |chaining, _| b.groestl_compress(&chaining, &block))
    })
}

/// A key, a nonce, an IV and a message of `length` words give a public ciphertext.
pub fn hydra_encryption<F: Field>(hydra: &Hydra<F>, length: usize) -> Result<Netlist<F>, Error> {
    function(8 + length, |b, words| {
        hydra.encrypt_in(b, &words[..4], &words[4], &words[5..8], &words[8..])
    })
}

/// The circuit that takes `inputs` private words, and makes the results of `body` public.
pub fn function<F: Field>(
    inputs: usize,
    body: impl FnOnce(&mut builder::Recorder<F>, Vec<Wire>) -> Result<Vec<Wire>, Error>,
) -> Result<Netlist<F>, Error> {
    named(&["output"], inputs, body)
}

/// Like [`function`], with an equal share of the results under each name.
fn named<F: Field>(
    names: &[&str],
    inputs: usize,
    body: impl FnOnce(&mut builder::Recorder<F>, Vec<Wire>) -> Result<Vec<Wire>, Error>,
) -> Result<Netlist<F>, Error> {
    let (netlist, _) = Netlist::record(|b| {
        let inputs = b.private_words(inputs, None)?;
        let outputs = body(b, inputs)?;
        let shares = outputs.chunks(outputs.len().div_ceil(names.len()).max(1));
        names.iter().zip(shares).try_for_each(|(name, words)| b.expose_as(name, words))
    })?;
    Ok(netlist)
}

/// One byte to a word.
pub fn byte_words<F: Field>(bytes: &[u8]) -> Vec<F> {
    bytes.iter().map(|&byte| u32::from(byte).into()).collect()
}
