//! One table for the terminal, and as Markdown, LaTeX, CSV and JSON.

use comfy_table::{CellAlignment, presets};
use hashloom_catalogue::text::csv_cell;

use super::escape::escape;
use super::sheet::{Sheet, VERDICTS, VERSION_1};
use crate::table::Table;

/// The files of a table. JSON is last, since it marks the table as finished.
pub(crate) const EXTENSIONS: [&str; 4] = ["md", "tex", "csv", "json"];

/// The text for each of the [`EXTENSIONS`].
pub(crate) fn files(table: &Table) -> [String; 4] {
    let sheet = Sheet::of(table);
    let json = serde_json::to_string_pretty(table).expect("a table is plain data") + "\n";
    let csv = csv(table).expect("writing to memory does not fail");
    [markdown(&sheet), latex(&sheet), csv, json]
}

/// The table as text for a terminal.
pub fn terminal(table: &Table) -> String {
    let (sheet, plain) = (Sheet::of(table), |text: &str| escape(text, |_| None));
    let lines = |lines: &[String]| lines.iter().map(|line| plain(line) + "\n").collect::<String>();
    let grid = grid(&sheet, presets::NOTHING, plain);
    format!(
        "{}\n{}\n{grid}\n{}\n",
        plain(&sheet.title),
        lines(&sheet.opening()),
        lines(&sheet.notes)
    )
}

fn grid(sheet: &Sheet, preset: &str, escape: impl Fn(&str) -> String) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_preset(preset).set_header(sheet.columns.iter().map(|column| escape(&column.0)));
    grid.add_rows(sheet.rows.iter().map(|(row, _)| row.iter().map(|text| escape(text))));
    for (column, _) in grid.column_iter_mut().zip(&sheet.columns).filter(|(_, it)| it.1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    grid.trim_fmt()
}

fn markdown_text(text: &str) -> String {
    escape(text, |c| "\\`*_[]<>|&#~$".contains(c).then(|| format!("\\{c}")))
}

/// The conclusions of all tables, as Markdown.
pub(crate) fn summary<'a>(tables: impl Iterator<Item = &'a Table>) -> String {
    let mut text = format!(
        "# conclusions: what holds of each document's claims\n\n{VERDICTS}\n\n{VERSION_1}\n"
    );
    let mut machine = None;
    for table in tables {
        text += &format!("\n## {}\n\n", markdown_text(&Sheet::of(table).title));
        if machine.replace(&table.machine) != Some(&table.machine) {
            text += &markdown_text(&format!("From here on, measured on {}.", table.machine));
            text += "\n\n";
        }
        for it in &table.conclusions {
            let rest = markdown_text(&format!("{} {}", it.claim, it.details()));
            text += &format!("- **{}:** {rest}\n", it.verdict.label());
        }
    }
    text
}

fn markdown(sheet: &Sheet) -> String {
    let text = markdown_text;
    let paragraphs =
        |lines: &[String]| lines.iter().map(|it| format!("\n{}\n", text(it))).collect::<String>();
    let (title, grid) = (text(&sheet.title), grid(sheet, presets::ASCII_MARKDOWN, text));
    format!("# {title}\n{}\n{grid}\n{}", paragraphs(&sheet.opening()), paragraphs(&sheet.notes))
}

/// A fragment for `\input`, which needs no package.
fn latex(sheet: &Sheet) -> String {
    let text = |text: &str| {
        escape(text, |c| {
            Some(match c {
                '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
                '[' | ']' | '*' => format!("{{{c}}}"),
                '<' | '>' | '|' => format!("${c}$"),
                '\\' => r"\textbackslash{}".into(),
                '^' => r"\textasciicircum{}".into(),
                '~' => r"\textasciitilde{}".into(),
                'µ' => r"$\mu$".into(),
                '×' => r"$\times$".into(),
                '→' => r"$\to$".into(),
                '²' => "$^2$".into(),
                '³' => "$^3$".into(),
                'σ' => r"$\sigma$".into(),
                _ => return None,
            })
        })
    };
    let paragraphs = |lines: &[String]| {
        lines.iter().map(|it| format!("\\noindent {}\\par\n", text(it))).collect::<String>()
    };
    let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
    let alignment: String = sheet.columns.iter().map(|it| if it.1 { 'r' } else { 'l' }).collect();
    let head = line(sheet.columns.iter().map(|column| text(&column.0)).collect());
    let rows = sheet.rows.iter().map(|(row, _)| line(row.iter().map(|it| text(it)).collect()));
    format!(
        "\\noindent\\textbf{{{}}}\\par\n{}\\noindent\\begin{{tabular}}{{{alignment}}}\n\\hline\n\
         {head}\\hline\n{}\\hline\n\\end{{tabular}}\\par\n{}",
        text(&sheet.title),
        paragraphs(&sheet.opening()),
        rows.collect::<String>(),
        paragraphs(&sheet.notes)
    )
}

fn csv(table: &Table) -> Result<String, csv::Error> {
    const FIELDS: [&str; 15] = [
        "quantity",
        "published",
        "measured",
        "verdict",
        "ratio",
        "published_rank",
        "measured_rank",
        "best",
        "best_how",
        "why",
        "quick",
        "format_version",
        "spread_low",
        "spread_high",
        "kind",
    ];
    fn text(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(table.keys.iter().map(String::as_str).chain(FIELDS).map(csv_cell))?;
    for cell in &table.results {
        let fields: [String; FIELDS.len()] = [
            cell.quantity.clone(),
            text(cell.published.as_ref()),
            text(cell.measured.as_ref()),
            cell.verdict.label().replace(' ', "-"),
            text(cell.ratio),
            text(cell.ranks.map(|ranks| ranks[0])),
            text(cell.ranks.map(|ranks| ranks[1])),
            text(cell.best.as_ref().map(|best| &best.value)),
            text(cell.best.as_ref().map(|best| &best.how)),
            text(cell.why.as_ref()),
            table.quick.to_string(),
            table.format_version.to_string(),
            text(cell.spread.map(|spread| spread[0])),
            text(cell.spread.map(|spread| spread[1])),
            text(cell.kind.map(|kind| kind.label().replace(' ', "-"))),
        ];
        writer.write_record(cell.row.iter().chain(&fields).map(|text| csv_cell(text)))?;
    }
    writer.flush()?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
