//! The report as one page, which loads nothing and runs no script.

use super::escape::xml;
use super::figures::Drawing;
use super::sheet::{Sheet, VERDICTS, VERSION_1};
use crate::Plan;
use crate::reading::Difference;
use crate::table::{Conclusion, Gap, Outcome, Table, Verdict};

/// Tables in Markdown, which the manual shows too.
const ERRATA: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/published/errata.md"));
const OMITTED: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/published/omitted.md"));

type Tables<'a> = [(&'a Plan, Option<&'a Table>)];

pub(crate) fn page(tables: &Tables<'_>, figures: &[Drawing]) -> String {
    let drawn = |name: &str| {
        let svgs: String =
            figures.iter().filter(|it| it.table == name).map(|it| &*it.svg).collect();
        if svgs.is_empty() { svgs } else { format!("<div class=\"charts\">\n{svgs}</div>\n") }
    };
    let mut charts = drawn("chooser");
    if charts.is_empty() {
        charts = "<p>To draw these charts, run <code>hashloom reproduce chooser --out DIR</code> \
            on this folder.</p>\n"
            .into();
    } else {
        charts += "<p>The figures are in the table <a href=\"#chooser\">chooser</a>.</p>\n";
    }
    let measured = |&(plan, table): &(&Plan, Option<&Table>)| {
        let figures = if plan.name == "chooser" { String::new() } else { drawn(plan.name) };
        Some(section(plan.name, &Sheet::of(table?), &figures))
    };
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        charts = charts,
        verdicts = VERDICTS,
        version_1 = VERSION_1,
        tally = tally(tables.iter().filter_map(|it| it.1).flat_map(|it| &it.conclusions)),
        conclusions = tables.iter().filter_map(|it| it.1).map(summary).collect::<String>(),
        errata = listed(ERRATA),
        omitted = listed(OMITTED),
        differences = differences(tables),
        sections = tables.iter().filter_map(measured).collect::<String>(),
        gaps = gaps(tables),
    )
}

fn badge(verdict: Outcome, text: &str) -> String {
    format!("<b class=\"{}\">{text}</b>", verdict.label().replace(' ', "-"))
}

fn tally<'a>(conclusions: impl Iterator<Item = &'a Conclusion> + Clone) -> String {
    let count = |verdict: Outcome| {
        let count = conclusions.clone().filter(|it| it.verdict == verdict).count();
        badge(verdict, &format!("{}: {count}", verdict.label()))
    };
    Outcome::ALL.map(count).join(" ")
}

/// The evidence for a claim that holds is left out if `is_brief`, and its caveat never is.
fn claims(conclusions: &[Conclusion], is_brief: bool) -> String {
    let item = |it: &Conclusion| {
        let is_plain = is_brief && it.verdict == Outcome::Holds;
        let details = if is_plain { it.caveat.clone() } else { it.details() };
        let (verdict, claim) = (badge(it.verdict, it.verdict.label()), xml(&it.claim));
        format!("<li>{verdict} {claim} <small>{}</small></li>\n", xml(&details))
    };
    format!("<ul class=\"claims\">\n{}</ul>\n", conclusions.iter().map(item).collect::<String>())
}

fn summary(table: &Table) -> String {
    let (name, title, quick) =
        (xml(&table.table), xml(&table.title), if table.quick { " (quick)" } else { "" });
    let moved = match [Verdict::SameRank, Verdict::OtherRank].map(|it| table.count(it)) {
        [_, 0] => String::new(),
        [kept, moved] => format!(" <small>{moved} of {} figures change rank</small>", kept + moved),
    };
    let claims = claims(&table.conclusions, true);
    format!("<h3><a href=\"#{name}\">{name}</a>: {title}{quick}{moved}</h3>\n{claims}")
}

/// The rows of a Markdown table as a list, which a phone can show. The last column is the text.
fn listed(markdown: &str) -> String {
    let item = |line: &str| {
        let (place, text) = line.trim_matches(['|', ' ']).rsplit_once(" | ")?;
        Some(format!("<li><b>{}.</b> {}</li>\n", xml(&place.replace(" | ", ", ")), xml(text)))
    };
    markdown.lines().skip(2).filter_map(item).collect()
}

/// For each kind of reason, how many counts differ in which tables.
fn differences(tables: &Tables<'_>) -> String {
    let item = |kind: Option<Difference>| {
        let (mut total, mut links) = (0, Vec::new());
        for &(Plan { name, .. }, table) in tables {
            let cells = table.iter().flat_map(|it| &it.results);
            let count =
                cells.filter(|it| it.verdict == Verdict::Differs && it.kind == kind).count();
            links.extend((count > 0).then(|| format!("{count} in <a href=\"#{name}\">{name}</a>")));
            total += count;
        }
        let other = ("other", "The table gives the reason.");
        let (label, meaning) = kind.map_or(other, |it| (it.label(), it.meaning()));
        (total > 0)
            .then(|| format!("<li><b>{label}: {total}.</b> {meaning} {}.</li>\n", links.join(", ")))
    };
    let items: String =
        Difference::ALL.map(Some).into_iter().chain([None]).filter_map(item).collect();
    if items.is_empty() { "<li>No count in this folder differs.</li>\n".into() } else { items }
}

fn section(name: &str, sheet: &Sheet, figures: &str) -> String {
    let paragraphs = |lines: &[String]| {
        lines.iter().map(|line| format!("<p>{}</p>\n", xml(line))).collect::<String>()
    };
    let cell = |tag: &str, text: &str, is_figure: bool| {
        let class = if is_figure { " class=\"figure\"" } else { "" };
        format!("<{tag}{class}>{}</{tag}>", xml(text))
    };
    let row = |(texts, verdict): &(Vec<String>, Verdict)| {
        let is_mismatch = matches!(verdict, Verdict::Differs | Verdict::OtherRank);
        let cells = texts.iter().zip(&sheet.columns).map(|(text, it)| cell("td", text, it.1));
        let class = if is_mismatch { " class=\"mismatch\"" } else { "" };
        format!("<tr{class}>{}</tr>\n", cells.collect::<String>())
    };
    format!(
        "<section id=\"{name}\">\n<h2>{}</h2>\n{}{}{figures}<div class=\"scroll\"><table>\n\
         <tr>{}</tr>\n{}</table></div>\n<div class=\"notes\">{}</div>\n</section>\n",
        xml(&sheet.title),
        paragraphs(&sheet.preface),
        claims(&sheet.conclusions, false),
        sheet.columns.iter().map(|it| cell("th", &it.0, it.1)).collect::<String>(),
        sheet.rows.iter().map(row).collect::<String>(),
        paragraphs(&sheet.notes),
    )
}

/// What this folder lacks. Gaps that share a reason share a line.
fn gaps(tables: &Tables<'_>) -> String {
    let mut all = Vec::new();
    for &(plan, table) in tables {
        match (table, plan.check_built()) {
            (Some(table), _) => {
                let mut gaps: Vec<_> = table.gaps().collect();
                while let Some(Gap { what, why }) = gaps.first().cloned() {
                    let what = match gaps.extract_if(.., |gap| gap.why == why).count() {
                        1 => format!("{}, {what}", plan.name),
                        cells => format!("{}, {cells} cells", plan.name),
                    };
                    all.push(Gap { what, why });
                }
            }
            (None, Ok(())) => all.push(Gap::new(plan.name, "Not measured in this folder yet.")),
            (None, Err(error)) => all.push(Gap::new(plan.name, &error.to_string())),
        }
    }
    let mut lines = String::new();
    while let Some(why) = all.first().map(|gap| gap.why.clone()) {
        let whats: Vec<_> = all.extract_if(.., |gap| gap.why == why).map(|gap| gap.what).collect();
        lines += &format!("<li><b>{}.</b> {}</li>\n", xml(&whats.join("; ")), xml(&why));
    }
    lines
}
