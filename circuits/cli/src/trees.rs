//! The kind of tree that some options name.

use hashloom_catalogue::catalogue;
use hashloom_catalogue::erased::{DynField, DynHash, DynKind, TreeParameters};
use hashloom_circuits::Error;
use hashloom_native::internal::limbs;
use hashloom_native::{Compression, Convention, Goldilocks, TreeShape};

use crate::io::tree_options::{KindName, TreeOptions};

const USUAL_DEPTH: usize = 32;
const MAX_SPARSE_DEPTH: usize = 256;

pub(crate) fn kind(options: &TreeOptions, hash: &dyn DynHash) -> Result<Box<dyn DynKind>, Error> {
    options.check()?;
    let tagged = options.node_tag.as_ref().map(|tag| tagged(hash, tag)).transpose()?;
    let (field, hash) = (hash.field(), tagged.as_deref().unwrap_or(hash));
    let (arity, depth) = (options.arity.unwrap_or(2), options.depth.unwrap_or(USUAL_DEPTH));
    let key_words = options.key_words.unwrap_or(field.digest_words);
    let leaf_hash = |words: usize| leaf_hash(options, hash, key_words.saturating_add(words));
    hash.tree_kind(match options.kind {
        KindName::Incremental | KindName::Sealed => {
            let shape = TreeShape::new(arity, depth)?;
            TreeParameters::Incremental {
                shape: if options.kind == KindName::Sealed { shape } else { shape.plain() },
                empty_leaf: options
                    .empty_leaf
                    .as_ref()
                    .map(|it| field.parse_list(it))
                    .transpose()?,
            }
        }
        KindName::Lean => {
            // Unlike the other lists, it has no levels beyond those that an index can reach.
            let most = limbs::bits(&field.modulus) as usize - 2;
            TreeParameters::Lean { depth: options.depth.unwrap_or(USUAL_DEPTH.min(most)) }
        }
        KindName::Sparse => {
            let bits = key_words.saturating_mul(limbs::bits(&field.modulus) as usize);
            let depth = options.depth.unwrap_or(bits.min(MAX_SPARSE_DEPTH));
            let words = [key_words, options.value_words.unwrap_or(1)];
            TreeParameters::Sparse { leaf_hash: leaf_hash(words[1])?, depth, words }
        }
        KindName::Indexed => {
            let (leaf_hash, prefill) = (leaf_hash(key_words)?, options.prefill.unwrap_or(1));
            TreeParameters::Indexed { leaf_hash, depth, prefill, key_words }
        }
    })
}

fn tagged(hash: &dyn DynHash, tag: &str) -> Result<Box<dyn DynHash>, Error> {
    let tag = DynField::of::<Goldilocks>().parse(tag).ok().and_then(|tag| tag[0].try_into().ok());
    let tag = tag.ok_or_else(|| Error::BadInput("a node tag is a number below 2^32".into()))?;
    let tagged = hash.with_compression(Compression::tagged_hash(hash.field().digest_words, tag));
    tagged.map_err(|error| error.about(format_args!("{} takes no node tag", hash.name())))
}

/// The hash of entries that have `words` words before their last one.
fn leaf_hash<'a>(
    options: &TreeOptions,
    hash: &'a dyn DynHash,
    words: usize,
) -> Result<&'a dyn DynHash, Error> {
    match &options.leaf_instance {
        Some(name) => catalogue::find(name)?.hash(),
        None if hash.convention() == Some(Convention::Circomlib)
            && hash.field().name == "bn254"
            && words < 16 =>
        {
            catalogue::find(&format!("poseidon-bn254-t{}", words + 2))?.hash()
        }
        None => Ok(hash),
    }
}
