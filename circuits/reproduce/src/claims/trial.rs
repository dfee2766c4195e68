//! A claim as comparisons between cells, and its verdict on a table.

use wildmatch::WildMatch;

use crate::reading::{Figure, three_digits};
use crate::table::{Cell, Conclusion, Outcome, Table, Verdict};

/// What a document concludes from a table. It holds if all its tests do.
pub(super) struct Claim {
    /// The section or slide that makes it.
    place: &'static str,
    /// One sentence, without its full stop.
    text: &'static str,
    tests: &'static [Test],
    /// What a reader must know to weigh the verdict.
    note: &'static str,
    /// What we know to stand behind a reversal.
    cause: &'static str,
}

pub(super) const fn claim(
    place: &'static str,
    text: &'static str,
    tests: &'static [Test],
) -> Claim {
    Claim { place, text, tests, note: "", cause: "" }
}

/// Compares each cell of a quantity in some rows with each of its counterparts.
///
/// Rows are named by globs on their keys, which are joined by commas. A `|` separates globs, and a
/// `!` before one leaves its rows out.
#[derive(Clone, Copy)]
pub(super) struct Test {
    quantity: &'static str,
    rows: &'static str,
    against: Against,
    /// The counterpart is multiplied by it.
    factor: f64,
    allows_tie: bool,
    /// A ratio of two counts that is nearer to 1 than this decides nothing.
    margin: f64,
    /// The keys in which a row and its counterparts agree.
    shared_keys: &'static [usize],
}

#[derive(Clone, Copy)]
enum Against {
    /// The same quantity in these rows, unless the test's own rows include them.
    Rows(&'static str),
    /// Another quantity in the same row.
    Quantity(&'static str),
    Ceiling(f64),
    Floor(f64),
    Published,
}

const fn test(quantity: &'static str, rows: &'static str, against: Against) -> Test {
    Test { quantity, rows, against, factor: 1.0, allows_tie: false, margin: 1.0, shared_keys: &[] }
}

/// The quantity is less in `rows` than in `others`.
pub(super) const fn less(quantity: &'static str, rows: &'static str, others: &'static str) -> Test {
    test(quantity, rows, Against::Rows(others))
}

/// In each of the rows, the quantity is less than the `other` one.
pub(super) const fn below(quantity: &'static str, other: &'static str, rows: &'static str) -> Test {
    test(quantity, rows, Against::Quantity(other))
}

pub(super) const fn at_most(quantity: &'static str, rows: &'static str, number: f64) -> Test {
    test(quantity, rows, Against::Ceiling(number)).or_equal()
}

pub(super) const fn at_least(quantity: &'static str, rows: &'static str, number: f64) -> Test {
    test(quantity, rows, Against::Floor(number)).or_equal()
}

/// Each figure that the document gives for the quantity is ours. A `*` is every quantity.
pub(super) const fn as_published(quantity: &'static str) -> Test {
    test(quantity, "*", Against::Published)
}

/// One comparison.
struct Finding {
    outcome: Outcome,
    /// How near it comes to failing, or how far it fails.
    strain: f64,
    text: String,
}

/// One side of a comparison.
struct Side {
    value: f64,
    /// What noise leaves possible.
    range: [f64; 2],
    text: String,
    published: Option<f64>,
}

impl Side {
    fn of(cell: &Cell, name: &str) -> Option<Self> {
        let value = cell.measured.as_ref()?.number()?;
        let spread = cell.spread.map(|[low, high]| format!(" ({low} to {high})"));
        let text = format!("{value}{} for {name}", spread.unwrap_or_default());
        let published = cell.published.as_ref().and_then(Figure::number);
        Some(Self { value, range: cell.range()?, text, published })
    }

    fn number(value: f64) -> Self {
        Self { value, range: [value; 2], text: format!("the limit of {value}"), published: None }
    }
}

/// The keys of a row. A number gets the name of its key.
fn label(table: &Table, cell: &Cell) -> String {
    let keys = table.keys.iter().zip(&cell.row).filter(|(_, value)| !value.is_empty());
    let named = keys.map(|(key, value)| match value.starts_with(|c: char| c.is_ascii_digit()) {
        true => format!("{key} = {value}"),
        false => value.clone(),
    });
    format!("[{}]", named.collect::<Vec<_>>().join(", "))
}

fn matches(globs: &str, cell: &Cell) -> bool {
    let row = cell.row.join(",");
    let is_match = |glob: &str| WildMatch::new(glob).matches(&row);
    globs.split('|').any(is_match)
        && !globs.split('|').filter_map(|glob| glob.strip_prefix('!')).any(is_match)
}

impl Test {
    pub(super) const fn times(self, factor: f64) -> Self {
        Self { factor, ..self }
    }

    pub(super) const fn in_rows(self, rows: &'static str) -> Self {
        Self { rows, ..self }
    }

    pub(super) const fn or_equal(self) -> Self {
        Self { allows_tie: true, ..self }
    }

    pub(super) const fn by_a_margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    pub(super) const fn at_equal(self, shared_keys: &'static [usize]) -> Self {
        Self { shared_keys, ..self }
    }

    /// One entry for each comparison, which is `None` if a figure for it is missing.
    fn findings(&self, table: &Table) -> Vec<Option<Finding>> {
        let is_tested = |cell: &&Cell| {
            [&cell.quantity, "*"].contains(&self.quantity) && matches(self.rows, cell)
        };
        let mut findings = Vec::new();
        for cell in table.results.iter().filter(is_tested) {
            let side = |cell: &Cell| Side::of(cell, &label(table, cell));
            let others = table.results.iter();
            match self.against {
                Against::Rows(rows) => {
                    let is_counterpart = |it: &&Cell| {
                        (it.quantity == cell.quantity && matches(rows, it) && !is_tested(it))
                            && self
                                .shared_keys
                                .iter()
                                .all(|&key| it.row.get(key) == cell.row.get(key))
                    };
                    let others = others.filter(is_counterpart);
                    findings.extend(others.map(|it| self.compare(side(cell), side(it))));
                }
                Against::Quantity(quantity) => {
                    let mut others =
                        others.filter(|it| it.row == cell.row && it.quantity == quantity);
                    let other =
                        others.next().and_then(|it| Side::of(it, &format!("\"{quantity}\"")));
                    findings.push(self.compare(side(cell), other));
                }
                Against::Ceiling(it) => {
                    findings.push(self.compare(side(cell), Some(Side::number(it))))
                }
                Against::Floor(it) => {
                    findings.push(self.compare(Some(Side::number(it)), side(cell)))
                }
                Against::Published => {
                    findings.extend(cell.published.as_ref().map(|it| agreement(table, cell, it)));
                }
            }
        }
        if findings.is_empty() { vec![None] } else { findings }
    }

    fn compare(&self, lesser: Option<Side>, greater: Option<Side>) -> Option<Finding> {
        let (lesser, greater) = (lesser?, greater?);
        let [low, high] = greater.range.map(|it| it * self.factor);
        let [low, high] = [low / self.margin, high * self.margin];
        let is_below = |left: f64, right: f64| left < right || (self.allows_tie && left == right);
        let outcome = match (is_below(lesser.range[1], low), is_below(lesser.range[0], high)) {
            (true, _) => Outcome::Holds,
            (false, true) => Outcome::Unclear,
            (false, false) => Outcome::Reversed,
        };
        let is_floor = matches!(self.against, Against::Floor(_));
        let (own, other) = if is_floor { (&greater, &lesser) } else { (&lesser, &greater) };
        let mut text = format!("{} is {}, against {}", self.quantity, own.text, other.text);
        if self.factor != 1.0 {
            let ratio = three_digits(lesser.value / greater.value);
            text += &format!(
                ", a ratio of {ratio} where the claim allows {}",
                three_digits(self.factor)
            );
        }
        // It shows which side has moved.
        if let (Outcome::Reversed, Some(own), Some(other)) =
            (outcome, own.published, other.published)
        {
            text += &format!(". The document has {own} and {other}");
        }
        Some(Finding { outcome, strain: lesser.value / (greater.value * self.factor), text })
    }
}

fn agreement(table: &Table, cell: &Cell, published: &Figure) -> Option<Finding> {
    let measured = cell.measured.as_ref()?;
    let (outcome, text) = if measured == published || cell.verdict == Verdict::Fitted {
        (Outcome::Holds, String::new())
    } else {
        let (row, quantity) = (label(table, cell), &cell.quantity);
        let text = format!("{quantity} is {measured} for {row}, and not {published}");
        (Outcome::Reversed, text)
    };
    Some(Finding { outcome, strain: 0.0, text })
}

impl Claim {
    pub(super) const fn noting(self, note: &'static str) -> Self {
        Self { note, ..self }
    }

    pub(super) const fn if_reversed(self, cause: &'static str) -> Self {
        Self { cause, ..self }
    }

    /// One clear counterexample reverses a claim. It holds only if every comparison clearly does.
    pub(super) fn judge(&self, table: &Table) -> Conclusion {
        let all: Vec<_> = self.tests.iter().flat_map(|test| test.findings(table)).collect();
        let made = || all.iter().flatten();
        let worst =
            made().max_by(|a, b| a.outcome.cmp(&b.outcome).then(a.strain.total_cmp(&b.strain)));
        let mut sentences = Vec::new();
        if let Some(worst) = worst {
            let count = |outcome| made().filter(|it| it.outcome == outcome).count();
            let tally = [Outcome::Holds, Outcome::Unclear, Outcome::Reversed]
                .into_iter()
                .zip(["for", "too close to tell", "against"])
                .filter(|&(outcome, _)| count(outcome) > 0)
                .map(|(outcome, words)| format!("{} {words}", count(outcome)))
                .chain(match all.len() - made().count() {
                    0 => None,
                    missing => Some(format!("{missing} not measured")),
                });
            sentences.push(format!("Comparisons: {}.", tally.collect::<Vec<_>>().join(", ")));
            if !worst.text.is_empty() {
                let which = if worst.outcome == Outcome::Holds { "Closest" } else { "Worst" };
                sentences.push(format!("{which}: {}.", worst.text));
            }
        } else if !self.tests.is_empty() {
            sentences.push("This table lacks the figures for it.".into());
        }
        let verdict = worst.map_or(Outcome::NotTested, |it| it.outcome);
        let cause = if verdict == Outcome::Reversed { self.cause } else { "" };
        Conclusion {
            claim: format!("{} ({}).", self.text, self.place),
            verdict,
            evidence: sentences.join(" "),
            caveat: format!("{cause} {}", self.note).trim().into(),
        }
    }
}
