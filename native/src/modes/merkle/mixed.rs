//! Trees whose levels differ in arity, and openings that hold every child in its place.

use alloc::vec::Vec;
use core::fmt;
use core::iter::once;
use core::ops::DerefMut;

use crate::builder::{Builder, Gadget, Native};
use crate::error::require;
use crate::field::State;
use crate::{Digest, Error, Field, Instance};

/// A full Merkle tree in which each level has an instance and an arity of its own.
///
/// Its root is its top node, and says nothing of the levels: **a verifier must fix them itself.**
///
/// ```
/// use hashloom_native::instances::{HADES_MODES_BLS12_381 as HADES, Mode};
/// use hashloom_native::{Bls12_381, MixedTree};
///
/// let levels = [(HADES.instance(Mode::Pgv, 8)?, 8), (HADES.instance(Mode::LcP, 2)?, 2)];
/// let leaves: Vec<_> = (0..16u32).map(Bls12_381::from).collect();
/// let tree = MixedTree::new(&levels, leaves.clone())?;
/// tree.open(11)?.verify(&levels, tree.root(), &leaves[11..12])?;
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone)]
pub struct MixedTree<F> {
    arities: Vec<usize>,
    /// The words of the leaves, and of each level up to the root.
    layers: Vec<Vec<F>>,
}

impl<F: Field> MixedTree<F> {
    /// The tree with these levels, from the leaves up. The leaves lie one after the other, and are
    /// as many as the product of the arities.
    ///
    /// # Errors
    /// It fails without a level, if an instance lacks its arity or has nodes of another length than
    /// the first, and on any other number of leaves.
    pub fn new(levels: &[(&Instance<F>, usize)], leaves: Vec<F>) -> Result<Self, Error> {
        let words = node_words(levels)?;
        let expected = levels.iter().fold(words, |words, level| words.saturating_mul(level.1));
        Error::check_elements("a tree with these levels", expected, leaves.len())?;
        let mut layers = alloc::vec![leaves];
        for (below, &(instance, arity)) in levels.iter().enumerate() {
            let mut parents = alloc::vec![F::ZERO; layers[below].len() / arity];
            instance.compress_batch(arity, &layers[below], &mut parents)?;
            layers.push(parents);
        }
        Ok(Self { arities: levels.iter().map(|level| level.1).collect(), layers })
    }

    /// The top node.
    pub fn root(&self) -> &[F] {
        &self.layers[self.arities.len()]
    }

    /// The opening of the leaf at `index`.
    ///
    /// # Errors
    /// It fails with [`Error::NoSuchLeaf`] beyond the last leaf.
    pub fn open(&self, index: u64) -> Result<FullOpening<F>, Error> {
        let words = self.root().len();
        let leaves = (self.layers[0].len() / words) as u64;
        if index >= leaves {
            return Err(Error::NoSuchLeaf);
        }
        let mut position = index as usize;
        let level = |(layer, &arity): (&Vec<F>, &usize)| {
            let place = position % arity;
            position /= arity;
            let selectors = (1..arity).map(|child| u32::from(child == place).into()).collect();
            (selectors, layer[position * arity * words..][..arity * words].to_vec())
        };
        Ok(FullOpening::new(self.layers.iter().zip(&self.arities).map(level).collect()))
    }
}

/// Leaves out the nodes, which may be secret.
impl<F> fmt::Debug for MixedTree<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("MixedTree").field("arities", &self.arities).finish_non_exhaustive()
    }
}

/// The length of a node, which all the levels must agree on.
fn node_words<F: Field>(levels: &[(&Instance<F>, usize)]) -> Result<usize, Error> {
    require!(!levels.is_empty(), "a tree has at least one level");
    let words = levels[0].0.compression(levels[0].1)?.node_words();
    for (instance, arity) in levels {
        let found = instance.compression(*arity)?.node_words();
        require!(found == words, "a tree's nodes have one length, not {words} and {found} words");
    }
    Ok(words)
}

/// An opening that holds all the children of each node on the path, so that a circuit need not move
/// any of them. At high arities that takes fewer constraints than an [`Opening`](crate::Opening).
///
/// A level has a selector for each child but the first, which is 1 if the path runs through that
/// child. See [`MixedTree`] for an example.
#[derive(Clone, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FullOpening<F> {
    levels: Vec<(Vec<F>, Vec<F>)>,
}

impl<F: Field> FullOpening<F> {
    /// An opening from its [`levels`](Self::levels), which are not checked until it is used.
    pub fn new(levels: Vec<(Vec<F>, Vec<F>)>) -> Self {
        Self { levels }
    }

    /// For each level from the leaves up, its selectors and the words of its children.
    pub fn levels(&self) -> impl Iterator<Item = (&[F], &[F])> {
        self.levels.iter().map(|(selectors, children)| (&selectors[..], &children[..]))
    }

    /// The index of `leaf` in the tree with those levels and that root.
    ///
    /// # Errors
    /// A false opening gives [`Error::Rejected`], and a malformed one another error.
    pub fn verify(
        &self,
        levels: &[(&Instance<F>, usize)],
        root: &[F],
        leaf: &[F],
    ) -> Result<u64, Error> {
        let words = node_words(levels)?;
        Error::check_elements("a root", words, root.len())?;
        Error::check_elements("a leaf", words, leaf.len())?;
        let (expected, found) = (levels.len(), self.levels.len());
        if expected != found {
            return Err(Error::WrongLength { what: "an opening", unit: "levels", expected, found });
        }
        let leaves = levels.iter().try_fold(1u64, |all, level| all.checked_mul(level.1 as u64));
        require!(leaves.is_some(), "a tree has fewer than 2^64 leaves");

        let (mut node, mut index, mut weight) = (Digest::of(leaf), 0, 1);
        for (&(instance, arity), (selectors, children)) in levels.iter().zip(self.levels()) {
            Error::check_elements("a level's selectors", arity - 1, selectors.len())?;
            node = Native::new().gadget(instance).merkle_parent(&node, selectors, children)?;
            let place = selectors.iter().position(|&selector| selector == F::ONE);
            index += weight * place.map_or(0, |place| place as u64 + 1);
            weight *= arity as u64;
        }
        Native::new().assert_equal(&node, root, "the opening leads to another root")?;
        Ok(index)
    }
}

/// Leaves out the selectors and the children, which a proof hides.
impl<F> fmt::Debug for FullOpening<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("FullOpening").finish_non_exhaustive()
    }
}

impl<B: Builder, H: DerefMut<Target = B>> Gadget<'_, B, H> {
    /// One level of a [`FullOpening`]: the parent of `children`, with `node` in the place that
    /// `selectors` name. It asserts that they name exactly one:
    /// with none, the parent would not depend on `node`.
    #[track_caller]
    pub fn merkle_parent(
        &mut self,
        node: &[B::Word],
        selectors: &[B::Word],
        children: &[B::Word],
    ) -> Result<Digest<B::Word>, B::Error> {
        self.builder.note_caller();
        let arity = selectors.len() + 1;
        let words = self.instance.compression(arity)?.node_words();
        Error::check_elements("a node", words, node.len())?;
        Error::check_elements("a level's children", arity * words, children.len())?;

        let mut first = self.builder.constant(B::Field::ONE)?;
        for selector in selectors {
            self.builder.assert_bit(selector, "a selector is neither 0 nor 1")?;
            first = self.builder.sub(&first, selector)?;
        }
        if arity > 2 {
            self.builder.assert_bit(&first, "more than one selector is set")?;
        }

        let mut nodes = State::new();
        for (selector, child) in once(&first).chain(selectors).zip(children.chunks(words)) {
            for (word, given) in node.iter().zip(child) {
                let gap = self.builder.sub(word, given)?;
                nodes.push(self.builder.mul_add(selector, &gap, given)?);
            }
        }
        self.compress_n(arity, &nodes)
    }
}
