//! The figures, each drawn from the tables that are there.

use std::collections::BTreeMap;
use std::f64::consts::E;

use hashloom_circuits::Backend;

use super::chart::{self, COLOURS, Mark, Pen, Series};
use crate::reading::{Figure, three_digits};
use crate::table::{Cell, Table};

const HERE: Pen = Pen { colour: COLOURS[0], mark: Mark::Measured };
const WEAKENED: Pen = Pen { colour: COLOURS[1], mark: Mark::Weakened };
const PUBLISHED: Pen = Pen { colour: "#555", mark: Mark::Published };

pub(crate) struct Drawing {
    /// The name of its file.
    pub(crate) name: String,
    /// The table that it is shown with.
    pub(super) table: &'static str,
    pub(crate) svg: String,
}

pub(crate) fn figures(tables: &BTreeMap<&'static str, Table>) -> Vec<Drawing> {
    let mut drawings = Vec::new();
    let mut add = |name: &str, table, svg: Option<String>| {
        drawings.extend(svg.map(|svg| Drawing { name: name.into(), table, svg }));
    };
    for backend in Backend::ALL.iter().map(|backend| backend.name()) {
        let svg = tables.get("chooser").and_then(|table| chooser(table, backend));
        add(&format!("chooser-{backend}"), "chooser", svg);
    }
    add("skyscraper-figure-1", "skyscraper-8", tables.get("skyscraper-8").and_then(skyscraper));
    type Draw = fn(&Table) -> Option<String>;
    let of_own_tables: [(_, Draw); 6] = [
        ("skyscraper-figure-6", doublings),
        ("skyscraper-figure-8", approximations),
        ("skyscraper-figure-9", density),
        ("hydra-figure-4", monomials),
        ("hydra-mpc", bytes_sent),
        ("thesis-recursion", recursion),
    ];
    for (name, draw) in of_own_tables {
        add(name, name, tables.get(name).and_then(draw));
    }
    add("thesis-figure-6.1", "thesis-6.5", tables.get("thesis-6.5").and_then(thesis));
    // Table 7 only repeats lines of the others under more names.
    let is_drawn = |name| ["hydra-1", "hydra-2", "hydra-5", "hydra-6"].contains(&name);
    let of_hydra: Vec<_> = tables.iter().filter(|(name, _)| is_drawn(**name)).collect();
    if let Some(&(&first, _)) = of_hydra.first() {
        add("hydra-figure-2", first, hydra(of_hydra.iter().flat_map(|(_, table)| &table.results)));
    }
    drawings
}

/// A figure that a logarithmic axis can hold.
fn positive(figure: &Option<Figure>) -> Option<f64> {
    figure.as_ref()?.number().filter(|number| (1e-9..1e15).contains(number))
}

fn title(table: &Table, text: &str) -> String {
    format!("{text}{}", if table.quick { " (quick)" } else { "" })
}

fn chooser(table: &Table, backend: &str) -> Option<String> {
    let point = |cells: &[Cell]| {
        let [row_backend, name] = &cells[0].row[..] else { return None };
        let find = |start| Some(&cells.iter().find(|it| it.quantity.starts_with(start))?.measured);
        let points = vec![[positive(find("native")?)?, positive(find("prove")?)?]];
        let is_weak = find("security")?.as_ref()?.to_string() != "no known attack";
        let family = ["-pallas", "-bn254", "-bls12", "-goldilocks"]
            .iter()
            .find_map(|field| Some(name.split_once(field)?.0));
        let (label, pen) = (family.unwrap_or(name).into(), if is_weak { WEAKENED } else { HERE });
        (row_backend == backend).then_some(Series { label, pen, points })
    };
    let series: Vec<_> = table.results.chunk_by(|a, b| a.row == b.row).filter_map(point).collect();
    let axes = ["native time per call (ns)", "proving time per call (ms)"];
    let legend = [("no known attack", HERE), ("weakened or in doubt", WEAKENED)];
    (!series.is_empty()).then(|| chart::plot(&title(table, backend), axes, &series, &legend))
}

fn skyscraper(table: &Table) -> Option<String> {
    let row = |cell: &Cell| {
        Some((cell.row.concat(), [positive(&cell.published), Some(positive(&cell.measured)?)]))
    };
    let mut rows: Vec<_> = table.results.iter().filter_map(row).collect();
    rows.sort_by(|a, b| a.1[1].partial_cmp(&b.1[1]).expect("the times are numbers"));
    let (title, legend) =
        ("Figure 1: hashing 512 bits", [("published", PUBLISHED), ("here", HERE)]);
    (!rows.is_empty()).then(|| chart::dots(title, "native time (ns)", &rows, &legend))
}

/// Numbers of inputs as probabilities, against p. The paper's `bounds` are drawn as published.
fn probabilities(table: &Table, title: &str, measured: &[&str], bounds: &[&str]) -> Option<String> {
    let marked = (measured.iter().map(|it| (it, Mark::Measured)))
        .chain(bounds.iter().map(|it| (it, Mark::Published)));
    let line = |((&quantity, mark), colour): ((&&str, _), _)| {
        let point = |cells: &[Cell]| {
            let find = |name| self::measured(cells, name);
            Some([find("p")?, three_digits(find(quantity)? / find("p")?)])
        };
        let points = table.results.chunk_by(|a, b| a.row == b.row).filter_map(point).collect();
        Series { label: quantity.into(), pen: Pen { colour, mark }, points }
    };
    let series: Vec<_> = marked.zip(COLOURS).map(line).filter(|it| !it.points.is_empty()).collect();
    let legend: Vec<_> = series.iter().map(|it| (&*it.label, it.pen)).collect();
    (!series.is_empty()).then(|| chart::plot(title, ["prime p", "probability"], &series, &legend))
}

fn doublings(table: &Table) -> Option<String> {
    let (measured, bounds) =
        (["without rotation", "with rotation"], ["lower bound", "upper bound"]);
    probabilities(table, "Figure 6: a Bar doubles its input", &measured, &bounds)
}

fn approximations(table: &Table) -> Option<String> {
    let measured = ["2^8 x without the S-box", "2^8 x", "2^9 x", "2 x"];
    probabilities(
        table,
        "Figures 7 and 8: approximations of a Bar",
        &measured,
        &["square root of p"],
    )
}

/// The share of the primes on which a Bar lacks each number of monomials, beside Lemma 8's.
fn density(table: &Table) -> Option<String> {
    let sum = |start: &str| {
        let cells = table.results.iter().filter(|it| it.quantity.starts_with(start));
        cells.filter_map(|it| positive(&it.measured)).sum::<f64>()
    };
    // 1/k! for k up to 3, and the rest of the series for e.
    let weights = [1.0, 1.0, 0.5, 1.0 / 6.0, E - 8.0 / 3.0];
    let row = |(count, weight): (&str, f64)| {
        let here =
            Some(100.0 * sum(&format!("lacking {count}")) / sum("lacking")).filter(|&it| it > 0.0);
        (
            format!("monomials missing: {count}"),
            [Some(100.0 * weight / E), here].map(|it| it.map(three_digits)),
        )
    };
    let rows: Vec<_> = ["0", "1", "2", "3", "more"].into_iter().zip(weights).map(row).collect();
    let legend = [("random, by Lemma 8", PUBLISHED), ("here", HERE)];
    Some(chart::dots("Figure 9: the polynomial of a Bar", "% of the primes", &rows, &legend))
}

/// A quantity of the row that these cells make.
fn measured(cells: &[Cell], quantity: &str) -> Option<f64> {
    positive(&cells.iter().find(|it| it.quantity == quantity)?.measured)
}

fn monomials(table: &Table) -> Option<String> {
    let row = |cells: &[Cell]| {
        let [kind, rounds] = &cells[0].row[..] else { return None };
        let counts = [measured(cells, "most possible")?, measured(cells, "monomials")?];
        Some((format!("{kind} round {rounds}"), counts.map(Some)))
    };
    let rows: Vec<_> = table.results.chunk_by(|a, b| a.row == b.row).filter_map(row).collect();
    let legend = [("most, by equation 13", PUBLISHED), ("here", HERE)];
    (!rows.is_empty())
        .then(|| chart::dots("Figures 4 and 5: the body", "monomials", &rows, &legend))
}

fn recursion(table: &Table) -> Option<String> {
    let point = |cells: &[Cell]| {
        let points = vec![[measured(cells, "rows")?, measured(cells, "prove (ms)")?]];
        let label = cells[0].row.first()?.trim_end_matches("-goldilocks-t12").into();
        Some(Series { label, pen: HERE, points })
    };
    let series: Vec<_> = table.results.chunk_by(|a, b| a.row == b.row).filter_map(point).collect();
    let (title, axes) = (title(table, "A recursive verifier"), ["rows", "proving time (ms)"]);
    (!series.is_empty()).then(|| chart::plot(&title, axes, &series, &[]))
}

fn bytes_sent(table: &Table) -> Option<String> {
    let mut series = lines(table.results.iter(), "sent (bytes)");
    // The paper's bytes are those of another protocol.
    series.retain(|series| series.pen.mark == Mark::Measured);
    line_chart(
        "Three parties in MPyC",
        ["words of keystream t", "bytes sent by one party"],
        &series,
    )
}

/// For each name in the rows' second key, a quantity against the first key: here, and as published.
fn lines<'a>(cells: impl Iterator<Item = &'a Cell>, quantity: &str) -> Vec<Series> {
    let mut series: Vec<Series> = Vec::new();
    for cell in cells.filter(|cell| cell.quantity == quantity) {
        let [t, label, ..] = &cell.row[..] else { continue };
        let Ok(t @ 1..) = t.parse::<u32>() else { continue };
        let index = series.iter().position(|it| it.label == *label).unwrap_or(series.len());
        for (offset, figure) in [&cell.measured, &cell.published].into_iter().enumerate() {
            if series.len() == index + offset {
                let mark = [Mark::Measured, Mark::Published][offset];
                let pen = Pen { colour: COLOURS[index / 2 % COLOURS.len()], mark };
                series.push(Series { label: label.clone(), pen, points: Vec::new() });
            }
            series[index + offset].points.extend(positive(figure).map(|it| [t.into(), it]));
        }
    }
    for Series { points, .. } in &mut series {
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        points.dedup();
    }
    series.retain(|series| !series.points.is_empty());
    series
}

fn line_chart(title: &str, axes: [&str; 2], series: &[Series]) -> Option<String> {
    let solid =
        series.iter().filter(|it| it.pen.mark == Mark::Measured).map(|it| (&*it.label, it.pen));
    let published = ("as published", PUBLISHED);
    let has_published = series.iter().any(|it| it.pen.mark == Mark::Published);
    let legend: Vec<_> = solid.chain(has_published.then_some(published)).collect();
    (!series.is_empty()).then(|| chart::plot(title, axes, series, &legend))
}

fn thesis(table: &Table) -> Option<String> {
    let title = title(table, "Figure 6.1: proving time in Dusk Plonk");
    line_chart(&title, ["width t", "ms"], &lines(table.results.iter(), "prove (ms)"))
}

fn hydra<'a>(cells: impl Iterator<Item = &'a Cell>) -> Option<String> {
    let mut series = lines(cells, "precomputed");
    // The published counts are the same, and would hide ours.
    series.retain(|series| series.pen.mark == Mark::Measured);
    let axes = ["words of keystream t", "precomputed elements"];
    line_chart("Figure 2: multiplications in MPC", axes, &series)
}
