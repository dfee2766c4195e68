//! The parameters of a lean tree.

use alloc::vec::Vec;

use crate::builder::Native;
use crate::error::require;
use crate::modes::merkle::index_bits;
use crate::trees::description::Description;
use crate::trees::draft::Draft;
use crate::trees::head::Head;
use crate::trees::kind::{Kind, Stored};
use crate::trees::levels::Levels;
use crate::trees::list::{Levelled, List};
use crate::{Error, Field, Instance, Opening};

/// The LeanIMT of Semaphore 4, which agrees with it on `poseidon-bn254-t3`.
///
/// It is a binary tree in which a node without a sibling is copied to its parent. So one leaf is its
/// own root. A tree without leaves has no root in Semaphore's JavaScript, and here it has zeros.
///
/// ```
/// use hashloom_native::builder::Native;
/// use hashloom_native::trees::{Lean, Tree};
/// use hashloom_native::{Bn254, instances::POSEIDON_BN254_T3};
///
/// let kind = Lean::new(&POSEIDON_BN254_T3, 32)?;
/// let mut group = Tree::new(&kind)?;
/// group.append(&[11u32, 12, 13, 14, 15].map(Bn254::from))?;
///
/// let opening = group.open(4)?;
/// assert_eq!(opening.siblings().len(), 1);
/// kind.assert_member(&mut Native::new(), &group.head(), &[15u32.into()], Some(&opening))?;
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lean<F: Field> {
    depth: usize,
    pub(super) levels: Levels<F>,
}

impl<F: Field> Lean<F> {
    /// The tree that can grow to `depth` levels. The depth sets the size of the gadgets, and has no
    /// part in the root.
    ///
    /// # Errors
    /// It fails unless the depth is 1 to 48, or to 29 on a field of 31 bits, and the hash has a one-way
    /// compression of two nodes.
    pub fn new(hash: &Instance<F>, depth: usize) -> Result<Self, Error> {
        let most = index_bits::<F>() as usize;
        require!((1..=most).contains(&depth), "a lean tree's depth is 1 to {most}, not {depth}");
        Ok(Self { depth, levels: Levels::lean(hash)? })
    }

    /// The most levels that the tree can have.
    pub fn depth(&self) -> usize {
        self.depth
    }
}

impl<F: Field> Kind for Lean<F> {
    type Field = F;

    fn node_words(&self) -> usize {
        self.levels.node_words()
    }

    fn describe(&self) -> Result<Description, Error> {
        Description::of("lean", &self.levels.hash, (2, self.depth))
    }
}

impl<F: Field> Stored<F> for Lean<F> {
    fn start(&self, _: &mut Draft<'_, F>) -> Result<(), Error> {
        Ok(())
    }
}

impl<F: Field> List for Lean<F> {}

impl<F: Field> Levelled<F> for Lean<F> {
    fn levels(&self) -> &Levels<F> {
        &self.levels
    }

    fn check_count(&self, leaves: u64) -> Result<(), Error> {
        let capacity = 1 << self.depth;
        if leaves > capacity { Err(Error::TooManyLeaves { capacity }) } else { Ok(()) }
    }

    fn root_above(&self, top: Vec<F>, _: u64) -> Result<Vec<F>, Error> {
        Ok(top)
    }

    fn check(&self, head: &Head<F>, index: F, leaf: &[F], path: &Opening<F>) -> Result<(), Error> {
        self.assert_leaf_or_empty(&mut Native::new(), head, &index, leaf, Some(path))
    }
}
