//! The stored nodes of a tree whose leaves fill places 0, 1, 2 and so on.
//!
//! Nodes are stored in *tiles*. A tile holds a few levels of the subtree below one node, lowest
//! first, so that a path or an update touches few records.

use alloc::vec;
use alloc::vec::Vec;

use super::codec::{Reader, keys, put_words, required};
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
        let words = hash.tree_compression(arity)?.node_words();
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
        Ok(tile[self.slot(0, index)..][..self.node_words()].to_vec())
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
        let width = self.width(0);
        // A tree without leaves has one empty tile here, so that the length is checked there too.
        for number in 0..draft.state.size.div_ceil(width).max(1) {
            let tile = self.load(draft, 0, number)?;
            let leaves = &tile[..width as usize * self.node_words()];
            if let Some(place) = self.find_among(leaves, leaf)? {
                return Ok(Some(number * width + place));
            }
        }
        Ok(None)
    }

    /// The opening of a leaf, or of the next free place.
    pub(super) fn open(&self, draft: &Draft<'_, F>, index: u64) -> Result<Opening<F>, Error> {
        let (arity, words) = (self.arity as u64, self.node_words());
        let size = draft.state.size.max(index + 1);
        let (mut position, mut tile, mut siblings) = (index, Vec::new(), Vec::new());
        for level in 0..self.depth(size) {
            if level.is_multiple_of(self.height()) {
                tile = self.load(draft, level, position / self.width(level))?;
            }
            for sibling in (position - position % arity..).take(self.arity) {
                if sibling != position && !self.lacks(size, level, sibling) {
                    siblings.extend(&tile[self.slot(level, sibling)..][..words]);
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
        let words = self.node_words();
        Error::check_elements("the new leaves", indices.len() * words, leaves.len())?;
        let mut sorted: Vec<_> = indices.iter().copied().zip(leaves.chunks(words)).collect();
        sorted.sort_unstable_by_key(|change| change.0);
        check_index(draft, sorted.last().map_or(0, |change| change.0))?;
        for pair in sorted.windows(2) {
            require!(pair[0].0 != pair[1].0, "an index comes twice in one batch");
        }
        let nodes = sorted.iter().flat_map(|change| change.1).copied().collect();
        self.write(draft, sorted.iter().map(|change| change.0).collect(), nodes)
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
            let mut numbers: Vec<_> = positions.iter().map(|it| it / self.width(base)).collect();
            numbers.dedup();
            let load = |&number: &u64| Ok((number, self.load(draft, base, number)?));
            let mut tiles = numbers.iter().map(load).collect::<Result<Vec<_>, Error>>()?;
            for level in (base..=depth).take(height) {
                let (parents, children) = self.place(&mut tiles, level, &positions, &nodes);
                if level < depth {
                    nodes = self.compress(size, level, &parents, &children)?;
                    positions = parents;
                }
            }
            for (number, tile) in tiles {
                let mut bytes = Vec::new();
                put_words(&mut bytes, &tile);
                draft.set(key(base, number), Some(bytes));
            }
        }
        draft.state.size = size;
        Ok(nodes)
    }

    /// Puts nodes in their tiles. Returns the positions of their parents, and all their children.
    fn place(
        &self,
        tiles: &mut [(u64, Vec<F>)],
        level: usize,
        positions: &[u64],
        nodes: &[F],
    ) -> (Vec<u64>, Vec<F>) {
        let (arity, words, width) = (self.arity as u64, self.node_words(), self.width(level));
        let (mut nodes, mut parents, mut children) = (nodes.chunks(words), Vec::new(), Vec::new());
        for ((_, tile), run) in
            tiles.iter_mut().zip(positions.chunk_by(|a, b| a / width == b / width))
        {
            let row = &mut tile[self.slot(level, 0)..];
            for family in run.chunk_by(|a, b| a / arity == b / arity) {
                let slot = |position: u64| (position % width) as usize * words;
                for (&position, node) in family.iter().zip(&mut nodes) {
                    row[slot(position)..][..words].copy_from_slice(node);
                }
                let parent = family[0] / arity;
                parents.push(parent);
                children.extend_from_slice(&row[slot(parent * arity)..][..self.arity * words]);
            }
        }
        (parents, children)
    }

    fn compress(
        &self,
        size: u64,
        level: usize,
        parents: &[u64],
        children: &[F],
    ) -> Result<Vec<F>, Error> {
        let (words, last) = (self.node_words(), parents.len() - 1);
        let mut nodes = vec![F::ZERO; parents.len() * words];
        self.hash.compress_batch(self.arity, children, &mut nodes)?;
        if self.lacks(size, level, 2 * parents[last] + 1) {
            nodes[last * words..].copy_from_slice(&children[2 * last * words..][..words]);
        }
        Ok(nodes)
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

    /// Where a node's words start in its tile.
    fn slot(&self, level: usize, position: u64) -> usize {
        let below: u64 = (0..level % self.height()).map(|row| self.width(row)).sum();
        (below + position % self.width(level)) as usize * self.node_words()
    }

    /// The tile whose lowest level is `base`. The size says whether it must be stored, so a record
    /// that is lost cannot pass for an empty subtree.
    fn load(&self, draft: &Draft<'_, F>, base: usize, number: u64) -> Result<Vec<F>, Error> {
        let (size, rows) = (draft.state.size, base..base + self.height());
        let places = (self.arity as u64).saturating_pow(rows.end as u32);
        if number.saturating_mul(places) < size && base <= self.depth(size) {
            let nodes: u64 = rows.map(|level| self.width(level)).sum();
            let bytes = required(&draft.records, &key(base, number))?;
            return Reader(&bytes).words(nodes as usize * self.node_words());
        }
        let empty = |level| self.empty.get(level).unwrap_or(&self.empty[0]);
        Ok(rows.flat_map(|level| empty(level).repeat(self.width(level) as usize)).collect())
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
