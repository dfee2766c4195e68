//! Descriptions on additive secret shares, to check them and to count what they cost.
//!
//! **This is an evaluator and a cost model, not a secure MPC runtime.** All parties live in one
//! process, the dealer's randomness comes from a seed, and nothing is sent or authenticated.
//!
//! [`Shared`] is a [`Word`](crate::Word), so any description runs on it. The protocols are
//! Algorithms 1 to 6 of the Hydra paper (ePrint 2022/342).
//!
//! ```
//! use hashloom_native::hydra::Megafono;
//! use hashloom_native::mpc::Evaluator;
//! use hashloom_native::{P127, instances::HYDRA_P127_T4 as HYDRA};
//!
//! let (key, input) = ([1u32, 2, 3, 4].map(P127::from), [5u32, 6, 7, 8].map(P127::from));
//! let three_parties = Evaluator::<P127, 3>::new(0);
//! let shared_key = key.map(|word| three_parties.share(word));
//! let keystream: Vec<_> = HYDRA.evaluate(shared_key, input.map(Into::into)).take(16).collect();
//!
//! assert!(HYDRA.evaluate(key, input).take(16).eq(three_parties.open(&keystream)?));
//! assert_eq!(three_parties.cost().precomputed(), 130 + 41 * 2);
//! # Ok::<(), hashloom_native::Error>(())
//! ```
//!
//! | Operation on secrets | Triples | Squares | Inverse pairs | Online rounds |
//! |---|---|---|---|---|
//! | Sum, or product with a public word | 0 | 0 | 0 | 0 |
//! | Product | 1 | 0 | 0 | 1 |
//! | Square | 0 | 1 | 0 | 1 |
//! | Cube | 1 | 1 | 0 | 1 |
//! | Other d-th power | ones(d) − 1 | ⌊log₂ d⌋ | 0 | ⌈log₂ d⌉ |
//! | d-th root, or [`masked_pow`](Shared::masked_pow) | 1 + the power's | the power's | 1 | 2 |
//!
//! The last row opens a multiple of its input, and so reveals whether that is zero. Bars have no
//! protocol here.

mod ciminion;
mod protocols;
pub(crate) mod rivals;
mod shared;
mod sharing;

use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::fmt;
use core::marker::PhantomData;

pub use self::shared::Shared;
use self::sharing::Time;
use crate::constants::Sampler;
use crate::{Error, Field};

/// What an [`Evaluator`] has used so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// Beaver triples (a, b, a·b).
    pub triples: u64,
    /// Pairs (r, r²).
    pub squares: u64,
    /// Pairs (r, 1/r).
    pub inverses: u64,
    /// The longest chain of openings that depend on an input, those of results included. Openings
    /// that do not wait for each other share a round.
    pub online_rounds: u64,
    /// The longest chain of openings that depend on no input: those that raise dealt values to
    /// powers. They can run before the inputs are known.
    pub preparation_rounds: u64,
}

impl Cost {
    /// The triples, squares and inverse pairs together.
    pub fn precomputed(&self) -> u64 {
        self.triples + self.squares + self.inverses
    }
}

/// A dealer and `PARTIES` parties, at least two, who hold additive shares over `F`. See the
/// [module](self) for an example.
pub struct Evaluator<F, const PARTIES: usize> {
    randomness: RefCell<Sampler>,
    cost: Cell<Cost>,
    /// Why no result can be opened. A description has no way to return an error.
    fault: Cell<Option<&'static str>>,
    field: PhantomData<F>,
}

impl<F: Field, const PARTIES: usize> Evaluator<F, PARTIES> {
    /// An evaluator whose shares follow from `seed`. Results and costs do not depend on it.
    pub fn new(seed: u64) -> Self {
        const { assert!(PARTIES >= 2, "sharing takes at least two parties") };
        let randomness = Sampler::shake128(&[b"hashloom dealer", &seed.to_le_bytes()]).into();
        Self { randomness, cost: Cell::default(), fault: Cell::default(), field: PhantomData }
    }

    /// Splits an input among the parties. For a public word, use `Shared::from`.
    pub fn share(&self, secret: F) -> Shared<'_, F, PARTIES> {
        Shared::secret(self, self.deal(secret, Time::Online(0)))
    }

    /// Reveals the words, in one round after the latest of them. It fails once a Bar has been
    /// applied to a secret.
    pub fn open(&self, words: &[Shared<'_, F, PARTIES>]) -> Result<Vec<F>, Error> {
        if let Some(reason) = self.fault.get() {
            let instance = "the evaluator on shares".into();
            return Err(Error::Unsupported { instance, reason: reason.into() });
        }
        Ok(words.iter().map(|word| word.open()).collect())
    }

    /// What has been used so far.
    pub fn cost(&self) -> Cost {
        self.cost.get()
    }

    fn spend(&self, change: impl FnOnce(&mut Cost)) {
        let mut cost = self.cost.get();
        change(&mut cost);
        self.cost.set(cost);
    }
}

impl<F, const PARTIES: usize> fmt::Debug for Evaluator<F, PARTIES> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Evaluator").field("cost", &self.cost.get()).finish_non_exhaustive()
    }
}
