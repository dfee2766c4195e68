//! A measured table as it is stored, and how its cells compare with the document's.

use hashloom_catalogue::host::Host;
use serde::{Deserialize, Serialize};

use super::reading::{Best, Comparison, Difference, Figure, Reading, three_digits};

/// Without spreads, times this close to each other may change places by noise alone.
const CLOSE: f64 = 1.15;
/// A few samples understate the noise, so a spread counts as this much wider at each end.
const WIDER: f64 = 1.025;

/// A table that has been measured.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub(super) format_version: u32,
    pub(super) table: String,
    pub(super) title: String,
    pub(super) source: String,
    pub(super) method: String,
    pub(super) quick: bool,
    /// What a quick run made smaller.
    pub(super) quick_note: Option<String>,
    /// What measured it.
    pub machine: Host,
    /// The backends of the build that measured it.
    pub(super) backends: Vec<String>,
    /// The names of the parts of a cell's `row`.
    pub(super) keys: Vec<String>,
    /// They are never read from a file, but always drawn from the cells.
    #[serde(skip_deserializing)]
    pub(super) conclusions: Vec<Conclusion>,
    pub(super) results: Vec<Cell>,
    pub(super) not_reproduced: Vec<Gap>,
    /// It was read from the file of a release that had no conclusions or spreads.
    #[serde(skip)]
    pub(super) is_earlier: bool,
}

impl Table {
    /// Adding a field does not change it.
    pub(super) const FORMAT_VERSION: u32 = 1;

    /// The parts that are not reproduced, single cells included.
    pub(super) fn gaps(&self) -> impl Iterator<Item = Gap> {
        let is_gap = |cell: &&Cell| matches!(cell.verdict, Verdict::Lost | Verdict::NotMeasured);
        let cells = self.results.iter().filter(is_gap).map(|cell| {
            let what = format!("{}: {}", cell.row.join(" ").trim(), cell.quantity);
            Gap::new(&what, cell.why.as_deref().unwrap_or_default())
        });
        self.not_reproduced.iter().cloned().chain(cells)
    }

    /// How many cells have this verdict.
    pub(super) fn count(&self, verdict: Verdict) -> usize {
        self.results.iter().filter(|cell| cell.verdict == verdict).count()
    }
}

/// A claim of the document, and what our figures say of it.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Conclusion {
    pub(super) claim: String,
    pub(super) verdict: Outcome,
    pub(super) evidence: String,
    /// What a reader must know to weigh the verdict. Every form shows it.
    pub(super) caveat: String,
}

impl Conclusion {
    /// The evidence and then the caveat.
    pub(super) fn details(&self) -> String {
        format!("{} {}", self.evidence, self.caveat).trim().into()
    }
}

/// Of two outcomes, the later one prevails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Outcome {
    NotTested,
    Holds,
    /// Its figures are too close to tell.
    Unclear,
    Reversed,
}

impl Outcome {
    pub(super) const ALL: [Self; 4] = [Self::Holds, Self::Reversed, Self::Unclear, Self::NotTested];

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::NotTested => "not tested",
            Self::Holds => "holds",
            Self::Unclear => "unclear",
            Self::Reversed => "reversed",
        }
    }
}

/// Something that is not reproduced.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Gap {
    pub(super) what: String,
    pub(super) why: String,
}

impl Gap {
    pub(super) fn new(what: &str, why: &str) -> Self {
        Self { what: what.into(), why: why.into() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Cell {
    pub(super) row: Vec<String>,
    pub(super) quantity: String,
    pub(super) published: Option<Figure>,
    pub(super) measured: Option<Figure>,
    /// For a time: the least and the greatest of the samples whose median it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) spread: Option<[f64; 2]>,
    pub(super) best: Option<Best>,
    pub(super) verdict: Verdict,
    /// For a time: measured over published.
    pub(super) ratio: Option<f64>,
    /// For a time: its place in the document and its place here, from the fastest.
    pub(super) ranks: Option<[usize; 2]>,
    /// Why it does not match, or has no figure.
    pub(super) why: Option<String>,
    /// For a count that differs: the kind of that reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) kind: Option<Difference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Verdict {
    Equal,
    Differs,
    Fitted,
    SameRank,
    OtherRank,
    Unpublished,
    Lost,
    NotMeasured,
}

impl Verdict {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Equal => "equal",
            Self::Differs => "differs",
            Self::Fitted => "fitted",
            Self::SameRank => "same rank",
            Self::OtherRank => "other rank",
            Self::Unpublished => "unpublished",
            Self::Lost => "lost",
            Self::NotMeasured => "not measured",
        }
    }
}

impl Cell {
    /// A time has its verdict once [`judge`] has ranked it.
    pub(super) fn new(row: &[&str], quantity: &str, printed: &str, reading: Reading) -> Self {
        let Reading { value: measured, spread, comparison, best, mut why, kind } = reading;
        let published = (!matches!(printed, "" | "?")).then(|| Figure::parse(printed));
        let numbers = || published.as_ref()?.number().zip(measured.as_ref()?.number());
        let mut ratio = None;
        let verdict = match (&published, &measured, comparison) {
            (_, None, _) => Verdict::NotMeasured,
            _ if printed == "?" => {
                why = Some("Our scan of the document lost digits of this figure.".into());
                Verdict::Lost
            }
            (None, ..) => Verdict::Unpublished,
            (.., Comparison::Ranked) => {
                ratio = numbers().map(|(published, measured)| three_digits(measured / published));
                Verdict::SameRank
            }
            (.., Comparison::Fitted) if numbers().is_some_and(fits) => Verdict::Fitted,
            _ if published == measured => Verdict::Equal,
            _ => Verdict::Differs,
        };
        let best = best.filter(|best| best.value.beats(measured.as_ref()));
        let kind = kind.filter(|_| verdict == Verdict::Differs);
        let (row, quantity) = (row.iter().map(ToString::to_string).collect(), quantity.into());
        let ranks = None;
        Self { row, quantity, published, measured, spread, best, verdict, ratio, ranks, why, kind }
    }

    /// The values that noise leaves possible for the measured figure.
    pub(super) fn range(&self) -> Option<[f64; 2]> {
        let value = self.measured.as_ref()?.number()?;
        let units = ["(ns)", "(µs)", "(ms)", "(s)", "(cycles/byte)"];
        Some(match self.spread.filter(|&[low, high]| (low..=high).contains(&value)) {
            Some([low, high]) => [low / WIDER, high * WIDER],
            None if units.iter().any(|unit| self.quantity.ends_with(unit)) => {
                [value / CLOSE.sqrt(), value * CLOSE.sqrt()]
            }
            None => [value; 2],
        })
    }

    /// The published time and the measured one.
    fn times(&self) -> Option<[f64; 2]> {
        self.ratio?;
        Some([self.published.as_ref()?.number()?, self.measured.as_ref()?.number()?])
    }
}

/// Whether a fit is right to 0.05 %, give or take the last of two decimals.
fn fits((published, fit): (f64, f64)) -> bool {
    (published - fit).abs() <= 0.0101 + 0.0005 * published
}

/// Ranks each time among those of its quantity whose rows share `within` leading keys. It leaves a
/// reason on exactly the cells that need one.
pub(super) fn judge(cells: &mut [Cell], within: usize, reordered: &str) {
    let all = cells.to_vec();
    for cell in cells {
        if let Some(own) = cell.times() {
            let is_peer =
                |it: &&Cell| it.quantity == cell.quantity && it.row[..within] == cell.row[..within];
            let timed = |it: &Cell| it.times().zip(it.range());
            let peers: Vec<_> = all.iter().filter(is_peer).filter_map(timed).collect();
            let ranks = [0, 1].map(|i| 1 + peers.iter().filter(|peer| peer.0[i] < own[i]).count());
            cell.ranks = Some(ranks);
            if ranks[0] != ranks[1] {
                let [low, high] = cell.range().unwrap_or_default();
                let mut swapped =
                    peers.iter().filter(|(it, _)| (it[0] < own[0]) != (it[1] < own[1]));
                let is_close = |(it, range): &([f64; 2], [f64; 2])| {
                    it[0].max(own[0]) <= CLOSE * it[0].min(own[0])
                        || (range[0] <= high && low <= range[1])
                };
                let why = if swapped.all(is_close) {
                    "It changes places only with figures that are within the noise here, or within \
                     15 % of it in the document."
                } else {
                    reordered
                };
                cell.why.get_or_insert_with(|| why.into());
                cell.verdict = Verdict::OtherRank;
            }
        }
        if matches!(cell.verdict, Verdict::Equal | Verdict::SameRank | Verdict::Unpublished) {
            cell.why = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_compare_exactly_and_times_by_rank_within_their_group() {
        let cell = |group, printed, reading| Cell::new(&[group], "q", printed, reading);
        let mut cells = [
            cell("a", "10", Reading::of(1.0)),
            cell("a", "20", Reading::of(9.0).because("its own")),
            cell("a", "30", Reading::of(5.0)),
            cell("b", "1.0", Reading::of(70.0)),
            cell("b", "1.1", Reading::of(50.0)),
            cell("c", "7", Reading::of(7usize).because("unused")),
            cell("c", "7", Reading::of(8usize).because("one more")),
            cell("c", "", Reading::of(8usize)),
            cell("c", "?", Reading::of(8usize)),
            cell("c", "7", Reading::absent("no rule")),
            cell("c", "3.86", Reading::of_fit(3.851).because("a fit")),
            cell("c", "3.86", Reading::of_fit(3.83).because("a fit")),
        ];
        judge(&mut cells, 1, "the table's");
        assert_eq!((cells[0].ratio, cells[1].ranks), (Some(0.1), Some([2, 3])));
        let found = cells.each_ref().map(|it| {
            (it.verdict, it.why.as_deref().and_then(|why| why.split(' ').nth(1)).unwrap_or(""))
        });
        use Verdict::*;
        let expected = [
            (SameRank, ""),
            (OtherRank, "own"),
            (OtherRank, "table's"),
            (OtherRank, "changes"),
            (OtherRank, "changes"),
            (Equal, ""),
            (Differs, "more"),
            (Unpublished, ""),
            (Lost, "scan"),
            (NotMeasured, "rule"),
            (Fitted, "fit"),
            (Differs, "fit"),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn our_best_is_kept_only_if_it_is_better() {
        let best = |other: f64| Cell::new(&[], "q", "", Reading::of(2.0).best(other, "so")).best;
        assert_eq!([1.0, 2.0, 3.0].map(|other| best(other).is_some()), [true, false, false]);
    }
}
