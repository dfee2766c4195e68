//! The stored nodes of a tree whose leaves fill places 0, 1, 2 and so on.
//!
//! Nodes are stored in *tiles*. A tile holds a few levels of the subtree below one node, lowest
//! first, so that a path or an update touches few records. It stays in its stored bytes, because
//! converting all its words would take longer than hashing those that change.

use alloc::vec;
use alloc::vec::Vec;
use core::cell::LazyCell;

use super::codec::{Reader, damaged, keys, put_words, required, set_words, take_words};
use super::draft::Draft;
use super::kind::one_way_compression;
use crate::error::require;
use crate::{Digest, Error, Field, Instance, Opening};

/// The most nodes in the lowest level of a tile, unless the arity is higher still.
const TILE_WIDTH: usize = 16;

/// The hash and the shape of the nodes.
#[derive(Clone, Debug)]
pub struct Levels<F: Field> {
    pub(super) hash: Instance<F>,
    pub(super) arity: usize,
    /// For each level from the leaves to the top, the node that has no leaf below it.
    pub(super) empty: Vec<Digest<F>>,
    /// Whether a lone child is copied to its parent, and the tree is only as deep as it must be.
    is_lean: bool,
}

impl<F: Field> Levels<F> {
    pub(super) fn fixed(
        hash: &Instance<F>,
        (arity, depth): (usize, usize),
        empty_leaf: &[F],
    ) -> Result<Self, Error> {
        let words = hash.compression(arity)?.node_words();
        Error::check_elements("the empty leaf", words, empty_leaf.len())?;
        let mut empty = vec![Digest::of(empty_leaf)];
        for level in 0..depth {
            empty.push(hash.compress_n(arity, &empty[level].repeat(arity))?);
        }
        Ok(Self { hash: hash.clone(), arity, empty, is_lean: false })
    }

    pub(super) fn lean(hash: &Instance<F>) -> Result<Self, Error> {
        let empty = vec![Digest::of(&vec![F::ZERO; one_way_compression(hash, 2)?.node_words()])];
        Ok(Self { hash: hash.clone(), arity: 2, empty, is_lean: true })
    }

    pub(super) fn node_words(&self) -> usize {
        self.empty[0].len()
    }

    /// The number of leaves in `words`, which is at least one.
    pub(super) fn count(&self, words: usize) -> Result<u64, Error> {
        require!(words > 0, "there is no leaf to add");
        Ok(whole_leaves(words, self.node_words())? as u64)
    }

    pub(super) fn leaf(&self, draft: &Draft<'_, F>, index: u64) -> Result<Vec<F>, Error> {
        let tile = self.load(draft, 0, check_index(draft, index)? / self.width(0))?;
        Reader(&tile[self.slot(0, index)..]).words(self.node_words())
    }

    /// Where `leaf` first comes among `leaves`. The empty leaf is no member, and so is nowhere.
    pub(super) fn find_among(&self, leaves: &[F], leaf: &[F]) -> Result<Option<u64>, Error> {
        Error::check_elements("a leaf", self.node_words(), leaf.len())?;
        if *leaf == self.empty[0][..] {
            return Ok(None);
        }
        Ok(leaves.chunks(leaf.len()).position(|it| it == leaf).map(|index| index as u64))
    }

    /// The same among the stored leaves. A tile's unused places hold the empty leaf.
    pub(super) fn find(&self, draft: &Draft<'_, F>, leaf: &[F]) -> Result<Option<u64>, Error> {
        // This checks the length too.
        if self.find_among(leaf, leaf)?.is_none() {
            return Ok(None);
        }
        let (width, mut wanted) = (self.width(0), Vec::new());
        put_words(&mut wanted, leaf);
        for number in 0..draft.state.size.div_ceil(width) {
            let tile = self.load(draft, 0, number)?;
            let mut leaves = tile.chunks(wanted.len()).take(width as usize);
            if let Some(place) = leaves.position(|it| it == wanted) {
                return Ok(Some(number * width + place as u64));
            }
        }
        Ok(None)
    }

    /// The opening of a leaf, or of the next free place.
    pub(super) fn open(&self, draft: &Draft<'_, F>, index: u64) -> Result<Opening<F>, Error> {
        let (arity, node_bytes) = (self.arity as u64, self.node_bytes());
        let size = draft.state.size.max(index + 1);
        let (mut position, mut tile, mut siblings) = (index, Vec::new(), Vec::new());
        for level in 0..self.depth(size) {
            if level.is_multiple_of(self.height()) {
                tile = self.load(draft, level, position / self.width(level))?;
            }
            for sibling in (position - position % arity..).take(self.arity) {
                if sibling != position && !self.lacks(size, level, sibling) {
                    take_words(&tile[self.slot(level, sibling)..][..node_bytes], &mut siblings)?;
                }
            }
            position /= arity;
        }
        Ok(Opening::new(index, draft.state.size, siblings))
    }

    /// Replaces leaves that exist, in any order, and returns the top node.
    pub(super) fn replace(
        &self,
        draft: &mut Draft<'_, F>,
        indices: &[u64],
        leaves: &[F],
    ) -> Result<Vec<F>, Error> {
        Error::check_elements("the new leaves", indices.len() * self.node_words(), leaves.len())?;
        check_index(draft, indices.iter().copied().max().unwrap_or(0))?;
        let (positions, nodes) = self.sorted(indices, leaves)?;
        self.write(draft, positions, nodes)
    }

    /// The same changes, in the order of their distinct indices.
    pub(super) fn sorted(
        &self,
        indices: &[u64],
        leaves: &[F],
    ) -> Result<(Vec<u64>, Vec<F>), Error> {
        let mut order = Vec::from_iter(indices.iter().copied().zip(0..));
        order.sort_unstable_by_key(|change| change.0);
        for pair in order.windows(2) {
            require!(pair[0].0 != pair[1].0, "an index comes twice in one batch");
        }
        let (words, mut nodes) = (self.node_words(), Vec::with_capacity(leaves.len()));
        order.iter().for_each(|it| nodes.extend_from_slice(&leaves[it.1 * words..][..words]));
        Ok((order.iter().map(|change| change.0).collect(), nodes))
    }

    /// Sets the leaves at rising `positions`, of which there is at least one, and returns the top
    /// node. Those past the last leaf must follow it without a gap, and add to the size.
    pub(super) fn write(
        &self,
        draft: &mut Draft<'_, F>,
        mut positions: Vec<u64>,
        mut nodes: Vec<F>,
    ) -> Result<Vec<F>, Error> {
        let size = draft.state.size.max(positions[positions.len() - 1] + 1);
        let (depth, height) = (self.depth(size), self.height());
        for base in (0..=depth).step_by(height) {
            let (width, blank) = (self.width(base), LazyCell::new(|| self.blank(base)));
            let mut tiles: Vec<(u64, Vec<u8>)> = Vec::new();
            for &position in &positions {
                if tiles.last().is_none_or(|tile| position - tile.0 * width >= width) {
                    let tile = self.stored(draft, base, position / width)?;
                    tiles.push((position / width, tile.unwrap_or_else(|| blank.clone())));
                }
            }
            for level in (base..=depth).take(height) {
                let (parents, children) = self.place(&mut tiles, level, &positions, &nodes)?;
                if level < depth {
                    positions = parents;
                    self.compress(size, level, &positions, &children, &mut nodes)?;
                }
            }
            tiles.into_iter().for_each(|(number, tile)| draft.set(key(base, number), Some(tile)));
        }
        draft.state.size = size;
        // The top node must not keep the room that the leaves took.
        nodes.shrink_to_fit();
        Ok(nodes)
    }

    /// Puts nodes in their tiles. Returns the positions of their parents, and all their children.
    fn place(
        &self,
        tiles: &mut [(u64, Vec<u8>)],
        level: usize,
        positions: &[u64],
        nodes: &[F],
    ) -> Result<(Vec<u64>, Vec<F>), Error> {
        let (arity, width, row) = (self.arity as u64, self.width(level), self.slot(level, 0));
        let (words, node_bytes) = (self.node_words(), self.node_bytes());
        let mut parents = Vec::with_capacity(positions.len() / self.arity + 2);
        let (mut children, mut done) =
            (Vec::with_capacity(nodes.len() + 2 * self.arity * words), 0);
        for (number, tile) in tiles {
            let first = *number * width;
            while let Some(position) = positions.get(done).filter(|&it| it - first < width) {
                let parent = position / arity;
                parents.push(parent);
                for child in parent * arity..(parent + 1) * arity {
                    let bytes = &mut tile[row + (child - first) as usize * node_bytes..];
                    if positions.get(done) == Some(&child) {
                        let node = &nodes[done * words..][..words];
                        set_words(bytes, node);
                        node.iter().for_each(|&word| children.push(word));
                        done += 1;
                    } else {
                        take_words(&bytes[..node_bytes], &mut children)?;
                    }
                }
            }
        }
        Ok((parents, children))
    }

    fn compress(
        &self,
        size: u64,
        level: usize,
        parents: &[u64],
        children: &[F],
        nodes: &mut Vec<F>,
    ) -> Result<(), Error> {
        let (words, last) = (self.node_words(), parents.len() - 1);
        nodes.truncate(parents.len() * words);
        self.hash.compress_batch(self.arity, children, nodes)?;
        if self.lacks(size, level, 2 * parents[last] + 1) {
            nodes[last * words..].copy_from_slice(&children[2 * last * words..][..words]);
        }
        Ok(())
    }

    fn node_bytes(&self) -> usize {
        self.node_words() * F::BYTES
    }

    fn depth(&self, size: u64) -> usize {
        if self.is_lean { size.next_power_of_two().ilog2() as usize } else { self.empty.len() - 1 }
    }

    /// Whether a lean tree has no such node.
    fn lacks(&self, size: u64, level: usize, position: u64) -> bool {
        self.is_lean && position << level >= size
    }

    /// The number of levels in a tile.
    fn height(&self) -> usize {
        TILE_WIDTH.ilog(self.arity).max(1) as usize
    }

    /// The number of this level's nodes in one tile.
    fn width(&self, level: usize) -> u64 {
        (self.arity as u64).pow((self.height() - level % self.height()) as u32)
    }

    /// Where a node's bytes start in its tile.
    fn slot(&self, level: usize, position: u64) -> usize {
        let below: u64 = (0..level % self.height()).map(|row| self.width(row)).sum();
        (below + position % self.width(level)) as usize * self.node_bytes()
    }

    /// The tile whose lowest level is `base`.
    fn load(&self, draft: &Draft<'_, F>, base: usize, number: u64) -> Result<Vec<u8>, Error> {
        Ok(self.stored(draft, base, number)?.unwrap_or_else(|| self.blank(base)))
    }

    /// The same, if it is above a leaf. The size says so, and thus a record that is lost cannot pass
    /// for an empty subtree.
    fn stored(
        &self,
        draft: &Draft<'_, F>,
        base: usize,
        number: u64,
    ) -> Result<Option<Vec<u8>>, Error> {
        let (size, rows) = (draft.state.size, base..base + self.height());
        let places = (self.arity as u64).saturating_pow(rows.end as u32);
        if number.saturating_mul(places) >= size || base > self.depth(size) {
            return Ok(None);
        }
        let tile = required(&draft.records, &key(base, number))?;
        match tile.len() == self.slot(rows.end - 1, 0) + self.arity * self.node_bytes() {
            true => Ok(Some(tile)),
            false => Err(damaged("a tile has the wrong length")),
        }
    }

    /// A tile that is above no leaf.
    fn blank(&self, base: usize) -> Vec<u8> {
        let mut tile = Vec::new();
        for level in base..base + self.height() {
            let empty = self.empty.get(level).unwrap_or(&self.empty[0]);
            put_words(&mut tile, &empty.repeat(self.width(level) as usize));
        }
        tile
    }
}

pub(super) fn whole_leaves(words: usize, node_words: usize) -> Result<usize, Error> {
    match words.is_multiple_of(node_words) {
        true => Ok(words / node_words),
        false => Err(Error::RaggedLeaves { node_words, found: words }),
    }
}

fn check_index<F>(draft: &Draft<'_, F>, index: u64) -> Result<u64, Error> {
    if index < draft.state.size { Ok(index) } else { Err(Error::NoSuchLeaf) }
}

fn key(base: usize, number: u64) -> Vec<u8> {
    [&[keys::TILE, base as u8][..], &number.to_be_bytes()].concat()
}
