//! An instance without the type of its field.

use std::any::Any;

use hashloom_circuits::{Error, ProverField};
use hashloom_native::builder::pack_bytes;
use hashloom_native::internal::limbs::Limbs;
use hashloom_native::internal::{self, AnyInstance, BarShape, Op};
use hashloom_native::{
    ByteSponge, Compression, Convention, Instance, MerkleTree, Sponge, TreeShape, with_instance,
};
use serde_json::Value;

use super::field::{DynField, lift, lift_owned, lower, object};
use super::prover::Topic;
use super::trees::{self, DynKind, TreeParameters};
use crate::statement::{self, DOMAIN};
use crate::subject::Subject;

type Words = Result<Vec<Limbs>, Error>;
/// Passes each piece of a message to its argument.
type Stream<'a> = &'a dyn Fn(&mut dyn FnMut(&[u8])) -> Result<(), Error>;

/// An [`Instance`]. Its compression runs even if it can be inverted, so a caller must check that.
#[allow(missing_docs, reason = "each is the method or function of that name")]
pub trait DynHash: Subject + Topic + Any {
    fn name(&self) -> &str;
    fn field(&self) -> DynField;
    fn key_words(&self) -> usize;
    fn convention(&self) -> Option<Convention>;
    fn compression(&self, arity: usize) -> Result<Compression, Error>;
    fn usual_arity(&self) -> usize;
    /// Without a convention, it chooses the published one.
    fn with_convention(&self, convention: Option<Convention>) -> Result<Box<dyn DynHash>, Error>;
    fn with_compression(&self, compression: Compression) -> Result<Box<dyn DynHash>, Error>;
    fn permute(&self, state: &[Limbs], key: &[Limbs]) -> Words;
    fn compress(&self, arity: usize, nodes: &[Limbs]) -> Words;
    fn compress_batch(&self, arity: usize, nodes: &[Limbs]) -> Words;
    /// The digest of each row of `length` words: the published hash, or the sponge if there is none.
    fn hash_rows(&self, rows: Vec<Limbs>, length: usize) -> Words;
    /// With a length, the digest has that many words.
    fn hash(&self, message: &[Limbs], key: &[Limbs], length: Option<usize>) -> Words;
    fn hash_bytes(&self, message: &[u8]) -> Words;
    fn hash_prefix(&self, buffer: &[Limbs], length: usize) -> Words;
    fn sponge_hash(&self, message: &[Limbs]) -> Words;
    fn sponge_hash_bytes(&self, message: Stream<'_>) -> Words;
    fn pack_bytes(&self, bytes: &[u8]) -> Vec<Limbs>;
    /// Builds a [`MerkleTree`] from its empty leaf and its leaves, and opens it at any `index`.
    fn merkle(
        &self,
        shape: TreeShape,
        leaves: [Vec<Limbs>; 2],
        index: Option<u64>,
    ) -> Result<Opened, Error>;
    fn tree_kind(&self, parameters: TreeParameters<'_>) -> Result<Box<dyn DynKind>, Error>;
    fn definition(&self, arity: usize) -> Definition;
}

/// A tree's root, and what is known of one leaf if it was asked for.
pub struct Opened {
    /// The root.
    pub root: Vec<Limbs>,
    /// The leaf's siblings.
    pub siblings: Vec<Limbs>,
    /// The inputs of a proof of its membership.
    pub inputs: Vec<Limbs>,
}

/// What a port of an instance needs.
pub struct Definition {
    /// Those of the permutation.
    pub parameters: Value,
    /// Those of a flexible mode of compression.
    pub matrices: Option<Value>,
    /// The S-box on digits.
    pub bar: Option<BarShape>,
    /// The published hash, in words.
    pub hash: Option<String>,
    /// Whether the compression is hashloom's fallback, which no one has published.
    pub has_own_compression: bool,
}

/// A field of the catalogue's permutations.
///
/// A crate that makes a `&dyn DynHash` itself compiles the adapters once more. So other crates ask
/// for it here.
pub trait Listed: ProverField {
    /// The instance, without the type of its field.
    fn erase(instance: &Instance<Self>) -> &dyn DynHash;
}

macro_rules! listed {
    ($($field:ident),+) => {$(
        impl Listed for hashloom_native::$field {
            #[inline(never)]
            fn erase(instance: &Instance<Self>) -> &dyn DynHash {
                instance
            }
        }
    )+};
}
listed!(Bn254, Bls12_381, Pallas, Vesta, Goldilocks, KoalaBear, BabyBear);

/// A named instance, without the type of its field.
pub fn erase(instance: AnyInstance) -> &'static dyn DynHash {
    with_instance!(instance, it => Listed::erase(it))
}

impl<F: ProverField> DynHash for Instance<F> {
    fn name(&self) -> &str {
        self.name()
    }

    fn field(&self) -> DynField {
        DynField::of::<F>()
    }

    fn key_words(&self) -> usize {
        self.key_words()
    }

    fn convention(&self) -> Option<Convention> {
        self.convention()
    }

    fn compression(&self, arity: usize) -> Result<Compression, Error> {
        Ok(self.compression(arity)?)
    }

    fn usual_arity(&self) -> usize {
        statement::usual_arity(self)
    }

    fn with_convention(&self, convention: Option<Convention>) -> Result<Box<dyn DynHash>, Error> {
        let published = || Ok(self.with_published_convention());
        Ok(Box::new(convention.map_or_else(published, |it| self.with_convention(it))?))
    }

    fn with_compression(&self, compression: Compression) -> Result<Box<dyn DynHash>, Error> {
        Ok(Box::new(self.with_compression(compression)?))
    }

    fn permute(&self, state: &[Limbs], key: &[Limbs]) -> Words {
        let mut state = lift(state)?;
        self.permute_keyed(&mut state, &lift(key)?)?;
        Ok(lower(&state))
    }

    fn compress(&self, arity: usize, nodes: &[Limbs]) -> Words {
        Ok(lower(&self.allowing_invertible_compression().compress_n(arity, &lift(nodes)?)?))
    }

    fn compress_batch(&self, arity: usize, nodes: &[Limbs]) -> Words {
        let mut parents = vec![F::ZERO; nodes.len() / arity.max(1)];
        self.allowing_invertible_compression().compress_batch(
            arity,
            &lift(nodes)?,
            &mut parents,
        )?;
        Ok(lower(&parents))
    }

    fn hash_rows(&self, rows: Vec<Limbs>, length: usize) -> Words {
        let (hash, rows) = (self.with_published_convention(), lift_owned(rows)?);
        let (domain, digest_words) = match (self.convention(), rows.get(..length)) {
            (Some(_), Some(first)) => (None, hash.hash(first)?.len()),
            _ => (Some(DOMAIN), F::DIGEST_WORDS),
        };
        Ok(lower(&internal::hash_each(&hash, domain, (&rows, length), digest_words)?))
    }

    fn hash(&self, message: &[Limbs], key: &[Limbs], length: Option<usize>) -> Words {
        let (message, key) = (lift(message)?, lift(key)?);
        let Some(mut digest) = length.map(|words| vec![F::ZERO; words]) else {
            return Ok(lower(&self.hash_keyed(&message, &key)?));
        };
        self.hash_into(&message, &key, &mut digest)?;
        Ok(lower(&digest))
    }

    fn hash_bytes(&self, message: &[u8]) -> Words {
        Ok(lower(&self.hash_bytes(message)?))
    }

    fn hash_prefix(&self, buffer: &[Limbs], length: usize) -> Words {
        Ok(lower(&self.hash_prefix(&lift(buffer)?, length)?))
    }

    fn sponge_hash(&self, message: &[Limbs]) -> Words {
        Ok(lower(&Sponge::hash(self, DOMAIN, &lift(message)?)?))
    }

    fn sponge_hash_bytes(&self, message: Stream<'_>) -> Words {
        let mut sponge = ByteSponge::new(self, DOMAIN)?;
        message(&mut |bytes| sponge.absorb(bytes))?;
        Ok(lower(&sponge.finish().digest()))
    }

    fn pack_bytes(&self, bytes: &[u8]) -> Vec<Limbs> {
        lower::<F>(&pack_bytes(bytes))
    }

    fn merkle(
        &self,
        shape: TreeShape,
        [empty, leaves]: [Vec<Limbs>; 2],
        index: Option<u64>,
    ) -> Result<Opened, Error> {
        let hash = &self.allowing_invertible_compression();
        let tree = MerkleTree::with_empty_leaf(hash, shape, &lift(&empty)?, lift_owned(leaves)?)?;
        let (mut siblings, mut inputs) = Default::default();
        if let Some(index) = index {
            siblings = lower(tree.open(index)?.siblings());
            inputs = lower(&statement::membership_inputs(hash, &tree, index)?);
        }
        Ok(Opened { root: lower(tree.root()), siblings, inputs })
    }

    fn tree_kind(&self, parameters: TreeParameters<'_>) -> Result<Box<dyn DynKind>, Error> {
        Ok(Box::new(trees::kind(self, parameters)?))
    }

    fn definition(&self, arity: usize) -> Definition {
        Definition {
            parameters: object(internal::parameters(self)),
            matrices: self.elc().map(|elc| object(internal::elc_parameters(elc))),
            bar: internal::trace(self, None).ops.iter().find_map(|op| match op {
                Op::Bar(_, bar) => Some(internal::shape(bar)),
                _ => None,
            }),
            hash: internal::hash_definition(self),
            has_own_compression: internal::has_own_compression(self, arity),
        }
    }
}
