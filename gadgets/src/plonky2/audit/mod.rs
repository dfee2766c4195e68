//! A cheating prover, for the audit in `hashloom-circuits`. It may change in any release.

pub mod groestl;

use hashloom_native::builder::Fold;
use hashloom_native::internal::Id;
use hashloom_native::{Goldilocks, Instance};
use plonky2::field::types::{Field, Field64, PrimeField64};
use plonky2::gates::gate::Gate;
use plonky2::iop::target::Target;
use plonky2::plonk::circuit_builder::CircuitBuilder;

use crate::compile::forgery::rule_name;
use crate::compile::forgery::{ForgeryKind, Omission};
pub use crate::plonky2::builder::Cheat;
use crate::plonky2::builder::TargetBuilder;
use crate::plonky2::compile::bar::Site;
use crate::plonky2::compile::call::Placed;
use crate::plonky2::compile::lower::Call;
use crate::plonky2::gadget::LEADING_NODES;
use crate::plonky2::gates::tape::{Hint, PAIR_CODES, Step, Tape};
use crate::plonky2::{Error, F, Layout};

/// One call in a circuit, with the knowledge that it takes to cheat in it.
pub struct Subject {
    placed: Placed,
    swap: bool,
}

/// A witness that departs from the honest one, and is recomputed from there on.
#[derive(Clone)]
pub struct CallForgery {
    /// The kind of forgery.
    pub kind: ForgeryKind,
    /// What was changed.
    pub target: String,
    /// For a Bar that no choice of inputs can steer: the same witness without the kind. It claims
    /// a false input to the Bar, and the constraints that it breaks do not count.
    pub premise: Option<Box<CallForgery>>,
    inputs: Vec<F>,
    changes: Vec<(Id, F)>,
    /// Hints that follow a later value: a Bar's image follows its forged digits.
    claims: Vec<(Id, Id)>,
}

impl Cheat {
    /// A builder that takes note here of all that it adds.
    pub fn builder<'a>(
        &'a mut self,
        circuit: &'a mut CircuitBuilder<F, 2>,
    ) -> TargetBuilder<'a, 2> {
        let mut builder = TargetBuilder::new(circuit);
        builder.cheat = Some(self);
        builder
    }

    /// The calls of permutations that the builder added.
    pub fn take_calls(&mut self) -> Vec<Subject> {
        self.calls.drain(..).map(|(placed, swap)| Subject { placed, swap }).collect()
    }
}

impl Subject {
    /// Adds a call on new targets. With `swap`, the width must be at least 8.
    pub fn new(
        builder: &mut CircuitBuilder<F, 2>,
        instance: &Instance<Goldilocks>,
        layout: Layout,
        swap: bool,
        fold: Option<Fold>,
        omission: Option<Omission>,
    ) -> Result<Self, Error> {
        let count = instance.width() + instance.key_words() + usize::from(swap);
        let inputs = builder.add_virtual_targets(count);
        let call = Call { swap: swap.then_some(LEADING_NODES), fold, omission };
        Ok(Self { placed: Placed::new(builder, instance, layout, call, &inputs)?, swap })
    }

    /// The state, the key, and the bit of a swap.
    pub fn inputs(&self) -> Vec<Target> {
        self.placed.targets[..self.placed.compiled.call.inputs].iter().flatten().copied().collect()
    }

    /// The custom gate of each row.
    pub fn gates(&self) -> Vec<impl Gate<F, 2> + Clone + use<>> {
        self.placed.compiled.rows.iter().map(|row| row.gate.clone()).collect()
    }

    /// The rows that its custom gates take.
    pub fn rows(&self) -> std::ops::Range<usize> {
        self.placed.first_row..self.placed.first_row + self.placed.compiled.rows.len()
    }

    /// What a constraint of a row is there for, if it is more than a step of arithmetic.
    pub fn rule(&self, row: usize, constraint: usize) -> Option<&'static str> {
        let Placed { compiled, targets, first_row } = &self.placed;
        let rule = match row.checked_sub(*first_row).and_then(|row| compiled.rows.get(row)) {
            Some(row) => row.gate.0.tape.steps.iter().filter_map(Step::rule).nth(constraint),
            None => {
                // An operation of the arithmetic gate has four wires, and its result is the last.
                let result = Some(Target::wire(row, 4 * constraint + 3));
                self.tape().steps.iter().zip(targets).find_map(|(step, target)| match step {
                    Step::AssertZero(rule, _) if *target == result => Some(*rule),
                    _ => None,
                })
            }
        };
        rule.map(rule_name)
    }

    /// Every way to cheat, starting from honest `inputs`. Unless those `are_free`, no forgery
    /// changes them, since other constraints would object to that.
    pub fn forgeries(&self, inputs: &[F], are_free: bool) -> Vec<CallForgery> {
        let (compiled, honest) = (&self.placed.compiled, self.tape().run(inputs));
        let forge = |kind, target, changes, claims: &[(Id, Id)]| {
            let (inputs, claims) = (inputs.to_vec(), claims.to_vec());
            CallForgery { kind, target, premise: None, inputs, changes, claims }
        };
        let mut forgeries = Vec::new();

        let mut cells: Vec<Id> = self.cells().map(|(id, _)| id).collect();
        cells.sort_unstable();
        cells.dedup();
        cells.retain(|&id| id >= compiled.call.inputs && !self.is_idle(id, &honest));
        for id in cells {
            let kind = match self.tape().steps[id] {
                Step::Hint(Hint::Root(_), _) => ForgeryKind::Root,
                Step::Hint(Hint::Inverse, _) => ForgeryKind::Flag,
                Step::Hint(Hint::Bits { map: Some(_), .. }, _) => ForgeryKind::Image,
                _ => ForgeryKind::Commitment,
            };
            let site = compiled.call.bars.iter().find(|site| site.check.contains(&id));
            // Flipping the low bit keeps a limb in range.
            let value = F::from_noncanonical_u64(honest[id].to_canonical_u64() ^ 1);
            let claims = site.map_or(&[][..], |site| &site.claims);
            forgeries.push(forge(kind, format!("value {id}"), vec![(id, value)], claims));
        }

        for (index, site) in compiled.call.bars.iter().enumerate() {
            for (limb, changes) in self.borrows(site, &honest) {
                let target = format!("value {limb} of Bar {index}");
                forgeries.push(forge(ForgeryKind::BorrowedDigit, target, changes, &site.claims));
            }
            // The least and the greatest word that has a second split.
            for word in [0, u64::MAX - F::ORDER] {
                let target = format!("Bar {index} on {word:#x} + p");
                let changes = self.digits(site, word + F::ORDER);
                let mut forgery = forge(ForgeryKind::WrappedDigits, target, changes, &[]);
                match are_free.then(|| self.steer(site.word, F(word), inputs)).flatten() {
                    Some(inputs) => forgery.inputs = inputs,
                    None => {
                        let changes = self.digits(site, word);
                        forgery.premise =
                            Some(Box::new(CallForgery { changes, ..forgery.clone() }));
                    }
                }
                forgeries.push(forgery);
            }
        }

        if self.swap && are_free {
            let mut forgery = forge(ForgeryKind::PathBit, "the swap bit".into(), vec![], &[]);
            forgery.inputs[inputs.len() - 1] = F::TWO;
            forgeries.push(forgery);
        }
        forgeries
    }

    /// The cells of the forged witness, but for those that stock generators derive from them.
    pub fn witness(&self, forgery: &CallForgery) -> Vec<(Target, F)> {
        let mut changes = forgery.changes.clone();
        let mut values = self.run(&forgery.inputs, &changes);
        if !forgery.claims.is_empty() {
            changes.extend(forgery.claims.iter().map(|&(hint, value)| (hint, values[value])));
            values = self.run(&forgery.inputs, &changes);
        }
        self.cells().map(|(id, target)| (target, values[id])).collect()
    }

    /// The cells that may hold any value when the call has these inputs.
    pub fn idle_cells(&self, inputs: &[F]) -> Vec<Target> {
        let honest = self.tape().run(inputs);
        self.cells().filter(|&(id, _)| self.is_idle(id, &honest)).map(|(_, cell)| cell).collect()
    }

    /// A word whose low half is zero is canonical whatever its high half, so the check of its Bar
    /// multiplies the inverse by zero.
    fn is_idle(&self, id: Id, honest: &[F]) -> bool {
        let has_no_low_half = |site: &Site| honest[site.word].to_canonical_u64() as u32 == 0;
        let mut bars = self.placed.compiled.call.bars.iter();
        matches!(self.tape().steps[id], Step::Hint(Hint::Inverse, _))
            && bars.any(|site| site.check.contains(&id) && has_no_low_half(site))
    }

    fn tape(&self) -> &Tape {
        &self.placed.compiled.call.tape
    }

    fn run(&self, inputs: &[F], changes: &[(Id, F)]) -> Vec<F> {
        let mut tape = self.tape().clone();
        changes.iter().for_each(|&(id, value)| tape.steps[id] = Step::Linear(vec![], value));
        tape.run(inputs)
    }

    /// The cells that the prover chooses, each with the value that it holds.
    fn cells(&self) -> impl Iterator<Item = (Id, Target)> {
        let Placed { compiled, targets, first_row } = &self.placed;
        let is_free = |&id: &Id| matches!(self.tape().steps[id], Step::Input | Step::Hint(..));
        let stock =
            (0..compiled.stock_steps).filter(is_free).filter_map(|id| Some((id, targets[id]?)));
        stock.chain(compiled.rows.iter().zip(*first_row..).flat_map(|(row, number)| {
            let wires = row.gate.0.wires.iter().flatten();
            let cells = row.cells.iter().copied().zip(wires);
            let own = cells.filter(|&(_, &wire)| wire >= row.gate.0.inputs);
            own.map(move |(id, &wire)| (id, Target::wire(number, wire)))
        }))
    }

    /// The hints that a Bar takes from the integer of its word.
    fn hints(&self, site: &Site) -> impl Iterator<Item = (Id, Hint)> {
        let steps = &self.tape().steps;
        (site.start..site.check.end).filter_map(move |id| match steps[id] {
            Step::Hint(hint, of) if of == site.word || steps[of].is_cell() => Some((id, hint)),
            _ => None,
        })
    }

    fn digits(&self, site: &Site, integer: u64) -> Vec<(Id, F)> {
        self.hints(site).map(|(id, hint)| (id, hint.of_integer(integer))).collect()
    }

    /// For each limb that can borrow from the next in its byte: the changes that keep their sum.
    fn borrows(&self, site: &Site, honest: &[F]) -> Vec<(Id, Vec<(Id, F)>)> {
        let limbs: Vec<_> = self.hints(site).collect();
        let borrow = |&[(low, low_hint), (high, high_hint)]: &[(Id, Hint); 2]| {
            let (more, less) = match (low_hint, high_hint) {
                // Of the digits from 4 up, only 4 has an integer for a code, which is 3.
                (Hint::Pair { .. }, Hint::Pair { start }) if start % 8 > 0 => {
                    let digit = PAIR_CODES.iter().position(|&code| code == honest[high])?;
                    ((honest[low] == F::ZERO).then_some(F(3))?, PAIR_CODES[digit.checked_sub(1)?])
                }
                (Hint::Bits { count, .. }, Hint::Bits { start, .. }) if start % 8 > 0 => {
                    (honest[low] + F(1 << count), honest[high] - F::ONE)
                }
                _ => return None,
            };
            Some((low, vec![(low, more), (high, less)]))
        };
        limbs.array_windows().filter_map(borrow).collect()
    }

    /// Inputs on which `word` has the value `goal`, if it is an affine function of one of them.
    fn steer(&self, word: Id, goal: F, inputs: &[F]) -> Option<Vec<F>> {
        let at = |inputs: &[F]| self.tape().run(inputs)[word];
        let (start, mut moved) = (at(inputs), inputs.to_vec());
        for index in 0..inputs.len() - usize::from(self.swap) {
            moved[index] += F::ONE;
            let slope = at(&moved) - start;
            moved[index] = inputs[index];
            if slope != F::ZERO {
                moved[index] += (goal - start) / slope;
                return (at(&moved) == goal).then_some(moved);
            }
        }
        None
    }
}
