//! A SAFE sponge on any machine's words.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::pattern::{Kind, Pattern};
use crate::modes::Machine;
use crate::modes::duplex::Slot;
use crate::modes::lanes::Lanes;
use crate::{Error, Field, Instance};

/// See [`Safe`](super::Safe).
#[derive(Clone)]
pub struct SafeState<F: Field, W: Clone> {
    lanes: Lanes<F, W>,
    absorb_position: usize,
    squeeze_position: usize,
    /// What is left of the pattern, with the next call last. `None` once the state is wiped.
    due: Option<Vec<(Kind, usize)>>,
}

impl<F: Field, W: Clone> SafeState<F, W> {
    /// See [`Safe::new`](super::Safe::new).
    pub fn new(instance: &Instance<F>, pattern: &Pattern) -> Result<Self, Error> {
        let lanes = Lanes::new(instance, pattern.tag()?.into_iter())?;
        let due = Some(pattern.calls.iter().rev().copied().collect());
        Ok(Self { lanes, absorb_position: 0, squeeze_position: 0, due })
    }

    /// See [`Safe::absorb`](super::Safe::absorb).
    pub fn absorb<M: Machine<Field = F, Word = W>>(
        &mut self,
        machine: &mut M,
        words: &[W],
    ) -> Result<(), M::Error> {
        self.follow(Kind::Absorb, words.len())?;
        for word in words {
            if self.absorb_position == self.lanes.rate() {
                self.lanes.permute(machine)?;
                self.absorb_position = 0;
            }
            self.lanes.at(self.absorb_position).add(machine, Slot::Word(word.clone()))?;
            self.absorb_position += 1;
            self.squeeze_position = self.lanes.rate();
        }
        Ok(())
    }

    /// See [`Safe::squeeze`](super::Safe::squeeze).
    pub fn squeeze<M: Machine<Field = F, Word = W>>(
        &mut self,
        machine: &mut M,
        count: usize,
    ) -> Result<Vec<W>, M::Error> {
        self.follow(Kind::Squeeze, count)?;
        let mut output = Vec::with_capacity(count);
        for _ in 0..count {
            if self.squeeze_position == self.lanes.rate() {
                self.lanes.permute(machine)?;
                (self.absorb_position, self.squeeze_position) = (0, 0);
            }
            output.push(self.lanes.at(self.squeeze_position).word(machine)?);
            self.squeeze_position += 1;
        }
        Ok(output)
    }

    /// See [`Safe::challenge`](super::Safe::challenge).
    pub fn challenge<M: Machine<Field = F, Word = W>>(
        &mut self,
        machine: &mut M,
        message: &[W],
    ) -> Result<Vec<W>, M::Error> {
        self.absorb(machine, message)?;
        match self.due.as_deref() {
            Some(&[.., (Kind::Squeeze, count)]) => self.squeeze(machine, count),
            _ => Err(self.abort("a challenge".into()).into()),
        }
    }

    /// See [`Safe::finish`](super::Safe::finish).
    pub fn finish(&mut self) -> Result<(), Error> {
        match self.due.as_deref() {
            Some([]) => Ok(()),
            _ => Err(self.abort("finish".into())),
        }
    }

    /// Strikes a call off the pattern.
    fn follow(&mut self, kind: Kind, count: usize) -> Result<(), Error> {
        if let Some(due) = &mut self.due {
            match due.last_mut() {
                _ if count == 0 => return Ok(()),
                Some((next, left)) if *next == kind && *left >= count => {
                    *left -= count;
                    due.pop_if(|(_, left)| *left == 0);
                    return Ok(());
                }
                _ => {}
            }
        }
        Err(self.abort(format!("{}({count})", kind.name())))
    }

    fn abort(&mut self, call: String) -> Error {
        self.lanes.wipe();
        Error::BrokenPattern(match self.due.take().as_deref() {
            Some([.., (kind, count)]) => {
                format!("{call} came where {}({count}) was due", kind.name())
            }
            Some([]) => format!("{call} came after its end"),
            None => format!("{call} came after an earlier error"),
        })
    }
}

impl<F: Field, W: Clone> Drop for SafeState<F, W> {
    fn drop(&mut self) {
        self.lanes.wipe();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bn254;
    use crate::instances::POSEIDON_BN254_T3 as HASH;
    use crate::modes::Native;

    #[test]
    fn misuse_leaves_only_zeros() {
        let machine = &mut Native(&HASH);
        let mut state = SafeState::new(&HASH, &Pattern::new(b"").absorb(3).squeeze(1)).unwrap();
        state.absorb(machine, &[Bn254::ONE; 3]).unwrap();
        let mut words = |state: &mut SafeState<_, _>| {
            let lanes = &mut state.lanes;
            [lanes.capacity().word(machine), lanes.at(0).word(machine), lanes.at(1).word(machine)]
                .map(Result::unwrap)
        };
        assert!(!words(&mut state).contains(&Bn254::ZERO));
        state.finish().unwrap_err();
        assert_eq!(words(&mut state), [Bn254::ZERO; 3]);
    }
}
