//! A table as people read it: the same text in the terminal, Markdown, LaTeX and HTML.

use crate::reading::Figure;
use crate::table::{Cell, Conclusion, Table, Verdict};

/// How to read the conclusions.
pub(super) const VERDICTS: &str = "Each claim is in our words, names the place that makes it, and is \
    tested on our figures alone. It holds if every comparison is clearly for it, and is \
    reversed if at least one is clearly against it. Otherwise it is unclear: the figures are too \
    close to tell. A time is the median of its samples, and the spread in brackets runs from the \
    least to the greatest. Times describe our code on one machine, so a reversal does not show \
    that the document measured wrongly.";

/// What a summary must not leave out.
pub(super) const VERSION_1: &str = "The Skyscraper paper describes version 1, with 10 rounds, and its \
    claims are tested on that version. A later attack weakened it. Version 2 has 18 rounds and is \
    slower, and the tables show it too.";

pub(super) struct Sheet {
    pub(super) title: String,
    /// The source, the method and the machine.
    pub(super) preface: Vec<String>,
    pub(super) conclusions: Vec<Conclusion>,
    /// Each column's heading, and whether it holds figures.
    pub(super) columns: Vec<(String, bool)>,
    pub(super) rows: Vec<(Vec<String>, Verdict)>,
    /// The reasons that the rows refer to by number, and then what is not reproduced.
    pub(super) notes: Vec<String>,
}

impl Sheet {
    pub(super) fn of(table: &Table) -> Self {
        let (mut reasons, mut rows, mut above) = (Vec::new(), Vec::new(), None);
        for cell in &table.results {
            let mut verdict = comparison(cell);
            if let Some(why) = &cell.why {
                let known = reasons.iter().position(|known| *known == why);
                verdict += &format!(" [{}]", 1 + known.unwrap_or(reasons.len()));
                reasons.extend(known.is_none().then_some(why));
            }
            let is_new = above.replace(&cell.row) != Some(&cell.row);
            let keys = cell.row.iter().map(|key| if is_new { key.clone() } else { String::new() });
            let text = |it: &Option<Figure>| it.as_ref().map(Figure::to_string).unwrap_or_default();
            // An earlier release stored a best even where it was worse.
            let best = cell.best.as_ref().filter(|best| best.value.beats(cell.measured.as_ref()));
            let best = best.map(|best| match best.spread {
                Some(range) => format!("{} ({}; {})", best.value, spread(range), best.how),
                None => format!("{} ({})", best.value, best.how),
            });
            let rest = [
                cell.quantity.clone(),
                text(&cell.published),
                text(&cell.measured),
                cell.spread.map(spread).unwrap_or_default(),
                verdict.trim().into(),
                best.unwrap_or_default(),
            ];
            rows.push((keys.chain(rest).collect::<Vec<_>>(), cell.verdict));
        }
        let headings = ["quantity", "published", "here", "spread", "comparison", "our best"];
        let mut columns: Vec<_> = (table.keys.iter().map(|key| (key.clone(), false)))
            .chain(headings.map(|it| (it.into(), matches!(it, "published" | "here" | "spread"))))
            .collect();
        for column in (0..columns.len()).rev() {
            if rows.iter().all(|(row, _)| row[column].is_empty()) {
                columns.remove(column);
                rows.iter_mut().for_each(|(row, _)| _ = row.remove(column));
            }
        }

        let quick = table.quick_note.iter().map(|note| format!("Quick run. {note}"));
        let mut machine = format!("Measured on {}.", table.machine);
        if table.is_earlier {
            machine += " That release recorded no spreads, and --fresh measures the table again.";
        }
        let reasons = reasons.iter().zip(1..).map(|(why, number)| format!("[{number}] {why}"));
        let gaps = table.not_reproduced.iter();
        let gaps = gaps.map(|gap| format!("Not reproduced: {}. {}", gap.what, gap.why));
        let label = if table.quick { " (quick)" } else { "" };
        Self {
            title: format!("{}: {}{label}", table.table, table.title),
            preface: [format!("Source: {}.", table.source), table.method.clone()]
                .into_iter()
                .chain(quick)
                .chain([machine])
                .collect(),
            conclusions: table.conclusions.clone(),
            columns,
            rows,
            notes: reasons.chain(gaps).collect(),
        }
    }

    /// The preface and then the conclusions, for the forms that have only paragraphs.
    pub(super) fn opening(&self) -> Vec<String> {
        let line = |it: &Conclusion| {
            format!("Claim ({}): {} {}", it.verdict.label(), it.claim, it.details())
        };
        self.preface.iter().cloned().chain(self.conclusions.iter().map(line)).collect()
    }
}

fn spread([low, high]: [f64; 2]) -> String {
    format!("{low} to {high}")
}

fn comparison(cell: &Cell) -> String {
    match (cell.verdict, cell.ratio, cell.ranks) {
        (Verdict::Unpublished, ..) => String::new(),
        (Verdict::SameRank, Some(ratio), Some([rank, _])) => format!("{ratio}×, rank {rank}"),
        (_, Some(ratio), Some([there, here])) => format!("{ratio}×, rank {there} → {here}"),
        (verdict, ..) => match cell.kind {
            Some(kind) => format!("{}: {}", verdict.label(), kind.label()),
            None => verdict.label().into(),
        },
    }
}
