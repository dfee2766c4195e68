//! What a verifier must know of a tree.

use core::ops::DerefMut;

use crate::builder::{Builder, Gadget};
use crate::error::require;
use crate::field::State;
use crate::{Digest, Error, Field, Instance, MAX_WIDTH};

const MAX_DEPTH: usize = 64;
/// Small enough that a count and the shape fit in one element of 64 bits.
const INDEX_BITS: u32 = 48;

/// The most bits in the index of a leaf. The sum of two such integers stays below p, which
/// [`assert_below`](super::assert_below) needs.
pub(crate) const fn index_bits<F: Field>() -> u32 {
    if F::BITS - 2 < INDEX_BITS { F::BITS - 2 } else { INDEX_BITS }
}

/// The arity and depth of a [`MerkleTree`](crate::MerkleTree), and whether its root is sealed.
///
/// By default it is: the root then also binds the shape and the number of leaves, so that neither
/// an inner node nor padding can pass as a leaf. That costs one more compression.
///
/// **Two membership paths do not prove an append to a sealed tree.** The old root has no opening
/// at the new position, and two openings at different positions say nothing of the other leaves.
/// A circuit that checks one path for each root therefore also accepts a change to another leaf.
/// Use [`Incremental::append`](crate::trees::Incremental::append).
///
/// ```
/// use hashloom_native::TreeShape;
///
/// assert_eq!(TreeShape::fitting(4, 1000)?, TreeShape::new(4, 5)?);
/// let tornado = TreeShape::new(2, 20)?.plain();
/// assert_eq!(tornado.capacity(), 1 << 20);
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Unchecked"))]
pub struct TreeShape {
    arity: usize,
    depth: usize,
    is_plain: bool,
}

impl TreeShape {
    /// A tree with `arity` children to a node, and `depth` levels below its top.
    ///
    /// # Errors
    /// It fails unless the arity is 2 to [`MAX_WIDTH`], and the depth 1 to 64.
    pub fn new(arity: usize, depth: usize) -> Result<Self, Error> {
        require!(
            (2..=MAX_WIDTH).contains(&arity),
            "a tree's arity is 2 to {MAX_WIDTH}, not {arity}"
        );
        require!(
            (1..=MAX_DEPTH).contains(&depth),
            "a tree's depth is 1 to {MAX_DEPTH}, not {depth}"
        );
        Ok(Self { arity, depth, is_plain: false })
    }

    /// The shallowest tree that holds this many leaves.
    ///
    /// # Errors
    /// It fails unless the arity is 2 to [`MAX_WIDTH`], and if no tree holds so many leaves.
    pub fn fitting(arity: usize, leaves: u64) -> Result<Self, Error> {
        Self::new(arity, MAX_DEPTH)?.check_count_below(INDEX_BITS, leaves)?;
        Self::new(
            arity,
            leaves.saturating_sub(1).checked_ilog(arity as u64).unwrap_or(0) as usize + 1,
        )
    }

    /// The same tree with its top node as its root, as in Tornado Cash.
    ///
    /// Such a root says nothing of the depth or the number of leaves. A verifier must fix the
    /// depth itself, and anyone can open an unused position to the empty leaf.
    #[must_use]
    pub fn plain(self) -> Self {
        Self { is_plain: true, ..self }
    }

    /// The number of children of a node.
    pub fn arity(self) -> usize {
        self.arity
    }

    /// The number of levels below the top node.
    pub fn depth(self) -> usize {
        self.depth
    }

    /// Whether the shape is [`plain`](Self::plain).
    pub fn is_plain(self) -> bool {
        self.is_plain
    }

    /// The most leaves that the tree holds: the arity to the power of the depth, or to the highest
    /// power that does not pass 2⁴⁸. A small field [holds fewer](Self::capacity_on).
    pub fn capacity(self) -> u64 {
        self.capacity_below(INDEX_BITS)
    }

    /// The most leaves that the tree holds on the field `F`. An index is one word, so on a field of
    /// b < 50 bits, 2ᵇ⁻² takes the place of 2⁴⁸.
    ///
    /// ```
    /// use hashloom_native::{Goldilocks, KoalaBear, TreeShape};
    ///
    /// let shape = TreeShape::new(2, 32)?;
    /// assert_eq!(shape.capacity_on::<Goldilocks>(), 1 << 32);
    /// assert_eq!(shape.capacity_on::<KoalaBear>(), 1 << 29);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    pub fn capacity_on<F: Field>(self) -> u64 {
        self.capacity_below(index_bits::<F>())
    }

    fn capacity_below(self, bits: u32) -> u64 {
        (self.arity as u64).pow(self.levels_below(bits) as u32)
    }

    /// The number of words that a circuit takes for one path in this tree.
    ///
    /// # Errors
    /// It fails if the instance cannot compress at this arity.
    pub fn path_words<F: Field>(self, instance: &Instance<F>) -> Result<usize, Error> {
        let per_sibling = self.branching_levels::<F>() + self.depth * self.node_words(instance)?;
        Ok(self.header_words() + (self.arity - 1) * per_sibling)
    }

    /// A path starts with the index, and then the number of leaves unless the tree is plain.
    pub(super) fn header_words(self) -> usize {
        if self.is_plain { 1 } else { 2 }
    }

    /// The levels in which a path can turn. Above them, it runs through first children.
    pub(super) fn branching_levels<F: Field>(self) -> usize {
        self.levels_below(index_bits::<F>())
    }

    fn levels_below(self, bits: u32) -> usize {
        self.depth.min((1u64 << bits).ilog(self.arity as u64) as usize)
    }

    pub(crate) fn check_count<F: Field>(self, leaves: u64) -> Result<(), Error> {
        self.check_count_below(index_bits::<F>(), leaves)
    }

    fn check_count_below(self, bits: u32, leaves: u64) -> Result<(), Error> {
        let capacity = self.capacity_below(bits);
        require!(
            !self.is_past_limit(bits, leaves.saturating_sub(1)),
            "at any depth, a tree of arity {} is limited to {capacity} leaves, the highest power \
             of its arity up to 2^{bits}, and cannot have {leaves}",
            self.arity
        );
        if leaves > capacity {
            return Err(Error::TooManyLeaves { capacity });
        }
        Ok(())
    }

    /// Whether the tree has this position, but the limit of 2^`bits` keeps it out of use. An error must
    /// then name that limit, since the tree is not full and a greater depth would not help.
    pub(super) fn is_past_limit(self, bits: u32, index: u64) -> bool {
        let positions = (self.arity as u64).checked_pow(self.depth as u32);
        index >= self.capacity_below(bits) && positions.is_none_or(|positions| index < positions)
    }

    pub(crate) fn node_words<F: Field>(self, instance: &Instance<F>) -> Result<usize, Error> {
        Ok(instance.compression(self.arity)?.node_words())
    }

    /// The sealed root: the parent of `top`, a word that describes the tree, and zeros.
    ///
    /// That word is linear in `count`, so one circuit serves a tree as it grows. The caller keeps
    /// `count` below 2⁵⁰, where the depth starts. Below 64 bits, the count, the depth and the arity
    /// have a word each, and a node has room for them.
    pub(crate) fn seal<B: Builder>(
        self,
        gadget: &mut Gadget<'_, B, impl DerefMut<Target = B>>,
        top: &[B::Word],
        count: &B::Word,
    ) -> Result<Digest<B::Word>, B::Error> {
        let (b, arity, depth) = (&mut *gadget.builder, self.arity as u64, self.depth as u64);
        let mut nodes: State<_> = top.iter().cloned().collect();
        if B::Field::BITS >= 64 {
            let shape = b.constant(element(arity << 57 | depth << 50)?)?;
            nodes.push(b.add(&shape, count)?);
        } else {
            nodes.push(count.clone());
            nodes.extend(b.constants(&[element(depth)?, element(arity)?])?);
        }
        while nodes.len() < self.arity * top.len() {
            nodes.push(gadget.builder.constant(B::Field::ZERO)?);
        }
        gadget.compress_n(self.arity, &nodes)
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Unchecked {
    arity: usize,
    depth: usize,
    is_plain: bool,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for TreeShape {
    type Error = Error;

    fn try_from(Unchecked { arity, depth, is_plain }: Unchecked) -> Result<Self, Error> {
        Ok(Self { is_plain, ..Self::new(arity, depth)? })
    }
}

/// The integer as an element, if it is below p.
pub(crate) fn element<F: Field>(integer: u64) -> Result<F, Error> {
    F::from_limbs([integer, 0, 0, 0])
}
