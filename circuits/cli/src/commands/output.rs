//! Printing results, warnings and progress.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use comfy_table::{CellAlignment, Table, presets};
use hashloom_catalogue::catalogue::Entry;
use hashloom_catalogue::text;
use hashloom_circuits::Error;
use hashloom_native::internal::Security;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::{Map, Value, json};

/// The version of the JSON and CSV results. Adding a field does not change it.
const FORMAT_VERSION: u32 = 1;

/// One result, as its fields in order.
pub(super) type Record = Map<String, Value>;

/// The fields of `parts`, which are structs or JSON objects, one after the other.
pub(super) fn row(head: Value, tail: impl Serialize) -> Record {
    let fields = |part| if let Value::Object(fields) = part { fields } else { Record::new() };
    fields(head).into_iter().chain(fields(json!(tail))).collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Markdown,
}

/// A field that a table for people shows, and its heading.
pub(super) type Heading = (&'static str, &'static str);

impl Format {
    /// JSON and CSV have every field. The formats for people have one table for each list of
    /// headings. A row goes into the first of them for which it has all the fields.
    pub(super) fn print(
        self,
        rows: &[Record],
        tables: &[&[Heading]],
        context: Value,
    ) -> Result<(), Error> {
        match self {
            Self::Json => {
                let mut document = row(json!({ "format_version": FORMAT_VERSION }), context);
                document.insert("results".into(), json!(rows));
                print(format_args!("{:#}\n", Value::Object(document)))
            }
            Self::Csv => print(csv(rows).map_err(|error| Error::Failed(error.to_string()))?),
            Self::Table | Self::Markdown => {
                let mut rest = Vec::from_iter(rows);
                let tables = tables.iter().filter_map(|headings| {
                    let fits = |row: &mut &Record| headings.iter().all(|it| row.contains_key(it.0));
                    self.table(&Vec::from_iter(rest.extract_if(.., fits)), headings)
                });
                print(Vec::from_iter(tables).join("\n"))
            }
        }
    }

    fn table(self, rows: &[&Record], headings: &[Heading]) -> Option<String> {
        let first = rows.first()?;
        let mut table = Table::new();
        table.load_preset(if self == Self::Markdown {
            presets::ASCII_MARKDOWN
        } else {
            presets::NOTHING
        });
        table.set_header(headings.iter().map(|(_, heading)| heading));
        for row in rows {
            table.add_row(headings.iter().map(|(field, _)| readable(&row[*field])));
        }
        for (column, (field, _)) in table.column_iter_mut().zip(headings) {
            if first[*field].is_number() {
                column.set_cell_alignment(CellAlignment::Right);
            }
            if self == Self::Table {
                column.set_padding((0, 2));
            }
        }
        Some(table.trim_fmt() + "\n")
    }
}

fn csv(rows: &[Record]) -> Result<String, csv::Error> {
    let mut fields: Vec<&str> = Vec::new();
    for field in rows.iter().flat_map(Record::keys) {
        if !fields.contains(&field.as_str()) {
            fields.push(field);
        }
    }
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(fields.iter().chain(&["format_version"]))?;
    for row in rows {
        let cells = fields.iter().map(|&field| row.get(field).map(plain).unwrap_or_default());
        writer.write_record(
            cells.map(|cell| text::csv_cell(&cell)).chain([FORMAT_VERSION.to_string()]),
        )?;
    }
    writer.flush()?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Measurements are cut to about three digits.
fn readable(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::Null, _) => "-".into(),
        (Value::Bool(answer), _) => if *answer { "yes" } else { "no" }.into(),
        (_, Some(number)) if value.is_f64() => {
            let decimals = if number.fract() == 0.0 {
                0.0
            } else {
                (2.0 - number.log10().floor()).clamp(0.0, 4.0)
            };
            format!("{number:.*}", decimals as usize)
        }
        _ => plain(value),
    }
}

/// Writes to stdout. A reader that has had enough, such as `head`, is no error.
pub(super) fn print(text: impl Display) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::BadInput(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints one item a line.
pub(super) fn print_lines(items: &[impl Display]) -> Result<(), Error> {
    print(items.iter().map(|item| format!("{item}\n")).collect::<String>())
}

/// Writes a line to stderr, if anyone is listening. It may quote a file, so it is escaped.
pub(super) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", text::printable(&line.to_string()));
}

pub(super) fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// One line about an instance that nobody should rely on.
pub(super) fn warn_if_weak(entry: &Entry) {
    match entry.security {
        Security::NoKnownAttack => {}
        Security::InDoubt => warn(format_args!("a published attack may reach {}", entry.name)),
        Security::Weakened => warn(format_args!("{} is weakened by published attacks", entry.name)),
        Security::ComparisonOnly => warn(format_args!("{} is for comparison only", entry.name)),
    }
}

/// A bar on a terminal, and a line for each step in a log.
pub(super) struct Progress(ProgressBar);

impl Progress {
    pub(super) fn new(steps: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}");
        let bar = ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"));
        bar.enable_steady_tick(Duration::from_millis(250));
        Self(bar)
    }

    pub(super) fn step<T>(&self, label: String, work: impl FnOnce() -> T) -> T {
        self.0.inc(1);
        if !io::stderr().is_terminal() {
            note(format_args!("[{}/{}] {label}", self.0.position(), self.0.length().unwrap_or(0)));
        }
        self.0.set_message(label);
        work()
    }

    /// Takes the bar off the terminal while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
