//! The preprocessed columns that tie the rows of a circuit together.
//!
//! Wires that are asserted to be equal form a *class*. Each port of a row sends a number and its
//! words to a bus: one bus has single words, and the other has blocks. Of all the ports with one
//! number, the first answers and the others request, so that their words must be equal.

use std::collections::HashMap;

use p3_field::PrimeCharacteristicRing;

use super::Plonky3Field;
use super::builder::{Section, UNUSED, Wire};
use super::gates::Kind;
use crate::soundness::classes_of;

pub(super) const WORDS: &str = "hashloom/words";
pub(super) const BLOCKS: &str = "hashloom/blocks";

/// Numbers the words and blocks of a circuit, and counts their ports.
pub(super) struct Wiring {
    /// The least wire that each is equal to. It is also that wire's number on the bus.
    pub(super) classes: Vec<Wire>,
    blocks: HashMap<Vec<Wire>, usize>,
    /// For each word and for each block, how many ports have it. It is zero once they are answered.
    ports: [Vec<u32>; 2],
}

impl Wiring {
    /// With it comes a row for each block that shares a word with anything but its own copies.
    pub(super) fn of<F: Plonky3Field>(
        sections: &[Section<F>],
        wires: usize,
        equal: &[[Wire; 2]],
    ) -> (Self, Section<F>) {
        let equal = Vec::from_iter(equal.iter().map(|pair| pair.map(|wire| wire as usize)));
        let classes = classes_of(wires, &equal).into_iter().map(|class| class as Wire).collect();
        let mut wiring =
            Self { classes, blocks: HashMap::new(), ports: [vec![0; wires], Vec::new()] };
        sections.iter().for_each(|section| wiring.count(section));

        let mut blocks = Vec::from_iter(&wiring.blocks);
        blocks.sort_unstable_by_key(|block| block.1);
        let mut places = wiring.ports[0].clone();
        blocks.iter().flat_map(|block| block.0).for_each(|&class| places[class as usize] += 1);
        blocks.retain(|block| block.0.iter().any(|&class| places[class as usize] > 1));
        let (rows, wires) =
            (blocks.len(), blocks.iter().flat_map(|block| block.0).copied().collect());
        let gathered = Section { rows, wires, ..Section::new(Kind::Gather) };
        wiring.count(&gathered);
        (wiring, gathered)
    }

    /// A number that no block of the circuit has.
    pub(super) fn spare_block(&self) -> usize {
        self.blocks.len()
    }

    fn count<F: Plonky3Field>(&mut self, section: &Section<F>) {
        self.each_port(section, |_, ports| ports.into_iter().for_each(|it| *it += 1));
    }

    /// The number and the multiplicity of each port, row by row.
    pub(super) fn columns<F: Plonky3Field>(&mut self, section: &Section<F>) -> Vec<F::Val> {
        let mut values = Vec::new();
        self.each_port(section, |number, ports| {
            let count = ports.map_or(0, |ports| 1 - i64::from(std::mem::take(ports)));
            values.extend([F::Val::from_usize(number), F::Val::from_i64(count)]);
        });
        values
    }

    /// Shows each port's number, and its entry in `ports` unless the slot is unused.
    fn each_port<F: Plonky3Field>(
        &mut self,
        section: &Section<F>,
        mut visit: impl FnMut(usize, Option<&mut u32>),
    ) {
        let (ports, mut block) = (section.kind.ports(), Vec::new());
        let slots = ports.last().map_or(1, |port| port.end);
        for wires in
            section.wires.chunks(slots).flat_map(|row| ports.iter().map(|it| &row[it.clone()]))
        {
            let (bus, number) = match *wires {
                [UNUSED] => {
                    visit(0, None);
                    continue;
                }
                [wire] => (0, self.classes[wire as usize] as usize),
                _ => {
                    block.clear();
                    block.extend(wires.iter().map(|&wire| self.classes[wire as usize]));
                    let number = self.blocks.get(&block).copied().unwrap_or_else(|| {
                        self.ports[1].push(0);
                        self.blocks.insert(block.clone(), self.blocks.len());
                        self.blocks.len() - 1
                    });
                    (1, number)
                }
            };
            visit(number, Some(&mut self.ports[bus][number]));
        }
    }
}
