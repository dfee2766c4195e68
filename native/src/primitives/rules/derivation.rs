//! What a rule gives: the bound from each attack, the margin, and the rounds that follow.

use alloc::vec::Vec;

/// How a design's round numbers follow from the attacks on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Derivation {
    /// One for each attack.
    pub bounds: Vec<Bound>,
    /// What the designers add to the largest bound.
    pub margin: &'static str,
    /// The result.
    pub rounds: Rounds,
}

/// The fewest rounds that withstand one attack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The attack.
    pub attack: &'static str,
    /// The kind of round that it bounds: `all`, `full`, `partial` or `head`.
    pub kind: &'static str,
    /// How many, without the margin.
    pub least: usize,
}

/// The numbers of rounds of each kind. A design with one kind has only full rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rounds {
    /// Full or external rounds.
    pub full: usize,
    /// Partial or internal rounds.
    pub partial: Option<usize>,
    /// The rounds of one of Hydra's heads.
    pub head: Option<usize>,
}

impl Rounds {
    /// The rounds of all kinds together.
    pub fn total(self) -> usize {
        self.full + self.partial.unwrap_or(0) + self.head.unwrap_or(0)
    }

    pub(crate) fn pair(self) -> (usize, usize) {
        (self.full, self.partial.unwrap_or(0))
    }
}

impl Derivation {
    /// Of a design with one kind of round. `add_margin` takes the largest bound.
    pub(super) fn uniform(
        bounds: &[(&'static str, usize)],
        margin: &'static str,
        add_margin: impl FnOnce(usize) -> usize,
    ) -> Self {
        let bounds: Vec<_> = Bound::all("all", bounds).collect();
        let full = add_margin(largest(&bounds, "all"));
        Self { bounds, margin, rounds: Rounds { full, partial: None, head: None } }
    }
}

impl Bound {
    pub(super) fn all(
        kind: &'static str,
        bounds: &[(&'static str, usize)],
    ) -> impl Iterator<Item = Self> {
        bounds.iter().map(move |&(attack, least)| Self { attack, kind, least })
    }
}

/// The largest bound on one kind of round.
pub(super) fn largest(bounds: &[Bound], kind: &str) -> usize {
    bounds.iter().filter(|it| it.kind == kind).map(|it| it.least).max().unwrap_or(0)
}
