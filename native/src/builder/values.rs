//! Words that are known to be small, and the plain data that a builder's methods take.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use crate::Field;
use crate::field::limbs;

/// A word that is constrained to be 0 or 1, in the circuit that made it.
#[derive(Clone, Copy)]
pub struct Bit<W>(pub(super) W);

impl<W> Bit<W> {
    /// The bit as an element.
    pub fn word(&self) -> &W {
        &self.0
    }
}

/// It hides the word, which may be private.
impl<W> fmt::Debug for Bit<W> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Bit").finish_non_exhaustive()
    }
}

/// A word that is constrained to be below 2^`BITS`, in the circuit that made it.
///
/// `BITS` is at least 1, and at least 2 less than the field has: up to 62 on Goldilocks and 252 on
/// BN254. So the sum of two such words never wraps round the modulus. Other widths do not compile.
#[derive(Clone, Copy)]
pub struct Uint<W, const BITS: u32>(pub(super) W);

impl<W, const BITS: u32> Uint<W, BITS> {
    /// The integer as an element.
    pub fn word(&self) -> &W {
        &self.0
    }
}

/// It hides the word, which may be private.
impl<W, const BITS: u32> fmt::Debug for Uint<W, BITS> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Uint").field("bits", &BITS).finish_non_exhaustive()
    }
}

/// Values that an honest prover derives from a word, for [`Builder::hint`](super::Builder::hint).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Hint {
    /// For each integer below this count, 1 if the word is that integer and 0 if it is not.
    OneHot(u32),
    /// Some bits of the word's integer value, most significant first.
    Bits {
        /// The place of the lowest of them.
        start: u8,
        /// How many there are.
        count: u8,
    },
    /// The word's inverse, or zero if it is zero.
    Inverse,
}

impl Hint {
    /// How many values the hint has.
    pub fn count(self) -> usize {
        match self {
            Self::OneHot(count) => count as usize,
            Self::Bits { count, .. } => count.into(),
            Self::Inverse => 1,
        }
    }

    /// The hint's values for `word`. While keys are made, neither has any.
    pub fn values<F: Field>(self, word: Option<F>) -> Vec<Option<F>> {
        let value = |word: F, index: u32| match self {
            Self::OneHot(_) => u32::from(word.to_limbs() == [index.into(), 0, 0, 0]).into(),
            Self::Bits { start, count } => {
                let place = u32::from(start) + u32::from(count) - 1 - index;
                u32::from(place < F::BITS && limbs::bit(&word.to_limbs(), place)).into()
            }
            Self::Inverse => word.invert().unwrap_or(F::ZERO),
        };
        (0..self.count() as u32).map(|index| word.map(|word| value(word, index))).collect()
    }
}

/// The function of a call of [`Builder::advice`](super::Builder::advice), as a backend gets it.
#[derive(Clone)]
pub struct Advice<F> {
    count: usize,
    compute: Arc<Compute<F>>,
}

type Compute<F> = dyn Fn(&[F]) -> Vec<F> + Send + Sync;

impl<F: Field> Advice<F> {
    /// `compute` gives `count` values.
    pub(super) fn new(
        count: usize,
        compute: impl Fn(&[F]) -> Vec<F> + Send + Sync + 'static,
    ) -> Self {
        Self { count, compute: Arc::new(compute) }
    }

    /// How many values it gives.
    pub fn count(&self) -> usize {
        self.count
    }

    /// What it gives for the values of some words. While keys are made, none of them has any.
    pub fn values(&self, words: impl IntoIterator<Item = Option<F>>) -> Vec<Option<F>> {
        match words.into_iter().collect::<Option<Vec<F>>>() {
            Some(words) => (self.compute)(&words).into_iter().map(Some).collect(),
            None => vec![None; self.count],
        }
    }
}

impl<F> fmt::Debug for Advice<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Advice").field("count", &self.count).finish_non_exhaustive()
    }
}

/// The exchange of two nodes that lie side by side in a permutation's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Swap {
    /// Where the first node starts.
    pub start: usize,
    /// The length of a node.
    pub words: usize,
}

impl Swap {
    /// Where the second node ends.
    pub fn end(self) -> usize {
        self.start.saturating_add(self.words.saturating_mul(2))
    }
}
