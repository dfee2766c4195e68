//! What a plan measures for one cell, before it is compared with the document.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How the reason starts for a cell that lacks an outside program.
pub(super) const NEEDS_PROGRAM: &str = "This table needs";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Figure {
    Count(usize),
    Decimal(f64),
    Text(String),
}

impl Figure {
    pub(super) fn parse(text: &str) -> Self {
        let decimal = |_| text.parse().map(Self::Decimal);
        text.parse().map(Self::Count).or_else(decimal).unwrap_or_else(|_| Self::Text(text.into()))
    }

    pub(super) fn number(&self) -> Option<f64> {
        match *self {
            Self::Count(count) => Some(count as f64),
            Self::Decimal(number) => Some(number),
            Self::Text(_) => None,
        }
    }

    /// Every figure that has a best is a cost, so less is better.
    pub(super) fn beats(&self, other: Option<&Self>) -> bool {
        self.number().zip(other.and_then(Self::number)).is_some_and(|(own, other)| own < other)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(out),
            Self::Decimal(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

pub(super) fn three_digits(number: f64) -> f64 {
    format!("{number:.2e}").parse().expect("a number reads back")
}

/// A figure that we reach in another way than the document's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Best {
    pub(super) value: Figure,
    pub(super) how: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) spread: Option<[f64; 2]>,
}

/// The kind of reason for which a count differs from the document's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Difference {
    LeanerCircuit,
    CountsMore,
    OtherInstance,
    AgainstOwnRule,
    UnstatedBaseline,
}

impl Difference {
    pub(super) const ALL: [Self; 5] = [
        Self::LeanerCircuit,
        Self::CountsMore,
        Self::OtherInstance,
        Self::AgainstOwnRule,
        Self::UnstatedBaseline,
    ];

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::LeanerCircuit => "leaner circuit",
            Self::CountsMore => "counts more",
            Self::OtherInstance => "other instance",
            Self::AgainstOwnRule => "against own rule",
            Self::UnstatedBaseline => "unstated baseline",
        }
    }

    pub(super) fn meaning(self) -> &'static str {
        match self {
            Self::LeanerCircuit => "Our circuit for the same function is smaller.",
            Self::CountsMore => "We count a part of the circuit that the document's figure omits.",
            Self::OtherInstance => "The two figures are for different instances of the design.",
            Self::AgainstOwnRule => "The document's own rule gives our figure.",
            Self::UnstatedBaseline => "The document does not say what it compares with.",
        }
    }
}

/// How a reading is compared with the document's figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Comparison {
    #[default]
    Exact,
    /// By ratio and rank, since it depends on the machine or the protocol.
    Ranked,
    /// To the digits that the document prints, since it comes from constants fitted to them.
    Fitted,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    pub(super) value: Option<Figure>,
    /// For a time: the least and the greatest of the samples whose median it is.
    pub(super) spread: Option<[f64; 2]>,
    pub(super) comparison: Comparison,
    pub(super) best: Option<Best>,
    pub(super) why: Option<String>,
    pub(super) kind: Option<Difference>,
}

impl From<usize> for Reading {
    fn from(count: usize) -> Self {
        Self::exact(Figure::Count(count))
    }
}

impl From<String> for Reading {
    fn from(text: String) -> Self {
        Self::exact(Figure::Text(text))
    }
}

/// One sample of a time. The passes of its plan give it a spread.
impl From<f64> for Reading {
    fn from(time: f64) -> Self {
        Self::exact(Figure::Decimal(three_digits(time))).ranked()
    }
}

impl Reading {
    pub(super) fn of(value: impl Into<Self>) -> Self {
        value.into()
    }

    fn exact(value: Figure) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    /// A time that was already taken several times.
    pub(super) fn of_median(time: f64, spread: [f64; 2]) -> Self {
        Self { spread: Some(spread.map(three_digits)), ..time.into() }
    }

    /// The median and the spread of several samples of a time.
    fn of_samples(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let last = samples.len() - 1;
        let median = samples[last / 2].midpoint(samples[last.div_ceil(2)]);
        Self::of_median(median, [samples[0], samples[last]])
    }

    /// A time from Singular's clock, which ticks every 10 ms. One that is shorter counts as a tick.
    pub(super) fn of_seconds(milliseconds: usize) -> Self {
        Self::of(milliseconds.max(10) as f64 / 1e3)
    }

    /// A figure from fitted constants, with two decimals.
    pub(super) fn of_fit(number: f64) -> Self {
        let value = Figure::Decimal((100.0 * number).round() / 100.0);
        Self { comparison: Comparison::Fitted, ..Self::exact(value) }
    }

    /// The numbers of each kind of round.
    pub(super) fn of_rounds(rounds: &[usize]) -> Self {
        match *rounds {
            [only] => Self::of(only),
            _ => Self::of(rounds.iter().map(usize::to_string).collect::<Vec<_>>().join(" + ")),
        }
    }

    /// One reading from those of all passes. Only a time without a spread can differ among them.
    pub(super) fn of_passes(passes: &[Self]) -> Self {
        let mut first = passes[0].clone();
        let is_time = matches!(first.value, Some(Figure::Decimal(_)));
        let is_sample = is_time && first.comparison == Comparison::Ranked && first.spread.is_none();
        if passes.len() == 1 || !is_sample {
            return first;
        }
        let merge = |figure: fn(&Self) -> Option<&Figure>| {
            Self::of_samples(passes.iter().filter_map(|it| figure(it)?.number()).collect())
        };
        let merged = merge(|it| it.value.as_ref());
        (first.value, first.spread) = (merged.value, merged.spread);
        match first.best.take() {
            Some(Best { how, .. }) => first.best(merge(|it| Some(&it.best.as_ref()?.value)), &how),
            None => first,
        }
    }

    /// Nothing was measured, for this reason.
    pub(super) fn absent(why: impl ToString) -> Self {
        Self { why: Some(why.to_string()), ..Self::default() }
    }

    pub(super) fn ranked(self) -> Self {
        Self { comparison: Comparison::Ranked, ..self }
    }

    /// What we reach in another way than the document's. It is shown only if it is better.
    pub(super) fn best(self, other: impl Into<Self>, how: &str) -> Self {
        let Self { value, spread, .. } = other.into();
        Self { best: value.map(|value| Best { value, how: how.into(), spread }), ..self }
    }

    /// The reason to give if the reading does not match the document. An empty one is none.
    pub(super) fn because(self, why: &str) -> Self {
        Self { why: self.why.or((!why.is_empty()).then(|| why.into())), ..self }
    }

    /// The reason to give if a count differs, and its kind.
    pub(super) fn differs(self, (kind, why): (Difference, &str)) -> Self {
        Self { kind: Some(kind), ..self.because(why) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passes_give_a_time_and_its_best_their_medians_and_spreads() {
        let pass = |time: f64| Reading::of(time).best(time / 2.0, "batched");
        let merged = Reading::of_passes(&[pass(30.0), pass(10.0), pass(14.0)]);
        assert_eq!(
            (merged.value, merged.spread),
            (Some(Figure::Decimal(14.0)), Some([10.0, 30.0]))
        );
        let best = merged.best.unwrap();
        assert_eq!((best.value, best.spread), (Figure::Decimal(7.0), Some([5.0, 15.0])));

        // One sample has no spread, and a time that has its own keeps it.
        assert_eq!(Reading::of_passes(&[pass(1.0)]).spread, None);
        let proved = Reading::of_median(2.0, [1.0, 4.0]);
        assert_eq!(Reading::of_passes(&[proved.clone(), proved]).spread, Some([1.0, 4.0]));
    }
}
